package viewer

import (
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// network lies between a browser and a viewer.
type network struct {
	url string
	// frozen is locked to hold every byte up, as a suspended server does.
	frozen sync.RWMutex

	mutex sync.Mutex
	// host is where it leads, or empty while it is cut.
	host        string
	connections []net.Conn
}

func newNetwork(t *testing.T, server tab) *network {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	n := &network{url: strings.Replace(server.url, hostOf(server), listener.Addr().String(), 1), host: hostOf(server)}
	t.Cleanup(func() {
		_ = listener.Close()
		n.leadTo("")
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			n.join(near)
		}
	}()
	return n
}

func hostOf(server tab) string { return must(url.Parse(server.url)).Host }

func (n *network) join(near net.Conn) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.host == "" {
		_ = near.Close()
		return
	}
	far := must(net.Dial("tcp", n.host))
	n.connections = append(n.connections, near, far)
	for from, to := range map[net.Conn]net.Conn{near: far, far: near} {
		go func() {
			_, _ = io.Copy(heldUp{to, &n.frozen}, from)
			_ = to.Close()
		}()
	}
}

type heldUp struct {
	to     io.Writer
	frozen *sync.RWMutex
}

func (h heldUp) Write(data []byte) (int, error) {
	h.frozen.RLock()
	defer h.frozen.RUnlock()
	return h.to.Write(data)
}

// leadTo breaks every connection, and takes new ones to a host.
func (n *network) leadTo(host string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, connection := range n.connections {
		_ = connection.Close()
	}
	n.host, n.connections = host, nil
}

func TestThePageReconnectsOrIsPlainlyDisconnected(t *testing.T) {
	server := view(t, onCPU, "woodland", few)
	network := newNetwork(t, server)
	w := openWindow(t, network.url, "Failed to load resource")
	w.settle()

	staysDisconnected := func(why string) {
		t.Helper()
		w.until(`!$("lost").hidden && $("lost").textContent.includes(%q)`, why)
		w.do(chromedp.MouseClickXY(300, 400))
		w.press("n ")
		w.until(`!$("lost").hidden && $("save").closest("[inert]") && $("canvas").closest("[inert]") && $("apply").closest("[inert]")`)
	}
	followsAgain := func(now status) {
		t.Helper()
		w.until(`$("lost").hidden && $("canvas").dataset.step == %d && $("digest").textContent == %q`, now.Step, now.Digest)
		w.settle()
		w.click("step")
		w.until(`$("steps").textContent == "year %d"`, now.Step+1)
		if replayed := replay(t, w.download("save")); replayed != w.text("digest") {
			t.Errorf("the page shows the digest %s, but its scenario replays to %s", w.text("digest"), replayed)
		}
	}

	t.Log("a cut")
	network.leadTo("")
	staysDisconnected("does not answer")
	now := server.step(2)
	network.leadTo(hostOf(server))
	followsAgain(now)

	t.Log("a suspended server")
	network.frozen.Lock()
	thaw := sync.OnceFunc(network.frozen.Unlock)
	defer thaw()
	staysDisconnected("does not answer")
	now = server.step(1)
	thaw()
	followsAgain(now)

	t.Log("another viewer at the same port")
	next := view(t, onCPU, "woodland", few, "seed=2")
	network.leadTo(hostOf(next))
	staysDisconnected("has ended")
	if untouched := next.statusAfter(0); untouched.Version != 1 {
		t.Errorf("the old page made the new run %+v", untouched)
	}
}
