package uriref

import (
	"errors"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

func TestURL(t *testing.T) {
	for text, expected := range map[string]string{
		"http://h/é%2Fb?é#é%2F": "http://h/%C3%A9%2Fb?%C3%A9#%C3%A9%2F",
		"HTTP://u:p%40@é:/?":    "http://u:p%40@%C3%A9:/?",
		"http://[::1]:8/#":      "http://[::1]:8/",
		"file:///a":             "file:///a",
		"file:/a":               "file:/a",
		"x:/.//a":               "x:/.//a",
		"mailto:a@h?s=%20":      "mailto:a@h?s=%20",
		"MAILTO:a@h":            "mailto:a@h",
		"urn:ex:a%2f":           "urn:ex:a%2f",
		"../a:b":                "../a:b",
		"*":                     "*",
	} {
		if u, err := MustParse(text).URL(); err != nil || u.String() != expected {
			t.Errorf("URL(%q) = %v, %v; expected %q", text, u, err, expected)
		}
	}
	if u, _ := MustParse("http://u:p%40@h:8/a%2Fb%20c").URL(); u.Path != "/a/b c" || u.Hostname() != "h" || u.User.Username() != "u" {
		t.Errorf("the fields are not decoded: %#v", u)
	}
}

func TestURLRejectsAuthorityThatDoesNotRoundTrip(t *testing.T) {
	for _, text := range []string{"x://?secret", "//secret%21"} {
		if u, err := MustParse(text).URL(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("URL(%q) = %v, %v", text, u, err)
		}
	}
}

func TestURLRejectsEmptyAuthorityWithoutScheme(t *testing.T) {
	for _, text := range []string{"///a", "////a", "/////../..", "//////.."} {
		if u, err := MustParse(text).URL(); err == nil {
			t.Errorf("URL(%q) = %#v", text, u)
		}
	}
}

func TestFromURL(t *testing.T) {
	parsed := func(s string) *url.URL { return mustParseURL(t, s) }
	for expected, u := range map[string]*url.URL{
		"http://h/a%2Fb%7Cc":          parsed("http://h/a%2Fb|c"),
		"/é%2Fb":                      parsed("/é%2Fb"),
		"?a%5B%5D=5%25#x%2Fy%7C%23":   parsed("?a[]=5%#x%2Fy|#"),
		"http://u:%40@[::1]:/?":       parsed("http://u:%40@[::1]:/?"),
		"file:///a":                   parsed("file:///a"),
		"file:/a":                     parsed("file:/a"),
		"mailto:a%20b@h":              parsed("mailto:a b@h"),
		"urn:ex:%C3%A9":               parsed("urn:ex:é"),
		"/%09a%0A%20?%09%20":          {Path: "/\ta\n ", RawQuery: "\t "},
		"/new":                        {Path: "/new", RawPath: "/st%61le"},
		"/50%25":                      {Path: "/50%"},
		"http://h/a":                  {Scheme: "http", Host: "h", Path: "a"},
		"/.//other.example":           {Path: "//other.example"},
		"./a:b":                       {Path: "a:b"},
		"http://h/%2f":                {Scheme: "http", Host: "ignored", Opaque: "//h/%2f"},
		"https://u@h:8/a%2fb%7C?q":    {Scheme: "https", User: url.User("u"), Host: "h:8", Opaque: "/a%2fb|", Path: "/ignored", RawQuery: "q"},
		"x:/a":                        {Scheme: "x", Opaque: "/a"},
		"x:a":                         {Scheme: "x", Host: "ignored", Opaque: "a"},
		"x:a:b":                       {Scheme: "x", Path: "a:b"},
		"https:/a":                    parsed("https:/a"),
		"http://h%40other%2F.example": {Scheme: "http", Host: "h@other/.example"},
	} {
		if actual, err := FromURL(u); actual.String() != expected || err != nil {
			t.Errorf("FromURL(%#v) = %q, %v; expected %q", u, actual, err, expected)
		}
	}
	for _, u := range []*url.URL{nil, parsed("http://[fe80::1%25en0]/"), parsed("http:///a"), {Host: "a:b:c"}, {Scheme: "a b"}, {Scheme: "x", Opaque: "//a b/"}, {Scheme: "https", Opaque: "/other.example"}, {Scheme: "https", Path: "/other.example"}} {
		if actual, err := FromURL(u); err == nil {
			t.Errorf("FromURL(%#v) = %q", u, actual)
		}
	}
}

// checkURL verifies URL and FromURL, and reports whether s completed a round trip.
func checkURL(t testing.TB, s string) bool {
	if u, err := url.Parse(s); err == nil {
		if r, err := FromURL(u); err == nil {
			assertEqualsParsed(t, r)
			if u.Opaque == "" && strings.TrimPrefix(decodeEscapes(r.Path()), disambiguationPrefix) != strings.TrimPrefix(u.Path, disambiguationPrefix) {
				t.Fatalf("FromURL converts the path of %q to %q", s, r.Path())
			}
		}
	}

	r, err := Parse(s)
	if err != nil {
		return false
	}
	u, err := r.URL()
	if err != nil {
		if r.Host() != "" && !strings.ContainsAny(r.Host(), "%ẞ") && r.HostKind() != HostIPvFuture {
			t.Fatalf("URL(%q): %v", s, err)
		}
		return false
	}
	if r.HasUserinfo() { // net/url may encode it differently
		name, password, hasPassword := strings.Cut(r.Userinfo(), ":")
		if actual, ok := u.User.Password(); u.User.Username() != slowDecode(name) || actual != slowDecode(password) || ok != hasPassword {
			t.Fatalf("URL(%q) has the userinfo %q", s, u.User)
		}
		r = MustParse(strings.Replace(s, "//"+r.Userinfo()+"@", "//"+u.User.String()+"@", 1))
	}
	if r.Fragment() == "" {
		r = r.WithoutFragment()
	}
	if printed, err := Parse(u.String()); err != nil || !printed.Equivalent(r) {
		t.Fatalf("URL(%q) serializes to %q, %v", s, u, err)
	}
	if back, err := FromURL(u); err != nil || !back.Equivalent(r) {
		t.Fatalf("%q round-trips through net/url to %q, %v", s, back, err)
	}
	return true
}

func TestURLRoundTrip(t *testing.T) {
	g, convertedCount, totalCount := newGenerator(13), 0, getIterationCount(30000)
	for range totalCount {
		if checkURL(t, g.generateReferenceText()) {
			convertedCount++
		}
	}
	if convertedCount < totalCount/2 {
		t.Errorf("only %d of %d references completed a round trip", convertedCount, totalCount)
	}
}

func TestNetURLUnescapedPathBytesMatchesNetURL(t *testing.T) {
	for b, actual := range netURLUnescapedPathBytes {
		u := url.URL{Path: string([]byte{'/', byte(b)})}
		if actual != (u.EscapedPath() == u.Path) {
			t.Errorf("isOwnEscape[%#x] = %v, but net/url writes %q", b, actual, u.EscapedPath())
		}
	}
}

func TestURLAcceptsAnyPassword(t *testing.T) {
	for encoded, expected := range map[string]string{"hi!there": "hi!there", "ab%2Bc%3D": "ab+c=", "a:b%FF": "a:b\xff", "": ""} {
		for _, host := range []string{"h", "%C3%A9", ""} {
			u, err := MustParse("x://ann:" + encoded + "@" + host + "/").URL()
			if err != nil {
				t.Fatalf("%q at %q: %v", encoded, host, err)
			}
			if actual, ok := u.User.Password(); actual != expected || !ok {
				t.Errorf("%q at %q gives the password %q", encoded, host, actual)
			}
		}
	}
}

func TestURLFieldsMatchNetURL(t *testing.T) {
	for _, text := range []string{"/a", "a", "*", "x:/a", "x:a", "x:///a", "//u@h:1/a%20b%2F?#%41", "http://h/%3C#a%20b"} {
		if actual, err := MustParse(text).URL(); !reflect.DeepEqual(actual, mustParseURL(t, text)) || err != nil {
			t.Errorf("URL(%q) = %#v, %v", text, actual, err)
		}
	}
}

func TestFromURLAllocatesOnlyItsResult(t *testing.T) {
	u := mustParseURL(t, "https://example.com/a/b?c=d#e")
	assertAllocationCount(t, u.String(), 1, func() { _, _ = FromURL(u) })
}

func TestURLRejectsHostThatNetHTTPDialsDifferently(t *testing.T) {
	for text, expected := range map[string]error{
		"http://[v1.example.test]/": errURLIPvFuture, "x://u@[V1.a]:1": errURLIPvFuture,
		"http://STRAẞE.test/": errURLCapitalSharpS, "http://stra%e1%ba%9ee.test/": errURLCapitalSharpS,
		"http://straße.test/ẞ": nil, "http://ẞ@h/": nil,
	} {
		if u, err := MustParse(text).URL(); !errors.Is(err, expected) || (u == nil) != (err != nil) {
			t.Errorf("URL(%q) = %v, %v; expected error %v", text, u, err, expected)
		}
	}
}

func TestURLConversionsReturnParseError(t *testing.T) {
	for call, err := range map[string]error{
		"URL, an IPvFuture": getError(MustParse("//[v1.a]").URL()),
		"URL, U+1E9E":       getError(MustParse("//ẞ").URL()),
		"URL, an escape":    getError(MustParse("//a%21b").URL()),
		"FromURL":           getError(FromURL(nil)),
		"LinkURL":           getError(LinkURL(nil, "x://[v1.a]/")),
	} {
		if e := asParseError(t, err); e.Offset != 0 || strings.Count(e.Error(), "uriref") != 1 {
			t.Errorf("%s: got %v at offset %d", call, e, e.Offset)
		}
	}
}

func TestURLAllocations(t *testing.T) {
	for text, expected := range map[string]int{"https://h/a?b#c": 1, "http://[::1]/": 1, "http://é/é": 1, "/a%20b": 2} {
		r := MustParse(text)
		assertAllocationCount(t, text, expected, func() { _, _ = r.URL() })
	}
}
