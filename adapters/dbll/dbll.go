// Package dbll reads the Dialog-based Language Learning dataset, in which a teacher responds to a learner's answers.
//
// A line has a text, the learner's answer if the text asks for one, and a reward. The text is a statement, a question
// or the teacher's feedback:
//
//	1 Ilse went to the mill.<tab><tab>0
//	2 Where is Ilse?<tab>mill<tab>0
//	3 Yes, that's right!<tab><tab>1
//
// The questions are those of bAbI or of WikiMovies.
package dbll

import (
	"context"
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// roleKB is the role of the movie knowledge base, which stands in for the entity list that this dataset lacks.
const roleKB = "kb"

const dataset = "dbll"

// New returns the adapter of the dataset "dbll".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name: dataset,
		Description: "Dialog-based Language Learning: " +
			"a learner's answers to bAbI and movie questions, with a teacher's feedback",
		License:  "CC BY 3.0",
		Citation: "Weston. Dialog-based Language Learning. arXiv:1604.06045",
		Subsets: "<source>-p<policy>-rl<1 to 10>, " +
			"for the sources babi1, babi2 and movieqa1 and the policies 0.5, 0.1 and 0.01",
		Archives: []adapters.Archive{{
			File: "dbll.tgz",
			Mirrors: []adapters.Mirror{{
				URL:    "http://parl.ai/downloads/dbll/dbll.tgz",
				SHA256: "d8c727dac498b652c7f5de6f72155dce711ff46c88401a303399d3fad4db1e68",
			}},
		}},
	}
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return movies.ResourceNeeds(m)
	}
	if isStorySubset(m.Subset) {
		return nil
	}
	return []adapters.Need{movies.NeedEntities(), {Role: roleKB, Match: movies.KBMatch(adapters.ByName)}}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}

	names, err := movies.LoadNames(resources)
	if err != nil {
		return nil, err
	}
	if names.Empty() {
		if err := names.AddKB(resources[roleKB]); err != nil {
			return nil, err
		}
	}

	isHeldOut := m.Split == "validation" || m.Split == "test"
	return &parser{
		names:       names,
		isStory:     isStorySubset(m.Subset),
		hasFeedback: !strings.HasSuffix(m.Subset, "-rl1"),
		allGold:     isHeldOut && !strings.HasPrefix(m.Subset, taughtPrefix),
	}, nil
}

// isStorySubset reports whether the subset's name says that its questions are bAbI's.
func isStorySubset(subset string) bool {
	return strings.HasPrefix(subset, "babi")
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeLesson)
}
