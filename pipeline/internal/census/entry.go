package census

import (
	"encoding/binary"

	"github.com/babizoo/babizoo/internal/data/fingerprint"
)

// entryKind says what an entry counts.
type entryKind uint8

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
	// bucketBits is how many leading bits of a hash choose its bucket. The number of buckets does not depend on the
	// corpus, so neither does the number of times that a count file is read.
	bucketBits = 5
	numBuckets = 1 << bucketBits

	// In a count file an entry is its kind, its hash, and its body: the rest of its fields.
	bodyStart  = 17
	bodyBytes  = 24
	entryBytes = bodyStart + bodyBytes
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

func (e *entry) bucket() int { return int(e.hash.Hi >> (64 - bucketBits)) }

// examples returns the number of examples that an exampleEntry stands for.
func (e *entry) examples() int64 {
	return int64(e.count) * int64(e.extra)
}

// encode fills the first entryBytes of b.
func (e *entry) encode(b []byte, kind entryKind) {
	b[0] = byte(kind)
	binary.LittleEndian.PutUint64(b[1:], e.hash.Hi)
	binary.LittleEndian.PutUint64(b[9:], e.hash.Lo)
	e.encodeBody(b[bodyStart:])
}

func (e *entry) encodeBody(b []byte) {
	binary.LittleEndian.PutUint64(b[0:], e.extra)
	binary.LittleEndian.PutUint32(b[8:], e.segment)
	binary.LittleEndian.PutUint32(b[12:], e.count)
	binary.LittleEndian.PutUint32(b[16:], e.text)
	binary.LittleEndian.PutUint32(b[20:], e.ordinal)
}

func (e *entry) decode(b []byte) entryKind {
	e.hash.Hi = binary.LittleEndian.Uint64(b[1:])
	e.hash.Lo = binary.LittleEndian.Uint64(b[9:])
	e.decodeBody(b[bodyStart:])
	return entryKind(b[0])
}

func (e *entry) decodeBody(b []byte) {
	e.extra = binary.LittleEndian.Uint64(b[0:])
	e.segment = binary.LittleEndian.Uint32(b[8:])
	e.count = binary.LittleEndian.Uint32(b[12:])
	e.text = binary.LittleEndian.Uint32(b[16:])
	e.ordinal = binary.LittleEndian.Uint32(b[20:])
}
