package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

const mixHelp = "" +
	"Print the plan of a mixture, and write it: with exact shares, evenly interleaved, and without test data.\n" +
	`A recipe is a YAML file like this; "babizoo schema recipe" describes every key.` + "\n\n" +
	"  seed: 1\n" +
	"  size: 200000\n" +
	"  format: conversation  # or seq, or chat\n" +
	"  validation: 0.02\n" +
	"  match: loose          # also drop test data that is in disguise\n" +
	"  sources:\n" +
	"    - {name: stories, corpus: my-corpus, select: babi/en-10k-*, weight: 3}\n" +
	"    - {name: booking, corpus: my-corpus, select: dialog_babi, task: DCRG, weight: 1}"

const mixExamples = `  babizoo mix recipe.yaml --dry-run
  babizoo mix recipe.yaml --shards 8 -o my-mixture`

func (a *app) mixCommand() *cobra.Command {
	var o mixture.Options
	var out string
	cmd := &cobra.Command{
		Use:     "mix RECIPE -o OUT",
		Short:   "Draw a training mixture from corpora",
		Long:    mixHelp,
		Example: mixExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("shards") && o.Shards < 1 {
				return fault.Usagef("--shards must be above 0")
			}
			return a.runMix(cmd.Context(), args[0], out, o)
		},
	}
	addWorkersFlag(cmd, &o.Workers)
	addWorkDirFlag(cmd, &o.WorkDir)

	flags := cmd.Flags()
	flags.StringVarP(&out, "output", "o", "", outputUsage) // not required, since --dry-run needs none
	flags.BoolVar(&o.DryRun, "dry-run", false, "print the plan, and write nothing")
	flags.BoolVar(&o.JSONL, "jsonl", false, "write JSONL in place of Parquet")
	flags.IntVar(&o.Shards, "shards", 0, "write `N` files of equal size (default: one for each 256 MiB of text)")
	return cmd
}

func (a *app) runMix(ctx context.Context, recipeFile, out string, o mixture.Options) error {
	recipe, err := mixture.Load(ctx, recipeFile)
	if err != nil {
		return err
	}

	// The job has two phases, each with a display of its own, and the plan is printed between them.
	progress := a.startProgress("planning", unitBytes)
	o.Progress = func(done, total int64) {
		progress.Update(done, total)
	}
	o.Planned = func(plan *mixture.Plan) error {
		progress.Finish()
		progress = a.startProgress("mixing", unitBytes)
		return a.printPlan(plan, o.DryRun)
	}
	var warnings []pipeline.Reported
	o.Warn = func(warning unified.Finding) {
		warnings = append(warnings, pipeline.Reported{Finding: warning})
	}
	plan, err := mixture.Mix(ctx, recipe, out, o)
	progress.Finish()
	a.printFindings(warnings)
	if err != nil {
		return err
	}

	if a.quiet || o.DryRun {
		return nil
	}
	rows := human.Count(plan.Rows, "row")
	if plan.Validation > 0 {
		rows += ", and " + human.Number(plan.Validation) + " for validation,"
	}
	return a.print("Wrote %s: %s from %s.\n", out, rows, human.Count(len(plan.Sources), "source"))
}

// printPlan prints a mixture's plan and its warnings. The plan is the result of a dry run, so there --quiet hides
// only the warnings.
func (a *app) printPlan(plan *mixture.Plan, dryRun bool) error {
	if a.quiet && !dryRun {
		return nil
	}
	err := a.print("%s", plan)
	if !a.quiet {
		for _, warning := range plan.Warnings {
			a.printDiagnostic("warning: %s", human.OneLine(warning))
		}
	}
	return err
}
