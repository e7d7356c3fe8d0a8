package movies

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/unified"
)

// NeedKnowledge asks for the source that the settings name, if they name one. kb is the name of the
// knowledge base that goes with the file.
func NeedKnowledge(settings adapters.Settings, kb string) []adapters.Need {
	name := settings.Knowledge
	switch name {
	case "":
		return nil
	case KB:
		name = kb
	}
	return []adapters.Need{{
		Role: roleKnowledge, Match: Source(settings.Knowledge, name),
		Missing: fmt.Sprintf("the inputs hold no %s source for this file, so its questions get no knowledge; "+
			"--knowledge-file FILE names one", settings.Knowledge),
	}}
}

// Knowledge is a source, indexed by the names that each of its facts is about.
type Knowledge struct {
	limit     int
	triples   []unified.Triple // the facts of a KB or IE source
	sentences []string         // the facts of a Wiki source, each after its article's title
	isText    bool
	about     map[string][]int
	longest   map[string]int // for each word that starts a name, the size of the longest such name
}

// LoadKnowledge indexes the source that NeedKnowledge asked for. It returns nil if there is none.
func LoadKnowledge(settings adapters.Settings, resources adapters.Resources, names *Names) (k *Knowledge, err error) {
	source := resources[roleKnowledge]
	if source == nil {
		return k, nil
	}
	k = &Knowledge{limit: settings.KnowledgeLimit, about: map[string][]int{}, longest: map[string]int{}}
	if settings.Knowledge == KB {
		return k, eachLine(source, func(line adapters.Line) { k.addFact(line, names) })
	}
	for name := range names.set { // free text is searched for the names of the entity list
		k.index(name)
	}
	if settings.Knowledge == IE {
		return k, eachLine(source, k.addExtraction)
	}
	k.isText = true
	return k, eachBlock(source, k.addArticle)
}

func firstWord(text string) string {
	end := 1
	for !words.Boundary(text, end) {
		end++
	}
	return text[:end]
}

// index makes a name known, and notes facts about it.
func (k *Knowledge) index(name string, facts ...int) {
	if name != "" {
		first := firstWord(name)
		k.longest[first] = max(k.longest[first], len(name))
		k.about[name] = append(k.about[name], facts...)
	}
}

func (k *Knowledge) addFact(line adapters.Line, names *Names) {
	fact, ok := readFact(line.Text)
	if !ok {
		return
	}
	for _, fact.Target = range names.objects(fact) {
		k.index(fact.Source, len(k.triples))
		if fact.Relation != plot {
			k.index(fact.Target, len(k.triples))
		}
		k.triples = append(k.triples, fact)
	}
}

// addExtraction indexes a fact by its subject alone: the file holds each fact in both directions.
func (k *Knowledge) addExtraction(line adapters.Line) {
	if fact, ok := readExtraction(line); ok {
		for _, name := range append(k.mentions(fact.Source), fact.Source) {
			k.index(name, len(k.triples))
		}
		k.triples = append(k.triples, fact)
	}
}

// qualifier is what Wikipedia adds to a title that other articles have too, such as " (1971 film)".
var qualifier = regexp.MustCompile(` \([^()]*film\)$`)

func (k *Knowledge) addArticle(b adapters.Block) {
	title := b.Lines[0].Text
	movie := qualifier.ReplaceAllString(title, "")
	for _, line := range b.Lines[1:] {
		for _, name := range append(k.mentions(line.Text), movie) {
			k.index(name, len(k.sentences))
		}
		k.sentences = append(k.sentences, title+": "+line.Text)
	}
}

// mentions returns the known names in text, except those that lie within a longer one.
func (k *Knowledge) mentions(text string) (names []string) {
	covered := 0
	for start := 0; start < len(text); {
		first := firstWord(text[start:])
		for end := min(start+k.longest[first], len(text)); end > max(start, covered); end-- {
			if !words.Boundary(text, end) {
				continue
			}
			if _, known := k.about[text[start:end]]; known {
				names, covered = append(names, text[start:end]), end
				break
			}
		}
		start += len(first)
	}
	return names
}

// For returns what the source says about the names in a question. Where the limit cuts that short,
// names with a capital or a digit come first and then longer ones, since words such as "film" and
// "director" are tags too.
func (k *Knowledge) For(question string) *unified.Knowledge {
	names := k.mentions(question)
	common := func(name string) int {
		if name == strings.ToLower(name) && !strings.ContainsAny(name, "0123456789") {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(common(a)-common(b), len(b)-len(a)) })

	var facts []int
	taken := map[int]bool{}
	for _, name := range names {
		var own []int
		for _, fact := range k.about[name] {
			if len(taken) == k.limit {
				break
			}
			if !taken[fact] {
				own, taken[fact] = append(own, fact), true
			}
		}
		facts = slices.Concat(own, facts) // the best stand last: a token budget drops from the start
	}
	triples, sentences := []unified.Triple{}, []string{}
	for _, fact := range facts {
		if k.isText {
			sentences = append(sentences, k.sentences[fact])
		} else {
			triples = append(triples, k.triples[fact])
		}
	}
	if k.isText {
		return &unified.Knowledge{Type: "text", Text: new(strings.Join(sentences, "\n"))}
	}
	return &unified.Knowledge{Type: "kg", Direction: "directed", Graph: triples}
}
