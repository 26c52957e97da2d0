package uriref

import (
	"strconv"
	"strings"
	"testing"
)

func isTrackingParam(name string) bool { return strings.HasPrefix(name, "utm") }

const ruleCombinationCount = 1 << 15

// decodeRuleBits returns one of the combinations of rules.
func decodeRuleBits(bits uint16) SimplifyRules {
	isSet := func(bit int) bool { return bits>>bit&1 != 0 }
	rules := SimplifyRules{isSet(0), isSet(1), isSet(2), isSet(3), isSet(4), isSet(5), isSet(6), isSet(7), nil, nil, nil, isSet(10), isSet(11), isSet(12), isSet(14)}
	if isSet(8) {
		rules.IndexFiles = []string{"index.html", "b", "", "..", "é"}
	}
	if isSet(9) {
		rules.DropParam = isTrackingParam
	}
	if isSet(13) {
		rules.DropPathParam = func(name string) bool { return name != "b" }
	}
	return rules
}

func isSessionID(name string) bool { return name == "jsessionid" }

func TestSimplifyRules(t *testing.T) {
	index := []string{"index.html", "début.htm", "my%20page"}
	many := "0"
	for i := 1; i < 50; i++ {
		many += "&" + strconv.Itoa(i)
	}
	for _, c := range []struct {
		rules SimplifyRules
		cases map[string]string // an empty value means no change
	}{
		{SimplifyRules{}, map[string]string{"HTTP://u@WWW.h.com.:80//é/?b&a#f": "http://u@www.h.com.//%C3%A9/?b&a#f"}},
		{SimplifyRules{DropUserinfo: true}, map[string]string{"http://ann:pw@h/": "http://h/", "x://u@//a": "x:////a", "mailto:a@h": ""}},
		{SimplifyRules{DropFragment: true}, map[string]string{"http://h/a#top": "http://h/a", "urn:ex:a#": "urn:ex:a"}},
		{SimplifyRules{DropEmptyQuery: true}, map[string]string{"http://h/a?": "http://h/a", "/?#f": "/#f", "/?&": "", "data:,a?": ""}},
		{SimplifyRules{SortQuery: true}, map[string]string{
			"http://h/?b=1&a=2&a=1": "http://h/?a=2&a=1&b=1", "/?b=%26+&a-b&a=;": "/?a=;&a-b&b=%26+", "/?b&&a": "/?&a&b",
			"?" + strings.Repeat("b=1&a&b=0&", 20) + "c": "?" + strings.Repeat("a&", 20) + strings.Repeat("b=1&b=0&", 20) + "c",
			"mailto:h?b&a": "", "urn:ex:a?=b&a": "",
		}},
		{SimplifyRules{TrimWWW: true}, map[string]string{
			"http://www.example.com/": "http://example.com/", "//WWW.www.a.b": "//a.b", "//www.www.com": "//www.com",
			"//www.com": "", "//www.com.": "", "//www.1.2.3.4": "", "//www2.a.b": "", "//www..a.b": "",
		}},
		{SimplifyRules{TrimRootDot: true}, map[string]string{
			"http://example.com./": "http://example.com/", "//1.2.3.4.": "", "http://./": "", "//a..": "", "//[v1.a.]": "",
		}},
		{SimplifyRules{MergeSlashes: true}, map[string]string{
			"http://h//a///b": "http://h/a/b", "x:/.//a": "x:/a", "/a/%2F/b?//": "", "data:,a//b": "", "urn:ex:a//b": "",
		}},
		{SimplifyRules{TrimTrailingSlash: true}, map[string]string{
			"http://h/a/": "http://h/a", "/a//?q": "/a?q", "http://h//": "http://h/", "http://h/": "", "x:a/": "", "/.//a/": "/.//a", "s3://b/.//a/": "s3://b/.//a",
		}},
		{SimplifyRules{IndexFiles: index}, map[string]string{
			"http://h/a/index.html": "http://h/a/", "/début.htm?q": "/?q", "/my%20page": "/", "index.html": "./",
			"/Index.html": "", "/my-index.html": "", "/index.html/a": "", "x:index.html": "",
		}},
		{SimplifyRules{IndexFiles: index, TrimTrailingSlash: true}, map[string]string{"/a/index.html/index.html/": "/a"}},
		{SimplifyRules{IndexFiles: []string{".."}}, map[string]string{"../..": ""}},
		{SimplifyRules{DropParam: isTrackingParam}, map[string]string{
			"http://h/?utm_source=x&id=1": "http://h/?id=1", "/?%75tm=1&utm#f": "/#f", "/?a=utm": "", "/?": "", "mailto:h?utm": "",
		}},
		{SimplifyRules{DropPathParam: isSessionID}, map[string]string{
			"http://h/a;jsessionid=1/b;v;%6Asessionid?c;jsessionid": "http://h/a/b;v?c;jsessionid", "/a/..;jsessionid=1/b": "/b",
			"/;jsessionid/a": "/.//a", ";jsessionid/a": ".//a", ";jsessionid": "./", "a;jsessionid/b": "a/b", "s3://b/a/..;jsessionid": "s3://b/a/..",
			"/jsessionid=1": "", "/a%3Bjsessionid": "", "data:a;jsessionid": "",
		}},
		{SimplifyRules{DropRepeatedParams: true}, map[string]string{
			"/?a=1&&a=2&%61=1&a": "/?a=1&a=2&a", "/?&&": "/", "/?": "", "mailto:h?a&a": "", "?" + many + "&" + many: "?" + many,
		}},
		{SimplifyRules{PlusAsSpace: true, DropRepeatedParams: true}, map[string]string{"/a+b?c+d&c%20d#e+f": "/a+b?c%20d#e+f", "mailto:h?a+b": ""}},
		{SimplifyRules{DecodeSubDelims: true}, map[string]string{
			"/%21%24%26%27%28%29%2a%2B%2C%3D%3A%40": "/!$&'()*+,=:@", "a%3Ab%28/%3A": "a%3Ab(/:", "%3A": "", "x:/%3A": "x:/:",
			"/%3B%2F%3F%23%5B%20%2528%C3%A9": "", "//u%28@h%28/?%28#%28": "", "mailto:a%40b": "", "urn:ex:%28": "",
		}},
		{SimplifyRules{DecodeSubDelims: true, DropPathParam: isSessionID, IndexFiles: []string{"a%28%3A", "b)"}}, map[string]string{
			"/a;jsessionid%3D1": "/a", "/a(:": "/", "/a%28%3A": "/", "/b%29": "/", "/a%3Bjsessionid": "",
		}},
		{SimplifyRules{PreferHTTPS: true}, map[string]string{
			"HTTP://h:80": "https://h/", "ws://h:0443/": "wss://h/", "http://h:8080/": "https://h:8080/", "https://h:80/": "", "ftp://h/": "",
		}},
	} {
		for in, expected := range c.cases {
			if actual := MustParse(in).Simplify(c.rules); actual != MustParse(expected+includeIf(expected == "", in)) {
				t.Errorf("%q under %+v = %q, expected %q", in, c.rules, actual, expected)
			}
		}
	}
}

