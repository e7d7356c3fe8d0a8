package tokenizer

import (
	"slices"
	"strings"
)

// These limits keep an encoder's cache to some ten megabytes.
const (
	maxCachedWords     = 1 << 16
	maxCachedWordBytes = 96
)

// Span is a range of bytes, or of tokens. End is not part of it.
type Span struct {
	Start, End int
}

// Input is a text to encode.
type Input struct {
	Text string
	// HasSpecial says that the spelling of a special token stands for that token. Otherwise it is plain text.
	HasSpecial bool
	// Breaks are offsets, in ascending order, that no special token reaches across.
	Breaks []int
	// Spans are parts of the text whose tokens the caller wants to know. They are in order, and do not overlap.
	Spans []Span
}

// Encode returns the ids of a text, without the Frame. For each of the input's spans, it also returns the range of the
// tokens that hold a part of it.
func (t *Tokenizer) Encode(in Input) (ids []int, spans []Span) {
	e := t.encoders.Get().(*encoder)
	defer t.encoders.Put(e)
	e.encode(in)

	for i := 0; i < len(e.found); i += 2 {
		spans = append(spans, Span{Start: e.found[i], End: e.found[i+1]})
	}
	return slices.Clone(e.ids), spans
}

// Count returns the number of the ids that Encode returns.
func (t *Tokenizer) Count(in Input) int {
	e := t.encoders.Get().(*encoder)
	defer t.encoders.Put(e)
	e.encode(in)
	return len(e.ids)
}

// encoder has the state of one goroutine's encoding.
type encoder struct {
	*Tokenizer
	// splitAndEncode takes a text through the pre-tokenizer and the model.
	splitAndEncode wordFunc
	// cache has the ids of the words that were seen lately.
	cache map[string][]int

	hasSpecial bool
	ids        []int
	// found has the index of a token for each edge of a span so far: a start, an end, a start and so on.
	found []int
}

func newEncoder(t *Tokenizer) *encoder {
	e := &encoder{Tokenizer: t, cache: map[string][]int{}}
	splitters := t.preTokenizer.splitters
	if model, isBPE := t.model.(*bpe); isBPE && model.splitsAtSpaces {
		splitters = append(slices.Clip(splitters), model.splitAtSpaces)
	}

	e.splitAndEncode = e.encodeWord
	for _, split := range slices.Backward(splitters) {
		next := e.splitAndEncode
		e.splitAndEncode = func(text string, isFirst bool) { split(text, isFirst, next) }
	}
	return e
}

// section is a part of the input, with the offsets that lie in it.
type section struct {
	text    string
	isFirst bool
	breaks  []int
	// edges are those of the spans.
	edges []int
}

// slice returns a part of the section. It takes the edges before the part's end, so parts must be taken in order.
func (s *section) slice(start, end int) section {
	part := section{text: s.text[start:end], isFirst: s.isFirst && start == 0}
	for _, edge := range s.takeEdges(end) {
		part.edges = append(part.edges, max(edge-start, 0))
	}
	first, _ := slices.BinarySearch(s.breaks, start)
	last, _ := slices.BinarySearch(s.breaks, end)
	for _, offset := range s.breaks[first:last] {
		part.breaks = append(part.breaks, offset-start)
	}
	return part
}

// takeEdges removes the edges before an offset, and returns them.
func (s *section) takeEdges(end int) []int {
	count, _ := slices.BinarySearch(s.edges, end)
	taken := s.edges[:count]
	s.edges = s.edges[count:]
	return taken
}

func (s *section) hasBreakWithin(span Span) bool {
	next, _ := slices.BinarySearch(s.breaks, span.Start+1)
	return next < len(s.breaks) && s.breaks[next] < span.End
}

func (e *encoder) encode(in Input) {
	e.hasSpecial = in.HasSpecial
	e.ids = e.ids[:0]
	e.found = e.found[:0]

	whole := section{text: in.Text, isFirst: true, breaks: in.Breaks}
	for _, span := range in.Spans {
		whole.edges = append(whole.edges, span.Start, span.End)
	}
	e.cutOut(e.added.raw, whole, e.encodeRaw)
}

