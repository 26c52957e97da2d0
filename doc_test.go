package uriref

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// readFiles returns the text of the files that match the patterns, by name.
func readFiles(t *testing.T, patterns ...string) map[string]string {
	files := map[string]string{}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files[name] = string(data)
		}
	}
	return files
}

func readManual(t *testing.T) map[string]string { return readFiles(t, "*.md", "docs/*.md") }

var snippetPattern = regexp.MustCompile("(?s)```go(\n.*?)```")

func TestManualSnippetsOccurInExamples(t *testing.T) {
	var examples string
	for _, text := range readFiles(t, "example*_test.go") {
		examples += strings.ReplaceAll(text, "\t", "")
	}
	count := 0
	for name, text := range readManual(t) {
		for _, m := range snippetPattern.FindAllStringSubmatch(text, -1) {
			if count++; !strings.Contains(examples, strings.ReplaceAll(m[1], "\t", "")) {
				t.Errorf("%s: no Example has this snippet:%s", name, m[1])
			}
		}
	}
	if count == 0 {
		t.Error("found no snippet")
	}
}

func newNormalizeFunc(transform Transform) func(string) (string, error) {
	return func(s string) (string, error) { return Normalize(s, NormalizeOptions{Transform: transform}) }
}

// exampleFuncsByHeading maps a heading to the function that "`input` → `output`" denotes in
// that section.
var exampleFuncsByHeading = map[string]func(string) (string, error){
	"Rules":                newNormalizeFunc(TransformNone),
	"Non-ASCII text":       newNormalizeFunc(TransformNone),
	"TransformURI":         newNormalizeFunc(TransformURI),
	"TransformIRI":         newNormalizeFunc(TransformIRI),
	"Exceptions":           newNormalizeFunc(TransformNone),
	"Choices":              newNormalizeFunc(TransformNone),
	"What parses":          newNormalizeFunc(TransformNone),
	"What is redacted":     func(s string) (string, error) { return Redact(s), nil },
	"NormalizeHost":        func(s string) (string, error) { return NormalizeHost(s, HostProfile{}) },
	"The built-in mappers": relaxedProfile.ASCIIMapper(),
	"ResolveLink": func(s string) (string, error) {
		return getText(MustParse("https://example.com/docs/a/page").ResolveLink(s))
	},
	"Differences from browsers": func(s string) (string, error) { return getText(MustParse("https://h/").ResolveLink(s)) },
	"ParseAddress":              func(s string) (string, error) { return getText(ParseAddress(s, "https")) },
	"Checking":                  func(s string) (string, error) { return MustParse(s).Canonical().Path(), nil },
	"Repair":                    func(s string) (string, error) { return Repair(s), getError(Parse(Repair(s))) },
	"Paths": func(target string) (string, error) {
		w := httptest.NewRecorder()
		Middleware(MiddlewareOptions{})(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, r.RequestURI)
		})).ServeHTTP(w, httptest.NewRequest("GET", target, nil))
		if location := w.Header().Get("Location"); location != "" {
			return fmt.Sprint(w.Code, " ", location), nil
		}
		return w.Body.String(), getRejectionError(MiddlewareOptions{}, target, "h")
	},
}

func TestManualInlineExamples(t *testing.T) {
	examplePattern, seenHeadings := regexp.MustCompile("`([^`]*)`\\s→\\s(?:`([^`]*)`|rejected)"), map[string]bool{}
	for name, text := range readManual(t) {
		for _, section := range regexp.MustCompile(`(?m)^#+ `).Split(text, -1) {
			heading, body, _ := strings.Cut(section, "\n")
			for _, m := range examplePattern.FindAllStringSubmatch(body, -1) {
				apply := exampleFuncsByHeading[heading]
				if seenHeadings[heading] = true; apply == nil {
					t.Fatalf("%s: exampleFuncsByHeading has no entry for %q", name, heading)
				}
				if actual, err := apply(strings.ReplaceAll(m[1], `\|`, "|")); (err != nil) != (m[2] == "") || err == nil && actual != m[2] {
					t.Errorf("%s contains %s, but the result is %q, %v", name, m[0], actual, err)
				}
			}
		}
	}
	if len(seenHeadings) != len(exampleFuncsByHeading) {
		t.Errorf("found examples only under %v", seenHeadings)
	}
}

// tableFuncs maps the first cell of a row in the README's tables to the call that it describes.
var tableFuncs = map[string]func(string) (string, error){
	"Normalize": newNormalizeFunc(TransformNone),
	"Canonical": func(s string) (string, error) { return MustParse(s).Canonical().String(), nil },
	"Simplify": func(s string) (string, error) {
		return MustParse(s).Simplify(SimplifyRules{TrimWWW: true, DropFragment: true}).String(), nil
	},
	"Parse":        func(s string) (string, error) { return getText(Parse(s)) },
	"ResolveLink":  func(s string) (string, error) { return getText(MustParse("https://h/docs/").ResolveLink(s)) },
	"ParseAddress": func(s string) (string, error) { return getText(ParseAddress(s, "https")) },
}

func TestReadmeTables(t *testing.T) {
	rowPattern := regexp.MustCompile("Result for `([^`]*)`|(?m)^\\| `(\\w+)` \\|.*\\| (?:`([^`]*)`|An error) \\|$")
	input, rowCount := "", 0
	for _, m := range rowPattern.FindAllStringSubmatch(readManual(t)["README.md"], -1) {
		if m[1] != "" {
			input = m[1]
			continue
		}
		rowCount++
		if actual, err := tableFuncs[m[2]](input); actual != m[3] || (err != nil) != (m[3] == "") {
			t.Errorf("%s(%q) = %q, %v; the README has %q", m[2], input, actual, err, m[3])
		}
	}
	if rowCount != len(tableFuncs) {
		t.Errorf("found %d rows, expected %d", rowCount, len(tableFuncs))
	}
}

func TestManualLinks(t *testing.T) {
	linkPattern := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	manual := readManual(t)
	for name, text := range manual {
		for _, m := range linkPattern.FindAllStringSubmatch(snippetPattern.ReplaceAllString(text, ""), -1) {
			path, anchor := name, m[2]
			if m[1] != "" {
				path = filepath.Join(filepath.Dir(name), m[1])
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			headingPattern := regexp.MustCompile(`(?im)^#+ ` + strings.ReplaceAll(regexp.QuoteMeta(anchor), "-", "[ -]") + `$`)
			if anchor != "" && !headingPattern.MatchString(manual[path]) {
				t.Errorf("%s: %s has no heading for #%s", name, path, anchor)
			}
		}
	}
}
