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
	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// A tally file is the length of its header, the header as JSON, the marks bucket by bucket, and the texts.
// It lives only as long as its job, so its form is no promise.

type markKind int

// Merge takes the kinds in this order.
const (
	recordMark  markKind = iota // key: the record's hash
	exampleMark                 // key: the hash of the same-data rule; other: how many examples one copy stands for
	wordMark                    // key: a token's hash
	answerMark                  // key: the hash of a completion and its family
	lookupMark                  // key: the hash of a user's turn and a family; other: the completion's hash
	kinds
)

const (
	bucketsPerKind = 256
	buckets        = int(kinds) * bucketsPerKind
	markBytes      = 40
)

type identity struct {
	key   fingerprint.Hash
	other uint64
	cell  uint32
}

// mark counts the occurrences of something in a cell. A file lists its marks as they were first seen.
type mark struct {
	identity
	count   uint32
	text    uint32 // the place of an answer, or of the record id of the first such example
	ordinal uint32 // the number that ends that example's id
}

func (m *mark) bucket() int { return int(m.key.Hi >> 56) }

func (m *mark) append(b []byte) []byte {
	le := binary.LittleEndian
	b = le.AppendUint64(le.AppendUint64(le.AppendUint64(b, m.key.Hi), m.key.Lo), m.other)
	return le.AppendUint32(le.AppendUint32(le.AppendUint32(le.AppendUint32(b, m.cell), m.count), m.text), m.ordinal)
}

func parseMark(b []byte) mark {
	le := binary.LittleEndian
	return mark{
		identity{fingerprint.Hash{Hi: le.Uint64(b), Lo: le.Uint64(b[8:])}, le.Uint64(b[16:]), le.Uint32(b[24:])},
		le.Uint32(b[28:]), le.Uint32(b[32:]), le.Uint32(b[36:]),
	}
}

type header struct {
	Cells []*cell
	// Starts has the number of marks before each bucket, and then that of all.
	Starts []uint32
}

// write writes a tally file. The same rows give the same bytes.
func (c *Counter) write(out io.Writer) error {
	for _, of := range c.cells {
		if err := c.tokenize(of, 0); err != nil {
			return err
		}
		for word, count := range of.words {
			c.marks[wordMark] = append(c.marks[wordMark], mark{identity: identity{key: fingerprint.Text(word, 0), cell: of.index}, count: count})
		}
	}
	slices.SortFunc(c.marks[wordMark], func(a, b mark) int { return cmp.Or(a.key.Compare(b.key), cmp.Compare(a.cell, b.cell)) })

	h := header{Cells: c.cells, Starts: make([]uint32, buckets+1)}
	for kind, marks := range c.marks {
		for i := range marks {
			h.Starts[kind*bucketsPerKind+marks[i].bucket()+1]++
		}
	}
	for b := range buckets {
		h.Starts[b+1] += h.Starts[b]
	}
	next, order := slices.Clone(h.Starts), make([]*mark, h.Starts[buckets])
	for kind, marks := range c.marks {
		for i := range marks {
			place := &next[kind*bucketsPerKind+marks[i].bucket()]
			order[*place] = &marks[i]
			*place++
		}
	}
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(out) // keeps its first error for Flush
	_, _ = w.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...))
	var encoded [markBytes]byte
	for _, m := range order {
		_, _ = w.Write(m.append(encoded[:0]))
	}
	_, _ = w.Write(c.texts)
	return w.Flush()
}

// File is a tally file.
type File struct {
	Store store.Store
	Name  string
	// SharedCandidates is the size of the list of all replies that goes with its records.
	SharedCandidates int64
	// Hidden marks a train split that is only there for the others to be compared with.
	Hidden bool
}

// tally is a File whose header has been read.
type tally struct {
	File
	index   uint32
	starts  []uint32
	marksAt int64
	cells   []uint32 // the merged cell of each of its own
}

func (t *tally) read(ctx context.Context, use func(io.ReaderAt) error) error {
	in, err := t.Store.Open(ctx, t.Name)
	if err != nil {
		return err
	}
	defer in.Close()
	return use(in)
}

func readSized(in io.ReaderAt, at int64) ([]byte, error) {
	var size [4]byte
	if _, err := io.ReadFull(io.NewSectionReader(in, at, 4), size[:]); err != nil {
		return nil, err
	}
	text := make([]byte, binary.LittleEndian.Uint32(size[:]))
	_, err := io.ReadFull(io.NewSectionReader(in, at+4, int64(len(text))), text)
	return text, err
}

func (t *tally) readHeader(ctx context.Context) (h header, err error) {
	err = t.read(ctx, func(in io.ReaderAt) error {
		text, err := readSized(in, 0)
		if err == nil {
			err = json.Unmarshal(text, &h)
		}
		t.starts, t.marksAt = h.Starts, int64(4+len(text))
		return err
	})
	return h, err
}

// readMarks gives the marks of the buckets from one up to another, with their merged cells.
func (t *tally) readMarks(ctx context.Context, from, to int, use func(bucket int, m mark)) error {
	size := int64(t.starts[to]-t.starts[from]) * markBytes
	if size == 0 {
		return nil
	}
	return t.read(ctx, func(in io.ReaderAt) error {
		marks := bufio.NewReaderSize(io.NewSectionReader(in, t.marksAt+int64(t.starts[from])*markBytes, size), int(min(size, 1<<20)))
		var encoded [markBytes]byte
		for bucket := from; bucket < to; bucket++ {
			for range t.starts[bucket+1] - t.starts[bucket] {
				if _, err := io.ReadFull(marks, encoded[:]); err != nil {
					return err
				}
				m := parseMark(encoded[:])
				m.cell = t.cells[m.cell]
				use(bucket, m)
			}
		}
		return nil
	})
}

// textRef is the place of a text. Of two, the lower was seen first.
type textRef struct{ part, place uint32 }

func (a textRef) compare(b textRef) int {
	return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.place, b.place))
}

// readTexts fills in the values of a map.
func readTexts(ctx context.Context, tallies []*tally, texts map[textRef]string) error {
	places := make([][]uint32, len(tallies))
	for ref := range texts {
		places[ref.part] = append(places[ref.part], ref.place)
	}
	for part, t := range tallies {
		if places[part] == nil {
			continue
		}
		err := t.read(ctx, func(in io.ReaderAt) error {
			for _, place := range places[part] {
				text, err := readSized(in, t.marksAt+int64(t.starts[buckets])*markBytes+int64(place))
				if err != nil {
					return err
				}
				texts[textRef{uint32(part), place}] = string(text)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
