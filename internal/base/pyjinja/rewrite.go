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

var escapePattern = regexp.MustCompile(`(?s)\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]{2}|.)`)

// rewrite returns a source that means to the library what the given one means to Python.
func rewrite(source string) (string, error) {
	tags, err := lex(source)
	if err != nil {
		return "", err
	}
	for i, t := range tags {
		if len(t.tokens) == 0 {
			return "", fmt.Errorf("line %d: the tag is empty", t.line)
		}
		if t.isStatement && t.tokens[0] == "raw" {
			return "", fmt.Errorf("line %d: raw is not supported", t.line)
		}
		tags[i].tokens = rewriteTokens(t.tokens)
		if isLiteral := len(t.tokens) == 1 && isString(t.tokens[0]); !t.isStatement && !isLiteral {
			tags[i].tokens = slices.Concat([]string{prefix + "string", "("}, tags[i].tokens, []string{")"})
		}
	}

	// Each tag stays on its line, for the sake of the library's errors.
	var text strings.Builder
	line := 1
	for _, t := range countMacroDepth(resetLoopVariables(tags)) {
		if t.line > line {
			text.WriteString("{#" + strings.Repeat("\n", t.line-line) + "#}")
			line = t.line
		}
		content := strings.ReplaceAll(joinTokens(t.tokens), "\n", `\n`)
		if t.isStatement {
			text.WriteString("{% " + content + " %}")
		} else {
			text.WriteString("{{ " + content + " }}")
		}
	}
	return text.String(), nil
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
func resetLoopVariables(tags []tag) []tag {
	var out []tag
	for i, t := range tags {
		if !t.isStatement || t.tokens[0] != "for" {
			out = append(out, t)
			continue
		}

		targets := t.tokens[:max(slices.Index(t.tokens, "in"), 0)]
		var restoring []tag
		for _, name := range namesSetIn(tags[i+1:]) {
			if !slices.Contains(targets, name) {
				saved := prefix + "saved_" + name
				out = append(out, tag{isStatement: true, tokens: []string{"set", saved, "=", name}})
				restoring = append(restoring, tag{isStatement: true, tokens: []string{"set", name, "=", saved}})
			}
		}
		out = append(append(out, t), restoring...)
	}
	return out
}

// namesSetIn returns the variables that a loop's body sets, outside any inner loop. The tags begin with that body.
func namesSetIn(tags []tag) []string {
	var names []string
	depth := 0
	for _, t := range tags {
		if !t.isStatement {
			continue
		}
		switch keyword := t.tokens[0]; {
		case keyword == "for":
			depth++
		case keyword == "endfor":
			depth--
		case keyword == "set" && depth == 0 && (len(t.tokens) == 2 || slices.Index(t.tokens, "=") == 2):
			names = append(names, t.tokens[1])
		}
		if depth < 0 {
			break
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
