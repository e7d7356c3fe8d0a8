package linearize_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

const (
	graphKnowledge = `"knowledge": {"type": "kg", "value": ` +
		`{"direction": "directed", "graph": [{"source": "s", "relation": "r", "target": "o"}]}}`
	slotTable = `[{"slot": "price", "relation": "<=", "values": [{"value": "9"}]}, ` +
		`{"slot": "area", "values": [{"value": "n"}, {"value": "e"}]}]`
	stateOfD = `{"domain": "d", "informed_slot_value_table": ` + slotTable + `}`
)

// lesson returns a story with a wrong answer and its feedback, then a second question, and then the given turns.
func lesson(last ...string) []string {
	start := []string{"NARRATOR: A.", "USER: Q1?", "SYSTEM: wrong", "TEACHER: No.", "NARRATOR: B.", "USER: Q2?"}
	return append(start, last...)
}

// familyCase is a record as newRecord takes it, and its first example.
type familyCase struct {
	name   string
	fields string
	turns  []string
	want   string // the prompt without its first line, and then the completion
}

var questionCases = []familyCase{
	{
		name:  "MRC shows only the statements so far",
		turns: lesson(`SYSTEM: a @"tasks": ["MRC"]`, "NARRATOR: later"),
		want:  "A.\nB.\nQuestion: Q2?\nAnswer:\na",
	},
	{
		name:  "FB shows only the last exchange",
		turns: lesson("SYSTEM: a", `TEACHER: Yes. @"tasks": ["FB"]`),
		want:  "A.\nB.\nUSER: Q2?\nSYSTEM: a\nTEACHER:\nYes.",
	},
	{
		name:   "MCQA",
		fields: `"knowledge": {"type": "text", "value": "One.\nTwo."}`,
		turns:  []string{"USER: Q?", `SYSTEM: b @"tasks": ["MCQA"], "candidates": ["a", "b"]`},
		want:   "One.\nTwo.\nQuestion: Q?\nCandidates: a | b\nAnswer:\nb",
	},
	{
		name:   "QA shows the knowledge",
		fields: graphKnowledge,
		turns:  []string{"USER: Q?", `SYSTEM: o @"tasks": ["QA"]`},
		want:   "s | r | o\nQuestion: Q?\nAnswer:\no",
	},
	{
		name:  "QA shows the dialog so far",
		turns: []string{"USER: Film?", "SYSTEM: F", "USER: By?", `SYSTEM: D @"tasks": ["QA"]`},
		want:  "USER: Film?\nSYSTEM: F\nQuestion: By?\nAnswer:\nD",
	},
	{
		name:  "QA hides a learner's answers",
		turns: []string{"USER: Q1?", `SYSTEM: wrong @"reward": 0`, "USER: Q2?", `SYSTEM: a @"tasks": ["QA"]`},
		want:  "Question: Q2?\nAnswer:\na",
	},
	{
		name:   "SP hides the fact that it asks for",
		fields: graphKnowledge,
		turns:  []string{"USER: Q?", `SYSTEM: o @"tasks": ["SP"]`},
		want:   "Question: Q?\nAnswer:\no",
	},
	{
		name: "SP of dialog acts",
		turns: []string{
			`USER: x @"tasks": ["SP"], "dialog_acts": [{"act": "ask", "slot_value_table": [{"slot": "phone"}]}]`,
		},
		want: "USER: x\nParse:\nask(phone)",
	},
	{
		name:  "NLI",
		turns: []string{"A: p", "B: h", `C: yes @"tasks": ["NLI"]`},
		want:  "A: p\nB: h\nAnswer:\nyes",
	},
}

