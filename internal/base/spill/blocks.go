package spill

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/minio/minlz"
)

// blockStore keeps blocks that are compressed one by one. It is safe for concurrent use.
//
// A file system lets only one write into a file at a time, so it has a temporary file for each writer at work.
type blockStore struct {
	folder string

	mutex sync.Mutex
	all   []*tempFile
	idle  []*tempFile // those that nobody is writing
	bytes int64

	compressed sync.Pool // of *[]byte
}

// storedBlock says where a block lies in its file. Only one that is too large for the library is not compressed.
type storedBlock struct {
	file         *tempFile
	place        byteRange
	isCompressed bool
}

// write stores a block.
func (s *blockStore) write(block []byte) (storedBlock, error) {
	if len(block) > minlz.MaxBlockSize {
		return s.put(block)
	}

	buffer := s.buffer()
	defer s.compressed.Put(buffer)
	compressed, err := minlz.Encode((*buffer)[:cap(*buffer)], block, minlz.LevelSuperFast)
	if err != nil {
		return storedBlock{}, err
	}
	*buffer = compressed
	stored, err := s.put(compressed)
	stored.isCompressed = true
	return stored, err
}

func (s *blockStore) put(data []byte) (storedBlock, error) {
	file, err := s.takeFile()
	if err != nil {
		return storedBlock{}, err
	}
	start := file.size
	written, err := file.Write(data)
	stored := storedBlock{file: file, place: byteRange{start: start, end: file.size}}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.idle = append(s.idle, file)
	s.bytes += int64(written)
	return stored, err
}

// takeFile returns a file that nobody else is writing.
func (s *blockStore) takeFile() (*tempFile, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		file := s.idle[last]
		s.idle = s.idle[:last]
		return file, nil
	}

	file, err := newTempFile(s.folder)
	if err != nil {
		return nil, err
	}
	s.all = append(s.all, file)
	return file, nil
}

// appendBlock appends a stored block to content.
func (s *blockStore) appendBlock(content []byte, block storedBlock) ([]byte, error) {
	if !block.isCompressed {
		return block.appendStored(content)
	}

	buffer := s.buffer()
	defer s.compressed.Put(buffer)
	compressed, err := block.appendStored((*buffer)[:0])
	if err != nil {
		return nil, err
	}
	*buffer = compressed
	return minlz.AppendDecoded(content, compressed)
}

// appendStored appends the bytes that the file has for the block.
func (b storedBlock) appendStored(content []byte) ([]byte, error) {
	start := len(content)
	size := int(b.place.end - b.place.start)
	content = slices.Grow(content, size)[:start+size]
	_, err := b.file.file.ReadAt(content[start:], b.place.start)
	return content, err
}

func (s *blockStore) buffer() *[]byte {
	if buffer, ok := s.compressed.Get().(*[]byte); ok {
		return buffer
	}
	return new([]byte)
}

func (s *blockStore) size() int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.bytes
}

// close frees the files. Blocks may be written again afterwards.
func (s *blockStore) close() {
	for _, file := range s.all {
		file.close()
	}
	s.all = nil
	s.idle = nil
	s.bytes = 0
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
