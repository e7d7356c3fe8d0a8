// Package dbll reads the Dialog-based Language Learning dataset, in which a teacher responds to a
// learner's answers.
package dbll

import (
	"context"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// New returns the adapter of the dataset "dbll".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "dbll",
		Description: "Dialog-based Language Learning: a learner's answers to bAbI and movie questions, with a teacher's feedback",
		License:     "CC BY 3.0",
		Citation:    "Weston. Dialog-based Language Learning. arXiv:1604.06045",
		Subsets:     "<source>-p<policy>-rl<1 to 10>, for the sources babi1, babi2 and movieqa1 and the policies 0.5, 0.1 and 0.01",
		Archives: []adapters.Archive{{File: "dbll.tgz", Mirrors: []adapters.Mirror{
			{URL: "http://parl.ai/downloads/dbll/dbll.tgz", SHA256: "d8c727dac498b652c7f5de6f72155dce711ff46c88401a303399d3fad4db1e68"},
		}}},
	}
}

var fileName = regexp.MustCompile(`^((?:babi|movieqa)\d+)[-_](p\d+(?:\.\d+)?)[-_](rl\d+)(?:[-_]|$)`)

// taughtName is that of a file of "simulate teach", whose answers are a learner's in every split.
var taughtName = regexp.MustCompile(`^taught_(.+)_(rl\d+)_(\w+)$`)

const taught = "taught-"

const roleKB = "kb"

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := filename.Stem(path)
	if name := fileName.FindStringSubmatch(stem); name != nil {
		return adapters.Match{Subset: strings.Join(name[1:], "-")}, true
	}
	if name := taughtName.FindStringSubmatch(stem); name != nil {
		return adapters.Match{Subset: taught + filename.Safe(name[1]) + "-" + name[2], Split: name[3]}, true
	}
	if stem == "movie_kb" {
		return movies.Source(movies.KB, movies.KB), filename.Folder(path) != "movie_dialog_dataset"
	}
	lines := scan.Sample(head, adapters.Numbered)
	m := adapters.Match{Certainty: adapters.OnRequest}
	rewarded := func(line adapters.Line) bool {
		asks := line.Field(1) == "" || strings.HasSuffix(line.Field(0), "?") || asksForHint(line)
		return asks && line.Width() == 3 && (line.Fields[2] == "0" || line.Fields[2] == "1")
	}
	switch {
	case movies.LooksLikeKB(lines):
		m = movies.Source(movies.KB, movies.KB)
		m.Certainty = adapters.ByContent
	case movies.LooksLikeQuestions(lines):
		m.Certainty = adapters.Possible
	case !scan.Mostly(lines, rewarded):
	case slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Field(1) == "" }):
		m.Certainty = adapters.ByContent
	default:
		m.Certainty = adapters.Possible
	}
	return m, len(lines) > 0
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return movies.ResourceNeeds(m)
	}
	if strings.HasPrefix(m.Subset, "babi") {
		return nil
	}
	return []adapters.Need{movies.NeedEntities(), {Role: roleKB, Match: movies.Source(movies.KB, movies.KB)}}
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	if m.Shape != adapters.Records {
		return movies.ResourceParser(m, resources)
	}
	names, err := movies.LoadNames(resources)
	if err == nil && names.Empty() {
		err = names.AddKB(resources[roleKB])
	}
	return parser{
		names:     names,
		stories:   strings.HasPrefix(m.Subset, "babi"),
		imitation: strings.HasSuffix(m.Subset, "-rl1"),
		allGold:   (m.Split == "validation" || m.Split == "test") && !strings.HasPrefix(m.Subset, taught),
	}, err
}

// field is for a simulated learner's reply, which may hold what the format cannot.
var field = strings.NewReplacer("\t", " ", "\n", " ", "\x00", " ")

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		for turn, answer := range adapterkit.Exchanges(r) {
			switch said := field.Replace(turn.Utterance); {
			case answer == nil:
				text.Line(said, "", adapterkit.RewardText(turn))
			case answer.Reward == nil:
				text.Line(said, field.Replace(answer.Utterance))
			default:
				text.Line(said, field.Replace(answer.Utterance), adapterkit.RewardText(answer))
			}
		}
	})
}
