package dialogbabi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dialogbabi"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{dialogbabi.New()}}
}

func TestCallsAndResults(t *testing.T) {
	const dialog = "1 café for two, not twofold\tapi_call café oslo two low\n" +
		"2 inn R_rating 1\n" +
		"3 inn R_phone \"5\"\n" +
		"4 pub R_rating 2\n" +
		"5 make it six\tapi_call café oslo six low\n"
	built := corpustest.Build(t, options(), corpustest.Files{"task2_API_refine_test_OOV.txt": dialog}.Write(t))
	record := built.Records[0]
	corpustest.Equal(t, record.ID, `"dialog_babi/task2/test_oov/0"`)
	corpustest.Equal(t, built.Rules(), `"missing-resource"`)

	t.Run("slots are whole words, placed in code points", func(t *testing.T) {
		corpustest.Equal(t, record.Dialog[0], `{
			"roles": ["USER"], "utterance": "café for two, not twofold", "tasks": ["SF"], "line_id": 1,
			"slots_to_fill": {"slot_value_table": [
				{"slot": "cuisine", "values": [{"value": "café", "start": 0, "end": 4}]},
				{"slot": "number", "values": [{"value": "two", "start": 9, "end": 12}]}]}}`)
	})
	t.Run("results are one turn, grouped by restaurant", func(t *testing.T) {
		corpustest.Equal(t, record.Dialog[2], `{
			"roles": ["KB"], "utterance": "inn R_rating 1\ninn R_phone \"5\"\npub R_rating 2", "line_id": 2,
			"querying_result": {"results": [
				{"name": "inn", "rating": "1", "phone": "\"5\""},
				{"name": "pub", "rating": "2"}]}}`)
	})
	t.Run("a later call's values are found too", func(t *testing.T) {
		corpustest.Equal(t, record.Dialog[3].SlotsToFill,
			`{"slot_value_table": [{"slot": "number", "values": [{"value": "six", "start": 8, "end": 11}]}]}`)
	})
}

func TestNoKeyOfAResultComesTwice(t *testing.T) {
	const dialog = "1 inn R_name Inn\n2 inn R_rating 1\n3 inn R_rating 2\n4 hi\thello\n"
	built := corpustest.Build(t, options(), corpustest.Files{"task3_options_trn.txt": dialog}.Write(t))
	corpustest.Equal(t, built.Records[0].Dialog[0].QueryingResult,
		`{"results": [{"name": "inn", "R_name": "Inn", "rating": "1"}, {"name": "inn", "rating": "2"}]}`)
}

func TestTask6(t *testing.T) {
	const dialog = "1 up north\tapi_call R_cuisine north low\n2 api_call no result\n3 \t so long\n"
	built := corpustest.Build(t, options(), corpustest.Files{
		"dialog-babi-task6-dstc2-trn.txt": dialog,
		"dstc2_candidates.txt":            "1 b\n1  so long\n1 b\n",
		"babi_candidates.txt":             "1 of the other tasks\n",
	}.Write(t))
	corpustest.Equal(t, built.Rules(), `"empty-utterance"`)

	t.Run("calls have three arguments, and users get no slots", func(t *testing.T) {
		const slots = `[
			{"slot": "location", "values": [{"value": "north"}]},
			{"slot": "price", "values": [{"value": "low"}]}]`
		corpustest.Equal(t, built.Records[0].Dialog, `[
			{"roles": ["USER"], "utterance": "up north", "line_id": 1},
			{"roles": ["SYSTEM"], "utterance": "api_call R_cuisine north low", "line_id": 1, "tasks": ["DCRG", "DST"],
				"query": {"location": "north", "price": "low"},
				"belief_state": [{"domain": "restaurant", "informed_slot_value_table": `+slots+`}],
				"dialog_acts": [{"domain": "restaurant", "act": "api_call", "slot_value_table": `+slots+`}]},
			{"roles": ["KB"], "utterance": "api_call no result", "line_id": 2, "querying_result": {"results": []}},
			{"roles": ["USER"], "utterance": "", "line_id": 3},
			{"roles": ["SYSTEM"], "utterance": "so long", "line_id": 3, "tasks": ["DCRG"]}]`)
	})
	t.Run("candidates keep their order and their repeats", func(t *testing.T) {
		got := corpustest.Collect(t, built.Corpus.Entries(t.Context(), "dialog_babi", "task6/candidates"))
		corpustest.Equal(t, got,
			`[{"index": 0, "text": "b"}, {"index": 1, "text": "so long"}, {"index": 2, "text": "b"}]`)
	})
	t.Run("the dialogs use the task's own candidates", func(t *testing.T) {
		corpustest.Equal(t, built.Corpus.Manifest.Files[1].Uses, `["task6/candidates"]`)
	})
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{name: "spaces for a tab", line: "2 hi    hello\n", want: ":2: error[missing-tab]"},
		{name: "a third field", line: "2 a\tb\tc\n", want: ":2: error[fields]"},
		{name: "a call with one argument", line: "2 a\tapi_call thai\n", want: ":2: error[api-call]"},
		{name: "cut off in the results", line: "2 inn R_rating 1", want: ":2: error[cut-off]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := corpustest.Files{"dialog-babi-task1-API-calls-trn.txt": "1 a\tb\n" + c.line}
			_ = corpustest.Fails(t, options(), files.Write(t), c.want)
		})
	}
}

func ExampleNew() {
	m, _ := dialogbabi.New().Recognize("/data/task5_full_dialogs_test_OOV.txt", nil)
	fmt.Println(m.Subset)
	// Output: task5
}

func TestValuesThatOverlapOrFillTwoSlots(t *testing.T) {
	const dialog = "1 tex-mex or tex, two\tapi_call tex-mex tex two two\n"
	built := corpustest.Build(t, options(), corpustest.Files{"task1_API_calls_trn.txt": dialog}.Write(t))
	corpustest.Equal(t, built.Records[0].Dialog[0].SlotsToFill, `{"slot_value_table": [
		{"slot": "cuisine", "values": [{"value": "tex-mex", "start": 0, "end": 7}]},
		{"slot": "location", "values": [
			{"value": "tex", "start": 0, "end": 3}, {"value": "tex", "start": 11, "end": 14}]},
		{"slot": "number", "values": [{"value": "two", "start": 16, "end": 19}]},
		{"slot": "price", "values": [{"value": "two", "start": 16, "end": 19}]}]}`)
}

func TestAKeyThatComesAgainAfterManyStartsANewListing(t *testing.T) {
	var dialog strings.Builder
	for i := range 12 {
		fmt.Fprintf(&dialog, "%d inn R_key%d x\n", i+1, min(i, 10))
	}
	dialog.WriteString("13 hi\thello\n")
	built := corpustest.Build(t, options(), corpustest.Files{"task3_options_trn.txt": dialog.String()}.Write(t))
	corpustest.Equal(t, strings.Count(string(built.Records[0].Dialog[0].QueryingResult), `"name"`), "2")
}

// BenchmarkManyCalls shows that ten times the calls in one dialog take ten times as long.
func BenchmarkManyCalls(b *testing.B) {
	for _, calls := range []int{1000, 10_000} {
		var dialog strings.Builder
		for i := range calls {
			fmt.Fprintf(&dialog, "%d i want food%[1]d in city%[1]d\tapi_call food%[1]d city%[1]d two cheap\n", i+1)
		}
		source := corpustest.Files{"task1_API_calls_trn.txt": dialog.String()}.Write(b)
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			for b.Loop() {
				_, err := pipeline.Convert(b.Context(), []string{source}, b.TempDir(), options())
				corpustest.Must(b, err)
			}
		})
	}
}
