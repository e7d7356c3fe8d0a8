package table

import (
	"encoding/binary"
	"hash/maphash"
	"unsafe"
)

// dictionary gives each distinct value of a column an index, in the order in which they first come.
//
// It is a hash table with linear probing. Unlike a Go map, it holds no pointers for the garbage collector to follow,
// and it keeps its values in the very form that the dictionary page needs.
type dictionary struct {
	holdsTexts bool   // and not numbers
	values     []byte // in Parquet's plain encoding
	count      int

	slots []slot // their number is a power of two, and at most half of them are taken
	seed  maphash.Seed

	// Two shortcuts save the hashing of the commonest values. firstTexts are the values with the lowest indices. They
	// are recognised by their address, since adapters use the same constants for the roles and tasks of every turn.
	// smallNumbers holds, for each small number, one more than its index, or 0 if it has none yet.
	firstTexts   [4]string
	smallNumbers [256]uint32
}

type slot struct {
	hash        uint32 // with takenBit set; 0 if the slot is free
	index       uint32
	start, size uint32 // where the value lies in values
}

const (
	takenBit     = 1 << 31
	minSlots     = 16
	growthFactor = 4
)

// firstTextIndex is the shortcut to textIndex. It is separate so that the compiler inlines it.
func (d *dictionary) firstTextIndex(text string) (index uint32, known bool) {
	for i, first := range d.firstTexts[:min(d.count, len(d.firstTexts))] {
		if unsafe.StringData(first) == unsafe.StringData(text) && len(first) == len(text) {
			return uint32(i), true
		}
	}
	return 0, false
}

// textIndex returns the index of a text, which is added if it is new.
func (d *dictionary) textIndex(text string) uint32 {
	index := d.findOrAdd(text)
	if int(index) < len(d.firstTexts) {
		d.firstTexts[index] = text
	}
	return index
}

// smallNumberIndex is the shortcut to numberIndex. It is separate so that the compiler inlines it.
func (d *dictionary) smallNumberIndex(number uint64) (index uint32, known bool) {
	if number >= uint64(len(d.smallNumbers)) || d.smallNumbers[number] == 0 {
		return 0, false
	}
	return d.smallNumbers[number] - 1, true
}

// numberIndex returns the index of the 64 bits of an integer or a float, which are added if they are new.
func (d *dictionary) numberIndex(number uint64) uint32 {
	var encoded [8]byte
	binary.LittleEndian.PutUint64(encoded[:], number)
	index := d.findOrAdd(string(encoded[:]))
	if number < uint64(len(d.smallNumbers)) {
		d.smallNumbers[number] = index + 1
	}
	return index
}

func (d *dictionary) findOrAdd(value string) uint32 {
	if 2*d.count >= len(d.slots) {
		d.grow()
	}

	hash := uint32(maphash.String(d.seed, value)) | takenBit
	for position := hash; ; position++ {
		s := d.slotAt(position)
		if s.hash == 0 {
			*s = d.add(value, hash)
			return s.index
		}
		if s.hash == hash && string(d.values[s.start:s.start+s.size]) == value {
			return s.index
		}
	}
}

// slotAt returns the slot at a position, which wraps around at the table's end.
func (d *dictionary) slotAt(position uint32) *slot {
	return &d.slots[position&uint32(len(d.slots)-1)]
}

// add appends a new value, and returns the contents of its slot.
func (d *dictionary) add(value string, hash uint32) slot {
	if d.holdsTexts {
		d.values = appendText(d.values, value)
	} else {
		d.values = append(d.values, value...)
	}
	index := d.count
	d.count++
	return slot{hash: hash, index: uint32(index), start: uint32(len(d.values) - len(value)), size: uint32(len(value))}
}

func (d *dictionary) grow() {
	old := d.slots
	if old == nil {
		d.seed = maphash.MakeSeed() // it is random, but neither the indices nor the values depend on it
	}

	d.slots = make([]slot, max(minSlots, growthFactor*len(old)))
	for _, s := range old {
		if s.hash == 0 {
			continue
		}
		position := s.hash
		for d.slotAt(position).hash != 0 {
			position++
		}
		*d.slotAt(position) = s
	}
}

// indexWidth returns the number of bits for an index. It rounds up to a width that keeps indices in step with bytes,
// because zstd finds only repeats of whole bytes.
func (d *dictionary) indexWidth() int {
	for _, width := range [...]int{1, 2, 4, 8, 16, 24} {
		if d.count <= 1<<width {
			return width
		}
	}
	return 32
}

// reset forgets the values and keeps the buffers.
func (d *dictionary) reset() {
	if d.count == 0 {
		return
	}
	clear(d.slots)
	*d = dictionary{holdsTexts: d.holdsTexts, values: d.values[:0], slots: d.slots, seed: d.seed}
}
