package loose_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/loose"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/unified"
)

// record makes a record of turns such as "USER: hi". A turn whose label is a task family is a gold reply of it, and one
// with the label "text" is the knowledge.
func record(id string, turns ...string) *unified.Record {
	r := &unified.Record{ID: id}
	for _, turn := range turns {
		label, text, _ := strings.Cut(turn, ": ")
		switch label {
		case "text":
			r.Knowledge = &unified.Knowledge{Type: "text", Text: &text}
		case "MRC", "QA", "DCRG":
			tasks := []unified.Task{unified.Task(label)}
			r.Dialog = append(r.Dialog, unified.Turn{Roles: []string{unified.System}, Utterance: text, Tasks: tasks})
		default:
			r.Dialog = append(r.Dialog, unified.Turn{Roles: []string{label}, Utterance: text})
		}
	}
	return r
}

// chat returns the turns of a dialog in which the user and the assistant take turns.
func chat(texts ...string) []string {
	var turns []string
	for i, text := range texts {
		turns = append(turns, []string{"USER: ", "DCRG: "}[i%2]+text)
	}
	return turns
}

func indexOf(o loose.Options, records ...*unified.Record) *loose.Index {
	var parts []*loose.Part
	for i, r := range records {
		if i%2 == 0 {
			parts = append(parts, loose.NewPart(o))
		}
		parts[len(parts)-1].Add(r)
	}
	for _, part := range parts {
		part.Finish()
	}
	return loose.Join(o, parts...)
}

// matchOf returns the id and the rule of what a record matches, or "".
func matchOf(index *loose.Index, r *unified.Record) string {
	finder := index.NewFinder()
	finder.Read(r, nil)
	if match, found := finder.OfExample(nil); found {
		return match.ID + " " + string(match.Rule)
	}
	return ""
}

func TestQuestionsInDisguise(t *testing.T) {
	const (
		first   = "Ilse went to the mill."
		second  = "Bo ran to the quay."
		where   = "Where is Ilse?"
		passage = "The ferry to Tartu was built in 1907 of oak from the hills, and has sailed each summer since."
	)
	index := indexOf(loose.Options{},
		record("story", "NARRATOR: "+first, "NARRATOR: "+second, "USER: "+where, "MRC: mill",
			"NARRATOR: Bo left.", "USER: Where was Bo?", "MRC: quay"),
		record("reading", "text: "+passage, "USER: When was it built?", "MRC: 1907", "USER: Why?", "MRC: unknown"),
		record("film", "USER: who directed Heron Lake?", "QA: Ada Voss"),
		record("straße", "USER: Wo ist die große Straße?", "QA: dort"),
		record("han", "USER: 磨坊什么时候开门？", "QA: 九点"),
		record("hello", chat("hi", "hello")...),
	)

	const (
		storyEqual     = "story/MRC/0 same-words"
		storyHeld      = "story/MRC/0 holds-question"
		storyReordered = "story/MRC/0 reordered"
		filmHeld       = "film/QA/0 holds-question"
	)
	tests := []struct {
		name  string
		turns []string
		want  string
	}{
		{"pasted", chat(first+"\n"+second+"\n"+where, "no idea"), storyEqual},
		{
			"without case or punctuation",
			chat("ILSE went to the  mill bo ran to the quay, where is ilse", "x"), storyEqual,
		},
		{"with its line numbers", chat("1 "+first+"\n2 "+second+"\n3 "+where, "x"), storyEqual},
		{"wrapped", chat("Read: "+first+" "+second+"\nNow tell me. "+where+" Thanks!", "x"), storyHeld},
		{"the question first", chat(where+" Context: "+first+second, "x"), storyHeld},
		{"in two messages", chat("Hi. "+first+second, "Go on.", where, "x"), storyHeld},
		{
			"in the system prompt",
			append([]string{"INSTRUCTION: Know: " + first + second}, chat(where, "x")...), storyHeld,
		},
		{"a later question", chat("So. "+first+second+" Bo left. Where was Bo?", "x"), "story/MRC/1 holds-question"},
		{"the passage alone", chat("Read: "+first+second, "x"), ""},
		{"the question alone", chat(where, "mill"), ""},
		{"another question", chat(first+second+"Where is Bo?", "quay"), ""},
		{"inside longer words", chat("Liesel"+first+second+where, "x"), ""},
		{
			"at the end of a story",
			[]string{"NARRATOR: Bo sat.", "NARRATOR: " + first, "NARRATOR: " + second, "USER: " + where, "MRC: mill"},
			storyHeld,
		},
		{
			"in a story that goes on",
			[]string{"NARRATOR: " + first, "NARRATOR: " + second, "NARRATOR: Ilse left.", "USER: " + where, "MRC: x"},
			"",
		},

		{
			"reordered",
			[]string{"NARRATOR: " + second, "NARRATOR: " + first, "USER: " + where, "MRC: mill"}, storyReordered,
		},
		{
			"reordered in a chat",
			chat("Help me. Story: "+second+first+" Question: "+where, "At the mill."), storyReordered,
		},
		{"reordered, with another answer", chat(second+first+where, "quay"), ""},

		{"a long passage", chat("When was it built? "+strings.ToUpper(passage), "x"), "reading/MRC/0 holds-question"},
		{"a long passage of a tiny question", chat("See: "+passage, "x"), "reading/MRC/1 holds-question"},

		{"a capital letter", chat("Who directed Heron Lake?", "x"), "film/QA/0 same-words"},
		{"the end of a question", chat("Tell me who directed Heron Lake.", "x"), filmHeld},
		{"a longer title", chat("who directed Heron Lake Two?", "Bo Lind"), ""},
		{
			"in a dialog, with its answer",
			chat("hey", "yes?", "so who directed heron lake then", "Ada Voss did."), filmHeld,
		},
		{"in a dialog, without its answer", chat("hey", "yes?", "who directed Heron Lake?", "No idea."), ""},
		{"beyond ASCII", chat("WO IST DIE GROSSE ＳＴＲＡＳＳＥ", "x"), "straße/QA/0 same-words"},
		{"without spaces", chat("请问磨坊什么时候开门", "x"), "han/QA/0 holds-question"},
		{"a greeting", chat("hi", "hello", "one loaf please", "here"), ""},
		{"no letters", chat("?", "!"), ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ct.Same(t, matchOf(index, record("r", test.turns...)), test.want)
		})
	}
}

