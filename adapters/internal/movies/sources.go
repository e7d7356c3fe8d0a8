package movies

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/adapters/internal/tsv"
	"github.com/babizoo/babizoo/unified"
)

// plotRelation is the one relation whose object is free text and not a list of names.
const plotRelation = "has_plot"

// relations are all those of the knowledge base.
var relations = [...]string{
	"directed_by", "written_by", "starred_actors", "release_year", "in_language",
	"has_genre", "has_tags", "has_imdb_rating", "has_imdb_votes", plotRelation,
}

// LooksLikeKB reports whether the lines are those of a movie knowledge base.
func LooksLikeKB(lines []adapters.Line) bool {
	return adapterkit.Mostly(lines, func(line adapters.Line) bool {
		_, isFact := parseFact(line.Text)
		return isFact && line.Width() == 1
	})
}

// parseFact reads a line of the knowledge base, such as "Night Orchard starred_actors Tomas Reyk, Mira Halden". Only
// the relation's name shows where the title ends. The fact's Target is the whole list of objects.
func parseFact(text string) (fact unified.Triple, ok bool) {
	offset := 0
	for word := range strings.SplitSeq(text, " ") {
		if offset > 0 && slices.Contains(relations[:], word) {
			title := strings.TrimRight(text[:offset], " ")
			objects := strings.TrimLeft(text[offset+len(word):], " ")
			return unified.Triple{Source: title, Relation: word, Target: objects}, true
		}
		offset += len(word) + len(" ")
	}
	return unified.Triple{}, false
}

// objectsOf returns the names that a fact lists. A fact without any gives one empty name, so that it keeps a row.
func objectsOf(fact unified.Triple, names *Names) []string {
	if fact.Relation == plotRelation {
		return []string{fact.Target}
	}
	objects, _ := names.split(fact.Target)
	return objects
}

// kbParser reads the knowledge base, and gives a triple for each object of a fact.
type kbParser struct {
	names *Names
}

func (p kbParser) Parse(film adapters.Block, sink adapters.Sink) error {
	for _, line := range film.Lines {
		fact, ok := parseFact(line.Text)
		if !ok {
			return unified.Errorf(line.Number, "fact",
				"the line has none of the relations %s after a title", strings.Join(relations[:], ", "))
		}
		for _, object := range objectsOf(fact, p.names) {
			sink.Triple(unified.Triple{Source: fact.Source, Relation: fact.Relation, Target: object})
		}
	}
	return nil
}

// parseExtraction reads a line of the IE source, such as "Mira Halden directed<tab>Night Orchard". The verb is the
// last word before the tab. A line without a tab gives a fact without an object.
func parseExtraction(line adapters.Line) (fact unified.Triple, hasTab bool) {
	subjectAndVerb, object, found := strings.Cut(line.Text, "\t")
	subjectAndVerb = strings.TrimRight(subjectAndVerb, " ")
	verbStart := strings.LastIndexByte(subjectAndVerb, ' ') + 1

	fact = unified.Triple{
		Source:   strings.TrimRight(subjectAndVerb[:verbStart], " "),
		Relation: subjectAndVerb[verbStart:],
		Target:   strings.TrimLeft(object, " \t"),
	}
	// A tab at either end of the line is trimmed from its Text, and shows only in its Fields.
	return fact, found || len(line.Fields) > 1
}

func parseExtractions(block adapters.Block, sink adapters.Sink) error {
	for _, line := range block.Lines {
		fact, hasTab := parseExtraction(line)
		if !hasTab {
			sink.Warn(line.Number, "no-object",
				"the line has no tab, so it is kept as a subject and a verb without an object")
		}
		sink.Triple(fact)
	}
	return nil
}

// parseArticle reads a title, and then a sentence from each line.
func parseArticle(article adapters.Block, sink adapters.Sink) error {
	sink.Document(unified.Document{Title: article.Lines[0].Text, Sentences: tsv.Texts(article.Lines[1:])})
	return nil
}
