// Package pipeline turns source files into a corpus, and a corpus into training examples.
//
// Every job has three steps. The plan finds the inputs and cuts them into parts. Work streams each part
// through concurrent stages, and leaves its shards and a receipt. The commit merges the receipts in the
// parts' order and publishes the folder. The same inputs and options give the same bytes, at any number
// of workers.
//
// An error that is a *unified.Finding blames the data, and one that matches ErrUsage the arguments.
// After any error the output folder is as it was, or is finished by the next run.
package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/internal/publish"
	"github.com/babizoo/babizoo/internal/store"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// ErrUsage matches, through errors.Is, each error of this module that blames the caller's arguments.
var ErrUsage = fault.ErrUsage

// Summary says what a job did.
type Summary struct {
	// Stats counts the records that were read and not rejected.
	Stats *stats.Stats
	// Examples counts the examples that were written, and Files the files that the manifest lists.
	Examples, Files int64
	// Budget counts what MaxTokens did to the examples.
	Budget linearize.Tally
	// Omitted counts the examples that are not replies, where a format of replies has no row for them.
	Omitted int64
	// Resources counts the lists, knowledge bases and texts.
	Resources int
	// Rejected counts the records that were left out under SkipErrors.
	Rejected int
	Ignored  []Ignored
	// Findings are the warnings and, from Validate, the errors, in the order of the files.
	Findings []Reported
	// Knowledge has an entry for each split to whose questions knowledge was attached.
	Knowledge []Coverage
}

// Ignored is a file that was not read.
type Ignored struct {
	File, Reason string
}

// Reported is a finding. Only Validate lists them all; the other jobs list the first few of each rule
// in each file, and the last of those counts the rest.
type Reported struct {
	unified.Finding
	More int `json:"-"`
}

// Coverage says how well the attached knowledge serves a split.
type Coverage struct {
	Dataset, Subset, Split string
	// Answered counts the Questions among whose Facts a gold answer stands.
	Questions, Facts, Answered int64
}

// Progress is how far a job is, in bytes of input. Total is 0 while the inputs are being found.
type Progress struct {
	Done, Total int64
}

// Build reads the sources, which are files, folders, archives, corpora or "-" for Options.Stdin, and
// writes their records, resources, sequences and statistics to the folder out.
func Build(ctx context.Context, sources []string, out string, o Options) (Summary, error) {
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return Summary{}, err
	}
	j := &job{Options: o, kind: kindCorpus, writesRecords: true, linearizer: linearizer}
	return j.run(ctx, sources, out)
}

// Convert is Build without the sequences and the statistics.
func Convert(ctx context.Context, sources []string, out string, o Options) (Summary, error) {
	j := &job{Options: o, kind: kindCorpus, writesRecords: true}
	return j.run(ctx, sources, out)
}

// Validate reads the sources as Build does, and keeps nothing. What is wrong with the data is in the
// summary's findings, not in the error.
func Validate(ctx context.Context, sources []string, o Options) (Summary, error) {
	scratch, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(scratch)
	j := &job{Options: o, validating: true, spool: filepath.ToSlash(scratch)}
	if j.linearizer, err = linearize.New(linearize.Options{}); err != nil {
		return Summary{}, err
	}
	if err := j.prepare(sources); err != nil {
		return Summary{}, err
	}
	p, receipts, err := j.planAndWork(ctx, sources)
	if err != nil {
		return Summary{}, err
	}
	return j.summarize(p, receipts), nil
}

// The kinds of output folder. Each other format of Linearize is a kind of its own.
const (
	kindCorpus    = "corpus"
	kindSequences = "sequences"
)

// job is one call of an exported function.
type job struct {
	Options
	kind          string
	writesRecords bool
	linearizer    *linearize.Linearizer // nil if no examples are made
	examples      LinearizeOptions      // zero in a build
	settings      map[string]string     // those options, for the manifest
	validating    bool

	store  store.Store
	out    string
	folder *publish.Folder // nil when validating
	spool  string
	meter  meter
}

func (j *job) run(ctx context.Context, sources []string, out string) (Summary, error) {
	if err := j.claim(ctx, sources, out); err != nil {
		return Summary{}, err
	}
	defer j.folder.Release(ctx)
	p, receipts, err := j.planAndWork(ctx, sources)
	if err != nil {
		return Summary{}, err
	}
	return j.commit(ctx, p, receipts)
}

func (j *job) claim(ctx context.Context, sources []string, out string) (err error) {
	if err := j.prepare(sources); err != nil {
		return err
	}
	var inputs []string
	for _, name := range append([]string{j.Entities, j.KnowledgeFile}, sources...) {
		if name != "" && name != "-" {
			inputs = append(inputs, name)
		}
	}
	j.out = filepath.ToSlash(out)
	if j.folder, err = publish.Claim(ctx, j.store, j.out, j.kind, inputs); err == nil {
		j.spool = j.folder.Work("spool")
	}
	return err
}
