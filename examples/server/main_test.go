package main

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/uriref/uriref"
)

func TestWriteRequestFields(t *testing.T) {
	w := httptest.NewRecorder()
	uriref.Middleware(uriref.MiddlewareOptions{})(http.HandlerFunc(writeRequestFields)).ServeHTTP(w, httptest.NewRequest("GET", "/%70ub/<b>", nil))
	for _, expected := range []string{`original      "/%70ub/<b>"`, `RequestURI    "/pub/%3Cb%3E"`, `URL.Path      "/pub/<b>"`} {
		if !strings.Contains(w.Body.String(), expected) {
			t.Errorf("the body does not contain %s:\n%s", expected, w.Body)
		}
	}
	if h := w.Header(); !strings.HasPrefix(h.Get("Content-Type"), "text/plain") || h.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("a browser could render the response as HTML: %v", h)
	}
}

func TestRegisterOptionFlags(t *testing.T) {
	for _, c := range []struct {
		flag, target              string
		statusWithoutFlag, status int
	}{
		{"-redirect", "/%61", 200, 308},
		{"-merge-slashes", "//a", 307, 200},
		{"-remove-dot-segments", "/a/../b", 307, 200},
		{"-allow-empty-segments", "//a", 307, 200},
		{"-allow-encoded-slashes", "/a%2Fb", 400, 200},
		{"-allow-path-params", "/a;b/c", 400, 200},
		{"-scheme=https", "/", 200, 200},
	} {
		for args, expected := range map[string]int{"": c.statusWithoutFlag, c.flag: c.status} {
			flags := flag.NewFlagSet("", flag.ContinueOnError)
			opts := registerOptionFlags(flags)
			if err := flags.Parse(strings.Fields(args)); err != nil {
				t.Fatal(err)
			}
			r, w := httptest.NewRequest("GET", c.target, nil), httptest.NewRecorder()
			r.Host = "my_site.test:443"
			uriref.Middleware(*opts)(http.HandlerFunc(writeRequestFields)).ServeHTTP(w, r)
			if w.Code != expected || strings.Contains(w.Body.String(), `"my_site.test"`) != (args == "-scheme=https") {
				t.Errorf("%q with %q: status %d, expected %d\n%s", c.target, args, w.Code, expected, w.Body)
			}
		}
	}
}
