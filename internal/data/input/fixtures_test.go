package input_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/base/store"
	"github.com/babizoo/babizoo/internal/data/input"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFinder(t *testing.T) *input.Finder {
	return &input.Finder{Store: store.Local(), Spool: filepath.ToSlash(t.TempDir())}
}

// writeFiles puts the contents in a new folder under their names, and returns the folder.
func writeFiles(t *testing.T, contents map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range contents {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return filepath.ToSlash(folder)
}

// writeFile writes one file, and returns its path.
func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	return writeFiles(t, map[string]string{name: content}) + "/" + name
}

func readFile(t *testing.T, location string) string {
	t.Helper()
	content, err := os.ReadFile(location)
	must(t, err)
	return string(content)
}

// member is a file in an archive. If it has a type of link, its content is the link's target.
type member struct {
	name     string
	content  string
	linkType byte
}

func tarOf(t *testing.T, members ...member) string {
	t.Helper()
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, m := range members {
		if m.linkType != 0 {
			must(t, w.WriteHeader(&tar.Header{Name: m.name, Typeflag: m.linkType, Linkname: m.content}))
			continue
		}
		must(t, w.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.content))}))
		_, err := io.WriteString(w, m.content)
		must(t, err)
	}
	must(t, w.Close())
	return archive.String()
}

func zipOf(t *testing.T, members ...member) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Store}
		if m.linkType != 0 {
			header.SetMode(os.ModeSymlink)
		}
		out, err := w.CreateHeader(header)
		must(t, err)
		_, err = io.WriteString(out, m.content)
		must(t, err)
	}
	must(t, w.Close())
	return archive.String()
}

func gzipOf(t *testing.T, content string) string {
	t.Helper()
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, content)
	must(t, err)
	must(t, w.Close())
	return compressed.String()
}

func zstdOf(t *testing.T, content string) string {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	compressed := encoder.EncodeAll([]byte(content), nil)
	must(t, encoder.Close())
	return string(compressed)
}
