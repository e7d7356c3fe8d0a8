package linearize_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// newRecord returns a record with the id "r". Its fields are further members of its JSON object, and may be "".
// Each turn is written "ROLE: text", which " @" and further members of the turn's object may follow.
func newRecord(t *testing.T, fields string, turns ...string) *unified.Record {
	t.Helper()
	objects := make([]string, len(turns))
	for i, turn := range turns {
		role, rest, _ := strings.Cut(turn, ": ")
		text, turnFields, _ := strings.Cut(rest, " @")
		objects[i] = jsonObject(fmt.Sprintf(`"roles": [%q], "utterance": %q`, role, text), turnFields)
	}
	dialog := "[" + strings.Join(objects, ",") + "]"
	required := `"id": "r", "turn": "multi", "domain": [], "locale": "en", "dialog": ` + dialog

	r := new(unified.Record)
	ct.Must(t, json.Unmarshal([]byte(jsonObject(required, fields)), r))
	return r
}

func jsonObject(required, optional string) string {
	if optional == "" {
		return "{" + required + "}"
	}
	return "{" + required + ", " + optional + "}"
}

func newLinearizer(t *testing.T, o linearize.Options) *linearize.Linearizer {
	t.Helper()
	l, err := linearize.New(o)
	ct.Must(t, err)
	return l
}

func examplesOf(t *testing.T, r *unified.Record, o linearize.Options) []linearize.Example {
	t.Helper()
	return ct.Collect(t, newLinearizer(t, o).Examples(r))
}

// firstError returns the error that ends the sequence, or nil.
func firstError(examples iter.Seq2[linearize.Example, error]) error {
	for _, err := range examples {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkUsageError(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrUsage) {
		t.Fatalf("got %v, want a usage error", err)
	}
	if !strings.Contains(err.Error(), want) {
		t.Errorf("got %q, want %q in it", err, want)
	}
}

func TestInvalidOptions(t *testing.T) {
	tests := []struct {
		name    string
		options linearize.Options
		want    string
	}{
		{name: "negative budget", options: linearize.Options{MaxTokens: -1}, want: "must be above 0"},
		{name: "unknown tokenizer", options: linearize.Options{MaxTokens: 9, Tokenizer: "x"}, want: `no tokenizer "x"`},
		{name: "unknown task", options: linearize.Options{Tasks: []unified.Task{"X"}}, want: `no task family "X"`},
		{name: "template syntax", options: linearize.Options{Template: "\n{{if}}"}, want: "template:2"},
		{
			name:    "template of an unknown task",
			options: linearize.Options{Template: `{{define "MCR"}}x{{end}}`},
			want:    `defines "MCR"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := linearize.New(test.options)
			checkUsageError(t, err, test.want)
		})
	}
}

func TestIDsCountWithinAFamily(t *testing.T) {
	r := newRecord(t, `"tasks": ["DS"], "summary": "s"`,
		`A: x @"tasks": ["CC"]`,
		`B: y @"tasks": ["CC", "QA", "ID"], "answers": ["y"], "active_intents": []`)

	var got []any
	for _, e := range examplesOf(t, r, linearize.Options{Tasks: []unified.Task{"CC", "ID", "DS"}}) {
		got = append(got, []any{e.ID, e.TurnIndex, e.Answers})
	}
	ct.Equal(t, got, `[["r/CC/0", 0, null], ["r/CC/1", 1, ["y"]], ["r/ID/0", 1, null], ["r/DS/0", null, null]]`)
}
