package movies

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// NeedKnowledge asks for the source of knowledge that the settings name, if they name one. kbResource is the name of
// the knowledge base that goes with the file.
func NeedKnowledge(settings adapters.Settings, kbResource string) []adapters.Need {
	source := settings.Knowledge
	if source == "" {
		return nil
	}

	resource := source
	if source == KB {
		resource = kbResource
	}
	return []adapters.Need{{
		Role:  roleKnowledge,
		Match: SourceMatch(source, resource),
		Missing: fmt.Sprintf("the inputs hold no %s source for this file, so its questions get no knowledge; "+
			"--knowledge-file FILE names one", source),
	}}
}

// knowledgeIndex finds the facts about a name in one source. A fact is known by its index in triples or sentences.
type knowledgeIndex struct {
	limit     int              // the most facts for one question
	isText    bool             // the facts are sentences and not triples
	triples   []unified.Triple // the facts of a KB or IE source
	sentences []string         // the facts of a Wiki source, each after its article's title
	facts     map[string][]int // by name
	longest   map[string]int   // by a word: the length of the longest name that starts with it
}

func loadKnowledge(settings adapters.Settings, source []adapters.Resource, names *Names) (*knowledgeIndex, error) {
	k := &knowledgeIndex{limit: settings.KnowledgeLimit, facts: map[string][]int{}, longest: map[string]int{}}

	var err error
	switch settings.Knowledge {
	case KB:
		err = eachLine(source, func(line adapters.Line) { k.addFact(line, names) })
	case IE:
		k.addNames(names)
		err = eachLine(source, k.addExtraction)
	default:
		k.isText = true
		k.addNames(names)
		err = eachBlock(source, k.addArticle)
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}

// addNames makes the names of the entity list known, so that they are found in free text.
func (k *knowledgeIndex) addNames(names *Names) {
	for name := range names.set {
		k.addName(name)
	}
}

// addName makes a name known, and lists the given facts under it.
func (k *knowledgeIndex) addName(name string, facts ...int) {
	if name == "" {
		return
	}
	first := firstWord(name)
	k.longest[first] = max(k.longest[first], len(name))
	k.facts[name] = append(k.facts[name], facts...)
}

// addFact lists a line of the knowledge base under its title and under each of its objects.
func (k *knowledgeIndex) addFact(line adapters.Line, names *Names) {
	fact, ok := parseFact(line.Text)
	if !ok {
		return
	}
	for _, object := range objectsOf(fact, names) {
		k.addName(fact.Source, len(k.triples))
		if fact.Relation != plotRelation {
			k.addName(object, len(k.triples))
		}
		k.triples = append(k.triples, unified.Triple{Source: fact.Source, Relation: fact.Relation, Target: object})
	}
}

// addExtraction lists a fact under its subject alone, since the file holds each fact in both directions.
func (k *knowledgeIndex) addExtraction(line adapters.Line) {
	fact, hasTab := parseExtraction(line)
	if !hasTab {
		return
	}
	for _, name := range k.namesIn(fact.Source) {
		k.addName(name, len(k.triples))
	}
	k.addName(fact.Source, len(k.triples))
	k.triples = append(k.triples, fact)
}

// titleQualifier matches what Wikipedia adds to a title that other articles have too, such as " (1971 film)".
var titleQualifier = regexp.MustCompile(` \([^()]*film\)$`)

// addArticle lists each sentence under the article's film, and under the names that the sentence holds.
func (k *knowledgeIndex) addArticle(article adapters.Block) {
	title := article.Lines[0].Text
	film := titleQualifier.ReplaceAllString(title, "")
	for _, line := range article.Lines[1:] {
		for _, name := range k.namesIn(line.Text) {
			k.addName(name, len(k.sentences))
		}
		k.addName(film, len(k.sentences))
		k.sentences = append(k.sentences, title+": "+line.Text)
	}
}

// namesIn returns the known names that stand in a text, except those that lie within a longer one.
func (k *knowledgeIndex) namesIn(text string) []string {
	var names []string
	lastEnd := 0
	for start := 0; start < len(text); {
		word := firstWord(text[start:])

		// Try the longest name first. One that ends by lastEnd would lie within the name before it.
		for end := min(start+k.longest[word], len(text)); end > max(start, lastEnd); end-- {
			if !adapterkit.IsWordBoundary(text, end) {
				continue
			}
			if _, known := k.facts[text[start:end]]; known {
				names = append(names, text[start:end])
				lastEnd = end
				break
			}
		}
		start += len(word)
	}
	return names
}

// firstWord returns the word that starts a text, or the first character if that is not part of a word.
func firstWord(text string) string {
	end := 1
	for !adapterkit.IsWordBoundary(text, end) {
		end++
	}
	return text[:end]
}

// lookUp returns what the source says about the names in a question.
func (k *knowledgeIndex) lookUp(question string) *unified.Knowledge {
	facts := k.selectFacts(question)
	if k.isText {
		text := strings.Join(itemsAt(k.sentences, facts), "\n")
		return &unified.Knowledge{Type: "text", Text: &text}
	}
	return &unified.Knowledge{Type: "kg", Direction: "directed", Graph: itemsAt(k.triples, facts)}
}

// selectFacts returns up to the limit of facts about the names in a question. Those about the most specific name are
// taken first. They stand last in the result, because a budget of tokens drops facts from the start.
func (k *knowledgeIndex) selectFacts(question string) []int {
	names := k.namesIn(question)
	slices.SortStableFunc(names, compareSpecificity)

	var selected []int
	taken := map[int]bool{}
	for _, name := range names {
		var added []int
		for _, fact := range k.facts[name] {
			if len(taken) == k.limit {
				break
			}
			if !taken[fact] {
				taken[fact] = true
				added = append(added, fact)
			}
		}
		selected = slices.Concat(added, selected)
	}
	return selected
}

// compareSpecificity puts proper names before common words, and then longer names before shorter ones. Words such as
// "film" and "director" count as names too, since they are tags of films.
func compareSpecificity(a, b string) int {
	switch {
	case isProperName(a) == isProperName(b):
		return len(b) - len(a)
	case isProperName(a):
		return -1
	}
	return 1
}

// isProperName reports whether a name has a capital or a digit.
func isProperName(name string) bool {
	return name != strings.ToLower(name) || strings.ContainsAny(name, "0123456789")
}

// itemsAt returns the items at the given indices, in a new list that is never nil.
func itemsAt[T any](items []T, indices []int) []T {
	chosen := make([]T, len(indices))
	for i, index := range indices {
		chosen[i] = items[index]
	}
	return chosen
}
