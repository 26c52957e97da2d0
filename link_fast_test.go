package uriref

import (
	"strings"
	"testing"
)

func TestResolveLinkFastPathMatchesSlowPathOnCorpus(t *testing.T) {
	lines := strings.Split(readPublicData(t, "corpora/page-links.txt"), "\n")
	for _, href := range lines[:getIterationCount(len(lines))] {
		checkLink(t, "https://example.com/a/b?q#f", href)
	}
}

func TestLinkFastPathsAcceptCommonLinks(t *testing.T) {
	for _, baseText := range []string{"https://example.com/a/b?q", "http://192.0.2.1:8080/a%20(b)/", "https://example.de/"} {
		base, baseURL := MustParse(baseText), mustParseURL(t, baseText)
		for _, href := range []string{
			"https://h/a?b#c", "https://h", "//h.de:81/", "/a", "a", "../a", "?q", "#f", "", "a b|?c d'#e f", "|a|", "é?é#é", "/a%2f", "a%20b?%2e", "mailto:a@b",
			"..", ".", "a/../b c", "/é/../.?q", "https://h/a/./b/..#f", "%41/..",
		} {
			_, isResolved := base.resolveLinkFast(href)
			if _, isURLResolved := resolveLinkURLFast(baseURL, href); !isResolved || !isURLResolved {
				t.Errorf("%q on %q takes the slow path: ResolveLink %v, LinkURL %v", href, baseText, !isResolved, !isURLResolved)
			}
			checkLink(t, baseText, href)
		}
	}
}
