package uriref

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"log/slog"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

type redactCase struct {
	In, Out string
	Show    []string
}

func TestRedactCases(t *testing.T) {
	cases := readCases[redactCase](t, "redact.jsonl")
	for in, out := range map[string]string{ // an empty value means no change
		// Credentials.
		"//@":                     "//xxxxx@",
		"x://a@b@c/d@e":           "x://xxxxx@c/d@e",
		"ann:p/w@tcp(db)/app?a=b": "ann:xxxxx@tcp(db)/app?a=xxxxx",
		"ann:p?w@tcp(db)/app":     "ann:xxxxx",
		"h/a#b@c/secret":          "xxxxx",
		`WSS://\/t0ken@h/`:        `WSS://\/xxxxx@h/`,
		"blob:ftp:///t0ken@h":     "blob:ftp:///xxxxx@h",
		"x:///a@h":                "",
		"ann/pw@db":               "xxxxx@db",
		" https://ann:pw@h/":      "xxxxx@h/",
		"/a@b":                    "",
		"?a@b":                    "?xxxxx",
		"#a@b":                    "#xxxxx",
		"urn:ex:a":                "",
		"DATA:,a@b":               "DATA:xxxxx@b",
		"pkg:npm/a@1":             "",
		"file://t0ken@h/a":        "file://xxxxx@h/a",

		// A scheme that may be a token.
		"a1b2--------:@h/a":      "xxxxx@h/a",
		"a1b2-------:@h/a":       "a1b2-------:xxxxx@h/a",
		"abcdefghijklmnop:a=@h":  "xxxxx",
		"abcdefghijklmnop:/cb":   "",
		"abcdefghijklmnop://u@h": "abcdefghijklmnop://xxxxx@h",

		// Credentials whose end is ambiguous.
		"https://q2Zr+/Ab3xY9k1=@h": "https://xxxxx",
		"x:///q2ZrAb3xY9k1@h":       "x://xxxxx",
		"x://q2ZrAb3xY9k1@h/a":      "x://xxxxx@h/a",
		"x://q2Zr/Ab3xY9k1":         "",
		"x://q2Zr.h/Ab3xY9k1@h":     "",
		"x://q2Zr/Ab3@h":            "",
		"file://q2Zr/Ab3xY9k1@h":    "",
		"/q2Zr/Ab3xY9k1@h":          "",
		"https://ann:p@ss/word@h":   "https://xxxxx",
		"https://ann:pw@h/@a":       "https://xxxxx",
		"https://ann@h:80/@a":       "https://xxxxx",
		"https://ann:p?w@h":         "https://xxxxx",
		"ftp://ann:42#pw@h":         "ftp://xxxxx",
		"//ann:42/pw@db":            "//xxxxx",
		"x://[::1]/a@b":             "x://xxxxx",
		"db;password=a@b":           "xxxxx",
		"x://h/a@b":                 "",
		"http://[::1]/@ann":         "",
		"blob:https://h:8080/@ann":  "",

		// Before the query.
		"http://h:":                   "http://h:xxxxx",
		"http://h:/a?b#c":             "http://h:xxxxx",
		"jdbc:mysql://ann:pw":         "jdbc:mysql://ann:xxxxx",
		"x://u@h:8a/b":                "x://xxxxx@h:xxxxx",
		"x://[::1]:pw":                "x://[::1]:xxxxx",
		"x://ann:p]w":                 "x://ann:xxxxx",
		"x://a]:1":                    "",
		"x://a:b]:1":                  "x://a:xxxxx",
		"x://[a:pw":                   "x://[a:xxxxx",
		"x://h%3Db/c":                 "x://h%3Dxxxxx",
		"x://h;a=b:c":                 "x://h;a=xxxxx",
		"x://h:a;b=c":                 "x://h:xxxxx",
		"x://h:a/b:c%40d":             "x://h:xxxxx",
		"x://h:1/a%40b":               "",
		"/a;jsessionid=1/b?c=1":       "/a;jsessionid=xxxxx",
		"/a%3d1":                      "/a%3dxxxxx",
		"/a%25253D1":                  "/a%25253Dxxxxx",
		"/a%3A1%2540h":                "/a%3Axxxxx",
		"/a:1%40h":                    "/a:xxxxx",
		"/a:b=c@d":                    "/a:xxxxx",
		"/a=b:c@d":                    "/a=xxxxx",
		"/ann:p?w@h":                  "/ann:xxxxx",
		"/%%3D1":                      "/%%3Dxxxxx",
		"/%a=1":                       "/%a=xxxxx",
		"/@a/b:c/%25/%3/3D/%253E/%3":  "",
		"https%3A%2F%2Fann%3Apw%40h/": "https%3Axxxxx",

		// Tokens in the path, at each threshold.
		"/abcdefghijklmno/ABCDEFGHIJKLMNOP/0123456789012345": "/abcdefghijklmno/xxxxx/xxxxx",
		"/a1b2-------/a1b2--------/a1b---------/":            "/a1b2-------/xxxxx/a1b---------/",
		"/aB-cD-eF----/Ab-Cd-Ef----/1A-2B-C3----":            "/xxxxx/Ab-Cd-Ef----/xxxxx",
		"/abcdefgh%41ijklmnopqrstuv/%4A%4B%4C%4D":            "",
		"/%zzabcdefghijklmn":                                 "/xxxxx",
		"x://abcdefghijklmnopq/a?abcdefghijklmnopq=1":        "x://abcdefghijklmnopq/a?abcdefghijklmnopq=xxxxx",
		"abcdefghijklmnop/a":                                 "xxxxx/a",
		"x:u@abcdefghijklmnop":                               "x:xxxxx@xxxxx",
		"/abcdefghijklmnop/a=1":                              "/xxxxx/a=xxxxx",
		"/a;b=abcdefghijklmnop":                              "/a;b=xxxxx",
		"/xxxxx=a":                                           "/xxxxx=xxxxx",

		// Control characters.
		"//h\r/\x00\x1b[2J\x7f\u0085\u00a0\xc2": "//h%0D/%00%1B[2J%7F%C2%85\u00a0\xc2",
		"/\n=1":                                 "/%0A=xxxxx",

		// The query.
		"?":                       "",
		"?&a=1&":                  "?&a=xxxxx&",
		"?a=&b==c&=d":             "?xxxxx&b=xxxxx&=xxxxx",
		"?$top=1&a.b-c_d~[e]=2":   "?$top=xxxxx&a.b-c_d~[e]=xxxxx",
		"?a+b=1&é=2&%2541=3&a;=4": "?xxxxx&xxxxx&xxxxx&xxxxx",
	} {
		cases = append(cases, redactCase{In: in, Out: cmp.Or(out, in)})
	}
	cases = append(cases,
		redactCase{"?a+b=1&c&C=2&d=#e", "?a+b=1&c&C=xxxxx&d=#xxxxx", []string{"a b", "c", "d", "e"}},
		redactCase{"?a=1\n2", "?a=1%0A2", []string{"a"}},
		redactCase{"mailto:?a+b=1&a%20b=2", "mailto:?xxxxx&a%20b=2", []string{"a b"}},
	)
	for _, c := range cases {
		if actual := Redact(c.In, c.Show...); actual != c.Out {
			t.Errorf("Redact(%q, %q) = %q, expected %q", c.In, c.Show, actual, c.Out)
		}
		checkRedact(t, c.In)
	}
}

