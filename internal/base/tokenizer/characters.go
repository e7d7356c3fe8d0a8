package tokenizer

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// The library's stages follow different versions of Unicode, and none follows Go's. So characters.txt lists what each
// of them takes a character for. A line has the name of a class, and ranges of its members in hexadecimal.
//
//go:embed characters.txt
var charactersFile string

// characterRange is some characters in a row, with their class.
type characterRange struct {
	low, high rune
	class     string
}

// characterSet is ranges in ascending order.
type characterSet []characterRange

// classOf returns "" for a character that the set lacks.
func (s characterSet) classOf(r rune) string {
	i, _ := slices.BinarySearchFunc(s, r, func(c characterRange, r rune) int { return int(c.high - r) })
	if i == len(s) || r < s[i].low {
		return ""
	}
	return s[i].class
}

func (s characterSet) has(r rune) bool { return s.classOf(r) != "" }

// characterTables is the content of characters.txt.
type characterTables struct {
	// categories has the general categories, such as "Lu", that regular expressions go by.
	categories characterSet
	// normalizable has the characters that Unicode's normal forms can change, move or combine.
	normalizable characterSet

	bertControl, bertChinese, bertAccent, bertPunctuation characterSet
	// newerCapitals maps the capitals that Go may not know to their small letters.
	newerCapitals map[rune]rune
}

var characters = sync.OnceValue(func() *characterTables {
	t := &characterTables{newerCapitals: map[rune]rune{}}
	sets := map[string]*characterSet{
		"normalizable":     &t.normalizable,
		"bert_control":     &t.bertControl,
		"bert_chinese":     &t.bertChinese,
		"bert_accent":      &t.bertAccent,
		"bert_punctuation": &t.bertPunctuation,
	}
	for line := range strings.Lines(charactersFile) {
		fields := strings.Fields(line)
		class := fields[0]
		if class == "#" {
			continue
		}
		for _, field := range fields[1:] {
			members := parseRange(field, class)
			switch {
			case class == "lower":
				t.newerCapitals[members.low] = members.high
			case sets[class] != nil:
				*sets[class] = append(*sets[class], members)
			default:
				t.categories = append(t.categories, members)
			}
		}
	}
	slices.SortFunc(t.categories, func(a, b characterRange) int { return int(a.low - b.low) })
	return t
})

func parseRange(text, class string) characterRange {
	lowText, highText, hasTwo := strings.Cut(text, "-")
	if !hasTwo {
		highText = lowText
	}
	low, _ := strconv.ParseInt(lowText, 16, 32) // the file is ours
	high, _ := strconv.ParseInt(highText, 16, 32)
	return characterRange{low: rune(low), high: rune(high), class: class}
}

// kind is what the patterns of byte-level tokenizers tell apart.
type kind uint8

const (
	kindOther kind = iota
	kindLetter
	kindNumber
	kindSpace
	kindEnd // of the text
)

// asciiKinds is never changed.
var asciiKinds = func() (kinds [utf8.RuneSelf]kind) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case unicode.IsLetter(r):
			kinds[r] = kindLetter
		case unicode.IsDigit(r):
			kinds[r] = kindNumber
		case unicode.IsSpace(r):
			kinds[r] = kindSpace
		}
	}
	return kinds
}()

// kindAt returns the kind and the size of the character at an offset.
func kindAt(text string, offset int) (kind, int) {
	if offset == len(text) {
		return kindEnd, 0
	}
	if text[offset] < utf8.RuneSelf {
		return asciiKinds[text[offset]], 1
	}

	r, size := utf8.DecodeRuneInString(text[offset:])
	category := characters().categories.classOf(r)
	switch {
	case strings.HasPrefix(category, "L"):
		return kindLetter, size
	case strings.HasPrefix(category, "N"):
		return kindNumber, size
	case unicode.IsSpace(r):
		return kindSpace, size
	}
	return kindOther, size
}

// isWordCharacter reports whether Unicode's \w matches.
func isWordCharacter(r rune) bool {
	category := characters().categories.classOf(r)
	if strings.HasPrefix(category, "L") || strings.HasPrefix(category, "M") {
		return true
	}
	return category == "Nd" || category == "Nl" || category == "Pc" ||
		unicode.In(r, unicode.Other_Alphabetic, unicode.Join_Control)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
