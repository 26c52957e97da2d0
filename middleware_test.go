package uriref

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

type requestCase struct {
	Target, Host, OutHost, Location string
	Options                         []string
	Out                             *string
}

func (c requestCase) getOptions() MiddlewareOptions {
	isSet := func(name string) bool { return slices.Contains(c.Options, name) }
	return MiddlewareOptions{
		MergeSlashes: isSet("MergeSlashes"), RemoveDotSegments: isSet("RemoveDotSegments"), AllowEmptySegments: isSet("AllowEmptySegments"),
		AllowEncodedSlashes: isSet("AllowEncodedSlashes"), AllowPathParams: isSet("AllowPathParams"),
	}
}

var allowAll = MiddlewareOptions{AllowEmptySegments: true, AllowEncodedSlashes: true, AllowPathParams: true}

func newMiddlewareHandler(opts MiddlewareOptions) http.Handler { return Middleware(opts)(echoHandler) }

// assertServed fails unless the handler received the given target and host.
func assertServed(t testing.TB, actual testResponse, target, host string) {
	t.Helper()
	if actual.status != http.StatusOK || string(actual.RequestURI) != target || string(actual.Host) != host {
		t.Errorf("sent %q: status %d, and the handler received %q at %q; expected %q at %q", actual.OriginalURI, actual.status, actual.RequestURI, actual.Host, target, host)
	}
}

func assertRejected(t testing.TB, actual testResponse) {
	t.Helper()
	if actual.status != http.StatusBadRequest || actual.requestSnapshot != (requestSnapshot{}) {
		t.Errorf("status %d, and the handler received %+v; expected a rejection", actual.status, actual.requestSnapshot)
	}
}

func TestMiddlewareCases(t *testing.T) {
	for _, c := range readCases[requestCase](t, "request.jsonl") {
		for _, prefix := range []string{"", "/api"} {
			for _, redirect := range []bool{false, true} {
				if prefix == "" || isAbsolutePath(c.Target) && !strings.HasPrefix(c.Target, "/.//") { // "/.//" is rewritten only at the start of the whole path
					checkRequestCase(t, c, prefix, redirect)
				}
			}
		}
	}
}

func checkRequestCase(t *testing.T, c requestCase, prefix string, redirect bool) {
	opts, target := c.getOptions(), prefix+c.Target
	opts.Redirect = redirect
	server := startServer(t, http.StripPrefix(prefix, newMiddlewareHandler(opts)))
	switch actual := server.sendGet(target, c.Host); {
	case c.Location != "":
		assertRedirected(t, actual, map[bool]int{false: 307, true: 308}[redirect], prefix+c.Location)
		assertServed(t, followOneRedirect(t, server, target, c.Host), prefix+c.Location, c.Host)
	case c.Out == nil:
		assertRejected(t, actual)
	case redirect:
		assertServed(t, followOneRedirect(t, server, target, c.Host), prefix+*c.Out, c.OutHost)
	default:
		if assertServed(t, actual, prefix+*c.Out, c.OutHost); prefix == "" {
			checkSnapshot(t, actual.requestSnapshot)
		}
		if string(actual.OriginalURI) != target || string(actual.OriginalHost) != c.Host {
			t.Errorf("OriginalTarget = %q, %q; expected %q, %q", actual.OriginalHost, actual.OriginalURI, c.Host, target)
		}
	}
}

func assertRedirected(t testing.TB, actual testResponse, status int, location string) {
	t.Helper()
	if actual.status != status || actual.header.Get("Location") != location || actual.requestSnapshot != (requestSnapshot{}) {
		t.Errorf("status %d to %q, expected %d to %q", actual.status, actual.header.Get("Location"), status, location)
	}
}

// followOneRedirect follows one redirect, which must stay on the same host. The second request
// must succeed whether or not the client removes dot segments.
func followOneRedirect(t testing.TB, server testServer, target, host string) testResponse {
	t.Helper()
	actual := server.sendGet(target, host)
	if actual.status != http.StatusTemporaryRedirect && actual.status != http.StatusPermanentRedirect {
		return actual
	}
	location := actual.header.Get("Location")
	ref, err := ParseURIReference(location)
	if err != nil || ref.HasScheme() || ref.HasAuthority() || ref.HasFragment() || !isAbsolutePath(location) {
		t.Fatalf("%q redirects to %q, %v", target, location, err)
	}
	next := server.sendGet(strings.TrimPrefix(slowResolve("http://site/", location), "http://site"), host)
	if literal := server.sendGet(location, host); next.status != http.StatusOK || literal.RequestURI != next.RequestURI {
		t.Fatalf("%q redirects to %q, which gives status %d, or %d if sent unchanged", target, location, next.status, literal.status)
	}
	return next
}

func TestMiddlewareRedirects(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{Redirect: true, MergeSlashes: true}))
	for target, expected := range map[string]string{"/%61//b?%7e": "/a/b?~", "//other.example": "/other.example", "http://h/a/..": "/"} {
		assertRedirected(t, server.sendGet(target, "h"), 308, expected)
	}
	assertServed(t, server.sendGet("/a", "H:80"), "/a", "h")
	assertServed(t, startServer(t, newMiddlewareHandler(MiddlewareOptions{Redirect: true, AllowEmptySegments: true})).sendGet("//a", "H"), "//a", "h")
}

func TestMiddlewareRedirectPreservesPostBody(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{}))
	response, err := server.Client().Post(server.URL+"/a//%62", "text/plain", strings.NewReader("payload"))
	if actual := readResponse(t, response, err); actual.OriginalURI != "/a/b" || actual.Body != "payload" || response.Request.Method != "POST" {
		t.Errorf("the handler received %+v", actual.requestSnapshot)
	}
}

func TestMiddlewareRewritesWhenRedirectIsUnsafe(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{Redirect: true}))
	const target, normal = "/a?ids[]=1", "/a?ids%5B%5D=1"
	assertRedirected(t, server.sendRequest(formatRequest("HEAD", target, "h")), 308, normal)
	assertServed(t, server.sendRequest(formatRequest("POST", target, "h")), normal, "h")
	for _, header := range []string{"Upgrade: websocket", "Origin: https://other.example"} {
		assertServed(t, server.sendGet(target, "h\r\n"+header), normal, "h")
	}
}

