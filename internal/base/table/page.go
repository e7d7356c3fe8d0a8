package table

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// We encode the levels and values of a page ourselves, as they come. Arrow's column writers need every value to be
// kept until the row group ends, and encode the same levels again for each of some 80 empty columns. Together that
// takes more than half of a conversion's time. BenchmarkWriter in package unified measures this code.

const (
	// pageBytes is the size of plain values at which a page ends. A column with a dictionary has a single page.
	pageBytes = 1 << 20
	// lengthBytes is the size of the length that Parquet puts before a text, and before a page's levels.
	lengthBytes = 4
)

// level holds both levels of a value or a null: the definition level, shifted left by repBits, and the repetition
// level in the bits below.
type level = uint8

const (
	repBits = 3
	defBits = 8 - repBits
)

// levelWidths are the numbers of bits that a column's levels take in a page. A level that is always 0 takes none.
type levelWidths struct {
	def, rep int
}

// page is a compressed V1 data page.
type page struct {
	data             []byte
	levels           int // the number of values and nulls
	uncompressedSize int
}

// dictionaryPage is the distinct values of a column, in the plain encoding. A column without a dictionary has none.
type dictionaryPage struct {
	values []byte
	count  int
}

// chunk is one column of a row group. Its pages hold indices if it has a dictionary, and else plain values.
type chunk struct {
	dictionary dictionaryPage
	pages      []page
	// values counts the values that are not null.
	values int
}

// nulls counts the places that have no value. As in other writers' files, an empty or a missing list is one.
func (c chunk) nulls() int64 {
	levels := 0
	for _, p := range c.pages {
		levels += p.levels
	}
	return int64(levels - c.values)
}

// scratch holds the buffers that the columns of one file use in turn.
type scratch struct {
	indices, uncompressed, compressed []byte
}

// column encodes the values of a leaf.
type column struct {
	widths  levelWidths
	scratch *scratch

	// A plain column has these.
	values []byte // of the open page
	pages  []page // those that have ended
	count  int    // of the values in all pages

	// Any other column has these.
	dictionary *dictionary
	indices    []uint32
}

func newColumn(leaf *shape.Node, at depth, shared *scratch) *column {
	widths := levelWidths{def: bits.Len(uint(at.def)), rep: bits.Len(uint(at.rep))}
	if widths.def > defBits || widths.rep > repBits {
		panic("table: " + leaf.Name + " is nested too deep")
	}

	c := &column{widths: widths, scratch: shared}
	if !leaf.Plain {
		c.dictionary = &dictionary{holdsTexts: leaf.Kind == shape.String}
	}
	return c
}

func (c *column) addText(text string) {
	if c.dictionary == nil {
		c.values = appendText(c.values, text)
		c.count++
		return
	}
	index, known := c.dictionary.firstTextIndex(text)
	if !known {
		index = c.dictionary.textIndex(text)
	}
	c.indices = append(c.indices, index)
}

// addNumber adds the 64 bits of an integer or a float.
func (c *column) addNumber(number uint64) {
	if c.dictionary == nil {
		c.values = binary.LittleEndian.AppendUint64(c.values, number)
		c.count++
		return
	}
	index, known := c.dictionary.smallNumberIndex(number)
	if !known {
		index = c.dictionary.numberIndex(number)
	}
	c.indices = append(c.indices, index)
}

// appendText appends a text in the plain encoding: its length, and then its bytes.
func appendText(buffer []byte, text string) []byte {
	// Double a full buffer. append grows a large one by only a quarter, and so copies it again and again.
	if size := lengthBytes + len(text); size > cap(buffer)-len(buffer) {
		buffer = slices.Grow(buffer, max(size, len(buffer)))
	}
	buffer = binary.LittleEndian.AppendUint32(buffer, uint32(len(text)))
	return append(buffer, text...)
}

func (c *column) pageIsFull() bool {
	return len(c.values) >= pageBytes
}

// endPage makes a page of the plain values so far, which have the given levels.
func (c *column) endPage(levels []level) {
	c.pages = append(c.pages, c.newPage(levels, c.values))
	c.values = c.values[:0]
}

// finish ends the column's last page, which has the given levels, and returns the chunk.
func (c *column) finish(levels []level) chunk {
	if len(c.indices) == 0 {
		c.endPage(levels)
		return chunk{pages: c.pages, values: c.count}
	}

	width := c.dictionary.indexWidth()
	c.scratch.indices = append(c.scratch.indices[:0], byte(width))
	c.scratch.indices = appendIndexRun(c.scratch.indices, c.indices, width)
	pages := []page{c.newPage(levels, c.scratch.indices)}
	distinct := dictionaryPage{values: c.dictionary.values, count: c.dictionary.count}
	return chunk{dictionary: distinct, pages: pages, values: len(c.indices)}
}

// reset forgets the row group and keeps the buffers.
func (c *column) reset() {
	c.values = c.values[:0]
	c.pages = nil
	c.count = 0
	c.indices = c.indices[:0]
	if c.dictionary != nil {
		c.dictionary.reset()
	}
}

// newPage puts the levels before the encoded values, and compresses the whole.
func (c *column) newPage(levels []level, values []byte) page {
	content := values
	if c.widths.def > 0 { // a column without definition levels is in no list, and so has no levels at all
		content = appendLevels(c.scratch.uncompressed[:0], levels, 0, c.widths.rep)
		content = appendLevels(content, levels, repBits, c.widths.def)
		content = append(content, values...)
		c.scratch.uncompressed = content
	}

	c.scratch.compressed = compressor().EncodeAll(content, c.scratch.compressed[:0])
	return page{data: bytes.Clone(c.scratch.compressed), levels: len(levels), uncompressedSize: len(content)}
}

// appendLevels appends one of the two kinds of level, after its length in bytes.
func appendLevels(buffer []byte, levels []level, shift, width int) []byte {
	if width == 0 {
		return buffer
	}
	start := len(buffer)
	buffer = append(buffer, make([]byte, lengthBytes)...)
	buffer = appendLevelRun(buffer, levels, shift, width)
	binary.LittleEndian.PutUint32(buffer[start:], uint32(len(buffer)-start-lengthBytes))
	return buffer
}

// compressor returns the one zstd encoder, which is costly to make and safe to use from several goroutines.
var compressor = sync.OnceValue(func() *zstd.Encoder {
	encoder, err := zstd.NewWriter(nil,
		zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderCRC(false),
		zstd.WithAllLitEntropyCompression(true),
		zstd.WithWindowSize(pageBytes),
	)
	if err != nil {
		panic(err) // only invalid options cause one
	}
	return encoder
})
