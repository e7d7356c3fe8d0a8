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

const (
	story    = "1 Zoë is in the den.\n2 Where is Zoë?\tden\t1\n"
	question = "1 who made it?\tAnn\n"
	chat     = "1 hello\thi\n2 bye\tso long\n"
)

func zoo(text string) string {
	return `{"turn": "single", "domain": [], "locale": "en", "dialog": [{"roles": ["A"], "utterance": "` + text + `"}], "summary": "s"}` + "\n"
}

type flags = pipeline.Options

func with(given flags) pipeline.Options {
	given.Adapters = options().Adapters
	return given
}

func TestWhatFilesAreReadAs(t *testing.T) {
	for name, c := range map[string]struct {
		files ct.Files
		flags flags
		want  string
	}{
		"names and content": {ct.Files{"hn/qa3_dev.txt": story, "tales-test.txt": story, "shop/train.txt": chat, "test/shop.txt": chat}, flags{},
			"babi/hn-qa3/validation/0 babi/tales/test/0 fbdialog/shop/test/0 fbdialog/shop/train/0"},
		"flags fill in what names leave open": {ct.Files{"qa1_test.txt": story, "x.txt": question}, flags{Dataset: "wikimovies", Subset: "mine", Split: "extra"},
			"babi/qa1/test/0 wikimovies/mine/extra/0"},
		"flags overrule names where nothing is open": {ct.Files{"qa1_test.txt": story}, flags{Dataset: "fbdialog", Subset: "mine", Split: "train"},
			"fbdialog/mine/train/0"},
		"equal bytes in two subsets are both read": {ct.Files{"en/qa1_test.txt": story, "en-10k/qa1_test.txt": story, "en/qa1_test (1).txt": story}, flags{},
			"babi/en-10k-qa1/test/0 babi/en-qa1/test/0"},
		"a derived corpus falls to the general form": {ct.Files{"personal-task1-trn.txt": "1 young\n2 hi\tapi_call a b c d e\n"}, flags{},
			"fbdialog/personal-task1/train/0"},
		"a stray list is not a resource": {ct.Files{"chat_train.txt": chat, "wiki.txt": "notes", "entities.txt": "x", "qa1_train.txt.lengths": "3"}, flags{},
			"fbdialog/chat/train/0"},
		"another tool's manifest":     {ct.Files{"manifest.json": "{}", "records/qa1_train.txt": story}, flags{}, "babi/qa1/train/0"},
		"an empty split has no shard": {ct.Files{"qa1_train.txt": story, "qa1_test.txt": "\n"}, flags{}, "babi/qa1/train/0"},
	} {
		var ids []string
		for _, r := range ct.Build(t, with(c.flags), c.files.Write(t)).Records {
			ids = append(ids, r.ID)
		}
		if got := strings.Join(ids, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestNumberedShardsFollowEachOther(t *testing.T) {
	got := ct.Build(t, options(), ct.Files{"z/train-10.jsonl": zoo("d"), "z/train-2.jsonl": zoo("b") + zoo("c"), "z/train-1.jsonl": zoo("a")}.Write(t))
	var seen []string
	for _, r := range got.Records {
		seen = append(seen, r.ID[len("dialogzoo/"):]+r.Dialog[0].Utterance)
	}
	ct.Equal(t, []any{seen, got.Rules()}, `[["z/train/0a", "z/train/1b", "z/train/2c", "z/train/3d"], "shard-gap"]`)
}

func TestWhatIsRefused(t *testing.T) {
	const lfs = "version https://git-lfs.github.com/spec/v1\noid sha256:00\n"
	for _, c := range []struct {
		files ct.Files
		flags flags
		usage bool
		want  []string
	}{
		{ct.Files{"x_train.txt": question}, flags{}, false, []string{"wikimovies, movie_dialog, dbll, fbdialog", "--dataset"}},
		{ct.Files{"tales.txt": story}, flags{}, false, []string{"unknown-split", "--as-split", "train, validation, test"}},
		{ct.Files{"train_and_test.txt": story}, flags{}, false, []string{"unknown-split"}},
		{ct.Files{"a/qa1_train.txt": story, "b/qa1_train.txt": story + story}, flags{}, false, []string{"a/qa1_train.txt", "b/qa1_train.txt", "babi/qa1/train"}},
		{ct.Files{"z/train.jsonl": zoo("a"), "z/train.json": zoo("b")}, flags{}, false, []string{"conflict"}},
		{ct.Files{"qa1_train.txt": story, "babi.tar.gz": lfs}, flags{}, false, []string{"babi.tar.gz:1:", "Git LFS"}},
		{ct.Files{"qa1_train.txt": "\n<!doctype HTML>\n"}, flags{}, false, []string{"HTML page"}},
		{ct.Files{"qa1_train.txt": strings.ReplaceAll(story, "\t", "  ")}, flags{}, false, []string{"tabs are missing"}},
		{ct.Files{"x_train.txt": strings.ReplaceAll(story, "\t", "  ")}, flags{}, false, []string{"tabs are missing"}},
		{ct.Files{"x_train.txt": "My stories\n" + story}, flags{}, false, []string{":1:", "title or header"}},
		{ct.Files{"qa1_train.txt": "\xff\xfe1\x00 \x00A\x00\n\x002"}, flags{}, false, []string{":2: error[encoding]"}},
		{ct.Files{"README.md": "Hello"}, flags{}, false, []string{"no data to read", "README.md"}},
		{ct.Files{"qa1_train.txt": story}, flags{Subset: "../up"}, true, []string{"must be of letters"}},
		{ct.Files{"qa1_train.txt": story}, flags{Split: "a-b"}, true, []string{"underscores"}},
		{ct.Files{"qa1_train.txt": story}, flags{Dataset: "baby"}, true, []string{"there are babi, dialog_babi"}},
		{ct.Files{"qa1_train.txt": story}, flags{Encoding: "klingon"}, true, []string{"--encoding"}},
		{ct.Files{"qa1_train.txt": story, "full_qa_dev.txt": question}, flags{Dataset: "babi"}, true, []string{"--select babi"}},
	} {
		if err := ct.Fails(t, with(c.flags), c.files.Write(t), c.want...); errors.Is(err, pipeline.ErrUsage) != c.usage {
			t.Errorf("%v: the wrong side is blamed", err)
		}
	}
}

func TestEncodingSparesCleanFiles(t *testing.T) {
	legacy := strings.ReplaceAll(strings.ReplaceAll(story, "ë", "\xeb"), "\n", "\r")
	got := ct.Build(t, with(flags{Encoding: "cp1252"}), ct.Files{"qa1_train.txt": story, "qa1_test.txt": legacy}.Write(t))
	ct.Equal(t, []string{got.Records[0].Dialog[1].Utterance, got.Records[1].Dialog[1].Utterance}, `["Where is Zoë?", "Where is Zoë?"]`)
}

func TestLinksInFoldersAreFollowedOnce(t *testing.T) {
	folder := ct.Files{"blobs/3f": story}.Write(t)
	snapshot := filepath.Join(folder, "en")
	ct.Must(t, errors.Join(os.Mkdir(snapshot, 0o777), os.Symlink("../blobs/3f", filepath.Join(snapshot, "qa1_train.txt")),
		os.Symlink(".", filepath.Join(snapshot, "loop")), os.Symlink("gone", filepath.Join(snapshot, "broken"))))
	got := ct.Build(t, options(), snapshot)
	ct.Equal(t, []any{len(got.Records), got.Records[0].ID, len(got.Ignored)}, `[1, "babi/en-qa1/train/0", 1]`)
}
