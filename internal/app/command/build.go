package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/pipeline"
)

const aboutSources = "SRC is any mix of files, folders, archives (tar, zip, gzip, zstd, bzip2), corpora, and - for standard\n" +
	"input. Files are told by name and by content. On an error nothing is published, and an earlier corpus in\n" +
	"OUT stays as it was. SRC and OUT may be s3:// or gs:// URLs."

func (a *app) buildCommand() *cobra.Command {
	cmd, _ := a.corpusCommand(pipeline.Build, &cobra.Command{
		Use:   "build SRC... -o OUT",
		Short: "Write records, sequences and statistics in one pass",
		Long:  "Write the sources' records and resources, their training sequences and their statistics.\n\n" + aboutSources,
		Example: "  babizoo build babi.tar.gz dialog_babi.tar.gz -o my-corpus\n" +
			"  babizoo build data --select 'babi/en-10k-*' --split train -o my-corpus\n" +
			"  babizoo build chats.txt --dataset fbdialog --as-split train -o my-corpus\n" +
			"  babizoo build wikimovies.tar.gz --knowledge kb -o my-corpus",
	})
	return cmd
}

func (a *app) convertCommand() *cobra.Command {
	cmd, o := a.corpusCommand(pipeline.Convert, &cobra.Command{
		Use:     "convert SRC... -o OUT",
		Short:   "Write records only, as Parquet or JSONL",
		Long:    "Write the sources' records and resources.\n\n" + aboutSources,
		Example: "  babizoo convert cbt.tar.gz -o my-corpus\n  babizoo convert my-corpus --format jsonl -o corpus-jsonl",
	})
	addChoice(cmd, &o.Format, "format", "the records' format", "parquet", "jsonl")
	return cmd
}

type corpusJob func(ctx context.Context, sources []string, out string, o pipeline.Options) (pipeline.Summary, error)

func (a *app) corpusCommand(run corpusJob, cmd *cobra.Command) (*cobra.Command, *pipeline.Options) {
	return cmd, a.addSources(cmd, func(sources []string, out string, o pipeline.Options) error {
		return a.report(out, func(progress func(pipeline.Progress)) (pipeline.Summary, error) {
			o.Progress = progress
			return run(cmd.Context(), sources, out, o)
		})
	})
}

// addSources gives a command the arguments and the flags of build.
func (a *app) addSources(cmd *cobra.Command, run func(sources []string, out string, o pipeline.Options) error) *pipeline.Options {
	o := &pipeline.Options{Adapters: a.adapters, Stdin: a.stdin}
	var out, onError string
	addOutput(cmd, &out)
	addReading(cmd, o)
	addChoice(cmd, &onError, "on-error", "stop at a faulty record, or leave it out and list it in rejects.jsonl", "stop", "skip")
	addChoice(cmd, &o.Knowledge, "knowledge", "attach to each movie question what this source says about the names in it", "", "kb", "wiki", "ie")
	cmd.Flags().StringVar(&o.KnowledgeFile, "knowledge-file", "", "take that source from this `file`")
	cmd.Flags().IntVar(&o.KnowledgeLimit, "knowledge-limit", 0, "attach at most `N` facts to a question (default 50)")
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = func(_ *cobra.Command, sources []string) error {
		o.SkipErrors = onError == "skip"
		return run(sources, out, *o)
	}
	return o
}

func (a *app) demoCommand() *cobra.Command {
	var out string
	o := pipeline.Options{Adapters: demo.Relabel(a.adapters)}
	cmd := &cobra.Command{
		Use:     "demo",
		Short:   "Build a corpus from a small built-in sample",
		Long:    "Run build on a built-in sample of every dataset, and print its tables. The sample is invented.",
		Example: "  babizoo demo\n  babizoo demo -o sample",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if o.Stdin, err = demo.Archive(); err != nil {
				return err
			}
			summary, err := pipeline.Build(cmd.Context(), []string{"-"}, out, o)
			if err != nil || a.quiet {
				return err
			}
			if err := summary.Stats.Write(a.stdout, "table"); err != nil {
				return err
			}
			if err := a.print("\n"); err != nil {
				return err
			}
			if err := a.summarize(out, summary); err != nil {
				return err
			}
			return a.print("The sample is invented, and holds none of the real data. Next, try:\n  babizoo show %s --select dialog_babi\n", out)
		},
	}
	cmd.Flags().StringVarP(&out, "output", "o", "demo-corpus", "the `folder` to write")
	addWorkers(cmd, &o.Workers)
	return cmd
}
