package input_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/input"
)

// listNames returns the Name of each listed file, with a mark on those that are ignored.
func listNames(t *testing.T, finder *input.Finder, inputs ...string) []string {
	t.Helper()
	files, err := finder.List(t.Context(), inputs)
	must(t, err)

	var names []string
	for _, file := range files {
		name := file.Name
		if file.Ignored != "" {
			name += " (ignored)"
		}
		names = append(names, name)
	}
	return names
}

func TestListWalksAFolder(t *testing.T) {
	tests := []struct {
		name  string
		files []string
		links map[string]string
		want  []string
	}{
		{
			name:  "in the order of the names",
			files: []string{"b.txt", "a/z.txt", "c/d/e.txt"},
			want:  []string{"a/z.txt", "b.txt", "c/d/e.txt"},
		},
		{
			name:  "marks litter, and does not enter it",
			files: []string{".DS_Store", ".git/config", "._a.txt", "a.txt", "a.txt.lengths"},
			want: []string{
				".DS_Store (ignored)", "._a.txt (ignored)", ".git (ignored)", "a.txt", "a.txt.lengths (ignored)",
			},
		},
		{
			name:  "leaves out the job's own output",
			files: []string{"a.txt", "out/b.txt"},
			want:  []string{"a.txt"},
		},
		{
			name:  "takes another tool's manifest for a file like any other",
			files: []string{"site/manifest.json", "site/records/a.txt"},
			want:  []string{"site/manifest.json", "site/records/a.txt"},
		},
		{
			name:  "follows links",
			files: []string{"a/x.txt"},
			links: map[string]string{"b": "a", "c.txt": "a/x.txt"},
			want:  []string{"a/x.txt", "b/x.txt", "c.txt"},
		},
		{
			name:  "does not follow a link back up",
			files: []string{"a/x.txt"},
			links: map[string]string{"a/up": ".."},
			want:  []string{"a/x.txt"},
		},
		{
			name:  "marks a link that leads nowhere",
			links: map[string]string{"gone.txt": "absent.txt"},
			want:  []string{"gone.txt (ignored)"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			contents := map[string]string{}
			for _, name := range test.files {
				contents[name] = "{}"
			}
			folder := writeFiles(t, contents)
			for name, target := range test.links {
				must(t, os.Symlink(target, folder+"/"+name))
			}

			finder := newFinder(t)
			finder.Output = folder + "/out"
			if diff := cmp.Diff(test.want, listNames(t, finder, folder)); diff != "" {
				t.Errorf("the files (-want +got):\n%s", diff)
			}
		})
	}
}

func TestListKeepsTheOrderOfItsArguments(t *testing.T) {
	folder := writeFiles(t, map[string]string{"a/one.txt": "", "b/two.txt": ""})
	finder := newFinder(t)
	finder.Stdin = strings.NewReader("")

	got := listNames(t, finder, folder+"/b/two.txt", input.Stdin, folder+"/a")
	if diff := cmp.Diff([]string{"two.txt", "stdin", "one.txt"}, got); diff != "" {
		t.Errorf("the files (-want +got):\n%s", diff)
	}
}

func TestListRefusesWhatCannotBeRead(t *testing.T) {
	tests := []struct {
		name     string
		inputs   []string
		hasStdin bool
	}{
		{name: "a missing file", inputs: []string{t.TempDir() + "/absent.txt"}},
		{name: "standard input where there is none", inputs: []string{input.Stdin}},
		{name: "standard input twice", inputs: []string{input.Stdin, input.Stdin}, hasStdin: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			finder := newFinder(t)
			if test.hasStdin {
				finder.Stdin = strings.NewReader("")
			}
			_, err := finder.List(t.Context(), test.inputs)
			if !errors.Is(err, fault.ErrUsage) {
				t.Errorf("got %v, want a usage error", err)
			}
		})
	}
}
