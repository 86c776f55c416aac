package dates

import "slices"

// mention is a year in a date of issue.
type mention struct {
	token
	position int
	// dropped says that the year is marked as wrong, or replaced by a right one.
	dropped bool
	// lowerBound says that the book came out at some time after this year.
	lowerBound bool
	// endsRange says that a dash joins the year to the one before it.
	endsRange bool
	corrects  bool
}

// nextYear is what the words since the last year say about the next one.
type nextYear struct{ wrong, right, after, inRange bool }

// issueParser reads a date of issue from left to right.
type issueParser struct {
	ts       tokens
	mentions []mention
	nextYear
	// ambiguous says that a mark of error stands between two years, and may mean either.
	ambiguous bool
	unbounded bool
}

func (p *issueParser) consume(i int) {
	ts := p.ts
	t := ts[i]
	switch {
	case t.kind == year:
		p.add(ts.endOfDecade(i), i)
	case t.kind == number && !rightWords.startsAt(ts, i):
		p.consumeNumber(i)
	case wrongWords.startsAt(ts, i):
		p.wrong = true
		p.ambiguous = len(p.mentions) > 0 && p.followsLast(i, "[", "(") &&
			ts.at(ts.skip(i+1, 1, ".", "!")).is("]", ")")
	case p.wrong && insteadOf.startsAt(ts, i):
		p.dropLastIfWrong()
	case rightWords.startsAt(ts, i):
		p.unbounded = p.unbounded || p.inRange
		p.dropLastIfWrong()
		p.right = true
	case ts.setsLowerBound(i), t.is(">") && len(p.mentions) == 0:
		p.after = true
	case onwardWords.startsAt(ts, i) && !notWords.startsAt(ts, i-1), beforeChrist.startsAt(ts, i),
		t.is("+") && ts.at(i+1).kind == none:
		p.unbounded = true
	case p.linksRange(i):
		p.inRange = true
	case t.is(",", ";"):
		p.unbounded = p.unbounded || p.inRange
		// In 1925 [chybně, vyšlo 1935], the mark does not mean the year after it.
		p.ambiguous = len(p.mentions) > 0
		if ts.at(ts.skip(i-1, -1, ".", "!")).is("]", ")") { // 1952 [chybně], 1925
			p.dropLastIfWrong()
			p.right = false
		}
	}
}

// linksRange reports whether the token at i starts a range from the last year.
func (p *issueParser) linksRange(i int) bool {
	return len(p.mentions) > 0 && (p.ts[i].is("-", "..", "/") || untilWords.startsAt(p.ts, i)) &&
		p.followsLast(i, "]", ")", "?", ".")
}

// followsLast reports whether only the given punctuation lies between the last year and i.
func (p *issueParser) followsLast(i int, between ...string) bool {
	return p.ts.skip(i-1, -1, between...) == p.last().position
}

func (p *issueParser) last() *mention { return &p.mentions[len(p.mentions)-1] }

// dropLastIfWrong applies a mark of error that no year followed to the year before it.
func (p *issueParser) dropLastIfWrong() {
	if p.wrong && len(p.mentions) > 0 {
		p.last().dropped = true
	}
	p.wrong = false
}

func (p *issueParser) consumeNumber(i int) {
	ts := p.ts
	t := ts[i]
	switch {
	case ts.century(i) > 0:
		end := ts.endOfCentury(i)
		if next := ts.skip(i+1, 1, ".", "th"); centuryWords.startsAt(ts, next) {
			i = next
		}
		p.add(token{kind: year, value: end, unknown: 2}, i)
	case t.digits() >= 4:
		p.unbounded = p.unbounded || t.value != 0
	case len(p.mentions) > 0 && p.isShortYear(i):
		if full := expandShortYear(p.last().value-p.last().uncertainty(), t); full.kind == year {
			p.add(full, i)
		} else {
			p.inRange = false
			p.last().position = i
		}
	case reprintNote.startsAt(ts, ts.skip(i+1, 1, ".")):
		p.inRange = false // 1925 - 2. vyd.
	}
}

