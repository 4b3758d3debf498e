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

func TestPageInChromium(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("COMMBENCH_CI") == "" {
		t.Skip("skipped for want of chromium")
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(rendered(t, "html", hostileReport(1000), 0)), 0o600); err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser), chromedp.WindowSize(1200, 2000), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	// The last check is that the labels span just the rows that they name.
	const script = `(() => {
		const map = document.querySelector(".map"), box = map.getBoundingClientRect();
		map.dispatchEvent(new MouseEvent("mousemove", {clientX: box.left + 250 * box.width / 1000, clientY: box.top + 500 * box.height / 1000}));
		return [document.querySelector("h1 + *").className, document.querySelector("output").textContent, map.naturalWidth, document.images.length,
			document.querySelectorAll("svg").length, performance.getEntriesByType("resource").length, document.title == "owned",
			box.width == box.height && box.height == map.previousElementSibling.getBoundingClientRect().height].join("; ");
	})()`
	if err := chromedp.Do(ctx, chromedp.Navigate("file://"+file)); err != nil {
		t.Fatal(err)
	}
	got, err := chromedp.Run(ctx, chromedp.Evaluate[string](script))
	if err != nil {
		t.Fatal(err)
	}
	if want := "verdict fail; node0500 to node0250: 50 MB/s; 1000; 2; 1; 0; false; true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
