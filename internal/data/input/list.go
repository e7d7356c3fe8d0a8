package input

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// Stdin is the name by which the user means standard input.
const Stdin = "-"

// StdinName is the Name of standard input as a File.
const StdinName = "stdin"

// List returns the files in the named inputs, without opening them. They are in the order of the names, and within
// a folder in the order of their own names.
func (f *Finder) List(ctx context.Context, names []string) ([]*File, error) {
	var files []*File
	stdinIsFree := f.Stdin != nil
	for position, name := range names {
		if name == Stdin {
			if !stdinIsFree {
				return nil, fault.Usagef("standard input can be read only once, and only where there is one")
			}
			stdinIsFree = false
			files = append(files, &File{
				Name:    StdinName,
				OwnPath: StdinName,
				Shown:   StdinName,
				Path:    "/" + StdinName,
				Input:   position,
				Direct:  true,
			})
			continue
		}

		listed, err := f.listPath(ctx, filepath.ToSlash(name))
		if err != nil {
			return nil, err
		}
		for _, file := range listed {
			file.Input = position
		}
		files = append(files, listed...)
	}
	return files, nil
}

func (f *Finder) listPath(ctx context.Context, name string) ([]*File, error) {
	info, err := f.Store.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usagef("there is no file or folder %s", name)
	}
	if err != nil {
		return nil, err
	}

	absolute, _ := f.Store.Resolve(name)
	root := &File{Shown: name, Path: absolute, Location: name, Direct: true}
	if info.Folder {
		return f.walk(ctx, root, nil)
	}
	file := *root
	file.Name = path.Base(absolute)
	file.OwnPath = file.Name
	below, err := f.listNamesake(ctx, root)
	return append([]*File{&file}, below...), err
}

// listNamesake lists the folder that has the name of a file. Only a bucket can hold both.
func (f *Finder) listNamesake(ctx context.Context, file *File) ([]*File, error) {
	if !store.IsURL(file.Location) {
		return nil, nil
	}
	exists, err := store.Exists(ctx, f.Store, file.Location+"/")
	mayNotList := errors.Is(err, fs.ErrPermission) // one can have the right to read a file, and no other
	if err != nil && !mayNotList {
		return nil, err
	}
	if !exists {
		return nil, nil
	}
	return f.walk(ctx, file, nil)
}

// walk lists a folder and all below it. ancestors holds the real paths of the folders above it, so that a link
// back to one of them is not followed for ever.
func (f *Finder) walk(ctx context.Context, folder *File, ancestors []string) ([]*File, error) {
	_, realPath := f.Store.Resolve(folder.Location)
	if f.isOutputFolder(realPath) || slices.Contains(ancestors, realPath) {
		return nil, ctx.Err()
	}
	entries, err := f.Store.List(ctx, folder.Location)
	if err != nil {
		return nil, err
	}

	built, err := f.isBuilt(ctx, folder, entries)
	if err != nil {
		return nil, err
	}
	if built {
		return []*File{folder}, openBuilt(ctx, folder)
	}

	var files []*File
	for _, entry := range entries {
		if layout.IsWork(entry.Name) {
			continue
		}
		file := fileInFolder(folder, entry)
		if !entry.Folder || file.Ignored != "" {
			files = append(files, file)
			continue
		}
		inner, err := f.walk(ctx, file, append(ancestors, realPath))
		if err != nil {
			return nil, err
		}
		files = append(files, inner...)
	}
	return files, ctx.Err()
}

func (f *Finder) isOutputFolder(realPath string) bool {
	if f.Output == "" {
		return false
	}
	_, output := f.Store.Resolve(f.Output)
	return realPath == output
}

func fileInFolder(folder *File, entry store.Info) *File {
	location := store.Join(folder.Location, entry.Name)
	file := &File{
		Name:     path.Join(folder.Name, entry.Name),
		OwnPath:  path.Join(folder.OwnPath, entry.Name),
		Shown:    location,
		Path:     path.Join(folder.Path, entry.Name),
		Location: location,
	}
	switch {
	case isLitter(entry.Name):
		file.Ignored = litterReason
	case layout.IsEdited(entry.Name):
		file.Ignored = "an edited file that a rebuild has moved aside; name it to have it read"
	case entry.Special:
		file.Ignored = "not a regular file, or a link that leads nowhere"
	}
	return file
}

// isBuilt reports whether babizoo wrote a folder, or began to. An export such as "linearize --format source" does
// not count, since its files are source files again.
func (f *Finder) isBuilt(ctx context.Context, folder *File, entries []store.Info) (bool, error) {
	isOutput, err := publish.IsOutput(ctx, f.Store, folder.Location, entries)
	if err != nil || !isOutput {
		return false, err
	}
	isFinished := hasEntry(entries, layout.Manifest)
	hasShards := hasEntry(entries, layout.Records, layout.Resources, layout.Sequences, layout.MixtureData)
	return hasShards || !isFinished, nil
}

// openBuilt opens a folder that babizoo wrote, if the user named it. One that lies among source files is ignored,
// since it was most likely built from them.
func openBuilt(ctx context.Context, folder *File) error {
	if !folder.Direct {
		folder.Ignored = "an output of babizoo, which is read only when it is named itself"
		return nil
	}
	var err error
	folder.Corpus, err = corpus.Open(ctx, folder.Location)
	return err
}

func hasEntry(entries []store.Info, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry store.Info) bool { return slices.Contains(names, entry.Name) })
}

const litterReason = "left by an operating system or a tool"

// IsLitter reports whether the file is ignored for being one that is never data.
func (f *File) IsLitter() bool { return f.Ignored == litterReason }

// isLitter reports whether a file or folder of this name is never data. ParlAI leaves ".built" and "*.lengths".
func isLitter(name string) bool {
	switch name {
	case ".DS_Store", "__MACOSX", "Thumbs.db", ".built", ".git", ".ipynb_checkpoints":
		return true
	}
	return strings.HasPrefix(name, "._") || strings.HasSuffix(name, ".lengths")
}
