package parlai_test

import (
	"testing"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/parlai"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

const episode = "text:Open?\tlabels:Yes.\tepisode_done:True\n"

func options() pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{parlai.New()}}
}

func TestFields(t *testing.T) {
	const text = "text:A shop.\tepisode_done:False\n" +
		"id:shop\teval_labels:a__PIPE__b|c\ttext:one\\ntwo: three\treward:-1\t" +
		"episode_done:True\tlabel_candidates:c|d|a__PIPE__b\n"
	built := ct.Build(t, options(), ct.Files{"shop_dev.txt": text + episode}.Write(t))

	ct.Equal(t, built.Records[0].Dialog, `[
		{"roles": ["NARRATOR"], "utterance": "A shop."},
		{"roles": ["USER"], "utterance": "one\ntwo: three"},
		{"roles": ["SYSTEM"], "utterance": "a|b", "tasks": ["DCRG"], "answers": ["a|b", "c"], "answer_kind": "any",
			"candidates": ["c", "d", "a|b"], "reward": -1, "extra": {"id": "shop"}}]`)
	ct.Equal(t, built.Records[1].Source, `{"file": "shop_dev.txt", "line": 3, "format": "parlai"}`)
	ct.Equal(t, built.Rules(), `""`)
}

func TestAnEpisodeWithoutItsEndIsKept(t *testing.T) {
	built := ct.Build(t, options(), ct.Files{"shop_dev.txt": episode + "text:Until?\tlabels:Six.\n"}.Write(t))
	ct.Equal(t, len(built.Records), "2")
	ct.Equal(t, built.Rules(), `"cut-off"`)
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ name, line, want string }{
		{"a tab within a text", "text:one\ttwo words\tlabels:a", `error[fields]: "two words" is not a field`},
		{"a field twice", "text:a\tlabels:b\tlabels:c", "error[fields]: the line has the field labels twice"},
		{"no text", "labels:b", "error[fields]: the line has no field text"},
		{"no labels", "text:a\tlabels:", "error[empty-answer]"},
		{"spaces for tabs", "text:a labels:b", "error[missing-tab]"},
		{"a word for a reward", "text:a\tlabels:b\treward:good", "error[reward]"},
		{"an end that is neither", "text:a\tlabels:b\tepisode_done:maybe", "error[fields]: episode_done"},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := ct.Files{"shop_dev.txt": episode + c.line + "\n" + episode}
			_ = ct.Fails(t, options(), files.Write(t), ":2: "+c.want)
		})
	}
}
