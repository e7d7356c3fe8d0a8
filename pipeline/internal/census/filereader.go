package census

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"

	"github.com/babizoo/babizoo/internal/base/jsonio"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/store"
)

// File says where a count file is, and what a merge must know about it.
type File struct {
	Store store.Store
	Name  string
	Index Index
	// SharedCandidates is the size of the list of all replies that goes with its records.
	SharedCandidates int64
	// ReferenceOnly marks a train split that was not selected. Others are compared with it, but it gets no row.
	ReferenceOnly bool
}

// DamagedError says that a count file is missing, or is not as it was written.
type DamagedError struct {
	// File is its index among those of the merge.
	File int
	Name string
}

func (e *DamagedError) Error() string { return e.Name + " is missing or damaged" }

// fileReader reads a count file. It opens the file anew for each read, since a merge can have more files than a
// process may keep open.
type fileReader struct {
	*File
	number uint32 // its index among the files of the merge
	// mergedSegments has, for each of the file's segments, its index in merger.segments.
	mergedSegments []uint32
}

func (f *fileReader) damaged() error { return &DamagedError{File: int(f.number), Name: f.Name} }

// explain returns the error for a read that has failed.
func (f *fileReader) explain(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return f.damaged()
	}
	return err
}

// readSums returns the file's segments.
func (f *fileReader) readSums(ctx context.Context) ([]*segment, error) {
	sums, err := store.ReadRange(ctx, f.Store, f.Name, f.Index.bucketOffset(numBuckets), int64(f.Index.SumsBytes))
	if err != nil {
		return nil, f.explain(err)
	}
	var segments []*segment
	if jsonio.Decompress(sums, &segments) != nil || len(segments) != len(f.mergedSegments) {
		return nil, f.damaged()
	}
	return segments, nil
}

// eachEntry calls visit for each entry of a range, in the file's order. It checks each bucket first, because the file
// as a whole may be checked only later, on another machine.
func (f *fileReader) eachEntry(ctx context.Context, r Range, visit func(entryKind, *entry) error) error {
	start := f.Index.bucketOffset(r.First)
	section, err := f.Store.OpenRange(ctx, f.Name, start, f.Index.bucketOffset(r.End)-start)
	if err != nil {
		return f.explain(err)
	}
	defer section.Close()

	in := bufio.NewReader(section)
	var bucket []byte
	var e entry
	for _, entries := range f.Index.Entries[r.First:r.End] {
		bucket = slices.Grow(bucket[:0], bucketBytes(entries))[:bucketBytes(entries)]
		if _, err := io.ReadFull(in, bucket); err != nil {
			return f.explain(err)
		}
		end := entries * entryBytes
		if crc32.ChecksumIEEE(bucket[:end]) != binary.LittleEndian.Uint32(bucket[end:]) {
			return f.damaged()
		}

		for encoded := range slices.Chunk(bucket[:end], entryBytes) {
			kind := e.decode(encoded)
			e.segment = f.mergedSegments[e.segment]
			if err := visit(kind, &e); err != nil {
				return err
			}
		}
	}
	return nil
}

// textRef locates a text in the count files of a merge.
type textRef struct {
	File   uint32
	Offset uint32
}

// compare orders texts as they were first seen.
func (a textRef) compare(b textRef) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset))
}

// readTexts returns the texts that refs locate.
func readTexts(ctx context.Context, files []*fileReader, refs []textRef) (map[textRef]string, error) {
	slices.SortFunc(refs, textRef.compare)
	refs = slices.Compact(refs)
	found, err := parallel.Map(ctx, store.Requests, refs, func(ctx context.Context, ref textRef) (string, error) {
		return files[ref.File].readText(ctx, ref.Offset)
	})
	if err != nil {
		return nil, err
	}

	texts := map[textRef]string{}
	for i, ref := range refs {
		texts[ref] = found[i]
	}
	return texts, nil
}

func (f *fileReader) readText(ctx context.Context, offset uint32) (string, error) {
	// Most texts are short, and come with their length in one request.
	const usualBytes = 100
	start := f.Index.textsOffset() + int64(offset)
	sized, err := store.ReadRange(ctx, f.Store, f.Name, start, usualBytes)
	if err != nil {
		return "", f.explain(err)
	}
	if len(sized) < sizeBytes {
		return "", f.damaged()
	}

	size := int64(binary.LittleEndian.Uint32(sized))
	text := sized[sizeBytes:]
	if int64(len(text)) < size {
		text, err = store.ReadRange(ctx, f.Store, f.Name, start+sizeBytes, size)
	}
	if err != nil {
		return "", f.explain(err)
	}
	if int64(len(text)) < size {
		return "", f.damaged()
	}
	return string(text[:size]), nil
}