// cutOut adds the section's added tokens, and has encodeRest add what lies between them.
func (e *encoder) cutOut(tokens *tokenSet, s section, encodeRest func(section)) {
	done := 0
	for match := range tokens.matches(s.text) {
		staysText := match.Token.Special && (!e.hasSpecial || s.hasBreakWithin(match.Span))
		if staysText || match.Token.SingleWord && match.isWithinWord(s.text) {
			continue
		}
		covered := match.withStripped(s.text)
		if done < covered.Start {
			encodeRest(s.slice(done, covered.Start))
		}
		for _, edge := range s.takeEdges(covered.End) {
			e.addEdge(len(e.ids), edge > match.Start, edge >= match.End)
		}
		e.ids = append(e.ids, match.Token.ID)
		done = covered.End
	}

	if done < len(s.text) {
		encodeRest(s.slice(done, len(s.text)))
	}
	for range s.edges {
		e.addEdge(len(e.ids), false, false)
	}
}

// addEdge notes where the next edge lies among the tokens, given a token that it is before, within or after. A span
// takes in the token that one of its edges lies within.
func (e *encoder) addEdge(token int, isPastStart, isPastEnd bool) {
	isEndOfSpan := len(e.found)%2 == 1
	if isPastEnd || isPastStart && isEndOfSpan {
		token++
	}
	e.found = append(e.found, token)
}

func (e *encoder) encodeRaw(s section) {
	if normalized := e.normalizer.apply(s.text); normalized != s.text {
		for _, offsets := range [][]int{s.breaks, s.edges} {
			for i, offset := range offsets {
				offsets[i] = len(e.normalizer.apply(s.text[:offset]))
			}
			slices.Sort(offsets)
		}
		s.text = normalized
	}
	e.cutOut(e.added.normalized, s, e.encodeNormalized)
}

// encodeNormalized adds the ids of a section that has no added token.
func (e *encoder) encodeNormalized(s section) {
	first := len(e.ids)
	e.splitAndEncode(s.text, s.isFirst)
	if len(s.edges) == 0 {
		return
	}

	// Edges are placed by the lengths of the tokens. Those add up to the text's unless a stage has rewritten it.
	isVerbatim := !e.preTokenizer.rewrites && e.lengthOf(e.ids[first:]) == len(s.text)
	token := first
	tokenStart := 0
	for _, edge := range s.edges {
		if !isVerbatim {
			edge = e.encodedLength(s.text[:edge], s.isFirst)
		}
		for token < len(e.ids) && tokenStart+e.lengthOf(e.ids[token:token+1]) <= edge {
			tokenStart += e.lengthOf(e.ids[token : token+1])
			token++
		}
		e.addEdge(token, token < len(e.ids) && edge > tokenStart, false)
	}
}

// lengthOf returns the number of bytes that some tokens stand for.
func (e *encoder) lengthOf(ids []int) int {
	length := 0
	for _, id := range ids {
		length += len(e.vocabulary.texts[id])
	}
	return length
}

// encodedLength returns the lengthOf a text's tokens, and adds none.
func (e *encoder) encodedLength(text string, isFirst bool) int {
	if text == "" {
		return 0
	}
	count := len(e.ids)
	e.splitAndEncode(text, isFirst)
	length := e.lengthOf(e.ids[count:])
	e.ids = e.ids[:count]
	return length
}

func (e *encoder) encodeWord(word string, _ bool) {
	if ids, isKnown := e.cache[word]; isKnown {
		e.ids = append(e.ids, ids...)
		return
	}

	spelt := word
	if e.preTokenizer.mapsBytes {
		spelt = mapBytes(word)
	}
	first := len(e.ids)
	e.ids = e.model.appendIDs(e.ids, spelt)

	if len(word) <= maxCachedWordBytes {
		if len(e.cache) == maxCachedWords {
			clear(e.cache)
		}
		e.cache[strings.Clone(word)] = slices.Clone(e.ids[first:]) // the copy lets the rest of the text be freed
	}
}
