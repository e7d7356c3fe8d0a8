// Package human formats texts, numbers and tables for people to read.
package human

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape makes control characters visible, as in \x1b, so that text from a file cannot send commands to the
// terminal. It does the same for invalid UTF-8. Newlines and tabs stay as they are.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func needsEscape(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || r == utf8.RuneError
}

// OneLine is like Escape, but escapes newlines too. It is for names, which must not break their line.
func OneLine(name string) string {
	return strings.ReplaceAll(Escape(name), "\n", `\n`)
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`,
	"|", `\|`,
	"*", `\*`,
	"`", "\\`",
	"[", `\[`,
	"<", "&lt;",
	"&", "&amp;",
	"\n", " ",
)

// Markdown escapes a text so that it is not read as markup, in a paragraph or in a table's cell.
func Markdown(text string) string {
	return markdownEscaper.Replace(Escape(text))
}

// Truncate returns the first maxRunes characters of a text, followed by "…" if it has more.
func Truncate(text string, maxRunes int) string {
	if len(text) <= maxRunes {
		return text
	}
	runes := 0
	for offset := range text {
		if runes == maxRunes {
			return text[:offset] + "…"
		}
		runes++
	}
	return text
}

// Number returns a count, which must not be negative, with commas between its thousands: "1,200".
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count returns a text such as "1 record" or "1,200 records". The noun's plural must end in a plain s.
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent returns a share such as "74.1%". Where rounding would turn a few into none, or nearly all into all, it
// returns "<0.1%" or ">99.9%".
func Percent(part, whole int64) string {
	percent := 100 * float64(part) / float64(max(whole, 1))
	rounded := strconv.FormatFloat(percent, 'f', 1, 64)
	switch {
	case rounded == "0.0" && part > 0:
		return "<0.1%"
	case rounded == "100.0" && part < whole:
		return ">99.9%"
	default:
		return rounded + "%"
	}
}
