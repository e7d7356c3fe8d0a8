package pipeline

import (
	"context"
	"io"
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/internal/filename"
	"github.com/babizoo/babizoo/internal/ordered"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// LinearizeOptions are the choices for Linearize. Those that Options has too mean the same.
type LinearizeOptions struct {
	// Format is "seq", the default, or "source" to write each file back as it was read.
	Format string
	// Tasks limits seq to some families.
	Tasks []unified.Task
	// Adapters are needed for the format "source" only.
	Adapters  []adapters.Adapter
	Selection corpus.Selection
	Workers   int
	Progress  func(Progress)
}

// Linearize writes the examples of the corpus at location to the folder out.
func Linearize(ctx context.Context, location, out string, o LinearizeOptions) (Summary, error) {
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return Summary{}, err
	}
	if _, err := c.Shards(o.Selection); err != nil {
		return Summary{}, err
	}
	j := &job{Options: Options{Adapters: o.Adapters, Selection: o.Selection, Workers: o.Workers, Progress: o.Progress}, tasks: o.Tasks}
	switch o.Format {
	case "", "seq":
		j.kind = kindSequences
		if j.linearizer, err = linearize.New(linearize.Options{Tasks: o.Tasks}); err != nil {
			return Summary{}, err
		}
		return j.run(ctx, []string{location}, out)
	case kindSource:
		if len(o.Tasks) > 0 {
			return Summary{}, fault.Usagef("the format source writes whole files, so it takes no --task")
		}
		j.kind = kindSource
		return j.restore(ctx, location, out)
	}
	return Summary{}, fault.Usagef("there is no format %q; there are seq and source", o.Format)
}

// restored is the outcome of writing one subset back.
type restored struct {
	files  []corpus.File
	counts []stats.Split
}

// restore writes source files. A file can span shards, so a worker takes a whole subset.
func (j *job) restore(ctx context.Context, location, out string) (Summary, error) {
	if err := j.claim(ctx, []string{location}, out); err != nil {
		return Summary{}, err
	}
	defer j.folder.Release(ctx)
	p, err := j.plan(ctx, []string{location})
	if err != nil {
		return Summary{}, err
	}
	var subsets [][]part
	for i, part := range p.parts {
		if i == 0 || part.Dataset != p.parts[i-1].Dataset || part.Subset != p.parts[i-1].Subset {
			subsets = append(subsets, nil)
		}
		subsets[len(subsets)-1] = append(subsets[len(subsets)-1], part)
		j.meter.add(0, part.size())
	}
	results, err := ordered.Map(ctx, j.Workers, subsets, j.restoreSubset)
	if err != nil {
		return Summary{}, err
	}
	m := j.newManifest(p.parts)
	var counts []stats.Split
	for _, result := range results {
		m.Files, counts = append(m.Files, result.files...), append(counts, result.counts...)
	}
	sortFiles(m)
	return Summary{Stats: stats.Merge(counts), Files: int64(len(m.Files))}, j.folder.Commit(ctx, m)
}

func (j *job) restoreSubset(ctx context.Context, parts []part) (done restored, _ error) {
	next, stop := iter.Pull2(func(yield func(*unified.Record, error) bool) {
		for _, p := range parts {
			for r, err := range p.file.Corpus.Read(ctx, p.stored) {
				if !yield(r, err) {
					return
				}
			}
			j.meter.add(p.size(), 0)
		}
	})
	defer stop()
	r, readErr, _ := next()
	for r != nil {
		first := r
		writer, err := j.sourceWriter(first)
		if err != nil {
			return done, err
		}
		entry := corpus.File{Kind: corpus.KindSource, Dataset: parts[0].Dataset, Subset: parts[0].Subset, Split: first.Split}
		name := first.Source.File
		if strings.ContainsAny(name, `/\:`) || name[0] == '.' || strings.ContainsFunc(name, unicode.IsControl) {
			name = filename.Safe(name) // an imported record can claim any source
		}
		for entry.Path == "" || slices.ContainsFunc(done.files, func(f corpus.File) bool { return f.Path == entry.Path }) {
			// Files of two splits can share a name, if their folders told them apart.
			entry.Path, name = path.Join(entry.Dataset, entry.Subset, name), filename.Safe(first.Split)+"-"+name
		}
		var counts stats.Split
		sameFile := func(yield func(*unified.Record) bool) {
			for ; r != nil && r.Split == first.Split && r.Source != nil &&
				r.Source.File == first.Source.File && r.Source.Format == first.Source.Format; r, readErr, _ = next() {
				if counts.Add(r); !yield(r) {
					return
				}
			}
		}
		entry, err = j.folder.Stage(ctx, entry, func(out io.Writer) (int64, error) {
			err := writer.WriteSource(out, sameFile)
			return counts.Records, err
		})
		if err != nil {
			return done, err
		}
		done.files, done.counts = append(done.files, entry), append(done.counts, counts)
	}
	return done, readErr
}

// sourceWriter finds an adapter that writes the record's format: that of its dataset, or else any.
func (j *job) sourceWriter(r *unified.Record) (found adapters.SourceWriter, err error) {
	for _, adapter := range j.Adapters {
		writer, writes := adapter.(adapters.SourceWriter)
		d := adapter.Describe()
		if writes && r.Source != nil && slices.Contains(append(d.Formats, d.Name), r.Source.Format) && (found == nil || d.Name == r.Dataset) {
			found = writer
		}
	}
	if found == nil {
		err = fault.Usagef("no adapter here can write %s in its source format; leave it out with --select, or use --format seq", r.Dataset)
	}
	return found, err
}