// uncertainty is how far the year lies beyond the earliest that its known digits allow.
func (t token) uncertainty() int {
	return [...]int{0, 9, 99, 999}[min(t.unknown, 3)]
}

// isShortYear reports whether the number at i is a year without its first
// digits, and not a day, a month or the number of an edition.
func (p *issueParser) isShortYear(i int) bool {
	ts := p.ts
	t := ts[i]
	if t.roman && !p.last().roman {
		return false
	}
	after := ts.at(ts.skip(i+1, 1, "."))
	switch {
	case after.kind == year && t.value <= 31, after.kind == number && ts.at(i+1).is("."):
		return false
	case after.is("/") && (ts.at(i+2).kind == year || p.inRange && t.value <= 12 && ts.at(i+2).digits() == 2):
		return false
	case after.kind == word && (t.spaced || t.digits() == 1):
		isDay := ts.at(i+2).kind == year
		return (p.right || p.inRange && (t.digits() == 2 || !t.spaced)) && !isDay && !ts.at(i+1).is(".")
	case t.digits() == 2 && yearSources.startsAt(ts, ts.skip(i-1, -1, ".", "]", ":")):
		return true // 1925, [v tiráži] 26
	case t.digits() == 2 && ts.at(i-1).is(".") && ts.at(i-2).kind == number && ts.at(i-3).is("."):
		return true // 31.12.25
	}
	before := ts.skip(i-1, -1, "[", "(", "'")
	link := ts.skip(before, -1, ".")
	listed := (ts.at(link).is(",", "+", "&") && t.digits() == 2 || orWords.startsAt(ts, link)) &&
		p.followsLast(link, "]", "?")
	return p.inRange && !ts.at(before).is(".") || p.right || listed
}

func (p *issueParser) add(t token, position int) {
	n := len(p.mentions)
	switch {
	case p.right && n > 0:
		p.last().dropped = true
	case p.inRange && n > 2 && p.last().corrects && p.mentions[n-2].endsRange:
		p.mentions[n-3].dropped = true // 1950-1952 [i.e. 1920-1925]
	case p.inRange && n > 0:
		p.last().value -= p.last().uncertainty() // the end of [18--]-1891 bounds its start
	}
	endsDroppedRange := p.inRange && p.last().dropped && p.last().value <= t.value && p.sameBrackets(position)
	p.mentions = append(p.mentions, mention{
		token: t, position: position, lowerBound: p.after, endsRange: p.inRange, corrects: p.right,
		dropped: p.wrong && !p.ambiguous || endsDroppedRange,
	})
	p.nextYear = nextYear{}
}

// sameBrackets reports whether no bracket lies between the last year and position.
func (p *issueParser) sameBrackets(position int) bool {
	isBracket := func(t token) bool { return t.is("[", "]", "(", ")") }
	return !slices.ContainsFunc(p.ts[p.last().position:position], isBracket)
}

func (p *issueParser) result() parsedDate {
	p.dropLastIfWrong()
	var r parsedDate
	lowerBound := 0
	for i, mention := range p.mentions {
		isMisprint := mention.value < minIssueYear
		switch {
		case mention.dropped:
		case mention.lowerBound:
			lowerBound = max(lowerBound, mention.value)
		case (isMisprint || mention.assumed) && mention.endsRange && p.mentions[i-1].value > mention.value+1:
			p.unbounded = true // the start of 1890-1019 is not its latest year
		case isMisprint:
		case mention.assumed:
			r.assumedYear = max(r.assumedYear, mention.value)
		default:
			r.year = max(r.year, mention.value)
			r.uncertainty = max(r.uncertainty, mention.uncertainty())
			if mention.value >= lowerBound {
				lowerBound = 0
			}
		}
	}
	if p.unbounded || p.inRange || lowerBound != 0 || r.year > maxYear {
		return parsedDate{unbounded: true}
	}
	return r
}
