package publish

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
)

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
	err := each(ctx, m.Files, func(ctx context.Context, file corpus.File) error {
		if listed[file.Path] {
			return nil
		}
		name := store.Join(f.name, file.Path)
		inTheWay, err := f.exists(ctx, name)
		if inTheWay {
			return fault.Usagef("%s is in the way, and is not a file that babizoo wrote; move it, or choose another output folder", name)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, file := range m.Files {
		delete(listed, file.Path)
	}
	j := journal{Manifest: m, Stale: slices.Sorted(maps.Keys(listed))}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.Staged(""), m.Files); err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.journal(), text); err != nil {
		return err
	}
	return f.carryOut(context.WithoutCancel(ctx), j)
}

func each[T any](ctx context.Context, items []T, step func(context.Context, T) error) error {
	return parallel.Each(ctx, store.Requests, items, step)
}

// syncFolders syncs root, and the folders between it and the files.
func (f *Folder) syncFolders(ctx context.Context, root string, files []corpus.File) error {
	folders := map[string]bool{".": true}
	for _, file := range files {
		for folder := path.Dir(file.Path); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for folder := range folders {
		if err := f.store.Sync(ctx, store.Join(root, folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// resume finishes an interrupted commit, if there is one.
func (f *Folder) resume(ctx context.Context) error {
	text, err := store.ReadFile(ctx, f.store, f.journal())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var j journal
	if json.Unmarshal(text, &j) != nil || j.Manifest == nil ||
		slices.ContainsFunc(j.Manifest.Files, func(file corpus.File) bool { return !fs.ValidPath(file.Path) }) {
		return fault.Usagef("%s is damaged; remove the output folder, or choose another", f.journal())
	}
	if err := f.carryOut(ctx, j); !errors.Is(err, errLost) {
		return err
	}
	// Neither output can be made whole, so the folder starts anew.
	for _, file := range j.Manifest.Files {
		if err := f.remove(ctx, file.Path); err != nil {
			return err
		}
	}
	return f.store.Delete(ctx, f.journal())
}

var errLost = errors.New("is gone from the work area; run the command again")

// remove deletes a file of the output, and the folders that it leaves empty.
func (f *Folder) remove(ctx context.Context, name string) error {
	for ; name != "." && fs.ValidPath(name); name = path.Dir(name) {
		if err := f.store.Delete(ctx, store.Join(f.name, name)); err != nil {
			return err
		}
	}
	return nil
}

// carryOut does what the journal says. Each step may have been done before, and each is durable before
// the next depends on it.
func (f *Folder) carryOut(ctx context.Context, j journal) error {
	if err := f.store.Sync(ctx, f.Work("")); err != nil {
		return err
	}
	if err := f.remove(ctx, manifestName); err != nil {
		return err
	}
	if err := f.store.Sync(ctx, f.name); err != nil {
		return err
	}
	if err := each(ctx, j.Stale, f.remove); err != nil {
		return err
	}
	if err := each(ctx, j.Manifest.Files, f.place); err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.name, j.Manifest.Files); err != nil {
		return err
	}
	text, err := json.MarshalIndent(j.Manifest, "", "  ")
	if err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.Staged(manifestName), append(text, '\n')); err != nil {
		return err
	}
	if err := f.store.Move(ctx, f.Staged(manifestName), store.Join(f.name, manifestName)); err != nil {
		return err
	}
	if err := f.store.Sync(ctx, f.name); err != nil {
		return err
	}
	return f.store.Delete(ctx, f.journal())
}

func (f *Folder) place(ctx context.Context, file corpus.File) error {
	name := store.Join(f.name, file.Path)
	if err := f.store.Move(ctx, f.Staged(file.Path), name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	placed, err := f.matches(ctx, name, file)
	if err == nil && !placed {
		err = fmt.Errorf("%s %w", file.Path, errLost)
	}
	return err
}
