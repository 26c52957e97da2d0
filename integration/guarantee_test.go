package integration

import (
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uriref/uriref"
)

const protectedText, publicText = "protected", "public"

// accessChecks deny access to /admin by a prefix test and by a route.
var accessChecks = map[string]func(http.Handler) http.Handler{
	"prefix": func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, "/admin/") {
				writeForbidden(w, r)
			} else {
				next.ServeHTTP(w, r)
			}
		})
	},
	"route": func(next http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.HandleFunc("/admin/", writeForbidden)
		mux.Handle("/", next)
		return mux
	},
}

func writeForbidden(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }

func startServer(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// A generator produces seeded random text.
type generator struct{ *rand.Rand }

func (g generator) pickOne(choices ...string) string { return choices[g.IntN(len(choices))] }

// joinRandom concatenates up to maxCount random elements of choices.
func (g generator) joinRandom(maxCount int, choices ...string) (s string) {
	for range g.IntN(maxCount + 1) {
		s += g.pickOne(choices...)
	}
	return s
}

// generateBypassPath returns a path that some server may interpret as /admin/s.txt.
func (g generator) generateBypassPath() string {
	generateSeparator := func() string {
		if g.IntN(3) > 0 {
			return "/"
		}
		return g.pickOne("//", "%2F", "%2f", "%5C", `\`, "/./", "/%2e/", ";x/", ";/", "%3Bx/", "/;x/", "/.;/", "/%2F", "%252F", "%00/", "#/")
	}
	path := "/" + g.joinRandom(1, "", "", generateSeparator())
	for range g.IntN(3) {
		path += g.pickOne("pub", "pub", "none", "admin", "") + generateSeparator() + g.pickOne("..", "..", "%2e%2e", ".%2E", "..;", "..;x", "%252e%252e", "...") + generateSeparator()
	}
	return path + g.pickOne("admin", "admin", "%61dmin", "adm%69n") + generateSeparator() + g.pickOne("s.txt", "s%2Etxt", "%73.txt") + g.joinRandom(1, "", "", ";x", "/.", "?a", "%00")
}

// fetchBody sends target byte for byte, follows any redirects, and returns the body.
func fetchBody(t *testing.T, server *httptest.Server, target string) string {
	t.Helper()
	u := &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Opaque: target}
	if strings.HasPrefix(target, "//") { // net/http would send it as a host
		u.Opaque = "//" + u.Host + target
	}
	client := server.Client()
	client.CheckRedirect = func(r *http.Request, via []*http.Request) error {
		if r.URL.Host != u.Host || len(via) > 3 {
			return http.ErrUseLastResponse
		}
		return nil
	}
	response, err := client.Do(&http.Request{URL: u})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

func TestMiddlewarePreventsFileAccessBypass(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 9110))}
	bypassPaths := map[string]bool{"//admin/s.txt": true, "/%2Fadmin/s.txt": true, "/admin%2Fs.txt": true, "/pub/..;/admin/s.txt": true}
	for len(bypassPaths) < 4000 {
		bypassPaths[g.generateBypassPath()] = true
	}

	for backendName, start := range backends {
		t.Run(backendName, func(t *testing.T) {
			dir := t.TempDir()
			writeFile(t, filepath.Join(dir, "www/admin/s.txt"), protectedText)
			writeFile(t, filepath.Join(dir, "www/pub/p.txt"), publicText)
			proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: start(t, dir)})
			findLeaks := func(server *httptest.Server) (found []string) {
				for target := range bypassPaths {
					if fetchBody(t, server, target) == protectedText {
						found = append(found, target)
					}
				}
				return found
			}

			for checkName, accessCheck := range accessChecks {
				protected := startServer(t, normalizingMiddleware(accessCheck(proxy)))
				if actual := fetchBody(t, protected, "/admin/..//%70ub/p.txt"); actual != publicText {
					t.Fatalf("%s check: the public file reads %q", checkName, actual)
				}
				if found := findLeaks(protected); len(found) > 0 {
					t.Errorf("%s check: %d paths bypass it, such as %q", checkName, len(found), found[0])
				}
				found := findLeaks(startServer(t, accessCheck(proxy)))
				if t.Logf("%s check alone: %d of %d paths bypass it", checkName, len(found), len(bypassPaths)); len(found) == 0 {
					t.Errorf("%s check: nothing leaks without the middleware, so this test cannot fail", checkName)
				}
			}

			for _, bypass := range allowOptionBypasses {
				if strings.Contains(bypass.backends, backendName) {
					if actual := fetchBody(t, startServer(t, uriref.Middleware(bypass.opts)(accessChecks[bypass.accessCheck](proxy))), bypass.target); actual != protectedText {
						t.Errorf("the manual says that %q leaks under %+v, but it gives %q", bypass.target, bypass.opts, actual)
					}
				}
			}
		})
	}
}

func TestMiddlewarePreventsServletAccessBypass(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "www/console"), protectedText)
	writeFile(t, filepath.Join(dir, "www/console;x"), publicText)
	accessCheck := http.NewServeMux()
	accessCheck.HandleFunc("/console", writeForbidden)
	accessCheck.Handle("/", httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: startTomcat(t, dir)}))
	unprotected, protected := startServer(t, accessCheck), startServer(t, normalizingMiddleware(accessCheck))
	allowing := startServer(t, uriref.Middleware(uriref.MiddlewareOptions{AllowPathParams: true})(accessCheck))

	for _, target := range []string{"/console;x", "/console;", "/%63onsole;jsessionid=1?a"} {
		if fetchBody(t, unprotected, target) != protectedText || fetchBody(t, allowing, target) != protectedText {
			t.Errorf("%q does not leak without the rule, so this test cannot fail", target)
		}
		if fetchBody(t, protected, target) == protectedText {
			t.Errorf("%q leaks", target)
		}
	}
	if actual := fetchBody(t, protected, "/console%3bx"); actual != publicText {
		t.Errorf("an encoded semicolon must be part of the file name, but the response is %q", actual)
	}
}

// allowOptionBypasses lists the bypasses that docs/middleware.md documents for the Allow
// options.
var allowOptionBypasses = []struct {
	opts                          uriref.MiddlewareOptions
	target, accessCheck, backends string
}{
	{uriref.MiddlewareOptions{AllowEmptySegments: true}, "//admin/s.txt", "prefix", "FileServer nginx Tomcat"},
	{uriref.MiddlewareOptions{AllowEncodedSlashes: true}, "/admin%2Fs.txt", "route", "FileServer nginx"},
	{uriref.MiddlewareOptions{AllowPathParams: true}, "/admin;x/s.txt", "prefix", "Tomcat"},
	{uriref.MiddlewareOptions{AllowPathParams: true}, "/admin;x/s.txt", "route", "Tomcat"},
}
