package corpus

import (
	"context"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// MixedExample is a row of a mixture in the format seq.
type MixedExample struct {
	linearize.Example
	// Source is the name of the recipe's source that the row was drawn from.
	Source string `json:"source" shape:"nonempty"`
}

// MixedChat is a row of a mixture in the format chat. It has Messages or, if the recipe has
// prompt_completion, Prompt and Completion.
type MixedChat struct {
	linearize.Chat
	// Source is the name of the recipe's source that the row was drawn from.
	Source string `json:"source" shape:"nonempty"`
}

// MixedConversation is a row of a mixture in the format conversation.
type MixedConversation struct {
	linearize.Conversation
	// Source is the name of the recipe's source that the row was drawn from.
	Source string `json:"source" shape:"nonempty"`
}

// Examples yields, in order, the selected examples that build or linearize --format seq wrote. Each is the
// caller's to keep. An error ends the sequence. It is a usage error if the folder holds anything else.
func (c *Corpus) Examples(ctx context.Context, s Selection) iter.Seq2[*linearize.Example, error] {
	return readSequences(ctx, c, form{format: formatSeq}, s, sequenceDecoder[linearize.Example]{})
}

// Chats is Examples for the output of linearize --format chat. A chat has Messages or, if it was written with
// --prompt-completion, Prompt and Completion.
func (c *Corpus) Chats(ctx context.Context, s Selection) iter.Seq2[*linearize.Chat, error] {
	d := sequenceDecoder[linearize.Chat]{unused: c.unusedChatColumns()}
	return readSequences(ctx, c, form{format: formatChat}, s, d)
}

func (c *Corpus) unusedChatColumns() []string {
	if c.Manifest.Options["prompt-completion"] == "true" {
		return []string{"messages"}
	}
	return []string{"prompt", "completion"}
}

// Conversations is Examples for the output of linearize --format conversation.
func (c *Corpus) Conversations(ctx context.Context, s Selection) iter.Seq2[*linearize.Conversation, error] {
	d := sequenceDecoder[linearize.Conversation]{hasOwnJSON: true}
	return readSequences(ctx, c, form{format: formatConversation}, s, d)
}

// MixedExamples yields the rows of a mixture in the format seq, in the mixture's order. Each is the caller's to
// keep. An error ends the sequence. It is a usage error if the folder holds anything else.
//
// The split is the mixture's own: "train" or "validation". A row's Split field is that of the record it came from.
func (c *Corpus) MixedExamples(ctx context.Context, split string) iter.Seq2[*MixedExample, error] {
	s := Selection{Splits: []string{split}}
	return readSequences(ctx, c, form{format: formatSeq, mixed: true}, s, sequenceDecoder[MixedExample]{})
}

// MixedChats is MixedExamples for a mixture in the format chat.
func (c *Corpus) MixedChats(ctx context.Context, split string) iter.Seq2[*MixedChat, error] {
	s := Selection{Splits: []string{split}}
	d := sequenceDecoder[MixedChat]{unused: c.unusedChatColumns(), check: checkMixedChat}
	return readSequences(ctx, c, form{format: formatChat, mixed: true}, s, d)
}

// MixedConversations is MixedExamples for a mixture in the format conversation.
func (c *Corpus) MixedConversations(ctx context.Context, split string) iter.Seq2[*MixedConversation, error] {
	s := Selection{Splits: []string{split}}
	d := sequenceDecoder[MixedConversation]{hasOwnJSON: true}
	return readSequences(ctx, c, form{format: formatConversation, mixed: true}, s, d)
}

func checkMixedChat(chat *MixedChat) *unified.Finding {
	hasBothParts := len(chat.Prompt) > 0 && len(chat.Completion) > 0
	if len(chat.Messages) < 2 && !hasBothParts {
		return unified.Errorf(0, "schema", "a chat needs two messages at least")
	}
	return nil
}

func readSequences[T any](
	ctx context.Context, c *Corpus, want form, s Selection, d sequenceDecoder[T],
) iter.Seq2[*T, error] {
	if err := c.checkForm(want); err != nil {
		return failed[T](err)
	}
	shards, err := c.selectShards(KindSequences, s)
	if err != nil {
		return failed[T](err)
	}
	return readShards(ctx, c, shards, d.decode)
}

// The formats of sequences, as a manifest's option "format" names them.
const (
	formatSeq          = "seq"
	formatChat         = "chat"
	formatConversation = "conversation"
)

// form tells the types of row apart.
type form struct {
	format string
	mixed  bool
}

// String says what rows of this form are, and how to read them.
func (f form) String() string {
	switch f {
	case form{format: formatSeq}:
		return "examples, which Corpus.Examples reads"
	case form{format: formatChat}:
		return "chats, which Corpus.Chats reads"
	case form{format: formatConversation}:
		return "conversations, which Corpus.Conversations reads"
	case form{format: formatSeq, mixed: true}:
		return "a mixture of examples, which Corpus.MixedExamples reads"
	case form{format: formatChat, mixed: true}:
		return "a mixture of chats, which Corpus.MixedChats reads"
	case form{format: formatConversation, mixed: true}:
		return "a mixture of conversations, which Corpus.MixedConversations reads"
	}
	return "rows of the format " + f.format + ", which this release cannot read"
}

// checkForm returns a usage error unless the folder has sequences of the wanted form.
func (c *Corpus) checkForm(want form) error {
	m := &c.Manifest
	if !slices.ContainsFunc(m.Files, func(f File) bool { return f.Kind == KindSequences }) {
		return fault.Usagef(
			`%s has no sequences; "babizoo build", "babizoo mix" and "babizoo linearize" to seq or chat write them`,
			c.location)
	}

	have := form{format: m.Options["format"], mixed: m.Kind == layout.KindMixture}
	// A corpus always has examples: its option "format" says Parquet or JSONL.
	if m.Kind == layout.KindCorpus || have.format == "" {
		have.format = formatSeq
	}
	if have != want {
		return fault.Usagef("%s holds %s", c.location, have)
	}
	return nil
}
