// Package input finds the files in what the user names: files, folders, archives and standard input.
// Each file that is wanted ends up as UTF-8 that can be read by range.
package input

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// File is a file, or a member of an archive.
type File struct {
	// Name is for outputs, and holds nothing of this machine: the path below the folder that was
	// named, or the base name, followed by :member for each archive.
	Name string
	// Shown is for messages: the same, but starting with the path as the user gave it.
	Shown string
	// Path is for adapters: absolute, with archives as folders and without a compression's suffix.
	Path string
	// Direct says that the user named this very file.
	Direct bool
	// Location is where its bytes are in the store.
	Location string
	// Rows is where a Parquet file is as JSONL, with a line for each row.
	Rows string

	// Ignored says why the file is not to be read, if it is not.
	Ignored string
	// Fault is what makes it unreadable. For a damaged archive, the File is the archive.
	Fault *unified.Finding
	// Corpus is set for a folder that is a corpus.
	Corpus *corpus.Corpus
	// Verdict is what the Judge said of it.
	Verdict any
}

// Errorf returns a finding about the whole file.
func (f *File) Errorf(rule, format string, args ...any) *unified.Finding {
	finding := unified.Errorf(0, rule, format, args...)
	finding.File = f.Shown
	return finding
}

// Judge looks at a file and the text that it starts with, and says whether its bytes will be needed.
// It is called concurrently.
type Judge func(f *File, head []byte) (needed bool)

// Finder finds files.
type Finder struct {
	Store   store.Store
	Spool   string // the folder for what must be unpacked or decoded
	Output  string // a folder not to look into
	Stdin   io.Reader
	Workers int

	spooled atomic.Int64
}

// Find returns every file in the sources, in the order of the sources and then by name or by place in
// an archive.
func (n *Finder) Find(ctx context.Context, sources []string, judge Judge) ([]*File, error) {
	var top []*File
	for i, source := range sources {
		if source == "-" && (n.Stdin == nil || slices.Index(sources, source) < i) {
			return nil, fault.Usagef("standard input can be read only once, and only where there is one")
		}
		files, err := n.list(ctx, source)
		if err != nil {
			return nil, err
		}
		top = append(top, files...)
	}
	found, err := parallel.Map(ctx, n.Workers, top, func(ctx context.Context, f *File) ([]*File, error) {
		if f.Ignored != "" || f.Corpus != nil {
			return []*File{f}, nil
		}
		return n.open(ctx, f, judge)
	})
	return slices.Concat(found...), err
}

const stdinName = "stdin"

func (n *Finder) list(ctx context.Context, source string) ([]*File, error) {
	if source == "-" {
		return []*File{{Name: stdinName, Shown: stdinName, Path: "/" + stdinName, Direct: true}}, nil
	}
	info, err := n.Store.Stat(ctx, source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usagef("there is no file or folder %s", source)
	} else if err != nil {
		return nil, err
	}
	absolute, _ := n.Store.Resolve(source)
	root := &File{Shown: source, Path: absolute, Location: source, Direct: true}
	if !info.Folder {
		root.Name = path.Base(absolute)
		return []*File{root}, nil
	}
	return n.walk(ctx, root, nil)
}

// walk lists a folder. above holds the folders that lead to it, to see a link back to one of them.
func (n *Finder) walk(ctx context.Context, folder *File, above []string) ([]*File, error) {
	_, target := n.Store.Resolve(folder.Location)
	if _, output := n.Store.Resolve(n.Output); n.Output != "" && target == output || slices.Contains(above, target) {
		return nil, ctx.Err()
	}
	entries, err := n.Store.List(ctx, folder.Location)
	if err != nil {
		return nil, err
	}
	if isOutput, err := n.openOutput(ctx, folder, entries); isOutput || err != nil {
		return []*File{folder}, err
	}
	var files []*File
	for _, entry := range entries {
		location := store.Join(folder.Location, entry.Name)
		f := &File{Name: path.Join(folder.Name, entry.Name), Shown: location, Path: path.Join(folder.Path, entry.Name), Location: location}
		switch {
		case entry.Name == publish.WorkArea:
			continue
		case isLitter(entry.Name):
			f.Ignored = litter
		case entry.Special:
			f.Ignored = "not a regular file, or a link that leads nowhere"
		case entry.Folder:
			inner, err := n.walk(ctx, f, append(above, target))
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
			continue
		}
		files = append(files, f)
	}
	return files, ctx.Err()
}

// openOutput sees whether a folder is one of ours. Only a corpus that the user names is read: one that
// lies among the source files was most likely built from them.
func (n *Finder) openOutput(ctx context.Context, folder *File, entries []store.Info) (bool, error) {
	if isOutput, err := IsOutput(ctx, n.Store, folder.Location, entries); !isOutput {
		return false, err
	}
	if holds(entries, "manifest.json") && !holds(entries, "records", "resources", "sequences", "data") {
		return false, nil // files that were written back are source files again
	}
	if !folder.Direct {
		folder.Ignored = "an output of babizoo, which is read only when it is named itself"
		return true, nil
	}
	var err error
	folder.Corpus, err = corpus.Open(ctx, folder.Location)
	return true, err
}

func holds(entries []store.Info, names ...string) bool {
	return slices.ContainsFunc(entries, func(entry store.Info) bool { return slices.Contains(names, entry.Name) })
}

// IsOutput reports whether a folder with these entries is one that babizoo wrote, or began to write.
func IsOutput(ctx context.Context, s store.Store, folder string, entries []store.Info) (bool, error) {
	if !holds(entries, "manifest.json") {
		return holds(entries, publish.WorkArea), nil
	}
	text, err := store.ReadFile(ctx, s, store.Join(folder, "manifest.json"))
	// Other tools write manifests too. One of ours that is damaged is known by the company it keeps.
	return bytes.Contains(text, []byte(`"babizoo"`)) || err == nil && !json.Valid(text) && holds(entries, "records"), err
}

const litter = "left by an operating system or a tool"

func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") || strings.HasSuffix(name, ".lengths") ||
		slices.Contains([]string{".DS_Store", "__MACOSX", "Thumbs.db", ".built", ".git", ".ipynb_checkpoints"}, name)
}

// spool stores what fill writes, and returns its location.
func (n *Finder) spool(ctx context.Context, fill func(io.Writer) error) (string, error) {
	location := store.Join(n.Spool, strconv.FormatInt(n.spooled.Add(1), 10))
	return location, store.Put(ctx, n.Store, location, false, fill)
}
