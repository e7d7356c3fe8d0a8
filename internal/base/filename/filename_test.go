package filename_test

import (
	"testing"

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
		{"out of vocabulary", "/d/task1-tst-OOV.txt", "test_oov"},
		{"only test is out of vocabulary", "/d/task1-trn-OOV.txt", "train"},
	})
}

func TestShard(t *testing.T) {
	for _, c := range []struct {
		name, file, series string
		number             int
	}{
		{"one of several", "/d/train-00002-of-00009.jsonl", "train", 2},
		{"a part", "/d/shop_Part3.jsonl.gz", "shop", 3},
		{"only a number", "/d/0.parquet", "", 0},
		{"no number", "/d/train.jsonl", "train", -1},
		{"too many digits", "/d/a-99999999999999999999.txt", "a-99999999999999999999", -1},
	} {
		t.Run(c.name, func(t *testing.T) {
			series, number := filename.Shard(c.file)
			if series != c.series || number != c.number {
				t.Errorf("got %q and %d, want %q and %d", series, number, c.series, c.number)
			}
		})
	}
}

func TestSubset(t *testing.T) {
	run(t, func(file string) string { return filename.Subset(file, false) }, []testCase{
		{"the split at the end", "/d/Shop_dev.txt", "Shop"},
		{"the split at the start", "/d/train-shop.txt", "shop"},
		{"the split in the middle", "/d/shop.test.OOV.v2.txt", "shop.v2"},
		{"unsafe characters", "/d/my shop (train).txt", "my_shop__train"},
		{"only a split", "/d/shop.zip/train.txt", "shop"},
		{"a folder that is a split", "/d/shop/train/train.txt", "shop"},
		{"no name anywhere", "/train.txt", "default"},
		{"a number is kept", "/d/shop_train_001.txt", "shop_001"},
	})
}

func TestSubsetOfAShard(t *testing.T) {
	run(t, func(file string) string { return filename.Subset(file, true) }, []testCase{
		{"a number after the split", "/d/shop_train_1.jsonl", "shop"},
		{"a padded number", "/d/shop-0001.jsonl", "shop"},
		{"a number alone", "/d/shop/7.jsonl", "shop"},
		{"a number in the name", "/d/task2.jsonl", "task2"},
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
