package publish

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
)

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
	out, err := f.store.Create(ctx, f.Staged(entry.Path), durable)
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
	checksum := NewChecksum()
	err := store.Put(ctx, f.store, f.Staged(name), durable, func(out io.Writer) error {
		return fill(io.MultiWriter(out, checksum))
	})
	return corpus.File{Path: name, Rows: 1, Bytes: checksum.Bytes, SHA256: checksum.Hex()}, err
}

// OpenStaged opens a staged file for reading.
func (f *Folder) OpenStaged(ctx context.Context, entry corpus.File) (store.Reader, error) {
	return f.store.Open(ctx, f.Staged(entry.Path))
}

// Holds reports whether a manifest may list the entry: a file with its checksum is staged, or an earlier commit has
// published one.
func (f *Folder) Holds(ctx context.Context, entry corpus.File) (bool, error) {
	isStaged, err := f.hasChecksum(ctx, f.Staged(entry.Path), entry.SHA256)
	if err != nil || isStaged {
		return isStaged, err
	}

	isPublished, err := f.hasChecksum(ctx, f.published(entry.Path), entry.SHA256)
	if err != nil || !isPublished {
		return false, err
	}
	// The commit would move a staged file with other bytes over the right one.
	if err := f.store.Delete(ctx, f.Staged(entry.Path)); err != nil {
		return false, err
	}
	return true, nil
}

// hasChecksum reports whether a file exists and has the given SHA-256.
func (f *Folder) hasChecksum(ctx context.Context, name, want string) (bool, error) {
	in, err := f.store.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer in.Close()

	checksum := NewChecksum()
	if _, err := io.Copy(checksum, in); err != nil {
		return false, err
	}
	return checksum.Hex() == want, nil
}
