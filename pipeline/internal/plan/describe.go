package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/description"
)

// notDataName matches the files that a glob such as "*" is not meant for.
var notDataName = regexp.MustCompile(`(?i)^(\.|(readme|licen[cs]e|changelog)(\.\w+)?$)`)

// findEntry returns the first entry of the descriptions that is for a file, or nil.
func findEntry(descriptions []*descriptionFile, file *inputFile) *description.Entry {
	for _, d := range descriptions {
		for _, entry := range d.Files {
			if d.isFor(entry, file) {
				return entry
			}
		}
	}
	return nil
}

// isFor reports whether one of the description's entries matches a file below it.
func (d *descriptionFile) isFor(entry *description.Entry, file *inputFile) bool {
	if notDataName.MatchString(path.Base(file.Path)) {
		return false
	}
	relative := strings.TrimLeft(strings.TrimPrefix(file.Path, path.Dir(d.file.Path)), "/")
	// A Path lacks a suffix such as ".gz", and the entry may have it or not.
	compressed := path.Join(path.Dir(relative), path.Base(file.OwnPath))
	return entry.Matches(relative) || entry.Matches(compressed)
}

// describeFiles gives each file its descriptions, and to the adapter that its entry names.
func (p *planner) describeFiles(ctx context.Context) error {
	isUsed := map[*description.Entry]bool{}
	for _, file := range p.files {
		if file.Corpus != nil {
			continue
		}
		file.descriptions = p.descriptions.above(file)
		file.entry = findEntry(file.descriptions, file)
		isUsed[file.entry] = true
		if !file.hasFormatEntry() {
			continue
		}
		if err := p.applyFormat(ctx, file); err != nil {
			return err
		}
	}

	for _, folder := range slices.Sorted(maps.Keys(p.descriptions)) {
		d := p.descriptions[folder]
		for _, entry := range d.Files {
			if entry.Format != "" && FindAdapter(p.options.Adapters, entry.Format) == nil {
				p.report(entry.Errorf("format", `there is no format %q; "babizoo datasets" lists them`, entry.Format))
			}
			if d.isAmongInputs && !isUsed[entry] {
				p.report(entry.Errorf("path", "%q matches no file that is not an earlier entry's", entry.Path))
			}
		}
	}
	return nil
}

func (f *inputFile) hasFormatEntry() bool { return f.entry != nil && f.entry.Format != "" }

func (d *draft) hasSubsetEntry() bool { return d.input.entry != nil && d.input.entry.Subset != "" }

// applyFormat leaves a file with the claim of the adapter that its entry names.
func (p *planner) applyFormat(ctx context.Context, file *inputFile) error {
	adapter := FindAdapter(p.options.Adapters, file.entry.Format)
	if adapter == nil || !file.Readable() {
		return nil
	}
	head, err := p.finder.Head(ctx, file.File)
	if err != nil {
		return err
	}

	file.whyUnclaimed = ""
	file.isChosen = true
	file.claims = ask([]namedAdapter{named(adapter)}, file, head.Text)
	if len(file.claims) > 0 {
		file.claims[0].Certainty = min(file.claims[0].Certainty, adapters.Possible)
		return nil
	}
	if len(head.Text) == 0 {
		file.Ignored = "empty"
		return nil
	}
	file.Fault = file.entry.Errorf("format", "%s is not in the format %s", file.Shown, file.entry.Format)
	return nil
}

// applyDescriptions gives a source what its descriptions, and its entry in them, say. The entry may be nil.
func (d *draft) applyDescriptions(descriptions []*descriptionFile, entry *description.Entry) {
	if entry != nil && d.HoldsRecords() {
		d.Subset = cmp.Or(entry.Subset, d.Subset)
		d.Split = cmp.Or(entry.Split, d.Split)
		d.splitIsStated = entry.Split != ""
		d.Locale = entry.Locale
		d.Settings.Task = cmp.Or(entry.Task, d.Settings.Task)
		d.Settings.Table = entry.Settings()
	}

	for _, outer := range descriptions {
		d.Companions = append(d.Companions, outer.file)
		d.Locale = cmp.Or(d.Locale, outer.Locale)
		d.Credit.Description = cmp.Or(d.Credit.Description, outer.Description.Description)
		d.Credit.License = cmp.Or(d.Credit.License, outer.License)
		d.Credit.Citation = cmp.Or(d.Credit.Citation, outer.Citation)
		if outer.Dataset != "" && outer.Dataset != d.Dataset {
			d.Dataset = outer.Dataset
			d.IsRenamed = true
		}
	}
}

// checkEntryTasks gives the line of an entry whose task does not suit its files. A RecordReader is not asked here,
// since it can tell only once it reads the file.
func (p *planner) checkEntryTasks(ctx context.Context) error {
	for _, source := range p.where(func(s *draft) bool { return s.hasTaskEntry() && s.reader() == nil }) {
		withoutTask := source.Match
		withoutTask.Settings.Task = ""
		if _, err := source.adapter.NewParser(ctx, withoutTask, nil); err != nil {
			continue // the job will report it, if it is not just for the lack of resources
		}
		if _, err := source.adapter.NewParser(ctx, source.Match, nil); errors.Is(err, fault.ErrUsage) {
			p.fail(source, source.input.entry.Errorf("task", "%v", err))
		}
	}
	return nil
}

func (d *draft) hasTaskEntry() bool {
	return d.HoldsRecords() && d.input.entry != nil && d.input.entry.Task != ""
}

// checkCredits makes sure that all files of a dataset are described alike, since the manifest has one licence for it.
func (p *planner) checkCredits(context.Context) error {
	first := map[string]*draft{}
	for _, source := range p.where(func(s *draft) bool { return !s.IsStored() }) {
		other := first[source.Dataset]
		if other == nil {
			first[source.Dataset] = source
			continue
		}
		if source.Credit != other.Credit {
			p.fail(source, source.input.Errorf("conflict",
				"this file and %s are both of the dataset %s, but their babizoo.yaml files give it another licence, "+
					"citation or description: give each its own name with the key dataset",
				other.File.Shown, source.Dataset))
		}
	}
	return nil
}
