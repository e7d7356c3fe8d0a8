// Package spill sorts and lists more than fits in memory, through files under $TMPDIR. The sorting
// libraries bound a run by its number of entries, and ours differ in size by a factor of a million.
package spill

import (
	"bufio"
	"cmp"
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
)

const (
	runBytes = 48 << 20
	// entryBytes is the size of an entry, beside its value.
	entryBytes = 40
	blockBytes = 64 << 10
	// fanIn is how many runs are read at once.
	fanIn = 256
)

// Key orders entries. Those with equal keys come in no fixed order.
type Key [3]uint64

func (k *Key) compare(other *Key) int {
	switch {
	case k[0] != other[0]:
		return cmp.Compare(k[0], other[0])
	case k[1] != other[1]:
		return cmp.Compare(k[1], other[1])
	}
	return cmp.Compare(k[2], other[2])
}

type entry struct {
	key      Key
	from, to int // in values
}

// Sorter sorts entries by key. The zero value is ready, and needs a Close.
type Sorter struct {
	mutex   sync.Mutex
	entries []entry
	values  []byte
	file    *file
	runs    []stretch

	runBytes, fanIn int // set by tests
}

// Add copies an entry. It may be called from several goroutines.
func (s *Sorter) Add(key Key, value []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.entries = append(s.entries, entry{key, len(s.values), len(s.values) + len(value)})
	if s.values = append(s.values, value...); len(s.values)+entryBytes*len(s.entries) < cmp.Or(s.runBytes, runBytes) {
		return nil
	}
	return s.flush()
}

// visitor is given entries in order. A value is good until the next call.
type visitor = func(key Key, value []byte) error

func (s *Sorter) visitHeld(visit visitor) error {
	slices.SortFunc(s.entries, func(a, b entry) int { return a.key.compare(&b.key) })
	for _, e := range s.entries {
		if err := visit(e.key, s.values[e.from:e.to]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) flush() error {
	err := s.writeRun(s.visitHeld)
	s.entries, s.values = s.entries[:0], s.values[:0]
	return err
}

func (s *Sorter) writeRun(produce func(visitor) error) (err error) {
	if s.file == nil {
		if s.file, err = newFile(); err != nil {
			return err
		}
	}
	from := s.file.size
	out := s2.NewWriter(s.file, s2.WriterBlockSize(blockBytes), s2.WriterConcurrency(1))
	var head []byte
	err = produce(func(key Key, value []byte) error {
		head = head[:0]
		for _, word := range [...]uint64{key[0], key[1], key[2], uint64(len(value))} {
			head = binary.LittleEndian.AppendUint64(head, word)
		}
		_, _ = out.Write(head) // the writer keeps its error for the next call
		_, err := out.Write(value)
		return err
	})
	err = cmp.Or(err, out.Close())
	s.runs = append(s.runs, stretch{from, s.file.size})
	return err
}

// Each gives all entries in order, once the last has been added. It may be called again.
func (s *Sorter) Each(ctx context.Context, visit visitor) error {
	if s.runs == nil {
		return cmp.Or(ctx.Err(), s.visitHeld(visit))
	}
	if len(s.entries) > 0 {
		if err := s.flush(); err != nil {
			return err
		}
	}
	s.entries, s.values = nil, nil
	for most := cmp.Or(s.fanIn, fanIn); len(s.runs) > most; {
		first := s.runs[:most]
		s.runs = s.runs[most:]
		if err := s.writeRun(func(write visitor) error { return s.merge(ctx, first, write) }); err != nil {
			return err
		}
	}
	return s.merge(ctx, s.runs, visit)
}

func (s *Sorter) merge(ctx context.Context, runs []stretch, visit visitor) error {
	var open cursors
	for _, run := range runs {
		in := s2.NewReader(s.file.section(run), s2.ReaderMaxBlockSize(blockBytes))
		c := &cursor{in: bufio.NewReader(in)}
		if err := c.advance(); err != nil {
			return err
		}
		heap.Push(&open, c)
	}
	var value []byte // read only when it is due, since one can be huge
	for given := 0; len(open) > 0; given++ {
		if given%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		c := open[0]
		value = slices.Grow(value[:0], c.size)[:c.size]
		if _, err := io.ReadFull(c.in, value); err != nil {
			return err
		}
		if err := visit(c.key, value); err != nil {
			return err
		}
		switch err := c.advance(); {
		case err == nil:
			heap.Fix(&open, 0)
		case errors.Is(err, io.EOF):
			heap.Pop(&open)
		default:
			return err
		}
	}
	return nil
}

// Close frees the memory and the file. It may be called again.
func (s *Sorter) Close() {
	s.file.close()
	s.entries, s.values, s.runs, s.file = nil, nil, nil, nil
}

// cursor stands before a value in a run.
type cursor struct {
	in   *bufio.Reader
	head [32]byte
	key  Key
	size int
}

func (c *cursor) advance() error {
	_, err := io.ReadFull(c.in, c.head[:])
	le := binary.LittleEndian
	c.key, c.size = Key{le.Uint64(c.head[:]), le.Uint64(c.head[8:]), le.Uint64(c.head[16:])}, int(le.Uint64(c.head[24:]))
	return err
}

type cursors []*cursor

func (c cursors) Len() int           { return len(c) }
func (c cursors) Less(i, j int) bool { return c[i].key.compare(&c[j].key) < 0 }
func (c cursors) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *cursors) Push(x any)        { *c = append(*c, x.(*cursor)) }

func (c *cursors) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
