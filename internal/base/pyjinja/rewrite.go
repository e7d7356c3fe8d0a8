package pyjinja

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// prefix begins the names that the rewritten source has beside the template's own.
const prefix = "python_"

const stringLiteral = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

var (
	// tagPattern matches a comment, a raw block, an expression or a statement.
	tagPattern = regexp.MustCompile(`(?s)\{#.*?#\}|\{%-?\s*raw\s*-?%\}.*?endraw\s*-?%\}|` +
		`\{\{(?:` + stringLiteral + `|[^'"])*?\}\}|\{%(?:` + stringLiteral + `|[^'"])*?%\}`)
	tokenPattern  = regexp.MustCompile(`(?s)` + stringLiteral + `|\w+(?:\.\d+\b)?|[=!<>]=|\*\*|//|\S`)
	escapePattern = regexp.MustCompile(`(?s)\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]{2}|.)`)
)

// tag is an expression or a statement, with the text before it.
type tag struct {
	before string
	// opening and closing are its brackets, with any sign for white space.
	opening, closing string
	tokens           []string
	// lineBreaks is the number of those between its tokens. They are kept for the line numbers of errors.
	lineBreaks int
}

// rewrite returns a source that means to the library what the given one means to Python.
func rewrite(source string) (string, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source)
	source = strings.TrimSuffix(source, "\n")

	tags, rest := parseTags(source)
	for _, t := range tags {
		if strings.HasSuffix(t.opening, "+") || strings.HasPrefix(t.closing, "+") {
			return "", fmt.Errorf("a + at the edge of a tag, as in %s ... %s, is not supported", t.opening, t.closing)
		}
		t.tokens = rewriteTokens(t.tokens)
		isLiteral := len(t.tokens) == 1 && isString(t.tokens[0])
		if strings.HasPrefix(t.opening, "{{") && !isLiteral {
			t.tokens = slices.Concat([]string{prefix + "string", "("}, t.tokens, []string{")"})
		}
	}
	resetLoopVariables(tags)

	var text strings.Builder
	for _, t := range tags {
		lineBreaks := strings.Repeat("\n", t.lineBreaks)
		text.WriteString(t.before + t.opening + " " + joinTokens(t.tokens) + " " + lineBreaks + t.closing)
	}
	return text.String() + rest, nil
}

// parseTags also returns the text after the last tag. Comments and raw blocks count as text.
func parseTags(source string) (tags []*tag, rest string) {
	done := 0
	for _, place := range tagPattern.FindAllStringIndex(source, -1) {
		text := source[place[0]:place[1]]
		start := len("{{")
		end := len(text) - len("}}")
		if start < end && strings.ContainsAny(text[start:start+1], "+-") {
			start++
		}
		if start < end && strings.ContainsAny(text[end-1:end], "+-") {
			end--
		}
		tokens := tokenPattern.FindAllString(text[start:end], -1)
		isRaw := text[1] == '%' && len(tokens) > 0 && tokens[0] == "raw"
		if text[1] == '#' || isRaw || len(tokens) == 0 {
			continue
		}

		tags = append(tags, &tag{
			before:     source[done:place[0]],
			opening:    text[:start],
			closing:    text[end:],
			tokens:     tokens,
			lineBreaks: strings.Count(text, "\n") - strings.Count(strings.Join(tokens, ""), "\n"),
		})
		done = place[1]
	}
	return tags, source[done:]
}

// joinTokens puts no space around a dot, which the library would not take in "set ns.count = 1".
func joinTokens(tokens []string) string {
	var text strings.Builder
	for i, token := range tokens {
		if i > 0 && token != "." && tokens[i-1] != "." {
			text.WriteByte(' ')
		}
		text.WriteString(token)
	}
	return text.String()
}

