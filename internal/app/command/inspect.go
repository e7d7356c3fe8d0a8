package command

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/show"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/schemas"
)

type showOptions struct {
	selection corpus.Selection
	id        string
	count     int
	json      bool
}

func (a *app) showCommand() *cobra.Command {
	var o showOptions
	cmd := &cobra.Command{
		Use:     "show CORPUS",
		Short:   "Print records, with their examples",
		Example: "  babizoo show my-corpus --select dialog_babi -n 2\n  babizoo show my-corpus --id babi/en-qa1/train/0 --json",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.showRecords(cmd.Context(), args[0], o) },
	}
	addSelection(cmd, &o.selection)
	cmd.Flags().StringVar(&o.id, "id", "", "start at the record with this `id`, or at that of this example")
	cmd.Flags().IntVarP(&o.count, "count", "n", 1, "show `N` records")
	cmd.Flags().BoolVar(&o.json, "json", false, "print each record as a line of JSON, without its examples")
	return cmd
}

func (a *app) showRecords(ctx context.Context, location string, o showOptions) error {
	if o.count < 1 {
		return fault.Usagef("-n must be at least 1")
	}
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return err
	}
	shards, err := c.Shards(o.selection)
	if err != nil {
		return err
	}
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return err
	}
	shards = slices.DeleteFunc(shards, func(f corpus.File) bool {
		return o.id != "" && !strings.HasPrefix(o.id, f.Dataset+"/"+f.Subset+"/"+f.Split+"/")
	})
	shown := 0
	for r, err := range c.Read(ctx, shards...) {
		switch {
		case err != nil:
		case shown == 0 && o.id != "" && !strings.HasPrefix(o.id+"/", r.ID+"/"):
			continue
		case o.json:
			err = show.JSON(a.stdout, r)
		default:
			if err = a.print("%s", strings.Repeat("\n", min(shown, 1))); err == nil {
				err = show.Text(a.stdout, r, linearizer)
			}
		}
		if shown++; err != nil || shown == o.count {
			return err
		}
	}
	if shown == 0 && o.id != "" {
		return fault.Usagef("there is no record %q; an id is dataset/subset/split/N, and \"babizoo stats\" lists the splits with their sizes", o.id)
	}
	return nil
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [" + strings.Join(schemas.Names(), "|") + "]",
		Short:     "Print a JSON Schema, by default the record's",
		Example:   "  babizoo schema > record.schema.json\n  babizoo schema manifest",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: schemas.Names(),
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := schemas.Get(append(args, "record")[0])
			if err != nil {
				return fault.Usagef("%v", err)
			}
			return a.print("%s", text)
		},
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  babizoo version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print("babizoo %s (format version %d, %s)\n", version.Number, corpus.FormatVersion, runtime.Version())
		},
	}
}
