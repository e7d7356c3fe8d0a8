package input_test

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/input"
)

// unpackAndSkip goes through a file, keeps nothing of it, and returns the error that ends it.
func unpackAndSkip(t *testing.T, finder *input.Finder, name string) error {
	t.Helper()
	listed, err := finder.List(t.Context(), []string{name})
	must(t, err)
	for entry, err := range finder.Unpack(t.Context(), listed[0]) {
		if err != nil {
			return err
		}
		if !strings.HasSuffix(entry.Name, "kept") {
			entry.Ignored = "not wanted"
		}
	}
	return nil
}

// zerosInTar returns a tar file in zstd, with one member of zeros.
func zerosInTar(t *testing.T, mebibytes int) string {
	t.Helper()
	var header bytes.Buffer
	must(t, tar.NewWriter(&header).WriteHeader(&tar.Header{Name: "zeros", Size: int64(mebibytes) << 20}))
	zeros := zstdOf(t, string(make([]byte, 1<<20))) // frames may follow each other
	return zstdOf(t, header.String()) + strings.Repeat(zeros, mebibytes+1)
}

func TestTheLimitOnExpansion(t *testing.T) {
	links := []member{{name: "kept", content: strings.Repeat("x", 4<<20)}}
	for i := range 2000 {
		links = append(links, member{name: fmt.Sprint("link", i), content: "kept", linkType: tar.TypeLink})
	}
	tests := []struct {
		name         string
		content      string
		maxExpansion int
		wantRefusal  bool
	}{
		{"small and repetitive", zerosInTar(t, 100), 0, false},
		{"large and repetitive", zerosInTar(t, 400), 0, true},
		{"with the limit raised", zerosInTar(t, 400), 1_000_000, false},
		{"in a zip file", zipOf(t, member{name: "inner", content: zerosInTar(t, 400)}), 0, true},
		{"many links to one member", tarOf(t, links...), 0, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finder := newFinder(t)
			finder.MaxExpansion = test.maxExpansion
			err := unpackAndSkip(t, finder, writeFile(t, "packed", test.content))
			if !test.wantRefusal {
				must(t, err)
				return
			}
			const want = "error[limit]: the file unpacks to more than the limit of 1,000 times its size"
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestFilesShareWhatTheyMayExpandBeyondTheLimit(t *testing.T) {
	finder := newFinder(t)
	name := writeFile(t, "packed", zerosInTar(t, 200))
	must(t, unpackAndSkip(t, finder, name))
	if err := unpackAndSkip(t, finder, name); err == nil {
		t.Error("a second file of the kind has passed too")
	}
}

func TestALongLineIsRefusedWhileItIsUnpacked(t *testing.T) {
	finder := newFinder(t)
	archive := tarOf(t,
		member{name: "long", content: "short\n" + strings.Repeat("x", 3<<20)},
		member{name: "lines that end in CR", content: strings.Repeat("x\r", 2<<20)})
	listed, err := finder.List(t.Context(), []string{writeFile(t, "a.tar", archive)})
	must(t, err)

	var files []*input.File
	for entry, err := range finder.Unpack(t.Context(), listed[0]) {
		must(t, err)
		entry.MaxLineBytes = 1 << 20
		files = append(files, entry.File)
	}
	const want = "a.tar:long:2: error[limit]: the record is longer than the limit of 1 MiB"
	if got := files[0].Fault; got == nil || !strings.HasSuffix(got.Error(), want) {
		t.Errorf("got %v, want %q", got, want)
	}
	if !files[1].Readable() {
		t.Errorf("the next member has the fault %v", files[1].Fault)
	}
}

func TestABlockedPipeDoesNotOutlastItsContext(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.CloseWithError(nil)
	finder := newFinder(t)
	finder.Stdin = silent

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = writer.Write([]byte("1")) // returns once it has been read
		cancel()
	}()
	if _, err := finder.Find(ctx, input.Stdin); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestReadSettings(t *testing.T) {
	tests := []struct {
		name, content string
		wantError     string
	}{
		{name: "UTF-8", content: "a\né"},
		{name: "with a mark", content: "\ufeffa\né"},
		{name: "UTF-16", content: "\xff\xfea\x00\n\x00\xe9\x00"},
		{name: "big-endian UTF-16 without a mark", content: "\x00a\x00\n\x00\xe9"},
		{name: "lines that end in CR", content: "a\ré"},
		{name: "Windows-1252", content: "a\n\xe9", wantError: ":2: the line is not text"},
		{name: "UTF-16 that is cut off", content: "\xff\xfea\x00\n\x00\xe9", wantError: ":2: the line is not text"},
		{name: "UTF-32", content: "\x00\x00\x00a", wantError: ":1: the line is not text"},
		{name: "too large", content: strings.Repeat("a", 1<<20+1), wantError: "larger than the limit of 1 MiB"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, err := input.ReadSettings(t.Context(), writeFile(t, "t", test.content), 1, nil)
			if test.wantError == "" {
				must(t, err)
				if got != "a\né" {
					t.Errorf("got %q", got)
				}
				return
			}
			if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), test.wantError) {
				t.Errorf("got %v, want a usage error with %q", err, test.wantError)
			}
		})
	}

	got, err := input.ReadSettings(t.Context(), writeFile(t, "t", "\xe9"), 1, charmap.Windows1252)
	if got != "é" || err != nil {
		t.Errorf("with a fallback encoding: got %q and %v", got, err)
	}
}

func TestNamesOfUnicodeEncodings(t *testing.T) {
	wantKnown := map[string]bool{
		"utf-8": true, "UTF8": true, "utf_8_sig": true, "UTF-16LE": true, "utf-16-be": true,
		"utf-bogus": false, "utf-7": false, "utf-32": false,
	}
	for name, want := range wantKnown {
		if _, err := input.Encoding(name); (err == nil) != want {
			t.Errorf("%s: got the error %v", name, err)
		}
	}
}
