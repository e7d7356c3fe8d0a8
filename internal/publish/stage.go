package publish

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/store"
)

// Stage writes a file for Commit to place, and returns its entry with the size and the checksum.
// fill returns the number of rows. Staging a path again replaces the file.
func (f *Folder) Stage(ctx context.Context, entry corpus.File, fill func(io.Writer) (rows int64, err error)) (corpus.File, error) {
	err := store.Put(ctx, f.store, f.staged(entry.Path), true, func(out io.Writer) (err error) {
		sum := NewChecksum()
		entry.Rows, err = fill(io.MultiWriter(out, sum))
		entry.Bytes, entry.SHA256 = sum.Bytes, sum.Hex()
		return err
	})
	return entry, err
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
