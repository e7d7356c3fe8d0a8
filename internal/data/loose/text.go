package loose

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// text is what is compared of some texts: their letters and digits in lower case, with nothing between them. It keeps
// no letters, but only what gives the hash of any stretch at once. Offsets count the letters' bytes.
type text struct {
	// prefixes has the hash of the letters before each offset, and marks says what lay at that offset.
	prefixes []uint64
	marks    []mark
}

// span is a stretch of a text.
type span struct {
	start, end int
}

func (s span) length() int { return s.end - s.start }

// mark is a set of flags.
type mark uint8

const (
	// wordEdge lies where a word starts or ends.
	wordEdge mark = 1 << iota
	// sentenceEnd lies at the end of a sentence or a line.
	sentenceEnd
	// labelEnd lies at a colon, as after "Question" or a speaker's name.
	labelEnd
)

func (t *text) reset() {
	t.prefixes = append(t.prefixes[:0], 0)
	t.marks = append(t.marks[:0], wordEdge|sentenceEnd)
}

func (t *text) length() int { return len(t.marks) - 1 }

func (t *text) has(offset int, m mark) bool { return offset < len(t.marks) && t.marks[offset]&m != 0 }

// add appends the letters of a passage or an utterance, and returns where they are.
func (t *text) add(written string) span {
	start := t.length()
	for _, r := range fold(withoutNumbering(written)) {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			t.addByte(byte(r))
		case 'A' <= r && r <= 'Z':
			t.addByte(byte(r - 'A' + 'a'))
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			t.addRune(r)
		case r == ':' && t.length() > start:
			t.mark(wordEdge | sentenceEnd | labelEnd)
		case strings.ContainsRune(".?!\n\t。।", r):
			t.mark(wordEdge | sentenceEnd)
		default:
			t.mark(wordEdge)
		}
	}
	t.mark(wordEdge | sentenceEnd)
	return span{start: start, end: t.length()}
}

func (t *text) mark(m mark) { t.marks[len(t.marks)-1] |= m }

func (t *text) addByte(b byte) {
	t.prefixes = append(t.prefixes, add(multiply(t.prefixes[len(t.prefixes)-1], base), uint64(b)))
	t.marks = append(t.marks, 0)
}

// addRune takes each character for a word in the scripts that have no spaces.
func (t *text) addRune(r rune) {
	isWord := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer)
	if isWord {
		t.mark(wordEdge)
	}
	for _, b := range []byte(string(r)) {
		t.addByte(b)
	}
	if isWord {
		t.mark(wordEdge)
	}
}

// fold gives one form to the characters beyond ASCII that differ only in case, width or composition.
func fold(written string) string {
	for i := range len(written) {
		if written[i] >= utf8.RuneSelf {
			return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(written)))
		}
	}
	return written
}

// withoutNumbering removes the numbers before the lines of a text, as in a story that was pasted from a file of bAbI.
// They are a numbering if there are several, and each is higher than the one before.
func withoutNumbering(written string) string {
	numbered := 0
	previous := -1
	for line := range strings.Lines(written) {
		number, _, isNumbered := cutNumber(line)
		if !isNumbered {
			continue
		}
		if number <= previous {
			return written
		}
		previous = number
		numbered++
	}
	if numbered < 2 {
		return written
	}

	var plain strings.Builder
	for line := range strings.Lines(written) {
		_, rest, _ := cutNumber(line)
		plain.WriteString(rest)
	}
	return plain.String()
}

// cutNumber takes the number from a line that starts like "12 ", "12. " or "12) ". Any other line is returned whole.
func cutNumber(line string) (number int, rest string, found bool) {
	const maxDigits = 6
	digits := 0
	for digits < min(len(line), maxDigits) && '0' <= line[digits] && line[digits] <= '9' {
		number = 10*number + int(line[digits]-'0')
		digits++
	}
	rest = strings.TrimLeft(line[digits:], ".)")
	if digits == 0 || !strings.HasPrefix(rest, " ") {
		return 0, line, false
	}
	return number, rest, true
}

// A hash reads the letters as the digits of a number in this base, modulo a prime. So that of a stretch follows from
// those of two prefixes, as in the search of Rabin and Karp.
const (
	prime = 1<<61 - 1
	base  = 0x1a2f6c3b9d4e587
)

// hash returns the hash of the letters in a span.
func (t *text) hash(s span) uint64 { return t.hashWith(s, power(s.length())) }

// hashWith is hash for a caller that knows the power of the span's length.
func (t *text) hashWith(s span, shift uint64) uint64 {
	return add(t.prefixes[s.end], prime-multiply(t.prefixes[s.start], shift))
}

// hashOfBoth returns the hash that two spans would have if the second followed the first.
func (t *text) hashOfBoth(first, second span) uint64 {
	return add(multiply(t.hash(first), power(second.length())), t.hash(second))
}

// phrase is some whole words, known by their hash.
type phrase struct {
	hash   uint64
	length int
}

func (t *text) phrase(s span) phrase { return phrase{hash: t.hash(s), length: s.length()} }

// holds reports whether a span has the phrase as whole words. No span holds the empty phrase.
func (t *text) holds(s span, p phrase) bool {
	if p.length == 0 {
		return false
	}
	shift := power(p.length)
	for start := s.start; start+p.length <= s.end; start++ {
		words := span{start: start, end: start + p.length}
		if t.has(words.start, wordEdge) && t.has(words.end, wordEdge) && t.hashWith(words, shift) == p.hash {
			return true
		}
	}
	return false
}

// power returns the base to the power of n.
func power(n int) uint64 {
	result := uint64(1)
	for square := uint64(base); n > 0; n /= 2 {
		if n%2 == 1 {
			result = multiply(result, square)
		}
		square = multiply(square, square)
	}
	return result
}

func add(a, b uint64) uint64 {
	sum := a + b
	if sum >= prime {
		sum -= prime
	}
	return sum
}

// multiply needs no division, since 2 to the power of 61 is 1 modulo the prime.
func multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return add(high<<3|low>>61, low&prime)
}

// scramble spreads a number over all 64 bits, as SplitMix64 does. The hashes of short texts are too much alike to be
// added up, or to be sorted into buckets.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// combine returns one key for two hashes in their order.
func combine(first, second uint64) uint64 { return scramble(first) + second }
