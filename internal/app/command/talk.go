package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/simulate/talk"
	"github.com/babizoo/babizoo/internal/base/fault"
)

const talkHelp = "" +
	"The answerer sees an object's colour, shape and style. The questioner must name two of them, and they trade\n" +
	"one symbol each a round. After practice on four fifths of the objects, " +
	"they play every object with every task.\n\n" +
	"An agent is scripted, tabular (learns from the reward) or exec:COMMAND (see docs/simulation.md)."

const talkExamples = `  babizoo simulate talk --agents scripted -o games
  babizoo simulate talk --memoryless --seed 3 --save agents.json -o games`

// episodesNotGiven is the number of episodes that lets talk.Run choose, since 0 means no practice.
const episodesNotGiven = -1

func (a *app) talkCommand() *cobra.Command {
	var f simulationFlags
	var o talk.Options
	var agents string
	cmd := &cobra.Command{
		Use:     "talk -o OUT",
		Short:   "Have a questioner and an answerer play Task & Talk",
		Long:    talkHelp,
		Example: talkExamples,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkTalkFlags(cmd, o); err != nil {
				return err
			}
			if !cmd.Flags().Changed("episodes") {
				o.Episodes = episodesNotGiven
			}
			o.Questioner = cmp.Or(o.Questioner, agents)
			o.Answerer = cmp.Or(o.Answerer, agents)
			return a.runTalk(cmd.Context(), f, o)
		},
	}
	addSimulationFlags(cmd, &f)
	addWorkersFlag(cmd, &o.Workers)
	addWorkDirFlag(cmd, &o.WorkDir)

	flags := cmd.Flags()
	flags.StringVar(&agents, "agents", "", "the `agent` of both sides (default tabular)")
	flags.StringVar(&o.Questioner, "questioner", "", "the questioner's `agent`, in place of --agents")
	flags.StringVar(&o.Answerer, "answerer", "", "the answerer's `agent`, in place of --agents")
	flags.IntVar(&o.Rounds, "rounds", 0, "trade symbols `N` times (default 2)")
	flags.IntVar(&o.QVocab, "q-vocab", 0, "give the questioner `N` symbols (default 3)")
	flags.IntVar(&o.AVocab, "a-vocab", 0, "give the answerer `N` symbols (default 4)")
	flags.BoolVar(&o.Memoryless, "memoryless", false, "reset the answerer every round")
	flags.IntVar(&o.Episodes, "episodes", 0,
		fmt.Sprintf("practise `N` times (default %d with a new tabular agent, else 0)", talk.DefaultEpisodes))
	return cmd
}

func checkTalkFlags(cmd *cobra.Command, o talk.Options) error {
	if err := checkAboveZero(cmd, "rounds", o.Rounds); err != nil {
		return err
	}
	if err := checkAboveZero(cmd, "q-vocab", o.QVocab); err != nil {
		return err
	}
	if err := checkAboveZero(cmd, "a-vocab", o.AVocab); err != nil {
		return err
	}
	if o.Episodes < 0 {
		return fault.Usagef("--episodes cannot be negative")
	}
	return nil
}

func (a *app) runTalk(ctx context.Context, f simulationFlags, o talk.Options) error {
	o.Seed = f.seed
	o.Save = f.save
	o.Load = f.load
	o.Programs = a.programs(f)

	progress := a.startProgress("practising", "episodes")
	o.Progress = progress.Update
	report, summary, err := talk.Run(ctx, f.out, o)
	progress.Finish()

	if report == nil {
		return err
	}
	return a.printSimulation(f, report, summary, err)
}
