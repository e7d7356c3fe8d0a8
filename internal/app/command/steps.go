package command

import (
	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/pipeline"
)

const threeSteps = "  parts=$(babizoo plan data -o my-corpus)\n" +
	"  seq 0 $((parts - 1)) | xargs -P 8 -n 1 babizoo work my-corpus --part\n" +
	"  babizoo commit my-corpus"

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan SRC... -o OUT",
		Short: "Cut a build into parts, and print their number",
		Long: "The first of build's three steps, for Spark, Slurm or any engine that runs a command for each number.\n" +
			"It takes the flags of build, leaves the plan in OUT, and prints only the number of parts.\n\n" + aboutSources,
		Example: threeSteps,
	}
	a.addSources(cmd, func(sources []string, out string, o pipeline.Options) error {
		parts, err := pipeline.Plan(cmd.Context(), sources, out, o)
		if err != nil {
			return err
		}
		return a.print("%d\n", parts)
	})
	return cmd
}

func (a *app) workCommand() *cobra.Command {
	var part int
	cmd := &cobra.Command{
		Use:   "work OUT --part N",
		Short: "Do one part of a plan",
		Long: "Do one part of the plan in OUT. It needs OUT, and the sources where plan found them. A part may be done\n" +
			"again, or twice at once. Its warnings are printed by commit.",
		Example: threeSteps,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return pipeline.Work(cmd.Context(), args[0], part, pipeline.StepOptions{Adapters: a.adapters})
		},
	}
	cmd.Flags().IntVar(&part, "part", 0, "the part's `number`, from 0")
	cobra.CheckErr(cmd.MarkFlagRequired("part"))
	return cmd
}

func (a *app) commitCommand() *cobra.Command {
	o := pipeline.StepOptions{Adapters: a.adapters}
	cmd := &cobra.Command{
		Use:     "commit OUT",
		Short:   "Publish the corpus of a plan whose parts are done",
		Long:    "Check the files of every part, and publish the corpus that build would have written. If parts are missing,\nname them and change nothing.",
		Example: threeSteps,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := pipeline.Commit(cmd.Context(), args[0], o)
			if err != nil {
				return err
			}
			return a.summarize(args[0], summary)
		},
	}
	addWorkers(cmd, &o.Workers)
	return cmd
}
