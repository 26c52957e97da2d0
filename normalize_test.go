package uriref

import (
	"fmt"
	"strings"
	"testing"
)

type normalizeCase struct{ In, Transform, Out string }

var transformsByName = map[string]Transform{"": TransformNone, "URI": TransformURI, "IRI": TransformIRI}

func TestNormalizeCases(t *testing.T) {
	for _, c := range readCases[normalizeCase](t, "normalize.jsonl") {
		if actual, err := Normalize(c.In, NormalizeOptions{Transform: transformsByName[c.Transform]}); actual != c.Out || err != nil {
			t.Errorf("Normalize(%q, %q) = %q, %v; expected %q", c.In, c.Transform, actual, err, c.Out)
		}
	}
}

// checkNormalize compares every function that normalizes s with the reference implementation.
func checkNormalize(t testing.TB, s string) {
	r, err := Parse(s)
	if err != nil {
		if actual, normalizeErr := Normalize(s, NormalizeOptions{}); actual != "" || classifyError(normalizeErr) != classifyError(err) {
			t.Fatalf("Normalize(%q) = %q, %v; expected error %v", s, actual, normalizeErr, err)
		}
		return
	}
	canonical := r.Canonical()
	assertEqualsParsed(t, canonical)
	for _, transform := range transforms {
		opts := NormalizeOptions{Transform: transform}
		expected := slowNormalize(s, transform, nil)
		if actual, err := r.Normalize(opts); actual != expected || err != nil {
			t.Fatalf("Normalize(%q, %v) = %q, %v; expected %q", s, transform, actual, err, expected)
		}
		if actual, err := r.AppendNormalized([]byte("/a/."), opts); string(actual) != "/a/."+expected || err != nil {
			t.Fatalf("AppendNormalized(%q, %v) = %q, %v; expected %q after the prefix", s, transform, actual, err, expected)
		}
		if again, err := Normalize(expected, opts); again != expected || err != nil {
			t.Fatalf("%q under %v gives %q, and then %q, %v", s, transform, expected, again, err)
		}
		if transform == TransformURI && canonical.String() != expected {
			t.Fatalf("Canonical(%q) = %q, expected %q", s, canonical, expected)
		}
		normal := MustParse(expected)
		if actual := r.Equivalent(normal); actual != (canonical == normal.Canonical()) || !actual && transform != TransformIRI {
			t.Fatalf("Equivalent(%q, %q) = %v", s, expected, actual)
		}
	}
}

func TestNormalizeMatchesSlow(t *testing.T) {
	g := newGenerator(2)
	for range getIterationCount(20000) {
		checkNormalize(t, g.generateReferenceText())
	}
}

func TestNormalizeEveryEscape(t *testing.T) {
	for b := range 256 {
		for _, format := range []string{"%%%02X", "%%%02x"} {
			for _, template := range []string{"//_@h", "//_", "/_", "?_", "#_", "urn:ab:_"} {
				checkNormalize(t, strings.Replace(template, "_", fmt.Sprintf(format, b), 1))
			}
		}
	}
}

func TestNormalizeMatchesSlowOnCorpora(t *testing.T) {
	for _, name := range []string{"web", "web-messy", "queries", "iri", "percent", "urn"} {
		lines := strings.Split(readPublicData(t, "corpora/"+name+".txt"), "\n")
		for _, line := range lines[:getIterationCount(len(lines))] {
			if _, err := Parse(line); classifyError(err) != slowClassify(slowIRIReference, line) {
				t.Fatalf("Parse(%q): %v", line, err)
			}
			checkNormalize(t, line)
		}
	}
}

func TestNormalizeRejectsUnknownTransform(t *testing.T) {
	opts := NormalizeOptions{Transform: 3, MapRegName: func(string) (string, error) { panic("called") }}
	for _, s := range []string{"", "http://h/", "urn:ab:c"} {
		if actual, err := Normalize(s, opts); actual != "" || err == nil || err.Error() != "uriref: unknown Transform(3)" {
			t.Errorf("Normalize(%q) = %q, %v", s, actual, err)
		}
		if actual, err := MustParse(s).AppendNormalized([]byte("prefix"), NormalizeOptions{Transform: 255}); string(actual) != "prefix" || err == nil {
			t.Errorf("AppendNormalized(%q) = %q, %v", s, actual, err)
		}
	}
}

