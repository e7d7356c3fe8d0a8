package publish

import (
	"context"
	"io"
	"path"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
)

// ForPart returns the folder as one part sees it. key is a hash of all that the part's work depends on, and goes into
// the names of its staged files. So they can outlast the job, and a late worker of an older plan replaces none of them.
func (f *Folder) ForPart(key string) *Folder { return &Folder{state: f.state, part: key} }

// nameToStage returns the name within the work area under which this Folder stages the file of a path.
func (f *Folder) nameToStage(file string) string {
	if f.part == "" {
		return f.ownName(file)
	}
	return path.Join(partsName, file) + "." + f.part
}

// ownName returns a name within the work area that no other job uses.
func (f *Folder) ownName(file string) string { return path.Join(newName, f.id, file) }

// stagedName returns the name within the work area of a file that this job has staged, or that Holds has found staged.
// For any other it returns "".
func (f *Folder) stagedName(file string) string {
	found, _ := f.staged.Load(file)
	name, _ := found.(string)
	return name
}

// Location returns where a file lies until the commit. This job must have staged it, or Holds have found it.
func (f *Folder) Location(file string) string {
	if name := f.stagedName(file); name != "" {
		return f.area.inBulk(name)
	}
	return f.publishedName(file)
}

// PartStaged returns where a part's file is staged, whether or not it is there. f must come from ForPart.
func (f *Folder) PartStaged(file string) string { return f.area.inBulk(f.nameToStage(file)) }

// create starts the staged file of a path.
func (f *Folder) create(ctx context.Context, file string, durable bool) (store.Writer, error) {
	name := f.nameToStage(file)
	f.staged.Store(file, name)
	return f.store.Create(ctx, f.area.inBulk(name), durable)
}

// Staging is a file of the output that is being written in the work area.
type Staging struct {
	out      store.Writer
	checksum *Checksum
	entry    corpus.File
}

// Begin starts the file of a manifest's entry. It replaces a file that was staged under the same path. The caller
// should defer Abort.
func (f *Folder) Begin(ctx context.Context, entry corpus.File) (*Staging, error) {
	const durable = true
	out, err := f.create(ctx, entry.Path, durable)
	if err != nil {
		return nil, err
	}
	return &Staging{out: out, checksum: NewChecksum(), entry: entry}, nil
}

// Write appends to the file.
func (s *Staging) Write(p []byte) (int, error) {
	_, _ = s.checksum.Write(p) // It never fails.
	return s.out.Write(p)
}

// Finish syncs the file, and returns its entry with the rows, the size and the checksum.
func (s *Staging) Finish(rows int64) (corpus.File, error) {
	s.entry.Rows = rows
	s.entry.Bytes = s.checksum.Bytes
	s.entry.SHA256 = s.checksum.Hex()
	return s.entry, s.out.Commit()
}

// Abort discards the file, unless it is finished.
func (s *Staging) Abort() { s.out.Abort() }

// Stage writes a whole file, and returns its finished entry. fill returns the number of rows that it wrote.
func (f *Folder) Stage(
	ctx context.Context, entry corpus.File, fill func(io.Writer) (rows int64, err error),
) (corpus.File, error) {
	file, err := f.Begin(ctx, entry)
	if err != nil {
		return entry, err
	}
	defer file.Abort()

	rows, err := fill(file)
	if err != nil {
		return entry, err
	}
	return file.Finish(rows)
}

// Scratch stages a file that the job reads before its commit, and does not publish. To save time the file is not
// synced, so a later run must ask Holds whether it survived.
func (f *Folder) Scratch(ctx context.Context, name string, fill func(io.Writer) error) (corpus.File, error) {
	const durable = false
	out, err := f.create(ctx, name, durable)
	if err != nil {
		return corpus.File{}, err
	}
	file := &Staging{out: out, checksum: NewChecksum(), entry: corpus.File{Path: name}}
	defer file.Abort()

	if err := fill(file); err != nil {
		return corpus.File{}, err
	}
	return file.Finish(1)
}
