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

// candidate is what the survey keeps of an example that is not held out.
type candidate struct {
	ref    exampleRef
	ticket uint64
	tokens int64
}

// candidates holds the candidates of all sources, sorted by fingerprint so that duplicates lie side by side. It
// needs a close.
type candidates struct {
	sorter *spill.Sorter
}

// add is safe for concurrent use.
func (c *candidates) add(hash fingerprint.Hash, added candidate) error {
	var value [16]byte
	binary.LittleEndian.PutUint64(value[:8], added.ticket)
	binary.LittleEndian.PutUint64(value[8:], uint64(added.tokens))
	return c.sorter.Add(spill.Key{hash.Hi, hash.Lo, uint64(added.ref)}, value[:])
}

// each calls visit for every candidate. Of those with the same fingerprint, all but the recipe's first are
// duplicates.
func (c *candidates) each(ctx context.Context, visit func(next candidate, isDuplicate bool) error) error {
	var previous fingerprint.Hash
	hasPrevious := false
	return c.sorter.Each(ctx, func(key spill.Key, value []byte) error {
		hash := fingerprint.Hash{Hi: key[0], Lo: key[1]}
		isDuplicate := hasPrevious && hash == previous
		previous = hash
		hasPrevious = true

		next := candidate{
			ref:    exampleRef(key[2]),
			ticket: binary.LittleEndian.Uint64(value[:8]),
			tokens: int64(binary.LittleEndian.Uint64(value[8:])),
		}
		return visit(next, isDuplicate)
	})
}

// close frees the memory and the file. It may be called again.
func (c *candidates) close() { c.sorter.Close() }
