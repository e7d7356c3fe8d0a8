package input_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The archives in testdata come from the 7-Zip command, since the library only reads that format.

func TestFindUnpacksSevenZip(t *testing.T) {
	solid := readFile(t, "testdata/solid.7z")
	for name, content := range map[string]string{
		"solid.7z":           solid,
		"outer.tar:solid.7z": tarOf(t, member{name: "solid.7z", content: solid}),
	} {
		t.Run(name, func(t *testing.T) {
			outermost, _, _ := strings.Cut(name, ":")
			files, err := newFinder(t).Find(t.Context(), writeFile(t, outermost, content))
			must(t, err)

			got := map[string]string{}
			for _, file := range files {
				got[file.Name] = readFile(t, file.Location)
			}
			want := map[string]string{name + ":a/one.txt": "first\n", name + ":two.txt": "second\n"}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("the files (-want +got):\n%s", diff)
			}
		})
	}
}

func TestFindRefusesADamagedOrEncryptedSevenZip(t *testing.T) {
	stored := readFile(t, "testdata/stored.7z")
	for _, test := range []struct{ name, content, want string }{
		{name: "cut off", content: stored[:len(stored)/2], want: "damaged or cut off"},
		{name: "a changed byte", content: strings.Replace(stored, "second", "secant", 1), want: "checksum is wrong"},
		{name: "encrypted", content: readFile(t, "testdata/encrypted.7z"), want: "encrypted"},
		{name: "with encrypted names", content: readFile(t, "testdata/encrypted-names.7z"), want: "encrypted"},
	} {
		t.Run(test.name, func(t *testing.T) {
			files, err := newFinder(t).Find(t.Context(), writeFile(t, "x.7z", test.content))
			must(t, err)
			if len(files) != 1 || files[0].Fault == nil {
				t.Fatalf("got %d files, want one with a fault", len(files))
			}
			if fault := files[0].Fault; fault.Rule != "archive" || !strings.Contains(fault.Message, test.want) {
				t.Errorf("got %v, want the rule archive and %q", fault, test.want)
			}
		})
	}
}
