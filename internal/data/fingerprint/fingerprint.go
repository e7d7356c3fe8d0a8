// Package fingerprint holds the exact rule for when two examples, or two records, are the same data: they are if
// their hashes are equal. Duplicates, overlap, leaks and decontamination all use it.
//
// Nothing is normalized, so texts that differ only in case or spacing are different data. Package loose finds those.
package fingerprint

import (
	"cmp"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/babizoo/babizoo/unified"
)

// Hash is a fingerprint. It has 128 bits, so that a collision is very unlikely even among a trillion examples.
type Hash struct {
	Hi, Lo uint64
}

// Compare orders hashes as 128-bit numbers. It returns -1, 0 or +1.
func (h Hash) Compare(other Hash) int {
	if h.Hi != other.Hi {
		return cmp.Compare(h.Hi, other.Hi)
	}
	return cmp.Compare(h.Lo, other.Lo)
}

// Text returns the hash of a text. Different seeds give unrelated hashes of the same text.
func Text(text string, seed uint64) Hash {
	if seed == 0 {
		return Hash(xxh3.HashString128(text))
	}
	return Hash(xxh3.HashString128Seed(text, seed))
}

// OfDigest returns what Text gives for a prompt with the seed 0, from the PromptHash of a linearize.Digest.
func OfDigest(promptHash [2]uint64) Hash {
	return Hash{Hi: promptHash[0], Lo: promptHash[1]}
}

// ByPrompt reports whether two examples of a family are the same data when their prompts are equal. That holds for
// the families of questions. In the other families their whole records must be equal, because many different
// dialogs start with the same greeting, and so have the same first prompt.
func ByPrompt(task unified.Task) bool {
	switch task {
	case unified.TaskMRC, unified.TaskMCQA, unified.TaskQA, unified.TaskREC, unified.TaskSP:
		return true
	default:
		return false
	}
}

// Example returns the hash of an example, given its prompt and the hash of its record. The prompt must be that of
// the default options, without a template or a token budget, or else the same data would get different hashes.
func Example(task unified.Task, prompt string, record Hash) Hash {
	if ByPrompt(task) {
		return Text(prompt, 0)
	}
	return record
}

// Hasher hashes records. The zero value is ready to use. It reuses a buffer, and so is not safe for concurrent use.
type Hasher struct {
	buffer []byte
}

// Record returns the hash of a record's roles, utterances and knowledge. Its id, split, source and annotations make
// no difference.
func (h *Hasher) Record(r *unified.Record) Hash {
	h.buffer = appendDialog(h.buffer[:0], r.Dialog)
	if r.Knowledge != nil {
		h.buffer = appendKnowledge(h.buffer, r.Knowledge)
	}
	return Hash(xxh3.Hash128(h.buffer))
}

func appendDialog(b []byte, turns []unified.Turn) []byte {
	b = appendLength(b, len(turns))
	for i := range turns {
		turn := &turns[i]
		b = appendLength(b, len(turn.Roles))
		for _, role := range turn.Roles {
			b = appendText(b, role)
		}
		b = appendText(b, turn.Utterance)
	}
	return b
}

func appendKnowledge(b []byte, k *unified.Knowledge) []byte {
	b = appendText(b, k.Type)
	b = appendText(b, k.Direction)
	b = appendText(b, string(k.JSON))
	if k.Text != nil {
		b = appendText(b, *k.Text)
	}
	for _, fact := range k.Graph {
		b = appendText(b, fact.Source)
		b = appendText(b, fact.Relation)
		b = appendText(b, fact.Target)
	}
	return b
}

// appendText puts the text's length before it, so that "ab" followed by "c" differs from "a" followed by "bc".
func appendText(b []byte, text string) []byte {
	b = appendLength(b, len(text))
	return append(b, text...)
}

func appendLength(b []byte, length int) []byte {
	return binary.AppendUvarint(b, uint64(length))
}
