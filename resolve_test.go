package uriref

import (
	"errors"
	"regexp"
	"strings"
	"testing"
)

type resolveCase struct {
	Base, Ref string
	Out       *string
}

func assertResolved(t *testing.T, base, ref, expected string) {
	t.Helper()
	if actual, err := MustParse(base).Resolve(MustParse(ref)); actual != MustParse(expected) || err != nil {
		t.Errorf("%q against %q = %q, %v; expected %q", ref, base, actual, err, expected)
	}
	checkResolve(t, base, ref)
}

func TestResolveCases(t *testing.T) {
	for _, c := range readCases[resolveCase](t, "resolve.jsonl") {
		if c.Out != nil {
			assertResolved(t, c.Base, c.Ref, *c.Out)
		} else if actual, err := MustParse(c.Base).Resolve(MustParse(c.Ref)); err == nil {
			t.Errorf("%q against %q = %q, expected an error", c.Ref, c.Base, actual)
		}
	}
}

// These are the examples of RFC 3986 §5.4.
func TestResolveRFCExamples(t *testing.T) {
	for ref, expected := range map[string]string{
		"g:h": "g:h", "g": "http://a/b/c/g", "./g": "http://a/b/c/g", "g/": "http://a/b/c/g/",
		"/g": "http://a/g", "//g": "http://g", "?y": "http://a/b/c/d;p?y", "g?y": "http://a/b/c/g?y",
		"#s": "http://a/b/c/d;p?q#s", "g#s": "http://a/b/c/g#s", "g?y#s": "http://a/b/c/g?y#s",
		";x": "http://a/b/c/;x", "g;x": "http://a/b/c/g;x", "g;x?y#s": "http://a/b/c/g;x?y#s",
		"": "http://a/b/c/d;p?q", ".": "http://a/b/c/", "./": "http://a/b/c/", "..": "http://a/b/",
		"../": "http://a/b/", "../g": "http://a/b/g", "../..": "http://a/", "../../": "http://a/", "../../g": "http://a/g",

		"../../../g": "http://a/g", "../../../../g": "http://a/g", "/./g": "http://a/g", "/../g": "http://a/g",
		"g.": "http://a/b/c/g.", ".g": "http://a/b/c/.g", "g..": "http://a/b/c/g..", "..g": "http://a/b/c/..g",
		"./../g": "http://a/b/g", "./g/.": "http://a/b/c/g/", "g/./h": "http://a/b/c/g/h", "g/../h": "http://a/b/c/h",
		"g;x=1/./y": "http://a/b/c/g;x=1/y", "g;x=1/../y": "http://a/b/c/y",
		"g?y/./x": "http://a/b/c/g?y/./x", "g?y/../x": "http://a/b/c/g?y/../x",
		"g#s/./x": "http://a/b/c/g#s/./x", "g#s/../x": "http://a/b/c/g#s/../x", "http:g": "http:g",
	} {
		assertResolved(t, "http://a/b/c/d;p?q", ref, expected)
	}
}

func TestResolveW3CSuite(t *testing.T) {
	baseOrTriple := regexp.MustCompile(`(?m)^(@base|<urn:ex:s\d+> <urn:ex:p>) <([^>]*)>`)
	count := 0
	for _, number := range []string{"01", "02", "07", "08"} {
		name := "conformance/rdf/IRI-resolution-" + number
		resolved := map[string]string{}
		for _, m := range baseOrTriple.FindAllStringSubmatch(readPublicData(t, name+".nt"), -1) {
			resolved[m[1]] = m[2]
		}
		var base string
		for _, m := range baseOrTriple.FindAllStringSubmatch(readPublicData(t, name+".ttl"), -1) {
			if m[1] == "@base" {
				base = m[2]
			} else {
				assertResolved(t, base, m[2], resolved[m[1]])
				count++
			}
		}
	}
	if count != 136 {
		t.Errorf("ran %d cases, expected 136", count)
	}
}

func TestResolveErrors(t *testing.T) {
	if _, err := MustParse("//h/a").Resolve(MustParse("x:b")); asParseError(t, err).Component != ComponentScheme {
		t.Errorf("a base with no scheme: %v", err)
	}
	for base, ref := range map[string]string{"http://h/": "///a", "urn:ex:a": "b", "urn:ex:b": "?q", "urn:ex:c": "#é"} {
		if actual, err := MustParse(base).Resolve(MustParse(ref)); !errors.Is(err, ErrSchemeRule) || actual != (Reference{}) {
			t.Errorf("%q against %q = %q, %v; expected ErrSchemeRule", ref, base, actual, err)
		}
	}
}

// checkResolve compares Resolve with the reference implementation, and verifies that
// Relativize is its inverse.
func checkResolve(t testing.TB, baseText, refText string) {
	base, baseErr := Parse(baseText)
	ref, refErr := Parse(refText)
	if baseErr != nil || refErr != nil {
		return
	}
	actual, err := base.Resolve(ref)
	if !base.HasScheme() {
		if err == nil || base.Relativize(ref) != ref {
			t.Fatalf("%q, which has no scheme, works as a base for %q", base, ref)
		}
		return
	}
	if expected, expectedErr := Parse(slowResolve(baseText, refText)); actual != expected || classifyError(err) != classifyError(expectedErr) {
		t.Fatalf("%q against %q = %#v, %v; expected %#v, %v", ref, base, actual, err, expected, expectedErr)
	}

	for _, target := range []Reference{ref, actual} {
		relative := base.Relativize(target)
		assertEqualsParsed(t, relative)
		expected, expectedErr := base.Resolve(target)
		if back, err := base.Resolve(relative); back != expected || classifyError(err) != classifyError(expectedErr) || len(relative.String()) > len(target.String()) {
			t.Fatalf("%q relative to %q is %q, which resolves to %q, %v", target, base, relative, back, err)
		}
	}
}

