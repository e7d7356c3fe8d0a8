// Package mixture draws a training mixture from corpora, by a recipe. The shares are exact, test data is kept out,
// and the order of the rows depends only on the recipe and the examples. Package corpus reads the result.
//
// An error that is a *unified.Finding blames the data, and one that matches pipeline.ErrUsage blames the recipe or
// the options. Any other is a failure of the disk or the bucket, or the end of the context.
package mixture

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/exclusion"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// Options are the choices for Mix that have no bearing on the rows or their order.
type Options struct {
	// DryRun only makes the plan. If a source has nothing to draw, Planned still gets one, before Mix fails.
	DryRun bool
	// JSONL writes JSONL in place of Parquet.
	JSONL bool
	// Shards is the number of the train split's files, which differ by one row at most; 0 means one for each 256 MiB
	// of text.
	Shards int
	// Workers is how many goroutines read and write rows; 0 means one per CPU, as far as memory allows.
	Workers int
	// WorkDir is a folder for the unfinished shards, which otherwise lie in the output folder, and for the files that
	// the shuffle goes through.
	WorkDir string
	// Warn, if set, is given each warning about the output folder, such as for an edited file that was moved aside.
	Warn func(unified.Finding)
	// Planned, if set, is given the plan before any row is written. An error from it ends Mix.
	Planned func(*Plan) error
	// Progress, if set, is told how far the planning is, and then the writing, in bytes of the corpora.
	// It is called from one goroutine at a time.
	Progress func(done, total int64)

	// cacheBytes lets a test lower maxCacheBytes.
	cacheBytes int64
}

// Mix writes the recipe's mixture to the folder out, and returns its plan. It sorts through files under
// Options.WorkDir or $TMPDIR, so its memory use grows only with the held-out data and, where duplicates are matched
// loosely, with the sources.
func Mix(ctx context.Context, r *Recipe, out string, o Options) (*Plan, error) {
	if o.Shards < 0 || o.Workers < 0 {
		return nil, fault.Usagef("the number of shards or of workers cannot be negative")
	}
	if err := r.validate(); err != nil {
		return nil, err
	}
	m, err := newMixer(ctx, r, o)
	if err != nil {
		return nil, err
	}

	// The folder is claimed first, so that a wrong one is refused before the long work of planning.
	var folder *publish.Folder
	if !o.DryRun {
		target := publish.Target{Name: out, Kind: layout.KindMixture, Inputs: m.inputLocations(), WorkDir: o.WorkDir}
		folder, err = publish.Claim(ctx, target)
		if err != nil {
			return nil, err
		}
		defer m.release(ctx, folder)
	}

	if err := m.run(ctx, folder); err != nil {
		return nil, err
	}
	return m.plan, nil
}

// maxCacheBytes limits the compressed file of the surveyed rows, since a small mixture may be drawn from huge corpora.
// The shards whose rows do not fit are read a second time.
const maxCacheBytes = 1 << 30

// mixer holds the state of one call of Mix, which has these steps:
//
//  1. survey makes every row and puts it in the cache. It keeps a few numbers about each one that may be drawn.
//  2. setQuotas decides how much each source gives.
//  3. draw shuffles each source, and takes its quota. The plan is then complete.
//  4. interleave gives each drawn example its position in the mixture.
//  5. write takes the drawn rows from the cache, and puts them in the order of their positions.
//
// A validation split is chosen after step 2. Its records are then held out as the test data is, and both steps are
// taken again.
//
// All that has an entry for each example is kept in temporary files, where an exampleRef stands for the example.
type mixer struct {
	options Options
	// recipe is a copy of the caller's, with its format set and its holdouts in the long form.
	recipe Recipe
	plan   *Plan

	corpora []*openCorpus
	sources []*source
	// sourceShards are the shards to draw from, in the recipe's order.
	sourceShards []*sourceShard
	// heldOutShards are the shards whose data must stay out.
	heldOutShards []shard
	// files are the tokenizer's, the templates and the list to exclude.
	files     []inputFile
	excluded  *exclusion.List // may be nil
	tokenizer *tokens.Counter
	rowType   rowType
	// dropped and cache are nil in a dry run.
	dropped *dropLog
	cache   *spill.Cache
	// emptySource is the error for the first source that has nothing to draw.
	emptySource error
}

