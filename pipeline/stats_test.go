package pipeline_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/corpus"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// crowded returns files that are drawn from so few words that repeats, ties and leaks abound.
func crowded(seed uint64) ct.Files {
	random := rand.New(rand.NewPCG(seed, 6))
	files := ct.Files{}
	for _, split := range []string{"train", "valid", "test"} {
		word := func() string { return []string{"a", "b", "c d", "é", split}[random.IntN(5)] }
		for _, subset := range []string{"qa1", "qa2", "qa3"} {
			for range 14 {
				files["en/"+subset+"_"+split+".txt"] += fmt.Sprintf("1 %s.\n2 %s?\t%s\t1\n", word(), word(), word())
				files["en/"+subset+"_"+split+".txt"] += strings.Repeat(fmt.Sprintf("3 %s?\t%s\t1\n", word(), word()), random.IntN(2))
			}
		}
		for range 14 {
			name := "dialog-babi-task1-API-calls-" + map[string]string{"train": "trn", "valid": "dev", "test": "tst"}[split] + ".txt"
			files[name] += fmt.Sprintf("1 %s\t%s\n", word(), word()) + strings.Repeat("2 go\tapi_call thai rome two cheap\n", random.IntN(2)) + "\n"
			files["full_qa_"+split+".txt"] += fmt.Sprintf("1 %s?\t%s\n", word(), word())
			files["task1_qa_"+split+".txt"] += fmt.Sprintf("1 %s?\t%s\n", word(), word())
		}
	}
	delete(files, "en/qa3_train.txt")
	return files
}

// plain is an example with all that the definitions in the docs speak of.
type plain struct {
	linearize.Example
	record            *unified.Record
	data, whole, turn string
}

func (p plain) subset() string { return p.Dataset + "/" + p.Subset }
func (p plain) split() string  { return p.subset() + "/" + p.Split }

func plainExamples(t *testing.T, built ct.Result) (all []plain) {
	linearizer, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	for _, r := range built.Records {
		for _, e := range ct.Collect(t, linearizer.Examples(r)) {
			p := plain{Example: e, record: r, data: e.Prompt, turn: r.Dialog[*e.TurnIndex-1].Utterance}
			for _, turn := range r.Dialog {
				p.whole += fmt.Sprintf("%q%q", turn.Roles, turn.Utterance)
			}
			if e.Task == "DCRG" || e.Task == "DST" {
				p.data = p.whole
			}
			all = append(all, p)
		}
	}
	return all
}

func where(all []plain, test func(plain) bool) []plain {
	return slices.DeleteFunc(slices.Clone(all), func(p plain) bool { return !test(p) })
}

func mostFrequent(all []plain) (completion string, most int) {
	for _, p := range all {
		if n := len(where(all, func(q plain) bool { return q.Completion == p.Completion && q.Task == p.Task })); n > most {
			completion, most = p.Completion, n
		}
	}
	return completion, most
}

func wordsOf(r *unified.Record) (words []string) {
	for _, turn := range r.Dialog {
		words = append(words, strings.Fields(turn.Utterance)...)
	}
	return words
}

// recount works a row's figures out in the slowest way.
func recount(all []plain, row stats.Split) map[string]int {
	own := where(all, func(p plain) bool {
		return cmp.Or(row.Dataset, p.Dataset) == p.Dataset && cmp.Or(row.Subset, p.Subset) == p.Subset &&
			cmp.Or(row.Split, p.Split) == p.Split && cmp.Or(row.Task, p.Task) == p.Task
	})
	shown := where(own, func(p plain) bool { return p.Task != "DST" || row.Task == "DST" })
	n, seen := map[string]int{}, map[string]bool{}
	count := func(name string, holds bool) { n[name] += map[bool]int{true: 1}[holds] }
	again := func(key ...any) (before bool) {
		before, seen[fmt.Sprintf("%#v", key)] = seen[fmt.Sprintf("%#v", key)], true
		return before
	}
	var lengths []int
	for _, p := range own {
		train := where(all, func(q plain) bool { return q.subset() == p.subset() && q.Split == "train" && p.Split != "train" })
		position := ""
		if p.data == p.whole {
			position = p.ID[len(p.RecordID):]
		}
		count("repeats", again(p.Task, p.data, position))
		count("overlap", slices.ContainsFunc(train, func(q plain) bool { return q.data == p.data }))
		lengths = append(lengths, len(strings.Fields(p.Prompt)))
		family := where(train, func(q plain) bool { return q.Task == p.Task })
		tried := len(family) > 0 && (p.Task != "DST" || row.Task == "DST")
		majority, _ := mostFrequent(family)
		lookup, _ := mostFrequent(where(family, func(q plain) bool { return q.turn == p.turn }))
		count("tried", tried)
		count("majority", tried && majority == p.Completion)
		count("lookup", tried && lookup == p.Completion)
		if again("id", p.RecordID) {
			continue
		}
		count("records", true)
		count("repeated records", again("record", p.whole))
		count("overlapping records", slices.ContainsFunc(train, func(q plain) bool { return q.whole == p.whole }))
		for _, word := range wordsOf(p.record) {
			count("tokens", true)
			count("vocabulary", !again("word", word))
			count("unseen", len(train) > 0 && !slices.ContainsFunc(train, func(q plain) bool { return slices.Contains(wordsOf(q.record), word) }))
		}
	}
	slices.Sort(lengths)
	n["p50"], n["p90"], n["max"] = lengths[(len(lengths)+1)/2-1], lengths[(9*len(lengths)+9)/10-1], lengths[len(lengths)-1]
	top, times := mostFrequent(shown)
	n["answer "+top] = times
	return n
}

