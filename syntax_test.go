package uriref

import (
	"strings"
	"testing"
)

func TestEscapeInvalidBytes(t *testing.T) {
	const s = "%7e%%4|é\u200e\ue000\xff%"
	for _, c := range []struct {
		table    *scanTable
		mode     parseMode
		expected string
	}{
		{&pathScanTable, asciiOnly, "%7e%25%254%7C%C3%A9%E2%80%8E%EE%80%80%FF%25"},
		{&pathScanTable, iriReference, "%7e%25%254%7Cé%E2%80%8E%EE%80%80%FF%25"},
		{&queryScanTable, iriReference, "%7e%25%254%7Cé%E2%80%8E\ue000%FF%25"},
		{&requestTargetEncodeSets.query, asciiOnly, "%7e%%4|%C3%A9%E2%80%8E%EE%80%80%FF%"},
	} {
		for before := range 9 {
			pad := strings.Repeat("a", before)
			if actual := c.table.escapeInvalidBytes(pad+s, c.mode); actual != pad+c.expected {
				t.Errorf("got %q, expected %q", actual, pad+c.expected)
			}
		}
	}
	if actual := appendEscaped([]byte("%"), "a%41 é", &unreservedBytes); string(actual) != "%a%2541%20%C3%A9" {
		t.Errorf("got %q", actual)
	}
}

// If the encoders rescanned the text after each invalid byte, this test would time out.
func TestAppendEncodedIsLinear(t *testing.T) {
	for substring, expected := range map[string]string{"\xff": "%FF", "é\u200e": "é%E2%80%8E", "é|": "é%7C"} {
		if actual := Repair("/" + strings.Repeat(substring, 1<<19)); actual != "/"+strings.Repeat(expected, 1<<19) {
			t.Errorf("a run of %q gives %.40q", substring, actual)
		}
	}
}

func TestGetValidPrefixLengthStopsAtInvalidEscape(t *testing.T) {
	for s, expected := range map[string]int{"a%": 1, "a%4": 1, "a%4g": 1, "a%g4": 1, "a%41%": 4, "aé%4é": 3, "a%%41": 1} {
		if actual := pathScanTable.getValidPrefixLength(s, iriReference); actual != expected {
			t.Errorf("%q is valid up to %d, expected %d", s, actual, expected)
		}
	}
}
