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
	"github.com/babizoo/babizoo/internal/data/layout"
)

// journal describes a commit. It is saved before the old output is touched, so that the next Claim can finish a
// commit that was interrupted.
type journal struct {
	Manifest *corpus.Manifest `json:"manifest"`
	// Stale lists the files of the old output that the new one does not have.
	Stale []string `json:"stale"`
}

// errStagedFileLost ends the message for a file that is neither staged nor published.
var errStagedFileLost = errors.New("is gone from the work area; run the command again")

// commit publishes the staged files that the manifest lists, and then the manifest.
func (f *Folder) commit(ctx context.Context, m *corpus.Manifest) error {
	if err := f.checkNothingIsInTheWay(ctx, m.Files); err != nil {
		return err
	}

	j := journal{Manifest: m, Stale: f.stalePaths(m.Files)}
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.Staged(""), m.Files); err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.Work(journalName), text); err != nil {
		return err
	}

	// Stopping from here on would leave the folder without a manifest, so a cancellation is ignored.
	return f.applyJournal(context.WithoutCancel(ctx), j)
}

// checkNothingIsInTheWay returns a usage error if a new file would replace one that the old manifest does not list.
func (f *Folder) checkNothingIsInTheWay(ctx context.Context, files []corpus.File) error {
	ours := pathSet(f.oldFiles)
	return parallel.Each(ctx, store.Requests, files, func(ctx context.Context, file corpus.File) error {
		if ours[file.Path] {
			return nil
		}
		name := f.published(file.Path)
		exists, err := f.exists(ctx, name)
		if err != nil {
			return err
		}
		if exists {
			return fault.Usagef("%s is in the way, and is not a file that babizoo wrote; "+
				"move it, or choose another output folder", name)
		}
		return nil
	})
}

// stalePaths returns the sorted paths of the old files that are not among the new ones.
func (f *Folder) stalePaths(newFiles []corpus.File) []string {
	stale := pathSet(f.oldFiles)
	for _, file := range newFiles {
		delete(stale, file.Path)
	}
	return slices.Sorted(maps.Keys(stale))
}

func pathSet(files []corpus.File) map[string]bool {
	paths := map[string]bool{}
	for _, file := range files {
		paths[file.Path] = true
	}
	return paths
}

// resumeCommit finishes an interrupted commit, if there is one.
func (f *Folder) resumeCommit(ctx context.Context) error {
	text, err := store.ReadFile(ctx, f.store, f.Work(journalName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	j, ok := decodeJournal(text)
	if !ok {
		return fault.Usagef("%s is damaged; remove the output folder, or choose another", f.Work(journalName))
	}

	err = f.applyJournal(ctx, j)
	if errors.Is(err, errStagedFileLost) {
		return f.abandonCommit(ctx, j)
	}
	return err
}

// decodeJournal reports false for a damaged journal, and for one whose manifest names a file outside the folder.
func decodeJournal(text []byte) (journal, bool) {
	var j journal
	if err := json.Unmarshal(text, &j); err != nil || j.Manifest == nil {
		return journal{}, false
	}
	for _, file := range j.Manifest.Files {
		if !fs.ValidPath(file.Path) {
			return journal{}, false
		}
	}
	return j, true
}

// abandonCommit deletes what a commit has published so far. It is for a commit that has lost a staged file: the
// old output is gone and the new one cannot be completed, so the folder starts empty again.
func (f *Folder) abandonCommit(ctx context.Context, j journal) error {
	for _, file := range j.Manifest.Files {
		if err := f.remove(ctx, file.Path); err != nil {
			return err
		}
	}
	return f.store.Delete(ctx, f.Work(journalName))
}

// applyJournal replaces the old output with the new one. Every step can be repeated safely, and each is synced
// before the next depends on it, so a loss of power at any point leaves a commit that can be resumed.
func (f *Folder) applyJournal(ctx context.Context, j journal) error {
	if err := f.store.Sync(ctx, f.Work("")); err != nil { // This makes the journal's name durable.
		return err
	}
	if err := f.removeOldOutput(ctx, j.Stale); err != nil {
		return err
	}
	if err := parallel.Each(ctx, store.Requests, j.Manifest.Files, f.publishFile); err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.name, j.Manifest.Files); err != nil {
		return err
	}
	if err := f.publishManifest(ctx, j.Manifest); err != nil {
		return err
	}
	return f.store.Delete(ctx, f.Work(journalName))
}

// removeOldOutput deletes the manifest first, so that it never lists a file that is gone or replaced.
func (f *Folder) removeOldOutput(ctx context.Context, stale []string) error {
	if err := f.remove(ctx, layout.Manifest); err != nil {
		return err
	}
	if err := f.store.Sync(ctx, f.name); err != nil {
		return err
	}
	return parallel.Each(ctx, store.Requests, stale, f.remove)
}

// remove deletes a file of the output, and the folders that this leaves empty. It ignores a name that leads
// outside the output folder.
func (f *Folder) remove(ctx context.Context, name string) error {
	if !fs.ValidPath(name) {
		return nil
	}
	for ; name != "."; name = path.Dir(name) {
		if err := f.store.Delete(ctx, f.published(name)); err != nil {
			return err
		}
	}
	return nil
}

// publishFile moves a staged file into place. One that is no longer staged must be there already.
func (f *Folder) publishFile(ctx context.Context, file corpus.File) error {
	err := f.store.Move(ctx, f.Staged(file.Path), f.published(file.Path))
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	isPublished, err := f.hasChecksum(ctx, f.published(file.Path), file.SHA256)
	if err != nil {
		return err
	}
	if !isPublished {
		return fmt.Errorf("%s %w", file.Path, errStagedFileLost)
	}
	return nil
}

// publishManifest writes the manifest in the work area and moves it, so that a crash leaves no temporary file
// among the user's.
func (f *Folder) publishManifest(ctx context.Context, m *corpus.Manifest) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if err := store.WriteFile(ctx, f.store, f.Staged(layout.Manifest), append(text, '\n')); err != nil {
		return err
	}
	if err := f.store.Move(ctx, f.Staged(layout.Manifest), f.published(layout.Manifest)); err != nil {
		return err
	}
	return f.store.Sync(ctx, f.name)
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
		err := f.store.Sync(ctx, store.Join(root, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