var dialogCases = []familyCase{
	{
		name:  "DCRG",
		turns: []string{"USER: ", "KB: r1\nr2", `SYSTEM: ok @"tasks": ["DCRG"]`, "USER: later"},
		want:  "USER:\nKB: r1\nr2\nSYSTEM:\nok",
	},
	{
		name: "DCRG shows the results of the latest call alone",
		turns: []string{
			`SYSTEM: a @"querying_result": [{"name": "old"}]`,
			`SYSTEM: b @"querying_result": {"inn": [{"name": "new", "beds": 2}, "other"]}`,
			"USER: x",
			`SYSTEM: c @"tasks": ["DCRG"]`,
			`SYSTEM: d @"querying_result": [{"name": "later"}]`,
		},
		want: "SYSTEM: a\nSYSTEM: b\nResult: name=new, beds=2\nResult: \"other\"\nUSER: x\nSYSTEM:\nc",
	},
	{
		name:  "DCRG shows that a call has found nothing",
		turns: []string{"USER: x", `SYSTEM: no @"tasks": ["DCRG"], "querying_result": {"results": []}`},
		want:  "Result: none\nUSER: x\nSYSTEM:\nno",
	},
	{
		name:  "CC",
		turns: []string{"ROLE1: hi", `ROLE2: yo @"tasks": ["CC"]`},
		want:  "ROLE1: hi\nROLE2:\nyo",
	},
	{
		name:  "REC",
		turns: []string{"USER: hi", `SYSTEM: F @"tasks": ["REC"]`},
		want:  "USER: hi\nSYSTEM:\nF",
	},
	{
		name:   "DT",
		fields: graphKnowledge,
		turns:  []string{`ROLE: S rs O. @"tasks": ["DT"]`},
		want:   "s | r | o\nROLE:\nS rs O.",
	},
	{
		name:   "DS",
		fields: `"tasks": ["DS"], "summary": "s"`,
		turns:  []string{"A: x", "B: y"},
		want:   "A: x\nB: y\nSummary:\ns",
	},
	{
		name: "RRR",
		fields: `"tasks": ["RRR"], ` +
			`"instance_relations": [{"instance1": "A", "instance2": "B", "relations": [{"relation": "kin"}]}]`,
		turns: []string{"A: x"},
		want:  "A: x\nPairs: A and B\nRelations:\nA and B: kin",
	},
}

var annotationCases = []familyCase{
	{
		name:  "DST hides an API call",
		turns: []string{"USER: x", `SYSTEM: api_call n @"tasks": ["DST"], "belief_state": [` + stateOfD + `]`},
		want:  "USER: x\nState:\narea=n; price <= 9",
	},
	{
		name:  "DST of several domains",
		turns: []string{`USER: x @"tasks": ["DST"], "belief_state": [{"domain": "z"}, ` + stateOfD + `]`},
		want:  "USER: x\nDomains: d; z\nState:\nd.area=n; d.price <= 9",
	},
	{
		name: "DST names one domain once, and keeps all values that are ruled out",
		turns: []string{`USER: x @"tasks": ["DST"], "belief_state": [{"domain": "inn", "informed_slot_value_table": ` +
			`[{"slot": "inn-area", "relation": "!=", "values": [{"value": "n"}, {"value": "e"}]}]}]`},
		want: "USER: x\nDomains: inn\nState:\ninn.area != n; inn.area != e",
	},
	{
		name:  "DST of an empty state",
		turns: []string{`USER: x @"tasks": ["DST"], "belief_state": []`},
		want:  "USER: x\nState:\nnone",
	},
	{
		name:  "SF",
		turns: []string{`USER: x @"tasks": ["SF"], "slots_to_fill": {"slot_value_table": ` + slotTable + `}`},
		want:  "USER: x\nSlots:\narea=n; area=e; price <= 9",
	},
	{
		name:  "ID",
		turns: []string{`A: x @"tasks": ["ID"], "active_intents": ["a", "b"]`},
		want:  "A: x\nIntents:\na; b",
	},
	{
		name:  "ER",
		turns: []string{`A: x @"tasks": ["ER"], "emotions": [{"emotion": "joy"}]`},
		want:  "A: x\nEmotions:\njoy",
	},
	{
		name:  "QCR",
		turns: []string{"A: x", `B: it @"tasks": ["QCR"], "rewritten": "x it"`},
		want:  "A: x\nB: it\nRewritten:\nx it",
	},
	{
		name: "CI counts characters, and survives a span past the end",
		turns: []string{`A: é she @"tasks": ["CI"], ` +
			`"characters": [{"value": "Ann", "start": 2, "end": 5}, {"value": "Bo", "start": 2, "end": 99}]`},
		want: "A: é she\nMentions: she\nCharacters:\nshe=Ann; Bo",
	},
	{
		name:  "ABSA",
		turns: []string{`A: x @"tasks": ["ABSA"], "aspects": [{"target": {"value": "soup"}, "sentiment": "negative"}]`},
		want:  "A: x\nOpinions:\ntarget=soup, sentiment=negative",
	},
	{
		name:   "T2S shows a schema",
		fields: `"knowledge": {"type": "schema", "value": {"t": ["a", "b"]}}`,
		turns:  []string{`A: x @"tasks": ["T2S"], "sql": "S"`},
		want:   "Table t(a, b)\nA: x\nSQL:\nS",
	},
	{
		name: "T2S shows a key of several columns, and passes over one that is not there",
		fields: `"knowledge": {"type": "schema", "value": {"table_names_original": ["t"], "primary_keys": [[1, 2]], ` +
			`"column_names_original": [[-1, "*"], [0, "a"], [0, "b"], [7, "c"]], "foreign_keys": [[1, 9]]}}`,
		turns: []string{`A: x @"tasks": ["T2S"], "sql": "S"`},
		want:  "Table t(a primary key, b primary key)\nA: x\nSQL:\nS",
	},
	{
		name:   "T2S shows a schema of another shape as it is",
		fields: `"knowledge": {"type": "schema", "value": {"t": 1}}`,
		turns:  []string{`A: x @"tasks": ["T2S"], "sql": "S"`},
		want:   "schema: {\"t\":1}\nA: x\nSQL:\nS",
	},
	{
		name:   "T2S hides knowledge that is SQL",
		fields: `"knowledge": {"type": "sql", "value": [{"sql": "S"}]}`,
		turns:  []string{`A: x @"tasks": ["T2S"], "sql": "S"`},
		want:   "A: x\nSQL:\nS",
	},
}

