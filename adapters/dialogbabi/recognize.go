package dialogbabi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

// Renamed copies have underscores for the release's hyphens, so these match stems whose hyphens were made underscores.
var (
	// dialogsName captures the task in one of its three groups. A name without "dialog_babi" must have the task's
	// title too, since "task1" alone could be anybody's.
	dialogsName = regexp.MustCompile(`^(?:dialog_babi_(task[1-6])(?:_|$)` +
		`|(?:babi_)?(task1|task2)_api` +
		`|(?:babi_)?(task[3-6])_(?:options|phone|full|dstc))`)
	// resourceName captures the mark of task 6, if there is one, and the kind of resource.
	resourceName = regexp.MustCompile(`^(?:dialog_babi_|babi_|(?:dialog_babi_)?((?:task6_)?dstc2_))` +
		`(candidates|kb)(?:_all)?$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := strings.ReplaceAll(adapterkit.FileStem(path), "-", "_")
	if found := resourceName.FindStringSubmatch(stem); found != nil {
		isTask6 := found[1] != ""
		return resourceMatch(found[2], isTask6), true
	}
	if found := dialogsName.FindStringSubmatch(stem); found != nil {
		return adapters.Match{Subset: cmp.Or(found[1], found[2], found[3])}, true
	}
	return recognizeContent(adapterkit.Sample(head, adapters.Numbered))
}

// resourceMatch says how to read the candidates or the knowledge base.
func resourceMatch(kind string, isTask6 bool) adapters.Match {
	m := adapters.Match{Resource: kind, Shape: adapters.List}
	if kind == kb {
		m.Shape = adapters.Triples
	}
	if isTask6 {
		m.Subset = task6
		m.Resource = task6 + "/" + kind
	}
	return m
}

func recognizeContent(lines []adapters.Line) (adapters.Match, bool) {
	isTask6 := anyContains(lines, "_post_code") // only its restaurants have one

	var m adapters.Match
	switch {
	case looksLikeKB(lines):
		m = resourceMatch(kb, isTask6)
	case looksLikeCandidates(lines):
		m = resourceMatch(candidates, isTask6)
	case !looksLikeDialogs(lines):
		return adapters.Match{Certainty: adapters.OnRequest}, len(lines) > 0
	}
	m.Certainty = adapters.ByContent
	return m, true
}

func looksLikeKB(lines []adapters.Line) bool {
	return adapterkit.Mostly(lines, func(line adapters.Line) bool {
		_, isFact := parseFact(line.Text)
		return isFact && line.ID == 1
	})
}

func looksLikeCandidates(lines []adapters.Line) bool {
	isList := adapterkit.Mostly(lines, func(line adapters.Line) bool { return line.ID == 1 })
	return isList && anyContains(lines, apiCall) && !anyContains(lines, "\t")
}

// looksLikeDialogs wants every line to fit, and not just most. A line that does not is the mark of a derived corpus,
// which the adapter fbdialog can read and this one cannot.
func looksLikeDialogs(lines []adapters.Line) bool {
	for _, line := range lines {
		if !fitsDialog(line) {
			return false
		}
	}
	return anyContains(lines, apiCall) || anyContains(lines, " "+attributePrefix)
}

func fitsDialog(line adapters.Line) bool {
	switch line.Width() {
	case 1:
		_, isFact := parseFact(line.Text)
		return isFact || line.Text == noResult
	case 2:
		_, _, err := parseCall(line)
		return err == nil
	}
	return false
}

func anyContains(lines []adapters.Line, text string) bool {
	return slices.ContainsFunc(lines, func(line adapters.Line) bool { return strings.Contains(line.Text, text) })
}
