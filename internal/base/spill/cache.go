package spill

import "context"

// cacheBlockBytes is the size at which a block of a sequence is compressed and written.
const cacheBlockBytes = 256 << 10

// Cache keeps sequences of values that would be costly to make again, as far as it has room. Several goroutines can
// each add or read a sequence at once. The caller must close it.
type Cache struct {
	store blockStore
	limit int64
}

// NewCache returns a Cache whose files are in the given folder or, for "", in $TMPDIR. They stop growing once they have
// reached limit bytes.
func NewCache(folder string, limit int64) *Cache {
	return &Cache{store: blockStore{folder: folder}, limit: limit}
}

// Close frees the files. The sequences so far must not be read any more, but new ones may be added.
func (c *Cache) Close() { c.store.close() }

// Sequence is some values in a Cache, in the order in which they were added.
type Sequence struct {
	cache  *Cache
	open   []byte // the block that is not written yet
	blocks []storedBlock
	isLost bool
}

// NewSequence starts an empty sequence.
func (c *Cache) NewSequence() *Sequence {
	return &Sequence{cache: c, isLost: c.isFull()}
}

func (c *Cache) isFull() bool { return c.store.size() >= c.limit }

// IsLost reports whether the cache had no room for all the values. Then none can be read, and Add does nothing.
func (s *Sequence) IsLost() bool { return s.isLost }

// Add appends a copy of the value.
func (s *Sequence) Add(value []byte) error {
	if s.isLost {
		return nil
	}
	s.open = appendValue(s.open, value)
	if len(s.open) < cacheBlockBytes {
		return nil
	}
	return s.writeBlock()
}

// Finish must be called between the last Add and the first Each.
func (s *Sequence) Finish() error {
	err := s.writeBlock()
	s.open = nil
	return err
}

func (s *Sequence) writeBlock() error {
	if len(s.open) == 0 {
		return nil
	}
	if s.cache.isFull() {
		*s = Sequence{isLost: true}
		return nil
	}
	place, err := s.cache.store.write(s.open)
	s.blocks = append(s.blocks, place)
	s.open = s.open[:0]
	return err
}

// Each calls visit with the values in order, and stops at the first error. A value is only valid until visit returns.
func (s *Sequence) Each(ctx context.Context, visit func(value []byte) error) error {
	var block []byte
	for _, place := range s.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		var err error
		block, err = s.cache.store.appendBlock(block[:0], place)
		if err != nil {
			return err
		}

		for rest := block; len(rest) > 0; {
			var value []byte
			value, rest = cutValue(rest)
			if err := visit(value); err != nil {
				return err
			}
		}
	}
	return nil
}
