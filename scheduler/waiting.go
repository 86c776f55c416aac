package scheduler

import (
	"context"
	"slices"

	"volno/database"
	"volno/i18n"
)

// WaitText returns WaitReason for translating.
func (e *Execution) WaitText() i18n.Message { return e.waitText }

// explainWait sets WaitReason if something other than busy workers or a retry's delay holds the execution up.
func (s *Service) explainWait(ctx context.Context, e *Execution) error {
	if e.phase != phaseWaiting && e.phase != phaseReady {
		return nil
	}
	first := e
	if e.phase == phaseWaiting {
		found, err := readExecutions(ctx, s.db.Read, "id = "+firstInLine, e.JobID)
		if len(found) == 0 {
			return err
		}
		first = found[0]
	}
	served, err := s.isServed(ctx, s.db.Read, first.Target)
	if err != nil {
		return err
	}
	hasNoWorker := first.phase == phaseReady && !served
	noWorker := i18n.Text("no online worker runs commands")
	if first.Label != "" {
		noWorker = i18n.Text("no online worker has the label %s", first.Label)
	}
	switch {
	case first.ID != e.ID && hasNoWorker:
		e.waitText = i18n.Text("it waits for execution %d, which cannot start: %s", first.ID, noWorker)
	case first.ID != e.ID:
		e.waitText = i18n.Text("it waits for execution %d of the same job", first.ID)
	case hasNoWorker:
		e.waitText = noWorker
	}
	e.WaitReason = Optional(e.waitText.String())
	return nil
}

// isServed is false for a shell command that no online worker would take.
func (s *Service) isServed(ctx context.Context, from database.Querier, target Target) (bool, error) {
	if target.Builtin != "" || target.App != "" {
		return true, nil
	}
	online, err := s.readSessions(ctx, from, s.sessionIsAlive())
	return slices.ContainsFunc(online, func(w Worker) bool {
		return w.Slots > 0 && (target.Label == "" || slices.Contains(w.Labels, string(target.Label)))
	}), err
}
