package zoo_test

import (
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func TestAMissingSideFileIsNamed(t *testing.T) {
	for _, test := range []struct{ dataset, file string }{
		{"spider", "tables.json"},
		{"sparc", "tables.json"},
		{"multiwoz22", "dialog_acts.json"},
		{"alphanli", "dev-labels.lst"},
		{"dailydialog", "train/dialogues_act_train.txt"},
		{"dailydialog", "train/dialogues_emotion_train.txt"},
	} {
		t.Run(test.dataset+" "+test.file, func(t *testing.T) {
			files := sampleOf(t, test.dataset)
			delete(files, test.file)
			_ = ct.Fails(t, options(), files.Write(t), "error[missing-file]", strings.TrimPrefix(test.file, "train/"))
		})
	}
}

func TestFaultsHaveTheirPlace(t *testing.T) {
	for _, test := range []struct{ name, dataset, old, replacement, want string }{
		{"an empty label", "banking77", "fiat_currency_support", "", "train.csv:3: error[fields]: category: is empty"},
		{"a cell too many", "banking77", "hold ", "hold, ", "train.csv:3: error[fields]: the row has 3 cells"},
		{"no label", "clinc150", `, "alarm"]]`, "]]", "data_full.json:3: error[fields]: [1]: is missing"},
		{"an open slot", "hwu64", "friday]", "friday", "alarm_set.csv:2: error[fields]: answer_annotation"},
		{"a span past the text", "sgd", ": 27}", ": 99}", ":4: error[span]: turns[0].frames[0].slots[1]"},
		{"another speaker", "sgd", `"SYSTEM"`, `"CLERK"`, ":10: error[role]: turns[1].speaker"},
		{"a faulty act", "multiwoz22", `"bookpeople", "?"`, `"bookpeople"`, "dialog_acts.json:3: error[fields]"},
		{"a shifted span", "convlab", `"start": 5`, `"start": 4`, "dialogues.json:6: error[span]"},
		{"an unknown emotion", "dailydialog", "5 4 6", "5 4 7", "emotion_train.txt:1: error[fields]: the label \"7\""},
		{"labels that end early", "dailydialog", "3 4\n", "", "act_train.txt:1: error[label-count]"},
		{"labels that go on", "alphanli", "2\n", "2\n1\n", "dev-labels.lst:2: error[label-count]"},
		{"labels that count from 0", "alphanli", "2\n", "0\n", "dev-labels.lst:1: error[fields]"},
		{"an offset in bytes", "squad", ": 22}", ": 23}", ":4: error[span]: paragraphs[0].qas[0].answers[0]"},
		{"a dialog that comes back", "meld", "00:07:02\n", "00:07:02\n4,Oh,Ilse,joy,positive,0,2,1,1,0,0\n",
			"emo.csv:5: error[dialog-order]"},
		{"a history without titles", "canard", `"History": [`, `"History": [], "x": [`, "History[0]: is missing"},
		{"a mention past its sentence", "character_identification", "[1, 2,", "[1, 9,", "trn.json:6: error[span]"},
		{"a token past the sentence", "aste", "[8, 9]", "[8, 11]", "triplets.txt:1: error[span]"},
		{"an unknown sentiment", "aste", "'POS'", "'MEH'", "triplets.txt:1: error[fields]"},
		{"an unknown database", "sparc", `"database_id": "harbour"`, `"database_id": "mill"`, `no database "mill"`},
		{"an open slot", "e2e", "[high]", "[high", "trainset.csv:2: error[fields]: mr"},
		{"an open act", "rnnlg", "(area)", "(area", "train.json:3: error[fields]"},
		{"a cut tree", "top", " ? ]", " ?", "train.tsv:1: error[fields]"},
		{"a hidden label", "anli", `"label": "c"`, `"label": "hidden"`, "train.jsonl:1: error[fields]: label"},
	} {
		t.Run(test.dataset+" "+test.name, func(t *testing.T) {
			_ = ct.Fails(t, options(), edited(t, test.dataset, test.old, test.replacement).Write(t), test.want)
		})
	}
}

// The official files have such flaws.
func TestFlawsAreWarnings(t *testing.T) {
	for _, test := range []struct{ name, dataset, old, replacement, wantRule, wantInRecord string }{
		{"CESU-8", "snips", "Pärnu", "\xed\xa0\xbc\xed\xbd\x95", "surrogate-pair", `"🍕","start":16,"end":17`},
		{"an empty reply", "sgd", "The Heron sails at noon.", "", "empty-utterance", `"utterance":"","dialog_acts"`},
		{"a span past the text", "multiwoz22", `: 15,`, `: 99,`, "unplaced-mention", `"exclusive_end":99`},
		{"a span in bytes", "sgd", `_end": 16`, `_end": 17`, "unplaced-mention", `"Pärnu ","start":11`},
		{"a label too few", "dailydialog", "5 4 6", "5 4", "unmatched-labels", `"emotions":"sadness happiness"`},
		{"a lost token", "character_identification", `["We", `, `["Us", `, "unplaced-mention", `{"value":"Omar"}`},
		{"a doubled colon", "dialogre", "1: This", "1:: This", "", `"utterance":"This is`},
		{"half a quote", "rnnlg", "=yes)", "=yes')", "", `{"value":"yes"}`},
		{"a line without a speaker", "samsum", "Omar: :) I", "at 10:30 I", "", `quay?\nat 10:30 I will`},
		{"a title", "banking77", "text,", "sep=,\ntext,", "title", "card_arrival"},
	} {
		t.Run(test.dataset+" "+test.name, func(t *testing.T) {
			built := ct.Build(t, options(), edited(t, test.dataset, test.old, test.replacement).Write(t))
			ct.Equal(t, built.Rules(), `"`+test.wantRule+`"`)
			if got := jsonOf(t, built.Records); !strings.Contains(got, test.wantInRecord) {
				t.Errorf("got %s, want %s in it", got, test.wantInRecord)
			}
		})
	}
}

func TestSkippingAFaultyRecordKeepsTheOthersWithTheirLabels(t *testing.T) {
	o := options()
	o.SkipErrors = true

	files := sampleOf(t, "alphanli")
	files["dev.jsonl"] = `{"obs1": 1}` + "\n" + files["dev.jsonl"]
	files["dev-labels.lst"] = "1\n2\n"
	built := ct.Build(t, o, files.Write(t))
	ct.Equal(t, []any{built.Rejected, built.Records[0].Dialog[2].Utterance}, `[1, "A storm caught him on the dyke."]`)

	built = ct.Build(t, o, edited(t, "squad", ": 22}", ": 23}").Write(t))
	ct.Equal(t, []any{built.Rejected, built.Records[0].Dialog[0].Utterance}, `[1, "Who sold the mill?"]`)
}

func TestFilesThatGiveWay(t *testing.T) {
	files := sampleOf(t, "e2e")
	files["testset_w_refs.csv"] = files["trainset.csv"]
	files["testset.csv"] = "MR\n\"name[The Heron], eatType[pub]\"\n"
	built := ct.Build(t, options(), files.Write(t))
	ct.Equal(t, []any{built.Examples, len(built.Records), built.Rules()}, `[2, 2, ""]`)

	files = sampleOf(t, "dailydialog")
	files["dialogues_text.txt"] = files["train/dialogues_train.txt"]
	built = ct.Build(t, options(), files.Write(t))
	ct.Equal(t, []any{len(built.Records), built.Rules()}, `[2, "not-recognized"]`)
}
