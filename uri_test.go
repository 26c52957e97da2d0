package uriref

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
)

var parsers = map[string]struct {
	parse func(string) (Reference, error)
	slow  *regexp.Regexp
}{
	"URI":          {ParseURI, slowURI},
	"URIReference": {ParseURIReference, slowURIReference},
	"AbsoluteURI":  {ParseAbsoluteURI, slowAbsoluteURI},
	"IRI":          {ParseIRI, slowIRI},
	"IRIReference": {ParseIRIReference, slowIRIReference},
	"AbsoluteIRI":  {ParseAbsoluteIRI, slowAbsoluteIRI},
}

type parseCase struct {
	Rule, In, Error string
	Offset          *int
}

func TestParseCases(t *testing.T) {
	for _, c := range readCases[parseCase](t, "parse.jsonl") {
		_, err := parsers[c.Rule].parse(c.In)
		if classifyError(err) != c.Error {
			t.Errorf("Parse%s(%q): error %v, expected kind %q", c.Rule, c.In, err, c.Error)
		} else if c.Offset != nil && asParseError(t, err).Offset != *c.Offset {
			t.Errorf("Parse%s(%q): error %v, expected offset %d", c.Rule, c.In, err, *c.Offset)
		}
	}
}

func TestParseJSONSchemaSuite(t *testing.T) {
	count := 0
	for format, rule := range map[string]string{"uri": "URI", "uri-reference": "URIReference", "iri": "IRI", "iri-reference": "IRIReference"} {
		var groups []struct {
			Tests []struct {
				Description string
				Data        any
				Valid       bool
			}
		}
		if err := json.Unmarshal([]byte(readPublicData(t, "conformance/json-schema/"+format+".json")), &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			for _, c := range group.Tests {
				if s, ok := c.Data.(string); ok {
					count++
					if _, err := parsers[rule].parse(s); (err == nil) != c.Valid {
						t.Errorf("%s, %s: %q gives %v", format, c.Description, s, err)
					}
				}
			}
		}
	}
	if count != 87 {
		t.Errorf("ran %d cases, expected 87", count)
	}
}

// checkParsers compares all six parsers, and the accessors, with the reference implementation.
func checkParsers(t testing.TB, s string) {
	parsed, _ := Parse(s)
	for rule, p := range parsers {
		r, err := p.parse(s)
		if expected := slowClassify(p.slow, s); classifyError(err) != expected {
			t.Fatalf("Parse%s(%q): error %v, expected kind %q", rule, s, err, expected)
		}
		if err == nil && r != parsed {
			t.Fatalf("Parse%s(%q) != Parse", rule, s)
		}
		if err != nil {
			if e := asParseError(t, err); r != (Reference{}) || e.Offset < 0 || e.Offset > len(s) || strings.ContainsFunc(e.Error(), isUnprintable) {
				t.Fatalf("Parse%s(%q) = %q, %q", rule, s, r, err)
			}
		}
	}
	if parsed.String() != s {
		return
	}

	r := parsed
	addDelimiters := func(present bool, before, text, after string) string {
		if !present {
			return text
		}
		return before + text + after
	}
	actual := slowParts{
		addDelimiters(r.HasScheme(), "", r.Scheme(), ":"), addDelimiters(r.HasAuthority(), "//", "", ""),
		addDelimiters(r.HasUserinfo(), "", r.Userinfo(), "@"), r.Host(), addDelimiters(r.HasPort(), ":", r.Port(), ""), r.Path(),
		addDelimiters(r.HasQuery(), "?", r.Query(), ""), addDelimiters(r.HasFragment(), "#", r.Fragment(), ""),
	}
	if expected := slowSplit(s); actual != expected || r.Authority() != expected.userinfo+expected.host+expected.port {
		t.Fatalf("%q has parts %#v, expected %#v", s, actual, expected)
	}
	if (r.HostKind() == HostIPv4) != slowIPv4.MatchString(r.Host()) {
		t.Fatalf("%q has host kind %v", s, r.HostKind())
	}
	if actual, expected := r.WithoutFragment(), MustParse(strings.TrimSuffix(s, actual.fragment)); actual != expected {
		t.Fatalf("%q without its fragment is %#v, expected %#v", s, actual, expected)
	}
}

func TestParseMatchesSlow(t *testing.T) {
	g, valid, totalCount := newGenerator(1), 0, getIterationCount(20000)
	for range totalCount {
		s := g.generateReferenceText()
		checkParsers(t, s)
		if _, err := Parse(s); err == nil {
			valid++
		}
	}
	if valid < totalCount/2 || valid > totalCount*9/10 {
		t.Errorf("%d of %d inputs were valid; expected a mix of valid and invalid input", valid, totalCount)
	}
}

func TestParseEveryByteInEveryPosition(t *testing.T) {
	for _, template := range []string{"_:", "a_:", "//_@h", "//_", "//h:_", "//[_::]", "//[v_.a]", "//[v1._]", "_", "/_", "?_", "#_", "%_0", "%0_", "urn:a_a:b", "urn:ab:_", "urn:ab:c?_x"} {
		for b := range 256 {
			checkParsers(t, strings.Replace(template, "_", string([]byte{byte(b)}), 1))
		}
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	for _, s := range []string{
		"", "https://example.com/a?b#c", "HTTP://u:資@H:80/%7e/../é", "//01.2.3.4", "//1.2.3.4", "//[::ffff:1.2.3.4]:1", "//[v1.x]",
		"file:///a", "../a/b:c", "urn:ex:a?+r?=q#f", "View-Source:x", "data:," + strings.Repeat("a%20", 1<<16),
	} {
		assertAllocationCount(t, s, 0, func() { MustParse(s) })
	}
}

func TestMustParsePanicsWithTheError(t *testing.T) {
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, ErrSchemeRule) {
			t.Errorf("recovered %v", err)
		}
	}()
	MustParse("http://")
}

func TestParseTrustedPanicsWithoutQuotingText(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "internal error") || strings.ContainsAny(message, "|/") {
			t.Errorf("recovered %q", message)
		}
	}()
	parseTrusted("/|")
}
