package loose

import "sort"

// This file has the rule Reordered. The key of some sentences is the sum of their hashes, which is the same in any
// order.

// maxWrapping is how many sentences a message may have before an item's, and how many after them.
const maxWrapping = 2

// sentences has the sentences of a text, but for labels such as "Question:".
type sentences struct {
	// ends has the offset at which each ends, and sums the sum of the hashes up to there. Both start with a 0.
	ends []int
	sums []uint64
}

func (s *sentences) read(t *text) {
	s.ends = append(s.ends[:0], 0)
	s.sums = append(s.sums[:0], 0)
	start := 0
	for end := 1; end <= t.length(); end++ {
		if !t.has(end, sentenceEnd) {
			continue
		}
		if !t.has(end, labelEnd) {
			s.ends = append(s.ends, end)
			s.sums = append(s.sums, s.sums[len(s.sums)-1]+scramble(t.hash(span{start: start, end: end})))
		}
		start = end
	}
}

// within returns the sums before the first sentence of a span and after each of its sentences. The difference of two of
// them is the key of the sentences between.
func (s *sentences) within(whole span) []uint64 {
	first := sort.SearchInts(s.ends, whole.start+1) - 1
	last := sort.SearchInts(s.ends, whole.end+1) - 1
	return s.sums[first : last+1]
}

// sumOf returns the key of the sentences of an exchange's passage and question, and their number.
func (s *sentences) sumOf(e exchange) (sum uint64, count int) {
	for _, part := range []span{e.passage, e.question} {
		sums := s.within(part)
		sum += sums[len(sums)-1] - sums[0]
		count += len(sums) - 1
	}
	return sum, count
}

// addSentences enters an item that has several sentences, and an answer.
func (p *Part) addSentences(e exchange, number int) {
	if sum, count := p.content.sentences.sumOf(e); count > 1 && e.reply.length() > 0 {
		p.tables.items.add(combine(reorderedKey, sum), number)
	}
}

// findReordered tries the exchange's passage and question, and then its question alone as a message that an item was
// pasted into.
func (f *Finder) findReordered(e exchange) hit {
	try := func(sum uint64) hit { return f.firstWithAnswer(combine(reorderedKey, sum), Reordered, e.reply) }

	var found hit
	if sum, count := f.content.sentences.sumOf(e); count > 1 {
		found = try(sum)
	}

	sums := f.content.sentences.within(e.question)
	last := len(sums) - 1
	for start := 0; start <= maxWrapping; start++ {
		for end := last; end >= last-maxWrapping && end-start > 1; end-- {
			found = earliest(found, try(sums[end]-sums[start]))
		}
	}
	return found
}
