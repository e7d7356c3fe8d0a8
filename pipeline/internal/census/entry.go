package census

import (
	"encoding/binary"

	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// entryKind says what an entry counts. Merge takes the kinds in this order.
type entryKind int

const (
	// A recordEntry counts copies of a record. Its hash is the record's fingerprint.
	recordEntry entryKind = iota

	// An exampleEntry counts examples that are the same data. Its hash is fingerprint.Example's, and its extra is
	// the number of examples in one occurrence. That is 1 in a family that is compared by prompt. In the others an
	// occurrence is a whole record, and stands for all its examples of the family. Text and ordinal give the id
	// of the first such example.
	exampleEntry

	// A tokenEntry counts the occurrences of a token. Its hash is that of the token.
	tokenEntry

	// An answerEntry counts the examples that have one completion. Its hash is that of the completion, seeded with
	// the family, and its text is the completion.
	answerEntry

	// A lookupEntry counts the examples that have one completion after one user turn, for the lookup baseline.
	// Its hash is that of the turn, seeded with the family, and its extra is half of the answerEntry's hash.
	lookupEntry

	numKinds
)

const (
	// bucketBits is how many leading bits of a hash choose its bucket.
	bucketBits     = 8
	bucketsPerKind = 1 << bucketBits
	numBuckets     = int(numKinds) * bucketsPerKind

	// entryBytes is the size of an entry in a count file.
	entryBytes = 40
)

// entryKey identifies an entry among those of its kind in one count file.
type entryKey struct {
	hash    fingerprint.Hash
	extra   uint64 // depends on the kind
	segment uint32 // an index into the file's segments or, once it is loaded, into the merger's
}

// entry counts the occurrences of something in a segment. It has no pointers, so that the garbage collector need
// not scan the millions of them.
type entry struct {
	entryKey
	count   uint32
	text    uint32 // the offset in the file's texts of a completion, or of a record's id
	ordinal uint32 // the number at the end of an example's id
}

// bucket returns the bucket of a count file that an entry of the given kind belongs in.
func (e *entry) bucket(kind entryKind) int {
	return int(kind)*bucketsPerKind + int(e.hash.Hi>>(64-bucketBits))
}

func kindOfBucket(bucket int) entryKind {
	return entryKind(bucket / bucketsPerKind)
}

// examples returns the number of examples that an exampleEntry stands for.
func (e *entry) examples() int64 {
	return int64(e.count) * int64(e.extra)
}

func (e *entry) encode(b *[entryBytes]byte) {
	binary.LittleEndian.PutUint64(b[0:], e.hash.Hi)
	binary.LittleEndian.PutUint64(b[8:], e.hash.Lo)
	binary.LittleEndian.PutUint64(b[16:], e.extra)
	binary.LittleEndian.PutUint32(b[24:], e.segment)
	binary.LittleEndian.PutUint32(b[28:], e.count)
	binary.LittleEndian.PutUint32(b[32:], e.text)
	binary.LittleEndian.PutUint32(b[36:], e.ordinal)
}

func (e *entry) decode(b *[entryBytes]byte) {
	e.hash.Hi = binary.LittleEndian.Uint64(b[0:])
	e.hash.Lo = binary.LittleEndian.Uint64(b[8:])
	e.extra = binary.LittleEndian.Uint64(b[16:])
	e.segment = binary.LittleEndian.Uint32(b[24:])
	e.count = binary.LittleEndian.Uint32(b[28:])
	e.text = binary.LittleEndian.Uint32(b[32:])
	e.ordinal = binary.LittleEndian.Uint32(b[36:])
}
