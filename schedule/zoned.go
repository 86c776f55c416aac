package schedule

import "time"

// zoned maps a schedule of wall-clock times to instants. A wall time is held as a
// UTC time, so the schedule itself never meets a clock change.
type zoned struct {
	wallClock Schedule
	zone      *time.Location
	// repeatOverlap runs a wall time again when the clock goes back over it.
	repeatOverlap bool
	// skipGap drops a wall time that the clock jumps over, instead of running it after the jump.
	skipGap bool
}

// Next walks the zone's periods, within each of which wall times and instants agree.
func (z zoned) Next(after time.Time) time.Time {
	for from := after.Truncate(time.Second).Add(time.Second); ; {
		if !z.skipGap && z.fellInGap(from) {
			return from.In(z.zone)
		}
		start, end := z.period(from)
		offset := z.offset(from)
		if !z.repeatOverlap && !start.IsZero() {
			from = later(from, start.Add(z.offset(start.Add(-time.Second))-offset))
		}
		wallTime := z.wallClock.Next(from.UTC().Add(offset - time.Second))
		if wallTime.IsZero() {
			// Only a clock that goes back soon can bring the last wall time round again.
			if end.IsZero() || end.Sub(from) > day {
				return time.Time{}
			}
			from = end
			continue
		}
		if instant := wallTime.Add(-offset); end.IsZero() || instant.Before(end) {
			return instant.In(z.zone)
		}
		from = end
	}
}

// fellInGap reports whether the clock went forward at t, past one of the wall times.
func (z zoned) fellInGap(t time.Time) bool {
	before := z.offset(t.Add(-time.Second))
	now := z.offset(t)
	if now <= before {
		return false
	}
	wallTime := z.wallClock.Next(t.UTC().Add(before - time.Second))
	return !wallTime.IsZero() && wallTime.Before(t.Add(now))
}

func (z zoned) offset(t time.Time) time.Duration {
	_, seconds := t.In(z.zone).Zone()
	return time.Duration(seconds) * time.Second
}

// period returns a span around t with one offset. A zero bound is open.
func (z zoned) period(t time.Time) (start, end time.Time) {
	start, end = t.In(z.zone).ZoneBounds()
	// Beyond a zone's table, ZoneBounds takes every year for 365 days long, so
	// on the last day of a leap year the period has already ended.
	if !end.IsZero() && !end.After(t) {
		end = t.Truncate(day).Add(day)
	}
	return start, end
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
