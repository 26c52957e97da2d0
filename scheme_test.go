package uriref

import (
	"fmt"
	"strings"
	"testing"
)

func TestScanSchemeWithNamesSimilarToHTTP(t *testing.T) {
	for _, scheme := range []string{"http", "hTtp", "https", "httpS", "Https", "httpss", "httpx", "http+s", "htt", "xttp", "hxtp", "htxp", "httx"} {
		for _, rest := range []string{"", ":", ":a", "://h:80", "://h:443", "://"} {
			checkParsers(t, scheme+rest)
			checkNormalize(t, scheme+rest)
		}
	}
}

func TestScanSchemeFindsEveryEntry(t *testing.T) {
	for id, info := range schemes {
		if info.name == "" {
			continue
		}
		if !lowerCaseSchemeBytes.containsAll(info.name) || info.secureName != "" && lookupScheme(info.secureName) == unlistedScheme {
			t.Errorf("the entry %+v is invalid", info)
		}
		for _, name := range []string{info.name, strings.ToUpper(info.name)} {
			if _, flags := scanScheme(name + ":a"); flags.getScheme() != schemeID(id) {
				t.Errorf("scanScheme(%q) returns the scheme %d, expected %d", name, flags.getScheme(), id)
			}
		}
		if actual := lookupScheme(info.name + "x"); actual != unlistedScheme {
			t.Errorf("lookupScheme(%q) = %d, expected unlistedScheme", info.name+"x", actual)
		}
	}
}

func TestSchemeEntriesMatchSlow(t *testing.T) {
	for _, entry := range schemes {
		for _, rest := range []string{"://H/a/../b", ":ab:c/d/../e", "://", "://h", "://h:", "://h:0", fmt.Sprint("://h:0", entry.defaultPort)} {
			checkParsers(t, entry.name+rest)
			checkNormalize(t, entry.name+rest)
			checkNormalize(t, strings.ToUpper(entry.name)+rest)
		}
	}
}

func TestSchemeEntryDeterminesDefaultPort(t *testing.T) {
	entry := &schemes[lookupScheme("gs")]
	defer func(original schemeInfo) { *entry = original }(*entry)
	*entry = schemeInfo{name: "gs", rules: removesDefaultPort, defaultPort: 70}
	for in, expected := range map[string]string{"gs://h:070": "gs://h", "gs://h:80": "gs://h:80"} {
		if actual := MustParse(in).Canonical(); actual.String() != expected {
			t.Errorf("%q gives %q, expected %q", in, actual, expected)
		}
	}
}

func TestParsePortDoesNotOverflow(t *testing.T) {
	for digits, expected := range map[string]bool{"0": true, "000000000065535": true, "": false, "65536": false, "65616": false, "18446744073709551696": false} {
		if _, ok := parsePort(digits); ok != expected {
			t.Errorf("parsePort(%q) reports %v, expected %v", digits, ok, expected)
		}
		checkNormalize(t, "http://h:"+digits)
	}
}
