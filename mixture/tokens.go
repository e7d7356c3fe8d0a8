package mixture

import (
	"context"
	"errors"
	"math"
	"path"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/pretrained"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/unified"
)

// This file loads the recipe's tokenizer, and counts the tokens of rows.

// locateTokenizer returns the tokenizer and the chat template, with their paths as locate gives them.
func (r *Recipe) locateTokenizer() (tokenizer, chatTemplate string) {
	if tokens.IsBuiltIn(r.Tokenizer) {
		return r.Tokenizer, ""
	}
	if r.ChatTemplate == "" {
		return r.locate(r.Tokenizer), ""
	}
	return r.locate(r.Tokenizer), r.locate(r.ChatTemplate)
}

func (m *mixer) loadTokenizer(ctx context.Context) error {
	r := &m.recipe
	name, chatTemplate := r.locateTokenizer()
	counter, err := tokens.New(ctx, name, chatTemplate)
	if err != nil {
		return r.origin.blame(keyPath("tokenizer"), err)
	}
	m.tokenizer = counter
	model := counter.Model()
	if model == nil {
		return nil
	}

	for _, file := range model.Files {
		input := corpus.Input{Name: path.Base(file.Location), Bytes: file.Bytes, SHA256: file.SHA256}
		m.files = append(m.files, inputFile{location: file.Location, asInput: input})
	}
	if r.Format == formatSeq {
		return nil
	}
	if err := model.CheckTemplate(); err != nil && !errors.Is(err, pretrained.ErrNoTemplate) {
		return r.origin.blame(keyPath("tokenizer"), err)
	}
	if warning := model.BudgetWarning(r.Instruction != "user"); warning != "" {
		m.plan.warn("%s", warning)
	}
	return nil
}

// countTokens returns the row's tokens that take loss and, if wantsAll is set, all its tokens.
func (r *row) countTokens(tokenizer *tokens.Counter, wantsAll bool) (rowCounts, error) {
	if model := tokenizer.Model(); model != nil && (r.format == formatSeq || model.CheckTemplate() == nil) {
		encoded, err := r.encode(model)
		if err != nil {
			return rowCounts{}, unified.Errorf(0, "chat-template", "%v", err)
		}
		return rowCounts{tokens: int64(len(encoded.IDs)), lossTokens: int64(encoded.LossTokens())}, nil
	}

	var counts rowCounts
	r.eachText(func(text string, takesLoss bool) {
		if !wantsAll && !takesLoss {
			return
		}
		count := int64(tokenizer.Count(text, math.MaxInt))
		if wantsAll {
			counts.tokens += count
		}
		if takesLoss {
			counts.lossTokens += count
		}
	})
	return counts, nil
}

// encode returns the row's tokens as "babizoo tokenize" writes them.
func (r *row) encode(model *pretrained.Model) (pretrained.Encoded, error) {
	switch r.format {
	case formatChat:
		return model.Chat(mixed.OfChat(&r.chat.Chat))
	case formatConversation:
		return model.Chat(mixed.OfConversation(&r.conversation.Conversation))
	}
	return model.Example(r.example.Prompt, r.example.Completion), nil
}

// eachText calls visit for each text of the row, and tells it whether a trainer takes loss on that text.
func (r *row) eachText(visit func(text string, takesLoss bool)) {
	switch r.format {
	case formatSeq:
		visit(r.example.Prompt, false)
		visit(r.example.Completion, true)
	case formatChat:
		for _, message := range r.chat.Messages {
			visit(message.Content, message.Role == "assistant")
		}
		for _, message := range r.chat.Prompt {
			visit(message.Content, false)
		}
		for _, message := range r.chat.Completion {
			visit(message.Content, true)
		}
	case formatConversation:
		visit(string(r.conversation.Tools), false)
		for _, message := range r.conversation.Messages {
			visit(message.Text(), message.IsLearned())
		}
	}
}
