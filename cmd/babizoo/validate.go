package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/terminal"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// verdict is the JSON form of a validation.
type verdict struct {
	Findings []pipeline.Reported `json:"findings"`
	Errors   int                 `json:"errors"`
	Warnings int                 `json:"warnings"`
}

func (a *app) validate() *cobra.Command {
	o := pipeline.Options{Adapters: a.adapters, Stdin: a.stdin}
	var format string
	var strict bool
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Check source files or a corpus, and write nothing",
		Long: "Read the paths as build would, and report the first error of every faulty record. Of a corpus, the\n" +
			"shards of records and resources are checked against the manifest and the record schema.",
		Example: "  babizoo validate data\n  babizoo validate train.jsonl --format json --strict",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			summary, err := a.watch(func(progress func(pipeline.Progress)) (pipeline.Summary, error) {
				o.Progress = progress
				return pipeline.Validate(cmd.Context(), paths, o)
			})
			if err != nil {
				return err
			}
			v := verdict{Findings: append([]pipeline.Reported{}, summary.Findings...)}
			for _, finding := range v.Findings {
				if finding.Severity == unified.Error {
					v.Errors++
				} else {
					v.Warnings++
				}
			}
			a.listIgnored(summary.Ignored)
			if format == "json" {
				err = json.NewEncoder(a.stdout).Encode(v)
			} else {
				err = a.printVerdict(v, summary)
			}
			if err == nil && (v.Errors > 0 || strict && v.Warnings > 0) {
				return errReported
			}
			return err
		},
	}
	addReading(cmd, &o)
	addChoice(cmd, &format, "format", "how to report", "text", "json")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return cmd
}

func (a *app) printVerdict(v verdict, summary pipeline.Summary) error {
	for _, finding := range summary.Digest() {
		if err := a.print("%s\n", findingText(finding)); err != nil {
			return err
		}
	}
	if a.quiet {
		return nil
	}
	return a.print("%s, %s; %s passed%s.\n", terminal.Count(v.Errors, "error"), terminal.Count(v.Warnings, "warning"),
		countRecords(summary), a.countIgnored(summary.Ignored))
}
