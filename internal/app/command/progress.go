package command

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/pipeline"
)

// unitBytes is the unit of a job that counts bytes. Any other unit is a plural noun that is shown as it is.
const unitBytes = "bytes"

// progressDisplay shows on standard error how far a job has come.
type progressDisplay interface {
	// Update shows that done of total units are finished. A total of 0 means that it is not known.
	Update(done, total int64)
	// Finish clears the display. Call it before printing anything else.
	Finish()
}

// startProgress returns a bar if standard error is a terminal, and otherwise a display that suits a log file.
func (a *app) startProgress(label, unit string) progressDisplay {
	switch {
	case a.quiet:
		return noProgress{}
	case isTerminal(a.stderr):
		return &progressBar{out: a.stderr, label: label, unit: unit}
	default:
		return &progressLog{printLine: a.printDiagnostic, label: label, unit: unit}
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// pipelineProgress returns the callback by which a job of package pipeline updates the display.
func pipelineProgress(display progressDisplay) func(pipeline.Progress) {
	return func(p pipeline.Progress) {
		display.Update(p.Done, p.Total)
	}
}

// noProgress shows nothing.
type noProgress struct{}

func (noProgress) Update(_, _ int64) {}
func (noProgress) Finish()           {}

// A smaller job than these ends before anyone waits for it, so a log gets no lines about it.
const (
	minLoggedBytes = 1 << 20
	minLoggedCount = 1000
)

// progressLog prints a line at each quarter of a job.
type progressLog struct {
	printLine func(format string, args ...any)
	label     string
	unit      string
	quarters  int64 // that the last line showed as done
}

func (p *progressLog) Update(done, total int64) {
	minTotal := int64(minLoggedCount)
	if p.unit == unitBytes {
		minTotal = minLoggedBytes
	}
	if total < minTotal {
		return
	}

	quarters := done * 4 / total
	if quarters <= p.quarters {
		return
	}
	p.quarters = quarters

	percent := quarters * 25
	if p.unit == unitBytes {
		p.printLine("%s: %d%% of %.1f MB", p.label, percent, float64(total)/1e6)
		return
	}
	p.printLine("%s: %d%% of %s %s", p.label, percent, human.Number(total), p.unit)
}

func (p *progressLog) Finish() {}

const (
	barWidth          = 24
	barRedrawInterval = 100 * time.Millisecond

	// spinnerTotal is the total for which package progressbar draws a spinner in place of a bar.
	spinnerTotal = -1
)

// progressBar draws a bar on a terminal. It ignores errors, since a bar that cannot be drawn must not fail the job.
type progressBar struct {
	out   io.Writer
	label string
	unit  string

	bar   *progressbar.ProgressBar // nil before the first update
	total int64
}

func (p *progressBar) Update(done, total int64) {
	// Each phase of a job has its own total, and gets its own bar.
	if p.bar == nil || total != p.total {
		p.Finish()
		p.total = total
		p.bar = p.newBar(total)
	}
	_ = p.bar.Set64(done)
}

func (p *progressBar) Finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}

func (p *progressBar) newBar(total int64) *progressbar.ProgressBar {
	if total == 0 {
		total = spinnerTotal
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(p.out),
		progressbar.OptionSetDescription(p.label),
		progressbar.OptionShowBytes(total > 0 && p.unit == unitBytes),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(barWidth),
		progressbar.OptionThrottle(barRedrawInterval),
		progressbar.OptionClearOnFinish(),
	)
}
