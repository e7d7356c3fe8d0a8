package stats

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
)

// This file has the charts of the HTML report. Fields are exported for its template.

// lengthCharts has the two bar charts of one dataset.
type lengthCharts struct {
	Dataset     string
	Covers      string
	Prompts     []bar
	Completions []bar
}

type bar struct {
	Label   string
	Tooltip string
	Height  int64 // as a percentage of the tallest bar's
}

// lengthCharts returns the charts of each dataset that has examples, over all its splits.
func (s *Stats) lengthCharts() []lengthCharts {
	var charts []lengthCharts
	for _, dataset := range s.Datasets {
		var prompts, completions []Bin
		for _, split := range s.Splits {
			if split.Dataset == dataset.Dataset {
				prompts = append(prompts, split.Prompts.Histogram...)
				completions = append(completions, split.Completions.Histogram...)
			}
		}
		if len(prompts) == 0 {
			continue
		}
		charts = append(charts, lengthCharts{
			Dataset:     dataset.Dataset,
			Covers:      strings.Join(dataset.Covers, ", "),
			Prompts:     newHistogram(prompts).bars(),
			Completions: newHistogram(completions).bars(),
		})
	}
	return charts
}

func (h histogram) bars() []bar {
	tallest := h.tallest()
	var bars []bar
	for _, bin := range h {
		// The height is rounded up, so that a bin with any examples can be seen.
		height := math.Ceil(100 * float64(bin.Examples) / float64(tallest))
		bars = append(bars, bar{
			Label:   barLabel(bin.From),
			Tooltip: fmt.Sprintf("%d to %d tokens: %s", bin.From, bin.To, human.Count(bin.Examples, "example")),
			Height:  int64(height),
		})
	}
	return bars
}

// barLabel returns a length, which is 0 or a power of two, in a few characters: "512", "1k", "2k".
func barLabel(length int) string {
	const k = 1024
	if length < k {
		return strconv.Itoa(length)
	}
	return strconv.Itoa(length/k) + "k"
}

// tile is a box whose color shows a share of some examples.
type tile struct {
	Text    string
	Tooltip string
	Level   int // see colorLevel
}

type tileRow struct {
	Name  string
	Tiles []tile
}

// colorLevel returns 0 for a share of nothing, and up to 5 for one above 90%. The style sheet has a color for each
// level, and the page has a key to them.
func colorLevel(part, whole int64) int {
	level := 0
	for _, percent := range []int64{0, 1, 10, 50, 90} {
		if 100*part > percent*whole {
			level++
		}
	}
	return level
}

// overlapTiles shows how much each held-out split overlaps its train split. A row such as babi/test has a tile for
// each subset.
func (s *Stats) overlapTiles() []tileRow {
	var rows []tileRow
	for _, dataset := range s.Datasets {
		for _, splitName := range dataset.Covers {
			tiles := s.subsetTiles(dataset.Dataset, splitName)
			if len(tiles) > 0 {
				rows = append(rows, tileRow{Name: dataset.Dataset + "/" + splitName, Tiles: tiles})
			}
		}
	}
	return rows
}

func (s *Stats) subsetTiles(dataset, splitName string) []tile {
	var tiles []tile
	for _, split := range s.Splits {
		if split.Dataset != dataset || split.Split != splitName || split.HeldOut == nil {
			continue
		}
		overlap := split.Overlap.Examples
		examples := split.HeldOut.Examples
		tooltip := fmt.Sprintf("%s: %s of %s (%s)",
			split.name(), human.Number(overlap), human.Number(examples), human.Percent(overlap, examples))
		tiles = append(tiles, tile{Text: split.Subset, Tooltip: tooltip, Level: colorLevel(overlap, examples)})
	}
	return tiles
}

// overlapMap is Stats.Shared as a full matrix.
type overlapMap struct {
	Columns []string
	Rows    []tileRow
}

func (s *Stats) overlapMap() overlapMap {
	var rowNames, columnNames []string
	for _, cell := range s.Shared {
		rowNames = append(rowNames, cell.Row)
		columnNames = append(columnNames, cell.Column)
	}
	// The cells come row by row, so only the columns need sorting.
	slices.Sort(columnNames)

	m := overlapMap{Columns: slices.Compact(columnNames)}
	for _, name := range slices.Compact(rowNames) {
		tiles := make([]tile, len(m.Columns))
		for _, cell := range s.Shared {
			if cell.Row == name {
				tiles[slices.Index(m.Columns, cell.Column)] = cell.tile()
			}
		}
		m.Rows = append(m.Rows, tileRow{Name: name, Tiles: tiles})
	}
	return m
}

func (cell Shared) tile() tile {
	percent := "<1"
	if 100*cell.Examples >= cell.Of {
		percent = digits(100 * cell.Examples / cell.Of)
	}
	tooltip := fmt.Sprintf("%s of %s examples of %s are also in %s",
		human.Number(cell.Examples), human.Number(cell.Of), cell.Row, cell.Column)
	return tile{Text: percent, Tooltip: tooltip, Level: colorLevel(cell.Examples, cell.Of)}
}
