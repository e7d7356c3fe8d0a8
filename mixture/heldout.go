package mixture

import (
	"context"

	"github.com/babizoo/babizoo/internal/base/parallel"
	"github.com/babizoo/babizoo/internal/base/textlist"
	"github.com/babizoo/babizoo/internal/data/fingerprint"
	"github.com/babizoo/babizoo/internal/data/loose"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

// heldOut is data that must stay out of the train split: the test data, or the records of the validation split.
type heldOut struct {
	hashes *hashTable
	ids    []textlist.List // of each shard
	// index is nil unless the recipe matches loosely.
	index *loose.Index
}

// find returns the id of the first record or question that has the fingerprint.
func (h *heldOut) find(hash fingerprint.Hash) (id string, found bool) {
	first, found := h.hashes.find(hash)
	if !found {
		return "", false
	}
	return h.ids[first.shard].At(int(first.id)), true
}

// heldOutReading says which data to hold out.
type heldOutReading struct {
	shards []shard
	// takes, unless it is nil, chooses some of the shards' records.
	takes func(*unified.Record) bool
	// wordings make further prompts of each question, to compare shortened rows with.
	wordings []*linearize.Linearizer
}

func (m *mixer) readHeldOut(ctx context.Context, reading heldOutReading, progress *progress) (*heldOut, error) {
	questions, err := linearize.New(linearize.Options{Tasks: questionTasks(nil)})
	if err != nil {
		return nil, err
	}

	readShard := func(ctx context.Context, s shard) (*heldOutShard, error) {
		h := &heldOutShard{heldOutReading: reading, recipe: &m.recipe, questions: questions}
		if m.recipe.isLoose() {
			h.part = loose.NewPart(loose.Options{})
			defer h.part.Finish()
		}
		if err := s.eachRecord(ctx, h.add); err != nil {
			return nil, err
		}
		progress.add(s.Bytes)
		return h, nil
	}
	shards, err := parallel.Map(ctx, m.options.Workers, reading.shards, readShard)
	if err != nil {
		return nil, err
	}
	return m.joinHeldOut(shards), nil
}

func (m *mixer) joinHeldOut(shards []*heldOutShard) *heldOut {
	all := new(heldOut)
	var hashes [][]heldOutHash
	var parts []*loose.Part
	for i, s := range shards {
		for j := range s.hashes {
			s.hashes[j].shard = uint32(i)
		}
		hashes = append(hashes, s.hashes)
		all.ids = append(all.ids, s.ids)
		parts = append(parts, s.part)
	}
	all.hashes = newHashTable(hashes)

	if m.recipe.isLoose() {
		all.index = loose.Join(loose.Options{}, parts...)
	}
	return all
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

// heldOutShard gathers the held-out data of one shard.
type heldOutShard struct {
	heldOutReading
	recipe *Recipe
	// questions makes the examples of the questionTasks, with no limit on tokens.
	questions *linearize.Linearizer
	records   fingerprint.Hasher

	hashes []heldOutHash
	ids    textlist.List
	part   *loose.Part // nil unless the recipe matches loosely
}

func (h *heldOutShard) add(record *unified.Record) error {
	if h.takes != nil && !h.takes(record) {
		return nil
	}

	h.addHash(h.records.Record(record), record.ID)
	err := eachOf(record, h.questions.Digests, func(digest linearize.Digest) error {
		h.addHash(fingerprint.OfDigest(digest.PromptHash), digest.ID)
		return nil
	})
	if err != nil {
		return err
	}
	if h.part != nil {
		h.part.Add(record)
	}

	for _, wording := range h.wordings {
		err := newRowMaker(h.recipe, wording, "").each(record, func(r *row) error {
			h.addHash(hashPrompt(r.prompt()), r.id)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *heldOutShard) addHash(hash fingerprint.Hash, id string) {
	h.hashes = append(h.hashes, heldOutHash{Hash: hash, id: uint32(h.ids.Append(id))})
}

// hashPrompt returns the fingerprint of an example of the questionTasks.
func hashPrompt(prompt string) fingerprint.Hash { return fingerprint.Text(prompt, 0) }

// questionWordings returns linearizers of questions in each of the sources' wordings, with the given limit on tokens. A
// row that max_tokens has shortened is compared by what it shows, and that need not be the text of an example's prompt.
// Without a limit, it leaves out the wording of those prompts themselves.
func (m *mixer) questionWordings(maxTokens int) ([]*linearize.Linearizer, error) {
	if !m.recipe.shortensPrompts() {
		return nil, nil
	}

	type wording struct{ system, template string }
	isMade := map[wording]bool{}
	var linearizers []*linearize.Linearizer
	for _, s := range m.sources {
		key := wording{system: s.options.System, template: s.options.Template}
		if isMade[key] || maxTokens == 0 && !m.recipe.rewords(s.options) {
			continue
		}
		isMade[key] = true

		options := s.options
		options.Tasks = questionTasks(nil)
		options.MaxTokens = maxTokens
		linearizer, err := linearize.New(options)
		if err != nil {
			return nil, err
		}
		linearizers = append(linearizers, linearizer)
	}
	return linearizers, nil
}
