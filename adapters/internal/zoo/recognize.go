package zoo

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/chat"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// A file is recognized in two steps. Its structure tells the format. Then marks, such as the form of its ids, tell
// whether it is the dataset's own, or a sibling that someone else has made in that format.

// thisDataset stands in SiblingOf until the adapter puts its dataset's name there.
const thisDataset = "this"

// claim returns the match of a file that has a dataset's format. A sibling's subset is left to its file's name.
func claim(head []byte, marks *regexp.Regexp) adapters.Match {
	if !marks.Match(head) || origin.LooksTranslated(head) {
		return adapters.Match{Certainty: adapters.ByContent, SiblingOf: thisDataset}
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

// wholeLines returns the lines of a head to judge a format by. A last line without its ending may be cut off, and
// counts only if it is the one line.
func wholeLines(head []byte) []adapters.Line {
	head = bytes.TrimLeft(head, "\r\n")
	if end := bytes.LastIndexByte(head, '\n'); end >= 0 {
		head = head[:end]
	}
	return adapterkit.Sample(head, adapters.Lines)
}
