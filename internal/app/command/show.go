package command

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/show"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const showExamples = `  babizoo show my-corpus --select dialog_babi -n 2
  babizoo show my-corpus --id babi/en-qa1/train/0 --json`

type showFlags struct {
	selection corpus.Selection
	id        string
	count     int
	json      bool
}

func (a *app) showCommand() *cobra.Command {
	var f showFlags
	cmd := &cobra.Command{
		Use:     "show CORPUS",
		Short:   "Print records, with their examples",
		Example: showExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.runShow(cmd.Context(), args[0], f)
		},
	}
	addSelectionFlags(cmd, &f.selection)

	flags := cmd.Flags()
	flags.StringVar(&f.id, "id", "", "start at the record with this `id`, or at that of this example")
	flags.IntVarP(&f.count, "count", "n", 1, "show `N` records")
	flags.BoolVar(&f.json, "json", false, "print each record as a line of JSON, without its examples")
	return cmd
}

func (a *app) runShow(ctx context.Context, location string, f showFlags) error {
	if f.count < 1 {
		return fault.Usagef("-n must be at least 1")
	}
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return err
	}
	shards, err := shardsToShow(c, f)
	if err != nil {
		return err
	}
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return err
	}

	reachedStart := f.id == ""
	shown := 0
	for record, err := range c.Read(ctx, shards...) {
		if err != nil {
			return err
		}
		if !reachedStart && !namesRecord(f.id, record) {
			continue
		}
		reachedStart = true

		if f.json {
			err = show.JSON(a.stdout, record)
		} else {
			err = a.printRecord(record, linearizer, shown == 0)
		}
		if err != nil {
			return err
		}
		shown++
		if shown == f.count {
			break
		}
	}

	if !reachedStart {
		return fault.Usagef("there is no record %q; an id is dataset/subset/split/N, "+
			`and "babizoo stats" lists the splits with their sizes`, f.id)
	}
	return nil
}

// shardsToShow returns the selected shards. With --id, it returns only those of that id's split.
func shardsToShow(c *corpus.Corpus, f showFlags) ([]corpus.File, error) {
	shards, err := c.Shards(f.selection)
	if err != nil {
		return nil, err
	}
	if f.id == "" {
		return shards, nil
	}
	inOtherSplit := func(shard corpus.File) bool {
		return !strings.HasPrefix(f.id, shard.Dataset+"/"+shard.Subset+"/"+shard.Split+"/")
	}
	return slices.DeleteFunc(shards, inOtherSplit), nil
}

// namesRecord reports whether id is that of the record, such as babi/qa1/train/3, or that of one of its examples,
// such as babi/qa1/train/3/MRC/0.
func namesRecord(id string, record *unified.Record) bool {
	return id == record.ID || strings.HasPrefix(id, record.ID+"/")
}

// printRecord prints a record and its examples as text. A blank line separates it from the record before.
func (a *app) printRecord(record *unified.Record, linearizer *linearize.Linearizer, isFirst bool) error {
	if !isFirst {
		if err := a.print("\n"); err != nil {
			return err
		}
	}
	return show.Text(a.stdout, record, linearizer)
}
