package stats_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/babizoo/babizoo/adapters/builtin"
	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/stats"
	"github.com/babizoo/babizoo/unified"
)

const hostile = `=1+1 </td><img src="x.png"><script>document.title="taken"</script> | *a* \input{x} 50% _b_ ` + "\x1b[2J"

// sample returns the figures of a corpus whose answer, and the name of one subset, are hard to print.
func sample(t *testing.T, o pipeline.StatsOptions) *stats.Stats {
	story := func(n int, answer string) (text string) {
		for i := range n {
			text += fmt.Sprintf("1 P%d is in the hall.\n2 Where is P%d?\t%s\t1\n", i, i, answer)
		}
		return text
	}
	files := ct.Files{
		"en/qa1_train.txt": story(1200, "hall"), "en/qa1_test.txt": story(9, "hall"), "en/qa2_test.txt": story(80, "hall"),
		"full_qa_test.txt": "1 who?\t" + hostile + "\n", "task1_qa_test.txt": "1 who?\tAnn\n",
		"x/=" + strings.Repeat("語", 60) + "_train.jsonl": `{"turn": "single", "domain": [], "locale": "en", "dialog": [` +
			`{"roles": ["@\u001b\n"], "utterance": "hi"}, {"roles": ["SYSTEM"], "utterance": "-2"}]}` + "\n",
	}
	s, err := pipeline.Stats(t.Context(), ct.Build(t, pipeline.Options{Adapters: builtin.Adapters()}, files.Write(t)).Folder, o)
	ct.Must(t, err)
	return s
}

func written(t *testing.T, s *stats.Stats, format string) string {
	var out strings.Builder
	ct.Must(t, s.Write(&out, format))
	return out.String()
}

func TestTextStaysText(t *testing.T) {
	s := sample(t, pipeline.StatsOptions{})
	for format, want := range map[string]string{
		"table":    `@\x1b\n 1`,
		"markdown": `| =1+1 &lt;/td>&lt;img src="x.png">&lt;script>docu… (100.0%) |`,
		"latex":    `movie\_dialog & task1\_qa & test & 1 & 2 & 1 & 0 & - & - & - \\`,
		"html":     `&lt;script&gt;document.title`,
	} {
		if got := written(t, s, format); !strings.Contains(got, want) || strings.Contains(got, "\x1b") {
			t.Errorf("%s: want %s in\n%s", format, want, got)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(written(t, s, "csv"))).ReadAll()
	ct.Must(t, err)
	for _, cell := range slices.Concat(rows...) {
		if strings.IndexAny(cell, "=+-@") == 0 {
			t.Errorf("a formula: %s", cell)
		}
	}
	ct.Equal(t, rows[1][:7], `["babi", "en-qa1", "test", "test", "NARRATOR 9, SYSTEM 9, USER 9", "hall", "9"]`)
}

func TestTheTableFitsTheScreen(t *testing.T) {
	for _, by := range [][]string{nil, {"subset", "split", "task"}, {"task"}} {
		s := sample(t, pipeline.StatsOptions{By: by, Leaks: true})
		for _, task := range unified.Tasks() {
			s.Tasks[string(task)] = 123_456_789_012
		}
		s.Splits[0].Turns = 123_456_789_012
		got := written(t, s, "table")
		for line := range strings.Lines(got) {
			if text.StringWidthWithoutEscSequences(strings.TrimSuffix(line, "\n")) > 100 {
				t.Errorf("too wide: %s", line)
			}
		}
		if n := strings.Count(got, "123,456,789,012"); n < 20 {
			t.Errorf("%d of the numbers are whole:\n%s", n, got)
		}
	}
}

func TestGates(t *testing.T) {
	split := func(records int64, overlap float64) *stats.Stats {
		return &stats.Stats{Splits: []stats.Split{{
			Dataset: "d", Split: "test", Records: records, Overlap: stats.Count{Examples: 7}, HeldOut: &stats.HeldOut{Examples: 1000, OverlapPercent: overlap},
		}}}
	}
	for limit, want := range map[float64]int{0: 1, 0.69: 1, 0.7: 0} {
		if lines, err := split(1, 0).Overlapping(limit); len(lines) != want || err != nil {
			t.Errorf("at %v%%: %q, %v", limit, lines, err)
		}
	}
	for tolerance, want := range map[float64]string{
		0:   `["d/test: records: 200 -> 190 (-5%)", "d/test: held_out.overlap_percent: 0.1 -> 0.4 (+0.3 points)"]`,
		0.3: `["d/test: records: 200 -> 190 (-5%)"]`,
		5:   `null`,
	} {
		lines, err := split(190, 0.4).Compare(split(200, 0.1), tolerance)
		ct.Must(t, err)
		ct.Equal(t, lines, want)
	}
}

func ExampleStats_Write() {
	figures := stats.Stats{
		Covers: []string{"train"}, Tasks: stats.Totals{"QA": 1200, "total": 1200},
		Splits: []stats.Split{{Dataset: "mine", Subset: "v1", Split: "train", Records: 1200, Turns: 2400, Examples: map[unified.Task]int64{"QA": 1200}}},
	}
	if err := figures.Write(os.Stdout, "table"); err != nil {
		fmt.Println(err)
	}
	// Output:
	// Counts per split, over the splits train:
	// mine  split  records  turns  examples
	// v1    train    1,200  2,400     1,200
	//
	// In all: splits 1, records 1,200, examples 1,200.
	//
	// Examples per task family, over the splits train:
	// dataset     QA  Total
	// all      1,200  1,200
}
