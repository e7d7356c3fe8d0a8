package command

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
)

const statsHelp = "" +
	"Print the figures of each split, DialogZoo's task table, and what stands out: held-out data that is in\n" +
	"train, data that datasets share, repeats, and answers that need no model.\n\n" +
	"With --max-overlap or --compare, what fails goes to standard error, and the exit status is 1."

const statsExamples = `  babizoo stats my-corpus
  babizoo stats my-corpus --by dataset --tokenizer o200k_base
  babizoo stats my-corpus --split test --leaks
  babizoo stats my-corpus --match loose --leaks
  babizoo stats my-corpus --format html > report.html
  babizoo stats my-corpus --max-overlap 1 --compare old/stats/stats.json --tolerance 5`

type statsFlags struct {
	options     pipeline.StatsOptions
	format      string
	maxOverlap  float64
	compareFile string
	tolerance   float64
}

func (a *app) statsCommand() *cobra.Command {
	var f statsFlags
	cmd := &cobra.Command{
		Use:     "stats CORPUS",
		Short:   "Print sizes, overlap, leaks, baselines and the task table",
		Long:    statsHelp,
		Example: statsExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runStats(cmd, args[0], f)
		},
	}

	o := &f.options
	addSelectionFlags(cmd, &o.Selection)
	addWorkersFlag(cmd, &o.Workers)
	addChoiceFlag(cmd, &f.format, "format", "how to print the figures", stats.Formats()...)
	addTokenizerFlag(cmd, &o.Tokenizer, "what a token is")
	addChoiceFlag(cmd, &o.Match, "match", "when two examples are the same data", "exact", "loose")

	flags := cmd.Flags()
	flags.StringSliceVar(&o.By, "by", nil,
		"roll the splits up by these `names`: dataset, subset, split, task, or a mixture's source")
	flags.BoolVar(&o.Leaks, "leaks", false, "list each two splits that have data in common, with a sample")
	flags.Float64Var(&f.maxOverlap, "max-overlap", 0,
		"fail if more than this `percent` of a split's examples are in its train split")
	flags.StringVar(&f.compareFile, "compare", "",
		"fail if a figure differs from that in this JSON `file` of an earlier run")
	flags.Float64Var(&f.tolerance, "tolerance", 0, "let a figure of --compare move by this `percent`")
	return cmd
}

func (a *app) runStats(cmd *cobra.Command, location string, f statsFlags) error {
	// The gates come first, so that a mistake in their flags is reported before the slow counting.
	gates, err := newGates(cmd, f)
	if err != nil {
		return err
	}

	o := f.options
	if f.format == "html" { // the report always has a table of leaks
		o.Leaks = true
	}
	progress := a.startProgress("counting", unitBytes)
	o.Progress = pipelineProgress(progress)
	figures, err := pipeline.Stats(cmd.Context(), location, o)
	progress.Finish()
	if err != nil {
		return err
	}

	failures, err := checkGates(gates, figures)
	if err != nil {
		a.printFailures(failures)
		return err
	}
	err = figures.Write(a.stdout, f.format)
	if f.format == "csv" && figures.MoreLeaks > 0 { // the other formats have a place to say so
		a.printDiagnostic("and %s, which --select can narrow down", human.Count(figures.MoreLeaks, "more pair"))
	}
	a.printFailures(failures) // below the figures, where they are seen
	if err != nil {
		return err
	}
	if len(failures) > 0 {
		return errReported
	}
	return nil
}

func (a *app) printFailures(failures []string) {
	for _, failure := range failures {
		a.printDiagnostic("%s", human.OneLine(failure))
	}
}

// gate is a check of the figures that a CI job can fail on. It returns a line for each failure.
type gate func(figures *stats.Stats) (failures []string, err error)

// newGates returns the gates that the flags ask for.
func newGates(cmd *cobra.Command, f statsFlags) ([]gate, error) {
	given := cmd.Flags().Changed
	if given("tolerance") && !given("compare") {
		return nil, fault.Usagef("--tolerance goes with --compare")
	}

	var gates []gate
	if given("max-overlap") {
		gates = append(gates, func(figures *stats.Stats) ([]string, error) {
			return figures.Overlapping(f.maxOverlap)
		})
	}
	if given("compare") {
		earlier, err := readEarlierStats(cmd.Context(), f.compareFile, f.options.Selection)
		if err != nil {
			return nil, err
		}
		gates = append(gates, func(figures *stats.Stats) ([]string, error) {
			return figures.Compare(earlier, f.tolerance)
		})
	}
	return gates, nil
}

// checkGates returns the failures of all gates. With an error, it returns those that were found before.
func checkGates(gates []gate, figures *stats.Stats) ([]string, error) {
	var all []string
	for _, check := range gates {
		failures, err := check(figures)
		if err != nil {
			return all, err
		}
		all = append(all, failures...)
	}
	return all, nil
}

// maxStatsMiB is room for the figures of some 50,000 splits.
const maxStatsMiB = 128

// readEarlierStats reads the file of --compare. It keeps only the selected splits, since the others would be reported
// as gone.
func readEarlierStats(ctx context.Context, name string, selected corpus.Selection) (*stats.Stats, error) {
	text, err := input.ReadSettings(ctx, name, maxStatsMiB, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usagef("--compare: there is no file %q", name)
	}
	if err != nil {
		return nil, err
	}

	var earlier stats.Stats
	err = json.Unmarshal([]byte(text), &earlier)
	if err != nil || earlier.Splits == nil || earlier.FormatVersion < 1 {
		return nil, fault.Usagef("--compare: %s is neither a stats.json nor the output of stats --format json", name)
	}
	if earlier.FormatVersion > corpus.FormatVersion {
		return nil, fault.Usagef("--compare: %s has format version %d, and this release reads up to %d",
			name, earlier.FormatVersion, corpus.FormatVersion)
	}

	filter := selection.Filter(selected)
	earlier.Splits = slices.DeleteFunc(earlier.Splits, func(s stats.Split) bool {
		return !filter.Takes(selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split})
	})
	return &earlier, nil
}
