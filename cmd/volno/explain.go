package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"volno/catalogue/mods"
	"volno/index"
	"volno/people"
	"volno/report"
	"volno/transfer"
	"volno/workflow"
)

type explainOptions struct {
	model string
	json  bool
}

func newExplainCommand(a *app) *cobra.Command {
	var options explainOptions
	cmd := &cobra.Command{
		Use:     "explain PID|MODS-FILE",
		Short:   "Say why a title is open or closed, and when it may open",
		Example: "  volno explain uuid:5d279cf0-0595-11e3-9923-005056827e52\n  volno explain record.xml",
		Args:    oneArgument("a pid or a MODS file"),
		PreRunE: a.loadConfig,
		RunE: func(cmd *cobra.Command, args []string) error {
			explanation, err := a.explain(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			if options.json {
				return a.printJSON(explanation)
			}
			return explanation.Print(a.stdout)
		},
	}
	cmd.Flags().StringVar(&options.model, "model", "",
		"the `model` of a MODS file's title, such as periodicalvolume (default monograph)")
	cmd.Flags().BoolVar(&options.json, "json", false, "print JSON")
	return cmd
}

func (a *app) explain(ctx context.Context, target string, options explainOptions) (report.Explanation, error) {
	if info, err := os.Stat(target); target == "-" || err == nil && !info.IsDir() {
		title, err := a.readMODS(target, options.model)
		if err != nil {
			return report.Explanation{}, fmt.Errorf("%s: %w", target, err)
		}
		return a.explainRecord(ctx, title)
	}
	parts, err := a.openCore(ctx)
	if err != nil {
		return report.Explanation{}, err
	}
	pid := strings.TrimSpace(target)
	titles, err := transfer.FindTitles(ctx, parts.index, []string{pid})
	if err != nil {
		return report.Explanation{}, err
	}
	if titles[pid] == nil {
		return report.Explanation{}, fmt.Errorf("%q not found: it is neither a pid in the index nor a file; "+
			"a pid starts with uuid:, and the title's address in the library's reader will do too", target)
	}
	return parts.reports.Explain(ctx, titles[pid])
}

// explainRecord looks its people up in the authority file, and needs no index.
func (a *app) explainRecord(ctx context.Context, t *index.Title) (report.Explanation, error) {
	persons := people.Directory{Files: a.authorityFiles()}.Batch(ctx)
	explanation := report.Explain(a.rules(), t, persons, nil, workflow.At(a.config.Now(), nil))
	return explanation, persons.Err()
}

func (a *app) readMODS(path, model string) (*index.Title, error) {
	file, err := a.openInput(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, mods.MaxSize+1))
	if err != nil {
		return nil, err
	}
	record, err := mods.Parse(text)
	if err != nil {
		return nil, err
	}
	title := index.NewDraft(&index.Title{Title: record.Title, RootTitle: record.Title, Model: model}, index.Action{})
	record.Fill(title)
	return title.Title, nil
}
