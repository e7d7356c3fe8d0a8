package corpus_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/base/store"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/internal/testkit/storetest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/mixture"
	"github.com/babizoo/babizoo/pipeline"
)

// A writer makes an output folder from the sample corpus, and returns its path.
type writer func(t *testing.T, sample string, isJSONL bool) string

func linearized(o pipeline.LinearizeOptions) writer {
	return func(t *testing.T, sample string, isJSONL bool) string {
		t.Helper()
		o.JSONL = isJSONL
		out := filepath.Join(t.TempDir(), "out")
		_, err := pipeline.Linearize(storetest.WithoutSync(t.Context()), sample, out, o)
		ct.Must(t, err)
		return out
	}
}

// mixed writes a mixture of three rows in two shards.
func mixed(format string) writer {
	return func(t *testing.T, sample string, isJSONL bool) string {
		t.Helper()
		recipe := &mixture.Recipe{Format: format, Sources: []mixture.Source{
			{Name: "train", Corpus: sample},
			{Name: "exam", Corpus: sample, Splits: []string{"test"}},
		}}
		out := filepath.Join(t.TempDir(), "out")
		o := mixture.Options{JSONL: isJSONL, Shards: 2}
		_, err := mixture.Mix(storetest.WithoutSync(t.Context()), recipe, out, o)
		ct.Must(t, err)
		return out
	}
}

// A reader calls one method of Corpus. It returns a text for each row up to the first error.
type reader func(ctx context.Context, c *corpus.Corpus) ([]string, error)

func readExamples(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.Examples(ctx, corpus.Selection{}), func(e *linearize.Example) string {
		return e.Subset + " " + e.Completion
	})
}

func readChats(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.Chats(ctx, corpus.Selection{}), func(chat *linearize.Chat) string {
		if chat.Messages == nil {
			return chat.Subset + " completion " + lastContent(chat.Completion)
		}
		return chat.Subset + " " + lastContent(chat.Messages)
	})
}

func readMixedExamples(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.MixedExamples(ctx, "train"), func(e *corpus.MixedExample) string {
		return e.Source + " " + e.Completion
	})
}

func readMixedChats(ctx context.Context, c *corpus.Corpus) ([]string, error) {
	return describe(c.MixedChats(ctx, "train"), func(chat *corpus.MixedChat) string {
		return chat.Source + " " + lastContent(chat.Messages)
	})
}

func lastContent(messages []linearize.Message) string { return messages[len(messages)-1].Content }

// output is a kind of folder that holds sequences.
type output struct {
	name  string
	write writer
	read  reader
	want  []string
}

func outputs() []output {
	promptCompletion := linearize.Options{PromptCompletion: true}
	return []output{
		{
			name:  "examples",
			write: linearized(pipeline.LinearizeOptions{Format: "seq"}),
			read:  readExamples,
			want:  []string{"qa2 quay", "qa2 mill", "qa10 mill"},
		},
		{
			name:  "chats",
			write: linearized(pipeline.LinearizeOptions{Format: "chat"}),
			read:  readChats,
			want:  []string{"qa2 quay", "qa2 mill", "qa10 mill"},
		},
		{
			name:  "chats as prompt and completion",
			write: linearized(pipeline.LinearizeOptions{Format: "chat", Options: promptCompletion}),
			read:  readChats,
			want:  []string{"qa2 completion quay", "qa2 completion mill", "qa10 completion mill"},
		},
		{
			name:  "mixed examples",
			write: mixed("seq"),
			read:  readMixedExamples,
			want:  []string{"train mill", "exam quay", "train mill"},
		},
		{
			name:  "mixed chats",
			write: mixed("chat"),
			read:  readMixedChats,
			want:  []string{"train mill", "exam quay", "train mill"},
		},
	}
}

// eachOutput runs a subtest on a new folder of each of the outputs, in Parquet and in JSONL.
func eachOutput(t *testing.T, test func(t *testing.T, o output, folder string)) {
	t.Helper()
	sample := buildSample(t, "parquet")
	for _, o := range outputs() {
		for _, format := range []string{"parquet", "jsonl"} {
			t.Run(o.name+" in "+format, func(t *testing.T) {
				test(t, o, o.write(t, sample, format == "jsonl"))
			})
		}
	}
}

func TestSequencesAreReadInOrder(t *testing.T) {
	eachOutput(t, func(t *testing.T, o output, folder string) {
		got, err := o.read(t.Context(), mustOpen(t, folder))
		ct.Must(t, err)
		if diff := cmp.Diff(o.want, got); diff != "" {
			t.Errorf("the rows (-want +got):\n%s", diff)
		}
	})
}

