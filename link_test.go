package uriref

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var specialSchemes = []string{"http", "https", "ws", "wss", "ftp"}

type linkCase struct {
	Base, Href string
	Out        *string
}

func TestResolveLinkCases(t *testing.T) {
	const base = "https://example.com/a/b?q"
	for _, c := range append(readCases[linkCase](t, "link.jsonl"), []linkCase{
		{base, "/\xe9?\xff#\xc3", new("https://example.com/%E9?%FF#%C3")},
		{base, "//\xe9/", nil},
		{base, "//[::FFFF:c000:201]:443", new("https://[::ffff:192.0.2.1]/")},
		{base, "//[v1.a]/", nil},
		{base, "//h:a/", nil},
		{base, "//xn--a/", new("https://xn--a/")},
		{base, "//é..com/", nil},
		{base, "//a;b=:c:@h", new("https://a%3Bb%3D:c%3A@h/")},
		{base, "\ufeffb", new("https://example.com/a/%EF%BB%BFb")},
		{base, "ja\tvascript:a/../b c", new("javascript:a/../b%20c")},
		{base, "x:/a/../b", new("x:/a/../b")},
		{"", "\ufeffHTTP:\\\\h", new("http://h/")},
		{"", "\x7fhttp://h", new("http://h/")},
		{"", "http://h/a\x7f", new("http://h/a%7F")},
		{"http:h", "a", new("http://h/a")},
		{"http://é/%2e/é?'#é", "", new("http://xn--9ca/%C3%A9?%27")},
		{"http://h:99999/", "a", nil},
		{"http://h:99999/", "//g", new("http://g/")},
		{"http://h/?'", "#f g", new("http://h/?%27#f%20g")},
		{base, "https://h?q#f", new("https://h/?q#f")},
		{base, " JavaScript:a b", new("javascript:a%20b")},
		{"FILE:///a/b", "c", new("file:///a/c")},
		{"file:///a/b", "//h/c/../d", new("file://h/d")},
		{"About:blank", "#a b", new("about:blank#a%20b")},
		{"about:blank", "", nil},
		{"about:blank", "?q", nil},
		{"data:,a", "//h/", nil},
		{"about:blank", "mailto:a@b", new("mailto:a@b")},
	}...) {
		actual, err := MustParse(c.Base).ResolveLink(c.Href)
		assertResult(t, fmt.Sprintf("%q on %q", c.Href, c.Base), actual.String(), err, c.Out)
		checkLink(t, c.Base, c.Href)
	}
}

// checkLink verifies that a result is valid and resolves to itself, that the fast path matches
// the slow path, and that LinkURL matches ResolveLink.
func checkLink(t testing.TB, baseText, href string) {
	checkLinkURL(t, baseText, href)
	base, err := Parse(baseText)
	if err != nil {
		return
	}
	actual, err := base.ResolveLink(href)
	if slow, slowErr := base.resolveLinkSlow(href); slow != actual || fmt.Sprint(err) != fmt.Sprint(slowErr) {
		t.Fatalf("%q on %q gives %q, %v; the slow path gives %q, %v", href, base, actual, err, slow, slowErr)
	}
	if err != nil {
		if e := asParseError(t, err); e.Component == 0 || e.Offset > len(href) || !actual.IsZero() || strings.ContainsFunc(err.Error(), isUnprintable) {
			t.Fatalf("%q on %q gives %q, %q", href, base, actual, err)
		}
		return
	}
	if actual.Scheme() != strings.ToLower(actual.Scheme()) {
		t.Fatalf("%q on %q gives %q", href, base, actual)
	}
	assertEqualsParsed(t, actual)
	for _, otherBase := range []Reference{base, actual, {}} {
		if again, err := otherBase.ResolveLink(actual.String()); again != actual || err != nil {
			t.Fatalf("%q on %q gives %q, and then %q, %v", href, base, actual, again, err)
		}
	}
	if slices.Contains(specialSchemes, strings.ToLower(actual.Scheme())) &&
		(!slowIsASCII(actual.String()) || actual.Host() == "" || !isAbsolutePath(actual.Path()) || slowRemoveDots(actual.Path()) != actual.Path()) {
		t.Fatalf("%q on %q gives %q", href, base, actual)
	}
}

