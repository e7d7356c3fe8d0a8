package simplequestions

import (
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// parseQuestion reads a fact and its question. The fact is the record's knowledge, and its object is the answer.
func parseQuestion(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	if err := checkFields(line, "subject", "relation", "object", "question"); err != nil {
		return err
	}
	fact := unified.Triple{Source: line.Fields[0], Relation: line.Fields[1], Target: line.Fields[2]}
	question := line.Fields[3]

	record := sink.Record()
	record.Knowledge = &unified.Knowledge{Type: "kg", Direction: "directed", Graph: []unified.Triple{fact}}
	dialog := adapterkit.NewBuilder(record)
	dialog.Add(unified.User, question, line.ID)
	reply := dialog.Add(unified.System, fact.Target, line.ID)
	dialog.SetAnswers(reply, unified.TaskSP, fact.Target)
	if fact.Source[0] == 'Q' && looksLikeWikidata(line) {
		dialog.Finish("en", "wikidata")
	} else {
		dialog.Finish("en", domain)
	}
	return nil
}

// parseFacts reads a line of Freebase, which gives a triple for each of its objects.
func parseFacts(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	if err := checkFields(line, "subject", "relation", "objects"); err != nil {
		return err
	}
	for object := range strings.FieldsSeq(line.Fields[2]) {
		sink.Triple(unified.Triple{Source: line.Fields[0], Relation: line.Fields[1], Target: object})
	}
	return nil
}

// checkFields checks that a line has the named fields, of which the first three are a fact.
func checkFields(line adapters.Line, names ...string) error {
	subject := line.Field(0)
	// A single field with many slashes is several ids whose tabs were lost, and not a title.
	lostTabs := line.Width() == 1 && strings.Count(line.Text, "/") > 2

	switch {
	case !lostTabs && !looksLikeID(subject):
		return unified.Errorf(line.Number, "fact",
			"%.40q is not an id, as of Freebase or Wikidata: if it is a title or header above the data, remove it",
			subject)
	case line.Width() < len(names):
		return tsv.MissingTab(line, strings.Join(names, ", ")+", with tabs between them")
	case line.Width() > len(names) || line.Fields[1] == "" || line.Fields[2] == "":
		return unified.Errorf(line.Number, "fields",
			"the line must hold exactly these, none empty: %s", strings.Join(names, ", "))
	}
	return nil
}

// looksLikeID accepts the usual ways to write an id, such as "www.freebase.com/m/01", "m.01", "fb:m.01" and "Q1".
func looksLikeID(text string) bool {
	return strings.ContainsAny(text, "/.:0123456789") && !strings.ContainsAny(text, ` "`)
}

func writeQuestion(w *tsv.Writer, record *unified.Record) {
	if record.Knowledge == nil { // only the repack has no facts
		fbformat.WriteEpisode(w, record)
		return
	}
	for _, fact := range record.Knowledge.Graph {
		w.Line(fact.Source, fact.Relation, fact.Target, record.Dialog[0].Utterance)
	}
}
