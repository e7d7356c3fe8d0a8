package show

import (
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// row is the Item of a row of a mixture or of sequences, in any format.
type row struct {
	id string
	// key is that of the row's record.
	key       selection.Key
	task      unified.Task
	source    string
	parts     []part
	writeJSON func(io.Writer) error
}

// part is a message, or the prompt or the completion of an example.
type part struct {
	label     string
	text      string
	takesLoss bool
}

// readRows yields the rows of one shard of sequences. An error ends the sequence.
func readRows(ctx context.Context, c *corpus.Corpus, shard corpus.File) iter.Seq2[*row, error] {
	one := mixed.Narrow(c, shard)
	format := c.Manifest.Options["format"]
	if c.Manifest.Kind == layout.KindMixture {
		return mixedRows(ctx, one, format, shard.Split)
	}

	switch format {
	case "chat":
		return mixed.Convert(one.Chats(ctx, corpus.Selection{}), func(chat *linearize.Chat) *row {
			return withJSON(ofChat(chat), chat, "")
		})
	case "conversation":
		return mixed.Convert(one.Conversations(ctx, corpus.Selection{}), func(c *linearize.Conversation) *row {
			return withJSON(ofConversation(c), c, "")
		})
	}
	return mixed.Convert(one.Examples(ctx, corpus.Selection{}), func(example *linearize.Example) *row {
		return withJSON(ofExample(example), example, "")
	})
}

func mixedRows(ctx context.Context, c *corpus.Corpus, format, split string) iter.Seq2[*row, error] {
	switch format {
	case "chat":
		return mixed.Convert(c.MixedChats(ctx, split), func(chat *corpus.MixedChat) *row {
			return withJSON(ofChat(&chat.Chat), chat, chat.Source)
		})
	case "conversation":
		return mixed.Convert(c.MixedConversations(ctx, split), func(c *corpus.MixedConversation) *row {
			return withJSON(ofConversation(&c.Conversation), c, c.Source)
		})
	}
	return mixed.Convert(c.MixedExamples(ctx, split), func(example *corpus.MixedExample) *row {
		return withJSON(ofExample(&example.Example), example, example.Source)
	})
}

// withJSON completes a row with what was stored, and with its source if it is a mixture's.
func withJSON[T any](r *row, stored *T, source string) *row {
	r.source = source
	r.writeJSON = func(out io.Writer) error {
		w := table.NewWriter[T](out, table.JSONL)
		if err := w.Write(stored); err != nil {
			return err
		}
		return w.Close()
	}
	return r
}

func ofExample(e *linearize.Example) *row {
	return &row{
		id:    e.ID,
		key:   selection.Key{Dataset: e.Dataset, Subset: e.Subset, Split: e.Split},
		task:  e.Task,
		parts: []part{{label: "prompt", text: e.Prompt}, {label: "completion", text: e.Completion, takesLoss: true}},
	}
}

func ofChat(c *linearize.Chat) *row {
	r := &row{id: c.ID, key: selection.Key{Dataset: c.Dataset, Subset: c.Subset, Split: c.Split}, task: c.Task}
	for i, message := range mixed.Messages(c) {
		takesLoss := message.Role == "assistant" && i >= len(c.Prompt)
		r.parts = append(r.parts, part{label: message.Role, text: message.Content, takesLoss: takesLoss})
	}
	return r
}

func ofConversation(c *linearize.Conversation) *row {
	r := &row{id: c.ID, key: selection.Key{Dataset: c.Dataset, Subset: c.Subset, Split: c.Split}, task: c.Task}
	if c.Tools != nil {
		r.parts = append(r.parts, part{label: "tools", text: string(c.Tools)})
	}
	for _, message := range c.Messages {
		r.parts = append(r.parts, part{label: message.Role, text: message.Text(), takesLoss: message.IsLearned()})
	}
	return r
}

// isNamedBy reports whether an id is the row's own, or that of its record.
func (r *row) isNamedBy(id string) bool { return isAtOrBelow(r.id, id) }

func (r *row) WriteJSON(out io.Writer) error { return r.writeJSON(out) }

func (r *row) Words() int {
	words := 0
	for _, p := range r.parts {
		words += countWords(p.text)
	}
	return words
}

// WriteText writes all of the row, with "=>" before what takes loss. Control characters are escaped.
func (r *row) WriteText(out io.Writer) error {
	var about []string
	if r.source != "" {
		about = append(about, "source "+human.OneLine(r.source))
	}
	if r.task != "" {
		about = append(about, string(r.task))
	}
	about = append(about, human.Count(r.Words(), "word"))

	var text strings.Builder
	fmt.Fprintf(&text, "%s  (%s)\n", r.id, strings.Join(about, ", "))
	for _, p := range r.parts {
		mark := ""
		if p.takesLoss {
			mark = "=>"
		}
		label := fmt.Sprintf("%-2s %-10s ", mark, p.label)
		writeBlock(&text, label, strings.Repeat(" ", len(label)), p.text)
	}
	_, err := io.WriteString(out, human.Escape(text.String()))
	return err
}
