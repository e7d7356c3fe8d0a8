// Package spill sorts and lists more data than fits in memory, by way of temporary files.
//
// The libraries for external sorting limit the number of entries in memory. Our entries differ in size by a factor
// of a million, so the limit has to be on bytes.
package spill

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

const (
	defaultRunBytes = 32 << 20
	defaultFanIn    = 256
	// entryBytes is the size of the type entry.
	entryBytes = 40
)

// Key orders entries, by its first word, then its second, and then its third. Entries with equal keys come in no
// fixed order.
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

// entry is an entry in memory. Its value is values[start:end] of its unsortedRun.
type entry struct {
	key   Key
	start int
	end   int
}

// visitFunc is given entries in order. The value is only valid until it returns.
type visitFunc = func(key Key, value []byte) error

// unsortedRun is entries in memory.
type unsortedRun struct {
	entries []entry
	values  []byte
}

func (r *unsortedRun) add(key Key, value []byte) {
	start := len(r.values)
	r.values = append(withRoom(r.values, len(value)), value...)
	r.entries = append(withRoom(r.entries, 1), entry{key: key, start: start, end: len(r.values)})
}

func (r *unsortedRun) bytes() int { return len(r.values) + entryBytes*len(r.entries) }

// visitSorted sorts the entries, and visits them.
func (r *unsortedRun) visitSorted(visit visitFunc) error {
	sortEntries(r.entries)
	for _, e := range r.entries {
		if err := visit(e.key, r.values[e.start:e.end]); err != nil {
			return err
		}
	}
	return nil
}

// withRoom doubles a slice that has no room for more items. append grows a large one by only a quarter, and so copies
// it again and again.
func withRoom[T any](items []T, more int) []T {
	if cap(items)-len(items) >= more {
		return items
	}
	return slices.Grow(items, max(more, len(items)))
}

// Sorter sorts entries by key. It collects them in memory, writes them out as a sorted run whenever that is full, and
// merges the runs at the end. The zero value is ready to use, and the caller must close it.
type Sorter struct {
	// Folder takes the file; "" means $TMPDIR.
	Folder string

	mutex sync.Mutex
	open  unsortedRun

	// A full run is sorted and written by a goroutine of its own, so that Add can go on. Until writing is done, that
	// goroutine owns the fields below.
	writing  sync.WaitGroup
	full     unsortedRun
	file     *tempFile // nil until the first run is written
	runs     []byteRange
	writeErr error

	// Tests lower these limits. 0 means the default.
	runBytes int // how much memory a run may take
	fanIn    int // how many runs are merged at once
}

// Reserve allocates at once the memory for the expected entries, whose values have about the given size. It must come
// before the first Add.
func (s *Sorter) Reserve(entries, valueBytes int) {
	entriesInRun := 1 + cmp.Or(s.runBytes, defaultRunBytes)/(entryBytes+valueBytes)
	for _, run := range []*unsortedRun{&s.open, &s.full} {
		count := min(entries, entriesInRun)
		run.entries = make([]entry, 0, count)
		run.values = make([]byte, 0, count*valueBytes)
		entries -= count
	}
}

// Add adds an entry with a copy of the value. It is safe for concurrent use.
func (s *Sorter) Add(key Key, value []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	s.open.add(key, value)
	if s.open.bytes() < cmp.Or(s.runBytes, defaultRunBytes) {
		return nil
	}
	return s.startWriting()
}

// Each calls visit with all entries in order, and stops at the first error. A value is only valid until visit
// returns. Each may be called several times, but only after the last Add.
func (s *Sorter) Each(ctx context.Context, visit func(key Key, value []byte) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.awaitWriting(); err != nil {
		return err
	}
	if s.runs == nil {
		return s.open.visitSorted(visit)
	}

	if err := s.writeRun(&s.open); err != nil {
		return err
	}
	s.freeMemory()
	if err := s.reduceRuns(ctx); err != nil {
		return err
	}
	return mergeRuns(ctx, s.file, s.runs, visit)
}

// Close frees the memory and the file. It may be called more than once.
func (s *Sorter) Close() {
	s.writing.Wait()
	s.freeMemory()
	s.file.close()
	s.file = nil
	s.runs = nil
	s.writeErr = nil
}

func (s *Sorter) freeMemory() {
	s.open = unsortedRun{}
	s.full = unsortedRun{}
}

// startWriting hands the open run to a goroutine, and goes on in the memory of the run before.
func (s *Sorter) startWriting() error {
	if err := s.awaitWriting(); err != nil {
		return err
	}
	s.open, s.full = s.full, s.open
	s.writing.Go(func() { s.writeErr = s.writeRun(&s.full) })
	return nil
}

func (s *Sorter) awaitWriting() error {
	s.writing.Wait()
	return s.writeErr
}

// writeRun moves any entries to a new run in the file.
func (s *Sorter) writeRun(r *unsortedRun) error {
	if len(r.entries) == 0 {
		return nil
	}
	if s.file == nil {
		file, err := newTempFile(s.Folder)
		if err != nil {
			return err
		}
		s.file = file
	}

	out := newRunWriter(s.file)
	if err := r.visitSorted(out.write); err != nil {
		return err
	}
	run, err := out.close()
	if err != nil {
		return err
	}

	s.runs = append(s.runs, run)
	r.entries = r.entries[:0]
	r.values = r.values[:0]
	return nil
}

// reduceRuns merges the oldest runs into longer ones, until there are few enough to merge all at once.
func (s *Sorter) reduceRuns(ctx context.Context) error {
	fanIn := cmp.Or(s.fanIn, defaultFanIn)
	for len(s.runs) > fanIn {
		out := newRunWriter(s.file)
		if err := mergeRuns(ctx, s.file, s.runs[:fanIn], out.write); err != nil {
			return err
		}
		merged, err := out.close()
		if err != nil {
			return err
		}
		s.runs = append(s.runs[fanIn:], merged)
	}
	return nil
}
