package pipeline

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// savedPlan is a plan as it lies in the spool, after the version of its writer. It is gob and not JSON,
// which would change a file's name that is not UTF-8.
type savedPlan struct {
	Program  string
	Options  Options
	Sources  []savedSource
	Ignored  []Ignored
	Findings []unified.Finding
}

// savedSource refers to other sources by their indices.
type savedSource struct {
	Match         adapters.Match
	Adapter, Name string // no adapter for a corpus
	Shards        []corpus.File
	Needs         map[string][]int
	Twin          int // -1 for none
	Dropped       bool

	FileName, Shown, Path string
	Location, Text        string // a name in the spool is without its folder
	IsTable               bool
	Stamp, SHA256         string
	Bytes                 int64
	Cuts                  []scan.Position
}

func (j *job) planFile() string { return store.Join(j.spool, "plan") }

const inSpool = "\x00"

// pin makes a name good in any working directory.
func (j *job) pin(name string) string {
	if rest, spooled := strings.CutPrefix(name, j.spool+"/"); spooled {
		return inSpool + rest
	} else if name != "" && !store.IsURL(name) {
		name, _ = j.store.Resolve(name)
	}
	return name
}

func (j *job) unpin(name string) string { return strings.Replace(name, inSpool, j.spool+"/", 1) }

func (j *job) savePlan(ctx context.Context, p *plan) error {
	saved := savedPlan{Program: j.program, Options: j.Options, Ignored: p.ignored, Findings: p.findings}
	saved.Options.Adapters, saved.Options.Stdin = nil, nil
	index := map[*source]int{nil: -1}
	for i, s := range p.sources {
		index[s] = i
	}
	for _, s := range p.sources {
		next := savedSource{
			Match: s.Match, Name: s.name, Shards: s.shards, Needs: map[string][]int{}, Twin: index[s.twin], Dropped: s.dropped,
			FileName: s.file.Name, Shown: s.file.Shown, Path: s.file.Path, Location: j.pin(s.file.Location), Text: j.pin(s.text),
			IsTable: s.file.Rows != "", Stamp: s.stamp, SHA256: s.sha256, Bytes: s.bytes, Cuts: s.cuts,
		}
		if s.adapter != nil {
			next.Adapter = s.adapter.Describe().Name
		}
		for role, needed := range s.needs {
			for _, resource := range needed {
				next.Needs[role] = append(next.Needs[role], index[resource])
			}
		}
		saved.Sources = append(saved.Sources, next)
	}
	return store.Put(ctx, j.store, j.planFile(), true, func(out io.Writer) error {
		encoder := gob.NewEncoder(out)
		return errors.Join(encoder.Encode(version.Number), encoder.Encode(saved))
	})
}

// loadPlan returns the job that Plan had, without a claim on its folder.
func loadPlan(ctx context.Context, out string, o StepOptions) (*job, *plan, error) {
	j, err := newBuild(Options{})
	if err != nil {
		return nil, nil, err
	}
	j.store, j.out, j.shared = store.Any(), filepath.ToSlash(out), true
	j.folder = publish.Visit(j.store, j.out)
	j.spool = j.folder.Spool()
	text, err := store.ReadFile(ctx, j.store, j.planFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fault.Usagef("%s has no plan: \"babizoo plan\" has not run there, or its plan has been committed", out)
	} else if err != nil {
		return nil, nil, err
	}
	var writer string
	var saved savedPlan
	decoder := gob.NewDecoder(bytes.NewReader(text))
	if err = decoder.Decode(&writer); err == nil && writer != version.Number {
		return nil, nil, fault.Usagef("the plan in %s is from babizoo %s, and this is %s; use one version for all steps", out, writer, version.Number)
	}
	if err != nil || decoder.Decode(&saved) != nil {
		return nil, nil, fault.Usagef("the plan in %s is damaged; run \"babizoo plan\" again", out)
	}
	j.Options, j.program = saved.Options, saved.Program
	j.Adapters, j.Workers = o.Adapters, o.Workers
	p, err := j.restore(ctx, &saved)
	return j, p, err
}

func (j *job) restore(ctx context.Context, saved *savedPlan) (_ *plan, err error) {
	p := &plan{ignored: saved.Ignored, findings: saved.Findings}
	var names []string
	for _, adapter := range j.Adapters {
		names = append(names, adapter.Describe().Name)
	}
	corpora := map[string]*corpus.Corpus{}
	for _, from := range saved.Sources {
		s := &source{
			Match: from.Match, name: from.Name, shards: from.Shards, dropped: from.Dropped, needs: map[string][]*source{},
			file: &input.File{Name: from.FileName, Shown: from.Shown, Path: from.Path, Location: j.unpin(from.Location)},
			text: j.unpin(from.Text), stamp: from.Stamp, sha256: from.SHA256, bytes: from.Bytes, cuts: from.Cuts,
		}
		if p.sources = append(p.sources, s); from.IsTable {
			s.file.Rows = s.text
		}
		switch i := slices.Index(names, from.Adapter); {
		case i >= 0:
			s.adapter = j.Adapters[i]
		case from.Adapter != "":
			return nil, fault.Usagef("the plan needs the adapter %q, which this program does not have", from.Adapter)
		case corpora[from.Location] == nil:
			if corpora[from.Location], err = corpus.Open(ctx, from.Location); err != nil {
				return nil, err
			}
		}
		s.file.Corpus = corpora[from.Location]
	}
	for i, from := range saved.Sources {
		if from.Twin >= 0 {
			p.sources[i].twin = p.sources[from.Twin]
		}
		for role, needed := range from.Needs {
			for _, resource := range needed {
				p.sources[i].needs[role] = append(p.sources[i].needs[role], p.sources[resource])
			}
		}
	}
	p.cutParts()
	return p, nil
}
