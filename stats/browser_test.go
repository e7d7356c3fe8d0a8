//go:build browser

package stats_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	ct "github.com/babizoo/babizoo/internal/testkit/corpustest"
	"github.com/babizoo/babizoo/pipeline"
)

func TestTheReportInABrowser(t *testing.T) {
	browser := os.Getenv("BABIZOO_BROWSER")
	if browser == "" {
		t.Skip("BABIZOO_BROWSER does not name a Chromium")
	}
	page := filepath.Join(t.TempDir(), "report.html")
	ct.Must(t, os.WriteFile(page, []byte(written(t, sample(t, pipeline.StatsOptions{Leaks: true}), "html")), 0o666))

	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.WindowSize(400, 800))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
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
	ct.Must(t, err)
	read := func(expression string) any {
		value, err := chromedp.Run(ctx, chromedp.Evaluate[any](expression))
		ct.Must(t, err)
		return value
	}
	const counts = "#splits .live:nth-of-type(1) "
	column := func(n string) any {
		return read(`[...document.querySelectorAll("` + counts + `tbody tr")].filter(r => r.offsetHeight).map(r => r.cells[` + n + `].textContent)`)
	}
	click := func(n string) {
		ct.Must(t, chromedp.Do(ctx, chromedp.Click(chromedp.CSS(counts+"th:nth-child("+n+") button"))))
	}

	ct.Must(t, chromedp.Do(ctx, chromedp.Navigate("file://"+filepath.ToSlash(page))))
	ct.Equal(t, read(`[document.title, document.images.length, [...document.querySelectorAll("section")].map(s => s.id).join(" ")]`),
		`["Corpus report", 0, "findings tasks lengths overlap splits samples"]`)
	ct.Equal(t, read(`[document.documentElement.scrollWidth <= innerWidth, document.querySelector(".bars i").offsetHeight > 0]`), `[true, true]`)
	if got := read(`document.querySelector("#samples").textContent`).(string); !strings.Contains(got, `<img src="x.png">`) {
		t.Errorf("the samples read %s", got)
	}
	click("4")
	ct.Equal(t, column("3"), `["1,200", "80", "9", "1", "1", "1"]`)
	click("4")
	ct.Equal(t, column("3"), `["1", "1", "1", "9", "80", "1,200"]`)
	ct.Must(t, chromedp.Do(ctx, chromedp.SendKeys(chromedp.CSS(counts+"input"), "BABI test")))
	ct.Equal(t, column("1"), `["en-qa1", "en-qa2"]`)
	mutex.Lock()
	defer mutex.Unlock()
	ct.Equal(t, events, `["report.html"]`)
}
