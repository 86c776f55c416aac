package scheduler

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"volno/internal/webhook"
)

const (
	// River's delays spread this many tries over about four hours.
	webhookTries = 10
	// A failure that nobody was there to announce is dropped after noticeTTL.
	noticeTTL = 24 * time.Hour
	// webhookLabel marks the sessions of the schedulers that have a webhook.
	webhookLabel = builtinPrefix + "webhook"
)

// FailureEvent is the body of a webhook call.
type FailureEvent struct {
	Event string `json:"event"` // "execution.failed"
	// Text is one line for chat services, whose incoming webhooks show this field.
	Text      string     `json:"text"`
	Execution *Execution `json:"execution"`
}

// failureNotice is queued with the failure itself, so a crash cannot lose it.
// Any process may queue one, and only one with a webhook takes it.
type failureNotice struct {
	Execution int64 `json:"execution"`
}

func (failureNotice) Kind() string { return "failure" }

func (b *txBatch) queueFailureNotice(e *Execution) error {
	b.warnAfterCommit("execution failed", "execution", e.ID, "job", e.JobName, "error", e.ErrorMessage)
	_, err := b.queue.InsertTx(b.ctx, b.tx, failureNotice{e.ID},
		&river.InsertOpts{Queue: queueWebhook, MaxAttempts: webhookTries})
	return err
}

type noticeWorker struct {
	river.WorkerDefaults[failureNotice]
	*Service
}

func (*noticeWorker) Timeout(*river.Job[failureNotice]) time.Duration { return webhook.Timeout }

func (w *noticeWorker) Work(ctx context.Context, job *river.Job[failureNotice]) error {
	return w.logFailure(context.WithoutCancel(ctx), "call the webhook", w.announce(ctx, job.Args, job.CreatedAt))
}

func (s *Service) announce(ctx context.Context, notice failureNotice, queued time.Time) error {
	if time.Since(queued) > noticeTTL {
		return nil
	}
	e, err := s.Execution(ctx, notice.Execution)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	e.HideSecrets() // the webhook is usually a chat service's
	text := fmt.Sprintf("Job %q failed (execution %d): %s", e.JobName, e.ID, e.ErrorMessage)
	return s.hook.Post(ctx, FailureEvent{"execution.failed", webhook.ChatText(text), e})
}

// pruneNotices deletes those that nobody took, as where no process has a webhook.
func (s *Service) pruneNotices(ctx context.Context, now time.Time) error {
	oldest := now.Add(-noticeTTL).UTC().Format(time.DateTime + "Z") // both stores compare this rightly
	_, err := s.queue.JobDeleteMany(ctx, river.NewJobDeleteManyParams().Queues(queueWebhook).First(10_000).
		Where("created_at < @oldest", river.NamedArgs{"oldest": oldest}))
	return err
}

// AnnounceFailures calls the webhook for the failures that wait, unless a scheduler with one is online.
// It stops at the first call that fails, and leaves the rest waiting.
func (s *Service) AnnounceFailures(ctx context.Context) error {
	if s.hook == nil {
		return nil
	}
	if online, err := s.isLabelOnline(ctx, webhookLabel); online || err != nil {
		return err
	}
	waiting, err := s.queue.JobList(ctx, river.NewJobListParams().Queues(queueWebhook).First(MaxPage).
		States(rivertype.JobStateAvailable, rivertype.JobStateRetryable))
	if err != nil {
		return err
	}
	for _, job := range waiting.Jobs {
		var notice failureNotice
		if err := json.Unmarshal(job.EncodedArgs, &notice); err != nil {
			return err
		}
		if err := s.announce(ctx, notice, job.CreatedAt); err != nil {
			return err
		}
		if err := s.write(ctx, func(b *txBatch) error { return b.cancelDispatch(job.ID) }); err != nil {
			return err
		}
	}
	return nil
}
