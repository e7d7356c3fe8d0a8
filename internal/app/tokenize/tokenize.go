// Package tokenize turns the rows of a mixture, or of sequences, into the token ids and labels that a trainer reads.
//
// The source's shards are grouped into parts (parts.go), which other processes can do. Within a part, one goroutine
// reads batches of rows (source.go), and several encode them (encode.go). Another takes the results in order, packs
// them (pack.go) and writes them (write.go). So the bytes depend on neither the number of workers nor that of machines.
package tokenize

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/tokenized"
)

// The values of Options.Loss.
const (
	LossReplies = "replies"
	LossAll     = "all"
)

// maxPack is more than the context of any model.
const maxPack = 1 << 24

// Options are the choices for Run. The command's help describes each.
type Options struct {
	Tokenizer    string
	ChatTemplate string
	// Format and Loss may be "" for their defaults.
	Format  string
	Loss    string
	Seq2Seq bool
	Pack    int

	Workers int
	WorkDir string
	// PartBytes is 0, but in tests.
	PartBytes int64
	// Progress, if set, is told how many examples are done.
	Progress func(done, total int64)
}

// complete fills in the defaults, and refuses options that do not go together.
func (o *Options) complete() error {
	o.Format = cmp.Or(o.Format, tokenized.Parquet)
	isMegatron := o.Format == tokenized.Megatron
	switch {
	case tokens.IsBuiltIn(o.Tokenizer):
		return fault.Usagef("--tokenizer must be a model's folder or its tokenizer.json; built-in ones only count")
	case o.Pack < 0 || o.Pack > maxPack:
		return fault.Usagef("--pack must be between 1 and %d", maxPack)
	case o.Workers < 0:
		return fault.Usagef("the number of workers cannot be negative")
	case isMegatron && o.Loss == LossReplies:
		return fault.Usagef("the format megatron has no labels, so all tokens take loss; leave out --loss")
	case o.Seq2Seq && (isMegatron || o.Pack > 0 || o.Loss == LossAll):
		return fault.Usagef("--seq2seq writes two sequences for each example, " +
			"so it goes with none of --pack, --loss all and --format megatron")
	case isMegatron:
		o.Loss = LossAll
	}
	o.Loss = cmp.Or(o.Loss, LossReplies)
	return nil
}

// job is one call of Run, Plan or Work.
type job struct {
	Options
	source *source
	model  *pretrained.Model
	folder *publish.Folder

	// examples is how many the job has to do, and examplesDone how many it has done.
	examples     int64
	examplesDone int64

	summary Summary
	files   []corpus.File
}

// Run tokenizes the folder at location into the folder out.
func Run(ctx context.Context, location, out string, o Options) (*Summary, error) {
	j, err := newJob(ctx, location, o)
	if err != nil {
		return nil, err
	}
	if j.folder, err = publish.Claim(ctx, j.target(out)); err != nil {
		return nil, err
	}
	err = j.run(ctx)
	j.folder.Release(ctx)
	j.summary.FolderWarnings = j.folder.Warnings()
	return &j.summary, err
}

// newJob returns a job that has no folder yet.
func newJob(ctx context.Context, location string, o Options) (*job, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	j := &job{Options: o, summary: Summary{pack: o.Pack}}
	var err error
	if j.source, err = openSource(ctx, location); err != nil {
		return nil, err
	}
	if j.model, err = pretrained.Load(ctx, o.Tokenizer, o.ChatTemplate); err != nil {
		return nil, err
	}
	j.examples = countRows(j.source.shards)
	return j, j.checkFit()
}

func (j *job) target(out string) publish.Target {
	inputs := append(j.model.Locations(), j.source.location)
	return publish.Target{Name: out, Kind: layout.KindTokens, Inputs: inputs, WorkDir: j.WorkDir}
}

func (j *job) countDone(examples int64) {
	j.examplesDone += examples
	if j.Progress != nil {
		j.Progress(j.examplesDone, j.examples)
	}
}

// checkFit refuses a model or an option that does not suit the source's format.
func (j *job) checkFit() error {
	if j.source.format == formatSeq {
		if j.ChatTemplate != "" {
			return fault.Usagef("%s holds the format seq, which takes no --chat-template", j.source.location)
		}
		return j.model.CheckEnding()
	}

	if j.Seq2Seq {
		return fault.Usagef("--seq2seq needs the format seq, but %s holds the format %s",
			j.source.location, j.source.format)
	}
	err := j.model.CheckTemplate()
	if errors.Is(err, pretrained.ErrNoTemplate) {
		return fault.Usagef("%s has no chat template, which the format %s needs; "+
			"give one with --chat-template, or make the rows in the format seq", j.Tokenizer, j.source.format)
	}
	return err
}

func (j *job) settings() tokenized.Settings {
	return tokenized.Settings{
		Format:         j.Format,
		VocabularySize: j.model.Tokenizer.Size(),
		Pack:           j.Pack,
		IsSeq2Seq:      j.Seq2Seq,
	}
}

func (j *job) run(ctx context.Context) error {
	writeSplit := j.writeParquetSplit
	if j.Format == tokenized.Megatron {
		writeSplit = j.writeMegatronSplit
	}
	for _, split := range j.source.splits() {
		if err := writeSplit(ctx, j.partsOf(split)); err != nil {
			return err
		}
	}

	// The copy lets show print the rows as text, wherever the folder goes.
	entry := corpus.File{Path: pretrained.TokenizerFile, Kind: layout.FileTokenizer}
	copied, err := j.folder.Stage(ctx, entry, func(out io.Writer) (int64, error) {
		_, err := out.Write(j.model.Text)
		return 0, err
	})
	if err != nil {
		return err
	}
	j.files = append(j.files, copied)
	return j.folder.Finish(ctx, j.manifest(), &publish.Card{Details: j.describe()})
}

func (j *job) manifestOptions() map[string]string {
	options := j.settings().Options()
	options["loss"] = j.Loss
	maps.Copy(options, j.model.Options())
	return options
}

func (j *job) manifest() *corpus.Manifest {
	m := publish.NewManifest(layout.KindTokens, j.manifestOptions())
	m.Counts = j.summary.totals().Counts()
	m.Counts["spelt_special_tokens"] = j.summary.notes.SpeltTokens
	m.Counts["unknown_tokens"] = j.summary.notes.UnknownTokens
	m.Datasets = j.source.Manifest.Datasets
	m.Files = j.files
	publish.SetLocales(m.Files, j.source.Manifest.Files)
	m.Inputs = []corpus.Input{j.source.asInput}
	for _, file := range j.model.Files {
		input := corpus.Input{Name: path.Base(file.Location), Bytes: file.Bytes, SHA256: file.SHA256}
		m.Inputs = append(m.Inputs, input)
	}
	return m
}
