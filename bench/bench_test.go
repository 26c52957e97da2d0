package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestTablesHaveFiniteValues(t *testing.T) {
	for name, only := range map[string]string{"peers": "", "calls": "Repair|Middleware", "growth": "`0`"} {
		var out strings.Builder
		tables[name](runner{out: &out, corpora: generateCorpora().addScripts().addRareInputs(), rowPattern: regexp.MustCompile(only)})
		if text := out.String(); strings.Count(text, "\n") < 3 || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestDenormalizeURLs(t *testing.T) {
	actual := denormalizeURLs([]string{"http://h/a%2F?%3D", "mailto:a", "https://h", "https://h:1/"})
	if expected := "HTTP://H:80/x/../a%2f%7e?%3d HTTPS://H:443/x/../%7e HTTPS://H:1/./%7e"; strings.Join(actual, " ") != expected {
		t.Errorf("got %q", actual)
	}
}
