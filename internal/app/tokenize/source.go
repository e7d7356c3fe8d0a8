package tokenize

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/linearize"
)

const (
	formatSeq          = "seq"
	formatChat         = "chat"
	formatConversation = "conversation"
)

// batchBytes is the text at which a batch ends. A row counts as rowBytes more than it has.
const (
	batchBytes = 128 << 10
	rowBytes   = 256
)

// source is the folder that is read: a mixture, the output of linearize, or a corpus with its examples.
type source struct {
	*corpus.Corpus
	location string
	asInput  corpus.Input
	format   string
	shards   []corpus.File
}

func openSource(ctx context.Context, location string) (*source, error) {
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	s := &source{Corpus: c, location: filepath.ToSlash(location), format: formatSeq, shards: mixed.Shards(c)}
	if len(s.shards) == 0 {
		return nil, fault.Usagef(`%s has no rows of text to tokenize; "babizoo mix" writes those, `+
			`and "babizoo linearize" to seq, chat or conversation`, location)
	}
	if format := c.Manifest.Options["format"]; format == formatChat || format == formatConversation {
		s.format = format
	}
	s.asInput, err = publish.ManifestAsInput(ctx, s.location, layout.Manifest)
	return s, err
}

func countRows(shards []corpus.File) int64 {
	var rows int64
	for _, shard := range shards {
		rows += shard.Rows
	}
	return rows
}

// splits returns their names in the order of the alphabet.
func (s *source) splits() []string {
	var names []string
	for _, shard := range s.shards {
		names = append(names, shard.Split)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// textRow is a row of any format. It has a prompt and a completion, or else a chat.
type textRow struct {
	id                 string
	prompt, completion string
	chat               chattemplate.Chat
}

func (r *textRow) bytes() int {
	size := rowBytes + len(r.prompt) + len(r.completion) + len(r.chat.Tools)
	for _, message := range r.chat.Messages {
		if message.Content != nil {
			size += len(*message.Content)
		}
	}
	return size
}

// batch is some rows of one shard.
type batch struct {
	file string
	// firstNumber is that of the first row in the file, counted from 1.
	firstNumber int
	rows        []*textRow
}

// batches yields the rows of some shards, in order. An error ends the sequence.
func (s *source) batches(ctx context.Context, shards []corpus.File) iter.Seq2[*batch, error] {
	return func(yield func(*batch, error) bool) {
		for _, shard := range shards {
			if !s.yieldBatches(ctx, shard, yield) {
				return
			}
		}
	}
}

// yieldBatches yields the rows of one shard, and reports whether the sequence goes on.
func (s *source) yieldBatches(ctx context.Context, shard corpus.File, yield func(*batch, error) bool) bool {
	b := &batch{file: store.Join(s.location, shard.Path), firstNumber: 1}
	size := 0
	for row, err := range s.rows(ctx, shard) {
		if err != nil {
			yield(nil, err)
			return false
		}
		b.rows = append(b.rows, row)
		size += row.bytes()
		if size < batchBytes {
			continue
		}
		if !yield(b, nil) {
			return false
		}
		b = &batch{file: b.file, firstNumber: b.firstNumber + len(b.rows)}
		size = 0
	}
	return yield(b, nil)
}

func (s *source) rows(ctx context.Context, shard corpus.File) iter.Seq2[*textRow, error] {
	one := mixed.Narrow(s.Corpus, shard)
	isMixture := s.Manifest.Kind == layout.KindMixture
	var all corpus.Selection
	switch {
	case isMixture && s.format == formatChat:
		return mixed.Convert(one.MixedChats(ctx, shard.Split), func(c *corpus.MixedChat) *textRow {
			return ofChat(&c.Chat)
		})
	case isMixture && s.format == formatConversation:
		return mixed.Convert(one.MixedConversations(ctx, shard.Split), func(c *corpus.MixedConversation) *textRow {
			return ofConversation(&c.Conversation)
		})
	case isMixture:
		return mixed.Convert(one.MixedExamples(ctx, shard.Split), func(e *corpus.MixedExample) *textRow {
			return ofExample(&e.Example)
		})
	case s.format == formatChat:
		return mixed.Convert(one.Chats(ctx, all), ofChat)
	case s.format == formatConversation:
		return mixed.Convert(one.Conversations(ctx, all), ofConversation)
	}
	return mixed.Convert(one.Examples(ctx, all), ofExample)
}

func ofExample(e *linearize.Example) *textRow {
	return &textRow{id: e.ID, prompt: e.Prompt, completion: e.Completion}
}

func ofChat(c *linearize.Chat) *textRow { return &textRow{id: c.ID, chat: mixed.OfChat(c)} }

func ofConversation(c *linearize.Conversation) *textRow {
	return &textRow{id: c.ID, chat: mixed.OfConversation(c)}
}
