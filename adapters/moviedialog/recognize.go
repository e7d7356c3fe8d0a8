package moviedialog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// fileName matches stems such as "task4_reddit_pipeless_cand_test". It captures the task, the mark of ParlAI's repack,
// and the mark of a list of candidates.
var fileName = regexp.MustCompile(`^(task1_qa|task2_recs|task3_qarecs|task4_reddit)(_pipeless|_pipe)?(_cand)?(?:_|$)`)

func (adapter) Verify(sha256 string) (locale string, isOwn bool) {
	return origin.Verify(dataset, sha256)
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := recognize(path, head)
	return origin.Mark(dataset, m, head), ok
}

func recognize(path string, head []byte) (adapters.Match, bool) {
	stem := strings.ReplaceAll(adapterkit.FileStem(path), "-", "_")
	if m, ok := recognizeTask(stem); ok {
		return m, true
	}

	folder := adapterkit.FolderName(path)
	switch stem {
	case "entities":
		return movies.EntitiesMatch(), folder != movies.WikiMoviesFolder
	case "movie_kb":
		return movies.KBMatch(adapters.ByName), folder != movies.DBLLFolder
	case "dictionary": // too common a name to claim in other folders
		m := adapters.Match{Resource: stem, Shape: adapters.List, Layout: adapters.Lines}
		return m, folder == movies.MovieDialogFolder
	}
	return recognizeContent(adapterkit.Sample(head, adapters.Numbered))
}

// recognizeTask recognizes the files that are named after a task.
func recognizeTask(stem string) (adapters.Match, bool) {
	found := fileName.FindStringSubmatch(stem)
	if found == nil {
		return adapters.Match{}, false
	}

	m := adapters.Match{Subset: found[1]}
	if isCandidates := found[3] != ""; isCandidates {
		m = candidatesMatch(adapterkit.FileSplit(stem))
	}

	switch found[2] {
	case "_pipe":
		m.Format = formatPipe
	case "_pipeless":
		m.Format = formatPipeless
	default:
		m.Format = formatOriginal
	}
	m.Repack = m.Format != formatOriginal
	return m, true
}

// candidatesMatch says how to read the replies that are ranked for one split of the Reddit task.
func candidatesMatch(split string) adapters.Match {
	return adapters.Match{Subset: taskReddit, Resource: taskReddit + "/candidates-" + split, Shape: adapters.List}
}

func recognizeContent(lines []adapters.Line) (adapters.Match, bool) {
	if movies.LooksLikeKB(lines) {
		return movies.KBMatch(adapters.ByContent), true
	}
	if adapterkit.Mostly(lines, looksLikeRecommendation) && looksLikeRecommendation(lines[0]) {
		hasFollowUps := slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.ID > 1 })
		m := adapters.Match{Subset: taskRecs, Certainty: adapters.ByContent}
		m.Doubt = adapters.Doubt{Dataset: "fbdialog", Difference: "takes the recommendations for plain replies"}
		if hasFollowUps {
			m.Subset = taskQARecs
		}
		return m, true
	}
	if movies.LooksLikeQuestions(lines) {
		return adapters.Match{Subset: taskQA, Certainty: adapters.Possible}, true
	}
	return adapters.Match{Subset: taskReddit, Certainty: adapters.OnRequest}, len(lines) > 0
}

// looksLikeRecommendation reports whether a line fits tasks 2 and 3. Each of their dialogs opens with a list of the
// seven or more films that the user likes.
func looksLikeRecommendation(line adapters.Line) bool {
	const minCommas = 6

	if line.Width() != 2 {
		return false
	}
	if line.ID > 1 {
		return true
	}
	request := line.Fields[0]
	return strings.Count(request, ", ") >= minCommas && strings.Contains(request, ", and ")
}
