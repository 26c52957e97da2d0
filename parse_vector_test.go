//go:build go1.28 && goexperiment.simdstable && amd64

package uriref

import (
	"simd/archsimd"
	"strings"
	"testing"
)

// checkParseVector reports whether parseVector accepts s under iriReference. Wherever it accepts s,
// it verifies that the scalar parser gives the same value, including the flags.
func checkParseVector(t testing.TB, s string) (isAccepted bool) {
	for _, mode := range []parseMode{asciiOnly, requireScheme | rejectFragment, iriReference} {
		var actual Reference
		if actual, isAccepted = parseVector(s, mode); isAccepted {
			if expected, err := parseReference(s, mode|ignoreVectorResult); actual != expected || err != nil {
				t.Fatalf("%q under mode %d: got %#v; the scalar parser gives %#v, %v", s, mode, actual, expected, err)
			}
		}
	}
	return isAccepted
}

func skipWithoutAVX2(t testing.TB) {
	if !archsimd.X86.AVX2() {
		t.Skip("AVX2 is unavailable or disabled")
	}
}

func TestParseVectorRequiresAVX2(t *testing.T) {
	if actual := checkParseVector(t, "https://example.com/"+strings.Repeat("a", blockSize)); actual != archsimd.X86.AVX2() {
		t.Errorf("accepted is %v, but AVX2 is %v", actual, !actual)
	}
}

// visitBoundaryURLs calls visit with valid URLs of each length around the first three block boundaries.
func visitBoundaryURLs(visit func(url string)) {
	for _, prefix := range []string{"/a", "/a?", "http://h/", "https://example.com/a?", "http://h/%C3%A9/é?%20", "https://h/a#", "https://" + strings.Repeat("h", 20)} {
		for boundary := lookbehind + blockSize; boundary < 4*blockSize; boundary += blockSize {
			for length := boundary - 3; length <= boundary+3; length++ {
				visit(prefix + strings.Repeat("a", length-len(prefix)-len("/b")) + "/b")
			}
		}
	}
}

func TestParseVectorMatchesScalarForEveryByteAtEveryOffset(t *testing.T) {
	skipWithoutAVX2(t)
	visitBoundaryURLs(func(url string) {
		for offset := range len(url) {
			for b := range 256 {
				checkParseVector(t, url[:offset]+string([]byte{byte(b)})+url[offset+1:])
			}
		}
	})
}

func TestParseVectorMatchesScalarForSequencesAtEveryOffset(t *testing.T) {
	skipWithoutAVX2(t)
	sequences := append([]string{"/./", "/../", "/.?", "/..#", "/.", "..", "%#", "%2#", "%?", "##", "#é", "#%c3", "#%C3", "#./", "#?", "é?", "?é", ":80/", ":8/"}, append(invalidSamples, encodedSamples...)...)
	visitBoundaryURLs(func(url string) {
		for _, sequence := range sequences {
			for offset := range len(url) - len(sequence) + 1 {
				checkParseVector(t, url[:offset]+sequence+url[offset+len(sequence):])
			}
		}
	})
}

func TestParseVectorAcceptsExactlyTheCanonicalEscapes(t *testing.T) {
	skipWithoutAVX2(t)
	for pair := range 1 << 16 {
		escape := string([]byte{'%', byte(pair >> 8), byte(pair)})
		_, isValid := decodeEscape(escape)
		if s := "https://example.com/a/b/c/d/e/f/" + escape + "g"; checkParseVector(t, s) != (isValid && normalizeEscapes(escape) == escape) {
			t.Errorf("%q: expected it to be accepted if and only if its escape is canonical", s)
		}
	}
}

func TestParseVectorAcceptsCommonURLs(t *testing.T) {
	skipWithoutAVX2(t)
	for _, suffix := range []string{"", "?a=b?c", "?q=%D0%AF%20", "?q=é", "/é/%C3%A9?q=%20", "#top", "?q#é%c3./"} {
		for _, prefix := range []string{"https://www.example.com/docs/index.html", "http://Example.com:80/a/b/c/d/e/f/g/h", "/" + strings.Repeat("a", 40), "http://" + strings.Repeat("h", 40) + "/", "http://192.0.2.1/" + strings.Repeat("a%2F", 100)} {
			if !checkParseVector(t, prefix+suffix) {
				t.Errorf("%q takes the scalar path", prefix+suffix)
			}
		}
	}
}

func (g generator) generateWebURL() string {
	return g.pickOne("http://", "https://") + g.pickOne("example.com", "example.com", g.generateHost()) + g.joinRandom(1, "", "", ":80", ":8080") + "/" + g.generateText(12) +
		g.joinRandom(2, "?", "?"+g.generateText(12), "#"+g.generateText(3), g.generatePath(), g.pickOne(invalidSamples...))
}

func TestParseVectorMatchesScalarOnGeneratedURLs(t *testing.T) {
	skipWithoutAVX2(t)
	g := newGenerator(41)
	for range getIterationCount(100000) {
		checkParseVector(t, g.generateWebURL())
	}
}

func TestParseVectorMatchesScalarOnCorpora(t *testing.T) {
	skipWithoutAVX2(t)
	for _, name := range []string{"web", "web-messy", "queries", "iri", "percent", "page-links"} {
		for line := range strings.SplitSeq(readPublicData(t, "corpora/"+name+".txt"), "\n") {
			checkParseVector(t, line)
		}
	}
}

func FuzzParseVector(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateWebURL()} })
	f.Fuzz(func(t *testing.T, s string) { checkParseVector(t, s) })
}
