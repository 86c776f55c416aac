package console

import (
	"golang.org/x/sync/errgroup"

	"volno/internal/sheet"
	"volno/report"
	"volno/transfer"
)

const queuePath = "/console/queue"

type queuePage struct {
	Cards []queueCard
	// Group is the one that is listed, or none for all.
	Group    report.Group
	ByPerson bool
	// The links that list the same by title and by person, and the query of a download.
	TitlesLink, PeopleLink, Query string
	List                          titleList
	People                        []waitingRow
}

// queueCard counts a group, and leads to it.
type queueCard struct {
	Group      report.Group
	Count      int
	Link, Tone string
	Meaning    string
}

type waitingRow struct {
	report.WaitingPerson
	Link string
}

// queueGroups returns the group that a name asks for, if any, and those to list.
func queueGroups(name string) (report.Group, []report.Group) {
	if group, err := report.ParseQueueGroup(name); err == nil {
		return group, []report.Group{group}
	}
	return report.NoGroup, report.QueueGroups
}

func (c *console) queue(r *request, s Services) error {
	group, groups := queueGroups(r.Form.Get("group"))
	page := queuePage{Group: group, ByPerson: r.Form.Get("by") == "person"}
	page.TitlesLink = withQuery(queuePath, "group", group.Name())
	page.PeopleLink = withQuery(page.TitlesLink, "by", "person")
	page.Query = withQuery(withQuery("", "group", group.Name()), "by", r.Form.Get("by"))
	var reading errgroup.Group
	reading.Go(func() error {
		counts, err := s.Reports.QueueCounts(r.Context())
		page.Cards = r.queueCards(counts)
		return err
	})
	reading.Go(func() error {
		if page.ByPerson {
			return c.listWaitingPeople(r, s, &page)
		}
		return c.listQueue(r, s, &page, groups)
	})
	if err := reading.Wait(); err != nil {
		return err
	}
	return r.show("queue", "queue", r.T("Curators' queue"), page)
}

func (r *request) queueCards(counts report.QueueCounts) []queueCard {
	cards := []queueCard{
		{Group: report.NeedsConfirming, Count: counts.Confirm, Tone: "open",
			Meaning: r.T("As far as is known, it is free now or by next 1 January.")},
		{Group: report.NeedsReview, Count: counts.Review, Tone: "waiting",
			Meaning: r.T("Its release year has come since a curator closed it, or new evidence protects it.")},
		{Group: report.NeedsResearch, Count: counts.Research, Tone: "closed",
			Meaning: r.T("A year of issue or of death is missing.")},
	}
	if counts.Disagree > 0 {
		cards = append(cards, queueCard{Group: report.Disagrees, Count: counts.Disagree, Tone: "bad",
			Meaning: r.T("Kramerius has it otherwise than Volno. Decide the title to settle it.")})
	}
	for i, card := range cards {
		cards[i].Link = withQuery(queuePath, "group", card.Group.Name())
	}
	return cards
}

func (c *console) listQueue(r *request, s Services, page *queuePage, groups []report.Group) error {
	place := report.ParsePlace(r.Form.Get("after"))
	entries, err := s.Reports.Queue(r.Context(), groups, place, pageSize+1)
	var last string
	if len(entries) > pageSize {
		entries = entries[:pageSize]
		last = entries[pageSize-1].Place().String()
	}
	for _, entry := range entries {
		link := withQuery(titleLink(entry.PID), walkField, newWalk(page.Group, place))
		page.List.Rows = append(page.List.Rows, listed{Entry: entry, Link: link})
		place = entry.Place()
	}
	page.List.Pager = r.cursorPager("after", last)
	return err
}

func (c *console) listWaitingPeople(r *request, s Services, page *queuePage) error {
	skip := r.count("skip")
	waiting, total, err := s.Reports.PeopleInQueue(r.Context(), page.Group, skip, pageSize)
	for _, person := range waiting {
		link := withQuery(personLink(person.ID), walkField, newWalk(page.Group, report.Place{}))
		page.People = append(page.People, waitingRow{person, link})
	}
	page.List.Pager = offsetPager(r.here(), skip, total)
	return err
}

func (c *console) downloadQueue(r *request, s Services) error {
	_, groups := queueGroups(r.Form.Get("group"))
	return c.download(r, "queue", func(w sheet.Writer) error {
		if r.Form.Get("by") != "person" {
			return transfer.ExportQueue(r.Context(), s.Reports, groups, w)
		}
		waiting, err := s.Reports.QueueByPerson(r.Context(), groups)
		if err == nil {
			err = s.Reports.Name(r.Context(), waiting)
		}
		if err != nil {
			return err
		}
		return transfer.ExportWaitingPeople(r.Context(), s.Transfer.Index, waiting, w)
	})
}
