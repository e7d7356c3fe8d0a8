// Package mixture draws a training mixture from corpora, by a recipe: with exact shares, without test
// data, and in an order that depends on the recipe and the examples alone.
//
// An error that is a *unified.Finding blames the data, and one that matches pipeline.ErrUsage the recipe
// or the options.
package mixture

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// Options are the choices for Mix that have no bearing on the rows or their order.
type Options struct {
	// DryRun only makes the plan.
	DryRun bool
	// JSONL writes JSONL in place of Parquet.
	JSONL bool
	// Shards is the number of files, which differ by one row at most; 0 means one for each 256 MiB of text.
	Shards int
	// Workers is how many of the corpora's shards are read at once; 0 means one per CPU.
	Workers int
	// Planned, if set, is given the plan before any row is written. An error from it ends Mix.
	Planned func(*Plan) error
	// Progress, if set, is told how far the planning is, and then the writing, in bytes of the corpora.
	// It is called from one goroutine at a time.
	Progress func(done, total int64)
}

// mixer is one call of Mix. What follows the examples one by one is in temporary files. There an example
// is a place: the number of its piece, and its own among the piece's.
type mixer struct {
	Options
	recipe    Recipe
	corpora   []*input
	sources   []*source
	pieces    []*piece
	holdouts  []shard
	tokenizer *tokens.Counter // nil if no tokens are counted
	heldOut   []fingerprint.Hash
	plan      *Plan

	surveyed spill.Sorter // the examples that are not held out, by their data
	drawn    *spill.Lists // each source's draws in order: place and tokens

	mutex       sync.Mutex // of the progress
	done, total int64
}

// Mix writes the recipe's mixture to the folder out, and returns its plan. It sorts through files under
// $TMPDIR, so memory follows neither the sources nor the mixture.
func Mix(ctx context.Context, r *Recipe, out string, o Options) (_ *Plan, err error) {
	if o.Shards < 0 || o.Workers < 0 {
		return nil, fault.Usagef("the number of shards or of workers cannot be negative")
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	m := &mixer{Options: o, recipe: *r, plan: &Plan{}}
	m.recipe.Format = cmp.Or(r.Format, "seq")
	if err := m.resolve(ctx); err != nil {
		return nil, err
	}
	var folder *publish.Folder
	if !o.DryRun {
		if folder, err = publish.Claim(ctx, store.Any(), filepath.ToSlash(out), mixed.Kind, m.inputs()); err != nil {
			return nil, err
		}
		defer folder.Release(ctx, false)
	}
	if m.drawn, err = spill.NewLists(); err != nil {
		return nil, err
	}
	defer m.drawn.Close()
	defer m.surveyed.Close()
	for _, step := range []func(context.Context) error{m.readHoldouts, m.survey, m.apportion, m.draw} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if err = m.finishPlan(); err == nil && o.Planned != nil {
		err = o.Planned(m.plan)
	}
	if err == nil && !o.DryRun {
		err = m.write(ctx, folder)
	}
	if err != nil {
		return nil, err
	}
	return m.plan, nil
}

func (m *mixer) inputs() (locations []string) {
	if file := m.recipe.origin.file; file != "" {
		locations = append(locations, file)
	}
	for _, c := range m.corpora {
		locations = append(locations, c.location)
	}
	return locations
}

func (m *mixer) advance(bytes int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.done += bytes; m.Progress != nil {
		m.Progress(m.done, m.total)
	}
}
