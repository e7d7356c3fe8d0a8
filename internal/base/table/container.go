package table

import (
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// magic starts and ends every Parquet file.
const magic = "PAR1"

// container puts finished pages into a Parquet file. Arrow writes their headers and the footer.
//
// It writes the number of nulls of a column, but no minimum and maximum. A shard holds one split, so those would let a
// reader skip nothing.
type container struct {
	out        *output
	footer     *metadata.FileMetaDataBuilder
	pageWriter file.PageWriter // reused for every column chunk
	rowGroups  int16
}

func newContainer(out io.Writer, columns *schema.Schema) *container {
	properties := parquet.NewWriterProperties(
		parquet.WithCreatedBy("babizoo (arrow-go)"),
		parquet.WithRootRepetition(parquet.Repetitions.Required),
		parquet.WithCompression(compress.Codecs.Zstd),
	)
	return &container{
		out:    &output{to: out},
		footer: metadata.NewFileMetadataBuilder(columns, properties, nil),
	}
}

// begin writes the start of the file, unless that is done.
func (c *container) begin() {
	if c.out.written == 0 {
		c.out.write([]byte(magic))
	}
}

func (c *container) writeRowGroup(encoded rowGroup) error {
	c.begin()
	group := c.footer.AppendRowGroup()
	for column, next := range encoded.chunks {
		entry := group.NextColumnChunk()
		entry.SetStats(metadata.EncodedStatistics{HasNullCount: true, NullCount: next.nulls()})
		if err := c.beginChunk(entry, int16(column)); err != nil {
			return err
		}
		if err := c.writeChunk(next); err != nil {
			return err
		}
	}

	group.SetNumRows(encoded.rows)
	ordinal := c.rowGroups
	c.rowGroups++
	if err := group.Finish(0, ordinal); err != nil { // Arrow adds up the group's size itself
		return err
	}
	return c.out.err
}

// beginChunk points the page writer at a column chunk's entry in the footer.
func (c *container) beginChunk(entry *metadata.ColumnChunkMetaDataBuilder, column int16) error {
	const (
		zstdLevel = 1 // the fastest; Arrow uses it for dictionary pages
		buffered  = false
	)
	codec := compress.Codecs.Zstd
	if c.pageWriter != nil {
		return c.pageWriter.Reset(c.out, codec, zstdLevel, entry, c.rowGroups, column, nil, nil)
	}

	var err error
	c.pageWriter, err = file.NewPageWriter(
		c.out, codec, zstdLevel, entry, c.rowGroups, column, memory.DefaultAllocator, buffered, nil, nil)
	return err
}

func (c *container) writeChunk(next chunk) error {
	valueEncoding := parquet.Encodings.Plain
	hasDictionary := next.dictionary.count > 0
	if hasDictionary {
		valueEncoding = parquet.Encodings.RLEDict
		if err := c.writeDictionary(next.dictionary); err != nil {
			return err
		}
	}

	for _, p := range next.pages {
		if err := c.writePage(p, valueEncoding); err != nil {
			return err
		}
	}

	const fellBackToPlain = false // a column has a dictionary throughout or not at all
	return c.pageWriter.Close(hasDictionary, fellBackToPlain)
}

// writeDictionary writes a dictionary page. Unlike a data page, it is compressed by Arrow.
func (c *container) writeDictionary(d dictionaryPage) error {
	values := memory.NewBufferBytes(d.values)
	_, err := c.pageWriter.WriteDictionaryPage(file.NewDictionaryPage(values, int32(d.count), parquet.Encodings.Plain))
	return err
}

func (c *container) writePage(p page, valueEncoding parquet.Encoding) error {
	data := memory.NewBufferBytes(p.data)
	levelEncoding := parquet.Encodings.RLE
	_, err := c.pageWriter.WriteDataPage(file.NewDataPageV1(
		data, int32(p.levels), valueEncoding, levelEncoding, levelEncoding, int32(p.uncompressedSize)))
	return err
}

// close ends the file with the footer, the footer's length, and the magic.
func (c *container) close() error {
	c.begin()
	footer, err := c.footer.Finish()
	if err != nil {
		return err
	}

	start := c.out.written
	if _, err := footer.WriteTo(c.out, nil); err != nil {
		return err
	}
	end := binary.LittleEndian.AppendUint32(nil, uint32(c.out.written-start))
	c.out.write(append(end, magic...))
	return c.out.err
}

// output is the writer that Arrow gets. Arrow ignores the errors of some writes, so output keeps the first one for
// the container to return, and drops all that is written after it.
type output struct {
	to      io.Writer
	written int64
	err     error
}

func (o *output) write(p []byte) {
	o.written += int64(len(p))
	if o.err == nil {
		_, o.err = o.to.Write(p)
	}
}

// Write never fails.
func (o *output) Write(p []byte) (int, error) {
	o.write(p)
	return len(p), nil
}

// Tell returns the offset in the file.
func (o *output) Tell() int64 { return o.written }
