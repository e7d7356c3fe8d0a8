package spill

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/minio/minlz"
)

// blockFile is a temporary file of blocks that are compressed one by one. It is safe for concurrent use.
type blockFile struct {
	folder string

	mutex sync.Mutex
	file  *tempFile // nil until the first block is written

	compressed sync.Pool // of *[]byte
}

// storedBlock says where a block lies in its file. Only one that is too large for the library is not compressed.
type storedBlock struct {
	byteRange
	isCompressed bool
}

// write appends a block. Only the writing takes the lock, and not the compression.
func (f *blockFile) write(block []byte) (storedBlock, error) {
	if len(block) > minlz.MaxBlockSize {
		place, err := f.append(block)
		return storedBlock{byteRange: place}, err
	}

	buffer := f.buffer()
	defer f.compressed.Put(buffer)
	compressed, err := minlz.Encode((*buffer)[:cap(*buffer)], block, minlz.LevelSuperFast)
	if err != nil {
		return storedBlock{}, err
	}
	*buffer = compressed
	place, err := f.append(compressed)
	return storedBlock{byteRange: place, isCompressed: true}, err
}

func (f *blockFile) append(data []byte) (byteRange, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.file == nil {
		file, err := newTempFile(f.folder)
		if err != nil {
			return byteRange{}, err
		}
		f.file = file
	}
	start := f.file.size
	_, err := f.file.Write(data)
	return byteRange{start: start, end: f.file.size}, err
}

// appendBlock appends a block of the file to content.
func (f *blockFile) appendBlock(content []byte, block storedBlock) ([]byte, error) {
	if !block.isCompressed {
		return f.appendRange(content, block.byteRange)
	}

	buffer := f.buffer()
	defer f.compressed.Put(buffer)
	compressed, err := f.appendRange((*buffer)[:0], block.byteRange)
	if err != nil {
		return nil, err
	}
	*buffer = compressed
	return minlz.AppendDecoded(content, compressed)
}

func (f *blockFile) appendRange(content []byte, at byteRange) ([]byte, error) {
	start := len(content)
	size := int(at.end - at.start)
	content = slices.Grow(content, size)[:start+size]
	_, err := f.file.file.ReadAt(content[start:], at.start)
	return content, err
}

func (f *blockFile) buffer() *[]byte {
	if buffer, ok := f.compressed.Get().(*[]byte); ok {
		return buffer
	}
	return new([]byte)
}

func (f *blockFile) size() int64 {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.file == nil {
		return 0
	}
	return f.file.size
}

// close frees the file. Blocks may be written again afterwards.
func (f *blockFile) close() {
	f.file.close()
	f.file = nil
}

// appendValue appends a value to a block, after its length.
func appendValue(block, value []byte) []byte {
	block = binary.AppendUvarint(block, uint64(len(value)))
	return append(withRoom(block, len(value)), value...)
}

// cutValue returns the value that appendValue put at the start of block, and what follows it.
func cutValue(block []byte) (value, rest []byte) {
	length, size := binary.Uvarint(block)
	block = block[size:]
	return block[:length:length], block[length:]
}
