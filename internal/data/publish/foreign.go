package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// A foreign file lies at a path that a commit would delete or overwrite, and has neither the content that the old
// manifest lists nor that of the new. So it is the user's.

// findForeign returns the sorted paths of the foreign files. It goes by checksums, since times do not survive a copy.
func (f *Folder) findForeign(ctx context.Context, j journal) ([]string, error) {
	known := map[string][]corpus.File{}
	for _, file := range slices.Concat(j.Old, j.Manifest.Files) {
		known[file.Path] = append(known[file.Path], file)
	}
	paths := slices.Sorted(maps.Keys(known))
	isForeign, err := parallel.Map(ctx, store.Requests, paths, func(ctx context.Context, name string) (bool, error) {
		return f.isForeign(ctx, f.publishedName(name), known[name])
	})
	if err != nil {
		return nil, err
	}

	var foreign []string
	for i, name := range paths {
		if isForeign[i] {
			foreign = append(foreign, name)
		}
	}
	return foreign, nil
}

// isForeign reports whether there is something under the name that is none of the known files.
func (f *Folder) isForeign(ctx context.Context, name string, known []corpus.File) (bool, error) {
	info, err := f.store.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	hasKnownSize := slices.ContainsFunc(known, func(file corpus.File) bool { return file.Bytes == info.Size })
	if info.Folder || info.Special || !hasKnownSize {
		return true, nil
	}

	checksum, err := f.checksumOf(ctx, name)
	if err != nil {
		return false, err
	}
	return !slices.ContainsFunc(known, func(file corpus.File) bool { return file.SHA256 == checksum }), nil
}

// moveAside gives a foreign file a name that is free, in the same folder, and warns of it.
func (f *Folder) moveAside(ctx context.Context, name string) error {
	aside, err := f.freeName(ctx, name)
	if err != nil {
		return err
	}
	err = f.move(ctx, f.publishedName(name), aside)
	if errors.Is(err, fs.ErrNotExist) { // it was a folder in a bucket, which is in no object's way
		return nil
	}
	if err != nil {
		return err
	}
	f.warn(f.publishedName(name), "edited-file",
		"the file had been changed since babizoo wrote it, so it is kept as %s", path.Base(aside))
	return f.store.Sync(ctx, f.publishedName(path.Dir(name)))
}

func (f *Folder) freeName(ctx context.Context, name string) (string, error) {
	folder, base := path.Split(name)
	// pyarrow and Spark read every file in a folder of shards, whatever its extension, unless its name starts so.
	topFolder, _, _ := strings.Cut(folder, "/")
	if slices.Contains(layout.TableFolders(), topFolder) {
		base = "_" + base
	}

	first := f.publishedName(folder + base + layout.Edited)
	candidate := first
	for number := 2; ; number++ {
		isTaken, err := store.Exists(ctx, f.store, candidate)
		if err != nil || !isTaken {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s-%d", first, number)
	}
}
