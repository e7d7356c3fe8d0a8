// Package fuzz_test has a fuzz target for each parser of ours. "make fuzz" runs them; "make test" runs their seeds.
package fuzz_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/adapters/builtin"
	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/base/table"
	"github.com/babizoo/babizoo/internal/data/input"
	"github.com/babizoo/babizoo/internal/data/scan"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

func requireFindings(t *testing.T, err error) {
	t.Helper()
	for _, each := range fault.Each(err) {
		if _, ok := errors.AsType[*unified.Finding](each); !ok {
			t.Fatalf("%v is not a finding", each)
		}
	}
}

// FuzzScanner checks that cutting a file into parts changes none of its blocks.
func FuzzScanner(f *testing.F) {
	for layout, text := range []string{"1 a\r\n2 b\tc\n\n1 d", "a\n\ufeffb\n", "_BOOK_TITLE_ : a\nb\n", "{}\n{", "[{\"a\": \"\\\"}\"},\n{}] {}"} {
		f.Add(uint8(layout), text)
	}
	f.Fuzz(func(t *testing.T, layout uint8, text string) {
		m := adapters.Match{Layout: adapters.Layout(layout % 5)}
		read := func(text string, at scan.Position) (blocks []string) {
			for s := scan.New(strings.NewReader(text), m, at); s.Scan(); {
				b, err := s.Block()
				requireFindings(t, err)
				blocks = append(blocks, string(schematest.Marshal(t, []any{s.Start().Index, b.Lines})))
			}
			return blocks
		}
		cuts, err := scan.Cut(strings.NewReader(text), m, int64(len(text)/4))
		requireFindings(t, err)
		var got []string
		for i := 1; i < len(cuts); i++ {
			got = append(got, read(text[cuts[i-1].Offset:cuts[i].Offset], cuts[i-1])...)
		}
		if want := read(text, scan.Position{Line: 1}); err == nil && !slices.Equal(got, want) {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

type sink struct{ record unified.Record }

func (s *sink) Record() *unified.Record { return &s.record }
func (*sink) Entry(string)              {}
func (*sink) Triple(unified.Triple)     {}
func (*sink) Document(unified.Document) {}
func (*sink) Warn(int, string, string)  {}
func (*sink) Note(unified.Finding)      {}

// FuzzAdapters runs every adapter's recognition and parsers: the number picks one of the sample's file
// names, and the text also serves as each resource.
func FuzzAdapters(f *testing.F) {
	sample := ct.Load(f, demo.Files())
	maps.Copy(sample, ct.Files{"x_train.txt": "1 a\tb\n", "task1_qa_pipe_dev.txt": "1 a?\tb|c\n", "task4_reddit_pipeless_dev.txt": "1 a __PIPE__ \tb\n"})
	names := slices.Sorted(maps.Keys(sample))
	for i, name := range names {
		f.Add(uint8(i), sample[name])
	}
	linearizer, err := linearize.New(linearize.Options{MaxTokens: 30})
	ct.Must(f, err)
	f.Fuzz(func(t *testing.T, pick uint8, text string) {
		for _, adapter := range builtin.Adapters() {
			m, ok := adapter.Recognize("/"+names[int(pick)%len(names)], []byte(text))
			if !ok || m.Certainty == adapters.OnRequest && pick < 128 {
				continue
			}
			if m.Layout == adapters.JSONSplits {
				members, err := scan.Members(strings.NewReader(text))
				if requireFindings(t, err); len(members) == 0 {
					continue
				}
				text, m.Layout = text[members[0].Start.Offset:members[0].End], adapters.JSON
			}
			m.Settings = adapters.Settings{Knowledge: []string{"kb", "wiki", "ie"}[len(text)%3], KnowledgeLimit: 3}
			parser, err := adapter.NewParser(t.Context(), m, resources(adapter, m, text))
			if err != nil {
				requireFindings(t, err)
				continue
			}
			for blocks := scan.New(strings.NewReader(text), m, scan.Position{Line: 1}); blocks.Scan(); {
				b, faulty := blocks.Block()
				if len(b.Lines) == 0 {
					continue
				}
				s := new(sink)
				err := parser.Parse(b, s)
				if requireFindings(t, err); err != nil || faulty != nil || m.Shape != adapters.Records || s.record.Check() != nil {
					continue
				}
				if flaw := ct.Unsound(&s.record); flaw != "" && m.Layout == adapters.Numbered {
					t.Fatal(flaw)
				}
				for _, err := range linearizer.Chats(&s.record) {
					requireFindings(t, err)
				}
			}
		}
	})
}

func resources(adapter adapters.Adapter, m adapters.Match, text string) adapters.Resources {
	all := adapters.Resources{}
	if needer, ok := adapter.(adapters.Needer); ok {
		for _, need := range needer.Needs(m) {
			all[need.Role] = []adapters.Resource{{Name: "a/b", Blocks: func(yield func(adapters.Block, error) bool) {
				for s := scan.New(strings.NewReader(text), need.Match, scan.Position{Line: 1}); s.Scan(); {
					if b, err := s.Block(); err == nil && !yield(b, nil) {
						return
					}
				}
			}}}
		}
	}
	return all
}

func parquetOf(t testing.TB, records ...*unified.Record) []byte {
	var out bytes.Buffer
	w := unified.NewParquetWriter(&out)
	for _, r := range records {
		ct.Must(t, w.Write(r))
	}
	ct.Must(t, w.Close())
	return out.Bytes()
}

// FuzzRecordJSON checks that whatever is read fits the schema, and reads the same when written again.
func FuzzRecordJSON(f *testing.F) {
	generator, schema := schematest.NewGenerator(f, 9), schematest.Compile(f, "record")
	for range 12 {
		f.Add(schematest.Marshal(f, generator.Record()))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var first, second unified.Record
		err := first.UnmarshalJSON(text)
		if first.Audit(); err != nil {
			requireFindings(t, err)
			return
		}
		again := schematest.Marshal(t, &first)
		ct.Must(t, second.UnmarshalJSON(again))
		ct.Must(t, schema.Validate(schematest.Parse(t, again)))
		if !reflect.DeepEqual(first, second) {
			t.Fatalf("%s reads otherwise than %s", again, text)
		}
	})
}

// FuzzParquet checks both readers: an error, or as many rows as the footer says.
func FuzzParquet(f *testing.F) {
	r := new(unified.Record)
	ct.Must(f, r.UnmarshalJSON([]byte(`{"turn": "multi", "domain": [], "locale": "en", "dialog": [{"roles": ["A", "B"], "utterance": "a", "reward": 1}]}`)))
	f.Add(parquetOf(f, r, r))
	type small struct {
		Lists [][]string `json:"lists,omitzero"`
		Count *int       `json:"count,omitzero"`
	}
	var out bytes.Buffer
	w := table.NewParquetWriter[small](&out)
	ct.Must(f, errors.Join(w.Write(&small{Lists: [][]string{{"a", "b"}, {}}}), w.Write(&small{Count: new(3)}), w.Close()))
	f.Add(out.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		in, size := bytes.NewReader(data), int64(len(data))
		want, _, _ := table.Describe(in, size)
		if got, err := table.ToJSONL(io.Discard, in, size); err == nil && got != want {
			t.Fatalf("%d of %d rows", got, want)
		}
		for r, err := range unified.ReadParquet(in, size) {
			if (r == nil) == (err == nil) {
				t.Fatalf("the record %v came with the error %v", r, err)
			}
		}
		got := int64(0)
		for _, err := range table.Read[small](in, size) {
			if got++; err != nil {
				return
			}
		}
		if got != want {
			t.Fatalf("%d of %d rows", got, want)
		}
	})
}

// FuzzArchivesAndEncodings checks that any bytes give files or findings, and nothing outside the spool.
func FuzzArchivesAndEncodings(f *testing.F) {
	tar, err := demo.Archive()
	ct.Must(f, err)
	plain, err := io.ReadAll(io.LimitReader(tar, 3072))
	ct.Must(f, err)
	plain = append(plain, make([]byte, 1024)...)
	var gzipped, zipped bytes.Buffer
	gz, archive := gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	member, err := archive.Create("../a.tar")
	ct.Must(f, err)
	_, err = io.MultiWriter(gz, member).Write(plain)
	ct.Must(f, errors.Join(err, gz.Close(), archive.Close()))
	for _, seed := range [][]byte{plain, gzipped.Bytes(), zipped.Bytes(), []byte("\xff\xfe1\x00\r\x00=\xd8"), []byte("1 Zo\xeb\r2 a\r")} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		folder := t.TempDir()
		finder := input.Finder{Store: store.Local(), Spool: filepath.Join(folder, "a", "spool"), Stdin: bytes.NewReader(data)}
		files, err := finder.Find(t.Context(), []string{"-"}, func(*input.File, []byte) bool { return true })
		ct.Must(t, err)
		for _, file := range files {
			if file.Fault != nil || file.Ignored != "" {
				continue
			}
			location, err := finder.Decode(t.Context(), file, charmap.Windows1252)
			if requireFindings(t, err); err == nil {
				if text, err := os.ReadFile(location); err != nil || !utf8.Valid(text) {
					t.Fatalf("%s is not UTF-8 (%v)", file.Name, err)
				}
			}
		}
		if entries, _ := os.ReadDir(filepath.Join(folder, "a")); len(entries) > 1 {
			t.Fatalf("written beside the spool: %v", entries)
		}
	})
}

// FuzzFileNames checks that any name gives a subset that is one harmless step of a path.
func FuzzFileNames(f *testing.F) {
	for _, name := range []string{"/a/shop_dev.txt", "/../train-00001-of-00002.jsonl", "/a.tar/.. /test"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		filename.Split(name)
		if subset := filename.Subset(name, true); subset == "" || subset != filename.Safe(subset) || !filepath.IsLocal(subset) || strings.Contains(subset, "/") {
			t.Fatalf("%q gives %q", name, subset)
		}
	})
}
