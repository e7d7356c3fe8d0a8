// Package human words text and numbers for people to read.
package human

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes control characters visible, so that text from a file cannot drive the terminal.
// Newlines and tabs stay.
func Escape(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == utf8.RuneError {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// OneLine is Escape for a name, which must not break its line either.
func OneLine(name string) string { return strings.ReplaceAll(Escape(name), "\n", `\n`) }

// Number returns a count with commas between its thousands.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Percent returns a share such as "74.1%". It never rounds a part to none or to all.
func Percent(part, whole int64) string {
	switch text := strconv.FormatFloat(100*float64(part)/float64(max(whole, 1)), 'f', 1, 64); {
	case text == "0.0" && part > 0:
		return "<0.1%"
	case text == "100.0" && part < whole:
		return ">99.9%"
	default:
		return text + "%"
	}
}

// Count returns "1 record" or "2 records".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Markdown escapes text so that it stays text in a paragraph or a table's cell.
func Markdown(text string) string {
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "[", `\[`, "<", "&lt;", "&", "&amp;", "\n", " ").Replace(Escape(text))
}
