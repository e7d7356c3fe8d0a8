// Package publish replaces the content of an output folder so that a folder with a manifest is
// always whole. New files are staged in a work area inside the folder, and placed by Commit.
package publish

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/fault"
	"github.com/babizoo/babizoo/internal/store"
	"github.com/babizoo/babizoo/unified"
)

const (
	// WorkArea is the folder, inside the output, that holds all unfinished work.
	WorkArea     = ".babizoo"
	manifestName = "manifest.json"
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
	if !f.exists(ctx, f.journal()) { // look before leaving a lock in someone's folder
		if err := f.inspect(ctx, kind); err != nil {
			return nil, err
		}
	}
	var err error
	if f.lock, err = s.Lock(ctx, f.Work("lock")); errors.Is(err, store.ErrLocked) {
		return nil, fault.Usagef("another babizoo is writing to %s", name)
	} else if err != nil {
		return nil, err
	}
	for _, step := range []func() error{
		func() error { return f.replay(ctx) },
		func() error { return f.inspect(ctx, kind) },
		func() error { return s.DeleteAll(ctx, f.staged("")) },
	} {
		if err := step(); err != nil {
			f.Release(ctx)
			return nil, err
		}
	}
	return f, nil
}

func (f *Folder) exists(ctx context.Context, name string) bool {
	_, err := f.store.Stat(ctx, name)
	return !errors.Is(err, fs.ErrNotExist)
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
	if !f.exists(ctx, path.Join(f.name, manifestName)) {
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
func (f *Folder) Work(name string) string { return path.Join(f.name, WorkArea, name) }

func (f *Folder) staged(name string) string { return f.Work("new/" + name) }
func (f *Folder) journal() string           { return f.Work("journal.json") }

// journal is all that it takes to finish a commit.
type journal struct {
	Manifest *corpus.Manifest `json:"manifest"`
	Stale    []string         `json:"stale"`
}

// Commit publishes the staged files that the manifest lists, and then the manifest.
func (f *Folder) Commit(ctx context.Context, m *corpus.Manifest) error {
	listed := map[string]bool{}
	for _, file := range f.old {
		listed[file.Path] = true
	}
	for _, file := range m.Files {
		if name := path.Join(f.name, file.Path); !listed[file.Path] && f.exists(ctx, name) {
			return fault.Usagef("%s is in the way, and is not a file that babizoo wrote; move it, or choose another output folder", name)
		}
		delete(listed, file.Path)
	}
	j := journal{Manifest: m}
	for stale := range listed {
		j.Stale = append(j.Stale, stale)
	}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.journal(), text); err != nil {
		return err
	}
	return f.replay(context.WithoutCancel(ctx))
}

// replay carries out the journal, if there is one. Each step may have been done before.
func (f *Folder) replay(ctx context.Context) error {
	text, err := store.ReadFile(ctx, f.store, f.journal())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var j journal
	if err == nil {
		err = json.Unmarshal(text, &j)
	}
	if err != nil {
		return err
	}
	for _, stale := range append([]string{manifestName}, j.Stale...) {
		for name := stale; name != "." && fs.ValidPath(name); name = path.Dir(name) { // and the folders that it leaves empty
			if err := f.store.Delete(ctx, path.Join(f.name, name)); err != nil {
				return err
			}
		}
	}
	for _, file := range j.Manifest.Files {
		if f.exists(ctx, f.staged(file.Path)) {
			if err := f.store.Move(ctx, f.staged(file.Path), path.Join(f.name, file.Path)); err != nil {
				return err
			}
		}
	}
	if text, err = json.MarshalIndent(j.Manifest, "", "  "); err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.staged(manifestName), append(text, '\n')); err != nil {
		return err
	}
	if err := f.store.Move(ctx, f.staged(manifestName), path.Join(f.name, manifestName)); err != nil {
		return err
	}
	return f.store.Delete(ctx, f.journal())
}

// Release gives the folder up. It removes the work area, unless that holds an unfinished commit, and
// the folder itself if Claim made it and it stayed empty. What it fails to remove does no harm.
func (f *Folder) Release(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	if !f.exists(ctx, f.journal()) {
		_ = f.store.DeleteAll(ctx, f.Work(""))
	}
	_ = f.lock.Close()
	if f.created {
		_ = f.store.Delete(ctx, f.name)
	}
}
