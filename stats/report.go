package stats

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/show"
	"github.com/babizoo/babizoo/linearize"
	"github.com/babizoo/babizoo/unified"
)

//go:embed report
var reportFiles embed.FS

const (
	reportedLeaks = 500
	sampleLines   = 80
	sampleWidth   = 400
)

// report is what the template shows.
type report struct {
	*Stats
	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Over       string
	Legend     string
	Sizes      []sized
	TaskTables []grid
	Absent     string
	Histograms []histograms
	Tiles      []tileRow
	Map        overlapMap
	Tables     []grid
	LeakTable  *grid
	Examples   []sized
}

// sized is a text with its label.
type sized struct{ Label, Text string }

type histograms struct {
	Dataset, Covers      string
	Prompts, Completions []bar
}

type bar struct {
	Label, Title string
	Height       int64 // in percent
}

// shade is a cell that is coloured by a share.
type shade struct {
	Text, Title string
	Level       int // from 0, for none, to 5
}

type tileRow struct {
	Name  string
	Tiles []shade
}

type overlapMap struct {
	Columns []string
	Rows    []tileRow
}

func newShade(part, whole int64, text, title string) shade {
	level := 0
	for _, bound := range []int64{0, 1, 10, 50, 90} {
		if 100*part > bound*whole {
			level++
		}
	}
	return shade{text, title, level}
}

func (s *Stats) writeHTML(out io.Writer) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{"line": oneLine}).ParseFS(reportFiles, "report/page.html")
	if err != nil {
		return err
	}
	style, _ := reportFiles.ReadFile("report/style.css") // embedded beside the page
	script, _ := reportFiles.ReadFile("report/tables.js")
	hash := sha256.Sum256(script)
	r := report{
		Stats: s, Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Over: s.over(), Legend: legend, Sizes: s.sizes(), TaskTables: s.taskGrids(s.presentTasks()),
		Histograms: s.histograms(), Tiles: s.tiles(), Map: s.overlapMap(),
	}
	absent := slices.DeleteFunc(unified.Tasks(), func(task unified.Task) bool { return s.Tasks[string(task)] > 0 })
	r.Absent = strings.ReplaceAll(strings.Trim(fmt.Sprint(absent), "[]"), " ", ", ")
	if s.By != nil {
		r.Tables = []grid{s.countGrid(), s.textGrid()}
	}
	r.Tables = append(r.Tables, s.ungrouped().countGrid(), s.ungrouped().textGrid())
	if len(s.Leaks) > 0 {
		r.LeakTable = new(s.leakGrid(s.Leaks[:min(len(s.Leaks), reportedLeaks)]))
		if len(s.Leaks) > reportedLeaks {
			r.LeakTable.Caption += fmt.Sprintf(": the first %d of %s", reportedLeaks, human.Count(len(s.Leaks), "pair"))
		}
	}
	if r.Examples, err = s.samples(); err != nil {
		return err
	}
	return page.Execute(out, r)
}

func (s *Stats) sizes() (all []sized) {
	var records, tokens int64
	for _, split := range s.Splits {
		records, tokens = records+split.Records, tokens+split.Tokens
	}
	labels := []string{"datasets", "splits", "records", "examples", "distinct examples", "tokens (" + s.Tokenizer + ")"}
	for i, n := range []int64{int64(len(s.Datasets)), int64(len(s.Splits)), records, s.Tasks[total], s.Distinct[total], tokens} {
		if n > 0 {
			all = append(all, sized{labels[i], human.Number(n)})
		}
	}
	return all
}

func (s *Stats) histograms() (all []histograms) {
	for _, d := range s.Datasets {
		var prompts, completions []Bin
		for _, split := range s.Splits {
			if split.Dataset == d.Dataset {
				prompts, completions = append(prompts, split.Prompts.Histogram...), append(completions, split.Completions.Histogram...)
			}
		}
		if prompts != nil {
			all = append(all, histograms{d.Dataset, strings.Join(d.Covers, ", "), bars(prompts), bars(completions)})
		}
	}
	return all
}

func bars(sparse []Bin) (all []bar) {
	bins, tallest := dense(sparse)
	for _, bin := range bins {
		label := fmt.Sprint(bin.From)
		if bin.From >= 1024 {
			label = fmt.Sprint(bin.From/1024, "k")
		}
		all = append(all, bar{
			Label: label, Title: fmt.Sprintf("%d to %d tokens: %s", bin.From, bin.To, human.Count(bin.Examples, "example")),
			Height: int64(math.Ceil(100 * float64(bin.Examples) / float64(tallest))),
		})
	}
	return all
}

// tiles has a row for each dataset's held-out splits of one name, and a tile for each subset.
func (s *Stats) tiles() (rows []tileRow) {
	for _, d := range s.Datasets {
		for _, name := range d.Covers {
			row := tileRow{Name: d.Dataset + "/" + name}
			for _, split := range s.Splits {
				if h := split.HeldOut; h != nil && split.Dataset == d.Dataset && split.Split == name {
					row.Tiles = append(row.Tiles, newShade(split.Overlap.Examples, h.Examples, split.Subset, fmt.Sprintf("%s: %s of %s (%s)",
						split.name(), human.Number(split.Overlap.Examples), human.Number(h.Examples), human.Percent(split.Overlap.Examples, h.Examples))))
				}
			}
			if row.Tiles != nil {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

func (s *Stats) overlapMap() (m overlapMap) {
	var rows []string
	for _, cell := range s.Shared {
		rows, m.Columns = append(rows, cell.Row), append(m.Columns, cell.Column)
	}
	slices.Sort(m.Columns)
	m.Columns = slices.Compact(m.Columns)
	for _, name := range slices.Compact(rows) {
		row := tileRow{Name: name, Tiles: make([]shade, len(m.Columns))}
		for _, cell := range s.Shared {
			if cell.Row == name {
				text := "<1"
				if 100*cell.Examples >= cell.Of {
					text = fmt.Sprint(100 * cell.Examples / cell.Of)
				}
				row.Tiles[slices.Index(m.Columns, cell.Column)] = newShade(cell.Examples, cell.Of, text,
					fmt.Sprintf("%s of %s examples of %s are also in %s", human.Number(cell.Examples), human.Number(cell.Of), cell.Row, cell.Column))
			}
		}
		m.Rows = append(m.Rows, row)
	}
	return m
}

func (s *Stats) samples() (all []sized, err error) {
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return nil, err
	}
	for _, record := range s.Samples {
		var text strings.Builder
		if err := show.Text(&text, record, linearizer); err != nil {
			return nil, err
		}
		lines := strings.Split(text.String(), "\n")
		if len(lines) > sampleLines {
			lines = append(lines[:sampleLines], "…")
		}
		for i, line := range lines {
			if runes := []rune(line); len(runes) > sampleWidth {
				lines[i] = string(runes[:sampleWidth]) + "…"
			}
		}
		all = append(all, sized{record.ID, strings.Join(lines, "\n")})
	}
	return all, nil
}
