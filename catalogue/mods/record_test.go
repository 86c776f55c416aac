package mods_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"volno/catalogue/mods"
	"volno/index"
	"volno/index/document"
	"volno/internal/testenv"
)

func parse(t *testing.T, xml string) *mods.Record {
	t.Helper()
	record, err := mods.Parse([]byte(xml))
	if err != nil {
		t.Fatal(err)
	}
	return record
}

// filled returns the title with the record's fields, as a store would give it back.
func filled(title *index.Title, record *mods.Record) *index.Record {
	draft := index.NewDraft(title, index.Action{Now: time.Now})
	record.Fill(draft)
	stored := document.Titles.Encode(&index.Record{Title: *draft.Title, MODS: draft.MODS})
	return document.Titles.Decode(stored.Append(nil))
}

func TestEveryRealRecordIsRead(t *testing.T) {
	dated := 0
	for _, row := range testenv.CaseTable(t, "mods", "SOURCES.tsv") {
		data, err := os.ReadFile(testenv.Case(t, "mods", row[0]))
		if err != nil {
			t.Fatal(err)
		}
		record, err := mods.Parse(data)
		if err != nil {
			t.Errorf("%s: %v", row[0], err)
		} else if record.Issued.Year != 0 {
			dated++
		} else if text := record.IssuedText; text != "" && row[1] != index.Periodical && !strings.HasSuffix(text, "-") {
			t.Errorf("%s: %q gives no year", row[0], text)
		}
	}
	if dated < 60 {
		t.Errorf("only %d records have a year", dated)
	}
}

func TestEveryOwnValidIdentifierIsKept(t *testing.T) {
	record := parse(t, `<m:modsCollection xmlns:m="http://www.loc.gov/mods/v3"><m:mods>
		<relatedItem><identifier type="ccnb">cnb1</identifier></relatedItem>
		<m:identifier type="ccnb" invalid="yes">cnb2</m:identifier>
		<m:identifier type="ccnb"> cnb3 </m:identifier><identifier type="čČNB">cnb4</identifier>
		<identifier type="barCode">5</identifier><identifier type="a b*">6</identifier>
		<identifier>7</identifier><identifier type="issn"/></m:mods></m:modsCollection>`)
	want := map[string][]string{"ccnb": {"cnb3", "cnb4"}, "barCode": {"5"}, "a_b_": {"6"}}
	if diff := cmp.Diff(want, record.Identifiers); diff != "" {
		t.Error(diff)
	}
}

func TestWhereTheDateComesFrom(t *testing.T) {
	origin := func(dates string) string { return "<originInfo>" + dates + "</originInfo>" }
	part := func(year string) string { return "<part><date>" + year + "</date></part>" }
	for want, body := range map[int]string{
		1902: origin(`<dateIssued>1901</dateIssued>`) + origin(`<dateIssued>1902</dateIssued>`) + part("1950"),
		1903: origin(`<dateIssued> </dateIssued><dateCreated>1904</dateCreated>`) + part("1903"),
		1904: origin(`<dateCreated>1905</dateCreated><copyrightDate>1904</copyrightDate>`),
		1905: origin(`<dateCreated>1905</dateCreated>`),
		1972: origin(`<dateIssued>1909</dateIssued>`) + origin(`<copyrightDate>©1972</copyrightDate>`),
		1991: origin(`<dateIssued>1889</dateIssued><dateModified encoding="iso8601">19910512</dateModified>`),
		1950: origin(`<dateIssued>1889</dateIssued><dateOther type="manufacture">(1950 dotisk)</dateOther>`),
		1951: origin(`<dateIssued>1889</dateIssued><displayDate>1889, dotisk 1951</displayDate>`),
		1952: origin(`<dateIssued>1889</dateIssued><dateCreated>(1952 tisk)</dateCreated>`),
		1953: origin(`<dateIssued>1889</dateIssued>`) +
			`<originInfo transliteration="printer"><dateCreated>1953</dateCreated></originInfo>`,
		1954: `<originInfo eventType="manufacture"><dateCreated>1954</dateCreated></originInfo>` + part("1889"),
		1955: `<originInfo transliteration="printer"><dateCreated>1889</dateCreated></originInfo>` + part("1955"),
		1762: origin(`<dateOther>1762</dateOther><dateCaptured>2010</dateCaptured><dateValid>2011</dateValid>`),
		1763: origin(`<dateIssued>1763</dateIssued><dateOther type="digitized">2010</dateOther>`) +
			`<originInfo eventType="digitization"><dateModified>2011</dateModified></originInfo>`,
		2019: origin(`<dateIssued>1019</dateIssued><copyrightDate>2019</copyrightDate>`),
		1989: origin(`<dateIssued calendar="hijri">1409</dateIssued><copyrightDate>1890</copyrightDate>`),
		0:    `<relatedItem>` + origin(`<dateIssued>1800</dateIssued>`) + `</relatedItem>`,
	} {
		if got := parse(t, "<mods>"+body+"</mods>").Issued.Year; got != want {
			t.Errorf("%s gives %d, want %d", body, got, want)
		}
	}
}

func TestCopyrightDateDoesNotEndAnOpenRange(t *testing.T) {
	record := parse(t, `<mods><originInfo><copyrightDate>1889</copyrightDate>
		<dateIssued point="start">1890</dateIssued></originInfo></mods>`)
	if record.IssuedText != "1890" || record.Issued.Year != 0 {
		t.Errorf("got %q, %+v", record.IssuedText, record.Issued)
	}
}