func TestMiddlewareRedirectsNewSegmentsWithAnyHeader(t *testing.T) {
	for status, opts := range map[int]MiddlewareOptions{307: {}, 308: {Redirect: true}} {
		server := startServer(t, newMiddlewareHandler(opts))
		for _, header := range []string{"Upgrade: websocket", "Upgrade: h2c", "Origin: https://other.example"} {
			assertRedirected(t, server.sendGet("//a//b", "h\r\n"+header), status, "/a/b")
			assertRedirected(t, server.sendGet("/a/./b", "h\r\n"+header), status, "/a/b")
		}
	}
}

func TestMiddlewarePreservesSentPath(t *testing.T) {
	g, statusCounts := newGenerator(33), map[int]int{}
	for range getIterationCount(20000) {
		target, _ := g.generateRequest()
		r, w := readServerRequest(g.pickOne("GET", "HEAD", "POST", "OPTIONS", "CONNECT"), target, "h"), httptest.NewRecorder()
		if r == nil || isTunnel(r) {
			continue
		}
		r.Header.Set(g.pickOne("Accept", "Origin", "Upgrade"), g.pickOne("https://other.example", "websocket", "h2c"))
		Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, received *http.Request) {
			if received.URL.Path != cmp.Or(r.URL.Path, "/") {
				t.Fatalf("%s %q with %v: the handler received the path %q", r.Method, target, r.Header, received.URL.Path)
			}
		})).ServeHTTP(w, r)
		statusCounts[w.Code]++
	}
	if min(statusCounts[200], statusCounts[307], statusCounts[400]) < 50 {
		t.Errorf("expected at least 50 of each of the statuses 200, 307 and 400, got %v", statusCounts)
	}
}

// serveEditedRequest passes a GET for target to the middleware, after editRequest has changed it as
// an outer handler would.
func serveEditedRequest(t testing.TB, opts MiddlewareOptions, target string, editRequest func(*http.Request)) testResponse {
	r, w := httptest.NewRequest("GET", target, nil), httptest.NewRecorder()
	editRequest(r)
	newMiddlewareHandler(opts).ServeHTTP(w, r)
	return readResponse(t, w.Result(), nil)
}

func TestMiddlewareBehindEditingHandler(t *testing.T) {
	addParam := func(r *http.Request) { r.URL.RawQuery += "&key=%73ecret" }
	addVersion := func(r *http.Request) { r.URL.Path, r.URL.RawPath = "/v1"+r.URL.Path, "/v1"+r.URL.EscapedPath() }
	assertRedirected(t, serveEditedRequest(t, MiddlewareOptions{}, "/a//b?%71", addParam), 307, "/a/b?q")
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{Redirect: true}, "/%61?q", addParam), "/a?q&key=secret", "example.com")
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{AllowEmptySegments: true}, "/.//a?q", addParam), "//a?q&key=secret", "example.com")
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{Redirect: true}, "/%61", addVersion), "/v1/a", "example.com")
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{MergeSlashes: true, RemoveDotSegments: true}, "/.//a", addVersion), "/v1/a", "example.com")
	assertRejected(t, serveEditedRequest(t, MiddlewareOptions{}, "//a", addVersion))
	assertRejected(t, serveEditedRequest(t, MiddlewareOptions{}, "/./a", addVersion))
	assertRejected(t, serveEditedRequest(t, MiddlewareOptions{RemoveDotSegments: true}, "/./a", func(r *http.Request) {
		addVersion(r)
		r.Pattern = "/"
	}))
}

func TestMiddlewarePreservesOriginSetByProgram(t *testing.T) {
	for _, c := range []struct{ optionScheme, scheme, urlHost, host, expectedURL, expectedHost string }{
		{"", "https", "", "H:443", "https:///a", "h"},
		{"", "https", "", "h:80", "https:///a", "h:80"},
		{"", "https", "H:443", "H:443", "https://h/a", "h"},
		{"", "https", "H:443", "", "https://h/a", "h"},
		{"", "http", "Backend:80", "H:80", "http://Backend:80/a", "h"},
		{"https", "http", "h:443", "h:443", "http://h/a", "h"},
	} {
		actual := serveEditedRequest(t, MiddlewareOptions{Scheme: c.optionScheme}, "/%61", func(r *http.Request) {
			r.URL.Scheme, r.URL.Host, r.Host = c.scheme, c.urlHost, c.host
		})
		if assertServed(t, actual, "/a", c.expectedHost); string(actual.URL) != c.expectedURL {
			t.Errorf("%+v: the handler received the URL %q", c, actual.URL)
		}
	}

	assertServed(t, serveEditedRequest(t, MiddlewareOptions{}, "http://backend/a", func(r *http.Request) { r.Host = "h" }), "http://h/a", "h")

	withPath, _ := http.NewRequest("CONNECT", "https://H/%61", http.NoBody)
	w := httptest.NewRecorder()
	newMiddlewareHandler(MiddlewareOptions{}).ServeHTTP(w, withPath)
	assertServed(t, readResponse(t, w.Result(), nil), "/a", "h")

	tunnel, w := httptest.NewRequest("CONNECT", "H:443", nil), httptest.NewRecorder()
	tunnel.URL.Scheme = "https"
	newMiddlewareHandler(MiddlewareOptions{}).ServeHTTP(w, tunnel)
	assertServed(t, readResponse(t, w.Result(), nil), "H:443", "H:443")
}

func TestMiddlewareDoesNotAllocateBehindAdapters(t *testing.T) {
	handler := Middleware(MiddlewareOptions{})(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for _, name := range []string{"forwarded headers", "NewRequest with RequestURI"} {
		for _, target := range []string{"/a?b", "/a%20b/(c)?"} {
			r := requestBuilders[name](target, "example.com")
			assertAllocationCount(t, name+": "+target, 0, func() { handler.ServeHTTP(nil, r) })
		}
	}
}

func TestMiddlewareRejectsPathParams(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{}))
	for _, target := range []string{"/admin;x", "/admin;", "/a/admin;x?b", "/;x"} {
		assertRejected(t, server.sendGet(target, "h"))
		assertServed(t, startServer(t, newMiddlewareHandler(MiddlewareOptions{AllowPathParams: true})).sendGet(target, "h"), target, "h")
	}
	assertServed(t, server.sendGet("/admin%3bx?a;b", "h"), "/admin%3Bx?a;b", "h")
}