func (g generator) generateBase() string {
	if g.isOneIn(3) {
		return g.generateReference().String()
	}
	return g.pickOne("https://h", "https://h", "ftp://h:21", "HTTP://É:80") + g.pickOne("", "/a/b", "/"+g.generatePath()) + g.joinRandom(1, "?q", "?'", "?é", "?[|%")
}

func (g generator) generateHref() string {
	switch g.IntN(4) {
	case 0:
		return g.generateInvalidLink()
	case 1:
		return g.generatePath() + g.joinRandom(1, "?"+g.generateText(3)) + g.joinRandom(1, "#"+g.generateText(2))
	}
	return g.pickOne("", "http:", "https:", "ftp:") + g.pickOne("//", "//", "//", "", `\`, `/\/`) +
		g.pickOne(g.generateHost(), "h", g.joinRandom(4, "0x", "1", "09", "256", ".", "f")) + g.joinRandom(1, ":", ":0", ":21", ":80", ":080", ":65536") + g.pickOne("", "/"+g.generatePath(), "/"+g.generatePath()) + g.joinRandom(1, "?"+g.generateText(3))
}

func TestResolveLinkProperties(t *testing.T) {
	g := newGenerator(22)
	for range getIterationCount(40000) {
		checkLink(t, g.generateBase(), g.pickOne("", "", "", " ", "\n")+g.generateHref()+g.pickOne("", "", "", " ", "\x00"))
	}
}

func TestResolveLinkAllocations(t *testing.T) {
	base := MustParse("https://example.com:8443/a/b%2f/c?q#f")
	for href, expected := range map[string]int{
		"https://example.com/a%2fb?q=%7e#f": 0, "http://192.0.2.1:8080/": 0, "ftp://u:p@[::1]/a%2Eb": 0, "mailto:a@b": 0,
		"d": 1, "../d?x#y": 1, "/d": 1, "//h/d": 1, "#f": 1, "?q": 1, "d%2Ee": 1, "https://h/é": 1, "../é?é#é": 1, "https://h": 1, "a b": 1, " a/../b\n": 1, "HTTP://H:80/a/../b": 1,
	} {
		assertAllocationCount(t, href, expected, func() { _, _ = base.ResolveLink(href) })
	}
}

func TestResolveLinkGrowsBufferOnce(t *testing.T) {
	href := "http://h/" + strings.Repeat("|", 1<<20)
	if allocatedBytes := measureAllocatedBytes(func() { _, _ = Reference{}.ResolveLink(href) }); allocatedBytes > 8*len(href) && !raceEnabled {
		t.Errorf("%d bytes for a link of %d", allocatedBytes, len(href))
	}
}

func TestLinkURLCases(t *testing.T) {
	type fetchCase struct {
		Base, Out *string
		Href      string
	}
	for _, c := range readCases[fetchCase](t, "fetch.jsonl") {
		var base *url.URL
		if c.Base != nil {
			base = mustParseURL(t, *c.Base)
			checkLink(t, *c.Base, c.Href)
		}
		var actual string
		u, err := LinkURL(base, c.Href)
		if err == nil {
			actual = u.RequestURI()
		}
		assertResult(t, fmt.Sprintf("LinkURL(%q, %q)", base, c.Href), actual, err, c.Out)
	}
}

func TestLinkURLBases(t *testing.T) {
	zoned := mustParseURL(t, "http://[fe80::1%25en0]/a")
	for _, c := range []struct {
		base           *url.URL
		href, expected string // or "" for an error that names the base
	}{
		{mustParseURL(t, "HTTP://u:p@É:80/a%2Fb|[/c/../d?'é^"), "#f", "http://u:p@xn--9ca/a%2Fb%7C[/d?%27%C3%A9^#f"},
		{mustParseURL(t, "http://h/a?"), "", "http://h/a?"},
		{mustParseURL(t, "http:h"), "a[", "http://h/a["},
		{mustParseURL(t, "http:[::1]/a"), "b", "http://[::1]/b"},
		{mustParseURL(t, "http:/[::1]:81"), "b", "http://[::1]:81/b"},
		{mustParseURL(t, "http:u[@h/a"), "b", "http://u%5B@h/b"},
		{mustParseURL(t, "file:///a/b"), "c|", "file:///a/c%7C"},
		{&url.URL{Scheme: "http", Host: "h", Opaque: "/a[%2f/b"}, "c", "http://h/a[%2f/c"},
		{&url.URL{Scheme: "http", Host: "h", Path: `a\?#`, RawPath: `a\?#`, RawQuery: "b#c\t "}, "", "http://h/a%5C%3F%23?b%23c%09%20"},
		{&url.URL{Scheme: "http", Host: "h", Opaque: "/a/b", Path: "/ignored/"}, "c", "http://h/a/c"},
		{&url.URL{Scheme: "http", Host: "h", Path: "a/b"}, "c", "http://h/a/c"},
		{&url.URL{Scheme: "http", Host: "h", Path: "/a?", RawPath: "/a?"}, "", "http://h/a%3F"},
		{&url.URL{Scheme: "http", Host: "h", Path: "/", RawQuery: "a#b"}, "", "http://h/?a%23b"},
		{mustParseURL(t, "http://u@h/"), "a", "http://u@h/a"},
		{&url.URL{Scheme: "http", Host: "h", Path: "/", RawQuery: "a", ForceQuery: true}, "#f", "http://h/?a#f"},
		{nil, "\ufeffhttp://h?[", "http://h/?["},
		{nil, "MailTo:a@b", "mailto:a@b"},
		{zoned, "//h/a", "http://h/a"},
		{zoned, "mailto:a@b", "mailto:a@b"},
		{zoned, "mailto:a b", "mailto:a%20b"},

		{nil, "a", ""},
		{zoned, "b", ""},
		{mustParseURL(t, "http:u@[v1.a]"), "b", ""},
		{mustParseURL(t, "x://[fe80::1%25en0]/a"), "b", ""},
		{mustParseURL(t, "about:blank"), "b", ""},
		{&url.URL{Scheme: "https", Path: "/other.example"}, "/a", ""},
		{&url.URL{Scheme: "https", Host: "h@other.example"}, "/a", ""},
		{&url.URL{Scheme: "https", Host: "h/?"}, "/a", ""},
		{&url.URL{Scheme: "https", Host: "%61"}, "/a", ""},
		{&url.URL{Scheme: "https", Opaque: "//a b/"}, "/a", ""},
	} {
		actual, err := LinkURL(c.base, c.href)
		if slow, _ := resolveLinkURLSlow(cmp.Or(c.base, &url.URL{}), c.href); !reflect.DeepEqual(actual, slow) {
			t.Errorf("%q on %#v gives %#v; the slow path gives %#v", c.href, c.base, actual, slow)
		}
		switch {
		case c.expected == "" && (actual != nil || asParseError(t, err).Offset != 0 || !strings.Contains(err.Error(), "base:")),
			c.expected != "" && (err != nil || actual.String() != c.expected):
			t.Errorf("%q on %#v gives %v, %v; expected %q", c.href, c.base, actual, err, c.expected)
		}
	}
}

