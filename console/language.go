package console

import (
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	tags "golang.org/x/text/language"
	"golang.org/x/text/message"

	"volno/report"
	"volno/workflow"
)

// language holds the templates and the words of one language. Texts are written
// in English where they are used, and looked up by that English.
type language struct {
	code     report.Language
	texts    map[string]string
	messages []messagePattern
	reasons  *strings.Replacer
	numbers  *message.Printer
	now      func() time.Time
	// templates are parsed at the first visit, so an unvisited scheduler stays small.
	templates func() (*template.Template, error)
}

// catalogue is a file in locales.
type catalogue struct {
	// Texts are the console's own.
	Texts map[string]string `json:"texts"`
	// Messages come from other packages, ready made; each %s stands for any text.
	Messages map[string]string `json:"messages"`
	// Reasons are the phrases of which the rules make a stored reason.
	Reasons map[string]string `json:"reasons"`
}

type messagePattern struct {
	english     *regexp.Regexp
	translation string
}

func loadLanguages(now func() time.Time, assets assets) (english, czech *language, err error) {
	var translated catalogue
	content, err := files.ReadFile("locales/cs.json")
	if err == nil {
		err = json.Unmarshal(content, &translated)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("locales/cs.json: %w", err)
	}
	return newLanguage(report.English, catalogue{}, now, assets), newLanguage(report.Czech, translated, now, assets), nil
}

func newLanguage(code report.Language, words catalogue, now func() time.Time, assets assets) *language {
	l := &language{code: code, texts: words.Texts, numbers: message.NewPrinter(tags.Make(string(code))), now: now}
	var phrases []string
	for _, english := range longestFirst(words.Reasons) {
		phrases = append(phrases, english, words.Reasons[english])
	}
	l.reasons = strings.NewReplacer(phrases...)
	for _, english := range longestFirst(words.Messages) {
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(english), "%s", "(.+?)") + "$"
		l.messages = append(l.messages, messagePattern{regexp.MustCompile(pattern), words.Messages[english]})
	}
	l.templates = sync.OnceValues(func() (*template.Template, error) { return l.parseTemplates(assets) })
	return l
}

func (l *language) parseTemplates(assets assets) (*template.Template, error) {
	return template.New("").Funcs(template.FuncMap{
		"t": l.t, "message": l.message, "asset": assets.address, "join": strings.Join, "split": strings.Split, "titleLink": titleLink,
		"number": l.number, "moment": l.moment, "exactly": l.exactly, "duration": l.duration, "taskDate": l.taskDate, "overdue": l.overdue,
		"took": l.took, "state": l.state, "tone": toneOf, "rule": l.rule, "group": l.group, "role": l.role,
		"status": l.executionStatus, "trigger": l.trigger, "overlap": l.overlap, "misfire": l.misfire, "builtin": l.builtin,
		"hint": withHint, "as": withType, "required": required, "code": asCode, "among": among, "completing": completing,
	}).ParseFS(files, "templates/*.html")
}

// longestFirst orders what is to be matched, since the longest match is the most exact.
func longestFirst(translations map[string]string) []string {
	return slices.SortedFunc(maps.Keys(translations), func(a, b string) int { return len(b) - len(a) })
}

// t translates one of the console's texts. A test finds each call, so the text must be a literal.
func (l *language) t(english string, args ...any) string {
	if translated, ok := l.texts[english]; ok {
		return fmt.Sprintf(translated, args...)
	}
	return fmt.Sprintf(english, args...)
}

// message translates another package's message, or leaves in English one that it does not know.
func (l *language) message(text any) string {
	english := fmt.Sprint(text)
	for _, pattern := range l.messages {
		if found := pattern.english.FindStringSubmatch(english); found != nil {
			var parts []any
			for _, part := range found[1:] {
				parts = append(parts, l.message(part))
			}
			return fmt.Sprintf(pattern.translation, parts...)
		}
	}
	return english
}

// sentence is a message with a capital and a full stop.
func (l *language) sentence(english string) string {
	return capital(strings.TrimSuffix(l.message(english), ".")) + "."
}

// reason translates what the rules wrote into a history. A curator's words stay as they are.
func (l *language) reason(user, text string) string {
	if user != workflow.UpdaterUser && user != workflow.ImporterUser {
		return text
	}
	return l.reasons.Replace(text)
}
