package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/simulate/teach"
)

const teachHelp = `A teacher asks the selected questions, judges each reply as score does, and responds:

  rl1   an expert's answer, to imitate      rl6   as rl3, with half the rewards
  rl2   right or wrong                      rl7   as rl3, with no rewards
  rl3   the answer                          rl8   half rl1, half rl2
  rl4   a hint                              rl9   the learner asks, and gets the answer
  rl5   the supporting fact                 rl10  the learner asks, and gets the fact

The learner is policy:P (right with the probability P), memory (learns as it goes), or exec:COMMAND (your
model, which speaks JSON lines; see docs/simulation.md).`

const teachExamples = "" +
	"  babizoo simulate teach my-corpus --select babi/en-qa1 --feedback rl2 --learner policy:0.5 -o lessons\n" +
	"  babizoo simulate teach my-corpus --select babi/en-qa1 --feedback rl3 --learner 'exec:python3 learner.py'" +
	" -o lessons"

func (a *app) teachCommand() *cobra.Command {
	var f simulationFlags
	var o teach.Options
	cmd := &cobra.Command{
		Use:     "teach CORPUS -o OUT --feedback rl1..rl10 --learner L",
		Short:   "Have a teacher ask a learner a corpus's questions, with feedback and reward",
		Long:    teachHelp,
		Example: teachExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runTeach(cmd.Context(), args[0], f, o)
		},
	}
	addSimulationFlags(cmd, &f)
	addSelectionFlags(cmd, &o.Selection)
	addWorkersFlag(cmd, &o.Workers)
	addWorkDirFlag(cmd, &o.WorkDir)
	addOptionalChoiceFlag(cmd, &o.Feedback, "feedback", "how the teacher responds", teach.Feedbacks()...)

	flags := cmd.Flags()
	flags.StringVar(&o.Learner, "learner", "", "the `agent`: policy:P, memory or exec:COMMAND")
	flags.IntVar(&o.Passes, "passes", 1, "go through the questions `N` times")
	return cmd
}

func (a *app) runTeach(ctx context.Context, location string, f simulationFlags, o teach.Options) error {
	o.Seed = f.seed
	o.Save = f.save
	o.Load = f.load
	o.Programs = a.programs(f)

	progress := a.startProgress("teaching", "records")
	o.Progress = progress.Update
	report, summary, err := teach.Run(ctx, location, f.out, o)
	progress.Finish()

	askedNothing := report == nil || report.All.Total == 0
	if askedNothing {
		return err
	}
	return a.printSimulation(f, report, summary, err)
}
