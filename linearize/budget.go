package linearize

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/babizoo/babizoo/internal/base/tokens"
)

// fit renders as much of the draft as MaxTokens allows. It returns nil if even the focus is too much.
//
// Each try is rendered and counted as it would be written, so the budget holds whatever a template or
// a chat makes of the lines.
func (l *Linearizer) fit(d *draft, render renderer) ([]Message, error) {
	if l.options.MaxTokens == 0 {
		return render(d, d.lines)
	}
	var failure error
	fits := func(lines []line) bool {
		messages, err := render(d, lines)
		count := 0
		if err == nil {
			count, err = l.count(messages)
		}
		if failure == nil {
			failure = err
		}
		return count <= l.options.MaxTokens
	}
	if len(d.lines) <= l.options.MaxTokens && fits(d.lines) {
		messages, _ := render(d, d.lines) // its error is in failure
		return messages, failure
	}

	tally := l.tally
	if tally == nil {
		tally = new(Tally)
	}
	c := d.cutContext()
	if !fits(c.keep(0)) {
		tally.Unfit++
		return nil, failure
	}
	// Doubling first keeps the work in step with the budget, not with the record.
	good := 0
	for step := 1; good < len(c.pieces); step *= 2 {
		if next := min(good+step, len(c.pieces)); fits(c.keep(next)) {
			good = next
			continue
		}
		good += sort.Search(min(step, len(c.pieces)-good)-1, func(i int) bool { return !fits(c.keep(good + i + 1)) })
		tally.Shortened++
		if good < len(c.supports) {
			tally.LostSupport++
		}
		break
	}
	messages, _ := render(d, c.keep(good))
	return messages, failure
}

func (l *Linearizer) count(messages []Message) (total int, err error) {
	most := l.options.MaxTokens
	if size := length(messages); size <= most { // no token is shorter than a byte
		return size, nil
	}
	for _, message := range messages {
		count, err := l.counter.Count(message.Content, most)
		if total += count; err != nil || total > most {
			return total, err
		}
	}
	// Some trainers tokenize a prompt and its completion as one text.
	if completion := messages[len(messages)-1]; completion.Role == "" && !tokens.StartsAfresh(completion.Content) {
		return l.counter.Count(messages[0].Content+completion.Content, most)
	}
	return total, nil
}

// context is a draft's context, cut at every newline so that a long passage or a call's results can be
// dropped bit by bit.
type context struct {
	pieces   []line
	supports []int // the pieces that the answer rests on, in order
	focus    []line
	kept     []line
}

func (d *draft) cutContext() *context {
	end := len(d.lines) - d.focus
	c := &context{focus: d.lines[end:], pieces: make([]line, 0, end)}
	var facts []int
	spanStart, spanEnd := 0, 0 // of an answer in the knowledge text
	if d.isReply {
		turn := d.turn()
		if facts = turn.SupportingTurns; turn.DialogTurn != nil {
			facts = append(slices.Clip(facts), *turn.DialogTurn)
		} else if turn.Start != nil && turn.End != nil {
			spanStart, spanEnd = *turn.Start, *turn.End
		}
	}
	for _, l := range d.lines[:end] {
		offset := 0
		for text := range strings.SplitSeq(l.text, "\n") {
			supports := slices.Contains(facts, l.turn)
			if l.turn == knowledgeText && offset < spanEnd {
				offset += utf8.RuneCountInString(text) + 1
				supports = spanStart < offset
			}
			if supports {
				c.supports = append(c.supports, len(c.pieces))
			}
			c.pieces = append(c.pieces, line{l.label, text, l.turn})
		}
	}
	return c
}

// keep returns the focus with the n pieces that are dropped last: the supports, and then the others,
// the newest first. The result is good until the next call.
func (c *context) keep(n int) []line {
	supports := c.supports[max(len(c.supports)-n, 0):]
	from := len(c.pieces)
	for others := n - len(supports); others > 0; {
		if from--; !slices.Contains(supports, from) {
			others--
		}
	}
	c.kept = c.kept[:0]
	for _, i := range supports {
		if i < from {
			c.kept = append(c.kept, c.pieces[i])
		}
	}
	c.kept = append(c.kept, c.pieces[from:]...)
	for i := len(c.kept) - 1; i > 0; i-- { // only the first piece of a turn shows its label
		if c.kept[i].turn == c.kept[i-1].turn {
			c.kept[i].label = ""
		}
	}
	c.kept = append(c.kept, c.focus...)
	return c.kept
}
