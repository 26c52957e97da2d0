package uriref

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type addressCase struct {
	In  string
	Out *string
}

func TestParseAddressCases(t *testing.T) {
	cases := append(readCases[addressCase](t, "address.jsonl"), []addressCase{
		{"192.0.2.1:80/a/../é", new("https://192.0.2.1:80/%C3%A9")},
		{"http://ann:pw@h", new("http://ann:pw@h/")},
		{"Bücher.example:443", new("https://xn--bcher-kva.example/")},
		{`example.org\a`, new("https://example.org/a")},
		{"example.org//a", new("https://example.org//a")},
		{"\u2003\u200e\x00example.org/a b\u2060\u00ad\u3000\r\n", new("https://example.org/a%20b")},
		{"h/\U000e007f", new("https://h/%F3%A0%81%BF")},
		{"h/go?to=http://g#a #b", new("https://h/go?to=http://g#a%20%23b")},
		{"h:/a", nil},
		{"[::1]:/a", new("https://[::1]/a")},
		{"h:8//a", new("https://h:8//a")},
		{"http://h:?a", new("http://h/?a")},
		{"example.org:/a", nil},
		{"http://example.org:/a", new("http://example.org/a")},
		{"[::1]//a", new("https://[::1]//a")},
		{"http://a,b:'@Ｈ＿1．example/,", new("http://a,b:'@h_1.example/,")},
		{"a.xn--ab-41t/", new("https://a.xn--ab-41t/")},
		{"☕.example/a b:c //d é://", new("https://xn--53h.example/a%20b:c%20//d%20%C3%A9://")},
		{"h/…http://g", new("https://h/%E2%80%A6http://g")},
		{"ftp/a", new("https://ftp/a")},
		{"ftp:example.org", new("ftp://example.org/")},
	}...)
	for _, invalidAddress := range []string{"ann@h", "ann:1@h", "//ann@h", "?q", "#f", ".", `..\a`, "~/a", `\a`, "///a", "//", "about:", "javascript://h", "tel:5550100", ":80",
		"<https://h>", "1. https://h", "https:https://h", "://h", "h/a\nh/b", "h/a\rb", "h/a\u2028b", "ht\ttps://h", "h/\u00a0#a",
		"https://https//h", "https://https:/h", `https\\h`, `http://http:\\h`, "//htps//h", "https://u@https://h", "h/ x://g", "h/\u1680ftp://g", "h/\u3000https://g", "h/\u0085a",
		"(example.com)", "*.example.com", "example.com;", "example.com%2C", "example.com，", "example.com、", "«h»", "a.b~", "⑴.example", "example.com‼", "a–b.example", "h!:80"} {
		cases = append(cases, addressCase{In: invalidAddress})
	}
	for _, c := range cases {
		actual, err := ParseAddress(c.In, "https")
		assertResult(t, fmt.Sprintf("ParseAddress(%q)", c.In), actual.String(), err, c.Out)
		checkAddress(t, c.In)
	}
}

func TestParseAddressAllowsPunctuationOfIDNA2008(t *testing.T) {
	for _, host := range []string{"l\u00b7l", "l\u0387l", "\u05d0\u05f3", "\u05d0\u05f4\u05d0", "\u0f40\u0f0b\u0f40", "\u30a2\u30fb\u30a2"} {
		if _, err := ParseAddress(host+".example", "https"); err != nil {
			t.Errorf("%+q: %v", host, err)
		}
	}
}

func TestParseAddressRequiresSpecialDefaultScheme(t *testing.T) {
	if actual, err := ParseAddress("h:21", "FTP"); actual.String() != "ftp://h/" || err != nil {
		t.Errorf("got %q, %v", actual, err)
	}
	for _, scheme := range []string{"", "file", "https:", "htps", "wſ"} {
		if _, err := ParseAddress("https://h/", scheme); asParseError(t, err).Component != ComponentScheme {
			t.Errorf("the default %q gives %v", scheme, err)
		}
	}
}

var typedHostPattern = regexp.MustCompile(`^([-._a-z0-9]+|\[.*\])$`)

func checkAddress(t testing.TB, text string) {
	actual, err := ParseAddress(text, "https")
	if err != nil {
		if e := asParseError(t, err); e.Offset < 0 || e.Offset > len(text) {
			t.Fatalf("ParseAddress(%q): %v", text, err)
		}
		return
	}
	assertEqualsParsed(t, actual)
	again, err := ParseAddress(actual.String(), "ftp")
	if errors.Is(err, errMistypedScheme) && strings.HasPrefix(actual.Path(), "//") { // as for "h:443//a" and "h/.//a"
		again, err = actual, nil
	}
	if again != actual || err != nil || !typedHostPattern.MatchString(actual.Host()) || !slices.Contains(specialSchemes, actual.Scheme()) {
		t.Fatalf("ParseAddress(%q) = %q, and then %q, %v", text, actual, again, err)
	}
}

func TestParseAddressProperties(t *testing.T) {
	g := newGenerator(23)
	for range getIterationCount(20000) {
		checkAddress(t, strings.TrimLeft(g.generateHref(), "/"))
	}
}

func TestParseAddressErrorMessages(t *testing.T) {
	for text, expected := range map[string]string{
		" HTTPS//example.org/a":      `scheme at byte 6: ` + string(errMistypedScheme),
		"https://https://h":          `scheme at byte 13: ` + string(errMistypedScheme),
		" h/a  https://g/b":          `reference at byte 4: white space before a scheme and "://" starts another address; expected exactly one address`,
		" http://u@%C3%A9é.example，": "host at byte 26: ',' is punctuation, which is not part of a host name; expected only an address",
		"“example.com”":              "host at byte 0: U+201C '“' is punctuation, which is not part of a host name; expected only an address",
		"\u200bh/é\tb":               "reference at byte 7: tab or line break inside the text; expected exactly one address",
		" h/a  # b":                  `fragment at byte 4: white space before "#" starts a comment; expected exactly one address`,
		" h:65536":                   "port at byte 3: not a number from 0 to 65535",
		"//a b":                      "host at byte 2: ' ' is not allowed",
		"":                           "host at byte 0: the host is missing",
		"//?q":                       "host at byte 2: the host is missing, and the text starts with a path, a query or a fragment",
	} {
		if _, err := ParseAddress(text, "https"); fmt.Sprint(err) != "uriref: invalid "+expected {
			t.Errorf("%q:\n got %v\nexpected %s", text, err, expected)
		}
	}
}
