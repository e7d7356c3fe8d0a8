package command

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/simulate/talk"
	"github.com/babizoo/babizoo/internal/app/simulate/teach"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/pipeline"
)

func (a *app) simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate teach|talk",
		Short: "Have two agents play, and write their episodes as a corpus",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return fault.Usagef("say what to simulate: teach or talk") },
	}
	cmd.AddCommand(a.teachCommand(), a.talkCommand())
	return cmd
}

// simulation is the flags that both games have.
type simulation struct{ out, format string }

func (a *app) addSimulation(cmd *cobra.Command, seed *uint64, save, load *string, programs *world.Programs) *simulation {
	s := new(simulation)
	addOutput(cmd, &s.out)
	addChoice(cmd, &s.format, "format", "how to print the accuracy", "table", "json")
	programs.Stderr = a.stderr
	flags := cmd.Flags()
	flags.Uint64Var(seed, "seed", 0, "the `number` that all chance follows from")
	flags.StringVar(save, "save", "", "keep the built-in agents and the world's options in this `file`")
	flags.StringVar(load, "load", "", "go on from this `file` of --save")
	flags.DurationVar(&programs.Timeout, "timeout", 2*time.Minute, "how long a program may take over one reply, its start included")
	return s
}

func (a *app) printSimulation(s *simulation, report fmt.Stringer, summary pipeline.Summary, failure error) error {
	switch {
	case s.format == "json":
		return cmp.Or(failure, a.printJSON(report))
	case failure != nil:
		return cmp.Or(failure, a.print("%s", report))
	}
	if err := a.print("%s", report); err != nil {
		return err
	}
	return a.summarize(s.out, summary)
}

func (a *app) teachCommand() *cobra.Command {
	var o teach.Options
	cmd := &cobra.Command{
		Use:   "teach CORPUS -o OUT --feedback rl1..rl10 --learner L",
		Short: "Have a teacher ask a learner a corpus's questions, with feedback and reward",
		Long: `A teacher asks the selected questions, judges each reply as score does, and responds:

  rl1   an expert's answer, to imitate      rl6   as rl3, with half the rewards
  rl2   right or wrong                      rl7   as rl3, with no rewards
  rl3   the answer                          rl8   half rl1, half rl2
  rl4   a hint                              rl9   the learner asks, and gets the answer
  rl5   the supporting fact                 rl10  the learner asks, and gets the fact

The learner is policy:P (right with the probability P), memory (learns as it goes), or exec:COMMAND (your
model, which speaks JSON lines; see docs/evaluation.md).`,
		Example: "  babizoo simulate teach my-corpus --select babi/en-qa1 --feedback rl2 --learner policy:0.5 -o lessons\n" +
			"  babizoo simulate teach my-corpus --select babi/en-qa1 --feedback rl3 --learner 'exec:python3 learner.py' -o lessons",
		Args: cobra.ExactArgs(1),
	}
	s := a.addSimulation(cmd, &o.Seed, &o.Save, &o.Load, &o.Programs)
	addSelection(cmd, &o.Selection)
	addWorkers(cmd, &o.Workers)
	addChoice(cmd, &o.Feedback, "feedback", "how the teacher responds", append([]string{""}, teach.Feedbacks()...)...)
	cmd.Flags().StringVar(&o.Learner, "learner", "", "the `agent`: policy:P, memory or exec:COMMAND")
	cmd.Flags().IntVar(&o.Passes, "passes", 1, "go through the questions `N` times")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var finish func()
		o.Progress, finish = a.progressIn("teaching", "records")
		report, summary, err := teach.Run(cmd.Context(), args[0], s.out, o)
		if finish(); report == nil || report.All.Total == 0 {
			return err
		}
		return a.printSimulation(s, report, summary, err)
	}
	return cmd
}

func (a *app) talkCommand() *cobra.Command {
	var o talk.Options
	var agents string
	cmd := &cobra.Command{
		Use:   "talk -o OUT",
		Short: "Have a questioner and an answerer play Task & Talk",
		Long: `The answerer sees an object's colour, shape and style. The questioner must name two of them, and they trade
one symbol each a round. After practice on four fifths of the objects, they play every object with every task.

An agent is scripted, tabular (learns from the reward) or exec:COMMAND (see docs/evaluation.md).`,
		Example: "  babizoo simulate talk --agents scripted -o games\n  babizoo simulate talk --memoryless --seed 3 --save agents.json -o games",
		Args:    cobra.NoArgs,
	}
	s := a.addSimulation(cmd, &o.Seed, &o.Save, &o.Load, &o.Programs)
	addWorkers(cmd, &o.Workers)
	flags := cmd.Flags()
	flags.StringVar(&agents, "agents", "", "the `agent` of both sides (default tabular)")
	flags.StringVar(&o.Questioner, "questioner", "", "the questioner's `agent`, in place of --agents")
	flags.StringVar(&o.Answerer, "answerer", "", "the answerer's `agent`, in place of --agents")
	flags.IntVar(&o.Rounds, "rounds", 0, "trade symbols `N` times (default 2)")
	flags.IntVar(&o.QVocab, "q-vocab", 0, "give the questioner `N` symbols (default 3)")
	flags.IntVar(&o.AVocab, "a-vocab", 0, "give the answerer `N` symbols (default 4)")
	flags.BoolVar(&o.Memoryless, "memoryless", false, "reset the answerer every round")
	flags.IntVar(&o.Episodes, "episodes", 0, fmt.Sprintf("practise `N` times (default %d with a new tabular agent, else 0)", talk.DefaultEpisodes))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for name := range strings.FieldsSeq("rounds q-vocab a-vocab") {
			if flags.Changed(name) && flags.Lookup(name).Value.String() == "0" {
				return fault.Usagef("--%s must be above 0", name)
			}
		}
		if o.Episodes < 0 {
			return fault.Usagef("--episodes cannot be negative")
		} else if !flags.Changed("episodes") {
			o.Episodes = -1
		}
		var finish func()
		o.Questioner, o.Answerer = cmp.Or(o.Questioner, agents), cmp.Or(o.Answerer, agents)
		o.Progress, finish = a.progressIn("practising", "episodes")
		report, summary, err := talk.Run(cmd.Context(), s.out, o)
		if finish(); report == nil {
			return err
		}
		return a.printSimulation(s, report, summary, err)
	}
	return cmd
}
