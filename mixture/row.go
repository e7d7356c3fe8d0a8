package mixture

import (
	"math"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// row is a row of a mixture in either format.
type row struct {
	// isChat says which of the next two fields holds the row.
	isChat  bool
	example corpus.MixedExample
	chat    corpus.MixedChat
}

func (r *row) id() string {
	if r.isChat {
		return r.chat.ID
	}
	return r.example.ID
}

func (r *row) task() unified.Task {
	if r.isChat {
		return r.chat.Task
	}
	return r.example.Task
}

// prompt returns the text that the row shows a model.
func (r *row) prompt() string {
	if r.isChat {
		return mixed.Prompt(r.chat.Messages)
	}
	return r.example.Prompt
}

// countTokens returns the number of tokens in the prompt and the completion together.
func (r *row) countTokens(tokenizer *tokens.Counter) (int64, error) {
	if !r.isChat {
		return sumTokens(tokenizer, r.example.Prompt, r.example.Completion)
	}
	texts := make([]string, len(r.chat.Messages))
	for i, message := range r.chat.Messages {
		texts[i] = message.Content
	}
	return sumTokens(tokenizer, texts...)
}

func sumTokens(tokenizer *tokens.Counter, texts ...string) (int64, error) {
	var total int64
	for _, text := range texts {
		count, err := tokenizer.Count(text, math.MaxInt)
		if err != nil {
			return 0, err
		}
		total += int64(count)
	}
	return total, nil
}

// rowMaker turns records into rows of the recipe's format. It reuses one row, and so is for one goroutine.
type rowMaker struct {
	linearizer *linearize.Linearizer
	row        row
}

// newRowMaker returns a maker of rows that have the given name in their column "source".
func newRowMaker(r *Recipe, linearizer *linearize.Linearizer, sourceName string) *rowMaker {
	return &rowMaker{
		linearizer: linearizer,
		row: row{
			isChat:  r.isChat(),
			example: corpus.MixedExample{Source: sourceName},
			chat:    corpus.MixedChat{Source: sourceName},
		},
	}
}

// each calls visit for each of a record's rows, until visit fails. A row is valid only during the call.
func (m *rowMaker) each(record *unified.Record, visit func(*row) error) error {
	if m.row.isChat {
		return m.eachChat(record, visit)
	}
	return m.eachExample(record, visit)
}

func (m *rowMaker) eachExample(record *unified.Record, visit func(*row) error) error {
	for example, err := range m.linearizer.Examples(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		m.row.example.Example = example
		if err := visit(&m.row); err != nil {
			return err
		}
	}
	return nil
}

func (m *rowMaker) eachChat(record *unified.Record, visit func(*row) error) error {
	for chat, err := range m.linearizer.Chats(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		m.row.chat.Chat = chat
		if err := visit(&m.row); err != nil {
			return err
		}
	}
	return nil
}
