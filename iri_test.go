package uriref

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestParseAcceptsExactlyTheIRICharacters(t *testing.T) {
	for r := rune(0x80); r <= unicode.MaxRune; r++ {
		// Above U+FFFF, the rules change only at multiples of 0x1000.
		if low := r & 0xFFF; r > 0xFFFF && low > 2 && low < 0xFFC {
			continue
		}
		inPath := slowUCSChar.MatchString(string(r)) && !slowIsBidiControl(r)
		inQuery := inPath || slowPrivate.MatchString(string(r))
		for prefix, expected := range map[string]bool{"/": inPath, "?": inQuery} {
			if _, err := Parse(prefix + string(r)); (err == nil) != expected {
				t.Fatalf("%U after %q: error %v", r, prefix, err)
			}
		}
	}
}

// checkIRIFastPath reports whether iriFastPathTable accepts s. If so, it verifies that every
// component allows s.
func checkIRIFastPath(t *testing.T, s string) bool {
	passed := iriFastPathTable.acceptsAll(s, needsSlowPath)
	if passed && strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf && !isIRIRune(r, ComponentPath) }) {
		t.Fatalf("the fast path accepts %+q", s)
	}
	return passed
}

func TestIRIFastPathMatchesSlowPathForEveryCodePoint(t *testing.T) {
	for r := rune(utf8.RuneSelf); r <= unicode.MaxRune; r++ {
		checkIRIFastPath(t, string(r))
	}
	for _, s := range []string{"Coştiui", "Ærø–Fyn’s", "Москва", "Ελλάδα", "ירושלים", "القاهرة", "می\u200cرود", "दिल्ली", "กรุงเทพ", "東京（と）、", "서울_휴", "Việt_Nam"} {
		if !checkIRIFastPath(t, s) {
			t.Errorf("%q takes the slow path", s)
		}
	}
}

func TestIRIFastPathRejectsInvalidUTF8(t *testing.T) {
	// Test every sequence of the bytes at the boundaries of the UTF-8 ranges.
	const boundaryBytes = "a\x80\x9f\xa0\xbc\xbf\xc0\xc2\xc3\xdf\xe0\xe1\xed\xef\xf0\xff"
	var visit func(s string)
	visit = func(s string) {
		if checkIRIFastPath(t, s); len(s) < 5 {
			for i := range len(boundaryBytes) {
				visit(s + boundaryBytes[i:i+1])
			}
		}
	}
	visit("")
	for pair := range 1 << 16 {
		if s := string([]byte{byte(pair>>8) | utf8.RuneSelf, byte(pair) | utf8.RuneSelf}); pair&0x8080 == 0 {
			for _, after := range []string{"", "a", "\x80", "\xbf"} {
				checkIRIFastPath(t, "abcdefg"+s+after)
			}
		}
	}
}

func TestFindInvalidNonASCIIContinuesAfterAnyASCIIByte(t *testing.T) {
	for b := range rune(utf8.RuneSelf) {
		if s := "é" + string(b) + "\xff"; findInvalidNonASCII(s, ComponentQuery, iriReference) != len(s)-1 {
			t.Errorf("%q: the last byte is not reported", s)
		}
	}
}
