package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	links = "HTTP://Bücher.example:80/a b?z=1&a=2#top\n" +
		"http://ann:pw@xn--bcher-kva.example/a%20b?a=2&utm_source=x&z=1\n" +
		"../my_page|1\n" +
		"http://exa mple.com/\n" +
		"//my_host.example\n"
	keys = "http://xn--bcher-kva.example/a%20b?a=2&z=1\nhttps://example.com/my_page%7C1\nhttps://my_host.example/\n"
)

func TestRunCommandIgnoresFileFormatting(t *testing.T) {
	for name, content := range map[string]string{
		"clean":       links,
		"CRLF":        strings.ReplaceAll(links, "\n", "\r\n"),
		"BOM":         "\ufeff" + links,
		"blank lines": "\n" + strings.ReplaceAll(links, "\n", "\n \n\n"),
		"comments":    "# seeds\n" + strings.ReplaceAll(links, "\n", " # title\n"),
		"padding":     " " + strings.ReplaceAll(links, "\n", " \u00a0\n\t"),
	} {
		file := filepath.Join(t.TempDir(), "links.txt")
		if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		var stdout, stderr strings.Builder
		status := runCommand([]string{"-base", "https://example.com/dir/", file}, nil, &stdout, &stderr)
		if status != 1 || stdout.String() != keys || !strings.HasSuffix(stderr.String(), "links: 5, distinct: 3, duplicate: 1, invalid: 1\n") {
			t.Errorf("%s: status %d, output %q, errors %q", name, status, &stdout, &stderr)
		}
	}
}

func TestRunCommandReportsErrors(t *testing.T) {
	for _, c := range []struct {
		args          []string
		stdin, stderr string // stderr is a substring
		status        int
	}{
		{nil, "example.org/a;jsessionid=1?q=a+b&&\nHTTPS://Example.org:443/a?q=a%20b", "links: 2, distinct: 1", 0},
		{[]string{"-"}, links, "line 3: uriref: invalid host at byte 0: the host is missing", 1},
		{nil, links, "line 4: uriref: invalid host at byte 7: ' ' is not allowed", 1},
		{nil, "mailto:a@b", "line 1: uriref: invalid scheme", 1},
		{[]string{"-base", "example.com/a/"}, "..\\b\nhttps://example.com/b", "links: 2, distinct: 1", 0},
		{[]string{"-base", "/a"}, "", "the host is missing", 2},
		{[]string{"a", "b"}, "", "at most one file", 2},
		{[]string{"missing.txt"}, "", "missing.txt", 1},
	} {
		var stdout, stderr strings.Builder
		if status := runCommand(c.args, strings.NewReader(c.stdin), &stdout, &stderr); status != c.status || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("%q: status %d, errors %q", c.args, status, &stderr)
		}
	}
}
