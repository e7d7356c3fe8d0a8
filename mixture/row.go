package mixture

import (
	"iter"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// row is a row of a mixture in any format.
type row struct {
	id   string
	task unified.Task
	// turn is the index of the turn that the row was made from. It is nil for a conversation, and for an example of
	// a whole record.
	turn *int

	// format says which of the next three fields holds the row.
	format       string
	example      corpus.MixedExample
	chat         corpus.MixedChat
	conversation corpus.MixedConversation
}

// hasAllReplies reports whether the row is the conversation of a whole record.
func (r *row) hasAllReplies() bool {
	return r.format == formatConversation && r.id == r.conversation.RecordID
}

// prompt returns the text that a row of the format seq or chat shows a model.
func (r *row) prompt() string {
	if r.format == formatChat {
		return mixed.Prompt(mixed.Messages(&r.chat.Chat))
	}
	return r.example.Prompt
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
			format:       r.Format,
			example:      corpus.MixedExample{Source: sourceName},
			chat:         corpus.MixedChat{Source: sourceName},
			conversation: corpus.MixedConversation{Source: sourceName},
		},
	}
}

// each calls visit for each of a record's rows, until visit fails. A row is valid only during the call.
func (m *rowMaker) each(record *unified.Record, visit func(*row) error) error {
	r := &m.row
	switch r.format {
	case formatChat:
		return eachOf(record, m.linearizer.Chats, func(chat linearize.Chat) error {
			r.chat.Chat = chat
			return visit(r.identify(chat.ID, chat.Task, chat.TurnIndex))
		})
	case formatConversation:
		return eachOf(record, m.linearizer.Conversations, func(c linearize.Conversation) error {
			// An imported chat can be without a reply to learn from, and is then no example in any format.
			if c.Task == "" || !slices.ContainsFunc(c.Messages, linearize.ConversationMessage.IsLearned) {
				return nil
			}
			r.conversation.Conversation = c
			return visit(r.identify(c.ID, c.Task, nil))
		})
	}
	return eachOf(record, m.linearizer.Examples, func(example linearize.Example) error {
		r.example.Example = example
		return visit(r.identify(example.ID, example.Task, example.TurnIndex))
	})
}

func (r *row) identify(id string, task unified.Task, turn *int) *row {
	r.id = id
	r.task = task
	r.turn = turn
	return r
}

// eachOf calls visit for each thing that a method of a linearizer makes of the record, until one of them fails.
func eachOf[T any](
	record *unified.Record, method func(*unified.Record) iter.Seq2[T, error], visit func(T) error,
) error {
	for made, err := range method(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		if err := visit(made); err != nil {
			return err
		}
	}
	return nil
}
