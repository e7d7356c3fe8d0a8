// Package simplequestions reads SimpleQuestions, its subsets of Freebase, and ParlAI's copy of it.
package simplequestions

import (
	"context"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

const (
	name   = "simple_questions"
	subset = "v2"
	domain = "freebase"
)

// New returns the adapter of the dataset "simple_questions".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        name,
		Description: "SimpleQuestions: questions that people wrote, each for one fact of Freebase",
		License:     "CC BY 3.0",
		Citation:    "Bordes, Usunier, Chopra and Weston. Large-scale Simple Question Answering with Memory Networks. arXiv:1506.02075",
		Subsets:     subset,
		Formats:     []string{name, fbformat.Name},
		Archives: []adapters.Archive{{File: "SimpleQuestions_v2.tgz", Mirrors: []adapters.Mirror{{
			URL:    "https://www.dropbox.com/s/tohrsllcfy7rch4/SimpleQuestions_v2.tgz?dl=1",
			SHA256: "58f65630895de4f9712eeb33458ca20538972436fd48bf5913df4765e6788bf5",
		}}}},
		Counts: []adapters.Count{
			{Subset: subset, Split: "train", N: 75_910},
			{Subset: subset, Split: "validation", N: 10_845},
			{Subset: subset, Split: "test", N: 21_687},
		},
	}
}

var (
	questionsName = regexp.MustCompile(`^annotated_fb_data(?:_|$)`)
	freebaseName  = regexp.MustCompile(`^freebase[-_](fb\d+m)$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := filename.Stem(path)
	questions := adapters.Match{Subset: subset, Layout: adapters.Lines}
	facts := adapters.Match{Shape: adapters.Triples, Layout: adapters.Lines}
	if questionsName.MatchString(stem) {
		return questions, true
	}
	if found := freebaseName.FindStringSubmatch(stem); found != nil {
		facts.Resource = "freebase-" + strings.ToUpper(found[1])
		return facts, true
	}
	if filename.Folder(path) == "sq" && filename.SplitName(stem) != "" {
		return adapters.Match{Subset: subset, Format: fbformat.Name, Repack: true}, true
	}
	lines := scan.Sample(head, adapters.Lines)
	have := func(width int) bool {
		return scan.Mostly(lines, func(line adapters.Line) bool {
			return line.Width() == width && strings.HasPrefix(line.Fields[0], "www.freebase.com/")
		})
	}
	switch {
	case have(3):
		facts.Resource, facts.Certainty = filename.Subset(path, false), adapters.ByContent
		return facts, true
	case have(4):
		questions.Certainty = adapters.ByContent
		return questions, true
	}
	questions.Certainty = adapters.OnRequest
	return questions, len(lines) > 0 && lines[len(lines)/2].Width() == 4
}

func (adapter) NewParser(_ context.Context, m adapters.Match, _ adapters.Resources) (adapters.Parser, error) {
	switch {
	case m.Shape == adapters.Triples:
		return adapters.ParserFunc(readFacts), nil
	case m.Format == fbformat.Name:
		return adapters.ParserFunc(readRepack), nil
	}
	return adapters.ParserFunc(readQuestion), nil
}

// readFact checks that a line has the given fields, of which the first three are a fact.
func readFact(line adapters.Line, fields ...string) (unified.Triple, error) {
	fact := unified.Triple{Source: line.Field(0), Relation: line.Field(1), Target: line.Field(2)}
	missingTab := func() error {
		return adapterkit.MissingTab(line, strings.Join(fields, ", ")+", with tabs between them")
	}
	switch {
	case line.Width() == 1 && strings.Count(line.Text, "/") > 2:
		return fact, missingTab()
	case !strings.ContainsAny(fact.Source, "/.:") || strings.ContainsAny(fact.Source, ` "`):
		return fact, unified.Errorf(line.Number, "fact", "%.40q is not a Freebase id: if it is a title or header above the data, remove it", fact.Source)
	case line.Width() < len(fields):
		return fact, missingTab()
	case line.Width() > len(fields) || fact.Relation == "" || fact.Target == "":
		return fact, unified.Errorf(line.Number, "fields", "the line must hold exactly these, none empty: %s", strings.Join(fields, ", "))
	}
	return fact, nil
}

func readQuestion(b adapters.Block, sink adapters.Sink) error {
	line := b.Lines[0]
	fact, err := readFact(line, "subject", "relation", "object", "question")
	if err != nil {
		return err
	}
	r := sink.Record()
	r.Knowledge = &unified.Knowledge{Type: "kg", Direction: "directed", Graph: []unified.Triple{fact}}
	adapterkit.Add(r, unified.User, line, line.Fields[3])
	adapterkit.Gold(adapterkit.Add(r, unified.System, line, fact.Target), unified.TaskSP, fact.Target)
	adapterkit.Finish(r, "en", domain)
	return nil
}

// readRepack reads ParlAI's copy. It has names for answers and no facts, so there is nothing to parse
// a question into: its family is QA.
func readRepack(b adapters.Block, sink adapters.Sink) error {
	if err := fbformat.Read(b, sink, unified.TaskQA); err != nil {
		return err
	}
	adapterkit.Finish(sink.Record(), "en", domain)
	return nil
}

func readFacts(b adapters.Block, sink adapters.Sink) error {
	fact, err := readFact(b.Lines[0], "subject", "relation", "objects")
	if err != nil {
		return err
	}
	for fact.Target = range strings.FieldsSeq(fact.Target) {
		sink.Triple(fact)
	}
	return nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return adapterkit.Write(out, records, func(text *adapterkit.Text, r *unified.Record) {
		if r.Knowledge == nil {
			fbformat.Render(text, r)
			return
		}
		for _, fact := range r.Knowledge.Graph {
			text.Bare(fact.Source, fact.Relation, fact.Target, r.Dialog[0].Utterance)
		}
	})
}
