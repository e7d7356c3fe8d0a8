package mixture

import (
	"strings"

	"github.com/babizoo/babizoo/internal/data/exclusion"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/loose"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// filters are what a survey compares the rows with. Its workers share them, and change nothing.
type filters struct {
	excluded *exclusion.List // may be nil
	test     *heldOut
	// copies is nil unless duplicates are matched loosely.
	copies *loose.Index
	// validation has the records of the validation split, and validationRows its rows. They are nil until it is chosen.
	validation     *heldOut
	validationRows map[exampleRef]bool
}

// screen decides which rows of one shard are dropped, but for the exact duplicates, which only a sort can find.
type screen struct {
	recipe   *Recipe
	excluded *exclusion.List
	barriers []barrier
	copies   *loose.Finder // may be nil
	// questions makes the prompts that fingerprints are taken of: those of the format seq, with no limit on tokens.
	// It is nil if the rows have those prompts themselves, or if the source has no questions.
	questions *linearize.Linearizer
	records   fingerprint.Hasher

	// The rest is about the current record.
	record     *unified.Record
	place      loose.Place
	recordHash fingerprint.Hash
	// questionHashes has what questions made of it, in order, and questionIndices says where by the example's id.
	questionHashes  []fingerprint.Hash
	questionIndices map[string]int
}

// barrier keeps out the rows that are the same data as some held-out data.
type barrier struct {
	reason  string
	heldOut *heldOut
	finder  *loose.Finder // nil unless the recipe matches loosely
}

func newScreen(r *Recipe, f *filters, shard *sourceShard) (*screen, error) {
	s := &screen{
		recipe:          r,
		excluded:        f.excluded,
		place:           loose.Place{Part: shard.part, Record: -1},
		questionIndices: map[string]int{},
	}
	if !isHeldOut(shard.Split) { // A source may ask for held-out data by name.
		s.addBarrier(reasonContaminated, f.test)
	}
	if f.validation != nil {
		s.addBarrier(reasonValidation, f.validation)
	}
	if f.copies != nil {
		s.copies = f.copies.NewFinder()
	}

	options := shard.source.options
	rowsHaveOtherPrompts := r.rewords(options) || r.MaxTokens > 0
	if tasks := questionTasks(options.Tasks); rowsHaveOtherPrompts && len(tasks) > 0 {
		questions, err := linearize.New(linearize.Options{Tasks: tasks})
		if err != nil {
			return nil, err
		}
		s.questions = questions
	}
	return s, nil
}

func (s *screen) addBarrier(reason string, h *heldOut) {
	b := barrier{reason: reason, heldOut: h}
	if h.index != nil {
		b.finder = h.index.NewFinder()
	}
	s.barriers = append(s.barriers, b)
}

// begin starts on the shard's next record.
func (s *screen) begin(record *unified.Record) error {
	s.record = record
	s.place.Record++
	s.recordHash = s.records.Record(record)
	for _, b := range s.barriers {
		if b.finder != nil {
			b.finder.Read(record, nil)
		}
	}
	if s.copies != nil {
		s.copies.Read(record, &s.place)
	}
	if s.questions == nil {
		return nil
	}

	s.questionHashes = s.questionHashes[:0]
	clear(s.questionIndices)
	return eachOf(record, s.questions.Digests, func(digest linearize.Digest) error {
		s.questionIndices[digest.ID] = len(s.questionHashes)
		s.questionHashes = append(s.questionHashes, fingerprint.OfDigest(digest.PromptHash))
		return nil
	})
}

// check returns why a row of the current record is dropped, if it is.
func (s *screen) check(r *row) (d drop, isDropped bool) {
	if d, isExcluded := s.checkExcluded(r.id); isExcluded {
		return d, true
	}

	for _, b := range s.barriers {
		if id, found := s.findExactly(r, b.heldOut); found {
			return drop{ID: r.id, Reason: b.reason, Matched: id, Rule: ruleExact}, true
		}
		if b.finder == nil {
			continue
		}
		if match, found := b.finder.OfExample(r.turn); found {
			return drop{ID: r.id, Reason: b.reason, Matched: match.ID, Rule: string(match.Rule)}, true
		}
	}

	if s.copies != nil {
		if match, found := s.copies.OfExample(r.turn); found && match.Place.Before(s.place) {
			return drop{ID: r.id, Reason: reasonDuplicate, Matched: match.ID, Rule: string(match.Rule)}, true
		}
	}
	return drop{}, false
}

func (s *screen) checkExcluded(id string) (d drop, isExcluded bool) {
	listed, isExcluded := s.excluded.Match(id, s.record.ID)
	return drop{ID: id, Reason: reasonExcluded, Matched: listed}, isExcluded
}

// findExactly returns the id of the held-out record or question that has one of the row's fingerprints.
func (s *screen) findExactly(r *row, h *heldOut) (id string, found bool) {
	if id, found := h.find(s.fingerprint(r)); found {
		return id, true
	}
	if r.hasAllReplies() {
		for _, question := range s.questionHashes {
			if id, found := h.find(question); found {
				return id, true
			}
		}
	}
	// A prompt that max_tokens has shortened can be a held-out question, though the whole prompt was not.
	if s.recipe.shortensPrompts() && fingerprint.ByPrompt(r.task) {
		return h.find(hashPrompt(r.prompt()))
	}
	return "", false
}

// isOneQuestion reports whether a row is compared by its prompt, and not by its record.
func (s *screen) isOneQuestion(r *row) bool {
	return fingerprint.ByPrompt(r.task) && (!r.hasAllReplies() || len(s.questionHashes) == 1)
}

// fingerprint returns what fingerprint.Example gives for the row's example, whatever the recipe's format and limit. A
// conversation of several replies has that of its record.
func (s *screen) fingerprint(r *row) fingerprint.Hash {
	switch {
	case !s.isOneQuestion(r):
		return s.recordHash
	case s.questions == nil:
		return hashPrompt(r.prompt())
	case r.hasAllReplies():
		return s.questionHashes[0]
	}
	return s.questionHashes[s.questionIndices[r.id]]
}

// dataKey returns what two rows share if one repeats the other.
func (s *screen) dataKey(r *row) fingerprint.Hash {
	hash := s.fingerprint(r)
	if s.isOneQuestion(r) {
		return hash
	}
	// All rows of a dialog have the record's fingerprint, but are not duplicates of each other. The end of a row's
	// id says which of the record's rows it is.
	within := fingerprint.Text(strings.TrimPrefix(r.id, s.record.ID), 0)
	return fingerprint.Hash{Hi: hash.Hi ^ within.Hi, Lo: hash.Lo ^ within.Lo}
}
