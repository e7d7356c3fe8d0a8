package unified_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/unified"
)

// minimal returns a valid record that has only the required fields.
func minimal() *unified.Record {
	return &unified.Record{
		Turn:   "single",
		Domain: []string{},
		Locale: "en",
		Dialog: []unified.Turn{{Roles: []string{unified.User}, Utterance: "hi"}},
	}
}

func checkError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want %q", want)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q in it", err, want)
	}
}

// No JSON can be read into these records, so the comparison with a validator does not reach them.
func TestCheckCatchesWhatOnlyGoCanHold(t *testing.T) {
	tests := []struct {
		name   string
		damage func(*unified.Record)
		want   string
	}{
		{
			name:   "a nil list",
			damage: func(r *unified.Record) { r.Domain = nil },
			want:   "domain: is missing",
		},
		{
			name:   "Latin-1",
			damage: func(r *unified.Record) { r.Dialog[0].Utterance = "Zo\xeb" },
			want:   "dialog[0].utterance: is not UTF-8",
		},
		{
			name:   "NaN",
			damage: func(r *unified.Record) { r.Dialog[0].Reward = new(math.NaN()) },
			want:   "dialog[0].reward: is NaN",
		},
		{
			name:   "invalid JSON",
			damage: func(r *unified.Record) { r.Dialog[0].Query = []byte("{") },
			want:   "dialog[0].query: is not valid JSON",
		},
		{
			name:   "null",
			damage: func(r *unified.Record) { r.Extra = []byte("null") },
			want:   "extra: must not be null",
		},
		{
			name:   "too many turns",
			damage: func(r *unified.Record) { r.Dialog = make([]unified.Turn, 100_001) },
			want:   "the limit is 100000",
		},
		{
			name: "two values of knowledge",
			damage: func(r *unified.Record) {
				r.Knowledge = &unified.Knowledge{Type: "wiki", Text: new(""), JSON: []byte("{}")}
			},
			want: "knowledge: must hold exactly one",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			record := minimal()
			test.damage(record)
			checkError(t, record.Check(), test.want)
		})
	}
}

func TestDecodeGivesOneFindingForOneMistake(t *testing.T) {
	tests := []struct {
		name string
		text string
		want []string // the paths of the findings
	}{
		{name: "no object", text: `7`, want: []string{""}},
		{name: "a turn of the wrong type", text: recordStart + `"dialog":[7]}`, want: []string{"dialog[0]"}},
		{
			name: "a value of knowledge of the wrong type",
			text: recordWith(`"knowledge":{"type":"kg","graph":7}`),
			want: []string{"knowledge.graph"},
		},
		{
			name: "two mistakes in fields whose names start alike",
			text: turnWith(`"dialog_acts":7,"dialog_turn":-1`),
			want: []string{"dialog[0].dialog_acts", "dialog[0].dialog_turn"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, finding := range new(unified.Record).Decode([]byte(test.text)) {
				got = append(got, finding.Path)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("paths (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFindingSaysWhatIsKnownOfItsPlace(t *testing.T) {
	tests := []struct {
		name    string
		finding unified.Finding
		want    string
	}{
		{name: "nothing", want: "error[id]: bad"},
		{name: "a line", finding: unified.Finding{Line: 3}, want: "line 3: error[id]: bad"},
		{name: "a file", finding: unified.Finding{File: "a.txt"}, want: "a.txt: error[id]: bad"},
		{name: "all", finding: unified.Finding{File: "a.txt", Line: 3, Path: "p"}, want: "a.txt:3: error[id]: p: bad"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finding := test.finding
			finding.Severity = unified.Error
			finding.Rule = "id"
			finding.Message = "bad"
			if got := finding.Error(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
