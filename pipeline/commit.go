package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline/internal/census"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// summarize merges the receipts, which are in the order of the plan's parts.
func (j *job) summarize(p *plan, receipts []*receipt) Summary {
	summary := Summary{Ignored: p.ignored}
	findings := tally{keepAll: j.validating}
	for _, finding := range p.findings {
		findings.add(Reported{Finding: finding})
	}
	var all []stats.Split
	for start, end := 0, 0; start < len(p.parts); start = end {
		first := p.parts[start]
		var counts []stats.Split
		coverage := Coverage{Dataset: first.Dataset, Subset: first.Subset, Split: first.Split}
		for ; end < len(p.parts) && p.parts[end].target() == first.target(); end++ {
			r := receipts[end]
			counts = append(counts, r.counts)
			summary.Rejected += r.rejected
			if r.reused {
				summary.Reused++
			}
			summary.Examples += r.sequences.Rows
			summary.Budget.Shortened += r.budget.Shortened
			summary.Budget.LostSupport += r.budget.LostSupport
			summary.Budget.Unfit += r.budget.Unfit
			coverage.Questions += r.coverage.Questions
			coverage.Facts += r.coverage.Facts
			coverage.Answered += r.coverage.Answered
			for _, finding := range r.findings.listed {
				findings.add(finding)
			}
		}
		if !first.holdsRecords() {
			summary.Resources++
		}
		if coverage.Questions > 0 {
			summary.Knowledge = append(summary.Knowledge, coverage)
		}
		for _, split := range census.Sum(counts).Splits {
			if all = append(all, split); j.validating && j.validation.Published || !j.validating && first.adapter != nil {
				j.comparePublished(first, split, &findings)
			}
		}
	}
	summary.Stats, summary.Findings = census.Sum(all), findings.listed
	return summary
}

func (j *job) comparePublished(p part, split stats.Split, findings *tally) {
	severity := unified.Warning
	if j.validating { // where it was asked for
		severity = unified.Error
	}
	d, _ := j.describe(split.Dataset)
	for _, published := range d.Counts {
		have, unit := split.Records, "record"
		if published.Replies {
			have, unit = split.Replies, "answer"
		}
		if fits, _ := path.Match(published.Subset, split.Subset); fits && published.Split == split.Split && have != int64(published.N) {
			findings.add(Reported{Finding: unified.Finding{
				File: p.shown(), Severity: severity, Rule: "published-count",
				Message: fmt.Sprintf("%s has %s, but the published count is %s", p.target(), human.Count(have, unit), human.Number(published.N)),
			}})
		}
	}
}

func (j *job) commit(ctx context.Context, p *plan, receipts []*receipt) (Summary, error) {
	summary := j.summarize(p, receipts)
	m := j.newManifest(p.parts)
	for _, r := range receipts {
		for _, f := range []corpus.File{r.shard, r.sequences} {
			if f.Rows > 0 {
				m.Files = append(m.Files, f)
			}
		}
	}
	if len(m.Files) == 0 {
		return summary, j.nothingToWrite(summary)
	}
	if b := summary.Budget; j.examples.MaxTokens > 0 {
		m.Counts = map[string]int64{"shortened": b.Shortened, "lost_support": b.LostSupport, "unfit": b.Unfit}
	}
	add := func(name string, kind corpus.FileKind, rows int, fill func(io.Writer) error) error {
		f, err := j.folder.Stage(ctx, corpus.File{Path: name, Kind: kind}, func(out io.Writer) (int64, error) { return int64(rows), fill(out) })
		m.Files = append(m.Files, f)
		return err
	}
	var errs []error
	if summary.Rejected > 0 {
		errs = append(errs, add("rejects.jsonl", corpus.KindRejects, summary.Rejected, func(out io.Writer) error { return j.joinRejects(ctx, out, receipts) }))
	}
	if j.takesCensus() {
		var err error
		if summary.Stats, err = j.mergeCensus(ctx, m, receipts); err != nil {
			return summary, err
		}
		errs = append(errs,
			add("stats/stats.json", corpus.KindStats, 0, func(out io.Writer) error { return summary.Stats.Write(out, "json") }),
			add("stats/stats.md", corpus.KindStats, 0, func(out io.Writer) error { return summary.Stats.Write(out, "markdown") }))
	}
	sortFiles(m)
	errs = append(errs, add("README.md", corpus.KindCard, 0, func(out io.Writer) error {
		text, err := publish.RenderCard(m, j.cardColumns())
		if err == nil {
			_, err = out.Write(text)
		}
		if err == nil && j.writesRecords {
			_, err = io.WriteString(out, "\n")
			err = cmp.Or(err, summary.Stats.Write(out, "markdown"))
		}
		return err
	}))
	if err := cmp.Or(errs...); err != nil {
		return summary, err
	}
	sortFiles(m)
	summary.Files = int64(len(m.Files))
	return summary, j.folder.Commit(ctx, m)
}

