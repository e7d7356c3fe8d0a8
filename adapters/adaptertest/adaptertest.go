// Package adaptertest is the conformance suite for adapters. One line runs it:
//
//	func TestConformance(t *testing.T) { adaptertest.Run(t, riddles.New(), os.DirFS("testdata")) }
package adaptertest

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/internal/testkit/schematest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// Run checks an adapter on a small, good sample of its dataset, whose files have their usual names and
// are UTF-8 with LF line endings.
func Run(t *testing.T, adapter adapters.Adapter, sample fs.FS) {
	t.Helper()
	s := suite{adapter: adapter, files: corpustest.Load(t, sample), options: pipeline.Options{Adapters: []adapters.Adapter{adapter}}}
	s.clean = corpustest.Build(t, s.options, s.files.Write(t))
	if len(s.clean.Records) == 0 || s.clean.Examples == 0 {
		t.Fatal("the sample gives no records, or no examples")
	}
	t.Run("describes itself", s.descriptor)
	t.Run("claims no other files", s.strangers)
	t.Run("makes sound records", s.records)
	t.Run("keeps no state between blocks", s.parts)
	t.Run("reads files as people save them", s.variations)
	t.Run("places every fault", s.damage)
	if _, ok := adapter.(adapters.SourceWriter); ok {
		t.Run("loses nothing", s.roundTrip)
	}
}

type suite struct {
	adapter adapters.Adapter
	files   corpustest.Files
	options pipeline.Options
	clean   corpustest.Result
}

func (s suite) descriptor(t *testing.T) {
	d := s.adapter.Describe()
	if !regexp.MustCompile(`^\w+$`).MatchString(d.Name) || d.Description == "" || d.License == "" {
		t.Errorf("it needs a name of letters, digits and underscores, a description and a licence: %+v", d)
	}
	for _, archive := range d.Archives {
		for _, mirror := range archive.Mirrors {
			if !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(mirror.SHA256) || !strings.HasPrefix(mirror.URL, "http") {
				t.Errorf("%s: a mirror needs a URL and a SHA-256: %+v", archive.File, mirror)
			}
		}
	}
	for _, count := range d.Counts {
		if _, err := path.Match(count.Subset, ""); err != nil || count.N < 1 || count.Split == "" {
			t.Errorf("unusable count %+v", count)
		}
	}
	for _, r := range s.clean.Records {
		if !slices.Contains(append(d.Formats, d.Name), r.Source.Format) {
			t.Errorf("%s: the format %q is not among those described", r.ID, r.Source.Format)
		}
	}
}

func (s suite) strangers(t *testing.T) {
	for name, head := range map[string]string{
		"/d/README.txt": "About\n=====\n\n1 a list\n\nSome words.\nSome more.\n", "/d/LICENSE": "MIT\n", "/d/empty.txt": "",
		"/d/config.json": `{"dialog": true}`, "/d/table.tsv": "a\tb\n1\t2\n", "/d/\xff": "\xff\xfe1 \t\n",
	} {
		if m, ok := s.adapter.Recognize(name, []byte(head)); ok && m.Certainty < adapters.Possible {
			t.Errorf("it claims %s", name)
		}
	}
}

func (s suite) records(t *testing.T) {
	schema := schematest.Compile(t, "record")
	for _, r := range s.clean.Records {
		if err := schema.Validate(schematest.Plain(t, r)); err != nil {
			t.Errorf("%s: %v", r.ID, err)
		}
		if flaw := corpustest.Unsound(r); flaw != "" {
			t.Errorf("%s: %s", r.ID, flaw)
		}
	}
}

func (s suite) parts(t *testing.T) {
	o := s.options
	o.PartBytes = 1
	if cut := corpustest.Build(t, o, s.files.Write(t)); !reflect.DeepEqual(cut.Records, s.clean.Records) {
		t.Error("with a part for each record, the records differ")
	}
}

func (s suite) variations(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	same := func(text string) string { return text }
	for name, change := range map[string]func(string) string{
		"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "blank lines": replace("\n", "\n \n\n"),
		"spaces around fields": func(text string) string { return " " + replace("\n", "  \n")(replace("\t", " \t ")(text)) },
		"BOM":                  func(text string) string { return "\ufeff" + text },
		"no final newline":     func(text string) string { return strings.TrimRight(text, "\n") },
		"upper-case names":     same,
		"UTF-16": func(text string) string {
			var encoded []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
				encoded = append(encoded, byte(unit), byte(unit>>8))
			}
			return string(encoded)
		},
	} {
		files := corpustest.Files{}
		for file, text := range s.files {
			if name == "upper-case names" {
				file = strings.ToUpper(file)
			}
			files[file] = change(text)
		}
		got := corpustest.Build(t, s.options, files.Write(t))
		if placeless(t, got.Records) != placeless(t, s.clean.Records) || got.Resources != s.clean.Resources {
			t.Errorf("%s: the records or the resources differ", name)
		}
	}
}

// placeless returns the records' JSON without what follows from the layout or the case of a file's name.
func placeless(t *testing.T, records []*unified.Record) string {
	var text []byte
	for _, r := range records {
		bare := *r
		bare.Source, bare.ID, bare.Subset = nil, strings.ToLower(r.ID), strings.ToLower(r.Subset)
		text = append(text, schematest.Marshal(t, bare)...)
	}
	return string(text)
}

// damage cuts files short and deletes bytes. Each result must be read, or be a finding with a place.
func (s suite) damage(t *testing.T) {
	const tries = 24
	for try := range tries {
		files := corpustest.Files{}
		for file, text := range s.files {
			at := len(text) * try / tries
			if files[file] = text[:at]; try%2 == 1 {
				files[file] += text[min(at+try/3+1, len(text)):]
			}
		}
		summary, err := pipeline.Validate(t.Context(), []string{files.Write(t)}, pipeline.ValidateOptions{Options: s.options})
		corpustest.Must(t, err)
		for _, f := range summary.Findings {
			if f.Rule == "parse" || f.Severity == unified.Error && f.Rule != "no-input" && (f.File == "" || f.Line == 0) {
				t.Errorf("a fault must be a finding with a line and a rule; got %v", &f.Finding)
			}
		}
	}
}

func (s suite) roundTrip(t *testing.T) {
	out := filepath.Join(t.TempDir(), "source")
	_, err := pipeline.Linearize(t.Context(), s.clean.Folder, out, pipeline.LinearizeOptions{Format: "source", Adapters: s.options.Adapters})
	corpustest.Must(t, err)
	written := corpustest.Load(t, os.DirFS(out))
	for _, r := range s.clean.Records {
		got := written[path.Join(r.Dataset, r.Subset, r.Source.File)]
		matches := func(original string) bool {
			if strings.HasPrefix(original, "{") {
				original, got = canonical(t, original), canonical(t, got)
			}
			return slices.Equal(corpustest.Fields(got), corpustest.Fields(original))
		}
		found := false
		for file, original := range s.files {
			found = found || path.Base(file) == r.Source.File && matches(original)
		}
		if !found {
			t.Fatalf("%s was written back as:\n%s", r.Source.File, got)
		}
	}
}

func canonical(t *testing.T, jsonl string) string {
	var text strings.Builder
	for line := range strings.Lines(jsonl) {
		text.Write(append(schematest.Marshal(t, schematest.Parse(t, []byte(line))), '\n'))
	}
	return text.String()
}
