package viewer

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestInABrowser(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>`
	name := write(t, filepath.Join(t.TempDir(), "a&amp;b.toml"), "plants = 6000\n[world]\nwidth = 120\nheight = 90\nleft = 500000\nbottom = 5400000\n"+
		"[[events]]\nkind = 'introduce'\nyear = 1\nspecies = 'beech'\nplants = 2\ndbh = 50\nx = 500060\ny = 5400045\nradius = 1\n") // so that there is a tree to pick
	settings := []string{"species.oak.name=" + markup, mild}
	server := view(t, onCPU, name, settings...)
	w := openWindow(t, server.url)
	w.settle()
	if !strings.Contains(w.text("legend"), markup) || !strings.HasSuffix(w.text("name"), "a&amp;b.toml") {
		t.Errorf("names are not shown as they are: %q, %q", w.text("legend"), w.text("name"))
	}

	t.Log("play and pause")
	w.click("play")
	w.until(`$("canvas").dataset.step >= 3`)
	w.click("play")
	w.settle()
	paused := server.statusAfter(0)
	if paused.Playing || w.text("steps") != fmt.Sprint("year ", paused.Step) || w.text("digest") != paused.Digest {
		t.Fatalf("the page shows %s, %s, but the run is %+v", w.text("steps"), w.text("digest"), paused)
	}
	w.until(`$("passes").textContent.includes("crowd") && $("charts").querySelector("path")?.getAttribute("d").includes("L")`)
	w.do(chromedp.Click(chromedp.CSS("#charts svg")))
	w.until(`/^year \d+all [\d.]+.*beech \d/.test($("charts").querySelector(".readout:not([hidden])")?.textContent) && $("key").textContent.includes("beech")`)

	t.Log("zoom and pick, by key")
	wide := w.text("scale-length")
	w.do(chromedp.Focus(chromedp.ID("canvas")), chromedp.KeyEvent("++++"))
	w.until(`$("scale-length").textContent != %q`, wide)
	w.settle()
	w.press(kb.Enter)
	w.until(`!$("plant").hidden`)
	state := must(chromedp.Run(w.ctx, chromedp.Evaluate[[]string](`[...document.querySelectorAll("#plant dd")].map((cell) => cell.textContent)`)))
	east, north, _ := strings.Cut(state[1], ", ")
	if x, y := must(strconv.ParseFloat(east, 64))-500060, must(strconv.ParseFloat(north, 64))-5400045; x*x+y*y > 15*15 {
		t.Errorf("the plant at the centre is %q", state)
	}

	t.Log("clear it away, and warm the rest")
	w.click("apply")
	w.click("canvas")
	w.until(`$("changes").textContent.includes("clear the plants within 10 m of (500060, 5400045)")`)
	w.choose("kind", "warm")
	w.click("apply")
	w.until(`$("changes").textContent.includes("+2 °C")`)
	w.click("step")
	w.until(`$("plant").textContent.includes("not alive") && $("plant").textContent.includes(%q)`, state[1])
	w.press("2n")
	w.until(`$("canvas").dataset.step == %d`, paused.Step+2)
	w.settle()

	t.Log("save and replay")
	shown := w.text("digest")
	if replayed := replay(t, w.download("save")); replayed != shown {
		t.Errorf("the page shows the digest %s, but its scenario replays to %s", shown, replayed)
	}
	if replay(t, name, append(settings, fmt.Sprint("steps=", paused.Step+2))...) == shown {
		t.Error("the changes changed nothing")
	}
	w.click("restart")
	w.until(`$("canvas").dataset.step == 0 && $("changes").querySelectorAll(".coming").length == 3`)
}

func TestKeysAndChangesDoWhatThePageShows(t *testing.T) {
	server := view(t, onCPU, "woodland", few, mild, "world.width=120", "world.height=90")
	w := openWindow(t, server.url)
	w.settle()

	t.Log("Space plays, whatever was clicked last")
	w.choose("kind", "warm")
	for _, clicked := range []string{"restart", "apply", "amount", "step"} {
		w.click(clicked)
		w.press(" ")
		w.until(`$("play").textContent == "Pause"`)
		w.press(" ")
		w.settle()
	}
	now := server.statusAfter(0)
	if now.Run != 2 || len(now.Changes) != 1 {
		t.Fatalf("after one restart and one change, the run is %+v", now)
	}

	t.Log("N takes a step, even in a menu")
	w.do(chromedp.Focus(chromedp.ID("plants")))
	w.press("n")
	w.until(`$("steps").textContent == "year %d" && $("plants").value == "all"`, now.Step+1)

	t.Log("Space presses a button that Tab has reached")
	w.do(chromedp.Focus(chromedp.ID("play")))
	w.press(kb.Tab + " ")
	w.until(`$("steps").textContent == "year %d" && $("play").textContent == "Play"`, now.Step+2)

	t.Log("an empty radius clears nothing, and an edited one is shown and applied")
	w.do(chromedp.Evaluate[chromedp.Void](`{
		const { ellipse } = Path2D.prototype;
		Path2D.prototype.ellipse = function (...args) { window.drawnRadius = args[2]; ellipse.apply(this, args); };
	}`))
	w.choose("kind", "clear")
	w.click("apply")
	w.until(`window.drawnRadius > 0`)
	pixelsAMetre := must(chromedp.Run(w.ctx, chromedp.Evaluate[float64](`window.drawnRadius`))) / 10
	for _, radius := range []string{"", "0"} {
		w.fill("radius", radius)
		w.click("canvas")
		w.click("apply")
	}
	w.fill("radius", "25")
	w.until(`Math.abs(window.drawnRadius - %g) < 0.01`, 25*pixelsAMetre)
	w.click("canvas")
	w.until(`$("changes").textContent.includes("clear")`)
	if changes := server.statusAfter(0).Changes; len(changes) != 2 || changes[1].Radius != 25 {
		t.Fatalf("the changes are %+v", changes)
	}

	t.Log("one change is undone, and all only when that is confirmed")
	undo := chromedp.CSS("#changes li:first-child button")
	w.do(chromedp.Click(undo))
	w.until(`$("changes").children.length == 1 && $("changes").textContent.includes("+2 °C")`)
	w.do(chromedp.DoubleClick(undo)) // which sends only the second half
	w.click("reset")
	w.press("n" + kb.Enter)
	w.until(`!$("sure").open`)
	if kept := server.statusAfter(0); len(kept.Changes) != 1 || kept.Step != now.Step+2 {
		t.Fatalf("unconfirmed, the run became %+v", kept)
	}
	w.click("reset")
	w.click("sure-yes")
	w.until(`$("changes").children.length == 0 && $("steps").textContent == "year 0"`)
}

func TestAZoomKeepsGrowingTreesInSight(t *testing.T) {
	server := view(t, onCPU, "lsystem-flat", "plants=2000", "steps=50")
	w := openWindow(t, server.url)
	w.settle()
	w.click("photons")
	w.choose("colour", "species")
	seeTrees := func(when string) {
		t.Helper()
		w.settle()
		picture, green := w.canvas(), 0
		size := picture.Bounds().Size()
		for i := range size.X * size.Y {
			if r, g, b, _ := picture.At(i%size.X, i/size.X).RGBA(); g > r+0x1000 && g > b+0x1000 {
				green++
			}
		}
		if share := float64(green) / float64(size.X*size.Y); share < 0.01 {
			t.Errorf("%s, leaves are %.2g of the picture", when, share)
		}
	}
	for _, zoom := range []string{"zoom-in", "zoom-out"} {
		w.click(zoom)
		w.until(`$("canvas").dataset.step == %d`, server.playOut().Step)
		seeTrees("after " + zoom + " and growth")
		w.click("restart")
		w.until(`$("canvas").dataset.step == 0`)
		seeTrees("after " + zoom + " and a restart")
	}
	w.click("zoom-all")
	w.click("zoom-fit")
	seeTrees("after All and Fit")
}
