//go:build browser

package stats_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"
)

const (
	browserTimeout = 2 * time.Minute

	// countTable selects the first table of splits, with its filter. These are two of its columns, counted from 0.
	countTable    = "#splits .live:nth-of-type(1)"
	subsetColumn  = 1
	recordsColumn = 3
)

func TestTheReportInABrowser(t *testing.T) {
	program := os.Getenv("BABIZOO_BROWSER")
	if program == "" {
		t.Skip("BABIZOO_BROWSER does not name a Chromium")
	}
	s := awkwardStats()
	addLeak(s)
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(written(t, s, "html")), 0o666); err != nil {
		t.Fatal(err)
	}

	ctx := startBrowser(t, program)
	events := recordEvents(ctx, t)
	do(ctx, t, chromedp.Navigate("file://"+filepath.ToSlash(file)))

	t.Run("markup in the data has no effect", func(t *testing.T) {
		checkValue(ctx, t, `document.title`, "Corpus report")
		checkValue(ctx, t, `document.images.length`, 0)
	})
	t.Run("markup in a sample is shown as text", func(t *testing.T) {
		const want = `<img src="x.png">`
		got := evaluate[string](ctx, t, `document.querySelector("#samples").textContent`)
		if !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	})
	t.Run("all sections are there", func(t *testing.T) {
		want := []string{"findings", "tasks", "lengths", "overlap", "splits", "samples"}
		checkValue(ctx, t, `[...document.querySelectorAll("section")].map(s => s.id)`, want)
	})
	t.Run("the page fits a phone", func(t *testing.T) {
		checkValue(ctx, t, `document.documentElement.scrollWidth <= innerWidth`, true)
	})
	t.Run("bars have a height", func(t *testing.T) {
		checkValue(ctx, t, `document.querySelector(".bars i").offsetHeight > 0`, true)
	})
	t.Run("a table can be sorted and filtered", func(t *testing.T) {
		sortButton := chromedp.CSS(fmt.Sprintf("%s th:nth-child(%d) button", countTable, recordsColumn+1))
		do(ctx, t, chromedp.Click(sortButton))
		checkValue(ctx, t, visibleCells(recordsColumn), []string{"1,200", "80", "9", "1", "1", "1"})
		do(ctx, t, chromedp.Click(sortButton))
		checkValue(ctx, t, visibleCells(recordsColumn), []string{"1", "1", "1", "9", "80", "1,200"})
		do(ctx, t, chromedp.SendKeys(chromedp.CSS(countTable+" input"), "BABI test"))
		checkValue(ctx, t, visibleCells(subsetColumn), []string{"en-qa1", "en-qa2"})
	})
	t.Run("the page loads nothing and throws nothing", func(t *testing.T) {
		if diff := cmp.Diff([]string{"report.html"}, events()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

// startBrowser starts a browser that has a phone's window and cannot resolve any host.
func startBrowser(t *testing.T, program string) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.WindowSize(400, 800),
	)
	ctx, cancel := context.WithTimeout(t.Context(), browserTimeout)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

// recordEvents returns a function that lists the files requested and the exceptions thrown so far.
func recordEvents(ctx context.Context, t *testing.T) func() []string {
	var mutex sync.Mutex
	var events []string
	err := chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			events = append(events, filepath.Base(e.Request.URL))
		case *runtime.EventExceptionThrown:
			events = append(events, e.ExceptionDetails.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(events)
	}
}

func do(ctx context.Context, t *testing.T, action chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(ctx, action); err != nil {
		t.Fatal(err)
	}
}

// evaluate returns the value of a JavaScript expression in the page.
func evaluate[T any](ctx context.Context, t *testing.T, expression string) T {
	t.Helper()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func checkValue[T any](ctx context.Context, t *testing.T, expression string, want T) {
	t.Helper()
	if diff := cmp.Diff(want, evaluate[T](ctx, t, expression)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", expression, diff)
	}
}

// visibleCells returns an expression for the texts in one column of the count table, without the hidden rows.
func visibleCells(column int) string {
	rows := fmt.Sprintf(`[...document.querySelectorAll("%s tbody tr")]`, countTable)
	return fmt.Sprintf(`%s.filter(row => row.offsetHeight).map(row => row.cells[%d].textContent)`, rows, column)
}