func TestResolveMatchesSlow(t *testing.T) {
	g := newGenerator(10)
	for range getIterationCount(15000) {
		checkResolve(t, g.generateReference().String(), g.generateReference().String())

		origin := g.pickOne("http://h", "x:", "x://", "data:", "urn:ex:", "s3://b", "x:a")
		base := origin + g.pickOne("/", "/", "") + g.generatePath() + g.joinRandom(1, "?", "?q") + g.joinRandom(1, "#f")
		suffix := g.generatePath() + g.joinRandom(1, "?", "?q", "?r") + g.joinRandom(1, "#", "#f")
		checkResolve(t, base, suffix)
		checkResolve(t, base, origin+"/"+suffix)
	}
}

func TestRelativize(t *testing.T) {
	for _, c := range []struct{ base, target, expected string }{
		{"http://h/doc/a.html", "http://h/img/a.svg", "../img/a.svg"},
		{"http://h/doc/a.html", "http://h/doc/b.html?x#y", "b.html?x#y"},
		{"http://h/doc/a.html", "http://h/doc/", "./"},
		{"http://h/doc/old/a.html", "http://h/doc/", "../"},
		{"http://h/doc/a.html", "http://h/doc/b:c", "./b:c"},
		{"http://h/doc/a.html", "http://h/doc//b", ".//b"},
		{"http://h/doc/a.html#f", "http://h/doc/a.html", ""},
		{"http://h/doc/a.html?q", "http://h/doc/a.html?q#top", "#top"},
		{"http://h/doc/a.html?q", "http://h/doc/a.html?r", "?r"},
		{"http://h/doc/a.html?q", "http://h/doc/a.html", "a.html"},
		{"http://h/x/../doc/a", "http://h/doc/b", "b"},
		{"http://h", "http://h/a/b", "a/b"},
		{"http://h/1/2/3/4/5/6", "http://h/a", "/a"},
		{"http://h/a", "http://h", "http://h"},
		{"http://h/a", "https://h/b", "https://h/b"},
		{"http://h/a", "http://other/b", "http://other/b"},
		{"http://h/a", "http://u@h/b", "http://u@h/b"},
		{"urn:ex:a", "urn:ex:a#f", "#f"},
		{"urn:ex:a/b", "urn:ex:a/c", "urn:ex:a/c"},
		{"x:/a/b", "x:/a/c", "c"},
		{"s3://b/a/c", "s3://b/a/d", "d"},
		{"x://h/1/2/3/4/5/6/7", "x://h//a:b/.%2E/b#", "x://h//a:b/.%2E/b#"},
		{"mailto:a@h", "mailto:b@h", "mailto:b@h"},
	} {
		if actual := MustParse(c.base).Relativize(MustParse(c.target)); actual.String() != c.expected {
			t.Errorf("%q relative to %q = %q, expected %q", c.target, c.base, actual, c.expected)
		}
	}
}

func TestResolveAllocations(t *testing.T) {
	base := MustParse("https://example.com/a/b/c?q")
	for text, expected := range map[string]int{
		"": 0, "https://other.example/a": 0, "data:,/../": 0,
		"d": 1, "../d?x#y": 1, "/d": 1, "//h/./d": 1, "#f": 1, "x:/a/../b": 1,
		strings.Repeat("d/", 1<<16): 1, "../" + strings.Repeat("d/", 1000): 1, "../" + strings.Repeat("d/", 99) + "?" + strings.Repeat("q", 1<<16): 1,
	} {
		ref := MustParse(text)
		assertAllocationCount(t, text, expected, func() { _, _ = base.Resolve(ref) })
	}
}

// A reference that is built from parts of others must equal the result of Parse, or == would
// be false for equal text.
func TestParseEditedMatchesParse(t *testing.T) {
	g := newGenerator(8)
	for range getIterationCount(10000) {
		r, other := g.generateReference(), g.generateReference()
		assertEqualsParsed(t, r.encodeNonASCII())
		for _, text := range []string{r.text[:r.pathEnd] + other.getQueryAndFragment(), r.text[:r.pathStart] + "/a/" + other.text[other.pathStart:]} {
			actual, err := r.parseEdited(text)
			if expected, expectedErr := Parse(text); actual != expected || classifyError(err) != classifyError(expectedErr) {
				t.Fatalf("%q edited to %q: got %#v, %v; expected %#v, %v", r, text, actual, err, expected, expectedErr)
			}
		}
	}
}

// extendPrefix must compute the flags of both the inherited and the appended part of the path.
func TestResolvePreservesFlagsOfBothPaths(t *testing.T) {
	substrings := append([]string{"", ";", ":", "@", "$", ",", "(", "//"}, validSamples...)
	for _, substring := range substrings {
		for _, texts := range [][2]string{{"/a" + substring + "b/c", "d"}, {"/a/b" + substring + "c", "d"}, {"/a" + substring + "b/", "../d"}, {"/a/", "./b" + substring + "c"}} {
			actual, err := MustParse("x://h" + texts[0]).Resolve(MustParse(texts[1]))
			if assertEqualsParsed(t, actual); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestRelativizeDoesNotAllocateForAnotherAuthority(t *testing.T) {
	base, target := MustParse("http://h/a/b"), MustParse("http://other/c/d")
	assertAllocationCount(t, target.String(), 0, func() { base.Relativize(target) })
}
