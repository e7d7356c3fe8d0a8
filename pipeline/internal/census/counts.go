// Package census computes the statistics. A Counter counts a part of a corpus and writes tally files, and
// Merge makes exact figures of those files.
//
// What does not simply add up (vocabulary, duplicates, overlap, answers) is kept as marks: a hash with a
// count. The marks of a file are in buckets by hash, so Merge can take a few buckets of all files at a
// time, and its memory does not follow the corpus.
package census

import (
	"maps"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// Count adds a record to the four counts that need no tokens and no hashes. The first one names the split.
func Count(s *stats.Split, r *unified.Record) {
	if s.Examples == nil {
		s.Dataset, s.Subset, s.Split, s.Examples = r.Dataset, r.Subset, r.Split, map[unified.Task]int64{}
	}
	s.Records++
	s.Turns += int64(len(r.Dialog))
	for _, task := range r.Tasks {
		s.Examples[task]++
	}
	for i := range r.Dialog {
		turn := &r.Dialog[i]
		if turn.IsReply() {
			s.Replies++
		}
		for _, task := range turn.Tasks {
			s.Examples[task]++
		}
	}
}

func keyOf(s *stats.Split) selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

// Sum adds up what Count has counted apart, in any order. Splits without records are left out.
func Sum(parts []stats.Split) *stats.Stats {
	sums := map[selection.Key]*stats.Split{}
	for _, part := range parts {
		if part.Records == 0 {
			continue
		}
		sum := sums[keyOf(&part)]
		if sum == nil {
			sum = &stats.Split{Dataset: part.Dataset, Subset: part.Subset, Split: part.Split, Examples: map[unified.Task]int64{}}
			sums[keyOf(&part)] = sum
		}
		sum.Records += part.Records
		sum.Turns += part.Turns
		sum.Replies += part.Replies
		addCounts(sum.Examples, part.Examples)
	}
	splits := []stats.Split{}
	for _, key := range slices.SortedFunc(maps.Keys(sums), selection.Compare) {
		splits = append(splits, *sums[key])
	}
	return withTaskTables(splits)
}

func addCounts[K comparable](sum, part map[K]int64) {
	for key, n := range part {
		sum[key] += n
	}
}

// withTaskTables returns the Stats of splits that are in order.
func withTaskTables(splits []stats.Split) *stats.Stats {
	all := &stats.Stats{FormatVersion: corpus.FormatVersion, Covers: []string{}, Tasks: stats.Totals{}, Datasets: []stats.Dataset{}, Splits: splits}
	for i, s := range splits {
		if i == 0 || s.Dataset != splits[i-1].Dataset {
			all.Datasets = append(all.Datasets, stats.Dataset{Dataset: s.Dataset, Tasks: stats.Totals{}})
		}
		d := &all.Datasets[len(all.Datasets)-1]
		all.Covers, d.Covers = include(all.Covers, s.Split), include(d.Covers, s.Split)
		for task, n := range s.Examples {
			addTotal(all.Tasks, task, n)
			addTotal(d.Tasks, task, n)
		}
	}
	return all
}

func addTotal(t stats.Totals, task unified.Task, n int64) {
	t[string(task)] += n
	t["total"] += n
}

// include adds a name to a sorted set.
func include(names []string, name string) []string {
	if i, found := slices.BinarySearch(names, name); !found {
		return slices.Insert(names, i, name)
	}
	return names
}
