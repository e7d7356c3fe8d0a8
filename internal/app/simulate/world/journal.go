package world

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dialogzoo"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// Journal keeps finished episodes in temporary JSONL files, one for each split, until Finish builds a corpus of them.
type Journal struct {
	out      Output
	temp     string // the folder of the JSONL files
	splits   map[selection.Key]*split
	episodes int64

	// Only one split's file is open at a time, since there may be hundreds.
	current *split
	file    *os.File
	writer  *unified.Writer
}

// split is what a Journal has of one split.
type split struct {
	path     string
	episodes int
	lines    int // that the episodes take in their source format
}

// Output says where a simulation writes.
type Output struct {
	// Folder takes the corpus.
	Folder string
	// WorkDir and Workers are those of its build.
	WorkDir string
	Workers int
	// Save, if set, is the file that the game will be saved to.
	Save string
}

// NewJournal returns a Journal for an output. The caller must call Finish.
//
// It checks at once that the output can be written and holds none of the inputs, so that no agent plays in vain. Inputs
// that are "" are ignored.
func NewJournal(ctx context.Context, out Output, inputs ...string) (*Journal, error) {
	if err := checkCanSave(ctx, out.Save); err != nil {
		return nil, err
	}
	inputs = slices.DeleteFunc(inputs, func(name string) bool { return name == "" })
	target := publish.Target{Name: out.Folder, Kind: layout.KindCorpus, Inputs: inputs, WorkDir: out.WorkDir}
	folder, err := publish.Claim(ctx, target)
	if err != nil {
		return nil, err
	}
	folder.Leave(ctx) // the build in Finish claims it again

	temp, err := os.MkdirTemp("", "babizoo-")
	if err != nil {
		return nil, err
	}
	return &Journal{out: out, temp: temp, splits: map[selection.Key]*split{}}, nil
}

// Add checks an episode and writes it. It sets the episode's ID to the next of its split, and its Source.Line to
// where it would start in a source file of the whole split.
func (j *Journal) Add(episode *unified.Record) error {
	key := selection.Key{Dataset: episode.Dataset, Subset: episode.Subset, Split: episode.Split}
	s := j.splits[key]
	if s == nil {
		s = &split{path: filepath.Join(j.temp, fmt.Sprintf("episodes-%d.jsonl", len(j.splits)))}
		j.splits[key] = s
	}
	if err := j.switchTo(s); err != nil {
		return err
	}

	episode.ID = key.String() + "/" + strconv.Itoa(s.episodes)
	episode.Source.Line = s.lines + 1
	if err := j.writer.Write(episode); err != nil {
		return err
	}

	lastTurn := &episode.Dialog[len(episode.Dialog)-1]
	s.lines += max(lastTurn.LineID, 1) // an episode without line IDs takes one line
	s.episodes++
	j.episodes++
	return nil
}

// switchTo makes j.writer append to a split's file.
func (j *Journal) switchTo(s *split) error {
	if s == j.current {
		return nil
	}
	if err := j.closeCurrent(); err != nil {
		return err
	}
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	j.current = s
	j.file = file
	j.writer = unified.NewJSONLWriter(file)
	return nil
}

func (j *Journal) closeCurrent() error {
	if j.current == nil {
		return nil
	}
	j.current = nil
	return errors.Join(j.writer.Close(), j.file.Close())
}

// Finish builds the corpus of the given dataset, and removes the temporary files.
//
// playErr is the error that ended the simulation early, or nil. Finish still builds the episodes that were finished
// before it, and then returns it with a note that says so.
func (j *Journal) Finish(ctx context.Context, dataset adapters.Descriptor, playErr error) (pipeline.Summary, error) {
	defer os.RemoveAll(j.temp)
	closeErr := j.closeCurrent()
	failedAtOnce := playErr != nil && j.episodes == 0
	if closeErr != nil || ctx.Err() != nil || failedAtOnce {
		return pipeline.Summary{}, errors.Join(playErr, closeErr, ctx.Err())
	}

	summary, err := j.build(ctx, dataset)
	if err != nil {
		return summary, errors.Join(playErr, err)
	}
	if playErr != nil {
		kept := human.Count(j.episodes, "finished episode")
		return summary, fmt.Errorf("%w\n%s holds the %s before that", playErr, j.out.Folder, kept)
	}
	return summary, nil
}

func (j *Journal) build(ctx context.Context, dataset adapters.Descriptor) (pipeline.Summary, error) {
	var paths []string
	for _, s := range j.splits {
		paths = append(paths, s.path)
	}
	slices.Sort(paths)

	return pipeline.Build(ctx, paths, j.out.Folder, pipeline.Options{
		Adapters: []adapters.Adapter{episodeAdapter{Adapter: dialogzoo.New(), dataset: dataset}},
		Dataset:  dataset.Name,
		Workers:  j.out.Workers,
		WorkDir:  j.out.WorkDir,
	})
}

// episodeAdapter reads a Journal's files, and has the simulated dataset's description for the manifest and the card.
type episodeAdapter struct {
	adapters.Adapter
	dataset adapters.Descriptor
}

// Describe implements adapters.Adapter.
func (a episodeAdapter) Describe() adapters.Descriptor {
	return a.dataset
}
