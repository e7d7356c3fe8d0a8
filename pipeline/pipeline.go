// Package pipeline turns source files into a corpus, and a corpus into training examples.
//
// Every job has three steps. The plan finds the inputs and cuts them into parts. Work streams each part
// through concurrent stages, and leaves its shards and a receipt. The commit merges the receipts in the
// parts' order and publishes the folder. The same inputs and options give the same bytes, at any number
// of workers. Plan, Work and Commit are those steps of Build, for other machines to share.
//
// A source, a corpus or an output may be an s3:// URL, and a gs:// one in a program that imports
// gocloud.dev/blob/gcsblob.
//
// An error that is a *unified.Finding blames the data, and one that matches ErrUsage the arguments.
// After any other, or a crash, the output folder holds its earlier content or no manifest, and the same
// call finishes the job without redoing finished parts.
package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// ErrUsage matches, through errors.Is, each error of this module that blames the caller's arguments.
var ErrUsage = fault.ErrUsage

// Summary says what a job did.
type Summary struct {
	// Stats is of the records that were read and not rejected. Only Build takes all the figures; the
	// other jobs count records, turns, replies and examples.
	Stats *stats.Stats
	// Examples counts the examples that were written, or that Validate read in mixtures, and
	// Files the files that the manifest lists.
	Examples, Files int64
	// Budget counts what MaxTokens did to the examples.
	Budget linearize.Tally
	// Omitted counts the examples that are not replies, where a format of replies has no row for them.
	Omitted int64
	// Reused counts the parts that an interrupted run had finished, and that were not done again.
	Reused int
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
	More int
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
	j, err := newBuild(o)
	if err != nil {
		return Summary{}, err
	}
	return j.run(ctx, sources, out)
}

func newBuild(o Options) (*job, error) {
	linearizer, err := linearize.New(linearize.Options{})
	return &job{Options: o, kind: kindCorpus, writesRecords: true, linearizer: linearizer}, err
}

// Convert is Build without the sequences and the statistics.
func Convert(ctx context.Context, sources []string, out string, o Options) (Summary, error) {
	j := &job{Options: o, kind: kindCorpus, writesRecords: true}
	return j.run(ctx, sources, out)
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
	validation    *validation           // set if validating
	program       string
	validating    bool
	shared        bool // other processes do the parts

	store  store.Store
	out    string
	folder *publish.Folder // nil when validating
	spool  string
	meter  meter
}

func (j *job) run(ctx context.Context, sources []string, out string) (_ Summary, err error) {
	if err := j.claim(ctx, sources, out); err != nil {
		return Summary{}, err
	}
	defer func() { j.release(ctx, err) }()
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
	j.out, j.program = filepath.ToSlash(out), programStamp(ctx)
	if j.folder, err = publish.Claim(ctx, j.store, j.out, j.kind, inputs); err != nil {
		return err
	}
	j.spool = j.folder.Spool()
	err = j.store.Delete(ctx, j.planFile()) // an earlier plan ends with its spool
	if err == nil && store.IsURL(j.out) && !j.shared {
		j.spool, err = os.MkdirTemp("", "babizoo-")
		j.spool = filepath.ToSlash(j.spool)
	}
	if err != nil {
		j.folder.Release(ctx, true)
	}
	return err
}

// release keeps the finished parts if the same command could finish the job.
func (j *job) release(ctx context.Context, err error) {
	if j.spool != j.folder.Spool() {
		os.RemoveAll(j.spool)
	}
	_, ofData := errors.AsType[*unified.Finding](err)
	j.folder.Release(ctx, err != nil && !ofData && !errors.Is(err, ErrUsage))
}
