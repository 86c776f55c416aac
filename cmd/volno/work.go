package main

import (
	"context"
	"errors"
	"log/slog"

	"volno/harvest"
	"volno/kramerius"
	"volno/updater"
)

// work is a piece of Volno's own work. It stops when ctx ends, and its summary,
// which may come with an error too, encodes as JSON.
type work = func(ctx context.Context, log *slog.Logger) (summary any, err error)

// The names of the built-in jobs.
const (
	harvestJob    = "harvest"
	updateJob     = "update"
	publishJob    = "publish"
	lastAuthorJob = "last-author"
	authorityJob  = "authority"
	backupJob     = "backup"
)

// builtins returns the work that the scheduler and the executor can be asked for.
func (a *app) builtins() map[string]work {
	all := map[string]work{
		harvestJob:    a.harvestWork(false),
		updateJob:     a.updateWork,
		publishJob:    a.publishWork,
		lastAuthorJob: a.lastAuthorWork,
		authorityJob:  a.authorityWork,
		backupJob:     a.backupWork,
	}
	if a.schedulesDailyRun {
		all[a.dailyJob()] = a.dailyWork
	}
	return all
}

// harvestWork harvests every library once. It fails if one was left incomplete.
func (a *app) harvestWork(full bool) work {
	return func(ctx context.Context, log *slog.Logger) (any, error) {
		if err := a.requireLibrary(); err != nil {
			return nil, err
		}
		harvester, err := a.harvester(ctx, log)
		if err != nil {
			return nil, err
		}
		shared := a.harvestState()
		harvester.Lock = shared.lock
		harvester.Metrics = shared.metrics
		harvester.AcceptIndex = a.acceptsIndex
		return harvester.Run(ctx, full)
	}
}

func (a *app) harvester(ctx context.Context, log *slog.Logger) (*harvest.Harvester, error) {
	parts, err := a.openCore(ctx)
	return &harvest.Harvester{
		Home: a.config.Home, Instances: a.config.Instances,
		Index: parts.index, Rules: a.rules(), Authority: a.authorityFiles(), Now: a.config.Now,
		Client:      kramerius.Options{UserAgent: userAgent(), Timeout: a.config.Harvest.Timeout},
		RelistEvery: a.config.Harvest.RelistEvery, Log: log, Progress: a.progress(log),
	}, err
}

// rereadRecords lets what follows an upgrade see the harvested records as this version reads them.
func (a *app) rereadRecords(ctx context.Context, log *slog.Logger) error {
	if !harvest.HasHarvested(a.config.Home) {
		return nil
	}
	harvester, err := a.harvester(ctx, log)
	if err == nil {
		_, err = harvester.Reread(ctx)
	}
	return err
}

// warnOfRereading says what a dry run cannot show: it drops its writes, so it judges the records as they are stored.
func (a *app) warnOfRereading(ctx context.Context) error {
	if !harvest.HasHarvested(a.config.Home) {
		return nil
	}
	harvester, err := a.harvester(ctx, a.log)
	if err != nil {
		return err
	}
	harvester.Index = harvester.Index.DryRun()
	harvester.Log = slog.New(slog.DiscardHandler) // it would report the titles as changed
	pending, err := harvester.Reread(ctx)
	if pending.Changed > 0 {
		a.log.Warn("a real update first reads the stored records again, "+
			"and may judge the titles that this changes otherwise than the dry run did", "titles", pending.Changed)
	}
	return err
}

// harvestState is what a process's harvests share.
type harvestState struct {
	lock    *harvest.Lock
	metrics *harvest.Metrics
}

func (a *app) harvestState() harvestState {
	state, _ := a.harvesting.get(func() (harvestState, error) {
		metrics := harvest.NewMetrics(a.config.Home, a.config.Instances)
		a.metrics.MustRegister(metrics)
		return harvestState{harvest.NewLock(a.config.Home), metrics}, nil
	})
	return state
}

func (a *app) updateWork(ctx context.Context, log *slog.Logger) (any, error) {
	return a.fullUpdate(ctx, log, updater.FullOptions{})
}

func (a *app) fullUpdate(ctx context.Context, log *slog.Logger, options updater.FullOptions) (updater.Summary, error) {
	parts, err := a.openCore(ctx)
	if err != nil {
		return updater.Summary{}, err
	}
	rereadErr := a.rereadRecords(ctx, log) // no reason to hold back every closing
	u := *parts.updater
	u.Log = log
	options.Progress = a.progress(log)
	a.warnWithoutAuthority(log)
	log.Info("full update started")
	summary, err := u.FullUpdate(ctx, options)
	log.Info("full update ended", "", summary)
	return summary, errors.Join(rereadErr, err)
}
