package main

import (
	"context"
	"errors"

	"volno/report"
	"volno/updater"
)

// updateWithOutlook runs a full update, and leaves what it saw for the console.
// An outlook that cannot be written never stops the update.
func (a *app) updateWithOutlook(ctx context.Context, u *updater.Updater, options updater.FullOptions) (updater.Summary, error) {
	const stale = "the console keeps its last forecast and queue"
	recorder, err := report.NewOutlookRecorder(a.config.Home, u.Rules, u.Now())
	if err != nil {
		u.Log.Warn(stale, "cause", err)
		return u.FullUpdate(ctx, options)
	}
	defer recorder.Close()
	options.Observe = recorder.Observe
	summary, err := u.FullUpdate(ctx, options)
	if err == nil || errors.Is(err, updater.ErrTitlesFailed) {
		if err := recorder.Save(); err != nil {
			u.Log.Warn(stale, "cause", err)
		}
	}
	return summary, err
}
