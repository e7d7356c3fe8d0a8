package command

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
)

func (a *app) statsCommand() *cobra.Command {
	var o pipeline.StatsOptions
	var g gates
	var format string
	cmd := &cobra.Command{
		Use:   "stats CORPUS",
		Short: "Print sizes, overlap, leaks, baselines and the task table",
		Long: "Print the figures of each split, DialogZoo's task table, and what stands out: held-out data that is in\n" +
			"train, data that datasets share, repeats, and answers that need no model.\n\n" +
			"With --max-overlap or --compare, what fails goes to standard error, and the exit status is 1.",
		Example: "  babizoo stats my-corpus\n" +
			"  babizoo stats my-corpus --by dataset --tokenizer o200k_base\n" +
			"  babizoo stats my-corpus --split test --leaks\n" +
			"  babizoo stats my-corpus --format html > report.html\n" +
			"  babizoo stats my-corpus --max-overlap 1 --compare old/stats/stats.json --tolerance 5",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := g.prepare(cmd, o.Selection); err != nil {
				return err
			}
			update, finish := a.progress("counting")
			o.Progress, o.Leaks = func(p pipeline.Progress) { update(p.Done, p.Total) }, o.Leaks || format == "html"
			figures, err := pipeline.Stats(cmd.Context(), args[0], o)
			if finish(); err != nil {
				return err
			}
			failures, err := g.check(figures)
			if err == nil {
				err = figures.Write(a.stdout, format)
			}
			for _, line := range failures {
				a.printDiagnostic("%s", human.OneLine(line))
			}
			if err == nil && failures != nil {
				err = errReported
			}
			return err
		},
	}
	addSelection(cmd, &o.Selection)
	addWorkers(cmd, &o.Workers)
	addChoice(cmd, &format, "format", "how to print the figures", stats.Formats()...)
	addChoice(cmd, &o.Tokenizer, "tokenizer", "what a token is", tokens.Names()...)
	flags := cmd.Flags()
	flags.StringSliceVar(&o.By, "by", nil, "roll the splits up by these `names`: dataset, subset, split, task, or a mixture's source")
	flags.BoolVar(&o.Leaks, "leaks", false, "list each two splits that have data in common, with a sample")
	flags.Float64Var(&g.maxOverlap, "max-overlap", 0, "fail if more than this `percent` of a split's examples are in its train split")
	flags.StringVar(&g.oldFile, "compare", "", "fail if a figure differs from that in this JSON `file` of an earlier run")
	flags.Float64Var(&g.tolerance, "tolerance", 0, "let a figure of --compare move by this `percent`")
	return cmd
}

// gates are the checks of stats that a CI job can fail on.
type gates struct {
	maxOverlap, tolerance float64
	limitsOverlap         bool
	oldFile               string
	old                   *stats.Stats
}

// prepare reads the old figures, of which the selection applies too.
func (g *gates) prepare(cmd *cobra.Command, selected corpus.Selection) error {
	if g.limitsOverlap = cmd.Flags().Changed("max-overlap"); !cmd.Flags().Changed("compare") {
		if cmd.Flags().Changed("tolerance") {
			return fault.Usagef("--tolerance goes with --compare")
		}
		return nil
	}
	text, err := store.ReadFile(cmd.Context(), store.Any(), g.oldFile)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.Usagef("--compare: there is no file %q", g.oldFile)
	} else if err != nil {
		return err
	}
	g.old = new(stats.Stats)
	if json.Unmarshal(text, g.old) != nil || g.old.Splits == nil || g.old.FormatVersion < 1 {
		return fault.Usagef("--compare: %s is neither a stats.json nor the output of stats --format json", g.oldFile)
	}
	if g.old.FormatVersion > corpus.FormatVersion {
		return fault.Usagef("--compare: %s has format version %d, and this release reads up to %d", g.oldFile, g.old.FormatVersion, corpus.FormatVersion)
	}
	g.old.Splits = slices.DeleteFunc(g.old.Splits, func(s stats.Split) bool {
		return !selection.Filter(selected).Takes(selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split})
	})
	return nil
}

func (g *gates) check(figures *stats.Stats) (failures []string, err error) {
	if g.limitsOverlap {
		if failures, err = figures.Overlapping(g.maxOverlap); err != nil {
			return nil, err
		}
	}
	if g.old == nil {
		return failures, nil
	}
	moved, err := figures.Compare(g.old, g.tolerance)
	return append(failures, moved...), err
}
