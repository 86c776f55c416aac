package report

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2"

	"volno/index"
	"volno/workflow"
)

// OutlookRecorder builds the outlook from what a full update sees. It keeps
// eight bytes of each listed title in memory, and the pids in a nameless file.
type OutlookRecorder struct {
	home string

	mu      sync.Mutex
	tally   *tally
	queue   QueueCounts
	slots   []slot
	spool   *os.File
	pids    *bufio.Writer
	spooled int64
}

// NewOutlookRecorder starts an outlook for the update that begins now. Close it afterwards.
func NewOutlookRecorder(home string, rules workflow.Rules, now time.Time) (*OutlookRecorder, error) {
	spool, err := os.CreateTemp(home, ".outlook-*")
	if err != nil {
		return nil, fmt.Errorf("start the outlook: %w", err)
	}
	_ = os.Remove(spool.Name()) // so that a crash leaves nothing behind
	return &OutlookRecorder{home: home, tally: newTally(rules, now, now.Year()+1), spool: spool, pids: bufio.NewWriterSize(spool, 64<<10)}, nil
}

// Observe takes each title once, with the update's decision. It is safe for concurrent use.
func (r *OutlookRecorder) Observe(t *index.Title, d workflow.Decision) {
	r.mu.Lock()
	defer r.mu.Unlock()
	d.From = d.To // it has been written, so it is not overdue
	if group := r.tally.add(t, d); group != NoGroup {
		r.list(group, t.PID, d.Release.Issued)
	}
	switch {
	case d.To == index.ForReview:
		r.queue.Review++
		r.list(NeedsReview, t.PID, d.Release.Issued)
	case d.To != index.ToControl:
	case r.tally.rules.OnlyNeedsConfirming(d.Release, r.tally.situation.Year):
		r.queue.Confirm++
		r.list(NeedsConfirming, t.PID, d.Release.Issued)
	default:
		r.queue.Research++
		r.list(NeedsResearch, t.PID, d.Release.Issued)
	}
}

func (r *OutlookRecorder) list(group Group, pid string, issued int) {
	r.slots = append(r.slots, newSlot(group, issued, r.spooled))
	line, _ := jsontext.AppendQuote(r.pids.AvailableBuffer(), pid) // invalid UTF-8 is replaced
	n, _ := r.pids.Write(append(line, '\n'))                       // an error stays, for Flush to report
	r.spooled += int64(n)
}

// Save replaces the stored outlook in one step. Call it only after an update that saw every title.
func (r *OutlookRecorder) Save() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.save(); err != nil {
		return fmt.Errorf("save the outlook: %w", err)
	}
	return nil
}

func (r *OutlookRecorder) save() error {
	if err := r.pids.Flush(); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(filepath.Join(r.home, outlookName), renameio.WithTempDir(r.home), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }()
	out := bufio.NewWriterSize(file, 64<<10)
	if err := json.NewEncoder(out).Encode(outlookHeader{outlookVersion, r.tally.result(), r.queue}); err != nil {
		return err
	}
	slices.Sort(r.slots)
	for _, s := range r.slots {
		_, _ = out.Write(binary.BigEndian.AppendUint64(out.AvailableBuffer(), uint64(s)))
	}
	if _, err := io.Copy(out, io.NewSectionReader(r.spool, 0, r.spooled)); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// Close frees what was recorded.
func (r *OutlookRecorder) Close() error { return r.spool.Close() }
