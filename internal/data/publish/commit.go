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
	// Old lists the files of the output that is being replaced.
	Old []corpus.File `json:"old"`
	// Staged says for each path of the manifest where its file lies, relative to the journal. It leaves out those
	// that an earlier commit has published.
	Staged map[string]string `json:"staged"`
}

// errStagedFileLost ends the message for a file that is neither staged nor published.
var errStagedFileLost = errors.New("is gone from the work area; run the command again")

// commit publishes the staged files that the manifest lists, and then the manifest.
func (f *Folder) commit(ctx context.Context, m *corpus.Manifest) error {
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	if _, err := encodeManifest(m); err != nil {
		return err
	}
	j := journal{Manifest: m, Old: f.old.Files}
	if err := f.checkFolders(ctx, j); err != nil {
		return err
	}
	var err error
	j.Staged, err = f.gatherStaged(ctx, m.Files)
	if err != nil {
		return err
	}
	// This comes last, so that a file has little time to be edited unseen.
	foreign, err := f.findForeign(ctx, j)
	if err != nil {
		return err
	}
	if err := f.checkNothingIsInTheWay(foreign); err != nil {
		return err
	}

	if err := f.saveJournal(ctx, j); err != nil {
		return err
	}
	// Stopping from here on would leave the folder without a manifest, so a cancellation is ignored.
	return f.applyJournal(context.WithoutCancel(ctx), j, foreign)
}

func (f *Folder) saveJournal(ctx context.Context, j journal) error {
	text, err := json.Marshal(j)
	if err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.area.control, slices.Collect(maps.Values(j.Staged))); err != nil {
		return err
	}
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	return store.WriteFile(ctx, f.store, f.area.inControl(journalName), text)
}

