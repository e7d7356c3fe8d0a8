package table

import (
	"io/fs"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/babizoo/babizoo/internal/base/shape"
)

// A row group ends after the row that takes its weight to rowGroupBytes. The weight estimates what the rows take in
// a reader's memory: their text, and the bytes below. Hugging Face's viewer refuses row groups over 100 MB.
const (
	rowGroupBytes = 32 << 20
	valueBytes    = 28 // for each struct, list and leaf that has a value
	nullBytes     = 4  // for each that has none
)

// rowGroup is an encoded row group. It has a chunk for each column.
type rowGroup struct {
	rows   int
	chunks []chunk
}

// rowGroupWriter is where row groups go: a file's container, or a Batch.
type rowGroupWriter interface {
	writeRowGroup(group rowGroup) error
	close() error
}

// parquetWriter encodes rows of type T as the row groups of Parquet.
type parquetWriter[T any] struct {
	encoder *rowEncoder // nil after close
	file    rowGroupWriter

	// The number of rows in the open row group, and their weight.
	rows   int
	weight int
}

func newParquetWriter[T any](encoder *rowEncoder, file rowGroupWriter) *parquetWriter[T] {
	return &parquetWriter[T]{encoder: encoder, file: file}
}

func (w *parquetWriter[T]) asWriter() *Writer[T] {
	return &Writer[T]{write: w.write, writeBatch: w.writeBatch, close: w.close}
}

func (w *parquetWriter[T]) write(row *T) error {
	if w.encoder == nil {
		return fs.ErrClosed
	}
	w.rows++
	w.weight += w.encoder.root.put(unsafe.Pointer(row), 0)
	if w.weight < rowGroupBytes {
		return nil
	}
	return w.endRowGroup()
}

func (w *parquetWriter[T]) writeBatch(b *Batch) error {
	if w.encoder == nil {
		return fs.ErrClosed
	}
	if err := w.endRowGroup(); err != nil {
		return err
	}
	for _, group := range b.groups {
		if err := w.file.writeRowGroup(group); err != nil {
			return err
		}
	}
	return nil
}

// close writes the last row group and the footer. A second call does nothing.
func (w *parquetWriter[T]) close() error {
	if w.encoder == nil {
		return nil
	}
	err := w.endRowGroup()
	w.encoder.release()
	w.encoder = nil
	if err != nil {
		return err
	}
	return w.file.close()
}

func (w *parquetWriter[T]) endRowGroup() error {
	if w.rows == 0 {
		return nil
	}
	err := w.file.writeRowGroup(rowGroup{rows: w.rows, chunks: w.encoder.root.chunks()})
	w.encoder.root.reset()
	w.rows = 0
	w.weight = 0
	return err
}

// rowEncoder is the part of a parquetWriter that depends only on its columns. A build writes hundreds of files with
// the same columns, so a closed writer hands its encoder on to the next, with the megabytes of buffers in it.
type rowEncoder struct {
	root   *sink
	schema *schema.Schema
	pool   *sync.Pool // where it goes when it is released
}

// encoderPools maps each encoderKey to a *sync.Pool of empty encoders. It is only a cache: no output depends on it.
var encoderPools sync.Map

type encoderKey struct {
	row    reflect.Type
	unused string
}

func acquireEncoder[T any](unused []string) *rowEncoder {
	key := encoderKey{row: reflect.TypeFor[T](), unused: strings.Join(unused, ",")}
	entry, _ := encoderPools.LoadOrStore(key, new(sync.Pool))
	pool := entry.(*sync.Pool)
	if encoder, ok := pool.Get().(*rowEncoder); ok {
		return encoder
	}

	row := shape.Of[T]().Without(unused...)
	return &rowEncoder{root: newSink(row, depth{}, new(scratch)), schema: parquetSchema(row), pool: pool}
}

// release gives up an encoder that holds no rows.
func (e *rowEncoder) release() {
	e.pool.Put(e)
}
