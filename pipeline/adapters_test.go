package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// These tests use the adapters that other programs might write, with the mistakes that they might make.

// adapterOfNotes reads the files named notes_*.txt. Each line gives a record in which the user says it twice, and
// the system repeats it after the prefix.
type adapterOfNotes struct {
	prefix string
}

func (adapterOfNotes) Describe() adapters.Descriptor {
	return adapters.Descriptor{Name: "notes"}
}

func (adapterOfNotes) Recognize(path string, _ []byte) (adapters.Match, bool) {
	return adapters.Match{Subset: "main", Layout: adapters.Lines}, strings.Contains(path, "/notes_")
}

func (a adapterOfNotes) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	return adapters.ParserFunc(a.parse), nil
}

func (a adapterOfNotes) parse(block adapters.Block, sink adapters.Sink) error {
	text := block.Lines[0].Text
	record := sink.Record()
	record.Turn = "single"
	record.Locale = "en"
	record.Domain = []string{"notes"}
	record.Dialog = append(record.Dialog,
		unified.Turn{Roles: []string{unified.User}, Utterance: "first " + text},
		unified.Turn{Roles: []string{unified.User}, Utterance: "second " + text},
		unified.Turn{Roles: []string{unified.System}, Utterance: a.prefix + text},
	)
	return nil
}

// adapterWithEdit is an adapterOfNotes that hands each record to a function afterwards.
type adapterWithEdit struct {
	adapterOfNotes
	edit func(*unified.Record) error
}

func (a adapterWithEdit) NewParser(context.Context, adapters.Match, adapters.Resources) (adapters.Parser, error) {
	parse := func(block adapters.Block, sink adapters.Sink) error {
		if err := a.parse(block, sink); err != nil {
			return err
		}
		return a.edit(sink.Record())
	}
	return adapters.ParserFunc(parse), nil
}

// adapterWithConfiguration holds a function, so it has to tell its configuration itself.
type adapterWithConfiguration struct {
	adapterWithEdit
}

func (a adapterWithConfiguration) Configuration() string {
	return a.prefix
}

func adapterOptions(adapter adapters.Adapter) pipeline.Options {
	return pipeline.Options{Adapters: []adapters.Adapter{adapter}, Workers: 1}
}

func adapterThatEdits(edit func(*unified.Record)) adapters.Adapter {
	return adapterWithEdit{edit: func(record *unified.Record) error {
		edit(record)
		return nil
	}}
}

// adapterInput writes a file with the lines "note 0", "note 1" and so on, and returns its folder.
func adapterInput(t *testing.T, count int) string {
	t.Helper()
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "note %d\n", i)
	}
	return ct.Files{"notes_train.txt": text.String()}.Write(t)
}

func TestAdapterMayRearrangeItsDialog(t *testing.T) {
	const records = 600 // several batches

	tests := []struct {
		name string
		edit func(*unified.Record)
		// want has the utterances and then the summary, if there is one. A # stands for the line.
		want string
	}{
		{
			name: "drops the first turn",
			edit: func(r *unified.Record) { r.Dialog = r.Dialog[1:] },
			want: "second #|#",
		},
		{
			name: "drops the last turn",
			edit: func(r *unified.Record) { r.Dialog = r.Dialog[:2] },
			want: "first #|second #",
		},
		{
			name: "deletes the middle turn",
			edit: func(r *unified.Record) { r.Dialog = slices.Delete(r.Dialog, 1, 2) },
			want: "first #|#",
		},
		{
			name: "clips the capacity",
			edit: func(r *unified.Record) { r.Dialog = slices.Clip(r.Dialog[1:]) },
			want: "second #|#",
		},
		{
			name: "points into a dropped turn",
			edit: func(r *unified.Record) {
				r.Summary = &r.Dialog[2].Utterance
				r.Dialog = r.Dialog[:2]
			},
			want: "first #|second #|#",
		},
		{
			name: "points into a dialog that it has replaced",
			edit: func(r *unified.Record) {
				r.Summary = &r.Dialog[0].Utterance
				r.Dialog = slices.Clone(r.Dialog[1:])
			},
			want: "second #|#|first #",
		},
	}
	source := adapterInput(t, records)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			built := ct.Build(t, adapterOptions(adapterThatEdits(test.edit)), source)
			if len(built.Records) != records {
				t.Fatalf("got %d records, want %d", len(built.Records), records)
			}

			for i, record := range built.Records {
				var texts []string
				for _, turn := range record.Dialog {
					texts = append(texts, turn.Utterance)
				}
				if record.Summary != nil {
					texts = append(texts, *record.Summary)
				}
				want := strings.ReplaceAll(test.want, "#", fmt.Sprintf("note %d", i))
				if got := strings.Join(texts, "|"); got != want {
					t.Fatalf("record %d is %q, want %q", i, got, want)
				}
			}
		})
	}
}

