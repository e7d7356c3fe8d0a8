// Package teach is the human-in-the-loop simulator. A teacher asks a corpus's questions, checks a learner's replies,
// and gives feedback as in the ten tasks of Dialog-based Language Learning (DBLL).
package teach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/pipeline"
)

const (
	// gameName marks the saved files of this simulation.
	gameName = "teach"
	// datasetName is the dataset of the episodes.
	datasetName = "hitl"
)

// The teacher and the learner each draw from their own random stream of the seed.
const (
	teacherStream = 1
	learnerStream = 2
)

// Options are the choices for Run.
type Options struct {
	// Feedback is one of Feedbacks. If it is "", that of the loaded file is used.
	Feedback string
	// Learner is "policy:P", "memory" or "exec:COMMAND". If it is "", that of the loaded file is used.
	Learner   string
	Selection corpus.Selection
	// Passes is how many times the selected records are taught.
	Passes int
	Seed   uint64
	// Save, if set, names the file to write the feedback and the learner to at the end.
	Save string
	// Load, if set, names a saved file to go on from.
	Load     string
	Workers  int
	WorkDir  string
	Programs world.Programs
	// Progress, if set, gets the number of records taught, over all passes.
	Progress func(done, total int64)
}

// Run teaches the selected records of the corpus at location, and writes the episodes to out as a corpus. If the
// learner fails, Run writes the episodes that were finished, and returns their report with the error.
func Run(ctx context.Context, location, out string, o Options) (*Report, pipeline.Summary, error) {
	s, err := newSimulation(ctx, location, o)
	if err != nil {
		return nil, pipeline.Summary{}, err
	}
	output := world.Output{Folder: out, WorkDir: o.WorkDir, Workers: o.Workers, Save: o.Save}
	journal, err := world.NewJournal(ctx, output, location, o.Load)
	if err != nil {
		return nil, pipeline.Summary{}, errors.Join(err, world.Dismiss(s.teacher.learner))
	}

	playErr := s.play(ctx, journal)
	summary, err := journal.Finish(ctx, s.describe(), playErr)
	if err != nil {
		return s.report, summary, err
	}
	return s.report, summary, world.Save(ctx, o.Save, gameName, s.state)
}

// simulation is one call of Run.
type simulation struct {
	options Options
	state   *state
	corpus  *corpus.Corpus
	shards  []corpus.File // in the order of teaching
	teacher *teacher
	report  *Report
}

// newSimulation opens the corpus and starts the learner.
func newSimulation(ctx context.Context, location string, o Options) (*simulation, error) {
	state, err := loadState(ctx, o)
	if err != nil {
		return nil, err
	}
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	shards, err := c.Shards(o.Selection)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(shards, func(a, b corpus.File) int {
		return cmp.Compare(splitRank(a.Split), splitRank(b.Split))
	})

	report := new(Report)
	t, err := newTeacher(state.Feedback, o.Seed, report)
	if err != nil {
		return nil, err
	}
	t.learner, err = newLearner(ctx, o, state, &t.gold)
	if err != nil {
		return nil, err
	}
	return &simulation{options: o, state: state, corpus: c, shards: shards, teacher: t, report: report}, nil
}

// splitRank orders the splits so that a learner is trained before it is tested.
func splitRank(split string) int {
	switch split {
	case "train":
		return 0
	case "validation":
		return 1
	default:
		return 2
	}
}

// play teaches all passes, and dismisses the learner.
func (s *simulation) play(ctx context.Context, journal *world.Journal) error {
	for pass := range s.options.Passes {
		if err := s.playPass(ctx, journal, pass); err != nil {
			_ = world.Dismiss(s.teacher.learner) // an error here would only follow from the first
			return err
		}
	}
	if err := world.Dismiss(s.teacher.learner); err != nil {
		return err
	}
	if s.report.All.Total == 0 {
		return fault.Usagef("the selected records have no questions with gold answers")
	}
	return nil
}

// playPass teaches each record once. Passes are numbered from 0.
func (s *simulation) playPass(ctx context.Context, journal *world.Journal, pass int) error {
	var records int64
	for _, shard := range s.shards {
		records += shard.Rows
	}

	var done int64
	for source, err := range s.corpus.Read(ctx, s.shards...) {
		if err != nil {
			return err
		}
		episode, outcomes, err := s.teacher.teach(source)
		if err != nil {
			return err
		}
		if len(outcomes) > 0 {
			if err := journal.Add(episode); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}

		tenth := int(done * tenths / records)
		for _, right := range outcomes {
			s.report.add(source, pass, tenth, right)
		}
		done++
		if s.options.Progress != nil {
			s.options.Progress(int64(pass)*records+done, int64(s.options.Passes)*records)
		}
	}
	return nil
}

// describe returns the description of the episodes. They keep the licences and citations of the datasets that their
// questions come from.
func (s *simulation) describe() adapters.Descriptor {
	var names, licenses, citations []string
	for _, dataset := range s.corpus.Manifest.Datasets {
		isTaught := slices.ContainsFunc(s.shards, func(f corpus.File) bool { return f.Dataset == dataset.Name })
		if !isTaught {
			continue
		}
		names = append(names, dataset.Name)
		licenses = append(licenses, dataset.License)
		if dataset.Citation != "" {
			citations = append(citations, dataset.Citation)
		}
	}
	slices.Sort(licenses)

	learner := s.state.Learner
	if world.IsProgram(learner) {
		learner = world.ProgramName
	}
	description := fmt.Sprintf(
		"Simulated lessons on the questions of %s, with feedback %s, learner %s, passes %d and seed %d. "+
			"No person took part.",
		strings.Join(names, ", "), s.state.Feedback, learner, s.options.Passes, s.options.Seed)

	return adapters.Descriptor{
		Name:        datasetName,
		License:     strings.Join(slices.Compact(licenses), "; "),
		Citation:    strings.Join(citations, "; "),
		Description: description,
	}
}