func TestRecordsThatWereMisread(t *testing.T) {
	const elder = "starypetr18401913 1840-1913"
	for file, want := range map[string]string{
		"year-misprint":          "0 vzorekadam",
		"year-hijri-arabic-mark": "1989 ",
		"later-copyright":        "1972 " + elder,
		"later-datemodified":     "1991 " + elder,
		"dateother-only":         "1762 ",
		"born-after-issue":       "1897 vzorekadam1952 1952-0",
		"born-1884-no-death":     "1915 " + elder + "; vzorekadam1884 1884-0",
		"death-19xx":             "1912 vzorekadam188419 1884-1999",
		"dates-in-displayform":   "1912 vzorekadam18841974 was vzorekadam 1884-1974",
		"constituent-author":     "1912 " + elder + "; vzorekadam18841974 1884-1974",
		"terms-of-address":       "1890 borekzhorky was borek; borekzdolan was borek",
		"valueuri":               "1912 xx9999901 was 0000-0000-0000-0001 NK xx9999901",
	} {
		data, err := os.ReadFile(testenv.Case(t, "faults", file+".xml"))
		if err != nil {
			t.Fatal(err)
		}
		record := parse(t, string(data))
		if got := fmt.Sprint(record.Issued.Year, " ", summary(record.People)); got != want {
			t.Errorf("%s gives %q, want %q", file, got, want)
		}
	}
}

func TestRecordsOfOneCollectionAreJoined(t *testing.T) {
	record := parse(t, tag("modsCollection", "<mods/>"+tag("mods", name("A"))+tag("desc", name("B"))+
		tag("mods", name("C")+name("D"))+tag("mods", name("E"))))
	if got := summary(record.People); got != "a; c; d; e" {
		t.Errorf("got %s", got)
	}
}

func TestEncodings(t *testing.T) {
	const body = `<mods><titleInfo><title>Žluťoučký kůň</title></titleInfo></mods>`
	windows, _ := charmap.Windows1250.NewEncoder().String(`<?xml version="1.0" encoding="windows-1250"?>` + body)
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	wide, _ := utf16.NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + body)
	for _, xml := range []string{windows, wide, "\ufeff" + body, "\n<?xml version='1.1' encoding='utf-8'?>" + body} {
		record := parse(t, xml)
		again, err := mods.ParseStored(filled(new(index.Title), record))
		if diff := cmp.Diff(record, again); err != nil || diff != "" {
			t.Errorf("%.50q is read otherwise once it is stored: %v %s", xml, err, diff)
		}
		if record.Title != "Žluťoučký kůň" || !strings.HasSuffix(record.XML, body) {
			t.Errorf("%.50q gives %q", xml, record.XML)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	for xml, cause := range map[string]string{
		" ":                                     "empty",
		"Too many requests":                     "no XML element",
		"<!DOCTYPE html><html><br></html>":      "<html>",
		"<mods><titleInfo>":                     "unexpected EOF",
		"<mods><note>cut</no":                   "unexpected EOF",
		"<mods>\n<a></b></mods>":                "line 2: unexpected </b>",
		"<mods><name type=personal/></mods>":    "no value in quotes",
		"<modsCollection/>":                     "no record",
		"<mods>\xff</mods>":                     "invalid UTF-8",
		"<mods>" + strings.Repeat("<a>", 200):   "deeper",
		strings.Repeat(" ", mods.MaxSize+1):     "larger",
		`<?xml version="1.0" encoding="ebcd"?>`: "unknown encoding",
		`<!DOCTYPE mods [<!ENTITY e SYSTEM "x">]><mods>&e;</mods>`: "entity",
	} {
		if _, err := mods.Parse([]byte(xml)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q gives %v, want %q", xml, err, cause)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`<?xml version="1.1" encoding="iso-8859-2"?><modsCollection><mods>` +
		`<name><namePart>A, 1890-1938</namePart><role><roleTerm>aut</roleTerm></role></name>` +
		`<identifier type="x">1</identifier><originInfo><dateIssued point="end">18</dateIssued></originInfo>` +
		`</mods></modsCollection>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		record, err := mods.Parse(data)
		if err != nil {
			return
		}
		record.Hints(nil)
		stored := filled(&index.Title{PID: "p"}, record)
		if _, err := stored.Contributors(); err != nil || stored.Damage != "" || !utf8.ValidString(record.XML) {
			t.Fatalf("the title cannot be read back: %v, %v", err, stored.Damage)
		}
		again := index.NewDraft(&stored.Title, index.Action{Now: time.Now})
		record.Fill(again)
		if !again.Equal(&stored.Title) || again.MODS != "" {
			t.Fatalf("a second harvest would write %s%s", cmp.Diff(&stored.Title, again.Title), again.MODS)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	records := realRecords(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if _, err := mods.Parse(records[i%len(records)]); err != nil {
			b.Fatal(err)
		}
	}
}

func realRecords(t testing.TB) (records [][]byte) {
	for _, row := range testenv.CaseTable(t, "mods", "SOURCES.tsv") {
		data, err := os.ReadFile(testenv.Case(t, "mods", row[0]))
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, data)
	}
	return records
}
