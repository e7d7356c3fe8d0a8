// Package moviedialog reads the four tasks of the Movie Dialog dataset, and ParlAI's repack of them.
package moviedialog

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/data/scan"
)

const (
	taskQA     = "task1_qa"
	taskRecs   = "task2_recs"
	taskQARecs = "task3_qarecs"
	taskReddit = "task4_reddit"

	formatOriginal = "movie_dialog"
	formatPipe     = "movie_dialog-pipe"     // ParlAI's: | between answers
	formatPipeless = "movie_dialog-pipeless" // ParlAI's: Reddit's own | is written __PIPE__
)

// New returns the adapter of the dataset "movie_dialog".
func New() adapters.Adapter { return adapter{} }

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	d := adapters.Descriptor{
		Name:        "movie_dialog",
		Description: "Movie Dialog: questions, recommendations and Reddit threads about films, built on OMDb and MovieLens",
		License:     "CC BY 3.0",
		Citation: "Dodge, Gane, Zhang, Bordes, Chopra, Miller, Szlam and Weston. Evaluating Prerequisite " +
			"Qualities for Learning End-to-End Dialog Systems. arXiv:1511.06931",
		Subsets: strings.Join([]string{taskQA, taskRecs, taskQARecs, taskReddit}, ", "),
		Formats: []string{formatOriginal, formatPipe, formatPipeless},
		Archives: []adapters.Archive{
			{File: "movie_dialog.tar.gz", Mirrors: []adapters.Mirror{
				{URL: "http://www.thespermwhale.com/jaseweston/babi/movie_dialog_dataset.tgz", SHA256: "59194c0ac331e2672a68f152a86571be79bde3938bb6ace3eecba7df1a06a23f"},
				{URL: "http://parl.ai/downloads/moviedialog/moviedialog.tar.gz", SHA256: "9b168d30111f13b9cc50e6a15885adae8f86bc0bb7a124d435c43fd0f7e2a9c7"},
			}},
			{File: "task4_reddit.tgz", Mirrors: []adapters.Mirror{
				{URL: "http://cs.nyu.edu/~xiang/task4_reddit.tgz", SHA256: "6316a6a5c563bc3c133a4a1e611d8ca638c61582f331c500697d9090efd215bb"},
			}},
		},
	}
	count := func(subset string, train, validation, test int) {
		d.Counts = append(d.Counts, adapters.Count{Subset: subset, Split: "train", N: train},
			adapters.Count{Subset: subset, Split: "validation", N: validation}, adapters.Count{Subset: subset, Split: "test", N: test})
	}
	count(taskQA, 96_185, 9968, 9952)
	count(taskRecs, 1_000_000, 10_000, 10_000)
	count(taskQARecs, 952_125, 5052, 4915)
	count(taskReddit, 945_198, 10_000, 10_000)
	return d
}

var fileName = regexp.MustCompile(`^(task1_qa|task2_recs|task3_qarecs|task4_reddit)(_pipeless|_pipe)?(_cand)?(?:_|$)`)

func candidates(split string) adapters.Match {
	return adapters.Match{Subset: taskReddit, Resource: taskReddit + "/candidates-" + split, Shape: adapters.List}
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	stem := strings.ReplaceAll(filename.Stem(path), "-", "_")
	if name := fileName.FindStringSubmatch(stem); name != nil {
		m := adapters.Match{Subset: name[1]}
		if name[3] != "" {
			m = candidates(filename.Split(stem))
		}
		m.Format, m.Repack = formatOriginal+strings.ReplaceAll(name[2], "_", "-"), name[2] != ""
		return m, true
	}
	switch folder := filename.Folder(path); stem {
	case "entities":
		return movies.Entities(), folder != "knowledge_source"
	case "movie_kb":
		return movies.Source(movies.KB, movies.KB), folder != "movieqa-dbll"
	case "dictionary": // too common a name to claim elsewhere
		return adapters.Match{Resource: stem, Shape: adapters.List, Layout: adapters.Lines}, folder == "movie_dialog_dataset"
	}
	return recognizeContent(scan.Sample(head, adapters.Numbered))
}

func recognizeContent(lines []adapters.Line) (adapters.Match, bool) {
	// Tasks 2 and 3 open every dialog with a list of the films that the user likes.
	const likes = 6
	listsFilms := func(line adapters.Line) bool {
		text := line.Fields[0]
		return line.Width() == 2 && (line.ID > 1 || strings.Count(text, ", ") >= likes && strings.Contains(text, ", and "))
	}
	switch {
	case movies.LooksLikeKB(lines):
		m := movies.Source(movies.KB, movies.KB)
		m.Certainty = adapters.ByContent
		return m, true
	case !scan.Mostly(lines, listsFilms) || !listsFilms(lines[0]):
		if movies.LooksLikeQuestions(lines) {
			return adapters.Match{Subset: taskQA, Certainty: adapters.Possible}, true
		}
		return adapters.Match{Subset: taskReddit, Certainty: adapters.OnRequest}, len(lines) > 0
	case slices.ContainsFunc(lines, func(line adapters.Line) bool { return line.ID > 1 }):
		return adapters.Match{Subset: taskQARecs, Certainty: adapters.ByContent}, true
	}
	return adapters.Match{Subset: taskRecs, Certainty: adapters.ByContent}, true
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	switch {
	case m.Shape != adapters.Records:
		return movies.ResourceNeeds(m)
	case m.Subset == taskQA:
		return append(movies.NeedKnowledge(m.Settings, movies.KB), movies.NeedEntities())
	case m.Subset == taskReddit:
		return []adapters.Need{{Role: "candidates", Match: candidates(m.Split)}}
	case m.Subset == taskQARecs:
		return []adapters.Need{movies.NeedEntities()}
	}
	return nil
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	parser, err := newParser(m, resources)
	if m.Format == formatPipeless {
		parser = withPipes(parser)
	}
	return parser, err
}
