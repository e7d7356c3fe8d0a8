// Package textlist keeps millions of ids in little memory. One id mostly starts like the one before it, so only the
// rest of it is stored.
package textlist

import "encoding/binary"

// blockTexts is how often a text is stored whole. At reads from the last such text on.
const blockTexts = 32

// List is a list of texts. The zero value is empty.
type List struct {
	// bytes has for each text the length of the start that it shares, the length of its rest, and that rest.
	bytes []byte
	// blocks has the offsets of the texts that are stored whole.
	blocks []int
	count  int
	last   string
}

// Append adds a text, and returns its index.
func (l *List) Append(text string) int {
	if l.count%blockTexts == 0 {
		l.blocks = append(l.blocks, len(l.bytes))
		l.last = ""
	}
	shared := 0
	for shared < min(len(text), len(l.last)) && text[shared] == l.last[shared] {
		shared++
	}

	l.bytes = binary.AppendUvarint(l.bytes, uint64(shared))
	l.bytes = binary.AppendUvarint(l.bytes, uint64(len(text)-shared))
	l.bytes = append(l.bytes, text[shared:]...)
	l.last = text
	l.count++
	return l.count - 1
}

// At returns the text that has the given index.
func (l *List) At(index int) string {
	stored := l.bytes[l.blocks[index/blockTexts]:]
	readLength := func() uint64 {
		length, size := binary.Uvarint(stored)
		stored = stored[size:]
		return length
	}

	var text []byte
	for range index%blockTexts + 1 {
		shared := readLength()
		rest := readLength()
		text = append(text[:shared], stored[:rest]...)
		stored = stored[rest:]
	}
	return string(text)
}
