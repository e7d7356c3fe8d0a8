package table

import "encoding/binary"

// Parquet stores levels and dictionary indices in its "RLE/bit-packing hybrid": a sequence of runs, each of which is
// either one value that repeats, or values of a fixed width packed in groups. A run starts with a varint, whose
// lowest bit says which kind it is, and whose other bits count its repeats or its groups.
//
// We always write a single run: of one repeated value if all are the same, and else packed. Shorter repeats are left
// for zstd to find. BenchmarkHybrid compares the two packers below.
const (
	packedRun   = 1
	groupValues = 8 // so a group takes as many bytes as a value takes bits
)

// appendIndexRun appends dictionary indices of the given width in bits. There must be at least one.
func appendIndexRun(buffer []byte, indices []uint32, width int) []byte {
	if allEqual(indices, ^uint32(0)) {
		return appendRepeatedRun(buffer, indices[0], len(indices), width)
	}
	buffer, groups := appendPackedHeader(buffer, len(indices))
	end := len(buffer) + groups*width

	// Bits gather at the top of pending, and leave from its bottom, 32 at a time.
	var pending uint64
	pendingBits := 0
	for _, index := range indices {
		pending |= shiftLeft(uint64(index), pendingBits)
		pendingBits += width
		if pendingBits >= 32 {
			buffer = binary.LittleEndian.AppendUint32(buffer, uint32(pending))
			pending >>= 32
			pendingBits -= 32
		}
	}
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(pending))

	// Zeros fill the last group.
	return append(buffer, make([]byte, width)...)[:end]
}

// appendLevelRun appends the width bits that start at bit shift of each level. There must be at least one level.
//
// It gives the bytes that appendIndexRun would. Levels far outnumber indices, so it packs a whole group at once.
func appendLevelRun(buffer []byte, levels []level, shift, width int) []byte {
	mask := level(1<<width-1) << shift
	if allEqual(levels, mask) {
		return appendRepeatedRun(buffer, uint32(levels[0]&mask)>>shift, len(levels), width)
	}
	buffer, _ = appendPackedHeader(buffer, len(levels))

	const everyByte = 0x0101010101010101
	groupMask := uint64(mask) * everyByte
	for len(levels) > 0 {
		if len(levels) < groupValues {
			var last [groupValues]level // zeros fill the last group
			copy(last[:], levels)
			levels = last[:]
		}
		group := shiftRight(binary.LittleEndian.Uint64(levels)&groupMask, shift)
		end := len(buffer) + width
		buffer = binary.LittleEndian.AppendUint64(buffer, packBytes(group, width))[:end]
		levels = levels[groupValues:]
	}
	return buffer
}

// packBytes closes the gaps between eight values, each of which lies in the low width bits of one byte of group. It
// joins them in pairs, then the pairs in fours, and then the two fours.
func packBytes(group uint64, width int) uint64 {
	const (
		lowOf16 = 0x00ff00ff00ff00ff
		lowOf32 = 0x0000ffff0000ffff
		lowOf64 = 0x00000000ffffffff
	)
	gap := 8 - width
	group = group&lowOf16 | shiftRight(group&^lowOf16, gap)
	group = group&lowOf32 | shiftRight(group&^lowOf32, 2*gap)
	return group&lowOf64 | shiftRight(group&^lowOf64, 4*gap)
}

// shiftLeft and shiftRight shift by less than 64 bits. The mask spares the compiler a check of that.
func shiftLeft(word uint64, by int) uint64  { return word << (by & 63) }
func shiftRight(word uint64, by int) uint64 { return word >> (by & 63) }

// allEqual reports whether the numbers are all the same in the bits of the mask.
func allEqual[N uint8 | uint32](numbers []N, mask N) bool {
	first := numbers[0] & mask
	for _, n := range numbers {
		if n&mask != first {
			return false
		}
	}
	return true
}

func appendRepeatedRun(buffer []byte, value uint32, count, width int) []byte {
	buffer = binary.AppendUvarint(buffer, uint64(count)<<1)
	end := len(buffer) + (width+7)/8 // the value takes as few whole bytes as hold its width
	return binary.LittleEndian.AppendUint32(buffer, value)[:end]
}

// appendPackedHeader starts a packed run of count values, and also returns its number of groups.
func appendPackedHeader(buffer []byte, count int) ([]byte, int) {
	groups := (count + groupValues - 1) / groupValues
	return binary.AppendUvarint(buffer, uint64(groups)<<1|packedRun), groups
}
