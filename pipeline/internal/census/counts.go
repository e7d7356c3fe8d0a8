package census

import (
	"maps"
	"slices"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/selection"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

// totalKey is the key under which a stats.Totals has the sum of all families.
const totalKey = "total"

// Count adds a record to the counts of records, turns, replies and examples, which need neither tokens nor hashes.
// If s is still zero, it takes the record's dataset, subset and split as its own.
func Count(s *stats.Split, r *unified.Record) {
	if s.Examples == nil {
		s.Dataset = r.Dataset
		s.Subset = r.Subset
		s.Split = r.Split
		s.Examples = map[unified.Task]int64{}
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

// Sum adds up results of Count, which may be in any order. Splits without records are left out.
func Sum(counts []stats.Split) *stats.Stats {
	sums := map[selection.Key]*stats.Split{}
	for _, count := range counts {
		if count.Records == 0 {
			continue
		}
		key := keyOf(&count)
		sum := sums[key]
		if sum == nil {
			sum = &stats.Split{
				Dataset:  count.Dataset,
				Subset:   count.Subset,
				Split:    count.Split,
				Examples: map[unified.Task]int64{},
			}
			sums[key] = sum
		}
		sum.Records += count.Records
		sum.Turns += count.Turns
		sum.Replies += count.Replies
		addCounts(sum.Examples, count.Examples)
	}

	splits := []stats.Split{}
	for _, key := range slices.SortedFunc(maps.Keys(sums), selection.Compare) {
		splits = append(splits, *sums[key])
	}
	return newStats(splits)
}

// newStats returns a Stats that has the splits, which must be sorted, and the task tables that follow from them.
func newStats(splits []stats.Split) *stats.Stats {
	all := &stats.Stats{
		FormatVersion: corpus.FormatVersion,
		Covers:        []string{},
		Tasks:         stats.Totals{},
		Datasets:      []stats.Dataset{},
		Splits:        splits,
	}
	for i, split := range splits {
		if i == 0 || split.Dataset != splits[i-1].Dataset {
			all.Datasets = append(all.Datasets, stats.Dataset{Dataset: split.Dataset, Tasks: stats.Totals{}})
		}
		dataset := &all.Datasets[len(all.Datasets)-1]
		all.Covers = insertSorted(all.Covers, split.Split)
		dataset.Covers = insertSorted(dataset.Covers, split.Split)
		for task, n := range split.Examples {
			addTotal(all.Tasks, task, n)
			addTotal(dataset.Tasks, task, n)
		}
	}
	return all
}

func keyOf(s *stats.Split) selection.Key {
	return selection.Key{Dataset: s.Dataset, Subset: s.Subset, Split: s.Split}
}

func addTotal(t stats.Totals, task unified.Task, n int64) {
	t[string(task)] += n
	t[totalKey] += n
}

// addCounts adds each value of counts to that of the same key in sum.
func addCounts[K comparable](sum, counts map[K]int64) {
	for key, n := range counts {
		sum[key] += n
	}
}

func sumValues[K comparable](counts map[K]int64) int64 {
	var sum int64
	for _, n := range counts {
		sum += n
	}
	return sum
}

// insertSorted adds a name to a sorted list, unless it is there already.
func insertSorted(names []string, name string) []string {
	i, found := slices.BinarySearch(names, name)
	if found {
		return names
	}
	return slices.Insert(names, i, name)
}
