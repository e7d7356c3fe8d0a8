package census

import (
	"cmp"
	"slices"

	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/stats"
)

// The most frequent answers, and the two baselines.

const topAnswers = 5

var replyFamilies = func() (set familySet) {
	for _, task := range dialog.ReplyTasks() {
		set |= 1 << familyOf(task)
	}
	return set
}()

// answers is what a row knows of the completions of some of its families.
type answers struct {
	examples  int64
	top       []answer
	baselines stats.Baselines
	open      answer // that of the present run
}

type answer struct {
	run, count int64
	first      textRef
	family     family
}

// compare puts the more frequent answer first, or else the one that was seen first.
func (a answer) compare(b answer) int {
	return cmp.Or(cmp.Compare(b.count, a.count), a.first.compare(b.first))
}

// add counts a mark towards the answer of its run.
func (a *answer) add(run int64, p *placed, f family) {
	if a.run != run {
		*a = answer{run: run, first: p.ref(), family: f}
	}
	a.count += int64(p.count)
}

func (r *row) answersOf(f family) *answers {
	if replyFamilies&(1<<f) != 0 {
		return &r.replies
	}
	return &r.rest
}

// shown returns the answers that stand for the row. Annotations would blur the figures of the replies, so
// they count only where there are no replies.
func (r *row) shown() *answers {
	if r.replies.examples > 0 {
		return &r.replies
	}
	return &r.rest
}

// predictors is what a train split teaches about one family.
type predictors struct {
	open, majority answer
	// right has the marks of the majority answer in the held-out splits.
	right []mark
	// lookup is the answer to the user's turn of the run lookupIn.
	lookup   vote
	lookupIn int64
	asked    bool // it has marks of user turns, which rows without records do not
}

func (m *merger) foldAnswer(run []placed) {
	for i := range run {
		c := m.cells[run[i].cell]
		for _, r := range c.rows {
			r.answersOf(c.family).open.add(m.run, &run[i], c.family)
		}
		if c.Split == train {
			c.predictors.open.add(m.run, &run[i], c.family)
		}
	}
	for i := range run {
		c := m.cells[run[i].cell]
		for _, r := range c.rows {
			r.answersOf(c.family).rank()
		}
		if p := c.predictors; c.Split == train && p.open.compare(p.majority) < 0 {
			p.majority, p.right = p.open, p.right[:0]
		}
	}
	for i := range run {
		if c := m.cells[run[i].cell]; c.split.train != nil && c.predictors.majority.run == m.run {
			c.predictors.right = append(c.predictors.right, run[i].mark)
		}
	}
}

// rank puts the open answer among the top ones, if it belongs there.
func (a *answers) rank() {
	if len(a.top) == topAnswers && a.open.compare(a.top[topAnswers-1]) >= 0 {
		return
	}
	if place, there := slices.BinarySearchFunc(a.top, a.open, answer.compare); !there {
		a.top = slices.Insert(a.top, place, a.open)
		a.top = a.top[:min(len(a.top), topAnswers)]
	}
}

func (m *merger) scoreMajority() {
	for i, c := range m.cells {
		if c.split.train == nil || c.OfRecords || !c.predictors.asked {
			continue
		}
		for _, r := range c.rows {
			b := &r.answersOf(c.family).baselines
			b.Examples += c.Examples
			for _, right := range c.predictors.right {
				if right.cell == uint32(i) {
					b.MajorityRight += int64(right.count)
				}
			}
		}
	}
}

// vote counts one reply to a user's turn in a train split.
type vote struct {
	of           *merged
	reply        uint64
	count, order int64
}

func (m *merger) foldLookup(run []placed) {
	m.votes = m.votes[:0]
	for i := range run {
		if c := m.cells[run[i].cell]; c.Split == train {
			m.votes = append(m.votes, vote{c, run[i].other, int64(run[i].count), int64(i)})
		}
	}
	slices.SortFunc(m.votes, func(a, b vote) int {
		return cmp.Or(cmp.Compare(a.of.split.index, b.of.split.index), cmp.Compare(a.reply, b.reply), cmp.Compare(a.order, b.order))
	})
	var sum vote
	for _, v := range m.votes {
		if v.of == sum.of && v.reply == sum.reply {
			sum.count += v.count
		} else {
			sum = v
		}
		p := v.of.predictors
		if p.lookupIn != m.run || cmp.Or(cmp.Compare(p.lookup.count, sum.count), cmp.Compare(sum.order, p.lookup.order)) < 0 {
			p.lookup, p.lookupIn, p.asked = sum, m.run, true
		}
	}
	for i := range run {
		c := m.cells[run[i].cell]
		if c.split.train != nil && c.predictors.lookupIn == m.run && c.predictors.lookup.reply == run[i].other {
			for _, r := range c.rows {
				r.answersOf(c.family).baselines.LookupRight += int64(run[i].count)
			}
		}
	}
}
