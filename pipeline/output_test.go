package pipeline_test

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xitongsys/parquet-go/reader"
	"github.com/xitongsys/parquet-go/source"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
)

func TestOutputsFitTheirSchemasAndEachOther(t *testing.T) {
	t.Parallel()
	built := ct.Build(t, options(), demoFiles(t).Write(t))
	files := readFolder(t, built.Folder)
	examples := readExamples(t, built.Folder)

	t.Run("the manifest fits its schema", func(t *testing.T) {
		manifest := schematest.Parse(t, []byte(files["manifest.json"]))
		ct.Must(t, schematest.Compile(t, "manifest").Validate(manifest))
	})

	t.Run("the statistics fit their schema", func(t *testing.T) {
		statistics := schematest.Parse(t, []byte(files["stats/stats.json"]))
		ct.Must(t, schematest.Compile(t, "stats").Validate(statistics))
	})

	t.Run("the examples fit their schema", func(t *testing.T) {
		schema := schematest.Compile(t, "example")
		for _, example := range examples {
			ct.Must(t, schema.Validate(schematest.Plain(t, example)))
		}
	})

	t.Run("the manifest lists every other file", func(t *testing.T) {
		want := []string{"manifest.json"}
		for _, file := range built.Corpus.Manifest.Files {
			want = append(want, file.Path)
		}
		slices.Sort(want)
		assertEqual(t, "files in the folder", slices.Sorted(maps.Keys(files)), want)
	})

	t.Run("Stats gives the statistics that Build wrote", func(t *testing.T) {
		got, err := pipeline.Stats(t.Context(), built.Folder, pipeline.StatsOptions{})
		ct.Must(t, err)
		ct.Equal(t, got, files["stats/stats.json"])
	})

	t.Run("the statistics count the examples that were written", func(t *testing.T) {
		want := stats.Totals{}
		for _, example := range examples {
			want[string(example.Task)]++
			want["total"]++
		}
		assertEqual(t, "examples by task family", built.Stats.Tasks, want)
	})
}

func TestJSONLAndParquetConvertIntoEachOther(t *testing.T) {
	t.Parallel()
	parquet := ct.Build(t, withBuiltin(pipeline.Options{PartBytes: 100}), demoFiles(t).Write(t))
	jsonl := mustBuild(t, withBuiltin(pipeline.Options{Format: "jsonl"}), parquet.Folder)

	t.Run("back to Parquet", func(t *testing.T) {
		back := mustBuild(t, options(), jsonl)
		assertSameFiles(t, "output", readWithoutManifest(t, back), readWithoutManifest(t, parquet.Folder))
	})

	// Without the manifest the shards are read as DialogZoo files, whose records name their dataset and split.
	t.Run("from loose shards", func(t *testing.T) {
		loose := ct.Build(t, options(), filepath.Join(jsonl, "records"))
		assertEqual(t, "records", loose.Records, parquet.Records)
	})

	t.Run("Linearize gives the examples that Build wrote", func(t *testing.T) {
		sequences, _ := mustLinearize(t, jsonl, pipeline.LinearizeOptions{})
		assertEqual(t, "examples", readExamples(t, sequences), readExamples(t, parquet.Folder))
	})
}

func TestASecondParquetLibraryReadsTheRecords(t *testing.T) {
	t.Parallel()
	built := ct.Build(t, options(), ct.Files{"qa1_train.txt": stories(30, "café")}.Write(t))
	wantColumns := map[string][]any{}
	for _, record := range built.Records {
		for _, turn := range record.Dialog {
			wantColumns["utterance"] = append(wantColumns["utterance"], turn.Utterance)
			wantColumns["start"] = append(wantColumns["start"], turn.Start)
		}
	}

	shard := readFolder(t, built.Folder)["records/babi/qa1/train-00000.parquet"]
	columns, err := reader.NewParquetColumnReader(newMemoryFile(shard), 1)
	ct.Must(t, err)

	for _, name := range []string{"utterance", "start"} {
		t.Run(name, func(t *testing.T) {
			const separator = "\x01" // The library joins the elements of a column's path with it.
			path := strings.Join([]string{"schema", "dialog", "list", "element", name}, separator)
			got, _, _, err := columns.ReadColumnByPath(path, columns.GetNumRows())
			ct.Must(t, err)
			ct.Equal(t, got, string(schematest.Marshal(t, wantColumns[name])))
		})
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