func checkSimplify(t testing.TB, s string, bits uint16) {
	r, err := Parse(s)
	if err != nil {
		return
	}
	rules, canonical := decodeRuleBits(bits), r.Canonical()
	actual := r.Simplify(rules)
	assertEqualsParsed(t, actual)
	if again := actual.Simplify(rules); again != actual || actual.Canonical() != actual {
		t.Fatalf("%q under %+v gives %q, and then %q", s, rules, actual, again)
	}
	scheme, port := canonical.Scheme(), canonical.Port()
	if rules.PreferHTTPS && (scheme == "http" || scheme == "ws") {
		scheme, port = scheme+"s", includeIf(strings.TrimLeft(port, "0") != "443", port)
	}
	if actual.Scheme() != scheme || actual.HostKind() != canonical.HostKind() || actual.Port() != port ||
		!strings.Contains(canonical.Host(), actual.Host()) || isAbsolutePath(actual.Path()) != isAbsolutePath(canonical.Path()) {
		t.Fatalf("%q under %+v gives %q, which has another structure", s, rules, actual)
	}
}

func TestSimplifyUnderEveryCombination(t *testing.T) {
	g := newGenerator(21)
	for i := range getIterationCount(2 * ruleCombinationCount) {
		// An odd multiplier permutes the combinations, so that a shortened run also enables every rule.
		bits := uint16(i * 12345 % ruleCombinationCount)
		checkSimplify(t, g.generateReferenceText(), bits)
		params := g.joinRandom(6, "/", "/", ";a", ";b", ".", "..", "b", ":", "%3A", "%3D") + g.joinRandom(1, "?") + g.joinRandom(4, "&", "a", "+", "%20", "utm")
		checkSimplify(t, g.pickOne("", "x:", "x:/", "http://h/", "s3://b/", "s3:/")+params, bits)
	}
}

func TestSimplifyDoesNotAllocateForUnchangedReference(t *testing.T) {
	r := MustParse("https://example.com/a?" + strings.Repeat("a=1&", 100))
	assertAllocationCount(t, "Simplify", 0, func() { r.Simplify(SimplifyRules{TrimWWW: true, PlusAsSpace: true, DecodeSubDelims: true}) })
	MustParse("/a?").Simplify(SimplifyRules{DropParam: func(name string) bool {
		t.Errorf("DropParam was called with %q for an empty query", name)
		return false
	}})
}

func TestSimplifyDoesNotStoreDuplicateParams(t *testing.T) {
	r := MustParse("http://h/?" + strings.Repeat("b&a&", 10_000))
	rules := SimplifyRules{DropRepeatedParams: true}
	if actual, expected := r.Simplify(rules).String(), "http://h/?b&a"; actual != expected {
		t.Errorf("Simplify = %q, expected %q", actual, expected)
	}
	// The allocations are the work buffer, the query and the result.
	assertAllocationCount(t, "Simplify", 3, func() { r.Simplify(rules) })
}
