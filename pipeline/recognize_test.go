package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestWhatFilesAreReadAs(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name    string
		files   ct.Files
		options pipeline.Options
		wantIDs []string
	}{
		{
			name: "names and content tell",
			files: ct.Files{
				"hn/qa3_dev.txt": story,
				"tales-test.txt": story,
				"shop/train.txt": chat,
				"test/shop.txt":  chat,
			},
			wantIDs: []string{
				"babi/hn-qa3/validation/0",
				"babi/tales/test/0",
				"fbdialog/shop/test/0",
				"fbdialog/shop/train/0",
			},
		},
		{
			name:    "options fill in what names leave open",
			files:   ct.Files{"qa1_test.txt": story, "x.txt": question},
			options: pipeline.Options{Dataset: "wikimovies", Subset: "mine", Split: "extra"},
			wantIDs: []string{"babi/qa1/test/0", "wikimovies/mine/extra/0"},
		},
		{
			name:    "options overrule names where nothing is open",
			files:   ct.Files{"qa1_test.txt": story},
			options: pipeline.Options{Dataset: "fbdialog", Subset: "mine", Split: "train"},
			wantIDs: []string{"fbdialog/mine/train/0"},
		},
		{
			name:    "equal files are read once in each subset",
			files:   ct.Files{"en/qa1_test.txt": story, "en/qa1_test (1).txt": story, "en-10k/qa1_test.txt": story},
			wantIDs: []string{"babi/en-10k-qa1/test/0", "babi/en-qa1/test/0"},
		},
		{
			name:    "a dataset derived from dialog bAbI is read as the general format",
			files:   ct.Files{"personal-task1-trn.txt": "1 young\n2 hi\tapi_call a b c d e\n"},
			wantIDs: []string{"fbdialog/personal-task1/train/0"},
		},
		{
			name: "a stray list is not a resource",
			files: ct.Files{
				"chat_train.txt":        chat,
				"wiki.txt":              "notes",
				"entities.txt":          "x",
				"qa1_train.txt.lengths": "3",
			},
			wantIDs: []string{"fbdialog/chat/train/0"},
		},
		{
			name:    "another tool's manifest does not make a corpus",
			files:   ct.Files{"manifest.json": "{}", "records/qa1_train.txt": story},
			wantIDs: []string{"babi/qa1/train/0"},
		},
		{
			name:    "an empty split gives no records",
			files:   ct.Files{"qa1_train.txt": story, "qa1_test.txt": "\n"},
			wantIDs: []string{"babi/qa1/train/0"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := ct.Build(t, withBuiltin(test.options), test.files.Write(t))
			assertEqual(t, "ids", recordIDs(got.Records), test.wantIDs)
		})
	}
}

func TestNumberedShardsFollowEachOther(t *testing.T) {
	t.Parallel()
	got := ct.Build(t, options(), ct.Files{
		"z/train-1.jsonl":  dialogZooLine("a"),
		"z/train-2.jsonl":  dialogZooLine("b") + dialogZooLine("c"),
		"z/train-10.jsonl": dialogZooLine("d"),
	}.Write(t))

	var records []string
	for _, record := range got.Records {
		records = append(records, record.ID+": "+record.Dialog[0].Utterance)
	}
	assertEqual(t, "records", records, []string{
		"dialogzoo/z/train/0: a",
		"dialogzoo/z/train/1: b",
		"dialogzoo/z/train/2: c",
		"dialogzoo/z/train/3: d",
	})
	assertEqual(t, "rules of the findings", got.Rules(), "shard-gap")
}