func TestAnInstructionOfManyItemsIsNoQuestion(t *testing.T) {
	const instruction = "USER: Sum up the text above in three short sentences, " +
		"and name each of the people who are in it."
	var records []*unified.Record
	for i := range 5 {
		system := fmt.Sprint("INSTRUCTION: text ", i)
		records = append(records, record("sum", system, instruction, fmt.Sprint("DCRG: sum ", i)))
	}
	index := indexOf(loose.Options{}, records...)

	ct.Same(t, matchOf(index, record("r", "INSTRUCTION: another text", instruction, "DCRG: x")), "")
	ct.Same(t, matchOf(index, record("r", "INSTRUCTION: TEXT 3", instruction, "DCRG: x")), "sum/DCRG/0 same-words")
}

func TestOnlyTheExamplesThatShowAQuestionMatch(t *testing.T) {
	const question = "who directed Heron Lake?"
	index := indexOf(loose.Options{}, record("film", "USER: "+question, "QA: Ada"))
	tests := []struct {
		name  string
		turns []string
		want  string
	}{
		{"a dialog", chat("hi", "hello", question, "Ada", "bye", "bye"), "[false, true, true]"},
		{
			"a story",
			[]string{"NARRATOR: Hm.", "USER: a", "QA: b", "USER: " + question, "QA: Ada", "USER: c", "QA: d"},
			"[false, true, false]",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := record("r", test.turns...)
			finder := index.NewFinder()
			finder.Read(r, nil)

			var matches []bool
			for i := range r.Dialog {
				if r.Dialog[i].Tasks != nil {
					_, found := finder.OfExample(&i)
					matches = append(matches, found)
				}
			}
			ct.Equal(t, matches, test.want)
		})
	}
}

