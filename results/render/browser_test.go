package render

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// inspectPage points at the bad cell of 1,000 hosts, and returns what the page then shows.
const inspectPage = `(() => {
	const map = document.querySelector(".map");
	const box = map.getBoundingClientRect();
	const labels = map.previousElementSibling.getBoundingClientRect();
	map.dispatchEvent(new MouseEvent("mousemove", {
		clientX: box.left + 250 * box.width / 1000,
		clientY: box.top + 500 * box.height / 1000,
	}));
	return {
		first: document.querySelector("h1 + *").className,
		pointedAt: document.querySelector("output").textContent,
		mapPixels: map.naturalWidth,
		images: document.images.length,
		charts: document.querySelectorAll("svg").length,
		downloads: performance.getEntriesByType("resource").length,
		ranUsersText: document.title == "owned",
		labelsSpanTheRows: box.width == box.height && box.height == labels.height,
	};
})()`

// A shownPage is what inspectPage returns.
type shownPage struct {
	First             string `json:"first"`
	PointedAt         string `json:"pointedAt"`
	MapPixels         int    `json:"mapPixels"`
	Images            int    `json:"images"`
	Charts            int    `json:"charts"`
	Downloads         int    `json:"downloads"`
	RanUsersText      bool   `json:"ranUsersText"`
	LabelsSpanTheRows bool   `json:"labelsSpanTheRows"`
}

// startChromium returns the context of a browser that can reach no network.
func startChromium(t *testing.T) context.Context {
	t.Helper()
	inCI := os.Getenv("COMMBENCH_CI") != ""
	if testing.Short() && !inCI {
		t.Skip("a browser takes too long for a short test")
	}
	browser, err := exec.LookPath("chromium")
	if err != nil && !inCI {
		t.Skip("skipped for want of chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser),
		chromedp.WindowSize(1200, 2000),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
	)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func TestPageInChromium(t *testing.T) {
	ctx := startChromium(t)
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(rendered(t, "html", hostileReport(1000), 0)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := chromedp.Do(ctx, chromedp.Navigate("file://"+file)); err != nil {
		t.Fatal(err)
	}
	got, err := chromedp.Run(ctx, chromedp.Evaluate[shownPage](inspectPage))
	if err != nil {
		t.Fatal(err)
	}
	want := shownPage{
		First:             "verdict fail",
		PointedAt:         "node0500 to node0250: 50 MB/s",
		MapPixels:         1000,
		Images:            2,
		Charts:            1,
		LabelsSpanTheRows: true,
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
