package census

import (
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/babizoo/babizoo/internal/base/jsonio"
)

// A count file has these sections. All its numbers are little-endian.
//
//	buckets  numBuckets of them. Each is its entries, of entryBytes each, and then their CRC-32
//	sums     the segments, as compressed JSON
//	texts    each is its length as a uint32 and then its bytes. Entries refer to them by their offset in this section
//
// Within a bucket the entries of a kind are in the order in which they were first seen. The same rows always give the
// same bytes. A count file lives only as long as its job, so the format may change freely.

// sizeBytes is the size of the length that starts a text.
const sizeBytes = 4

// Index says what lies where in a count file. It is kept apart from the file, so that one request can fetch any range.
type Index struct {
	Segments []segmentKey
	// Entries has the number of entries in each bucket.
	Entries   [numBuckets]int
	SumsBytes int
}

// bucketOffset returns where in the file a bucket starts. For numBuckets, that is where the sums start.
func (x *Index) bucketOffset(bucket int) int64 {
	var offset int64
	for _, entries := range x.Entries[:bucket] {
		offset += int64(bucketBytes(entries))
	}
	return offset
}

func bucketBytes(entries int) int { return entries*entryBytes + crc32.Size }

func (x *Index) textsOffset() int64 { return x.bucketOffset(numBuckets) + int64(x.SumsBytes) }

// save writes the content of the buffer as a count file.
func (b *buffer) save(save Saver) error {
	var index Index
	var segments []*segment
	for _, s := range b.segments {
		index.Segments = append(index.Segments, s.segmentKey)
		segments = append(segments, &s.segment)
	}
	sums, err := jsonio.Compress(segments)
	if err != nil {
		return err
	}
	index.SumsBytes = len(sums)

	for kind := range numKinds {
		entries := b.entries[kind].entries
		for i := range entries {
			index.Entries[entries[i].bucket()]++
		}
	}

	return save(index, func(out io.Writer) error {
		for _, section := range [][]byte{b.encodeBuckets(&index), sums, b.texts} {
			if _, err := out.Write(section); err != nil {
				return err
			}
		}
		return nil
	})
}

// encodeBuckets returns the file's first section.
func (b *buffer) encodeBuckets(index *Index) []byte {
	section := make([]byte, index.bucketOffset(numBuckets))
	var ends [numBuckets]int64 // of the entries so far
	for bucket := range ends {
		ends[bucket] = index.bucketOffset(bucket)
	}

	for kind := range numKinds {
		entries := b.entries[kind].entries
		for i := range entries {
			end := &ends[entries[i].bucket()]
			entries[i].encode(section[*end:], kind)
			*end += entryBytes
		}
	}

	for bucket, end := range ends {
		checksum := crc32.ChecksumIEEE(section[index.bucketOffset(bucket):end])
		binary.LittleEndian.PutUint32(section[end:], checksum)
	}
	return section
}

func appendSized(b []byte, text string) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(len(text)))
	return append(b, text...)
}
