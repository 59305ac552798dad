package viewer

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const few = "plants=1500"

func TestOtherSitesAreRefused(t *testing.T) {
	server := view(t, onCPU, "woodland", few)
	step, own := order{Action: "step"}, "http://"+hostOf(server)
	steps := 0
	for _, c := range []struct {
		path, header, value string
		question            any
		allowed             bool
	}{
		{"order", "Origin", own, step, true},
		{"order", "Origin", "http://example.org", step, false},
		{"order", "Origin", "http://127.0.0.1:1", step, false},
		{"order", "Origin", "null", step, false},
		{"order", "Sec-Fetch-Site", "same-site", step, false},
		{"order", "Host", "example.org:80", step, false},
		{"order", "Host", "localhost:9000", step, true},
		{"status", "Host", "[::1]:9000", nil, true},
		{"status", "Host", "localhost.example.org", nil, false},
		{"scenario.toml", "Sec-Fetch-Site", "cross-site", nil, false},
		{"", "Sec-Fetch-Site", "cross-site", nil, true},
		{"", "Host", "example.org", nil, false},
		{"order", "Origin", own, nil, false},
	} {
		request := server.request(c.path, c.question)
		if request.Header.Set(c.header, c.value); c.header == "Host" {
			request.Host = c.value
		}
		response, _ := exchange(request)
		if (response.StatusCode == http.StatusOK) != c.allowed || !strings.Contains(response.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'") {
			t.Errorf("%s /%s with %s %s: %s, %v", request.Method, c.path, c.header, c.value, response.Status, response.Header)
		}
		if c.allowed && c.question != nil {
			steps++
		}
	}
	if got := server.statusAfter(0).Step; got != steps {
		t.Errorf("the run took %d steps, but only %d were allowed", got, steps)
	}
}

func TestEvenOnLoopbackNothingIsServedWithoutTheSecret(t *testing.T) {
	page, other := view(t, onCPU, "woodland", few), view(t, onCPU, "woodland", few)
	secretOf := func(t tab) string { return strings.Trim(must(url.Parse(t.url)).Path, "/") }
	secret := secretOf(page)
	if len(secret) < 26 || secret == secretOf(other) {
		t.Fatalf("two viewers are at %s and %s", page.url, other.url)
	}
	stranger := tab{t, strings.TrimSuffix(page.url, secret+"/")}
	for _, guess := range []string{"", "/", secret[1:] + "/", secret + "x/", secretOf(other) + "/"} {
		for path, question := range map[string]any{"": nil, "status": nil, "scenario.toml": nil, "order": order{Action: "step"}} {
			response, body := exchange(stranger.request(guess+path, question))
			if response.StatusCode != http.StatusNotFound || !strings.Contains(string(body), "whole address") {
				t.Errorf("/%s%s: %s: %s", guess, path, response.Status, body)
			}
		}
	}
	if response, _ := exchange(stranger.request(secret, nil)); response.StatusCode != http.StatusOK || response.Request.URL.String() != page.url {
		t.Errorf("without its last slash, the address leads to %s: %s", response.Request.URL, response.Status)
	}
	if step := page.statusAfter(0).Step; step != 0 {
		t.Errorf("a stranger took the run to step %d", step)
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	server := view(t, onCPU, "woodland", few)
	start := server.statusAfter(0)
	shotWith := func(alter func(*shot)) shot {
		q := server.whole(40, 30)
		alter(&q)
		return q
	}
	changing := func(c change) order {
		c.Everywhere = c.Radius == 0
		return order{Action: "change", Change: c}
	}
	for _, c := range []struct {
		path     string
		question any
		want     string
	}{
		{"frame", shotWith(func(q *shot) { q.Width = 1 << 40 }), "pixels a side"},
		{"frame", shotWith(func(q *shot) { q.Width, q.Height = 8000, 8000 }), "samples"},
		{"frame", shotWith(func(q *shot) { q.Scale = 0 }), "too near"},
		{"frame", shotWith(func(q *shot) { q.X = 1e300 }), "too far"},
		{"frame", shotWith(func(q *shot) { q.Elevation = -5 }), "elevation"},
		{"frame", shotWith(func(q *shot) { q.Colour = "smell" }), "smell"},
		{"frame", shotWith(func(q *shot) { q.Map = "gold" }), "gold"},
		{"frame", shotWith(func(q *shot) { q.Plants = "some" }), "some"},
		{"frame", strings.Repeat("x", 1<<17), "too large"},
		{"order", map[string]int{"speed": 1}, "speed"},
		{"order", order{Action: "dance"}, "dance"},
		{"order", order{Action: "pace", Pace: -1}, "pace"},
		{"order", order{Action: "move", Backend: "abacus"}, "abacus"},
		{"order", order{Action: "change", Change: change{Kind: "clear"}}, "with a radius"},
		{"order", order{Action: "undo", Number: 1}, "undone already"},
		{"order", changing(change{Kind: "flood"}), "flood"},
		{"order", changing(change{Kind: "clear", X: -500, Radius: 5}), "outside the world"},
		{"order", changing(change{Kind: "introduce", Species: "triffid", Amount: 5}), "triffid"},
		{"order", changing(change{Kind: "introduce", Species: "oak", Amount: 0.5}), "seedlings"},
		{"order", changing(change{Kind: "warm", Amount: 1e300}), "degrees"},
	} {
		if response, body := exchange(server.request(c.path, c.question)); response.StatusCode != http.StatusBadRequest || !strings.Contains(string(body), c.want) {
			t.Errorf("%s: %.200q does not say %q", response.Status, body, c.want)
		}
	}
	if end := server.statusAfter(0); end.Changed || end.Digest != start.Digest || server.step(1).Step != 1 {
		t.Errorf("refusals left the run as %+v", end)
	}
}

func TestTabsThatStallOrCloseHoldNothingUp(t *testing.T) {
	server := view(t, onCPU, "woodland", few, "steps=30")
	large := server.whole(1200, 1200)
	large.Lossless = true
	connect := func() net.Conn { return must(net.Dial("tcp", hostOf(server))) }
	stalled, unfinished, closed := connect(), connect(), connect()
	defer func() { _, _ = stalled.Close(), unfinished.Close() }()
	for _, connection := range []net.Conn{stalled, stalled, stalled, stalled, closed} {
		if err := server.request("frame", large).Write(connection); err != nil {
			t.Fatal(err)
		}
	}
	must(io.WriteString(unfinished, "POST "+must(url.Parse(server.url)).Path+"order HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"))
	must(stalled.Read(make([]byte, 1)))
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	if end := server.playOut(); end.Digest != replay(t, "woodland", few, "steps=30") {
		t.Errorf("the run ended as %+v", end)
	}
}
