package mixture

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/linearize"
)

// source is a Source of the recipe whose corpus is open.
type source struct {
	// Part is its entry in the plan, which the steps of planning fill in.
	Part
	// index is its place in the recipe's sources.
	index int
	// options are those of its linearizer.
	options    linearize.Options
	linearizer *linearize.Linearizer
	datasets   []corpus.Dataset

	// available sums up the examples that are left after dropping, and taken the rows of the train split.
	available      rowCounts
	taken          rowCounts
	validationRows []candidate
	// size is how much it has left after dropping, and quota how much it is to give. Both are in the unit of
	// Recipe.amount.
	size  int64
	quota int64
	// firstEpoch is the first that has to be shuffled.
	firstEpoch int64
}

// sourceShard is a shard that a source selects. A shard that two sources select is two of these.
type sourceShard struct {
	shard
	source *source
	// index is its place in mixer.sourceShards.
	index int
	// part is its place in the index of the sources, if there is one.
	part int
	// cached has all its rows, packed, unless it is lost. It is nil in a dry run.
	cached *spill.Sequence
}

// addSource opens the corpus of one of the recipe's sources, and selects its shards.
func (m *mixer) addSource(ctx context.Context, index int) error {
	given := &m.recipe.Sources[index]
	c, err := m.open(ctx, given.Corpus)
	if err != nil {
		return m.recipe.origin.blame(sourcePath(index).With("corpus"), err)
	}

	selected := corpus.Selection{Patterns: given.Select, Splits: given.Splits}
	if len(selected.Splits) == 0 {
		selected.Splits = []string{trainSplit}
	}
	files, err := c.Shards(selected)
	if err != nil {
		return m.recipe.origin.blame(sourcePath(index), err)
	}

	options := m.recipe.linearizerOptions(given)
	options.Template, err = m.readTemplate(ctx, given)
	if err != nil {
		return m.recipe.origin.blame(sourcePath(index).With("template"), err)
	}
	linearizer, err := linearize.New(options)
	if err != nil {
		return m.recipe.origin.blame(sourcePath(index).With("template"), err)
	}
	datasets := datasetsOf(c, files)
	s := &source{
		Part:       Part{Name: given.name(), License: joinLicenses(datasets)},
		index:      index,
		options:    options,
		linearizer: linearizer,
		datasets:   datasets,
	}
	m.sources = append(m.sources, s)

	for _, file := range files {
		added := &sourceShard{shard: shard{File: file, corpus: c}, source: s, index: len(m.sourceShards)}
		m.sourceShards = append(m.sourceShards, added)
	}
	if i := slices.IndexFunc(files, func(f corpus.File) bool { return isHeldOut(f.Split) }); i >= 0 {
		m.plan.warn("%s draws from the held-out split %s, which is taken as it is", s.Name, files[i].Split)
	}
	return nil
}

// linearizerOptions returns the options for a source's rows, but for its template.
func (r *Recipe) linearizerOptions(s *Source) linearize.Options {
	options := linearize.Options{
		Tasks:            s.Tasks,
		System:           s.System,
		PromptCompletion: r.PromptCompletion,
		Instruction:      r.Instruction,
		NoTags:           r.Tags != nil && !*r.Tags,
		DropUnsupported:  r.Unsupported == "drop",
	}
	if r.MaxTokens > 0 {
		options.MaxTokens = r.MaxTokens
		options.Tokenizer, options.ChatTemplate = r.locateTokenizer()
	}
	return options
}

// readTemplate returns the text of a source's template, which may be none.
func (m *mixer) readTemplate(ctx context.Context, s *Source) (string, error) {
	if !s.hasTemplateFile() {
		return s.Template, nil
	}
	text, err := input.ReadTemplate(ctx, m.recipe.locate(s.Template))
	if err != nil {
		return "", err
	}
	m.addFile(s.Template, int64(len(text)), fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
	return text, nil
}

// forgetCounts takes the source back to before a survey.
func (s *source) forgetCounts() {
	s.Part = Part{Name: s.Name, License: s.License}
	s.available = rowCounts{}
}

// datasetsOf returns the datasets that some of a corpus's files belong to.
func datasetsOf(c *openCorpus, files []corpus.File) []corpus.Dataset {
	var datasets []corpus.Dataset
	for _, d := range c.Manifest.Datasets {
		if slices.ContainsFunc(files, func(f corpus.File) bool { return f.Dataset == d.Name }) {
			datasets = append(datasets, d)
		}
	}
	return datasets
}

// joinLicenses names each of the datasets' licences once.
func joinLicenses(datasets []corpus.Dataset) string {
	var licenses []string
	for _, d := range datasets {
		licenses = append(licenses, d.License)
	}
	slices.Sort(licenses)
	return strings.Join(slices.Compact(licenses), "; ")
}
