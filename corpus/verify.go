package corpus

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
)

// maxLoadedBytes is the size of the largest file that is loaded into memory, and so read only once. Most shards
// have a few megabytes. The package comment states this figure.
const maxLoadedBytes = 64 << 20

// Copy writes the bytes of one of the manifest's files, once they have passed their checksum.
func (c *Corpus) Copy(ctx context.Context, out io.Writer, f File) error {
	in, err := c.openVerified(ctx, f)
	if err != nil {
		return err
	}
	defer in.Close()

	_, err = io.Copy(out, io.NewSectionReader(in, 0, f.Bytes))
	return err
}

// verifiedFile is the content of a file that has passed its checksum.
type verifiedFile interface {
	io.ReaderAt
	io.Closer
}

// openVerified opens a file, and checks it against its entry in the manifest.
func (c *Corpus) openVerified(ctx context.Context, f File) (verifiedFile, error) {
	name := store.Join(c.location, f.Path)
	in, err := c.openSized(ctx, name, f.Bytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, findings.InFile(name, "missing-shard", "the manifest lists this file, but it is not there")
	}
	if err != nil {
		return nil, err
	}

	if f.Bytes <= maxLoadedBytes {
		defer in.Close()
		return load(ctx, in, name, f)
	}
	if err := verify(in, name, f); err != nil {
		_ = in.Close() // it was only read
		return nil, err
	}
	return in, nil
}

// openSized opens a file, unless its size already shows that it is not the one listed.
func (c *Corpus) openSized(ctx context.Context, name string, size int64) (store.Reader, error) {
	info, err := c.store.Stat(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Size != size {
		return nil, wrongChecksum(name)
	}
	return c.store.Open(ctx, name)
}

// load reads a file into memory and verifies it there.
func load(ctx context.Context, in io.Reader, name string, f File) (verifiedFile, error) {
	// With MinRead bytes to spare, the buffer finds the end of the file without growing.
	buffer := bytes.NewBuffer(make([]byte, 0, f.Bytes+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(in, f.Bytes)); err != nil {
		return nil, err
	}

	content := bytes.NewReader(buffer.Bytes())
	if err := verify(content, name, f); err != nil {
		return nil, err
	}
	return loadedFile{ctx: ctx, content: content}, nil
}

// verify reads a file to its end, and compares its size and checksum with the manifest's.
func verify(in io.Reader, name string, f File) error {
	hash := sha256.New()
	size, err := io.Copy(hash, in)
	if err != nil {
		return err
	}
	if size != f.Bytes || hex.EncodeToString(hash.Sum(nil)) != f.SHA256 {
		return wrongChecksum(name)
	}
	return nil
}

func wrongChecksum(name string) error {
	return findings.InFile(name, "checksum",
		"the file is not the one that the manifest lists: it was changed or damaged")
}

// loadedFile is a file in memory. Like a store's Reader, it fails once its context has ended.
type loadedFile struct {
	ctx     context.Context
	content *bytes.Reader
}

func (f loadedFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	if offset < 0 { // from the index of a damaged file; a store's Reader answers the same
		return 0, io.EOF
	}
	return f.content.ReadAt(p, offset)
}

func (loadedFile) Close() error { return nil }
