package pipeline_test

import (
	"fmt"
	"path/filepath"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

// splitSizes returns a text such as "babi/qa1/train 2" for each split.
func splitSizes(got ct.Result) []string {
	var sizes []string
	for _, split := range got.Stats.Splits {
		sizes = append(sizes, fmt.Sprintf("%s/%s/%s %d", split.Dataset, split.Subset, split.Split, split.Records))
	}
	return sizes
}

// gameLog returns a log of Task & Talk with one game about an object of the given colour.
func gameLog(colour string) string {
	const game = `[{"image": [%[1]q, "ring"], "task": ["colour"], "gt": [%[1]q], "pred": [%[1]q], "chat": ["X", "0"]}]`
	return fmt.Sprintf(game, colour)
}

func TestSplitsAndShardsInNames(t *testing.T) {
	t.Parallel()
	const (
		uuid      = "0b7e5c1a-3f2d-4c6b-9a18-5d4e3f2a1b0c"
		otherUUID = "77aa5c1a-3f2d-4c6b-9a18-5d4e3f2a1b0c"
		ownRecord = `{"id":"quiz/easy/train/0","dataset":"quiz","subset":"easy","split":"train","turn":"single",` +
			`"domain":[],"locale":"en","dialog":[{"roles":["USER"],"utterance":"a"}]}` + "\n"
	)
	a := dialogZooLine("a")
	b := dialogZooLine("b")

	tests := []struct {
		name      string
		files     ct.Files
		options   pipeline.Options
		want      []string
		wantRules string
	}{
		{
			name:  "a split after a digit",
			files: ct.Files{"shop2trn.txt": chat, "shop2tst.txt": chat},
			want:  []string{"fbdialog/shop2/test 1", "fbdialog/shop2/train 1"},
		},
		{
			name:    "a split in a longer word gives way to the option",
			files:   ct.Files{"WebDev.jsonl": a, "shop.jsonl": b, "shop_test.jsonl": a},
			options: pipeline.Options{Split: "train"},
			want:    []string{"dialogzoo/WebDev/train 1", "dialogzoo/shop/test 1", "dialogzoo/shop/train 1"},
		},
		{
			name:    "two splits in a name, and the option",
			files:   ct.Files{"shop_val_test.txt": chat},
			options: pipeline.Options{Split: "test"},
			want:    []string{"fbdialog/shop/test 1"},
		},
		{
			name:  "a time of day",
			files: ct.Files{"log-train_07:30:00.json": gameLog("jade"), "log-test_07:30:00.json": gameLog("red")},
			want:  []string{"task_talk/log_07_30_00/test 1", "task_talk/log_07_30_00/train 1"},
		},
		{
			name:  "runs whose settings end their names",
			files: ct.Files{"log-train_4_3.json": gameLog("jade"), "log-train_4_4.json": gameLog("red")},
			want:  []string{"task_talk/log_4_3/train 1", "task_talk/log_4_4/train 1"},
		},
		{
			name: "Spark skips numbers, and repeats them when it appends",
			files: ct.Files{
				"shop_train.json/part-00000-" + uuid + "-c000.json":      a,
				"shop_train.json/part-00000-" + otherUUID + "-c000.json": b,
				"shop_train.json/part-00005-" + uuid + "-c000.json":      a + b,
				"shop_train.json/_SUCCESS":                               "",
			},
			want: []string{"dialogzoo/shop/train 4"},
		},
		{
			name: "Hugging Face's hashes",
			files: ct.Files{
				"shop/train-00000-of-00002-5f3a9c1b2d4e6078.jsonl": a,
				"shop/train-00001-of-00002-0c1d2e3f4a5b6c7d.jsonl": b,
			},
			want: []string{"dialogzoo/shop/train 2"},
		},
		{
			name:  "DuckDB's partitions",
			files: ct.Files{"shop/split=test/data_0.json": a, "shop/split=test/data_1.json": b},
			want:  []string{"dialogzoo/shop/test 2"},
		},
		{
			name:  "shards of numbered lines",
			files: ct.Files{"shop_train-1-of-2.txt": chat, "shop_train-2-of-2.txt": chat + chat},
			want:  []string{"fbdialog/shop/train 3"},
		},
		{
			name:      "the last shard is missing",
			files:     ct.Files{"z/train-00000-of-00003.jsonl": a, "z/train-00001-of-00003.jsonl": b},
			want:      []string{"dialogzoo/z/train 2"},
			wantRules: "shard-gap",
		},
		{
			name:      "one shard of two",
			files:     ct.Files{"z/train-00001-of-00002.jsonl": a},
			want:      []string{"dialogzoo/z/train 1"},
			wantRules: "shard-gap",
		},
		{
			name:      "the first shards are missing",
			files:     ct.Files{"z/train-00002.jsonl": a, "z/train-00003.jsonl": b},
			want:      []string{"dialogzoo/z/train 2"},
			wantRules: "shard-gap",
		},
		{
			name:  "days are no gap",
			files: ct.Files{"z/train_20240501.jsonl": a, "z/train_20240601.jsonl": b},
			want:  []string{"dialogzoo/z/train 2"},
		},
		{
			name: "folders of one name",
			files: ct.Files{
				"shop/data/train.csv": "question,answer\na,b\n",
				"bank/data/train.csv": "question,answer\nc,d\n",
			},
			want: []string{"table/bank-data/train 1", "table/shop-data/train 1"},
		},
		{
			name:      "the folder against the name",
			files:     ct.Files{"woz/test/train_booking.jsonl": a},
			want:      []string{"dialogzoo/booking/train 1"},
			wantRules: "other-split",
		},
		{
			name:      "a higher folder against the name",
			files:     ct.Files{"dev/woz/booking_train.txt": chat},
			want:      []string{"fbdialog/booking/train 1"},
			wantRules: "other-split",
		},
		{
			name:      "the name against the record",
			files:     ct.Files{"heldout_test.jsonl": ownRecord},
			want:      []string{"quiz/easy/train 1"},
			wantRules: "other-split",
		},
		{
			name:      "the record against a split in a longer word",
			files:     ct.Files{"WebDev.jsonl": `{"split": "train", ` + a[1:]},
			want:      []string{"dialogzoo/WebDev/train 1"},
			wantRules: "other-split",
		},
		{
			name:    "the option settles a disagreement",
			files:   ct.Files{"woz/test/train_booking.jsonl": a},
			options: pipeline.Options{Split: "test"},
			want:    []string{"dialogzoo/booking/test 1"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := ct.Build(t, withBuiltin(test.options), test.files.Write(t))
			assertEqual(t, "splits", splitSizes(got), test.want)
			assertEqual(t, "rules of the findings", got.Rules(), test.wantRules)
		})
	}
}

func TestShardsWithoutNamesGoByTheFolderThatIsNamed(t *testing.T) {
	t.Parallel()
	folder := ct.Files{"shop_test/data_0.json": dialogZooLine("a")}.Write(t)
	got := ct.Build(t, options(), filepath.Join(folder, "shop_test"))
	assertEqual(t, "splits", splitSizes(got), []string{"dialogzoo/shop/test 1"})
}

func TestShardsOfTwoExportsAreRefused(t *testing.T) {
	t.Parallel()
	files := ct.Files{
		"z/train-00000-of-00001.jsonl": dialogZooLine("a"),
		"z/train-00001-of-00002.jsonl": dialogZooLine("b"),
	}
	assertFinding(t, ct.Fails(t, options(), files.Write(t), "conflict"))
}
