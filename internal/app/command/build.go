package command

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/babizoo/babizoo/pipeline"
)

const inputsHelp = "" +
	"SRC is any mix of files, folders, archives (tar, zip, 7z, gzip, zstd, bzip2), corpora, and - for\n" +
	"standard input. Files are told by name and by content, your own chats and tables too. A babizoo.yaml\n" +
	"beside them gives their name, licence and columns. On an error nothing is published, and an earlier\n" +
	"corpus in OUT stays as it was. SRC and OUT may be s3:// or gs:// URLs."

const buildExamples = `  babizoo build babi.tar.gz dialog_babi.tar.gz -o my-corpus
  babizoo build data --select 'babi/en-10k-*' --split train -o my-corpus
  babizoo build chats.jsonl faq.csv --as-split train -o my-corpus
  babizoo build wikimovies.tar.gz --knowledge kb -o my-corpus`

func (a *app) buildCommand() *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:   "build SRC... -o OUT",
		Short: "Write records, sequences and statistics in one pass",
		Long: "Write the sources' records and resources, their training sequences and their statistics.\n\n" +
			inputsHelp,
		Example: buildExamples,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			return a.writeCorpus(cmd.Context(), pipeline.Build, inputs, f)
		},
	}
	addBuildFlags(cmd, &f)
	return cmd
}

const convertExamples = `  babizoo convert cbt.tar.gz -o my-corpus
  babizoo convert my-corpus --format jsonl -o corpus-jsonl`

func (a *app) convertCommand() *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:     "convert SRC... -o OUT",
		Short:   "Write records only, as Parquet or JSONL",
		Long:    "Write the sources' records and resources.\n\n" + inputsHelp,
		Example: convertExamples,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, inputs []string) error {
			return a.writeCorpus(cmd.Context(), pipeline.Convert, inputs, f)
		},
	}
	addBuildFlags(cmd, &f)
	addChoiceFlag(cmd, &f.options.Format, "format", "the records' format", "parquet", "jsonl")
	return cmd
}

// buildFlags are the flags of build, convert and plan.
type buildFlags struct {
	options pipeline.Options
	out     string
	onError string
}

func addBuildFlags(cmd *cobra.Command, f *buildFlags) {
	addOutputFlag(cmd, &f.out)
	addWorkDirFlag(cmd, &f.options.WorkDir)
	addInputFlags(cmd, &f.options)
	addChoiceFlag(cmd, &f.onError, "on-error",
		"stop at a faulty record, or leave it out and list it in rejects.jsonl", "stop", "skip")
	addOptionalChoiceFlag(cmd, &f.options.Knowledge, "knowledge",
		"attach to each movie question what this source says about the names in it", "kb", "wiki", "ie")

	flags := cmd.Flags()
	flags.StringVar(&f.options.KnowledgeFile, "knowledge-file", "", "take that source from this `file`")
	flags.IntVar(&f.options.KnowledgeLimit, "knowledge-limit", 0, "attach at most `N` facts to a question (default 50)")
}

// buildOptions returns the pipeline's options for the flags.
func (a *app) buildOptions(f buildFlags) pipeline.Options {
	o := f.options
	o.Adapters = a.adapters
	o.Stdin = a.stdin
	o.SkipErrors = f.onError == "skip"
	return o
}

// corpusJob is pipeline.Build or pipeline.Convert.
type corpusJob func(ctx context.Context, inputs []string, out string, o pipeline.Options) (pipeline.Summary, error)

func (a *app) writeCorpus(ctx context.Context, job corpusJob, inputs []string, f buildFlags) error {
	progress := a.startProgress("reading", unitBytes)
	o := a.buildOptions(f)
	o.Progress = pipelineProgress(progress)
	summary, err := job(ctx, inputs, f.out, o)
	progress.Finish()
	if err != nil {
		return err
	}
	return a.printSummary(f.out, summary)
}
