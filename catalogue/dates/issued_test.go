package dates_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"volno/catalogue/dates"
	"volno/internal/testenv"
)

func parseIssued(text string) dates.Issue { return dates.LatestIssue([]dates.Statement{{Text: text}}) }

func number(cell string) int {
	n, _ := strconv.Atoi(cell)
	return n
}

func TestIssuedTable(t *testing.T) {
	for _, row := range testenv.CaseTable(t, "dates-issued.tsv") {
		if got := parseIssued(row[0]).Year; got != number(row[1]) {
			t.Errorf("%q gives %d, want %q", row[0], got, row[1])
		}
	}
}

func TestIssuedByKindOfForm(t *testing.T) {
	for kind, forms := range map[string]map[string]int{
		"shortened ends": {
			"1914-18": 1918, "1920-5": 1925, "1929/0": 1930, "1898-02": 1902, "1920/21-1925/26": 1926,
			"1920/21-25": 1925, "1920/21/22": 1922, "1895 nebo 96": 1896, "1920, 21": 1921, "1920 až 25": 1925,
			"1920-[25]": 1925, "1920-25.": 1925, "1861-18": 1899, "1890-19": 1999, "1920-193": 1939, "1898-905": 1905,
			"1.1.1925-31.12.26": 1926, "1920 - 25": 1925,
		},
		"days and months": {
			"1925-05": 1925, "19250517": 1925, "1925/05/17": 1925, "1925-05-17T10:00:00+01:00": 1925,
			"1925-05-17/1926-01-02": 1926, "17.V.1925": 1925, "1925, 32 s.": 1925, "1925 - 2. vyd.": 1925,
			"leden-březen 1925": 1925, "prosinec 1925 - leden 1926": 1926, "1925, č. 1-52": 1925,
			"Roč. 12 (1925)": 1925, "1920-1925-": 0, "12.1925-1.1926": 1926, "1925-05-17 - 1927-06-01": 1927,
		},
		"unknown digits": {
			"[19..]": 1999, "[192.]": 1929, "1uuu": 1999, "[19-]": 1999, "[19-?]": 1999, "192X": 1929, "19__": 1999,
			"195-1960": 1960, "[mezi 192- a 193-]": 1939, "20uu": 2099,
		},
		"centuries and decades": {
			"19. století": 1900, "1. polovina 15. století.": 1450, "2. pol. 19. stol.": 1900,
			"první čtvrtina 20. století": 1925, "18.-19. stol.": 1900, "XIX. storočie": 1900,
			"1. Hälfte des 18. Jh.": 1750, "saec. XV": 1500, "saec. XV-XVI": 1600, "30. léta 20. století": 1939,
			"1920s": 1929, "1920er Jahre": 1929, "1800s": 1899, "19th century": 1900,
			"konec 19. - poč. 20. stol.": 1950, "2. třetina 19. stol.": 1867, "30. léta": 0, "léta 1920": 1920,
			"19. stol.-": 0,
		},
		"Roman numerals": {
			"M.DCC.LXXV.": 1775, "M DCC LXXV": 1775, "Anno MDCCCCXIIII": 1914, "mdccxxv": 1725, "CIƆ IƆ C XX": 1620,
			"MCMXX-MCMXXV": 1925, "MCMXX-XXV": 1925, "MCMXXV v Praze": 1925, "MDCCLXXV [1776]": 1776, "XII": 0,
		},
		"misprints": {
			"1019": 0, "1449": 0, "1450": 1450, "1019 [i.e. 2019]": 2019, "1019, c2019": 2019, "2019, c1019": 2019,
			"1019-1925": 1925, "1890-1019": 0, "1890-5201": 0, "14. století": 0, "[12--]": 0, "1925 [i.e. 1025]": 0,
		},
		"corrections": {
			"1952 [i.e. 1925]": 1925, "1952 [recte 1925]": 1925, "1925 [vielm. 1926]": 1926,
			"1952 [chybně], 1925": 1925, "1925 [chybně]": 0, "1925 [chybně, správně 1926]": 1926,
			"1925 [chybně místo 1952]": 1952, "1952 [t.j. 1925]": 1925, "1950-1952 [i.e. 1920-1925]": 1925,
			"1952 [i.e. 1925]-1930": 1930, "1920-1952 [i.e. 1925]": 1925, "1925 [sic]": 1925, "1925 [I.E. 1924]": 1924,
			"1925 [nesprávně, vyšlo 1935]": 1935, "1925 [omylem; vydáno 1935]": 1935, "1925 [tisková chyba, 1935]": 1935,
			"1925 [vročení chybí] 1935": 1935, "1925-1930, chybí roč. 1935": 1935, "1925 [1935 chybí]": 1935,
			"1935, Správa lesů 1920": 1935, "1925 [chybně 1935, 1936]": 1936,
			"1920-1925 [chybně 1950-1952]": 1925, "1899 [i.e. 00]": 1900, "[chybně 1919]-1930": 1930,
		},
		"open ends": {
			"1925 a další": 0, "1925 a n.": 0, "1925 atd.": 0, "1925 etc.": 0, "1925 usw.": 0,
			"od 1925": 0, "1925 a násl.": 0, "1925 ff.": 0, "1925-dosud": 0, "1925-uuuu": 0, "1925..": 0, "1925/": 0,
			"1925+": 0, "[nach 1912]": 0, "[not before 1900]": 0, "[nicht vor 1900]": 0, "1925-, c1924": 0,
			"[po 1912], c1910": 0, "194--": 0, "[1925 nebo později]": 0, "1925 až": 0, "<1925- >": 0,
			"[ne dříve než 1900]": 0,
		},
		"supplied digits": {
			"[19]25": 1925, "192[5?]": 1925, "19[2-]": 1929, "19[--]": 1999, "1920-[19]25": 1925, "1920-2[5]": 1925,
		},
		"short years among words": {
			"1925, [v tiráži] 26": 1926, "1925, dotisk 30": 1930, "[1925 n. 26]": 1926, "[1925 nebo 6]": 1926,
			"1920 - 25 v Praze": 1925, "1925/6 zima": 1926, "1908/09-10": 1910, "1908-09/10": 1910, "1999-2": 2002,
			"12/1999-1/00": 2000, "1925 - 31 May 1926": 1926,
		},
		"unclear marks": {
			"1952 (nespr.) 1953": 1953, "1952 [chybně] 1925": 1952, "1925 [má být 1924]": 1924,
			"[ne později než 1925]": 1925,
		},
		"closed ends": {
			"od 1920 do 1925": 1925, "[před 1950]": 1950, "[not after 1950]": 1950, "-1925": 1925,
			"[po 1912, před 1920]": 1920,
		},
		"unreadable": {
			"s.a.": 0, "[b.r.]": 0, "0000": 0, "925": 0, "18": 0, "2999": 0, "1925-19300": 0,
			strings.Repeat("1925 ", 300): 0,
		},
		"typography": {
			"１９２５": 1925, "1920\u00a0–\u00a01925": 1925, "19\u200b25": 1925, "1920\u00ad25": 1925,
		},
	} {
		for text, want := range forms {
			if got := parseIssued(text).Year; got != want {
				t.Errorf("%s: %.40q gives %d, want %d", kind, text, got, want)
			}
		}
	}
}

