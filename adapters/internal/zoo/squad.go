package zoo

import (
	"cmp"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
	"github.com/babizoo/babizoo/unified"
)

// squad reads articles, whose paragraphs each have several questions. Offsets count code points:
//
//	{"data": [{"title": "Mills", "paragraphs": [{"context": "Ilse runs the mill.", "qas": [
//		{"id": "1", "question": "Who runs it?", "answers": [{"text": "Ilse", "answer_start": 0}]}]}]}]}
type squad struct{}

func (squad) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "squad",
		Description: "SQuAD and XQuAD: questions whose answers are spans of a paragraph from Wikipedia",
		License:     "CC BY-SA 4.0",
		Citation: "Rajpurkar, Zhang, Lopyrev and Liang. SQuAD: 100,000+ Questions for Machine Comprehension of Text. " +
			"2016. Artetxe, Ruder and Yogatama. On the cross-lingual transferability of monolingual " +
			"representations. 2019",
		Subsets: "v1.1, v2.0, and xquad-<language>, such as xquad-en",
		Counts: slices.Concat(
			counts("v1.1", 87_599, 10_570, 0),
			counts("v2.0", 130_319, 11_873, 0),
			counts("xquad-*", 0, 0, 1_190),
		),
	}
}

// unanswerable is the answer to a question that its paragraph does not answer.
const unanswerable = "unanswerable"

var (
	squadStart = regexp.MustCompile(`^\s*\{(\s*"\w+"\s*:\s*("[^"]*"|[\d.]+)\s*,)*\s*"data"\s*:\s*\[`)
	squadMarks = regexp.MustCompile(`"id"\s*:\s*"5[0-9a-f]{23}"`)
	// squadName captures the version, and xquadName the language.
	squadName = regexp.MustCompile(`^(?:train|dev)-(v\d\.\d)\.json$`)
	xquadName = regexp.MustCompile(`^xquad\.([a-z]{2})\.json$`)
)

func (squad) recognize(name string, head []byte) (adapters.Match, bool) {
	if !squadStart.Match(head) || !hasKeys(head, "paragraphs", "qas") {
		return adapters.Match{}, false
	}

	m := claim(head, squadMarks)
	if version := squadName.FindStringSubmatch(baseName(name)); version != nil {
		m.Subset = version[1]
	}
	if language := xquadName.FindStringSubmatch(baseName(name)); language != nil {
		m.Subset = "xquad-" + language[1]
		m.Split = "test"
		m.Note = language[1]
		// These translations are the dataset's own.
		m.SiblingOf = origin.SiblingIf(!squadMarks.Match(head), thisDataset)
	}
	return m, true
}

func (squad) read(f *file) error {
	f.locale = cmp.Or(f.Note, f.locale)
	return f.readBelow("data", func(article *value, header adapterkit.Object) {
		paragraphs := article.Get("paragraphs").Detach()
		if f.rejects(article) {
			return
		}
		for _, paragraph := range paragraphs {
			readParagraph(f, paragraph, slices.Concat(article.Rest(), header))
		}
	})
}

func readParagraph(f *file, paragraph *value, outer adapterkit.Object) {
	passage := filled(paragraph.Get("context"))
	questions := paragraph.Get("qas").Detach()
	if f.rejects(paragraph) {
		return
	}

	around := slices.Concat(paragraph.Rest(), outer)
	for _, question := range questions {
		d := f.newDraft()
		d.Knowledge = &unified.Knowledge{Type: "text", Text: new(passage)}
		d.say(unified.User, filled(question.Get("question")))
		d.addSquadAnswer(question)
		f.add(d, question, around)
	}
}

// addSquadAnswer gives the first answer its span. If there are more, the extra has them all with their offsets.
func (d *draft) addSquadAnswer(question *value) {
	answers := question.Get("answers").Items()
	if len(answers) == 0 {
		if string(question.Get("is_impossible").Raw()) == "true" {
			d.answer(unified.TaskMRC, unanswerable)
		} else {
			d.warnf("no-reply", "the question has no answer, and so gives no example")
		}
		return
	}

	var texts []string
	for _, answer := range answers {
		if text := filled(answer.Get("text")); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	turn := d.answer(unified.TaskMRC, texts...)
	turn.Start = new(answers[0].Get("answer_start").Int())
	turn.End = new(*turn.Start + utf8.RuneCountInString(texts[0]))
	if span, ok := spanAt(*d.Knowledge.Text, *turn.Start, *turn.End); !ok || *span.Value != texts[0] {
		answers[0].Failf("span", "answer_start is not the place of %.60q; offsets count code points", texts[0])
	}
	if len(answers) > 1 {
		question.Get("answers").Keep()
	}
}
