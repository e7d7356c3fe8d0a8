package export

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/dialog"
	"github.com/babizoo/babizoo/unified"
)

// Memnet writes the input of a memory network: for each gold reply the facts so far, the question, and
// the reply's index among the subset's candidates.
type Memnet struct{ Format string }

type memnetRow struct {
	RecordID  string     `json:"record_id"`
	TurnIndex int        `json:"turn_index"`
	Facts     [][]string `json:"facts"`
	Question  []string   `json:"question"`
	Answer    int        `json:"answer"`
	// Candidates are the indices of the question's own choices, if it has any.
	Candidates []int `json:"candidates,omitzero"`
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

const openEnded = "its replies are free text, and it has no list of candidates that holds them"

// Refuses implements Format.
func (Memnet) Refuses(first corpus.File, r *unified.Record) string {
	replies := dialog.Taught(r.Dialog) // this lesson may have no right answer, where the next has
	for i := range exchanges(r) {
		if replies = true; r.Dialog[i].Answers == nil && dialog.CandidateList(first.Uses) == "" {
			return openEnded
		}
	}
	if !replies && countExamples(r) > 0 {
		return "its examples are not replies"
	}
	return ""
}

// memories yields a row for each gold reply, without its indices. In a story or a lesson the facts are the
// statements; in a dialog, all that was said.
func memories(r *unified.Record, visit func(memnetRow, *unified.Turn) error) error {
	facts := [][]string{}
	remember := func(text, speaker string, id int) {
		facts = append(facts, append(tokenize(text), speaker, "#"+strconv.Itoa(id)))
	}
	rememberTurn := func(i int) {
		turn := &r.Dialog[i]
		speaker, id := "$u", turn.LineID
		if id == 0 {
			id = i + 1
		}
		if turn.IsReply() || turn.Has(unified.Narrator) || turn.Has(unified.KB) {
			speaker = "$r"
		}
		if !turn.Has(unified.KB) {
			remember(turn.Utterance, speaker, id)
			return
		}
		for n, result := range strings.Split(turn.Utterance, "\n") {
			remember(result, speaker, id+n)
		}
	}
	for n, text := range knowledgeLines(r) {
		remember(text, "$r", n+1)
	}
	for reply, before := range exchanges(r) {
		question := ""
		if len(before) > 0 && before[len(before)-1] == reply-1 {
			question, before = r.Dialog[reply-1].Utterance, before[:len(before)-1]
		}
		for _, i := range before {
			rememberTurn(i)
		}
		if err := visit(memnetRow{RecordID: r.ID, TurnIndex: reply, Facts: facts, Question: tokenize(question)}, &r.Dialog[reply]); err != nil {
			return err
		}
		if story := dialog.ReplyTask(&r.Dialog[reply]) == unified.TaskMRC; !story && reply+1 < len(r.Dialog) {
			if reply > 0 && dialog.ReplyTask(&r.Dialog[reply-1]) == "" {
				rememberTurn(reply - 1)
			}
			rememberTurn(reply)
		}
	}
	return nil
}

// survey returns the subset's candidates and vocabulary. They cover all its splits, so that an index means
// the same whichever are selected.
func survey(ctx context.Context, s *Subset) (candidates, vocabulary []string, err error) {
	answers, tokens := map[string]bool{}, map[string]bool{}
	note := func(set map[string]bool, texts ...string) {
		for _, text := range texts {
			if !set[text] {
				set[strings.Clone(text)] = true // and not the row group that it lies in
			}
		}
	}
	list := dialog.CandidateList(s.Shards[0].Uses)
	err = each(s.everySplit(ctx), func(r *unified.Record) error {
		seen := 0
		return memories(r, func(row memnetRow, reply *unified.Turn) error {
			for ; seen < len(row.Facts); seen++ {
				note(tokens, row.Facts[seen]...)
			}
			if note(tokens, row.Question...); list == "" && reply.Answers != nil {
				note(answers, reply.Utterance)
				note(answers, reply.Candidates...)
			}
			return nil
		})
	})
	candidates = slices.Sorted(maps.Keys(answers))
	if list != "" && err == nil {
		for e, err := range s.Corpus.Entries(ctx, s.Shards[0].Dataset, list) {
			if err != nil {
				return nil, nil, err
			}
			candidates = append(candidates, e.Text)
		}
	}
	for _, text := range candidates {
		note(tokens, tokenize(text)...)
	}
	return candidates, slices.Sorted(maps.Keys(tokens)), err
}

// Write implements Format.
func (f Memnet) Write(ctx context.Context, s *Subset) error {
	candidates, vocabulary, err := survey(ctx, s)
	if err != nil {
		return err
	}
	indices := make(map[string]int, len(candidates))
	for i, text := range candidates {
		indices[text] = i // of equal lines, the last
	}
	file := func(shard corpus.File, kind corpus.FileKind, name string) corpus.File {
		return entry(shard, kind, path.Join("memnet", shard.Dataset, shard.Subset, name+"."+f.Format))
	}
	for _, shard := range s.Shards {
		name := strings.TrimSuffix(path.Base(shard.Path), path.Ext(shard.Path))
		err := s.Put(file(shard, corpus.KindMemnet, name), func(out io.Writer) (int64, error) {
			return table.WriteRows(ctx, out, f.Format, func(write func(*memnetRow) error) error {
				return each(s.Records(shard), func(r *unified.Record) error { return writeMemories(s, r, indices, write) })
			})
		})
		if err != nil {
			return err
		}
	}
	whole := corpus.File{Dataset: s.Shards[0].Dataset, Subset: s.Shards[0].Subset}
	err = putList(ctx, s, file(whole, corpus.KindCandidates, "candidates"), f.Format, candidates,
		func(i int, text string) candidateRow { return candidateRow{i, text, tokenize(text)} })
	if err != nil {
		return err
	}
	return putList(ctx, s, file(whole, corpus.KindVocabulary, "vocabulary"), f.Format, vocabulary,
		func(i int, token string) vocabularyRow { return vocabularyRow{i + 1, token} }) // 0 is left for padding
}

func writeMemories(s *Subset, r *unified.Record, indices map[string]int, write func(*memnetRow) error) error {
	s.Omitted += countExamples(r)
	return memories(r, func(row memnetRow, reply *unified.Turn) error {
		for i, text := range append([]string{reply.Utterance}, reply.Candidates...) {
			index, listed := indices[text]
			switch {
			case !listed:
				return fault.Usagef("memnet cannot express %s: %s; seq, chat and parlai can", r.ID,
					fmt.Sprintf("%.60q is not among the subset's candidates", text))
			case i == 0:
				row.Answer = index
			default:
				row.Candidates = append(row.Candidates, index)
			}
		}
		s.Examples++
		s.Omitted--
		return write(&row)
	})
}

func putList[T any](ctx context.Context, s *Subset, file corpus.File, format string, texts []string, row func(int, string) T) error {
	return s.Put(file, func(out io.Writer) (int64, error) {
		return table.WriteRows(ctx, out, format, func(write func(*T) error) (err error) {
			for i := 0; i < len(texts) && err == nil; i++ {
				err = write(new(row(i, texts[i])))
			}
			return err
		})
	})
}
