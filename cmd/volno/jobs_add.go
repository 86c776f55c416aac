package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"volno/scheduler"
)

func (t *jobsTool) addCommand() *cobra.Command {
	var apply func(context.Context, *scheduler.JobInput) error
	var disabled bool
	cmd := t.command("add NAME [COMMAND]", "Add a job", cobra.RangeArgs(1, 2),
		func(ctx context.Context, args []string) error {
			in := scheduler.JobInput{Name: args[0]}
			if err := apply(ctx, &in); err != nil {
				return err
			}
			if len(args) == 2 {
				if in.Command != "" {
					return errors.New("give the command once, as an argument or with --command")
				}
				in.Command = args[1]
			}
			if disabled {
				return t.printJob(t.api.CreateDisabledJob(ctx, in))
			}
			return t.printJob(t.api.CreateJob(ctx, in))
		})
	cmd.Example = "  volno jobs add covers 'tar czf /backup/covers.tgz /srv/covers' --cron '30 2 * * *' " +
		"--timeout 3600\n" +
		"  volno jobs add weekly-authors --builtin last-author --repeat 'w 7 04:00'"
	cmd.Flags().BoolVar(&disabled, "disabled", false, "do not run it until it is enabled")
	apply = t.jobFlags(cmd)
	return cmd
}

func (t *jobsTool) editCommand() *cobra.Command {
	var apply func(context.Context, *scheduler.JobInput) error
	var name string
	cmd := t.command("edit JOB", "Change the given fields of a job; an empty value clears one", cobra.ExactArgs(1),
		func(ctx context.Context, args []string) error {
			id, err := t.jobID(ctx, args[0])
			if err != nil {
				return err
			}
			job, err := t.api.Job(ctx, id)
			if err != nil {
				return err
			}
			in := job.Editable()
			in.Name = cmp.Or(name, in.Name)
			if err := apply(ctx, &in); err != nil {
				return err
			}
			return t.printJob(t.api.UpdateJob(ctx, id, in))
		})
	cmd.Example = "  volno jobs edit harvest --cron '0 1 * * *'"
	cmd.Flags().StringVar(&name, "name", "", "new `name`")
	apply = t.jobFlags(cmd)
	return cmd
}

// jobFlags declares a job's fields, and returns a function that puts those given into an input.
func (t *jobsTool) jobFlags(cmd *cobra.Command) func(context.Context, *scheduler.JobInput) error {
	flags := cmd.Flags()
	var edits []func(*scheduler.JobInput)
	text := func(name, usage string, set func(in *scheduler.JobInput, value string)) {
		flags.Func(name, usage, func(value string) error {
			edits = append(edits, func(in *scheduler.JobInput) { set(in, value) })
			return nil
		})
	}
	type input = scheduler.JobInput
	type optional = scheduler.Optional
	text("command", "shell `script`", func(in *input, v string) { in.Command = v })
	text("cron", "cron `expression`", func(in *input, v string) {
		in.CronExpression = nil
		if v != "" {
			in.CronExpression = &v
		}
	})
	text("repeat", "repeat `rule` and time of day, such as 'w 1,4 06:30'", func(in *input, v string) {
		in.Repeat = optional(v)
		in.StartDate = ""
	})
	start := flags.String("start-date", "", "`day` from which the repeat rule counts, as YYYY-MM-DD (default today)")
	text("timezone", "time `zone` of the schedule (default the scheduler's)", func(in *input, v string) {
		in.Timezone = v
	})
	text("overlap", "`rule` while another execution is unfinished: queue (default), skip, replace or allow",
		func(in *input, v string) { in.Overlap = scheduler.Overlap(v) })
	text("misfire", "`rule` for missed times: once (default) or skip", func(in *input, v string) {
		in.Misfire = scheduler.Misfire(v)
	})
	text("label", "run only on workers with this `label`", func(in *input, v string) { in.Label = optional(v) })
	text("builtin", "run the built-in job of this `name`, such as harvest or publish", func(in *input, v string) {
		in.Builtin = optional(v)
	})
	text("app", "run on an executor of the XXL-JOB app of this `name`", func(in *input, v string) {
		in.App = optional(v)
	})
	text("handler", "`name` of the executor's handler", func(in *input, v string) { in.Handler = optional(v) })
	text("params", "`text` for the handler", func(in *input, v string) { in.Params = optional(v) })
	text("route", "`name` of the way to choose an executor (default FIRST)", func(in *input, v string) {
		in.Route = optional(v)
	})
	retries := flags.Int("retries", 0, "`number` of attempts after a failed one")
	timeout := flags.Int("timeout", 0, "`seconds` that one attempt may take (default 300; a week for a built-in job)")
	successors := flags.StringSlice("on-success", nil, "`jobs` to start after each success")

	return func(ctx context.Context, in *input) error {
		for _, edit := range edits {
			edit(in)
		}
		if flags.Changed("start-date") {
			in.StartDate = optional(*start)
			if *start == "" {
				in.CountFromToday(t.config.Now())
			}
		}
		if flags.Changed("retries") {
			in.MaxRetries = *retries
		}
		if flags.Changed("timeout") {
			in.TimeoutSeconds = timeout
		}
		if flags.Changed("on-success") {
			in.OnSuccess = nil
		}
		for _, successor := range *successors {
			id, err := t.jobID(ctx, successor)
			if err != nil {
				return err
			}
			in.OnSuccess = append(in.OnSuccess, id)
		}
		return nil
	}
}
