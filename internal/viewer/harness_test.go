package viewer

import (
	"bytes"
	"encoding/json"
	"image"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
)

// tab talks to a viewer as its page does.
type tab struct {
	testing.TB
	url string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var onCPU = engine.Hardware{Backend: engine.CPU}

// mild gives a woodland a temperature, so that it can be warmed.
const mild = "environment.temperature.value=9"

// view serves a scenario on loopback until the test ends.
func view(tb testing.TB, hardware engine.Hardware, name string, settings ...string) tab {
	return serve(tb, must(Listen("127.0.0.1:0")), hardware, name, settings...)
}

func serve(tb testing.TB, server *Server, hardware engine.Hardware, name string, settings ...string) tab {
	session := must(Open(tb.Context(), name, must(files.LoadScenario(name, settings...)), nil, hardware))
	served := make(chan error)
	go func() { served <- server.Serve(session) }()
	tb.Cleanup(func() {
		session.Close()
		if err := <-served; err != nil {
			tb.Error(err)
		}
	})
	return tab{tb, server.URL}
}

// request is a GET if there is no question, and otherwise a POST.
func (t tab) request(path string, question any) *http.Request {
	if question == nil {
		return must(http.NewRequest(http.MethodGet, t.url+path, nil))
	}
	return must(http.NewRequest(http.MethodPost, t.url+path, bytes.NewReader(must(json.Marshal(question)))))
}

func exchange(request *http.Request) (*http.Response, []byte) {
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close() //nolint:errcheck // it is only read
	return response, must(io.ReadAll(response.Body))
}

func (t tab) fetch(path string, question any) (http.Header, []byte) {
	t.Helper()
	response, body := exchange(t.request(path, question))
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s: %s", path, response.Status, body)
	}
	return response.Header, body
}

func answer[T any](t tab, path string, question any) (value T) {
	t.Helper()
	_, body := t.fetch(path, question)
	if err := json.Unmarshal(body, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (t tab) order(o order) status {
	t.Helper()
	return answer[status](t, "order", o)
}

func (t tab) step(steps int) (s status) {
	t.Helper()
	for range steps {
		s = t.order(order{Action: "step"})
	}
	return s
}

func (t tab) statusAfter(version int) status {
	return answer[status](t, "status?after="+string(must(json.Marshal(version))), nil)
}

// playOut plays at full speed until the run pauses by itself.
func (t tab) playOut() status {
	t.order(order{Action: "pace"})
	s := t.order(order{Action: "play"})
	for s.Playing {
		s = t.statusAfter(s.Version)
	}
	return s
}

// whole returns a shot of all the world from above.
func (t tab) whole(width, height int) shot {
	world := answer[about](t, "about", nil)
	return shot{
		X: world.Width / 2, Y: world.Height / 2, Scale: max(world.Width/float64(width), world.Height/float64(height)), Elevation: 90,
		Width: width, Height: height, Samples: 1, Colour: "species", Plants: "all",
	}
}

func (t tab) frame(q shot) (c caption, drawn image.Image) {
	t.Helper()
	header, body := t.fetch("frame", q)
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	form := multipart.NewReader(bytes.NewReader(body), parameters["boundary"])
	err := json.NewDecoder(must(form.NextPart())).Decode(&c)
	if err == nil {
		drawn, _, err = image.Decode(must(form.NextPart()))
	}
	if err != nil {
		t.Fatal(err)
	}
	return c, drawn
}

// replay runs a scenario to its end with no viewer, and returns its digest.
func replay(tb testing.TB, name string, settings ...string) string {
	scenario := must(files.LoadScenario(name, settings...))
	model := must(scenario.Open(tb.Context(), onCPU))
	defer model.Close()
	for model.Engine().Steps() < scenario.Steps && model.Ending() == "" {
		if err := model.Step(tb.Context()); err != nil {
			tb.Fatal(err)
		}
	}
	return must(model.Engine().Digest())
}
