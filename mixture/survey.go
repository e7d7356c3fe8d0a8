package mixture

import (
	"context"
	"strings"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/tokens"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// survey reads every example of every source, and adds those that may be drawn to found. It counts the others in
// each source's Unfit and Contaminated.
func (m *mixer) survey(ctx context.Context, found *candidates) error {
	progress := m.newProgress(m.heldOutShards...)
	heldOut, err := m.readHeldOut(ctx, progress)
	if err != nil {
		return err
	}

	surveyShard := func(ctx context.Context, s *sourceShard) (dropCounts, error) {
		surveyor := surveyor{recipe: &m.recipe, tokenizer: m.tokenizer, shard: s, heldOut: heldOut, found: found}
		dropped, err := surveyor.run(ctx)
		if err != nil {
			return dropCounts{}, err
		}
		progress.add(s.Bytes)
		return dropped, nil
	}
	dropped, err := parallel.Map(ctx, m.options.Workers, m.sourceShards, surveyShard)
	if err != nil {
		return err
	}

	for i, s := range m.sourceShards {
		s.source.Unfit += dropped[i].unfit
		s.source.Contaminated += dropped[i].contaminated
	}
	return nil
}

// dropCounts counts the examples of one shard that the survey drops.
type dropCounts struct {
	unfit        int64
	contaminated int64
}

// surveyor surveys one shard of one source.
type surveyor struct {
	recipe    *Recipe
	tokenizer *tokens.Counter // nil if no tokens are counted
	shard     *sourceShard
	heldOut   hashSet
	found     *candidates

	rows *rowMaker
	// questions makes the prompts that fingerprints are taken of: those of the format seq, with no limit on tokens.
	// It is nil if the rows have those prompts themselves, or if the source has no questions.
	questions *linearize.Linearizer
	records   fingerprint.Hasher

	// The next three are about the current record. questionHashes has what questions made of it, by example id.
	recordID       string
	recordHash     fingerprint.Hash
	questionHashes map[string]fingerprint.Hash

	// rowCount counts the rows so far, with the contaminated ones.
	rowCount     uint64
	contaminated int64
}

func (s *surveyor) run(ctx context.Context) (dropCounts, error) {
	source := s.shard.source
	var counts linearize.Tally
	s.rows = newRowMaker(s.recipe, source.linearizer.WithTally(&counts), source.Name)

	rowsHaveOtherPrompts := s.recipe.isChat() || s.recipe.MaxTokens > 0
	if tasks := questionTasks(source.tasks); rowsHaveOtherPrompts && len(tasks) > 0 {
		questions, err := linearize.New(linearize.Options{Tasks: tasks})
		if err != nil {
			return dropCounts{}, err
		}
		s.questions = questions
		s.questionHashes = map[string]fingerprint.Hash{}
	}

	if err := s.shard.eachRecord(ctx, s.addRecord); err != nil {
		return dropCounts{}, err
	}
	return dropCounts{unfit: counts.Unfit, contaminated: s.contaminated}, nil
}

func (s *surveyor) addRecord(record *unified.Record) error {
	s.recordID = record.ID
	s.recordHash = s.records.Record(record)
	if s.questions != nil {
		if err := s.hashQuestions(record); err != nil {
			return err
		}
	}
	return s.rows.each(record, s.addRow)
}

func (s *surveyor) hashQuestions(record *unified.Record) error {
	clear(s.questionHashes)
	for digest, err := range s.questions.Digests(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		s.questionHashes[digest.ID] = fingerprint.OfDigest(digest.PromptHash)
	}
	return nil
}

func (s *surveyor) addRow(r *row) error {
	ref := newExampleRef(s.shard.index, s.rowCount)
	s.rowCount++

	hash := s.fingerprint(r)
	if s.isContaminated(r, hash) {
		s.contaminated++
		return nil
	}

	added := candidate{ref: ref, ticket: ticket(s.recipe.Seed, s.shard.source.Name, r.id())}
	if s.tokenizer != nil {
		count, err := r.countTokens(s.tokenizer)
		if err != nil {
			return err
		}
		added.tokens = count
	}
	return s.found.add(s.duplicateKey(r, hash, ref), added)
}

// fingerprint returns what fingerprint.Example gives for the row's example, whatever the recipe's format and limit.
func (s *surveyor) fingerprint(r *row) fingerprint.Hash {
	switch {
	case !fingerprint.ByPrompt(r.task()):
		return s.recordHash
	case s.questions != nil:
		return s.questionHashes[r.id()]
	default:
		return hashPrompt(r.prompt())
	}
}

func (s *surveyor) isContaminated(r *row, hash fingerprint.Hash) bool {
	if isHeldOut(s.shard.Split) { // The source asks for held-out data by name.
		return false
	}
	if s.heldOut.contains(hash) {
		return true
	}
	// A prompt that max_tokens has shortened can be a test question, though the whole prompt was not.
	mayBeShortenedQuestion := s.recipe.MaxTokens > 0 && fingerprint.ByPrompt(r.task())
	return mayBeShortenedQuestion && s.heldOut.contains(hashPrompt(r.prompt()))
}

// duplicateKey returns a key that two rows share only if one is to be dropped as a duplicate of the other.
func (s *surveyor) duplicateKey(r *row, hash fingerprint.Hash, ref exampleRef) fingerprint.Hash {
	if !s.recipe.Dedup {
		return fingerprint.Hash{Lo: uint64(ref)}
	}
	if fingerprint.ByPrompt(r.task()) {
		return hash
	}
	// All rows of a dialog have the record's fingerprint, but are not duplicates of each other. The end of a row's
	// id says which of the record's rows it is.
	within := fingerprint.Text(strings.TrimPrefix(r.id(), s.recordID), 0)
	return fingerprint.Hash{Hi: hash.Hi ^ within.Hi, Lo: hash.Lo ^ within.Lo}
}
