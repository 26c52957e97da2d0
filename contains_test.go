package uriref

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"
)

// A recordingFileSystem is an empty file system that records the name of each file that is
// opened.
type recordingFileSystem []string

func (log *recordingFileSystem) Open(name string) (http.File, error) {
	*log = append(*log, name)
	return nil, fs.ErrNotExist
}

// checkContains reports whether "/pub/" contains encodedPath. If so, it verifies that servers
// and FilePath resolve the path inside that directory.
func checkContains(t testing.TB, encodedPath string) bool {
	other, err := Parse("http://h" + encodedPath)
	if err != nil || !MustParse("http://h/pub/").Contains(other) {
		return false
	}
	var openedPaths recordingFileSystem
	if u, err := other.URL(); err == nil {
		http.FileServer(&openedPaths).ServeHTTP(httptest.NewRecorder(), &http.Request{Method: "GET", URL: u})
	}
	if name, err := unix.convertURIToPath(MustParse("file://" + other.Path())); err == nil {
		openedPaths = append(openedPaths, name)
	}
	if name, err := windows.convertURIToPath(MustParse("file:///C:" + other.Path())); err == nil {
		openedPaths = append(openedPaths, strings.ReplaceAll(name[len("C:"):], `\`, "/"))
	}
	for _, name := range append(openedPaths, strings.Join(slowSplitDecodedPath(slowDecode(other.Path())), "/")) {
		if !strings.HasPrefix(path.Clean(name)+"/", "/pub/") {
			t.Fatalf("/pub/ contains %q, which reaches %q", other, name)
		}
	}
	return true
}

func (g generator) generatePathNearPub() string {
	return g.joinRandom(1, "/.", "/", "/a/..") + g.pickOne("/pub", "/pub", "/%70ub", "/public") +
		g.joinRandom(6, "/", "/", "/a", "/..", ".", "%2e", "%2F", "%5C", ";", "%3B", "%00", "%25", "?", "admin")
}

func TestContainsRejectsPathTraversal(t *testing.T) {
	g, containedCount, totalCount := newGenerator(25), 0, getIterationCount(30000)
	for range totalCount {
		if checkContains(t, g.generatePathNearPub()) {
			containedCount++
		}
	}
	if containedCount < totalCount/20 || containedCount > totalCount/2 {
		t.Errorf("%d of %d paths were contained; expected a mix of both results", containedCount, totalCount)
	}
}

func TestContains(t *testing.T) {
	for directory, others := range map[string]map[string]bool{
		"https://h/pub/": {
			"https://u@h:/pub/?a#b": true, "https://h/./pub/a%2Fb": true, "https://h/pub": false, "http://h/pub/": false, "https://h:8/pub/": false,
			"https://h./pub/": false, "//h/pub/": false, "/pub/": false, "https:/pub/": false, "https://h/pub/a/../b": false,
			"https://h/pub/%2e%2e;/a": false, "https://h/pub/..%5Ca": false, "https://h/pub%2Fa": false,
		},
		"ftp://h/é":        {"FTP://H:021/%c3%a9/a": true, "ftp://h/éa": false},
		"x://h:99999":      {"x://h:099999/a": true, "x://h:34463/a": false},
		"//h/":             {"//h/": false},
		"https://h/pub":    {"https://h/pub": true, "https://h/pub/": true, "https://h/pu": false, "https://g/pub": false},
		"https://h/a+b":    {"https://h/a%2Bb": false},
		"https://h/C:":     {"https://h/c:": false},
		"app:/cb":          {"app:/cb": true, "APP:///cb/a": true, "app://cb": false, "app://localhost/cb": false, "app:cb": false, "other:/cb": false},
		"app://":           {"app:/a": true, "app:": false, "app:a": false},
		"app:":             {"app:/a": false},
		"ftp:/a":           {"ftp:/a": false, "ftp:///a": false},
		"ftp:///a":         {"ftp:/a": false},
		"file:/srv/":       {"file:/srv/a": true, "file://LOCAL%48OST/srv/": true, "file://h/srv/": false, "file://localhost:1/srv/": false, "file:/srv": false, "file:/SRV/": false, "x:/srv/": false},
		"file://h/a@b":     {"file://H/a%40b/c": true, "file:///a@b": false, "file://h/a%2540b": false},
		"file:/a%2Fb":      {"file:/a%2fb/c": true, "file:/a/b": false},
		"file:///C:":       {"file:///c%3a/a": true, "file:///d:/": false, "file:///c:a": false, "file://": false, "file:///": false},
		"file:///C":        {"file:///c": false, "file:///c:": false},
		"file:///1:/C:":    {"file:///1:/c:": false},
		"file://localhost": {"file:///c:": true},
		"ws://Bü/":         {"WS://XN--B-EHA/a": true, "ws://b%C3%BC/": true, "ws://bÜ/": false},
		"ftp://a／b/":       {"ftp://a／b/c": true, "ftp:///": false},
		"x://ü/":           {"x://xn--tda/": false},
		"x://a!:p@h/":      {"x://a%21@h/": true, "x://a!:q@h/": true, "x://A!@h/": false, "x://h/": false},
		"x://:p@h/":        {"x://b@h/": true},
		"ftp://a@h/":       {"ftp://b@h/": true},
		"s3://bucket/dir":  {"s3://bucket/dir/a": true, "s3://bucket/./dir/a": false},
	} {
		for other, expected := range others {
			if MustParse(directory).Contains(MustParse(other)) != expected {
				t.Errorf("%q contains %q: expected %v", directory, other, expected)
			}
		}
	}
}

// generateFileURI returns the file URI of segments, in a random encoding that an editor or a
// runtime may use.
func (g generator) generateFileURI(segments []string) Reference {
	uri := g.pickOne("file://", "file://", "file:", "FILE://localhost", "file://LocalHost")
	for i, segment := range segments {
		if uri += g.pickOne("/", "/", "/", "/./"); i == 0 && len(segment) == len("C:") && segment[1] == ':' {
			segment = g.pickOne(strings.ToUpper(segment), strings.ToLower(segment))
		}
		for _, r := range segment {
			if _, err := Parse("/" + string(r)); err == nil && !strings.ContainsRune("/?#", r) && !g.isOneIn(3) {
				uri += string(r)
				continue
			}
			for _, b := range []byte(string(r)) {
				uri += fmt.Sprintf(g.pickOne("%%%02X", "%%%02x"), b)
			}
		}
	}
	return MustParse(uri)
}

func TestContainsMatchesFilePathPrefix(t *testing.T) {
	g, containedCount, totalCount := newGenerator(26), 0, getIterationCount(20000)
	names := []string{"a", "A", "ab", "a b", "a+b", "a@b", "a%40b", "a%2Fb", "a/b", `a\b`, "b", "é", "É", "%", "%25", "%2e%2e", "...", "a;b", "a?", "a#", "c:", "C:", "c%3A"}
	for range totalCount {
		directory := []string{g.pickOne("c:", "d:", "c", "C", "srv", "c%3A")}
		for range g.IntN(3) {
			directory = append(directory, g.pickOne(names...))
		}
		// Start from the directory, and then change, remove or add segments.
		file := slices.Clone(directory[:len(directory)-g.IntN(2)*g.IntN(len(directory))])
		switch at := g.IntN(len(file)); g.IntN(6) {
		case 0:
			file[at] = g.pickOne("d:", "c", "ab", file[at]+g.pickOne(names...))
		case 1:
			file = append(file[:at], strings.Split(strings.Join(file[at:], "/"), "/")...)
		case 2:
			file = append(file[:at], strings.Join(file[at:], "/"))
		case 3:
			file = append(file, g.pickOne(names...))
			file[max(at, 1)] = g.pickOne(names...)
		}
		for range g.IntN(3) {
			file = append(file, g.pickOne(g.pickOne(names...), g.pickOne(names...), ".."))
		}

		expected := len(file) >= len(directory) && slices.Equal(file[:len(directory)], directory) && !slices.Contains(file, "..")
		if a, b := g.generateFileURI(directory), g.generateFileURI(file); a.Contains(b) != expected {
			t.Fatalf("%q contains %q: expected %v, as for the paths %q and %q", a, b, expected, directory, file)
		}
		if expected {
			containedCount++
		}
	}
	if containedCount < totalCount/5 || containedCount > totalCount*4/5 {
		t.Errorf("%d of %d files were contained; expected a mix of both results", containedCount, totalCount)
	}
}

func TestContainsDoesNotAllocateForFiles(t *testing.T) {
	directory, file := MustParse("file:///C:/a+b"), MustParse("file://localhost/c%3A/a%2Bb/c")
	assertAllocationCount(t, file.String(), 0, func() { directory.Contains(file) })
}

func TestRebase(t *testing.T) {
	for _, c := range []struct{ r, from, to, expected string }{ // an empty expected value means false
		{"http://BACKEND:8080/v1/./%61?%7e#", "http://backend:8080/v1?x", "HTTPS://u@E:443/%73hop?y#z", "HTTPS://u@E:443/%73hop/a?%7e#"},
		{"http://b/v1/", "http://b/v1", "http://e/shop", "http://e/shop/"},
		{"http://b/v1/", "http://b/v1/", "http://e/shop", "http://e/shop/"},
		{"http://b/v1", "http://b/v1", "http://e/shop/", "http://e/shop/"},
		{"http://b?q", "http://b/", "http://e/shop", "http://e/shop?q"},
		{"http://b/v1//a", "http://b/v1/", "http://e", "http://e//a"},
		{"http://b/é", "http://b", "file://", "file:///%C3%A9"},
		{"http://b/a", "http://b", "app:/", "app:/a"},
		{"http://b//a", "http://b", "app:/", ""},
		{"http://b/v1", "http://b/v1/", "http://e/", ""},
		{"/v1/a", "http://b/v1", "http://e/", ""},
		{"http://b/a", "http://b", "/shop", ""},
		{"http://b/a", "http://b", "http://e/a/../b", ""},
		{"http://b/a", "http://b", "urn:ex:a", ""},
	} {
		if actual, ok := MustParse(c.r).Rebase(MustParse(c.from), MustParse(c.to)); actual != MustParse(c.expected) || ok != (c.expected != "") {
			t.Errorf("%+v: got %q, %v", c, actual, ok)
		}
	}
}

func (g generator) generateRebaseArguments() (r, from, to string) {
	generateDirectory := func() string {
		return g.pickOne("http://h", "HTTPS://u@Bü:443", "x:/", "x://", "file://", "file:/C:", "s3://b") + g.joinRandom(3, "/", "/a", "/%62", "/.", "/é", "/a%2Fb")
	}
	from = generateDirectory()
	return from + g.joinRandom(1, "/", "/") + g.generatePath() + g.joinRandom(2, "?%7e", "#é"), from, generateDirectory() + g.joinRandom(1, "?q", "/..")
}

// checkRebase reports whether Rebase succeeds. If so, it verifies that Rebase is its own inverse.
func checkRebase(t testing.TB, text, fromText, toText string) bool {
	r, err := Parse(text)
	from, fromErr := Parse(fromText)
	to, toErr := Parse(toText)
	if errors.Join(err, fromErr, toErr) != nil {
		return false
	}
	actual, ok := r.Rebase(from, to)
	if isPossible := from.Contains(r) && to.Contains(to); !ok {
		if actual != (Reference{}) || isPossible && (to.HasAuthority() || !strings.Contains(r.Canonical().Path(), "//")) {
			t.Fatalf("%q from %q to %q gives %q, false", r, from, to, actual)
		}
		return false
	}
	assertEqualsParsed(t, actual)
	if !from.Contains(r) || !to.Contains(actual) || actual.Authority() != to.Authority() || actual.getQueryAndFragment() != r.getQueryAndFragment() {
		t.Fatalf("%q from %q to %q gives %q", r, from, to, actual)
	}

	listSegments := func(r Reference) []string {
		segments := strings.Split(strings.TrimSuffix(slowDecode(r.Canonical().Path()), "/"), "/")
		if r.hasSchemeRule(isFileScheme) && len(segments) > 1 { // a drive letter is case-insensitive
			segments[1] = strings.ToLower(segments[1])
		}
		return slices.DeleteFunc(segments, func(s string) bool { return s == "." }) // only some schemes preserve it
	}
	back, ok := actual.Rebase(to, from)
	if ok && (!from.Contains(back) || !slices.Equal(listSegments(back), listSegments(r))) || !ok && from.HasAuthority() && from.Contains(from) {
		t.Fatalf("%q from %q to %q gives %q, and then %q, %v", r, from, to, actual, back, ok)
	}
	return true
}

func TestRebaseProperties(t *testing.T) {
	g, rebasedCount, totalCount := newGenerator(27), 0, getIterationCount(30000)
	for range totalCount {
		if r, from, to := g.generateRebaseArguments(); checkRebase(t, r, from, to) {
			rebasedCount++
		}
	}
	if rebasedCount < totalCount/10 || rebasedCount > totalCount*9/10 {
		t.Errorf("%d of %d references were rebased; expected a mix of both results", rebasedCount, totalCount)
	}
}
