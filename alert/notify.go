package alert

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"volno/i18n"
	"volno/internal/ctxtime"
)

// retryInterval follows a failed delivery, so that a wrong password does not get the account locked.
const retryInterval = 15 * time.Minute

// Notifier sends what a Finder finds. Any number of processes may do so for one home folder.
type Notifier struct {
	Finder
	Log *slog.Logger
}

// IsSetUp reports whether there is anyone to tell.
func (n Notifier) IsSetUp() bool { return len(n.channels()) > 0 }

// Standing returns what Find does, and then the channels that failed last time.
func (n Notifier) Standing(ctx context.Context) []Alert {
	alerts := n.Find(ctx).Alerts
	told, _ := readRecord(n.Config.Home) // Notify reports that
	for _, c := range n.channels() {
		if failure := told[c.name].Failure; failure != "" {
			alerts = append(alerts, Alert{
				Kind: DeliveryFailed, Subject: c.name, Text: c.failure, Detail: i18n.Verbatim(failure),
				Command: "volno alerts --test",
			})
		}
	}
	return alerts
}

// Notify sends each alert that is new, or has stood for a day. What is not delivered stays due.
func (n Notifier) Notify(ctx context.Context) error {
	if !n.IsSetUp() {
		return nil
	}
	return n.deliverAll(ctx, n.Find(ctx))
}

// NotifyOfExit says why a mode has ended, unless that was said lately, as when a service manager keeps restarting it.
func (n Notifier) NotifyOfExit(ctx context.Context, mode string, cause error) error {
	if !n.IsSetUp() {
		return nil
	}
	homeErr := os.MkdirAll(n.Config.Home, 0o700) // for the record; the mode may not have got that far
	return errors.Join(homeErr, n.deliverAll(ctx, Findings{Alerts: []Alert{{
		Kind: ModeFailed, Subject: mode, Text: i18n.Text("volno %s failed, and has exited", mode),
		Detail: i18n.MessageOf(cause), source: modeSource,
	}}}))
}

func (n Notifier) deliverAll(ctx context.Context, found Findings) (failures error) {
	for _, c := range n.channels() {
		failures = errors.Join(failures, n.deliver(ctx, c, found))
	}
	return failures
}

// Watch notifies now and at every interval, until ctx ends.
func (n Notifier) Watch(ctx context.Context, interval time.Duration) {
	channels := n.channels()
	nextTry := make([]time.Time, len(channels))
	var before Findings
	for len(channels) > 0 {
		found := n.Find(ctx)
		for i, c := range channels {
			if time.Now().Before(nextTry[i]) {
				continue
			}
			if err := n.deliver(ctx, c, found.confirmedBy(before)); err != nil && ctx.Err() == nil {
				n.Log.Error("the operator could not be told", "error", err, "nextTry", retryInterval)
				nextTry[i] = time.Now().Add(retryInterval)
			}
		}
		before = found
		if !ctxtime.Sleep(ctx, interval) {
			return
		}
	}
}

// Test sends a message through every channel.
func (n Notifier) Test(ctx context.Context) (failures error) {
	if !n.IsSetUp() {
		return fmt.Errorf("there is nobody to tell: set alerts.mail or scheduler.webhook in %s", n.Config.FileToEdit())
	}
	test := n.Word([]Alert{{Kind: "test", Text: i18n.Text("This is a test, and nothing is wrong"), Link: "/"}})
	for _, c := range n.channels() {
		if _, err := c.send(ctx, test); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.failure, err))
		}
	}
	return failures
}

// deliver goes on without the record if it must, since a full disk is just when the operator is needed.
func (n Notifier) deliver(ctx context.Context, c channel, found Findings) error {
	lock := flock.New(n.Config.Path(lockName))
	defer lock.Close()
	_, lockErr := lock.TryLockContext(ctx, 100*time.Millisecond)
	if err := ctx.Err(); err != nil {
		return err
	}
	all, readErr := readRecord(n.Config.Home)
	stored := all[c.name]
	told := stored.clone()
	err := n.send(ctx, c, found, &told)
	switch {
	case err == nil:
		told.Failure = ""
	case !errors.Is(ctx.Err(), context.Canceled): // being stopped says nothing of the channel
		told.Failure = err.Error()
		err = fmt.Errorf("%s: %w", c.failure, err)
	}
	if !told.equal(stored) {
		all[c.name] = told
		err = errors.Join(err, all.write(n.Config.Home))
	}
	return errors.Join(err, lockErr, readErr)
}

func (n Notifier) send(ctx context.Context, c channel, found Findings, told *channelRecord) error {
	due := told.due(found, n.Now())
	if c.getsExecutions {
		due = slices.DeleteFunc(due, func(a Alert) bool { return a.Kind == JobFailed })
	}
	if len(due) > 0 {
		sent, err := c.send(ctx, n.Word(due))
		told.note(due[:sent], n.Now())
		if err != nil {
			return err
		}
		n.Log.Info("the operator was told", "by", c.name, "alerts", sent)
	}
	if !c.getsExecutions || !slices.Contains(found.checked, jobsSource) {
		return nil
	}
	jobs, err := n.Jobs(ctx)
	if err != nil {
		return err
	}
	return jobs.AnnounceFailures(ctx)
}

// Word puts alerts into the language of alerts.language.
func (n Notifier) Word(alerts []Alert) []Worded {
	worded := make([]Worded, len(alerts))
	for i, alert := range alerts {
		worded[i] = alert.Word(n.language(), n.Config.Alerts.ConsoleURL)
	}
	return worded
}

func (n Notifier) language() i18n.Language { return i18n.Language(n.Config.Alerts.Language) }
