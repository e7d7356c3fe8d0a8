package tasktalk

import (
	"errors"
	"fmt"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/shape"
	"github.com/babizoo/babizoo/internal/data/episode"
	"github.com/babizoo/babizoo/unified"
)

var gameShape = shape.Of[episode.Talk]()

func parseGame(block adapters.Block, sink adapters.Sink) error {
	line := block.Lines[0]
	var game episode.Talk
	if err := decodeGame(line, &game, sink); err != nil {
		return err
	}
	if err := checkGame(line, &game); err != nil {
		return err
	}
	return game.Fill(sink.Record())
}

// decodeGame reads a game's JSON. An unknown key is kept in the game's Extra, with a warning.
func decodeGame(line adapters.Line, game *episode.Talk, sink adapters.Sink) error {
	var errs []error
	for _, fault := range shape.Decode(gameShape, []byte(line.Text), game) {
		switch fault.Kind {
		case shape.UnknownKey, shape.MisspeltKey:
			sink.Note(unified.Finding{Path: fault.Path, Rule: "unknown-key", Message: fault.Message})
		case shape.Syntax:
			errs = append(errs, fieldError(line, "json", fault.Path, fault.Message))
		default:
			errs = append(errs, fieldError(line, "fields", fault.Path, fault.Message))
		}
	}
	return errors.Join(errs...)
}

// checkGame checks that no list is empty, and that the lengths of the lists agree.
func checkGame(line adapters.Line, game *episode.Talk) error {
	var errs []error
	for _, fault := range shape.Check(gameShape, game) {
		errs = append(errs, fieldError(line, "fields", fault.Path, fault.Message))
	}

	if len(game.Chat) == 0 || len(game.Chat)%2 != 0 {
		message := fmt.Sprintf("has %d symbols, but needs one or more rounds of a question and an answer",
			len(game.Chat))
		errs = append(errs, fieldError(line, "fields", "chat", message))
	}
	if len(game.Truth) != len(game.Task) || len(game.Guess) != len(game.Task) {
		message := fmt.Sprintf("has %d attributes, but gt has %d values and pred %d",
			len(game.Task), len(game.Truth), len(game.Guess))
		errs = append(errs, fieldError(line, "fields", "task", message))
	}
	return errors.Join(errs...)
}

func fieldError(line adapters.Line, rule, field, message string) error {
	return &unified.Finding{Line: line.Number, Path: field, Severity: unified.Error, Rule: rule, Message: message}
}
