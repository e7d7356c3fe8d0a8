package dialogbabi

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/origin"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
)

// Renamed copies have underscores for the release's hyphens, so these match stems whose hyphens were made underscores.
var (
	// dialogsName captures the task in one of its three groups. A name without "dialog_babi" must have the task's
	// title too, since "task1" alone could be anybody's.
	dialogsName = regexp.MustCompile(`^(?:dialog_babi_(task[1-6])(?:_|$|trn|train|dev|tst|test)` +
		`|(?:babi_)?(task1|task2)_api` +
		`|(?:babi_)?(task[3-6])_(?:options|phone|full|dstc))`)
	// resourceName captures the mark of task 6, if there is one, and the kind of resource.
	resourceName = regexp.MustCompile(`^(?:dialog_babi_|babi_|(?:dialog_babi_)?((?:task6_)?dstc2_))` +
		`(candidates|kb)(?:_all)?$`)
)

func (adapter) Verify(sha256 string) (locale string, isOwn bool) {
	return origin.Verify(dataset, sha256)
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := recognize(path, head)
	return origin.Mark(dataset, m, head), ok
}

func recognize(path string, head []byte) (adapters.Match, bool) {
	stem := strings.ReplaceAll(adapterkit.FileStem(path), "-", "_")
	if found := resourceName.FindStringSubmatch(stem); found != nil {
		isTask6 := found[1] != ""
		return resourceMatch(found[2], isTask6), true
	}
	if found := dialogsName.FindStringSubmatch(stem); found != nil {
		return namedMatch(cmp.Or(found[1], found[2], found[3]), head), true
	}
	return recognizeContent(stem, head)
}

// withProfiles is the Note of a file whose dialogs each start with a line about the user.
const withProfiles = "profiles"

// namedMatch says how to read a file that is named after a task. Derived sets keep those names, and show by their
// form what they are.
func namedMatch(task string, head []byte) adapters.Match {
	lines, layout := tsv.SampleNumbered(head)
	m := adapters.Match{Subset: task, Layout: layout}
	if profiles := countProfiles(lines); profiles > 1 { // a single one may be a line that has lost its tab
		m.Note = withProfiles
	}
	hasAlternatives := anyContains(lines, tsv.ListSeparator)
	m.SiblingOf = origin.SiblingIf(hasAlternatives || m.Note == withProfiles || layout != adapters.Numbered, dataset)
	return m
}

// countProfiles returns the number of dialogs if each starts with a profile, and otherwise 0.
func countProfiles(lines []adapters.Line) int {
	count := 0
	for _, line := range lines {
		if line.ID > lines[0].ID {
			continue
		}
		if !looksLikeProfile(line) {
			return 0
		}
		count++
	}
	return count
}

func looksLikeProfile(line adapters.Line) bool {
	return line.Width() == 1 && !fitsDialog(line)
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

func recognizeContent(stem string, head []byte) (adapters.Match, bool) {
	lines, layout := tsv.SampleNumbered(head)
	isTask6 := anyContains(lines, "_post_code") // only its restaurants have one

	m := adapters.Match{Layout: layout}
	if countProfiles(lines) > 0 {
		m.Note = withProfiles
	}
	switch {
	case looksLikeKB(lines):
		m = resourceMatch(kb, isTask6)
	case looksLikeCandidates(stem, lines):
		m = resourceMatch(candidates, isTask6)
	case looksLikeDialogs(lines, m.Note == withProfiles):
		m.Doubt = adapters.Doubt{Dataset: "fbdialog", Difference: "takes calls and their results for plain text"}
	default:
		m.Certainty = adapters.OnRequest
		return m, len(lines) > 0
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

func looksLikeCandidates(stem string, lines []adapters.Line) bool {
	isList := adapterkit.Mostly(lines, func(line adapters.Line) bool { return line.ID == 1 })
	hasMark := anyContains(lines, apiCall) || strings.HasSuffix(stem, candidates)
	return isList && hasMark && !anyContains(lines, "\t")
}

// looksLikeDialogs wants every line to fit, and not just most. A line that does not is the mark of a derived corpus,
// which the adapter fbdialog can read and this one cannot.
func looksLikeDialogs(lines []adapters.Line, hasProfiles bool) bool {
	for _, line := range lines {
		isProfile := hasProfiles && line.ID == lines[0].ID
		if !isProfile && !fitsDialog(line) {
			return false
		}
	}
	hasMark := anyContains(lines, apiCall) || anyContains(lines, " "+attributePrefix)
	return hasMark && (!hasProfiles || slices.ContainsFunc(lines, hasReply))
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
