package filename_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/babizoo/babizoo/internal/base/filename"
)

type testCase struct{ name, input, want string }

func run(t *testing.T, f func(string) string, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := f(c.input); got != c.want {
				t.Errorf("%q gives %q, want %q", c.input, got, c.want)
			}
		})
	}
}

func TestStem(t *testing.T) {
	run(t, filename.Stem, []testCase{
		{"text", "/d/QA1_Train.TXT", "qa1_train"},
		{"tab-separated", "/d/a.b.tsv", "a.b"},
		{"no extension", "/d.old/wiki", "wiki"},
		{"a file made from the data", "/d/qa1_train.txt.lengths", ""},
		{"another format", "/d/train.json", ""},
	})
}

func TestStemOf(t *testing.T) {
	run(t, func(file string) string { return filename.StemOf(file, ".csv") }, []testCase{
		{"the given extension", "/d/Train.CSV", "train"},
		{"no extension", "/d/train", "train"},
		{"another extension", "/d/train.txt", ""},
	})
}

func TestFolder(t *testing.T) {
	run(t, filename.Folder, []testCase{
		{"a folder", "/d/EN-10k/a.txt", "en-10k"},
		{"an archive", "/d/Quiz.TAR.gz/a.txt", "quiz"},
		{"a dot that starts no known extension", "/d/v1.2/a.txt", "v1.2"},
	})
}

func TestSplitName(t *testing.T) {
	run(t, filename.SplitName, []testCase{
		{"train", "TRN", "train"},
		{"validation", "dev", "validation"},
		{"test", "Testing", "test"},
		{"a longer word", "trains", ""},
		{"no word", "", ""},
	})
}

func TestSplit(t *testing.T) {
	run(t, filename.Split, []testCase{
		{"in the name", "/d/shop_dev.txt", "validation"},
		{"before a digit", "/d/train2.txt", "train"},
		{"inside a word", "/d/contest.txt", ""},
		{"named twice", "/d/train_trn.txt", "train"},
		{"two splits in the name", "/d/test/train_dev.txt", ""},
		{"in the folder", "/d/Test/shop.txt", "test"},
		{"in an archive's name", "/d/dev.zip/shop.txt", "validation"},
		{"the name before the folder", "/d/test/shop_train.txt", "train"},
		{"not in a higher folder", "/train/d/shop.txt", ""},
		{"after a digit", "/d/task1trn.txt", "train"},
		{"at the end of a longer word", "/d/shopTest.txt", "test"},
		{"with set", "/d/trainset.csv", "train"},
		{"the folder before a longer word", "/d/train/WebDev.txt", "train"},
		{"a partition", "/d/split=dev/data_0.parquet", "validation"},
		{"the folder of a shard without a name", "/d/shop_test.csv/part-00000-" + uuid + "-c000.csv", "test"},
		{"out of vocabulary", "/d/task1-tst-OOV.txt", "test_oov"},
		{"only test is out of vocabulary", "/d/task1-trn-OOV.txt", "train"},
	})
}

func TestSplitKind(t *testing.T) {
	run(t, filename.SplitKind, []testCase{
		{"a capital", "Test", "test"},
		{"a short form", "tst", "test"},
		{"a longer name", "test_oov", "test"},
		{"a word within", "shop_eval_2", "validation"},
		{"a word glued on", "devset", "validation"},
		{"held out", "held_out", "test"},
		{"the first word", "train_without_test", "train"},
		{"a name of one's own", "extra", ""},
	})
}

