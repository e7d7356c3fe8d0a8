package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// plan is what there is to do.
type plan struct {
	sources  []*source
	parts    []part
	ignored  []Ignored
	findings []unified.Finding // about whole files
}

// source is a file with its reading, or a split or a resource of a corpus.
type source struct {
	adapters.Match
	file    *input.File
	adapter adapters.Adapter // nil in a corpus
	shards  []corpus.File    // in a corpus
	needs   map[string][]*source
	name    string       // of a resource, as its adapter gave it
	member  *scan.Member // its share of a file of several splits
	dropped bool
	twin    *source // the source with the same bytes that is read in its place

	text   string // where it is as UTF-8
	stamp  string // the store's, from before it was read
	bytes  int64
	sha256 string
	cuts   []scan.Position // the starts of its parts, and its end
}

// part is one worker's task. It depends on nothing but the inputs and the options.
type part struct {
	*source
	shard      int           // its number within its split or resource
	from, to   scan.Position // in a text
	firstIndex int           // of the text's first record within the split
	stored     corpus.File   // in a corpus
}

func (s *source) holdsRecords() bool { return s.Shape == adapters.Records }
func (s *source) isJSON() bool       { return s.Layout == adapters.JSON || s.Layout == adapters.JSONL }
func (s *source) key() selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

// target names what the source fills. Sources with one target are in competition.
func (s *source) target() string {
	if s.holdsRecords() {
		return s.key().String()
	}
	return "the resource " + s.Dataset + "/" + s.Resource
}

func (p part) size() int64 { return p.to.Offset - p.from.Offset + p.stored.Bytes }

// shown names the part's file in messages.
func (p part) shown() string {
	if p.file.Corpus != nil {
		return store.Join(p.file.Shown, p.stored.Path)
	}
	return p.file.Shown
}

// where returns the sources that are still in the plan and pass the test.
func (p *plan) where(test func(*source) bool) (sources []*source) {
	for _, s := range p.sources {
		if !s.dropped && test(s) {
			sources = append(sources, s)
		}
	}
	return sources
}

func (p *plan) live() []*source { return p.where(func(*source) bool { return true }) }

func (p *plan) ignore(f *input.File, reason string) {
	p.ignored = append(p.ignored, Ignored{f.Shown, reason})
}

// drop takes a source out. Its file counts as ignored once none of its readings is left.
func (p *plan) drop(s *source, reason string) {
	s.dropped = true
	if s.file.Corpus == nil && !slices.ContainsFunc(p.sources, func(other *source) bool { return other.file == s.file && !other.dropped }) {
		p.ignore(s.file, reason)
	}
}

func (p *plan) fail(s *source, finding *unified.Finding) {
	s.dropped = true
	if finding.File = s.file.Shown; !slices.Contains(p.findings, *finding) {
		p.findings = append(p.findings, *finding)
	}
}

func (p *plan) warn(f *input.File, rule, format string, args ...any) {
	finding := f.Errorf(rule, format, args...)
	finding.Severity = unified.Warning
	p.findings = append(p.findings, *finding)
}

func (p *plan) firstError() error {
	for _, finding := range p.findings {
		if finding.Severity == unified.Error {
			return &finding
		}
	}
	return nil
}

func (j *job) plan(ctx context.Context, sources []string) (*plan, error) {
	j.meter.add(0, 0)
	finder := &input.Finder{Store: j.store, Spool: j.spool, Output: j.out, Stdin: j.Stdin, Workers: j.Workers}
	names := make([]string, len(sources))
	for i, name := range sources {
		names[i] = filepath.ToSlash(name)
	}
	files, err := finder.Find(ctx, names, j.judge())
	if err != nil {
		return nil, err
	}
	p := new(plan)
	for _, step := range []func() error{
		func() error { return j.identify(p, files) },
		func() error { return j.divide(ctx, p, finder) },
		func() error { return j.label(p) },
		func() error { return j.choose(p) },
		func() error { return j.link(ctx, p, finder) },
		func() error { return j.measure(ctx, p, finder) },
		func() error { p.settleTargets(j.validating); return nil },
	} {
		if err := step(); err != nil {
			return nil, err
		}
		if err := p.firstError(); err != nil && !j.validating {
			return nil, err
		}
	}
	if p.cutParts(); len(p.parts) == 0 && p.firstError() == nil {
		p.findings = append(p.findings, *unified.Errorf(0, "no-input", "there is no data to read%s", listIgnored(p.ignored)))
	}
	if err := p.firstError(); err != nil && !j.validating {
		return nil, err
	}
	return p, nil
}