func TestDatesAreNotTooEarly(t *testing.T) {
	for text, want := range map[string]dates.Issue{
		"1999/00": {Year: 2000}, "1925-05-17": {Year: 1925}, "19uu": {Year: 1999, Imprecise: true},
		"uuuu": {Imprecise: true}, "[asi 1910?]": {Year: 1910}, "2003-": {Imprecise: true}, " ": {},
	} {
		if got := parseIssued(text); got != want {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func TestSeveralStatements(t *testing.T) {
	type statements = []dates.Statement
	start := dates.Statement{Text: "1861", Start: true}
	for _, c := range []struct {
		statements statements
		want       dates.Issue
	}{
		{statements{{Text: "1893 - 1945"}, {Text: "1894 - 1919"}}, dates.Issue{Year: 1945}},
		{statements{start, {Text: "1916", End: true}}, dates.Issue{Year: 1916}},
		{statements{start, {Text: "18", End: true}}, dates.Issue{Year: 1899, Imprecise: true}},
		{statements{{Text: "1861"}, start, {Text: "9999", End: true}}, dates.Issue{Imprecise: true}},
		{statements{start, {Text: "uuuu", End: true}}, dates.Issue{Imprecise: true}},
		{statements{{Text: "18uu", Start: true}, {Text: "1891", End: true}}, dates.Issue{Year: 1891, Imprecise: true}},
		{statements{start}, dates.Issue{Imprecise: true}},
		{statements{{Text: "1992-"}, {Text: "1992"}}, dates.Issue{Imprecise: true}},
		{statements{{Text: "[s.a.]"}, {Text: "1925"}}, dates.Issue{Year: 1925, Imprecise: true}},
		{statements{{Text: "1905-06", ISO: true}}, dates.Issue{Year: 1905}},
		{statements{start, {Text: "1860", Event: "copyright"}}, dates.Issue{Imprecise: true}},
		{statements{{Text: "1019"}, {Text: "2019"}}, dates.Issue{Year: 2019, Imprecise: true}},
		{statements{start, {Text: "1019", End: true}}, dates.Issue{Imprecise: true}},
		{statements{{Text: "5750"}, {Text: "1890"}}, dates.Issue{Year: 1990, Imprecise: true}},
		{statements{{Text: "5685-90"}, {Text: "1925"}}, dates.Issue{Year: 1930, Imprecise: true}},
		{statements{{Text: "昭和四十五年"}, {Text: "1890"}}, dates.Issue{Imprecise: true}},
		{statements{{Text: "45", Calendar: "japanese"}, {Text: "1890"}}, dates.Issue{Imprecise: true}},
	} {
		if got := dates.LatestIssue(c.statements); got != c.want {
			t.Errorf("%+v gives %+v, want %+v", c.statements, got, c.want)
		}
	}
}

func TestARangeGivesItsLastYear(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(1450, 2020).Draw(t, "from")
		to := from + rapid.IntRange(0, 60).Draw(t, "span")
		form := rapid.SampledFrom([]string{
			"%d", "[%d]", "%d?", "[asi %d]", "c%d", "3. 7. %d", "květen %d", "[ca. %d?]",
		})
		link := rapid.SampledFrom([]string{"-", " – ", "/", ", ", " až ", "..", " nebo "}).Draw(t, "link")
		text := fmt.Sprintf(form.Draw(t, "first")+link+form.Draw(t, "second"), from, to)
		if got := parseIssued(text).Year; got != to {
			t.Fatalf("%q gives %d", text, got)
		}
	})
}

func FuzzIssued(f *testing.F) {
	for _, seed := range []string{
		"1920-25", "[19--]-2000", "1968, [chybně] 1967 [i.e. 69]", "M.DCC.LXXV",
		"1. pol. 15. stol.", "1340 AH", "1920s", "昭和5年-10年", `ה'תרפ"ה`, "1408-09 هـ.ش [1988]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		issue := parseIssued(text)
		if issue.Year != 0 && (issue.Year < 1450 || issue.Year > 2100) {
			t.Fatalf("%q gives %d", text, issue.Year)
		}
		if issue.Year == 0 && !issue.Imprecise && strings.TrimSpace(text) != "" {
			t.Fatalf("%q gives neither a year nor the label", text)
		}
	})
}
