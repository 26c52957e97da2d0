package uriref

import (
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// Converting one label at a time, and omitting a check in the mappers, depend on these
// properties of the mapping table.
func TestMapCodePointsAssumptions(t *testing.T) {
	if raceEnabled || testing.Short() {
		t.Skip("slow, and uses one goroutine")
	}
	strict := idna.New(idna.MapForLookup(), idna.CheckHyphens(false), idna.CheckJoiners(false))
	for r := rune(0x80); r <= unicode.MaxRune; r++ {
		text := string(r)
		mapped, ok := mapCodePoints(text)
		if !ok {
			continue
		}
		if isSeparator := labelSeparatorReplacer.Replace(text) == "."; isSeparator != strings.Contains(mapped, ".") {
			t.Fatalf("%U maps to %+q", r, mapped)
		}
		if strings.ContainsFunc(mapped, func(r rune) bool { return r > unicode.MaxASCII && !isIRIRune(r, ComponentHost) }) {
			t.Fatalf("%U maps to %+q, which an IRI does not allow", r, mapped)
		}
		isDisallowed := strings.ContainsFunc(mapped, func(r rune) bool { return violatesSTD3Rules(r) && r != '.' && (r > unicode.MaxASCII || !ldhBytes[r]) })
		if _, err := strict.ToUnicode("0" + text); isDisallowed != (err != nil) {
			t.Fatalf("%U: STD3 disallows it: %v, but x/net/idna returns %v", r, isDisallowed, err)
		}
		if !norm.NFKD.PropertiesString(text).BoundaryAfter() {
			if run, ok := mapCodePoints(strings.Repeat(text, 31)); ok && !norm.NFC.IsNormalString(run) {
				t.Fatalf("a run of %U is not normalized to NFC", r)
			}
		}
	}
}

// x/net/idna substitutes U+FFFD for a code point that is not in its tables.
func TestMapCodePointsNeverReturnsReplacementCharacter(t *testing.T) {
	for r := rune(0x80); r <= unicode.MaxRune; r += rune(1000 / getIterationCount(1000)) {
		if mapped, ok := mapCodePoints(string(r)); ok && strings.ContainsRune(mapped, unicode.ReplacementChar) {
			t.Fatalf("%U maps to %+q", r, mapped)
		}
	}
}

func TestMapCodePointsFastMatchesSlowPathForEveryCodePoint(t *testing.T) {
	// Each context would compose with, or reorder around, a code point that depends on context.
	contexts := [][2]string{{"", ""}, {"A", "É"}, {"\u1100", "\u0cc6"}, {"가", "\u09c7"}}
	for r := rune(0); r <= 0x20001; r++ {
		for _, context := range contexts[:1+getIterationCount(len(contexts)-1)] {
			text := context[0] + string(r) + context[1]
			if actual, ok := mapCodePointsFast(text); ok && !strings.Contains(actual, ".") { // a label has no separator
				if expected, isAllowed := mapCodePoints(text); actual != expected || !isAllowed {
					t.Fatalf("%+q: the fast path gives %+q, and the slow path %+q, %v", text, actual, expected, isAllowed)
				}
			}
		}
	}
	for _, text := range []string{"bücher", "МОСКВА", "中国", "한국", "مصر", "ｅｘ", "😀", "☕\ufe0f", "ที่นี่", "bu\u0308cher"} {
		if _, ok := mapCodePointsFast(text); !ok {
			t.Errorf("%q takes the slow path", text)
		}
	}
}

func TestMapCodePointsFastMatchesSlowOnSequences(t *testing.T) {
	g := newGenerator(18)
	for range getIterationCount(20000) {
		text := g.joinRandom(8, "a", "E", "=", "ệ", "\u0301", "\u0323", "\u0338", "\u0340", "\u034f", "\ufe0f", "ᄀ", "ᅡ", "ᆨ", "가", "ｶ", "ﾞ", "\u09c7", "\u09be",
			strings.Repeat("\u0301", 14), strings.Repeat("\u0323", 28))
		expected, isAllowed := mapCodePoints(text)
		isAllowed = isAllowed && !strings.ContainsRune(expected, graphemeJoiner)
		if actual, ok := mapCodePointsFast(text); ok && (actual != expected || !isAllowed) {
			t.Fatalf("%+q: the fast path gives %+q, and the slow path %+q, %v", text, actual, expected, isAllowed)
		}
	}
}

// Run with -race, this checks that goroutines can fill the cache concurrently.
func TestMapCodePointsFastIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for r := 'А'; r <= 'Я'; r++ {
				runeMappingCache[r].Store(0)
				if actual, ok := mapCodePointsFast(string(r)); actual != strings.ToLower(string(r)) || !ok {
					t.Errorf("%U maps to %+q, %v", r, actual, ok)
				}
			}
		})
	}
	group.Wait()
}

// decodeLabel does not re-encode, so this checks that it accepts only canonical Punycode.
func TestDecodeLabelAcceptsOnlyCanonicalPunycode(t *testing.T) {
	g, acceptedCount := newGenerator(17), 0
	for range getIterationCount(20000) {
		text := acePrefix + g.joinRandom(6, "-", "a", "b", "9", "0", "z", "tda", "kva", "4db", "fiq", "99", "ü")
		label, err := decodeLabel(text)
		if err != nil {
			continue
		}
		acceptedCount++
		if encoded, err := encodeLabel(label); encoded != text || err != nil {
			t.Fatalf("%q decodes to %+q, which encodes to %q, %v", text, label, encoded, err)
		}
	}
	if acceptedCount == 0 {
		t.Error("no generated label was accepted")
	}
}

func TestJoiningTypeDefaultsToNonJoining(t *testing.T) {
	if actual := lookupJoiningType(utf8.MaxRune); actual != nonJoining {
		t.Errorf("got %c", actual)
	}
}
