// Package episode is the record of one game of Task & Talk, whether it is read from a log or played here.
package episode

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Dataset is the name of the dataset, and of its format.
const Dataset = "task_talk"

// Citation names the paper of the game.
const Citation = "Kottur, Moura, Lee and Batra. Natural Language Does Not Emerge 'Naturally' in Multi-Agent Dialog. arXiv:1706.08502"

// Talk is an entry of a log.
type Talk struct {
	Image []string `json:"image" shape:"nonempty,filled"`
	Task  []string `json:"task" shape:"nonempty,filled"`
	Truth []string `json:"gt" shape:"nonempty,filled"`
	Guess []string `json:"pred" shape:"nonempty,filled"`
	// Chat has the questioner's symbols and the answerer's by turns.
	Chat  []string        `json:"chat,omitzero" shape:"nonempty,filled"`
	Extra json.RawMessage `json:"extra,omitzero"`
}

// Reward returns what both agents get.
func (t *Talk) Reward() float64 {
	if slices.Equal(t.Guess, t.Truth) {
		return 1
	}
	return -10
}

// Fill makes the record. Its knowledge is what the answerer sees, so that a prompt holds no more than that.
// All but the chat stands in its extra as in a log.
func (t Talk) Fill(r *unified.Record) (err error) {
	add := func(role, text string) *unified.Turn {
		r.Dialog = append(r.Dialog, unified.Turn{Roles: []string{role}, Utterance: text})
		return &r.Dialog[len(r.Dialog)-1]
	}
	for i, symbol := range t.Chat {
		if i%2 == 0 {
			add(unified.User, symbol)
		} else {
			add(unified.System, symbol).Tasks = []unified.Task{unified.TaskDCRG}
		}
	}
	add(unified.User, strings.Join(t.Guess, ", "))
	add(unified.Teacher, strings.Join(t.Truth, ", ")).Reward = new(t.Reward())
	r.Knowledge = &unified.Knowledge{Type: "text", Text: new(strings.Join(t.Image, ", "))}
	dialog.Finish(r, "zxx", "game")
	others := t.Extra
	t.Chat, t.Extra = nil, nil
	if r.Extra, err = json.Marshal(t); len(others) > len("{}") {
		r.Extra = slices.Concat(r.Extra[:len(r.Extra)-1], []byte(","), others[1:])
	}
	return err
}
