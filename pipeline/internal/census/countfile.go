package census

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"

	"github.com/babizoo/babizoo/internal/base/store"
)

// A count file has three sections. All its numbers are little-endian, and a sized text is a uint32 that gives
// a length, followed by that many bytes.
//
//	header   a sized text, which is the type header as JSON
//	entries  entryBytes each, bucket after bucket; see entry.encode
//	texts    sized texts, which entries refer to by their offset in this section
//
// Within a bucket the entries are in the order in which they were first seen, except that tokens are sorted. The
// same rows always give the same bytes. A count file lives only as long as its job, so the format may change freely.

const (
	// sizeBytes is the size of the length that starts a sized text.
	sizeBytes = 4
	// maxReadBuffer bounds the buffer through which one file's entries are read.
	maxReadBuffer = 1 << 20
)

// File says where a count file is, and what Merge must know about it.
type File struct {
	Store store.Store
	Name  string
	// SharedCandidates is the size of the list of all replies that goes with its records.
	SharedCandidates int64
	// ReferenceOnly marks a train split that was not selected. Others are compared with it, but it gets no row.
	ReferenceOnly bool
}

type header struct {
	Segments []*segment
	// Starts has the index of each bucket's first entry, and then the number of all entries.
	Starts []uint32
}

// writeCountFile writes the content of the buffer.
func (b *buffer) writeCountFile(out io.Writer) error {
	h := header{Starts: b.bucketStarts()}
	for _, s := range b.segments {
		h.Segments = append(h.Segments, &s.segment)
	}
	headerJSON, err := json.Marshal(h)
	if err != nil {
		return err
	}

	// A bufio.Writer keeps its first error, and returns it from Flush.
	w := bufio.NewWriter(out)
	_, _ = w.Write(appendSized(nil, string(headerJSON)))
	var encoded [entryBytes]byte
	for _, e := range b.entriesByBucket(h.Starts) {
		e.encode(&encoded)
		_, _ = w.Write(encoded[:])
	}
	_, _ = w.Write(b.texts)
	return w.Flush()
}

// bucketStarts returns header.Starts for the buffer's entries.
func (b *buffer) bucketStarts() []uint32 {
	starts := make([]uint32, numBuckets+1)
	for kind := range numKinds {
		for i := range b.entries[kind] {
			starts[b.entries[kind][i].bucket(kind)+1]++
		}
	}
	for bucket := range numBuckets {
		starts[bucket+1] += starts[bucket]
	}
	return starts
}

// entriesByBucket returns the entries in the file's order. It is a counting sort, and so is stable.
func (b *buffer) entriesByBucket(starts []uint32) []*entry {
	sorted := make([]*entry, starts[numBuckets])
	next := slices.Clone(starts)
	for kind := range numKinds {
		for i := range b.entries[kind] {
			e := &b.entries[kind][i]
			bucket := e.bucket(kind)
			sorted[next[bucket]] = e
			next[bucket]++
		}
	}
	return sorted
}

func appendSized(b []byte, text string) []byte {
	b = binary.LittleEndian.AppendUint32(b, uint32(len(text)))
	return append(b, text...)
}

func readSized(in io.ReaderAt, offset int64) ([]byte, error) {
	var size [sizeBytes]byte
	if _, err := io.ReadFull(io.NewSectionReader(in, offset, sizeBytes), size[:]); err != nil {
		return nil, err
	}
	text := make([]byte, binary.LittleEndian.Uint32(size[:]))
	if _, err := io.ReadFull(io.NewSectionReader(in, offset+sizeBytes, int64(len(text))), text); err != nil {
		return nil, err
	}
	return text, nil
}

// fileReader reads a count file. It opens the file anew for each read, since a merge can have more files than a
// process may keep open.
type fileReader struct {
	File
	index uint32 // among the files of the merge

	// These are set by readHeader.
	starts        []uint32
	entriesOffset int64
	// mergedSegments has, for each of the file's segments, its index in merger.segments.
	mergedSegments []uint32
}

// readHeader returns the file's segments. It must be called before the other methods.
func (f *fileReader) readHeader(ctx context.Context) ([]*segment, error) {
	in, err := f.Store.Open(ctx, f.Name)
	if err != nil {
		return nil, err
	}
	defer in.Close()

	headerJSON, err := readSized(in, 0)
	if err != nil {
		return nil, err
	}
	var h header
	if err := json.Unmarshal(headerJSON, &h); err != nil {
		return nil, err
	}
	f.starts = h.Starts
	f.entriesOffset = int64(sizeBytes + len(headerJSON))
	return h.Segments, nil
}

// bucketSize returns the number of entries in one of the file's buckets.
func (f *fileReader) bucketSize(bucket int) uint32 {
	return f.starts[bucket+1] - f.starts[bucket]
}

// bucketOffset returns where in the file a bucket starts. For numBuckets, that is where the texts start.
func (f *fileReader) bucketOffset(bucket int) int64 {
	return f.entriesOffset + int64(f.starts[bucket])*entryBytes
}

// loadedEntry is an entry in the merge.
type loadedEntry struct {
	entry
	file  uint32 // a fileReader's index
	order uint32 // its index in its bucket before sorting; the lower was seen first
}

func (e *loadedEntry) textRef() textRef {
	return textRef{file: e.file, offset: e.text}
}

// readBuckets reads consecutive buckets, beginning with first. It puts the entries of bucket first+i into
// buckets[i], from the index positions[i] on.
func (f *fileReader) readBuckets(ctx context.Context, first int, buckets [][]loadedEntry, positions []uint32) error {
	offset := f.bucketOffset(first)
	size := f.bucketOffset(first+len(buckets)) - offset
	if size == 0 {
		return nil
	}
	in, err := f.Store.Open(ctx, f.Name)
	if err != nil {
		return err
	}
	defer in.Close()

	section := bufio.NewReaderSize(io.NewSectionReader(in, offset, size), int(min(size, maxReadBuffer)))
	var encoded [entryBytes]byte
	for i, bucket := range buckets {
		end := positions[i] + f.bucketSize(first+i)
		for position := positions[i]; position < end; position++ {
			if _, err := io.ReadFull(section, encoded[:]); err != nil {
				return err
			}
			e := &bucket[position]
			e.decode(&encoded)
			e.segment = f.mergedSegments[e.segment]
			e.file = f.index
			e.order = position
		}
	}
	return nil
}

// textRef locates a text in the count files of a merge.
type textRef struct {
	file   uint32
	offset uint32
}

// compare orders texts as they were first seen.
func (a textRef) compare(b textRef) int {
	return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.offset, b.offset))
}

// readTexts returns the texts that refs locate. It opens each file once at most.
func readTexts(ctx context.Context, files []*fileReader, refs []textRef) (map[textRef]string, error) {
	slices.SortFunc(refs, textRef.compare)
	refsByFile := make([][]textRef, len(files))
	for _, ref := range slices.Compact(refs) {
		refsByFile[ref.file] = append(refsByFile[ref.file], ref)
	}

	texts := map[textRef]string{}
	for i, f := range files {
		if err := f.readTexts(ctx, refsByFile[i], texts); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// readTexts adds some texts of this file to a map.
func (f *fileReader) readTexts(ctx context.Context, refs []textRef, texts map[textRef]string) error {
	if len(refs) == 0 {
		return nil
	}
	in, err := f.Store.Open(ctx, f.Name)
	if err != nil {
		return err
	}
	defer in.Close()

	for _, ref := range refs {
		text, err := readSized(in, f.bucketOffset(numBuckets)+int64(ref.offset))
		if err != nil {
			return err
		}
		texts[ref] = string(text)
	}
	return nil
}