func TestAdapterCannotMoveARecord(t *testing.T) {
	tests := []struct {
		name string
		edit func(*unified.Record)
		want string
	}{
		{
			name: "split and id",
			edit: func(r *unified.Record) {
				r.Split = "test"
				r.ID = "notes/main/test/0"
			},
			want: "a record of notes/main/test, but its file is notes/main/train",
		},
		{
			name: "subset",
			edit: func(r *unified.Record) { r.Subset = "other" },
			want: "a record of notes/other/train",
		},
		{
			name: "dataset",
			edit: func(r *unified.Record) { r.Dataset = "other" },
			want: "a record of other/main/train",
		},
	}
	source := adapterInput(t, 2)
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := adapterOptions(adapterThatEdits(test.edit))
			_ = ct.Fails(t, o, source, "notes_train.txt:1:", test.want)

			summary, err := pipeline.Validate(t.Context(), []string{source}, pipeline.ValidateOptions{Options: o})
			ct.Must(t, err)
			var rules []string
			for _, finding := range summary.Findings {
				rules = append(rules, finding.Rule)
			}
			if diff := cmp.Diff([]string{"id", "id"}, rules); diff != "" {
				t.Errorf("the rules of Validate's findings (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAdapterMayReplaceTheWholeRecord(t *testing.T) {
	replace := func(r *unified.Record) {
		*r = unified.Record{Turn: r.Turn, Locale: r.Locale, Domain: r.Domain, Dialog: r.Dialog}
	}
	built := ct.Build(t, adapterOptions(adapterThatEdits(replace)), adapterInput(t, 2))

	record := built.Records[1]
	got := []string{record.ID, record.Dataset, record.Subset, record.Split}
	if diff := cmp.Diff([]string{"notes/main/train/1", "notes", "main", "train"}, got); diff != "" {
		t.Errorf("the record's place (-want +got):\n%s", diff)
	}
}

func TestAdapterFailureIsNotBlamedOnTheData(t *testing.T) {
	tests := []struct {
		name string
		fail func() error
		want string
	}{
		{
			name: "panic",
			fail: func() error { panic("out of ink") },
			want: `notes_train.txt:2: panic in the adapter "notes"`,
		},
		{
			name: "panic with a finding",
			fail: func() error { panic(unified.Errorf(2, "fields", "no tab")) },
			want: `panic in the adapter "notes"`,
		},
		{
			name: "disk",
			fail: func() error { return &fs.PathError{Op: "read", Path: "lexicon.txt", Err: syscall.EIO} },
			want: "lexicon.txt",
		},
		{
			name: "deadline",
			fail: func() error { return fmt.Errorf("translating: %w", context.DeadlineExceeded) },
			want: "translating",
		},
	}
	sources := []string{adapterInput(t, 3)}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			o := adapterOptions(adapterWithEdit{edit: func(r *unified.Record) error {
				if r.Source.Line == 2 {
					return test.fail()
				}
				return nil
			}})
			o.SkipErrors = true

			_, buildErr := pipeline.Build(t.Context(), sources, filepath.Join(t.TempDir(), "out"), o)
			_, validateErr := pipeline.Validate(t.Context(), sources, pipeline.ValidateOptions{Options: o})

			for job, err := range map[string]error{"Build": buildErr, "Validate": validateErr} {
				if err == nil || !strings.Contains(err.Error(), test.want) {
					t.Errorf("%s gave the error %v, want %q in it", job, err, test.want)
				}
				if _, isFinding := errors.AsType[*unified.Finding](err); isFinding {
					t.Errorf("%s blamed the data: %v", job, err)
				}
			}
		})
	}
}

func TestAdapterErrorAboutABlockIsSkipped(t *testing.T) {
	o := adapterOptions(adapterWithEdit{edit: func(r *unified.Record) error {
		if r.Source.Line == 2 {
			return errors.New("not a note")
		}
		return nil
	}})
	o.SkipErrors = true

	built := ct.Build(t, o, adapterInput(t, 3))
	if built.Rejected != 1 || len(built.Records) != 2 {
		t.Errorf("got %d records and %d rejects, want 2 and 1", len(built.Records), built.Rejected)
	}
}

