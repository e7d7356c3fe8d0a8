package export

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/layout"
	"github.com/babizoo/babizoo/internal/data/publish"
	"github.com/babizoo/babizoo/unified"
)

// Memnet writes the input of a memory network. Each gold reply gets a row with the facts so far, the question, and
// the reply's index among the subset's candidates. Each subset also gets a table of those candidates, and one of
// its vocabulary.
type Memnet struct {
	// Format is table.Parquet or table.JSONL.
	Format string
}

// memnetRow is a gold reply, with all that the network is given to choose it.
type memnetRow struct {
	RecordID  string     `json:"record_id"`
	TurnIndex int        `json:"turn_index"`
	Facts     [][]string `json:"facts"`
	Question  []string   `json:"question"`
	// Answer is the reply's index among the subset's candidates.
	Answer int `json:"answer"`
	// Candidates are the indices of the question's own choices, if it has any.
	Candidates []int `json:"candidates,omitzero"`
	// Answers are the indices of all right replies, if there are several. Answer is the first of them.
	Answers []int `json:"answers,omitzero"`
}

type candidateRow struct {
	Index  int      `json:"index"`
	Text   string   `json:"text" shape:"plain"`
	Tokens []string `json:"tokens"`
}

type vocabularyRow struct {
	Index int    `json:"index"`
	Token string `json:"token" shape:"plain"`
}

// Refuses implements Format. A memory network picks its reply from a closed set.
func (Memnet) Refuses(first corpus.File, r *unified.Record) string {
	hasList := dialog.CandidateList(first.Uses) != ""
	// A lesson counts as having replies: even if this one has no right answer, the next may.
	hasReplies := dialog.Taught(r.Dialog)
	for reply := range exchanges(r) {
		if r.Dialog[reply].Answers == nil && !hasList {
			return "its replies are free text, and it has no list of candidates that holds them"
		}
		hasReplies = true
	}
	if !hasReplies && countExamples(r) > 0 {
		return "its examples are not replies"
	}
	return ""
}

// Write implements Format.
func (f Memnet) Write(ctx context.Context, s *Subset) error {
	candidates, vocabulary, err := collectLists(ctx, s)
	if err != nil {
		return err
	}
	indices := make(candidateIndices, len(candidates))
	for i, text := range candidates {
		indices[text] = i // if the list has a text twice, the last index is used
	}

	for _, shard := range s.shards {
		if err := f.writeShard(ctx, s, shard, indices); err != nil {
			return err
		}
	}

	candidatesFile := s.entry(corpus.KindCandidates, "", f.path(s, "candidates"))
	if err := writeList(ctx, s, candidatesFile, candidates, newCandidateRow); err != nil {
		return err
	}
	vocabularyFile := s.entry(corpus.KindVocabulary, "", f.path(s, "vocabulary"))
	return writeList(ctx, s, vocabularyFile, vocabulary, newVocabularyRow)
}

func (f Memnet) path(s *Subset, stem string) string {
	return path.Join(layout.Memnet, s.dataset, s.name, stem+"."+f.Format)
}

func (f Memnet) writeShard(ctx context.Context, s *Subset, shard corpus.File, indices candidateIndices) error {
	stem := strings.TrimSuffix(path.Base(shard.Path), path.Ext(shard.Path))
	out, err := publish.BeginTable[memnetRow](ctx, s.folder, s.entry(corpus.KindMemnet, shard.Split, f.path(s, stem)))
	if err != nil {
		return err
	}
	defer out.Abort()

	var examples int64
	for r, err := range s.records(ctx, shard) {
		if err != nil {
			return err
		}
		examples += countExamples(r)
		for row, reply := range memnetRows(r) {
			if err := indices.fill(&row, reply); err != nil {
				return err
			}
			if err := out.Write(&row); err != nil {
				return err
			}
		}
	}

	file, err := out.Close()
	if err != nil {
		return err
	}
	s.addFile(file)
	s.result.Examples += file.Rows
	s.result.Omitted += examples - file.Rows
	return nil
}

// candidateIndices gives the index of each of a subset's candidates, by its text.
type candidateIndices map[string]int

