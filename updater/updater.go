// Package updater applies the rules to the index: to every title in a full
// update, and to single titles when they are edited or asked for.
package updater

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"volno/index"
	"volno/workflow"
)

// Updater is safe for concurrent use: every write is conditional, so nothing
// here takes a lock, and a recalculation never waits for a full update.
type Updater struct {
	Index index.Index
	Rules workflow.Rules
	// Now gives the time in the zone where years begin.
	Now func() time.Time
	Log *slog.Logger
	// Metrics may be nil.
	Metrics *Metrics

	dryRun bool
}

// DryRun returns an updater that reports what it would write, and writes nothing.
func (u *Updater) DryRun() *Updater {
	return &Updater{Index: u.Index.DryRun(), Rules: u.Rules, Now: u.Now, Log: u.Log, dryRun: true}
}

// Status is what became of one title.
type Status string

const (
	Updated   Status = "updated"
	Unchanged Status = "unchanged"
	NotFound  Status = "not_found"
	Failed    Status = "failed"
)

// Result is the outcome for one title. It has either states or a message.
type Result struct {
	PID           string      `json:"pid"`
	Status        Status      `json:"status"`
	PreviousState index.State `json:"previousState,omitempty"`
	NewState      index.State `json:"newState,omitempty"`
	Message       string      `json:"message,omitempty"`

	// Err is what Message says.
	Err error `json:"-"`
}

func resultOf(m index.Modification) Result {
	result := Result{PID: m.Before.PID}
	if m.Err != nil {
		result.Status, result.Message, result.Err = Failed, m.Err.Error(), m.Err
		if errors.Is(m.Err, index.ErrNotFound) {
			result.Status = NotFound
		}
		return result
	}
	result.Status, result.PreviousState, result.NewState = Unchanged, m.Before.CurrentState(), m.After.CurrentState()
	if m.Written {
		result.Status = Updated
	}
	return result
}

// judge applies the rules to a freshly read title. It reads the clock itself,
// so that a run that crosses midnight never writes by last year's rules.
func (u *Updater) judge(t *index.Title, contracts *workflow.Contracts, partWaiting bool) workflow.Decision {
	now := u.Now()
	situation := workflow.At(now)
	situation.Contracts, situation.PartWaiting = contracts, partWaiting
	decision := u.Rules.Judge(t, situation)
	decision.Apply(t, workflow.UpdaterUser, now)
	return decision
}

func (u *Updater) commit(ctx context.Context) error {
	if err := u.Index.Commit(ctx, index.Titles); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// Contracts reads the contracts and prepares them for matching. A damaged one is left out.
func (u *Updater) Contracts(ctx context.Context) (*workflow.Contracts, error) {
	all, err := u.Index.AllContracts(ctx)
	if err != nil {
		return nil, err
	}
	readable := all[:0]
	for _, contract := range all {
		if contract.Damage != nil {
			u.Log.Warn("contract skipped", "contract", contract.Filename, "cause", contract.Damage)
			continue
		}
		readable = append(readable, contract)
	}
	return workflow.NewContracts(readable), nil
}
