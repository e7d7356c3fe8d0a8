// Package export writes a corpus in other tools' formats. An exported file can span shards, so each worker takes
// a whole subset, and streams it record by record.
package export

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// Format is an output format. Its methods are called concurrently, for different subsets.
type Format interface {
	// Refuses returns the reason why the format cannot express a subset that starts with this shard and this
	// record, or "" if it can.
	Refuses(first corpus.File, r *unified.Record) string
	// Write stages the files of one subset.
	Write(ctx context.Context, s *Subset) error
}

// Job says what to export, and where to.
type Job struct {
	Corpus *corpus.Corpus
	// Shards are the selected shards, in the order in which Corpus.Shards returns them.
	Shards []corpus.File
	Format Format
	// Name is the name of the format, for messages.
	Name string
	// Folder receives the staged files. The caller claims it before Run, and finishes it afterwards.
	Folder *publish.Folder
	// Workers limits how many subsets are written at a time; 0 means one for each CPU.
	Workers int
	// Meter counts the bytes of the shards that have been read. Run starts it. It may be nil.
	Meter *progress.Meter
}

// Result says what a job staged.
type Result struct {
	// Files are the manifest's entries, sorted by path. A file without rows is left out, so there may be none.
	Files []corpus.File
	// Counts has the counts of each shard that was read, for census.Sum.
	Counts []stats.Split
	// Examples counts the rows that are examples.
	Examples int64
	// Omitted counts the examples that the format has no row for.
	Omitted int64
}

// Run stages the job's files. If the format cannot express some subset, it returns a usage error before it writes
// anything.
func Run(ctx context.Context, job Job) (Result, error) {
	subsets := groupBySubset(job)
	if err := checkExpressible(ctx, job, subsets); err != nil {
		return Result{}, err
	}

	var totalBytes int64
	for _, shard := range job.Shards {
		totalBytes += shard.Bytes
	}
	job.Meter.Start(totalBytes)
	if err := parallel.Each(ctx, job.Workers, subsets, job.Format.Write); err != nil {
		return Result{}, err
	}

	result := mergeResults(subsets)
	return result, checkDistinctPaths(result.Files)
}

func groupBySubset(job Job) []*Subset {
	sameSubset := func(a, b corpus.File) bool { return a.Dataset == b.Dataset && a.Subset == b.Subset }
	var subsets []*Subset
	for _, shards := range groupAdjacent(job.Shards, sameSubset) {
		subsets = append(subsets, &Subset{
			corpus:  job.Corpus,
			dataset: shards[0].Dataset,
			name:    shards[0].Subset,
			shards:  shards,
			folder:  job.Folder,
			meter:   job.Meter,
		})
	}
	return subsets
}

// groupAdjacent cuts the shards into runs of neighbours that belong together.
func groupAdjacent(shards []corpus.File, together func(a, b corpus.File) bool) [][]corpus.File {
	var groups [][]corpus.File
	for len(shards) > 0 {
		end := 1
		for end < len(shards) && together(shards[0], shards[end]) {
			end++
		}
		groups = append(groups, shards[:end])
		shards = shards[end:]
	}
	return groups
}

// checkExpressible asks the format about the first record of each subset.
func checkExpressible(ctx context.Context, job Job, subsets []*Subset) error {
	reasons, err := parallel.Map(ctx, job.Workers, subsets, job.refusal)
	if err != nil {
		return err
	}

	var refused []string
	for i, s := range subsets {
		if reasons[i] != "" {
			refused = append(refused, s.pattern()+": "+reasons[i])
		}
	}
	if len(refused) == 0 {
		return nil
	}

	advice := ""
	if patterns := expressiblePatterns(subsets, reasons); len(patterns) > 0 {
		advice = "\nFor what " + job.Name + " can express, pass --select " + strings.Join(patterns, ",")
	}
	return fault.Usagef("the format %s cannot express\n  %s\nThe formats seq, chat, parlai, cams and text can.%s",
		job.Name, strings.Join(refused, "\n  "), advice)
}

// refusal returns the reason why the format cannot express the subset, or "". It reads only the first record.
func (job Job) refusal(ctx context.Context, s *Subset) (string, error) {
	first := s.shards[0]
	for r, err := range job.Corpus.Read(ctx, first) {
		if err != nil {
			return "", err
		}
		return job.Format.Refuses(first, r), nil
	}
	return "", nil
}

// expressiblePatterns returns patterns for --select that take the subsets whose reason is "". A dataset in which
// no subset is refused is named as a whole.
func expressiblePatterns(subsets []*Subset, reasons []string) []string {
	hasRefusal := map[string]bool{}
	for i, s := range subsets {
		if reasons[i] != "" {
			hasRefusal[s.dataset] = true
		}
	}

	var patterns []string
	for i, s := range subsets {
		switch {
		case !hasRefusal[s.dataset]:
			patterns = append(patterns, s.dataset)
		case reasons[i] == "":
			patterns = append(patterns, s.pattern())
		}
	}
	return slices.Compact(patterns)
}

func mergeResults(subsets []*Subset) Result {
	var sum Result
	for _, s := range subsets {
		sum.Files = append(sum.Files, s.result.Files...)
		sum.Counts = append(sum.Counts, s.result.Counts...)
		sum.Examples += s.result.Examples
		sum.Omitted += s.result.Omitted
	}
	slices.SortFunc(sum.Files, func(a, b corpus.File) int { return cmp.Compare(a.Path, b.Path) })
	return sum
}

// checkDistinctPaths refuses two files on one path, of which one has overwritten the other. CAMS, for example, gives
// the subsets a/b_c and a_b/c the same names. The files must be sorted by path.
func checkDistinctPaths(files []corpus.File) error {
	for i := 1; i < len(files); i++ {
		previous := files[i-1]
		file := files[i]
		if previous.Path == file.Path {
			return fault.Usagef("%s/%s and %s/%s would both be written to %s; select one at a time",
				previous.Dataset, previous.Subset, file.Dataset, file.Subset, file.Path)
		}
	}
	return nil
}
