package standin

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"volno/index"
	"volno/internal/httpserver"
)

// Process is one that a library was asked for. They run one at a time, in order.
type Process struct {
	// ID counts from 1.
	ID int
	// Step is a licence after + or -, or index.SentFlag.
	Step  string
	PIDs  []string
	State string

	log string
}

func (p Process) String() string { return p.Step + " " + strings.Join(p.PIDs, ",") }

// Fate is what happens to a pid in a process.
type Fate int

const (
	Done Fate = iota
	// Skipped is an error before anything was changed. The process goes on, and ends as FAILED.
	Skipped
	// SkippedHalfway is the same after the repository was changed, and before the search was.
	SkippedHalfway
	// Killed and KilledHalfway end the process there.
	Killed
	KilledHalfway
	// Ignored changes nothing, and the process does not notice.
	Ignored
)

// Processes returns all that were queued, in order.
func (l *Library) Processes() []Process {
	l.mu.Lock()
	defer l.mu.Unlock()
	all := make([]Process, len(l.admin.processes))
	for i, p := range l.admin.processes {
		all[i] = *p
	}
	return all
}

type processRequest struct {
	Definition string `json:"defid"`
	Params     struct {
		License string   `json:"license"`
		PID     string   `json:"pid"`
		PIDs    []string `json:"pidlist"`
		Scope   string   `json:"scope"`
		Policy  string   `json:"policy"`
	} `json:"params"`
}

// process is empty for a request that the version does not understand.
func (r processRequest) process(is72 bool) (p Process) {
	switch {
	case is72 && strings.HasPrefix(r.Params.PID, "pidlist:"): // refused by the check of rights
	case is72 && r.Params.PID != "":
		p.PIDs = strings.Split(r.Params.PID, ";")
	case r.Params.PID != "":
		p.PIDs = []string{r.Params.PID}
	case !is72:
		p.PIDs = r.Params.PIDs
	}
	switch {
	case r.Definition == "add_license":
		p.Step = "+" + r.Params.License
	case r.Definition == "remove_license":
		p.Step = "-" + r.Params.License
	case r.Definition == "set_policy" && r.Params.Scope == "TREE" && r.Params.Policy == "PRIVATE" && len(p.PIDs) == 1:
		p.Step = index.SentFlag
	}
	return p
}

const uuidPrefix = "process-"

func (l *Library) queueProcess(w http.ResponseWriter, r *http.Request) {
	var request processRequest
	err := json.UnmarshalRead(r.Body, &request)
	hooks := l.hooks()
	l.mu.Lock()
	is72 := cmp.Or(l.version, Version72) == Version72
	p := request.process(is72)
	if err != nil || len(p.Step) < 2 || len(p.PIDs) == 0 || is72 && hooks.RefuseLists && len(p.PIDs) > 1 {
		l.mu.Unlock()
		httpserver.WriteJSON(w, http.StatusBadRequest, errorReply{"invalid parameters"})
		return
	}
	p.ID = len(l.admin.processes) + 1
	p.State = "PLANNED"
	l.admin.processes = append(l.admin.processes, new(p))
	l.mu.Unlock()

	if hooks.Queued != nil {
		hooks.Queued(p)
	}
	l.RunQueue()
	status := http.StatusCreated
	if is72 {
		status = http.StatusOK
	}
	httpserver.WriteJSON(w, status, struct {
		UUID  string `json:"uuid"`
		ID    string `json:"id"`
		State string `json:"state"`
	}{uuidPrefix + strconv.Itoa(p.ID), request.Definition, p.State})
}

// RunQueue runs the processes that wait, until one is held. Queueing one and asking about one do so too.
func (l *Library) RunQueue() {
	l.admin.running.Lock()
	defer l.admin.running.Unlock()
	for {
		l.mu.Lock()
		if l.admin.head == len(l.admin.processes) {
			l.mu.Unlock()
			return
		}
		stored := l.admin.processes[l.admin.head]
		if stored.State == "PLANNED" {
			stored.State = "RUNNING"
		}
		p := *stored
		hooks := l.admin.hooks
		l.mu.Unlock()

		if p.State == "RUNNING" {
			if hooks.Hold != nil && hooks.Hold(p) {
				return
			}
			l.run(&p, hooks.Fate)
		}
		l.mu.Lock()
		*stored = p
		l.admin.head++
		l.mu.Unlock()
		if hooks.Ended != nil {
			hooks.Ended(p)
		}
	}
}

func (l *Library) run(p *Process, fateOf func(Process, string) Fate) {
	p.State = "FINISHED"
	for _, pid := range p.PIDs {
		fate := Done
		if fateOf != nil {
			fate = fateOf(*p, pid)
		}
		if fate != Skipped && fate != Killed && fate != Ignored && !l.apply(p.Step, pid, fate == Done) {
			fate = Skipped
		}
		switch fate {
		case Skipped, SkippedHalfway:
			p.State = "FAILED"
			p.log += fmt.Sprintf("SEVERE: Skipping object %s\n", pid)
		case Killed, KilledHalfway:
			p.State = "KILLED"
			return
		}
	}
}

// apply reports whether the item exists. Like Kramerius, it takes any licence, defined or not.
func (l *Library) apply(step, pid string, isIndexed bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	item, found := l.items[pid]
	switch {
	case !found:
		return false
	case step == index.SentFlag:
		l.reindex(pid, func(item *Item) { item.Accessibility = "private" })
		return true
	}
	item.OldNotation = false
	item.unindexed = new(slices.Clone(item.indexedLicenses()))
	item.Licenses = index.WithIf(item.Licenses, step[1:], step[0] == '+')
	if isIndexed { // only this licence, as in Solr's atomic update
		*item.unindexed = index.WithIf(*item.unindexed, step[1:], step[0] == '+')
	}
	l.items[pid] = item
	if isIndexed {
		l.reindex(pid, nil)
	}
	return true
}

func (l *Library) processWith(id string) *Process {
	if n, err := strconv.Atoi(id); err == nil && n >= 1 && n <= len(l.admin.processes) {
		return l.admin.processes[n-1]
	}
	return nil
}

func (l *Library) processState(w http.ResponseWriter, uuid string) {
	l.RunQueue()
	type part struct {
		ID    string `json:"id"`
		State string `json:"state,omitempty"`
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	p := l.processWith(strings.TrimPrefix(uuid, uuidPrefix))
	if p == nil {
		httpserver.WriteJSON(w, http.StatusNotFound, errorReply{"there's no process with process_uuid=" + uuid})
		return
	}
	process := part{strconv.Itoa(p.ID), p.State}
	batch := process
	if cmp.Or(l.version, Version72) == Version72 {
		batch.State = ""
	}
	httpserver.WriteJSON(w, http.StatusOK, struct {
		Process part `json:"process"`
		Batch   part `json:"batch"`
	}{process, batch})
}

func (l *Library) processLog(w http.ResponseWriter, uuid string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := l.processWith(strings.TrimPrefix(uuid, uuidPrefix)); p != nil {
		_, _ = io.WriteString(w, p.log) // the client may have left
	}
}

func (l *Library) killProcess(id string) {
	l.admin.running.Lock()
	l.mu.Lock()
	if p := l.processWith(id); p != nil && p.ID > l.admin.head {
		p.State = "KILLED"
	}
	l.mu.Unlock()
	l.admin.running.Unlock()
	l.RunQueue()
}