func TestInputsThatAreRefused(t *testing.T) {
	t.Parallel()
	const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"
	storyWithoutTabs := strings.ReplaceAll(story, "\t", "  ")

	tests := []struct {
		name  string
		files ct.Files
		want  []string
	}{
		{
			name:  "a file that fits several datasets",
			files: ct.Files{"x_train.txt": question},
			want:  []string{"wikimovies, movie_dialog, dbll, fbdialog", "--dataset"},
		},
		{
			name:  "a name without a split",
			files: ct.Files{"tales.txt": story},
			want:  []string{"unknown-split", "--as-split", "train, validation, test"},
		},
		{
			name:  "a name with two splits",
			files: ct.Files{"train_and_test.txt": story},
			want:  []string{"unknown-split", `both "train" and "test"`, "--as-split"},
		},
		{
			name:  "two files for one split",
			files: ct.Files{"a/qa1_train.txt": story, "b/qa1_train.txt": story + story},
			want:  []string{"a/qa1_train.txt", "b/qa1_train.txt", "babi/qa1/train"},
		},
		{
			name:  "JSON and JSONL for one split",
			files: ct.Files{"z/train.jsonl": dialogZooLine("a"), "z/train.json": dialogZooLine("b")},
			want:  []string{"conflict"},
		},
		{
			name:  "a Git LFS pointer",
			files: ct.Files{"qa1_train.txt": story, "babi.tar.gz": lfsPointer},
			want:  []string{"babi.tar.gz:1:", "Git LFS"},
		},
		{
			name:  "a web page",
			files: ct.Files{"qa1_train.txt": "\n<!doctype HTML>\n"},
			want:  []string{"HTML page"},
		},
		{
			name:  "spaces for tabs, under a known name",
			files: ct.Files{"qa1_train.txt": storyWithoutTabs},
			want:  []string{"tabs are missing"},
		},
		{
			name:  "spaces for tabs, under an unknown name",
			files: ct.Files{"x_train.txt": storyWithoutTabs},
			want:  []string{"tabs are missing"},
		},
		{
			name:  "a title line",
			files: ct.Files{"x_train.txt": "My stories\n" + story},
			want:  []string{":1:", "title or header"},
		},
		{
			name:  "UTF-16 that ends in half a character",
			files: ct.Files{"qa1_train.txt": "\xff\xfe1\x00 \x00A\x00\n\x002"},
			want:  []string{":2: error[encoding]"},
		},
		{
			name:  "no data",
			files: ct.Files{"README.md": "Hello"},
			want:  []string{"no data to read", "README.md"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := ct.Fails(t, options(), test.files.Write(t), test.want...)
			if errors.Is(err, pipeline.ErrUsage) {
				t.Errorf("the error %v blames the arguments, not the data", err)
			}
		})
	}
}

func TestOptionsThatAreRefused(t *testing.T) {
	t.Parallel()
	source := ct.Files{"qa1_train.txt": story}.Write(t)

	tests := []struct {
		name    string
		options pipeline.Options
		want    string
	}{
		{"a subset that is a path", pipeline.Options{Subset: "../up"}, "must be of letters"},
		{"a split with a hyphen", pipeline.Options{Split: "a-b"}, "underscores"},
		{"an unknown dataset", pipeline.Options{Dataset: "baby"}, "there are babi, dialog_babi"},
		{"an unknown encoding", pipeline.Options{Encoding: "klingon"}, "--encoding"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assertUsageError(t, ct.Fails(t, withBuiltin(test.options), source, test.want))
		})
	}

	t.Run("a dataset that is meant as a selection", func(t *testing.T) {
		twoDatasets := ct.Files{"qa1_train.txt": story, "full_qa_dev.txt": question}.Write(t)
		assertUsageError(t, ct.Fails(t, withBuiltin(pipeline.Options{Dataset: "babi"}), twoDatasets, "--select babi"))
	})
}

func TestEncodingAppliesOnlyToFilesThatAreNotUTF8(t *testing.T) {
	t.Parallel()
	legacyStory := strings.NewReplacer("ë", "\xeb", "\n", "\r").Replace(story)
	source := ct.Files{"qa1_train.txt": story, "qa1_test.txt": legacyStory}.Write(t)

	got := ct.Build(t, withBuiltin(pipeline.Options{Encoding: "cp1252"}), source)

	questions := map[string]string{}
	for _, record := range got.Records {
		questions[record.Split] = record.Dialog[1].Utterance
	}
	assertEqual(t, "questions", questions, map[string]string{"train": "Where is Zoë?", "test": "Where is Zoë?"})
}

// The folder is laid out like a snapshot in Hugging Face's cache, whose files are links to blobs.
func TestLinksInFoldersAreFollowedOnce(t *testing.T) {
	t.Parallel()
	snapshot := filepath.Join(ct.Files{"blobs/3f": story}.Write(t), "en")
	ct.Must(t, os.Mkdir(snapshot, 0o777))
	ct.Must(t, os.Symlink("../blobs/3f", filepath.Join(snapshot, "qa1_train.txt")))
	ct.Must(t, os.Symlink(".", filepath.Join(snapshot, "loop")))
	ct.Must(t, os.Symlink("gone", filepath.Join(snapshot, "broken")))

	got := ct.Build(t, options(), snapshot)

	assertEqual(t, "ids", recordIDs(got.Records), []string{"babi/en-qa1/train/0"})
	assertEqual(t, "ignored files", len(got.Ignored), 1)
}
