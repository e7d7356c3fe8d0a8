package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/pipeline"
)

// This file has the flags that several subcommands share. In a flag's usage text, the word in backquotes is what the
// help shows as the flag's value, as in "--output folder".

const outputUsage = "the `folder` to write"

func addOutputFlag(cmd *cobra.Command, out *string) {
	cmd.Flags().StringVarP(out, "output", "o", "", outputUsage)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
}

func addSelectionFlags(cmd *cobra.Command, s *corpus.Selection) {
	flags := cmd.Flags()
	flags.StringSliceVar(&s.Patterns, "select", nil,
		"only this dataset, or the subsets that fit a `glob` such as 'babi/en-qa*' (repeatable)")
	flags.StringSliceVar(&s.Splits, "split", nil, "only this `split` (repeatable)")
}

func addWorkersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVar(workers, "workers", 0,
		"work on `N` parts at once (default: one per CPU, as far as memory allows)")
}

func addMaxExpansionFlag(cmd *cobra.Command, ratio *int) {
	cmd.Flags().IntVar(ratio, "max-expansion", input.DefaultMaxExpansion, "let a file unpack to `N` times its size")
}

func addWorkDirFlag(cmd *cobra.Command, workDir *string) {
	cmd.Flags().StringVar(workDir, "work-dir", "", "keep unfinished work in this `folder` (default: in OUT/.babizoo)")
}

// addTokenizerFlag adds the flag of the subcommands that count tokens.
func addTokenizerFlag(cmd *cobra.Command, name *string, usage string) {
	choices := "a model's folder or tokenizer.json, or the `name` " + strings.Join(tokens.Names(), ", ")
	cmd.Flags().StringVar(name, "tokenizer", "", usage+": "+choices+" (default words)")
	complete := cobra.FixedCompletions(tokens.Names(), cobra.ShellCompDirectiveDefault)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("tokenizer", complete))
}

func addChatTemplateFlag(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "chat-template", "", "use this Jinja `file` in place of the model's chat template")
}

// addInputFlags adds the flags of the subcommands that read source files.
func addInputFlags(cmd *cobra.Command, o *pipeline.Options) {
	addSelectionFlags(cmd, &o.Selection)
	addWorkersFlag(cmd, &o.Workers)
	addMaxExpansionFlag(cmd, &o.MaxExpansion)

	flags := cmd.Flags()
	flags.StringVar(&o.Dataset, "dataset", "", "read files whose names say too little as this `dataset`")
	flags.StringVar(&o.Subset, "subset", "", "give such files this `subset`")
	flags.StringVar(&o.Split, "as-split", "", "give such files this `split`")
	flags.StringVar((*string)(&o.Task), "as-task", "",
		"the task `family` of the records whose format names none")
	flags.StringVar(&o.Encoding, "encoding", "",
		"the `encoding` of files that are neither UTF-8 nor UTF-16, such as windows-1252")
	flags.StringVar(&o.Entities, "entities", "", "split movie answers by the names in this `file`")
}

// addChoiceFlag adds a flag that takes one of a few words. The first word is the default.
func addChoiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	*value = words[0]
	addOptionalChoiceFlag(cmd, value, name, usage, words...)
}

// addOptionalChoiceFlag is like addChoiceFlag, but leaves value as it is if the flag is not given.
func addOptionalChoiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value: value, words: words}, name, usage)
	complete := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete))
}

// choice is the pflag.Value of a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string {
	return *c.value
}

// Type returns what the help shows as the flag's value.
func (c choice) Type() string {
	return strings.Join(c.words, "|")
}

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fault.Usagef("choose from %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

// checkAboveZero fails if the user gave the flag, and with the value 0. The jobs take 0 to mean "use the default", so
// they cannot report that themselves.
func checkAboveZero(cmd *cobra.Command, name string, value int) error {
	if cmd.Flags().Changed(name) && value == 0 {
		return fault.Usagef("--%s must be above 0", name)
	}
	return nil
}
