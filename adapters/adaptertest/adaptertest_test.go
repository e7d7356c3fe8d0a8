package adaptertest

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

// recorder is a test that keeps its failures and its log, and does not pass them on.
type recorder struct {
	testing.TB
	failures []string
	logs     []string
}

func (r *recorder) Error(args ...any) {
	r.failures = append(r.failures, fmt.Sprint(args...))
}

func (r *recorder) Errorf(format string, args ...any) {
	r.Error(fmt.Sprintf(format, args...))
}

func (r *recorder) Fatal(args ...any) {
	r.Error(args...)
	runtime.Goexit()
}

func (r *recorder) Fatalf(format string, args ...any) {
	r.Fatal(fmt.Sprintf(format, args...))
}

func (r *recorder) Logf(format string, args ...any) {
	r.logs = append(r.logs, fmt.Sprintf(format, args...))
}

// runCheck runs one check of the suite on an adapter, and returns what it reported.
func runCheck(t *testing.T, adapter adapters.Adapter, name string) *recorder {
	result := &recorder{TB: t}
	var running sync.WaitGroup
	running.Go(func() { // a goroutine, since Fatal ends the one that calls it
		for _, c := range newSuite(result, adapter, quizSample()).checks() {
			if c.name == name {
				c.run(result)
			}
		}
	})
	running.Wait()
	return result
}

// badAdapter is a flawed adapter, and a part of the message with which a check must fail on it.
type badAdapter struct {
	name    string
	adapter quiz
	want    string
}

func wantFailures(t *testing.T, check string, cases []badAdapter) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := strings.Join(runCheck(t, c.adapter, check).failures, "\n")
			if !strings.Contains(got, c.want) {
				t.Errorf("got the failures %q, want %q among them", got, c.want)
			}
		})
	}
}

func TestACorrectAdapterPasses(t *testing.T) {
	Run(t, quiz{}, quizSample())
}

func TestCatchesAUselessSample(t *testing.T) {
	wantFailures(t, "makes sound records", []badAdapter{
		{
			name: "no records",
			adapter: quiz{editMatch: func(_ string, m *adapters.Match, ok *bool) {
				*ok = m.Shape == adapters.List
			}},
			want: "the sample gives no records",
		},
		{
			name:    "no examples",
			adapter: quiz{editRecord: func(r *unified.Record, _ adapters.Block) { r.Dialog[1].Tasks = nil }},
			want:    "or no examples",
		},
	})
}

func TestCatchesABadDescriptor(t *testing.T) {
	with := func(edit func(*adapters.Descriptor)) quiz { return quiz{editDescriptor: edit} }
	wantFailures(t, "describes itself", []badAdapter{
		{
			name:    "a hyphen in the name",
			adapter: with(func(d *adapters.Descriptor) { d.Name = "pub-quiz" }),
			want:    `the Name is "pub-quiz"`,
		},
		{
			name:    "no description",
			adapter: with(func(d *adapters.Descriptor) { d.Description = "" }),
			want:    "the Description is empty",
		},
		{
			name:    "no licence",
			adapter: with(func(d *adapters.Descriptor) { d.License = "" }),
			want:    "the License is empty",
		},
		{
			name:    "a mirror without a URL",
			adapter: with(func(d *adapters.Descriptor) { d.Archives[0].Mirrors[0].URL = "quiz.tgz" }),
			want:    "does not start with http",
		},
		{
			name:    "a short checksum",
			adapter: with(func(d *adapters.Descriptor) { d.Archives[0].Mirrors[0].SHA256 = "abc" }),
			want:    "is not 64 hex digits",
		},
		{
			name:    "a count with a broken pattern",
			adapter: with(func(d *adapters.Descriptor) { d.Counts[0].Subset = "[" }),
			want:    "not a valid pattern",
		},
		{
			name:    "a count without a split",
			adapter: with(func(d *adapters.Descriptor) { d.Counts[0].Split = "" }),
			want:    "has no Split",
		},
		{
			name:    "a count of nothing",
			adapter: with(func(d *adapters.Descriptor) { d.Counts[0].N = 0 }),
			want:    "has an N below 1",
		},
		{
			name:    "a format that is not described",
			adapter: quiz{editMatch: func(_ string, m *adapters.Match, _ *bool) { m.Format = "quiz-v2" }},
			want:    `the format "quiz-v2" is not among those described`,
		},
	})
}

func TestCatchesAClaimOfOtherFiles(t *testing.T) {
	wantFailures(t, "claims no other files", []badAdapter{{
		name: "every text file",
		adapter: quiz{editMatch: func(path string, _ *adapters.Match, ok *bool) {
			*ok = strings.HasSuffix(path, ".txt")
		}},
		want: `it claims "/d/README.txt"`,
	}})
}

