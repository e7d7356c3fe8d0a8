package adaptertest

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/adapters"
)

var (
	datasetName = regexp.MustCompile(`^\w+$`)
	sha256Hex   = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (s *suite) checkDescriptor(t testing.TB) {
	d := s.adapter.Describe()
	if !datasetName.MatchString(d.Name) {
		t.Errorf("the Name is %q, but must be letters, digits and underscores", d.Name)
	}
	if d.Description == "" {
		t.Error("the Description is empty")
	}
	if d.License == "" {
		t.Error("the License is empty")
	}

	for _, archive := range d.Archives {
		checkMirrors(t, archive)
	}
	for _, count := range d.Counts {
		checkCount(t, count)
	}

	for _, record := range s.built.Records {
		if format := record.Source.Format; format != d.Name && !slices.Contains(d.Formats, format) {
			t.Errorf("%s: the format %q is not among those described", record.ID, format)
		}
	}
}

func checkMirrors(t testing.TB, archive adapters.Archive) {
	for _, mirror := range archive.Mirrors {
		if !strings.HasPrefix(mirror.URL, "http") {
			t.Errorf("%s: the URL %q does not start with http", archive.File, mirror.URL)
		}
		if mirror.SHA256 != "" && !sha256Hex.MatchString(mirror.SHA256) {
			t.Errorf("%s: the SHA256 %q is not 64 hex digits in lower case", archive.File, mirror.SHA256)
		}
	}
}

func checkCount(t testing.TB, count adapters.Count) {
	if _, err := path.Match(count.Subset, ""); err != nil {
		t.Errorf("the count %+v has a Subset that is not a valid pattern", count)
	}
	if count.Split == "" {
		t.Errorf("the count %+v has no Split", count)
	}
	if count.N < 1 {
		t.Errorf("the count %+v has an N below 1", count)
	}
}

// checkOtherFiles offers the adapter files that may lie beside any dataset. It may call them Possible, but no more.
func (s *suite) checkOtherFiles(t testing.TB) {
	for _, file := range []struct{ path, head string }{
		{path: "/d/README.txt", head: "About\n=====\n\n1 a list\n\nSome words.\nSome more.\n"},
		{path: "/d/LICENSE", head: "MIT\n"},
		{path: "/d/empty.txt", head: ""},
		{path: "/d/config.json", head: `{"dialog": true}`},
		{path: "/d/table.tsv", head: "a\tb\n1\t2\n"},
		{path: "/d/\xff", head: "\xff\xfe1 \t\n"},
	} {
		m, ok := s.adapter.Recognize(file.path, []byte(file.head))
		isSure := m.Certainty < adapters.Possible
		if ok && isSure {
			t.Errorf("it claims %q", file.path)
		}
	}
}
