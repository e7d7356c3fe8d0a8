// Package arrowfile opens Parquet files with Arrow and decodes their columns. It holds what packages table and
// crosscheck have in common.
package arrowfile

import (
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
)

const (
	// maxPageBytes limits what a damaged page header can make Arrow allocate.
	maxPageBytes = 256 << 20
	// bufferBytes is how much of a column is read from the file at once.
	bufferBytes = 64 << 10
)

// Open reads the footer of a Parquet file. Call it, and use its result, inside Guard.
func Open(in io.ReaderAt, size int64) (*file.Reader, error) {
	properties := parquet.NewReaderProperties(nil)
	properties.MaxCompressedPageSize = size
	properties.MaxUncompressedPageSize = maxPageBytes

	// Unbuffered, Arrow reads a column of a row group whole, and other writers' row groups can be huge.
	properties.BufferedStreamEnabled = true
	properties.BufferSize = bufferBytes

	return file.NewParquetReader(io.NewSectionReader(in, 0, size), file.WithReadProps(properties))
}

// Guard runs step and turns a panic into an error. Arrow's decoders, and ours, index slices with numbers that
// they read from the file, so a damaged file can make them panic.
func Guard(step func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Parquet reader failed: %v", cause)
		}
	}()
	return step()
}
