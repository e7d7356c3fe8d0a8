package shape

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

const (
	wordBytes = 8
	// shortText is the length up to which isASCII is faster than utf8.ValidString. See BenchmarkIsUTF8.
	shortText = 256
)

// isUTF8 is utf8.ValidString, with a shortcut for the short ASCII texts that make up most of a record.
// utf8.ValidString takes the end of a text one byte at a time, and so the whole of a short one.
func isUTF8(text string) bool {
	if len(text) <= shortText && isASCII(text) {
		return true
	}
	return utf8.ValidString(text)
}

// isASCII reports whether no byte of the text has its high bit set.
func isASCII(text string) bool {
	rest := bytesOf(text)
	if len(rest) < wordBytes {
		var union byte
		for _, b := range rest {
			union |= b
		}
		return union < utf8.RuneSelf
	}

	// The last word may overlap the one before it.
	union := binary.LittleEndian.Uint64(rest[len(rest)-wordBytes:])
	for len(rest) > wordBytes {
		union |= binary.LittleEndian.Uint64(rest)
		rest = rest[wordBytes:]
	}
	const highBits = 0x8080808080808080
	return union&highBits == 0
}

// bytesOf returns the bytes of a string without copying them. They must not be changed.
func bytesOf(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text))
}
