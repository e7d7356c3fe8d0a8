package spill

import (
	"bufio"
	"encoding/binary"
	"io"
)

// Pair is an item of a list.
type Pair [2]uint64

const pairBytes = 16

// Lists holds numbered lists in one file. They are written one after another, and read side by side.
type Lists struct {
	file      *file
	out       *bufio.Writer
	written   int64
	stretches map[int]stretch
}

// NewLists returns empty Lists, which need a Close.
func NewLists() (*Lists, error) {
	f, err := newFile()
	return &Lists{file: f, out: bufio.NewWriterSize(f, blockBytes), stretches: map[int]stretch{}}, err
}

// Append adds to a new list, or to the one that was added to last.
func (l *Lists) Append(list int, item Pair) error {
	s, known := l.stretches[list]
	if !known {
		s.from = l.written
	}
	l.written += pairBytes
	l.stretches[list] = stretch{s.from, l.written}
	le := binary.LittleEndian
	_, err := l.out.Write(le.AppendUint64(le.AppendUint64(l.out.AvailableBuffer(), item[0]), item[1]))
	return err
}

// Flush must come between the last Append and the first Read.
func (l *Lists) Flush() error { return l.out.Flush() }

// Read returns a function that gives a list's next item, and then io.EOF.
func (l *Lists) Read(list int) func() (Pair, error) {
	in := bufio.NewReader(l.file.section(l.stretches[list]))
	var item [pairBytes]byte
	return func() (Pair, error) {
		_, err := io.ReadFull(in, item[:])
		return Pair{binary.LittleEndian.Uint64(item[:]), binary.LittleEndian.Uint64(item[8:])}, err
	}
}

// Close frees the file.
func (l *Lists) Close() { l.file.close() }
