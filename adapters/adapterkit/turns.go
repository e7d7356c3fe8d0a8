package adapterkit

import (
	"math"
	"slices"
	"strconv"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Turns share these lists, which nothing changes, instead of allocating one each.
var (
	roles = []string{unified.User, unified.System, unified.Narrator, unified.KB, unified.Teacher, unified.Role1, unified.Role2}
	tasks = unified.Tasks()
)

func only[T comparable](all []T, one T) []T {
	i := slices.Index(all, one)
	return all[i : i+1 : i+1]
}

// Task returns a list of the one family.
func Task(task unified.Task) []unified.Task { return only(tasks, task) }

// Role returns a list of the one role.
func Role(role string) []string { return only(roles, role) }

// Add appends a turn of the line, and returns it. The pointer is good until the next Add.
func Add(r *unified.Record, role string, line adapters.Line, text string) *unified.Turn {
	r.Dialog = append(r.Dialog, unified.Turn{})
	turn := &r.Dialog[len(r.Dialog)-1]
	turn.Roles, turn.Utterance, turn.LineID = Role(role), text, line.ID
	return turn
}

// Gold makes the turn an example of a task, with the given answers. Several answers are of the kind any.
func Gold(turn *unified.Turn, task unified.Task, answers ...string) {
	dialog.Gold(turn, task, answers...)
}

// Finish sets what a record needs beside its dialog.
func Finish(r *unified.Record, locale string, domain ...string) {
	dialog.Finish(r, locale, domain...)
}

// RequirePair checks that a line is two fields, of which the second is not empty.
func RequirePair(line adapters.Line, first, second string) error {
	switch {
	case len(line.Fields) == 1:
		return MissingTab(line, "a "+first+", a tab and the "+second)
	case line.Width() > 2:
		return unified.Errorf(line.Number, "fields", "the line has more fields than this format's two: the %s and the %s", first, second)
	case line.Fields[1] == "":
		return unified.Errorf(line.Number, "empty-answer", "the %s is empty", second)
	}
	return nil
}

// MissingTab is the finding for a line that should hold what is expected, and has too few tabs for that.
func MissingTab(line adapters.Line, expected string) error {
	return unified.Errorf(line.Number, "missing-tab",
		"a tab is missing: the line should hold %s. Were its tabs turned into spaces, or is it cut off?", expected)
}

// WarnIfEmpty reports a line whose first field, the user's, is empty.
func WarnIfEmpty(line adapters.Line, sink adapters.Sink) {
	if line.Fields[0] == "" {
		sink.Warn(line.Number, "empty-utterance", "the user's turn is empty")
	}
}

// Reward reads the line's third field. It is nil if the field is empty.
func Reward(line adapters.Line) (reward *float64, err error) {
	if text := line.Field(2); text != "" {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, unified.Errorf(line.Number, "reward", "the reward %.40q is not a number", text)
		}
		reward = &value
	}
	return reward, nil
}

// Rewarded reports whether the turn carries a reward above zero.
func Rewarded(turn *unified.Turn) bool { return dialog.Rewarded(turn) }

// IsRewarded reports whether the answer that starts the turns is rewarded, on its own line or by the
// feedback that follows.
func IsRewarded(from []unified.Turn) bool {
	return dialog.IsRewarded(from)
}

// List parses a list: each block is an entry, without its line ID if it has one.
func List(b adapters.Block, sink adapters.Sink) error {
	if len(b.Lines) > 1 {
		return unified.Errorf(b.Lines[1].Number, "line-id", "the line ID is %d, but in a list every line has ID 1", b.Lines[1].ID)
	}
	sink.Entry(b.Lines[0].Text)
	return nil
}
