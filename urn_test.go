package uriref

import "testing"

func TestURNParts(t *testing.T) {
	for in, expected := range map[string]URN{
		"urn:isbn:0-486-27557-4":    {NID: "isbn", NSS: "0-486-27557-4"},
		"URN:Ex:a:b/c?+r?x?=q?+z#f": {"Ex", "a:b/c", "r?x", "q?+z", "f"},
		"urn:ex:a?=q?=r":            {NID: "ex", NSS: "a", QComponent: "q?=r"},
		"urn:ex:a?+r#?=f":           {NID: "ex", NSS: "a", RComponent: "r", FComponent: "?=f"},
	} {
		if actual, ok := MustParse(in).URN(); actual != expected || !ok {
			t.Errorf("%q: got %#v, %v; expected %#v", in, actual, ok, expected)
		}
		if actual := expected.String(); actual != "urn"+in[len("urn"):] {
			t.Errorf("%#v serializes to %q", expected, actual)
		}
	}
	if actual, ok := MustParse("urns:ex:a").URN(); ok || actual != (URN{}) || actual.String() != "" {
		t.Errorf("another scheme: got %+v, %v", actual, ok)
	}
}

func TestSameName(t *testing.T) {
	// URNs are equivalent exactly if they are in the same group (RFC 8141 §3.2).
	groups := [][]string{
		{"urn:example:a123,z456", "URN:example:a123,z456", "urn:EXAMPLE:a123,z456", "urn:example:a123,z456?+abc", "urn:example:a123,z456?=xyz", "urn:example:a123,z456#789"},
		{"urn:example:a123,z456/foo"},
		{"urn:example:a123%2Cz456", "URN:EXAMPLE:a123%2cz456"},
		{"urn:example:A123,z456"},
		{"urn:example:%61123,z456"},
		{"urn:exampel:a123,z456"},
	}
	for i, group := range groups {
		for j, others := range groups {
			for _, a := range group {
				for _, b := range others {
					x, _ := MustParse(a).URN()
					y, _ := MustParse(b).URN()
					if x.SameName(y) != (i == j) {
						t.Errorf("SameName(%q, %q) != %v", a, b, i == j)
					}
				}
			}
		}
	}
}

func TestSameNameFoldsOnlyASCII(t *testing.T) {
	for a, b := range map[string]string{"ok": "o\u212a", "é": "É", "\xff": "\xfe"} {
		if (URN{NID: a, NSS: "a"}).SameName(URN{NID: b, NSS: "a"}) {
			t.Errorf("the NIDs %+q and %+q compare equal", a, b)
		}
	}
}
