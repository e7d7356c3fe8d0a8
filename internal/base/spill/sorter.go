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
	defaultRunBytes = 48 << 20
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

// entry is an entry in memory. Its value is Sorter.values[start:end].
type entry struct {
	key   Key
	start int
	end   int
}

// visitFunc is given entries in order. The value is only valid until it returns.
type visitFunc = func(key Key, value []byte) error

// Sorter sorts entries by key. It collects them in memory, writes them out as a sorted run whenever that is full, and
// merges the runs at the end. The zero value is ready to use, and the caller must close it.
type Sorter struct {
	// Folder takes the file; "" means $TMPDIR.
	Folder string

	mutex   sync.Mutex
	entries []entry
	values  []byte
	file    *tempFile // nil until the first run is written
	runs    []byteRange

	// Tests lower these limits. 0 means the default.
	runBytes int // how much memory the entries may take
	fanIn    int // how many runs are merged at once
}

// Add adds an entry with a copy of the value. It is safe for concurrent use.
func (s *Sorter) Add(key Key, value []byte) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()

	start := len(s.values)
	s.values = append(s.values, value...)
	s.entries = append(s.entries, entry{key: key, start: start, end: len(s.values)})

	used := len(s.values) + entryBytes*len(s.entries)
	if used < cmp.Or(s.runBytes, defaultRunBytes) {
		return nil
	}
	return s.flush()
}

// Each calls visit with all entries in order, and stops at the first error. A value is only valid until visit
// returns. Each may be called several times, but only after the last Add.
func (s *Sorter) Each(ctx context.Context, visit func(key Key, value []byte) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if s.runs == nil {
		return s.visitMemory(visit)
	}

	if len(s.entries) > 0 {
		if err := s.flush(); err != nil {
			return err
		}
	}
	s.freeMemory()
	if err := s.reduceRuns(ctx); err != nil {
		return err
	}
	return mergeRuns(ctx, s.file, s.runs, visit)
}

// Close frees the memory and the file. It may be called more than once.
func (s *Sorter) Close() {
	s.freeMemory()
	s.file.close()
	s.file = nil
	s.runs = nil
}

func (s *Sorter) freeMemory() {
	s.entries = nil
	s.values = nil
}

// visitMemory sorts and visits the entries that are in memory.
func (s *Sorter) visitMemory(visit visitFunc) error {
	slices.SortFunc(s.entries, func(a, b entry) int { return a.key.compare(&b.key) })
	for _, e := range s.entries {
		if err := visit(e.key, s.values[e.start:e.end]); err != nil {
			return err
		}
	}
	return nil
}

// flush moves the entries that are in memory to a new run.
func (s *Sorter) flush() error {
	if s.file == nil {
		file, err := newTempFile(s.Folder)
		if err != nil {
			return err
		}
		s.file = file
	}

	out := newRunWriter(s.file)
	if err := s.visitMemory(out.write); err != nil {
		return err
	}
	run, err := out.close()
	if err != nil {
		return err
	}

	s.runs = append(s.runs, run)
	s.entries = s.entries[:0]
	s.values = s.values[:0]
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
