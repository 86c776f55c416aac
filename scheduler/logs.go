package scheduler

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"volno/database"
	"volno/internal/ctxtime"
)

const (
	// logRowBytes bounds a stored row, and with logRowsPerRead what a reader holds in memory.
	logRowBytes    = 64 << 10
	logRowsPerRead = 16
	logPoll        = 100 * time.Millisecond
)

// CopyLog writes an execution's log to w, starting at a byte offset. With follow
// it goes on until the last attempt has ended or ctx does, and writes each piece
// as it arrives. The bytes are the command's own, and need not be valid text.
func (s *Service) CopyLog(ctx context.Context, w io.Writer, id, offset int64, follow bool) error {
	for {
		var size int64
		var open bool
		err := s.db.Read.QueryRowContext(ctx, "SELECT log_size, phase IS NOT NULL FROM executions WHERE id = $1", id).
			Scan(&size, &open)
		if errors.Is(err, sql.ErrNoRows) {
			return executionNotFound(id)
		} else if err != nil {
			return err
		}
		if err := s.copyStoredLog(ctx, w, id, offset, size); err != nil {
			return err
		}
		if !follow || !open {
			return nil
		}
		offset = max(offset, size)
		if !ctxtime.Sleep(ctx, logPoll) {
			return ctx.Err()
		}
	}
}

// copyStoredLog holds no connection while it writes, so a slow reader blocks nobody.
func (s *Service) copyStoredLog(ctx context.Context, w io.Writer, id, from, to int64) error {
	for from < to {
		chunks, err := database.QueryAll(ctx, s.db.Read, scanLogChunk, `
			SELECT first_byte, data FROM logs
			WHERE execution_id = $1 AND first_byte > $2 AND first_byte + length(data) > $3 AND first_byte < $4
			ORDER BY first_byte LIMIT $5`, id, from-logRowBytes, from, to, logRowsPerRead)
		if len(chunks) == 0 {
			return err
		}
		for _, chunk := range chunks {
			if _, err := w.Write(chunk.data[max(0, from-chunk.first) : min(to, chunk.end())-chunk.first]); err != nil {
				return err
			}
			from = chunk.end()
		}
	}
	return nil
}

// logChunk is a part of an execution's log and its offset.
type logChunk struct {
	first int64
	data  []byte
}

func (l logChunk) end() int64 { return l.first + int64(len(l.data)) }

func scanLogChunk(rows *sql.Rows) (chunk logChunk, err error) {
	err = rows.Scan(&chunk.first, &chunk.data)
	return chunk, err
}

// appendLog drops the output of an attempt that has been taken from its session.
// It may be repeated with a longer chunk, after a commit whose fate was not known.
func (b *txBatch) appendLog(claimed *Execution, chunk logChunk) error {
	if len(chunk.data) == 0 {
		return nil
	}
	held, err := b.exec("UPDATE executions SET log_size = $4 WHERE "+stillHeld,
		claimed.ID, claimed.dispatchID, claimed.session, chunk.end())
	if !held {
		return err
	}
	for piece := range slices.Chunk(chunk.data, logRowBytes) {
		_, err := b.exec(`INSERT INTO logs (execution_id, first_byte, data) VALUES ($1, $2, $3)
			ON CONFLICT (execution_id, first_byte) DO UPDATE SET data = excluded.data`, claimed.ID, chunk.first, piece)
		if err != nil {
			return err
		}
		chunk.first += int64(len(piece))
	}
	return nil
}

// logBuffer holds the output that is not stored yet. The cap in front of it bounds it.
type logBuffer struct {
	mu      sync.Mutex
	pending logChunk
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending.data = append(b.pending.data, p...)
	return len(p), nil
}

func (b *logBuffer) peek() logChunk {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pending
}

// discard forgets a chunk from peek, once it is stored.
func (b *logBuffer) discard(stored logChunk) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending = logChunk{stored.end(), slices.Clone(b.pending.data[len(stored.data):])}
}
