package scan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMembers(t *testing.T) {
	const text = byteOrderMark + "{\"train\": [{\"a\": [1]}],\n\"test\": []}\n"
	got, err := Members(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	want := []Member{
		{Key: "train", Start: Position{Offset: 13, Line: 1}, End: 25},
		{Key: "test", Start: Position{Offset: 35, Line: 2}, End: 37},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("members (-want +got):\n%s", diff)
	}
}

func TestMembersFindings(t *testing.T) {
	tests := []struct {
		name string
		text string
		line int
		want string
	}{
		{name: "not a list", text: "{\"train\": [],\n\"test\": 1}", line: 2, want: "must be a list"},
		{name: "second object", text: "{}\n\n{}", line: 3, want: "more text follows"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := Members(strings.NewReader(test.text))
			checkFinding(t, err, test.line, test.want)
		})
	}
}
