package loose

import (
	"cmp"
	"slices"
	"sort"
)

// This file has the rule Holds. The passages and questions of the index are phrases, and one pass over a record finds
// all that it holds. It matches an item if it holds both the item's passage and its question, in either order.

// The lengths, in letters, from which a phrase means something.
const (
	// minPhrase is the least that is looked for. A shorter question, such as "Why?", is known by its passage alone.
	minPhrase = 4
	// minLoneQuestion is the least for a question without a passage. "Thank you" is in any dialog.
	minLoneQuestion = 12
	// stockPhrase is the most for a sentence that ends many a question, such as "What should I do now?".
	stockPhrase = 18
	// longPhrase is too long to be there by chance. Two or three statements of bAbI are shorter.
	longPhrase = 72
)

// levelFactor says which starts of a phrase the index has: the first 4, 16, 64 letters, and so on.
const levelFactor = 4

// maxRecent is how many of a record's latest passages, and of its questions, are paired with each further phrase.
const maxRecent = 64

// maxRepeats is how often one stretch of a record's text is searched.
const maxRepeats = 64

// phraseKind says what a phrase is. One phrase can be of several kinds.
type phraseKind int

const (
	passageKind phraseKind = iota
	questionKind
	loneQuestionKind // a question without a passage
)

// addPhrases enters an item's passage and question.
func (p *Part) addPhrases(e exchange, number int) {
	t := &p.content.text
	if e.passage.length() < minPhrase {
		if e.question.length() >= minLoneQuestion {
			p.addPhrase(e.question, loneQuestionKind)
			p.tables.items.add(combine(loneQuestionKey, t.hash(e.question)), number)
		}
		return
	}

	switch {
	case e.question.length() >= minPhrase:
		p.addPhrase(e.passage, passageKind)
		p.addPhrase(e.question, questionKind)
		p.tables.items.add(pairKey(t.hash(e.passage), t.hash(e.question)), number)
	case e.passage.length() >= longPhrase:
		p.addPhrase(e.passage, passageKind)
		p.tables.items.add(pairKey(t.hash(e.passage), 0), number)
	}
}

func pairKey(passage, question uint64) uint64 {
	return combine(questionWithPassageKey, combine(passage, question))
}

// addPhrase enters the phrase's length under the longest of its starts, and 0 under the shorter ones. A search then
// knows at each level which lengths to try, and whether to go on.
func (p *Part) addPhrase(s span, kind phraseKind) {
	t := &p.content.text
	p.tables.phrases.add(t.hash(s), int(kind))
	for level := minPhrase; level <= s.length(); level *= levelFactor {
		length := 0
		if s.length() < level*levelFactor {
			length = s.length()
		}
		p.tables.starts.add(t.hash(span{start: s.start, end: s.start + level}), length)
	}
}

// occurrence is a phrase of the index in a record's text.
type occurrence struct {
	span
	hash uint64
	kind phraseKind
}

// phraseSearch is the state of the rule for one record.
type phraseSearch struct {
	// all has the occurrences, sorted by their ends.
	all []occurrence
	// shifts has the power of each level's length.
	shifts []uint64
	// repeats counts how often each stretch has been searched, by its hash.
	repeats map[uint64]int
	// passages and questions are the hashes of the latest ones in the context so far.
	passages  []uint64
	questions []uint64
}

// findHeld adds what each turn's example holds to f.byTurn.
func (f *Finder) findHeld() {
	c := &f.content
	s := &f.search
	f.findOccurrences()
	if len(s.all) == 0 {
		return
	}
	s.passages = s.passages[:0]
	s.questions = s.questions[:0]

	var inContext hit
	next := 0 // the first occurrence that lies beyond the context so far
	exchanges := c.exchanges
	for turn := range c.turns {
		for len(exchanges) > 0 && exchanges[0].turn < turn {
			exchanges = exchanges[1:]
		}
		var reply span // the next one
		if len(exchanges) > 0 {
			reply = exchanges[0].reply
		}

		end := c.contextEnds[turn]
		if c.isContext(turn) {
			end = c.turns[turn].end
		}
		for ; next < len(s.all) && s.all[next].end <= end; next++ {
			inContext = earliest(inContext, f.addToContext(s.all[next], reply))
		}

		f.byTurn[turn] = earliest(f.byTurn[turn], inContext)
		if c.isStory && len(exchanges) > 0 && exchanges[0].turn == turn {
			f.byTurn[turn] = earliest(f.byTurn[turn], f.matchStoryQuestion(exchanges[0]))
		}
	}
}

// findOccurrences looks at the start of each word for the phrases that start there.
func (f *Finder) findOccurrences() {
	t := &f.content.text
	s := &f.search
	s.all = s.all[:0]
	s.shifts = s.shifts[:0]
	s.repeats = emptied(s.repeats)
	for level := minPhrase; level <= t.length(); level *= levelFactor {
		s.shifts = append(s.shifts, power(level))
	}

	for start := range t.length() {
		if t.has(start, wordEdge) {
			f.findOccurrencesAt(start)
		}
	}
	slices.SortStableFunc(s.all, func(a, b occurrence) int { return cmp.Compare(a.end, b.end) })
}

func (f *Finder) findOccurrencesAt(start int) {
	t := &f.content.text
	level := minPhrase
	for _, shift := range f.search.shifts {
		if start+level > t.length() {
			return
		}
		lengths := f.index.tables.starts.find(t.hashWith(span{start: start, end: start + level}, shift))
		if len(lengths) == 0 || f.isSearchedEnough(start, level) {
			return
		}
		for _, length := range lengths {
			f.addOccurrences(span{start: start, end: start + int(length.value)})
		}
		if hasLonger := lengths[0].value == 0; !hasLonger {
			return
		}
		level *= levelFactor
	}
}

