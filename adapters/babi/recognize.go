package babi

import (
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
)

var (
	// fileName matches stems such as "qa4_two-arg-relations_train", and captures the task's number.
	fileName = regexp.MustCompile(`^qa0?(\d\d?)(?:[-_ ]|$)`)
	// folderName captures a folder of the release, such as "en-10k". It also matches a whole subset's name, such as
	// "en-10k-qa4", since that is the folder of a file that was written back from a corpus.
	folderName = regexp.MustCompile(`^((?:en|hn|shuffled)(?:-valid)?(?:-10k)?(?:-nosf)?)(?:-qa\d+)?$`)
	// factList matches line IDs with spaces between them.
	factList = regexp.MustCompile(`^[1-9]\d*( +[1-9]\d*)*$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	lines := adapterkit.Sample(head, adapters.Numbered)
	format := formatNoFacts
	if slices.ContainsFunc(lines, citesFacts) {
		format = formatFacts
	}

	if subset := subsetOf(path); subset != "" {
		return adapters.Match{Subset: subset, Format: format}, true
	}
	if looksLikeStories(lines) {
		return adapters.Match{Format: format, Certainty: adapters.ByContent}, true
	}
	return adapters.Match{Format: format, Certainty: adapters.OnRequest}, len(lines) > 0
}

// subsetOf returns a name such as "en-10k-qa4", or "qa4" for a file outside the release's folders. It returns "" if
// the file is not named as the release's are.
func subsetOf(path string) string {
	task := fileName.FindStringSubmatch(adapterkit.FileStem(path))
	if task == nil {
		return ""
	}

	folder := folderName.FindStringSubmatch(adapterkit.FolderName(path))
	if folder == nil {
		return "qa" + task[1]
	}
	return folder[1] + "-qa" + task[1]
}

func citesFacts(line adapters.Line) bool {
	return line.Field(2) != ""
}

func looksLikeStories(lines []adapters.Line) bool {
	if !slices.ContainsFunc(lines, looksLikeStatement) || !slices.ContainsFunc(lines, looksLikeQuestion) {
		return false
	}
	return adapterkit.Mostly(lines, func(line adapters.Line) bool {
		return looksLikeStatement(line) || looksLikeQuestion(line)
	})
}

func looksLikeStatement(line adapters.Line) bool {
	return len(line.Fields) == 1 && strings.HasSuffix(line.Text, ".")
}

func looksLikeQuestion(line adapters.Line) bool {
	if line.ID <= 1 || !strings.HasSuffix(line.Field(0), "?") {
		return false
	}
	if line.Width() == 3 {
		return factList.MatchString(line.Field(2))
	}
	return line.Width() == 2
}
