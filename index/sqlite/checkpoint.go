package sqlite

import (
	"database/sql"
	"sync"
	"sync/atomic"
)

// checkpointBytes is how much is written before it is copied from the log to the file.
const checkpointBytes = 16 << 20

// checkpointer copies and flushes the write-ahead log beside a run of large
// writes, which would otherwise stand still while the disk works. The
// writer's automatic checkpoint then finds little left, and restarts the log.
type checkpointer struct {
	db      *sql.DB
	pending atomic.Int64
	running sync.Mutex
}

func (c *checkpointer) wrote(bytes int) {
	if c.pending.Add(int64(bytes)) < checkpointBytes || !c.running.TryLock() {
		return
	}
	c.pending.Store(0)
	go func() {
		defer c.running.Unlock()
		_, _ = c.db.Exec(`PRAGMA wal_checkpoint(PASSIVE)`) // after a failure the log still holds everything
	}()
}

func (c *checkpointer) close() error {
	c.running.Lock()
	defer c.running.Unlock()
	return c.db.Close()
}