func TestLinkURLSendsBrowserRequestTarget(t *testing.T) {
	server := startServer(t, echoHandler)
	base := mustParseURL(t, server.URL+"/a[1]/b?f[]=1")
	for href, expected := range map[string]string{
		"?f[]=a|b&c=5%":   "/a[1]/b?f[]=a|b&c=5%",
		"#top":            "/a[1]/b?f[]=1",
		"c%2f(^`{é})?":    "/a[1]/c%2f(%5E%60%7B%C3%A9%7D)?",
		"/?^`{}\\'\"<> !": "/?^`{}\\%27%22%3C%3E%20!",
		"/.//%7e/100%|":   "//%7e/100%25%7C",
	} {
		u, err := LinkURL(base, href)
		if err != nil {
			t.Fatal(err)
		}
		request, err := http.NewRequest("GET", u.String(), nil)
		if err != nil {
			t.Fatal(err)
		}
		response, err := server.Client().Do(request)
		if actual := readResponse(t, response, err); string(actual.RequestURI) != expected || u.RequestURI() != expected {
			t.Errorf("%q has the RequestURI %q, and arrives as %q; expected %q", href, u.RequestURI(), actual.RequestURI, expected)
		}
	}
}

// checkLinkURL verifies that the fast path of LinkURL matches the slow path, and that the
// result is that of FromURL, ResolveLink and URL except for the bytes that LinkURL does not
// encode.
func checkLinkURL(t testing.TB, baseText, href string) {
	base, err := url.Parse(baseText)
	if err != nil {
		return
	}
	actual, err := LinkURL(base, href)
	if slow, slowErr := resolveLinkURLSlow(base, href); !reflect.DeepEqual(actual, slow) || fmt.Sprint(err) != fmt.Sprint(slowErr) {
		t.Fatalf("%q on %q gives %#v, %v; the slow path gives %#v, %v", href, base, actual, err, slow, slowErr)
	}
	baseReference, baseErr := FromURL(base)
	if baseErr != nil {
		return
	}
	// A browser parses the path of "http:/[::1]" as a host, but only if the brackets are not
	// encoded.
	firstSegment := cutBeforeByte(strings.TrimLeft(base.Opaque+base.Path, "/"), '/')
	if slices.Contains(specialSchemes, base.Scheme) && base.Host == "" && strings.Contains(firstSegment, "[") {
		return
	}
	var expected *url.URL
	target, expectedErr := baseReference.ResolveLink(href)
	if expectedErr == nil {
		expected, expectedErr = target.URL()
	}
	if fmt.Sprint(err) != fmt.Sprint(expectedErr) || err != nil && actual != nil {
		t.Fatalf("%q on %q gives %v, %v; expected the error %v", href, base, actual, err, expectedErr)
	}
	if err != nil {
		return
	}
	encoded := *actual
	encoded.RawQuery = queryScanTable.escapeInvalidBytes(actual.RawQuery, asciiOnly)
	setEscapedPath(&encoded, pathScanTable.escapeInvalidBytes(actual.EscapedPath(), asciiOnly))
	if !reflect.DeepEqual(&encoded, expected) {
		t.Fatalf("%q on %q gives %#v, expected %#v", href, base, actual, expected)
	}
}

func TestLinkURLAllocations(t *testing.T) {
	base := mustParseURL(t, "https://example.com/a/b?q")
	for href, expected := range map[string]int{"https://other.example/a?b#c": 1, "/c": 1, "#f": 1, "?r": 1, "//h": 1, "/é": 1, "../c": 2, "mailto:a@b": 1} {
		assertAllocationCount(t, href, expected, func() { _, _ = LinkURL(base, href) })
	}
}

func TestLinkURLReportsInvalidBaseComponent(t *testing.T) {
	for _, scheme := range []string{"http", "x"} {
		_, err := LinkURL(mustParseURL(t, scheme+"://[fe80::1%25en0]/a"), "b")
		if e := asParseError(t, err); e.Component != ComponentHost {
			t.Errorf("under %s: %v", scheme, err)
		}
	}
}
