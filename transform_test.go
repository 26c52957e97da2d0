package uriref

import (
	"net/url"
	"testing"
	"unicode"
)

func TestTransformsAreInverses(t *testing.T) {
	for r := rune(0x80); r <= unicode.MaxRune; r += 1 + r/300 {
		for _, before := range []string{"/", "?", "#"} {
			iri := before + string(r)
			uri := before + url.QueryEscape(string(r))
			expected := uri
			if _, err := Parse(iri); err == nil {
				expected = iri
				if actual, _ := Normalize(iri, NormalizeOptions{Transform: TransformURI}); actual != uri {
					t.Fatalf("%+q is encoded as %q", iri, actual)
				}
			}
			if actual, _ := Normalize(uri, NormalizeOptions{Transform: TransformIRI}); actual != expected {
				t.Fatalf("%q is decoded as %+q, expected %+q", uri, actual, expected)
			}
		}
	}
}
