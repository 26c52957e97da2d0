package uriref

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestParseRequestOfEditedRequest(t *testing.T) {
	setPath := func(path string) func(*http.Request) { return func(r *http.Request) { r.URL.Path = path } }
	setOrigin := func(scheme, host string) func(*http.Request) {
		return func(r *http.Request) { r.URL.Scheme, r.URL.Host = scheme, host }
	}
	for name, c := range map[string]struct {
		requestURI    string
		editRequest   func(*http.Request)
		expected      string
		expectedError error
	}{
		"a stripped prefix":        {"/a/b%20c", setPath("/b c"), "http://example.com/a/b%20c", nil},
		"a stripped asterisk":      {"/%2A", setPath("*"), "http://example.com/%2A", nil},
		"a stale RawPath":          {"/a", func(r *http.Request) { r.URL.RawPath = "/%62" }, "http://example.com/a", nil},
		"a prefix and a new query": {"/ann/a%20b?c;d", func(r *http.Request) { r.URL.Path, r.URL.RawQuery = "/a b", "c&d" }, "http://example.com/ann/a%20b?c&d", nil},
		"a removed ?":              {"/?", func(r *http.Request) { r.URL.ForceQuery = false }, "http://example.com/", nil},
		"a removed origin":         {"http://b/a", setOrigin("", ""), "http://b/a", nil},
		"a forwarded scheme":       {"/a", setOrigin("https", ""), "https://example.com/a", nil},
		"an adapter's origin":      {"/a", setOrigin("https", "example.com"), "https://example.com/a", nil},
		"a client's scheme":        {"HTTPS://b/a", func(r *http.Request) { r.TLS = nil }, "http://b/a", nil},
		"a replaced scheme":        {"http://b/a", setOrigin("https", "b"), "https://b/a", nil},
		"a forwarded host":         {"http://u@b/a", func(r *http.Request) { r.Host = "c" }, "http://c/a", nil},
		"a cleared Host":           {"/ann/a", func(r *http.Request) { r.Host, r.URL = "", &url.URL{Scheme: "https", Host: "b", Path: "/a"} }, "https://b/a", nil},

		"another URL.Host":             {"/a", setOrigin("http", "b"), "", errOutgoingRequest},
		"a replaced URL.Host":          {"http://b/a", setOrigin("http", "c"), "", errOutgoingRequest},
		"an unknown scheme":            {"/a", setOrigin("wss", ""), "", errInvalidRequestScheme},
		"another path":                 {"/a", setPath("/b"), "", errTargetPathEdited},
		"a longer path":                {"/a", setPath("/b/a"), "", errTargetPathEdited},
		"another escape":               {"/%20", setPath("/<"), "", errTargetPathEdited},
		"another first digit":          {"/%7C", setPath("/<"), "", errTargetPathEdited},
		"another last digit":           {"/%3E", setPath("/<"), "", errTargetPathEdited},
		"a new escape":                 {"/a3C", setPath("/<"), "", errTargetPathEdited},
		"another RawPath":              {"/a/b:c", func(r *http.Request) { r.URL.Path, r.URL.RawPath = "/b:c", "/b%3Ac" }, "", errTargetPathEdited},
		"a removed RawPath":            {"/a%2Fb", func(r *http.Request) { r.URL.RawPath = "" }, "", errTargetPathEdited},
		"a path that is encoded twice": {"/%41", func(r *http.Request) { r.URL.Path, r.URL.RawPath = "/%41", "" }, "", errTargetPathEdited},
		"a replaced asterisk":          {"*", setPath("/"), "", errTargetPathEdited},
		"a rootless RequestURI":        {"/a/.other.example", func(r *http.Request) { r.RequestURI, r.URL.Path = ".other.example", ".other.example" }, "", errTargetPathEdited},
		"a new asterisk":               {"/a", setPath("*"), "", errTargetHasNoPath},
		"a dot segment in a prefix":    {"/a/../b", setPath("/b"), "", errTargetHasDotSegment},
	} {
		r := httptest.NewRequest("OPTIONS", c.requestURI, nil)
		c.editRequest(r)
		if actual, err := ParseRequest(r, ""); actual.String() != c.expected || !errors.Is(err, c.expectedError) {
			t.Errorf("%s: got %q, %v; expected %q, %v", name, actual, err, c.expected, c.expectedError)
		}
	}
}

