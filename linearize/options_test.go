package linearize_test

import (
	"fmt"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func linearizer(t *testing.T, o linearize.Options) (*linearize.Linearizer, *linearize.Tally) {
	t.Helper()
	l, err := linearize.New(o)
	ct.Must(t, err)
	tally := new(linearize.Tally)
	return l.WithTally(tally), tally
}

// shrink returns what is left between the instruction and the cue at each budget, from the least that
// keeps all, with what the tally says.
func shrink(t *testing.T, r *unified.Record) (steps []string) {
	whole, _ := linearizer(t, linearize.Options{})
	e := ct.Collect(t, whole.Examples(r))[0]
	for budget := len(strings.Fields(e.Prompt + e.Completion)); budget > 0; budget-- {
		l, tally := linearizer(t, linearize.Options{MaxTokens: budget})
		step := ""
		for _, e := range ct.Collect(t, l.Examples(r)) {
			lines := strings.Split(e.Prompt, "\n")
			step = strings.Join(lines[1:len(lines)-2], "/")
		}
		if step += fmt.Sprint(" ", *tally); len(steps) == 0 || steps[len(steps)-1] != step {
			steps = append(steps, step)
		}
	}
	return steps
}

func TestTheOldestContextGoesFirstAndSupportLast(t *testing.T) {
	ct.Equal(t, shrink(t, record(t, "", "NARRATOR: s1", "NARRATOR: a", "NARRATOR: s2", "NARRATOR: b", "USER: Q?",
		`SYSTEM: x @"tasks": ["MRC"], "supporting_turns": [2, 0]`)), `["s1/a/s2/b/Question: Q? {0 0 0}", "s1/s2/b/Question: Q? {1 0 0}",
		"s1/s2/Question: Q? {1 0 0}", "s2/Question: Q? {1 1 0}", "Question: Q? {1 1 0}", " {0 0 1}"]`)
	ct.Equal(t, shrink(t, record(t, `, "knowledge": {"type": "text", "value": "é\nx\nb"}`, "USER: Q?",
		`SYSTEM: x @"tasks": ["MCQA"], "start": 2, "end": 3, "candidates": ["x"]`)), `["é/x/b/Question: Q?/Candidates: x {0 0 0}",
		"x/b/Question: Q?/Candidates: x {1 0 0}", "x/Question: Q?/Candidates: x {1 0 0}", "Question: Q?/Candidates: x {1 1 0}", " {0 0 1}"]`)
	ct.Equal(t, shrink(t, record(t, "", "USER: hi", "KB: r1\nr2", "USER: so", `SYSTEM: x @"tasks": ["DCRG"]`)),
		`["USER: hi/KB: r1/r2/USER: so {0 0 0}", "KB: r1/r2/USER: so {1 0 0}", "KB: r2/USER: so {1 0 0}", "USER: so {1 0 0}", " {0 0 1}"]`)
}

func TestAnExampleThatIsLeftOutKeepsItsNumber(t *testing.T) {
	l, _ := linearizer(t, linearize.Options{MaxTokens: 20, Tokenizer: "o200k_base"})
	r := record(t, "", "A: hi", "B: "+strings.Repeat("long ", 30)+`@"tasks": ["CC"]`, "A: hi", `B: ho @"tasks": ["CC"]`)
	if got := ct.Collect(t, l.Examples(r)); len(got) != 1 || got[0].ID != "r/CC/1" {
		t.Errorf("got %v", got)
	}
}

func TestChats(t *testing.T) {
	const gold = ` @"tasks": ["DCRG"]`
	for want, c := range map[string]struct {
		record *unified.Record
		o      linearize.Options
	}{
		"u=<SILENCE> a=hi u=KB: r\nUSER: <SILENCE> a=ok":  {record: record(t, "", "USER: ", "SYSTEM: hi"+gold, "KB: r", "USER: <SILENCE>", "SYSTEM: ok"+gold)},
		"u=<SILENCE> a=one u=<SILENCE> a=<SILENCE>":       {record: record(t, "", "SYSTEM: one"+gold, "SYSTEM: \u00a0"+gold)},
		"u=USER: Q?\nSYSTEM: wrong\nUSER: Again? a=right": {record: record(t, "", "USER: Q?", `SYSTEM: wrong @"reward": 0`, "USER: Again?", "SYSTEM: right"+gold)},
		"u=USER: Q?\nSYSTEM: wrong a=No.":                 {record: record(t, "", "USER: Q?", "SYSTEM: wrong", `TEACHER: No. @"tasks": ["FB"]`)},
		"u=USER: a\nSYSTEM: b\nUSER: c a=x":               {record: record(t, "", "USER: a", "SYSTEM: b"+gold, `USER: c @"tasks": ["ID"], "active_intents": ["x"]`)},
		"u=c a=d":                                         {record(t, "", "USER: a long opening", "SYSTEM: b"+gold, "USER: c", "SYSTEM: d"+gold), linearize.Options{MaxTokens: 12}},
	} {
		l, _ := linearizer(t, c.o)
		chats := ct.Collect(t, l.Chats(c.record))
		var got []string
		for _, m := range chats[len(chats)-1].Messages[1:] {
			got = append(got, m.Role[:1]+"="+m.Content)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyRecordMakesSoundRowsWithinTheBudget(t *testing.T) {
	generator, schema := schematest.NewGenerator(t, 3), schematest.Compile(t, "chat")
	made := 0
	for i := range 600 {
		r := new(unified.Record)
		ct.Must(t, r.UnmarshalJSON(schematest.Marshal(t, generator.Record())))
		r.ID, r.Dataset, r.Subset, r.Split = "d/s/t/0", "d", "s", "t"
		l, _ := linearizer(t, linearize.Options{MaxTokens: 10 + i%30, PromptCompletion: i%2 == 0})
		for chat, err := range l.Chats(r) {
			if err != nil { // a random task may lack its annotation
				break
			}
			made++
			ct.Must(t, schema.Validate(schematest.Plain(t, chat)))
			if flaw, words := ct.UnsoundChat(chat); flaw != "" || words > 10+i%30 {
				t.Fatalf("%s, in %d words: %+v", flaw, words, chat)
			}
		}
	}
	if made < 100 {
		t.Errorf("only %d chats were made", made)
	}
}

func TestTemplates(t *testing.T) {
	r := record(t, "", "NARRATOR: old", "NARRATOR: {{.Task}} <b>", "USER: Q?", `SYSTEM: a @"tasks": ["MRC", "QA"], "candidates": ["a", "b"]`)
	const ours = "[QA] Answer the question.\nold\n{{.Task}} <b>\nQuestion: Q?\nAnswer:\n"
	for text, want := range map[string][2]string{
		"{{define \"MRC\"}}\r\n{{join .Context \" \"}} | {{.Question}} {{.Candidates}}\r\n{{end}}\r\n": {"old {{.Task}} <b> | Q? [a b]\n", ours},
		`{{.Task}}: {{index .Focus 0}} {{.Cue}}{{define "QA"}}own{{end}}`:                              {"MRC: Question: Q? Answer\n", "own\n"},
		`{{define "QA.instruction"}} Be brief. {{end}}{{define "MRC"}}{{.Instruction}}{{end}}`: {
			"Answer the question from the story.\n", strings.Replace(ours, "Answer the question.", "Be brief.", 1)},
	} {
		l, _ := linearizer(t, linearize.Options{Template: text})
		if got := ct.Collect(t, l.Examples(r)); got[0].Prompt != want[0] || got[1].Prompt != want[1] {
			t.Errorf("%s: got %q and %q", text, got[0].Prompt, got[1].Prompt)
		}
	}
	l, _ := linearizer(t, linearize.Options{Template: `{{range .Context}}Fact: {{.}} {{end}}{{.Question}}`, MaxTokens: 6})
	ct.Equal(t, ct.Collect(t, l.Chats(r))[0].Messages, `[{"role": "user", "content": "Fact: {{.Task}} <b> Q?"}, {"role": "assistant", "content": "a"}]`)

	for text, want := range map[string]string{"\n{{if}}": "template:2", `{{define "MCR"}}x{{end}}`: `defines "MCR"`, "{{.Completion}}": "the fields are"} {
		l, err := linearize.New(linearize.Options{Template: text})
		if err == nil {
			for _, err = range l.Examples(r) {
				break
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
