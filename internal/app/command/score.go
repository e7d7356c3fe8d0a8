package command

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/score"
)

func (a *app) scoreCommand() *cobra.Command {
	o := score.Options{Stdin: a.stdin}
	var format string
	cmd := &cobra.Command{
		Use:   "score CORPUS PREDICTIONS.jsonl",
		Short: "Print a model's accuracy",
		Long: `Judge predictions by each example's answer_kind. A row names an example of the corpus's sequences, and has a
string or a ranked list:

  {"id": "babi/en-qa1/test/0/MRC/0", "prediction": "kitchen"}

Within a split that has predictions, a missing one is wrong. An unknown or repeated id is an error.`,
		Example: "  babizoo score my-corpus predictions.jsonl\n  babizoo score my-corpus ranked.jsonl --hits 1,100 --format json",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := score.File(cmd.Context(), args[0], args[1], o)
			if err != nil {
				return err
			}
			if format == "table" {
				return a.print("%s", report)
			}
			return a.printJSON(report)
		},
	}
	addSelection(cmd, &o.Selection)
	addWorkers(cmd, &o.Workers)
	addChoice(cmd, &format, "format", "how to print the figures", "table", "json")
	cmd.Flags().IntSliceVar(&o.Hits, "hits", []int{1, 5, 10, 100}, "for ranked lists, report hits at each `k`")
	return cmd
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
