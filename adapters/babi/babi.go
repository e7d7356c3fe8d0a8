// Package babi reads the twenty bAbI question answering tasks.
package babi

import (
	"context"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

const (
	formatFacts   = "babi"
	formatNoFacts = "babi-nosf" // questions do not cite their supporting facts
)

// New returns the adapter of the dataset "babi".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	d := adapters.Descriptor{
		Name:        "babi",
		Description: "bAbI QA: generated stories with questions, for twenty reasoning skills",
		License:     "CC BY 3.0",
		Citation: "Weston, Bordes, Chopra, Rush, van Merriënboer, Joulin and Mikolov. Towards AI-Complete " +
			"Question Answering: A Set of Prerequisite Toy Tasks. arXiv:1502.05698",
		Subsets: "<folder>-qa1 to <folder>-qa20, for the folders en, hn, shuffled, en-valid and their -10k and -nosf forms",
		Formats: []string{formatFacts, formatNoFacts},
		Archives: []adapters.Archive{{File: "babi.tar.gz", Mirrors: []adapters.Mirror{
			{URL: "http://parl.ai/downloads/babi/babi.tar.gz", SHA256: "f7f0bee187efca0d81c3daac1b162cda4eb7f9505dee5ad6846eabbed3dbf92e"},
			{URL: "http://www.thespermwhale.com/jaseweston/babi/tasks_1-20_v1-2.tar.gz", SHA256: "0364ebde659f14d11bc21744516c5ec49d3d06cb692733f66680771244998898"},
			{URL: "https://s3.amazonaws.com/text-datasets/babi_tasks_1-20_v1-2.tar.gz", SHA256: "84f5296ab9a1ad0dc9464e08c491d65cd08830fca3acae9ab86f75e0fb81573c"},
		}}},
	}
	for _, folder := range []string{"en", "hn", "shuffled"} {
		d.Counts = append(d.Counts,
			adapters.Count{Subset: folder + "-qa*", Split: "train", N: 1000, Replies: true},
			adapters.Count{Subset: folder + "-qa*", Split: "test", N: 1000, Replies: true},
			adapters.Count{Subset: folder + "-10k-qa*", Split: "train", N: 10_000, Replies: true},
			adapters.Count{Subset: folder + "-10k-qa*", Split: "test", N: 1000, Replies: true})
	}
	return d
}

var (
	fileName = regexp.MustCompile(`^qa0?(\d\d?)(?:[-_ ]|$)`)
	// A folder may also be a subset, as in the files that we write back.
	folderName = regexp.MustCompile(`^((?:en|hn|shuffled)(?:-valid)?(?:-10k)?(?:-nosf)?)(?:-qa\d+)?$`)
	factList   = regexp.MustCompile(`^[1-9]\d*( +[1-9]\d*)*$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	lines := scan.Sample(head, adapters.Numbered)
	m := adapters.Match{Format: formatNoFacts}
	if slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Field(2) != "" }) {
		m.Format = formatFacts
	}
	if task := fileName.FindStringSubmatch(filename.Stem(path)); task != nil {
		m.Subset = "qa" + task[1]
		if folder := folderName.FindStringSubmatch(filename.Folder(path)); folder != nil {
			m.Subset = folder[1] + "-" + m.Subset
		}
		return m, true
	}
	m.Certainty = adapters.OnRequest
	if looksLikeStories(lines) {
		m.Certainty = adapters.ByContent
	}
	return m, len(lines) > 0
}

func looksLikeStories(lines []adapters.Line) bool {
	isStatement := func(line adapters.Line) bool { return len(line.Fields) == 1 && strings.HasSuffix(line.Text, ".") }
	isQuestion := func(line adapters.Line) bool {
		return strings.HasSuffix(line.Field(0), "?") && line.ID > 1 &&
			(line.Width() == 2 || line.Width() == 3 && factList.MatchString(line.Field(2)))
	}
	return slices.ContainsFunc(lines, isStatement) && slices.ContainsFunc(lines, isQuestion) &&
		scan.Mostly(lines, func(line adapters.Line) bool { return isStatement(line) || isQuestion(line) })
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	return newParser(m), nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		for turn, answer := range adapterkit.Exchanges(r) {
			fields := []string{turn.Utterance}
			if answer != nil {
				fields = append(fields, answer.Utterance)
				var facts []string
				for _, i := range answer.SupportingTurns {
					if i < len(r.Dialog) {
						facts = append(facts, strconv.Itoa(r.Dialog[i].LineID))
					}
				}
				if facts != nil {
					fields = append(fields, strings.Join(facts, " "))
				}
			}
			text.Line(fields...)
		}
	})
}
