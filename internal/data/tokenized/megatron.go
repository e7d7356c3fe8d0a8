package tokenized

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
)

// Megatron keeps a split in two files. The .bin has the bare tokens. The .idx has an indexHeader, and then each
// sequence's length as an int32, each sequence's offset in the .bin as an int64, and as int64s the index of each
// document's first sequence and that of the end. All numbers are little-endian.

const (
	indexMagic   = "MMIDIDX\x00\x00"
	indexVersion = 1

	// The codes of a token's type.
	typeInt32  = 4
	typeUint16 = 8
	// smallVocabulary is the size from which Megatron takes an int32.
	smallVocabulary = 65500
)

type indexHeader struct {
	Magic     [len(indexMagic)]byte
	Version   uint64
	Type      uint8
	Sequences uint64
	// Boundaries is one more than the number of documents.
	Boundaries uint64
}

// Index is the content of an .idx file. A row is a document, and each of its examples a sequence.
type Index struct {
	tokenType  uint8
	lengths    []int32
	boundaries []int64
}

// NewIndex returns an empty index.
func NewIndex(vocabularySize int) *Index {
	index := &Index{tokenType: typeInt32, boundaries: []int64{0}}
	if vocabularySize < smallVocabulary {
		index.tokenType = typeUint16
	}
	return index
}

func (x *Index) tokenBytes() int {
	if x.tokenType == typeUint16 {
		return 2
	}
	return 4
}

// AppendRow adds a row to the index, and appends its bytes for the .bin to a buffer.
func (x *Index) AppendRow(buffer []byte, r *Row) []byte {
	for _, length := range r.Lengths {
		x.lengths = append(x.lengths, int32(length))
	}
	x.boundaries = append(x.boundaries, int64(len(x.lengths)))

	for _, id := range r.InputIDs {
		if x.tokenType == typeUint16 {
			buffer = binary.LittleEndian.AppendUint16(buffer, uint16(id))
		} else {
			buffer = binary.LittleEndian.AppendUint32(buffer, uint32(id))
		}
	}
	return buffer
}

// offsets returns that of each sequence in the .bin, and the size of that file.
func (x *Index) offsets() (offsets []int64, size int64) {
	offsets = make([]int64, len(x.lengths))
	for i, length := range x.lengths {
		offsets[i] = size
		size += int64(length) * int64(x.tokenBytes())
	}
	return offsets, size
}

// Write writes the .idx file.
func (x *Index) Write(out io.Writer) error {
	header := indexHeader{
		Magic:      [len(indexMagic)]byte([]byte(indexMagic)),
		Version:    indexVersion,
		Type:       x.tokenType,
		Sequences:  uint64(len(x.lengths)),
		Boundaries: uint64(len(x.boundaries)),
	}
	offsets, _ := x.offsets()
	for _, part := range []any{header, x.lengths, offsets, x.boundaries} {
		if err := binary.Write(out, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return nil
}

// parseIndex reads and checks an .idx file, whose .bin has the given size.
func parseIndex(content []byte, binSize int64) (*Index, error) {
	var header indexHeader
	start, err := binary.Decode(content, binary.LittleEndian, &header)
	isKnownType := header.Type == typeUint16 || header.Type == typeInt32
	if err != nil || string(header.Magic[:]) != indexMagic || header.Version != indexVersion || !isKnownType {
		return nil, errors.New("the file does not begin as Megatron's index does")
	}
	size := uint64(len(content) - start)
	if header.Sequences > size || header.Boundaries > size || 12*header.Sequences+8*header.Boundaries != size {
		return nil, errors.New("the size of the index does not fit its counts of sequences and documents")
	}

	x := &Index{tokenType: header.Type}
	x.lengths = make([]int32, header.Sequences)
	x.boundaries = make([]int64, header.Boundaries)
	offsets := make([]int64, header.Sequences)
	in := bytes.NewReader(content[start:])
	for _, part := range []any{x.lengths, offsets, x.boundaries} {
		if err := binary.Read(in, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}

	wantedOffsets, wantedSize := x.offsets()
	isNegative := func(length int32) bool { return length < 0 }
	if slices.ContainsFunc(x.lengths, isNegative) || !slices.Equal(offsets, wantedOffsets) || wantedSize != binSize {
		return nil, errors.New("the sequences of the index do not fill the .bin, one after another")
	}
	last := len(x.boundaries) - 1
	if last < 0 || x.boundaries[0] != 0 || x.boundaries[last] != int64(len(offsets)) || !slices.IsSorted(x.boundaries) {
		return nil, errors.New("the documents of the index do not hold each sequence once")
	}
	return x, nil
}

// IndexPath returns the path of a split's .idx in the folder.
func IndexPath(split string) string { return split + ".idx" }

func (f *Folder) readIndex(ctx context.Context, shard corpus.File) (*Index, error) {
	name := store.Join(f.location, IndexPath(shard.Split))
	i := slices.IndexFunc(f.Manifest.Files, func(file corpus.File) bool {
		return file.Kind == layout.FileIndex && file.Split == shard.Split
	})
	if i < 0 {
		return nil, findings.InFile(name, "manifest", "the manifest does not list this file")
	}

	var content bytes.Buffer
	if err := f.Copy(ctx, &content, f.Manifest.Files[i]); err != nil {
		return nil, err
	}
	index, err := parseIndex(content.Bytes(), shard.Bytes)
	if err != nil {
		return nil, findings.InFile(name, "tokens", "%v", err)
	}
	return index, nil
}

// documents yields the rows of a .bin. The files have neither ids nor labels, so an example is named by its split and
// its number, and all its tokens take loss.
func (f *Folder) documents(ctx context.Context, in io.Reader, shard corpus.File) (iter.Seq2[*Row, error], error) {
	index, err := f.readIndex(ctx, shard)
	if err != nil {
		return nil, err
	}
	tokens := bufio.NewReader(in)

	return func(yield func(*Row, error) bool) {
		for document, end := range index.boundaries[1:] {
			row := new(Row)
			for sequence := index.boundaries[document]; sequence < end; sequence++ {
				ids, err := index.readSequence(tokens, sequence)
				if err != nil {
					yield(nil, err)
					return
				}
				row.Add(&Example{ID: fmt.Sprintf("%s/%d", shard.Split, sequence), InputIDs: ids, Labels: ids})
			}
			if !yield(row, nil) {
				return
			}
		}
	}, nil
}

func (x *Index) readSequence(in io.Reader, sequence int64) ([]int, error) {
	ids := make([]int, x.lengths[sequence])
	stored := make([]byte, len(ids)*x.tokenBytes())
	if _, err := io.ReadFull(in, stored); err != nil {
		return nil, err
	}
	for i := range ids {
		if x.tokenType == typeUint16 {
			ids[i] = int(binary.LittleEndian.Uint16(stored[2*i:]))
		} else {
			ids[i] = int(int32(binary.LittleEndian.Uint32(stored[4*i:])))
		}
	}
	return ids, nil
}
