package scheduler

import (
	"context"
	"slices"
	"time"
)

// heartbeat renews the session, or begins a new one after a lapse.
func (w *worker) heartbeat(ctx context.Context) error {
	current := w.session.Load()
	if current == nil || current.ctx.Err() != nil {
		if current != nil {
			w.log.Warn("no heartbeat could be stored in time, so the running attempts were stopped")
		}
		current = w.newSession()
	}
	sent := time.Now()
	if err := w.storeHeartbeat(ctx, current.id, w.currentRole(), true, false); err != nil {
		return w.logFailure(ctx, "store the heartbeat", err)
	}
	alive := current.extend(sent.Add(w.options.Timing.Lease))
	w.session.Store(current)
	if !alive {
		return ErrLost
	}
	return nil
}

func (w *worker) currentRole() Role {
	role := w.role
	if w.firer != nil {
		role.firingSince = w.firer.since.Load()
	}
	if role.ReservesBuiltins {
		role.Labels = append(slices.Clip(role.Labels), builtinsLabel)
	}
	if w.callsWebhook() {
		role.Labels = append(slices.Clip(role.Labels), webhookLabel)
	}
	return role
}

func (w *worker) callsWebhook() bool { return w.role.Scheduler && w.hook != nil }

// endSession shows the worker as offline at once if it is idle. One that still runs an attempt
// must be found lost instead, which gives the attempt time to die with the process.
func (w *worker) endSession(idle bool) {
	current := w.session.Load()
	current.close()
	if idle {
		_ = w.storeHeartbeat(context.Background(), current.id, w.currentRole(), true, true)
	}
}
