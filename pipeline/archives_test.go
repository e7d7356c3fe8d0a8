package pipeline_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/babizoo/babizoo/internal/app/demo"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// tarOf packs the files backwards: their order must not matter.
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

func zipOf(t *testing.T, files ct.Files) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, text := range files {
		member, err := w.Create(strings.ReplaceAll(name, "/", `\`)) // as PowerShell writes them
		ct.Must(t, err)
		_, err = io.WriteString(member, text)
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
	ct.Must(t, errors.Join(err, w.Close()))
	return out.String()
}

func zstdOf(t *testing.T, text string) string {
	t.Helper()
	w, err := zstd.NewWriter(nil)
	ct.Must(t, err)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestEveryPackingGivesTheSameShards(t *testing.T) {
	files := ct.Load(t, demo.Files())
	maps.DeleteFunc(files, func(name, _ string) bool {
		return !strings.HasPrefix(name, "movieqa") && !strings.HasPrefix(name, "tasks")
	})
	want := shards(t, ct.Build(t, options(), files.Write(t)).Folder)
	zipped, both := ct.Files{}, maps.Clone(files)
	for name, text := range files {
		zipped[name+".gz"] = gzipOf(t, text)
	}
	both["all.tgz"] = gzipOf(t, tarOf(t, files))
	for name, packed := range map[string]ct.Files{
		"tar.gz":                  {"a.tar.gz": gzipOf(t, tarOf(t, files))},
		"zip, by another name":    {"download": zipOf(t, files)},
		"tar.zst":                 {"a.tar.zst": zstdOf(t, tarOf(t, files))},
		"single gzip files":       zipped,
		"plain tar of gzip files": {"a.tgz": tarOf(t, zipped)},
		"zip in a tar":            {"a.tar": tarOf(t, ct.Files{"../../b.zip": zipOf(t, files), "__MACOSX/._b.zip": "\x00"})},
		"beside its folder":       both,
	} {
		if got := shards(t, ct.Build(t, options(), packed.Write(t)).Folder); !maps.Equal(got, want) {
			t.Errorf("%s gives other shards", name)
		}
	}
	piped := options(func(o *pipeline.Options) { o.Stdin = strings.NewReader(zipOf(t, files)) })
	if got := shards(t, ct.Build(t, piped, "-").Folder); !maps.Equal(got, want) {
		t.Error("standard input gives other shards")
	}
}

func TestLinksInATarAreRead(t *testing.T) {
	archive := tarOf(t, ct.Files{"en/qa1_test.txt": stories(1, "hall")},
		&tar.Header{Typeflag: tar.TypeLink, Name: "en-10k/qa1_test.txt", Linkname: "en/qa1_test.txt"},
		&tar.Header{Typeflag: tar.TypeSymlink, Name: "en-valid/qa1_test.txt", Linkname: "../en/qa1_test.txt"},
		&tar.Header{Typeflag: tar.TypeSymlink, Name: "hn/qa1_test.txt", Linkname: "../../elsewhere"})
	got := ct.Build(t, options(), ct.Files{"a.tar": archive}.Write(t))
	ct.Equal(t, []any{len(got.Stats.Splits), len(got.Ignored)}, `[3, 1]`)
}

func TestADamagedArchiveIsNeverAShorterCorpus(t *testing.T) {
	files := ct.Files{"qa1_train.txt": stories(3, "hall"), "qa2_train.txt": stories(3, "shed")}
	plain := tarOf(t, files)
	for kind, archive := range map[string]string{"tar": plain, "tar.gz": gzipOf(t, plain), "tar.zst": zstdOf(t, plain), "zip": zipOf(t, files)} {
		damaged := []string{archive[:len(archive)-1]}
		for size := 0; size < len(archive); size += min(512, len(archive)/8) { // a tar is cut between its members too
			damaged = append(damaged, archive[:size])
		}
		if at := len(archive) / 4; kind != "tar" { // which has no checksum
			damaged = append(damaged, archive[:at]+string([]byte{^archive[at]})+archive[at+1:])
		}
		for _, content := range damaged {
			err := ct.Fails(t, options(), filepath.Join(ct.Files{"a." + kind: content}.Write(t), "a."+kind), "a."+kind)
			if _, ok := errors.AsType[*unified.Finding](err); !ok {
				t.Errorf("%s of %d bytes: %v is not a finding", kind, len(content), err)
			}
		}
	}
	deep := tarOf(t, ct.Files{"b.zip": zipOf(t, ct.Files{"c.tar": plain})})
	_ = ct.Fails(t, options(), ct.Files{"a.tar": deep}.Write(t), "a.tar:b.zip:c.tar: error[limit]")
	_ = ct.Fails(t, options(), ct.Files{"a.tar": tarOf(t, ct.Files{"qa1_dev.txt": "1 A.\n3 Q?\ta\t1\n"})}.Write(t), "a.tar:qa1_dev.txt:2: error")
}
