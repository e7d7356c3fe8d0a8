// Package movies holds what WikiMovies, Movie Dialog and DBLL share: answers that list names, the three sources of
// knowledge about films, and the knowledge that can be attached to a question.
package movies

import (
	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
)

// Domain is the domain of every movie record.
const Domain = "movie"

// The folders in which the releases keep entities.txt and movie_kb.txt. Each of those names belongs to two datasets,
// so an adapter passes over the file in the other's folder.
const (
	MovieDialogFolder = "movie_dialog_dataset"
	WikiMoviesFolder  = "knowledge_source"
	DBLLFolder        = "movieqa-dbll"
)

// The three sources of knowledge. Each is also the format of its files.
const (
	KB   = "kb"   // a knowledge base
	Wiki = "wiki" // articles of Wikipedia
	IE   = "ie"   // facts that a program extracted from the articles
)

// The roles of the resources that this package reads.
const (
	roleEntities  = "entities"
	roleKnowledge = "knowledge"
)

// EntitiesMatch says how to read a list of entities.
func EntitiesMatch() adapters.Match {
	return adapters.Match{Resource: "entities", Shape: adapters.List, Layout: adapters.Lines}
}

// SourceMatch says how to read a file of KB, Wiki or IE, as a resource of the given name.
func SourceMatch(source, resource string) adapters.Match {
	m := adapters.Match{Resource: resource, Format: source, Shape: adapters.Triples}
	if source == Wiki {
		m.Shape = adapters.Documents
	}
	return m
}

// KBMatch says how to read the knowledge base of a dataset that has only one.
func KBMatch(certainty adapters.Certainty) adapters.Match {
	m := SourceMatch(KB, KB)
	m.Certainty = certainty
	return m
}

// ResourceNeeds returns what the parser of a resource needs.
func ResourceNeeds(m adapters.Match) []adapters.Need {
	if m.Format == KB {
		return []adapters.Need{NeedEntities()}
	}
	return nil
}

// ResourceParser returns the parser of one of the three sources, or else that of a list.
func ResourceParser(m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	switch m.Format {
	case KB:
		names, err := LoadNames(resources)
		if err != nil {
			return nil, err
		}
		return kbParser{names: names}, nil
	case IE:
		return adapters.ParserFunc(parseExtractions), nil
	case Wiki:
		return adapters.ParserFunc(parseArticle), nil
	}
	return adapters.ParserFunc(tsv.ParseEntry), nil
}

func eachBlock(resources []adapters.Resource, visit func(adapters.Block)) error {
	for _, resource := range resources {
		for block, err := range resource.Blocks {
			if err != nil {
				return err
			}
			visit(block)
		}
	}
	return nil
}

func eachLine(resources []adapters.Resource, visit func(adapters.Line)) error {
	return eachBlock(resources, func(block adapters.Block) {
		for _, line := range block.Lines {
			visit(line)
		}
	})
}