func TestFiguresEqualAPlainRecount(t *testing.T) {
	for seed, by := range [][]string{{"dataset"}, {"task"}, {"split", "subset"}, {"split"}} {
		built := ct.Build(t, options(func(o *pipeline.Options) { o.PartBytes = 150 }), crowded(uint64(seed)).Write(t))
		all := plainExamples(t, built)
		got, err := pipeline.Stats(t.Context(), built.Folder, pipeline.StatsOptions{By: by, Leaks: true})
		ct.Must(t, err)
		ct.Must(t, schematest.Compile(t, "stats").Validate(schematest.Plain(t, got)))
		ct.Equal(t, got.Splits, string(schematest.Marshal(t, built.Stats.Splits)))
		for _, row := range slices.Concat(got.Splits, got.Groups) {
			b := cmp.Or(row.Baselines, new(stats.Baselines))
			have := map[string]int64{
				"records": row.Records, "tokens": row.Tokens, "vocabulary": row.Vocabulary, "unseen": row.UnseenTokens,
				"repeats": row.Duplicates.Examples, "repeated records": row.Duplicates.Records,
				"overlap": row.Overlap.Examples, "overlapping records": row.Overlap.Records,
				"tried": b.Examples, "majority": b.MajorityRight, "lookup": b.LookupRight,
				"p50": int64(row.Prompts.P50), "p90": int64(row.Prompts.P90), "max": int64(row.Prompts.Max),
				"answer " + row.Answers[0].Text: row.Answers[0].Examples,
			}
			if want := recount(all, row); fmt.Sprint(have) != fmt.Sprint(want) {
				t.Errorf("%s/%s/%s/%s:\n got %v\nwant %v", row.Dataset, row.Subset, row.Split, row.Task, have, want)
			}
		}
		if n := len(all) - recount(all, stats.Split{})["repeats"]; got.Distinct["total"] != int64(n) {
			t.Errorf("%d distinct examples, want %d", got.Distinct["total"], n)
		}
		checkLeaks(t, all, got)
	}
}

func checkLeaks(t *testing.T, all []plain, got *stats.Stats) {
	want, have, data := map[string]int64{}, map[string]int64{}, map[string]string{}
	for _, p := range all {
		places := map[string]bool{}
		for _, q := range where(all, func(q plain) bool { return q.data == p.data && q.split() != p.split() }) {
			places[p.split()+" in "+q.split()], places[p.Dataset+"/"+p.Split+" in "+q.Dataset+"/"+q.Split] = true, true
		}
		for place := range places {
			want[place]++
		}
		data[p.ID] = p.data
	}
	name := func(s stats.Side) string { return s.Dataset + "/" + s.Subset + "/" + s.Split }
	for _, l := range got.Leaks {
		have[name(l.A)+" in "+name(l.B)], have[name(l.B)+" in "+name(l.A)] = l.A.Examples, l.B.Examples
		if data[l.A.Sample] == "" || data[l.A.Sample] != data[l.B.Sample] || !strings.HasPrefix(l.A.Sample, name(l.A)) || !strings.HasPrefix(l.B.Sample, name(l.B)) {
			t.Errorf("the samples of %+v are no pair", l)
		}
	}
	for _, cell := range got.Shared {
		have[cell.Row+" in "+cell.Column] = cell.Examples
	}
	if !maps.Equal(have, want) || have["movie_dialog/task1_qa/test in wikimovies/full/test"] == 0 {
		t.Errorf("leaks:\n got %v\nwant %v", have, want)
	}
}

func TestASelectedSplitIsStillComparedWithTrain(t *testing.T) {
	built := ct.Build(t, options(), crowded(9).Write(t))
	got, err := pipeline.Stats(t.Context(), built.Folder, pipeline.StatsOptions{Selection: corpus.Selection{Splits: []string{"test"}}, Leaks: true})
	ct.Must(t, err)
	want := slices.DeleteFunc(built.Stats.Splits, func(s stats.Split) bool { return s.Split != "test" })
	ct.Equal(t, got.Splits, string(schematest.Marshal(t, want)))
	ct.Equal(t, got.Covers, `["test"]`)
	if slices.ContainsFunc(got.Leaks, func(l stats.Leak) bool { return l.A.Split != "test" }) || want[0].Overlap.Examples == 0 {
		t.Errorf("%+v", got.Leaks)
	}
}

func (c realCorpus) figures(t *testing.T) {
	got, err := pipeline.Stats(t.Context(), c.folder, pipeline.StatsOptions{Leaks: true})
	ct.Must(t, err)
	overlap, lookup := map[string]int64{}, []string{}
	for _, s := range got.Splits {
		if s.Split == "test" && s.Dataset == "babi" {
			overlap[s.Subset] = s.Overlap.Examples
		} else if s.Split == "test" && s.Dataset == "dialog_babi" {
			lookup = append(lookup, fmt.Sprintf("%.1f", s.Baselines.Lookup))
		}
	}
	var counts []int64
	for _, folder := range []string{"en", "en-10k"} {
		for _, task := range []string{"-qa1", "-qa4", "-qa17", "-qa20"} {
			counts = append(counts, overlap[folder+task])
		}
	}
	ct.Equal(t, counts, `[2, 134, 16, 119, 16, 741, 152, 203]`)
	ct.Equal(t, lookup, `["55.1", "68.3", "58.8", "28.6", "57.1", "21.9"]`)
	if !slices.ContainsFunc(got.Leaks, func(l stats.Leak) bool {
		return l.A.Subset == "task1_qa" && l.B.Subset == "wiki_entities" && l.A.Split == "test" && l.A.Examples == 9952
	}) {
		t.Error("the movie test questions are not among the leaks")
	}
	got.Leaks = nil
	ct.Equal(t, got, string(schematest.Marshal(t, c.summary.Stats)))
}
