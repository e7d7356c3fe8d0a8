package spill

import (
	"bufio"
	"encoding/binary"
	"io"
)

// Pair is an item of a list.
type Pair [2]uint64

const pairBytes = 16

// Lists holds numbered lists of pairs in one file. They are written one after another, and can be read side by side.
type Lists struct {
	file   *tempFile
	out    *bufio.Writer
	size   int64             // of the file, with what is still in out
	ranges map[int]byteRange // by the list's number
}

// NewLists returns empty Lists, whose file is in the given folder or, for "", in $TMPDIR. The caller must close them.
func NewLists(folder string) (*Lists, error) {
	file, err := newTempFile(folder)
	if err != nil {
		return nil, err
	}
	return &Lists{file: file, out: bufio.NewWriterSize(file, bufferBytes), ranges: map[int]byteRange{}}, nil
}

// Append adds an item to a list, which must be a new one or that of the previous call.
func (l *Lists) Append(list int, item Pair) error {
	r, known := l.ranges[list]
	if !known {
		r.start = l.size
	}
	l.size += pairBytes
	r.end = l.size
	l.ranges[list] = r

	encoded := l.out.AvailableBuffer()
	encoded = binary.LittleEndian.AppendUint64(encoded, item[0])
	encoded = binary.LittleEndian.AppendUint64(encoded, item[1])
	_, err := l.out.Write(encoded)
	return err
}

// Flush must be called between the last Append and the first Read.
func (l *Lists) Flush() error { return l.out.Flush() }

// Read returns a function that gives the list's next item on each call, and io.EOF after the last. A list that
// nothing was appended to is empty.
func (l *Lists) Read(list int) func() (Pair, error) {
	in := bufio.NewReader(l.file.reader(l.ranges[list]))
	var encoded [pairBytes]byte
	return func() (Pair, error) {
		if _, err := io.ReadFull(in, encoded[:]); err != nil {
			return Pair{}, err
		}
		return Pair{binary.LittleEndian.Uint64(encoded[:8]), binary.LittleEndian.Uint64(encoded[8:])}, nil
	}
}

// Close frees the file.
func (l *Lists) Close() { l.file.close() }
