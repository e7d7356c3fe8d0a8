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
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// Journal keeps finished episodes in temporary files, until a build makes a corpus of them.
type Journal struct {
	out, folder string
	splits      map[selection.Key]*split
	episodes    int64

	open   *split
	file   *os.File
	writer *unified.Writer
}

type split struct {
	file            string
	episodes, lines int
}

// NewJournal makes sure that out can take a corpus, before any agent has spent its time. Finish ends it.
func NewJournal(ctx context.Context, out string, inputs ...string) (*Journal, error) {
	claimed, err := publish.Claim(ctx, store.Any(), filepath.ToSlash(out), "corpus", slices.DeleteFunc(inputs, func(name string) bool { return name == "" }))
	if err != nil {
		return nil, err
	}
	claimed.Leave(ctx)
	folder, err := os.MkdirTemp("", "babizoo-")
	return &Journal{out: out, folder: folder, splits: map[selection.Key]*split{}}, err
}

// Add checks an episode and keeps it, with the next id of its split. Its source's line becomes that in a
// file of all the split's episodes.
func (j *Journal) Add(r *unified.Record) error {
	key := selection.Key{Dataset: r.Dataset, Subset: r.Subset, Split: r.Split}
	s := j.splits[key]
	if s == nil {
		s = &split{file: fmt.Sprintf("episodes-%d.jsonl", len(j.splits))}
		j.splits[key] = s
	}
	if err := j.turnTo(s); err != nil {
		return err
	}
	r.ID, r.Source.Line = key.String()+"/"+strconv.Itoa(s.episodes), s.lines+1
	if err := j.writer.Write(r); err != nil {
		return err
	}
	s.episodes, s.lines, j.episodes = s.episodes+1, s.lines+max(r.Dialog[len(r.Dialog)-1].LineID, 1), j.episodes+1
	return nil
}

// turnTo has only the given split's file open, or none.
func (j *Journal) turnTo(s *split) (err error) {
	if s == j.open {
		return nil
	}
	if j.open != nil {
		err = errors.Join(j.writer.Close(), j.file.Close())
	}
	if j.open = nil; s == nil || err != nil {
		return err
	}
	if j.file, err = os.OpenFile(filepath.Join(j.folder, s.file), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		j.open, j.writer = s, unified.NewJSONLWriter(j.file)
	}
	return err
}

// credited reads the episodes back under a dataset's own description.
type credited struct {
	adapters.Adapter
	about adapters.Descriptor
}

func (c credited) Describe() adapters.Descriptor { return c.about }

// Finish builds the corpus, even if a failure has ended the play early, and then returns that failure.
func (j *Journal) Finish(ctx context.Context, about adapters.Descriptor, workers int, failure error) (summary pipeline.Summary, err error) {
	defer os.RemoveAll(j.folder)
	if err = j.turnTo(nil); err != nil || ctx.Err() != nil || j.episodes == 0 && failure != nil {
		return summary, errors.Join(failure, err, ctx.Err())
	}
	o := pipeline.Options{Adapters: []adapters.Adapter{credited{dialogzoo.New(), about}}, Dataset: about.Name, Workers: workers}
	var files []string
	for _, s := range j.splits {
		files = append(files, filepath.Join(j.folder, s.file))
	}
	slices.Sort(files)
	if summary, err = pipeline.Build(ctx, files, j.out, o); err != nil || failure == nil {
		return summary, errors.Join(failure, err)
	}
	return summary, fmt.Errorf("%w\n%s holds the %s before that", failure, j.out, human.Count(j.episodes, "finished episode"))
}
