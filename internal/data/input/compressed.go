package input

import (
	"bytes"
	"compress/bzip2"
	"context"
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
func (c compression) newReader(in io.Reader) (io.ReadCloser, error) {
	switch c {
	case gzipped:
		return gzip.NewReader(in)
	case bzipped:
		return io.NopCloser(bzip2.NewReader(in)), nil
	}
	decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

func (u *unpacker) readCompressed(ctx context.Context, file *File, c compression, in io.Reader, within nesting) error {
	plain, err := c.newReader(in)
	if err != nil {
		return err
	}
	defer plain.Close()

	file.Location = "" // it holds the compressed bytes
	file.Path = compressionSuffix.ReplaceAllString(file.Path, "")
	return u.read(ctx, file, unpackedReader{in: plain, expansion: u.expansion}, within)
}
