package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRunCommand(t *testing.T) {
	file := filepath.Join(t.TempDir(), "links.txt")
	if err := os.WriteFile(file, []byte("HTTP://H\r\n/a b\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args                  []string
		stdin, stdout, stderr string // stderr is a substring
		status                int
	}{
		{args: []string{"HTTP://H:80", "x:/é"}, stdout: "http://h/\nx:/é\n"},
		{args: []string{"-transform", "uri", "x:/é"}, stdout: "x:/%C3%A9\n"},
		{args: []string{"-transform", "iri", "x:/%C3%A9"}, stdout: "x:/é\n"},
		{args: []string{"missing.txt"}, stderr: "pass relative references on standard input", status: 1},
		{args: []string{"my links.txt"}, stderr: "argument 1 is not a file", status: 1},
		{args: []string{"."}, stderr: "argument 1 is not a file", status: 1},
		{args: []string{"http://a b/"}, stderr: "argument 1: uriref: invalid host", status: 1},
		{args: []string{"-relaxed", "//a_b"}, stderr: "-relaxed requires -host", status: 2},
		{args: []string{"-host", "ascii", "//Ü", "//a_b"}, stdout: "//xn--tda\n", stderr: "argument 2: uriref: invalid host name: label at index 0 contains '_'", status: 1},
		{args: []string{"-host", "unicode", "-relaxed", "//xn--tda.a_b"}, stdout: "//ü.a_b\n"},
		{args: []string{"-"}, stdin: "/%41\n\n/%\n/b", stdout: "/A\n/b\n", stderr: "line 3: uriref: invalid path at byte 1", status: 1},
		{args: []string{file}, stdout: "http://h/\n", stderr: "links.txt, line 2: ", status: 1},
		{args: []string{"-transform", "x"}, stderr: "expected none, uri or iri", status: 2},
		{args: []string{"-host", "x"}, stderr: "expected ascii or unicode", status: 2},
	} {
		var stdout, stderr strings.Builder
		status := runCommand(c.args, strings.NewReader(c.stdin), &stdout, &stderr)
		if status != c.status || stdout.String() != c.stdout || !strings.Contains(stderr.String(), c.stderr) {
			t.Errorf("%q: status %d, output %q, errors %q", c.args, status, &stdout, &stderr)
		}
	}
}

func TestRunCommandPrintsSamples(t *testing.T) {
	var out strings.Builder
	if status := runCommand(nil, nil, &out, &out); status != 0 || !strings.Contains(out.String(), "=> http://example.com/a/~user/x%2Fy\n") {
		t.Errorf("status %d, output %q", status, &out)
	}
}
