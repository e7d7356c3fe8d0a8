package worker

import (
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/words"
	"github.com/babizoo/babizoo/unified"
)

// Coverage says how well the attached knowledge serves a split. It converts to a pipeline.Coverage.
type Coverage struct {
	Dataset, Subset, Split     string
	Questions, Facts, Answered int64
}

// add counts a question to which facts from the given source of knowledge were attached.
func (c *Coverage) add(record *unified.Record, source string) {
	knowledge := record.Knowledge
	if knowledge == nil {
		return
	}
	c.Questions++

	var texts []string
	if knowledge.Text != nil && *knowledge.Text != "" {
		texts = strings.Split(*knowledge.Text, "\n")
		c.Facts += int64(len(texts))
	}
	for _, fact := range knowledge.Graph {
		texts = append(texts, fact.Source, fact.Target)
		c.Facts++
	}

	// A knowledge base holds an answer as a whole subject or object. Free text holds it as whole words.
	isFreeText := source != "kb"
	for _, answer := range record.Dialog[len(record.Dialog)-1].Answers {
		holdsAnswer := func(text string) bool {
			if text == answer {
				return true
			}
			return isFreeText && words.Next(text, answer, 0) >= 0
		}
		if slices.ContainsFunc(texts, holdsAnswer) {
			c.Answered++
			return
		}
	}
}
