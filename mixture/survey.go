package mixture

import (
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/spill"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/mixed"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// row is a row of either format.
type row struct {
	seq  mixed.Seq
	chat corpus.MixedChat
}

// rows yields a record's rows in the recipe's format. Each is good until the next.
func (m *mixer) rows(l *linearize.Linearizer, record *unified.Record, into *row) iter.Seq2[*row, error] {
	return func(yield func(*row, error) bool) {
		if m.recipe.Format == "chat" {
			l.Chats(record)(func(chat linearize.Chat, err error) bool {
				into.chat.Chat = chat
				into.seq.ID, into.seq.Task = chat.ID, chat.Task
				return yield(into, about(record, err))
			})
			return
		}
		l.Examples(record)(func(e linearize.Example, err error) bool {
			into.seq.Example = e
			return yield(into, about(record, err))
		})
	}
}

func about(r *unified.Record, err error) error {
	if finding, ok := errors.AsType[*unified.Finding](err); ok {
		finding.Message += " (in the record " + r.ID + ")"
	}
	return err
}

// shown returns the hash of what a row shows a model. A prompt that max_tokens has shortened can be
// a test question that the whole one was not.
func (r *row) shown() fingerprint.Hash {
	if r.chat.Messages != nil {
		return fingerprint.Text(mixed.Prompt(r.chat.Messages), 0)
	}
	return fingerprint.Text(r.seq.Prompt, 0)
}

func (m *mixer) countTokens(r *row) (total int, err error) {
	texts := []string{r.seq.Prompt, r.seq.Completion}
	for _, message := range r.chat.Messages {
		texts = append(texts, message.Content)
	}
	for i := 0; i < len(texts) && m.tokenizer != nil && err == nil; i++ {
		var count int
		count, err = m.tokenizer.Count(texts[i], math.MaxInt)
		total += count
	}
	return total, err
}

// byPrompt returns those of the tasks, or of all, whose examples are told by their prompts.
func byPrompt(tasks []unified.Task) []unified.Task {
	if len(tasks) == 0 {
		tasks = unified.Tasks()
	}
	return slices.DeleteFunc(slices.Clone(tasks), func(task unified.Task) bool { return !fingerprint.ByPrompt(task) })
}

// readHoldouts gathers the hashes of all that must stay out.
func (m *mixer) readHoldouts(ctx context.Context) error {
	l, err := linearize.New(linearize.Options{Tasks: byPrompt(nil)})
	if err != nil {
		return err
	}
	lists, err := parallel.Map(ctx, m.Workers, m.holdouts, func(ctx context.Context, s shard) (hashes []fingerprint.Hash, _ error) {
		var hasher fingerprint.Hasher
		for record, err := range s.of.Read(ctx, s.File) {
			if err != nil {
				return nil, err
			}
			hashes = append(hashes, hasher.Record(record))
			for e, err := range l.Examples(record) {
				if err != nil {
					return nil, about(record, err)
				}
				hashes = append(hashes, fingerprint.Text(e.Prompt, 0))
			}
			if m.recipe.Format == "chat" && m.recipe.MaxTokens > 0 {
				for r, err := range m.rows(l, record, new(row)) {
					if err != nil {
						return nil, err
					}
					hashes = append(hashes, r.shown())
				}
			}
		}
		m.advance(s.Bytes)
		return hashes, nil
	})
	m.heldOut = slices.Concat(lists...)
	slices.SortFunc(m.heldOut, fingerprint.Hash.Compare)
	return err
}

func (m *mixer) holdsOut(hash fingerprint.Hash) bool {
	_, found := slices.BinarySearchFunc(m.heldOut, hash, fingerprint.Hash.Compare)
	return found
}

// survey reads every example of every source, and notes those that may be drawn.
func (m *mixer) survey(ctx context.Context) error {
	err := parallel.Each(ctx, m.Workers, m.pieces, func(ctx context.Context, p *piece) error {
		s := surveyor{mixer: m, piece: p, prompts: map[string]fingerprint.Hash{}}
		var tally linearize.Tally
		s.fitted = p.source.linearizer.WithTally(&tally)
		if tasks := byPrompt(m.recipe.Sources[p.source.index].Tasks); len(tasks) > 0 && (m.recipe.Format == "chat" || m.recipe.MaxTokens > 0) {
			s.whole, _ = linearize.New(linearize.Options{Tasks: tasks}) // the recipe's check has passed them
		}
		for record, err := range p.of.Read(ctx, p.File) {
			if err == nil {
				err = s.add(record)
			}
			if err != nil {
				return err
			}
		}
		p.counts.Unfit = tally.Unfit
		m.advance(p.Bytes)
		return nil
	})
	m.heldOut = nil
	return err
}

// surveyor surveys one piece.
type surveyor struct {
	*mixer
	piece  *piece
	fitted *linearize.Linearizer
	// whole makes the prompts that tell the same data, and is nil if the rows' own do.
	whole   *linearize.Linearizer
	prompts map[string]fingerprint.Hash // of the record in hand, by id
	hasher  fingerprint.Hasher
	row     row
	count   uint64
}

func (s *surveyor) add(record *unified.Record) error {
	if clear(s.prompts); s.whole != nil {
		for e, err := range s.whole.Examples(record) {
			if err != nil {
				return about(record, err)
			}
			s.prompts[e.ID] = fingerprint.Text(e.Prompt, 0)
		}
	}
	recordHash := s.hasher.Record(record)
	for r, err := range s.rows(s.fitted, record, &s.row) {
		if err != nil {
			return err
		}
		place := uint64(s.piece.number)<<32 | s.count
		s.count++
		data, byPrompt := s.prompts[r.seq.ID], fingerprint.ByPrompt(r.seq.Task)
		if !byPrompt || s.whole == nil {
			data = fingerprint.Example(r.seq.Task, r.seq.Prompt, recordHash)
		}
		if !isHeldOut(s.piece.Split) && (s.holdsOut(data) || byPrompt && s.recipe.MaxTokens > 0 && s.holdsOut(r.shown())) {
			s.piece.counts.Contaminated++
			continue
		}
		if !byPrompt { // the examples of one record are no repeats of each other
			own := fingerprint.Text(strings.TrimPrefix(r.seq.ID, record.ID), 0)
			data = fingerprint.Hash{Hi: data.Hi ^ own.Hi, Lo: data.Lo ^ own.Lo}
		}
		if err := s.note(r, data, place); err != nil {
			return err
		}
	}
	return nil
}

func (s *surveyor) note(r *row, data fingerprint.Hash, place uint64) error {
	tokens, err := s.countTokens(r)
	if err != nil {
		return err
	}
	if !s.recipe.Dedup {
		data = fingerprint.Hash{Lo: place}
	}
	var value [16]byte
	binary.LittleEndian.PutUint64(value[:], ticket(s.recipe.Seed, s.piece.source.Name, r.seq.ID))
	binary.LittleEndian.PutUint64(value[8:], uint64(tokens))
	return s.surveyed.Add(spill.Key{data.Hi, data.Lo, place}, value[:])
}

// example is what the survey keeps of one.
type example struct {
	source        *source
	place, ticket uint64
	tokens        int64
	// repeat says that an earlier example of the recipe is the same data.
	repeat bool
}

func (m *mixer) eachSurveyed(ctx context.Context, visit func(example) error) error {
	var last *[2]uint64
	return m.surveyed.Each(ctx, func(key spill.Key, value []byte) error {
		e := example{
			source: m.pieces[key[2]>>32].source, place: key[2], repeat: last != nil && *last == [2]uint64(key[:2]),
			ticket: binary.LittleEndian.Uint64(value), tokens: int64(binary.LittleEndian.Uint64(value[8:])),
		}
		if last == nil {
			last = new([2]uint64)
		}
		*last = [2]uint64(key[:2])
		return visit(e)
	})
}
