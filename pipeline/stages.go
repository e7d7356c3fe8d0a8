package pipeline

import (
	"context"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/unified"
)

// stages returns what this job does with each record. Each stage fills its own fields of the receipt.
func (j *job) stages(p part, r *receipt) []stage {
	stages := []stage{func(_ context.Context, records iter.Seq[*unified.Record]) error {
		for record := range records {
			if census.Count(&r.counts, record); p.needs[roleKnowledge] != nil {
				r.coverage.add(record, j.Knowledge == "kb")
			}
		}
		return nil
	}}
	if j.writesRecords {
		stages = append(stages, func(ctx context.Context, records iter.Seq[*unified.Record]) (err error) {
			entry := p.entry(corpus.KindRecords, j.Format)
			entry.Uses = p.uses()
			r.shard, err = j.put(ctx, entry, func(out io.Writer) (int64, error) {
				return table.WriteRows(ctx, out, j.Format, func(write func(*unified.Record) error) error {
					for record := range records {
						if err := write(record); err != nil {
							return err
						}
					}
					return nil
				})
			})
			return err
		})
	}
	if j.linearizer != nil && !j.validating {
		stages = append(stages, func(ctx context.Context, records iter.Seq[*unified.Record]) error {
			return j.writeSequences(ctx, p, r, records)
		})
	}
	return stages
}

// writeSequences is the stage of the examples. In a build it takes the census too, which needs them.
func (j *job) writeSequences(ctx context.Context, p part, r *receipt, records iter.Seq[*unified.Record]) (err error) {
	linearizer, format := j.linearizer.WithTally(&r.budget), j.examples.tableFormat()
	examples := linearizer.Examples
	var counter *census.Counter
	if j.takesCensus() {
		counter = census.NewCounter(new(tokens.Counter), func(write func(io.Writer) error) error {
			f, err := j.folder.Scratch(ctx, p.entry("census", strconv.Itoa(len(r.census))).Path, write)
			r.census = append(r.census, f)
			return err
		})
		examples = func(r *unified.Record) iter.Seq2[linearize.Example, error] { return counter.Examples(linearizer, r) }
	}
	r.sequences, err = j.put(ctx, p.entry(corpus.KindSequences, format), func(out io.Writer) (int64, error) {
		if j.examples.Format == "chat" {
			return table.WriteRows(ctx, out, format, rowsOf(records, linearizer.Chats), j.examples.unusedColumns()...)
		}
		return table.WriteRows(ctx, out, format, rowsOf(records, examples))
	})
	if err == nil && counter != nil {
		err = counter.Flush()
	}
	return err
}

func (j *job) takesCensus() bool { return j.writesRecords && j.linearizer != nil }

// rowsOf returns a producer of the rows that each record gives.
func rowsOf[T any](records iter.Seq[*unified.Record], of func(*unified.Record) iter.Seq2[T, error]) func(func(*T) error) error {
	return func(write func(*T) error) error {
		row := new(T)
		for record := range records {
			for next, err := range of(record) {
				if *row = next; err == nil {
					err = write(row)
				}
				if err != nil {
					return about(record, err)
				}
			}
		}
		return nil
	}
}

// add counts a question. An answer is among facts of a KB if it is their subject or object, and among
// those of free text if it stands there as whole words.
func (c *Coverage) add(r *unified.Record, exact bool) {
	if r.Knowledge == nil {
		return
	}
	var texts []string
	if text := r.Knowledge.Text; text != nil && *text != "" {
		texts = strings.Split(*text, "\n")
		c.Facts += int64(len(texts))
	}
	for _, fact := range r.Knowledge.Graph {
		texts = append(texts, fact.Source, fact.Target)
		c.Facts++
	}
	c.Questions++
	if slices.ContainsFunc(r.Dialog[len(r.Dialog)-1].Answers, func(answer string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return text == answer || !exact && words.Next(text, answer, 0) >= 0 })
	}) {
		c.Answered++
	}
}
