package table

import (
	"encoding/binary"
	"hash/maphash"
	"unsafe"
)

// dictionary numbers a column's distinct values in the order in which they come. Unlike a map, it holds no
// pointers for the collector to follow, and its values are the dictionary page as they stand.
type dictionary struct {
	sized  bool   // a value has its length before it
	values []byte // in the plain encoding
	count  int
	slots  []slot // at most half are taken
	seed   maphash.Seed
	// recent remembers where the first few texts lay in memory, since adapters share their roles and tasks.
	recent [4]string
	small  [256]uint32 // one more than the index of each small number
}

type slot struct {
	hash       uint32 // 0 in a free one
	index      uint32
	from, size uint32 // in values
}

func (d *dictionary) text(text string) uint32 {
	for i := range min(d.count, len(d.recent)) {
		if known := d.recent[i]; unsafe.StringData(known) == unsafe.StringData(text) && len(known) == len(text) {
			return uint32(i)
		}
	}
	index := d.find(text)
	if int(index) < len(d.recent) {
		d.recent[index] = text
	}
	return index
}

func (d *dictionary) number(n uint64) uint32 {
	if n < uint64(len(d.small)) && d.small[n] != 0 {
		return d.small[n] - 1
	}
	var encoded [8]byte
	binary.LittleEndian.PutUint64(encoded[:], n)
	index := d.find(string(encoded[:]))
	if n < uint64(len(d.small)) {
		d.small[n] = index + 1
	}
	return index
}

func (d *dictionary) find(value string) uint32 {
	if 2*d.count >= len(d.slots) {
		d.grow()
	}
	hash := uint32(maphash.String(d.seed, value)) | 1<<31
	for at := hash; ; at++ {
		s := &d.slots[at&uint32(len(d.slots)-1)]
		if s.hash == hash && string(d.values[s.from:s.from+s.size]) == value {
			return s.index
		}
		if s.hash != 0 {
			continue
		}
		if d.sized {
			d.values = appendText(d.values, value)
		} else {
			d.values = append(d.values, value...)
		}
		*s = slot{hash: hash, index: uint32(d.count), from: uint32(len(d.values) - len(value)), size: uint32(len(value))}
		d.count++
		return s.index
	}
}

func (d *dictionary) grow() {
	old := d.slots
	if d.slots = make([]slot, max(16, 4*len(old))); old == nil {
		d.seed = maphash.MakeSeed()
	}
	for _, s := range old {
		for at := s.hash; s.hash != 0; at++ {
			if free := &d.slots[at&uint32(len(d.slots)-1)]; free.hash == 0 {
				*free = s
				break
			}
		}
	}
}

// width returns the bits for an index. It rounds up to what divides into bytes, for zstd to find repeats.
func (d *dictionary) width() int {
	for _, width := range [...]int{1, 2, 4, 8, 16, 24} {
		if d.count <= 1<<width {
			return width
		}
	}
	return 32
}

func (d *dictionary) reset() {
	if d.count > 0 {
		clear(d.slots)
		*d = dictionary{sized: d.sized, values: d.values[:0], slots: d.slots, seed: d.seed}
	}
}
