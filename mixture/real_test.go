package mixture_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/words"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

func TestRealData(t *testing.T) {
	p := newRealProject(t)
	t.Run("shares", p.testShares)
	t.Run("planted test data", p.testPlanted)
	t.Run("little else is dropped", p.testLittleElseIsDropped)
	t.Run("conversations", p.testConversations)
	t.Run("support", p.testSupport)
}

func (p project) testShares(t *testing.T) {
	const recipe = `
size: 10000
sources:
- {name: a, corpus: corpus, select: babi/en-10k-qa4, weight: 0.7}
- {name: b, corpus: corpus, select: dialog_babi/task1, task: DCRG, weight: 0.2}
- {name: c, corpus: corpus, select: dialog_babi/task5, weight: 0.1}`
	isTestQuestion := testQuestions(t, p.path("corpus"))

	r := p.mix(t, recipe, mixture.Options{})

	counts := map[string]int{}
	greetings := 0
	for _, row := range r.rows {
		if isTestQuestion[row.Prompt] {
			t.Fatalf("%s is a test question", row.ID)
		}
		counts[row.Source]++
		if row.Source == "b" && strings.HasPrefix(row.Completion, "hello") {
			greetings++
		}
	}
	ct.Equal(t, counts, `{"a": 7000, "b": 2000, "c": 1000}`)
	if got := r.plan.Sources[0].Contaminated; got < 741 {
		t.Errorf("got %d contaminated examples, want 741 at least", got)
	}
	// The test dialogs start with the same greetings, which must not count as contamination.
	if greetings < 200 {
		t.Errorf("got %d greetings, want 200 at least", greetings)
	}
}

// records returns some of the real corpus's records.
func (p project) records(t *testing.T, pattern, split string) []*unified.Record {
	t.Helper()
	c, err := corpus.Open(t.Context(), p.path("corpus"))
	ct.Must(t, err)
	return ct.Collect(t, c.Records(t.Context(), corpus.Selection{Patterns: []string{pattern}, Splits: []string{split}}))
}

// plant returns, by kind, chats that have test items in disguise.
func (p project) plant(t *testing.T) map[string][]string {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	planted := map[string][]string{}
	add := func(kind string, messages ...string) {
		planted[kind] = append(planted[kind], strings.Join(messages, "|"))
	}

	for _, story := range p.records(t, "babi/en-10k-qa[12]", "test") {
		var statements []string
		for _, turn := range story.Dialog {
			if turn.Has(unified.Narrator) {
				statements = append(statements, turn.Utterance)
			}
		}
		question := story.Dialog[len(story.Dialog)-2].Utterance
		answer := story.Dialog[len(story.Dialog)-1].Utterance

		passage := strings.Join(statements, " ")
		add("case", strings.ToUpper(passage+" "+question), answer)
		add("pasted", "Read this story. "+passage+"\n\nNow answer in one word: "+question+" Thanks!", "No idea.")
		random.Shuffle(len(statements), reflect.Swapper(statements))
		add("reordered", strings.Join(statements, "\n")+"\n"+question, "The "+answer+".")
	}

	for _, booking := range p.records(t, "dialog_babi", "test") {
		var said []string
		for _, turn := range booking.Dialog {
			if !turn.Has(unified.KB) {
				said = append(said, turn.Utterance)
			}
		}
		add("shortened", said[:len(said)-2]...)
		said[random.IntN(len(said))] = "Something else"
		add("edited", said...)
	}
	return planted
}

func (p project) testPlanted(t *testing.T) {
	files := ct.Files{}
	recipe := "match: loose\nformat: conversation\nagainst: corpus\nsources:\n"
	for kind, planted := range p.plant(t) {
		files[kind+"_train.jsonl"] = chats(planted...) + chats("Is the mill open?|Yes.")
		recipe += "- {corpus: team, select: chat/" + kind + "}\n"
	}
	p.convert(t, "team", pipeline.Options{}, files)

	plan := p.mix(t, recipe, mixture.Options{}).plan

	ct.Equal(t, len(plan.Sources), "5")
	for _, part := range plan.Sources {
		if planted := part.Examples - 1; planted < 400 || part.Contaminated*100 < planted*99 {
			t.Errorf("%s: %d of %d were dropped, want 99%% of 400 or more", part.Name, part.Contaminated, planted)
		}
	}
}

