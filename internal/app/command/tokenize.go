package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/tokenize"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/tokenized"
	"github.com/babizoo/babizoo/pipeline"
)

const tokenizeHelp = "" +
	"Write a mixture, or the output of linearize, as a model's token ids: id, input_ids and labels.\n" +
	"Chats go through the model's chat template. Loss is on each reply and its end token; other labels are -100.\n" +
	"To share the work among machines, run it with --plan, then with --part for each number, and last with neither."

const tokenizeExamples = `  babizoo tokenize my-mixture --tokenizer path/to/model -o tokens
  babizoo tokenize my-mixture --tokenizer path/to/model --pack 2048 -o packed
  babizoo tokenize sequences --tokenizer path/to/t5 --seq2seq -o pairs
  babizoo tokenize sequences --tokenizer path/to/tokenizer.json --format megatron -o documents`

func (a *app) tokenizeCommand() *cobra.Command {
	var o tokenize.Options
	var out string
	var onlyPlan bool
	var part int
	cmd := &cobra.Command{
		Use:     "tokenize SRC -o OUT --tokenizer PATH",
		Short:   "Write training rows as a model's tokens, with loss masks",
		Long:    tokenizeHelp,
		Example: tokenizeExamples,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkAboveZero(cmd, "pack", o.Pack); err != nil {
				return err
			}
			switch {
			case onlyPlan:
				return a.planTokenize(cmd.Context(), args[0], out, o)
			case cmd.Flags().Changed("part"):
				return tokenize.Work(cmd.Context(), args[0], out, part, o)
			}
			return a.runTokenize(cmd.Context(), args[0], out, o)
		},
	}
	addOutputFlag(cmd, &out)
	addWorkersFlag(cmd, &o.Workers)
	addWorkDirFlag(cmd, &o.WorkDir)
	addChatTemplateFlag(cmd, &o.ChatTemplate)
	addChoiceFlag(cmd, &o.Format, "format", "what to write", tokenized.Parquet, tokenized.Megatron)
	addOptionalChoiceFlag(cmd, &o.Loss, "loss", "which tokens take loss (default replies)",
		tokenize.LossReplies, tokenize.LossAll)

	flags := cmd.Flags()
	flags.StringVar(&o.Tokenizer, "tokenizer", "", "the `path` of a model's folder, or of its tokenizer.json")
	cobra.CheckErr(cmd.MarkFlagRequired("tokenizer"))
	flags.IntVar(&o.Pack, "pack", 0, "put whole examples together in rows of at most `N` tokens")
	flags.BoolVar(&o.Seq2Seq, "seq2seq", false, "write the prompt as input_ids and the completion as labels, as for T5")
	flags.BoolVar(&onlyPlan, "plan", false, "only print the number of parts")
	flags.IntVar(&part, "part", 0, "do only the part with this `number`, from 0, for a later run to take")
	cmd.MarkFlagsMutuallyExclusive("plan", "part")
	return cmd
}

func (a *app) planTokenize(ctx context.Context, location, out string, o tokenize.Options) error {
	parts, err := tokenize.Plan(ctx, location, out, o)
	if err != nil {
		return err
	}
	return a.print("%d\n", parts)
}

func (a *app) runTokenize(ctx context.Context, location, out string, o tokenize.Options) error {
	progress := a.startProgress("tokenizing", "examples")
	o.Progress = progress.Update
	summary, err := tokenize.Run(ctx, location, out, o)
	progress.Finish()
	if summary != nil {
		for _, warning := range summary.FolderWarnings {
			a.printFindings([]pipeline.Reported{{Finding: warning}})
		}
	}
	if err != nil || a.quiet {
		return err
	}

	for _, warning := range summary.Warnings() {
		a.printDiagnostic("warning: %s", human.OneLine(warning))
	}
	return a.print("%s", summary.Text(out))
}
