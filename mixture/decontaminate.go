package mixture

import (
	"context"
	"slices"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// hashSet is a sorted list of fingerprints, which takes much less memory than a map.
type hashSet []fingerprint.Hash

func (s hashSet) contains(hash fingerprint.Hash) bool {
	_, found := slices.BinarySearchFunc(s, hash, fingerprint.Hash.Compare)
	return found
}

// readHeldOut returns the fingerprints of all that must stay out: the held-out records, and their questions.
func (m *mixer) readHeldOut(ctx context.Context, progress *progress) (hashSet, error) {
	questions, err := linearize.New(linearize.Options{Tasks: questionTasks(nil)})
	if err != nil {
		return nil, err
	}

	hashShard := func(ctx context.Context, s shard) ([]fingerprint.Hash, error) {
		h := heldOutHasher{recipe: &m.recipe, questions: questions}
		if err := s.eachRecord(ctx, h.add); err != nil {
			return nil, err
		}
		progress.add(s.Bytes)
		return h.hashes, nil
	}
	lists, err := parallel.Map(ctx, m.options.Workers, m.heldOutShards, hashShard)
	if err != nil {
		return nil, err
	}

	all := slices.Concat(lists...)
	slices.SortFunc(all, fingerprint.Hash.Compare)
	return all, nil
}

// questionTasks returns those of the tasks whose examples are the same data if their prompts are equal. An empty
// list stands for all tasks.
func questionTasks(tasks []unified.Task) []unified.Task {
	if len(tasks) == 0 {
		tasks = unified.Tasks()
	}
	var questions []unified.Task
	for _, task := range tasks {
		if fingerprint.ByPrompt(task) {
			questions = append(questions, task)
		}
	}
	return questions
}

// heldOutHasher gathers the fingerprints of one held-out shard.
type heldOutHasher struct {
	recipe *Recipe
	// questions makes the examples of the questionTasks, with no limit on tokens.
	questions *linearize.Linearizer
	records   fingerprint.Hasher
	hashes    []fingerprint.Hash
}

func (h *heldOutHasher) add(record *unified.Record) error {
	h.hashes = append(h.hashes, h.records.Record(record))
	for digest, err := range h.questions.Digests(record) {
		if err != nil {
			return findings.WithRecordID(record, err)
		}
		h.hashes = append(h.hashes, fingerprint.OfDigest(digest.PromptHash))
	}

	// A shortened row is compared by what it shows, and a chat does not show the text of an example's prompt.
	if h.recipe.isChat() && h.recipe.MaxTokens > 0 {
		return h.addChats(record)
	}
	return nil
}

func (h *heldOutHasher) addChats(record *unified.Record) error {
	chats := newRowMaker(h.recipe, h.questions, "")
	return chats.each(record, func(r *row) error {
		h.hashes = append(h.hashes, hashPrompt(r.prompt()))
		return nil
	})
}

// hashPrompt returns the fingerprint of an example of the questionTasks.
func hashPrompt(prompt string) fingerprint.Hash { return fingerprint.Text(prompt, 0) }
