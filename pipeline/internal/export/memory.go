package export

import (
	"iter"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// The tokens that say where a fact comes from. The second also marks statements, API results and knowledge.
const (
	userToken      = "$u"
	responderToken = "$r"
)

// memory holds the facts that a memory network has been given. Each is a line's tokens, followed by a token for its
// speaker and one for its line number, such as "$u" and "#3".
type memory struct {
	facts [][]string
}

func (m *memory) add(text, speaker string, line int) {
	m.facts = append(m.facts, append(tokenize(text), speaker, "#"+strconv.Itoa(line)))
}

// addTurn adds the record's turn i. A turn of API results gives a fact for each of its lines.
func (m *memory) addTurn(r *unified.Record, i int) {
	turn := &r.Dialog[i]
	line := turn.LineID
	if line == 0 {
		line = i + 1
	}

	switch {
	case turn.Has(unified.KB):
		for n, result := range strings.Split(turn.Utterance, "\n") {
			m.add(result, responderToken, line+n)
		}
	case turn.IsReply() || turn.Has(unified.Narrator):
		m.add(turn.Utterance, responderToken, line)
	default:
		m.add(turn.Utterance, userToken, line)
	}
}

// addExchange adds a reply and the turn that it answers, for the sake of later replies. The questions about a story
// and their answers are not facts.
func (m *memory) addExchange(r *unified.Record, reply int) {
	isStory := dialog.ReplyTask(&r.Dialog[reply]) == unified.TaskMRC
	isLast := reply == len(r.Dialog)-1
	if isStory || isLast {
		return
	}
	if reply > 0 && !isGoldReply(r, reply-1) {
		m.addTurn(r, reply-1)
	}
	m.addTurn(r, reply)
}

// memnetRows yields each gold reply with its row, whose Answer and Candidates are not yet set. In a story or a
// lesson the facts are the statements so far; in a dialog they are all that was said.
func memnetRows(r *unified.Record) iter.Seq2[memnetRow, *unified.Turn] {
	return func(yield func(memnetRow, *unified.Turn) bool) {
		m := memory{facts: [][]string{}} // not nil, which JSONL would show as null
		for n, text := range knowledgeLines(r) {
			m.add(text, responderToken, n+1)
		}

		for reply, before := range exchanges(r) {
			question := ""
			for _, i := range before {
				if i == reply-1 {
					question = r.Dialog[i].Utterance
				} else {
					m.addTurn(r, i)
				}
			}
			row := memnetRow{RecordID: r.ID, TurnIndex: reply, Facts: m.facts, Question: tokenize(question)}
			if !yield(row, &r.Dialog[reply]) {
				return
			}
			m.addExchange(r, reply)
		}
	}
}
