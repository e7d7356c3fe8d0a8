// Package episode makes the record of one game of Task & Talk. The adapter of the game's logs and the simulation that
// plays it both use this package, so that their records agree.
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
const Citation = "Kottur, Moura, Lee and Batra. " +
	"Natural Language Does Not Emerge 'Naturally' in Multi-Agent Dialog. arXiv:1706.08502"

// The rewards of the paper.
const (
	rightGuessReward = 1
	wrongGuessReward = -10
)

// Talk is one game, as a log holds it.
type Talk struct {
	// Image has the attribute values of the object, which only the answerer sees.
	Image []string `json:"image" shape:"nonempty,filled"`
	// Task names the attributes that the questioner must find out.
	Task []string `json:"task" shape:"nonempty,filled"`
	// Truth has the values of those attributes, and Guess has what the questioner takes them to be.
	Truth []string `json:"gt" shape:"nonempty,filled"`
	Guess []string `json:"pred" shape:"nonempty,filled"`
	// Chat has the questioner's symbols and the answerer's by turns.
	Chat []string `json:"chat,omitzero" shape:"nonempty,filled"`
	// Extra is a JSON object of the game's other keys.
	Extra json.RawMessage `json:"extra,omitzero"`
}

// Reward returns what both agents get. A guess is right only if all its values are.
func (t *Talk) Reward() float64 {
	if slices.Equal(t.Guess, t.Truth) {
		return rightGuessReward
	}
	return wrongGuessReward
}

// Fill makes a record of the game. The dialog is the chat, the guess, and the truth with the reward. The answerer's
// symbols are the examples, so the knowledge is what the answerer sees and no more.
func (t *Talk) Fill(record *unified.Record) error {
	extra, err := t.withoutChat()
	if err != nil {
		return err
	}
	record.Extra = extra
	record.Knowledge = &unified.Knowledge{Type: "text", Text: new(strings.Join(t.Image, ", "))}

	for i, symbol := range t.Chat {
		if i%2 == 0 {
			addTurn(record, unified.User, symbol)
		} else {
			answer := addTurn(record, unified.System, symbol)
			answer.Tasks = []unified.Task{unified.TaskDCRG}
		}
	}
	addTurn(record, unified.User, strings.Join(t.Guess, ", "))
	truth := addTurn(record, unified.Teacher, strings.Join(t.Truth, ", "))
	truth.Reward = new(t.Reward())

	dialog.Finish(record, "zxx", "game") // zxx is the code for no language
	return nil
}

func addTurn(record *unified.Record, role, utterance string) *unified.Turn {
	record.Dialog = append(record.Dialog, unified.Turn{Roles: []string{role}, Utterance: utterance})
	return &record.Dialog[len(record.Dialog)-1]
}

// withoutChat returns the game's JSON as a log has it, but without the chat.
func (t *Talk) withoutChat() ([]byte, error) {
	known, err := json.Marshal(Talk{Image: t.Image, Task: t.Task, Truth: t.Truth, Guess: t.Guess})
	if err != nil {
		return nil, err
	}
	if len(t.Extra) <= len("{}") {
		return known, nil
	}

	// Join the two objects, with a comma in place of the braces between them.
	return slices.Concat(known[:len(known)-1], []byte(","), t.Extra[1:]), nil
}
