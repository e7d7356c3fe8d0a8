package commit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
)

// NewManifest returns the manifest for a plan's output, without its files. The lists are sorted, so that the order
// in which the user named the inputs does not show.
func NewManifest(kind string, p *plan.Plan, available []adapters.Adapter) *corpus.Manifest {
	m := publish.NewManifest(kind, p.Output.Options)
	byDataset := map[string][]*plan.Source{}
	for _, source := range p.Sources {
		m.Inputs = append(m.Inputs, inputsOf(source)...)
		byDataset[source.Dataset] = append(byDataset[source.Dataset], source)
	}
	for _, sources := range byDataset {
		m.Datasets = append(m.Datasets, credit(sources, available))
	}

	slices.SortFunc(m.Datasets, func(a, b corpus.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(m.Inputs, func(a, b corpus.Input) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.SHA256, b.SHA256))
	})
	m.Inputs = slices.Compact(m.Inputs) // a file can have several sources
	return m
}

func inputsOf(source *plan.Source) []corpus.Input {
	var inputs []corpus.Input
	if !source.IsStored() {
		for _, file := range append([]plan.File{source.File}, source.Companions...) {
			inputs = append(inputs, corpus.Input{Name: file.Name, Bytes: file.Bytes, SHA256: file.SHA256})
		}
	}
	for _, shard := range source.Shards {
		inputs = append(inputs, corpus.Input{Name: shard.Path, Bytes: shard.Bytes, SHA256: shard.SHA256})
	}
	return inputs
}

// credit finds the licence and the citation of the dataset of some sources. A corpus has them in its manifest. For a
// file, its babizoo.yaml knows best. Next comes the adapter of the dataset's name, even if another has read the file,
// as dialogzoo reads bAbI in JSONL.
func credit(sources []*plan.Source, available []adapters.Adapter) corpus.Dataset {
	source := sources[0]
	if source.IsStored() {
		for _, dataset := range source.Corpus().Manifest.Datasets {
			if dataset.Name == source.Dataset {
				return dataset
			}
		}
		return corpus.Dataset{Name: source.Dataset}
	}

	d := adapters.Descriptor{Description: "Its babizoo.yaml does not describe it.", License: "not stated"}
	if !source.IsRenamed {
		adapter := plan.FindAdapter(available, source.Dataset)
		if adapter == nil {
			adapter = source.Adapter()
		}
		d = adapter.Describe()
		// A general format has no licence to withhold, whatever another adapter thinks of a file with its records.
		if len(d.Archives) > 0 || source.AdapterName == d.Name {
			d = withSiblings(d, sources)
		}
	}
	return corpus.Dataset{
		Name:        source.Dataset,
		Description: cmp.Or(source.Credit.Description, d.Description),
		License:     cmp.Or(source.Credit.License, d.License),
		Citation:    cmp.Or(source.Credit.Citation, d.Citation),
	}
}

// withSiblings keeps a descriptor from claiming its licence for the sources that only share the dataset's format.
func withSiblings(d adapters.Descriptor, sources []*plan.Source) adapters.Descriptor {
	// A list beside the records says nothing of whose they are.
	hasRecords := slices.ContainsFunc(sources, (*plan.Source).HoldsRecords)

	var siblings []string
	hasOwnFiles := false
	for _, source := range sources {
		if hasRecords && !source.HoldsRecords() {
			continue
		}
		if source.IsSibling() {
			siblings = append(siblings, cmp.Or(source.Resource, source.Subset))
		} else {
			hasOwnFiles = true
		}
	}

	if !hasOwnFiles {
		return adapters.Descriptor{
			Description: "Files in the format of " + d.Name + ", which are not known to be that dataset's own. " +
				"A babizoo.yaml can give them a name, a licence and a citation.",
			License: plan.UnknownLicense,
		}
	}
	if len(siblings) > 0 {
		slices.Sort(siblings)
		d.License += "; not known for files in " + strings.Join(slices.Compact(siblings), ", ")
	}
	return d
}
