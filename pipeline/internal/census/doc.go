// Package census computes the statistics of a corpus. All figures are exact, and memory use grows with the number of
// splits, not with their size.
//
// The work has two steps. First a [Counter] reads the records of one shard, and writes one or more count files.
// Counters share nothing, so shards can be counted in parallel or on different machines. Then [Merge] combines
// the count files into a [stats.Stats]. [CountStored] does both for a corpus or mixture that is already stored.
// A job that needs only the numbers of records, turns, replies and examples uses [Count] and [Sum] instead.
//
// # Segments and entries
//
// A segment is the finest unit that figures are kept for, such as the QA examples of babi/en-qa1/test. Every
// row of every table covers some whole segments. Figures that add up, such as the number of turns, are plain
// counters in the segment.
//
// The other figures depend on which things are equal: vocabulary, duplicates, overlap, leaks, top answers and
// baselines. For those a Counter keeps entries. An entry says that the record, example, token or answer with
// some fingerprint occurred so many times in some segment.
//
// # The merge
//
// Merge is an external group-by on the fingerprint. A count file keeps its entries in buckets, by the first bits of
// their fingerprint, so equal fingerprints are in the same bucket of every file. A [Range] of buckets can therefore be
// reduced by itself, on any machine. [Reduce]
//
//  1. links each segment to the rows that it counts towards: its split's, and its groups' under --by;
//  2. reads the range of every file, and sorts it by fingerprint. The entries of a kind that have one fingerprint are
//     then adjacent, and are called a run;
//  3. reduces each run to changes of the rows' figures. For example, a token's run adds one to the vocabulary of
//     every row that it has an entry in, and a test split's entry is unseen if the run has none of train.
//
// Merge reduces the ranges that it is given no [Result] for, and adds up the results and the files' segments. Last it
// reads the few texts that the figures show, which are the top answers and the ids of leaked examples.
//
// Ties always go to what was seen first, so the figures do not depend on how the rows were cut into files.
// The format of a count file is described in countfile.go.
package census
