package tokenize

import "github.com/babizoo/babizoo/internal/data/tokenized"

// The window is the rows that are open at a time. A wider one fills them better, but takes more memory, and moves an
// example further from its neighbours.
const (
	windowTokens  = 1 << 21
	minWindowRows = 4
	maxWindowRows = 256
)

// packer puts each example into the open row that it leaves the least room in, or else opens a new one. It does not
// sort by length, as a better fit would need, because that would gather the examples of one source.
type packer struct {
	// capacity is the most tokens in a row, or 0 to give each example its own.
	capacity   int
	windowRows int
	// open has the oldest row first, which is the next to be closed.
	open []*tokenized.Row
	emit func(*tokenized.Row) error
}

func newPacker(capacity int, emit func(*tokenized.Row) error) *packer {
	p := &packer{capacity: capacity, emit: emit}
	if capacity > 0 {
		p.windowRows = min(max(windowTokens/capacity, minWindowRows), maxWindowRows)
	}
	return p
}

// addAll takes examples that are no longer than the capacity.
func (p *packer) addAll(examples []tokenized.Example) error {
	for i := range examples {
		example := &examples[i]
		if row := p.bestFit(len(example.InputIDs)); row != nil {
			row.Add(example)
			continue
		}
		p.open = append(p.open, example.AsRow())
		if err := p.closeAllBut(p.windowRows); err != nil {
			return err
		}
	}
	return nil
}

// bestFit returns the fullest row that has room, and of equal ones the oldest. It returns nil if none has.
func (p *packer) bestFit(length int) *tokenized.Row {
	var best *tokenized.Row
	for _, row := range p.open {
		used := len(row.InputIDs)
		if used+length <= p.capacity && (best == nil || used > len(best.InputIDs)) {
			best = row
		}
	}
	return best
}

func (p *packer) closeAllBut(count int) error {
	for len(p.open) > count {
		if err := p.emit(p.open[0]); err != nil {
			return err
		}
		p.open[0] = nil
		p.open = p.open[1:]
	}
	return nil
}

// flush closes all rows.
func (p *packer) flush() error { return p.closeAllBut(0) }
