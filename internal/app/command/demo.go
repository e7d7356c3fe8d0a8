package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/pipeline"
)

const demoExamples = `  babizoo demo
  babizoo demo -o sample`

func (a *app) demoCommand() *cobra.Command {
	var out string
	var workers int
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Build a corpus from a small built-in sample",
		Long:    "Run build on a built-in sample of every dataset, and print its tables. The sample is invented.",
		Example: demoExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.runDemo(cmd.Context(), out, workers)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "demo-corpus", outputUsage)
	addWorkersFlag(cmd, &workers)
	return cmd
}

func (a *app) runDemo(ctx context.Context, out string, workers int) error {
	// The sample is embedded in the binary, so the pipeline gets it as a tar file on its standard input.
	sample, err := demo.Archive()
	if err != nil {
		return err
	}
	summary, err := pipeline.Build(ctx, []string{"-"}, out, pipeline.Options{
		Adapters: demo.Relabel(a.adapters),
		Stdin:    sample,
		Workers:  workers,
	})
	if err != nil {
		return err
	}
	if a.quiet {
		return nil
	}

	if err := summary.Stats.Write(a.stdout, "table"); err != nil {
		return err
	}
	if err := a.print("\n"); err != nil {
		return err
	}
	if err := a.printSummary(out, summary); err != nil {
		return err
	}
	return a.print("The sample is invented, and holds none of the real data. Next, try:\n"+
		"  babizoo show %s --select dialog_babi\n", out)
}
