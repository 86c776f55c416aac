package mods

import (
	"regexp"

	"volno/catalogue/dates"
)

// dateSources are the paths of the dates that can mean a printing, and then of those
// that stand in when none of the former has text.
var dateSources = [][][]string{
	{
		{"originInfo", "dateIssued"}, {"originInfo", "copyrightDate"}, {"originInfo", "dateModified"},
		{"originInfo", "dateOther"}, {"originInfo", "displayDate"},
	},
	{{"part", "date"}},
	{{"originInfo", "dateCreated"}},
}

// scanning is an eventType, or the type of a dateOther, that tells of the scan.
var scanning = regexp.MustCompile(`(?i)^(?:digit(?:al)?i[sz]|captur|s[ck][ae]n)`)

func issued(mods *element) (text string, issue dates.Issue) {
	for _, paths := range dateSources {
		var statements []dates.Statement
		for _, path := range paths {
			for parent := range mods.all(path[0]) {
				for date := range parent.all(path[1]) {
					if statement := statementOf(date); statement.Text != "" && !isOfScan(parent, date) {
						statements = append(statements, statement)
					}
				}
			}
		}
		if len(statements) > 0 {
			return statements[0].Text, dates.LatestIssue(append(statements, printersDates(mods)...))
		}
	}
	return "", dates.Issue{}
}

// printing is how an originInfo, or the text of a date, tells of the printer's work.
var printing = regexp.MustCompile(`(?i)print|manufact|tisk|tlač|druck`)

// printersDates count beside any other, since Czech records keep the year of a printing in dateCreated.
func printersDates(mods *element) (statements []dates.Statement) {
	for origin := range mods.all("originInfo") {
		for date := range origin.all("dateCreated") {
			if printing.MatchString(origin.attribute("transliteration") + origin.attribute("eventType") + date.text()) {
				statements = append(statements, statementOf(date))
			}
		}
	}
	return statements
}

// isOfScan never holds of a dateIssued, since a digital edition may be a new one.
func isOfScan(parent, date *element) bool {
	return !date.is("dateIssued") &&
		(scanning.MatchString(parent.attribute("eventType")) || scanning.MatchString(date.attribute("type")))
}

func statementOf(date *element) dates.Statement {
	return dates.Statement{
		Text: date.text(), Event: string(date.name), Calendar: date.attribute("calendar"),
		Start: date.has("point", "start"), End: date.has("point", "end"),
		ISO: date.has("encoding", "w3cdtf") || date.has("encoding", "iso8601") || date.has("encoding", "edtf"),
	}
}
