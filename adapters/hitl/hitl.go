// Package hitl reads the human data of the Human-in-the-Loop dialogue simulator.
//
// The files are in ParlAI's fbdialog format. A line without an answer that follows an answer is a teacher's feedback:
//
//	1 who directed Night Orchard?<tab>Mira Halden
//	2 that's right<tab><tab>1
package hitl

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// subset is the name of the main subset, and of its folder in ParlAI's copy.
const subset = "mturkwikimovies"

const dataset = "hitl"

// New returns the adapter of the dataset "hitl".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        dataset,
		Description: "The human data of the Human-in-the-Loop simulator: movie questions from Mechanical Turk",
		License:     "not known; see the archive",
		Citation: "Li, Miller, Chopra, Ranzato and Weston. " +
			"Dialogue Learning With Human-In-The-Loop. arXiv:1611.09823",
		Subsets: subset + "; its samples, such as " + subset + "-10k; and real_rbi-r<share>, with a learner's answers",
		Formats: []string{fbformat.Name},
		Archives: []adapters.Archive{{
			File: "mturkwikimovies.tar.gz",
			Mirrors: []adapters.Mirror{{
				URL:    "http://parl.ai/downloads/mturkwikimovies/mturkwikimovies.tar.gz",
				SHA256: "41a85a17e813bfecd975d448f9a08178f65aba32fc10eaa1a48c0bed65431361",
			}},
		}},
		Counts: []adapters.Count{
			{Subset: subset, Split: "train", N: 66_307, Replies: true},
			{Subset: subset, Split: "validation", N: 9173, Replies: true},
			{Subset: subset, Split: "test", N: 7848, Replies: true},
		},
	}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	return parser{
		format:  fbformat.Parser{Task: unified.TaskQA, Locale: "en", Domains: []string{movies.Domain}},
		allGold: m.Split == "validation" || m.Split == "test",
	}, nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, fbformat.WriteEpisode)
}