// fill sets the row's Answer, Answers and Candidates from its reply.
func (indices candidateIndices) fill(row *memnetRow, reply *unified.Turn) error {
	answers, err := indices.find(rightReplies(reply), row.RecordID)
	if err != nil {
		return err
	}
	row.Answer = answers[0]
	if len(answers) > 1 {
		row.Answers = answers
	}

	row.Candidates, err = indices.find(reply.Candidates, row.RecordID)
	return err
}

func (indices candidateIndices) find(texts []string, recordID string) ([]int, error) {
	var found []int
	for _, text := range texts {
		index, listed := indices[text]
		if !listed {
			return nil, fault.Usagef("memnet cannot express %s: %.60q is not among the subset's candidates; "+
				"seq, chat and parlai can", recordID, text)
		}
		found = append(found, index)
	}
	return found, nil
}

// rightReplies returns the texts that a network may pick for a gold reply. Where each part of the answer is right by
// itself, as each actor of a film is, they are those parts and not their list.
func rightReplies(reply *unified.Turn) []string {
	isList := !slices.Contains(reply.Answers, reply.Utterance)
	isListACandidate := isList && slices.Contains(reply.Candidates, reply.Utterance)
	if reply.AnswerKind == unified.AnswerAny && !isListACandidate {
		return reply.Answers
	}
	return []string{reply.Utterance}
}

// collectLists returns the subset's candidates and vocabulary. The candidates are the subset's own list if it has
// one, and otherwise its answers. Both cover all splits, so that an index means the same whichever are selected.
func collectLists(ctx context.Context, s *Subset) (candidates, vocabulary []string, err error) {
	list := dialog.CandidateList(s.shards[0].Uses)
	answers := stringSet{}
	tokens := stringSet{}
	for r, err := range s.recordsOfAllSplits(ctx) {
		if err != nil {
			return nil, nil, err
		}
		factsSeen := 0 // each row's facts start with those of the row before
		var rowBytes, recordBytes int
		for row, reply := range memnetRows(r) {
			for _, fact := range row.Facts[factsSeen:] {
				tokens.add(fact...)
				rowBytes += len(strings.Join(fact, " "))
			}
			recordBytes += rowBytes
			if recordBytes > dialog.MaxExampleBytes {
				return nil, nil, findings.WithRecordID(r, dialog.ExamplesTooLong())
			}
			factsSeen = len(row.Facts)
			tokens.add(row.Question...)
			if list == "" && reply.Answers != nil {
				answers.add(rightReplies(reply)...)
				answers.add(reply.Candidates...)
			}
		}
	}

	candidates = answers.sorted()
	if list != "" {
		candidates, err = readList(ctx, s, list)
		if err != nil {
			return nil, nil, err
		}
	}
	for _, text := range candidates {
		tokens.add(tokenize(text)...)
	}
	return candidates, tokens.sorted(), nil
}

// readList returns the entries of one of the dataset's resources.
func readList(ctx context.Context, s *Subset, resource string) ([]string, error) {
	var texts []string
	for entry, err := range s.corpus.Entries(ctx, s.dataset, resource) {
		if err != nil {
			return nil, err
		}
		texts = append(texts, entry.Text)
	}
	return texts, nil
}

type stringSet map[string]bool

// add stores copies of the texts. A record's strings point into its row group, and would keep all of that in memory.
func (set stringSet) add(texts ...string) {
	for _, text := range texts {
		if !set[text] {
			set[strings.Clone(text)] = true
		}
	}
}

func (set stringSet) sorted() []string { return slices.Sorted(maps.Keys(set)) }

func newCandidateRow(i int, text string) candidateRow {
	return candidateRow{Index: i, Text: text, Tokens: tokenize(text)}
}

// newVocabularyRow numbers the tokens from 1, which leaves 0 for padding.
func newVocabularyRow(i int, token string) vocabularyRow {
	return vocabularyRow{Index: i + 1, Token: token}
}

// writeList writes a table with a row for each text.
func writeList[T any](
	ctx context.Context, s *Subset, entry corpus.File, texts []string, newRow func(i int, text string) T,
) error {
	out, err := publish.BeginTable[T](ctx, s.folder, entry)
	if err != nil {
		return err
	}
	defer out.Abort()

	for i, text := range texts {
		row := newRow(i, text)
		if err := out.Write(&row); err != nil {
			return err
		}
	}

	file, err := out.Close()
	if err != nil {
		return err
	}
	s.addFile(file)
	return nil
}
