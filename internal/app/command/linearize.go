package command

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func (a *app) linearizeCommand() *cobra.Command {
	o := pipeline.LinearizeOptions{Adapters: a.adapters}
	var out, template string
	var tasks []string
	cmd := &cobra.Command{
		Use:   "linearize CORPUS -o OUT",
		Short: "Write a corpus as training examples, or in another tool's format",
		Long: `Write a corpus in one of these formats:

  seq      a row of prompt and completion for each example
  chat     a row of messages for each example, for TRL and OpenAI-style trainers
  memnet   facts, question and answer index for each reply, for memory networks
  cams     the JSON of the public CAMS converter
  text     that converter's plain text
  parlai   ParlAI's text format
  source   each file of records as it was read`,
		Example: "  babizoo linearize my-corpus -o sequences\n" +
			"  babizoo linearize my-corpus --select dialog_babi --task DST,SF -o states\n" +
			"  babizoo linearize my-corpus --format chat --jsonl --max-tokens 512 --tokenizer o200k_base -o chats\n" +
			"  babizoo linearize my-corpus --format memnet --select dialog_babi/task5 -o memories",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, task := range tasks {
				o.Tasks = append(o.Tasks, unified.Task(task))
			}
			if o.Template, err = readTemplate(cmd.Context(), template); err != nil {
				return err
			}
			if cmd.Flags().Changed("max-tokens") && o.MaxTokens == 0 {
				return fault.Usagef("--max-tokens must be above 0")
			}
			return a.report(out, func(progress func(pipeline.Progress)) (pipeline.Summary, error) {
				o.Progress = progress
				return pipeline.Linearize(cmd.Context(), args[0], out, o)
			})
		},
	}
	addOutput(cmd, &out)
	addSelection(cmd, &o.Selection)
	addWorkers(cmd, &o.Workers)
	addChoice(cmd, &o.Format, "format", "what to write", pipeline.Formats()...)
	addChoice(cmd, &o.Tokenizer, "tokenizer", "what --max-tokens counts (default words)", append([]string{""}, tokens.Names()...)...)
	flags := cmd.Flags()
	flags.StringSliceVar(&tasks, "task", nil, "only examples of these `families`, such as MRC,DST")
	flags.StringVar(&template, "template", "", "word the prompts by this Go text/template `file`")
	flags.IntVar(&o.MaxTokens, "max-tokens", 0, "drop the oldest context until prompt and completion fit in `N` tokens")
	flags.BoolVar(&o.JSONL, "jsonl", false, "write JSONL in place of Parquet")
	flags.BoolVar(&o.PromptCompletion, "prompt-completion", false, "chat: write prompt and completion in place of messages")
	flags.BoolVar(&o.UtteranceOnly, "utterance-only", false, "text: leave the speakers out")
	return cmd
}

func readTemplate(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	text, err := store.ReadFile(ctx, store.Any(), name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(string(text)) == "" {
		return "", fault.Usagef("the template %s is missing or empty", name)
	}
	return string(text), err
}
