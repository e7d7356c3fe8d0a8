package mixture

import (
	"context"
	"fmt"
	"slices"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/selection"
)

const trainSplit = "train"

func isTest(split string) bool { return filename.SplitKind(split) == filename.Test }

func isValidation(split string) bool { return filename.SplitKind(split) == filename.Validation }

func isHeldOut(split string) bool { return isTest(split) || isValidation(split) }

// addHoldouts sets m.heldOutShards, once the sources have been added. It puts the recipe's holdouts in the long
// form, which the manifest shows.
func (m *mixer) addHoldouts(ctx context.Context) error {
	// Only the sources' corpora are open so far. A holdout may open others.
	var ownShards []shard
	for _, c := range m.corpora {
		ownShards = append(ownShards, c.shards...)
	}

	r := &m.recipe
	if r.Decontaminate == nil || *r.Decontaminate {
		m.heldOutShards = m.defaultHoldouts(ownShards)
		if len(m.heldOutShards) == 0 && len(r.Against) == 0 {
			m.plan.warn("the corpora have no test or validation split to decontaminate against; name one with against")
		}
	}

	r.Against = slices.Clone(r.Against) // The caller's recipe must not change.
	for i, given := range r.Against {
		long, err := m.longForm(ctx, given, ownShards)
		if err != nil {
			return r.origin.blame(holdoutPath(i), err)
		}
		shards, err := m.selectHoldout(ctx, long, ownShards)
		if err != nil {
			return r.origin.blame(holdoutPath(i), err)
		}
		r.Against[i] = long
		m.heldOutShards = append(m.heldOutShards, shards...)
	}

	// A shard that is held out twice, or that two corpora have, needs reading only once.
	isListed := map[string]bool{}
	m.heldOutShards = slices.DeleteFunc(m.heldOutShards, func(s shard) bool {
		wasListed := isListed[s.SHA256]
		isListed[s.SHA256] = true
		return wasListed
	})
	return nil
}

// defaultHoldouts returns the shards of every test split, and of the validation splits of the subsets that a source
// selects. Other validation splits may be train data: bAbI cuts those of en-valid from the train splits of en.
func (m *mixer) defaultHoldouts(ownShards []shard) []shard {
	type subset struct{ dataset, name string }
	selected := map[subset]bool{}
	for _, s := range m.sourceShards {
		selected[subset{dataset: s.Dataset, name: s.Subset}] = true
	}

	var heldOut []shard
	for _, s := range ownShards {
		isSelectedValidation := isValidation(s.Split) && selected[subset{dataset: s.Dataset, name: s.Subset}]
		if isTest(s.Split) || isSelectedValidation {
			heldOut = append(heldOut, s)
		}
	}
	return heldOut
}

// longForm returns a holdout in the long form. A short form names a split if the sources' corpora have one of that
// name, and otherwise a corpus.
func (m *mixer) longForm(ctx context.Context, h Holdout, ownShards []shard) (Holdout, error) {
	if !h.isShort() {
		return h, nil
	}
	name := h.shortForm
	if slices.ContainsFunc(ownShards, func(s shard) bool { return s.Split == name }) {
		return Holdout{Splits: []string{name}}, nil
	}
	if _, err := m.open(ctx, name); err != nil {
		return Holdout{}, fmt.Errorf("%q is no split of the sources' corpora, and %w", name, err)
	}
	return Holdout{Corpus: name}, nil
}

// selectHoldout returns the shards that a holdout in the long form selects. Without a corpus it selects from those
// of the sources, and without splits it takes all but train.
func (m *mixer) selectHoldout(ctx context.Context, h Holdout, ownShards []shard) ([]shard, error) {
	available := ownShards
	if h.Corpus != "" {
		c, err := m.open(ctx, h.Corpus)
		if err != nil {
			return nil, err
		}
		available = c.shards
	}

	filter := selection.Filter{Patterns: h.Select, Splits: h.Splits}
	var keys []selection.Key
	var selected []shard
	for _, s := range available {
		keys = append(keys, s.key())
		isUnnamedTrain := len(h.Splits) == 0 && s.Split == trainSplit
		if filter.Takes(s.key()) && !isUnnamedTrain {
			selected = append(selected, s)
		}
	}

	if err := filter.Check(keys); err != nil {
		return nil, err
	}
	if len(selected) == 0 {
		return nil, fault.Usagef("there is only a train split; to keep that out, write {corpus: ..., split: train}")
	}
	return selected, nil
}
