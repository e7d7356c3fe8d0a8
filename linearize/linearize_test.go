package linearize_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// record reads turns written as "ROLE: text", each perhaps followed by " @" and members of its JSON.
func record(t *testing.T, rest string, turns ...string) *unified.Record {
	t.Helper()
	for i, turn := range turns {
		role, turn, _ := strings.Cut(turn, ": ")
		text, members, _ := strings.Cut(turn, " @")
		turns[i] = strings.TrimSuffix(fmt.Sprintf(`{"roles": [%q], "utterance": %q,%s`, role, text, members), ",") + "}"
	}
	r := new(unified.Record)
	ct.Must(t, json.Unmarshal([]byte(`{"id": "r", "turn": "multi", "domain": [], "locale": "en", "dialog": [`+strings.Join(turns, ",")+`]`+rest+`}`), r))
	return r
}

func TestFamilies(t *testing.T) {
	const (
		fact  = `, "knowledge": {"type": "kg", "value": {"direction": "directed", "graph": [{"source": "s", "relation": "r", "target": "o"}]}}`
		text  = `, "knowledge": {"type": "text", "value": "One.\nTwo."}`
		slots = `[{"slot": "price", "relation": "<=", "values": [{"value": "9"}]}, {"slot": "area", "values": [{"value": "n"}, {"value": "e"}]}]`
	)
	lesson := func(last ...string) []string {
		return append([]string{"NARRATOR: A.", "USER: Q1?", "SYSTEM: wrong", "TEACHER: No.", "NARRATOR: B.", "USER: Q2?"}, last...)
	}
	covered := map[unified.Task]bool{}
	for _, c := range []struct {
		record *unified.Record
		want   string // the prompt after its instruction, and the completion
	}{
		{record(t, "", lesson(`SYSTEM: a @"tasks": ["MRC"]`, "NARRATOR: later")...), "A.\nB.\nQuestion: Q2?\nAnswer:\na"},
		{record(t, "", lesson("SYSTEM: a", `TEACHER: Yes. @"tasks": ["FB"]`)...), "A.\nB.\nUSER: Q2?\nSYSTEM: a\nTEACHER:\nYes."},
		{record(t, text, "USER: Q?", `SYSTEM: b @"tasks": ["MCQA"], "candidates": ["a", "b"]`), "One.\nTwo.\nQuestion: Q?\nCandidates: a | b\nAnswer:\nb"},
		{record(t, fact, "USER: Q?", `SYSTEM: o @"tasks": ["QA"]`), "s | r | o\nQuestion: Q?\nAnswer:\no"},
		{record(t, "", "USER: Film?", "SYSTEM: F", "USER: By?", `SYSTEM: D @"tasks": ["QA"]`), "USER: Film?\nSYSTEM: F\nQuestion: By?\nAnswer:\nD"},
		{record(t, "", "USER: Q1?", `SYSTEM: wrong @"reward": 0`, "USER: Q2?", `SYSTEM: a @"tasks": ["QA"]`), "Question: Q2?\nAnswer:\na"},
		{record(t, fact, "USER: Q?", `SYSTEM: o @"tasks": ["SP"]`), "Question: Q?\nAnswer:\no"},
		{record(t, "", `USER: x @"tasks": ["SP"], "dialog_acts": [{"act": "ask", "slot_value_table": [{"slot": "phone"}]}]`), "USER: x\nParse:\nask(phone)"},
		{record(t, "", "A: p", "B: h", `C: yes @"tasks": ["NLI"]`), "A: p\nB: h\nAnswer:\nyes"},
		{record(t, "", "USER: ", "KB: r1\nr2", `SYSTEM: ok @"tasks": ["DCRG"]`, "USER: later"), "USER:\nKB: r1\nr2\nSYSTEM:\nok"},
		{record(t, "", "ROLE1: hi", `ROLE2: yo @"tasks": ["CC"]`), "ROLE1: hi\nROLE2:\nyo"},
		{record(t, "", "USER: hi", `SYSTEM: F @"tasks": ["REC"]`), "USER: hi\nSYSTEM:\nF"},
		{record(t, fact, `ROLE: S rs O. @"tasks": ["DT"]`), "s | r | o\nROLE:\nS rs O."},
		{record(t, "", "USER: x", `SYSTEM: api_call n @"tasks": ["DST"], "belief_state": [{"domain": "d", "informed_slot_value_table": `+slots+`}]`),
			"USER: x\nState:\narea=n; area=e; price <= 9"},
		{record(t, "", `USER: x @"tasks": ["DST"], "belief_state": [{"domain": "z"}, {"domain": "d", "informed_slot_value_table": `+slots+`}]`),
			"USER: x\nState:\nd.area=n; d.area=e; d.price <= 9"},
		{record(t, "", `USER: x @"tasks": ["DST"], "belief_state": []`), "USER: x\nState:\nnone"},
		{record(t, "", `USER: x @"tasks": ["SF"], "slots_to_fill": {"slot_value_table": `+slots+`}`), "USER: x\nSlots:\narea=n; area=e; price <= 9"},
		{record(t, "", `A: x @"tasks": ["ID"], "active_intents": ["a", "b"]`), "A: x\nIntents:\na; b"},
		{record(t, "", `A: x @"tasks": ["ER"], "emotions": [{"emotion": "joy"}]`), "A: x\nEmotions:\njoy"},
		{record(t, "", "A: x", `B: it @"tasks": ["QCR"], "rewritten": "x it"`), "A: x\nB: it\nRewritten:\nx it"},
		{record(t, "", `A: é she @"tasks": ["CI"], "characters": [{"value": "Ann", "start": 2, "end": 5}, {"value": "Bo", "start": 2, "end": 99}]`),
			"A: é she\nCharacters:\nshe=Ann; Bo"},
		{record(t, "", `A: x @"tasks": ["ABSA"], "aspects": [{"target": {"value": "soup"}, "sentiment": "negative"}]`), "A: x\nOpinions:\ntarget=soup, sentiment=negative"},
		{record(t, `, "knowledge": {"type": "schema", "value": {"t": []}}`, `A: x @"tasks": ["T2S"], "sql": "S"`), "schema: {\"t\":[]}\nA: x\nSQL:\nS"},
		{record(t, `, "knowledge": {"type": "sql", "value": [{"sql": "S"}]}`, `A: x @"tasks": ["T2S"], "sql": "S"`), "A: x\nSQL:\nS"},
		{record(t, `, "tasks": ["DS"], "summary": "s"`, "A: x", "B: y"), "A: x\nB: y\nSummary:\ns"},
		{record(t, `, "tasks": ["RRR"], "instance_relations": [{"instance1": "A", "instance2": "B", "relations": [{"relation": "kin"}]}]`, "A: x"),
			"A: x\nRelations:\nA and B: kin"},
	} {
		l, err := linearize.New(linearize.Options{})
		ct.Must(t, err)
		e := ct.Collect(t, l.Examples(c.record))[0]
		covered[e.Task] = true
		if tag, body, _ := strings.Cut(e.Prompt, "\n"); body+e.Completion != c.want || !strings.HasPrefix(tag, "["+string(e.Task)+"] ") {
			t.Errorf("got %q, want %q", e.Prompt+e.Completion, c.want)
		}
	}
	if len(covered) != len(unified.Tasks()) {
		t.Errorf("only %v are covered", covered)
	}
}

