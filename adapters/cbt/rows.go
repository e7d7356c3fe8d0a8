package cbt

import (
	"bytes"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

// Hugging Face's cbt has a row for each question, as JSON or Parquet:
//
//	{"sentences": ["The mill stood by the river .", ...], "question": "Ilse ran to the XXXXX .",
//	 "answer": "mill", "options": ["ferry", "mill", ...]}

// formatRows is not among the Descriptor's formats, since it is not written back.
const formatRows = "cbt-rows"

func recognizeRows(path string, head []byte) (adapters.Match, bool) {
	if !bytes.Contains(head, []byte(`"sentences"`)) {
		return adapters.Match{}, false
	}
	sample, _ := adapterkit.SampleJSON(head)
	if !slices.ContainsFunc(sample.Objects, looksLikeRow) {
		return adapters.Match{}, false
	}

	m := adapters.Match{Format: formatRows, Layout: sample.Layout, Certainty: adapters.ByContent, Repack: true}
	for _, name := range []string{adapterkit.FileSubset(path), adapterkit.FolderName(path)} {
		if found := configurationName.FindStringSubmatch(strings.ToLower(name)); found != nil {
			m.Subset = strings.ToUpper(found[1])
		}
	}
	return m, true
}

func looksLikeRow(row adapterkit.Object) bool {
	question, _ := row.GetString("question")
	return row.Get("sentences") != nil && row.Get("options") != nil && strings.Contains(question, blank)
}

func (p parser) parseRow(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	row := adapterkit.ParseValue(adapterkit.Chunk{Line: line.Number, Text: line.Text})
	sentences := row.Get("sentences").Texts()
	for i, sentence := range sentences {
		sentences[i] = strings.TrimSpace(sentence)
	}
	q := query{
		text:       strings.TrimSpace(row.Get("question").Text()),
		answer:     row.Get("answer").Text(),
		candidates: row.Get("options").Texts(),
	}
	sink.Record().Extra = row.Extra()
	if err := row.Err(); err != nil {
		return err
	}

	if err := p.check(q, line.Number); err != nil {
		return err
	}
	passage := strings.Join(sentences, "\n")
	q.warnOfCandidates(passage, line.Number, sink)
	p.fill(sink.Record(), passage, q)
	return nil
}