func TestMiddlewareRemovesH2CUpgrade(t *testing.T) {
	for upgrade, dropped := range map[string]bool{"h2c": true, "websocket, H2C": true, "websocket\nh2c-14": true, "WebSocket": false} {
		for _, request := range []string{"GET /a", "GET /%61", "PUT /%61", "CONNECT h:1"} {
			method, target, _ := strings.Cut(request, " ")
			r, original := httptest.NewRequest(method, target, nil), strings.Split(upgrade, "\n")
			r.Header["Upgrade"], r.Header["Accept"] = original, []string{"text/html"}
			var received []*http.Request
			Middleware(MiddlewareOptions{Skip: func(r *http.Request) bool {
				received = append(received, r)
				return r.Method == "PUT"
			}})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received = append(received, r) })).ServeHTTP(nil, r)

			for _, actual := range received {
				if (actual.Header["Upgrade"] == nil) != dropped || actual.Header.Get("Accept") != "text/html" {
					t.Errorf("%s with %q: Skip or the handler received %v", request, original, actual.Header)
				}
			}
			if actual := received[len(received)-1].RequestURI; (actual == "/a") != (method == "GET") || !slices.Equal(r.Header["Upgrade"], original) {
				t.Errorf("%s with %q: the handler received %q, and the caller's request has %v", request, original, actual, r.Header)
			}
		}
	}
}

func TestMiddlewareIgnoresSkipForHTTP2Preface(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{Skip: func(*http.Request) bool { return true }}))
	assertRejected(t, server.sendRequest("PRI * HTTP/2.0\r\n\r\n"))
	assertServed(t, server.sendRequest(formatRequest("OPTIONS", "*", "H")), "*", "h")
}

func TestMiddlewareSkipChecksURLAndRequestURI(t *testing.T) {
	for path, requestURI := range map[string]string{"/%61": "/../a?b", "/../%61": "/a"} {
		r, w := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
		r.RequestURI = requestURI
		newMiddlewareHandler(MiddlewareOptions{RemoveDotSegments: true, Skip: func(*http.Request) bool { return true }}).ServeHTTP(w, r)
		assertServed(t, readResponse(t, w.Result(), nil), "/a", "example.com")
	}
}

func TestMiddlewareRedirectsAlreadyRoutedRequest(t *testing.T) {
	for status, opts := range map[int]MiddlewareOptions{307: {MergeSlashes: true, RemoveDotSegments: true}, 308: {MergeSlashes: true, Redirect: true}} {
		mux := http.NewServeMux()
		mux.Handle("/admin/{rest...}", newMiddlewareHandler(opts))
		server := startServer(t, mux)
		assertRedirected(t, server.sendRequest(formatRequest("POST", "/admin/%2e%2e/x", "h")), status, "/x")
		assertRedirected(t, server.sendRequest(formatRequest("POST", "/admin/a/%2E/b?%61", "h")), status, "/admin/a/b?a")
		assertRedirected(t, server.sendRequest(formatRequest("CONNECT", "/admin/a//b", "h")), status, "/admin/a/b")
		assertServed(t, server.sendRequest(formatRequest("POST", "/admin/%61", "H")), "/admin/a", "h")
	}
}

func TestMiddlewareOverHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(newMiddlewareHandler(MiddlewareOptions{}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	get := func(path, host string) testResponse {
		u := &url.URL{Scheme: "https", Host: server.Listener.Addr().String(), Opaque: path}
		response, err := server.Client().Do(&http.Request{URL: u, Host: host})
		if err == nil && response.ProtoMajor != 2 {
			t.Errorf("the protocol is %s", response.Proto)
		}
		return readResponse(t, response, err)
	}
	assertServed(t, get("/%61%3fb|?%7e", "Example.COM:443"), "/a%3Fb%7C?~", "example.com")
	assertServed(t, get("/", "example.com:80"), "/", "example.com:80")
	assertRejected(t, get("/pub/..%2Fadmin", "example.com"))
}

func TestMiddlewareSchemeOption(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{Scheme: "HTTPS"}))
	assertServed(t, server.sendGet("/", "h:443"), "/", "h")
	assertServed(t, server.sendGet("/", "h:80"), "/", "h:80")
	assertServed(t, server.sendGet("http://h:80/", "h"), "http://h/", "h")
}

func TestMiddlewarePanicsOnUnknownScheme(t *testing.T) {
	for _, scheme := range []string{"htps", "https://", "wss", " http", "httpſ"} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, "MiddlewareOptions.Scheme") {
					t.Errorf("Scheme %q: recovered %s", scheme, message)
				}
			}()
			Middleware(MiddlewareOptions{Scheme: scheme})
		}()
	}
}

func TestMiddlewareSkip(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{Skip: func(r *http.Request) bool { return r.Method == "PUT" }}))
	assertServed(t, server.sendRequest(formatRequest("PUT", "/.//a%2f;/?/../", "H")), "/.//a%2f;/?/../", "H")
	assertRejected(t, server.sendGet("/.//a%2f;/", "H"))
}

func TestMiddlewareIgnoresSkipForDotDotSegments(t *testing.T) {
	skipRaw := newMiddlewareHandler(MiddlewareOptions{Skip: func(r *http.Request) bool { return strings.Contains(r.URL.Path, "/raw/") }})
	server := startServer(t, skipRaw)
	for _, target := range []string{"/raw/../admin/s.txt", "/raw/%2E%2e/admin/s.txt"} {
		assertRedirected(t, server.sendGet(target, "h"), 307, "/admin/s.txt")
	}
	for _, target := range []string{"/raw/..%2fadmin/|", "/raw/..;/admin", `/raw/..\admin`, "/raw/a%2F.%2e"} {
		assertRejected(t, server.sendGet(target, "h"))
	}
	assertRejected(t, startServer(t, http.StripPrefix("/api", skipRaw)).sendGet("/api../raw/", "h"))
}

