// Package hitl reads the human data of the Human-in-the-Loop dialogue simulator.
package hitl

import (
	"context"
	"io"
	"iter"
	"regexp"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

const subset = "mturkwikimovies"

// New returns the adapter of the dataset "hitl".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "hitl",
		Description: "The human data of the Human-in-the-Loop simulator: movie questions from Mechanical Turk",
		License:     "not known; see the archive",
		Citation:    "Li, Miller, Chopra, Ranzato and Weston. Dialogue Learning With Human-In-The-Loop. arXiv:1611.09823",
		Subsets:     subset,
		Formats:     []string{fbformat.Name},
		Archives: []adapters.Archive{{File: "mturkwikimovies.tar.gz", Mirrors: []adapters.Mirror{{
			URL:    "http://parl.ai/downloads/mturkwikimovies/mturkwikimovies.tar.gz",
			SHA256: "41a85a17e813bfecd975d448f9a08178f65aba32fc10eaa1a48c0bed65431361",
		}}}},
	}
}

var fileName = regexp.MustCompile(`^qa[-_](?:train|dev|test)$`)

// Recognize needs the folder as well as the name: anybody may have a file called qa-train.txt.
func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	if fileName.MatchString(filename.Stem(path)) && filename.Folder(path) == subset {
		return adapters.Match{Subset: subset, Format: fbformat.Name}, true
	}
	return adapters.Match{Format: fbformat.Name, Certainty: adapters.OnRequest}, len(scan.Sample(head, adapters.Numbered)) > 0
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	allGold := m.Split == "validation" || m.Split == "test"
	return adapters.ParserFunc(func(b adapters.Block, sink adapters.Sink) error {
		if err := fbformat.Read(b, sink, unified.TaskQA); err != nil {
			return err
		}
		r := sink.Record()
		// In an episode with rewards, the answers are a learner's.
		learner := !allGold && slices.ContainsFunc(r.Dialog, func(turn unified.Turn) bool { return turn.Reward != nil })
		for i := range r.Dialog {
			answer := &r.Dialog[i]
			if !answer.IsReply() {
				continue
			}
			if i+1 < len(r.Dialog) && r.Dialog[i+1].Has(unified.Narrator) {
				feedback := &r.Dialog[i+1]
				feedback.Roles, feedback.Tasks = adapterkit.Role(unified.Teacher), adapterkit.Task(unified.TaskFB)
			}
			if learner && !adapterkit.IsRewarded(r.Dialog[i:]) {
				answer.Tasks, answer.Answers, answer.AnswerKind = nil, nil, ""
			}
		}
		adapterkit.Finish(r, "en", movies.Domain)
		return nil
	}), nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return fbformat.Write(out, records)
}