func (p project) testLittleElseIsDropped(t *testing.T) {
	const recipe = `
match: loose
size: 2
sources: [{corpus: corpus, select: babi/en-10k-qa2}, {corpus: corpus, select: dialog_babi/task5}]`
	for _, part := range p.mix(t, recipe, mixture.Options{}).plan.Sources {
		if part.Contaminated*100 > part.Examples*2 {
			t.Errorf("%s: %d of %d were dropped, want 2%% at most", part.Name, part.Contaminated, part.Examples)
		}
	}
}

func (p project) testConversations(t *testing.T) {
	want := map[string][]string{}
	for _, r := range p.records(t, "dialog_babi", "train") {
		for _, turn := range r.Dialog {
			if slices.Contains(turn.Tasks, unified.TaskDCRG) {
				want[r.ID] = append(want[r.ID], turn.Utterance)
			}
		}
	}

	const recipe = "format: conversation\nsources: [{corpus: corpus, select: dialog_babi, task: DCRG}]"
	r := p.mix(t, recipe, mixture.Options{})

	got := map[string][]string{}
	for _, row := range ct.Collect(t, r.open(t).MixedConversations(t.Context(), "train")) {
		for _, message := range row.Messages {
			if message.IsLearned() {
				got[row.RecordID] = append(got[row.RecordID], message.Text())
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 3000 {
		t.Errorf("the replies of %d dialogs (-want +got):\n%s", len(got), diff)
	}
}

// testSupport looks for the replies that name a restaurant, its phone or its address which their prompt does not.
func (p project) testSupport(t *testing.T) {
	const sources = "sources: [{corpus: corpus, select: 'dialog_babi/task[35]', task: DCRG}]"
	names := regexp.MustCompile(`resto_\w+`)
	unanswerable := func(r result) (count int64) {
		for _, row := range r.rows {
			name := names.FindString(row.Completion)
			if name != "" && words.Next(row.Prompt, name, 0) < 0 {
				count++
			}
		}
		return count
	}

	roomy := p.mix(t, "max_tokens: 512\ntokenizer: o200k_base\n"+sources, mixture.Options{})
	ct.Equal(t, unanswerable(roomy), "0")

	tight := p.mix(t, "max_tokens: 22\n"+sources, mixture.Options{})
	lost := tight.plan.Sources[0].LostSupport
	if count := unanswerable(tight); count == 0 || count > lost {
		t.Errorf("got %d unanswerable rows, and %d that lost support", count, lost)
	}

	dropped := p.mix(t, "max_tokens: 22\nunsupported: drop\n"+sources, mixture.Options{})
	ct.Equal(t, unanswerable(dropped), "0")
	ct.Same(t, dropped.plan.Sources[0].Unsupported, lost)
}

// newRealProject returns a project whose "corpus" has some of the published tasks, or skips the test.
func newRealProject(t *testing.T) project {
	t.Helper()
	data := os.Getenv("BABIZOO_DATA")
	if data == "" {
		t.Skip("BABIZOO_DATA is not set")
	}

	p := project{folder: t.TempDir()}
	archives := []string{filepath.Join(data, "babi.tar.gz"), filepath.Join(data, "dialog_babi.tar.gz")}
	_, err := pipeline.Convert(t.Context(), archives, p.path("corpus"), pipeline.Options{
		Adapters:  builtin.Adapters(),
		Selection: corpus.Selection{Patterns: []string{"babi/en-10k-qa[124]", "dialog_babi/task[135]"}},
	})
	ct.Must(t, err)
	return p
}

// testQuestions returns the prompts of a corpus's bAbI test splits.
func testQuestions(t *testing.T, folder string) map[string]bool {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)

	prompts := map[string]bool{}
	tests := corpus.Selection{Patterns: []string{"babi"}, Splits: []string{"test"}}
	for _, record := range ct.Collect(t, c.Records(t.Context(), tests)) {
		for _, example := range ct.Collect(t, l.Examples(record)) {
			prompts[example.Prompt] = true
		}
	}
	return prompts
}
