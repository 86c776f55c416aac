package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"volno/harvest"
	"volno/index"
	"volno/internal/sheet"
	"volno/transfer"
)

type importOptions struct {
	transfer.Options
	sheet        sheet.Options
	user, reason string
	json         bool
}

const userUsage = "your `name`, for the history (default the login name)"

type importFunc func(context.Context, *os.File, importOptions) (transfer.Summary, error)

func newImportCommand(a *app) *cobra.Command {
	var options importOptions
	command := func(name, short string, takesSheets bool, run importFunc) *cobra.Command {
		cmd := &cobra.Command{
			Use:     name + " FILE",
			Short:   short,
			Args:    oneArgument("a file, or - for standard input"),
			PreRunE: a.loadConfig,
			RunE: func(cmd *cobra.Command, args []string) error {
				return a.runImport(cmd.Context(), args[0], options, run)
			},
		}
		cmd.Flags().BoolVar(&options.DryRun, "dry-run", false,
			"check the file, say what would change, and write nothing")
		cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
		if takesSheets {
			cmd.Flags().StringVar(&options.sheet.Encoding, "encoding", "utf-8",
				"`name` of a CSV or TSV file's encoding, such as windows-1250")
			cmd.Flags().StringVar(&options.sheet.Sheet, "sheet", "",
				"`name` of the sheet, if a workbook has several with the header")
		}
		return cmd
	}

	parent := newParentCommand("import", "Load curators' edits, people, contracts or titles from a file")
	parent.Long = parent.Short +
		".\n\nA - in place of the file is standard input. What comes through a pipe is first copied to disk."
	parent.Example = "  volno import titles titles.jsonl\n  volno import edits deaths.xlsx --dry-run"
	for _, c := range index.Collections {
		short := fmt.Sprintf("Store %s from JSON Lines", c)
		if c == index.Contracts {
			short += ", CSV, TSV or xlsx"
		}
		cmd := command(string(c), short, c == index.Contracts, a.importDocuments(c))
		cmd.Flags().BoolVar(&options.Replace, "replace", false, "overwrite those that already exist")
		cmd.Flags().BoolVar(&options.SkipExisting, "skip-existing", false, "leave out those that already exist")
		cmd.Flags().BoolVar(&options.Partial, "partial", false, "take an export whose end is missing")
		cmd.MarkFlagsMutuallyExclusive("replace", "skip-existing")
		if c != index.Contracts {
			cmd.Flags().StringVar(&options.user, "user", "", userUsage)
		}
		parent.AddCommand(cmd)
	}
	const checked = "\nAn empty cell changes nothing. If any row is bad, nothing is written."
	edits := command("edits", "Write curators' inputs and decisions from CSV, TSV or xlsx, and recalculate", true,
		a.importEdits(transfer.ImportEdits))
	edits.Long = edits.Short +
		".\n\nThe file needs a pid column, and any of last_year_death, date_issued_year_kapp,\n" +
		"is_anonymous, is_pseudonymous, is_collective, is_official, last_author_excel, note, state and reason;\n" +
		"or a contributor, with a role, authority_id or removed." + checked
	persons := command("people", "Write curators' findings about people from CSV, TSV or xlsx, and recalculate", true,
		a.importEdits(transfer.ImportPeople))
	persons.Long = persons.Short +
		".\n\nThe file needs an id column, and any of year_birth, year_death, authority_id,\n" +
		"refuse, merge_into, blocked, confirm and reason." + checked
	for _, cmd := range []*cobra.Command{edits, persons} {
		cmd.Flags().StringVar(&options.user, "user", "", userUsage)
		cmd.Flags().StringVar(&options.reason, "reason", "", "why, in a few `words`, for the rows that give no reason")
		parent.AddCommand(cmd)
	}
	return parent
}

func (a *app) importDocuments(c index.Collection) importFunc {
	return func(ctx context.Context, file *os.File, options importOptions) (transfer.Summary, error) {
		if c != index.Contracts && isSpreadsheet(file) {
			return transfer.Summary{}, errors.New("it is not JSON Lines in UTF-8, with one object on each line; " +
				"give a spreadsheet to `volno import edits` or `volno import people`")
		}
		a.makesIndex = !options.DryRun
		a.doesWithoutIndex = options.DryRun
		parts, err := a.openCore(ctx)
		if err != nil {
			return transfer.Summary{}, err
		}
		user := cmp.Or(strings.TrimSpace(options.user), loginName(), index.ImporterUser)
		options.Action = index.NewAction(index.SourceImport, user, a.config.Now)
		ix := parts.index.During(options.Action)
		var summary transfer.Summary
		if c == index.Contracts && isSpreadsheet(file) {
			summary, err = transfer.ImportContracts(ctx, ix, file, options.sheet, options.Options)
		} else {
			summary, err = transfer.Import(ctx, ix, c, file, options.Options)
		}
		if !options.DryRun && (summary.Changed > 0 || summary.Added > 0 && c == index.Contracts) {
			summary.Action = options.Action.ID
		}
		if c == index.Titles && !options.DryRun && summary.Added+summary.Changed > 0 {
			err = errors.Join(err, harvest.RequestReread(ctx, a.config.Home))
		}
		return summary, err
	}
}

// isSpreadsheet also goes by the name, since an empty file may be an export of no contracts.
func isSpreadsheet(file *os.File) bool {
	info, err := file.Stat()
	isNamedSo := slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(file.Name())))
	return !transfer.IsJSONLines(file) || isNamedSo && err == nil && info.Size() < int64(len(`{"filename":"a"}`))
}

func (a *app) importEdits(run transfer.EditImport) importFunc {
	return func(ctx context.Context, file *os.File, options importOptions) (transfer.Summary, error) {
		name, err := curatorName(options.user)
		if err != nil {
			return transfer.Summary{}, err
		}
		parts, err := a.openCore(ctx)
		if err != nil {
			return transfer.Summary{}, err
		}
		return run(ctx, parts.index, parts.curate, file, transfer.EditOptions{
			User: name, Reason: strings.TrimSpace(options.reason), Sheet: options.sheet,
			DryRun: options.DryRun, Progress: options.Progress,
		})
	}
}

func curatorName(given string) (string, error) {
	name := cmp.Or(strings.TrimSpace(given), loginName())
	if name == "" {
		return "", errors.New("this account has no login name: name the curator with --user")
	}
	return name, nil
}

func loginName() string {
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return cmp.Or(os.Getenv("LOGNAME"), os.Getenv("USER"))
}

func (a *app) runImport(ctx context.Context, path string, options importOptions, run importFunc) error {
	file, err := a.openInput(path)
	if err != nil {
		return err
	}
	options.Progress = a.progress(a.log)
	summary, err := run(ctx, file, options)
	_ = summary.PrintProblems(a.stderr) // there is nowhere else to say so
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	defer a.remindOfLibrary(summary.Outcome())
	switch {
	case options.json && (err == nil || len(summary.Faults) > 0):
		return errors.Join(err, a.printJSON(summary))
	case err == nil:
		return summary.Print(a.stdout)
	default:
		return err
	}
}
