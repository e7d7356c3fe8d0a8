package tokenizer

import (
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"
)

// normalizer is the steps that rewrite a text, in order.
type normalizer []func(text string) string

func (n normalizer) apply(text string) string {
	for _, step := range n {
		text = step(text)
	}
	return text
}

// normalizerOptions has the keys of all types of normalizer.
type normalizerOptions struct {
	Type        string           `json:"type"`
	Normalizers []jsontext.Value `json:"normalizers"`
	Prepend     string           `json:"prepend"`
	Pattern     patternOptions   `json:"pattern"`
	Content     string           `json:"content"`
	StripLeft   bool             `json:"strip_left"`
	StripRight  bool             `json:"strip_right"`
	Charsmap    []byte           `json:"precompiled_charsmap"`

	CleanText    bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`
}

func parseNormalizer(text jsontext.Value) (normalizer, error) {
	if isNull(text) {
		return nil, nil
	}
	name, err := typeOf(text)
	if err != nil {
		return nil, err
	}
	var o normalizerOptions
	optionsErr := decodeStrictly(text, &o)

	var n normalizer
	switch name {
	case "Sequence":
		n, err = parseNormalizers(o.Normalizers)
	case "NFC", "NFD", "NFKC", "NFKD":
		forms := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}
		n = normalizer{normalForm(forms[name])}
	case "Lowercase":
		n = normalizer{lowercase}
	case "Prepend":
		n = normalizer{prepend(o.Prepend)}
	case "Strip":
		n = normalizer{strip(o.StripLeft, o.StripRight)}
	case "Replace":
		n, err = parseReplace(o.Pattern, o.Content)
	case "Precompiled":
		n, err = parsePrecompiled(o.Charsmap)
	case "BertNormalizer":
		n = bertNormalizer(o)
	default:
		return nil, unsupported(name)
	}
	if optionsErr != nil {
		return nil, optionsErr
	}
	return n, err
}

func parseNormalizers(texts []jsontext.Value) (normalizer, error) {
	var all normalizer
	for _, text := range texts {
		n, err := parseNormalizer(text)
		if err != nil {
			return nil, err
		}
		all = append(all, n...)
	}
	return all, nil
}

func prepend(prefix string) func(string) string {
	return func(text string) string {
		if text == "" {
			return ""
		}
		return prefix + text
	}
}

func strip(left, right bool) func(string) string {
	return func(text string) string {
		if left {
			text = strings.TrimLeftFunc(text, unicode.IsSpace)
		}
		if right {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		return text
	}
}

func parseReplace(o patternOptions, content string) (normalizer, error) {
	find, err := o.compile()
	if err != nil {
		return nil, err
	}
	replace := func(text string) string {
		var replaced strings.Builder
		replaced.Grow(len(text))
		done := 0
		find(text, func(start, end int) {
			replaced.WriteString(text[done:start])
			replaced.WriteString(content)
			done = end
		})
		replaced.WriteString(text[done:])
		return replaced.String()
	}
	return normalizer{replace}, nil
}

// lowercase goes a character at a time, so a final sigma is not special.
func lowercase(text string) string {
	text = strings.ReplaceAll(text, "İ", "i\u0307") // the one capital whose small letter is two characters
	newer := characters().newerCapitals
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxLatin1 && newer[r] != 0 {
			return newer[r]
		}
		return unicode.ToLower(r)
	}, text)
}

func bertNormalizer(o normalizerOptions) normalizer {
	stripsAccents := o.Lowercase
	if o.StripAccents != nil {
		stripsAccents = *o.StripAccents
	}

	var n normalizer
	if o.CleanText {
		n = append(n, cleanText)
	}
	if o.Chinese {
		n = append(n, spaceOutChinese)
	}
	if stripsAccents {
		n = append(n, normalForm(norm.NFD), removeAccents)
	}
	if o.Lowercase {
		n = append(n, lowercase)
	}
	return n
}

// cleanText removes control characters, and turns all white space into spaces.
func cleanText(text string) string {
	control := characters().bertControl
	return strings.Map(func(r rune) rune {
		switch {
		case ' ' <= r && r <= '~':
			return r
		case control.has(r):
			return -1
		case unicode.IsSpace(r):
			return ' '
		}
		return r
	}, text)
}

// spaceOutChinese makes a word of each Chinese character.
func spaceOutChinese(text string) string {
	if isASCII(text) {
		return text
	}
	chinese := characters().bertChinese
	var spaced strings.Builder
	for _, r := range text {
		if chinese.has(r) {
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	return spaced.String()
}

func removeAccents(text string) string {
	accents := characters().bertAccent
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && accents.has(r) {
			return -1
		}
		return r
	}, text)
}