func ignoredOf(files []*input.File) (ignored []Ignored) {
	for _, f := range files {
		if f.Ignored != "" {
			ignored = append(ignored, Ignored{f.Shown, f.Ignored})
		}
	}
	return ignored
}

func listIgnored(ignored []Ignored) string {
	const most = 10
	var list strings.Builder
	for i, file := range ignored {
		if i == most {
			fmt.Fprintf(&list, "\nand %d more", len(ignored)-most)
			break
		}
		fmt.Fprintf(&list, "\n%s: %s", human.OneLine(file.File), file.Reason)
	}
	return list.String()
}

var resourceKinds = map[adapters.Shape]corpus.FileKind{
	adapters.List: corpus.KindList, adapters.Triples: corpus.KindTriples, adapters.Documents: corpus.KindDocuments,
}

// addCorpus adds a source for each split and each resource of a corpus.
func (p *plan) addCorpus(f *input.File) error {
	if _, err := f.Corpus.Shards(corpus.Selection{}); err != nil {
		return err
	}
	byTarget := map[string]*source{}
	for _, shard := range f.Corpus.Manifest.Files {
		s := &source{file: f, Match: adapters.Match{Dataset: shard.Dataset, Subset: shard.Subset, Split: shard.Split, Resource: shard.Resource}}
		for shape, kind := range resourceKinds {
			if kind == shard.Kind {
				s.Shape = shape
			}
		}
		if s.holdsRecords() && shard.Kind != corpus.KindRecords {
			continue
		}
		if known := byTarget[s.target()]; known != nil {
			s = known
		} else {
			byTarget[s.target()], p.sources = s, append(p.sources, s)
		}
		s.shards, s.sha256 = append(s.shards, shard), s.sha256+shard.SHA256
	}
	return nil
}

// choose applies the selection, and prefers originals to repacks.
func (j *job) choose(p *plan) error {
	filter := selection.Filter(j.Selection)
	var keys []selection.Key
	for _, s := range p.where((*source).holdsRecords) {
		if s.Split == "" && (selection.Filter{Patterns: filter.Patterns}).Takes(s.key()) {
			p.fail(s, cmp.Or(s.file.Fault, s.file.Errorf("unknown-split", "the file is %s data, but its name does not tell its split: "+
				"pass --as-split with train, validation, test or a name of your own, or put one of the three in the file's name", s.Dataset)))
			continue
		}
		if keys = append(keys, s.key()); !filter.Takes(s.key()) {
			p.drop(s, "not selected")
		}
	}
	if p.firstError() == nil && len(p.sources) > 0 {
		if err := filter.Check(keys); err != nil {
			return err
		}
	}
	for _, repack := range p.where(func(s *source) bool { return s.Repack }) {
		if originals := p.where(func(s *source) bool { return !s.Repack && s.target() == repack.target() }); originals != nil {
			p.drop(repack, "a repack of "+originals[0].file.Shown)
		}
	}
	return nil
}

// cutParts lists the parts: resources first, then records by dataset, subset and split.
func (p *plan) cutParts() {
	sources := p.live()
	slices.SortStableFunc(sources, func(a, b *source) int {
		if a.holdsRecords() && b.holdsRecords() {
			return cmp.Or(selection.Compare(a.key(), b.key()), cmp.Compare(shardNumber(a), shardNumber(b)))
		}
		return cmp.Or(cmp.Compare(b.Shape, a.Shape), cmp.Compare(a.target(), b.target()))
	})
	shard, index := 0, 0
	for i, s := range sources {
		if i > 0 && s.target() != sources[i-1].target() {
			shard, index = 0, 0
		}
		for _, stored := range s.shards {
			p.parts = append(p.parts, part{source: s, shard: shard, stored: stored})
			shard++
		}
		for c := 1; c < len(s.cuts); c++ {
			p.parts = append(p.parts, part{source: s, shard: shard, from: s.cuts[c-1], to: s.cuts[c], firstIndex: index})
			shard++
		}
		if s.cuts != nil {
			index += s.cuts[len(s.cuts)-1].Index
		}
	}
}

// entry starts the manifest's entry for the part's shard of the given kind.
func (p part) entry(kind corpus.FileKind, extension string) corpus.File {
	f := corpus.File{Kind: kind, Dataset: p.Dataset, Subset: p.Subset, Split: p.Split, Resource: p.Resource}
	f.Path = path.Join(string(kind), p.Dataset, p.Subset, p.Split)
	if !p.holdsRecords() {
		f.Path = path.Join("resources", p.Dataset, p.Resource)
	}
	f.Path += fmt.Sprintf("-%05d.%s", p.shard, extension)
	return f
}
