package dbll

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

var (
	// releaseName matches stems such as "babi1_p0.5_rl2_pos_neg_train". It captures the source of the questions, the
	// learner's policy and the task.
	releaseName = regexp.MustCompile(`^((?:babi|movieqa)\d+)[-_](p\d+(?:\.\d+)?)[-_](rl\d+)(?:[-_]|$)`)
	// taughtName matches the stems that "simulate teach" writes. It captures the source, the task and the split.
	taughtName = regexp.MustCompile(`^taught_(.+)_(rl\d+)_(\w+)$`)
)

// taughtPrefix starts the subsets of "simulate teach", whose answers are a learner's in every split.
const taughtPrefix = "taught-"

func (adapter) Verify(sha256 string) (locale string, isOwn bool) {
	return origin.Verify(dataset, sha256)
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := recognize(path, head)
	return origin.Mark(dataset, m, head), ok
}

func recognize(path string, head []byte) (adapters.Match, bool) {
	stem := adapterkit.FileStem(path)
	if found := releaseName.FindStringSubmatch(stem); found != nil {
		return adapters.Match{Subset: strings.Join(found[1:], "-")}, true
	}
	if found := taughtName.FindStringSubmatch(stem); found != nil {
		subset := taughtPrefix + adapterkit.SafeName(found[1]) + "-" + found[2]
		return adapters.Match{Subset: subset, Split: found[3]}, true
	}
	if stem == "movie_kb" { // Movie Dialog has a file of this name too
		return movies.KBMatch(adapters.ByName), adapterkit.FolderName(path) != movies.MovieDialogFolder
	}

	lines := adapterkit.Sample(head, adapters.Numbered)
	if movies.LooksLikeKB(lines) {
		return movies.KBMatch(adapters.ByContent), true
	}
	doubt := adapters.Doubt{Dataset: "fbdialog", Difference: "takes every reply for gold, and feedback for narration"}
	return adapters.Match{Certainty: certaintyOf(lines), Doubt: doubt}, len(lines) > 0
}

// certaintyOf says how surely the lines are those of lessons.
func certaintyOf(lines []adapters.Line) adapters.Certainty {
	if movies.LooksLikeQuestions(lines) {
		return adapters.Possible
	}
	if !adapterkit.Mostly(lines, looksLikeLesson) {
		return adapters.OnRequest
	}
	// Other formats have rewards too, but not on a line without an answer.
	if slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.Field(1) == "" }) {
		return adapters.ByContent
	}
	// Nothing tells the rest from any dialog with rewards. If it is all questions, the user is asked.
	if adapterkit.Mostly(lines, func(line adapters.Line) bool { return strings.HasSuffix(line.Field(0), "?") }) {
		return adapters.Possible
	}
	return adapters.OnRequest
}

func looksLikeLesson(line adapters.Line) bool {
	reward, err := strconv.ParseFloat(line.Field(2), 64)
	return line.Width() == lineFields && err == nil && (reward == 0 || reward == 1)
}
