package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"volno/index/solr"
)

func newSolrCheckCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "List what the cores at solr.url lack; it writes nothing",
		Args:    cobra.NoArgs,
		PreRunE: a.loadConfig,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runSolrCheck(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

type solrReport struct {
	Usable   bool           `json:"usable"`
	Findings []solr.Finding `json:"findings"`
}

func (a *app) runSolrCheck(ctx context.Context, asJSON bool) error {
	if a.config.Solr.URL == "" {
		return errors.New("there is no Solr to check: set solr.url, or VOLNO_SOLR_URL")
	}
	store, err := a.solrStore()
	if err != nil {
		return err
	}
	var libraries []string
	for _, instance := range a.config.Instances {
		libraries = append(libraries, instance.Acronym)
	}
	findings, err := store.Check(ctx, libraries)
	if err != nil {
		return err
	}
	report := solrReport{!slices.ContainsFunc(findings, func(f solr.Finding) bool { return f.Fatal }), findings}
	if asJSON {
		err = a.printJSON(report)
	} else {
		a.printSolrReport(report)
	}
	if err == nil && !report.Usable {
		err = errors.New("this Solr lacks what Volno needs. If it has the cores, check that solr.url ends in /solr; " +
			"`volno solr install --solr-home FOLDER` writes schemas to compare with")
	}
	return err
}

func (a *app) printSolrReport(report solrReport) {
	for _, finding := range report.Findings {
		level := map[bool]string{true: "error", false: "warning"}[finding.Fatal]
		fmt.Fprintf(a.stdout, "%s: %s: %s\n", level, finding.Core, strings.TrimSpace(finding.Field+" "+finding.Problem))
	}
	if report.Usable {
		fmt.Fprintln(a.stdout, "The cores have all that Volno needs.")
	}
}
