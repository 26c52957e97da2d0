package uriref

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestReadRequestTarget(t *testing.T) {
	newEditedRequest := func(requestURI string, edit func(*url.URL)) *http.Request {
		r := httptest.NewRequest("OPTIONS", requestURI, nil)
		edit(r.URL)
		return r
	}
	newClientRequest := func(address, host string) *http.Request {
		r, _ := http.NewRequest("GET", address, nil)
		r.Host = host
		return r
	}
	setPath := func(setPath string) func(*url.URL) { return func(u *url.URL) { u.Path = setPath } }
	const host = "example.com"
	for name, c := range map[string]struct {
		r        *http.Request
		expected requestTarget
	}{
		"a client's path":     {newEditedRequest("/a?", setPath("/a")), requestTarget{"", host, "/a?", 0, sentByClient}},
		"a client's URL":      {newEditedRequest("http://%C3%A9?a", setPath("")), requestTarget{"http://%C3%A9", "%C3%A9", "?a", 0, sentByClient}},
		"a client's asterisk": {newEditedRequest("*", setPath("*")), requestTarget{"", host, "*", 0, sentByClient}},
		"a stripped prefix":   {newEditedRequest("/a/b%20c", setPath("/b c")), requestTarget{"", host, "/a/b%20c", 2, sentByClient}},
		"a stale RawPath":     {newEditedRequest("/a", func(u *url.URL) { u.RawPath = "/%62" }), requestTarget{"", host, "/a", 0, sentByClient}},

		"a program's URL":      {newClientRequest("http://é/a?", ""), requestTarget{"", "%C3%A9", "/a?", 0, builtByProgram}},
		"a program's own host": {newClientRequest("http://a", "b"), requestTarget{"", "b", "", 0, builtByProgram}},
		"a program's path":     {newClientRequest("a", "é"), requestTarget{"", "é", "/a", 1, builtByProgram}},
		"no scheme":            {newClientRequest("//a/b", ""), requestTarget{"", "", "/b", 0, builtByProgram}},

		"an edited path":        {newEditedRequest("/a", setPath("/b")), requestTarget{"", host, "/b", 0, editedByHandler}},
		"an edited escape":      {newEditedRequest("/%20", setPath("/<")), requestTarget{"", host, "/%3C", 0, editedByHandler}},
		"an edited first digit": {newEditedRequest("/%7C", setPath("/<")), requestTarget{"", host, "/%3C", 0, editedByHandler}},
		"an edited last digit":  {newEditedRequest("/%3E", setPath("/<")), requestTarget{"", host, "/%3C", 0, editedByHandler}},
		"a new escape":          {newEditedRequest("/a3C", setPath("/<")), requestTarget{"", host, "/%3C", 0, editedByHandler}},
		"an edited RawPath":     {newEditedRequest("/a/b:c", func(u *url.URL) { u.Path, u.RawPath = "/b:c", "/b%3Ac" }), requestTarget{"", host, "/b%3Ac", 0, editedByHandler}},
		"a removed RawPath":     {newEditedRequest("/(", func(u *url.URL) { u.RawPath = "" }), requestTarget{"", host, "/%28", 0, editedByHandler}},
		"a longer path":         {newEditedRequest("/a", setPath("/b/a")), requestTarget{"", host, "/b/a", 0, editedByHandler}},
		"an edited asterisk":    {newEditedRequest("*", setPath("/")), requestTarget{"", host, "/", 0, editedByHandler}},
		"a new asterisk":        {newEditedRequest("/a", setPath("*")), requestTarget{"", host, "*", 0, editedByHandler}},
		"an edited query":       {newEditedRequest("/?a", func(u *url.URL) { u.RawQuery = "b" }), requestTarget{"", host, "/?b", 0, editedByHandler}},
		"a removed ?":           {newEditedRequest("/?", func(u *url.URL) { u.ForceQuery = false }), requestTarget{"", host, "/", 0, editedByHandler}},
		"an added origin":       {newEditedRequest("/", func(u *url.URL) { u.Scheme, u.Host = "http", "b" }), requestTarget{"", host, "/", 0, editedByHandler}},
		"a removed origin":      {newEditedRequest("http://b/", func(u *url.URL) { u.Scheme, u.Host = "", "" }), requestTarget{"", "b", "/", 0, editedByHandler}},
		"a rootless target":     {&http.Request{RequestURI: "a", URL: &url.URL{Path: "*"}}, requestTarget{"", "", "*", 0, editedByHandler}},
	} {
		if actual := readRequestTarget(c.r); actual != c.expected {
			t.Errorf("%s: got %+v, expected %+v", name, actual, c.expected)
		}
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
		{"/%7e/../é\xff?é%#", "[::1]:80", "HTTPS", new("https://[::1]:80/%7e/../é%FF?é%25%23")},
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
		{"https://h/a%2fb|?", "Virtual.example", "http", "http://Virtual.example/a%2fb%7C?"},
		{"http://é", "", "", "http://%C3%A9"},
		{"a", "h", "", "http://h/a"},
		{"%2Fa", "h", "", "http://h/%2Fa"},
		{"*", "h", "", ""},
		{"/a", "", "", ""},
		{"ftp://h/", "", "", ""},
		{"http://h/", "g/a", "", ""},
		{"http://h/", "u@g", "", ""},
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

func TestOriginalTargetVerifiesSignedURL(t *testing.T) {
	computeSignature := func(host, target string) string {
		mac := hmac.New(sha256.New, []byte("test key"))
		fmt.Fprintln(mac, host, target)
		return fmt.Sprintf("%x", mac.Sum(nil))
	}
	normalize := Middleware(allowAll)
	server := startServer(t, normalize(Middleware(MiddlewareOptions{MergeSlashes: true})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, target := OriginalTarget(r)
		if signed, signature, _ := strings.Cut(target, "&sig="); signature != computeSignature(host, signed) {
			w.WriteHeader(http.StatusForbidden)
		}
		echoHandler(w, r)
	}))))
	signature := "&sig=" + computeSignature("H:80", "/%7ea//b?k=%2f")
	assertServed(t, server.sendGet("/%7ea//b?k=%2f"+signature, "H:80"), "/~a/b?k=%2F"+signature, "h")
	if actual := server.sendGet("/~a//b?k=%2f"+signature, "H:80"); actual.status != http.StatusForbidden {
		t.Errorf("an equivalent target gives status %d", actual.status)
	}
}

