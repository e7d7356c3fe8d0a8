package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charsmap is SentencePiece's table of replacements. It is stored as the size of a trie, the trie, and the texts that
// the trie's values point to, each of which ends with a zero byte.
type charsmap struct {
	trie  []trieUnit
	texts string
}

// trieUnit is a node of a double-array trie, in the layout of the library darts-clone. A node's child for a byte lies
// at the exclusive or of the node's place, its offset and that byte.
type trieUnit uint32

func (u trieUnit) hasLeaf() bool { return u>>8&1 == 1 }
func (u trieUnit) label() uint32 { return uint32(u) & (1<<31 | 0xff) }
func (u trieUnit) value() int    { return int(u &^ (1 << 31)) }

func (u trieUnit) offset() int {
	if isScaled := u>>9&1 == 1; isScaled {
		return int(u>>10) << 8
	}
	return int(u >> 10)
}

func parsePrecompiled(stored []byte) (normalizer, error) {
	const unitBytes = 4
	damaged := errors.New("the precompiled_charsmap is missing or damaged")
	if len(stored) < unitBytes {
		return nil, damaged
	}
	size := int(binary.LittleEndian.Uint32(stored))
	stored = stored[unitBytes:]
	if size < unitBytes || size > len(stored) {
		return nil, damaged
	}

	m := &charsmap{trie: make([]trieUnit, size/unitBytes), texts: string(stored[size:])}
	for i := range m.trie {
		m.trie[i] = trieUnit(binary.LittleEndian.Uint32(stored[i*unitBytes:]))
	}
	return normalizer{m.apply}, nil
}

// lookUp returns the replacement of the shortest key that the text begins with.
func (m *charsmap) lookUp(text string) (string, bool) {
	place := m.trie[0].offset()
	for i := 0; i < len(text) && text[i] != 0; i++ {
		place ^= int(text[i])
		if place >= len(m.trie) || m.trie[place].label() != uint32(text[i]) {
			break
		}
		unit := m.trie[place]
		place ^= unit.offset()
		if unit.hasLeaf() && place < len(m.trie) {
			start := min(m.trie[place].value(), len(m.texts))
			replacement, _, _ := strings.Cut(m.texts[start:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// apply follows the library, and not SentencePiece: a short grapheme is replaced whole if only its start is a key,
// and any other goes a character at a time.
func (m *charsmap) apply(text string) string {
	const maxShortBytes = 5
	var replaced strings.Builder
	replaced.Grow(len(text))

	for clusters := graphemes.FromString(text); clusters.Next(); {
		cluster := clusters.Value()
		if replacement, isKey := m.lookUp(cluster); isKey && len(cluster) <= maxShortBytes {
			replaced.WriteString(replacement)
			continue
		}
		for cluster != "" {
			_, size := utf8.DecodeRuneInString(cluster)
			replacement, isKey := m.lookUp(cluster[:size])
			if !isKey {
				replacement = cluster[:size]
			}
			replaced.WriteString(replacement)
			cluster = cluster[size:]
		}
	}
	return replaced.String()
}