func TestFamilies(t *testing.T) {
	covered := map[unified.Task]bool{}
	for _, test := range slices.Concat(questionCases, dialogCases, annotationCases) {
		example := examplesOf(t, newRecord(t, test.fields, test.turns...), linearize.Options{})[0]
		covered[example.Task] = true

		t.Run(test.name, func(t *testing.T) {
			firstLine, body, _ := strings.Cut(example.Prompt, "\n")
			if tag := "[" + string(example.Task) + "] "; !strings.HasPrefix(firstLine, tag) {
				t.Errorf("the first line is %q, want it to start with %q", firstLine, tag)
			}
			if got := body + example.Completion; got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
	for _, task := range unified.Tasks() {
		if !covered[task] {
			t.Errorf("no case covers %s", task)
		}
	}
}

func TestATaskWithoutItsAnnotationIsAFinding(t *testing.T) {
	const turnPath = "dialog[0].tasks"
	tests := []struct {
		name        string
		turnTasks   []unified.Task
		recordTasks []unified.Task
		path        string
		want        string
	}{
		{name: "turn", turnTasks: []unified.Task{"DST"}, path: turnPath, want: "DST needs belief_state"},
		{name: "record", recordTasks: []unified.Task{"DS"}, path: "tasks", want: "DS needs summary"},
		{name: "DS on a turn", turnTasks: []unified.Task{"DS"}, path: turnPath, want: "DS needs another place"},
		{name: "QA on a record", recordTasks: []unified.Task{"QA"}, path: "tasks", want: "QA needs another place"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRecord(t, "", "A: x")
			r.Tasks = test.recordTasks
			r.Dialog[0].Tasks = test.turnTasks

			err := firstError(newLinearizer(t, linearize.Options{}).Examples(r))
			finding, ok := errors.AsType[*unified.Finding](err)
			if !ok {
				t.Fatalf("got %v, want a finding", err)
			}
			if finding.Path != test.path {
				t.Errorf("the path is %q, want %q", finding.Path, test.path)
			}
			if !strings.HasPrefix(finding.Message, test.want) {
				t.Errorf("the message is %q, want it to start with %q", finding.Message, test.want)
			}
		})
	}
}
