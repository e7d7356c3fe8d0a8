package scan

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/adapters"
	"github.com/babizoo/babizoo/unified"
)

func newScanner(text string, m adapters.Match) *Scanner {
	return New(strings.NewReader(text), m, Position{Line: 1})
}

// describeBlocks returns a text for each block: its index, each line as number:ID[fields], and its findings.
func describeBlocks(t *testing.T, s *Scanner) []string {
	t.Helper()
	var all []string
	for s.Scan() {
		block, err := s.Block()
		text := fmt.Sprint(s.Start().Index)
		for _, line := range block.Lines {
			text += fmt.Sprintf(" %d:%d%q", line.Number, line.ID, line.Fields)
		}
		if err != nil {
			text += " " + err.Error()
		}
		all = append(all, text)
	}
	if err := s.Err(); err != nil {
		t.Fatal(err)
	}
	return all
}

// checkFinding fails the test unless err is a finding at the line, with the text in its message.
func checkFinding(t *testing.T, err error, line int, text string) {
	t.Helper()
	finding, ok := errors.AsType[*unified.Finding](err)
	if !ok {
		t.Fatalf("got %v, want a finding", err)
	}
	if finding.Line != line {
		t.Errorf("the finding is at line %d, want %d", finding.Line, line)
	}
	if !strings.Contains(finding.Message, text) {
		t.Errorf("the message is %q, want it to hold %q", finding.Message, text)
	}
}

func TestBlocks(t *testing.T) {
	tests := []struct {
		name string
		text string
		want []string
	}{
		{
			name: "the ID 1 starts a block",
			text: "1 a\n2 b \t c\n1 d",
			want: []string{`0 1:1["a"] 2:2["b" "c"]`, `1 3:1["d"]`},
		},
		{
			name: "byte order marks, line endings and blank lines",
			text: "\ufeff1 a\r\r\n \t\n\ufeff1 b\n\x1a",
			want: []string{`0 1:1["a"]`, `1 3:1["b"]`},
		},
		{
			name: "empty fields",
			text: "1 \tb\n2\tc\n3",
			want: []string{`0 1:1["" "b"] 2:2["" "c"] 3:3[""]`},
		},
		{
			name: "unusual characters are kept",
			text: "1 \u00a0a\rb\ufffd\n",
			want: []string{`0 1:1["\u00a0a\rb�"]`},
		},
		{
			name: "a line without an ID is dropped",
			text: "1 a\n1st b\n1 c\n",
			want: []string{
				`0 1:1["a"] line 2: error[line-id]: "1st b" has no line ID: ` +
					"every line of this format starts with a number from 1 and a space",
				`1 3:1["c"]`,
			},
		},
		{
			name: "a wrong ID gives one finding",
			text: "1 a\n9 b\n3 c\n",
			want: []string{`0 1:1["a"] 2:2["b"] 3:3["c"] line 2: error[line-id]: ` +
				"line ID 9 stands where 2 is due: a line is missing, repeated or out of order"},
		},
		{
			name: "a missing line gives one finding",
			text: "1 a\n3 b\n4 c\n",
			want: []string{`0 1:1["a"] 2:3["b"] 3:4["c"] line 2: error[line-id]: ` +
				"line ID 3 stands where 2 is due: a line is missing, repeated or out of order"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := describeBlocks(t, newScanner(test.text, adapters.Match{Layout: adapters.Numbered}))
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("blocks (-want +got):\n%s", diff)
			}
		})
	}
}

func TestEncodingFindings(t *testing.T) {
	tests := []struct {
		name   string
		layout adapters.Layout
		text   string
		line   int
		want   string
	}{
		{name: "not UTF-8", layout: adapters.Numbered, text: "1 a\n2 caf\xe9\n", line: 2, want: "byte 0xE9"},
		{name: "NUL", layout: adapters.Lines, text: "a\x00\n", line: 1, want: "NUL byte"},
		{name: "within an object", layout: adapters.JSON, text: "\n{\n\"a\":\n\"\xff\"}", line: 4, want: "byte 0xFF"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := newScanner(test.text, adapters.Match{Layout: test.layout})
			if !s.Scan() {
				t.Fatalf("there is no block: %v", s.Err())
			}
			_, err := s.Block()
			checkFinding(t, err, test.line, test.want)
		})
	}
}

// An adapter may keep a line's Fields in its record, and append to them.
func TestFieldsAreNeverOverwritten(t *testing.T) {
	var text strings.Builder
	var want [][]string
	for i := range 5000 { // enough for several slabs
		fmt.Fprintf(&text, "1 q%d\ta%d\n2 next\n", i, i)
		want = append(want, []string{fmt.Sprint("q", i), fmt.Sprint("a", i)}, []string{"next"})
	}

	var got [][]string
	s := newScanner(text.String(), adapters.Match{Layout: adapters.Numbered})
	for s.Scan() {
		block, err := s.Block()
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range block.Lines {
			got = append(got, line.Fields)
			_ = append(line.Fields, "appended")
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("fields (-want +got):\n%s", diff)
	}
}

func TestTheLastFieldHoldsTheRestOfALongLine(t *testing.T) {
	var slab fieldSlab
	fields := slab.split(strings.Repeat("x\t", maxFields) + "y")
	if len(fields) != maxFields {
		t.Fatalf("got %d fields, want %d", len(fields), maxFields)
	}
	const want = "x\ty"
	if got := fields[maxFields-1]; got != want {
		t.Errorf("the last field is %q, want %q", got, want)
	}
}

func TestAReadErrorStopsTheScanner(t *testing.T) {
	failure := errors.New("the disk is gone")
	for name, layout := range map[string]adapters.Layout{"lines": adapters.Lines, "JSON": adapters.JSON} {
		t.Run(name, func(t *testing.T) {
			in := io.MultiReader(strings.NewReader(`{"a": `), iotest.ErrReader(failure))
			s := New(in, adapters.Match{Layout: layout}, Position{Line: 1})
			if s.Scan() {
				t.Errorf("got the block %q, want none", s.Text())
			}
			if !errors.Is(s.Err(), failure) {
				t.Errorf("got %v, want %v", s.Err(), failure)
			}
		})
	}
}

func TestQuoted(t *testing.T) {
	tests := []struct {
		name  string
		field string
		want  int
	}{
		{name: "quoted", field: `"a, b"`, want: 7},
		{name: "doubled quotes inside", field: `"say ""hi"""`, want: 7},
		{name: "two quotations", field: `"a" or "b"`, want: 0},
		{name: "nothing inside", field: `""`, want: 0},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			block := adapters.Block{Lines: []adapters.Line{{Number: 7, Fields: []string{"x", test.field}}}}
			if got := Quoted(block); got != test.want {
				t.Errorf("got line %d, want %d", got, test.want)
			}
		})
	}
}
