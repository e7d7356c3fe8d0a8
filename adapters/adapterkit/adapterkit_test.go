package adapterkit_test

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/unified"
)

// fill adds the given number of questions and answers to a record.
func fill(record *unified.Record, exchanges int) {
	dialog := adapterkit.NewBuilder(record)
	for id := 1; id <= exchanges; id++ {
		dialog.Add(unified.User, "who?", id)
		reply := dialog.Add(unified.System, "Ann", id)
		dialog.SetAnswers(reply, unified.TaskQA, "Ann")
	}
	dialog.Finish("en", "village")
}

func TestBuilder(t *testing.T) {
	var got unified.Record
	answers := []string{"Ann", "Bo"}
	dialog := adapterkit.NewBuilder(&got)
	dialog.SetTasks(dialog.Add("Guest", "who?", 0), unified.TaskID, unified.TaskER)
	dialog.SetAnswers(dialog.Add(unified.System, "Ann or Bo", 7), unified.TaskQA, answers...)
	dialog.Finish("und")
	answers[0] = "changed after the call"

	want := unified.Record{Turn: "single", Locale: "und", Domain: []string{}, Dialog: []unified.Turn{
		{Roles: []string{"Guest"}, Utterance: "who?", Tasks: []unified.Task{"ID", "ER"}},
		{
			Roles: []string{"SYSTEM"}, Utterance: "Ann or Bo", LineID: 7,
			Tasks: []unified.Task{"QA"}, Answers: []string{"Ann", "Bo"}, AnswerKind: "any",
		},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the record differs (-want +got):\n%s", diff)
	}
}

func TestAppendingToAListChangesNoOther(t *testing.T) {
	var got, want unified.Record
	fill(&got, 500)
	fill(&want, 500)

	for _, turn := range got.Dialog {
		_ = append(turn.Roles, "appended")
		_ = append(turn.Tasks, "appended")
		_ = append(turn.Answers, "appended")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the record differs (-want +got):\n%s", diff)
	}
}

func TestBuilderDoesNotAllocateForEachTurn(t *testing.T) {
	const exchanges, limit = 100, 16
	record := unified.Record{Dialog: make([]unified.Turn, 0, 2*exchanges)}
	got := testing.AllocsPerRun(10, func() {
		record.Dialog = record.Dialog[:0]
		fill(&record, exchanges)
	})
	if got > limit {
		t.Errorf("%d exchanges took %v allocations, want at most %d", exchanges, got, limit)
	}
}

func TestSample(t *testing.T) {
	t.Run("a title and blank lines are left out", func(t *testing.T) {
		got := adapterkit.Sample([]byte("Title\n\n1 a \tb\r\n"), adapters.Numbered)
		want := []adapters.Line{{Number: 3, ID: 1, Text: "a \tb", Fields: []string{"a", "b"}}}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("the lines differ (-want +got):\n%s", diff)
		}
	})
	t.Run("prose is not numbered", func(t *testing.T) {
		if got := adapterkit.Sample([]byte("Some\nwords\n1 item\n"), adapters.Numbered); got != nil {
			t.Errorf("got %v, want nil", got)
		}
	})
}

func TestMostly(t *testing.T) {
	for _, c := range []struct {
		name      string
		good, bad int
		want      bool
	}{
		{"no lines", 0, 0, false},
		{"one good line", 1, 0, true},
		{"nine in ten", 9, 1, true},
		{"eight in nine", 8, 1, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			head := strings.Repeat("good\n", c.good) + strings.Repeat("bad\n", c.bad)
			lines := adapterkit.Sample([]byte(head), adapters.Lines)
			got := adapterkit.Mostly(lines, func(line adapters.Line) bool { return line.Text == "good" })
			if got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestEachLineGoesOnAfterAnError(t *testing.T) {
	lines := []adapters.Line{{Number: 1}, {Number: 2}, {Number: 3}}
	err := adapterkit.EachLine(lines, func(line adapters.Line) error {
		if line.Number == 2 {
			return nil
		}
		return errors.New(strconv.Itoa(line.Number))
	})
	if err == nil || err.Error() != "1\n3" {
		t.Errorf("got %q, want the errors of lines 1 and 3", err)
	}
}

func TestUsagefBlamesTheOptions(t *testing.T) {
	if err := adapterkit.Usagef("no subset %q", "x"); !errors.Is(err, fault.ErrUsage) {
		t.Errorf("%v does not match ErrUsage", err)
	}
}

func TestReplyTasksAreTheCallersOwn(t *testing.T) {
	clear(adapterkit.ReplyTasks())
	if got := adapterkit.ReplyTasks(); !slices.Contains(got, unified.TaskDCRG) {
		t.Errorf("got %v, want DCRG among them", got)
	}
}
