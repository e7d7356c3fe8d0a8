package command

import (
	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/pipeline"
)

// This file has plan, work and commit: the three steps of a build that a cluster runs.

const stepsExample = `  parts=$(babizoo plan data -o my-corpus)
  seq 0 $((parts - 1)) | xargs -P 8 -n 1 babizoo work my-corpus --part
  babizoo commit my-corpus`

const planHelp = `The first of build's three steps, for Spark, Slurm or any engine that runs a command for each number.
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
	var part int
	cmd := &cobra.Command{
		Use:     "work OUT --part N",
		Short:   "Do one part of a plan",
		Long:    workHelp,
		Example: stepsExample,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return pipeline.Work(cmd.Context(), args[0], part, pipeline.StepOptions{Adapters: a.adapters})
		},
	}
	cmd.Flags().IntVar(&part, "part", 0, "the part's `number`, from 0")
	cobra.CheckErr(cmd.MarkFlagRequired("part"))
	return cmd
}

const commitHelp = "" +
	"Check the files of every part, and publish the corpus that build would have written. If parts are missing,\n" +
	"name them and change nothing."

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
