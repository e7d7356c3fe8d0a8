// Package fingerprint holds the one rule by which examples are the same data. Duplicates, leaks and
// decontamination all compare these hashes.
package fingerprint

import (
	"cmp"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/unified"
)

// Hash has 128 bits, so that a trillion examples are still most unlikely to hold a collision.
type Hash struct{ Hi, Lo uint64 }

// Compare orders hashes.
func (h Hash) Compare(other Hash) int {
	if h.Hi != other.Hi {
		return cmp.Compare(h.Hi, other.Hi)
	}
	return cmp.Compare(h.Lo, other.Lo)
}

// Text returns the hash of a text. Each seed gives other hashes.
func Text(text string, seed uint64) Hash {
	if seed == 0 {
		return Hash(xxh3.HashString128(text))
	}
	return Hash(xxh3.HashString128Seed(text, seed))
}

// ByPrompt reports whether a family's examples are the same data when their prompts are equal. For the
// others the whole records must be, since every dialog opens with the same greeting.
func ByPrompt(task unified.Task) bool {
	switch task {
	case unified.TaskMRC, unified.TaskMCQA, unified.TaskQA, unified.TaskREC, unified.TaskSP:
		return true
	}
	return false
}

// Example returns the hash of an example, given its whole prompt in our own wording and its record's hash.
func Example(task unified.Task, prompt string, record Hash) Hash {
	if ByPrompt(task) {
		return Text(prompt, 0)
	}
	return record
}

// Hasher hashes records. It is for one goroutine.
type Hasher struct{ buffer []byte }

// Record returns the hash of a record's roles, utterances and knowledge.
func (h *Hasher) Record(r *unified.Record) Hash {
	b := binary.AppendUvarint(h.buffer[:0], uint64(len(r.Dialog)))
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		b = binary.AppendUvarint(b, uint64(len(turn.Roles)))
		for _, role := range turn.Roles {
			b = appendText(b, role)
		}
		b = appendText(b, turn.Utterance)
	}
	if k := r.Knowledge; k != nil {
		b = appendText(appendText(appendText(b, k.Type), k.Direction), string(k.JSON))
		if k.Text != nil {
			b = appendText(b, *k.Text)
		}
		for _, fact := range k.Graph {
			b = appendText(appendText(appendText(b, fact.Source), fact.Relation), fact.Target)
		}
	}
	h.buffer = b
	return Hash(xxh3.Hash128(b))
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}
