package tokenizer

import "strings"

// A byte-level vocabulary spells each byte as a visible character. The bytes that are visible in Latin-1 stand for
// themselves, and the others get the characters from U+0100 on, in order. So a space is "Ġ".

const firstStandIn = 0x100

// The tables are never changed.
var runeOfByte, byteOfRune = newByteTables()

func newByteTables() (runes [256]rune, bytes map[rune]byte) {
	const softHyphen = 0xad
	bytes = map[rune]byte{}
	next := rune(firstStandIn)
	for b := range runes {
		isVisible := '!' <= b && b <= '~' || '¡' <= b && b != softHyphen
		runes[b] = rune(b)
		if !isVisible {
			runes[b] = next
			next++
		}
		bytes[runes[b]] = byte(b)
	}
	return runes, bytes
}

// mapBytes spells a text as a byte-level vocabulary does.
func mapBytes(text string) string {
	var mapped strings.Builder
	mapped.Grow(2 * len(text))
	for i := range len(text) {
		mapped.WriteRune(runeOfByte[text[i]])
	}
	return mapped.String()
}

// unmapBytes undoes mapBytes. A token that is not spelt in that way stays as it is.
func unmapBytes(token string) string {
	text := make([]byte, 0, len(token))
	for _, r := range token {
		b, isMapped := byteOfRune[r]
		if !isMapped {
			return token
		}
		text = append(text, b)
	}
	return string(text)
}
