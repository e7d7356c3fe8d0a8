package pipeline

import (
	"context"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/columns"
	"github.com/babizoo/babizoo/internal/words"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// stages returns what this job does with each record. Each stage fills its own fields of the receipt.
func (j *job) stages(p part, r *receipt) []stage {
	stages := []stage{func(_ context.Context, records iter.Seq[*unified.Record]) error {
		for record := range records {
			if r.counts.Add(record); p.needs[roleKnowledge] != nil {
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
				return writeRows(ctx, out, j.Format, func(write func(*unified.Record) error) error {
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
		stages = append(stages, func(ctx context.Context, records iter.Seq[*unified.Record]) (err error) {
			r.sequences, err = j.put(ctx, p.entry(corpus.KindSequences, "parquet"), func(out io.Writer) (int64, error) {
				return writeRows(ctx, out, "parquet", func(write func(*linearize.Example) error) error {
					return j.eachExample(records, write)
				})
			})
			return err
		})
	}
	return stages
}

func (j *job) eachExample(records iter.Seq[*unified.Record], write func(*linearize.Example) error) error {
	row := new(linearize.Example)
	for record := range records {
		for example, err := range j.linearizer.Examples(record) {
			if *row = example; err == nil {
				err = write(row)
			}
			if err != nil {
				return about(record, err)
			}
		}
	}
	return nil
}

// writeRows writes the rows that produce gives, and counts them.
func writeRows[T any](ctx context.Context, out io.Writer, format string, produce func(write func(*T) error) error) (rows int64, err error) {
	var write func(*T) error
	finish := func() error { return nil }
	if format == "jsonl" {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		write = func(row *T) error { return encoder.Encode(row) }
	} else {
		w := columns.NewWriter[T](out)
		write, finish = w.Write, w.Close
	}
	err = produce(func(row *T) error {
		rows++
		return write(row)
	})
	if err == nil {
		err = ctx.Err() // rows also stop coming when another stage fails
	}
	if err == nil {
		err = finish()
	}
	return rows, err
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
