package plan

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// Options are the choices for Make. Those that pipeline.Options has too mean the same, and have no defaults here.
type Options struct {
	Adapters               []adapters.Adapter
	Selection              corpus.Selection
	Dataset, Subset, Split string
	Encoding               string
	Entities               string
	KnowledgeFile          string
	PartBytes              int64
	Workers                int

	// Settings go into every source's Match.
	Settings adapters.Settings
	// DefaultSplit is for a file whose split nothing tells. If it is empty, such a file is an error.
	DefaultSplit string
	// AllowConflicts makes it a warning, and not an error, for two different files to claim one split.
	AllowConflicts bool
	// KeepGoing leaves a faulty file out, with an error among the plan's Findings. Without it, Make fails.
	KeepGoing bool
	// Try reads a part as the job would, without writing anything, and returns the error that would stop the job.
	Try func(context.Context, Part) error
}

// Make plans the reading of the named inputs.
func Make(ctx context.Context, finder *input.Finder, names []string, o Options) (*Plan, error) {
	fallback, err := input.Encoding(o.Encoding)
	if err != nil {
		return nil, err
	}
	p := &planner{options: o, finder: finder, fallback: fallback, descriptions: descriptionIndex{}}
	if err := p.findFiles(ctx, names); err != nil {
		return nil, err
	}
	if err := p.firstError(); err != nil { // without its faulty description, the data would be misread
		if o.KeepGoing {
			return p.finish(ctx), nil
		}
		return nil, err
	}

	steps := []func(context.Context) error{
		p.describeFiles,
		p.useFallbacks,
		p.matchFiles,
		p.divideSplits,
		p.labelSources,
		p.spoolRecords,
		p.separateFolders,
		p.checkSourceNames,
		p.applySelection,
		p.checkEntryTasks,
		p.linkResources,
		p.measureTexts,
		p.tryStrays,
		p.resolveTargets,
		p.warnOfOtherSplits,
		p.checkCredits,
		p.requireData,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
		if err := p.firstError(); err != nil && !o.KeepGoing {
			return nil, err
		}
	}
	return p.finish(ctx), nil
}

// planner holds a plan while it is being made.
type planner struct {
	options  Options
	finder   *input.Finder
	fallback encoding.Encoding // for files that are not UTF-8, or nil

	descriptions descriptionIndex
	files        []*inputFile
	sources      []*draft
	ignored      []Ignored
	findings     []unified.Finding
}

// draft is a Source that is still being planned.
type draft struct {
	Source
	input *inputFile
	// resourceName is Match.Resource as the adapter gave it.
	resourceName string
	// ownDataset is Match.Dataset before a description has renamed it.
	ownDataset string
	// subsetParent is set if the subset is a folder's name. It is the name of the folder above that one.
	subsetParent string
	// splitIsStated says that an option or a description has given the split, so that the path has no say.
	splitIsStated bool
	// hasSeveralSplits marks one of the splits of a file, and isEmpty a source that was dropped for having no records.
	hasSeveralSplits, isEmpty bool
	// needs becomes Source.Needs.
	needs map[string][]*draft
	// member is set if the source is one split of a JSON file that has several.
	member *scan.Member

	dropped bool
	// twin is the source with the same bytes that is read in the place of this dropped one.
	twin *draft
}

func newDraft(file *inputFile, m adapters.Match) *draft {
	return &draft{
		Source:       Source{Match: m, File: newFile(file.File), corpus: file.Corpus},
		input:        file,
		resourceName: m.Resource,
	}
}

func newFile(file *input.File) File {
	return File{
		Name:      file.Name,
		Shown:     file.Shown,
		Path:      file.Path,
		Location:  file.Location,
		IsParquet: file.Rows != "",
	}
}

// where returns the sources that pass the test and have not been dropped.
func (p *planner) where(test func(*draft) bool) []*draft {
	var sources []*draft
	for _, source := range p.sources {
		if !source.dropped && test(source) {
			sources = append(sources, source)
		}
	}
	return sources
}

// remaining returns the sources that have not been dropped.
func (p *planner) remaining() []*draft {
	return p.where(func(*draft) bool { return true })
}

