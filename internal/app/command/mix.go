package command

import (
	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/mixture"
)

func (a *app) mixCommand() *cobra.Command {
	var o mixture.Options
	var out string
	cmd := &cobra.Command{
		Use:   "mix RECIPE -o OUT",
		Short: "Draw a training mixture from corpora",
		Long: `Print the plan of a mixture, and write it: with exact shares, evenly interleaved, and without test data.
A recipe is a YAML file like this; "babizoo schema recipe" describes every key.

  seed: 1
  size: 200000
  sources:
    - {name: stories, corpus: my-corpus, select: babi/en-10k-*, weight: 3}
    - {name: booking, corpus: my-corpus, select: dialog_babi, task: DCRG, weight: 1}`,
		Example: "  babizoo mix recipe.yaml --dry-run\n  babizoo mix recipe.yaml --shards 8 -o my-mixture",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("shards") && o.Shards < 1 {
				return fault.Usagef("--shards must be above 0")
			}
			recipe, err := mixture.Load(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			update, finish := a.progress("planning")
			o.Progress = func(done, total int64) { update(done, total) }
			o.Planned = func(plan *mixture.Plan) error {
				finish()
				update, finish = a.progress("mixing")
				return a.printPlan(plan, o.DryRun)
			}
			plan, err := mixture.Mix(cmd.Context(), recipe, out, o)
			if finish(); err != nil || a.quiet || o.DryRun {
				return err
			}
			return a.print("Wrote %s: %s from %s.\n", out, human.Count(plan.Rows, "row"), human.Count(len(plan.Sources), "source"))
		},
	}
	addWorkers(cmd, &o.Workers)
	flags := cmd.Flags()
	flags.StringVarP(&out, "output", "o", "", "the `folder` to write")
	flags.BoolVar(&o.DryRun, "dry-run", false, "print the plan, and write nothing")
	flags.BoolVar(&o.JSONL, "jsonl", false, "write JSONL in place of Parquet")
	flags.IntVar(&o.Shards, "shards", 0, "write `N` files of equal size (default: one for each 256 MiB of text)")
	return cmd
}

func (a *app) printPlan(plan *mixture.Plan, isResult bool) error {
	if a.quiet && !isResult {
		return nil
	}
	err := a.print("%s", plan)
	for i := 0; i < len(plan.Warnings) && !a.quiet; i++ {
		a.printDiagnostic("warning: %s", human.OneLine(plan.Warnings[i]))
	}
	return err
}
