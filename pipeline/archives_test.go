package pipeline_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestEveryPackingGivesTheSameShards(t *testing.T) {
	t.Parallel()
	files := demoFiles(t)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return !strings.HasPrefix(name, "movieqa") && !strings.HasPrefix(name, "tasks")
	})
	want := readWithoutManifest(t, mustBuild(t, options(), files.Write(t)))

	tarred := tarOf(t, files)
	zipped := zipOf(t, files)
	eachGzipped := ct.Files{}
	for name, text := range files {
		eachGzipped[name+".gz"] = gzipOf(t, text)
	}
	withArchive := maps.Clone(files)
	withArchive["all.tgz"] = gzipOf(t, tarred)
	zipAndMetadata := ct.Files{"../../b.zip": zipped, "__MACOSX/._b.zip": "\x00"}

	tests := []struct {
		name   string
		packed ct.Files
	}{
		{"tar.gz", ct.Files{"a.tar.gz": gzipOf(t, tarred)}},
		{"tar.zst", ct.Files{"a.tar.zst": zstdOf(t, tarred)}},
		{"a zip without its extension", ct.Files{"download": zipped}},
		{"single gzip files", eachGzipped},
		{"a plain tar of gzip files, named tgz", ct.Files{"a.tgz": tarOf(t, eachGzipped)}},
		{"a zip in a tar", ct.Files{"a.tar": tarOf(t, zipAndMetadata)}},
		{"an archive beside its unpacked files", withArchive},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := mustBuild(t, options(), test.packed.Write(t))
			assertSameFiles(t, "output", readWithoutManifest(t, got), want)
		})
	}

	t.Run("a zip on standard input", func(t *testing.T) {
		got := mustBuild(t, withBuiltin(pipeline.Options{Stdin: strings.NewReader(zipped)}), "-")
		assertSameFiles(t, "output", readWithoutManifest(t, got), want)
	})
}

func TestLinksInATarAreRead(t *testing.T) {
	t.Parallel()
	archive := tarOf(t, ct.Files{"en/qa1_test.txt": stories(1, "hall")},
		&tar.Header{Typeflag: tar.TypeLink, Name: "en-10k/qa1_test.txt", Linkname: "en/qa1_test.txt"},
		&tar.Header{Typeflag: tar.TypeSymlink, Name: "en-valid/qa1_test.txt", Linkname: "../en/qa1_test.txt"},
		&tar.Header{Typeflag: tar.TypeSymlink, Name: "hn/qa1_test.txt", Linkname: "../../elsewhere"})

	got := ct.Build(t, options(), ct.Files{"a.tar": archive}.Write(t))

	assertEqual(t, "splits, from the file and the two links to it", len(got.Stats.Splits), 3)
	assertEqual(t, "ignored files, for the link that leaves the archive", len(got.Ignored), 1)
}

// A damaged archive must never give a corpus that only lacks some records.
func TestADamagedArchiveIsAFinding(t *testing.T) {
	t.Parallel()
	files := ct.Files{"qa1_train.txt": stories(3, "hall"), "qa2_train.txt": stories(3, "shed")}
	tarred := tarOf(t, files)

	tests := []struct {
		name        string
		archive     string
		hasChecksum bool
	}{
		{name: "a.tar", archive: tarred},
		{name: "a.tar.gz", archive: gzipOf(t, tarred), hasChecksum: true},
		{name: "a.tar.zst", archive: zstdOf(t, tarred), hasChecksum: true},
		{name: "a.zip", archive: zipOf(t, files), hasChecksum: true},
	}
	for _, test := range tests {
		damaged := truncations(test.archive)
		if test.hasChecksum {
			damaged["one byte changed"] = invertByte(test.archive, len(test.archive)/4)
		}

		for damage, content := range damaged {
			t.Run(test.name+" "+damage, func(t *testing.T) {
				source := filepath.Join(ct.Files{test.name: content}.Write(t), test.name)
				assertFinding(t, ct.Fails(t, options(), source, test.name))
			})
		}
	}
}

// truncations returns beginnings of an archive, by a name for each. In a tar of 4 KiB or more they end between
// its blocks, and so also between its members, where the cut is hardest to notice.
func truncations(archive string) map[string]string {
	const tarBlockSize = 512
	step := min(tarBlockSize, len(archive)/8)

	beginnings := map[string]string{"without its last byte": archive[:len(archive)-1]}
	for size := 0; size < len(archive); size += step {
		beginnings[fmt.Sprintf("cut to %d bytes", size)] = archive[:size]
	}
	return beginnings
}

func invertByte(content string, offset int) string {
	changed := []byte(content)
	changed[offset] = ^changed[offset]
	return string(changed)
}

func TestArchivesNestedTooDeeplyAreRefused(t *testing.T) {
	t.Parallel()
	inner := tarOf(t, ct.Files{"qa1_train.txt": story})
	outer := tarOf(t, ct.Files{"b.zip": zipOf(t, ct.Files{"c.tar": inner})})

	assertFinding(t, ct.Fails(t, options(), ct.Files{"a.tar": outer}.Write(t), "a.tar:b.zip:c.tar: error[limit]"))
}

func TestAFindingNamesTheArchiveAndItsMember(t *testing.T) {
	t.Parallel()
	archive := tarOf(t, ct.Files{"qa1_dev.txt": "1 A.\n3 Q?\ta\t1\n"})

	assertFinding(t, ct.Fails(t, options(), ct.Files{"a.tar": archive}.Write(t), "a.tar:qa1_dev.txt:2: error"))
}

// tarOf returns a tar of the files, followed by the links. The files are in reverse order of their names, since
// their order must not matter.
func tarOf(t *testing.T, files ct.Files, links ...*tar.Header) string {
	t.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		ct.Must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))}))
		_, err := io.WriteString(w, files[name])
		ct.Must(t, err)
	}
	for _, link := range links {
		ct.Must(t, w.WriteHeader(link))
	}
	ct.Must(t, w.Close())
	return out.String()
}

// zipOf returns a zip of the files. Their names have backslashes, as PowerShell writes them.
func zipOf(t *testing.T, files ct.Files) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		member, err := w.Create(strings.ReplaceAll(name, "/", `\`))
		ct.Must(t, err)
		_, err = io.WriteString(member, files[name])
		ct.Must(t, err)
	}
	ct.Must(t, w.Close())
	return out.String()
}

func gzipOf(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	ct.Must(t, err)
	ct.Must(t, w.Close())
	return out.String()
}

func zstdOf(t *testing.T, text string) string {
	t.Helper()
	w, err := zstd.NewWriter(nil)
	ct.Must(t, err)
	return string(w.EncodeAll([]byte(text), nil))
}