func TestDialogsInDisguise(t *testing.T) {
	texts := []string{"hi", "hello", "my kettle leaks", "since when?", "since May", "send it back", "thanks", "bye"}
	index := indexOf(loose.Options{},
		record("kettle", chat(texts...)...),
		record("lamp", chat("hi", "hello", "my lamp hums", "unplug it", "thanks", "see you")...),
	)
	joined := func(parts ...[]string) []string { return chat(slices.Concat(parts...)...) }

	const shared = "kettle shares-turns"
	tests := []struct {
		name  string
		turns []string
		want  string
	}{
		{"other roles", []string{"A: HI", "B: Hello!", "A: " + strings.Join(texts[2:], "\n")}, "kettle same-words"},
		{"without its last exchange", chat(texts[:6]...), shared},
		{"without its first exchange", chat(texts[2:]...), shared},
		{"with more after it", joined(texts, strings.Split("abcdefghij", "")), shared},
		{"with a turn reworded", joined([]string{"hi", "good day"}, texts[2:]), shared},
		{"with another's ending", joined(texts[2:6], []string{"see you"}), shared},
		{
			"with a system prompt and silence",
			append([]string{"INSTRUCTION: Be kind.", "USER: <SILENCE>"}, chat(texts[:6]...)...), shared,
		},
		{"pasted into a message", chat("Sum up:\nAnn: "+strings.Join(texts, "\nBo: "), "A kettle."), shared},
		{"only the greetings", chat("hi", "hello"), ""},
		{"most turns, but common ones", chat("hi", "hello", "my fan rattles", "oil it", "thanks", "bye"), ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ct.Same(t, matchOf(index, record("r", test.turns...)), test.want)
		})
	}
}

// booking returns a dialog that is made of a few phrases, as those of dialog bAbI are.
func booking(random *rand.Rand) []string {
	var texts []string
	for step := range 10 {
		texts = append(texts, fmt.Sprint("wish ", step, " of the kind ", random.IntN(12)), fmt.Sprint("reply ", step))
	}
	return texts
}

func TestDialogsOfTheSamePhrasesDoNotMatchByChance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var heldOut [][]string
	var records []*unified.Record
	for i := range 300 {
		heldOut = append(heldOut, booking(random))
		records = append(records, record(fmt.Sprint(i), chat(heldOut[i]...)...))
	}
	index := indexOf(loose.Options{}, records...)

	for i, texts := range heldOut {
		want := fmt.Sprint(i, " shares-turns")
		ct.Same(t, matchOf(index, record("short", chat(texts[:18]...)...)), want)
		texts[2*random.IntN(10)] = "something new"
		ct.Same(t, matchOf(index, record("edited", chat(texts...)...)), want)
		ct.Same(t, matchOf(index, record("other", chat(booking(random)...)...)), "")
	}
}

func TestACopyNeedsTheSameAnswer(t *testing.T) {
	index := indexOf(loose.Options{NeedsAnswer: true}, record("sum", chat("What is 12 + 5 in all?", "17")...))

	ct.Equal(t, matchOf(index, record("r", chat("what is 12+5 in all", "17.")...)), `"sum/DCRG/0 same-words"`)
	ct.Equal(t, matchOf(index, record("r", chat("What is 12 - 5 in all?", "7")...)), `""`)
}

// Whatever is the same data by the exact rule must be so by the loose one, or a loose count could be the lower.
func TestCopiesOfAnyRecordHaveItsFingerprints(t *testing.T) {
	generator := schematest.NewGenerator(t, 5)
	var records []*unified.Record
	for range 200 {
		r := new(unified.Record)
		ct.Must(t, r.UnmarshalJSON(schematest.Marshal(t, generator.Record())))
		records = append(records, r)
	}
	finder := indexOf(loose.Options{}, append(records, records...)...).NewFinder()

	hashesAt := func(i int) []fingerprint.Hash {
		r := records[i%len(records)]
		finder.Read(r, &loose.Place{Part: i / 2, Record: i % 2})
		hashes := []fingerprint.Hash{finder.RecordHash(fingerprint.Hash{}), finder.CopyHash(fingerprint.Hash{})}
		for turn := range r.Dialog {
			hashes = append(hashes, finder.QuestionHash(turn, fingerprint.Hash{}))
		}
		return hashes
	}
	for i := range records {
		ct.Same(t, hashesAt(i+len(records)), hashesAt(i))
	}
}

func BenchmarkFinder(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	var records []*unified.Record
	for i := range 2000 {
		records = append(records, record("dialog", chat(booking(random)...)...))
		records = append(records, record("question", fmt.Sprint("USER: what wish is of the kind ", i), "QA: none"))
	}
	finder := indexOf(loose.Options{}, records...).NewFinder()
	r := record("r", chat(booking(random)...)...)
	for b.Loop() {
		finder.Read(r, nil)
	}
}
