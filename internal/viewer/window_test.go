package viewer

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// requireBrowser names the environment variable that makes a missing browser a failure.
const requireBrowser = "WEALD_REQUIRE_BROWSER"

// window is a page in headless Chromium. Anything that it says on its console fails the test, but for what is expected.
type window struct {
	*testing.T
	ctx context.Context
}

func openWindow(t *testing.T, url string, expected ...string) window {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv(requireBrowser) != "" {
		t.Fatal(err)
	}
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and a test that is not short")
	}
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU)...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	w := window{t, ctx}
	w.do(chromedp.EmulateViewport(1000, 700))

	messages, heard := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for message, err := range messages {
			if err != nil {
				return
			}
			if !slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(fmt.Sprint(message), text) }) {
				t.Error("console:", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-heard
	})
	w.do(chromedp.Navigate(url))
	return w
}

func (w window) do(actions ...chromedp.Action[chromedp.Void]) {
	w.Helper()
	if err := chromedp.Do(w.ctx, actions...); err != nil {
		w.Fatal(err)
	}
}

func (w window) click(id string) { w.do(chromedp.Click(chromedp.ID(id))) }

// press sends a key's text with its going down, as a keyboard does. chromedp sends it apart, so that a page cannot prevent it.
func (w window) press(keys string) {
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[1].Text
		must(chromedp.Call(w.ctx, input.DispatchKeyEvent, *down))
		must(chromedp.Call(w.ctx, input.DispatchKeyEvent, *up))
	}
}

// choose takes an option of a menu, and leaves the focus where it was.
func (w window) choose(id, value string) { w.do(chromedp.SetValue(chromedp.ID(id), value)) }

// fill types over what a box holds.
func (w window) fill(id, text string) {
	w.click(id)
	w.do(chromedp.Evaluate[chromedp.Void](`document.activeElement.select()`))
	w.press(kb.Backspace + text)
}

func (w window) text(id string) string {
	return must(chromedp.Run(w.ctx, chromedp.TextContent(chromedp.ID(id))))
}

// until waits for a condition, in which $ finds an element by its id.
func (w window) until(condition string, args ...any) {
	w.Helper()
	condition = fmt.Sprintf(condition, args...)
	holds := chromedp.Evaluate[bool]("(($) => Boolean(" + condition + "))((id) => document.getElementById(id))")
	for began := time.Now(); !must(chromedp.Run(w.ctx, holds)); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			w.Fatalf("it never came about that %s; the page says %q", condition, w.text("notice"))
		}
	}
}

// settle waits for the fine frame of the step at which the run has paused.
func (w window) settle() {
	w.Helper()
	w.until(`$("play").textContent == "Play" && !$("canvas").ariaBusy && $("steps").textContent.endsWith(" " + $("canvas").dataset.step)`)
}

// canvas returns the picture as it is next painted. A screenshot would shrink the window to one pixel for a moment, and the page would follow.
func (w window) canvas() image.Image {
	w.do(chromedp.Evaluate[chromedp.Void](`window.painted = ""; requestAnimationFrame(() => painted = document.getElementById("canvas").toDataURL().split(",")[1])`))
	w.until(`painted`)
	return must(png.Decode(bytes.NewReader(must(base64.StdEncoding.DecodeString(must(chromedp.Run(w.ctx, chromedp.Evaluate[string](`painted`))))))))
}

func (w window) download(id string) string {
	folder := w.TempDir()
	must(chromedp.CallBrowser(w.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}))
	w.click(id)
	for w.ctx.Err() == nil {
		if saved := must(filepath.Glob(filepath.Join(folder, "*.toml"))); len(saved) > 0 {
			return saved[0]
		}
		time.Sleep(50 * time.Millisecond)
	}
	w.Fatal("nothing was downloaded")
	return ""
}
