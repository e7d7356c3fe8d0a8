package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// matchFiles makes sources of the files, each by its best claim.
func (p *planner) matchFiles(context.Context) error {
	if p.options.Dataset != "" {
		if err := p.applyDataset(p.options.Dataset); err != nil {
			return err
		}
	}

	for _, file := range p.files {
		switch {
		case file.Corpus != nil:
			if err := p.addCorpus(file); err != nil {
				return err
			}
		case file.Ignored != "":
			p.ignore(file, file.Ignored)
			if looksLikeData(file) {
				p.warn(file, "not-recognized", "the file looks like data, but is not read: %s", file.Ignored)
			}
		default:
			p.matchFile(file)
		}
	}
	return nil
}

func (p *planner) matchFile(file *inputFile) {
	best := file.claims.best()
	if len(best) == 0 { // and yet it is not ignored, so it is faulty
		p.report(file.Fault)
		return
	}

	holdsRecords := slices.ContainsFunc(best, func(c claim) bool { return c.Shape == adapters.Records })
	if len(best) > 1 && holdsRecords {
		p.failFile(file, file.Errorf("ambiguous-format",
			"the file could be of any of these datasets: %s; say which with --dataset", best.adapterNames()))
		return
	}
	// Several datasets can claim one resource. linkResources keeps it for those that need it.
	for _, c := range best {
		p.add(p.newSource(file, c))
	}
}

func (p *planner) newSource(file *inputFile, c claim) *draft {
	match := c.Match
	match.Dataset = cmp.Or(match.Dataset, c.name)
	match.Format = cmp.Or(match.Format, c.name)
	match.Settings = p.options.Settings
	if match.SiblingOf != match.Dataset { // a program has made a dataset of its own from another's adapter
		match.SiblingOf = ""
	}

	source := newDraft(file, match)
	source.adapter = c.adapter
	source.AdapterName = c.name
	source.IsGuessed = c.Certainty != adapters.ByName && !file.isChosen
	source.ownDataset = match.Dataset
	source.applyDescriptions(file.descriptions, file.entry)
	return source
}

// applyDataset gives files to the adapter that --dataset names. Those are the files that it can read and that no
// adapter knows by name. If there are none, and the dataset has no files under its own names either, the flag
// overrules the other adapters' names.
func (p *planner) applyDataset(dataset string) error {
	var unnamed, namedByOthers []*inputFile
	hasOwnFiles := false
	for _, file := range p.files {
		own, canRead := file.claims.by(dataset)
		if !canRead || file.hasFormatEntry() {
			hasOwnFiles = hasOwnFiles || canRead
			continue
		}
		best := file.claims.best()
		_, isAmongBest := best.by(dataset)
		tellsSplit := p.options.Split != "" || file.splits().Best() != ""

		switch {
		case !file.Direct && len(best) > 0 && best[0].Shape != adapters.Records:
			// A resource goes with whichever dataset needs it.
		case !file.Direct && len(best) == 0 && !tellsSplit:
			file.Ignored = "its name tells no split; name the file itself, or pass --as-split, to have it read"
		case own.Certainty == adapters.ByName && len(best) == 1:
			hasOwnFiles = true
		case len(best) > 0 && best[0].Certainty == adapters.ByName && !isAmongBest:
			namedByOthers = append(namedByOthers, file)
		default:
			unnamed = append(unnamed, file)
		}
	}

	switch {
	case len(unnamed) > 0:
		giveTo(dataset, unnamed)
	case len(namedByOthers) > 0 && hasOwnFiles:
		return fault.Usagef("--dataset is for files whose names say too little, and these all have known names; "+
			"to read only one dataset, use --select %s", dataset)
	case len(namedByOthers) > 0:
		giveTo(dataset, namedByOthers)
	case !hasOwnFiles:
		return unified.Errorf(0, "no-input", "none of the files can be read as %s%s",
			dataset, listIgnored(ignoredAmong(p.files)))
	}
	return nil
}

// giveTo leaves each file with the claim of one adapter alone.
func giveTo(adapterName string, files []*inputFile) {
	for _, file := range files {
		own, _ := file.claims.by(adapterName)
		if own.Certainty == adapters.OnRequest {
			own.Certainty = adapters.Possible // the user has requested it
		}
		if own.isCollected {
			own.SiblingOf = own.name
		}
		file.isChosen = true
		file.claims = claims{own}
	}
}

func ignoredAmong(files []*inputFile) []Ignored {
	var ignored []Ignored
	for _, file := range files {
		if file.Ignored != "" {
			ignored = append(ignored, Ignored{File: file.Shown, Reason: file.Ignored})
		}
	}
	return ignored
}