func rewriteTokens(tokens []string) []string {
	ourFilters := filters()
	var out []string
	for i, token := range tokens {
		before := ""
		if i > 0 {
			before = tokens[i-1]
		}
		isCalled := i+1 < len(tokens) && tokens[i+1] == "("
		isTest := before == "is" || before == "not" && i > 1 && tokens[i-2] == "is"

		switch {
		case isString(token):
			out = append(out, escapePattern.ReplaceAllStringFunc(token, decodeEscape))
		case before == "|" && ourFilters[token] != nil:
			out = append(out, prefix+token)
		case isTest && token == "sequence": // To Python, strings and mappings are sequences too.
			out = append(out, "iterable")
		case before == "." && isCalled && stringMethod(token) != nil:
			// text.split becomes python_method(text, 'split').
			out = out[:len(out)-1]
			out = slices.Insert(out, operandStart(out), prefix+"method", "(")
			out = append(out, ",", "'"+token+"'", ")")
		default:
			out = append(out, token)
		}
	}
	return out
}

func isString(token string) bool { return len(token) > 1 && (token[0] == '\'' || token[0] == '"') }

// decodeEscape returns the character of an escape that the library does not know, and any other escape as it is.
func decodeEscape(escape string) string {
	r, _, _, err := strconv.UnquoteChar(escape, 0)
	if err != nil || strings.ContainsRune("\n\t\\", r) {
		return escape
	}
	if r == '\'' || r == '"' {
		return `\` + string(r)
	}
	return string(r)
}

// operandStart returns the index at which the last operand of some tokens begins, such as that of a in "x + a.b[0]".
func operandStart(tokens []string) int {
	keywords := []string{"and", "or", "not", "in", "is", "if", "elif", "else"}
	depth := 0
	for i := len(tokens) - 1; i > 0; i-- {
		switch tokens[i] {
		case ")", "]", "}":
			depth++
		case "(", "[", "{":
			depth--
		}
		if depth > 0 {
			continue
		}

		before := tokens[i-1]
		endsOperand := isString(before) || before == ")" || before == "]" ||
			isName(before) && !slices.Contains(keywords, before)
		isSubscriptOrCall := (tokens[i] == "(" || tokens[i] == "[") && endsOperand
		if tokens[i] != "." && before != "." && !isSubscriptOrCall {
			return i
		}
	}
	return 0
}

func isName(token string) bool {
	first := token[0]
	return first == '_' || 'a' <= first && first <= 'z' || 'A' <= first && first <= 'Z'
}

// resetLoopVariables makes each round of a loop start with the values from before the loop, as it does in Python. In
// the library, what a round sets would last into the next.
func resetLoopVariables(tags []*tag) {
	type loop struct {
		start *tag
		// names are those that its body sets.
		names []string
	}
	var open []*loop
	for _, t := range tags {
		if !strings.HasPrefix(t.opening, "{%") {
			continue
		}
		switch {
		case t.tokens[0] == "for":
			open = append(open, &loop{start: t})
		case len(open) == 0:
		case t.tokens[0] == "endfor":
			open[len(open)-1].start.restoreInEachRound(open[len(open)-1].names)
			open = open[:len(open)-1]
		case t.tokens[0] == "set" && len(t.tokens) > 1 && (len(t.tokens) == 2 || t.tokens[2] == "="):
			if inner := open[len(open)-1]; !slices.Contains(inner.names, t.tokens[1]) {
				inner.names = append(inner.names, t.tokens[1])
			}
		}
	}
}

// restoreInEachRound surrounds a loop's tag with statements that save some variables, and that set them again.
func (t *tag) restoreInEachRound(names []string) {
	targets := t.tokens[:max(slices.Index(t.tokens, "in"), 0)]
	for _, name := range names {
		if !slices.Contains(targets, name) {
			saved := prefix + "saved_" + name
			t.opening += " set " + saved + " = " + name + " %}{%"
			t.closing = "%}{% set " + name + " = " + saved + " " + t.closing
		}
	}
}
