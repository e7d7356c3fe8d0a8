package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/pipeline"
)

// This file has plan, work, reduce and commit: the steps of a build that a cluster runs.

const stepsExample = `  parts=$(babizoo plan data -o my-corpus)
  seq 0 $((parts - 1)) | xargs -P 8 -n 1 babizoo work my-corpus --part
  seq 0 $((parts - 1)) | xargs -P 8 -n 1 babizoo reduce my-corpus --part
  babizoo commit my-corpus`

const planHelp = `The first of build's steps, for Spark, Slurm or any engine that runs a command for each number.
It takes the flags of build, leaves the plan in OUT, and prints only the number of parts.`

func (a *app) planCommand() *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:     "plan SRC... -o OUT",
		Short:   "Cut a build into parts, and print their number",
		Long:    planHelp + "\n\n" + inputsHelp,
		Example: stepsExample,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			parts, err := pipeline.Plan(cmd.Context(), inputs, f.out, a.buildOptions(f))
			if err != nil {
				return err
			}
			return a.print("%d\n", parts)
		},
	}
	addBuildFlags(cmd, &f)
	return cmd
}

const workHelp = "" +
	"Do one part of the plan in OUT. It needs OUT, and the sources where plan found them. A part may be done\n" +
	"again, or twice at once. Its warnings are printed by commit."

func (a *app) workCommand() *cobra.Command {
	return a.partCommand(&cobra.Command{
		Use:   "work OUT --part N",
		Short: "Do one part of a plan",
		Long:  workHelp,
	}, pipeline.Work)
}

const reduceHelp = "" +
	"Do one part's share of commit's work, once work has done all parts: check that part's files and, for the\n" +
	"first 32 parts, merge a range of the statistics' hashes. It is optional, since commit does what is left."

func (a *app) reduceCommand() *cobra.Command {
	return a.partCommand(&cobra.Command{
		Use:   "reduce OUT --part N",
		Short: "Check one part, and merge its share of the statistics",
		Long:  reduceHelp,
	}, pipeline.Reduce)
}

// partStep is pipeline.Work or pipeline.Reduce.
type partStep func(ctx context.Context, out string, part int, o pipeline.StepOptions) error

// partCommand completes the command of a step that is run for each part.
func (a *app) partCommand(cmd *cobra.Command, step partStep) *cobra.Command {
	var part int
	cmd.Example = stepsExample
	cmd.Args = cobra.ExactArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return step(cmd.Context(), args[0], part, pipeline.StepOptions{Adapters: a.adapters})
	}
	cmd.Flags().IntVar(&part, "part", 0, "the part's `number`, from 0")
	cobra.CheckErr(cmd.MarkFlagRequired("part"))
	return cmd
}

const commitHelp = "" +
	"Check the files and merge the statistics, as far as reduce has not, and publish the corpus that build would\n" +
	"have written. If parts are missing, name them and change nothing."

func (a *app) commitCommand() *cobra.Command {
	o := pipeline.StepOptions{Adapters: a.adapters}
	cmd := &cobra.Command{
		Use:     "commit OUT",
		Short:   "Publish the corpus of a plan whose parts are done",
		Long:    commitHelp,
		Example: stepsExample,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			out := args[0]
			summary, err := pipeline.Commit(cmd.Context(), out, o)
			if err != nil {
				return err
			}
			return a.printSummary(out, summary)
		},
	}
	addWorkersFlag(cmd, &o.Workers)
	return cmd
}
