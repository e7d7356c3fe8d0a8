package export

import (
	"context"
	"iter"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/progress"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// Subset is one worker's share of a job: the selected shards of one subset, and what has been written from them.
type Subset struct {
	corpus  *corpus.Corpus
	dataset string
	name    string
	shards  []corpus.File // never empty
	folder  *publish.Folder
	meter   *progress.Meter
	result  Result
}

// pattern returns the subset's name as --select takes it.
func (s *Subset) pattern() string { return s.dataset + "/" + s.name }

// splits returns the shards of each selected split.
func (s *Subset) splits() [][]corpus.File {
	return groupAdjacent(s.shards, func(a, b corpus.File) bool { return a.Split == b.Split })
}

// records yields the records of some of the subset's shards. It counts them for the result and the meter, so a
// format must read each shard through it exactly once. An error ends the sequence.
func (s *Subset) records(ctx context.Context, shards ...corpus.File) iter.Seq2[*unified.Record, error] {
	return func(yield func(*unified.Record, error) bool) {
		for _, shard := range shards {
			var counts stats.Split
			for r, err := range s.corpus.Read(ctx, shard) {
				if err != nil {
					yield(nil, err)
					return
				}
				census.Count(&counts, r)
				if !yield(r, nil) {
					return
				}
			}
			s.result.Counts = append(s.result.Counts, counts)
			s.meter.Add(shard.Bytes)
		}
	}
}

// recordsOfAllSplits yields the subset's records in every split, selected or not, without counting them.
func (s *Subset) recordsOfAllSplits(ctx context.Context) iter.Seq2[*unified.Record, error] {
	return s.corpus.Records(ctx, corpus.Selection{Patterns: []string{s.pattern()}})
}

// entry starts the manifest's entry for a file. The split is "" for a file that serves the whole subset.
func (s *Subset) entry(kind corpus.FileKind, split, path string) corpus.File {
	return corpus.File{Path: path, Kind: kind, Dataset: s.dataset, Subset: s.name, Split: split}
}

// finishFile closes a staged file, and adds it to the result.
func (s *Subset) finishFile(out *publish.Staging, rows int64) error {
	file, err := out.Finish(rows)
	if err != nil {
		return err
	}
	s.addFile(file)
	return nil
}

// addFile adds a finished file to the result, unless it has no rows.
func (s *Subset) addFile(file corpus.File) {
	if file.Rows > 0 {
		s.result.Files = append(s.result.Files, file)
	}
}