func TestOriginalTargetOfDerivedRequests(t *testing.T) {
	for _, host := range []string{"a.example", "A.example"} {
		for _, target := range []string{"/batch?sig=1", "/%62atch?sig=1"} {
			var served *http.Request
			outer := httptest.NewRequest("GET", target, nil)
			outer.Host = host
			Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { served = r })).ServeHTTP(nil, outer)

			subrequest := httptest.NewRequestWithContext(served.Context(), "GET", "/file", nil)
			subrequest.Host = served.Host
			retargeted, forwarded := served.Clone(served.Context()), served.Clone(served.Context())
			retargeted.RequestURI, forwarded.Host = "/file", "b.example"
			for name, c := range map[string]struct {
				request                   *http.Request
				expectedHost, expectedURI string
			}{
				"clone":                       {served.Clone(context.WithoutCancel(served.Context())), host, target},
				"subrequest":                  {subrequest, "a.example", "/file"},
				"clone with a new RequestURI": {retargeted, "a.example", "/file"},
				"clone with a new Host":       {forwarded, "b.example", target},
			} {
				if actualHost, actualURI := OriginalTarget(c.request); actualHost != c.expectedHost || actualURI != c.expectedURI {
					t.Errorf("%s of %q at %q: got %q at %q, expected %q at %q", name, target, host, actualURI, actualHost, c.expectedURI, c.expectedHost)
				}
			}
		}
	}
}
