package hitl

import (
	"regexp"
	"slices"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/fbformat"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

var (
	// questionsName matches "qa-dev", and samples of train such as "qa-train-10k", whose size it captures.
	questionsName = regexp.MustCompile(`^qa[-_](?:train((?:-\d+k)(?:-1s)?)?|dev|test)$`)
	// feedbackName captures the setting that says how many answers have a reward, and its value.
	feedbackName = regexp.MustCompile(`^real_rbi-([rp])=(\d+(?:\.\d+)?)-memnn-feedback-train-10k$`)
)

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m := adapters.Match{Subset: subsetOf(path), Format: fbformat.Name}
	if m.Subset != "" {
		return origin.Mark(dataset, m, head), true
	}
	m.Certainty = adapters.OnRequest
	return origin.Mark(dataset, m, head), len(adapterkit.Sample(head, adapters.Numbered)) > 0
}

// subsetOf returns "" for a file that is not named as the release's are. Questions need the folder as well as the
// name, since anybody may have a file called qa-train.txt.
func subsetOf(path string) string {
	stem := adapterkit.FileStem(path)
	if found := feedbackName.FindStringSubmatch(stem); found != nil {
		return "real_rbi-" + found[1] + found[2]
	}

	isInRelease := slices.Contains([]string{subset, "turk_data", "turkdata"}, adapterkit.FolderName(path))
	if found := questionsName.FindStringSubmatch(stem); found != nil && isInRelease {
		return subset + found[1]
	}
	return ""
}
