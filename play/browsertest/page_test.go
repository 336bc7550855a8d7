//go:build integration

package browsertest

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang/play"
)

// page is a playground, mounted under a path and open in a browser.
type page struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func open(t *testing.T, config play.Config) page {
	playground, err := play.New(config)
	require.NoError(t, err)
	server := httptest.NewServer(http.StripPrefix("/play", playground))
	t.Cleanup(server.Close)

	opts := []chromedp.ExecAllocatorOption{chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun, chromedp.WSURLReadTimeout(time.Minute)}
	for _, name := range []string{"disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "disable-dev-shm-usage"} {
		opts = append(opts, chromedp.Flag(name, true))
	}
	if os.Geteuid() == 0 {
		opts = append(opts, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), opts...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	ctx, stop = context.WithTimeout(ctx, 3*time.Minute)
	t.Cleanup(stop)

	p := page{t, ctx, server.URL + "/play/"}
	p.do(chromedp.EmulateViewport(1280, 680), chromedp.Navigate(playground.URL(p.base)))
	p.shows("#problems", "No mistakes")
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

func evaluate[T any](p page, format string, args ...any) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	require.NoError(p.t, err)
	return value
}

// until waits for an expression to be true. It asks from outside, as the page's content policy forbids eval.
func (p page) until(format string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !evaluate[bool](p, "Boolean("+format+")", args...); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nthe page says: %s", fmt.Sprintf(format, args...), evaluate[string](p, "document.body.innerText"))
		}
	}
}

func (p page) shows(selector, text string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text)
}

func (p page) click(selector string) {
	p.t.Helper()
	p.until(`document.querySelector(%q)?.disabled === false`, selector)
	p.do(chromedp.Click(selector))
}

func (p page) pane(name, text string) {
	p.t.Helper()
	p.click("button[aria-controls=" + name + "]")
	p.shows("#"+name, text)
}

func (p page) choose(title string) {
	evaluate[bool](p, `{ const menu = document.getElementById("examples"); menu.value = %q; menu.dispatchEvent(new Event("change")) }`, title)
}

func (p page) write(script string) {
	evaluate[bool](p, `ace.edit("editor").setValue(%q, 1), ace.edit("editor").focus(), true`, script)
}
