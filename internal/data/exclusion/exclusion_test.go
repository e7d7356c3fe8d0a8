package exclusion_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/babizoo/babizoo/internal/base/fault"
	"github.com/babizoo/babizoo/internal/data/exclusion"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
)

func load(t *testing.T, text string) (*exclusion.List, error) {
	t.Helper()
	return exclusion.Load(t.Context(), filepath.Join(ct.Files{"ids": text}.Write(t), "ids"))
}

func TestTheFormsOfAList(t *testing.T) {
	tests := map[string]string{
		"lines":                    "d/s/t/1\nd/s/t/2/QA/0\n",
		"as Windows saves them":    "\ufeffd/s/t/1\r\n\r\n d/s/t/2/QA/0 ",
		"with carriage returns":    "d/s/t/1\rd/s/t/2/QA/0\r",
		"with a repeat":            "d/s/t/1\nd/s/t/1\nd/s/t/2/QA/0\n",
		"CSV with a header":        "id\n\"d/s/t/1\"\nd/s/t/2/QA/0\n",
		"CSV with an index":        ",record_id,ID\n0,x,d/s/t/1\n1,x,d/s/t/2/QA/0\n",
		"CSV with semicolons":      "why;record_id\n\"a;b\";d/s/t/1\nc;d/s/t/2/QA/0\n;\n",
		"TSV":                      "id\twhy\nd/s/t/1\ta, b\nd/s/t/2/QA/0\tc\n",
		"JSONL, such as the drops": `{"record_id": "d/s/t/1"}` + "\n\n" + `{"id": "d/s/t/2/QA/0", "record_id": "x"}`,
		"a list of objects":        `[{"id": "d/s/t/1"}, {"id": "d/s/t/2/QA/0"}]`,
		"a list in JSON":           "[\n\"d/s/t/1\",\n\"d/s/t/2/QA/0\"]",
	}
	for name, text := range tests {
		t.Run(name, func(t *testing.T) {
			list, err := load(t, text)
			ct.Must(t, err)

			var matched []string
			for _, id := range []string{"d/s/t/1/QA/0", "d/s/t/2/QA/0", "d/s/t/2/QA/1", "d/s/t/3/QA/0"} {
				listed, _ := list.Match(id, id[:len("d/s/t/1")])
				matched = append(matched, listed)
			}
			ct.Equal(t, matched, `["d/s/t/1", "d/s/t/2/QA/0", "", ""]`)
			unused, _ := list.Unused()
			ct.Equal(t, unused, "0")
		})
	}
}

func TestAConversationGoesWithAnyOfItsReplies(t *testing.T) {
	list, err := load(t, "d/s/t/1/DCRG/3\nd/s/t/2/DST/0\n")
	ct.Must(t, err)

	_, withReply := list.Match("d/s/t/1", "d/s/t/1")
	_, withState := list.Match("d/s/t/2", "d/s/t/2")
	ct.Equal(t, []bool{withReply, withState}, "[true, false]")
	unused, first := list.Unused()
	ct.Equal(t, []any{unused, first}, `[1, "d/s/t/2/DST/0"]`)
}

func TestAnEmptyListExcludesNothing(t *testing.T) {
	for _, text := range []string{"", "id\n", "[]"} {
		list, err := load(t, text)
		ct.Must(t, err)
		if _, found := list.Match("d/s/t/1", "d/s/t/1"); found || !list.IsEmpty() {
			t.Errorf("%q excludes a row", text)
		}
	}
}

func TestFaultyLists(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"a number", "d/s/t/1\n17\n", `ids:2: "17" is no id`},
		{"another header", "key\nd/s/t/1\n", `ids:1: "key" is no id`},
		{"two columns without a header", "d/s/t/1,d/s/t/2\n", "ids:1: a table of several columns needs a header"},
		{"a second id on a later line", "d/s/t/1\nd/s/t/2,d/s/t/3\n", "ids:2: a table of several columns needs"},
		{"ids with spaces between them", "d/s/t/1 d/s/t/2\n", "ids:1: "},
		{"a short row", "why,id\nd/s/t/1\n", `ids:2: "" is no id`},
		{"an open quote", "d/s/t/1\n\"d/s/t/2\n", "ids:2: "},
		{"JSONL without ids", `{"id": "d/s/t/1"}` + "\n" + `{"key": 1}`, `ids:2: "" is no id`},
		{"broken JSONL", `{"id": "d/s/t/1"}` + "\n" + `{"id`, "ids:2: it is no JSON object"},
		{"a list of numbers", "[1, 2]", "ids:1: item 1 of the list: "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := load(t, test.text)
			if !errors.Is(err, fault.ErrUsage) || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want a usage error with %q", err, test.want)
			}
		})
	}
}