func TestCatchesUnsoundRecords(t *testing.T) {
	with := func(edit func(*unified.Record)) quiz {
		return quiz{editRecord: func(r *unified.Record, _ adapters.Block) { edit(r) }}
	}
	wantFailures(t, "makes sound records", []badAdapter{
		{
			name:    "a record that breaks the schema",
			adapter: with(func(r *unified.Record) { r.Locale = "" }),
			want:    "error[schema]: locale",
		},
		{
			name:    "one reply that is called multi",
			adapter: with(func(r *unified.Record) { r.Turn = "multi" }),
			want:    "it has 1 replies, and is multi",
		},
		{
			name:    "support from a later turn",
			adapter: with(func(r *unified.Record) { r.Dialog[0].SupportingTurns = []int{1} }),
			want:    "turn 0 is supported by a later one",
		},
		{
			name: "a span that is not the answer",
			adapter: with(func(r *unified.Record) {
				r.Dialog[1].DialogTurn = new(0)
				r.Dialog[1].Start = new(0)
				r.Dialog[1].End = new(3)
			}),
			want: "the span of turn 1 is not its answer",
		},
		{
			name: "a span that is not the slot's value",
			adapter: with(func(r *unified.Record) {
				values := []unified.SlotValue{{Value: new("mill"), Start: new(0), End: new(3)}}
				r.Dialog[0].SlotsToFill = &unified.SlotsToFill{SlotValueTable: []unified.Slot{{Values: values}}}
			}),
			want: `a span of turn 0 is not its value "mill"`,
		},
	})
}

func TestCatchesStateBetweenBlocks(t *testing.T) {
	wantFailures(t, "keeps no state between blocks", []badAdapter{{
		name:    "a parser that counts its blocks",
		adapter: quiz{countsBlocks: true},
		want:    "with a part for each record, the records differ",
	}})
}

func TestCatchesADependenceOnHowFilesAreSaved(t *testing.T) {
	withDomain := func(domain func(adapters.Block) string) quiz {
		return quiz{editRecord: func(r *unified.Record, b adapters.Block) { r.Domain = []string{domain(b)} }}
	}
	wantFailures(t, "reads files as people save them", []badAdapter{
		{
			name:    "line numbers in the record",
			adapter: withDomain(func(b adapters.Block) string { return strconv.Itoa(b.Lines[0].Number) }),
			want:    "blank lines: the records differ",
		},
		{
			name:    "untrimmed text in the record",
			adapter: withDomain(func(b adapters.Block) string { return b.Lines[0].Text }),
			want:    "spaces around fields: the records differ",
		},
		{
			name:    "a last line that is read differently",
			adapter: withDomain(func(b adapters.Block) string { return strconv.FormatBool(b.Unterminated) }),
			want:    "no final newline: the records differ",
		},
		{
			name: "a resource that is known only in lower case",
			adapter: quiz{editMatch: func(path string, _ *adapters.Match, ok *bool) {
				*ok = *ok && !strings.HasSuffix(path, "HINTS.TXT")
			}},
			want: "upper-case names: got 0 resources, want 1",
		},
	})
}

func TestCatchesBadHandlingOfDamage(t *testing.T) {
	wantFailures(t, "places every fault", []badAdapter{
		{
			name:    "an error that is not a finding",
			adapter: quiz{onFault: func() error { return errors.New("bad line") }},
			want:    "must be a finding with a rule",
		},
		{
			name:    "a finding without a line",
			adapter: quiz{newParserError: unified.Errorf(0, "missing-tab", "the file has no tabs")},
			want:    "must be a finding with a file and a line",
		},
		{
			name:    "a panic",
			adapter: quiz{onFault: func() error { panic("no second field") }},
			want:    "no second field",
		},
	})
}

func TestCatchesALossyWriter(t *testing.T) {
	wantFailures(t, "loses nothing", []badAdapter{{
		name:    "answers are left out",
		adapter: quiz{dropsAnswers: true},
		want:    "quiz_train.txt was written back as:\nWho keeps the mill?\n",
	}})
}

// sharedNeeds is an adapter that returns one list of needs to all callers.
type sharedNeeds struct {
	quiz
	needs []adapters.Need
}

func (s sharedNeeds) Needs(adapters.Match) []adapters.Need {
	return s.needs
}

func TestLogsSharedMemoryAndPasses(t *testing.T) {
	list := []string{unified.User}
	for _, c := range []struct {
		name    string
		adapter adapters.Adapter
		want    []string
	}{
		{name: "nothing", adapter: quiz{}},
		{
			name:    "a list of roles",
			adapter: quiz{editRecord: func(r *unified.Record, _ adapters.Block) { r.Dialog[0].Roles = list }},
			want:    []string{"Turn.Roles"},
		},
		{
			name:    "a pointer into a table",
			adapter: quiz{editRecord: func(r *unified.Record, _ adapters.Block) { r.Summary = &list[0] }},
			want:    []string{"Record.Summary"},
		},
		{
			name:    "a list in the descriptor",
			adapter: quiz{editDescriptor: func(d *adapters.Descriptor) { d.Formats = list }},
			want:    []string{"Descriptor.Formats"},
		},
		{
			name:    "the list of needs",
			adapter: sharedNeeds{needs: []adapters.Need{{Role: "hints", Match: adapters.Match{Resource: "hints"}}}},
			want:    []string{"[]adapters.Need"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := runCheck(t, c.adapter, "notes shared memory")
			if len(result.failures) > 0 {
				t.Errorf("got the failures %q, want none", result.failures)
			}

			var got []string
			for _, message := range result.logs {
				field, _, _ := strings.Cut(message, " is handed out more than once")
				got = append(got, field)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("the logged fields differ (-want +got):\n%s", diff)
			}
		})
	}
}