// isSearchedEnough reports whether all that a level can reach from an offset has been searched many times before. A
// text that says one thing over and over would otherwise have thousands of phrases at each word. The first level has
// only a few lengths, and its stretches recur in any long story.
func (f *Finder) isSearchedEnough(start, level int) bool {
	if level == minPhrase {
		return false
	}
	t := &f.content.text
	hash := t.hash(span{start: start, end: min(start+level*levelFactor, t.length())})
	f.search.repeats[hash]++
	return f.search.repeats[hash] > maxRepeats
}

// addOccurrences notes a span if it is a phrase of the index.
func (f *Finder) addOccurrences(words span) {
	t := &f.content.text
	if words.length() == 0 || !t.has(words.end, wordEdge) {
		return
	}
	hash := t.hash(words)
	for _, kind := range f.index.tables.phrases.find(hash) {
		f.search.all = append(f.search.all, occurrence{span: words, hash: hash, kind: phraseKind(kind.value)})
	}
}

// addToContext takes the context's next occurrence, and returns the item that it completes.
func (f *Finder) addToContext(o occurrence, reply span) hit {
	s := &f.search
	switch {
	case o.kind == loneQuestionKind:
		return f.matchLoneQuestion(o, reply)
	case o.kind == questionKind:
		s.questions = remember(s.questions, o.hash)
		return f.matchPairs(s.passages, []uint64{o.hash}, reply)
	case f.content.isStory && o.length() < longPhrase:
		// Any long story has a few statements of another in it. They count only just before the question.
		return hit{}
	}
	s.passages = remember(s.passages, o.hash)
	passage := []uint64{o.hash}
	return earliest(f.matchPairs(passage, s.questions, reply), f.matchPairs(passage, []uint64{0}, reply))
}

// remember adds a hash to the latest ones.
func remember(latest []uint64, hash uint64) []uint64 {
	if slices.Contains(latest, hash) {
		return latest
	}
	if len(latest) == maxRecent {
		latest = slices.Delete(latest, 0, 1)
	}
	return append(latest, hash)
}

// matchStoryQuestion returns what a story's question matches with the statements before it. No later prompt shows that
// question, so it does not join the context.
func (f *Finder) matchStoryQuestion(e exchange) hit {
	s := &f.search
	passages := slices.Clone(s.passages)
	for _, o := range s.endingIn(e.before.end, e.before.end) {
		if o.kind == passageKind {
			passages = remember(passages, o.hash)
		}
	}

	var found hit
	var questions []uint64
	for _, o := range s.endingIn(e.question.start+1, e.question.end) {
		switch {
		case o.start < e.question.start: // it only seems to reach into the question, from the turn stored before it
		case o.kind == passageKind:
			passages = remember(passages, o.hash)
		case o.kind == questionKind:
			questions = remember(questions, o.hash)
		default:
			found = earliest(found, f.matchLoneQuestion(o, e.reply))
		}
	}
	return earliest(found, f.matchPairs(passages, questions, e.reply))
}

// endingIn returns the occurrences that end from one offset to another, both included.
func (s *phraseSearch) endingIn(first, last int) []occurrence {
	rest := s.all[sort.Search(len(s.all), func(i int) bool { return s.all[i].end >= first }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].end > last })]
}

func (f *Finder) matchPairs(passages, questions []uint64, reply span) hit {
	var found hit
	for _, passage := range passages {
		for _, question := range questions {
			key := pairKey(passage, question)
			if f.index.options.NeedsAnswer {
				found = earliest(found, f.firstWithAnswer(key, Holds, reply))
			} else {
				found = earliest(found, f.first(key, Holds))
			}
		}
	}
	return found
}

// matchLoneQuestion returns the item of a question that has no passage to confirm it. The question is enough if it is
// long, or if it is what the record asks. Otherwise the reply must hold the item's answer, since "can I book a table"
// is in many a dialog.
func (f *Finder) matchLoneQuestion(o occurrence, reply span) hit {
	key := combine(loneQuestionKey, o.hash)
	isEnough := o.length() >= longPhrase || f.content.asks(o.span)
	if isEnough && !f.index.options.NeedsAnswer && !f.hasManyAnswers(key) {
		return f.first(key, Holds)
	}
	return f.firstWithAnswer(key, Holds, reply)
}

// asks reports whether some words are what the record's only exchange asks: most of its question, or sentences of it
// that are more than a stock phrase. They must end a sentence, or "who directed Alien" would be found in "who directed
// Alien Nation".
func (c *content) asks(words span) bool {
	if len(c.exchanges) != 1 {
		return false
	}
	question := c.exchanges[0].question
	if words.start < question.start || words.end > question.end || !c.text.has(words.end, sentenceEnd) {
		return false
	}
	areSentences := c.text.has(words.start, sentenceEnd) && words.length() > stockPhrase
	return areSentences || 2*words.length() >= question.length()
}

// hasManyAnswers reports whether the items of a question have more than a few different answers. It is then an
// instruction such as "Summarize the text above", and what is tested lies elsewhere.
func (f *Finder) hasManyAnswers(key uint64) bool {
	const few = 3
	entries := f.index.tables.items.find(key)
	var answers []uint64
	for _, e := range entries[:min(len(entries), maxAnswers)] {
		answers = remember(answers, f.index.item(int(e.value)).answerHash)
	}
	return len(answers) > few
}
