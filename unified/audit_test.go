package unified_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/unified"
)

// audit returns the rule and the path of each finding.
func audit(record *unified.Record) []string {
	var found []string
	for _, finding := range record.Audit() {
		found = append(found, finding.Rule+" "+finding.Path)
	}
	return found
}

func withLineIDs(ids ...int) []unified.Turn {
	var dialog []unified.Turn
	for _, id := range ids {
		dialog = append(dialog, unified.Turn{LineID: id})
	}
	return dialog
}

func TestAuditOfADialog(t *testing.T) {
	results := unified.Turn{Roles: []string{unified.KB}, Utterance: "one\ntwo", LineID: 1}
	statement := unified.Turn{Roles: []string{unified.Narrator}}
	question := unified.Turn{Roles: []string{unified.User}}
	tests := []struct {
		name   string
		dialog []unified.Turn
		want   []string
	}{
		{name: "shared and absent line IDs", dialog: withLineIDs(1, 1, 2, 0, 9)},
		{name: "a missing line", dialog: withLineIDs(1, 3, 4), want: []string{"line-id dialog[1].line_id"}},
		{name: "one wrong line ID", dialog: withLineIDs(1, 7, 3), want: []string{"line-id dialog[1].line_id"}},
		{name: "after two lines of results", dialog: []unified.Turn{results, {LineID: 3}}},
		{
			name:   "within two lines of results",
			dialog: []unified.Turn{results, {LineID: 2}},
			want:   []string{"line-id dialog[1].line_id"},
		},
		{name: "a statement supports", dialog: []unified.Turn{statement, {SupportingTurns: []int{0}}}},
		{
			name:   "a question supports",
			dialog: []unified.Turn{question, {SupportingTurns: []int{0}}},
			want:   []string{"supporting-fact dialog[1].supporting_turns"},
		},
		{
			name:   "a later turn supports",
			dialog: []unified.Turn{{SupportingTurns: []int{1}}, statement},
			want:   []string{"supporting-fact dialog[0].supporting_turns"},
		},
		{
			name:   "a span into a turn that is not there",
			dialog: []unified.Turn{{DialogTurn: new(1)}},
			want:   []string{"span dialog[0].dialog_turn"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, audit(&unified.Record{Dialog: test.dialog})); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAuditOfCandidates(t *testing.T) {
	tests := []struct {
		name         string
		turn         unified.Turn
		wantFindings int
	}{
		{name: "no answer", turn: unified.Turn{Utterance: "z"}},
		{name: "an answer among them", turn: unified.Turn{Answers: []string{"b"}}},
		{name: "an answer that was cut in two", turn: unified.Turn{Answers: []string{"a|b"}}},
		{name: "the whole answer among them", turn: unified.Turn{Utterance: "c, d", Answers: []string{"c", "d"}}},
		{name: "a part not among them", turn: unified.Turn{Answers: []string{"a", "z"}}, wantFindings: 1},
		{
			name:         "a choice not among them",
			turn:         unified.Turn{Utterance: "z", Tasks: []unified.Task{unified.TaskMCQA}},
			wantFindings: 1,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.turn.Candidates = []string{"a", "b", "c, d"}
			got := audit(&unified.Record{Dialog: []unified.Turn{test.turn}})
			if len(got) != test.wantFindings {
				t.Errorf("got the findings %q, want %d", got, test.wantFindings)
			}
		})
	}
}

// recordWithSpans returns a record that has the span "ran" of "Zoë ran" in every place that takes one.
func recordWithSpans(start, end int) *unified.Record {
	const text = "Zoë ran"
	span := unified.Span{Value: new("ran"), Start: &start, End: &end}
	slots := []unified.Slot{{}, {Values: []unified.SlotValue{{Value: span.Value, Start: &start, End: &end}}}}
	evidence := unified.Evidence{Turn: new(0), Span: span.Value, Start: &start, End: &end}
	turn := unified.Turn{
		Utterance:              text,
		Answers:                []string{"ran"},
		Start:                  &start,
		End:                    &end,
		SlotsToFill:            &unified.SlotsToFill{SlotValueTable: slots},
		DialogActs:             []unified.DialogAct{{}, {}, {SlotValueTable: slots}},
		NamedEntityRecognition: []unified.NamedEntity{{Values: []unified.Span{{}, span}}},
		Characters:             []unified.Span{span},
		Aspects:                []unified.Aspect{{Target: &span, Opinion: &span}},
		Emotions:               []unified.Emotion{{Evidences: []unified.Evidence{evidence}}},
	}
	return &unified.Record{Dialog: []unified.Turn{turn}, Knowledge: &unified.Knowledge{Text: new(text)}}
}

func TestAuditOfSpans(t *testing.T) {
	// A character's value need not be the text of its span, so only its bounds are checked.
	const character = "span dialog[0].characters[0]"
	others := []string{
		"span dialog[0].start",
		"span dialog[0].slots_to_fill.slot_value_table[1].values[0]",
		"span dialog[0].dialog_acts[2].slot_value_table[1].values[0]",
		"span dialog[0].named_entity_recognition[0].values[1]",
		"span dialog[0].aspects[0].target",
		"span dialog[0].aspects[0].opinion",
		"span dialog[0].emotions[0].evidences[0]",
	}
	all := slices.Insert(slices.Clone(others), 4, character)
	tests := []struct {
		name       string
		start, end int
		want       []string
	}{
		{name: "in code points", start: 4, end: 7},
		{name: "another text", start: 0, end: 3, want: others},
		{name: "in bytes", start: 5, end: 8, want: all},
		{name: "backwards", start: 7, end: 4, want: all},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, audit(recordWithSpans(test.start, test.end))); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAuditOfTheID(t *testing.T) {
	tests := []struct {
		name string
		id   string
		want []string
	}{
		{name: "absent"},
		{name: "agrees", id: "shop/v1/train/0"},
		{name: "of another split", id: "shop/v1/test/0", want: []string{"id id"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			record := unified.Record{ID: test.id, Dataset: "shop", Subset: "v1", Split: "train"}
			if diff := cmp.Diff(test.want, audit(&record)); diff != "" {
				t.Errorf("findings (-want +got):\n%s", diff)
			}
		})
	}
}