func TestMiddlewareWithServeMux(t *testing.T) {
	mux := http.NewServeMux()
	for _, pattern := range []string{"/pub/", "/admin", "example.com/admin", "/files/{name}", "/tree/{name...}"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.Pattern+" "+r.PathValue("name"))
		})
	}
	server := startServer(t, Middleware(MiddlewareOptions{AllowEncodedSlashes: true, RemoveDotSegments: true})(mux))
	for _, c := range []struct{ target, host, expected string }{
		{"/pub/%2e%2e/admin", "h", "/admin "},
		{"/%61dmin", "EXAMPLE.com:80", "example.com/admin "},
		{"/files/a%2fb|c", "h", "/files/{name} a/b|c"},
		{"/files/%252e%252e", "h", "/files/{name} %2e%2e"},
		{"/tree/a/./é", "h", "/tree/{name...} a/é"},
	} {
		if actual := server.sendGet(c.target, c.host); actual.body != c.expected {
			t.Errorf("%q at %q reaches %q, expected %q", c.target, c.host, actual.body, c.expected)
		}
	}
}

func TestMiddlewareWithReverseProxy(t *testing.T) {
	backend, err := url.Parse(startServer(t, echoHandler).URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := startServer(t, Middleware(MiddlewareOptions{AllowEncodedSlashes: true})(httputil.NewSingleHostReverseProxy(backend)))
	assertRejected(t, proxy.sendGet("/pub/..%2Fadmin/|", "h"))
	for target, expected := range map[string]string{"/%61dmin": "/admin", "/a%2fb|c?x[]=5%": "/a%2Fb%7Cc?x%5B%5D=5%25", "/a?": "/a?", "/(a)!%21": "/(a)!%21"} {
		assertServed(t, proxy.sendGet(target, "H:80"), expected, "h")
	}
}

// checkSnapshot verifies that the fields are consistent and normal, and contain no dot
// segment.
func checkSnapshot(t testing.TB, v requestSnapshot) {
	t.Helper()
	u, err := url.ParseRequestURI(string(v.RequestURI))
	if err != nil || u.String() != string(v.URL) || v.HasUser || u.User != nil ||
		u.Path != string(v.Path) || u.RawPath != string(v.RawPath) || u.RawQuery != string(v.RawQuery) || u.ForceQuery != v.ForceQuery {
		t.Fatalf("the fields are inconsistent: %+v, %v", v, err)
	}
	whole, host := string(v.RequestURI), string(v.Host)
	if u.Scheme == "" {
		host = includeIf(host == "" || host[0] == ':', "h") + host
		whole = "http://" + host + whole
	}
	if slowClassify(slowAbsoluteURI, whole) != "" || slowNormalize(whole, TransformURI, nil) != whole {
		t.Fatalf("not normal: %+v", v)
	}
	if p := slowSplit(whole); p.host+p.port != host {
		t.Fatalf("the hosts are inconsistent: %+v", v)
	}
	if path := u.Path + "/"; strings.Contains(path, "/./") || strings.Contains(path, "/../") {
		t.Fatalf("a dot segment remains: %+v", v)
	}
}

// checkRequest verifies the handling of any request that net/http accepts, without a network.
func checkRequest(t testing.TB, target, host string, opts MiddlewareOptions, prefix string) {
	serveOnce := func(target, host string) (actual testResponse, isUnchanged bool) {
		r := readServerRequest("GET", target, host)
		if r == nil {
			return testResponse{}, false
		}
		before, w := takeSnapshot(r), httptest.NewRecorder()
		http.StripPrefix(prefix, Middleware(opts)(http.HandlerFunc(func(_ http.ResponseWriter, received *http.Request) {
			actual.requestSnapshot, isUnchanged = takeSnapshot(received), received.Context() == r.Context()
		}))).ServeHTTP(w, r)
		if takeSnapshot(r) != before {
			t.Fatalf("%q at %q: the caller's request was changed", target, host)
		}
		actual.status, actual.header = w.Code, w.Header()
		return actual, isUnchanged
	}

	actual, _ := serveOnce(target, host)
	if location := actual.header.Get("Location"); location != "" {
		if !isAbsolutePath(location) || strings.HasPrefix(location, "//") || slowClassify(slowURIReference, location) != "" {
			t.Fatalf("%q redirects to %q", target, location)
		}
		if actual, _ = serveOnce(location, "h"); actual.status != http.StatusOK {
			t.Fatalf("%q redirects to %q, which gives status %d", target, location, actual.status)
		}
	}
	if actual.status != http.StatusOK {
		return
	}
	if prefix == "" {
		checkSnapshot(t, actual.requestSnapshot)
	} else if u, err := url.ParseRequestURI(string(actual.RequestURI)); err != nil || u.Path != prefix+string(actual.Path) || slices.ContainsFunc(slowSplitDecodedPath(string(actual.Path)), isDotSegment) {
		t.Fatalf("%q with prefix %q: the handler received %+v", target, prefix, actual.requestSnapshot)
	}
	checkPathGuarantee(t, actual.requestSnapshot, opts)
	// net/http decodes the host of an absolute-form target, and the path "%2A", so those
	// requests are copied again.
	again, isUnchanged := serveOnce(string(actual.RequestURI), string(actual.Host))
	if again.URL != actual.URL || again.Host != actual.Host || !isUnchanged && !strings.Contains(string(actual.Host), "%") && actual.Path != "*" {
		t.Fatalf("%q at %q with prefix %q gives %+v, and then %+v", target, host, prefix, actual.requestSnapshot, again.requestSnapshot)
	}
}

func (g generator) generateRequest() (target, host string) {
	host = g.pickOne("h", g.generateHost()) + g.joinRandom(1, "", ":", ":80", ":443", ":x")
	target = g.pickOne("/", "/", "/", "/a/", "http://"+host+"/", "HTTPS://u:p@"+host+"/", "x://h/") + g.generatePath() +
		g.joinRandom(2, "%2f", "..%2F", "%2F.", "/", "/", ";", "%3b", "..;", "%5c", g.pickOne(invalidSamples...)) + g.joinRandom(1, g.generatePath()) + g.joinRandom(1, "?", "?"+g.generateText(3)+g.pickOne(invalidSamples...))
	if g.isOneIn(10) {
		target = g.generateInvalidLink()
	}
	return target, host
}

func TestMiddlewareProperties(t *testing.T) {
	g := newGenerator(30)
	for range getIterationCount(20000) {
		target, host := g.generateRequest()
		checkRequest(t, target, host, decodeOptionBits(uint8(g.IntN(256)&g.IntN(256))), g.pickOne("", "", "", "/a", "/a/", "/"))
	}
}

func decodeOptionBits(bits uint8) MiddlewareOptions {
	isSet := func(bit int) bool { return bits>>bit&1 != 0 }
	opts := MiddlewareOptions{Redirect: isSet(0), MergeSlashes: isSet(1), AllowEmptySegments: isSet(2), AllowEncodedSlashes: isSet(3), AllowPathParams: isSet(4), RemoveDotSegments: isSet(5)}
	if isSet(6) {
		opts.MapRegName = relaxedProfile.UnicodeMapper()
	}
	return opts
}

func TestMiddlewareWithConcurrentClients(t *testing.T) {
	opts := allowAll
	opts.RemoveDotSegments, opts.MapRegName = true, relaxedProfile.ASCIIMapper()
	server := startServer(t, newMiddlewareHandler(opts))
	var mu sync.Mutex
	var served []requestSnapshot
	var clients sync.WaitGroup
	for client := range uint64(32) {
		clients.Go(func() {
			g := newGenerator(100 + client)
			for range 50 {
				target, host := g.generateRequest()
				if actual := server.sendGet(target, host); actual.status == http.StatusOK {
					mu.Lock()
					served = append(served, actual.requestSnapshot)
					mu.Unlock()
				}
			}
		})
	}
	clients.Wait()
	for _, v := range served {
		checkSnapshot(t, v)
	}
	if len(served) < 400 {
		t.Errorf("only %d of 1600 requests were served", len(served))
	}
}

func TestMiddlewareDoesNotAllocateForNormalRequest(t *testing.T) {
	for _, mapper := range []RegNameMapper{nil, HostProfile{}.ASCIIMapper()} {
		for _, host := range []string{"example.com", "x.example.com:8080", "1.2.3.4", "[::1]:8080", ":8080", ""} {
			for _, target := range []string{"/", "/a/b.c?d=e", "/a?", "/a%3Fb/(c)%3Bd", "/a%20b/%C3%A9?%C3%A9//;%2F", "/.well-known", "*", "http://example.com/a"} {
				r := httptest.NewRequest("OPTIONS", target, nil)
				if isAbsolutePath(target) {
					r.Host = host
				}
				r.Header.Set("Upgrade", "WebSocket")
				var received *http.Request
				handler := Middleware(MiddlewareOptions{MapRegName: mapper})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received = r }))
				assertAllocationCount(t, host+target, 0, func() { handler.ServeHTTP(nil, r) })
				if received != r {
					t.Errorf("%q at %q was copied", target, host)
				}
			}
		}
	}
}

