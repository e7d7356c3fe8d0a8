// Package publish replaces the content of an output folder so that a folder with a manifest is
// always whole. New files are staged in a work area inside the folder, and placed by Commit.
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
	"github.com/babizoo/babizoo/unified"
)

const (
	// WorkArea is the folder, inside the output, that holds all unfinished work.
	WorkArea     = ".babizoo"
	manifestName = "manifest.json"
	lockName     = "lock"
)

// Folder is an output folder that this process has claimed.
type Folder struct {
	store   store.Store
	name    string
	lock    io.Closer
	created bool
	old     []corpus.File // what the present manifest lists
}

// Claim takes the folder for an output of the given kind. It refuses a folder that holds an input, or
// anything but an earlier output of that kind, and it finishes a commit that was interrupted.
func Claim(ctx context.Context, s store.Store, name, kind string, inputs []string) (*Folder, error) {
	if name == "" {
		return nil, fault.Usagef("name the output folder, with -o")
	}
	_, target := s.Resolve(name)
	for _, input := range inputs {
		if _, inside := s.Resolve(input); strings.HasPrefix(inside+"/", strings.TrimSuffix(target, "/")+"/") {
			return nil, fault.Usagef("the output folder %s is, or holds, the input %s; choose another", name, input)
		}
	}
	f := &Folder{store: s, name: name}
	// Look before leaving a lock in someone's folder. One with a work area may be in mid-commit.
	if ours, err := f.exists(ctx, f.Work("")); err != nil {
		return nil, err
	} else if !ours {
		if err := f.inspect(ctx, kind); err != nil {
			return nil, err
		}
	}
	var err error
	if f.lock, err = s.Lock(ctx, f.Work(lockName)); errors.Is(err, store.ErrLocked) {
		return nil, fault.Usagef("another babizoo is writing to %s", name)
	} else if err != nil {
		return nil, err
	}
	if err = f.resume(ctx); err == nil {
		err = f.inspect(ctx, kind)
	}
	if err != nil {
		f.Leave(ctx)
		return nil, err
	}
	return f, nil
}

// Visit returns a folder that another process has claimed or will, for staging files beside others who do.
func Visit(s store.Store, name string) *Folder { return &Folder{store: s, name: name} }

func (f *Folder) exists(ctx context.Context, name string) (bool, error) {
	_, err := f.store.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (f *Folder) inspect(ctx context.Context, kind string) error {
	info, err := f.store.Stat(ctx, f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.created = true
		return nil
	case err != nil:
		return err
	case !info.Folder:
		return fault.Usagef("the output %s is a file, not a folder", f.name)
	}
	entries, err := f.store.List(ctx, f.name)
	if err != nil || !slices.ContainsFunc(entries, func(entry store.Info) bool { return entry.Name != WorkArea }) {
		return err
	}
	if !slices.ContainsFunc(entries, func(entry store.Info) bool { return entry.Name == manifestName }) {
		return fault.Usagef("the output folder %s is not empty, and is not an output of babizoo; choose another", f.name)
	}
	earlier, err := corpus.Open(ctx, f.name)
	if finding, ok := errors.AsType[*unified.Finding](err); ok {
		return fault.Usagef("the output folder %s cannot be replaced: %s: %s", f.name, manifestName, finding.Message)
	} else if err != nil {
		return err
	}
	if earlier.Manifest.Kind != kind {
		return fault.Usagef("the output folder %s holds an output of the kind %q, which one of the kind %q does not replace; choose another",
			f.name, earlier.Manifest.Kind, kind)
	}
	f.old = earlier.Manifest.Files
	return nil
}

// Work returns a name in the work area.
func (f *Folder) Work(name string) string { return store.Join(f.name, WorkArea, name) }

// Spool returns the folder for unpacked and decoded inputs, which no later run reuses.
func (f *Folder) Spool() string { return f.Work("spool") }

// Staged returns where a file lies until the commit.
func (f *Folder) Staged(name string) string { return f.Work("new/" + name) }

func (f *Folder) journal() string { return f.Work("journal.json") }

// Release gives the folder up. It keeps the work area for the next run if asked to, or if that holds an
// unfinished commit; and it removes the folder if Claim made it and it stayed empty. What it fails to remove
// does no harm.
func (f *Folder) Release(ctx context.Context, keepWork bool) {
	ctx = context.WithoutCancel(ctx)
	_ = f.store.DeleteAll(ctx, f.Spool())
	if unfinished, err := f.exists(ctx, f.journal()); !keepWork && !unfinished && err == nil {
		entries, _ := f.store.List(ctx, f.Work(""))
		for _, entry := range entries {
			if entry.Name != lockName { // which keeps the next build out until all else is gone
				_ = f.store.DeleteAll(ctx, f.Work(entry.Name))
			}
		}
	}
	f.Leave(ctx)
}

// Leave gives the folder up with all of its work area, for other processes to go on with.
func (f *Folder) Leave(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	_ = f.store.Delete(ctx, f.Work(lockName))
	_ = f.lock.Close()
	_ = f.store.Delete(ctx, f.Work(""))
	if f.created {
		_ = f.store.Delete(ctx, f.name)
	}
}