// add adds a source of a file.
func (p *planner) add(source *draft) {
	p.sources = append(p.sources, source)
	source.input.sources = append(source.input.sources, source)
}

func (p *planner) ignore(file *inputFile, reason string) {
	p.ignored = append(p.ignored, Ignored{File: file.Shown, Reason: reason})
}

// drop takes a source out of the plan. A file can have several sources, and is ignored once none is left.
func (p *planner) drop(source *draft, reason string) {
	source.dropped = true
	if !source.input.isRead() && !source.IsStored() {
		p.ignore(source.input, reason)
	}
}

// isRead reports whether any source of the file is left.
func (f *inputFile) isRead() bool {
	return slices.ContainsFunc(f.sources, func(source *draft) bool { return !source.dropped })
}

// fail takes a source out of the plan for an error. The sources of one file report a common error once.
func (p *planner) fail(source *draft, finding *unified.Finding) {
	source.dropped = true
	if !slices.ContainsFunc(source.Companions, func(file File) bool { return file.Shown == finding.File }) {
		finding.File = source.File.Shown
	}
	p.failFile(source.input, finding)
}

// failFile reports an error of a file, unless that has been reported. A stray file is passed over instead.
func (p *planner) failFile(file *inputFile, finding *unified.Finding) {
	switch {
	case file.isStray:
		p.passOver(file, finding)
	case !slices.Contains(file.errors, *finding):
		file.errors = append(file.errors, *finding)
		p.report(finding)
	}
}

func (p *planner) report(finding *unified.Finding) {
	p.findings = append(p.findings, *finding)
}

func (p *planner) warn(file *inputFile, rule, format string, args ...any) {
	finding := file.Errorf(rule, format, args...)
	finding.Severity = unified.Warning
	p.report(finding)
}

// firstError returns the first finding that is an error, or nil.
func (p *planner) firstError() error {
	for _, finding := range p.findings {
		if finding.Severity == unified.Error {
			return &finding
		}
	}
	return nil
}

// requireData reports a plan that has nothing to read, unless an earlier error explains that.
func (p *planner) requireData(context.Context) error {
	if len(p.remaining()) == 0 && p.firstError() == nil {
		p.report(unified.Errorf(0, "no-input", "there is no data to read%s", listIgnored(p.ignored)))
	}
	return nil
}

// listIgnored returns the first few files with their reasons, each on a new line, to end a message with.
func listIgnored(ignored []Ignored) string {
	const maxListed = 10
	var list strings.Builder
	for _, file := range ignored[:min(len(ignored), maxListed)] {
		fmt.Fprintf(&list, "\n%s: %s", human.OneLine(file.File), file.Reason)
	}
	if len(ignored) > maxListed {
		fmt.Fprintf(&list, "\nand %d more", len(ignored)-maxListed)
	}
	return list.String()
}

// finish returns the plan of the remaining sources.
func (p *planner) finish(ctx context.Context) *Plan {
	drafts := p.remaining()
	slices.SortStableFunc(drafts, compareSources)

	result := &Plan{Ignored: p.ignored, Findings: p.findings, Remarks: remarksOn(drafts), Program: programStamp(ctx)}
	configurations := map[string]Configuration{}
	for _, source := range drafts {
		if !source.IsStored() {
			if _, known := configurations[source.AdapterName]; !known {
				configurations[source.AdapterName] = configurationOf(source.adapter)
			}
			source.Configuration = configurations[source.AdapterName]
			source.Needs = source.finalNeeds()
		}
		result.Sources = append(result.Sources, &source.Source)
	}
	return result
}

// compareSources puts the resources first, and then the records by dataset, subset, split and file name.
func compareSources(a, b *draft) int {
	if a.HoldsRecords() && b.HoldsRecords() {
		return cmp.Or(selection.Compare(a.Key(), b.Key()), compareFileNames(a, b))
	}
	return cmp.Or(cmp.Compare(b.Shape, a.Shape), cmp.Compare(a.Target(), b.Target()))
}

// programStamp returns the stamp of the running executable. If there is none, the version number has to do.
func programStamp(ctx context.Context) string {
	name, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := store.Local().Stat(ctx, name)
	if err != nil {
		return ""
	}
	return info.Stamp
}
