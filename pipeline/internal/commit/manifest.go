package commit

import (
	"cmp"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/pipeline/internal/plan"
)

// NewManifest returns the manifest for a plan's output, without its files. The lists are sorted, so that the order
// in which the user named the inputs does not show.
func NewManifest(kind string, p *plan.Plan, available []adapters.Adapter) *corpus.Manifest {
	m := publish.NewManifest(kind, p.Output.Options)
	credited := map[string]bool{}
	for _, source := range p.Sources {
		m.Inputs = append(m.Inputs, inputsOf(source)...)
		if !credited[source.Dataset] {
			credited[source.Dataset] = true
			m.Datasets = append(m.Datasets, credit(source, available))
		}
	}

	slices.SortFunc(m.Datasets, func(a, b corpus.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(m.Inputs, func(a, b corpus.Input) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.SHA256, b.SHA256))
	})
	m.Inputs = slices.Compact(m.Inputs) // a file can have several sources
	return m
}

func inputsOf(source *plan.Source) []corpus.Input {
	if !source.IsStored() {
		file := source.File
		return []corpus.Input{{Name: file.Name, Bytes: file.Bytes, SHA256: file.SHA256}}
	}
	var inputs []corpus.Input
	for _, shard := range source.Shards {
		inputs = append(inputs, corpus.Input{Name: shard.Path, Bytes: shard.Bytes, SHA256: shard.SHA256})
	}
	return inputs
}

// credit finds the licence and the citation of a source's dataset. A corpus has them in its manifest. For a file,
// the adapter of the dataset's name knows best, even if another has read the file, as dialogzoo reads bAbI in JSONL.
func credit(source *plan.Source, available []adapters.Adapter) corpus.Dataset {
	if source.IsStored() {
		for _, dataset := range source.Corpus().Manifest.Datasets {
			if dataset.Name == source.Dataset {
				return dataset
			}
		}
		return corpus.Dataset{Name: source.Dataset}
	}

	adapter := plan.FindAdapter(available, source.Dataset)
	if adapter == nil {
		adapter = source.Adapter()
	}
	d := adapter.Describe()
	return corpus.Dataset{Name: source.Dataset, Description: d.Description, License: d.License, Citation: d.Citation}
}
