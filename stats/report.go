package stats

import (
	"crypto/sha256"
	_ "embed" // for the files of the report
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/internal/data/show"
	"github.com/babizoo/babizoo/linearize"
)

// The HTML report is one file that loads nothing, so the style and the script are copied into the page.
var (
	//go:embed report/page.html
	reportTemplate string
	//go:embed report/style.css
	reportStyle string
	//go:embed report/tables.js
	reportScript string
)

// These keep the page small.
const (
	maxReportedLeaks   = 500
	maxSampleLines     = 80
	maxSampleLineRunes = 400
)

// report has all that the template shows, in the order of the page.
type report struct {
	Style  template.CSS
	Script template.JS
	// ScriptHash goes into the page's Content-Security-Policy, so that no other script can run.
	ScriptHash string

	Scope    string
	Sizes    []labeledText
	Findings []Finding

	TaskTables  []grid
	AbsentTasks string

	LengthCharts []lengthCharts

	OverlapTiles []tileRow
	OverlapMap   overlapMap
	LeakTable    *grid // nil if there are no leaks to list

	Legend      string
	SplitTables []grid

	Samples []labeledText // labeled with the record's id
}

func (s *Stats) writeHTML(out io.Writer) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{"line": oneLine}).Parse(reportTemplate)
	if err != nil {
		return err
	}
	samples, err := s.sampleTexts()
	if err != nil {
		return err
	}
	scriptHash := sha256.Sum256([]byte(reportScript))

	return page.Execute(out, report{
		Style:        template.CSS(reportStyle),
		Script:       template.JS(reportScript),
		ScriptHash:   base64.StdEncoding.EncodeToString(scriptHash[:]),
		Scope:        s.matchedScope(),
		Sizes:        s.sizes(),
		Findings:     s.Findings,
		TaskTables:   s.taskGrids(s.presentTasks()),
		AbsentTasks:  joinTasks(s.absentTasks(), ", "),
		LengthCharts: s.lengthCharts(),
		OverlapTiles: s.overlapTiles(),
		OverlapMap:   s.overlapMap(),
		LeakTable:    s.reportedLeaks(),
		Legend:       legend,
		SplitTables:  s.splitTables(),
		Samples:      samples,
	})
}

// splitTables returns the tables of the groups, if there are any, and then those of the splits.
func (s *Stats) splitTables() []grid {
	var tables []grid
	if s.isGrouped() {
		tables = append(tables, s.countGrid(), s.tokenGrid())
	}
	ungrouped := s.ungrouped()
	return append(tables, ungrouped.countGrid(), ungrouped.tokenGrid())
}

func (s *Stats) reportedLeaks() *grid {
	if len(s.Leaks) == 0 {
		return nil
	}
	g := s.leakGrid(s.Leaks[:min(len(s.Leaks), maxReportedLeaks)])
	return &g
}

// sampleTexts returns the sample records as "babizoo show" prints them.
func (s *Stats) sampleTexts() ([]labeledText, error) {
	linearizer, err := linearize.New(linearize.Options{})
	if err != nil {
		return nil, err
	}

	var samples []labeledText
	for _, record := range s.Samples {
		var text strings.Builder
		if err := show.Text(&text, record, linearizer); err != nil {
			return nil, err
		}
		samples = append(samples, labeledText{Label: record.ID, Text: shortenSample(text.String())})
	}
	return samples, nil
}

func shortenSample(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) > maxSampleLines {
		lines = append(lines[:maxSampleLines], "…")
	}
	for i, line := range lines {
		lines[i] = human.Truncate(line, maxSampleLineRunes)
	}
	return strings.Join(lines, "\n")
}
