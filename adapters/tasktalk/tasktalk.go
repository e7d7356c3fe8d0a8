// Package tasktalk reads the conversation logs of the game Task & Talk, in which a questioner finds out two attributes
// of an object that only the answerer sees.
//
// A log is a JSON list of games, or an object with such a list for each split. In a game, "image" is the object,
// "task" is the attributes to find, "chat" is the agents' symbols, "pred" is the guess and "gt" is the truth:
//
//	{"train": [
//		{"image": ["amber", "ring", "plain"], "task": ["shape", "colour"],
//		 "chat": ["Y", "2", "X", "0"], "pred": ["ring", "jade"], "gt": ["ring", "amber"]}
//	]}
package tasktalk

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/episode"
)

// New returns the adapter of the dataset "task_talk".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        episode.Dataset,
		Description: "Task & Talk: logs of a questioner and an answerer who trade symbols about an object",
		License:     "that of the files given",
		Citation:    episode.Citation,
		Subsets:     "the file's name without its split, or --subset",
	}
}

var (
	jsonStart = regexp.MustCompile(`\A\s*[\[{]`)
	// splitsStart matches the start of an object whose first value is a list of objects, or an empty list.
	splitsStart = regexp.MustCompile(`\A\s*\{\s*"[^"]*"\s*:\s*\[\s*[{\]]`)
	// gameKey captures one of a game's five keys, if its value is a list of strings.
	gameKey = regexp.MustCompile(`"(image|task|gt|pred|chat)"\s*:\s*\[\s*"`)
)

func (adapter) Recognize(file string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Layout: adapters.JSON, Certainty: adapters.OnRequest}
	if !jsonStart.Match(head) {
		return m, strings.EqualFold(path.Ext(file), ".json")
	}

	if splitsStart.Match(head) {
		m.Layout = adapters.JSONSplits
	}
	if looksLikeLog(head) {
		m.Certainty = adapters.ByContent
	}
	return m, true
}

func looksLikeLog(head []byte) bool {
	const (
		maxMatches = 16 // enough for the first three games
		minKeys    = 4  // a log with one misspelt key should be read, and be told so
	)

	keys := map[string]bool{}
	for _, found := range gameKey.FindAllSubmatch(head, maxMatches) {
		keys[string(found[1])] = true
	}
	// Records that were made from a log have these keys too, in their extra.
	return len(keys) >= minKeys && !bytes.Contains(head, []byte(`"utterance"`))
}

func (adapter) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(parseGame), nil
}