func TestParseRequestErrorNamesCause(t *testing.T) {
	for target, expected := range map[string]error{
		"/a/.": errTargetHasDotSegment, "/%2E./a|": errTargetHasDotSegment, "/é%2fb": errTargetLosesSlash, "/a%2Fb|": errTargetLosesSlash,
		"/a#": errTargetHasFragment, "/?a#": errTargetHasFragment, "/?a=%4": errInvalidEscape, "/?é%": errInvalidEscape,
	} {
		_, err := ParseRequest(httptest.NewRequest("GET", target, nil), "")
		isAmbiguous := expected == errTargetHasDotSegment || expected == errTargetLosesSlash
		if !errors.Is(asParseError(t, err), expected) || errors.Is(err, ErrAmbiguousPath) != isAmbiguous {
			t.Errorf("%q: got %v, expected %v", target, err, expected)
		}
	}
}

// readServerRequest returns the request as net/http reads it, or nil if net/http rejects it.
func readServerRequest(method, target, host string) *http.Request {
	r, _ := http.ReadRequest(bufio.NewReader(strings.NewReader(formatRequest(method, target, host))))
	return r
}

// requestBuilders build a GET over TLS, as each kind of server does.
var requestBuilders = map[string]func(target, host string) *http.Request{
	"net/http": func(target, host string) *http.Request {
		r := readServerRequest("GET", target, host)
		r.TLS = &tls.ConnectionState{}
		return r
	},
	"forwarded headers": func(target, host string) *http.Request {
		r := readServerRequest("GET", target, "backend")
		r.URL.Scheme, r.Host = "https", host
		return r
	},
	"CGI": func(target, host string) *http.Request {
		r, _ := cgi.RequestFromMap(map[string]string{"REQUEST_METHOD": "GET", "SERVER_PROTOCOL": "HTTP/1.1", "HTTPS": "on", "HTTP_HOST": host, "REQUEST_URI": target})
		return r
	},
	"NewRequest": func(target, host string) *http.Request {
		r, _ := http.NewRequest("GET", "https://"+host+target, nil)
		return r
	},
	"NewRequest with RequestURI": func(target, host string) *http.Request {
		r, _ := http.NewRequest("GET", "https://"+host+target, nil)
		r.RequestURI = r.URL.RequestURI()
		return r
	},
}

func TestRequestHasOneTargetUnderEveryServer(t *testing.T) {
	g, statusCounts := newGenerator(31), map[int]int{}
	for range getIterationCount(5000) {
		target, _ := g.generateRequest()
		host, opts := g.pickOne("h", "H.:443", "h:80", "[0::1]", "%C3%A9"), decodeOptionBits(uint8(g.IntN(256)&g.IntN(256)))
		if !isAbsolutePath(target) || strings.ContainsAny(target, "#\r\n") || readServerRequest("GET", target, host) == nil {
			continue // url.Parse removes a fragment before any handler runs
		}
		describeResults := func(r *http.Request) string {
			w := httptest.NewRecorder()
			fmt.Fprintln(w.Body, fmt.Sprint(ParseRequest(r, "")))
			Middleware(opts)(http.HandlerFunc(func(_ http.ResponseWriter, received *http.Request) {
				key, err := ParseRequest(received, "")
				if err != nil || key != key.Canonical() || received.URL.Scheme != r.URL.Scheme || (received.URL.Host == "") != (r.URL.Host == "") {
					t.Fatalf("%q at %q: the handler received %q, with the key %q, %v", target, host, received.URL, key, err)
				}
				if _, original := OriginalTarget(received); original != cmp.Or(r.RequestURI, target) {
					t.Fatalf("%q: OriginalTarget gives %q", target, original)
				}
				fmt.Fprintln(w, key, received.Host, received.RequestURI, received.URL.RequestURI())
			})).ServeHTTP(w, r)
			statusCounts[w.Code]++
			return fmt.Sprint(w.Code, w.Header().Get("Location"), w.Body)
		}
		expected := describeResults(requestBuilders["net/http"](target, host))
		for name, buildRequest := range requestBuilders {
			r := buildRequest(target, host)
			if r.RequestURI != "" && r.RequestURI != target && (opts.Redirect || strings.HasPrefix(target, "/.//")) {
				continue // the server has discarded the encoding that decides whether to redirect
			}
			if actual := describeResults(r); actual != expected {
				t.Fatalf("%q at %q under %+v: %s gives %q, and net/http gives %q", target, host, opts, name, actual, expected)
			}
		}
	}
	if len(statusCounts) != 4 {
		t.Errorf("expected the statuses 200, 307, 308 and 400, got %v", statusCounts)
	}
}

