package web

import (
	"cmp"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"mcptray/internal/health/i18n"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// guarded refuses a foreign Host, which is how a web page that has pointed its own name
// at 127.0.0.1 arrives. Any port will do: a tunnel changes it.
func guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		host := (&url.URL{Host: r.Host}).Hostname()
		if address, err := netip.ParseAddr(host); !strings.EqualFold(host, "localhost") && (err != nil || !address.IsLoopback()) {
			http.Error(w, "mcptray answers only to localhost and loopback addresses", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// notCrossSite lets in scripts, the address bar and our own page. It applies to GET as
// well, unlike http.CrossOriginProtection, because ?refresh=1 starts a round.
func notCrossSite(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		site := r.Header.Get("Sec-Fetch-Site")
		allowed := site == "same-origin" || site == "none"
		if site == "" { // a script, or an old browser
			from, err := url.Parse(cmp.Or(r.Header.Get("Origin"), r.Referer(), "http://"+r.Host))
			allowed = err == nil && from.Host == r.Host
		}
		if !allowed {
			http.Error(w, "mcptray does not answer other sites", http.StatusForbidden)
			return
		}
		next(w, r)
	}
}

// withKey keeps out other local accounts. The key is never a cookie, which a browser
// would send to every port of this machine.
func (s *Server) withKey(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := cmp.Or(r.PathValue("key"), r.URL.Query().Get("key"))
		if subtle.ConstantTimeCompare([]byte(key), []byte(s.currentKey())) != 1 {
			s.askForKey(w)
			return
		}
		next(w, r)
	}
}

func (s *Server) askForKey(w http.ResponseWriter) {
	snapshot, _ := s.config.Snapshot()
	http.Error(w, i18n.Choose(snapshot.Language).Say(i18n.PageNeedsKey), http.StatusForbidden)
}
