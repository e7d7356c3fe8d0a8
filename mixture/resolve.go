package mixture

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/linearize"
)

// input is a corpus that the recipe names.
type input struct {
	*corpus.Corpus
	location string
	manifest corpus.Input
	shards   []corpus.File
}

type shard struct {
	corpus.File
	of *input
}

// source is a Source with its corpus open.
type source struct {
	*Part
	index         int
	linearizer    *linearize.Linearizer
	datasets      []corpus.Dataset
	tokens, quota int64 // of all its examples; and its due, in rows or tokens
}

// piece is a shard, as one source selects it.
type piece struct {
	shard
	source *source
	number int
	counts Part // of those that the survey drops
}

const train = "train"

func isTest(split string) bool       { return strings.HasPrefix(split, "test") }
func isValidation(split string) bool { return strings.HasPrefix(split, "val") || split == "dev" }
func isHeldOut(split string) bool    { return isTest(split) || isValidation(split) }

// resolve opens the corpora, and finds the shards to draw from and those to keep out.
func (m *mixer) resolve(ctx context.Context) (err error) {
	r := &m.recipe
	if r.Tokens > 0 || r.Tokenizer != "" {
		if m.tokenizer, err = tokens.New(r.Tokenizer); err != nil {
			return err
		}
	}
	for i := range r.Sources {
		if err := m.addSource(ctx, i); err != nil {
			return err
		}
	}
	own := slices.Clone(m.corpora)
	if r.Decontaminate == nil || *r.Decontaminate {
		m.holdDefaults(own)
	}
	r.Against = slices.Clone(r.Against)
	for i := range r.Against {
		if err := m.addHoldout(ctx, &r.Against[i], own); err != nil {
			return r.origin.blame(at("against", i), err)
		}
	}
	slices.SortFunc(m.holdouts, func(a, b shard) int { return cmp.Compare(a.SHA256, b.SHA256) })
	m.holdouts = slices.CompactFunc(m.holdouts, func(a, b shard) bool { return a.SHA256 == b.SHA256 })
	for _, s := range m.holdouts {
		m.total += s.Bytes
	}
	return nil
}

func (m *mixer) open(ctx context.Context, name string) (_ *input, err error) {
	c := &input{location: m.recipe.locate(name)}
	if i := slices.IndexFunc(m.corpora, func(known *input) bool { return known.location == c.location }); i >= 0 {
		return m.corpora[i], nil
	}
	if c.Corpus, err = corpus.Open(ctx, c.location); err != nil {
		return nil, err
	}
	if c.shards, err = c.Shards(corpus.Selection{}); err != nil {
		return nil, err
	}
	text, err := store.ReadFile(ctx, store.Any(), store.Join(c.location, "manifest.json"))
	c.manifest = corpus.Input{Name: path.Join(portable(name), "manifest.json"), Bytes: int64(len(text)), SHA256: fmt.Sprintf("%x", sha256.Sum256(text))}
	m.corpora = append(m.corpora, c)
	return c, err
}

func (m *mixer) addSource(ctx context.Context, i int) error {
	given := &m.recipe.Sources[i]
	c, err := m.open(ctx, given.Corpus)
	if err != nil {
		return m.recipe.origin.blame(at("sources", i, "corpus"), err)
	}
	selected := corpus.Selection{Patterns: given.Select, Splits: given.Splits}
	if len(selected.Splits) == 0 {
		selected.Splits = []string{train}
	}
	shards, err := c.Shards(selected)
	if err != nil {
		return m.recipe.origin.blame(at("sources", i), err)
	}
	s := &source{Part: &Part{Name: given.name()}, index: i}
	options := linearize.Options{Tasks: given.Tasks}
	if m.recipe.MaxTokens > 0 {
		options.MaxTokens, options.Tokenizer = m.recipe.MaxTokens, m.recipe.Tokenizer
	}
	if s.linearizer, err = linearize.New(options); err != nil {
		return err
	}
	for _, f := range shards {
		m.pieces, m.total = append(m.pieces, &piece{shard: shard{f, c}, source: s, number: len(m.pieces)}), m.total+f.Bytes
	}
	var licenses []string
	for _, d := range c.Manifest.Datasets {
		if slices.ContainsFunc(shards, func(f corpus.File) bool { return f.Dataset == d.Name }) {
			s.datasets, licenses = append(s.datasets, d), append(licenses, d.License)
		}
	}
	s.License = strings.Join(slices.Compact(slices.Sorted(slices.Values(licenses))), "; ")
	if at := slices.IndexFunc(shards, func(f corpus.File) bool { return isHeldOut(f.Split) }); at >= 0 {
		m.plan.warn("%s draws from the held-out split %s, which is taken as it is", s.Name, shards[at].Split)
	}
	m.sources = append(m.sources, s)
	return nil
}

// holdDefaults keeps out every test split, and the selected subsets' validation splits. Not every
// validation split: bAbI's en-valid ones are cut from en's train split.
func (m *mixer) holdDefaults(corpora []*input) {
	selected := map[[2]string]bool{}
	for _, p := range m.pieces {
		selected[[2]string{p.Dataset, p.Subset}] = true
	}
	for _, c := range corpora {
		for _, f := range c.shards {
			if isTest(f.Split) || isValidation(f.Split) && selected[[2]string{f.Dataset, f.Subset}] {
				m.holdouts = append(m.holdouts, shard{f, c})
			}
		}
	}
	if m.holdouts == nil && len(m.recipe.Against) == 0 {
		m.plan.warn("the corpora have no test or validation split to decontaminate against; name one with against")
	}
}

// addHoldout adds an entry of against, and leaves it in its long form.
func (m *mixer) addHoldout(ctx context.Context, h *Holdout, corpora []*input) error {
	var all []shard
	list := func(corpora ...*input) {
		all = nil
		for _, c := range corpora {
			for _, f := range c.shards {
				all = append(all, shard{f, c})
			}
		}
	}
	word := h.word
	if list(corpora...); slices.ContainsFunc(all, func(s shard) bool { return s.Split == word }) {
		*h = Holdout{Splits: []string{word}}
	} else if word != "" {
		*h = Holdout{Corpus: word}
	}
	if h.Corpus != "" {
		c, err := m.open(ctx, h.Corpus)
		if err != nil && word != "" {
			return fmt.Errorf("%q is no split of the sources' corpora, and %w", word, err)
		} else if err != nil {
			return err
		}
		list(c)
	}
	filter, before := selection.Filter{Patterns: h.Select, Splits: h.Splits}, len(m.holdouts)
	var keys []selection.Key
	for _, s := range all {
		key := selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
		if keys = append(keys, key); filter.Takes(key) && (len(h.Splits) > 0 || s.Split != train) {
			m.holdouts = append(m.holdouts, s)
		}
	}
	if err := filter.Check(keys); err != nil || len(m.holdouts) > before {
		return err
	}
	return fault.Usagef("there is only a train split; to keep that out, write {corpus: ..., split: train}")
}
