package uriref

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// The scanner reads blocks of eight bytes, so a pattern may span two blocks.
func TestScanBytesAtEveryAlignment(t *testing.T) {
	for _, substring := range append([]string{"/./", "/../", "/.", "/.."}, append(invalidSamples, encodedSamples...)...) {
		for before := range 18 {
			for _, after := range []int{0, 1, 9} {
				s := "x:/" + strings.Repeat("z", before) + substring + strings.Repeat("z", after)
				checkParsers(t, s)
				checkNormalize(t, s)
			}
		}
	}
}

func TestScanBytesFlagsForEveryEscape(t *testing.T) {
	for b := range 256 {
		for _, escape := range []string{fmt.Sprintf("%%%02X", b), fmt.Sprintf("%%%02x", b)} {
			end, actual := queryScanTable.scanBytes(escape, 0)
			isNonCanonical := slowNormalizeEscapes(escape, false) != escape
			if end != len(escape) || actual.hasAny(nonCanonicalEscape) != isNonCanonical || actual.hasAny(nonASCIIEscape) != (b > 0x7F) || actual.hasAny(^queryFlagMask) {
				t.Errorf("%s: stopped at %d with %#x", escape, end, actual)
			}
		}
	}
}

func TestNewScanTableAcceptsDuplicateBytes(t *testing.T) {
	a := newScanTable(ComponentPath, "aab", flagPattern{upperCaseHost, pattern{anyByte, anyByte, newByteSet("bb")}})
	if end, actual := a.scanBytes("abc", 0); end != 2 || actual != upperCaseHost {
		t.Errorf("stopped at %d with %#x", end, actual)
	}
}

func TestNewScanTablePatternLimit(t *testing.T) {
	flagPatterns := slices.Repeat([]flagPattern{upperCaseHostPattern}, maxFlagPatternCount-2)
	full := newScanTable(ComponentPath, "a.", append(flagPatterns, dotSegmentPattern)...)
	if _, actual := full.scanBytes(".", 0); actual != dotSegment {
		t.Errorf("the last pattern reports %#x", actual)
	}
	for bytes, flagPatterns := range map[string][]flagPattern{"a.": append(flagPatterns, dotSegmentPattern, dotSegmentPattern), "a#": nil} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, "a scanTable is limited") {
					t.Errorf("%q with %d patterns: recovered %s", bytes, len(flagPatterns), message)
				}
			}()
			newScanTable(ComponentPath, bytes, flagPatterns...)
		}()
	}
}
