package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"volno/backup"
	"volno/config"
)

// loadConfig is the PreRunE of every command that has settings. It makes nothing, so a mistyped --home stays a mistake.
func (a *app) loadConfig(*cobra.Command, []string) error {
	if err := a.readConfig(); err != nil {
		return err
	}
	if err := a.useHome(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (a *app) readConfig() (err error) {
	if a.config, err = config.Load(a.homeFlag, a.configFlag, checkAllowLists); err != nil {
		return err
	}
	for _, warning := range a.config.Warnings {
		a.log.Warn("setting ignored", "cause", warning)
	}
	return nil
}

// startMode is loadConfig for the modes that keep running or harvest. They may begin with nothing.
func (a *app) startMode(cmd *cobra.Command, _ []string) error {
	if once, _ := cmd.Flags().GetBool("once"); !once {
		a.daemon = cmd.Name()
	}
	if err := a.loadConfig(nil, nil); err != nil {
		return err
	}
	a.makesIndex = true
	a.metrics.MustRegister(backup.NewMetrics(a.config.Home))
	inherited, err := a.config.ForJobs()
	if err != nil {
		return err
	}
	return os.Setenv(config.JobVariable, inherited)
}

func (a *app) makeHome() error {
	if err := os.MkdirAll(a.config.Home, 0o700); err != nil {
		return fmt.Errorf("home folder: %w", err)
	}
	return a.useHome()
}

// useHome keeps a restore away until the command ends.
func (a *app) useHome() error {
	_, err := a.homeLock.get(func() (io.Closer, error) {
		lock, err := backup.UseHome(a.config.Home)
		if err == nil {
			a.closeAtExit(lock)
		}
		return lock, err
	})
	return err
}

func (a *app) requireHome() error {
	if _, err := os.Stat(a.config.Home); err != nil {
		return fmt.Errorf("there is no home folder: %w; check --home and VOLNO_HOME", err)
	}
	return nil
}