func TestMiddlewareTargetForms(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{}))
	assertServed(t, server.sendRequest("GET /%61 HTTP/1.0\r\n\r\n"), "/a", "")
	assertServed(t, server.sendRequest(formatRequest("CONNECT", "H:80", "H:80")), "H:80", "H:80")
	assertRedirected(t, server.sendRequest(formatRequest("CONNECT", "/pub/../admin", "h")), 307, "/admin")
	assertRedirected(t, server.sendRequest(formatRequest("CONNECT", "h:1/pub/../admin", "h")), 307, "/admin")
	assertServed(t, server.sendRequest(formatRequest("CONNECT", "H:1/%61dmin", "h")), "/admin", "h:1")
	assertServed(t, startServer(t, http.StripPrefix("/a", newMiddlewareHandler(MiddlewareOptions{}))).sendRequest(formatRequest("CONNECT", "H:1/a", "h")), "/a", "h:1")
	assertServed(t, startServer(t, http.StripPrefix("/a", newMiddlewareHandler(MiddlewareOptions{}))).sendRequest(formatRequest("CONNECT", "/a", "H")), "/a", "h")
	assertServed(t, server.sendGet("HTTP://h/", "h"), "http://h/", "h")
	assertServed(t, server.sendGet("/a#b?c#d", "h"), "/a%23b?c%23d", "h")
	assertServed(t, server.sendGet("HTTPS://H:443", "other"), "https://h/", "h")
	assertServed(t, server.sendGet("http://h:443?%61", "other"), "http://h:443/?a", "h:443")
	assertServed(t, server.sendGet("http://%C3%A9/", "other"), "http://%C3%A9/", "%C3%A9")
	assertRejected(t, server.sendGet("http:/a", "h"))

	actual := server.sendGet("http://ann:pw@h/a", "h")
	assertServed(t, actual, "http://h/a", "h")
	if actual.HasUser || actual.URL != "http://h/a" || actual.OriginalURI != "http://h/a" {
		t.Errorf("userinfo remains in %+v", actual.requestSnapshot)
	}
}

func TestMiddlewareAcceptsPortWithoutHost(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: func(string) (string, error) { return "", errors.New("called") }}))
	assertServed(t, server.sendGet("/", ":8080"), "/", ":8080")
	assertServed(t, server.sendGet("/", ":80"), "/", "")
	assertRejected(t, server.sendGet("/", ":a"))
	assertRejected(t, server.sendGet("http://:8080/", ":8080")) // RFC 9110 §4.2.1
}