func TestParseRequestKeyDeterminesResponse(t *testing.T) {
	mux := http.NewServeMux()
	for _, pattern := range []string{"/", "/a/{x}", "/{x}", "/{x}/{y}/{rest...}"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, "%q %q %q %q %q", r.Pattern, r.PathValue("x"), r.PathValue("y"), r.PathValue("rest"), r.URL.Query())
		})
	}
	type entry struct{ target, response string }
	g, cache, hitCount := newGenerator(32), map[Reference]entry{}, 0
	for range getIterationCount(60000) {
		target := "/" + g.joinRandom(4, "a", "%61", "/", "/", "%2F", ".", "%2e", "|", "%7C", "[", "%5B", "é", "%C3%A9", "\xff", "%FF", "#", "%23") +
			g.joinRandom(1, "?q="+g.joinRandom(2, "%", "%25", "|", "%7C", "#", "%23", ";", "%3B", "1"))
		r, w := readServerRequest("GET", target, "h"), httptest.NewRecorder()
		key, err := ParseRequest(r, "")
		if err != nil {
			continue
		}
		if assertEqualsParsed(t, key); slowDecode(key.Canonical().Path()) != r.URL.Path {
			t.Fatalf("%q: the key %q identifies another path than %q", target, key, r.URL.Path)
		}
		mux.ServeHTTP(w, r)
		current := entry{target, fmt.Sprint(w.Code, includeIf(w.Code == http.StatusOK, w.Body.String()))}
		if cached, ok := cache[key]; ok && cached.target != target {
			if hitCount++; cached.response != current.response {
				t.Fatalf("%q and %q have the key %q", cached, current, key)
			}
		}
		cache[key] = current
	}
	if hitCount < 100 {
		t.Errorf("only %d requests shared a key with another target", hitCount)
	}
}

// newParseRequestHandler returns a handler that writes the result of ParseRequest, or
// responds with status 400.
func newParseRequestHandler(scheme string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target, err := ParseRequest(r, scheme)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
		_, _ = io.WriteString(w, target.String())
	})
}

func TestParseRequestCases(t *testing.T) {
	type targetCase struct {
		Target, Host, Scheme string
		Out                  *string
	}
	for _, c := range append(readCases[targetCase](t, "target.jsonl"), []targetCase{
		{"/%7e/..%2F[]?é\xff", "[::1]:80", "HTTPS", new("https://[::1]:80/%7e/..%2F%5B%5D?é%FF")},
		{"/é\xff?%2F", "h", "", new("http://h/é%FF?%2F")},
		{"http://%C3%A9?a", "h", "", new("http://%C3%A9?a")},
		{"/", ":8080", "", nil},
		{"/", "h:x", "", nil},
		{"/", "h", "ws", nil},
		{"x:admin", "h", "", nil},
	}...) {
		response := startServer(t, newParseRequestHandler(c.Scheme)).sendGet(c.Target, c.Host)
		if c.Out == nil && response.status != http.StatusBadRequest || c.Out != nil && response.body != *c.Out {
			t.Errorf("%+v: got status %d, %q", c, response.status, response.body)
		}
	}
	assertRejected(t, startServer(t, newParseRequestHandler("")).sendRequest(formatRequest("CONNECT", "h:443", "h:443")))
}

