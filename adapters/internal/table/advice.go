package table

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/rawjson"
	"github.com/babizoo/babizoo/unified"
)

// adviseColumns returns the error for a table whose columns we cannot tell. It ends in a whole babizoo.yaml.
func (f *file) adviseColumns(header []string, line int, cause string) error {
	entry := "path: " + string(rawjson.Quote(globEscaper.Replace(path.Base(f.path))))
	if adapterkit.FileSplit(f.path) == "" {
		entry += ", split: train"
	}

	found := "its columns are " + showNames(header)
	switch {
	case f.match.Layout != adapters.Lines:
	case looksLikeData(header):
		found = "its first row looks like data, and not like a header"
	case !slices.ContainsFunc(header, isUsualName):
		found += " (if that row is data, name the columns by their numbers, as in {user: 1, reply: 2})"
	}
	return unified.Errorf(line, "columns", "%s; %s. Say what they hold in a babizoo.yaml beside it, "+
		"starting from this guess: files: [{%s, columns: {%s}}]", cause, found, entry, guessColumns(header))
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// looksLikeData reports whether a first row is no header. To take data for a header would lose a record.
func looksLikeData(row []string) bool {
	maxWordsOfName := 2
	if slices.ContainsFunc(row, isUsualName) {
		maxWordsOfName = 4
	}
	return slices.ContainsFunc(row, func(cell string) bool {
		return len(strings.Fields(cell)) > maxWordsOfName || strings.HasSuffix(cell, "?")
	})
}

func isUsualName(cell string) bool {
	usual := []*regexp.Regexp{idName, dialogName, roleName, textName, userName, replyName, intentName}
	return slices.ContainsFunc(usual, func(name *regexp.Regexp) bool { return name.MatchString(cell) })
}

// The names that columns often have.
var (
	idName     = regexp.MustCompile(`(?i)^(|#|nr|no|index|unnamed.*|(.*[_ ])?id)$`)
	dialogName = regexp.MustCompile(`(?i)^(dialog|dialogue|conversation|conv|call|chat|thread|ticket)[_ ]?(id)?$`)
	roleName   = regexp.MustCompile(`(?i)^(role|speaker|who|from|author|sender)$`)
	textName   = regexp.MustCompile(`(?i)^(text|content|utterance|message|said|sentence)$`)
	userName   = regexp.MustCompile(`(?i)^(q|questions?|prompts?|instruction|query|input|user)$`)
	replyName  = regexp.MustCompile(`(?i)^(a|answers?|responses?|completion|output|reply|assistant)$`)
	intentName = regexp.MustCompile(`(?i)^(intent|label|category)$`)
)

// guessColumns returns the content of an entry's key "columns".
func guessColumns(header []string) string {
	if looksLikeData(header) {
		if len(header) == 1 {
			return "text: 1"
		}
		return "user: 1, reply: 2"
	}
	find := func(name *regexp.Regexp) string {
		if i := slices.IndexFunc(header, name.MatchString); i >= 0 {
			return header[i]
		}
		return ""
	}
	named := slices.DeleteFunc(slices.Clone(header), idName.MatchString)

	var guess columns
	switch {
	case find(dialogName) != "" && find(roleName) != "" && find(textName) != "":
		guess = columns{dialogField: find(dialogName), roleField: find(roleName), textField: find(textName)}
	case find(userName) != "" && find(replyName) != "":
		guess = columns{userField: find(userName), replyField: find(replyName)}
	case find(textName) != "" && find(intentName) != "":
		guess = columns{textField: find(textName), intentField: find(intentName)}
	case len(named) >= 2:
		guess = columns{userField: named[0], replyField: named[1]}
	case len(named) == 1:
		guess = columns{textField: named[0]}
	default:
		return "user: 1, reply: 2"
	}

	var pairs []string
	for f, name := range guess {
		if name != "" {
			pairs = append(pairs, fmt.Sprintf("%s: %s", field(f), strconv.Quote(name)))
		}
	}
	return strings.Join(pairs, ", ")
}
