package integration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/uriref/uriref"
)

// resolveScript reads chains of a base URL and links. It resolves each link against the
// previous result, and writes the parts of the last result.
const resolveScript = `
	const results = JSON.parse(require("fs").readFileSync(0, "utf8")).map(([page, ...links]) => {
		try {
			const u = links.reduce((base, href) => new URL(href, base), page);
			return {href: u.href, host: u.hostname};
		} catch {
			return {};
		}
	});
	process.stdout.write(JSON.stringify(results));`

type nodeResult struct{ Href, Host string }

func resolveInNode(t *testing.T, chains [][]string) (results []nodeResult) {
	t.Helper()
	input, _ := json.Marshal(chains)
	cmd := exec.CommandContext(t.Context(), findProgram(t, "nodejs", "node"), "-e", resolveScript)
	cmd.Stdin = bytes.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output, &results); err != nil || len(results) != len(chains) {
		t.Fatalf("%d results, %v", len(results), err)
	}
	return results
}

func (g generator) generateBase() string {
	return g.pickOne("https://example.com/a/b/c?q#f", "http://u:p@h:8080", "ftp://h/a//", "HTTP://Bücher.example:80/a/%2e%2E/é/b?'", "wss://0x7f.1/a/b/..")
}

func (g generator) generateLink() string {
	text := func() string {
		return g.joinRandom(3, "a", "B", "1", ".", "-", "é", "資", "😀", " ", "\t", "\n", "\x01", "\x7f", "\u200e", "\ufeff", "%", "%4", "%41", "%2f", "%2e",
			"'", `"`, "<", "|", "^", "`", "{", "[", "]", ";", "=", "&", ":", "@", "~")
	}
	host := g.pickOne("example.com", "h", "EXAMPLE.com.", "a_b", "a..b", "-a-", "Bücher.example", "ＥＸ。com", "faß.de", "xn--bcher-kva.de", "xn--a.de", "XN--8i7caa", "%65x.com", "%C3%A9", "a\u00adb",
		"[::1]", "[0:0::A]", "[1:2:3:4:5:6:7:8]", "[::ffff:1.2.3.4]", "[1::2::3]", "[::1.2.3]", "[v1.a]", "[::1", text(),
		g.joinRandom(5, "0", "1", "0x", "7f", "09", "255", "256", "65536", ".", ".", "."))
	link := g.joinRandom(1, " ", "\t", "\x00") + g.pickOne("", "", "", "http:", "https:", "HTTPS:", "ws:", "ftp:", "ht\ttp:")
	if g.IntN(2) == 0 {
		link += g.pickOne("//", "//", "//", "//", "", "/", `\\`, `/\`, "///") + g.joinRandom(1, "", "", "u@", text()+":"+text()+"@") + host +
			g.joinRandom(1, "", ":", ":0", ":21", ":80", ":443", ":0443", ":8080", ":65535", ":65536", ":8a")
	}
	for range g.IntN(5) {
		link += g.pickOne("/", "/", "/", `\`, "") + g.pickOne("a", "b.c", "", ".", "..", "..", "%2e", ".%2E", "...", text())
	}
	return link + g.joinRandom(1, "?"+text()+g.joinRandom(1, "?", `\`, "/../")) + g.joinRandom(1, "#"+text()+g.joinRandom(1, "#", "?")) + g.joinRandom(1, " ", "\n")
}

var (
	specialSchemePattern = regexp.MustCompile(`^(https?|wss?|ftp):`)
	urlPattern           = regexp.MustCompile(`^(\w+://)([^/]*@)?([^/]*)([^#]*)(#?)(.*)$`)
	dotSegmentPattern    = regexp.MustCompile(`/\.\.?(/|$)`)
	disallowedPattern    = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[^\w.~!$&'()*+,;=:@/?-]`)
)

// encodeMatches percent-encodes each match of pattern in s that is a single byte.
func encodeMatches(pattern *regexp.Regexp, s string) string {
	return pattern.ReplaceAllStringFunc(s, func(m string) string {
		if len(m) > 1 {
			return m
		}
		return fmt.Sprintf("%%%02X", m[0])
	})
}

// encodeForRFC3986 converts a WHATWG serialization to the form that uriref returns: bytes that
// RFC 3986 disallows are percent-encoded, and an IPv6 address follows RFC 5952.
func encodeForRFC3986(href string) string {
	m := urlPattern.FindStringSubmatch(href)
	if strings.HasPrefix(m[3], "[") {
		m[3] = uriref.MustParse("//" + m[3]).Canonical().Authority()
	}
	return m[1] + encodeMatches(disallowedPattern, m[2]) + m[3] + encodeMatches(disallowedPattern, m[4]) + m[5] + encodeMatches(disallowedPattern, m[6])
}

func TestResolveLinkMatchesNode(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(2, 9110))}
	pairs := make([][]string, 60000)
	for i := range pairs {
		pairs[i] = []string{g.generateBase(), g.generateLink()}
	}

	counts := map[string]int{}
	for i, nodeResult := range resolveInNode(t, pairs) {
		base, href := pairs[i][0], pairs[i][1]
		actual, err := uriref.MustParse(base).ResolveLink(href)
		var outcome string
		switch {
		case nodeResult.Href == "" && err != nil:
			outcome = "both reject"
		case !specialSchemePattern.MatchString(nodeResult.Href) && !specialSchemePattern.MatchString(actual.String()):
			outcome = "another scheme"
		case specialSchemePattern.MatchString(nodeResult.Href) && actual.String() == encodeForRFC3986(nodeResult.Href):
			outcome = "same result"
		case nodeResult.Href == "" && strings.Contains(actual.Host(), "xn--") && isASCIIName(actual.Host(), href):
			outcome = "an invalid xn-- label, which the current standard accepts"
		case err != nil && strings.ContainsAny(nodeResult.Host, "\"{}`"):
			outcome = "a host that no URI can have"
		case err != nil && strings.Contains(err.Error(), "is empty") && strings.Contains("."+nodeResult.Host, ".."):
			outcome = "a non-ASCII host with an empty label"
		default:
			outcome = "different"
			if counts[outcome] < 10 {
				t.Errorf("%q on %q gives %q, %v; Node gives %q", href, base, actual, err, nodeResult.Href)
			}
		}
		counts[outcome]++
	}
	if t.Log(counts); counts["same result"] < len(pairs)/2 || counts["both reject"] < len(pairs)/20 {
		t.Error("the generated inputs have too few of one outcome")
	}
}

// isASCIIName reports whether href contains host itself, so that no IDNA conversion occurred.
func isASCIIName(host, href string) bool {
	return strings.Contains(strings.NewReplacer("\t", "", "\n", "", "%41", "a", "%2e", ".").Replace(strings.ToLower(href)), host)
}

// netURLEncodedPattern matches an escape, and the bytes that LinkURL encodes in a path
// although Node 20 does not. The current standard encodes "^", and a url.URL cannot represent
// the other two.
var netURLEncodedPattern = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[%|^]`)

func TestLinkURLChainMatchesNode(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 9110))}
	chains := make([][]string, 60000)
	for i := range chains {
		chains[i] = []string{g.generateBase(), g.generateLink(), g.pickOne(g.generateLink(), g.generateLink(), "", "#f", "?[", "a")}
	}

	counts := map[string]int{}
	for i, nodeResult := range resolveInNode(t, chains) {
		u, err := url.Parse(chains[i][0])
		for _, href := range chains[i][1:] {
			if err == nil && specialSchemePattern.MatchString(u.Scheme+":") {
				u, err = uriref.LinkURL(u, href)
			}
		}
		if err != nil || !specialSchemePattern.MatchString(u.Scheme+":") || !specialSchemePattern.MatchString(nodeResult.Href) {
			counts["not fetched by both"]++ // TestResolveLinkMatchesNode compares rejections
			continue
		}

		path, query, hasQuery := strings.Cut(urlPattern.FindStringSubmatch(nodeResult.Href)[4], "?")
		expected := encodeMatches(netURLEncodedPattern, path)
		if hasQuery {
			expected += "?" + query
		}
		switch actual, last := u.RequestURI(), strings.Trim(chains[i][2], "\x00\x01\t\n "); {
		case actual == expected && encodeMatches(disallowedPattern, actual) != actual:
			counts["the same, with a byte that RFC 3986 disallows"]++
		case actual == expected:
			counts["the same"]++
		case actual == expected+"?" && !strings.Contains(strings.Split(last, "#")[0], "?"):
			counts["an empty base query, which Node 20 removes"]++
		case dotSegmentPattern.MatchString(path):
			counts["a dot segment after a name that starts with a dot, which Node 20 preserves"]++
		default:
			if counts["different"]++; counts["different"] < 10 {
				t.Errorf("%q requests %q; Node requests %q", chains[i], actual, expected)
			}
		}
	}
	if t.Log(counts); counts["the same"] < len(chains)/3 || counts["the same, with a byte that RFC 3986 disallows"] < len(chains)/20 {
		t.Error("the generated inputs have too few of one outcome")
	}
}
