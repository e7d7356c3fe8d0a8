package table

import (
	"cmp"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/metadata"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

const magic = "PAR1"

// container has Arrow put pages into a Parquet file, with their headers and the footer. It writes no minima
// and maxima: a shard holds one split, so they would let a reader skip nothing.
type container struct {
	out    *output
	footer *metadata.FileMetaDataBuilder
	pager  file.PageWriter
	groups int16
}

func newContainer(out io.Writer, columns *schema.Schema) *container {
	properties := parquet.NewWriterProperties(
		parquet.WithCreatedBy("babizoo (arrow-go)"),
		parquet.WithRootRepetition(parquet.Repetitions.Required),
		parquet.WithCompression(compress.Codecs.Zstd),
	)
	return &container{out: &output{to: out}, footer: metadata.NewFileMetadataBuilder(columns, properties, nil)}
}

func (c *container) start() {
	if c.out.written == 0 {
		_, _ = io.WriteString(c.out, magic) // out keeps its error
	}
}

func (c *container) writeGroup(rows int, chunks []chunk) error {
	c.start()
	group := c.footer.AppendRowGroup()
	for i, next := range chunks {
		if err := c.writeChunk(group.NextColumnChunk(), int16(i), next); err != nil {
			return err
		}
	}
	group.SetNumRows(rows)
	c.groups++
	return cmp.Or(group.Finish(0, c.groups-1), c.out.err)
}

func (c *container) writeChunk(about *metadata.ColumnChunkMetaDataBuilder, column int16, next chunk) (err error) {
	const fastest = 1
	if c.pager == nil {
		c.pager, err = file.NewPageWriter(c.out, compress.Codecs.Zstd, fastest, about, c.groups, column, memory.DefaultAllocator, false, nil, nil)
	}
	if err == nil {
		err = c.pager.Reset(c.out, compress.Codecs.Zstd, fastest, about, c.groups, column, nil, nil)
	}
	encoding := parquet.Encodings.Plain
	if d := next.dictionary; d != nil && err == nil {
		_, err = c.pager.WriteDictionaryPage(file.NewDictionaryPage(memory.NewBufferBytes(d.values), int32(d.count), encoding))
		encoding = parquet.Encodings.RLEDict
	}
	for i := 0; i < len(next.pages) && err == nil; i++ {
		p, rle := next.pages[i], parquet.Encodings.RLE
		_, err = c.pager.WriteDataPage(file.NewDataPageV1(memory.NewBufferBytes(p.data), int32(p.levels), encoding, rle, rle, int32(p.size)))
	}
	if err != nil {
		return err
	}
	return c.pager.Close(next.dictionary != nil, false)
}

func (c *container) close() error {
	c.start()
	footer, err := c.footer.Finish()
	if err != nil {
		return err
	}
	start := c.out.written
	if _, err := footer.WriteTo(c.out, nil); err != nil {
		return err
	}
	_, _ = c.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(c.out.written-start)), magic...))
	return c.out.err
}

// output keeps a failed write from Arrow, which passes over some.
type output struct {
	to      io.Writer
	written int64
	err     error
}

func (o *output) Write(p []byte) (int, error) {
	if o.written += int64(len(p)); o.err == nil {
		_, o.err = o.to.Write(p)
	}
	return len(p), nil
}

func (o *output) Tell() int64 { return o.written }
