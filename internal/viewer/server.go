package viewer

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"strconv"
	"time"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var page embed.FS

const (
	// heartbeat is the longest that a tab waits for a status, so that it can tell a still run from a lost server.
	heartbeat      = 2 * time.Second
	longestHeader  = 20 * time.Second
	longestRequest = 1 << 16
)

// Server serves a session's page.
type Server struct {
	// URL is the page's. Its path is a secret, since even a port on loopback is open to every user of the machine.
	URL string
	// Shared says that other machines can reach the port.
	Shared   bool
	listener net.Listener
	secret   string
}

// Listen takes an address such as 127.0.0.1:8080, where port 0 stands for any free one. The server must be closed.
func Listen(address string) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	at := *listener.Addr().(*net.TCPAddr)
	s := &Server{Shared: !at.IP.IsLoopback(), listener: listener, secret: rand.Text()}
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	s.URL = "http://" + at.String() + "/" + s.secret + "/"
	return s, nil
}

// Close frees the port.
func (s *Server) Close() { _ = s.listener.Close() } // Serve may have done so

// Serve answers tabs until the session ends.
func (s *Server) Serve(session *Session) error {
	server := &http.Server{Handler: behind(s.secret, guarded(session.routes())), ReadHeaderTimeout: longestHeader, IdleTimeout: time.Minute}
	defer context.AfterFunc(session.ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Session) routes() http.Handler {
	// Windows takes these from its registry, where they may be wrong, and browsers then refuse the files.
	_, _ = mime.AddExtensionType(".js", "text/javascript"), mime.AddExtensionType(".css", "text/css")
	files, _ := fs.Sub(page, "page") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	for pattern, handle := range map[string]handler{
		"GET /about":         func(w http.ResponseWriter, _ *http.Request) error { return reply(w, s.about) },
		"GET /status":        s.serveStatus,
		"GET /chart":         s.serveChart,
		"GET /scenario.toml": s.serveScenario,
		"POST /order":        s.serveOrder,
		"POST /frame":        s.serveFrame,
		"POST /pick":         s.servePick,
	} {
		routes.Handle(pattern, handle)
	}
	return routes
}

// handler's error is for the page to show.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, longestRequest)
	if err := h(w, r); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	_, _ = w.Write(body) // a tab that has gone cannot be told
}

func reply(w http.ResponseWriter, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		send(w, "application/json", body)
	}
	return err
}

func decode[Q any](r *http.Request) (question Q, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&question)
	return question, err
}

// ask decodes a request, and has it answered by a command.
func ask[Q, A any](s *Session, r *http.Request, answer func(Q) (A, error)) (a A, err error) {
	question, err := decode[Q](r)
	if err != nil {
		return a, err
	}
	err = s.command(r.Context(), func() (err error) {
		a, err = answer(question)
		return err
	})
	return a, err
}

func (s *Session) serveStatus(w http.ResponseWriter, r *http.Request) error {
	version, err := strconv.Atoi(cmp.Or(r.FormValue("after"), "0"))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), heartbeat)
	defer cancel()
	return reply(w, s.statusAfter(ctx, version))
}

func (s *Session) serveChart(w http.ResponseWriter, r *http.Request) error {
	return reply(w, s.status.Load().history.chart(r.FormValue("measure")))
}

func (s *Session) serveOrder(w http.ResponseWriter, r *http.Request) error {
	if _, err := ask(s, r, func(o order) (any, error) { return nil, s.obey(o) }); err != nil {
		return err
	}
	return reply(w, s.status.Load())
}

func (s *Session) serveFrame(w http.ResponseWriter, r *http.Request) error {
	q, err := decode[shot](r)
	if err != nil {
		return err
	}
	f, err := s.shoot(r.Context(), q)
	if err == nil {
		send(w, f.contentType, f.body.Bytes())
	}
	return err
}

// A pick is a command, since it takes no time to speak of, and a look could wait until the next frame.
func (s *Session) servePick(w http.ResponseWriter, r *http.Request) error {
	id, err := ask(s, r, s.pick)
	if err != nil {
		return err
	}
	return reply(w, id)
}

func (s *Session) serveScenario(w http.ResponseWriter, r *http.Request) error {
	var name string
	var text []byte
	err := s.command(r.Context(), func() (err error) {
		name, text, err = s.save()
		return err
	})
	if err == nil {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		send(w, "application/toml", text)
	}
	return err
}
