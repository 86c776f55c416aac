package transfer

import (
	"context"
	"io"
	"slices"

	"volno/curate"
	"volno/i18n"
	"volno/index"
	"volno/internal/progress"
	"volno/internal/sheet"
	"volno/updater"
)

// editsPerStep bounds the titles that are in memory at once.
const editsPerStep = 2000

// EditOptions are those of ImportEdits.
type EditOptions struct {
	User string
	// Reason is that of the rows that give none.
	Reason   string
	Sheet    sheet.Options
	DryRun   bool
	Progress progress.Reporter
}

// EditImport is ImportEdits or ImportPeople.
type EditImport func(context.Context, index.Index, *curate.Service, io.Reader, EditOptions) (Summary, error)

// ImportEdits writes a spreadsheet of curators' inputs and decisions, and
// recalculates those titles. If any row is bad, it reports all such and writes nothing.
func ImportEdits(
	ctx context.Context, ix index.Index, curator *curate.Service, file io.Reader, options EditOptions,
) (Summary, error) {
	action := curator.Begin(index.SourceSpreadsheet, options.User)
	p := editPlan{
		summary: Summary{DryRun: options.DryRun}, year: action.Now().Year(), reason: options.Reason,
		byPID: map[string][]rowEdit{},
	}
	records, err := editLayout().read(file, options.Sheet, &p.summary)
	if err != nil {
		return p.summary, err
	}
	for batch := range slices.Chunk(records, editsPerStep) {
		if err := p.add(ctx, ix, batch); err != nil {
			return p.summary, err
		}
	}
	for pids := range slices.Chunk(p.doubtful, editsPerStep) {
		if err := p.try(ctx, curator.DryRun(), action, pids); err != nil {
			return p.summary, err
		}
	}
	if err := p.summary.refusal(); err != nil {
		return p.summary, err
	}
	if options.DryRun {
		curator = curator.DryRun()
	}
	meter := options.Progress.Start("importing", len(p.pids))
	defer meter.Finish()
	for pids := range slices.Chunk(p.pids, editsPerStep) {
		if err := p.apply(ctx, curator, action, pids); err != nil {
			return p.summary, i18n.Errorf("%w; %d written, and running it again writes the rest",
				err, p.summary.Changed)
		}
		meter.Add(len(pids))
	}
	return p.summary, p.summary.failure()
}

// editPlan holds the checked rows, by title.
type editPlan struct {
	summary Summary
	year    int
	reason  string
	pids    []string
	byPID   map[string][]rowEdit
	// doubtful are the titles with rows that are right or wrong by who their contributors are.
	doubtful []string
}

func (p *editPlan) add(ctx context.Context, ix index.Index, records []record) error {
	typed := make([]string, len(records))
	for i, r := range records {
		typed[i] = r.get("pid")
	}
	titles, err := FindTitles(ctx, ix, typed)
	if err != nil {
		return err
	}
	for i, r := range records {
		title := titles[typed[i]]
		if title == nil {
			p.summary.fault(r.Line, i18n.Text("pid: %.80q is not in the index", typed[i]))
			title = &index.Title{} // the row's other faults are worth knowing too
		}
		p.addRow(readEdit(r, title, p.year, p.reason), title)
	}
	return nil
}

func (p *editPlan) addRow(row rowEdit, title *index.Title) {
	if row.Expect != nil {
		if err := row.Expect(title); err != nil {
			row.faults = append(row.faults, err)
		}
	}
	earlier := p.byPID[title.PID]
	if len(earlier) > 0 {
		row.follow(earlier[len(earlier)-1].given)
	}
	for _, fault := range row.faults {
		for _, message := range i18n.MessagesOf(fault) {
			p.summary.fault(row.record.Line, message)
		}
	}
	if !title.Exists() || p.summary.hasManyFaults() {
		return
	}
	if len(earlier) == 0 {
		p.pids = append(p.pids, title.PID)
	}
	isDoubtful := func(row rowEdit) bool { return row.DeathYear != nil || len(row.Contributors) > 0 }
	if isDoubtful(row) && !slices.ContainsFunc(earlier, isDoubtful) {
		p.doubtful = append(p.doubtful, title.PID)
	}
	p.byPID[title.PID] = append(earlier, row)
	row.warnOfStale(&p.summary)
	issued, err := parseYear(row.record.get("date_issued_year"))
	if err == nil && issued != title.IssuedYear && row.record.get("date_issued_year_kapp") == "" {
		p.summary.warn(i18n.Text("line %d: date_issued_year %d is not the catalogue's, and is not imported; "+
			"a correction goes into date_issued_year_kapp", row.record.Line, issued))
	}
}

// try finds the faults that only making the edits shows.
func (p *editPlan) try(ctx context.Context, dryRun *curate.Service, action index.Action, pids []string) error {
	pids = slices.DeleteFunc(slices.Clone(pids), func(pid string) bool {
		return slices.ContainsFunc(p.byPID[pid], func(row rowEdit) bool { return len(row.faults) > 0 })
	})
	results, err := dryRun.Edit(ctx, action, p.editsOf(pids))
	for _, result := range results[:min(len(pids), len(results))] {
		if result.Err != nil {
			p.summary.fault(p.byPID[result.PID][0].record.Line, i18n.MessageOf(result.Err))
		}
	}
	return err
}

func (p *editPlan) editsOf(pids []string) []curate.Edit {
	var edits []curate.Edit
	for _, pid := range pids {
		for _, row := range p.byPID[pid] {
			edits = append(edits, row.Edit)
		}
	}
	return edits
}

func (p *editPlan) apply(ctx context.Context, curator *curate.Service, action index.Action, pids []string) error {
	results, err := curator.Edit(ctx, action, p.editsOf(pids))
	for i, result := range results {
		isParent := i >= len(pids)
		switch {
		case result.Err != nil && isParent:
			if result.Status != updater.NotFound {
				p.summary.warn(i18n.Text("the parent %.80q waits for the next update: %v", result.PID, result.Err))
			}
		case result.Err != nil:
			p.summary.fault(p.byPID[result.PID][0].record.Line, i18n.Text("%.80q: %v", result.PID, result.Err))
		case result.Status == updater.Updated:
			p.summary.Titles = append(p.summary.Titles, result)
			if !p.summary.DryRun {
				p.summary.Action = action.ID
			}
			if !isParent {
				p.summary.Changed++
			}
		case !isParent:
			p.summary.Unchanged++
		}
	}
	return err
}
