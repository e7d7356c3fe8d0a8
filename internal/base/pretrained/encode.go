package pretrained

import (
	"slices"

	"github.com/babizoo/babizoo/internal/base/chattemplate"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/tokenizer"
)

// Encoded is a row's tokens.
type Encoded struct {
	IDs []int
	// Learned has the ranges of the tokens that take loss.
	Learned []tokenizer.Span
	// SpeltTokens counts the places where the row's text spells a special token. They are encoded as plain text.
	SpeltTokens int
	// Dropped and LacksEnd are those of a chattemplate.Analysis.
	Dropped  []string
	LacksEnd bool
}

// LossTokens returns the number of tokens that take loss.
func (e Encoded) LossTokens() int {
	count := 0
	for _, span := range e.Learned {
		count += span.End - span.Start
	}
	return count
}

// ending returns the ids that end a sequence: the post-processor's, or else that of the eos_token.
func (m *Model) ending() []int {
	if after := m.Tokenizer.Frame().After; len(after) > 0 {
		return after
	}
	if id, isKnown := m.Tokenizer.ID(m.specialTokens["eos_token"]); isKnown {
		return []int{id}
	}
	return nil
}

// CheckEnding returns a usage error if the model has no token to end a completion with.
func (m *Model) CheckEnding() error {
	if m.ending() != nil {
		return nil
	}
	return fault.Usagef(`%s: it is not clear which token ends a text; put it in a folder as %s, `+
		`beside a %s such as {"eos_token": "</s>"}`, m.Files[0].Location, TokenizerFile, configFile)
}

// Example encodes a prompt and its completion as one text, and ends it. The completion and the end take loss.
func (m *Model) Example(prompt, completion string) Encoded {
	text := prompt + completion
	spans := []tokenizer.Span{{Start: len(prompt), End: len(text)}}
	ids, spans := m.Tokenizer.Encode(tokenizer.Input{Text: text, Spans: spans})

	before := m.Tokenizer.Frame().Before
	ids = slices.Concat(before, ids, m.ending())
	learned := tokenizer.Span{Start: len(before) + spans[0].Start, End: len(ids)}
	return Encoded{IDs: ids, Learned: []tokenizer.Span{learned}, SpeltTokens: m.countSpelt(text)}
}

// Pair encodes a prompt for an encoder, and its completion for a decoder.
func (m *Model) Pair(prompt, completion string) (input Encoded, labels []int) {
	frame := m.Tokenizer.Frame()
	promptIDs, _ := m.Tokenizer.Encode(tokenizer.Input{Text: prompt})
	completionIDs, _ := m.Tokenizer.Encode(tokenizer.Input{Text: completion})

	input.IDs = slices.Concat(frame.Before, promptIDs, frame.After)
	input.SpeltTokens = m.countSpelt(prompt) + m.countSpelt(completion)
	return input, slices.Concat(frame.Before, completionIDs, m.ending())
}

func (m *Model) countSpelt(text string) int {
	count := 0
	for match := range m.Tokenizer.Added(text) {
		if match.Token.Special {
			count++
		}
	}
	return count
}

// Chat encodes a chat by the template, which must have passed CheckTemplate. Its learned replies take loss.
func (m *Model) Chat(chat chattemplate.Chat) (Encoded, error) {
	analysis, err := m.templateFor(chat).Analyze(chat)
	if err != nil {
		return Encoded{}, err
	}
	ids, learned := m.Tokenizer.Encode(analysis.Input)

	// Two replies may have a token in common, if the template puts nothing between them.
	for i := 1; i < len(learned); i++ {
		learned[i].Start = max(learned[i].Start, learned[i-1].End)
	}
	return Encoded{
		IDs:         ids,
		Learned:     learned,
		SpeltTokens: analysis.SpeltTokens,
		Dropped:     analysis.Dropped,
		LacksEnd:    analysis.LacksEnd,
	}, nil
}

func (m *Model) templateFor(chat chattemplate.Chat) *chattemplate.Template {
	if chat.Tools != nil {
		return m.toolTemplate
	}
	return m.template
}

// ExampleLength returns the most tokens that a trainer sees of a prompt and its completion. That is the length of
// Example or, for a tokenizer that closes each text as T5's does, that of both parts of Pair.
func (m *Model) ExampleLength(prompt, completion string) int {
	frame := m.Tokenizer.Frame()
	added := len(frame.Before) + len(m.ending())
	if len(frame.After) == 0 {
		return added + m.longest(tokenizer.Input{Text: prompt + completion})
	}
	return 2*added + m.longest(tokenizer.Input{Text: prompt}) + m.longest(tokenizer.Input{Text: completion})
}

// ChatLength returns the most tokens that a trainer sees of a chat. The template must have passed CheckTemplate.
func (m *Model) ChatLength(chat chattemplate.Chat) (int, error) {
	rendered, err := m.templateFor(chat).Render(chat)
	if err != nil {
		return 0, err
	}
	return m.longest(rendered.Input), nil
}

// longest returns a text's length by the tokenizer that gives it the most tokens.
func (m *Model) longest(text tokenizer.Input) int {
	length := m.Tokenizer.Count(text)
	if m.rebuilt != nil {
		length = max(length, m.rebuilt.Count(text))
	}
	return length
}
