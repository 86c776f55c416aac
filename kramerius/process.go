package kramerius

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-resty/resty/v2"

	"volno/index"
)

// MaxPIDs bounds one process, since each pid costs the library's Solr a commit.
const MaxPIDs = 1000

// Step is what one process does to its titles. It is spelt as in index.Access.Sent.
type Step string

// MakePrivate sets the flag accessibility of one title, with its pages.
const MakePrivate Step = index.SentFlag

// Add returns the step that gives titles a licence.
func Add(license string) Step { return Step("+" + license) }

// Remove returns the step that takes their own licence from titles.
func Remove(license string) Step { return Step("-" + license) }

// Adds reports whether the step gives a licence.
func (s Step) Adds() bool { return strings.HasPrefix(string(s), "+") }

// License returns what the step gives or takes. That of MakePrivate is the name of the flag.
func (s Step) License() string { return string(s[min(len(s), 1):]) }

// IsDone reports whether a title's own grant is as the step leaves it.
func (s Step) IsDone(g index.Grant) bool {
	if s == MakePrivate {
		return !g.Flag
	}
	return slices.Contains(g.Own, s.License()) == s.Adds()
}

type processRequest struct {
	Definition string `json:"defid"`
	Params     struct {
		License string   `json:"license,omitempty"`
		PID     string   `json:"pid,omitempty"`
		PIDs    []string `json:"pidlist,omitempty"`
		Scope   string   `json:"scope,omitempty"`
		Policy  string   `json:"policy,omitempty"`
	} `json:"params"`
}

// listPrefix starts a list of pids since 7.2. The process does without it, and some builds' check of
// rights refuses what does not start with uuid:.
const listPrefix = "pidlist:"

func (a *Admin) processRequest(step Step, pids []string) (r processRequest) {
	switch {
	case len(pids) == 1:
		r.Params.PID = pids[0]
	case a.info.isBefore(7, 2):
		r.Params.PIDs = pids
	default:
		r.Params.PID = strings.Join(pids, ";")
		if !a.refusesPrefix.Load() {
			r.Params.PID = listPrefix + r.Params.PID
		}
	}
	switch {
	case step == MakePrivate:
		r.Definition = "set_policy"
		r.Params.Scope = "TREE"
		r.Params.Policy = "PRIVATE"
	case step.Adds():
		r.Definition = "add_license"
		r.Params.License = step.License()
	default:
		r.Definition = "remove_license"
		r.Params.License = step.License()
	}
	return r
}

// Start queues a process and returns its uuid. It makes one attempt: after an error, the process may be queued.
func (a *Admin) Start(ctx context.Context, step Step, pids []string) (uuid string, err error) {
	if slices.ContainsFunc(pids, IsBadPID) {
		return "", ErrBadPID
	}
	r := a.processRequest(step, pids)
	uuid, err = a.queue(ctx, r)
	status := StatusOf(err)
	isRefused := status == http.StatusBadRequest || status == http.StatusForbidden // so nothing was queued
	if strings.HasPrefix(r.Params.PID, listPrefix) && (isRefused || status == http.StatusInternalServerError) {
		if a.refusesPrefix.Store(true); isRefused {
			return a.queue(ctx, a.processRequest(step, pids))
		}
	}
	return uuid, err
}

func (a *Admin) queue(ctx context.Context, r processRequest) (uuid string, err error) {
	body, err := json.Marshal(r)
	if err != nil {
		return "", err
	}
	reply, err := a.api.send(ctx, request{http.MethodPost, "/processes", jsonType, body, maxObjectSize}, 1)
	if err != nil {
		return "", err
	}
	var queued struct {
		UUID string `json:"uuid"`
		// ProcessID is what the process platform of 7.2 calls it, and some builds pass that on.
		ProcessID string `json:"processId"`
	}
	err = json.Unmarshal(reply.Body(), &queued)
	if uuid = cmp.Or(queued.UUID, queued.ProcessID); err != nil || uuid == "" {
		return "", errors.New("the reply names no process")
	}
	return uuid, nil
}

// Process is how far a process has got.
type Process struct {
	// State is that of its batch, if the process itself has finished and the batch has a state.
	State string
	// batch is what the process is killed by.
	batch string
}

// Finished is the state of a process that met no fault.
const Finished = "FINISHED"

// HasEnded reports whether the process will change nothing more.
func (p Process) HasEnded() bool {
	return slices.Contains([]string{Finished, "WARNING", "FAILED", "KILLED"}, p.State)
}

func processPath(uuid string) string { return "/processes/by_process_uuid/" + url.PathEscape(uuid) }

// Process looks at the batch too, since set_policy leaves the indexing to a second process in it.
func (a *Admin) Process(ctx context.Context, uuid string) (Process, error) {
	type part struct {
		ID    any    `json:"id"` // a text, or a number
		State string `json:"state"`
	}
	var reply struct {
		Process part `json:"process"`
		Batch   part `json:"batch"`
	}
	if err := a.getJSON(ctx, processPath(uuid), &reply); err != nil {
		return Process{}, err
	}
	p := Process{State: reply.Process.State}
	if p.State == Finished && reply.Batch.State != "" && reply.Batch.State != "UNKNOWN" {
		p.State = reply.Batch.State
	}
	switch id := reply.Batch.ID.(type) {
	case string:
		p.batch = id
	case float64:
		p.batch = fmt.Sprintf("%.0f", id)
	}
	return p, nil
}

// Kill ends a process, or takes it out of the queue.
func (a *Admin) Kill(ctx context.Context, p Process) error {
	if p.batch == "" {
		return errors.New("the library has not named its batch")
	}
	path := "/processes/batches/by_first_process_id/" + url.PathEscape(p.batch) + "/execution"
	_, err := a.api.send(ctx, request{http.MethodDelete, path, jsonType, nil, maxObjectSize}, 1)
	return err
}

var skippedObject = regexp.MustCompile(`Skipping object (\S+)`)

// Skipped returns the pids that a process gave up, by its log. It may have changed them in part.
func (a *Admin) Skipped(ctx context.Context, uuid string) (pids []string, err error) {
	path := processPath(uuid) + "/logs/err"
	err = a.api.get(ctx, path, "application/octet-stream", maxPageSize, func(reply *resty.Response) error {
		for _, match := range skippedObject.FindAllSubmatch(reply.Body(), -1) {
			pids = append(pids, string(match[1]))
		}
		return nil
	})
	return pids, err
}
