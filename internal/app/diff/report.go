package diff

import (
	"context"
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/unified"
)

// Report is the outcome of Corpora. docs/diff.md describes its JSON.
type Report struct {
	Counts
	// Splits has those that differ.
	Splits []Split `json:"splits"`
	// Records has the first of the changed, then of the added, and then of the removed.
	Records   []Record   `json:"records"`
	Resources []Resource `json:"resources"`
}

// Counts counts records.
type Counts struct {
	Old     int64 `json:"old"`
	New     int64 `json:"new"`
	Added   int64 `json:"added"`
	Removed int64 `json:"removed"`
	Changed int64 `json:"changed"`
}

func (c Counts) differences() int64 {
	return c.Added + c.Removed + c.Changed
}

// Split has the counts of one split.
type Split struct {
	Dataset string `json:"dataset"`
	Subset  string `json:"subset"`
	Split   string `json:"split"`
	Counts
}

// The values of Record.Change and Resource.Change.
const (
	changeAdded   = "added"
	changeRemoved = "removed"
	changeChanged = "changed"
)

// Record is a record that differs.
type Record struct {
	Change string `json:"change"`
	// Old is nil for an added record, and New for a removed one.
	Old *Place `json:"old,omitzero"`
	New *Place `json:"new,omitzero"`
	// Text is the start of an added or a removed record.
	Text string `json:"text,omitzero"`
	// Fields has the first fields of a changed record that differ, and MoreFields counts the others.
	Fields     []Field `json:"fields,omitzero"`
	MoreFields int     `json:"more_fields,omitzero"`
}

// Place says where a record is in its corpus, and where it came from.
type Place struct {
	ID   string `json:"id"`
	File string `json:"file,omitzero"`
	Line int    `json:"line,omitzero"`
}

// Resource is a resource that differs.
type Resource struct {
	Name   string `json:"name"`
	Change string `json:"change"`
}

// Differs reports whether the corpora differ at all.
func (r *Report) Differs() bool {
	return r.differences() > 0 || len(r.Resources) > 0
}

func (c *comparison) report(ctx context.Context) (*Report, error) {
	// The lists are not nil, so that the JSON has [] for them.
	r := &Report{Splits: []Split{}, Records: []Record{}}
	for _, s := range c.splits {
		r.Old += s.Old
		r.New += s.New
		r.Added += s.Added
		r.Removed += s.Removed
		r.Changed += s.Changed
		if s.differences() > 0 {
			r.Splits = append(r.Splits, s.Split)
		}
	}

	shown := slices.Concat(c.changed, c.added, c.removed)
	records, err := c.readShown(ctx, shown)
	if err != nil {
		return nil, err
	}
	for i := range shown {
		record, err := describeDifference(records[i][oldSide], records[i][newSide])
		if err != nil {
			return nil, err
		}
		r.Records = append(r.Records, record)
	}

	r.Resources, err = c.compareResources(ctx)
	return r, err
}

// readShown returns the records of each pair, with nil for an absent one. It reads each of their shards once.
func (c *comparison) readShown(ctx context.Context, shown []pair) ([][2]*unified.Record, error) {
	records := make([][2]*unified.Record, len(shown))
	for number, s := range c.splits {
		for side, shards := range s.shards {
			var first int64
			for _, shard := range shards {
				wanted := map[int64]**unified.Record{} // by the row in the shard
				for i, p := range shown {
					row := p.indexes[side] - first
					if p.split == number && 0 <= row && row < shard.Rows {
						wanted[row] = &records[i][side]
					}
				}
				if err := readRows(ctx, c.corpora[side], shard, wanted); err != nil {
					return nil, err
				}
				first += shard.Rows
			}
		}
	}
	return records, nil
}

// readRows stores each wanted row of a shard where the map points.
func readRows(ctx context.Context, c *corpus.Corpus, shard corpus.File, wanted map[int64]**unified.Record) error {
	if len(wanted) == 0 {
		return nil
	}
	var row int64
	for record, err := range c.Read(ctx, shard) {
		if err != nil {
			return err
		}
		if target := wanted[row]; target != nil {
			*target = record
			delete(wanted, row)
		}
		if len(wanted) == 0 {
			return nil
		}
		row++
	}
	return fmt.Errorf("%s has fewer rows than its manifest says", shard.Path)
}

// describeDifference describes two records, one of which may be nil. It changes them.
func describeDifference(old, current *unified.Record) (Record, error) {
	r := Record{Old: placeOf(old), New: placeOf(current)}
	switch {
	case old == nil:
		r.Change = changeAdded
		r.Text = startOf(current)
		return r, nil
	case current == nil:
		r.Change = changeRemoved
		r.Text = startOf(old)
		return r, nil
	}

	const maxFields = 10
	fields, err := changedFields(old, current)
	r.Change = changeChanged
	r.Fields = fields[:min(len(fields), maxFields)]
	r.MoreFields = len(fields) - len(r.Fields)
	return r, err
}

func placeOf(r *unified.Record) *Place {
	if r == nil {
		return nil
	}
	place := &Place{ID: r.ID}
	if r.Source != nil {
		place.File = r.Source.File
		place.Line = r.Source.Line
	}
	return place
}
