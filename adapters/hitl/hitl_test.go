package hitl_test

import (
	"fmt"
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/adapters/hitl"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// turnsOf returns the dialog of an episode of the train split.
func turnsOf(t *testing.T, episode string) []unified.Turn {
	t.Helper()
	options := pipeline.Options{Adapters: []adapters.Adapter{hitl.New()}}
	files := corpustest.Files{"mturkwikimovies/qa-train.txt": episode}
	return corpustest.Build(t, options, files.Write(t)).Records[0].Dialog
}

func TestWithoutRewardsTheAnswersAreGold(t *testing.T) {
	turns := turnsOf(t, "1 who?\tAnn|Bo\n")
	corpustest.Equal(t, turns[1].Answers, `["Ann", "Bo"]`)
}

func TestWithRewardsOnlyRewardedAnswersAreGold(t *testing.T) {
	turns := turnsOf(t, "1 who?\tCy\n2 nope\t\t0\n3 when?\t1987\n4 yes\t\t1\n")
	corpustest.Equal(t, turns, `[
		{"roles": ["USER"], "utterance": "who?", "line_id": 1},
		{"roles": ["SYSTEM"], "utterance": "Cy", "line_id": 1},
		{"roles": ["TEACHER"], "utterance": "nope", "line_id": 2, "tasks": ["FB"], "reward": 0},
		{"roles": ["USER"], "utterance": "when?", "line_id": 3},
		{"roles": ["SYSTEM"], "utterance": "1987", "line_id": 3, "tasks": ["QA"],
			"answers": ["1987"], "answer_kind": "one"},
		{"roles": ["TEACHER"], "utterance": "yes", "line_id": 4, "tasks": ["FB"], "reward": 1}]`)
}

func TestTheReleasesOtherFiles(t *testing.T) {
	const feedback = "1 who?\tCy\t0\n2 no\t\t0\n"
	built := corpustest.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, corpustest.Files{
		"turk_data/qa-train.txt":                                "1 who?\tAnn\n",
		"turk_data/qa-train-1k.txt":                             "1 who?\tBo\n",
		"turk_data/real_rbi-r=0.5-memnn-feedback-train-10k.txt": feedback,
	}.Write(t))

	var ids []string
	for _, record := range built.Records {
		ids = append(ids, record.ID)
	}
	corpustest.Equal(t, ids,
		`["hitl/mturkwikimovies/train/0", "hitl/mturkwikimovies-1k/train/0", "hitl/real_rbi-r0.5/train/0"]`)
	corpustest.Equal(t, built.Findings[0].Message,
		`"hitl/mturkwikimovies/train has 1 answer, but the published count is 66,307"`)
}

func ExampleNew() {
	m, _ := hitl.New().Recognize("/data/mturkwikimovies/qa-dev.txt", nil)
	fmt.Println(m.Subset)
	// Output: mturkwikimovies
}
