package standin

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"volno/index"
	"volno/internal/httpserver"
)

var (
	modelTerm = regexp.MustCompile(`model:(\w+)`)
	pidsTerm  = regexp.MustCompile(`^(pid|own_parent\.pid|root\.pid):\("(.*)"\)$`)
	sinceTerm = regexp.MustCompile(`^(indexed|modified_date):\[(\S+) TO \*\]$`)
)

// solrDocument is loose because fl may ask for any part of it.
type solrDocument map[string]any

type searchReply struct {
	Response struct {
		NumFound int            `json:"numFound"`
		Docs     []solrDocument `json:"docs"`
	} `json:"response"`
	NextCursor string `json:"nextCursorMark"`
}

type errorReply struct {
	Message string `json:"message"`
}

// search understands the queries that Volno sends, and refuses others as Kramerius would.
func (l *Library) search(w http.ResponseWriter, query url.Values, v5 bool) {
	matches, err := l.parseQuery(query, v5)
	rows, rowsErr := strconv.Atoi(query.Get("rows"))
	after, cursorErr := base64.StdEncoding.DecodeString(strings.TrimPrefix(query.Get("cursorMark"), "*"))
	if err != nil || rowsErr != nil || cursorErr != nil {
		message := fmt.Sprint("status code: 400, ", err, rowsErr, cursorErr)
		httpserver.WriteJSON(w, http.StatusInternalServerError, errorReply{message})
		return
	}
	reply := searchReply{NextCursor: query.Get("cursorMark")}
	reply.Response.Docs = []solrDocument{}
	items := l.candidates(query.Get("q"))
	fields := strings.Split(query.Get("fl"), ",")
	start := sort.Search(len(items), func(i int) bool { return l.key(items[i]) > string(after) })
	for i := range items {
		if !matches(&items[i]) {
			continue
		}
		reply.Response.NumFound++
		if i >= start && len(reply.Response.Docs) < rows {
			doc := documentOf(items[i], l.listedGrant(items[i].PID), v5)
			if slices.Contains(fields, "own_pid_path") {
				doc["own_pid_path"] = l.pathTo(items[i])
			}
			maps.DeleteFunc(doc, func(field string, _ any) bool { return !slices.Contains(fields, field) })
			reply.Response.Docs = append(reply.Response.Docs, doc)
			reply.NextCursor = base64.StdEncoding.EncodeToString([]byte(l.key(items[i])))
		}
	}
	httpserver.WriteJSON(w, http.StatusOK, reply)
}

func (l *Library) parseQuery(query url.Values, v5 bool) (matches func(*Item) bool, err error) {
	key := "pid"
	changed := "indexed"
	if v5 {
		key = "PID"
		changed = "modified_date"
	} else if l.SolrCloud {
		key = "compositeId"
	}
	if query.Get("sort") != key+" asc" {
		return nil, fmt.Errorf("a cursor needs a sort by the unique key, %s", key)
	}
	if term := pidsTerm.FindStringSubmatch(query.Get("q")); term != nil && !v5 {
		return l.parseFilter(query.Get("fq"))
	}
	var models []string
	for _, term := range modelTerm.FindAllStringSubmatch(query.Get("q"), -1) {
		models = append(models, term[1])
	}
	var since time.Time
	if query.Has("fq") {
		term := sinceTerm.FindStringSubmatch(query.Get("fq"))
		if term == nil || term[1] != changed {
			return nil, fmt.Errorf("undefined field in %s", query.Get("fq"))
		}
		since, err = time.Parse(time.RFC3339, term[2])
	}
	return func(item *Item) bool {
		stamp := item.Indexed
		if v5 {
			stamp = item.Modified
		}
		return slices.Contains(models, item.Model) && !stamp.Before(since)
	}, err
}

// parseFilter reads what narrows a query for some pids.
func (l *Library) parseFilter(filter string) (matches func(*Item) bool, err error) {
	switch rest, withFlag := strings.CutSuffix(filter, " OR accessibility:public OR (*:* -model:page)"); rest {
	case "-model:page":
		return func(item *Item) bool { return item.Model != "page" }, nil
	case "in_collections.direct:* AND licenses_of_ancestors:public":
		return func(item *Item) bool {
			return len(item.Collections) > 0 && slices.Contains(l.Grant(item.PID).Inherited, index.LicensePublic)
		}, nil
	case "licenses:public OR contains_licenses:public":
		return func(item *Item) bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			return withFlag && (item.Accessibility == "public" || item.Model != "page") || l.holdsPublic(item.PID)
		}, nil
	}
	return nil, fmt.Errorf("undefined field in %s", filter)
}

// holdsPublic reports whether an item, or anything in it, has public of its own.
func (l *Library) holdsPublic(pid string) bool {
	return slices.Contains(l.items[pid].indexedLicenses(), index.LicensePublic) ||
		slices.ContainsFunc(l.childrenOf(pid), l.holdsPublic)
}

func (l *Library) key(item Item) string {
	if l.SolrCloud {
		return item.RootPID + "!" + item.PID
	}
	return item.PID
}

// candidates returns, in order, the items that a query for some pids names, or else all.
func (l *Library) candidates(q string) (items []Item) {
	l.mu.Lock()
	defer l.mu.Unlock()
	byKey := func(a, b Item) int { return strings.Compare(l.key(a), l.key(b)) }
	term := pidsTerm.FindStringSubmatch(q)
	if term == nil {
		if l.sorted == nil {
			l.sorted = slices.SortedFunc(maps.Values(l.items), byKey)
		}
		return l.sorted
	}
	for named := range strings.SplitSeq(term[2], `" OR "`) {
		item, found := l.items[named]
		switch {
		case term[1] == "own_parent.pid":
			items = append(items, l.partsOf(named)...)
		case term[1] == "root.pid":
			items = append(items, l.treeOf(named)...)
		case found:
			items = append(items, item)
		}
	}
	slices.SortFunc(items, byKey)
	return items
}

func documentOf(item Item, grant index.Grant, v5 bool) solrDocument {
	modified := item.Modified.UTC().Format("2006-01-02T15:04:05.000Z")
	parent := item.parent()
	if !v5 {
		doc := solrDocument{
			"pid": item.PID, "model": item.Model, "root.pid": item.RootPID, "root.title": item.RootTitle,
			"title.search": item.Title, "licenses": grant.Own,
			"licenses_of_ancestors": grant.Inherited, "accessibility": item.Accessibility,
			"modified": modified, "indexed": item.Indexed.UTC().Format("2006-01-02T15:04:05.000Z"),
		}
		if parent != item.PID {
			doc["own_parent.pid"] = parent
			doc["own_parent.title"] = cmp.Or(item.ParentTitle, item.RootTitle)
		}
		return doc
	}
	doc := solrDocument{
		"PID": item.PID, "fedora.model": item.Model, "root_pid": item.RootPID, "root_title": item.RootTitle,
		"parent_pid": []string{parent}, "dc.title": item.Title, "modified_date": modified,
		"dnnt-labels": index.Without(index.Without(item.Licenses, index.LicensePublic), index.LicenseOnsite),
	}
	if slices.Contains(item.Licenses, index.LicensePublic) {
		doc["dostupnost"] = "public"
	} else if slices.Contains(item.Licenses, index.LicenseOnsite) {
		doc["dostupnost"] = "private"
	}
	return doc
}
