package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// viewing returns the address that weald view prints, and a function that interrupts it and returns its exit status.
func viewing(t *testing.T, flags string) (url string, stop func() int) {
	ctx, interrupt := context.WithCancel(t.Context())
	printed, stdout := io.Pipe()
	exited := make(chan int, 1)
	go func() {
		exited <- execute(ctx, strings.Fields("view --backend cpu "+flags), stdout, io.Discard)
		_ = stdout.Close()
	}()
	stop = sync.OnceValue(func() int {
		interrupt()
		return <-exited
	})
	t.Cleanup(func() { stop() })
	url, err := bufio.NewReader(printed).ReadString('\n')
	if url = strings.TrimSpace(url); err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it printed %q: %v", url, err)
	}
	return url, stop
}

func TestAViewOfAStemMapReplaysToItsDigest(t *testing.T) {
	t.Chdir(t.TempDir())
	putText(t, "map.csv", "x,y,dbh_cm,sp\n500001,1,20,oak\n500030,25,40,beech\n500012,9,31,oak\n")
	url, _ := viewing(t, "--plants map.csv")
	read := func(response *http.Response, err error) string {
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatal(response, err)
		}
		defer response.Body.Close() //nolint:errcheck // it is only read
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	order := func(text string) string { return read(http.Post(url+"order", "", strings.NewReader(text))) }
	if status := order(`{"action": "restart"}`); !strings.Contains(status, `"population":3,`) {
		t.Errorf("it starts as %s", status)
	}
	order(`{"action": "change", "change": {"kind": "introduce", "species": "pine", "amount": 5, "everywhere": true}}`)
	status, saved := order(`{"action": "step"}`), read(http.Get(url+"scenario.toml"))
	putText(t, "saved.toml", saved)
	wealdRuns(t, "run saved.toml --plants map.csv --out again")
	if digest := recordOf(t, "again")["digest"].(string); !strings.Contains(status, digest) || !strings.Contains(saved, `--plants "map.csv"`) {
		t.Errorf("the replay ends at %s, and the view at %s, with:\n%.200s", digest, status, saved)
	}
}

func TestViewServesOnLoopbackUntilInterrupted(t *testing.T) {
	url, stop := viewing(t, "--set plants=300")
	response, err := http.Head(url)
	if err != nil || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		t.Fatal(response, err)
	}

	taken := response.Request.URL.Host
	for _, address := range []string{taken, "8080"} {
		if said := wealdFails(t, "view --addr "+address); !strings.Contains(said, "--addr takes a free HOST:PORT") {
			t.Errorf("--addr %s: %s", address, said)
		}
	}
	if stop() != exitDone {
		t.Error("an interrupt is the usual way to end it, and no failure")
	}
}
