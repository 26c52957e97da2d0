package uriref

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"
)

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
			clientRequest, _ := http.NewRequestWithContext(served.Context(), "GET", "https://ann:pw@c.example?q|#f", nil)
			clientRequest.Host = ""
			retargeted, forwarded := served.Clone(served.Context()), served.Clone(served.Context())
			retargeted.RequestURI, forwarded.Host = "/file", "b.example"
			for name, c := range map[string]struct {
				request                   *http.Request
				expectedHost, expectedURI string
			}{
				"clone":                         {served.Clone(context.WithoutCancel(served.Context())), host, target},
				"subrequest":                    {subrequest, "a.example", "/file"},
				"subrequest with no RequestURI": {clientRequest, "c.example", "/?q|"},
				"request with no URL":           {&http.Request{Host: "c.example"}, "c.example", ""},
				"clone with a new RequestURI":   {retargeted, "a.example", "/file"},
				"clone with a new Host":         {forwarded, "b.example", target},
			} {
				if actualHost, actualURI := OriginalTarget(c.request); actualHost != c.expectedHost || actualURI != c.expectedURI {
					t.Errorf("%s of %q at %q: got %q at %q, expected %q at %q", name, target, host, actualURI, actualHost, c.expectedURI, c.expectedHost)
				}
			}
		}
	}
}

// copiedRequests lists the conditions under which the middleware copies a request.
var copiedRequests = []struct{ target, upgrade string }{{"/users/%37", "other"}, {"/users/7", "h2c"}, {"/users/%37", "h2c"}}

func newUploadRequest(target, upgrade string) *http.Request {
	const body = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\ncontent\r\n--b--\r\n"
	r := httptest.NewRequest("POST", target, strings.NewReader(body))
	r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	r.Header.Set("Upgrade", upgrade)
	return r
}

func TestMiddlewareRemovesMultipartFilesOfCopy(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	for _, c := range copiedRequests {
		for _, shouldPanic := range []bool{false, true} {
			var during []os.DirEntry
			func() {
				defer func() { _ = recover() }()
				Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
					_ = r.ParseMultipartForm(0)
					if during, _ = os.ReadDir(temp); shouldPanic {
						panic(http.ErrAbortHandler)
					}
				})).ServeHTTP(nil, newUploadRequest(c.target, c.upgrade))
			}()
			if after, _ := os.ReadDir(temp); len(during) != 1 || len(after) != 0 {
				t.Errorf("%v: %d files during the request, and %d after it", c, len(during), len(after))
			}
		}
	}
}

func TestMiddlewarePreservesMultipartFilesOfCaller(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	r := newUploadRequest("/%61", "h2c")
	if err := r.ParseMultipartForm(0); err != nil {
		t.Fatal(err)
	}
	newMiddlewareHandler(MiddlewareOptions{}).ServeHTTP(httptest.NewRecorder(), r)
	Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { r.MultipartForm = nil })).ServeHTTP(nil, r)
	if files, _ := os.ReadDir(temp); len(files) != 1 {
		t.Errorf("%d files are left, expected 1", len(files))
	}
}

func TestMiddlewareSharesOnlyDeclaredTrailers(t *testing.T) {
	handler := Middleware(MiddlewareOptions{})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(w, r.Body)
		_, _ = io.WriteString(w, r.Trailer.Get("Sum"))
	}))
	server := startServer(t, handler)
	for _, c := range copiedRequests {
		actual := server.sendRequest("POST " + c.target + " HTTP/1.1\r\nHost: h\r\nUpgrade: " + c.upgrade +
			"\r\nTransfer-Encoding: chunked\r\nTrailer: Sum\r\n\r\n1\r\nx\r\n0\r\nSum: 7\r\n\r\n")
		if actual.body != "x7" {
			t.Errorf("%v: the handler read %q", c, actual.body)
		}

		// net/http would write to a new map while another goroutine clones the request.
		r := newUploadRequest(c.target, c.upgrade)
		r.TransferEncoding = []string{"chunked"}
		if handler.ServeHTTP(httptest.NewRecorder(), r); r.Trailer != nil {
			t.Errorf("%v: the caller's request was given a map of trailers", c)
		}
	}
}

