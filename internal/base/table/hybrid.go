package table

import "encoding/binary"

// Parquet stores levels and dictionary indices in its "RLE/bit-packing hybrid": a sequence of runs, each of which is
// either one value that repeats, or values of a fixed width packed in groups. A run starts with a varint, whose
// lowest bit says which kind it is, and whose other bits count its repeats or its groups.
const (
	packedRun   = 1
	groupValues = 8
)

// appendHybrid appends the width bits that start at bit shift of each number. There must be at least one number.
//
// It writes a single run: of one repeated value if all are the same, and else packed. Shorter repeats are left for
// zstd to find.
func appendHybrid[N uint8 | uint32](buffer []byte, numbers []N, shift, width int) []byte {
	mask := N((uint64(1)<<width - 1) << shift)
	if allEqual(numbers, mask) {
		return appendRepeatedRun(buffer, uint32(numbers[0]&mask)>>shift, len(numbers), width)
	}
	return appendPackedRun(buffer, numbers, mask, shift, width)
}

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

func appendPackedRun[N uint8 | uint32](buffer []byte, numbers []N, mask N, shift, width int) []byte {
	groups := (len(numbers) + groupValues - 1) / groupValues
	buffer = binary.AppendUvarint(buffer, uint64(groups)<<1|packedRun)
	end := len(buffer) + groups*width

	// Bits gather at the top of pending, and leave from its bottom, 32 at a time. The "& 63" changes nothing, and
	// spares the compiler a check of each shift.
	var pending uint64
	pendingBits := 0
	for _, n := range numbers {
		pending |= uint64(n&mask) >> (shift & 63) << (pendingBits & 63)
		pendingBits += width
		if pendingBits >= 32 {
			buffer = binary.LittleEndian.AppendUint32(buffer, uint32(pending))
			pending >>= 32
			pendingBits -= 32
		}
	}
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(pending))

	// Zeros fill the last group, which takes width bytes when it is whole.
	return append(buffer, make([]byte, width)...)[:end]
}
