package input_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/data/input"
)

const hello = "1 hello\n"

// bzippedHello is hello from the bzip2 command, since Go's library only decompresses that format.
const bzippedHello = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xf3\x93\x5c\xc6\x00\x00\x01\x59\x00\x00" +
	"\x10\x40\x00\x20\x00\x02\x44\xa0\x00\x21\x93\x4c\x08\x60\x2f\xa8\xe5\x18\x5d\xc9" +
	"\x14\xe1\x42\x43\xce\x4d\x73\x18"

func TestFindUnpacks(t *testing.T) {
	one := member{name: "a/one.txt", content: hello}
	zeros := strings.Repeat("\x00", 9000)

	tests := []struct {
		name    string
		content string
		// want has the content of each file, by its Name.
		want map[string]string
	}{
		{name: "plain.txt", content: hello, want: map[string]string{"plain.txt": hello}},
		{name: "empty.txt", content: "", want: map[string]string{"empty.txt": ""}},
		{name: "x.gz", content: gzipOf(t, hello), want: map[string]string{"x.gz": hello}},
		{name: "x.zst", content: zstdOf(t, hello), want: map[string]string{"x.zst": hello}},
		{name: "x.bz2", content: bzippedHello, want: map[string]string{"x.bz2": hello}},
		{name: "not-compressed.gz", content: hello, want: map[string]string{"not-compressed.gz": hello}},
		{name: "twice.gz", content: gzipOf(t, gzipOf(t, hello)), want: map[string]string{"twice.gz": hello}},
		{name: "x.tar", content: tarOf(t, one), want: map[string]string{"x.tar:a/one.txt": hello}},
		{name: "x.tgz", content: gzipOf(t, tarOf(t, one)), want: map[string]string{"x.tgz:a/one.txt": hello}},
		{name: "two.gz", content: gzipOf(t, "a") + gzipOf(t, "b"), want: map[string]string{"two.gz": "ab"}},
		{
			name:    "padded.tgz",
			content: gzipOf(t, tarOf(t, one)) + zeros,
			want:    map[string]string{"padded.tgz:a/one.txt": hello},
		},
		{name: "one-zero.gz", content: gzipOf(t, hello) + "\x00", want: map[string]string{"one-zero.gz": hello}},
		{name: "padded.zst", content: zstdOf(t, hello) + zeros, want: map[string]string{"padded.zst": hello}},
		{name: "padded.bz2", content: bzippedHello + zeros, want: map[string]string{"padded.bz2": hello}},
		{
			name: "folders.tar",
			content: tarOf(t,
				member{name: "c", content: "b", linkType: tar.TypeSymlink},
				member{name: "b", content: "a/", linkType: tar.TypeSymlink},
				one,
				member{name: "a/up", content: "..", linkType: tar.TypeSymlink},
				member{name: "circle", content: "circle", linkType: tar.TypeSymlink},
				member{name: "through.txt", content: "c/one.txt", linkType: tar.TypeSymlink},
			),
			want: map[string]string{
				"folders.tar:a/one.txt":   hello,
				"folders.tar:b/one.txt":   hello,
				"folders.tar:c/one.txt":   hello,
				"folders.tar:through.txt": hello,
			},
		},
		{
			name:    "links.zip",
			content: zipOf(t, member{name: "b", content: "a", linkType: tar.TypeSymlink}, one),
			want:    map[string]string{"links.zip:a/one.txt": hello, "links.zip:b/one.txt": hello},
		},
		{name: "x.zip", content: zipOf(t, one), want: map[string]string{"x.zip:a/one.txt": hello}},
		{
			name:    "nested.tar",
			content: tarOf(t, member{name: "x.zip", content: zipOf(t, one)}),
			want:    map[string]string{"nested.tar:x.zip:a/one.txt": hello},
		},
		{
			name:    "litter.zip",
			content: zipOf(t, one, member{name: "__MACOSX/a/one.txt"}, member{name: "a/._one.txt"}),
			want:    map[string]string{"litter.zip:a/one.txt": hello},
		},
		{
			name:    "odd-names.zip",
			content: zipOf(t, member{name: "../up.txt", content: "u"}, member{name: `b\windows.txt`, content: "w"}),
			want:    map[string]string{"odd-names.zip:up.txt": "u", "odd-names.zip:b/windows.txt": "w"},
		},
		{
			name: "links.tar",
			content: tarOf(t,
				member{name: "b/early.txt", content: "../a/one.txt", linkType: tar.TypeSymlink},
				one,
				member{name: "b/hard.txt", content: "a/one.txt", linkType: tar.TypeLink},
				member{name: "b/broken.txt", content: "absent.txt", linkType: tar.TypeSymlink},
			),
			want: map[string]string{
				"links.tar:a/one.txt":   hello,
				"links.tar:b/early.txt": hello,
				"links.tar:b/hard.txt":  hello,
			},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files, err := newFinder(t).Find(t.Context(), writeFile(t, test.name, test.content))
			must(t, err)

			got := map[string]string{}
			for _, file := range files {
				if file.Fault != nil {
					t.Fatal(file.Fault)
				}
				got[file.Name] = readFile(t, file.Location)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("the files (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFindReportsADamagedArchiveAsOneFault(t *testing.T) {
	const blockSize = 512
	first := member{name: "first.txt", content: hello}
	second := member{name: "second.txt", content: strings.Repeat(hello, 10_000)}
	whole := tarOf(t, first, second)
	gzipped := gzipOf(t, whole)
	changedZip := strings.Replace(zipOf(t, first), "hello", "jello", 1)
	inTar := func(content string) string { return tarOf(t, member{name: "inner", content: content}) }

	compressedOften := hello
	for range 7 {
		compressedOften = gzipOf(t, compressedOften)
	}

	tests := []struct {
		name     string
		content  string
		wantRule string
	}{
		{name: "tar cut within a member", content: whole[:10*blockSize], wantRule: "archive"},
		{name: "tar cut between members", content: whole[:2*blockSize], wantRule: "archive"},
		{name: "two tars in one file", content: whole + whole, wantRule: "archive"},
		{name: "gzip without its checksum", content: gzipped[:len(gzipped)-8], wantRule: "archive"},
		{name: "gzip with data after its padding", content: gzipped + "\x00\x00x", wantRule: "archive"},
		{name: "gzip cut in its second header", content: gzipped + gzipped[:5], wantRule: "archive"},
		{name: "zip without its index", content: zipOf(t, first, second)[:blockSize], wantRule: "archive"},
		{name: "zip with a changed byte", content: changedZip, wantRule: "archive"},
		{name: "three archives deep", content: inTar(inTar(inTar(hello))), wantRule: "limit"},
		{name: "compressed seven times", content: compressedOften, wantRule: "limit"},
		{name: "Parquet without its footer", content: "PAR1 and no more", wantRule: "parquet"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := writeFile(t, "damaged", test.content)
			files, err := newFinder(t).Find(t.Context(), path)
			must(t, err)

			if len(files) != 1 || files[0].Fault == nil {
				t.Fatalf("got %d files, want one with a fault", len(files))
			}
			fault := files[0].Fault
			if fault.Rule != test.wantRule {
				t.Errorf("got %v, want the rule %q", fault, test.wantRule)
			}
			if !strings.HasPrefix(fault.File, path) {
				t.Errorf("the fault is in %q, want %q", fault.File, path)
			}
		})
	}
}

func TestASoundArchiveThatCannotBeReadIsNotCalledDamaged(t *testing.T) {
	var bzipped bytes.Buffer
	archive := zip.NewWriter(&bzipped)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "x.txt", Method: 12})
	must(t, errors.Join(err, archive.Close()))
	const longWindow = "\x28\xb5\x2f\xfd\x00\xa8" + "\x09\x00\x00a" // a header that asks for 2 GiB, and one block

	for want, content := range map[string]string{"bzip2": bzipped.String(), "--long=31": longWindow} {
		fault := findOne(t, newFinder(t), content).Fault
		if fault == nil || !strings.Contains(fault.Message, want) || strings.Contains(fault.Message, "damaged") {
			t.Errorf("got the fault %v, want one that names %s", fault, want)
		}
	}
}

func TestPathHasArchivesAsFoldersAndNoSuffixOfCompression(t *testing.T) {
	archive := writeFile(t, "x.tar.gz", gzipOf(t, tarOf(t, member{name: "en/qa1.txt.GZ", content: gzipOf(t, hello)})))
	files, err := newFinder(t).Find(t.Context(), archive)
	must(t, err)

	want := strings.TrimSuffix(archive, ".gz") + "/en/qa1.txt"
	if got := files[0].Path; got != want {
		t.Errorf("got the path %q, want %q", got, want)
	}
}

func TestUnpackSpoolsOnlyTheMembersThatAreWanted(t *testing.T) {
	finder := newFinder(t)
	content := tarOf(t, member{name: "wanted", content: hello}, member{name: "README", content: "prose\n"})
	listed, err := finder.List(t.Context(), []string{writeFile(t, "x.tar", content)})
	must(t, err)

	for entry, err := range finder.Unpack(t.Context(), listed[0]) {
		must(t, err)
		if string(entry.Head.Text) != hello {
			entry.Ignored = "not a greeting"
		}
	}

	spooled, err := os.ReadDir(finder.Spool)
	must(t, err)
	if len(spooled) != 1 {
		t.Fatalf("the spool has %d files, want 1", len(spooled))
	}
	if got := readFile(t, finder.Spool+"/"+spooled[0].Name()); got != hello {
		t.Errorf("the spool has %q, want %q", got, hello)
	}
}

func TestUnpackStopsWithItsCaller(t *testing.T) {
	finder := newFinder(t)
	content := zipOf(t, member{name: "one", content: hello}, member{name: "two", content: hello})
	listed, err := finder.List(t.Context(), []string{writeFile(t, "x.zip", content)})
	must(t, err)

	calls := 0
	finder.Unpack(t.Context(), listed[0])(func(input.Entry, error) bool {
		calls++
		return false
	})
	if calls != 1 {
		t.Errorf("the loop's body ran %d times, want 1", calls)
	}
}

func TestFindReadsStandardInput(t *testing.T) {
	finder := newFinder(t)
	finder.Stdin = strings.NewReader(zipOf(t, member{name: "one.txt", content: hello}))
	files, err := finder.Find(t.Context(), input.Stdin)
	must(t, err)

	const want = "stdin:one.txt"
	if got := files[0].Name; got != want {
		t.Errorf("got the name %q, want %q", got, want)
	}
	if got := readFile(t, files[0].Location); got != hello {
		t.Errorf("got %q, want %q", got, hello)
	}
}
