package fuzz_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/babizoo/babizoo/internal/app/demo"
	"github.com/babizoo/babizoo/internal/base/filename"
	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

// FuzzArchivesAndEncodings checks that any bytes give UTF-8 files or findings, and that nothing is written outside
// the spool.
func FuzzArchivesAndEncodings(f *testing.F) {
	tarred := tarSeed(f)
	f.Add(tarred)
	f.Add(gzipSeed(f, tarred))
	f.Add(zipSeed(f, "../a.tar", tarred))
	f.Add([]byte("\xff\xfe1\x00\r\x00=\xd8")) // UTF-16 that ends in half of a surrogate pair
	f.Add([]byte("1 Zo\xeb\r2 a\r"))          // Windows-1252, with carriage returns for line ends

	f.Fuzz(func(t *testing.T, data []byte) {
		parent := filepath.Join(t.TempDir(), "a")
		finder := &input.Finder{
			Store: store.Local(),
			Spool: filepath.Join(parent, "spool"),
			Stdin: bytes.NewReader(data),
		}
		for _, file := range findInStdin(t, finder) {
			if file.Fault == nil {
				checkDecoding(t, finder, file)
			}
		}

		entries, _ := os.ReadDir(parent) // It does not exist if nothing was spooled.
		if len(entries) > 1 {
			t.Fatalf("got the entries %v, want only the spool", entries)
		}
	})
}

// findInStdin returns every file in the finder's standard input.
func findInStdin(t *testing.T, finder *input.Finder) []*input.File {
	t.Helper()
	files, err := finder.Find(t.Context(), "-")
	ct.Must(t, err)
	return files
}

// checkDecoding checks that decoding a file gives UTF-8 or findings.
func checkDecoding(t *testing.T, finder *input.Finder, file *input.File) {
	t.Helper()
	location, err := finder.Decode(t.Context(), file, charmap.Windows1252)
	if err != nil {
		requireOnlyFindings(t, err)
		return
	}

	text, err := os.ReadFile(location)
	ct.Must(t, err)
	if !utf8.Valid(text) {
		t.Fatalf("%s was decoded to %q, which is not UTF-8", file.Name, text)
	}
}

// tarSeed returns the first blocks of the demo's archive, followed by the two empty blocks that end a tar.
func tarSeed(f *testing.F) []byte {
	const blockSize = 512
	archive, err := demo.Archive()
	ct.Must(f, err)
	head, err := io.ReadAll(io.LimitReader(archive, 6*blockSize))
	ct.Must(f, err)
	return append(head, make([]byte, 2*blockSize)...)
}

func gzipSeed(f *testing.F, content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(content)
	ct.Must(f, err)
	ct.Must(f, w.Close())
	return out.Bytes()
}

func zipSeed(f *testing.F, name string, content []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	member, err := w.Create(name)
	ct.Must(f, err)
	_, err = member.Write(content)
	ct.Must(f, err)
	ct.Must(f, w.Close())
	return out.Bytes()
}

// FuzzFileNames checks that any file name gives a subset that is safe to use as one element of a path.
func FuzzFileNames(f *testing.F) {
	f.Add("/a/shop_dev.txt")
	f.Add("/../train-00001-of-00002.jsonl")
	f.Add("/a.tar/.. /test")

	f.Fuzz(func(t *testing.T, name string) {
		filename.Split(name) // It must not panic.

		subset := filename.SubsetOf(name, "", true).Name
		if safe := filename.Safe(subset); subset != safe {
			t.Errorf("%q gives the subset %q, want %q", name, subset, safe)
		}
		if !filepath.IsLocal(subset) { // An empty name is not local either.
			t.Errorf("%q gives the subset %q, which is not a name inside a folder", name, subset)
		}
		if strings.Contains(subset, "/") {
			t.Errorf("%q gives the subset %q, which has a slash", name, subset)
		}
	})
}
