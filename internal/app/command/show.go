package command

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/show"
)

const showHelp = "" +
	"Print the records of a corpus, with their examples, or the rows of a mixture, of sequences or of tokens.\n" +
	`In a row, "=>" marks what a trainer takes loss on.`

const showExamples = `  babizoo show my-corpus --select dialog_babi -n 2
  babizoo show my-corpus --id babi/en-qa1/train/0 --json
  babizoo show my-mixture --sample 5
  babizoo show my-mixture --split validation --longest 3
  babizoo show my-tokens -n 2`

type showFlags struct {
	selection corpus.Selection
	id        string
	count     int
	sample    int
	longest   int
	seed      uint64
	json      bool
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:     "show FOLDER",
		Short:   "Print records with their examples, or training rows",
		Long:    showHelp,
		Example: showExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkShowFlags(cmd, f); err != nil {
				return err
			}
			return a.runShow(cmd.Context(), args[0], f)
		},
	}
	addSelectionFlags(cmd, &f.selection)

	flags := cmd.Flags()
	flags.StringVar(&f.id, "id", "", "start at the record or row with this `id`, or at the record of this example")
	flags.IntVarP(&f.count, "count", "n", 1, "show the first `N`")
	flags.IntVar(&f.sample, "sample", 0, "show `N` at random")
	flags.IntVar(&f.longest, "longest", 0, "show the `N` with the most words, or tokens")
	flags.Uint64Var(&f.seed, "seed", 0, "choose another --sample by this `number`")
	flags.BoolVar(&f.json, "json", false, "print each as a line of JSON, and a record without its examples")
	return cmd
}

func checkShowFlags(cmd *cobra.Command, f showFlags) error {
	given := cmd.Flags().Changed
	startsAtOne := given("count") || given("id")
	switch {
	case f.count < 1:
		return fault.Usagef("-n must be at least 1")
	case given("sample") && f.sample < 1:
		return fault.Usagef("--sample must be at least 1")
	case given("longest") && f.longest < 1:
		return fault.Usagef("--longest must be at least 1")
	case f.sample > 0 && f.longest > 0:
		return fault.Usagef("give --sample or --longest, not both")
	case f.sample+f.longest > 0 && startsAtOne:
		return fault.Usagef("--sample and --longest take neither -n nor --id")
	case given("seed") && f.sample == 0:
		return fault.Usagef("--seed goes with --sample")
	}
	return nil
}

func (a *app) runShow(ctx context.Context, location string, f showFlags) error {
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return err
	}
	items, err := show.Items(ctx, c, location, f.selection, f.id)
	if err != nil {
		return err
	}
	chosen, err := chooseItems(items, f)
	if err != nil {
		return err
	}

	shown := 0
	for item, err := range chosen {
		if err != nil {
			return err
		}
		if err := a.printItem(item, f.json, shown == 0); err != nil {
			return err
		}
		shown++
		if shown == max(f.count, f.sample, f.longest) {
			break
		}
	}
	return nil
}

// chooseItems applies --sample or --longest.
func chooseItems(items iter.Seq2[show.Item, error], f showFlags) (iter.Seq2[show.Item, error], error) {
	var score func(show.Item) uint64
	switch {
	case f.sample > 0:
		random := rand.NewPCG(f.seed, 0)
		score = func(show.Item) uint64 { return random.Uint64() }
	case f.longest > 0:
		score = func(item show.Item) uint64 { return uint64(item.Words()) }
	default:
		return items, nil
	}
	return show.Highest(items, max(f.sample, f.longest), score)
}

// printItem prints a record or a row. As text, a blank line separates it from the one before.
func (a *app) printItem(item show.Item, asJSON, isFirst bool) error {
	if asJSON {
		return item.WriteJSON(a.stdout)
	}
	if !isFirst {
		if err := a.print("\n"); err != nil {
			return err
		}
	}
	return item.WriteText(a.stdout)
}
