package zoo

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/adapterkit"
	"github.com/babizoo/babizoo/unified"
)

// aste reads a sentence from each line, and then its opinions as a literal of Python. An opinion has the numbers of its
// target's tokens, those of its own words, and its sentiment:
//
//	The leek soup was cold .####[([1, 2], [4], 'NEG')]
type aste struct{}

func (aste) describe() adapters.Descriptor {
	return adapters.Descriptor{
		Name:        "aste",
		Description: "ASTE-Data-V2: sentences from reviews, with each opinion's target, words and sentiment",
		License:     "not known",
		Citation:    "Xu, Li, Lu and Bing. Position-Aware Tagging for Aspect Sentiment Triplet Extraction. 2020",
		Subsets:     "14lap, 14res, 15res and 16res, by the folder",
	}
}

const asteSeparator = "####"

var (
	asteMarks  = regexp.MustCompile(`'(POS|NEG|NEU)'`)
	asteFolder = regexp.MustCompile(`^1[456](lap|res)$`)
	// asteTriplet captures the parts of the first opinion of a list that has no spaces and no outer brackets.
	asteTriplet = regexp.MustCompile(`^\(\[(\d+(?:,\d+)*)\],\[(\d+(?:,\d+)*)\],['"](POS|NEG|NEU)['"]\)(?:,|$)`)
	asteToken   = regexp.MustCompile(`\S+`)
)

func (aste) recognize(name string, head []byte) (adapters.Match, bool) {
	const start = asteSeparator + "["

	hasOpinions := func(line adapters.Line) bool { return strings.Contains(line.Text, start) }
	if !bytes.Contains(head, []byte(start+"([")) || !adapterkit.Mostly(wholeLines(head), hasOpinions) {
		return adapters.Match{}, false
	}

	m := claim(head, asteMarks)
	if folder := adapterkit.FolderName(name); asteFolder.MatchString(folder) {
		m.Subset = folder
	}
	return m, true
}

func (aste) read(f *file) error {
	sentiments := map[string]string{"POS": "positive", "NEG": "negative", "NEU": "neutral"}

	return f.readLines(func(d *draft, line adapterkit.Chunk) error {
		sentence, written, _ := strings.Cut(strings.TrimSpace(line.Text), asteSeparator)
		list, opens := strings.CutPrefix(strings.ReplaceAll(written, " ", ""), "[")
		list, closes := strings.CutSuffix(list, "]")
		if !opens || !closes {
			return unified.Errorf(line.Line, "fields", "the line must end in %s and a list of opinions", asteSeparator)
		}

		d.Extra = adapterkit.Object{textMember("triplets", written)}.Extra()
		turn := d.say(unnamedRole, sentence, unified.TaskABSA)
		turn.Aspects = []unified.Aspect{}
		tokens := asteToken.FindAllStringIndex(sentence, -1)
		for list != "" {
			triplet := asteTriplet.FindStringSubmatch(list)
			if triplet == nil {
				return unified.Errorf(line.Line, "fields", "%.40q is not an opinion such as ([1, 2], [4], 'NEG')", list)
			}
			list = list[len(triplet[0]):]

			target := tokenSpan(sentence, tokens, triplet[1])
			opinion := tokenSpan(sentence, tokens, triplet[2])
			if target == nil || opinion == nil {
				return unified.Errorf(line.Line, "span", "%s names a token that the sentence lacks; it has %d, from 0",
					strings.TrimSuffix(triplet[0], ","), len(tokens))
			}
			aspect := unified.Aspect{Target: target, Opinion: opinion, Sentiment: new(sentiments[triplet[3]])}
			turn.Aspects = append(turn.Aspects, aspect)
		}
		return nil
	})
}

// tokenSpan returns the span from the first to the last of the tokens in a list such as "1,2". It returns nil if the
// sentence has no such tokens.
func tokenSpan(sentence string, tokens [][]int, numbers string) *unified.Span {
	from := len(sentence)
	to := 0
	for number := range strings.SplitSeq(numbers, ",") {
		i, err := strconv.Atoi(number)
		if err != nil || i >= len(tokens) {
			return nil
		}
		from = min(from, tokens[i][0])
		to = max(to, tokens[i][1])
	}
	return new(spanOf(sentence, from, to))
}
