package movies

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/internal/data/scan"
	"github.com/babizoo/babizoo/unified"
)

// The three sources of knowledge. Each is also the format of its files.
const (
	KB   = "kb"
	Wiki = "wiki"
	IE   = "ie"
)

// Source is how a file of one of the three sources is read, as a resource of the given name.
func Source(source, name string) adapters.Match {
	m := adapters.Match{Resource: name, Format: source, Shape: adapters.Triples}
	if source == Wiki {
		m.Shape = adapters.Documents
	}
	return m
}

// plot is the one relation whose object is free text and not a list.
const plot = "has_plot"

var relations = []string{
	"directed_by", "written_by", "starred_actors", "release_year", "in_language",
	"has_genre", "has_tags", "has_imdb_rating", "has_imdb_votes", plot,
}

// readFact reads "title relation objects". Only the relation's name shows where the title ends.
func readFact(text string) (fact unified.Triple, ok bool) {
	at := 0
	for word := range strings.SplitSeq(text, " ") {
		if at > 0 && slices.Contains(relations, word) {
			return unified.Triple{
				Source: strings.TrimRight(text[:at], " "), Relation: word, Target: strings.TrimLeft(text[at+len(word):], " "),
			}, true
		}
		at += len(word) + 1
	}
	return fact, false
}

// LooksLikeKB reports whether the lines are those of a movie knowledge base.
func LooksLikeKB(lines []adapters.Line) bool {
	return scan.Mostly(lines, func(line adapters.Line) bool { _, ok := readFact(line.Text); return ok && line.Width() == 1 })
}

// objects returns the names that a fact lists. A fact without any keeps one row, with an empty target.
func (n *Names) objects(fact unified.Triple) []string {
	if fact.Relation == plot {
		return []string{fact.Target}
	}
	objects, _ := n.split(fact.Target)
	return objects
}

// AddKB adds the titles and objects of a knowledge base, for a dataset that ships no entity list.
func (n *Names) AddKB(kb []adapters.Resource) error {
	return eachLine(kb, func(line adapters.Line) {
		if fact, ok := readFact(line.Text); ok && fact.Relation != plot {
			n.add(fact.Source)
			for object := range strings.SplitSeq(fact.Target, separator) {
				n.add(object)
			}
		}
	})
}

func (n *Names) readKB(b adapters.Block, sink adapters.Sink) error {
	for _, line := range b.Lines {
		fact, ok := readFact(line.Text)
		if !ok {
			return unified.Errorf(line.Number, "fact", "the line has none of the relations %s after a title", strings.Join(relations, ", "))
		}
		for _, fact.Target = range n.objects(fact) {
			sink.Triple(fact)
		}
	}
	return nil
}

// readExtraction reads "subject verb", a tab, and the object.
func readExtraction(line adapters.Line) (fact unified.Triple, ok bool) {
	key, object, found := strings.Cut(line.Text, "\t")
	key = strings.TrimRight(key, " ")
	verb := strings.LastIndexByte(key, ' ') + 1
	fact = unified.Triple{Source: strings.TrimRight(key[:verb], " "), Relation: key[verb:], Target: strings.TrimLeft(object, " \t")}
	return fact, found || len(line.Fields) > 1
}

func readIE(b adapters.Block, sink adapters.Sink) error {
	for _, line := range b.Lines {
		fact, ok := readExtraction(line)
		if !ok {
			sink.Warn(line.Number, "no-object", "the line has no tab, so it is kept as a subject and a verb without an object")
		}
		sink.Triple(fact)
	}
	return nil
}

// readArticle reads a title and then a sentence a line.
func readArticle(b adapters.Block, sink adapters.Sink) error {
	sentences := make([]string, len(b.Lines)-1)
	for i, line := range b.Lines[1:] {
		sentences[i] = line.Text
	}
	sink.Document(unified.Document{Title: b.Lines[0].Text, Sentences: sentences})
	return nil
}

// ResourceNeeds returns what the parser of a resource needs.
func ResourceNeeds(m adapters.Match) []adapters.Need {
	if m.Format == KB {
		return []adapters.Need{NeedEntities()}
	}
	return nil
}

// ResourceParser returns the parser of a list, or of one of the three sources.
func ResourceParser(m adapters.Match, resources adapters.Resources) (adapters.Parser, error) {
	switch m.Format {
	case KB:
		names, err := LoadNames(resources)
		return adapters.ParserFunc(names.readKB), err
	case IE:
		return adapters.ParserFunc(readIE), nil
	case Wiki:
		return adapters.ParserFunc(readArticle), nil
	}
	return adapters.ParserFunc(adapterkit.List), nil
}
