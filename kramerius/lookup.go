package kramerius

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"volno/index"
)

// maxTermBytes keeps a query for some pids within a URL's 8 KB, however they are escaped.
const maxTermBytes = 2400

// Listed returns what the library's search has of some titles, by pid. That is what readers get.
func (a *Admin) Listed(ctx context.Context, pids []string) (map[string]Entry, error) {
	entries, err := a.lookUp(ctx, "pid", pids, noPages)
	byPID := make(map[string]Entry, len(entries))
	for _, e := range entries {
		if other, found := byPID[e.PID]; !found || e.Indexed.After(other.Indexed) { // SolrCloud may list it twice
			byPID[e.PID] = e
		}
	}
	return byPID, err
}

// Children returns what lies directly in some titles, apart from pages.
func (a *Admin) Children(ctx context.Context, parents []string) ([]Entry, error) {
	entries, err := a.lookUp(ctx, "own_parent.pid", parents, noPages)
	return slices.DeleteFunc(entries, func(e Entry) bool {
		return e.Model == "page" || !slices.Contains(parents, e.Parent())
	}), err
}

const noPages = "-model:page"

// maxDepth reaches from a volume over its issues and their supplements to the pages.
const maxDepth = 4

// PublicParts returns the issues and pages that are public by themselves, by their titles. It does not look
// into those that it returns.
func (a *Admin) PublicParts(ctx context.Context, titles []string) (map[string][]Entry, error) {
	filter := "licenses:public OR contains_licenses:public"
	if a.info.HeedsFlag() { // no field says that something in an issue has the flag, so each is looked into
		filter += " OR accessibility:public OR (*:* " + noPages + ")"
	}
	titleOf := map[string]string{}
	for _, pid := range titles {
		titleOf[pid] = pid
	}
	found := map[string][]Entry{}
	parents := titles
	for range maxDepth {
		entries, err := a.lookUp(ctx, "own_parent.pid", parents, filter)
		if err != nil {
			return nil, err
		}
		parents = nil
		for _, e := range entries {
			switch title := titleOf[e.Parent()]; {
			case title == "":
			case e.Grant.Flag || slices.Contains(e.Grant.Own, index.LicensePublic):
				found[title] = append(found[title], e)
			default:
				titleOf[e.PID] = title
				parents = append(parents, e.PID)
			}
		}
	}
	return found, nil
}

const inPublicCollection = "in_collections.direct:* AND licenses_of_ancestors:public"

// PublicMembers finds what lies at any depth in some roots, is in a collection, and inherits public. It returns one
// such pid for each title that has any in it. No field of a title tells of them.
func (a *Admin) PublicMembers(ctx context.Context, roots []string) (map[string]string, error) {
	entries, err := a.lookUp(ctx, "root.pid", roots, inPublicCollection)
	members := map[string]string{}
	for _, e := range entries {
		for _, title := range index.Without(strings.Split(e.path, "/"), e.PID) {
			members[title] = e.PID
		}
	}
	return members, err
}

// lookUp makes one attempt at each page, since a closing must not wait for the search.
func (a *Admin) lookUp(ctx context.Context, field string, pids []string, filter string) (entries []Entry, err error) {
	pids = slices.DeleteFunc(slices.Clone(pids), IsBadPID)
	for len(pids) > 0 {
		n := 1
		for size := len(pids[0]); n < len(pids) && size+len(pids[n])+6 <= maxTermBytes; n++ {
			size += len(pids[n]) + 6
		}
		query := url.Values{
			"q": {field + `:("` + strings.Join(pids[:n], `" OR "`) + `")`}, "fq": {filter},
			"fl": {a.dialect.fields + ",own_pid_path"}, "sort": {a.dialect.sortKey + " asc"},
			"rows": {strconv.Itoa(MaxPIDs)}, "wt": {"json"},
		}
		if entries, err = a.appendPages(ctx, entries, query); err != nil {
			return nil, err
		}
		pids = pids[n:]
	}
	return entries, nil
}

// maxLookUpPages is far more than all the pages of the titles in one query fill.
const maxLookUpPages = 1000

func (a *Admin) appendPages(ctx context.Context, entries []Entry, query url.Values) ([]Entry, error) {
	cursor := "*"
	listed := 0
	for range maxLookUpPages {
		query.Set("cursorMark", cursor)
		reply, err := a.send(ctx, request{http.MethodGet, "/search?" + query.Encode(), jsonType, nil, maxPageSize}, 1)
		if err != nil {
			return nil, err
		}
		page, err := readPage(reply.Body())
		if err != nil {
			return nil, err
		}
		for _, doc := range page.Response.Docs {
			e := doc.entry()
			e.Grant.Flag = e.Grant.Flag && a.info.HeedsFlag()
			entries = append(entries, e)
		}
		if listed += len(page.Response.Docs); listed >= page.Response.NumFound || page.NextCursor == cursor {
			return entries, nil
		}
		cursor = page.NextCursor
	}
	return nil, errors.New("the search does not end")
}
