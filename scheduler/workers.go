package scheduler

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"volno/database"
)

// WorkerStatus is ONLINE or OFFLINE.
type WorkerStatus string

const (
	Online  WorkerStatus = "ONLINE"
	Offline WorkerStatus = "OFFLINE"
)

// Worker is a process that runs attempts. Every scheduler is one too.
type Worker struct {
	Name string `json:"name"`
	// PID tells apart the workers of one name. It is 0 for one that 0.1.0 stored.
	PID             int          `json:"pid"`
	Status          WorkerStatus `json:"status"`
	LastHeartbeatAt time.Time    `json:"lastHeartbeatAt"`
	Labels          []string     `json:"labels"`
	// Slots is how many shell commands it runs at a time.
	Slots   int `json:"slots"`
	Running int `json:"running"`

	startedAt time.Time
}

// Workers lists the workers by name. Each process has a row, which one of the same
// name takes over if it starts after that process has fallen silent.
func (s *Service) Workers(ctx context.Context) ([]Worker, error) {
	sessions, err := s.readSessions(ctx, s.db.Read, "listed")
	workers := []Worker{}
	for _, next := range sessions {
		next.Labels = slices.DeleteFunc(next.Labels, func(l string) bool { return strings.HasPrefix(l, builtinPrefix) })
		row := -1
		for i, w := range workers {
			if w.Name == next.Name && w.Status == Offline && !w.LastHeartbeatAt.After(next.startedAt) &&
				(row < 0 || w.LastHeartbeatAt.After(workers[row].LastHeartbeatAt)) {
				row = i
			}
		}
		if row < 0 {
			workers = append(workers, next)
		} else {
			workers[row] = next
		}
	}
	return workers, err
}

func (s *Service) isLabelOnline(ctx context.Context, label string) (bool, error) {
	online, err := s.readSessions(ctx, s.db.Read, s.sessionIsAlive())
	return slices.ContainsFunc(online, func(w Worker) bool { return slices.Contains(w.Labels, label) }), err
}

// readSessions sorts them by name and start. The condition may use the longest silence as $1.
func (s *Service) readSessions(ctx context.Context, from database.Querier, condition string) ([]Worker, error) {
	return database.QueryAll(ctx, from, scanWorker, `
		SELECT worker, pid, labels, slots, started_at, heartbeat_at, `+s.sessionIsAlive()+`,
			(SELECT count(*) FROM executions WHERE session = sessions.id)
		FROM sessions WHERE `+condition+` ORDER BY worker, started_at`, s.options.Timing.Lost.Milliseconds())
}

func scanWorker(rows *sql.Rows) (Worker, error) {
	var (
		w                  = Worker{Status: Offline}
		labels             []byte
		started, heartbeat int64
		online             bool
	)
	if err := rows.Scan(&w.Name, &w.PID, &labels, &w.Slots, &started, &heartbeat, &online, &w.Running); err != nil {
		return w, err
	}
	if online {
		w.Status = Online
	}
	w.startedAt = timeAt(started)
	w.LastHeartbeatAt = timeAt(heartbeat)
	err := json.Unmarshal(labels, &w.Labels)
	return w, err
}
