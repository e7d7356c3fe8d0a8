package spill

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A run is a sorted sequence of entries, compressed with S2. Each entry is a header and then its value. The header
// is four varints: for each word of the key the bits in which it differs from the key before, and the value's length.
const maxHeaderBytes = 4 * binary.MaxVarintLen64

// runWriter appends a run to a file. It starts no goroutine, so after an error it can simply be dropped.
type runWriter struct {
	file     *tempFile
	start    int64
	out      *s2.Writer
	header   [maxHeaderBytes]byte
	previous Key
}

func newRunWriter(file *tempFile) *runWriter {
	return &runWriter{
		file:  file,
		start: file.size,
		out:   s2.NewWriter(file, s2.WriterBlockSize(bufferBytes), s2.WriterConcurrency(1)),
	}
}

func (w *runWriter) write(key Key, value []byte) error {
	header := w.header[:0]
	for i, word := range key {
		header = binary.AppendUvarint(header, word^w.previous[i])
	}
	header = binary.AppendUvarint(header, uint64(len(value)))
	w.previous = key

	if _, err := w.out.Write(header); err != nil {
		return err
	}
	_, err := w.out.Write(value)
	return err
}

// close finishes the run, and returns its place in the file.
func (w *runWriter) close() (byteRange, error) {
	if err := w.out.Close(); err != nil {
		return byteRange{}, err
	}
	return byteRange{start: w.start, end: w.file.size}, nil
}

// runReader reads a run. It reads headers and values in separate steps, so that a merge needs to hold only one value
// at a time. A value can be huge.
type runReader struct {
	in *bufio.Reader

	// From the header that was read last.
	key        Key
	valueBytes int
}

func newRunReader(file *tempFile, run byteRange) *runReader {
	in := s2.NewReader(file.reader(run), s2.ReaderMaxBlockSize(bufferBytes))
	return &runReader{in: bufio.NewReader(in)}
}

// readHeader moves to the next entry. It returns io.EOF at the end of the run.
func (r *runReader) readHeader() error {
	header, err := r.in.Peek(maxHeaderBytes)
	isNearEnd := errors.Is(err, io.EOF) && len(header) > 0
	if err != nil && !isNearEnd {
		return err
	}

	used := 0
	for i := range r.key {
		difference, size := binary.Uvarint(header[used:])
		r.key[i] ^= difference
		used += size
	}
	length, size := binary.Uvarint(header[used:])
	r.valueBytes = int(length)
	_, err = r.in.Discard(used + size)
	return err
}

// readValue returns the current entry's value, in the buffer if that is large enough.
func (r *runReader) readValue(buffer []byte) ([]byte, error) {
	value := slices.Grow(buffer[:0], r.valueBytes)[:r.valueBytes]
	_, err := io.ReadFull(r.in, value)
	return value, err
}
