package viewer

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// behind serves only the paths that begin with a secret, and takes that off them.
func behind(secret string, next http.Handler) http.Handler {
	next = http.StripPrefix("/"+secret, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 0:
			http.Error(w, "Open the whole address that weald view printed. It is a new one each time.", http.StatusNotFound)
		case !hasSlash: // the page's own addresses are relative
			http.Redirect(w, r, "/"+secret+"/", http.StatusTemporaryRedirect)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// guarded keeps other sites from driving, reading or framing the viewer.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		switch {
		case !isOwnHost(r.Host):
			http.Error(w, "the viewer answers only to localhost and to IP addresses", http.StatusForbidden)
		case isFromAnotherSite(r):
			http.Error(w, "the viewer answers only to its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isOwnHost refuses names, which another site could point at this machine and so become the page's own origin.
// Any port will do, as a tunnel may change it.
func isOwnHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, notAddress := netip.ParseAddr(name)
	return notAddress == nil || strings.EqualFold(name, "localhost")
}

// isFromAnotherSite lets a link to the page be followed from anywhere.
func isFromAnotherSite(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "" && site != "same-origin" && site != "none" && r.URL.Path != "/"
}
