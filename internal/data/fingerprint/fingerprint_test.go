package fingerprint_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/unified"
)

func textKnowledge(text string) *unified.Knowledge {
	return &unified.Knowledge{Type: "text", Text: &text}
}

func graphKnowledge(direction, source, relation, target string) *unified.Knowledge {
	fact := unified.Triple{Source: source, Relation: relation, Target: target}
	return &unified.Knowledge{Type: "kg", Direction: direction, Graph: []unified.Triple{fact}}
}

func jsonKnowledge(value string) *unified.Knowledge {
	return &unified.Knowledge{Type: "schema", JSON: []byte(value)}
}

// greeting returns a record of two turns with the given knowledge, which may be nil.
func greeting(knowledge *unified.Knowledge) *unified.Record {
	return &unified.Record{
		ID:      "shop/v1/train/0",
		Dataset: "shop",
		Subset:  "v1",
		Split:   "train",
		Dialog: []unified.Turn{
			{Roles: []string{"USER"}, Utterance: "hi"},
			{Roles: []string{"SYSTEM"}, Utterance: "hello"},
		},
		Knowledge: knowledge,
	}
}

func hashOf(r *unified.Record) fingerprint.Hash {
	return new(fingerprint.Hasher).Record(r)
}

type recordChange struct {
	name  string
	apply func(r *unified.Record)
}

func TestChangesThatLeaveARecordTheSameData(t *testing.T) {
	changes := []recordChange{
		{"id", func(r *unified.Record) { r.ID = "shop/v1/train/1" }},
		{"dataset", func(r *unified.Record) { r.Dataset = "cafe" }},
		{"subset", func(r *unified.Record) { r.Subset = "v2" }},
		{"split", func(r *unified.Record) { r.Split = "test" }},
		{"source", func(r *unified.Record) { r.Source = &unified.Source{File: "shop.txt", Line: 3} }},
		{"locale", func(r *unified.Record) { r.Locale = "fr" }},
		{"summary", func(r *unified.Record) { r.Summary = new("They greet.") }},
		{"line number", func(r *unified.Record) { r.Dialog[0].LineID = 7 }},
		{"tasks", func(r *unified.Record) { r.Dialog[1].Tasks = []unified.Task{unified.TaskQA} }},
		{"answers", func(r *unified.Record) { r.Dialog[1].Answers = []string{"hello"} }},
		{"candidates", func(r *unified.Record) { r.Dialog[1].Candidates = []string{"hello", "bye"} }},
	}
	for _, change := range changes {
		t.Run(change.name, func(t *testing.T) {
			changed := greeting(nil)
			change.apply(changed)
			if hashOf(changed) != hashOf(greeting(nil)) {
				t.Error("the hash changed")
			}
		})
	}
}

func TestChangesThatMakeARecordOtherData(t *testing.T) {
	changes := []recordChange{
		{"utterance", func(r *unified.Record) { r.Dialog[1].Utterance = "bye" }},
		{"case", func(r *unified.Record) { r.Dialog[1].Utterance = "Hello" }},
		{"spacing", func(r *unified.Record) { r.Dialog[1].Utterance = "hello " }},
		{"role", func(r *unified.Record) { r.Dialog[0].Roles[0] = "ROLE1" }},
		{"second role", func(r *unified.Record) { r.Dialog[0].Roles = []string{"USER", "ROLE1"} }},
		{"order of turns", func(r *unified.Record) { slices.Reverse(r.Dialog) }},
		{"fewer turns", func(r *unified.Record) { r.Dialog = r.Dialog[:1] }},
		{"knowledge", func(r *unified.Record) { r.Knowledge = textKnowledge("") }},
		{"a letter moved from the role to the utterance", func(r *unified.Record) {
			r.Dialog[0] = unified.Turn{Roles: []string{"USE"}, Utterance: "Rhi"}
		}},
	}
	for _, change := range changes {
		t.Run(change.name, func(t *testing.T) {
			changed := greeting(nil)
			change.apply(changed)
			if hashOf(changed) == hashOf(greeting(nil)) {
				t.Error("the hash did not change")
			}
		})
	}
}

func TestRecordsWithOtherKnowledgeAreOtherData(t *testing.T) {
	graph := graphKnowledge("directed", "Ann", "owns", "shop")
	tests := []struct {
		name string
		a, b *unified.Knowledge
	}{
		{"text", textKnowledge("open"), textKnowledge("closed")},
		{"type", textKnowledge("open"), &unified.Knowledge{Type: "wiki", Text: new("open")}},
		{"JSON", jsonKnowledge(`{"a":1}`), jsonKnowledge(`{"a":2}`)},
		{"direction", graph, graphKnowledge("undirected", "Ann", "owns", "shop")},
		{"source of a fact", graph, graphKnowledge("directed", "Bo", "owns", "shop")},
		{"relation of a fact", graph, graphKnowledge("directed", "Ann", "runs", "shop")},
		{"target of a fact", graph, graphKnowledge("directed", "Ann", "owns", "cafe")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if hashOf(greeting(test.a)) == hashOf(greeting(test.b)) {
				t.Error("the hashes are equal")
			}
		})
	}
}

