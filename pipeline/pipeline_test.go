package pipeline_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/corpus"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/table"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

func options(change ...func(*pipeline.Options)) pipeline.Options {
	o := pipeline.Options{Adapters: builtin.Adapters()}
	for _, apply := range change {
		apply(&o)
	}
	return o
}

// stories returns a bAbI file whose stories have from one to many questions.
func stories(count int, place string) string {
	var text strings.Builder
	for i := range count {
		for q := range 1 + i%7*(i%40) {
			fmt.Fprintf(&text, "%d P%d is in the %s.\n%d Where is P%d?\t%s\t%d\n", 2*q+1, i, place, 2*q+2, i, place, 2*q+1)
		}
	}
	return text.String()
}

func tree(t *testing.T, folder string) ct.Files { return ct.Load(t, os.DirFS(folder)) }

// shards returns the files of an output that do not depend on how the input was packed.
func shards(t *testing.T, folder string) ct.Files {
	files := tree(t, folder)
	delete(files, "manifest.json")
	return files
}

func examples(t *testing.T, folder string) (all []*linearize.Example) {
	t.Helper()
	c, err := corpus.Open(t.Context(), folder)
	ct.Must(t, err)
	for _, f := range c.Manifest.Files {
		if f.Kind == corpus.KindSequences {
			data, err := os.ReadFile(filepath.Join(folder, f.Path))
			ct.Must(t, err)
			all = append(all, ct.Collect(t, table.Read[linearize.Example](bytes.NewReader(data), f.Bytes))...)
		}
	}
	return all
}

func TestSmallPartsGiveTheSameRows(t *testing.T) {
	source := ct.Files{"qa1_train.txt": stories(100, "hall"), "full_qa_dev.txt": strings.Repeat("1 who?\tAnn\n", 1500)}.Write(t)
	whole := ct.Build(t, options(), source)
	cut := ct.Build(t, options(func(o *pipeline.Options) { o.PartBytes = 4 << 10 }), source)
	if cut.Files < 10*whole.Files || len(whole.Records) != 1600 {
		t.Fatalf("%d files against %d, of %d records", cut.Files, whole.Files, len(whole.Records))
	}
	if !reflect.DeepEqual(cut.Records, whole.Records) || !reflect.DeepEqual(cut.Stats, whole.Stats) ||
		!reflect.DeepEqual(examples(t, cut.Folder), examples(t, whole.Folder)) {
		t.Error("the rows or the counts differ")
	}
	for i, r := range whole.Records[:100] { // a reused batch must not leak one story into another
		if want := fmt.Sprintf("Where is P%d?", i); r.Dialog[len(r.Dialog)-2].Utterance != want || r.ID != fmt.Sprint("babi/qa1/train/", i) {
			t.Fatalf("%s is not story %d", r.ID, i)
		}
	}
}

func TestTheBytesDependOnNeitherWorkersNorPlace(t *testing.T) {
	files := ct.Load(t, demo.Files())
	files["qa2_train.txt"] = stories(20, "hall")
	var first ct.Files
	for _, workers := range []int{1, 2, 8} {
		got := tree(t, ct.Build(t, options(func(o *pipeline.Options) { o.Workers, o.PartBytes = workers, 4<<10 }), files.Write(t)).Folder)
		if first == nil {
			first = got
		} else if !maps.Equal(got, first) {
			t.Errorf("%d workers gave other bytes", workers)
		}
	}
}

func TestOutputsFitTheirSchemasAndEachOther(t *testing.T) {
	got := ct.Build(t, options(), ct.Load(t, demo.Files()).Write(t))
	files := tree(t, got.Folder)
	ct.Must(t, schematest.Compile(t, "manifest").Validate(schematest.Parse(t, []byte(files["manifest.json"]))))
	if len(files) != len(got.Corpus.Manifest.Files)+1 {
		t.Errorf("the folder has %d files, and its manifest lists %d", len(files), len(got.Corpus.Manifest.Files))
	}
	schema, counts := schematest.Compile(t, "example"), stats.Totals{}
	for _, example := range examples(t, got.Folder) {
		ct.Must(t, schema.Validate(schematest.Plain(t, example)))
		counts[string(example.Task)]++
		counts["total"]++
	}
	recounted, err := pipeline.Stats(t.Context(), got.Folder, pipeline.StatsOptions{})
	ct.Must(t, err)
	ct.Must(t, schematest.Compile(t, "stats").Validate(schematest.Parse(t, []byte(files["stats/stats.json"]))))
	ct.Equal(t, recounted, files["stats/stats.json"])
	if diff := cmp.Diff(counts, got.Stats.Tasks); diff != "" {
		t.Errorf("examples by task family (-sequences +statistics):\n%s", diff)
	}
}

// memoryFile is a read-only file, in the form that the second Parquet library reads.
type memoryFile struct {
	*strings.Reader
	content string
}

func newMemoryFile(content string) memoryFile {
	return memoryFile{Reader: strings.NewReader(content), content: content}
}

// Open returns the same file with a position of its own. The library calls it for each column.
func (f memoryFile) Open(string) (source.ParquetFile, error) { return newMemoryFile(f.content), nil }
func (memoryFile) Create(string) (source.ParquetFile, error) { return nil, errors.ErrUnsupported }
func (memoryFile) Write([]byte) (int, error)                 { return 0, errors.ErrUnsupported }
func (memoryFile) Close() error                              { return nil }

