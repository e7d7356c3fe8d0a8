// Package export writes a corpus in other tools' formats. Each format writes one subset at a time,
// record by record.
package export

import (
	"context"
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Format writes subsets, several at the same time.
type Format interface {
	// Refuses says why the format cannot express a subset that starts with this shard and record, or "".
	Refuses(first corpus.File, r *unified.Record) string
	Write(ctx context.Context, s *Subset) error
}

// Subset is the selected shards of one subset, with the means to read them and to write files.
type Subset struct {
	Corpus *corpus.Corpus
	Shards []corpus.File
	// Records reads shards, and counts that as progress.
	Records func(shards ...corpus.File) iter.Seq2[*unified.Record, error]
	// Put writes a file. fill returns its rows; a file without any is not kept.
	Put func(entry corpus.File, fill func(io.Writer) (int64, error)) error

	// Examples counts the rows that are examples, and Omitted the examples that got no row.
	Examples, Omitted int64
}

// splits yields the shards of each split.
func (s *Subset) splits() iter.Seq[[]corpus.File] {
	return func(yield func([]corpus.File) bool) {
		for start, end := 0, 1; start < len(s.Shards); end++ {
			if end == len(s.Shards) || s.Shards[end].Split != s.Shards[start].Split {
				if !yield(s.Shards[start:end]) {
					return
				}
				start = end
			}
		}
	}
}

// everySplit reads the subset's records in all splits, selected or not.
func (s *Subset) everySplit(ctx context.Context) iter.Seq2[*unified.Record, error] {
	return s.Corpus.Records(ctx, corpus.Selection{Patterns: []string{s.Shards[0].Dataset + "/" + s.Shards[0].Subset}})
}

func entry(shard corpus.File, kind corpus.FileKind, path string) corpus.File {
	return corpus.File{Path: path, Kind: kind, Dataset: shard.Dataset, Subset: shard.Subset, Split: shard.Split}
}

// each calls visit for the records, until one fails.
func each(records iter.Seq2[*unified.Record, error], visit func(*unified.Record) error) error {
	for r, err := range records {
		if err == nil {
			err = visit(r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func countExamples(r *unified.Record) int64 {
	count := len(r.Tasks)
	for i := range r.Dialog {
		count += len(r.Dialog[i].Tasks)
	}
	return int64(count)
}

func knowledgeLines(r *unified.Record) []string {
	if texts := dialog.KnowledgeText(r); texts != nil {
		return strings.Split(strings.Join(texts, "\n"), "\n")
	}
	return nil
}

// exchanges yields the index of each gold reply, with those of the turns since the one before it. In a
// lesson, only statements and the question lead to a reply: feedback and wrong answers do not.
func exchanges(r *unified.Record) iter.Seq2[int, []int] {
	return func(yield func(reply int, before []int) bool) {
		taught := dialog.Taught(r.Dialog)
		var before []int
		for i := range r.Dialog {
			switch turn := &r.Dialog[i]; {
			case dialog.ReplyTask(turn) != "":
				if !yield(i, before) {
					return
				}
				before = nil
			case !taught || turn.Has(unified.Narrator) || i+1 < len(r.Dialog) && dialog.ReplyTask(&r.Dialog[i+1]) != "":
				before = append(before, i)
			}
		}
	}
}
