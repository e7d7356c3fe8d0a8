package tokenizer

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// pattern calls found with the offsets of each match in a text, in order.
type pattern func(text string, found func(start, end int))

// patternOptions is a pattern as the file gives it.
type patternOptions struct {
	String string `json:"String"`
	Regex  string `json:"Regex"`
}

func (o patternOptions) compile() (pattern, error) {
	switch {
	case o.String != "":
		return literalPattern(o.String), nil
	case o.Regex == "":
		return nil, errors.New("the pattern is missing or empty")
	case knownPattern(o.Regex) != nil:
		return knownPattern(o.Regex), nil
	}

	if found := ambiguousSyntax.FindString(o.Regex); found != "" {
		return nil, unsupported(fmt.Sprintf("the `%s` in the Regex `%s`", found, o.Regex))
	}
	if rest := o.Regex[len(portableSyntax.FindString(o.Regex)):]; rest != "" {
		return nil, unsupported(fmt.Sprintf("the syntax at `%.12s` of the Regex `%s`", rest, o.Regex))
	}
	return regexPattern(o.Regex)
}

// portableSyntax matches as much of an expression's start as means the same to regexp2 as to Oniguruma, which the
// library uses. Among what it lacks are anchors, \w and the names of scripts.
var portableSyntax = func() *regexp.Regexp {
	escape := `\\[sSdDrnt]|\\[pP]\{(?:[LMNPSZ][a-z]?|C[cfo])\}|\\[[:punct:]]`
	class := `\[(?:` + escape + `|[^\\\[\]])+\]`
	group := `\(\?(?:i?:|[=!])|\((?:` + escape + `|` + class + `|[^?\\\[(^$])|\)`
	repeat := `\{\d+(?:,\d*)?\}`
	return regexp.MustCompile(`^(?:` + escape + `|` + class + `|` + group + `|` + repeat + `|[^\\\[(){^$])*`)
}()

// ambiguousSyntax matches what is made of portable parts, and yet means something else to Oniguruma.
var ambiguousSyntax = regexp.MustCompile(`&&|\{\d+(?:,\d*)?\}[+?]`)

func literalPattern(literal string) pattern {
	return func(text string, found func(start, end int)) {
		for done := 0; ; {
			i := strings.Index(text[done:], literal)
			if i < 0 {
				return
			}
			done += i + len(literal)
			found(done-len(literal), done)
		}
	}
}

// characterPattern matches each character of a class by itself.
func characterPattern(isMember func(rune) bool) pattern {
	return func(text string, found func(start, end int)) {
		for offset := 0; offset < len(text); {
			r, size := utf8.DecodeRuneInString(text[offset:])
			if isMember(r) {
				found(offset, offset+size)
			}
			offset += size
		}
	}
}

func regexPattern(expression string) (pattern, error) {
	const unlimited = -1
	compiled, err := regexp2.Compile(expression, regexp2.OptionMaxBacktrackingStackSize(unlimited))
	if err != nil {
		return nil, unsupported(fmt.Sprintf("the Regex `%s`", expression))
	}

	return func(text string, found func(start, end int)) {
		runes := make([]rune, 0, len(text))
		offsets := make([]int, 0, len(text)+1)
		for offset, r := range text {
			runes = append(runes, standIn(r))
			offsets = append(offsets, offset)
		}
		offsets = append(offsets, len(text))

		// Only a limit of time or of the stack is an error, and there is neither.
		_ = compiled.FindRunesMatches(runes, 0, func(match regexp2.MatchView) bool {
			start, length, _ := match.GroupRange(0)
			found(offsets[start], offsets[start+length])
			return true
		})
	}, nil
}

// standIn returns a character that Go puts in the category which the library gives r. Nearly always that is r.
func standIn(r rune) rune {
	const unassigned = '\U000E0FFF'
	if r < utf8.RuneSelf {
		return r
	}
	category := characters().categories.classOf(r)
	if category == "" {
		return unassigned
	}
	members := unicode.Categories[category]
	if unicode.Is(members, r) {
		return r
	}
	return rune(members.R16[len(members.R16)-1].Hi)
}
