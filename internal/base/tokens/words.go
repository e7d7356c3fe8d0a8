package tokens

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// isSpace reports whether Python's str.split splits at r, since that is how users will check our counts. Unlike
// unicode.IsSpace, it takes in the separators U+001C to U+001F.
func isSpace(r rune) bool {
	if r >= utf8.RuneSelf {
		return unicode.IsSpace(r)
	}
	if r >= '\x1c' {
		return r <= ' '
	}
	return '\t' <= r && r <= '\r'
}

// eachWord calls use with each run of characters that are not white space.
func eachWord(text string, use func(word string)) {
	start := 0
	for i, r := range text {
		isPrintableASCII := ' ' < r && r < utf8.RuneSelf // the usual case, which saves a call
		if isPrintableASCII || !isSpace(r) {
			continue
		}
		if i > start {
			use(text[start:i])
		}
		start = i + utf8.RuneLen(r)
	}
	if start < len(text) {
		use(text[start:])
	}
}

// A group is eight bytes of text in a uint64, with the first byte lowest. A mask has a flag for each byte of a group,
// in that byte's top bit.
const (
	groupBytes = 8
	lowBits    = 0x0101010101010101
	topBits    = 0x8080808080808080
	firstFlag  = 0x80
)

// countWords returns how many words eachWord finds. It takes ASCII text a group at a time, because the prompts of a
// corpus are many times its size. BenchmarkWords compares the two.
func countWords(text string) int {
	rest := unsafe.Slice(unsafe.StringData(text), len(text)) // safe, because it is only read
	count := 0
	var inWord uint64 // firstFlag if the byte before rest belongs to a word, and otherwise 0
	for len(rest) > 0 {
		for len(rest) >= groupBytes {
			group := binary.LittleEndian.Uint64(rest)
			if group&topBits != 0 { // not ASCII
				break
			}
			word := wordMask(group)
			followsWord := word<<8 | inWord
			count += bits.OnesCount64(word &^ followsWord)
			inWord = word >> 56 // moves the last flag to the first place
			rest = rest[groupBytes:]
		}

		// Other text, and the last few bytes, go a character at a time.
		for i := 0; i < groupBytes && len(rest) > 0; i++ {
			r, size := utf8.DecodeRune(rest)
			rest = rest[size:]
			if isSpace(r) {
				inWord = 0
			} else if inWord == 0 {
				inWord = firstFlag
				count++
			}
		}
	}
	return count
}

// wordMask flags the bytes of an ASCII group that are not white space.
func wordMask(group uint64) uint64 {
	tabToReturn := atLeast(group, '\t') &^ atLeast(group, '\r'+1)
	separatorsAndSpace := atLeast(group, '\x1c') &^ atLeast(group, ' '+1)
	return topBits &^ (tabToReturn | separatorsAndSpace)
}

// atLeast sets the top bit of each byte of an ASCII group that is at least n, and leaves the other bits meaningless.
// Adding 0x80-n carries just those bytes into their top bit, and none into its neighbour.
func atLeast(group, n uint64) uint64 {
	return group + lowBits*(0x80-n)
}