// adapterKinds makes an adapter of each kind whose replies start with a prefix.
func adapterKinds(prefix string) map[string]adapters.Adapter {
	plain := adapterOfNotes{prefix: prefix}
	withFunction := adapterWithEdit{adapterOfNotes: plain, edit: func(*unified.Record) error { return nil }}
	return map[string]adapters.Adapter{
		"value":      plain,
		"pointer":    &plain,
		"function":   withFunction,
		"configured": adapterWithConfiguration{withFunction},
	}
}

// adapterFirstPart plans a build of two files and does its first part, as an interrupted build would have.
func adapterFirstPart(t *testing.T, adapter adapters.Adapter) (sources []string, out string) {
	t.Helper()
	ctx := storetest.WithoutSync(t.Context())
	sources = []string{ct.Files{"notes_train.txt": "milk\n", "notes_test.txt": "eggs\n"}.Write(t)}
	out = filepath.Join(t.TempDir(), "out")
	o := adapterOptions(adapter)

	_, err := pipeline.Plan(ctx, sources, out, o)
	ct.Must(t, err)
	ct.Must(t, pipeline.Work(ctx, out, 0, pipeline.StepOptions{Adapters: o.Adapters}))
	return sources, out
}

func TestAdapterConfigurationDecidesWhatIsResumed(t *testing.T) {
	tests := []struct {
		kind         string
		secondPrefix string
		wantReused   int
	}{
		{kind: "value", secondPrefix: "old ", wantReused: 1},
		{kind: "value", secondPrefix: "new "},
		{kind: "pointer", secondPrefix: "old ", wantReused: 1},
		{kind: "pointer", secondPrefix: "new "},
		{kind: "function", secondPrefix: "old "},
		{kind: "function", secondPrefix: "new "},
		{kind: "configured", secondPrefix: "old ", wantReused: 1},
		{kind: "configured", secondPrefix: "new "},
	}
	for _, test := range tests {
		t.Run(test.kind+" "+strings.TrimSpace(test.secondPrefix), func(t *testing.T) {
			ctx := storetest.WithoutSync(t.Context())
			sources, out := adapterFirstPart(t, adapterKinds("old ")[test.kind])

			second := adapterKinds(test.secondPrefix)[test.kind]
			summary, err := pipeline.Build(ctx, sources, out, adapterOptions(second))
			ct.Must(t, err)
			if summary.Reused != test.wantReused {
				t.Errorf("%d parts were reused, want %d", summary.Reused, test.wantReused)
			}

			built, err := corpus.Open(ctx, out)
			ct.Must(t, err)
			var replies []string
			for _, record := range ct.Collect(t, built.Records(ctx, corpus.Selection{})) {
				replies = append(replies, record.Dialog[2].Utterance)
			}
			slices.Sort(replies)
			want := []string{test.secondPrefix + "eggs", test.secondPrefix + "milk"}
			if diff := cmp.Diff(want, replies); diff != "" {
				t.Errorf("the replies (-want +got):\n%s", diff)
			}
		})
	}
}

func TestAdapterConfigurationMustBeThePlans(t *testing.T) {
	for _, kind := range []string{"value", "pointer", "configured"} {
		t.Run(kind, func(t *testing.T) {
			_, out := adapterFirstPart(t, adapterKinds("old ")[kind])
			other := pipeline.StepOptions{Adapters: []adapters.Adapter{adapterKinds("new ")[kind]}}

			workErr := pipeline.Work(t.Context(), out, 1, other)
			_, commitErr := pipeline.Commit(t.Context(), out, other)

			for step, err := range map[string]error{"Work": workErr, "Commit": commitErr} {
				if !errors.Is(err, pipeline.ErrUsage) || !strings.Contains(err.Error(), "configur") {
					t.Errorf("%s gave %v, want a usage error about the configuration", step, err)
				}
			}
			if _, err := os.Stat(filepath.Join(out, "manifest.json")); err == nil {
				t.Error("a corpus was published")
			}
		})
	}
}

func TestAdapterWithAFunctionWorksInSteps(t *testing.T) {
	ctx := storetest.WithoutSync(t.Context())
	_, out := adapterFirstPart(t, adapterKinds("")["function"])
	steps := pipeline.StepOptions{Adapters: []adapters.Adapter{adapterKinds("")["function"]}}

	ct.Must(t, pipeline.Work(ctx, out, 1, steps))
	_, err := pipeline.Commit(ctx, out, steps)
	ct.Must(t, err)

	built, err := corpus.Open(ctx, out)
	ct.Must(t, err)
	if got := len(ct.Collect(t, built.Records(ctx, corpus.Selection{}))); got != 2 {
		t.Errorf("got %d records, want 2", got)
	}
}
