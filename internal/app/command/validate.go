package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/report"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/pipeline"
)

func (a *app) validateCommand() *cobra.Command {
	o := pipeline.ValidateOptions{Options: pipeline.Options{Adapters: a.adapters, Stdin: a.stdin}}
	var format string
	var verdict report.Verdict
	cmd := &cobra.Command{
		Use:   "validate PATH...",
		Short: "Check source files, JSONL, Parquet or a corpus, and write nothing",
		Long: "Report every finding in one run: what a build would stop at, what breaks the record schema, and what\n" +
			"breaks the rules that a schema cannot state. An output folder is also checked against its manifest.",
		Example: "  babizoo validate data\n  babizoo validate my-corpus --cross-check --published\n" +
			"  babizoo validate train.jsonl --schema team.json --strict --ignore unknown-key --format github",
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			for _, rule := range o.Ignore {
				if !slices.Contains(report.Rules(), rule) {
					return fault.Usagef("--ignore %q: there is no such rule; there are %s", rule, strings.Join(report.Rules(), ", "))
				}
			}
			summary, err := a.watch(func(progress func(pipeline.Progress)) (pipeline.Summary, error) {
				o.Progress = progress
				return pipeline.Validate(cmd.Context(), paths, o)
			})
			if err != nil {
				return err
			}
			for _, finding := range summary.Findings {
				verdict.Add(finding.Finding)
			}
			a.listIgnored(summary.Ignored)
			switch format {
			case "json":
				err = verdict.JSON(a.stdout)
			case "github":
				err = verdict.GitHub(a.stdout)
			case "junit":
				err = verdict.JUnit(a.stdout)
			default:
				err = a.printVerdict(&verdict, summary)
			}
			if err == nil && verdict.Failed() {
				return errReported
			}
			return err
		},
	}
	addReading(cmd, &o.Options)
	addChoice(cmd, &format, "format", "how to report", "text", "json", "github", "junit")
	flags := cmd.Flags()
	flags.BoolVar(&verdict.Strict, "strict", false, "fail on warnings too, and so on data files that are not recognised")
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "leave out the findings of this `rule` (repeatable)")
	flags.StringVar(&o.Schema, "schema", "", "check each record against the JSON Schema in this `file` too")
	flags.BoolVar(&o.Published, "published", false, "fail if a split's size is not the published one")
	flags.BoolVar(&o.CrossCheck, "cross-check", false, "read a corpus's Parquet files again with a second library")
	return cmd
}

func (a *app) printVerdict(v *report.Verdict, summary pipeline.Summary) error {
	for _, finding := range summary.Digest() {
		if err := a.print("%s\n", findingText(finding)); err != nil {
			return err
		}
	}
	if a.quiet {
		return nil
	}
	read := countRecords(summary)
	if rows := human.Count(summary.Examples, "row"); summary.Examples > 0 && len(summary.Stats.Splits) == 0 {
		read = rows
	} else if summary.Examples > 0 {
		read += ", " + rows
	}
	if summary.Files > 0 {
		read += ", and checked " + human.Count(summary.Files, "file") + " against a manifest"
	}
	return a.print("%s, %s; read %s%s.\n", human.Count(v.Errors, "error"), human.Count(v.Warnings, "warning"), read, a.countIgnored(summary.Ignored))
}
