package wikimovies_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/wikimovies"
	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{wikimovies.New()}}

const entities = "Dusk\nDawn\nDusk, Dawn\nA, B, C\nA\nB, C, D\nD\n10,000 Oars\n7 Oars\n\u00a0\n"

func TestAnswersAreTheFewestEntities(t *testing.T) {
	for answer, want := range map[string]string{
		"Dusk, Dawn":         `[["Dusk, Dawn"], "one", ""]`,
		"7 Oars, Dusk, Dawn": `[["7 Oars", "Dusk, Dawn"], "any", ""]`,
		"Dawn, Dusk":         `[["Dawn", "Dusk"], "any", ""]`,
		"A, B, C, D":         `[["A, B, C", "D"], "any", ""]`,
		"Unlisted":           `[["Unlisted"], "one", ""]`,
		"A, 10, 000 Oars":    `[["A", "10", "000 Oars"], "any", "unknown-entity"]`,
	} {
		got := ct.Build(t, options, ct.Files{"entities.txt": entities, "full_qa_dev.txt": "1 which?\t" + answer + "\n"}.Write(t))
		reply := got.Records[0].Dialog[1]
		ct.Equal(t, []any{reply.Answers, reply.AnswerKind, got.Rules()}, want)
		if list := ct.Collect(t, got.Corpus.Entries(t.Context(), "wikimovies", "entities")); reply.Utterance != answer ||
			list[8].Text != "7 Oars" || list[9].Text != "\u00a0" {
			t.Errorf("text was changed: %q, %v", reply.Utterance, list[8:])
		}
	}
}

func TestWhichEntityList(t *testing.T) {
	const question = "1 which?\tDusk, Dawn\n"
	got := ct.Build(t, options, ct.Files{
		"a/q/full_qa_dev.txt": question, "a/k/entities.txt": entities, "b/q/full_qa_test.txt": question, "b/k/entities.txt": "Dusk\nDawn\n",
	}.Write(t))
	ct.Equal(t, []any{got.Records[0].Dialog[1].Answers, got.Records[1].Dialog[1].Answers, got.Resources}, `[["Dusk", "Dawn"], ["Dusk, Dawn"], 2]`)

	alone := ct.Files{"full_qa_dev.txt": question}.Write(t)
	ct.Equal(t, ct.Build(t, options, alone).Rules(), `"no-entities"`)
	o := options
	o.Entities = filepath.Join(t.TempDir(), "names")
	ct.Must(t, os.WriteFile(o.Entities, []byte(entities), 0o666))
	ct.Equal(t, ct.Build(t, o, alone).Records[0].Dialog[1].Answers, `["Dusk, Dawn"]`)
}

func TestCategoriesAndResources(t *testing.T) {
	got := ct.Build(t, options, ct.Load(t, demo.Files()).Write(t)+"/movieqa")
	ct.Equal(t, []any{len(got.Records), got.Records[0].Dialog[0].ActiveIntents, got.Records[1].Dialog[0].ActiveIntents}, `[3, ["director_to_movie"], null]`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Triples(t.Context(), "wikimovies", "wiki_entities/kb"))[3:], `[
		{"source": "Salt, Wind and Rope", "relation": "starred_actors", "target": "Tomas Reyk"},
		{"source": "Salt, Wind and Rope", "relation": "starred_actors", "target": "Mira Halden"},
		{"source": "Night Orchard", "relation": "has_genre", "target": "Drama"},
		{"source": "Night Orchard", "relation": "has_plot", "target": "A keeper, alone, guards the trees."}]`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Triples(t.Context(), "wikimovies", "ie"))[1], `{"source": "The Glass Ferry", "relation": "REV_directed", "target": "Mira Halden"}`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Documents(t.Context(), "wikimovies", "wiki"))[1], `{"title": "Night Orchard", "sentences": ["Night Orchard is a quiet Drama."]}`)
}

func TestKnowledge(t *testing.T) {
	files := ct.Load(t, demo.Files())
	files["movieqa/questions/wiki_entities/wiki-entities_qa_test.txt"] = "1 when did The Glass Ferry open?\t1987\n" +
		"1 when did The Glass Ferry open?\tNight Orchard\n1 what did Mira Halden make?\tThe Glass Ferry\n"
	folder := files.Write(t) + "/movieqa"
	for source, want := range map[string]string{
		"kb": `[{"type": "kg", "value": {"direction": "directed", "graph": [
			{"source": "The Glass Ferry", "relation": "directed_by", "target": "Mira Halden"},
			{"source": "The Glass Ferry", "relation": "release_year", "target": "1987"}]}}, 6, 2]`,
		"wiki": `[{"type": "text", "value": "The Glass Ferry (film): It came out in 1987.\nThe Glass Ferry (film): Mira Halden directed it."}, 5, 2]`,
		"ie": `[{"type": "kg", "value": {"direction": "directed", "graph": [
			{"source": "The Glass Ferry", "relation": "REV_directed", "target": "Mira Halden"}]}}, 3, 1]`,
	} {
		o := options
		o.Knowledge, o.KnowledgeLimit = source, 2
		got := ct.Build(t, o, folder)
		// The second question differs only in its answer, which must not matter.
		for _, r := range got.Records[:2] {
			ct.Equal(t, []any{r.Knowledge, got.Knowledge[0].Facts, got.Knowledge[0].Answered}, want)
		}
	}
	o := options
	o.Knowledge = "wiki"
	_ = ct.Fails(t, o, folder+"/questions", "--knowledge wiki has no effect")
}

func ExampleNew() {
	m, _ := wikimovies.New().Recognize("/data/wiki-entities_qa_dev.txt", nil)
	fmt.Println(m.Subset)
	// Output: wiki_entities
}
