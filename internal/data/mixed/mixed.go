// Package mixed gives the code that checks or counts a mixture one view of its rows: a shard at a time, and as
// examples whichever format they have. Package corpus does the reading.
package mixed

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/shape"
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
	one := Narrow(c, shard)
	switch c.Manifest.Options["format"] {
	case "chat":
		return Convert(one.MixedChats(ctx, shard.Split), chatAsExample)
	case "conversation":
		return Convert(one.MixedConversations(ctx, shard.Split), conversationAsExample)
	}
	return one.MixedExamples(ctx, shard.Split)
}

// Narrow returns a copy of the folder that reads only the one shard, since a Corpus reads what its manifest lists.
func Narrow(c *corpus.Corpus, shard corpus.File) *corpus.Corpus {
	narrowed := *c
	narrowed.Manifest.Files = []corpus.File{shard}
	return &narrowed
}

// Convert yields each row in another form. An error ends the sequence.
func Convert[From, To any](rows iter.Seq2[*From, error], convert func(*From) *To) iter.Seq2[*To, error] {
	return func(yield func(*To, error) bool) {
		for row, err := range rows {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(convert(row), nil) {
				return
			}
		}
	}
}

// Messages returns all messages of a chat, in whichever of its two forms it is.
func Messages(chat *linearize.Chat) []linearize.Message {
	if chat.Messages != nil {
		return chat.Messages
	}
	return slices.Concat(chat.Prompt, chat.Completion)
}

// JSONLColumns returns the columns of some rows as a card declares them for JSONL. There a conversation's message is
// any JSON, because an imported chat keeps all the keys that it came with.
func JSONLColumns(row *shape.Node) *shape.Node {
	if isConversation := row.Field("tools") != nil; !isConversation {
		return row
	}
	columns := *row
	columns.Fields = slices.Clone(columns.Fields)
	i := slices.Index(columns.Fields, columns.Field("messages"))
	columns.Fields[i] = &shape.Node{Name: "messages", Kind: shape.List, Elem: &shape.Node{Kind: shape.JSON}}
	return &columns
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

func chatAsExample(chat *corpus.MixedChat) *corpus.MixedExample {
	messages := Messages(&chat.Chat)
	example := linearize.Example{
		ID:         chat.ID,
		RecordID:   chat.RecordID,
		TurnIndex:  chat.TurnIndex,
		Dataset:    chat.Dataset,
		Subset:     chat.Subset,
		Split:      chat.Split,
		Task:       chat.Task,
		Prompt:     Prompt(messages),
		Completion: messages[len(messages)-1].Content,
		Answers:    chat.Answers,
		AnswerKind: chat.AnswerKind,
		Candidates: chat.Candidates,
	}
	return &corpus.MixedExample{Example: example, Source: chat.Source}
}

func conversationAsExample(c *corpus.MixedConversation) *corpus.MixedExample {
	messages := make([]linearize.Message, len(c.Messages))
	for i, message := range c.Messages {
		messages[i].Content = message.Text()
	}
	example := linearize.Example{
		ID:         c.ID,
		RecordID:   c.RecordID,
		Dataset:    c.Dataset,
		Subset:     c.Subset,
		Split:      c.Split,
		Task:       c.Task,
		Prompt:     Prompt(messages),
		Completion: messages[len(messages)-1].Content,
	}
	return &corpus.MixedExample{Example: example, Source: c.Source}
}
