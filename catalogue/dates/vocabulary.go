package dates

import (
	"slices"
	"strings"
)

// vocabulary lists words in Czech, Slovak, German, Latin and English, without
// diacritics. An entry that ends in * is a stem; one with + is two words, which
// may have a full stop between them.
type vocabulary []entry

type entry struct{ first, second string }

var (
	wrongWords = words("nespr* chyb chyba chybn* myln* omyl* falsch* irrt* wrong* erron* incorrect* misprint*")
	rightWords = words("i+e ie id+est tj t+j to+jest ma+byt spr sprav spravn* recte vere vlastne skutec* " +
		"richtig* vielmehr d+h d+i correct* actually")
	insteadOf   = words("misto namisto miesto statt fur for pro")
	afterWords  = words("po post nach after apres od ab seit since from nejdriv* najskor fruhestens")
	beforeWords = words("pred ante vor before avant")
	notWords    = words("ne nie nikoli* nicht non not pas")
	onwardWords = words("nasl* ff sq sqq seq seqq pozdeji neskor spater later onward* dale dosud doposud dodnes " +
		"a+n a+dal* atd etc usw")
	untilWords = words("az do bis to usque")
	orWords    = words("nebo n ci alebo oder or aut vel a und and et resp")
	// yearSources are places in a book that give a year of their own.
	yearSources = words("tir tiraz* ob obal* dotisk* dotlac* tisk")
	reprintNote = words("dotisk* dotlac* vyd* aufl* ed edition rocnik roc sv dil")

	centuryWords = words("stol* stor* st jh jhd* jahrh* cent century centuries saec* siecle")
	decadeWords  = words("s er ern leta let letech roky rokov rokoch jahre*")
	earlyWords   = words("poc pocat* zac zacat* zaciat* anfang early beginning ineunte")
	beforeChrist = words("pr+kr* pr+n pred+kr* pred+n pred+nasim v+chr* bc b+c bce a+chr*")
	afterChrist  = words("po+kr* n+chr*")

	bornWords = words("nar naroz* narodil* naroden* geb geboren b born natus nata")
	diedWords = words("zemr* zem zomr* umr* gest gestorben starb verstorben d died death ob obiit " +
		"mort morte mortu* padl padla padol poprav* zahyn* zavrazd* zesnul* skonal* tod todesjahr decede*")
	missingWords = words("nezv* verscholl* vermisst missing")
	activeWords  = words("cinn* pusob* posob* dolozen* zminen* uvaden* tvoril* fl flor floruit flourished " +
		"active tatig* wirk* erwahnt aktiv aktivn* vlad vlada vlady vladl* vladn* v+letech v+rokoch")

	// qualifiers may stand before a year without changing what it is about.
	qualifiers       = words("asi ca cca c circa kolem okolo um etwa about approx* snad r rok roku roce dne mezi")
	alternativeWords = words("nebo ci alebo oder or")
	// relativeWords bring someone else into a note about a person.
	relativeWords = words("syn synem dcer* otec otce* matk* bratr* brat sestr* manzel* vnuk* vnucka zak zacka " +
		"ziak son daughter father mother brother sister wife husband pupil sohn tochter vater mutter bruder " +
		"schwester ehe* schuler*")
)

func words(list string) (v vocabulary) {
	for written := range strings.FieldsSeq(normalize(list)) {
		first, second, _ := strings.Cut(written, "+")
		v = append(v, entry{first, second})
	}
	return v
}

// startsAt reports whether one of the entries starts at position i.
func (v vocabulary) startsAt(ts tokens, i int) bool { return v.endAt(ts, i) > 0 }

// endAt returns the position after the entry that starts at i, or zero if none does.
func (v vocabulary) endAt(ts tokens, i int) int {
	t := ts.at(i)
	if t.kind != word && !t.roman {
		return 0
	}
	for _, e := range v {
		if e.first[0] != t.text[0] || !matches(t.text, e.first) {
			continue
		}
		if e.second == "" {
			return i + 1
		}
		if next := ts.skip(i+1, 1, "."); matches(ts.at(next).text, e.second) {
			return next + 1
		}
	}
	return 0
}

func (v vocabulary) occursIn(ts tokens) bool {
	for i := range ts {
		if v.startsAt(ts, i) {
			return true
		}
	}
	return false
}

func matches(text, entry string) bool {
	if stem, ok := strings.CutSuffix(entry, "*"); ok {
		return strings.HasPrefix(text, stem)
	}
	return text == entry
}

// setsLowerBound reports whether the word at i says "after" or "not before".
func (ts tokens) setsLowerBound(i int) bool {
	if notWords.startsAt(ts, i-1) {
		return beforeWords.startsAt(ts, i) || ts[i].is("drive", "skor", "earlier", "fruher")
	}
	return afterWords.startsAt(ts, i) && !afterChrist.startsAt(ts, i)
}

func (ts tokens) saysBorn(i int) bool { return ts[i].is("*") || bornWords.startsAt(ts, i) }

// saysDied wants a full stop after the abbreviations that are also words: "um" is German for "about".
func (ts tokens) saysDied(i int) bool {
	isAbbreviation := ts.at(i+1).is(".") && (ts[i].is("um", "ум") || ts[i].is("z") && ts.at(i+2).kind != word)
	return isAbbreviation || ts[i].is("†", "+", "✝", "✞") || diedWords.startsAt(ts, i)
}

// IsEventWord reports whether a folded word says what a person's next year is about, as "zemr" does.
func IsEventWord(text string) bool {
	return text == "um" || isAmong(text, bornWords, diedWords, activeWords, missingWords)
}

// IsDateWord reports whether a folded word can be part of a person's dates, as "asi" and "stol" can.
func IsDateWord(text string) bool {
	return isAmong(text, qualifiers, afterWords, beforeWords, alternativeWords, untilWords, centuryWords)
}

func isAmong(text string, vocabularies ...vocabulary) bool {
	ts := tokens{{kind: word, text: text}}
	return text != "" && slices.ContainsFunc(vocabularies, func(v vocabulary) bool { return v.startsAt(ts, 0) })
}