func TestMiddlewareMappers(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: HostProfile{}.ASCIIMapper()}))
	assertServed(t, server.sendGet("/", "B%C3%BCcher.example:8"), "/", "xn--bcher-kva.example:8")
	assertServed(t, server.sendGet("http://Bücher.example/", "h"), "http://xn--bcher-kva.example/", "xn--bcher-kva.example")
	assertServed(t, server.sendGet("/", "[0::1]"), "/", "[::1]")
	assertRejected(t, server.sendGet("/", "a_b"))

	for _, invalidHost := range []string{"", "a b", "a/b", "u@h", "h:1", "h\r\nX: y", "%", "[::1", "\xff"} {
		assertRejected(t, startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: newConstantMapper(invalidHost)})).sendGet("/", "h"))
	}
	for mapped, expected := range map[string]string{"É.COM": "%C3%89.com", "a.": "a", "[0::A]": "[::a]"} {
		assertServed(t, startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: newConstantMapper(mapped)})).sendGet("/", "h:80"), "/", expected)
	}

	assertServed(t, startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: newConstantMapper("b")})).sendGet("/", "a"), "/", "b")

	mapperErr := errors.New("unknown site")
	actual := startServer(t, newMiddlewareHandler(MiddlewareOptions{
		MapRegName: func(string) (string, error) { return "", mapperErr },
		OnError: func(w http.ResponseWriter, r *http.Request, err error) {
			http.Error(w, fmt.Sprint(err == mapperErr, r.Host), http.StatusMisdirectedRequest)
		},
	})).sendGet("/", "H")
	if actual.status != http.StatusMisdirectedRequest || actual.body != "trueH\n" {
		t.Errorf("OnError gives status %d, %q", actual.status, actual.body)
	}
}

func TestMiddlewareUnderStripPrefix(t *testing.T) {
	for _, c := range []struct{ prefix, target, expectedTarget, expectedPath string }{
		{"/api", "/api/a%2Fb", "/api/a%2Fb", "/a/b"},
		{"/api", "/api/x/../%61%20|?%7e", "/api/a%20%7C?~", "/a |"},
		{"/api", "/api/a%20b/./c", "/api/a%20b/c", "/a b/c"},
		{"/api", "/api/api/./", "/api/api/", "/api/"},
		{"/api", "/api?%61", "/api?a", ""},
		{"/api", "/api%41", "/apiA", "A"},
		{"/api", "http://H/api/./a", "http://h/api/a", "/a"},
		{"/api/", "/api/x/../a", "/api/a", "a"},
		{"/api/", "/api/./", "/api/", ""},
		{"/api/", "/api//./a", "/api//a", "/a"},
		{"/a b", "/a%20b/./c", "/a%20b/c", "/c"},
		{"/api", "/api/../admin", "", ""},
		{"/api", "/api/%2e%2e/api/a", "", ""},
		{"/api", "/api/..", "", ""},
		{"/api", "/api../admin", "", ""},
		{"/api/", "/api/../admin", "", ""},
		{"/api/", "/api/..%2Fadmin", "", ""},
		{"/api/", "/api/../api/a", "", ""},
		{"/api", "/apix/../api/a", "", ""},
		{"/api", "/api..;/admin", "", ""},
	} {
		for _, redirect := range []bool{false, true} {
			opts := allowAll
			opts.RemoveDotSegments, opts.Redirect = true, redirect
			server := startServer(t, http.StripPrefix(c.prefix, newMiddlewareHandler(opts)))
			actual := followOneRedirect(t, server, c.target, "h")
			if c.expectedTarget == "" {
				assertRejected(t, actual)
				continue
			}
			if redirect {
				c.expectedTarget = strings.TrimPrefix(c.expectedTarget, "http://h")
			}
			if assertServed(t, actual, c.expectedTarget, "h"); string(actual.Path) != c.expectedPath {
				t.Errorf("%q with prefix %q: the handler received the path %q, expected %q", c.target, c.prefix, actual.Path, c.expectedPath)
			}
		}
	}
}

func TestMiddlewarePreservesEncodedAsteriskUnderStripPrefix(t *testing.T) {
	server := startServer(t, http.StripPrefix("/", newMiddlewareHandler(MiddlewareOptions{})))
	for _, path := range []rawText{"%2A", "*"} {
		if actual := server.sendGet("/"+string(path), "h"); actual.URL != path {
			t.Errorf("sent %q, and the handler received %+v", path, actual.requestSnapshot)
		}
	}
}

func TestMiddlewareSetsMissingRequestURI(t *testing.T) {
	for _, c := range []struct{ address, expectedURL, expectedURI, expectedOriginalURI rawText }{
		{"http://ann@H:80/%62%3f|", "http://h/b%3F%7C", "/b%3F%7C", "/%62%3f|"},
		{"https://h/a?b", "https://h/a?b", "/a?b", "/a?b"},
		{"https://h?b", "https://h/?b", "/?b", "/?b"},
		{"a/%62", "a/b", "/a/b", "/a/%62"},
	} {
		r, _ := http.NewRequest("GET", string(c.address), http.NoBody)
		w := httptest.NewRecorder()
		newMiddlewareHandler(MiddlewareOptions{Redirect: c.expectedURI == c.expectedOriginalURI}).ServeHTTP(w, r)
		if actual := readResponse(t, w.Result(), nil); actual.URL != c.expectedURL || actual.RequestURI != c.expectedURI || actual.OriginalURI != c.expectedOriginalURI {
			t.Errorf("%q: the handler received %+v", c.address, actual.requestSnapshot)
		}
	}
}

func TestMiddlewarePreventsHostCheckBypass(t *testing.T) {
	server := startServer(t, newMiddlewareHandler(MiddlewareOptions{}))
	for _, host := range []string{"admin.test.", "ADMIN.test.:80", "admin.test:"} {
		assertServed(t, server.sendGet("/", host), "/", "admin.test")
		assertServed(t, server.sendRequest(formatRequest("OPTIONS", "*", host)), "*", "admin.test")
		assertRejected(t, server.sendGet("*", host))
	}
	assertServed(t, server.sendGet("http://admin.test./", "h"), "http://admin.test/", "admin.test")
	assertServed(t, server.sendGet("ipfs://ADMIN.test/", "h"), "ipfs://admin.test/", "admin.test")
	assertServed(t, server.sendGet("/", "admin.test.:8"), "/", "admin.test:8")
	assertServed(t, server.sendGet("/", "[v1.a.:b]"), "/", "[v1.a.:b]")
	for _, host := range []string{".", ".:8", "admin.test..", "admin.test%2e", "%61dmin.test", "%C3%A9%2D"} {
		assertRejected(t, server.sendGet("/", host))
	}
	mapped := startServer(t, newMiddlewareHandler(MiddlewareOptions{MapRegName: HostProfile{}.ASCIIMapper()}))
	assertServed(t, mapped.sendGet("/", "admin.test%E3%80%82"), "/", "admin.test")
}

