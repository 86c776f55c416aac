package scheduler

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"volno/i18n"
)

// Limits on a job's input.
const (
	maxNameLength     = 120
	maxScheduleLength = 100
	maxTextBytes      = 64 << 10 // a command or parameters; half of what Linux passes as one argument
	maxRetries        = 1000
	maxTimeoutSeconds = math.MaxInt32
	maxSuccessors     = 100
)

const (
	defaultTimeoutSeconds = 300
	// A first harvest takes days.
	builtinTimeoutSeconds = 7 * 24 * 60 * 60

	builtinPrefix = "builtin:"
	remotePrefix  = "xxl:"
)

var labelPattern = regexp.MustCompile(`^[a-z0-9]+([_-][a-z0-9]+)*$`)

// NormalLabel returns a worker label in lower case, or refuses it.
func NormalLabel(label string) (string, error) {
	label = strings.ToLower(strings.TrimSpace(label))
	if len(label) > 50 || !labelPattern.MatchString(label) {
		return "", Invalid("label", i18n.Text("must be at most 50 letters and digits, with single - or _ between them"))
	}
	return label, nil
}

// Builtins lists the names that a job's Builtin may hold.
func (s *Service) Builtins() []string { return slices.Sorted(maps.Keys(s.options.Builtins)) }

// normalize checks the input, apart from its schedule and successors, and fills in the defaults.
func (s *Service) normalize(in JobInput) (JobInput, error) {
	if err := checkName("name", in.Name); err != nil {
		return in, err
	}
	if err := s.normalizeTarget(&in); err != nil {
		return in, err
	}
	in.TimeoutSeconds = cmp.Or(in.TimeoutSeconds, new(in.defaultTimeout()))
	in.Timezone = cmp.Or(in.Timezone, s.options.Timezone)
	in.Overlap = Overlap(strings.ToLower(string(cmp.Or(in.Overlap, OverlapQueue))))
	in.Misfire = Misfire(strings.ToLower(string(cmp.Or(in.Misfire, MisfireOnce))))
	in.OnSuccess = append([]int64{}, slices.Compact(slices.Sorted(slices.Values(in.OnSuccess)))...)
	switch {
	case in.MaxRetries < 0 || in.MaxRetries > maxRetries:
		return in, Invalid("maxRetries", i18n.Text("must be from %d to %d", 0, maxRetries))
	case *in.TimeoutSeconds <= 0 || *in.TimeoutSeconds > maxTimeoutSeconds:
		return in, Invalid("timeoutSeconds", i18n.Text("must be from %d to %d", 1, maxTimeoutSeconds))
	case !slices.Contains(Overlaps(), in.Overlap):
		return in, Invalid("overlap", i18n.Text("must be queue, skip, replace or allow"))
	case !slices.Contains(Misfires(), in.Misfire):
		return in, Invalid("misfire", i18n.Text("must be once or skip"))
	case len(in.OnSuccess) > maxSuccessors:
		return in, Invalid("onSuccess", i18n.Text("must list at most %d jobs", maxSuccessors))
	}
	return in, nil
}

func (t Target) defaultTimeout() int {
	if t.Builtin != "" {
		return builtinTimeoutSeconds
	}
	return defaultTimeoutSeconds
}

// Editable returns a stored job's input without the command and the time limit that
// merely follow from its target, so that they follow again when the target is changed.
func (j *Job) Editable() JobInput {
	in := j.JobInput
	if in.Builtin != "" || in.App != "" {
		in.Command = ""
	}
	if *in.TimeoutSeconds == in.defaultTimeout() {
		in.TimeoutSeconds = nil
	}
	return in
}

func (s *Service) normalizeTarget(in *JobInput) error {
	builtin, namesBuiltin := strings.CutPrefix(in.Command, builtinPrefix)
	remote, namesRemote := strings.CutPrefix(in.Command, remotePrefix)
	// A client that knows only the command sends back the derived one.
	if in.Builtin == "" && in.App == "" {
		if namesBuiltin {
			in.Builtin = Optional(builtin)
		} else if app, handler, ok := strings.Cut(remote, "/"); ok && namesRemote {
			in.App = Optional(app)
			in.Handler = Optional(handler)
		}
	}
	isShell := in.Builtin == "" && in.App == ""
	switch {
	case in.Builtin != "" && in.App != "":
		return Invalid("builtin", i18n.Text("cannot be combined with app"))
	case in.App == "" && in.Handler+in.Params+in.Route != "":
		return Invalid("app", i18n.Text("is needed with handler, params or route"))
	case !isShell && strings.TrimSpace(in.Command) != "" && !namesBuiltin && !namesRemote:
		return Invalid("command", i18n.Text("must be left out when builtin or app is set"))
	case !isShell && in.Label != "":
		return Invalid("label", i18n.Text("is only for shell commands"))
	case in.Builtin != "":
		if s.options.Builtins[string(in.Builtin)] == nil {
			return Invalid("builtin", i18n.Text("must be one of: %s", strings.Join(s.Builtins(), ", ")))
		}
		in.Command = builtinPrefix + string(in.Builtin)
		return nil
	case in.App != "":
		return s.normalizeRemote(in)
	case strings.TrimSpace(in.Command) == "":
		return Invalid("command", i18n.Text("must not be blank"))
	case in.Label != "":
		label, err := NormalLabel(string(in.Label))
		if err != nil {
			return err
		}
		in.Label = Optional(label)
	}
	return checkText("command", in.Command)
}

func (s *Service) normalizeRemote(in *JobInput) error {
	in.Route = Optional(cmp.Or(strings.ToUpper(string(in.Route)), Routes()[0]))
	in.Command = remotePrefix + string(in.App+"/"+in.Handler)
	if !slices.Contains(Routes(), string(in.Route)) {
		return Invalid("route", i18n.Text("must be one of: %s", strings.Join(Routes(), ", ")))
	}
	err := cmp.Or(checkName("app", string(in.App)), checkName("handler", string(in.Handler)),
		checkText("params", string(in.Params)))
	if err != nil {
		return err
	}
	if s.remote == nil {
		return Invalid("app", i18n.Text("no executor app is configured: set scheduler.apps.NAME.token"))
	}
	return s.remote.Validate(in.Target)
}

func checkName(field, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return Invalid(field, i18n.Text("must not be blank"))
	case utf8.RuneCountInString(name) > maxNameLength:
		return Invalid(field, i18n.Text("must be at most %d characters", maxNameLength))
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return Invalid(field, i18n.Text("must be one line of UTF-8 text, without control characters"))
	}
	return nil
}

func checkText(field, text string) error {
	switch {
	case len(text) > maxTextBytes:
		return Invalid(field, i18n.Text("must be at most %d bytes", maxTextBytes))
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return Invalid(field, i18n.Text("must be UTF-8 text without a NUL character"))
	}
	return nil
}