func (j *job) mergeCensus(ctx context.Context, m *corpus.Manifest, receipts []*receipt) (*stats.Stats, error) {
	var parts []census.File
	for _, r := range receipts {
		for _, f := range r.census {
			parts = append(parts, census.File{Store: j.store, Name: j.folder.Staged(f.Path), SharedCandidates: census.SharedCandidates(m, r.shard)})
		}
	}
	return census.Merge(ctx, parts, census.Options{Workers: j.Workers})
}

// cardColumns describes the sequences if they are JSONL, which does not tell its columns as Parquet does.
func (j *job) cardColumns() *shape.Node {
	switch {
	case !j.examples.JSONL:
		return nil
	case j.examples.Format == "chat":
		return shape.Of[linearize.Chat]().Without(j.examples.unusedColumns()...)
	}
	return shape.Of[linearize.Example]()
}

func (j *job) nothingToWrite(summary Summary) error {
	present := slices.DeleteFunc(unified.Tasks(), func(task unified.Task) bool { return summary.Stats.Tasks[string(task)] == 0 })
	switch {
	case summary.Budget.Unfit > 0:
		return fault.Usagef("none of the %s examples fits in --max-tokens %d", human.Number(summary.Budget.Unfit), j.examples.MaxTokens)
	case len(j.examples.Tasks) > 0:
		return fault.Usagef("the selected records have no examples of %v; they have %v", j.examples.Tasks, present)
	case summary.Omitted > 0:
		return fault.Usagef("the selected records have no gold replies for the format %s, only examples of %v; "+
			"seq and chat can write those, and so can parlai with --task", j.kind, present)
	}
	for _, finding := range summary.Findings {
		if finding.Severity == unified.Error {
			return errors.Join(&finding.Finding, errors.New("every record was rejected, so nothing is written"))
		}
	}
	return unified.Errorf(0, "no-input", "the records have no tasks, so there are no examples to write")
}

func sortFiles(m *corpus.Manifest) {
	slices.SortFunc(m.Files, func(a, b corpus.File) int { return cmp.Compare(a.Path, b.Path) })
}

func (j *job) joinRejects(ctx context.Context, out io.Writer, receipts []*receipt) error {
	for _, r := range receipts {
		if r.rejects.Rows == 0 {
			continue
		}
		in, err := j.folder.OpenStaged(ctx, r.rejects)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, in)
		if err := errors.Join(err, in.Close()); err != nil {
			return err
		}
	}
	return nil
}

// newManifest returns a manifest without files. Its lists are sorted, so the order in which the user
// named the inputs does not show.
func (j *job) newManifest(parts []part) *corpus.Manifest {
	m := &corpus.Manifest{
		FormatVersion: corpus.FormatVersion, Tool: "babizoo", ToolVersion: version.Number, Kind: j.kind, Options: j.shapingOptions(),
	}
	for _, p := range parts {
		if p.file.Corpus != nil {
			m.Inputs = append(m.Inputs, corpus.Input{Name: p.stored.Path, Bytes: p.stored.Bytes, SHA256: p.stored.SHA256})
		} else {
			m.Inputs = append(m.Inputs, corpus.Input{Name: p.file.Name, Bytes: p.bytes, SHA256: p.sha256})
		}
		if !slices.ContainsFunc(m.Datasets, func(d corpus.Dataset) bool { return d.Name == p.Dataset }) {
			m.Datasets = append(m.Datasets, j.credit(p.source))
		}
	}
	slices.SortFunc(m.Inputs, func(a, b corpus.Input) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.SHA256, b.SHA256))
	})
	slices.SortFunc(m.Datasets, func(a, b corpus.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	m.Inputs = slices.Compact(m.Inputs)
	return m
}

// credit finds a dataset's licence and citation: in the corpus that it comes from, or with the adapter
// of its name, or with the adapter that read it.
func (j *job) credit(s *source) corpus.Dataset {
	if s.file.Corpus != nil {
		for _, d := range s.file.Corpus.Manifest.Datasets {
			if d.Name == s.Dataset {
				return d
			}
		}
		return corpus.Dataset{Name: s.Dataset}
	}
	d, known := j.describe(s.Dataset)
	if !known {
		d = s.adapter.Describe()
	}
	return corpus.Dataset{Name: s.Dataset, Description: d.Description, License: d.License, Citation: d.Citation}
}

func (j *job) describe(dataset string) (d adapters.Descriptor, known bool) {
	for _, adapter := range j.Adapters {
		if d := adapter.Describe(); d.Name == dataset {
			return d, true
		}
	}
	return d, false
}
