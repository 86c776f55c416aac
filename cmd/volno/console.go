package main

import (
	"maps"
	"slices"

	"volno/console"
)

// mountConsole serves the pages beside the API, whose routes they leave free.
func (a *app) mountConsole(parts *schedulerParts) error {
	pages, err := console.New(console.Options{
		Accounts:  parts.accounts,
		Tasks:     parts.tasks,
		Jobs:      parts.jobs,
		Apps:      slices.Sorted(maps.Keys(a.config.Scheduler.Apps)),
		Executors: parts.executors.Executors,
		Updater:   a.openUpdater,
		Harvests:  a.lastHarvests,
		Home:      a.config.Home,
		Now:       a.config.Now,
		Log:       a.log,
	})
	if err != nil {
		return err
	}
	for _, pattern := range []string{"/", "/console", "/console/*"} {
		parts.router.Handle(pattern, pages)
	}
	return nil
}

func (a *app) lastHarvests() (all []console.Harvest, err error) {
	for _, instance := range a.config.Instances {
		all = append(all, console.Harvest{Library: instance.Acronym})
	}
	return all, nil
}