func TestMiddlewareValidatesStrippedPrefix(t *testing.T) {
	assertRejected(t, startServer(t, http.StripPrefix("/a;b", newMiddlewareHandler(MiddlewareOptions{}))).sendGet("/a;b/c", "h"))
	assertRedirected(t, startServer(t, http.StripPrefix("/a/", newMiddlewareHandler(MiddlewareOptions{}))).sendGet("/a//b", "h"), 307, "/a/b")
	for _, prefix := range []string{"/a/", "/a//"} {
		actual := startServer(t, http.StripPrefix(prefix, newMiddlewareHandler(MiddlewareOptions{MergeSlashes: true}))).sendGet("/a//b", "h")
		if assertServed(t, actual, "/a/b", "h"); actual.Path != "b" {
			t.Errorf("with prefix %q, the handler received the path %q", prefix, actual.Path)
		}
	}
}

func TestMiddlewareWithEditedRequestFields(t *testing.T) {
	assertRejected(t, serveEditedRequest(t, MiddlewareOptions{}, "/a", func(r *http.Request) { r.URL.Opaque = "/pub/../admin" }))
	assertRejected(t, serveEditedRequest(t, MiddlewareOptions{}, "/a", func(r *http.Request) { r.RequestURI, r.URL.Path = "/%41", "41" })) // a prefix that ends inside an escape
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{}, "/a", func(r *http.Request) { r.RequestURI, r.Host, r.URL = "", "H", &url.URL{Host: "H"} }), "/", "h")
	if actual := serveEditedRequest(t, MiddlewareOptions{}, "/a", func(r *http.Request) { r.URL.User = url.User("ann") }); actual.HasUser || actual.RequestURI != "/a" {
		t.Errorf("the handler received %+v", actual.requestSnapshot)
	}
	assertServed(t, serveEditedRequest(t, MiddlewareOptions{Scheme: "http"}, "/a", func(r *http.Request) { r.Host, r.TLS = "h:80", &tls.ConnectionState{} }), "/a", "h")
}

func TestMiddlewareMapperReceivesNormalizedName(t *testing.T) {
	for host, expected := range map[string]struct{ argument, handlerHost string }{
		"old.example": {"old.example", "new.example"}, "OLD.example.:80": {"old.example", "new.example"},
		"Old.example.:8": {"old.example", "new.example:8"}, "É.Example": {"%C3%89.example", "new.example"},
		"192.0.2.1.": {"", "192.0.2.1"}, "[::1]": {"", "[::1]"}, "": {},
	} {
		var arguments []string
		r, w := httptest.NewRequest("GET", "/", nil), httptest.NewRecorder()
		r.Host = host
		newMiddlewareHandler(MiddlewareOptions{MapRegName: func(name string) (string, error) {
			arguments = append(arguments, name)
			return "New.example.", nil
		}}).ServeHTTP(w, r)
		assertServed(t, readResponse(t, w.Result(), nil), "/", expected.handlerHost)
		if !slices.Equal(arguments, strings.Fields(expected.argument)) {
			t.Errorf("Host %q: the mapper received %q, expected %q", host, arguments, expected.argument)
		}
	}
}

func TestMiddlewareRewriteAllocations(t *testing.T) {
	handler := Middleware(MiddlewareOptions{})(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for target, expected := range map[string]int{"/a/%7eb?%7e": 3, "/café": 4} {
		r := httptest.NewRequest("GET", target, nil)
		assertAllocationCount(t, target, expected, func() { handler.ServeHTTP(nil, r) })
	}
}

func TestMiddlewareDefaultErrorIsPlainText(t *testing.T) {
	actual := startServer(t, newMiddlewareHandler(MiddlewareOptions{})).sendGet("/..%2F<script>", "h")
	assertRejected(t, actual)
	if !strings.HasPrefix(actual.header.Get("Content-Type"), "text/plain") || actual.header.Get("X-Content-Type-Options") != "nosniff" || strings.Contains(actual.body, "script") ||
		!strings.Contains(actual.body, `interpret as "." or ".."`) {
		t.Errorf("got %v, %q", actual.header, actual.body)
	}
}

func TestMiddlewarePreventsPrefixCheckBypass(t *testing.T) {
	files := http.FileServerFS(fstest.MapFS{"admin/s.txt": {Data: []byte("protected")}})
	checked := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/admin") {
			files.ServeHTTP(w, r)
		}
	})
	routed := http.NewServeMux()
	routed.Handle("/admin/", http.NotFoundHandler())
	routed.Handle("/", files)

	for target, accessCheck := range map[string]http.Handler{"//admin/s.txt": checked, "/%2Fadmin/s.txt": checked, "/admin%2Fs.txt": routed} {
		if actual := startServer(t, accessCheck).sendGet(target, "h"); actual.body != "protected" {
			t.Errorf("%q does not bypass the check without the middleware: status %d", target, actual.status)
		}
		if actual := startServer(t, Middleware(MiddlewareOptions{})(accessCheck)).sendGet(target, "h"); actual.status != 307 && actual.status != 400 {
			t.Errorf("%q: status %d, %q", target, actual.status, actual.body)
		}
	}
}

