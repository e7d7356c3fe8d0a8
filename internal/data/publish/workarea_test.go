package publish_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// work claims a folder, and makes one file of each kind in its work area.
func work(t *testing.T, folder, part string) *publish.Folder {
	t.Helper()
	ctx := testContext(t)
	f, err := claim(ctx, folder)
	ct.Must(t, err)
	_, err = stage(ctx, f.ForPart(part), corpus.File{Path: "a"}, "staged")
	ct.Must(t, err)
	_, err = stage(ctx, f, corpus.File{Path: "b"}, "staged")
	ct.Must(t, err)
	ct.Must(t, store.WriteFile(ctx, store.Any(), f.Spool()+"/copy", []byte("spooled")))
	return f
}

func TestWhatIsLeftOfTheWork(t *testing.T) {
	ctx := testContext(t)
	parent := t.TempDir()
	out := filepath.Join(parent, "out")

	work(t, out, "1").Release(ctx)
	checkMissing(t, out)

	work(t, out, "1").Leave(ctx)
	checkFolder(t, parent, ct.Files{"out/.babizoo/parts/a.1": "staged"})

	// A job that fails deletes none of the work that it found.
	work(t, out, "2").Release(ctx)
	checkFolder(t, parent, ct.Files{"out/.babizoo/parts/a.1": "staged", "out/.babizoo/parts/a.2": "staged"})

	ct.Must(t, replace(ctx, out, ct.Files{"a": "new"}))
	checkMissing(t, filepath.Join(out, layout.WorkArea))
}

// usersFiles have the names of a work area's entries.
var usersFiles = ct.Files{"mine": "x", "lock": "x", "plan": "x", "journal.json": "x", "new/a": "x", "spool/1": "x"}

func TestAWorkAreaElsewhereLeavesTheUsersFilesAlone(t *testing.T) {
	files := ct.Files{"a": "new", "b/c": "new"}
	disks := map[string]func(*testing.T) string{"the same disk": (*testing.T).TempDir, "another disk": otherDisk}
	for diskName, newFolder := range disks {
		for _, way := range []string{"--work-dir", "a link"} {
			t.Run(way+" to "+diskName, func(t *testing.T) {
				ctx := testContext(t)
				scratch := newFolder(t)
				ct.Must(t, os.CopyFS(scratch, os.DirFS(usersFiles.Write(t))))
				target := publish.Target{Name: t.TempDir(), Kind: layout.KindCorpus}
				link := filepath.Join(target.Name, layout.WorkArea)
				if way == "a link" {
					ct.Must(t, os.Symlink(scratch, link))
				} else {
					target.WorkDir = scratch
				}

				f, err := publish.Claim(ctx, target)
				ct.Must(t, err)
				_, err = stage(ctx, f, corpus.File{Path: "a"}, "new")
				ct.Must(t, err)
				if got := len(ct.Load(t, os.DirFS(scratch))); got != len(usersFiles)+1 {
					t.Errorf("the folder has %d files, want the user's and the staged one", got)
				}
				ct.Must(t, publishFiles(ctx, f, files))
				f.Release(ctx)

				checkFolder(t, scratch, usersFiles)
				if way == "a link" {
					ct.Must(t, os.Remove(link))
				}
				checkFolder(t, target.Name, published(t, files))
			})
		}
	}
}

func TestAUsersFileInTheWorkAreaStays(t *testing.T) {
	mine := ct.Files{".babizoo/notes.txt": "mine"}
	folder := mine.Write(t)
	ct.Must(t, replace(testContext(t), folder, ct.Files{"a": "new"}))

	want := published(t, ct.Files{"a": "new"})
	maps.Copy(want, mine)
	checkFolder(t, folder, want)
}

func TestAWorkDirInsideTheOutputIsRefused(t *testing.T) {
	out := t.TempDir()
	_, err := publish.Claim(testContext(t), publish.Target{Name: out, WorkDir: filepath.Join(out, "work")})
	checkUsageError(t, err, "lies in the output folder")
}

// fakeLocks is a store whose locks are the given one.
type fakeLocks struct {
	store.Store
	lock *fakeLock
}

func (s fakeLocks) Lock(context.Context, string) (store.Lock, error) { return s.lock, nil }

type fakeLock struct {
	lost     error
	weakness string
}

func (l *fakeLock) Check(context.Context) error { return l.lost }
func (l *fakeLock) Weakness() string            { return l.weakness }
func (l *fakeLock) Close() error                { return nil }

func TestAJobThatHasLostItsLeaseChangesNothing(t *testing.T) {
	lock := new(fakeLock)
	ctx := store.Override(t.Context(), fakeLocks{Store: store.Local(), lock: lock})
	folder := published(t, ct.Files{"a": "old"}).Write(t)
	f, err := claim(ctx, folder)
	ct.Must(t, err)
	entry, err := stage(ctx, f, corpus.File{Path: "a"}, "new")
	ct.Must(t, err)
	before := ct.Load(t, os.DirFS(folder))

	lock.lost = errors.New("taken over")
	m := publish.NewManifest(layout.KindCorpus, nil)
	m.Files = []corpus.File{entry}
	if err := f.Finish(ctx, m, nil); !errors.Is(err, lock.lost) {
		t.Errorf("got %v, want the loss of the lease", err)
	}
	f.Release(ctx)
	checkFolder(t, folder, before)
}

func TestAWeakLockIsAWarning(t *testing.T) {
	ctx := store.Override(t.Context(), fakeLocks{Store: store.Local(), lock: &fakeLock{weakness: "it is weak"}})
	f, err := claim(ctx, t.TempDir())
	ct.Must(t, err)
	defer f.Release(ctx)
	if got := f.Warnings(); len(got) != 1 || got[0].Rule != "no-lock" {
		t.Errorf("got %v, want the warning no-lock", got)
	}
}
