package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"volno/curate"
	"volno/index"
	"volno/internal/sheet"
	"volno/transfer"
	"volno/workflow"
)

// changeOptions are those of every command by which a curator changes something.
type changeOptions struct {
	user, reason string
	dryRun, json bool
}

func (o *changeOptions) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.reason, "reason", "", "why, in a few `words` for the history")
	cmd.Flags().StringVar(&o.user, "user", "", userUsage)
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
}

// begin returns the service that makes the change, and its action.
func (a *app) begin(ctx context.Context, options changeOptions) (core, *curate.Service, index.Action, error) {
	user, err := curatorName(options.user)
	if err != nil {
		return core{}, nil, index.Action{}, err
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return core{}, nil, index.Action{}, err
	}
	service := parts.curate
	if options.dryRun {
		service = service.DryRun()
	}
	return parts, service, service.Begin(index.SourceCommand, user), nil
}

// yearFlag returns the value of a flag, or nil if it was not given.
func yearFlag(cmd *cobra.Command, name string) *int {
	if !cmd.Flags().Changed(name) {
		return nil
	}
	year, _ := cmd.Flags().GetInt(name) // it is defined as one
	return &year
}

func addYearFlags(cmd *cobra.Command) {
	cmd.Flags().Int("birth", 0, "the `year` of birth; 0 takes back a curator's")
	cmd.Flags().Int("death", 0, "the `year` of death; 0 takes back a curator's")
}

func newPeopleEditCommands(a *app) []*cobra.Command {
	var options changeOptions
	var titles []string
	// command makes the edit that fill describes to each person whom the first arguments name.
	command := func(use, short string, others int,
		fill func(*cobra.Command, *curate.PersonEdit, string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1 + others), PreRunE: a.loadConfig}
		if strings.HasSuffix(use, "...") {
			cmd.Args = cobra.MinimumNArgs(1)
		}
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			edit := curate.PersonEdit{Reason: strings.TrimSpace(options.reason), PIDs: titles}
			if err := fill(cmd, &edit, strings.TrimSpace(args[len(args)-1])); err != nil {
				return err
			}
			return a.editPeople(cmd.Context(), edit, args[:len(args)-others], options)
		}
		options.addFlags(cmd)
		return cmd
	}
	blocking := func(blocked bool) func(*cobra.Command, *curate.PersonEdit, string) error {
		return func(_ *cobra.Command, edit *curate.PersonEdit, _ string) error {
			edit.Blocked = &blocked
			return nil
		}
	}

	set := command("set ID", "Set a person's years", 0,
		func(cmd *cobra.Command, edit *curate.PersonEdit, _ string) error {
			edit.Birth = yearFlag(cmd, "birth")
			edit.Death = yearFlag(cmd, "death")
			return nil
		})
	addYearFlags(set)
	set.MarkFlagsOneRequired("birth", "death")

	var refuse bool
	link := command("link ID AUTHORITY-ID", "Say who a person is in the authority file, or is not", 1,
		func(_ *cobra.Command, edit *curate.PersonEdit, id string) error {
			if id == "" {
				return errors.New("the authority id is empty")
			}
			if edit.Link = id; refuse {
				edit.Link, edit.Refuse = "", id
			}
			return nil
		})
	link.Flags().BoolVar(&refuse, "refuse", false, "that record is of someone else")
	link.Flags().StringArrayVar(&titles, "title", nil, "link only the title with this `pid`; may be repeated")

	var as string
	confirm := command("confirm ID...", "Confirm a person's death, which opens their waiting titles when due", 0,
		func(_ *cobra.Command, edit *curate.PersonEdit, _ string) error {
			edit.Confirm = true
			edit.Link = strings.TrimSpace(as)
			return nil
		})
	confirm.Example = "  volno queue --group confirm --by-person\n  volno people show jk01021023\n" +
		"  volno people confirm jk01021023"
	confirm.Flags().StringVar(&as, "as", "", "link them to this authority `id` first")
	confirm.Flags().StringArrayVar(&titles, "title", nil,
		"confirm only the title with this `pid`, even if its record hints at someone unnamed; may be repeated")

	split := command("split ID", "Say that some titles are by another person of that name", 0,
		func(_ *cobra.Command, edit *curate.PersonEdit, _ string) error {
			edit.Split = true
			return nil
		})
	split.Flags().StringArrayVar(&titles, "title", nil, "the `pid` of such a title; may be repeated")

	merge := command("merge ID INTO-ID", "Say that two records are of one person", 1,
		func(_ *cobra.Command, edit *curate.PersonEdit, id string) error {
			if edit.MergeInto = id; id == "" {
				return errors.New("the id to merge into is empty")
			}
			return nil
		})

	block := command("block ID...", "Close all of a person's books, now and later, as after a complaint", 0,
		blocking(true))
	block.Long = block.Short + ".\n\n" +
		"Titles that give only the name have another id. It lists them, so that you can block that id too.\n" +
		"Readers lose the books once Volno publishes: at once under `volno all`, or else with `volno publish`."
	block.Example = "  volno people search Wirth\n  volno people block jk01150163 --reason \"the heirs' letter\""
	return []*cobra.Command{
		set, link, confirm, split, merge, block,
		command("unblock ID...", "Give a blocked person's titles the states that they would have", 0, blocking(false)),
	}
}

func (a *app) editPeople(ctx context.Context, edit curate.PersonEdit, ids []string, options changeOptions) error {
	parts, service, action, err := a.begin(ctx, options)
	if err != nil {
		return err
	}
	if edit.PIDs, err = transfer.FindPIDs(ctx, parts.index, edit.PIDs); err != nil {
		return err
	}
	edits := make([]curate.PersonEdit, len(ids))
	for i, id := range ids {
		edits[i] = edit
		edits[i].ID = strings.TrimSpace(id)
	}
	outcome, err := service.EditPeople(ctx, action, edits)
	if err := a.printOutcome(outcome, err, options); err != nil {
		return err
	}
	if id := outcome.People[0].ID; edit.Death != nil && *edit.Death != 0 && workflow.IsOnlyAName(id) {
		fmt.Fprintf(a.stderr, "This is only a name, so the year is a guess until you confirm that the titles are "+
			"this person's: `volno people confirm %s --as %[1]s`.\n", sheet.Printable(id))
	}
	return nil
}

// remindOfLibrary says what it takes until readers lose the books that a change has closed.
// A running Volno may not send them: it knows only the credentials that it was started with.
func (a *app) remindOfLibrary(outcome curate.Outcome) {
	switch {
	case outcome.DryRun || !outcome.Closes():
	case a.publishes():
		fmt.Fprintln(a.stderr, "To be sure that the library has closed them, run `volno publish`.")
	default:
		fmt.Fprintln(a.stderr, "Publishing is not set up, so close them in the library yourself: "+
			"`volno publish --dry-run --only close` lists them.")
	}
}

func (a *app) printOutcome(outcome curate.Outcome, err error, options changeOptions) error {
	if errors.Is(err, curate.ErrRefused) {
		return outcome.Err()
	}
	if err != nil && len(outcome.Titles) == 0 {
		return err
	}
	err = errors.Join(err, outcome.Err())
	defer a.remindOfLibrary(outcome)
	if options.json {
		return errors.Join(err, a.printJSON(outcome))
	}
	return errors.Join(err, outcome.Print(a.stdout))
}