// newMixer opens the corpora of a valid recipe, and finds the shards to draw from and those to keep out.
func newMixer(ctx context.Context, r *Recipe, o Options) (*mixer, error) {
	m := &mixer{options: o, recipe: *r, plan: &Plan{}}
	m.recipe.Format = cmp.Or(r.Format, formatSeq)
	m.rowType = rowTypeOf(&m.recipe)

	if err := m.loadTokenizer(ctx); err != nil {
		return nil, err
	}
	for i := range r.Sources {
		if err := m.addSource(ctx, i); err != nil {
			return nil, err
		}
	}
	if err := m.addHoldouts(ctx); err != nil {
		return nil, err
	}

	if r.Exclude != "" {
		var err error
		m.excluded, err = exclusion.Load(ctx, r.locate(r.Exclude))
		if err != nil {
			return nil, r.origin.blame(keyPath("exclude"), err)
		}
		m.addFile(r.Exclude, m.excluded.Bytes, m.excluded.SHA256)
	}
	return m, nil
}

// inputFile is a file that the recipe names.
type inputFile struct {
	location string
	asInput  corpus.Input
}

func (m *mixer) addFile(name string, size int64, sha256 string) {
	file := inputFile{
		location: m.recipe.locate(name),
		asInput:  corpus.Input{Name: portableName(name), Bytes: size, SHA256: sha256},
	}
	if !slices.Contains(m.files, file) {
		m.files = append(m.files, file)
	}
}

// inputLocations returns what the output must not replace: the recipe's file, and all that it names.
func (m *mixer) inputLocations() []string {
	var locations []string
	if file := m.recipe.origin.file; file != "" {
		locations = append(locations, file)
	}
	for _, c := range m.corpora {
		locations = append(locations, c.location)
	}
	for _, file := range m.files {
		locations = append(locations, file.location)
	}
	return locations
}

func (m *mixer) release(ctx context.Context, folder *publish.Folder) {
	folder.Release(ctx)
	if m.options.Warn == nil {
		return
	}
	for _, warning := range folder.Warnings() {
		m.options.Warn(warning)
	}
}

// sortFolder returns the folder for temporary files, or "" for $TMPDIR.
func (m *mixer) sortFolder() string {
	if store.IsURL(m.options.WorkDir) {
		return ""
	}
	return m.options.WorkDir
}

func (m *mixer) newSorter() *spill.Sorter { return &spill.Sorter{Folder: m.sortFolder()} }

// run makes the plan, and writes the mixture. In a dry run the folder is nil.
func (m *mixer) run(ctx context.Context, folder *publish.Folder) error {
	drawn, err := spill.NewLists(m.sortFolder())
	if err != nil {
		return err
	}
	defer drawn.Close()
	if !m.options.DryRun {
		m.dropped = &dropLog{sorter: m.newSorter()}
		defer m.dropped.clear()
		m.cache = spill.NewCache(m.sortFolder(), cmp.Or(m.options.cacheBytes, maxCacheBytes))
		defer m.cache.Close()
	}

	if err := m.makePlan(ctx, drawn); err != nil {
		return err
	}
	if m.options.Planned != nil {
		if err := m.options.Planned(m.plan); err != nil {
			return err
		}
	}
	if m.options.DryRun {
		return m.emptySource
	}

	positions, err := spill.NewLists(m.sortFolder())
	if err != nil {
		return err
	}
	defer positions.Close()

	if err := m.interleave(ctx, drawn, positions); err != nil {
		return err
	}
	return m.write(ctx, positions, folder)
}
