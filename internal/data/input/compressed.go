package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// compression is a way to compress a single stream.
type compression int

const (
	uncompressed compression = iota
	gzipped
	bzipped
	zstandard
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// zstdSkippableMagic starts the output of parallel compressors, such as pzstd.
	zstdSkippableMagic = "\x50\x2a\x4d\x18"
	bzip2MagicBytes    = 10

	// maxZstdWindow bounds a decoder's memory. It is the window of "zstd --long".
	maxZstdWindow = 128 << 20
)

var (
	bzip2Magic        = regexp.MustCompile(`^BZh[1-9]1AY&SY`)
	compressionSuffix = regexp.MustCompile(`(?i)\.(gz|zstd?|bz2)$`)
)

func compressionOf(head []byte) compression {
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)):
		return gzipped
	case bzip2Magic.Match(head[:min(len(head), bzip2MagicBytes)]):
		return bzipped
	case bytes.HasPrefix(head, []byte(zstdMagic)), bytes.HasPrefix(head, []byte(zstdSkippableMagic)):
		return zstandard
	}
	return uncompressed
}

// newReader returns the decompressed content of in.
func (c compression) newReader(in *bufio.Reader) (io.ReadCloser, error) {
	switch c {
	case gzipped:
		first, err := gzip.NewReader(in)
		return &gzipMembers{Reader: first, packed: in}, err
	case bzipped:
		return io.NopCloser(bzip2.NewReader(in)), nil
	}
	decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func (u *unpacker) readCompressed(
	ctx context.Context, file *File, c compression, in *bufio.Reader, within nesting,
) error {
	plain, err := c.newReader(in)
	if err != nil {
		return err
	}
	defer plain.Close()

	file.Location = "" // it holds the compressed bytes
	file.Path = compressionSuffix.ReplaceAllString(file.Path, "")
	content := unpackedReader{in: &paddedReader{plain: plain, packed: in}, expansion: u.expansion}
	err = u.read(ctx, file, content, within)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return file.Errorf("archive", "the file is compressed with a window of over %d MiB, which babizoo does not "+
			`read; unpack it first, with "zstd -d --long=31"`, maxZstdWindow>>20)
	}
	return err
}

// gzipMembers reads the members of a gzip file one by one. The library would take fewer zeros than a header has for a
// member that is cut off.
type gzipMembers struct {
	*gzip.Reader
	packed *bufio.Reader
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	g.Multistream(false)
	n, err := g.Reader.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}

	next, err := g.packed.Peek(1)
	switch {
	case err != nil:
		return n, err
	case next[0] == 0:
		return n, errPadding
	}
	return n, g.Reset(g.packed)
}

var errPadding = errors.New("more data follows the end of the gzip file")

// paddedReader reads a decompressor whose input may end in zeros. The tar of macOS pads what it writes to a pipe.
type paddedReader struct {
	plain  io.Reader
	packed io.Reader
	err    error
}

func (r *paddedReader) Read(p []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.plain.Read(p)
	if r.err != nil && lacksNextStream(r.err) {
		if _, err := io.Copy(zerosOnly{}, r.packed); err == nil {
			r.err = io.EOF
		}
	}
	return n, r.err
}

// lacksNextStream reports whether a decompressor has ended one stream well, and found no other after it.
func lacksNextStream(err error) bool {
	isOfBzip2 := errors.Is(err, bzip2.StructuralError("bad magic value in continuation file"))
	return isOfBzip2 || errors.Is(err, errPadding) || errors.Is(err, zstd.ErrMagicMismatch)
}
