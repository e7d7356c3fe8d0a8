package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"syscall"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
)

// This file has what a commit does before it touches the old output: all that can fail, as far as that can be known.

// checkFolders makes sure that files can be moved from the work area into every folder that the commit changes.
// Checking a folder also clears it of a probe that a killed job has left there.
func (f *Folder) checkFolders(ctx context.Context, j journal) error {
	for _, folder := range foldersAbove(pathsOf(slices.Concat(j.Old, j.Manifest.Files))) {
		if err := f.store.CheckMove(ctx, f.area.control, f.publishedName(folder)); err != nil {
			return explainMove(err)
		}
	}
	return nil
}

// explainMove returns a usage error if it is something of the user's that makes a move fail.
func explainMove(err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	switch {
	case ok && errors.Is(err, syscall.EXDEV):
		return fault.Usagef("%s is on another disk than the rest of the output, so files cannot be moved there; "+
			"put the whole output on that disk", failure.Path)
	case ok && (errors.Is(err, syscall.ENOTDIR) || errors.Is(err, fs.ErrNotExist)): // a file, or a link to nothing
		return inTheWay(failure.Path)
	}
	return err
}

func inTheWay(name string) error {
	return fault.Usagef("%s is in the way, and is not a file that babizoo wrote; "+
		"move it, or choose another output folder", name)
}

// checkNothingIsInTheWay returns a usage error for a foreign file that was never part of the output.
func (f *Folder) checkNothingIsInTheWay(foreign []string) error {
	wasOurs := map[string]bool{}
	for _, file := range f.old.Files {
		wasOurs[file.Path] = true
	}
	for _, name := range foreign {
		if !wasOurs[name] {
			return inTheWay(f.publishedName(name))
		}
	}
	return nil
}

// gatherStaged makes sure that every file is at hand on the output's disk, and returns the Staged of the journal.
func (f *Folder) gatherStaged(ctx context.Context, files []corpus.File) (map[string]string, error) {
	names, err := parallel.Map(ctx, store.Requests, files, f.gather)
	if err != nil {
		return nil, err
	}
	staged := map[string]string{}
	for i, name := range names {
		if name != "" {
			staged[files[i].Path] = name
		}
	}
	return staged, nil
}

// gather returns where a file lies in the work area's control folder, or "" if it is published already.
func (f *Folder) gather(ctx context.Context, file corpus.File) (string, error) {
	name := f.stagedName(file.Path)
	if name == "" {
		return "", f.checkIsPublished(ctx, file)
	}

	info, err := f.store.Stat(ctx, f.area.inBulk(name))
	isLost := errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size != file.Bytes)
	if isLost {
		return "", fmt.Errorf("%s %w", file.Path, errStagedFileLost)
	}
	if err != nil || f.area.bulk == f.area.control {
		return name, err
	}
	return f.copyFromWorkDir(ctx, file, name)
}

// copyFromWorkDir copies a staged file to the output's disk. The original stays, for its receipt, until the commit
// is done.
func (f *Folder) copyFromWorkDir(ctx context.Context, file corpus.File, name string) (string, error) {
	const durable = true
	copyName := f.ownName(file.Path)
	err := store.Put(ctx, f.store, f.area.inControl(copyName), durable, func(out io.Writer) error {
		checksum := NewChecksum()
		if err := store.CopyTo(ctx, f.store, io.MultiWriter(out, checksum), f.area.inBulk(name)); err != nil {
			return err
		}
		if checksum.Hex() != file.SHA256 {
			return fmt.Errorf("%s %w", file.Path, errStagedFileLost)
		}
		return nil
	})
	return copyName, err
}
