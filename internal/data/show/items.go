package show

import (
	"context"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// Item is a record of a corpus, or a row of a mixture, of sequences or of tokens.
type Item interface {
	// Words returns its length.
	Words() int
	WriteText(io.Writer) error
	// WriteJSON writes one line.
	WriteJSON(io.Writer) error
}

// Items yields what the selection takes of a folder, in order. With an id it starts there, and ends with an error if
// nothing has that id.
func Items(
	ctx context.Context, c *corpus.Corpus, location string, s corpus.Selection, id string,
) (iter.Seq2[Item, error], error) {
	switch c.Manifest.Kind {
	case layout.KindMixture, layout.KindSequences:
		return rowItems(ctx, c, s, id)
	case layout.KindTokens:
		return tokenItems(ctx, c, location, s, id)
	}
	return recordItems(ctx, c, s, id)
}

// isAtOrBelow reports whether an id is another, such as babi/qa1/train/3, or that of one of its examples, such as
// babi/qa1/train/3/MRC/0.
func isAtOrBelow(id, other string) bool { return id == other || strings.HasPrefix(id, other+"/") }

// withoutOtherSplits removes the shards that cannot have an id, unless that is "".
func withoutOtherSplits(shards []corpus.File, id string) []corpus.File {
	return slices.DeleteFunc(shards, func(shard corpus.File) bool {
		return id != "" && !isAtOrBelow(id, shard.Dataset+"/"+shard.Subset+"/"+shard.Split)
	})
}

type recordItem struct {
	record     *unified.Record
	linearizer *linearize.Linearizer
}

func (r recordItem) Words() int {
	words := 0
	for _, text := range dialog.KnowledgeText(r.record) {
		words += countWords(text)
	}
	for i := range r.record.Dialog {
		words += countWords(r.record.Dialog[i].Utterance)
	}
	return words
}

func (r recordItem) WriteText(out io.Writer) error { return Text(out, r.record, r.linearizer) }

func (r recordItem) WriteJSON(out io.Writer) error { return JSON(out, r.record) }

func recordItems(ctx context.Context, c *corpus.Corpus, s corpus.Selection, id string) (iter.Seq2[Item, error], error) {
	shards, err := c.Shards(s)
	if err != nil {
		return nil, err
	}
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return nil, err
	}

	return func(yield func(Item, error) bool) {
		hasStarted := id == ""
		for record, err := range c.Read(ctx, withoutOtherSplits(shards, id)...) {
			if err != nil {
				yield(nil, err)
				return
			}
			hasStarted = hasStarted || isAtOrBelow(id, record.ID)
			if hasStarted && !yield(recordItem{record: record, linearizer: linearizer}, nil) {
				return
			}
		}
		if !hasStarted {
			yield(nil, fault.Usagef("there is no record %q; an id is dataset/subset/split/N, "+
				`and "babizoo stats" lists the splits with their sizes`, id))
		}
	}, nil
}

// rowItems goes by a mixture's own splits, and by the dataset and subset of each of its rows.
func rowItems(ctx context.Context, c *corpus.Corpus, s corpus.Selection, id string) (iter.Seq2[Item, error], error) {
	byShard := selection.Filter(s)
	var byRow selection.Filter
	if c.Manifest.Kind == layout.KindMixture {
		byRow.Patterns = s.Patterns
		byShard.Patterns = nil
	}
	shards, err := selectShards(mixed.Shards(c), byShard)
	if err != nil {
		return nil, err
	}
	if c.Manifest.Kind != layout.KindMixture {
		shards = withoutOtherSplits(shards, id)
	}

	return func(yield func(Item, error) bool) {
		hasStarted := id == ""
		isTaken := map[selection.Key]bool{} // Matching patterns is slow, so it is done once for each split.
		for _, shard := range shards {
			for row, err := range readRows(ctx, c, shard) {
				if err != nil {
					yield(nil, err)
					return
				}
				if _, isKnown := isTaken[row.key]; !isKnown {
					isTaken[row.key] = byRow.Takes(row.key)
				}
				hasStarted = hasStarted || row.isNamedBy(id)
				if hasStarted && isTaken[row.key] && !yield(row, nil) {
					return
				}
			}
		}

		if !hasStarted {
			yield(nil, fault.Usagef("there is no row %q", id))
		} else if err := byRow.Check(slices.Collect(maps.Keys(isTaken))); err != nil {
			yield(nil, err)
		}
	}, nil
}

func selectShards(shards []corpus.File, filter selection.Filter) ([]corpus.File, error) {
	var keys []selection.Key
	var selected []corpus.File
	for _, shard := range shards {
		key := selection.Key{Dataset: shard.Dataset, Subset: shard.Subset, Split: shard.Split}
		keys = append(keys, key)
		if filter.Takes(key) {
			selected = append(selected, shard)
		}
	}
	return selected, filter.Check(keys)
}
