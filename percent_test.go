package uriref

import (
	"strings"
	"testing"
)

func (g generator) generateEncodedText() string {
	return g.joinRandom(6, "a", "+", "%", "%2", "%2f", "%2F", "%2B", "%25", "%e9", "%zz", "é", "/", "5")
}

func TestDecodeEscapesMatchesSlow(t *testing.T) {
	g := newGenerator(7)
	for range getIterationCount(10000) {
		s := g.generateEncodedText()
		expected := slowDecode(s)
		if actual := decodeEscapes(s); actual != expected || decodeEscapesAndPlus(s, ' ') != slowDecode(strings.ReplaceAll(s, "+", " ")) {
			t.Fatalf("%q decodes to %q, or with spaces to %q", s, actual, decodeEscapesAndPlus(s, ' '))
		}
		if containsEscapedByte(s, '/') != strings.Contains(strings.ToUpper(s), "%2F") {
			t.Fatalf("hasTripletOf(%q, '/') is wrong", s)
		}

		// net/url ignores a RawPath with an invalid escape.
		isValid := !strings.Contains(slowEscape.ReplaceAllString(s, ""), "%")
		for _, decoded := range []string{expected, expected + "a", expected[:len(expected)/2], strings.Replace(expected, "a", "b", 1), strings.Replace(expected, "/", "b", 1), strings.Replace(expected, "%", "\x00", 1)} {
			if decodesTo(s, decoded) != (isValid && decoded == expected) {
				t.Fatalf("decodesTo(%q, %q) is wrong", s, decoded)
			}
		}
	}
}
