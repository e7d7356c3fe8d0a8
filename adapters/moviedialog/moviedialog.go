// Package moviedialog reads the four tasks of the Movie Dialog dataset, and ParlAI's repack of them.
//
// In all tasks a line is a turn, a tab and the reply. Task 1 has questions about films, task 2 has requests for a
// recommendation, and task 4 has threads from Reddit. A dialog of task 3 mixes the first two:
//
//	1 I liked Night Orchard, ... Can you suggest a film?<tab>The Glass Ferry
//	2 Who acted in it?<tab>Tomas Reyk, Mira Halden
//	3 I prefer Tomas Reyk. Anything else?<tab>Salt, Wind and Rope
package moviedialog

import (
	"context"
	"io"
	"iter"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// The subsets.
const (
	taskQA     = "task1_qa"
	taskRecs   = "task2_recs"
	taskQARecs = "task3_qarecs"
	taskReddit = "task4_reddit"

	allTasks = taskQA + ", " + taskRecs + ", " + taskQARecs + ", " + taskReddit
)

// The formats. The last two are those of ParlAI's repack.
const (
	formatOriginal = "movie_dialog"
	formatPipe     = "movie_dialog-pipe"     // has | between the names of an answer
	formatPipeless = "movie_dialog-pipeless" // has __PIPE__ for each | that people typed on Reddit
)

const dataset = "movie_dialog"

// New returns the adapter of the dataset "movie_dialog".
func New() adapters.Adapter {
	return adapter{}
}

type adapter struct{}

func (adapter) Describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name: dataset,
		Description: "Movie Dialog: questions, recommendations and Reddit threads about films, " +
			"built on OMDb and MovieLens",
		License: "CC BY 3.0",
		Citation: "Dodge, Gane, Zhang, Bordes, Chopra, Miller, Szlam and Weston. Evaluating Prerequisite " +
			"Qualities for Learning End-to-End Dialog Systems. arXiv:1511.06931",
		Subsets: allTasks,
		Formats: []string{formatOriginal, formatPipe, formatPipeless},
		Archives: []adapters.Archive{
			{
				File: "movie_dialog.tar.gz",
				Mirrors: []adapters.Mirror{
					{
						URL:    "http://www.thespermwhale.com/jaseweston/babi/movie_dialog_dataset.tgz",
						SHA256: "59194c0ac331e2672a68f152a86571be79bde3938bb6ace3eecba7df1a06a23f",
					},
					{
						URL:    "http://parl.ai/downloads/moviedialog/moviedialog.tar.gz",
						SHA256: "9b168d30111f13b9cc50e6a15885adae8f86bc0bb7a124d435c43fd0f7e2a9c7",
					},
				},
			},
			{
				File: "task4_reddit.tgz",
				Mirrors: []adapters.Mirror{{
					URL:    "http://cs.nyu.edu/~xiang/task4_reddit.tgz",
					SHA256: "6316a6a5c563bc3c133a4a1e611d8ca638c61582f331c500697d9090efd215bb",
				}},
			},
		},
		Counts: []adapters.Count{
			{Subset: taskQA, Split: "train", N: 96_185},
			{Subset: taskQA, Split: "validation", N: 9968},
			{Subset: taskQA, Split: "test", N: 9952},
			{Subset: taskRecs, Split: "train", N: 1_000_000},
			{Subset: taskRecs, Split: "validation", N: 10_000},
			{Subset: taskRecs, Split: "test", N: 10_000},
			{Subset: taskQARecs, Split: "train", N: 952_125},
			{Subset: taskQARecs, Split: "validation", N: 5052},
			{Subset: taskQARecs, Split: "test", N: 4915},
			{Subset: taskReddit, Split: "train", N: 945_198},
			{Subset: taskReddit, Split: "validation", N: 10_000},
			{Subset: taskReddit, Split: "test", N: 10_000},
		},
	}
}

func (adapter) Needs(m adapters.Match) []adapters.Need {
	if m.Shape != adapters.Records {
		return movies.ResourceNeeds(m)
	}

	switch m.Subset {
	case taskQA:
		return append(movies.NeedKnowledge(m.Settings, movies.KB), movies.NeedEntities())
	case taskQARecs:
		return []adapters.Need{movies.NeedEntities()}
	case taskReddit:
		return []adapters.Need{{Role: "candidates", Match: candidatesMatch(m.Split)}}
	}
	return nil
}

func (adapter) NewParser(_ context.Context, m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	parser, err := newParser(m, resources)
	if err != nil {
		return nil, err
	}
	if m.Format == formatPipeless {
		return pipelessParser{original: parser}, nil
	}
	return parser, nil
}

func (adapter) WriteSource(out io.Writer, records iter.Seq[*unified.Record]) error {
	return tsv.WriteRecords(out, records, writeDialog)
}
