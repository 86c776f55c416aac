package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netresearch/go-cron"

	"volno/i18n"
)

const (
	maxExpression = 100
	// The parser lists every year of a range, so years need bounds.
	firstYear = 1970
	lastYear  = 2199
	everyHour = 1<<24 - 1
)

// The places of the seven fields.
const (
	second = iota
	minute
	hour
	monthDay
	month
	weekday
	year
)

var cronFields = [...]struct {
	name      i18n.Message
	low, high int
}{
	second:   {i18n.Text("second"), 0, 59},
	minute:   {i18n.Text("minute"), 0, 59},
	hour:     {i18n.Text("hour"), 0, 23},
	monthDay: {i18n.Text("day of month"), 1, 31},
	month:    {i18n.Text("month"), 1, 12},
	weekday:  {i18n.Text("day of week"), 0, 7},
	year:     {i18n.Text("year"), firstYear, lastYear},
}

var (
	parser = cron.MustNewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow |
		cron.Year | cron.Extended | cron.DowOrDom).WithMaxSearchYears(lastYear - firstYear + 1)
	shorthands = map[string]string{
		"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * SUN",
		"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
	}

	zonePrefix     = regexp.MustCompile(`^(?:CRON_)?TZ=(\S*)`)
	numericWeekday = regexp.MustCompile(`(^|[,-])\+?\d`)
	lastWeekday    = regexp.MustCompile(`(?i)(\d|[a-z]{3})L\b`)
	yearItem       = regexp.MustCompile(`^(?:\*|(\d{4})(?:-(\d{4}))?)(/\d{1,3})?$`)
)

// ParseCron reads a cron expression whose times are those of zone. A leading
// TZ=name takes the place of zone. It refuses an expression that fires in no
// year at all; one whose years have passed is valid, and has ended.
func ParseCron(expression string, zone *time.Location) (Schedule, error) {
	if len(expression) > maxExpression {
		return nil, i18n.Errorf("longer than %d characters", maxExpression)
	}
	expression = strings.TrimSpace(expression)
	if prefix := zonePrefix.FindStringSubmatch(expression); prefix != nil {
		var err error
		if zone, err = LoadZone(prefix[1]); err != nil {
			return nil, err
		}
		expression = strings.TrimSpace(expression[len(prefix[0]):])
	}
	if length, ok := strings.CutPrefix(strings.ToLower(expression), "@every"); ok {
		return parseInterval(length, zone)
	}
	fields, err := sevenFields(expression)
	if err != nil {
		return nil, err
	}
	wallClock, err := parser.Parse(strings.Join(fields, " "))
	if err != nil {
		return nil, fieldError(fields, err)
	}
	spec := wallClock.(*cron.SpecSchedule) // the only kind without descriptors
	spec.Location = time.UTC
	// As in a crontab, either day field is enough only if neither starts with a star.
	spec.DowOrDom = fields[monthDay][0] != '*' && fields[weekday][0] != '*'
	if spec.Next(time.Unix(-1, 0)).IsZero() {
		return nil, i18n.Errorf("it never fires: no month has such a day")
	}
	hourly := spec.Hour&everyHour == everyHour
	return zoned{wallClock: spec, zone: zone, repeatOverlap: hourly || fields[hour][0] == '*', skipGap: hourly}, nil
}

// sevenFields brings every accepted spelling to the one that the parser reads.
func sevenFields(expression string) ([]string, error) {
	if strings.HasPrefix(expression, "@") {
		long, ok := shorthands[strings.ToLower(expression)]
		if !ok {
			return nil, i18n.Errorf("unknown shorthand %q: use @hourly, @daily, @weekly, @monthly, @yearly or @every",
				expression)
		}
		expression = long
	}
	fields := strings.Fields(expression)
	switch len(fields) {
	case 5:
		fields = slices.Concat([]string{"0"}, fields, []string{"*"})
	case 6:
		fields = append(fields, "*")
	case 7:
	default:
		return nil, i18n.Errorf("needs 5 fields (minute, hour, day, month, weekday), 6 with seconds first, "+
			"or 7 with a year last; found %d", len(fields))
	}
	for i, field := range fields {
		if slices.Contains(strings.Split(field, ","), "") || strings.Contains(field, "*-") {
			return nil, i18n.Errorf("%s: %q is not a list of values and ranges", cronFields[i].name, field)
		}
	}
	if strings.Contains(expression, "?") && numericWeekday.MatchString(fields[weekday]) {
		return nil, i18n.Errorf("day of week: write its name (SUN, MON, … SAT) in place of %q, "+
			"because in an expression with ? Quartz counts from Sunday = 1 and Spring from Sunday = 0", fields[weekday])
	}
	fields[weekday] = lastWeekday.ReplaceAllString(fields[weekday], "$1#L")
	var err error
	fields[year], err = boundedYears(fields[year])
	return fields, err
}

// boundedYears checks the year field and closes its open ranges (*/2, 2030/5).
func boundedYears(field string) (string, error) {
	if field == "*" || field == "?" {
		return "*", nil
	}
	items := strings.Split(field, ",")
	for i, item := range items {
		parts := yearItem.FindStringSubmatch(item)
		if parts == nil {
			return "", i18n.Errorf("year: %q is not a year or a range of years", item)
		}
		from := firstYear
		to := lastYear
		step := parts[3]
		if parts[1] != "" {
			from, _ = strconv.Atoi(parts[1])
			if parts[2] != "" {
				to, _ = strconv.Atoi(parts[2])
			} else if step == "" {
				to = from
			}
		}
		if from < firstYear || max(from, to) > lastYear {
			return "", i18n.Errorf("year: %q is outside %d to %d", item, firstYear, lastYear)
		}
		items[i] = fmt.Sprintf("%d-%d%s", from, to, step)
	}
	return strings.Join(items, ","), nil
}

// fieldError finds the field that the parser refused, since its errors name none and cannot be translated.
func fieldError(fields []string, cause error) error {
	for i, field := range fields {
		alone := slices.Repeat([]string{"*"}, len(fields))
		alone[i] = field
		_, err := parser.Parse(strings.Join(alone, " "))
		if _, ok := errors.AsType[*strconv.NumError](err); ok {
			return i18n.Errorf("%s: cannot read %q", cronFields[i].name, field)
		}
		switch {
		case err == nil:
		case strings.Contains(field, "#"), i == monthDay && strings.ContainsAny(field, "LWlw"):
			return i18n.Errorf("%s: %w", cronFields[i].name, err) // these have limits of their own, which it names
		default:
			return i18n.Errorf(
				"%s: %q is not valid: values go from %d to %d, and a step is from 1 to less than its range",
				cronFields[i].name, field, cronFields[i].low, cronFields[i].high)
		}
	}
	return cause
}
