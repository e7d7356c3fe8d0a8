// Package mixed gives the code that checks or counts a mixture one view of its rows: a shard at a time, and as
// examples whichever format they have. Package corpus does the reading.
package mixed

import (
	"context"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/linearize"
)

// Kind is a mixture's kind in its manifest.
const Kind = layout.KindMixture

// Seq is a row of the format seq.
type Seq = corpus.MixedExample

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
func Rows(ctx context.Context, c *corpus.Corpus, shard corpus.File) iter.Seq2[*Seq, error] {
	// A Corpus reads what its manifest lists, so this copy reads the one shard.
	narrowed := *c
	narrowed.Manifest.Files = []corpus.File{shard}
	if c.Manifest.Options["format"] != "chat" {
		return narrowed.MixedExamples(ctx, shard.Split)
	}

	return func(yield func(*Seq, error) bool) {
		for chat, err := range narrowed.MixedChats(ctx, shard.Split) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(asSeq(chat), nil) {
				return
			}
		}
	}
}

// Each calls visit for each of the Rows of a shard of the mixture at location. It gives a finding that visit
// returns the shard as its file, and the row's number as its line.
func Each(ctx context.Context, c *corpus.Corpus, location string, shard corpus.File, visit func(*Seq) error) error {
	number := 0
	for row, err := range Rows(ctx, c, shard) {
		if err != nil {
			return err
		}
		number++
		if err := visit(row); err != nil {
			if finding := findings.As(err); finding != nil {
				finding.File = store.Join(location, shard.Path)
				finding.Line = number
			}
			return err
		}
	}
	return nil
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

func asSeq(chat *corpus.MixedChat) *Seq {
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
	return &Seq{Example: example, Source: chat.Source}
}
