package wikimovies_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/wikimovies"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{wikimovies.New()}}
}

// entities has names that overlap, one that starts like a line ID, and one that is a no-break space.
const entities = "Dusk\nDawn\nDusk, Dawn\nA, B, C\nA\nB, C, D\nD\n10,000 Oars\n7 Oars\n\u00a0\n"

func TestAnswersAreTheFewestEntities(t *testing.T) {
	for _, c := range []struct {
		name, answer string
		want         []string
		wantKind     unified.AnswerKind
		wantRules    string
	}{
		{name: "one name rather than two", answer: "Dusk, Dawn", want: []string{"Dusk, Dawn"}, wantKind: "one"},
		{name: "mixed", answer: "7 Oars, Dusk, Dawn", want: []string{"7 Oars", "Dusk, Dawn"}, wantKind: "any"},
		{name: "two plain names", answer: "Dawn, Dusk", want: []string{"Dawn", "Dusk"}, wantKind: "any"},
		{name: "a tie goes to the longer first", answer: "A, B, C, D", want: []string{"A, B, C", "D"}, wantKind: "any"},
		{name: "one name that is not listed", answer: "Unlisted", want: []string{"Unlisted"}, wantKind: "one"},
		{
			name: "no names fit", answer: "A, 10, 000 Oars",
			want: []string{"A", "10", "000 Oars"}, wantKind: "any", wantRules: "unknown-entity",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := corpustest.Files{"entities.txt": entities, "full_qa_dev.txt": "1 which?\t" + c.answer + "\n"}
			built := corpustest.Build(t, options(), files.Write(t))

			want := unified.Turn{
				Roles:      []string{unified.System},
				Utterance:  c.answer,
				LineID:     1,
				Tasks:      []unified.Task{unified.TaskQA},
				Answers:    c.want,
				AnswerKind: c.wantKind,
			}
			if diff := cmp.Diff(want, built.Records[0].Dialog[1]); diff != "" {
				t.Errorf("the reply differs (-want +got):\n%s", diff)
			}
			if got := built.Rules(); got != c.wantRules {
				t.Errorf("got the warnings %q, want %q", got, c.wantRules)
			}
		})
	}
}

func TestEntitiesAreKeptAsTheyAre(t *testing.T) {
	built := corpustest.Build(t, options(), corpustest.Files{"entities.txt": entities}.Write(t))
	var got strings.Builder
	for _, entry := range corpustest.Collect(t, built.Corpus.Entries(t.Context(), "wikimovies", "entities")) {
		got.WriteString(entry.Text + "\n")
	}
	if got.String() != entities {
		t.Errorf("got %q, want %q", got.String(), entities)
	}
}

func TestWhichEntityList(t *testing.T) {
	const question = "1 which?\tDusk, Dawn\n"

	t.Run("the nearest", func(t *testing.T) {
		built := corpustest.Build(t, options(), corpustest.Files{
			"a/q/full_qa_dev.txt":  question,
			"a/k/entities.txt":     entities,
			"b/q/full_qa_test.txt": question,
			"b/k/entities.txt":     "Dusk\nDawn\n",
		}.Write(t))
		corpustest.Equal(t, built.Records[0].Dialog[1].Answers, `["Dusk", "Dawn"]`) // test comes before validation
		corpustest.Equal(t, built.Records[1].Dialog[1].Answers, `["Dusk, Dawn"]`)
		if built.Resources != 2 {
			t.Errorf("got %d resources, want both lists", built.Resources)
		}
	})
	t.Run("none", func(t *testing.T) {
		built := corpustest.Build(t, options(), corpustest.Files{"full_qa_dev.txt": question}.Write(t))
		corpustest.Equal(t, built.Rules(), `"no-entities"`)
	})
	t.Run("the one that the user names", func(t *testing.T) {
		named := options()
		named.Entities = filepath.Join(corpustest.Files{"names": entities}.Write(t), "names")
		built := corpustest.Build(t, named, corpustest.Files{"full_qa_dev.txt": question}.Write(t))
		corpustest.Equal(t, built.Records[0].Dialog[1].Answers, `["Dusk, Dawn"]`)
	})
}

