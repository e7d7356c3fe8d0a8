package spill

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"
)

// blockFile is a temporary file of blocks that are compressed one by one. It is safe for concurrent use.
type blockFile struct {
	folder string

	mutex sync.Mutex
	file  *tempFile // nil until the first block is written

	compressed sync.Pool // of *[]byte
}

// write appends a block, and returns its place. Only the writing takes the lock, and not the compression.
func (f *blockFile) write(block []byte) (byteRange, error) {
	buffer := f.buffer()
	defer f.compressed.Put(buffer)
	*buffer = s2.Encode((*buffer)[:cap(*buffer)], block)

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
	_, err := f.file.Write(*buffer)
	return byteRange{start: start, end: f.file.size}, err
}

// appendBlock appends the block at a place to content.
func (f *blockFile) appendBlock(content []byte, at byteRange) ([]byte, error) {
	buffer := f.buffer()
	defer f.compressed.Put(buffer)
	size := int(at.end - at.start)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	if _, err := f.file.file.ReadAt(*buffer, at.start); err != nil {
		return nil, err
	}

	length, err := s2.DecodedLen(*buffer)
	if err != nil {
		return nil, err
	}
	start := len(content)
	content = slices.Grow(content, length)[:start+length]
	_, err = s2.Decode(content[start:], *buffer)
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
