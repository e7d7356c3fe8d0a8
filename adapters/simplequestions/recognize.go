package simplequestions

import (
	"regexp"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// How many fields a line has, in each kind of file.
const (
	factFields     = 3
	questionFields = 4
)

// repackFolder is the folder of ParlAI's repack, whose files are named after their splits.
const repackFolder = "sq"

var (
	questionsName = regexp.MustCompile(`^annotated_fb_data(?:_|$)`)
	// freebaseName matches stems such as "freebase-fb2m", and captures the name of the subset of Freebase.
	freebaseName = regexp.MustCompile(`^freebase[-_](fb\d+m)$`)

	wikidataItem = regexp.MustCompile(`^Q\d+$`)
	// wikidataProperty has an R for a relation that is read backwards.
	wikidataProperty = regexp.MustCompile(`^[PR]\d+$`)
)

func (adapter) Verify(sha256 string) (locale string, isOwn bool) { return origin.Verify(name, sha256) }

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := recognize(path, head)
	return origin.Mark(name, m, head), ok
}

func recognize(path string, head []byte) (adapters.Match, bool) {
	stem := adapterkit.FileStem(path)
	if questionsName.MatchString(stem) {
		return questionsMatch(adapters.ByName), true
	}
	if found := freebaseName.FindStringSubmatch(stem); found != nil {
		return factsMatch("freebase-"+strings.ToUpper(found[1]), adapters.ByName), true
	}
	if adapterkit.FolderName(path) == repackFolder && adapterkit.SplitName(stem) != "" {
		return adapters.Match{Subset: subset, Format: fbformat.Name, Repack: true}, true
	}

	lines := adapterkit.Sample(head, adapters.Lines)
	switch {
	case len(lines) == 0:
		return adapters.Match{}, false
	case looksLikeFreebase(lines, factFields):
		return factsMatch(adapterkit.FileSubset(path), adapters.ByContent), true
	case looksLikeFreebase(lines, questionFields):
		return questionsMatch(adapters.ByContent), true
	case adapterkit.Mostly(lines, looksLikeWikidata):
		return adapters.Match{Layout: adapters.Lines, Certainty: adapters.ByContent}, true
	}
	middle := lines[len(lines)/2] // the first line may be a title
	return questionsMatch(adapters.OnRequest), middle.Width() == questionFields
}

// looksLikeFreebase reports whether the lines have the given number of fields, and start with an id of Freebase.
func looksLikeFreebase(lines []adapters.Line, fields int) bool {
	return adapterkit.Mostly(lines, func(line adapters.Line) bool {
		return line.Width() == fields && strings.HasPrefix(line.Fields[0], "www.freebase.com/")
	})
}

// looksLikeWikidata reports whether a line is a question about a fact of Wikidata, to which others have mapped the
// dataset.
func looksLikeWikidata(line adapters.Line) bool {
	return line.Width() == questionFields && wikidataItem.MatchString(line.Fields[0]) &&
		wikidataProperty.MatchString(line.Fields[1])
}

func questionsMatch(certainty adapters.Certainty) adapters.Match {
	return adapters.Match{Subset: subset, Layout: adapters.Lines, Certainty: certainty}
}

func factsMatch(resource string, certainty adapters.Certainty) adapters.Match {
	return adapters.Match{Resource: resource, Shape: adapters.Triples, Layout: adapters.Lines, Certainty: certainty}
}
