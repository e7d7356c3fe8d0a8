package tokens

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// isSpace is the white space of Python's str.split, with which users will count again.
func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return '\t' <= r && r <= '\r' || '\x1c' <= r && r <= ' '
	}
	return unicode.IsSpace(r)
}

// countWords takes ASCII text eight bytes at a time: the prompts of a corpus are many times its size.
func countWords(text string) (count int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))
	var inWord uint64 // 0x80 if the byte before is part of a word
	for len(bytes) > 0 {
		for len(bytes) >= 8 {
			x := binary.LittleEndian.Uint64(bytes)
			if x&tops != 0 {
				break
			}
			// Adding 0x80-n to a byte sets its top bit if it is at least n.
			letters := (^(x + ones*(0x80-'\t')) | (x+ones*(0x80-'\x0e'))&^(x+ones*(0x80-'\x1c')) | (x + ones*(0x80-'!'))) & tops
			count += bits.OnesCount64(letters &^ (letters<<8 | inWord))
			inWord, bytes = letters>>56, bytes[8:]
		}
		for taken := 0; taken < 8 && len(bytes) > 0; taken++ {
			r, size := utf8.DecodeRune(bytes)
			if bytes = bytes[size:]; isSpace(r) {
				inWord = 0
			} else if inWord == 0 {
				inWord = 0x80
				count++
			}
		}
	}
	return count
}

func eachWord(text string, use func(string)) {
	start := 0
	for i, r := range text {
		if (r <= ' ' || r >= utf8.RuneSelf) && isSpace(r) {
			if i > start {
				use(text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	if start < len(text) {
		use(text[start:])
	}
}
