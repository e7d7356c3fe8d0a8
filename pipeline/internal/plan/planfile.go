package plan

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io/fs"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/version"
	"github.com/babizoo/babizoo/internal/data/publish"
)

// A saved plan is one file of pieces: the whole Plan, and then each SavedPart. A worker reads only its own, since the
// bytes that all workers read would otherwise grow with the square of their number.
//
//	header   the writer's version and a planHeader, padded to headerBytes
//	offsets  where each piece starts, and where the last one ends
//	pieces   each is the plan's ID, and then its value
//
// Offsets are little-endian. The rest is gob and not JSON, which would change a file's name that is not UTF-8.
const (
	headerBytes = 256
	offsetBytes = 8
)

type planHeader struct {
	ID     string
	Pieces int
}

func encodePlanFile(id string, pieces []any) ([]byte, error) {
	header, err := encodeValues(version.Number, planHeader{ID: id, Pieces: len(pieces)})
	if err != nil {
		return nil, err
	}
	file := make([]byte, offsetOfOffset(len(pieces)+1))
	copy(file, header)

	for i, piece := range pieces {
		binary.LittleEndian.PutUint64(file[offsetOfOffset(i):], uint64(len(file)))
		encoded, err := encodeValues(id, piece)
		if err != nil {
			return nil, err
		}
		file = append(file, encoded...)
	}
	binary.LittleEndian.PutUint64(file[offsetOfOffset(len(pieces)):], uint64(len(file)))
	return file, nil
}

func offsetOfOffset(piece int) int64 { return headerBytes + offsetBytes*int64(piece) }

func encodeValues(first, second any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := gob.NewEncoder(&encoded)
	err := errors.Join(encoder.Encode(first), encoder.Encode(second))
	return encoded.Bytes(), err
}

// planFile is the saved plan of an output folder, whose header has been read.
type planFile struct {
	planHeader
	out string
}

func openPlanFile(ctx context.Context, out string) (*planFile, error) {
	f := &planFile{out: out}
	header, err := f.readRange(ctx, 0, headerBytes)
	if err != nil {
		return nil, err
	}

	decoder := gob.NewDecoder(bytes.NewReader(header))
	var writer string
	if decoder.Decode(&writer) != nil {
		return nil, f.damaged()
	}
	if writer != version.Number {
		return nil, fault.Usagef("the plan in %s is from babizoo %s, and this is %s; use one version for all steps",
			out, writer, version.Number)
	}
	if decoder.Decode(&f.planHeader) != nil || f.Pieces == 0 {
		return nil, f.damaged()
	}
	return f, nil
}

// read decodes a piece.
func (f *planFile) read(ctx context.Context, piece int, value any) error {
	offsets, err := f.readRange(ctx, offsetOfOffset(piece), 2*offsetBytes)
	if err != nil {
		return err
	}
	if len(offsets) < 2*offsetBytes {
		return f.explainDamage(ctx)
	}
	start := int64(binary.LittleEndian.Uint64(offsets))
	end := int64(binary.LittleEndian.Uint64(offsets[offsetBytes:]))
	if start < 0 || end <= start {
		return f.explainDamage(ctx)
	}

	encoded, err := f.readRange(ctx, start, end-start)
	if err != nil {
		return err
	}
	decoder := gob.NewDecoder(bytes.NewReader(encoded))
	var id string
	if decoder.Decode(&id) != nil || id != f.ID || decoder.Decode(value) != nil {
		return f.explainDamage(ctx)
	}
	return nil
}

func (f *planFile) readRange(ctx context.Context, offset, length int64) ([]byte, error) {
	name := publish.Visit(publish.Target{Name: f.out}).Plan()
	content, err := store.ReadRange(ctx, store.Any(), name, offset, length)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Usagef(
			`%s has no plan: "babizoo plan" has not run there, or its plan has been committed`, f.out)
	}
	return content, err
}

// explainDamage returns the error for a piece that does not fit the header. A new plan may have come in between.
func (f *planFile) explainDamage(ctx context.Context) error {
	current, err := openPlanFile(ctx, f.out)
	if err != nil {
		return err
	}
	if current.ID != f.ID {
		return f.replaced()
	}
	return f.damaged()
}

func (f *planFile) damaged() error {
	return fault.Usagef(`the plan in %s is damaged; run "babizoo plan" again`, f.out)
}

func (f *planFile) replaced() error {
	return fault.Usagef("%s has just got a new plan; do its parts, and commit again", f.out)
}