func TestEquivalent(t *testing.T) {
	for _, c := range []struct {
		a, b     string
		expected bool
	}{
		{"HTTP://H:80", "http://h/", true},
		{"/é", "/%c3%a9", true},
		{"/a%2Fb", "/a/b", false},
		{"/a?", "/a", false},
		{"/a#", "/a", false},
		{"urn:ex:%41", "urn:ex:A", false},
		{"//münchen.de", "//xn--mnchen-3ya.de", false},
	} {
		if a, b := MustParse(c.a), MustParse(c.b); a.Equivalent(b) != c.expected || b.Equivalent(a) != c.expected {
			t.Errorf("Equivalent(%q, %q) != %v", a, b, c.expected)
		}
	}
}

func TestEquivalentDoesNotAllocate(t *testing.T) {
	longText := "HTTP://H/" + strings.Repeat("é/", 500)
	for a, b := range map[string]string{"HTTP://H:80": "http://h/", "/é": "/%c3%a9", "/a": "/b", "/" + strings.Repeat("b", 1<<13): "/c", "/%61": "/" + strings.Repeat("a", 1<<13), longText: longText + "."} {
		a, b := MustParse(a), MustParse(b)
		assertAllocationCount(t, a.String(), 0, func() { _ = a.Equivalent(b) == b.Equivalent(a) })
	}
}

func TestNormalizeAllocations(t *testing.T) {
	longText := strings.Repeat("/segment", 400)
	veryLong := strings.Repeat(longText, 20)
	buf := make([]byte, 0, 2*len(veryLong))
	for _, c := range []struct {
		in        string
		transform Transform
		allocs    int
	}{
		{"https://example.com/a%2Fb?q=%C3%A9#é", TransformNone, 0},
		{"https://example.com/%C3%A9", TransformURI, 0},
		{"https://example.com/%25%3D%40", TransformNone, 0},
		{"https://É.example/é%E9", TransformIRI, 0},
		{"https://[::1]/.well-known" + veryLong, TransformNone, 0},
		{"../../a" + veryLong, TransformNone, 0},
		{"data:,/../" + veryLong, TransformURI, 0},
		{"/.//a", TransformNone, 0},
		{"urn:ex:%41", TransformNone, 0},
		{"HTTP://%41.COM:80/a/../%7e?%2f#%2f", TransformNone, 1},
		{"http://[0::1]", TransformNone, 1},
		{"http://u@DB1/", TransformNone, 1},
		{"http://%61-long-name-of-db1/", TransformNone, 1},
		{"x:/a/..//b", TransformNone, 1},
		{"URN:EX:a", TransformNone, 1},
		{"http://h/" + strings.Repeat("資", 300), TransformURI, 1},
		{"http://h/%C3%A9", TransformIRI, 1},
		{"http://h" + longText + "/..", TransformNone, 1},
		{"http://h" + longText + "/..?unchanged", TransformNone, 1},
		{"HTTP://h" + veryLong, TransformNone, 1},
		{"//[64:ff9b::]/a/..", TransformNone, 1},
		{strings.Repeat("%41", 1400), TransformNone, 2},
		{strings.Repeat("%C3%A9", 9000), TransformIRI, 2},
		{veryLong + strings.Repeat("/..", 7999), TransformNone, 2},
	} {
		opts := NormalizeOptions{Transform: c.transform}
		assertAllocationCount(t, "Normalize "+c.in, c.allocs, func() { _, _ = Normalize(c.in, opts) })
		assertAllocationCount(t, "AppendNormalized "+c.in, 0, func() { _, _ = MustParse(c.in).AppendNormalized(buf, opts) })
		normal, _ := Normalize(c.in, opts)
		assertAllocationCount(t, "AppendNormalized, with exact capacity, "+c.in, 0, func() { _, _ = MustParse(c.in).AppendNormalized(buf[:0:len(normal)], opts) })
	}
}

func TestCanonicalWorkBufferSize(t *testing.T) {
	ascii := strings.Repeat("a", 1<<20)
	for _, s := range []string{"data:,é" + ascii, "data:," + ascii + "é", "/?é" + ascii + "#é"} {
		r := MustParse(s)
		if allocatedBytes := measureAllocatedBytes(func() { r.Canonical() }); allocatedBytes > 2*len(s)+len(s)/16 {
			t.Errorf("%.20q: %d bytes for text of %d; expected the work buffer and the result", s, allocatedBytes, len(s))
		}
	}
}

func TestBufferPoolDropsOversizedBuffer(t *testing.T) {
	veryLong := make([]byte, 0, 1<<20)
	putPooledBuffer(&veryLong, 5000)
	if getPooledBuffer(5000) == &veryLong {
		t.Error("the pool retained the oversized buffer")
	}
}
