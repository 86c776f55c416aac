package report

import (
	"fmt"

	"volno/index"
	"volno/workflow"
)

// Language is a language tag. Any but Czech gives English.
type Language string

const (
	English Language = "en"
	Czech   Language = "cs"
)

// say keeps each sentence beside its translation.
func (l Language) say(english, czech string, args ...any) string {
	format := english
	if l == Czech {
		format = czech
	}
	return fmt.Sprintf(format, args...)
}

// State says what a state means.
func (l Language) State(state index.State) string {
	switch state {
	case index.Imported:
		return l.say("not judged yet", "dosud neposouzeno")
	case index.ToControl:
		return l.say("waiting for a curator", "čeká na kurátora")
	case index.NoncontrolledPrivate:
		return l.say("closed by the rules", "uzavřeno podle pravidel")
	case index.NoncontrolledPublic:
		return l.say("opened by the rules", "zveřejněno podle pravidel")
	case index.ForReview:
		return l.say("waiting for a review", "čeká na revizi")
	case index.ControlledPublic:
		return l.say("opened by a curator", "zveřejněno kurátorem")
	case index.ControlledWithoutRights:
		return l.say("opened by a curator, as not protected", "zveřejněno kurátorem jako nechráněné")
	case index.ControlledUnknownPublic:
		return l.say("opened by a curator, the rights being unknown", "zveřejněno kurátorem, práva nezjištěna")
	case index.ControlledPrivate:
		return l.say("closed by a curator", "uzavřeno kurátorem")
	case index.ControlledUnknown:
		return l.say("closed by a curator, the rights being unknown", "uzavřeno kurátorem, práva nezjištěna")
	case index.ControlledBlocked:
		return l.say("blocked by a curator", "blokováno kurátorem")
	case index.ParentOpen:
		return l.say("a part waits for a curator", "některá část čeká na kurátora")
	case index.ParentClosed:
		return l.say("no part waits for a curator", "žádná část nečeká na kurátora")
	case index.ParentControlled:
		return l.say("checked by a curator", "zkontrolováno kurátorem")
	default:
		return l.say("a state that Volno does not know", "stav, který Volno nezná")
	}
}

// Rule names a rule.
func (l Language) Rule(rule workflow.Rule) string {
	switch rule {
	case workflow.Volume:
		return l.say("volume", "ročník periodika")
	case workflow.Official:
		return l.say("official", "úřední dílo")
	case workflow.Anonymous:
		return l.say("anonymous", "anonymní dílo")
	case workflow.Author:
		return l.say("author", "úmrtí autora")
	default:
		return l.say("presumed", "odhad podle stáří")
	}
}

func (l Language) whyRule(rule workflow.Rule) string {
	switch rule {
	case workflow.Volume:
		return l.say("a periodical's volume has too many authors to trace, so its age decides.",
			"ročník má příliš mnoho autorů na dohledání, proto rozhoduje jeho stáří.")
	case workflow.Official:
		return l.say("an official work is not protected.", "úřední dílo není chráněno.")
	case workflow.Anonymous:
		return l.say("an anonymous, pseudonymous or collective work is protected from its issue.",
			"anonymní, pseudonymní nebo kolektivní dílo je chráněno od svého vydání.")
	case workflow.Author:
		return l.say("a curator has entered the year in which the last author died.", "kurátor zadal rok úmrtí posledního autora.")
	default:
		return l.say("no curator has entered when the last author died, so the title's age decides.",
			"žádný kurátor nezadal rok úmrtí posledního autora, proto rozhoduje stáří titulu.")
	}
}

func (l Language) ground(ground workflow.Ground) string {
	switch ground {
	case workflow.UnknownState:
		return l.say("Volno never changes a state that it does not know.", "Stav, který nezná, Volno nikdy nemění.")
	case workflow.PartWaiting, workflow.NoPartWaiting:
		return l.say("A set or periodical follows its parts.", "Soubor nebo periodikum se řídí svými částmi.")
	case workflow.OtherModel:
		return l.say("This kind of document never opens automatically.", "Tento druh dokumentu se nikdy nezveřejňuje automaticky.")
	case workflow.DecidedEarly:
		return l.say("A curator closed it before it was due, and now it is due.", "Kurátor titul uzavřel před rokem uvolnění a ten už nastal.")
	case workflow.Due:
		return l.say("Its release year has come.", "Rok uvolnění už nastal.")
	case workflow.NoReleaseYear:
		return l.say("Without a release year it cannot open by itself.", "Bez roku uvolnění se titul sám nezveřejní.")
	case workflow.DeathEntered:
		return l.say("A death year is entered, and a curator has yet to decide.", "Rok úmrtí je zadán a kurátor zatím nerozhodl.")
	case workflow.WorthResearch:
		return l.say("It is old enough for a curator to look into its authors.", "Titul je dost starý na to, aby kurátor prověřil jeho autory.")
	case workflow.NotDue:
		return l.say("Its release year has not come yet.", "Rok uvolnění ještě nenastal.")
	default:
		return l.say("Only a curator changes this state.", "Tento stav mění jen kurátor.")
	}
}

func (l Language) field(name string) string {
	switch name {
	case "model":
		return l.say("Kind of document", "Druh dokumentu")
	case "date_issued_year":
		return l.say("Year of issue", "Rok vydání")
	case "date_issued_year_kapp":
		return l.say("Corrected year of issue", "Opravený rok vydání")
	case "last_year_death":
		return l.say("Last author's death", "Úmrtí posledního autora")
	case "is_official":
		return l.say("Official work", "Úřední dílo")
	case "is_anonymous":
		return l.say("Anonymous work", "Anonymní dílo")
	case "is_pseudonymous":
		return l.say("Pseudonymous work", "Pseudonymní dílo")
	default:
		return l.say("Collective work", "Kolektivní dílo")
	}
}

func (l Language) source(source Source) string {
	if source == Curator {
		return l.say("from a curator", "od kurátora")
	}
	return l.say("from the catalogue", "z katalogu")
}

func (l Language) ignored(why Ignored) string {
	switch why {
	case Corrected:
		return l.say("does not count, since a curator corrected it", "nepočítá se, kurátor jej opravil")
	case Implausible:
		return l.say("does not count, since so early a year is taken for a typo", "nepočítá se, tak časný rok se považuje za překlep")
	case Removed:
		return l.say("does not count, since a curator removed this person", "nepočítá se, kurátor tuto osobu odebral")
	default:
		return l.say("does not count, since the role holds no rights", "nepočítá se, z této role neplynou autorská práva")
	}
}