// resumeCommit finishes an interrupted commit, if there is one. It reports whether that had to be abandoned.
func (f *Folder) resumeCommit(ctx context.Context) (wasAbandoned bool, err error) {
	name := f.area.inControl(journalName)
	text, err := store.ReadFile(ctx, f.store, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	j, ok := decodeJournal(text)
	if !ok {
		return false, fault.Usagef("%s is damaged; remove the output folder, or choose another", name)
	}

	// Files may have been edited since the interruption.
	foreign, err := f.findForeign(ctx, j)
	if err != nil {
		return false, err
	}
	err = f.applyJournal(ctx, j, foreign)
	if errors.Is(err, errStagedFileLost) {
		return true, f.abandonCommit(ctx, j)
	}
	return false, err
}

// decodeJournal reports false for a damaged journal, and for one that names a file outside the folder.
func decodeJournal(text []byte) (journal, bool) {
	var j journal
	if err := json.Unmarshal(text, &j); err != nil || j.Manifest == nil {
		return journal{}, false
	}
	names := slices.Concat(pathsOf(j.Manifest.Files), pathsOf(j.Old), slices.Collect(maps.Values(j.Staged)))
	for _, name := range names {
		if !fs.ValidPath(name) || name == "." {
			return journal{}, false
		}
	}
	return j, true
}

func pathsOf(files []corpus.File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// abandonCommit deletes what a commit has published so far. It is for a commit that has lost a staged file: the
// old output is gone and the new one cannot be completed, so the folder starts empty again.
func (f *Folder) abandonCommit(ctx context.Context, j journal) error {
	for _, file := range j.Manifest.Files {
		if err := f.remove(ctx, file.Path); err != nil {
			return err
		}
	}
	return f.store.Delete(ctx, f.area.inControl(journalName))
}

// applyJournal replaces the old output with the new one, and moves the foreign files aside. Every step can be repeated
// safely, and each is synced before the next depends on it, so a loss of power at any point leaves a commit that can
// be resumed.
func (f *Folder) applyJournal(ctx context.Context, j journal, foreign []string) error {
	if err := f.store.Sync(ctx, f.area.control); err != nil { // This makes the journal's name durable.
		return err
	}
	if err := f.removeOldOutput(ctx, j, foreign); err != nil {
		return err
	}
	err := parallel.Each(ctx, store.Requests, j.Manifest.Files, func(ctx context.Context, file corpus.File) error {
		return f.publishFile(ctx, file, j.Staged[file.Path])
	})
	if err != nil {
		return err
	}
	if err := f.syncFolders(ctx, f.name, pathsOf(j.Manifest.Files)); err != nil {
		return err
	}
	if err := f.publishManifest(ctx, j.Manifest); err != nil {
		return err
	}
	return f.store.Delete(ctx, f.area.inControl(journalName))
}

// removeOldOutput deletes the manifest first, so that it never lists a file that is gone or replaced.
func (f *Folder) removeOldOutput(ctx context.Context, j journal, foreign []string) error {
	if err := f.remove(ctx, layout.Manifest); err != nil {
		return err
	}
	if err := f.store.Sync(ctx, f.name); err != nil {
		return err
	}
	for _, name := range foreign {
		if err := f.moveAside(ctx, name); err != nil {
			return err
		}
	}

	isNew := map[string]bool{}
	for _, file := range j.Manifest.Files {
		isNew[file.Path] = true
	}
	stale := slices.DeleteFunc(pathsOf(j.Old), func(name string) bool { return isNew[name] })
	return parallel.Each(ctx, store.Requests, stale, f.remove)
}

// remove deletes a file of the output, and the folders that this leaves empty.
func (f *Folder) remove(ctx context.Context, name string) error {
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	if err := f.store.Delete(ctx, f.publishedName(name)); err != nil {
		return err
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if err := f.store.DeleteIfEmpty(ctx, f.publishedName(folder)); err != nil {
			return err
		}
	}
	return nil
}

// publishFile moves a staged file into place. If there is no staged copy, as after an interrupted commit has moved it,
// the file must be in place already.
func (f *Folder) publishFile(ctx context.Context, file corpus.File, staged string) error {
	if staged != "" {
		err := f.move(ctx, f.area.inControl(staged), f.publishedName(file.Path))
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return f.checkIsPublished(ctx, file)
}

func (f *Folder) checkIsPublished(ctx context.Context, file corpus.File) error {
	isPublished, err := f.hasChecksum(ctx, f.publishedName(file.Path), file.SHA256)
	if err != nil || isPublished {
		return err
	}
	return fmt.Errorf("%s %w", file.Path, errStagedFileLost)
}

// move moves a file, unless the folder has passed to another job.
func (f *Folder) move(ctx context.Context, from, to string) error {
	if err := f.lock.Check(ctx); err != nil {
		return err
	}
	return f.store.Move(ctx, from, to)
}

// publishManifest writes the manifest in the work area and moves it, so that a crash leaves no temporary file
// among the user's.
func (f *Folder) publishManifest(ctx context.Context, m *corpus.Manifest) error {
	text, err := encodeManifest(m)
	if err != nil {
		return err
	}
	staged := f.area.inControl(f.ownName(layout.Manifest))
	if err := store.WriteFile(ctx, f.store, staged, text); err != nil {
		return err
	}
	if err := f.move(ctx, staged, f.publishedName(layout.Manifest)); err != nil {
		return err
	}
	return f.store.Sync(ctx, f.name)
}

// encodeManifest refuses a manifest that no command could read.
func encodeManifest(m *corpus.Manifest) ([]byte, error) {
	text, err := json.MarshalIndent(m, "", "  ")
	if len(text) >= layout.MaxManifestMiB<<20 {
		return nil, fault.Usagef("the manifest would be larger than the limit of %d MiB, "+
			"with its %d inputs and %d files; join small files, or make several outputs",
			layout.MaxManifestMiB, len(m.Inputs), len(m.Files))
	}
	return append(text, '\n'), err
}

// syncFolders syncs root, and the folders between it and the named files.
func (f *Folder) syncFolders(ctx context.Context, root string, files []string) error {
	return parallel.Each(ctx, store.Requests, foldersAbove(files), func(ctx context.Context, folder string) error {
		err := f.store.Sync(ctx, store.Join(root, folder))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

// foldersAbove returns "." and every folder on the way from it to one of the files, sorted.
func foldersAbove(files []string) []string {
	folders := map[string]bool{".": true}
	for _, file := range files {
		for folder := path.Dir(file); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}
