// Package mixed gives the code that checks or counts a mixture one view of its rows: a shard at a time, and as
// examples whichever format they have. Package corpus does the reading.
package mixed

import (
	"context"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/linearize"
)

// Shards returns the files that hold a mixture's rows, in order.
func Shards(c *corpus.Corpus) []corpus.File {
	var shards []corpus.File
	for _, f := range c.Manifest.Files {
		if f.Kind == corpus.KindSequences {
			shards = append(shards, f)
		}
	}
	return shards
}

// Rows yields the checked rows of one of a mixture's Shards. A chat's last message becomes the completion, and the
// others the prompt. An error ends the sequence.
func Rows(ctx context.Context, c *corpus.Corpus, shard corpus.File) iter.Seq2[*corpus.MixedExample, error] {
	// A Corpus reads what its manifest lists, so this copy reads the one shard.
	narrowed := *c
	narrowed.Manifest.Files = []corpus.File{shard}
	if c.Manifest.Options["format"] != "chat" {
		return narrowed.MixedExamples(ctx, shard.Split)
	}

	return func(yield func(*corpus.MixedExample, error) bool) {
		for chat, err := range narrowed.MixedChats(ctx, shard.Split) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(asExample(chat), nil) {
				return
			}
		}
	}
}

// Prompt returns what a chat shows a model: all its messages but the last, each followed by a newline.
func Prompt(messages []linearize.Message) string {
	var prompt strings.Builder
	for _, message := range messages[:len(messages)-1] {
		prompt.WriteString(message.Content)
		prompt.WriteByte('\n')
	}
	return prompt.String()
}

func asExample(chat *corpus.MixedChat) *corpus.MixedExample {
	example := linearize.Example{
		ID:         chat.ID,
		RecordID:   chat.RecordID,
		TurnIndex:  chat.TurnIndex,
		Dataset:    chat.Dataset,
		Subset:     chat.Subset,
		Split:      chat.Split,
		Task:       chat.Task,
		Prompt:     Prompt(chat.Messages),
		Completion: chat.Messages[len(chat.Messages)-1].Content,
		Answers:    chat.Answers,
		AnswerKind: chat.AnswerKind,
		Candidates: chat.Candidates,
	}
	return &corpus.MixedExample{Example: example, Source: chat.Source}
}
