package zoo

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/chat"
)

// A file is recognized in two steps. Its structure tells the format. Then marks, such as the form of its ids, tell
// whether it is the dataset's own, or a sibling that someone else has made in that format.

// claim returns the match of a file that has a dataset's format. A sibling's subset is left to its file's name.
func claim(head []byte, marks *regexp.Regexp) adapters.Match {
	if !marks.Match(head) || looksTranslated(head) {
		return adapters.Match{Certainty: adapters.ByContent, Sibling: true}
	}
	return adapters.Match{Certainty: adapters.ByContent, Subset: defaultSubset}
}

// claimObjects is claim for a JSON list of objects, or JSONL, if its head has all the keys.
func claimObjects(head []byte, marks *regexp.Regexp, keys ...string) (adapters.Match, bool) {
	if !hasKeys(head, keys...) {
		return adapters.Match{}, false
	}
	sample, isJSON := adapterkit.SampleJSON(head)
	isItem := func(object adapterkit.Object) bool {
		hasKey := slices.ContainsFunc(keys, func(key string) bool { return object.Get(key) != nil })
		return hasKey && !chat.IsChat(object)
	}
	if !isJSON || !slices.ContainsFunc(sample.Objects, isItem) {
		return adapters.Match{}, false
	}

	m := claim(head, marks)
	m.Layout = sample.Layout
	return m, sample.Layout == adapters.JSONL || sample.Text[0] == '['
}

// hasKeys reports whether each of the keys occurs in some JSON, at any depth.
func hasKeys(text []byte, keys ...string) bool {
	for _, key := range keys {
		quoted := `"` + key + `"`
		if !bytes.Contains(text, []byte(quoted+":")) && !bytes.Contains(text, []byte(quoted+" :")) {
			return false
		}
	}
	return true
}

// sideFile returns the match of a file that goes with a dataset's records. The build lists it if none needs it.
func sideFile() adapters.Match {
	return adapters.Match{Shape: adapters.SideFile, Certainty: adapters.ByContent}
}

// baseName returns the name of a file without its folders, in lower case.
func baseName(name string) string { return strings.ToLower(path.Base(name)) }

// lastMatch returns the last match of a pattern in a path, with its groups, or nil. The folders nearest to a file say
// the most about it.
func lastMatch(pattern *regexp.Regexp, name string) []string {
	all := pattern.FindAllStringSubmatch(name, -1)
	if len(all) == 0 {
		return nil
	}
	return all[len(all)-1]
}

// foreignEscape matches a character beyond ASCII as JSON may spell it, which takes two escapes for an emoji.
var foreignEscape = regexp.MustCompile(`(?i)\\u(d[89ab]..\\u....|00[89a-f].|0[1-9a-f]..|[1-9a-f]...)`)

// looksTranslated reports whether a head has much text in another script, or much text with hardly any of the commonest
// English words. A translation keeps the ids and the labels of its original, and so its marks.
func looksTranslated(head []byte) bool {
	const (
		charactersPerForeign = 50  // English has a few names and signs beyond ASCII
		minWords             = 100 // fewer say too little
		wordsPerCommon       = 20
	)
	common := strings.Fields("the you to is my and for what of with are have this it that")
	text := foreignEscape.ReplaceAllLiteralString(string(head), "é")

	characters := 0
	foreign := 0
	words := 0
	commonWords := 0
	for word := range strings.FieldsSeq(text) {
		for _, r := range word {
			characters++
			if r > unicode.MaxASCII {
				foreign++
			}
		}
		// Keys and labels have quotes or commas about them, and so do not count as words.
		if !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) }) {
			words++
		}
		if slices.Contains(common, word) {
			commonWords++
		}
	}

	hasOtherScript := foreign*charactersPerForeign > characters
	hasOtherWords := words >= minWords && commonWords*wordsPerCommon < words
	return hasOtherScript || hasOtherWords
}

// wholeLines returns the lines of a head to judge a format by. A last line without its ending may be cut off, and
// counts only if it is the one line.
func wholeLines(head []byte) []adapters.Line {
	head = bytes.TrimLeft(head, "\r\n")
	if end := bytes.LastIndexByte(head, '\n'); end >= 0 {
		head = head[:end]
	}
	return adapterkit.Sample(head, adapters.Lines)
}