func TestAHasherCanBeReused(t *testing.T) {
	var hasher fingerprint.Hasher
	hasher.Record(greeting(textKnowledge("a longer record comes first")))
	got := hasher.Record(greeting(nil))
	if want := hashOf(greeting(nil)); got != want {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestFamiliesThatAreComparedByPrompt(t *testing.T) {
	got := slices.DeleteFunc(unified.Tasks(), func(task unified.Task) bool { return !fingerprint.ByPrompt(task) })
	slices.Sort(got)
	want := []unified.Task{"MCQA", "MRC", "QA", "REC", "SP"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestExample(t *testing.T) {
	one := fingerprint.Hash{Lo: 1}
	other := fingerprint.Hash{Lo: 2}
	tests := []struct {
		name     string
		a, b     fingerprint.Hash
		wantSame bool
	}{
		{
			name:     "one question in two records",
			a:        fingerprint.Example("QA", "who?", one),
			b:        fingerprint.Example("QA", "who?", other),
			wantSame: true,
		},
		{
			name:     "one question in two families",
			a:        fingerprint.Example("QA", "who?", one),
			b:        fingerprint.Example("MRC", "who?", other),
			wantSame: true,
		},
		{
			name: "two questions in one record",
			a:    fingerprint.Example("QA", "who?", one),
			b:    fingerprint.Example("QA", "where?", one),
		},
		{
			name: "one greeting in two dialogs",
			a:    fingerprint.Example("DCRG", "hi", one),
			b:    fingerprint.Example("DCRG", "hi", other),
		},
		{
			name:     "two replies in one dialog",
			a:        fingerprint.Example("DCRG", "hi", one),
			b:        fingerprint.Example("DCRG", "hi hello bye", one),
			wantSame: true,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if same := test.a == test.b; same != test.wantSame {
				t.Errorf("the same data: got %t, want %t", same, test.wantSame)
			}
		})
	}
}

func TestCompare(t *testing.T) {
	tests := []struct {
		name string
		a, b fingerprint.Hash
		want int
	}{
		{"equal", fingerprint.Hash{Hi: 1, Lo: 2}, fingerprint.Hash{Hi: 1, Lo: 2}, 0},
		{"the high half comes first", fingerprint.Hash{Hi: 1, Lo: 9}, fingerprint.Hash{Hi: 2, Lo: 0}, -1},
		{"the low half breaks a tie", fingerprint.Hash{Hi: 1, Lo: 3}, fingerprint.Hash{Hi: 1, Lo: 2}, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.a.Compare(test.b); got != test.want {
				t.Errorf("got %d, want %d", got, test.want)
			}
		})
	}
}

// Hashes are written to count files, which another process merges, so all processes of a job must agree on them.
// This test notices a change, whether it comes from this package or from a new version of the hash library.
func TestHashesAreStable(t *testing.T) {
	graph := graphKnowledge("directed", "Ann", "owns", "shop")
	tests := []struct {
		name string
		hash fingerprint.Hash
		want string
	}{
		{"empty text", fingerprint.Text("", 0), "99aa06d3014798d86001c324468d497f"},
		{"text", fingerprint.Text("who?", 0), "41a0ea5453509ea3def15d6c107d5f8d"},
		{"seeded text", fingerprint.Text("who?", 7), "fcc9dfbddf7894def53f56bcf8ece856"},
		{"question", fingerprint.Example("QA", "who?", fingerprint.Hash{}), "41a0ea5453509ea3def15d6c107d5f8d"},
		{"dialog", hashOf(greeting(nil)), "6ee68ef3bf806c1e961c989ca87b9838"},
		{"text knowledge", hashOf(greeting(textKnowledge("open"))), "02c233a97913b8db5fea5e6c79036c26"},
		{"graph knowledge", hashOf(greeting(graph)), "ad676e175f2bce0ce62b7508c09a539f"},
		{"JSON knowledge", hashOf(greeting(jsonKnowledge(`{"a":1}`))), "4c7d5eb8b13a2a5378e38c8a12628a0f"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := fmt.Sprintf("%016x%016x", test.hash.Hi, test.hash.Lo); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