func TestLogValueRedacts(t *testing.T) {
	var log strings.Builder
	slog.New(slog.NewJSONHandler(&log, nil)).Info("", "url", MustParse("https://ann:pw@h/a?appid=k#/reset/k"))
	if !strings.Contains(log.String(), `"url":"https://xxxxx@h/a?appid=xxxxx#xxxxx"`) {
		t.Errorf("got %s", &log)
	}
}

func TestRedactAllocations(t *testing.T) {
	for s, expected := range map[string]int{
		"": 0, "https://h:1/@a/b%20c?#": 0, "mailto:a@b": 0, "/?page=2": 0, "/" + strings.Repeat("a b/", 1000): 0,
		"https://u:p@h/?a=1&b=2#c": 1, "/a;b=c": 1,
	} {
		assertAllocationCount(t, s, expected, func() { Redact(s, "page") })
	}
}

// If a rule restarted its search at each of these bytes, this test would time out.
func TestRedactIsLinear(t *testing.T) {
	for _, substring := range []string{":", "@", "%25", "25", "&", "a:", ":@", "%3A", "=", "[", "a=%41&", "/", "a1b2c3d4e5f6/"} {
		for _, before := range []string{"", "/%", "x://", "x://h/", "x://h/?"} {
			s := before + strings.Repeat(substring, 1<<20)
			var actual string
			if allocatedBytes := measureAllocatedBytes(func() { actual = Redact(s) }); allocatedBytes > 24*len(s) || len(actual) > 2*len(s)+len(redactionMarker) {
				t.Errorf("%q and a run of %q: %d bytes allocated, and %d written, for %d", before, substring, allocatedBytes, len(actual), len(s))
			}
		}
	}
}

// A generated secret consists of this letter, which no template or outer URL contains, and
// punctuation.
const secretLetter = "Ж"

// passwordPunctuation contains the symbols that password generators use.
const passwordPunctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ "

// secretTemplates have "_" at the position of a secret. terminators lists the symbols that end
// the secret at that position, both for Redact and for the program that parses the address.
var secretTemplates = []struct{ template, terminators string }{
	{"https://ann:_@h/a?b=c", ""},
	{"https://_@h/", "/?#"},
	{"postgres://ann:_@db:5432/app?sslmode=require", ""},
	{"postgres://ann:42/_@db", ""},
	{"postgres://ann:_", "@"},
	{"redis://:_@cache", ""},
	{"mongodb://ann:_@a:1,b:2/", ""},
	{"ann:_@tcp(db:3306)/app?tls=true", ""},
	{"host=db user=ann password=_ dbname=app", ""},
	{"Server=db;Password=_;", ""},
	{"jdbc:mysql://ann:_@db/app", ""},
	{"jdbc:oracle:thin:ann/_@//db:1521/app", ""},
	{"jdbc:sqlserver://db:1433;password=_;encrypt=true", ""},
	{"jdbc:postgresql://db/app?user=ann&password=_", "&"},
	{"https://h/fetch/https://ann:_@other/", ""},
	{"https://h/a;jsessionid=_?b", ""},
	{"https://h/?appid=_&b=2", "&"},
	{"https://h/#/reset/_", ""},
	{"h/#/reset/ann@h/_", ""},
	{"h/?to=ann@h&key=_", ""},
	{"https:///_@h/", "/?#"},
	{"data:_@tcp(db)/app", ""},
}

