package human_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/babizoo/babizoo/internal/base/human"
)

type textCase struct {
	name string
	got  string
	want string
}

func runCases(t *testing.T, cases []textCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.got != c.want {
				t.Errorf("got %q, want %q", c.got, c.want)
			}
		})
	}
}

func TestEscape(t *testing.T) {
	runCases(t, []textCase{
		{"letters and quotes stay", human.Escape(`é 語 'a' \`), `é 語 'a' \`},
		{"newlines and tabs stay", human.Escape("a\tb\n"), "a\tb\n"},
		{"a terminal command", human.Escape("\x1b[2J\r"), `\x1b[2J\r`},
		{"a control character beyond ASCII", human.Escape("\u009b"), `\u009b`},
		{"invalid UTF-8", human.Escape("a\xffb"), `a\ufffdb`},
	})
}

func TestOneLine(t *testing.T) {
	runCases(t, []textCase{
		{"a newline", human.OneLine("a\nb"), `a\nb`},
		{"another control character", human.OneLine("a\x00b"), `a\x00b`},
	})
}

func TestMarkdown(t *testing.T) {
	runCases(t, []textCase{
		{"emphasis, code and links", human.Markdown("*a* `b` [c](d)"), "\\*a\\* \\`b\\` \\[c](d)"},
		{"HTML", human.Markdown("<b>&lt;"), "&lt;b>&amp;lt;"},
		{"what would end a cell or a row", human.Markdown("a|b\nc"), `a\|b c`},
		{"the backslash of an escape", human.Markdown("\x1b"), `\\x1b`},
	})
}

func TestTruncate(t *testing.T) {
	runCases(t, []textCase{
		{"short", human.Truncate("ab", 3), "ab"},
		{"at the limit in characters", human.Truncate("ééé", 3), "ééé"},
		{"one character over", human.Truncate("éééx", 3), "ééé…"},
	})
}

func TestNumber(t *testing.T) {
	runCases(t, []textCase{
		{"zero", human.Number(0), "0"},
		{"three digits", human.Number(999), "999"},
		{"four digits", human.Number(1000), "1,000"},
		{"several commas", human.Number(int64(123_456_789_012)), "123,456,789,012"},
	})
}

func TestCount(t *testing.T) {
	runCases(t, []textCase{
		{"none", human.Count(0, "record"), "0 records"},
		{"one", human.Count(1, "record"), "1 record"},
		{"many", human.Count(1200, "record"), "1,200 records"},
	})
}

func TestPercent(t *testing.T) {
	runCases(t, []textCase{
		{"rounded", human.Percent(2, 3), "66.7%"},
		{"none", human.Percent(0, 10_000), "0.0%"},
		{"nearly none", human.Percent(1, 10_000), "<0.1%"},
		{"nearly all", human.Percent(9_999, 10_000), ">99.9%"},
		{"all", human.Percent(10_000, 10_000), "100.0%"},
		{"of nothing", human.Percent(0, 0), "0.0%"},
	})
}

func TestTable(t *testing.T) {
	got := human.Table(2, [][]string{
		{"dataset", "split", "records"},
		{"babi", "validation", "9"},
		{"a\nb", "test", "1,200"},
	})
	want := `dataset  split       records
babi     validation        9
a\nb     test          1,200
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
