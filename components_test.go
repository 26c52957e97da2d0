package uriref

import (
	"errors"
	"testing"
)

func TestComponentsFields(t *testing.T) {
	for text, expected := range map[string]Components{
		"":                      {},
		"x://u:p@[::1]:8/a?b#c": {Scheme: "x", Userinfo: "u:p", Host: "[::1]", Port: "8", Path: "/a", Query: "b", Fragment: "c"},
		"file:///a":             {Scheme: "file", Path: "/a", ForceAuthority: true},
		"//@:?#":                {ForceUserinfo: true, ForcePort: true, ForceQuery: true, ForceFragment: true},
	} {
		if actual := MustParse(text).Components(); actual != expected {
			t.Errorf("%q has %+v, expected %+v", text, actual, expected)
		}
	}
}

func TestComponentsNormalizeUsesCurrentFields(t *testing.T) {
	c := MustParse("http://u@h:8080/a?q#f").Components()
	c.Scheme, c.Userinfo, c.Host, c.Port, c.Path, c.Query, c.Fragment = "HTTPS", "", "[0::1]", "443", "/b/../é", "", ""
	if actual, err := c.Normalize(NormalizeOptions{Transform: TransformURI}); actual != "https://[::1]/%C3%A9" || err != nil {
		t.Errorf("got %q, %v", actual, err)
	}
	c.Path = "?"
	if actual, err := c.Normalize(NormalizeOptions{}); actual != "" || err == nil {
		t.Errorf("an invalid path gives %q, %v", actual, err)
	}
}

func TestComponentsReferenceRejectsInvalidField(t *testing.T) {
	for _, c := range []struct {
		Components
		component Component
		offset    int
	}{
		{Components{Scheme: "1x"}, ComponentScheme, 0},
		{Components{Scheme: "http://evil/", Host: "h"}, ComponentScheme, 4},
		{Components{Scheme: "a/b"}, ComponentScheme, 1},
		{Components{Userinfo: "evil/", Host: "h"}, ComponentUserinfo, 4},
		{Components{Userinfo: "a@b", Host: "h"}, ComponentUserinfo, 1},
		{Components{Host: "h@evil"}, ComponentHost, 1},
		{Components{Host: "h:80"}, ComponentHost, 1},
		{Components{Host: "::1"}, ComponentHost, 0},
		{Components{Host: "[::1", Port: "]"}, ComponentHost, 4},
		{Components{Host: "[::1]x"}, ComponentHost, 5},
		{Components{Host: "h", Port: "80@evil"}, ComponentPort, 2},
		{Components{Host: "h", Path: ".evil/"}, ComponentPath, 0},
		{Components{Host: "h", Port: "80", Path: "80"}, ComponentPath, 0},
		{Components{Scheme: "x", Path: "//evil"}, ComponentPath, 0},
		{Components{Path: "//"}, ComponentPath, 0},
		{Components{Path: "javascript:x"}, ComponentPath, 10},
		{Components{Path: "/a?b"}, ComponentPath, 2},
		{Components{Path: "/%4", Query: "1"}, ComponentPath, 1},
		{Components{Query: "a#b"}, ComponentQuery, 1},
		{Components{Fragment: "a#b"}, ComponentFragment, 1},

		// Scheme rules.
		{Components{Scheme: "https", Path: "/other.example/x"}, ComponentHost, 0},
		{Components{Scheme: "WS", Path: "other.example"}, ComponentHost, 0},
		{Components{Scheme: "http", Userinfo: "u", Port: "80", Path: "/a", Query: "q"}, ComponentHost, 0},
		{Components{Scheme: "http", Userinfo: "u"}, ComponentHost, 0},
		{Components{Scheme: "http", Userinfo: "u", Path: "//a"}, ComponentHost, 0},
		{Components{Scheme: "urn", Path: "ex:/", Fragment: "f"}, ComponentPath, 3},
		{Components{Scheme: "urn", Path: "ex:a", Query: "+"}, ComponentQuery, 1},
		{Components{Scheme: "urn", Path: "ex:a", Query: "q"}, ComponentQuery, 0},
		{Components{Scheme: "urn", Path: "ex:a", Fragment: "aé"}, ComponentFragment, 1},
	} {
		r, err := c.Reference()
		if err == nil {
			t.Errorf("%+v gives %q", c.Components, r)
		} else if e := asParseError(t, err); e.Component != c.component || e.Offset != c.offset {
			t.Errorf("%+v: %v; expected %v at byte %d", c.Components, err, c.component, c.offset)
		}
	}
}

// checkComponents checks that c is accepted exactly when its fields, joined,
// are valid and split into the same fields again.
func checkComponents(t testing.TB, c Components) {
	parts := slowParts{
		scheme:   includeIf(c.Scheme != "", c.Scheme+":"),
		userinfo: includeIf(c.Userinfo != "" || c.ForceUserinfo, c.Userinfo+"@"),
		host:     c.Host,
		port:     includeIf(c.Port != "" || c.ForcePort, ":"+c.Port),
		path:     c.Path,
		query:    includeIf(c.Query != "" || c.ForceQuery, "?"+c.Query),
		fragment: includeIf(c.Fragment != "" || c.ForceFragment, "#"+c.Fragment),
	}
	parts.slashes = includeIf(parts.userinfo+parts.host+parts.port != "" || c.ForceAuthority, "//")
	text := parts.String()
	isValid := slowClassify(slowIRIReference, text) == "" && slowSplit(text) == parts && (parts.host != "" || !parts.hasScheme("http", "https", "ws", "wss"))

	r, err := c.Reference()
	if isValid != (err == nil) || r.String() != includeIf(isValid, text) {
		t.Fatalf("%+v gives %q, %v", c, r, err)
	}
	if err != nil && asParseError(t, err).Component == 0 {
		t.Fatalf("%+v: %v identifies no component", c, err)
	}
	if back, err := r.Components().Reference(); back != r || err != nil {
		t.Fatalf("%q round-trips to %q, %v", r, back, err)
	}
}

func TestComponentsProperties(t *testing.T) {
	g := newGenerator(11)
	for range getIterationCount(15000) {
		c := g.generateReference().Components()
		checkComponents(t, c)

		field := []*string{&c.Scheme, &c.Userinfo, &c.Host, &c.Port, &c.Path, &c.Query, &c.Fragment}[g.IntN(7)]
		*field = g.pickOne("", *field+g.pickOne(invalidSamples...), g.pickOne(invalidSamples...)+*field, g.generateHost(), g.generatePath())
		*[]*bool{&c.ForceAuthority, &c.ForceUserinfo, &c.ForcePort, &c.ForceQuery, &c.ForceFragment}[g.IntN(5)] = g.isOneIn(2)
		checkComponents(t, c)
	}
}

func TestComponentsReferenceRejectsMissingHost(t *testing.T) {
	c := Components{Scheme: "https", Path: "/other.example/x"}
	for _, err := range []error{getError(c.Reference()), getError(c.Normalize(NormalizeOptions{}))} {
		if !errors.Is(err, ErrSchemeRule) {
			t.Errorf("got %v, expected ErrSchemeRule", err)
		}
	}
}
