// Package publish replaces the content of an output folder, in such a way that a folder with a manifest is always
// complete.
//
// A job calls Claim, writes its files with Begin, BeginTable or Stage, and calls Finish. Until then the new files
// lie in the folder's work area, and the earlier output is untouched. Release or Leave gives the folder up.
package publish

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// The entries of the work area that this package owns.
const (
	lockName    = "lock"
	journalName = "journal.json"
	spoolName   = "spool"
	stagedName  = "new"
)

// Folder is an output folder that is being written.
type Folder struct {
	store store.Store
	name  string
	lock  io.Closer
	// created says that the folder did not exist before Claim.
	created bool
	// oldFiles are the files of the output that is being replaced.
	oldFiles []corpus.File
}

// Claim locks the folder for an output of the given kind, and finishes a commit that was interrupted there. It
// refuses a folder that holds one of the inputs, or anything but an earlier output of the same kind.
func Claim(ctx context.Context, s store.Store, name, kind string, inputs []string) (*Folder, error) {
	if name == "" {
		return nil, fault.Usagef("name the output folder, with -o")
	}
	f := &Folder{store: s, name: name}
	if err := f.checkInputsAreOutside(inputs); err != nil {
		return nil, err
	}
	if err := f.inspectBeforeLocking(ctx, kind); err != nil {
		return nil, err
	}

	lock, err := s.Lock(ctx, f.Work(lockName))
	if errors.Is(err, store.ErrLocked) {
		return nil, fault.Usagef("another babizoo is writing to %s", name)
	}
	if err != nil {
		return nil, err
	}
	f.lock = lock

	if err := f.resumeCommit(ctx); err != nil {
		f.Leave(ctx)
		return nil, err
	}
	if err := f.inspect(ctx, kind); err != nil {
		f.Leave(ctx)
		return nil, err
	}
	return f, nil
}

// Visit returns a folder without locking it, so that several processes can stage files in it at once. Another
// process claims the folder and commits them.
func Visit(s store.Store, name string) *Folder { return &Folder{store: s, name: name} }

func (f *Folder) checkInputsAreOutside(inputs []string) error {
	_, folder := f.store.Resolve(f.name)
	prefix := strings.TrimSuffix(folder, "/") + "/"
	for _, input := range inputs {
		_, target := f.store.Resolve(input)
		if strings.HasPrefix(target+"/", prefix) {
			return fault.Usagef("the output folder %s is, or holds, the input %s; choose another", f.name, input)
		}
	}
	return nil
}

// inspectBeforeLocking refuses a folder of the user's before a lock file is made in it. A folder with a work area
// passes: it may be in the middle of a commit, and so can be inspected only under the lock.
func (f *Folder) inspectBeforeLocking(ctx context.Context, kind string) error {
	hasWorkArea, err := f.exists(ctx, f.Work(""))
	if err != nil {
		return err
	}
	if hasWorkArea {
		return nil
	}
	return f.inspect(ctx, kind)
}

// inspect checks that the folder is missing, is empty, or holds an output of the given kind. It sets created and
// oldFiles.
func (f *Folder) inspect(ctx context.Context, kind string) error {
	info, err := f.store.Stat(ctx, f.name)
	if errors.Is(err, fs.ErrNotExist) {
		f.created = true
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Folder {
		return fault.Usagef("the output %s is a file, not a folder", f.name)
	}

	entries, err := f.store.List(ctx, f.name)
	if err != nil {
		return err
	}
	hasContent := slices.ContainsFunc(entries, func(entry store.Info) bool { return entry.Name != layout.WorkArea })
	if !hasContent {
		return nil
	}
	if !hasEntry(entries, layout.Manifest) {
		return fault.Usagef("the output folder %s is not empty, and is not an output of babizoo; choose another",
			f.name)
	}
	return f.readOldManifest(ctx, kind)
}

func (f *Folder) readOldManifest(ctx context.Context, kind string) error {
	old, err := corpus.Open(ctx, f.name)
	if finding := findings.As(err); finding != nil {
		return fault.Usagef("the output folder %s cannot be replaced: %s: %s", f.name, layout.Manifest, finding.Message)
	}
	if err != nil {
		return err
	}
	if old.Manifest.Kind != kind {
		return fault.Usagef("the output folder %s holds an output of the kind %q, "+
			"which one of the kind %q does not replace; choose another", f.name, old.Manifest.Kind, kind)
	}
	f.oldFiles = old.Manifest.Files
	return nil
}

func (f *Folder) exists(ctx context.Context, name string) (bool, error) {
	_, err := f.store.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, nil
}

// Work returns the full name of an entry of the work area, or for "" that of the work area itself.
func (f *Folder) Work(name string) string { return store.Join(f.name, layout.WorkArea, name) }

// Spool returns the folder for unpacked and decoded inputs, which no later run reuses.
func (f *Folder) Spool() string { return f.Work(spoolName) }

// Staged returns where a file of the output lies until the commit.
func (f *Folder) Staged(name string) string { return f.Work(stagedName + "/" + name) }

// published returns where a file of the output lies after the commit.
func (f *Folder) published(name string) string { return store.Join(f.name, name) }

// Release unlocks the folder and deletes the work area. It keeps the work area, apart from the spool, if keepWork
// is set or a commit is unfinished. Failures are ignored, since what is left behind does no harm.
func (f *Folder) Release(ctx context.Context, keepWork bool) {
	ctx = context.WithoutCancel(ctx)
	_ = f.store.DeleteAll(ctx, f.Spool())
	if !keepWork {
		f.clearWorkArea(ctx)
	}
	f.Leave(ctx)
}

// clearWorkArea deletes all in the work area but the lock, which keeps the next job out until the rest is gone. It
// deletes nothing if there may be a journal, because the next Claim needs the staged files to finish that commit.
func (f *Folder) clearWorkArea(ctx context.Context) {
	hasJournal, err := f.exists(ctx, f.Work(journalName))
	if err != nil || hasJournal {
		return
	}
	entries, _ := f.store.List(ctx, f.Work(""))
	for _, entry := range entries {
		if entry.Name != lockName {
			_ = f.store.DeleteAll(ctx, f.Work(entry.Name))
		}
	}
}

// Leave unlocks the folder and keeps all work, for other processes to go on with. It removes the work area if that
// is empty, and then the folder if Claim made it and it is empty too.
func (f *Folder) Leave(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	_ = f.store.Delete(ctx, f.Work(lockName))
	_ = f.lock.Close()
	_ = f.store.Delete(ctx, f.Work(""))
	if f.created {
		_ = f.store.Delete(ctx, f.name)
	}
}
