package pipeline_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// workArea is the folder, inside an output folder, that holds unfinished work.
const workArea = ".babizoo"

// readFolder returns every file below a folder.
func readFolder(t *testing.T, folder string) ct.Files {
	t.Helper()
	return ct.Load(t, os.DirFS(folder))
}

// readPublished returns the files of an output folder without those of its work area.
func readPublished(t *testing.T, folder string) ct.Files {
	t.Helper()
	files := readFolder(t, folder)
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, workArea+"/") })
	return files
}

// readWithoutManifest returns the files of an output folder that do not depend on how the input was packed. The
// manifest does, since it lists the inputs.
func readWithoutManifest(t *testing.T, folder string) ct.Files {
	t.Helper()
	files := readFolder(t, folder)
	delete(files, "manifest.json")
	return files
}

// assertEqual checks that two values are deeply equal. what names them in the message.
func assertEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if reflect.DeepEqual(got, want) { // This is much faster than cmp.Diff on thousands of records.
		return
	}
	showUnexported := cmp.Exporter(func(reflect.Type) bool { return true })
	t.Errorf("%s (-want +got):\n%s", what, cmp.Diff(want, got, showUnexported))
}

// assertSameFiles checks that two sets of files have the same names and bytes.
func assertSameFiles(t *testing.T, what string, got, want ct.Files) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("%s (-want +got):\n%s", what, cmp.Diff(fileDigests(want), fileDigests(got)))
	}
}

// fileDigests returns the size and a short hash of each file, since a diff of Parquet bytes is of no use to a reader.
func fileDigests(files ct.Files) map[string]string {
	digests := map[string]string{}
	for name, content := range files {
		sum := sha256.Sum256([]byte(content))
		digests[name] = fmt.Sprintf("%d bytes, SHA-256 %x", len(content), sum[:6])
	}
	return digests
}

func assertErrorContains(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q in it", err, want)
	}
}

func assertUsageError(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, pipeline.ErrUsage) {
		t.Errorf("got the error %v, want one that matches ErrUsage", err)
	}
}

func assertFinding(t *testing.T, err error) {
	t.Helper()
	if !isFinding(err) {
		t.Errorf("got the error %v, want a finding", err)
	}
}

// isFinding reports whether an error blames the data.
func isFinding(err error) bool {
	_, ok := errors.AsType[*unified.Finding](err)
	return ok
}