func TestSplitWordsOfANameWithTwo(t *testing.T) {
	got := filename.SplitsOf("/d/test/belief_Val_dev_test.txt")
	want := filename.Splits{Words: []string{"Val", "test"}, Folder: "test"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const uuid = "0b7e5c1a-3f2d-4c6b-9a18-5d4e3f2a1b0c"

func TestShardOf(t *testing.T) {
	type shard = filename.Shard
	for _, c := range []struct {
		name, file string
		want       shard
	}{
		{"one of several", "/d/train-00002-of-00009.jsonl", shard{Series: "train", Number: 2, Total: 9}},
		{"with a hash", "/d/train-00001-of-00002-5f3a9c1b.parquet", shard{Series: "train", Number: 1, Total: 2}},
		{"a part", "/d/shop_Part3.jsonl.gz", shard{Series: "shop", Number: 3}},
		{"padded", "/d/shop-0101.csv", shard{Series: "shop", Number: 101, IsPadded: true}},
		{"Spark", "/d/part-00007-" + uuid + "-c000.snappy.parquet", shard{Number: 7, IsUnique: true}},
		{"Databricks", "/d/part-00001-tid-42-" + uuid + "-9-1-c000.json", shard{Number: 1, IsUnique: true}},
		{"pyarrow", "/d/0b7e5c1a3f2d4c6b9a185d4e3f2a1b0c-2.parquet", shard{Number: 2, IsUnique: true}},
		{"only a number", "/d/0.parquet", shard{}},
		{"no number", "/d/train.jsonl", shard{Series: "train", Number: -1}},
		{"too many digits", "/d/a-99999999999999999999.txt", shard{Series: "a-99999999999999999999", Number: -1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, filename.ShardOf(c.file), cmpopts.IgnoreUnexported(shard{})); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func subsetOf(sharded bool) func(string) string {
	return func(file string) string { return filename.SubsetOf(file, filename.Split(file), sharded).Name }
}

func TestSubset(t *testing.T) {
	run(t, subsetOf(false), []testCase{
		{"the split at the end", "/d/Shop_dev.txt", "Shop"},
		{"the split at the start", "/d/train-shop.txt", "shop"},
		{"the split in the middle", "/d/shop.test.OOV.v2.txt", "shop.v2"},
		{"the split after a digit", "/d/shop2trn.txt", "shop2"},
		{"the split before a digit", "/d/shop_train10k.txt", "shop_10k"},
		{"the split in a longer word", "/d/shopTest.txt", "shop"},
		{"the split with set", "/d/shop_devset.txt", "shop"},
		{"a longer word that is not the split", "/d/train/WebDev.txt", "WebDev"},
		{"unsafe characters", "/d/my shop (train).txt", "my_shop"},
		{"only a split", "/d/shop.zip/train.txt", "shop"},
		{"a folder that is a split", "/d/shop/train/train.txt", "shop"},
		{"no name anywhere", "/train.txt", "default"},
		{"a number is kept", "/d/shop_train_001.txt", "shop_001"},
		{"a number that can only be a shard's", "/d/shop_train-00001-of-00002.txt", "shop"},
	})
}

func TestSubsetOfAShard(t *testing.T) {
	run(t, subsetOf(true), []testCase{
		{"a number after the split", "/d/shop_train_1.jsonl", "shop"},
		{"a number glued to the split", "/d/shop_train1.jsonl", "shop"},
		{"a padded number", "/d/shop-0101.jsonl", "shop"},
		{"a number alone", "/d/shop/7.jsonl", "shop"},
		{"a hash", "/d/shop/train-00000-of-00002-5f3a9c1b2d4e6078.parquet", "shop"},
		{"Spark", "/d/shop_train.parquet/part-00000-" + uuid + "-c000.snappy.parquet", "shop"},
		{"DuckDB", "/d/shop/split=test/data_0.parquet", "shop"},
		{"a number in the name", "/d/task2.jsonl", "task2"},
		{"a number in the name, after the split", "/d/train_task100.jsonl", "task100"},
		{"settings", "/d/games-train_4_3.json", "games_4_3"},
		{"a time", "/d/games-train_09:15:00.json", "games_09_15_00"},
		{"a date", "/d/shop_train_2024-05-01.jsonl", "shop_2024-05-01"},
		{"a date and a time", "/d/shop_train_20240501_091500.jsonl", "shop_20240501_091500"},
		{"a shard of a date", "/d/shop_train_2024-05-01_003.jsonl", "shop_2024-05-01"},
		{"no number", "/d/shop_train.jsonl", "shop"},
	})
}

func TestSafe(t *testing.T) {
	run(t, filename.Safe, []testCase{
		{"safe already", "Zoë_p0.5-a=b+c", "Zoë_p0.5-a=b+c"},
		{"combining marks", "Zoe\u0308", "Zoe\u0308"},
		{"path and glob characters", `a/b\c*[d]`, "a_b_c__d_"},
		{"the folder above", "..", "_."},
		{"invalid UTF-8", "a\xff", "a_"},
	})
}
