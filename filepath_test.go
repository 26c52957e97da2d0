package uriref

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var unix, windows = fileSystem{}, fileSystem{isWindows: true}

// The URIs with "path/to/file" are the examples of RFC 8089, appendices B, D and E.
func TestFilePathOnEachSystem(t *testing.T) {
	for uri, expected := range map[string]struct{ unix, windows string }{ // empty means an error
		"file:///path/to/file":                           {"/path/to/file", ""},
		"file:/path/to/file":                             {"/path/to/file", ""},
		"file://host.example.com/path/to/file":           {"", `\\host.example.com\path\to\file`},
		"file:///c:/path/to/file":                        {"/c:/path/to/file", `c:\path\to\file`},
		"file:c:/path/to/file":                           {},
		"file:///c%7C/path/to/file":                      {"/c|/path/to/file", ""},
		"file://host.example.com/Share/path/to/file.txt": {"", `\\host.example.com\Share\path\to\file.txt`},
		"file:////host.example.com/path/to/file":         {"//host.example.com/path/to/file", ""},
		"file://///host.example.com/path/to/file":        {"///host.example.com/path/to/file", ""},

		"FILE://Local%48ost/c%3A/é%20+?q#f": {"/c:/é +", `c:\é +`},
		"file:///C:/a/../b/":                {"/C:/a/../b/", `C:\a\..\b\`},
		"file:///C:/a%5Cb":                  {`/C:/a\b`, ""},
		"file:///C:":                        {"/C:", ""},
		"file:///1:/a":                      {"/1:/a", ""},
		"file:///C:a/":                      {"/C:a/", ""},
		"file:///%3F%3F/C:/a":               {"/??/C:/a", ""},
		"file:///C:/a%2fb":                  {},
		"file:///C:/a%00":                   {},
		"file://":                           {},
		"file://server":                     {},
		"file://server//a":                  {},
		"file://./pipe/a":                   {},
		"file://%3F/C:/a":                   {},
		"file://a%5Cb/c":                    {},
		"file://[::1]/a":                    {},
		"file://u@/C:/a":                    {},
		"file://c:/a":                       {},
		"http://localhost/C:/a":             {},
		"/C:/a":                             {},
	} {
		for system, expected := range map[fileSystem]string{unix: expected.unix, windows: expected.windows} {
			if actual, err := system.convertURIToPath(MustParse(uri)); actual != expected || (err != nil) != (expected == "") {
				t.Errorf("%q on %+v gives %q, %v; expected %q", uri, system, actual, err, expected)
			}
		}
	}
}

func TestFromFilePathOnEachSystem(t *testing.T) {
	for path, expected := range map[string]struct{ unix, windows string }{ // empty means an error
		"/a\\b\xff/../é": {"file:///a%5Cb%FF/../%C3%A9", ""},
		"//server/share": {"file:////server/share", "file://server/share"},
		`C:\a b`:         {"", "file:///C:/a%20b"},
		`c:/`:            {"", "file:///c:/"},
		`\\wsl$\é\`:      {"", "file://wsl$/%C3%A9/"},
		`\\h@SSL\a`:      {"", "file://h%40SSL/a"},

		`\\host.example.com\Share\path\to\file.txt`: {"", "file://host.example.com/Share/path/to/file.txt"},

		"": {}, "a/b": {}, "C:": {}, "C:a": {}, `\a`: {}, `\\server`: {}, `\\server\`: {}, `\\\a`: {}, "/a\x00": {},
		`\\?\C:\a`: {}, `\\.\pipe\a`: {}, `\\?\UNC\server\share`: {}, `\\LocalHost\c$\a`: {}, `\??\C:\a`: {},
	} {
		for system, expected := range map[fileSystem]string{unix: expected.unix, windows: expected.windows} {
			if actual, err := system.convertPathToURI(path); actual.String() != expected || (err != nil) != (expected == "") {
				t.Errorf("%q on %+v gives %q, %v; expected %q", path, system, actual, err, expected)
			}
		}
	}
}

func checkFilePath(t testing.TB, name string) {
	for _, c := range []struct {
		system fileSystem
		path   string
		valid  bool // unless it contains NUL
	}{{unix, "/" + name, true}, {windows, `C:\` + name, true}, {windows, `\\h\s` + name, true}, {windows, `\\` + name + `\s`, false}} {
		r, err := c.system.convertPathToURI(c.path)
		if c.valid && (err != nil) != strings.Contains(name, "\x00") {
			t.Fatalf("%q gives %q, %v", c.path, r, err)
		}
		if err != nil {
			continue
		}
		assertEqualsParsed(t, r)
		if c.system.isWindows {
			c.path = strings.ReplaceAll(c.path, "/", `\`)
		}
		if back, err := c.system.convertURIToPath(r); back != c.path || err != nil || !slowIsASCII(r.String()) || r.getQueryAndFragment() != "" {
			t.Fatalf("%q gives %q, and round-trips to %q, %v", c.path, r, back, err)
		}
	}
}

func TestFilePathOpensRealFile(t *testing.T) {
	name := filepath.Join(t.TempDir(), "100% é #1;a.txt")
	if err := os.WriteFile(name, []byte("content"), 0o666); err != nil {
		t.Fatal(err)
	}
	r, fromErr := FromFilePath(name)
	back, toErr := r.FilePath()
	if data, err := os.ReadFile(back); string(data) != "content" {
		t.Errorf("%q gives %q, and then %q: %v", name, r, back, errors.Join(fromErr, toErr, err))
	}
}
