package command

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/babizoo/babizoo/internal/app/report"
	"github.com/babizoo/babizoo/internal/base/human"
	"github.com/babizoo/babizoo/pipeline"
	"github.com/babizoo/babizoo/unified"
)

// print writes a result to standard output.
func (a *app) print(format string, args ...any) error {
	_, err := fmt.Fprint(a.stdout, human.Escape(fmt.Sprintf(format, args...)))
	return err
}

// progress shows a bar on a terminal, and elsewhere a line at each quarter of a job that is large enough
// to wait for. Call finish before printing anything else.
func (a *app) progress(label string) (update func(done, total int64), finish func()) {
	return a.progressIn(label, "")
}

// progressIn counts in a unit, or with none in bytes.
func (a *app) progressIn(label, unit string) (update func(done, total int64), finish func()) {
	if a.quiet {
		return func(int64, int64) {}, func() {}
	}
	if file, ok := a.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		const bytesWorthTelling, countWorthTelling = 1 << 20, 1000
		quarters := int64(0)
		return func(done, total int64) {
			if total < countWorthTelling || unit == "" && total < bytesWorthTelling || done*4/total <= quarters {
				return
			}
			if quarters = done * 4 / total; unit == "" {
				a.printDiagnostic("%s: %d%% of %.1f MB", label, quarters*25, float64(total)/1e6)
			} else {
				a.printDiagnostic("%s: %d%% of %s %s", label, quarters*25, human.Number(total), unit)
			}
		}, func() {}
	}
	newBar := func(total int64) *progressbar.ProgressBar {
		return progressbar.NewOptions64(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription(label),
			progressbar.OptionShowBytes(total > 0 && unit == ""), progressbar.OptionShowCount(), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	var bar *progressbar.ProgressBar
	finish = func() {
		if bar != nil {
			_ = bar.Finish() // a bar that cannot be drawn must not fail the job
		}
	}
	var scale int64
	return func(done, total int64) {
		if bar == nil || total != scale {
			finish()
			if scale = total; total == 0 {
				total = -1 // a spinner
			}
			bar = newBar(total)
		}
		_ = bar.Set64(done)
	}, finish
}

type reportedJob func(progress func(pipeline.Progress)) (pipeline.Summary, error)

func (a *app) watch(job reportedJob) (pipeline.Summary, error) {
	update, finish := a.progress("reading")
	defer finish()
	return job(func(p pipeline.Progress) { update(p.Done, p.Total) })
}

// report runs a job that writes a folder, and says what came of it.
func (a *app) report(out string, job reportedJob) error {
	summary, err := a.watch(job)
	if err != nil {
		return err
	}
	return a.summarize(out, summary)
}

func findingText(f pipeline.Reported) string {
	if f.More == 0 {
		return report.Line(f.Finding)
	}
	return fmt.Sprintf("%s\n%s: and %s more of [%s]", report.Line(f.Finding), human.OneLine(f.File), human.Number(f.More), f.Rule)
}

func (a *app) summarize(out string, s pipeline.Summary) error {
	warnings := 0
	for _, finding := range s.Findings {
		if finding.Severity == unified.Warning {
			warnings += 1 + finding.More
		}
		if !a.quiet || finding.Severity == unified.Error {
			a.printDiagnostic("%s", findingText(finding))
		}
	}
	if a.quiet {
		return nil
	}
	a.listIgnored(s.Ignored)
	var text strings.Builder
	for _, c := range s.Knowledge {
		fmt.Fprintf(&text, "%s/%s/%s: a gold answer is among the knowledge for %s of %s (%.2f%%), at %.1f facts a question\n",
			c.Dataset, c.Subset, c.Split, human.Number(c.Answered), human.Count(c.Questions, "question"),
			100*float64(c.Answered)/float64(c.Questions), float64(c.Facts)/float64(c.Questions))
	}
	if b := s.Budget; b.Shortened+b.Unfit > 0 {
		fmt.Fprintf(&text, "Token budget: %s shortened, %s of them lost a supporting fact; %s could not fit, and were left out.\n",
			human.Number(b.Shortened), human.Number(b.LostSupport), human.Number(b.Unfit))
	}
	if s.Reused > 0 {
		fmt.Fprintf(&text, "Reused %s that an earlier run had finished.\n", human.Count(s.Reused, "part"))
	}
	if s.Omitted > 0 {
		fmt.Fprintf(&text, "Left out: %s that are not replies. seq and chat write those, and so does parlai with --task.\n", human.Count(s.Omitted, "example"))
	}
	fmt.Fprintf(&text, "Wrote %s: %s", out, countRecords(s))
	also := func(n int64, noun, rest string) {
		if n > 0 {
			text.WriteString(", " + human.Count(n, noun) + rest)
		}
	}
	also(s.Examples, "example", "")
	also(int64(s.Resources), "resource", "")
	also(int64(warnings), "warning", "")
	also(int64(s.Rejected), "reject", " (see rejects.jsonl)")
	return a.print("%s%s.\n", text.String(), a.countIgnored(s.Ignored))
}

func countRecords(s pipeline.Summary) string {
	var records int64
	for _, split := range s.Stats.Splits {
		records += split.Records
	}
	return human.Count(records, "record") + " in " + human.Count(len(s.Stats.Splits), "split")
}

func (a *app) listIgnored(ignored []pipeline.Ignored) {
	for i := 0; a.verbose && i < len(ignored); i++ {
		a.printDiagnostic("%s: ignored: %s", human.OneLine(ignored[i].File), human.OneLine(ignored[i].Reason))
	}
}

func (a *app) countIgnored(ignored []pipeline.Ignored) string {
	if len(ignored) == 0 {
		return ""
	}
	text := "; " + human.Count(len(ignored), "file") + " ignored"
	if !a.verbose {
		text += " (--verbose says why)"
	}
	return text
}

// printDiagnostic writes a line to standard error. If that fails, there is nowhere left to report it.
func (a *app) printDiagnostic(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, human.Escape(fmt.Sprintf(format, args...)))
}
