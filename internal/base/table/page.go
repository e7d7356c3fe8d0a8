package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// Values are encoded as they come, and not by Arrow's column writers. Those need every value kept until the
// row group ends, and encode the same levels again for each of some 80 empty columns, which together was
// more than half of a conversion's time. BenchmarkWriter measures it.

const pageBytes = 1 << 20

// level is a definition level, above repBits of a repetition level.
type level = uint8

const repBits = 3

// page is a compressed V1 data page.
type page struct {
	data         []byte
	levels, size int
}

// chunk is a column of a row group. Its pages hold indices if it has a dictionary, and else plain values.
type chunk struct {
	dictionary *dictionary
	pages      []page
}

// scratch holds the buffers that one file's columns take turns with.
type scratch struct{ encoded, compressed, indices []byte }

// column encodes a leaf's values.
type column struct {
	*scratch
	kind               shape.Kind
	defWidth, repWidth int

	plain []byte // the values of the open page
	pages []page

	dictionary *dictionary // nil in a plain column
	numbers    []uint32
}

func newColumn(n *node, maxRep int16, shared *scratch) *column {
	c := &column{scratch: shared, kind: n.Kind, defWidth: bits.Len16(uint16(n.def)), repWidth: bits.Len16(uint16(maxRep))}
	if c.repWidth > repBits || c.defWidth > 8-repBits {
		panic("columns: " + n.Name + " is nested too deep")
	}
	if !n.Plain {
		c.dictionary = &dictionary{sized: n.Kind == shape.String}
	}
	return c
}

// add adds the value at p, and returns the length of its text.
func (c *column) add(p unsafe.Pointer) int {
	if c.kind == shape.String || c.kind == shape.JSON {
		text := *(*string)(p) // a slice starts as a string does: address, then length
		if c.dictionary != nil {
			c.numbers = append(c.numbers, c.dictionary.text(text))
		} else {
			c.plain = appendText(c.plain, text)
		}
		return len(text)
	}
	var number uint64
	if c.kind == shape.Int {
		number = uint64(*(*int)(p))
	} else {
		number = math.Float64bits(*(*float64)(p))
	}
	if c.dictionary != nil {
		c.numbers = append(c.numbers, c.dictionary.number(number))
	} else {
		c.plain = binary.LittleEndian.AppendUint64(c.plain, number)
	}
	return 0
}

// appendText doubles a full buffer, where append would copy a large one again and again.
func appendText(b []byte, text string) []byte {
	if size := 4 + len(text); size > cap(b)-len(b) {
		b = slices.Grow(b, max(size, len(b)))
	}
	return append(binary.LittleEndian.AppendUint32(b, uint32(len(text))), text...)
}

func (c *column) endPage(levels []level) {
	c.pages, c.plain = append(c.pages, c.newPage(levels, c.plain)), c.plain[:0]
}

func (c *column) finish(levels []level) chunk {
	if len(c.numbers) == 0 {
		c.endPage(levels)
		return chunk{pages: c.pages}
	}
	width := c.dictionary.width()
	c.indices = appendPacked(append(c.indices[:0], byte(width)), c.numbers, 0, math.MaxUint32, width)
	return chunk{c.dictionary, []page{c.newPage(levels, c.indices)}}
}

func (c *column) reset() {
	if c.plain, c.pages, c.numbers = c.plain[:0], nil, c.numbers[:0]; c.dictionary != nil {
		c.dictionary.reset()
	}
}

// compressor may be used from several goroutines.
var compressor = sync.OnceValue(func() *zstd.Encoder {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
		zstd.WithAllLitEntropyCompression(true), zstd.WithWindowSize(pageBytes))
	if err != nil {
		panic(err)
	}
	return encoder
})

func (c *column) newPage(levels []level, values []byte) page {
	encoded := values
	if c.defWidth > 0 {
		encoded = appendLevels(c.encoded[:0], levels, 0, 1<<repBits-1, c.repWidth)
		encoded = append(appendLevels(encoded, levels, repBits, math.MaxUint8, c.defWidth), values...)
		c.encoded = encoded
	}
	c.compressed = compressor().EncodeAll(encoded, c.compressed[:0])
	return page{bytes.Clone(c.compressed), len(levels), len(encoded)}
}

func appendLevels(b []byte, levels []level, shift uint, mask level, width int) []byte {
	if width == 0 {
		return b
	}
	start := len(b)
	b = appendPacked(append(b, 0, 0, 0, 0), levels, shift, mask, width)
	binary.LittleEndian.PutUint32(b[start:], uint32(len(b)-start-4))
	return b
}

// appendPacked appends some bits of each number in Parquet's hybrid encoding: as one repeated value if
// they are all the same, and else bit-packed. Shorter repeats are left to zstd.
func appendPacked[N uint8 | uint32](b []byte, numbers []N, shift uint, mask N, width int) []byte {
	first := numbers[0] >> shift & mask
	if !slices.ContainsFunc(numbers, func(n N) bool { return n>>shift&mask != first }) {
		b = binary.AppendUvarint(b, uint64(len(numbers))<<1)
		return binary.LittleEndian.AppendUint32(b, uint32(first))[:len(b)+(width+7)/8]
	}
	groups := (len(numbers) + 7) / 8
	b = binary.AppendUvarint(b, uint64(groups)<<1|1)
	end := len(b) + groups*width
	var held uint64
	count := 0
	for _, n := range numbers {
		held |= uint64(n>>(shift&7)&mask) << (count & 63)
		if count += width; count >= 32 {
			b, held, count = binary.LittleEndian.AppendUint32(b, uint32(held)), held>>32, count-32
		}
	}
	b = binary.LittleEndian.AppendUint32(b, uint32(held))
	return append(b, make([]byte, 32)...)[:end] // zeros fill the last group
}
