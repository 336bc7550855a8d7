//go:build integration

package browsertest

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/autolang/autolang"
	"github.com/autolang/autolang/bindings"
	"github.com/autolang/autolang/play"
)

var screenshots = flag.String("screenshots", "", "a folder to save a picture of each layout in")

func TestIntegrationExamplesFillThePanes(t *testing.T) {
	p := open(t, play.Config{})
	p.shows(".ace_keyword", "for")
	p.click("#run")
	p.shows("#output", "Cedar Cycles")
	p.pane("calls", "orders()")
	p.pane("usage", "1 of 1,000")
	p.pane("declarations", "fun refund(")
	p.pane("prompt", "Runs a Kotlin script")
	p.pane("bytecode", "call")

	p.choose("An endless loop")
	p.click("#run")
	p.shows("#output", "Hit a limit")
	p.choose("A refused call")
	p.click("#run")
	p.shows("#output", "Refused by the policy")
	assert.Empty(t, evaluate[[]string](p, `performance.getEntriesByType("resource")
		.filter(r => !r.name.startsWith(%q) || r.responseStatus != 200).map(r => r.name)`, p.base))

	p.do(chromedp.Navigate(p.base))
	p.shows("#notice", "token")
}

func TestIntegrationTypingFixingAndStopping(t *testing.T) {
	p := open(t, play.Config{Limits: autolang.Limits{Ops: autolang.Unlimited, Timeout: autolang.Unlimited}})
	p.write(`val total = 1; "😀😀" + `)
	p.do(chromedp.KeyEvent("totl"))
	p.shows("#problems", `"total"`)
	p.until(`document.querySelector(".mistake")`)
	p.click("button.fix")
	p.shows("#problems", "No mistakes")
	p.do(chromedp.Reload())
	p.shows("#problems", "No mistakes")
	assert.Equal(t, `val total = 1; "😀😀" + total`, evaluate[string](p, `ace.edit("editor").getValue()`))

	p.choose("An endless loop")
	p.click("#run")
	p.click("#stop")
	p.shows("#outcome", "Stopped")
	p.pane("usage", "no limit")
}

func TestIntegrationMarkupStaysText(t *testing.T) {
	const markup = "<b class='injected'>x</b>"
	lib := bindings.MustLibrary("echo", `/** `+markup+` */ @native("echo") fun echo(s: String): String`,
		bindings.Natives{"echo": func(s string) string { return s }}, bindings.AutoImport())
	p := open(t, play.Config{
		Libraries: []*bindings.Library{lib},
		Examples:  []play.Example{{Title: markup, Script: `val s = echo("` + markup + `"); println(s); s`}},
	})
	p.click("#run")
	p.shows("#output > pre", markup)
	p.shows("#output .card", markup)
	for _, name := range []string{"calls", "declarations", "prompt"} {
		p.pane(name, markup)
	}
	assert.Zero(t, evaluate[int](p, `document.querySelectorAll(".injected").length`))
	p.write(`@import("` + markup + `")`)
	p.shows("#problems", markup)
	p.click("#run")
	p.shows("#output .error", markup)
	assert.Zero(t, evaluate[int](p, `document.querySelectorAll(".injected").length`))
}

func TestIntegrationLayouts(t *testing.T) {
	p := open(t, play.Config{})
	for _, c := range []struct {
		name, scheme, example, pane, text string
		width, height                     int64
	}{
		{"desktop-light", "light", "Sales by customer", "output", "Cedar", 1280, 600},
		{"desktop-dark", "dark", "A type mistake", "output", "prise", 1280, 600},
		{"phone-light", "light", "A refused call", "output", "Refused", 375, 800},
		{"phone-dark", "dark", "An endless loop", "usage", "Operations", 375, 800},
	} {
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: c.scheme}},
		})
		require.NoError(t, err)
		p.do(chromedp.EmulateViewport(c.width, c.height))
		p.choose(c.example)
		p.until(`!document.querySelector(".mistake") == %t`, c.example != "A type mistake")
		p.click("#run")
		p.until(`!document.getElementById("run").disabled`)
		p.pane(c.pane, c.text)
		p.until(`document.getElementById("editor").classList.contains("ace_dark") == %t`, c.scheme == "dark")
		assert.LessOrEqual(t, evaluate[int64](p, "document.documentElement.scrollWidth"), c.width, c.name)
		if *screenshots != "" {
			picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(*screenshots, c.name+".png"), picture, 0o644))
		}
	}
}
