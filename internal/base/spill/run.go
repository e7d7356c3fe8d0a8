package spill

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A run is a sorted sequence of entries, compressed with S2. Each entry is a header and then its value. The header
// has four little-endian words: those of the key, and the length of the value.
const headerBytes = 32

// runWriter appends a run to a file. It starts no goroutine, so after an error it can simply be dropped.
type runWriter struct {
	file   *tempFile
	start  int64
	out    *s2.Writer
	header [headerBytes]byte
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
	for _, word := range key {
		header = binary.LittleEndian.AppendUint64(header, word)
	}
	header = binary.LittleEndian.AppendUint64(header, uint64(len(value)))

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
	in     *bufio.Reader
	header [headerBytes]byte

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
	if _, err := io.ReadFull(r.in, r.header[:]); err != nil {
		return err
	}
	for i := range r.key {
		r.key[i] = binary.LittleEndian.Uint64(r.header[8*i:])
	}
	r.valueBytes = int(binary.LittleEndian.Uint64(r.header[8*len(r.key):]))
	return nil
}

// readValue returns the current entry's value, in the buffer if that is large enough.
func (r *runReader) readValue(buffer []byte) ([]byte, error) {
	value := slices.Grow(buffer[:0], r.valueBytes)[:r.valueBytes]
	_, err := io.ReadFull(r.in, value)
	return value, err
}
