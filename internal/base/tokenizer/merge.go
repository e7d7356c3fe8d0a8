package tokenizer

import "container/heap"

// pair is the ids of two neighbours.
type pair uint64

func newPair(left, right int) pair { return pair(left)<<32 | pair(right) }

// merge is the token that a pair becomes. Merges of a lower rank come first.
type merge struct {
	rank, id int32
}

// candidate is a merge that was possible when it was found.
type candidate struct {
	merge
	// position is that of the left token.
	position int
	pair     pair
}

// candidates is a heap that has the lowest rank on top, and of equal ones the leftmost.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)   { *c = append(*c, x.(candidate)) }

func (c candidates) Less(i, j int) bool {
	if c[i].rank != c[j].rank {
		return c[i].rank < c[j].rank
	}
	return c[i].position < c[j].position
}

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// mergeAll merges neighbours until none can be, and returns the start of ids, which holds the result. The tokens form
// a linked list meanwhile, so that a long word takes time in proportion to n log n.
func mergeAll(ids []int, find func(left, right int) (merge, bool)) []int {
	const gone = -1
	next := make([]int, len(ids))
	previous := make([]int, len(ids))
	var queue candidates
	offer := func(left int) {
		if left < 0 || next[left] == len(ids) {
			return
		}
		if m, isFound := find(ids[left], ids[next[left]]); isFound {
			heap.Push(&queue, candidate{merge: m, position: left, pair: newPair(ids[left], ids[next[left]])})
		}
	}
	for i := range ids {
		next[i] = i + 1
		previous[i] = i - 1
		offer(i)
	}

	for len(queue) > 0 {
		best := heap.Pop(&queue).(candidate)
		left := best.position
		right := next[left]
		if ids[left] == gone || right == len(ids) || newPair(ids[left], ids[right]) != best.pair {
			continue // an earlier merge has taken one of the two
		}
		ids[left] = int(best.id)
		ids[right] = gone
		next[left] = next[right]
		if next[left] < len(ids) {
			previous[next[left]] = left
		}
		offer(previous[left])
		offer(left)
	}

	merged := ids[:0]
	for i := 0; i < len(ids); i = next[i] {
		merged = append(merged, ids[i])
	}
	return merged
}
