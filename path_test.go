package uriref

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestRemoveDotSegmentsOnEveryShortPath(t *testing.T) {
	var visit func(path string)
	visit = func(path string) {
		const before = "x:/."
		if actual, expected := string(removeDotSegments([]byte(before+path), len(before))), before+slowRemoveDots(path); actual != expected {
			t.Fatalf("path %q: got %q, expected %q", path, actual, expected)
		}
		if len(path) < 10 {
			visit(path + "a")
			visit(path + ".")
			visit(path + "/")
		}
	}
	visit("")
}

func TestFindPathAmbiguitiesMatchesSlow(t *testing.T) {
	g := newGenerator(4)
	for range getIterationCount(50000) {
		path := "/" + g.joinRandom(7, "/", "/", "a", ".", ".", "%2e", "%2f", `\`, "%5C", ";", "%3b", "%00", "%", "%25", "2F")
		decoded := slowDecode(path)
		segments := slowSplitDecodedPath(decoded)[1:]
		merged := slowSplitDecodedPath(slowDecode(regexp.MustCompile("/+").ReplaceAllString(path, "/")))[1:]
		for ambiguity, expected := range map[pathAmbiguities]bool{
			decodedDotSegment:    slices.Contains(segments, "."),
			decodedDotDotSegment: slices.Contains(segments, ".."),
			encodedNUL:           strings.Contains(decoded, "\x00"),
			encodedSeparator:     len(segments) > strings.Count(path, "/"),
			pathParams:           strings.Contains(path, ";") || strings.Contains(decoded[:strings.LastIndexAny(decoded, `/\`)], ";"),
			decodedEmptySegment:  slices.Contains(merged[:len(merged)-1], ""),
			emptySegment:         strings.Contains(path, "//"),
		} {
			if actual := findPathAmbiguities(path); actual.hasAny(ambiguity) != expected {
				t.Fatalf("findPathAmbiguities(%q) = %07b; expected bit %07b to be %v", path, actual, ambiguity, expected)
			}
		}
	}
}
