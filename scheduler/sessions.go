package scheduler

import (
	"context"
	"crypto/rand"
	"os"
	"time"

	"volno/database"
	"volno/scheduler/process"
)

// sessionIsAlive is an SQL condition that takes the longest silence as $1.
func (s *Service) sessionIsAlive() string {
	return "(NOT stopped AND heartbeat_at > " + s.db.NowMillis() + " - $1)"
}

// A session is one lease of a process on the executions it holds. It lapses
// when no heartbeat could be stored for Timing.Lease, which is sooner than
// others take it for lost, and it never comes back.
type session struct {
	id       string
	ctx      context.Context // ends with ErrLost
	end      context.CancelCauseFunc
	commands *process.Runner
	expiry   *time.Timer
}

func (s *Service) newSession() *session {
	ctx, end := context.WithCancelCause(context.Background())
	return &session{
		id: rand.Text(), ctx: ctx, end: end, commands: process.NewRunner(s.options.Timing.Grace, s.options.Home),
	}
}

// extend reports false if the lease had already run out.
func (n *session) extend(until time.Time) bool {
	if n.expiry != nil && !n.expiry.Stop() || n.commands.Extend(until) != nil {
		n.close()
		return false
	}
	n.expiry = time.AfterFunc(time.Until(until), n.close)
	return true
}

func (n *session) close() {
	n.end(ErrLost)
	n.commands.Close()
}

// storeHeartbeat stays out of the exclusive transaction, so that a frozen process delays no other's.
func (s *Service) storeHeartbeat(ctx context.Context, id string, role Role, listed, stopped bool) error {
	ctx, cancel := context.WithTimeout(ctx, s.options.Timing.Lease/3)
	defer cancel()
	_, err := s.db.Write.ExecContext(ctx, `
		INSERT INTO sessions (id, worker, labels, slots, firing_since, listed, stopped, pid, started_at, heartbeat_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, `+s.db.NowMillis()+`, `+s.db.NowMillis()+`)
		ON CONFLICT (id) DO UPDATE
		SET firing_since = excluded.firing_since, stopped = excluded.stopped, heartbeat_at = excluded.heartbeat_at`,
		id, role.Name, encode(role.Labels), role.Slots, role.firingSince, listed, stopped, os.Getpid())
	return err
}

func (s *Service) isSchedulerOnline(ctx context.Context) (bool, error) {
	schedulers, err := database.QueryAll(ctx, s.db.Read, database.ScanValue[string],
		"SELECT id FROM sessions WHERE firing_since > 0 AND "+s.sessionIsAlive(), s.options.Timing.Lost.Milliseconds())
	return len(schedulers) > 0, err
}
