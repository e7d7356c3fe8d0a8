package pyjinja

import (
	"fmt"
	"regexp"
	"strings"
)

const stringLiteral = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	// tagPattern matches a comment, an expression or a statement.
	tagPattern = regexp.MustCompile(`(?s)\{#.*?#\}|` +
		`\{\{(?:` + stringLiteral + `|[^'"])*?\}\}|\{%(?:` + stringLiteral + `|[^'"])*?%\}`)
	openingPattern = regexp.MustCompile(`\{[{%#]`)
	tokenPattern   = regexp.MustCompile(`(?s)` + stringLiteral + `|\d+\.\d+(?:[eE][-+]?\d+)?|\w+|[=!<>]=|\*\*|//|\S`)
)

// tag is a statement, or an expression whose value is written.
type tag struct {
	isStatement bool
	tokens      []string
	// line is where it begins in the source, counted from 1.
	line int
}

// lex returns a template's tags. The text between them becomes expressions, less the white space that Python takes
// away under trim_blocks and lstrip_blocks. The library's own handling of that differs.
func lex(source string) ([]tag, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	source = strings.TrimSuffix(source, "\n")

	var tags []tag
	line := 1
	counted := 0 // the offset that line is of
	done := 0
	for {
		opening := openingPattern.FindStringIndex(source[done:])
		if opening == nil {
			return appendText(tags, source[done:], line), nil
		}
		start := done + opening[0]
		line += strings.Count(source[counted:start], "\n")
		counted = start
		place := tagPattern.FindStringIndex(source[start:])
		if place == nil || place[0] != 0 {
			return nil, fmt.Errorf("line %d: the %s is not closed", line, source[start:start+2])
		}
		end := start + place[1]

		kind := source[start+1]
		content, leftSign, rightSign := cutSigns(source[start+2 : end-2])
		isBlock := kind != '{'
		startsLine := done == 0 || source[done-1] == '\n'
		tags = appendText(tags, trimBefore(source[done:start], leftSign, isBlock, startsLine), line)
		if kind != '#' {
			tags = append(tags, tag{isStatement: isBlock, tokens: tokenPattern.FindAllString(content, -1), line: line})
		}
		done = len(source) - len(trimAfter(source[end:], rightSign, isBlock))
	}
}

// cutSigns takes the - or + off each end of a tag's content.
func cutSigns(content string) (rest, left, right string) {
	if strings.HasPrefix(content, "-") || strings.HasPrefix(content, "+") {
		left = content[:1]
		content = content[1:]
	}
	if strings.HasSuffix(content, "-") || strings.HasSuffix(content, "+") {
		right = content[len(content)-1:]
		content = content[:len(content)-1]
	}
	return content, left, right
}

// trimBefore returns what stays of the text before a tag. startsLine says that the text is at the start of a line.
func trimBefore(text, sign string, isBlock, startsLine bool) string {
	if sign == "-" {
		return strings.TrimRight(text, Whitespace)
	}
	lastLine := strings.LastIndexByte(text, '\n') + 1
	isIndent := (lastLine > 0 || startsLine) && strings.Trim(text[lastLine:], Whitespace) == ""
	if isBlock && sign == "" && isIndent {
		return text[:lastLine]
	}
	return text
}

// trimAfter returns what stays of the text after a tag.
func trimAfter(text, sign string, isBlock bool) string {
	if sign == "-" {
		return strings.TrimLeft(text, Whitespace)
	}
	if isBlock && sign == "" {
		return strings.TrimPrefix(text, "\n")
	}
	return text
}

func appendText(tags []tag, text string, line int) []tag {
	if text == "" {
		return tags
	}
	literal := "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
	return append(tags, tag{tokens: []string{literal}, line: line})
}
