package zoo_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/adapters/internal/zoo"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func options() pipeline.Options { return pipeline.Options{Adapters: builtin.Adapters()} }

// sampleOf returns a dataset's files from the demo, by their paths within its folder.
func sampleOf(t testing.TB, dataset string) ct.Files {
	t.Helper()
	sample := ct.Files{}
	for name, text := range ct.Load(t, demo.Files()) {
		if name, isOwn := strings.CutPrefix(name, "zoo/"+dataset+"/"); isOwn {
			sample[name] = text
		}
	}
	return sample
}

// edited returns a dataset's sample in which a text is replaced wherever it stands.
func edited(t *testing.T, dataset, old, replacement string) ct.Files {
	t.Helper()
	sample := sampleOf(t, dataset)
	found := 0
	for name, text := range sample {
		found += strings.Count(text, old)
		sample[name] = strings.ReplaceAll(text, old, replacement)
	}
	if found == 0 && old != "" {
		t.Fatalf("the sample of %s has no %q", dataset, old)
	}
	return sample
}

// examplesOf returns each example as its place, its prompt without the instruction, and its completion.
func examplesOf(t *testing.T, built ct.Result) []string {
	t.Helper()
	var texts []string
	for example, err := range built.Corpus.Examples(t.Context(), corpus.Selection{}) {
		ct.Must(t, err)
		_, prompt, _ := strings.Cut(example.Prompt, "\n")
		place := fmt.Sprintf("%s/%s %s", example.Subset, example.Split, example.Task)
		texts = append(texts, place+"\n"+prompt+example.Completion)
	}
	return texts
}

func TestNoAdapterClaimsAnothersSample(t *testing.T) {
	for name, text := range ct.Load(t, demo.Files()) {
		owner := ""
		if rest, isOfZoo := strings.CutPrefix(name, "zoo/"); isOfZoo {
			owner, _, _ = strings.Cut(rest, "/")
		}

		for _, adapter := range builtin.Adapters() {
			d := adapter.Describe()
			givesWay := d.Fallback && d.Collection == ""
			if d.Name == owner || givesWay || (owner == "" && d.Collection == "") {
				continue
			}
			for _, shown := range []string{"/" + name, "/data/train" + path.Ext(name)} {
				m, ok := adapter.Recognize(shown, []byte(text))
				if ok && m.Certainty != adapters.OnRequest && m.Shape != adapters.SideFile {
					t.Errorf("%s claims %s, as %s", d.Name, name, shown)
				}
			}
		}
	}
}

func TestRenamedFilesAreRecognizedByContent(t *testing.T) {
	for _, adapter := range zoo.Adapters() {
		dataset := adapter.Describe()
		t.Run(dataset.Name, func(t *testing.T) {
			files := ct.Files{}
			for name, text := range sampleOf(t, dataset.Name) {
				if m, _ := adapter.Recognize("/"+name, []byte(text)); m.Shape == adapters.SideFile {
					files[strings.Replace(path.Base(name), "dev-", "train-", 1)] = text
				} else {
					files["train.dat"] = max(files["train.dat"], text)
				}
			}

			credits := ct.Build(t, options(), files.Write(t)).Corpus.Manifest.Datasets
			want := fmt.Sprintf(`[%q, %q, 1]`, dataset.Name, dataset.License)
			ct.Equal(t, []any{credits[0].Name, credits[0].License, len(credits)}, want)
		})
	}
}

func TestEachDatasetCanBeCreditedAndDownloaded(t *testing.T) {
	for _, adapter := range zoo.Adapters() {
		d := adapter.Describe()
		if d.Citation == "" || len(d.Archives) == 0 {
			t.Errorf("%s has the citation %q and %d downloads", d.Name, d.Citation, len(d.Archives))
		}
	}
}

func TestASiblingDoesNotGetTheLicence(t *testing.T) {
	const question = "When was the mill built?"
	for _, test := range []struct {
		name    string
		files   ct.Files
		dataset string
	}{
		{name: "on request", files: sampleOf(t, "squad"), dataset: "squad"},
		{name: "with other ids", files: edited(t, "squad", `"50000000000000000000000`, `"`)},
		{name: "in another script", files: edited(t, "squad", question, "Когда была построена эта мельница?")},
		{name: "in escapes", files: edited(t, "squad", question, strings.Repeat(`\u78e8\u574a`, 10))},
		{name: "in other words", files: edited(t, "squad", question, strings.Repeat("quand fut le moulin bâti ", 30))},
		{
			name:    "a table that is read only on request",
			files:   ct.Files{"train.csv": "text,category\nOù est ma carte ?,livraison\n"},
			dataset: "banking77",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			o := options()
			o.Dataset = test.dataset
			built := ct.Build(t, o, test.files.Write(t))
			credit := built.Corpus.Manifest.Datasets[0]
			got := []any{credit.Name, credit.License, credit.Citation, built.Records[0].Locale, len(built.Findings)}
			ct.Equal(t, got, fmt.Sprintf(`[%q, "not known", "", "und", 0]`, cmp.Or(test.dataset, "squad")))
		})
	}

	t.Run("beside the original", func(t *testing.T) {
		files := sampleOf(t, "squad")
		files["mine_dev.json"] = strings.ReplaceAll(files["dev-v2.0.json"], `"50000000000000000000000`, `"`)
		credit := ct.Build(t, options(), files.Write(t)).Corpus.Manifest.Datasets[0]
		ct.Equal(t, credit.License, `"CC BY-SA 4.0; not known for files in mine"`)
	})
}