func TestACorpusHasTheExamplesOfItsRecords(t *testing.T) {
	l, err := linearize.New(linearize.Options{})
	ct.Must(t, err)
	train := corpus.Selection{Splits: []string{"train"}}

	for _, format := range []string{"parquet", "jsonl"} {
		t.Run(format, func(t *testing.T) {
			c := mustOpen(t, buildSample(t, format))
			var want []*linearize.Example
			for _, record := range ct.Collect(t, c.Records(t.Context(), train)) {
				for _, example := range ct.Collect(t, l.Examples(record)) {
					want = append(want, &example)
				}
			}

			got := ct.Collect(t, c.Examples(t.Context(), train))
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the examples (-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheWrongKindOfFolder(t *testing.T) {
	sample := buildSample(t, "parquet")
	chats := linearized(pipeline.LinearizeOptions{Format: "chat"})(t, sample, false)
	text := linearized(pipeline.LinearizeOptions{Format: "text"})(t, sample, false)
	mixedExamples := mixed("seq")(t, sample, false)
	mixedChats := mixed("chat")(t, sample, false)

	readTestSplit := func(ctx context.Context, c *corpus.Corpus) ([]string, error) {
		return describe(c.MixedExamples(ctx, "test"), func(e *corpus.MixedExample) string { return e.ID })
	}
	tests := []struct {
		name   string
		folder string
		read   reader
		want   string
	}{
		{"a corpus as chats", sample, readChats, "which Corpus.Examples reads"},
		{"a corpus as a mixture", sample, readMixedExamples, "which Corpus.Examples reads"},
		{"chats as examples", chats, readExamples, "which Corpus.Chats reads"},
		{"a mixture as examples", mixedExamples, readExamples, "which Corpus.MixedExamples reads"},
		{"mixed examples as chats", mixedExamples, readMixedChats, "which Corpus.MixedExamples reads"},
		{"mixed chats as examples", mixedChats, readMixedExamples, "which Corpus.MixedChats reads"},
		{"a mixture as records", mixedExamples, readRecords, "name the corpus that it was made from"},
		{"text as examples", text, readExamples, "to seq or chat write them"},
		{"a split that a mixture lacks", mixedExamples, readTestSplit, "there are: train"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := test.read(t.Context(), mustOpen(t, test.folder))
			checkUsageError(t, err, test.want)
		})
	}
}

// lastShard returns the manifest's entry for the shard of sequences that is read last, which has one row.
func lastShard(c *corpus.Corpus) *corpus.File {
	i := slices.IndexFunc(c.Manifest.Files, func(f corpus.File) bool {
		isLast := f.Subset == "qa10" || strings.Contains(f.Path, "train-00001")
		return f.Kind == corpus.KindSequences && isLast
	})
	return &c.Manifest.Files[i]
}

// replaceShard overwrites a shard, and makes its entry agree with the new content.
func replaceShard(t *testing.T, folder string, shard *corpus.File, content string) {
	t.Helper()
	ct.Must(t, os.WriteFile(filepath.Join(folder, shard.Path), []byte(content), 0o666))
	shard.Bytes = int64(len(content))
	shard.SHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
}

func TestADamagedShardGivesNoRow(t *testing.T) {
	eachOutput(t, func(t *testing.T, o output, folder string) {
		c := mustOpen(t, folder)
		shard := lastShard(c)
		name := filepath.Join(folder, shard.Path)
		content, err := os.ReadFile(name)
		ct.Must(t, err)
		content[len(content)/2]++
		ct.Must(t, os.WriteFile(name, content, 0o666))

		got, err := o.read(t.Context(), c)
		checkFinding(t, err, "checksum", shard.Path)
		if diff := cmp.Diff(o.want[:len(o.want)-1], got); diff != "" {
			t.Errorf("the rows before the error (-want +got):\n%s", diff)
		}

		// With a checksum that agrees, the damage is left for the decoder to find.
		replaceShard(t, folder, shard, `{"id": 7}`+"\n")
		wantRule := "parquet"
		if strings.HasSuffix(shard.Path, ".jsonl") {
			wantRule = "schema"
		}
		_, err = o.read(t.Context(), c)
		checkFinding(t, err, wantRule, shard.Path)
	})
}

func TestAMixedChatNeedsTwoMessages(t *testing.T) {
	folder := mixed("chat")(t, buildSample(t, "parquet"), true)
	c := mustOpen(t, folder)
	chat := ct.Collect(t, c.MixedChats(t.Context(), "train"))[0]
	chat.Messages = chat.Messages[:1]
	shard := lastShard(c)
	replaceShard(t, folder, shard, string(schematest.Marshal(t, chat)))

	_, err := readMixedChats(t.Context(), c)
	checkFinding(t, err, "schema", shard.Path)
}

// countingStore counts the files that are opened and closed.
type countingStore struct {
	store.Store
	opened, closed int
}

func (s *countingStore) Open(ctx context.Context, name string) (store.Reader, error) {
	in, err := s.Store.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	s.opened++
	return countedReader{Reader: in, store: s}, nil
}

type countedReader struct {
	store.Reader
	store *countingStore
}

func (r countedReader) Close() error {
	r.store.closed++
	return r.Reader.Close()
}

func TestStoppingEarlyReadsOneShardOnce(t *testing.T) {
	sample := buildSample(t, "parquet")
	for _, format := range []string{"parquet", "jsonl"} {
		t.Run(format, func(t *testing.T) {
			c := mustOpen(t, mixed("seq")(t, sample, format == "jsonl"))
			counter := &countingStore{Store: store.Local()}

			// The first shard has two rows.
			for _, err := range c.MixedExamples(store.Override(t.Context(), counter), "train") {
				ct.Must(t, err)
				break
			}

			if counter.opened != 1 {
				t.Errorf("%d files were opened, want 1", counter.opened)
			}
			if counter.closed != 1 {
				t.Errorf("%d files were closed, want 1", counter.closed)
			}
		})
	}
}

func TestCancellingIsNoDamage(t *testing.T) {
	eachOutput(t, func(t *testing.T, o output, folder string) {
		c := mustOpen(t, folder)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := o.read(ctx, c); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want %v", err, context.Canceled)
		}
	})
}