func TestParseRequestOverHTTP1AndHTTP2(t *testing.T) {
	handler, normalize := newParseRequestHandler(""), Middleware(MiddlewareOptions{})
	const rawTarget, normalizedTarget = "https://Tenant.example:443/api/%7ea%20b%7C?q%5B%5D", "https://tenant.example/api/~a%20b%7C?q%5B%5D"
	for name, c := range map[string]struct {
		handler  http.Handler
		expected string
	}{
		"alone":                   {handler, rawTarget},
		"StripPrefix":             {http.StripPrefix("/api", handler), rawTarget},
		"StripPrefix with slash":  {http.StripPrefix("/api/", handler), rawTarget},
		"Middleware":              {normalize(handler), normalizedTarget},
		"Middleware, StripPrefix": {normalize(http.StripPrefix("/api", handler)), normalizedTarget},
		"StripPrefix, Middleware": {http.StripPrefix("/api", normalize(handler)), normalizedTarget},
	} {
		for _, majorVersion := range []int{1, 2} {
			server := httptest.NewUnstartedServer(c.handler)
			server.EnableHTTP2 = majorVersion == 2
			server.StartTLS()
			u := &url.URL{Scheme: "https", Host: server.Listener.Addr().String(), Opaque: "/api/%7ea%20b|", RawQuery: "q[]"}
			response, err := server.Client().Do(&http.Request{URL: u, Host: "Tenant.example:443"})
			if actual := readResponse(t, response, err); actual.body != c.expected || response.ProtoMajor != majorVersion {
				t.Errorf("%s over HTTP/%d: got %q, expected %q", name, majorVersion, actual.body, c.expected)
			}
			server.Close()
		}
	}
}

func TestParseRequestOfClientRequest(t *testing.T) {
	for _, c := range []struct{ address, host, scheme, expected string }{ // an empty expected value means an error
		{"HTTPS://ann:pw@h:8/a%20b?c#d", "", "", "https://h:8/a%20b?c"},
		{"https://h/a%2fb?|", "h", "http", "http://h/a%2fb?%7C"},
		{"https://h/", "virtual.example", "", ""},
		{"//h/a", "", "", "http://h/a"},
		{"http://é", "", "", "http://%C3%A9"},
		{"a", "h", "", "http://h/a"},
		{"%2Fa", "h", "", "http://h/%2Fa"},
		{"*", "h", "", ""},
		{"/a", "", "", ""},
		{"ftp://h/", "", "", ""},
		{"/", "g/a", "", ""},
		{"/", "u@g", "", ""},
		{"http://[fe80::1%25en0]/", "", "", ""},
	} {
		actual, err := ParseRequest(&http.Request{URL: mustParseURL(t, c.address), Host: c.host}, c.scheme)
		if actual != MustParse(c.expected) || (err != nil) != (c.expected == "") {
			t.Errorf("%+v: got %q, %v", c, actual, err)
		}
	}
	for _, r := range []*http.Request{nil, {}} {
		if _, err := ParseRequest(r, "https"); !errors.Is(err, errNilRequest) {
			t.Errorf("ParseRequest(%v): got error %v", r, err)
		}
	}
}

func TestParseRequestAllocatesOnce(t *testing.T) {
	for _, target := range []string{"/", "/a%20b?c", "/a%2Fb?", "/?" + strings.Repeat("a", 1<<16)} {
		for _, prefix := range []string{"", "https://example.com:8443", "http://[::1]"} {
			serverRequest := httptest.NewRequest("GET", prefix+target, nil)
			clientRequest := &http.Request{URL: serverRequest.URL, Host: serverRequest.Host}
			for _, r := range []*http.Request{serverRequest, clientRequest} {
				assertAllocationCount(t, prefix+target, 1, func() { _, _ = ParseRequest(r, "HTTPS") })
			}
		}
	}
}