func TestIDsCountWithinAFamily(t *testing.T) {
	r := record(t, `, "tasks": ["DS"], "summary": "s"`, `A: x @"tasks": ["CC"]`,
		`B: y @"tasks": ["CC", "QA", "ID"], "answers": ["y"], "active_intents": []`)
	l, err := linearize.New(linearize.Options{Tasks: []unified.Task{"CC", "ID", "DS"}})
	ct.Must(t, err)
	var got []any
	for _, e := range ct.Collect(t, l.Examples(r)) {
		got = append(got, []any{e.ID, e.TurnIndex, e.Answers})
	}
	ct.Equal(t, got, `[["r/CC/0", 0, null], ["r/CC/1", 1, ["y"]], ["r/ID/0", 1, null], ["r/DS/0", null, null]]`)
}

func ExampleLinearizer_Examples() {
	l, err := linearize.New(linearize.Options{})
	if err != nil {
		panic(err)
	}
	story := &unified.Record{ID: "mine/a/train/0", Dialog: []unified.Turn{
		{Roles: []string{unified.Narrator}, Utterance: "Ilse walked to the mill."},
		{Roles: []string{unified.User}, Utterance: "Where is Ilse?"},
		{Roles: []string{unified.System}, Utterance: "mill", Tasks: []unified.Task{unified.TaskMRC}},
	}}
	for example, err := range l.Examples(story) {
		if err != nil {
			panic(err)
		}
		fmt.Println(example.Prompt + example.Completion)
	}
	// Output:
	// [MRC] Answer the question from the story.
	// Ilse walked to the mill.
	// Question: Where is Ilse?
	// Answer:
	// mill
}
