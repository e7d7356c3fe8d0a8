package publish_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func TestAnEditedFileIsMovedAside(t *testing.T) {
	oldFiles := ct.Files{"card": "old", "gone": "old", "records/shard": "old"}
	newFiles := ct.Files{"card": "new", "records/shard": "new"}
	tests := []struct {
		name         string
		edits        ct.Files
		wantAside    ct.Files
		wantWarnings int
	}{
		{"no edit", nil, nil, 0},
		{"of another size", ct.Files{"card": "mine"}, ct.Files{"card.edited": "mine"}, 1},
		{"of the same size", ct.Files{"card": "odd"}, ct.Files{"card.edited": "odd"}, 1},
		{"that the new output lacks", ct.Files{"gone": "mine"}, ct.Files{"gone.edited": "mine"}, 1},
		{"among shards", ct.Files{"records/shard": "mine"}, ct.Files{"records/_shard.edited": "mine"}, 1},
		{"into just what is new", ct.Files{"card": "new"}, nil, 0},
		{
			"for the second time",
			ct.Files{"card": "second", "card.edited": "first"},
			ct.Files{"card.edited": "first", "card.edited-2": "second"},
			1,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ctx := testContext(t)
			before := published(t, oldFiles)
			maps.Copy(before, test.edits)
			folder := before.Write(t)

			f, err := claim(ctx, folder)
			ct.Must(t, err)
			ct.Must(t, publishFiles(ctx, f, newFiles))
			f.Release(ctx)

			want := published(t, newFiles)
			maps.Copy(want, test.wantAside)
			checkFolder(t, folder, want)
			if got := f.Warnings(); len(got) != test.wantWarnings {
				t.Errorf("got the warnings %v, want %d", got, test.wantWarnings)
			}
		})
	}
}

func TestACommitClearsTheProbesOfAKilledJob(t *testing.T) {
	ctx := testContext(t)
	oldFiles := ct.Files{"records/kept/a/shard": "old", "records/gone/a/shard": "old"}
	newFiles := ct.Files{"records/kept/a/shard": "new"}
	before := published(t, oldFiles)
	for _, folder := range []string{"", "records/", "records/kept/", "records/kept/a/", "records/gone/"} {
		before[folder+".babizoo-probe"] = ""
	}
	folder := before.Write(t)

	ct.Must(t, replace(ctx, folder, newFiles))
	checkFolder(t, folder, published(t, newFiles))
}

// otherDisk returns a new folder on another file system than that of t.TempDir, or skips the test.
func otherDisk(t *testing.T) string {
	t.Helper()
	folder, err := os.MkdirTemp("/dev/shm", "babizoo-test-") //nolint:usetesting // it must be on this disk
	if err != nil {
		t.Skip("there is no second file system")
	}
	t.Cleanup(func() { os.RemoveAll(folder) })

	probe := filepath.Join(t.TempDir(), "probe")
	ct.Must(t, os.WriteFile(probe, nil, 0o666))
	if os.Rename(probe, filepath.Join(folder, "probe")) == nil {
		t.Skip("there is no second file system")
	}
	return folder
}

func TestWhatIsInTheWayIsFoundBeforeTheOldOutputIsTouched(t *testing.T) {
	tests := []struct {
		name  string
		place func(t *testing.T, name string) error
		want  string
	}{
		{"a file", func(_ *testing.T, name string) error { return os.WriteFile(name, nil, 0o666) }, "is in the way"},
		{
			"a link to nothing",
			func(_ *testing.T, name string) error { return os.Symlink("none", name) },
			"is in the way",
		},
		{
			"a link to another disk",
			func(t *testing.T, name string) error { return os.Symlink(otherDisk(t), name) },
			"is on another disk",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			before := published(t, ct.Files{"a": "old"})
			folder := before.Write(t)
			obstacle := filepath.Join(folder, "stats")
			ct.Must(t, test.place(t, obstacle))

			err := replace(testContext(t), folder, ct.Files{"a": "new", "stats/deep/b": "new"})

			checkUsageError(t, err, obstacle+" "+test.want)
			ct.Must(t, os.Remove(obstacle))
			checkFolder(t, folder, before)
		})
	}
}

func TestReplacingACorpusSaysWhatIsGone(t *testing.T) {
	ctx := testContext(t)
	folder := t.TempDir()
	build := func(splits ...string) []string {
		f, err := claim(ctx, folder)
		ct.Must(t, err)
		defer f.Release(ctx)

		m := publish.NewManifest(layout.KindCorpus, nil)
		for _, split := range splits {
			names := strings.Split(split, "/")
			entry := corpus.File{
				Path: split, Kind: corpus.KindRecords, Dataset: names[0], Subset: names[1], Split: names[2],
			}
			entry, err = stage(ctx, f, entry, "rows")
			ct.Must(t, err)
			m.Files = append(m.Files, entry)
		}
		ct.Must(t, f.Finish(ctx, m, nil))

		var messages []string
		for _, warning := range f.Warnings() {
			messages = append(messages, warning.Message)
		}
		return messages
	}

	build("a/x/train")
	if got := build("a/x/train", "a/x/test", "a/y/train", "a/y/test", "b/x/train", "b/y/train"); got != nil {
		t.Errorf("a corpus that only grows got the warnings %q", got)
	}
	want := []string{"the earlier corpus is replaced, and these are gone with it: a/x/test, a/y, b; " +
		"to have them in one corpus, name all sources in one command"}
	if diff := cmp.Diff(want, build("a/x/train")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
