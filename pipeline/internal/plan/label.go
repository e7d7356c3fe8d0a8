package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/selection"
)

// labelSources gives each file of records its subset and its split, from its adapter, its name and the options.
func (p *planner) labelSources(context.Context) error {
	texts := p.where(func(s *draft) bool { return s.HoldsRecords() && !s.IsStored() })
	hasLabelOption := p.options.Subset != "" || p.options.Split != ""
	if hasLabelOption && len(texts) == 0 && len(p.sources) > 0 {
		return fault.Usagef("--subset and --as-split apply to source files of records, " +
			"and there are none among the inputs")
	}

	for _, source := range texts {
		source.Split = cmp.Or(source.Split, source.input.splits().Sure())
	}

	// A stray file has no say in what the options mean for the others.
	chosen := slices.DeleteFunc(slices.Clone(texts), func(s *draft) bool { return s.input.isStray })
	if p.options.Subset != "" {
		for _, source := range someOrAll(chosen, hasUnsureSubset) {
			source.Subset = p.options.Subset
		}
	}
	if p.options.Split != "" {
		for _, source := range someOrAll(chosen, func(s *draft) bool { return s.Split == "" }) {
			source.Split = p.options.Split
			source.splitIsStated = true
		}
	}
	for _, source := range texts {
		source.Split = cmp.Or(source.Split, p.options.Split, source.input.splits().Best(), p.options.DefaultSplit)
		if source.Subset == "" {
			subset := filename.SubsetOf(source.namingPath(), source.Split, source.canBeShard())
			source.Subset = subset.Name
			source.subsetParent = subset.Parent
		}
	}
	return nil
}

// separateFolders keeps apart the files that have one subset only because their folders have one name, such as
// shop/data/train.csv and bank/data/train.csv. Each subset gets the name of the folder above, as in "shop-data".
//
// It is for the files of a RecordReader, whose checksums are known by now. Equal files are read once, as elsewhere.
func (p *planner) separateFolders(context.Context) error {
	sources := p.where(func(s *draft) bool { return s.IsSpooled && s.subsetParent != "" })
	first := map[selection.Key]*draft{}
	isShared := map[selection.Key]bool{} // by dataset and subset
	subsetOf := func(s *draft) selection.Key { return selection.Key{Dataset: s.Dataset, Subset: s.Subset} }
	for _, source := range sources {
		other := cmp.Or(first[source.Key()], source)
		first[source.Key()] = other
		hasSameName := path.Base(other.File.Path) == path.Base(source.File.Path)
		if hasSameName && other.subsetParent != source.subsetParent && other.File.SHA256 != source.File.SHA256 {
			isShared[subsetOf(source)] = true
		}
	}

	for _, source := range sources {
		if isShared[subsetOf(source)] {
			source.Subset = source.subsetParent + "-" + source.Subset
		}
	}
	return nil
}

// namingPath returns the path that gives the source its subset and its shard number. Package filename does not know
// the extension .csv, and for the formats that are not tables it stays a part of the subset's name, and so of the ids.
func (d *draft) namingPath() string {
	name := d.File.Path
	if extension := path.Ext(name); d.reader() != nil && strings.EqualFold(extension, ".csv") {
		return strings.TrimSuffix(name, extension) + ".tsv"
	}
	return name
}

func hasUnsureSubset(source *draft) bool {
	if source.hasSubsetEntry() {
		return false
	}
	return source.Subset == "" || source.Certainty != adapters.ByName
}

// someOrAll returns the sources that an option such as --as-split applies to: those that need it, or, if none does,
// all of them.
func someOrAll(sources []*draft, needsOption func(*draft) bool) []*draft {
	some := slices.DeleteFunc(slices.Clone(sources), func(s *draft) bool { return !needsOption(s) })
	if len(some) == 0 {
		return sources
	}
	return some
}

func (p *planner) checkSourceNames(context.Context) error {
	for _, source := range p.remaining() {
		if err := checkMatchNames(source); err != nil {
			p.fail(source, source.input.Errorf("name", "%v", err))
		}
	}
	return nil
}

func checkMatchNames(source *draft) error {
	m := source.Match
	if err := filename.CheckName(m.Dataset); err != nil {
		return err
	}
	if err := filename.CheckName(m.Subset); err != nil {
		return err
	}
	// A stored corpus may have a split named "ALL", and must still open.
	isStoredAll := source.IsStored() && strings.EqualFold(m.Split, "all")
	if err := filename.CheckSplit(m.Split); err != nil && !isStoredAll {
		return err
	}
	for name := range strings.SplitSeq(m.Resource, "/") {
		if err := filename.CheckName(name); err != nil {
			return err
		}
	}
	return nil
}

// applySelection drops the files of records that are not selected, and the repacks whose originals are there.
func (p *planner) applySelection(context.Context) error {
	filter := selection.Filter(p.options.Selection)
	var keys []selection.Key
	for _, source := range p.where((*draft).HoldsRecords) {
		if source.Split == "" && p.selectsSubset(source) {
			p.failUnknownSplit(source)
			continue
		}
		keys = append(keys, source.Key())
		if !filter.Takes(source.Key()) {
			p.drop(source, notSelected)
		}
	}

	// After an error, a pattern that matches nothing may well have been meant for the faulty file.
	if p.firstError() == nil && len(p.sources) > 0 {
		if err := filter.Check(keys); err != nil {
			return err
		}
	}
	p.dropRepacks()
	return nil
}

// selectsSubset reports whether the selection takes the source's subset, whichever splits it takes.
func (p *planner) selectsSubset(source *draft) bool {
	return selection.Filter{Patterns: p.options.Selection.Patterns}.Takes(source.Key())
}

func (p *planner) failUnknownSplit(source *draft) {
	if source.input.Fault != nil { // naming the split would not help
		p.fail(source, source.input.Fault)
		return
	}
	if words := source.input.splits().Words; len(words) > 1 {
		p.fail(source, source.input.Errorf("unknown-split",
			"the file's name holds both %q and %q, so it does not tell its split: pass --as-split with the one that "+
				"is meant, rename the file, or give its split in a babizoo.yaml", words[0], words[1]))
		return
	}
	p.fail(source, source.input.Errorf("unknown-split",
		"the file is %s data, but its name does not tell its split: pass --as-split with train, validation, test "+
			"or a name of your own, put one of the three in the file's name, or give it in a babizoo.yaml",
		source.Dataset))
}

func (p *planner) dropRepacks() {
	for _, repack := range p.where(func(s *draft) bool { return s.Repack }) {
		originals := p.where(func(s *draft) bool { return !s.Repack && s.Target() == repack.Target() })
		if len(originals) > 0 {
			p.drop(repack, "a repack of "+originals[0].File.Shown)
		}
	}
}
