package mixture

import (
	"context"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// survey reads every example of every source, and adds those that may be drawn to found. It counts and logs the
// others, and sets each source's size.
func (m *mixer) survey(ctx context.Context, f *filters, found *candidates, progress *progress) error {
	if m.cache != nil {
		m.cache.Close() // An earlier survey's rows are no longer needed.
	}
	surveyShard := func(ctx context.Context, s *sourceShard) (map[string]int64, error) {
		surveyor, err := m.newSurveyor(s, f, found)
		if err != nil {
			return nil, err
		}
		if err := surveyor.run(ctx); err != nil {
			return nil, err
		}
		progress.add(s.Bytes)
		return surveyor.dropped, nil
	}
	dropped, err := parallel.Map(ctx, m.options.Workers, m.sourceShards, surveyShard)
	if err != nil {
		return err
	}

	for i, s := range m.sourceShards {
		for reason, count := range dropped[i] {
			s.source.countDrops(reason, count)
		}
	}
	return m.countExamples(ctx, found)
}

// surveyor surveys one shard of one source.
type surveyor struct {
	recipe    *Recipe
	tokenizer *tokens.Counter
	shard     *sourceShard
	rows      *rowMaker
	rowType   rowType
	screen    *screen
	found     *candidates
	log       *dropLog
	// validationRows has the rows of the validation split. It is nil until they are chosen.
	validationRows map[exampleRef]bool

	// rowCount counts the rows so far, with the dropped ones.
	rowCount uint64
	// dropped counts the examples by reason.
	dropped map[string]int64
	// budget counts what max_tokens has done since the last row.
	budget linearize.Tally
	// omitted counts the examples that the linearizer has left out, and omittedErr is any failure to log them.
	omitted    uint64
	omittedErr error
	// encoded and packed are buffers, for a candidate and for a row.
	encoded []byte
	packed  []byte
}

func (m *mixer) newSurveyor(shard *sourceShard, f *filters, found *candidates) (*surveyor, error) {
	screen, err := newScreen(&m.recipe, f, shard)
	if err != nil {
		return nil, err
	}
	s := &surveyor{
		recipe:         &m.recipe,
		tokenizer:      m.tokenizer,
		shard:          shard,
		rowType:        m.rowType,
		screen:         screen,
		found:          found,
		log:            m.dropped,
		validationRows: f.validationRows,
		dropped:        map[string]int64{},
	}
	linearizer := shard.source.linearizer.WithTally(&s.budget).WithOmitted(s.addOmitted)
	s.rows = newRowMaker(&m.recipe, linearizer, shard.source.Name)
	if m.cache != nil {
		shard.cached = m.cache.NewSequence()
	}
	return s, nil
}

func (s *surveyor) run(ctx context.Context) error {
	if err := s.shard.eachRecord(ctx, s.addRecord); err != nil {
		return err
	}
	if s.shard.cached == nil {
		return nil
	}
	return s.shard.cached.Finish()
}

func (s *surveyor) addRecord(record *unified.Record) error {
	if err := s.screen.begin(record); err != nil {
		return err
	}
	if err := s.rows.each(record, s.addRow); err != nil {
		return err
	}
	return s.omittedErr
}

// addOmitted takes an example that cannot meet max_tokens.
func (s *surveyor) addOmitted(id, reason string) {
	d, isExcluded := s.screen.checkExcluded(id)
	if !isExcluded {
		d = drop{ID: id, Reason: reason}
	}
	d.Source = s.shard.source.Name
	s.dropped[d.Reason]++
	s.omitted++
	if err := s.log.addBefore(newExampleRef(s.shard.index, s.rowCount), s.omitted, d); s.omittedErr == nil {
		s.omittedErr = err
	}
}

func (s *surveyor) addRow(r *row) error {
	ref := newExampleRef(s.shard.index, s.rowCount)
	s.rowCount++
	budget := s.budget
	s.budget = linearize.Tally{}

	if err := s.cacheRow(r); err != nil {
		return err
	}
	if s.validationRows[ref] {
		return nil
	}
	if d, isDropped := s.screen.check(r); isDropped {
		d.Source = s.shard.source.Name
		s.dropped[d.Reason]++
		return s.log.add(ref, d)
	}

	counts, err := r.countTokens(s.tokenizer, s.recipe.countsTokens())
	if err != nil {
		return findings.WithRecordID(s.screen.record, err)
	}
	counts.rows = 1
	counts.shortened = budget.Shortened
	counts.lostSupport = budget.LostSupport
	return s.addCandidate(r, candidate{ref: ref, counts: counts})
}

func (s *surveyor) cacheRow(r *row) error {
	if s.shard.cached == nil || s.shard.cached.IsLost() {
		return nil
	}
	s.packed = s.rowType.pack(s.packed[:0], r)
	return s.shard.cached.Add(s.packed)
}

func (s *surveyor) addCandidate(r *row, c candidate) error {
	c.ticket = ticket(s.recipe.Seed, s.shard.source.Name, r.id)
	if s.recipe.Validation > 0 {
		c.recordTicket = recordTicket(s.recipe.Seed, s.screen.record)
		c.data = s.screen.dataKey(r).Lo
	}

	// Two candidates share a key only if one is to be dropped as a duplicate of the other.
	key := fingerprint.Hash{Lo: uint64(c.ref)}
	if s.recipe.Dedup {
		key = s.screen.dataKey(r)
		c.id = []byte(r.id)
	}
	s.encoded = c.encode(s.encoded[:0])
	return s.found.add(key, c.ref, s.encoded)
}
