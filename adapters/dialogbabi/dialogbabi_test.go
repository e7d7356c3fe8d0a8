package dialogbabi_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/dialogbabi"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

var options = pipeline.Options{Adapters: []adapters.Adapter{dialogbabi.New()}}

func TestCallsAndResults(t *testing.T) {
	got := ct.Build(t, options, ct.Files{"task2_API_refine_test_OOV.txt": "1 café for two, not twofold\tapi_call café oslo two low\n" +
		"2 inn R_rating 1\n3 inn R_phone \"5\"\n4 pub R_rating 2\n5 make it six\tapi_call café oslo six low\n"}.Write(t))
	r := got.Records[0]
	ct.Equal(t, []any{r.ID, got.Rules()}, `["dialog_babi/task2/test_oov/0", "missing-resource"]`)
	ct.Equal(t, r.Dialog[0], `{"roles": ["USER"], "utterance": "café for two, not twofold", "tasks": ["SF"], "line_id": 1,
		"slots_to_fill": {"slot_value_table": [{"slot": "cuisine", "values": [{"value": "café", "start": 0, "end": 4}]},
			{"slot": "number", "values": [{"value": "two", "start": 9, "end": 12}]}]}}`)
	ct.Equal(t, r.Dialog[2], `{"roles": ["KB"], "utterance": "inn R_rating 1\ninn R_phone \"5\"\npub R_rating 2", "line_id": 2,
		"querying_result": {"results": [{"name": "inn", "rating": "1", "phone": "\"5\""}, {"name": "pub", "rating": "2"}]}}`)
	ct.Equal(t, r.Dialog[3].SlotsToFill, `{"slot_value_table": [{"slot": "number", "values": [{"value": "six", "start": 8, "end": 11}]}]}`)
}

func TestTask6(t *testing.T) {
	got := ct.Build(t, options, ct.Files{
		"dialog-babi-task6-dstc2-trn.txt": "1 up north\tapi_call R_cuisine north low\n2 api_call no result\n3 \t so long\n",
		"dstc2_candidates.txt":            "1 b\n1  so long\n1 b\n",
		"babi_candidates.txt":             "1 of the other tasks\n",
	}.Write(t))
	const slots = `[{"slot": "location", "values": [{"value": "north"}]}, {"slot": "price", "values": [{"value": "low"}]}]`
	ct.Equal(t, got.Records[0].Dialog, `[
		{"roles": ["USER"], "utterance": "up north", "line_id": 1},
		{"roles": ["SYSTEM"], "utterance": "api_call R_cuisine north low", "line_id": 1, "tasks": ["DCRG", "DST"],
			"query": {"location": "north", "price": "low"},
			"belief_state": [{"domain": "restaurant", "informed_slot_value_table": `+slots+`}],
			"dialog_acts": [{"domain": "restaurant", "act": "api_call", "slot_value_table": `+slots+`}]},
		{"roles": ["KB"], "utterance": "api_call no result", "line_id": 2, "querying_result": {"results": []}},
		{"roles": ["USER"], "utterance": "", "line_id": 3},
		{"roles": ["SYSTEM"], "utterance": "so long", "line_id": 3, "tasks": ["DCRG"]}]`)
	ct.Equal(t, ct.Collect(t, got.Corpus.Entries(t.Context(), "dialog_babi", "task6/candidates")),
		`[{"index": 0, "text": "b"}, {"index": 1, "text": "so long"}, {"index": 2, "text": "b"}]`)
	ct.Equal(t, []any{got.Corpus.Manifest.Files[1].Uses, got.Rules()}, `[["task6/candidates"], "empty-utterance"]`)
}

func TestFaults(t *testing.T) {
	for line, want := range map[string]string{
		"2 hi    hello\n":      ":2: error[missing-tab]",
		"2 a\tb\tc\n":          ":2: error[fields]",
		"2 a\tapi_call thai\n": ":2: error[api-call]",
		"2 inn R_rating 1":     ":2: error[cut-off]",
	} {
		_ = ct.Fails(t, options, ct.Files{"dialog-babi-task1-API-calls-trn.txt": "1 a\tb\n" + line}.Write(t), want)
	}
}

func ExampleNew() {
	m, _ := dialogbabi.New().Recognize("/data/task5_full_dialogs_test_OOV.txt", nil)
	fmt.Println(m.Subset)
	// Output: task5
}
