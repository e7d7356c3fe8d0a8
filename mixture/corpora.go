package mixture

import (
	"context"
	"path"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// openCorpus is a corpus that the recipe names.
type openCorpus struct {
	*corpus.Corpus
	location string
	// asInput describes the corpus's manifest, for the inputs in the mixture's manifest.
	asInput corpus.Input
	// shards are all its shards of records.
	shards []shard
}

// open returns the corpus that has the given name in the recipe. It opens each corpus only once.
func (m *mixer) open(ctx context.Context, name string) (*openCorpus, error) {
	location := m.recipe.locate(name)
	for _, known := range m.corpora {
		if known.location == location {
			return known, nil
		}
	}

	opened, err := corpus.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	files, err := opened.Shards(corpus.Selection{})
	if err != nil {
		return nil, err
	}
	asInput, err := publish.ManifestAsInput(ctx, location, path.Join(portableName(name), layout.Manifest))
	if err != nil {
		return nil, err
	}

	c := &openCorpus{Corpus: opened, location: location, asInput: asInput}
	for _, file := range files {
		c.shards = append(c.shards, shard{File: file, corpus: c})
	}
	m.corpora = append(m.corpora, c)
	return c, nil
}

// shard is a shard of records, with the corpus that has it.
type shard struct {
	corpus.File
	corpus *openCorpus
}

func (s shard) key() selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

// eachRecord calls visit for each record of the shard, until visit fails.
//
// It refuses a record whose own split is not the shard's. What is held out is decided by the shards' splits, so a
// test record in a train shard would get into the mixture.
func (s shard) eachRecord(ctx context.Context, visit func(*unified.Record) error) error {
	number := 0
	for record, err := range s.corpus.Read(ctx, s.File) {
		if err != nil {
			return err
		}
		number++
		if record.Split != s.Split {
			finding := unified.Errorf(number, "id",
				"the record %s has the split %q, but its shard has %q; build the corpus again",
				record.ID, record.Split, s.Split)
			finding.File = store.Join(s.corpus.location, s.Path)
			return finding
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}
