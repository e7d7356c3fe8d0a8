package wikimovies

import (
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/movies"
	"github.com/babizoo/babizoo/adapters/internal/origin"
)

// The release has both hyphens and underscores in its names, so these match stems whose hyphens were made underscores.
// Each captures the subset first.
var (
	// questionsName also captures the category of a stem such as "full_qa_movie_to_actor_dev".
	questionsName = regexp.MustCompile(`^(wiki_entities|full)_qa(?:_([a-z]+_to_[a-z]+))?(?:_|$)`)
	kbName        = regexp.MustCompile(`^(wiki_entities|full)_kb$`)
	// syntheticName matches articles that were generated from the knowledge base, and also captures their settings.
	syntheticName = regexp.MustCompile(`^movie_statements_entities=(wiki_entities|full)_(.+)$`)
)

func (adapter) Verify(sha256 string) (locale string, isOwn bool) {
	return origin.Verify(dataset, sha256)
}

func (adapter) Recognize(path string, head []byte) (adapters.Match, bool) {
	m, ok := recognize(path, head)
	return origin.Mark(dataset, m, head), ok
}

func recognize(path string, head []byte) (adapters.Match, bool) {
	if m, ok := recognizeName(path); ok {
		return m, true
	}

	lines := adapterkit.Sample(head, adapters.Numbered)
	switch {
	case slices.ContainsFunc(lines, isReversedExtraction):
		m := movies.SourceMatch(movies.IE, movies.IE)
		m.Certainty = adapters.ByContent
		return m, true
	case movies.LooksLikeKB(lines):
		return movies.KBMatch(adapters.ByContent), true
	case movies.LooksLikeQuestions(lines):
		return adapters.Match{Certainty: adapters.Possible}, true
	}
	return adapters.Match{Certainty: adapters.OnRequest}, len(lines) > 0
}

// isReversedExtraction finds the mark of the IE source, which repeats each fact backwards with REV_ before the verb.
func isReversedExtraction(line adapters.Line) bool {
	return line.Width() == 2 && strings.Contains(line.Fields[0], " REV_")
}

func recognizeName(path string) (adapters.Match, bool) {
	stem := strings.ReplaceAll(adapterkit.FileStem(path), "-", "_")
	if found := questionsName.FindStringSubmatch(stem); found != nil {
		m := adapters.Match{Subset: found[1]}
		if category := found[2]; category != "" {
			m.Shape = adapters.List
			m.Resource = categoryResource(m.Subset, adapterkit.FileSplit(stem), category)
		}
		return m, true
	}
	if found := kbName.FindStringSubmatch(stem); found != nil {
		m := movies.SourceMatch(movies.KB, kbResource(found[1]))
		m.Subset = found[1]
		return m, true
	}
	if found := syntheticName.FindStringSubmatch(stem); found != nil {
		// Readers of Parquet take key=value in a path for a partition column.
		settings := adapterkit.SafeName(strings.ReplaceAll(found[2], "=", "-"))
		m := movies.SourceMatch(movies.Wiki, found[1]+"/synthetic/"+settings)
		m.Subset = found[1]
		return m, true
	}

	switch stem {
	case "entities":
		return movies.EntitiesMatch(), adapterkit.FolderName(path) != movies.MovieDialogFolder
	case "wiki":
		return movies.SourceMatch(movies.Wiki, movies.Wiki), true
	case "wiki_ie":
		return movies.SourceMatch(movies.IE, movies.IE), true
	case "wiki_urls":
		return adapters.Match{Resource: stem, Shape: adapters.List, Layout: adapters.Lines}, true
	}
	return adapters.Match{}, false
}

// kbResource returns the name of a subset's knowledge base.
func kbResource(subset string) string {
	return subset + "/kb"
}
