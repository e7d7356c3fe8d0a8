package input_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/findings"
	"github.com/babizoo/babizoo/internal/data/input"
)

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	must(t, err)
	return encoded
}

// findOne writes a file with the content, and finds it.
func findOne(t *testing.T, finder *input.Finder, content string) *input.File {
	t.Helper()
	files, err := finder.Find(t.Context(), writeFile(t, "text.txt", content))
	must(t, err)
	return files[0]
}

func TestDecode(t *testing.T) {
	const text = "1 Zoë\n2 🦉\n"
	const mark = "\ufeff" // The scanner drops it.
	littleEndian := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	tests := []struct {
		name     string
		content  string
		fallback encoding.Encoding
		want     string
	}{
		{name: "UTF-8", content: text, want: text},
		{name: "UTF-8 in spite of a fallback", content: text, fallback: charmap.Windows1252, want: text},
		{name: "UTF-16LE with a mark", content: encode(t, littleEndian, mark+text), want: mark + text},
		{name: "UTF-16BE with a mark", content: encode(t, bigEndian, mark+text), want: mark + text},
		{name: "UTF-16LE without a mark", content: encode(t, littleEndian, text), want: text},
		{name: "UTF-16BE without a mark", content: encode(t, bigEndian, text), want: text},
		{name: "the fallback", content: "1 Zo\xeb\n", fallback: charmap.Windows1252, want: "1 Zoë\n"},
		{name: "invalid UTF-8 is left to the scanner", content: "1 Zo\xeb\n", want: "1 Zo\xeb\n"},
		{name: "CRLF is left to the scanner", content: "1 a\r\n2 b\r\n", want: "1 a\r\n2 b\r\n"},
		{name: "CR ends the lines", content: "1 a\r2 b\r3 c\r\n", want: "1 a\n2 b\n3 c\n"},
		{name: "a stray CR is text", content: "1 a\rb\n2 c\n3 d\n", want: "1 a\rb\n2 c\n3 d\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finder := newFinder(t)
			file := findOne(t, finder, test.content)
			location, err := finder.Decode(t.Context(), file, test.fallback)
			must(t, err)

			if got := readFile(t, location); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if test.content == test.want && location != file.Location {
				t.Error("the file was copied, although nothing in it changed")
			}
		})
	}
}

func TestDecodeNamesTheLineThatIsDamaged(t *testing.T) {
	const firstLine = "\xff\xfea\x00\n\x00" // in UTF-16LE

	tests := []struct {
		name     string
		content  string
		fallback encoding.Encoding
	}{
		{name: "half a code unit", content: firstLine + "b"},
		{name: "half a surrogate pair at the end", content: firstLine + "\x3d\xd8"},
		{name: "half a surrogate pair before a letter", content: firstLine + "\x3d\xd8b\x00"},
		{name: "not of the fallback either", content: "a\n\x81\n", fallback: japanese.ShiftJIS},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finder := newFinder(t)
			_, err := finder.Decode(t.Context(), findOne(t, finder, test.content), test.fallback)

			finding := findings.As(err)
			if finding == nil {
				t.Fatalf("got %v, want a finding", err)
			}
			if finding.Rule != "encoding" || finding.Line != 2 {
				t.Errorf("got the rule %q in line %d, want encoding in line 2", finding.Rule, finding.Line)
			}
		})
	}
}

func TestHead(t *testing.T) {
	const headBytes = 64 << 10
	line := strings.Repeat("x", 99) + "\n"
	longLine := strings.Repeat("x", 2*headBytes)

	tests := []struct {
		name    string
		content string
		want    string
	}{
		{name: "of an empty file", content: "", want: ""},
		{name: "lacks the mark", content: "\ufeff1 a\n", want: "1 a\n"},
		{name: "is decoded", content: "\xff\xfea\x00\r\x00b\x00", want: "a\nb"},
		{name: "ends with a whole line", content: strings.Repeat(line, 1000), want: strings.Repeat(line, 655)},
		{name: "goes on to the end of a long line", content: longLine, want: longLine},
		{name: "stays short past the limit", content: strings.Repeat("x", 17<<20), want: longLine[:headBytes]},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finder := newFinder(t)
			start, err := finder.Head(t.Context(), findOne(t, finder, test.content))
			must(t, err)

			head := start.Text
			if head == nil {
				t.Fatal("the head is nil, which tells an adapter to go by the name alone")
			}
			if string(head) != test.want {
				t.Errorf("got %d bytes, %.20q; want %d bytes, %.20q", len(head), head, len(test.want), test.want)
			}
		})
	}
}

func TestEncoding(t *testing.T) {
	tests := map[string]encoding.Encoding{
		"":             nil,
		"UTF-8":        nil,
		"utf-16le":     nil,
		"windows-1252": charmap.Windows1252,
		"latin-1":      charmap.Windows1252,
		"euc_jp":       japanese.EUCJP,
	}
	for name, want := range tests {
		got, err := input.Encoding(name)
		must(t, err)
		if got != want {
			t.Errorf("%q gives %v, want %v", name, got, want)
		}
	}

	if _, err := input.Encoding("runes"); !errors.Is(err, fault.ErrUsage) {
		t.Errorf("an unknown name gives %v, want a usage error", err)
	}
}

func TestNotData(t *testing.T) {
	tests := []struct {
		name               string
		head               string
		want               string
		wantFailedDownload bool
	}{
		{name: "text", head: "1 Is <html> a tag?\tyes\n"},
		{name: "empty", head: ""},
		{name: "page", head: "\n<!-- x --><!DOCTYPE html>", want: "an HTML page", wantFailedDownload: true},
		{name: "server error", head: "<Error><Code>", want: "an XML document", wantFailedDownload: true},
		{name: "pointer", head: "version https://git-lfs", want: "a Git LFS pointer", wantFailedDownload: true},
		{name: "xz", head: "\xfd7zXZ\x00", want: "an xz or RAR archive", wantFailedDownload: true},
		{name: "UTF-32", head: "\xff\xfe\x00\x00a\x00\x00\x00", want: "UTF-32 text"},
		{name: "binary", head: "\x7fELF\x00\x00\x00\x00", want: "binary"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			description, failedDownload := input.NotData([]byte(test.head))
			isData := description == ""
			if isData != (test.want == "") || !strings.HasPrefix(description, test.want) {
				t.Errorf("got %q, want it to start with %q", description, test.want)
			}
			if failedDownload != test.wantFailedDownload {
				t.Errorf("a failed download: %t, want %t", failedDownload, test.wantFailedDownload)
			}
		})
	}
}