func TestAnOriginalThatWasSavedAgainKeepsItsLicence(t *testing.T) {
	for _, test := range []struct{ name, dataset, old, replacement string }{
		{"an escaped emoji", "squad", "When was", `\ud83d\ude42\ud83d\ude42 When was`},
		{"escaped ASCII", "squad", "When was", strings.Repeat(`\u0027`, 20) + "When was"},
		{"columns in another order", "meld", "Season,Episode", "Episode,Season"},
		{"a line without its last mark", "dailydialog", " __eou__\n", "\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			built := ct.Build(t, options(), edited(t, test.dataset, test.old, test.replacement).Write(t))
			ct.Equal(t, built.Records[0].Locale, `"en"`)
		})
	}
}

func TestTablesAndChatsWithSuchKeysStayTheirUsers(t *testing.T) {
	const intents = "text,category\nIs my card late?,card_arrival\n"
	for _, test := range []struct {
		name  string
		files ct.Files
		want  string
	}{
		{
			name:  "other labels",
			files: ct.Files{"train.csv": "text,category,question,answer\nIt rains.,weather,Is it dry?,No\n"},
			want:  "table",
		},
		{
			name: "described columns",
			files: ct.Files{
				"train.csv":    intents,
				"babizoo.yaml": "files: [{path: train.csv, columns: {user: text, reply: category}}]",
			},
			want: "table",
		},
		{
			name: "a chat with its source's keys",
			files: ct.Files{"train.jsonl": `{"db_id": "a", "question": "b", "query": "c", ` +
				`"messages": [{"role": "user", "content": "b"}, {"role": "assistant", "content": "c"}]}`},
			want: "chat",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			ct.Equal(t, ct.Build(t, options(), test.files.Write(t)).Records[0].Dataset, `"`+test.want+`"`)
		})
	}
}

// ownSquad is a program's own adapter with the name of a built-in one.
type ownSquad struct{ adapters.Adapter }

func (ownSquad) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "squad", Description: "Ours", License: "ours"}
}

func TestAProgramMayHaveItsOwnAdapterOfADataset(t *testing.T) {
	o := options()
	o.Adapters = append(o.Adapters[1:], ownSquad{Adapter: o.Adapters[0]})
	built := ct.Build(t, o, ct.Files{"qa1_train.txt": "1 Ilse is home.\n2 Where is Ilse?\thome\t1\n"}.Write(t))
	ct.Equal(t, built.Corpus.Manifest.Datasets[0].License, `"ours"`)
}

func TestAFaultyFileStopsAJobUnlessItLiesAmongOtherData(t *testing.T) {
	const story = "1 Ilse is home.\n2 Where is Ilse?\thome\t1\n"
	questions := sampleOf(t, "spider")["dev.json"]

	among := ct.Files{"qa1_train.txt": story, "dev.json": questions}.Write(t)
	ct.Equal(t, ct.Build(t, options(), among).Rules(), `"not-recognized"`)

	apart := []string{ct.Files{"qa1_train.txt": story}.Write(t), ct.Files{"dev.json": questions}.Write(t)}
	_, err := pipeline.Build(t.Context(), apart, t.TempDir(), options())
	if err == nil || !strings.Contains(err.Error(), "tables.json") {
		t.Errorf("got %v, want an error that names tables.json", err)
	}

	files := sampleOf(t, "spider")
	files["notes.csv"] = "question,answer\nWho?,Ilse\n" // it has no split
	ct.Equal(t, ct.Build(t, options(), files.Write(t)).Rules(), `"not-recognized"`)
}

func BenchmarkSGD(b *testing.B) {
	var dialogs []json.RawMessage
	ct.Must(b, json.Unmarshal([]byte(sampleOf(b, "sgd")["train/dialogues_001.json"]), &dialogs))
	text := "[" + strings.Repeat(string(dialogs[0])+",", 1000) + string(dialogs[0]) + "]"

	for _, adapter := range zoo.Adapters() {
		m, ok := adapter.Recognize("/train/dialogues_001.json", []byte(text))
		if !ok || m.Certainty == adapters.OnRequest {
			continue
		}
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			in := adapters.Input{Text: strings.NewReader(text)}
			emit := func(item adapters.Item) error { return item.Err }
			ct.Must(b, adapter.(adapters.RecordReader).ReadRecords(b.Context(), m, in, emit))
		}
	}
}
