// Package teach is the human-in-the-loop simulator: a teacher asks a corpus's questions, judges a learner's
// replies, and gives feedback as in the ten tasks of Dialog-based Language Learning.
package teach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/simulate/world"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
)

// Options are the choices for Run. Feedback and Learner may come from the file to load.
type Options struct {
	Feedback, Learner string
	Selection         corpus.Selection
	Passes            int
	Seed              uint64
	Save, Load        string
	Workers           int
	Programs          world.Programs
	Progress          func(done, total int64)
}

// state is what is saved.
type state struct {
	Feedback string  `json:"feedback"`
	Learner  string  `json:"learner"`
	Memory   *memory `json:"memory,omitzero"`
}

const game = "teach"

// Run plays the selected records of the corpus at location, and writes the episodes to out. If the learner
// fails, it writes those that were finished, and returns their report with the error.
func Run(ctx context.Context, location, out string, o Options) (*Report, pipeline.Summary, error) {
	var none pipeline.Summary
	s, err := o.settle(ctx)
	if err != nil {
		return nil, none, err
	}
	c, err := corpus.Open(ctx, location)
	if err != nil {
		return nil, none, err
	}
	shards, err := c.Shards(o.Selection)
	if err != nil {
		return nil, none, err
	}
	// A learner that learns should meet train first.
	slices.SortStableFunc(shards, func(a, b corpus.File) int { return cmp.Compare(splitOrder(a), splitOrder(b)) })
	t := &teacher{feedback: s.Feedback, random: rand.New(rand.NewPCG(o.Seed, 1)), report: new(Report)}
	if t.linearizer, err = linearize.New(linearize.Options{Tasks: dialog.ReplyTasks()}); err != nil {
		return nil, none, err
	}
	if t.learner, err = o.newLearner(ctx, s, t); err != nil {
		return nil, none, err
	}
	journal, err := world.NewJournal(ctx, out, location, o.Load)
	if err != nil {
		return nil, none, errors.Join(err, world.Dismiss(t.learner))
	}
	err = o.play(ctx, t, c, shards, journal)
	if err = cmp.Or(err, world.Dismiss(t.learner)); err == nil && t.report.All.Total == 0 {
		err = fault.Usagef("the selected records have no questions with gold answers")
	}
	summary, err := journal.Finish(ctx, o.describe(s, c, shards), o.Workers, err)
	if err == nil {
		err = world.Save(ctx, o.Save, game, s)
	}
	return t.report, summary, err
}

func splitOrder(f corpus.File) int {
	return -slices.Index([]string{"validation", "train"}, f.Split)
}

func (o *Options) settle(ctx context.Context) (*state, error) {
	s := new(state)
	if err := world.Load(ctx, o.Load, game, s); err != nil {
		return nil, err
	}
	switch {
	case o.Load != "" && (o.Learner != "" && o.Learner != s.Learner || world.IsProgram(s.Learner)):
		return nil, fault.Usagef("%s holds the learner %.40q; leave --learner out", o.Load, s.Learner)
	case o.Passes < 1 || o.Workers < 0:
		return nil, fault.Usagef("--passes and --workers take a number from 1")
	case o.Save != "" && world.IsProgram(o.Learner):
		return nil, fault.Usagef("--save keeps only a built-in learner")
	}
	s.Feedback, s.Learner = cmp.Or(o.Feedback, s.Feedback), cmp.Or(o.Learner, s.Learner)
	if !slices.Contains(Feedbacks(), s.Feedback) || s.Learner == "" {
		return nil, fault.Usagef("name the --feedback, from rl1 to rl10, and the --learner: policy:P, memory or exec:COMMAND")
	}
	return s, nil
}

func (o *Options) play(ctx context.Context, t *teacher, c *corpus.Corpus, shards []corpus.File, journal *world.Journal) error {
	var records int64
	for _, f := range shards {
		records += f.Rows
	}
	for pass := range o.Passes {
		done := int64(0)
		for source, err := range c.Read(ctx, shards...) {
			if err != nil {
				return err
			}
			episode, verdicts, err := t.teach(source)
			if err == nil && len(verdicts) > 0 {
				err = journal.Add(episode)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			t.report.add(source, pass, int(done*stretches/records), verdicts)
			if done++; o.Progress != nil {
				o.Progress(int64(pass)*records+done, int64(o.Passes)*records)
			}
		}
	}
	return nil
}

// describe credits the datasets that the questions come from. It names no command, which may hold a path.
func (o *Options) describe(s *state, c *corpus.Corpus, shards []corpus.File) adapters.Descriptor {
	learner := s.Learner
	if world.IsProgram(learner) {
		learner = "exec"
	}
	var names, licenses, citations []string
	for _, d := range c.Manifest.Datasets {
		if slices.ContainsFunc(shards, func(f corpus.File) bool { return f.Dataset == d.Name }) {
			names, licenses, citations = append(names, d.Name), append(licenses, d.License), append(citations, d.Citation)
		}
	}
	return adapters.Descriptor{
		Name: dataset, License: strings.Join(slices.Compact(slices.Sorted(slices.Values(licenses))), "; "),
		Citation: strings.Join(slices.DeleteFunc(citations, func(citation string) bool { return citation == "" }), "; "),
		Description: fmt.Sprintf("Simulated lessons on the questions of %s, with feedback %s, learner %s, passes %d and seed %d. No person took part.",
			strings.Join(names, ", "), s.Feedback, learner, o.Passes, o.Seed),
	}
}
