package tokenizer

import (
	"strings"
	"unicode/utf8"
)

// Most byte-level tokenizers cut words by one of these three expressions. The code below matches them many times as
// fast as a general engine does, which BenchmarkPatterns shows.
const (
	gpt2Regex   = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`
	llama3Regex = beforeDigits + `\p{N}{1,3}` + afterDigits
	qwenRegex   = beforeDigits + `\p{N}` + afterDigits

	beforeDigits = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|`
	afterDigits  = `| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`
)

// knownPattern returns nil for any other expression.
func knownPattern(expression string) pattern {
	switch expression {
	case gpt2Regex:
		return scanWith(gpt2WordLength)
	case llama3Regex:
		return scanWith(func(text string) int { return llama3WordLength(text, 3) })
	case qwenRegex:
		return scanWith(func(text string) int { return llama3WordLength(text, 1) })
	}
	return nil
}

// scanWith returns a pattern whose matches cover the text. wordLength measures the one at the start of a text.
func scanWith(wordLength func(text string) int) pattern {
	return func(text string, found func(start, end int)) {
		for start := 0; start < len(text); {
			end := start + wordLength(text[start:])
			found(start, end)
			start = end
		}
	}
}

func gpt2WordLength(text string) int {
	if length := contractionLength(text, func(a, b string) bool { return a == b }); length > 0 {
		return length
	}
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if first, _ := kindAt(text, start); first != kindSpace && first != kindEnd {
		return skip(text, start, first)
	}
	return spacesLength(text)
}

func llama3WordLength(text string, maxDigits int) int {
	if length := contractionLength(text, strings.EqualFold); length > 0 {
		return length
	}
	first, size := kindAt(text, 0)
	second, _ := kindAt(text, size)
	isLineBreak := text[0] == '\r' || text[0] == '\n'

	switch {
	case first == kindNumber:
		return digitsLength(text, maxDigits)
	case first == kindLetter, second == kindLetter && !isLineBreak:
		return skip(text, size, kindLetter)
	case first == kindOther, text[0] == ' ' && second == kindOther:
		rest := text[skip(text, size, kindOther):]
		return len(text) - len(strings.TrimLeft(rest, "\r\n"))
	}

	spaces := text[:skip(text, 0, kindSpace)]
	if lastBreak := strings.LastIndexAny(spaces, "\r\n"); lastBreak >= 0 {
		return lastBreak + 1
	}
	return spacesLength(text)
}

// contractionLength returns the length of the 's, 'll or the like that the text begins with, or 0.
func contractionLength(text string, equal func(a, b string) bool) int {
	if text[0] != '\'' {
		return 0
	}
	for _, contraction := range []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		end := 0
		for range len(contraction) {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		if equal(text[:end], contraction) {
			return end
		}
	}
	return 0
}

func digitsLength(text string, maxDigits int) int {
	end := 0
	for range maxDigits {
		next, size := kindAt(text, end)
		if next != kindNumber {
			break
		}
		end += size
	}
	return end
}

// spacesLength measures a run of white space. The last of several characters is left to the word after them.
func spacesLength(text string) int {
	end := skip(text, 0, kindSpace)
	_, lastSize := utf8.DecodeLastRuneInString(text[:end])
	if end == len(text) || end == lastSize {
		return end
	}
	return end - lastSize
}

// skip returns the offset of the first character from start on that is not of the given kind.
func skip(text string, start int, wanted kind) int {
	for start < len(text) {
		if b := text[start]; b < utf8.RuneSelf && asciiKinds[b] == wanted {
			start++
			continue
		}
		next, size := kindAt(text, start)
		if next != wanted {
			break
		}
		start += size
	}
	return start
}