func TestMiddlewareErrorNamesAllowOptions(t *testing.T) {
	for target, expected := range map[string][]string{
		"/admin%2Fs.txt":       {"AllowEncodedSlashes"},
		`/admin\s.txt`:         {"AllowEncodedSlashes"},
		"/admin%3bx/s.txt":     {"AllowPathParams"},
		"/%2Fadmin/s.txt":      {"AllowEncodedSlashes", "AllowEmptySegments"},
		"/;x/admin/s.txt":      {"AllowPathParams", "AllowEmptySegments"},
		"/admin;x":             {"AllowPathParams"},
		"/admin%3Bx;y":         {"AllowPathParams"},
		"/a%3Bx%2Fb":           {"AllowEncodedSlashes", "AllowPathParams"},
		"/pub/..;/admin/s.txt": nil,
		"/pub/.%2Fs.txt":       nil,
		"//a%2Fb%00":           nil,
	} {
		rejection := getRejectionError(MiddlewareOptions{}, target, "h")
		named := regexp.MustCompile(`Allow\w+`).FindAllString(fmt.Sprint(rejection), -1)
		if !errors.Is(rejection, ErrAmbiguousPath) || !slices.Equal(named, expected) {
			t.Errorf("%q: %v; expected ErrAmbiguousPath with %q", target, rejection, expected)
		}
		if err := getRejectionError(requestCase{Options: expected}.getOptions(), target, "h"); (err == nil) != (expected != nil) {
			t.Errorf("%q with %q: %v", target, expected, err)
		}
	}
}

func TestMiddlewareReturnsParseErrorForInvalidTarget(t *testing.T) {
	for _, c := range []struct {
		target, host string
		component    Component
	}{{"/", "a:b", ComponentPort}, {"/", "a..", ComponentHost}, {"x:admin", "h", ComponentHost}, {"*", "h", ComponentPath}} {
		if err := getRejectionError(MiddlewareOptions{}, c.target, c.host); errors.Is(err, ErrAmbiguousPath) || asParseError(t, err).Component != c.component {
			t.Errorf("%q at %q: %v", c.target, c.host, err)
		}
	}
}

// getRejectionError returns the error that OnError receives for a request, or nil.
func getRejectionError(opts MiddlewareOptions, target, host string) (rejection error) {
	opts.OnError = func(_ http.ResponseWriter, _ *http.Request, err error) { rejection = err }
	r := httptest.NewRequest("GET", target, nil)
	r.Host = host
	newMiddlewareHandler(opts).ServeHTTP(httptest.NewRecorder(), r)
	return rejection
}

// checkPathGuarantee verifies that a served path contains nothing that opts disallows. With no
// Allow option, it also verifies that every kind of server resolves it to the same directory.
func checkPathGuarantee(t testing.TB, v requestSnapshot, opts MiddlewareOptions) {
	t.Helper()
	u, _ := url.ParseRequestURI(string(v.RequestURI))
	decodedSegments := slowSplitDecodedPath(u.Path)
	if slices.ContainsFunc(decodedSegments, isDotSegment) || strings.Contains(u.Path, "\x00") || strings.HasSuffix(u.Hostname(), ".") && !strings.Contains(u.Host, "[") ||
		!opts.AllowEmptySegments && slices.Contains(decodedSegments[1:len(decodedSegments)-1], "") ||
		opts.MergeSlashes && strings.Contains(u.EscapedPath(), "//") ||
		!opts.AllowEncodedSlashes && len(decodedSegments) != strings.Count(u.EscapedPath(), "/")+1 ||
		!opts.AllowPathParams && strings.Contains(path.Dir(u.Path)+u.EscapedPath(), ";") {
		t.Fatalf("%q was served under %+v", v.RequestURI, opts)
	}
	if opts.AllowEmptySegments || opts.AllowEncodedSlashes || opts.AllowPathParams {
		return
	}
	dir, _ := path.Split(u.Path)
	encodedDir, _ := path.Split(u.EscapedPath())
	for reader, actual := range map[string]string{
		"a router":         slowDecode(encodedDir),
		"path.Clean":       strings.TrimSuffix(path.Clean(dir), "/") + "/",
		"the decoded path": strings.Join(decodedSegments[:len(decodedSegments)-1], "/") + "/",
	} {
		if actual != dir {
			t.Fatalf("%q is in %q for a prefix test, and in %q for %s", v.RequestURI, dir, actual, reader)
		}
	}
}

func TestMiddlewareRejectsHostsThatNetHTTPServes(t *testing.T) {
	for _, host := range []string{"[fe80::1%25en0]:80", "[fe80::1%en0]", "/run/app.sock"} {
		if err := getRejectionError(MiddlewareOptions{}, "/", host); asParseError(t, err).Component != ComponentHost {
			t.Errorf("Host %q: got %v, expected a host error", host, err)
		}
	}
}

func TestMiddlewareRejectsRedirectTargetWithSemicolon(t *testing.T) {
	files := http.FileServerFS(fstest.MapFS{"a;b/file": {}})
	mux := http.NewServeMux()
	mux.Handle("/a;b/", files)
	for _, handler := range []http.Handler{files, mux} {
		location := startServer(t, Middleware(MiddlewareOptions{})(handler)).sendGet("/a%3Bb", "h").header.Get("Location")
		target := slowResolve("/", location)
		if getRejectionError(MiddlewareOptions{}, target, "h") == nil || getRejectionError(MiddlewareOptions{AllowPathParams: true}, target, "h") != nil {
			t.Errorf("the redirect to %q does not require AllowPathParams", location)
		}
	}
}

func TestHasNormalizedOriginFormRejectsInconsistentURL(t *testing.T) {
	for name, editURL := range map[string]func(*url.URL){
		"User":       func(u *url.URL) { u.User = url.User("ann") },
		"Path":       func(u *url.URL) { u.Path = "/b" },
		"RawPath":    func(u *url.URL) { u.RawPath = "/%61" },
		"RawQuery":   func(u *url.URL) { u.RawQuery = "r" },
		"ForceQuery": func(u *url.URL) { u.ForceQuery, u.RawQuery = u.RawQuery == "", "" },
	} {
		for _, target := range []string{"/a", "/a?q"} {
			r := httptest.NewRequest("GET", target, nil)
			if !hasNormalizedOriginForm(r) {
				t.Fatalf("%q takes the slow path", target)
			}
			if editURL(r.URL); hasNormalizedOriginForm(r) {
				t.Errorf("%q takes the fast path after a change to %s", target, name)
			}
		}
	}
}
