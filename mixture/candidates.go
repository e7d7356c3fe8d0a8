package mixture

import (
	"context"
	"encoding/binary"

	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// exampleRef stands for an example in the temporary files. Its upper half is the index of a sourceShard, and its
// lower half the example's number among that shard's. So references sort in the order of the recipe.
type exampleRef uint64

const exampleNumberBits = 32

func newExampleRef(shardIndex int, number uint64) exampleRef {
	return exampleRef(uint64(shardIndex)<<exampleNumberBits | number)
}

func (r exampleRef) shardIndex() int { return int(r >> exampleNumberBits) }

func (r exampleRef) number() uint64 { return uint64(r) & (1<<exampleNumberBits - 1) }

func (m *mixer) sourceOf(ref exampleRef) *source { return m.sourceShards[ref.shardIndex()].source }

// rowCounts are the sums over some rows.
type rowCounts struct {
	rows int64
	// tokens is 0 unless the recipe has tokens or a tokenizer.
	tokens      int64
	lossTokens  int64
	shortened   int64
	lostSupport int64
}

// add adds other counts, the given number of times.
func (c *rowCounts) add(other rowCounts, times int64) {
	c.rows += times * other.rows
	c.tokens += times * other.tokens
	c.lossTokens += times * other.lossTokens
	c.shortened += times * other.shortened
	c.lostSupport += times * other.lostSupport
}

// usualCountsBytes is enough for the encoded counts of all but a huge row.
const usualCountsBytes = 8

func (c *rowCounts) encode(b []byte) []byte {
	for _, count := range [...]int64{c.rows, c.tokens, c.lossTokens, c.shortened, c.lostSupport} {
		b = binary.AppendUvarint(b, uint64(count))
	}
	return b
}

// decode reads what encode wrote, and returns the bytes after it.
func (c *rowCounts) decode(b []byte) []byte {
	for _, count := range [...]*int64{&c.rows, &c.tokens, &c.lossTokens, &c.shortened, &c.lostSupport} {
		value, size := binary.Uvarint(b)
		*count = int64(value)
		b = b[size:]
	}
	return b
}

// candidate is what the survey keeps of an example that may be drawn.
type candidate struct {
	ref    exampleRef
	ticket uint64
	counts rowCounts
	// recordTicket and data are 0 unless a validation split is to be chosen. Data is half of what rows that are the
	// same data have in common.
	recordTicket uint64
	data         uint64
	// id is empty unless the example may be dropped as a duplicate.
	id []byte
}

func (c *candidate) encode(b []byte) []byte {
	b = binary.LittleEndian.AppendUint64(b, c.ticket)
	b = c.counts.encode(b)
	b = binary.AppendUvarint(b, c.recordTicket)
	b = binary.AppendUvarint(b, c.data)
	return append(b, c.id...)
}

// decodeCandidate reads what encode wrote. The id shares the memory of b.
func decodeCandidate(ref exampleRef, b []byte) candidate {
	c := candidate{ref: ref, ticket: binary.LittleEndian.Uint64(b)}
	b = c.counts.decode(b[8:])
	for _, field := range [...]*uint64{&c.recordTicket, &c.data} {
		value, size := binary.Uvarint(b)
		*field = value
		b = b[size:]
	}
	c.id = b
	return c
}

// candidates holds the candidates of all sources, sorted by fingerprint so that duplicates lie side by side. It
// needs a close.
type candidates struct {
	sorter *spill.Sorter
}

// add takes an encoded candidate. It is safe for concurrent use.
func (c *candidates) add(hash fingerprint.Hash, ref exampleRef, encoded []byte) error {
	return c.sorter.Add(spill.Key{hash.Hi, hash.Lo, uint64(ref)}, encoded)
}

// each calls visit for every candidate that is the recipe's first with its fingerprint. For each of the others it calls
// visitDuplicate, unless that is nil, with the id of the first.
func (c *candidates) each(
	ctx context.Context, visit func(candidate) error, visitDuplicate func(c candidate, original string) error,
) error {
	var previous fingerprint.Hash
	var original []byte
	hasPrevious := false
	return c.sorter.Each(ctx, func(key spill.Key, value []byte) error {
		hash := fingerprint.Hash{Hi: key[0], Lo: key[1]}
		next := decodeCandidate(exampleRef(key[2]), value)
		if hasPrevious && hash == previous {
			if visitDuplicate == nil {
				return nil
			}
			return visitDuplicate(next, string(original))
		}

		previous = hash
		hasPrevious = true
		original = append(original[:0], next.id...)
		return visit(next)
	})
}

// close frees the memory and the file. It may be called again, and the candidates may be filled anew.
func (c *candidates) close() { c.sorter.Close() }
