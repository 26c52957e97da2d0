package uriref

import (
	"strings"
	"testing"
)

type repairCase struct{ In, Out string }

func TestRepairCases(t *testing.T) {
	cases := append(readCases[repairCase](t, "repair.jsonl"), []repairCase{
		{"/caf\xe9?\xff#\xc3", "/caf%E9?%FF#%C3"},
		{"/\xe8\xb3", "/%E8%B3"},
		{"/\xed\xa0\x80\xc0\xaf", "/%ED%A0%80%C0%AF"},
		{"http://\xe9/\xe9", "http://\xe9/%E9"},
		{"/a\x85", "/a%85"},
		{"/\ue000?\ue000", "/%EE%80%80?\ue000"},
		{"/%\t41", "/%41"},
		{"/%%41", "/%25%41"},
		{"\x00 \ufeff\ufeff ht\ntp://h/ \x7f", "http://h/"},
		{"urn:ex:é b", "urn:ex:%C3%A9%20b"},
		{"a b:c d", "a b:c%20d"},
		{"example.com/a b", "example.com/a%20b"},
	}...)
	for _, c := range cases {
		if actual := Repair(c.In); actual != c.Out {
			t.Errorf("Repair(%q) = %q, expected %q", c.In, actual, c.Out)
		}
		checkRepair(t, c.In)
	}
}

func checkRepair(t testing.TB, s string) {
	actual := Repair(s)
	if again := Repair(actual); again != actual {
		t.Fatalf("Repair converts %q to %q, and then %q", s, actual, again)
	}
	if _, err := Parse(s); err == nil && !strings.HasPrefix(s, "\ufeff") && actual != s {
		t.Fatalf("Repair converts valid %q to %q", s, actual)
	}

	before, after := slowSplit(slowTrim(s)), slowSplit(actual)
	for _, part := range []*string{&before.path, &before.query, &before.fragment, &after.path, &after.query, &after.fragment} {
		*part = slowDecode(*part)
	}
	if before != after {
		t.Fatalf("Repair(%q) = %q, which has other parts: %q, expected %q", s, actual, after, before)
	}
	// Only the scheme or the authority may remain invalid. A leading ":" is an empty scheme.
	_, err := Parse(actual)
	_, authorityErr := Parse(after.scheme + after.slashes + after.userinfo + after.host + after.port)
	if classifyError(err) == "syntax" && classifyError(authorityErr) != "syntax" && actual[0] != ':' {
		t.Fatalf("Repair(%q) = %q: %v", s, actual, err)
	}
}

// generateInvalidLink returns a reference with the kinds of error that real links have.
func (g generator) generateInvalidLink() string {
	s := g.generateReferenceText()
	for range g.IntN(4) {
		at := g.IntN(len(s) + 1)
		s = s[:at] + g.pickOne(invalidSamples...) + s[at:]
	}
	return g.joinRandom(2, "", "\ufeff", " ", "\t", "\x01") + s + g.joinRandom(2, "", " ", "\r\n", "\u0085")
}

func TestRepairProperties(t *testing.T) {
	g := newGenerator(20)
	for range getIterationCount(20000) {
		checkRepair(t, g.generateReferenceText())
		checkRepair(t, g.generateInvalidLink())
	}
}

func TestRepairDoesNotAllocateForValidText(t *testing.T) {
	for _, s := range []string{"", "HTTP://u@[::1]:80/é%2f?a#b", "urn:ex:a", "data:," + strings.Repeat("a", 1<<16)} {
		assertAllocationCount(t, s, 0, func() { Repair(s) })
	}
}