func TestCategoriesAndResources(t *testing.T) {
	folder := filepath.Join(corpustest.Load(t, demo.Files()).Write(t), "movieqa")
	built := corpustest.Build(t, options(), folder)

	t.Run("a category is an intent, and gives no records", func(t *testing.T) {
		if got := len(built.Records); got != 3 {
			t.Fatalf("got %d records, want 3", got)
		}
		corpustest.Equal(t, built.Records[0].Dialog[0].ActiveIntents, `["director_to_movie"]`)
		corpustest.Equal(t, built.Records[1].Dialog[0].ActiveIntents, `null`)
	})
	t.Run("the knowledge base splits lists of names, but not titles or plots", func(t *testing.T) {
		facts := corpustest.Collect(t, built.Corpus.Triples(t.Context(), "wikimovies", "wiki_entities/kb"))
		corpustest.Equal(t, facts[3:], `[
			{"source": "Salt, Wind and Rope", "relation": "starred_actors", "target": "Tomas Reyk"},
			{"source": "Salt, Wind and Rope", "relation": "starred_actors", "target": "Mira Halden"},
			{"source": "Night Orchard", "relation": "has_genre", "target": "Drama"},
			{"source": "Night Orchard", "relation": "has_plot", "target": "A keeper, alone, guards the trees."}]`)
	})
	t.Run("extracted facts", func(t *testing.T) {
		facts := corpustest.Collect(t, built.Corpus.Triples(t.Context(), "wikimovies", "ie"))
		corpustest.Equal(t, facts[1],
			`{"source": "The Glass Ferry", "relation": "REV_directed", "target": "Mira Halden"}`)
	})
	t.Run("articles", func(t *testing.T) {
		articles := corpustest.Collect(t, built.Corpus.Documents(t.Context(), "wikimovies", "wiki"))
		corpustest.Equal(t, articles[1],
			`{"title": "Night Orchard", "sentences": ["Night Orchard is a quiet Drama."]}`)
	})
}

func TestKnowledge(t *testing.T) {
	files := corpustest.Load(t, demo.Files())
	files["movieqa/questions/wiki_entities/wiki-entities_qa_test.txt"] = "1 when did The Glass Ferry open?\t1987\n" +
		"1 when did The Glass Ferry open?\tNight Orchard\n" +
		"1 what did Mira Halden make?\tThe Glass Ferry\n"
	folder := filepath.Join(files.Write(t), "movieqa")

	for _, c := range []struct {
		source, want string
		wantFacts    int // attached to all questions together
		wantAnswered int // the questions whose facts hold their answer
	}{
		{
			source: "kb",
			want: `{"type": "kg", "value": {"direction": "directed", "graph": [
				{"source": "The Glass Ferry", "relation": "directed_by", "target": "Mira Halden"},
				{"source": "The Glass Ferry", "relation": "release_year", "target": "1987"}]}}`,
			wantFacts:    6,
			wantAnswered: 2,
		},
		{
			source: "wiki",
			want: `{"type": "text", "value":
				"The Glass Ferry (film): It came out in 1987.\nThe Glass Ferry (film): Mira Halden directed it."}`,
			wantFacts:    5,
			wantAnswered: 2,
		},
		{
			source: "ie",
			want: `{"type": "kg", "value": {"direction": "directed", "graph": [
				{"source": "The Glass Ferry", "relation": "REV_directed", "target": "Mira Halden"}]}}`,
			wantFacts:    3,
			wantAnswered: 1,
		},
	} {
		t.Run(c.source, func(t *testing.T) {
			attached := options()
			attached.Knowledge = c.source
			attached.KnowledgeLimit = 2
			built := corpustest.Build(t, attached, folder)

			// The second question differs from the first only in its answer, which must not matter.
			corpustest.Equal(t, built.Records[0].Knowledge, c.want)
			corpustest.Equal(t, built.Records[1].Knowledge, c.want)
			if got := int(built.Knowledge[0].Facts); got != c.wantFacts {
				t.Errorf("got %d facts, want %d", got, c.wantFacts)
			}
			if got := int(built.Knowledge[0].Answered); got != c.wantAnswered {
				t.Errorf("got %d answered questions, want %d", got, c.wantAnswered)
			}
		})
	}

	t.Run("a source that is not among the inputs", func(t *testing.T) {
		attached := options()
		attached.Knowledge = "wiki"
		_ = corpustest.Fails(t, attached, filepath.Join(folder, "questions"), "--knowledge wiki has no effect")
	})
}

func ExampleNew() {
	m, _ := wikimovies.New().Recognize("/data/wiki-entities_qa_dev.txt", nil)
	fmt.Println(m.Subset)
	// Output: wiki_entities
}