func TestASecondParquetLibraryReadsTheRecords(t *testing.T) {
	got := ct.Build(t, options(), ct.Files{"qa1_train.txt": stories(30, "café")}.Write(t))
	file := newMemoryFile(tree(t, got.Folder)["records/babi/qa1/train-00000.parquet"])
	other, err := reader.NewParquetColumnReader(file, 1)
	ct.Must(t, err)
	var utterances, starts []any
	for _, r := range got.Records {
		for _, turn := range r.Dialog {
			utterances, starts = append(utterances, turn.Utterance), append(starts, turn.Start)
		}
	}
	for name, want := range map[string][]any{"utterance": utterances, "start": starts} {
		values, _, _, err := other.ReadColumnByPath("schema\x01dialog\x01list\x01element\x01"+name, other.GetNumRows())
		ct.Must(t, err)
		ct.Equal(t, values, string(schematest.Marshal(t, want)))
	}
}

func TestJSONLAndParquetConvertIntoEachOther(t *testing.T) {
	want := ct.Build(t, options(func(o *pipeline.Options) { o.PartBytes = 100 }), ct.Load(t, demo.Files()).Write(t))
	jsonl := ct.Build(t, options(func(o *pipeline.Options) { o.Format = "jsonl" }), want.Folder)
	if back := ct.Build(t, options(), jsonl.Folder); !maps.Equal(shards(t, back.Folder), shards(t, want.Folder)) {
		t.Error("a corpus changed on its way through JSONL")
	}
	// Without the manifest, the shards are loose DialogZoo files that know where they belong.
	if loose := ct.Build(t, options(), filepath.Join(jsonl.Folder, "records")); !reflect.DeepEqual(loose.Records, want.Records) {
		t.Error("the loose JSONL shards give other records")
	}
	out := filepath.Join(t.TempDir(), "seq")
	_, err := pipeline.Linearize(t.Context(), jsonl.Folder, out, pipeline.LinearizeOptions{})
	ct.Must(t, err)
	if !reflect.DeepEqual(examples(t, out), examples(t, want.Folder)) {
		t.Error("linearize gives other examples than build")
	}
}

func TestSkippingKeepsIDsAndText(t *testing.T) {
	const good, bad = "1 A den.\n2 Where?\tden\t1\n", "1 Zo\xeb.\n2 Where?\tden\t1"
	source := ct.Files{"qa1_train.txt": "A title\n" + good + strings.Repeat(bad+"\n", 8) + good}.Write(t)
	got := ct.Build(t, options(func(o *pipeline.Options) { o.SkipErrors, o.PartBytes = true, 60 }), source)
	rejects := strings.Split(tree(t, got.Folder)["rejects.jsonl"], "\n")
	last := got.Findings[len(got.Findings)-1]
	ct.Equal(t, []any{got.Records[0].ID, got.Records[1].ID, got.Rejected, len(rejects) - 1, len(got.Findings), last.More},
		`["babi/qa1/train/1", "babi/qa1/train/10", 9, 9, 6, 3]`)
	row := schematest.Parse(t, []byte(rejects[8])).(schematest.Object)
	ct.Equal(t, []any{row["id"], row["file"], row["line"], row["bytes"]},
		`["babi/qa1/train/9", "qa1_train.txt", 18, `+string(schematest.Marshal(t, []byte(bad)))+`]`)

	_ = ct.Fails(t, options(func(o *pipeline.Options) { o.SkipErrors = true }), ct.Files{"qa1_train.txt": bad}.Write(t), "every record was rejected")
}

func TestTheFirstErrorIsReportedAtAnyWorkerCount(t *testing.T) {
	const bad = "1 A.\n2 Where?\tden\t9\n"
	first := stories(60, "hall")
	source := ct.Files{"qa1_train.txt": first + bad, "qa2_train.txt": bad, "qa3_train.txt": bad}.Write(t)
	err := ct.Fails(t, options(func(o *pipeline.Options) { o.Workers = 8 }), source, fmt.Sprintf("qa1_train.txt:%d:", strings.Count(first, "\n")+2))
	if _, ok := errors.AsType[*unified.Finding](err); !ok {
		t.Errorf("%v is not a finding", err)
	}
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("makes hundreds of megabytes of prompts")
	}
	long := func(lines int, format string) string {
		var text strings.Builder
		for id := 1; id <= lines; id++ {
			fmt.Fprintf(&text, format, id)
		}
		return text.String()
	}
	for want, text := range map[string]string{
		"limit of 16 MiB":     "1 a\t" + strings.Repeat("b", 16<<20),
		"the limit is 100000": long(50_001, "%d a\tb\n"),
		"limit of 2000000":    long(20_000, "%d a\tb"+strings.Repeat("\t", 100)+"\n"),
		"limit of 256 MiB":    long(60, "%d a\t"+strings.Repeat("b", 200_000)+"\n"),
	} {
		_ = ct.Fails(t, options(), ct.Files{"task4_reddit_train.txt": text}.Write(t), "task4_reddit_train.txt:1: error[limit]", want)
	}
}
