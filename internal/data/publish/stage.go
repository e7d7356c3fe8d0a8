package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
)

// Staging is a file that is being written for Commit to place. Staging a path again replaces the file.
type Staging struct {
	out   store.Writer
	sum   *Checksum
	entry corpus.File
}

// Begin starts the file of an entry.
func (f *Folder) Begin(ctx context.Context, entry corpus.File) (*Staging, error) {
	out, err := f.store.Create(ctx, f.Staged(entry.Path), true)
	if err != nil {
		return nil, err
	}
	return &Staging{out, NewChecksum(), entry}, nil
}

func (s *Staging) Write(p []byte) (int, error) {
	_, _ = s.sum.Write(p) // a hash takes all
	return s.out.Write(p)
}

// Finish syncs the file, and returns its entry with the size and the checksum.
func (s *Staging) Finish(rows int64) (corpus.File, error) {
	s.entry.Rows, s.entry.Bytes, s.entry.SHA256 = rows, s.sum.Bytes, s.sum.Hex()
	return s.entry, s.out.Commit()
}

// Abort discards the file, unless it is finished.
func (s *Staging) Abort() { s.out.Abort() }

// Stage writes a whole file. fill returns the number of its rows.
func (f *Folder) Stage(ctx context.Context, entry corpus.File, fill func(io.Writer) (rows int64, err error)) (corpus.File, error) {
	s, err := f.Begin(ctx, entry)
	if err != nil {
		return entry, err
	}
	defer s.Abort()
	rows, err := fill(s)
	if err != nil {
		return entry, err
	}
	return s.Finish(rows)
}

// Scratch writes a file that only the commit reads. It is not synced: Holds tells if it was lost.
func (f *Folder) Scratch(ctx context.Context, name string, fill func(io.Writer) error) (corpus.File, error) {
	sum := NewChecksum()
	err := store.Put(ctx, f.store, f.Staged(name), false, func(out io.Writer) error { return fill(io.MultiWriter(out, sum)) })
	return corpus.File{Path: name, Rows: 1, Bytes: sum.Bytes, SHA256: sum.Hex()}, err
}

// OpenStaged reads a staged file.
func (f *Folder) OpenStaged(ctx context.Context, entry corpus.File) (store.Reader, error) {
	return f.store.Open(ctx, f.Staged(entry.Path))
}

// Holds reports whether Commit could list the entry: its file is staged, or an earlier commit has placed it.
func (f *Folder) Holds(ctx context.Context, entry corpus.File) (bool, error) {
	if same, err := f.matches(ctx, f.Staged(entry.Path), entry); same || err != nil {
		return same, err
	}
	same, err := f.matches(ctx, store.Join(f.name, entry.Path), entry)
	if same {
		err = f.store.Delete(ctx, f.Staged(entry.Path))
	}
	return same && err == nil, err
}

// matches reports whether a file is there with the entry's bytes.
func (f *Folder) matches(ctx context.Context, name string, entry corpus.File) (bool, error) {
	in, err := f.store.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer in.Close()
	sum := NewChecksum()
	_, err = io.Copy(sum, in)
	return err == nil && sum.Hex() == entry.SHA256, err
}

// Checksum measures what is written to it, as a manifest does.
type Checksum struct {
	Bytes int64
	hash  hash.Hash
}

// NewChecksum returns the Checksum of no bytes.
func NewChecksum() *Checksum { return &Checksum{hash: sha256.New()} }

func (c *Checksum) Write(p []byte) (int, error) {
	c.Bytes += int64(len(p))
	return c.hash.Write(p)
}

// Hex returns the SHA-256.
func (c *Checksum) Hex() string { return hex.EncodeToString(c.hash.Sum(nil)) }
