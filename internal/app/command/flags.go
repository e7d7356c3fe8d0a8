package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/pipeline"
)

func addOutput(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVarP(out, "output", "o", "", "the `folder` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
}

func addSelection(cmd *cobra.Command, s *corpus.Selection) {
	cmd.Flags().StringSliceVar(&s.Patterns, "select", nil, "only this dataset, or the subsets that fit a `glob` such as 'babi/en-qa*' (repeatable)")
	cmd.Flags().StringSliceVar(&s.Splits, "split", nil, "only this `split` (repeatable)")
}

func addWorkers(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVar(workers, "workers", 0, "work on `N` parts at once (default: one per CPU)")
}

// addReading adds the flags of the commands that read source files.
func addReading(cmd *cobra.Command, o *pipeline.Options) {
	addSelection(cmd, &o.Selection)
	addWorkers(cmd, &o.Workers)
	flags := cmd.Flags()
	flags.StringVar(&o.Dataset, "dataset", "", "read files whose names say too little as this `dataset`")
	flags.StringVar(&o.Subset, "subset", "", "give such files this `subset`")
	flags.StringVar(&o.Split, "as-split", "", "give such files this `split`")
	flags.StringVar((*string)(&o.Task), "as-task", "", "the task `family` of fbdialog and DialogZoo records that name none")
	flags.StringVar(&o.Encoding, "encoding", "", "the `encoding` of files that are neither UTF-8 nor UTF-16, such as windows-1252")
	flags.StringVar(&o.Entities, "entities", "", "split movie answers by the names in this `file`")
}

// choice is a flag that takes one of a few words, the first by default.
type choice struct {
	value *string
	words []string
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	cmd.Flags().Var(choice{value, words}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fault.Usagef("choose from %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}