// checkEmbeddedSecret inserts a secret into a template, and then repeatedly nests the result
// in outerURL. It fails if Redact preserves any part of the secret.
func checkEmbeddedSecret(t testing.TB, outerURL, punctuation string, templateIndex int) {
	p, secret := secretTemplates[templateIndex%len(secretTemplates)], secretLetter
	for _, b := range []byte(punctuation) {
		if !strings.Contains(p.terminators, string(b)) {
			secret += string(b) + strings.Repeat(secretLetter, templateIndex/len(secretTemplates)%2)
		}
	}
	s := strings.Replace(p.template, "_", secret+secretLetter, 1)
	for range 3 {
		if actual := Redact(s); strings.Contains(actual, secretLetter) || strings.Contains(actual, "D0") {
			t.Fatalf("%q is redacted to %q", s, actual)
		}
		s = outerURL + url.QueryEscape(s)
	}
}

func TestRedactRemovesEmbeddedSecret(t *testing.T) {
	g := newGenerator(14)
	for i := range getIterationCount(40000) {
		outerURL := g.pickOne("https://h/login?next=", "/cb?a=1&url=", "x://u:p@h:1/?", "example.com?to=", "https://h/#")
		checkEmbeddedSecret(t, outerURL, g.joinRandom(6, strings.Split(passwordPunctuation, "")...), i)
	}
}

func TestRedactRemovesRandomTokenFromCredentials(t *testing.T) {
	g, secret := newGenerator(17), make([]byte, 32)
	for range getIterationCount(5000) {
		for i := range secret {
			secret[i] = byte(g.Uint32())
		}
		for _, s := range []string{"redis://" + base64.StdEncoding.EncodeToString(secret) + "@cache", hex.EncodeToString(secret[:20]) + ":x-oauth-basic@cache"} {
			if actual := strings.TrimPrefix(Redact(s), "redis://"); actual != "xxxxx" && actual != "xxxxx@cache" {
				t.Fatalf("%q is redacted to %q", s, actual)
			}
		}
	}
}

// checkRedact verifies that Redact only replaces ranges of s and encodes its control
// characters, and that Redacted returns the same text.
func checkRedact(t testing.TB, s string) {
	actual := Redact(s)
	if r, err := Parse(s); err == nil && (r.Redacted() != actual || !strings.HasPrefix(actual, r.Scheme()) && !isPossibleToken(r.Scheme())) {
		t.Fatalf("Redact(%q) = %q, but Redacted = %q", s, actual, r.Redacted())
	}
	if strings.ContainsFunc(actual, unicode.IsControl) {
		t.Fatalf("Redact(%q) = %q, which contains a control character", s, actual)
	}
	rest := controlCharacterPattern.ReplaceAllStringFunc(s, url.PathEscape)
	for preserved := range strings.SplitSeq(actual, redactionMarker) {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.Trim(preserved, "x")); !found {
			t.Fatalf("Redact(%q) = %q, which contains text that is not in the input", s, actual)
		}
	}
}

var controlCharacterPattern = regexp.MustCompile(`\p{Cc}`)

func TestRedactTokenRuleMatchesRegexp(t *testing.T) {
	longRun, transition := regexp.MustCompile(`[A-Za-z0-9]{16}`), regexp.MustCompile(`^([A-Za-z][0-9]|[0-9][A-Za-z]|[a-z][A-Z])`)
	g := newGenerator(16)
	for range getIterationCount(20000) {
		segment := g.joinRandom(9, "a", "abcde", "Z", "XYZ", "7", "2024", "-", "_", "é", "%41", "%c3", "%")
		masked, transitionCount := slowEscape.ReplaceAllString(segment, "---"), 0
		for i := range len(masked) {
			if transition.MatchString(masked[i:]) {
				transitionCount++
			}
		}
		expected := segment
		if longRun.MatchString(masked) || len(segment) >= 12 && transitionCount >= 3 {
			expected = redactionMarker
		}
		if actual := Redact("https://h/a/" + segment + "/b"); actual != "https://h/a/"+expected+"/b" {
			t.Fatalf("segment %q: got %q, expected the segment %q", segment, actual, expected)
		}
	}
}

func TestRedactProperties(t *testing.T) {
	g := newGenerator(15)
	for range getIterationCount(15000) {
		checkRedact(t, g.generateInvalidLink())
		checkRedact(t, g.joinRandom(7, "a:", "//", "/", "h", ":", "1", "é", "%20", "%3D", "%3d", "%3A", "%40", "%25", "3D", "40", "=", "@"))
	}
}