func TestMiddlewarePropagatesPattern(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("POST /users/{id}", echoHandler)
	for _, c := range copiedRequests {
		r := newUploadRequest(c.target, c.upgrade)
		if Middleware(MiddlewareOptions{})(mux).ServeHTTP(httptest.NewRecorder(), r); r.Pattern != "POST /users/{id}" || r.RequestURI != c.target {
			t.Errorf("%v: the caller has the pattern %q and the target %q", c, r.Pattern, r.RequestURI)
		}
	}
}

func TestMiddlewareRewritesHostInHeaders(t *testing.T) {
	original := []string{"http://Site.:80/a?b", "WS://Site.:80", "https://Site.:80", "x://Site.:80", "http://Site.:8080/", "http://other/Site.:80", "http://Site.:80@other/", "/Site.:80", "null"}
	expected := append([]string{"http://site/a?b", "WS://site", "https://site:80", "x://site:80"}, original[4:]...)
	for _, name := range []string{"Origin", "Referer", "Destination"} {
		r := httptest.NewRequest("MOVE", "/", nil)
		r.Host, r.Header[name], r.Header["Link"] = "Site.:80", slices.Clone(original), original
		var received http.Header
		Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received = r.Header })).ServeHTTP(nil, r)
		if !slices.Equal(received[name], expected) || !slices.Equal(received["Link"], original) || len(received) != 2 || !slices.Equal(r.Header[name], original) {
			t.Errorf("the handler received %q, and the caller's request has %q", received, r.Header)
		}
	}

	// A header with no authority does not match an empty Host.
	r, _ := http.NewRequest("GET", "http://h/", nil)
	r.Host, r.Header["Origin"] = "", []string{"null"}
	var received string
	Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received = r.Header.Get("Origin") })).ServeHTTP(nil, r)
	if received != "null" {
		t.Errorf("the handler received the Origin %q", received)
	}
}

func TestMiddlewareWithCrossOriginProtection(t *testing.T) {
	handler := Middleware(MiddlewareOptions{})(http.NewCrossOriginProtection().Handler(echoHandler))
	for origin, expected := range map[string]int{"http://site.test.": 200, "http://other.test.": 403, "null": 403} {
		r, w := httptest.NewRequest("POST", "/form", nil), httptest.NewRecorder()
		r.Host = "site.test."
		r.Header.Set("Origin", origin)
		if handler.ServeHTTP(w, r); w.Code != expected || r.Header.Get("Origin") != origin {
			t.Errorf("Origin %q: status %d, and the caller's request has %q", origin, w.Code, r.Header.Get("Origin"))
		}
	}
}

func TestMiddlewarePreservesContext(t *testing.T) {
	type key struct{}
	parent, cancel := context.WithCancel(context.WithValue(t.Context(), key{}, "value"))
	r := httptest.NewRequestWithContext(parent, "GET", "/%61", nil)
	r.Header.Set("Cookie", "secret")
	var received context.Context
	Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { received = r.Context() })).ServeHTTP(nil, r)
	if cancel(); received.Value(key{}) != "value" || received.Err() == nil || strings.Contains(fmt.Sprint(received), "secret") {
		t.Errorf("the context is %v, with the error %v", received, received.Err())
	}
}

func TestMiddlewareContextDoesNotRetainRequest(t *testing.T) {
	for _, c := range copiedRequests {
		var retainedContext context.Context
		var servedRequest weak.Pointer[http.Request]
		Middleware(MiddlewareOptions{})(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			retainedContext, servedRequest = context.WithoutCancel(r.Context()), weak.Make(r)
		})).ServeHTTP(nil, newUploadRequest(c.target, c.upgrade))
		if runtime.GC(); servedRequest.Value() != nil {
			t.Errorf("%v: the request is reachable from its context", c)
		}
		runtime.KeepAlive(retainedContext)
	}
}
