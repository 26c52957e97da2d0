package uriref

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestParseErrorMessages(t *testing.T) {
	for _, c := range []struct{ rule, in, expected string }{
		{"URI", "example.com/a:b", `scheme at byte 0: missing scheme; the input must start with a scheme and ":"`},
		{"URI", "1a:b", "scheme at byte 0: a scheme must start with a letter"},
		{"URI", "ht tp://h", "scheme at byte 2: ' ' is not allowed"},
		{"URI", "x:é", "path at byte 2: U+00E9 'é' is not ASCII; percent-encode it, or parse the text as an IRI"},
		{"AbsoluteIRI", "x:#", "fragment at byte 2: an absolute URI or IRI cannot have a fragment"},
		{"IRIReference", "1a:b", `path at byte 2: the text before ":" is not a valid scheme; if it is a path, prefix it with "./"`},
		{"IRIReference", "git@example.com:a/b.git", `path at byte 15: the text before ":" is not a valid scheme; if this is an scp-style address, write ssh://user@host/path`},
		{"URI", "git@example.com:a/b.git", `scheme at byte 3: the text before ":" is not a valid scheme; if this is an scp-style address, write ssh://user@host/path`},
		{"IRIReference", "1:a@b", `path at byte 1: the text before ":" is not a valid scheme; if it is a path, prefix it with "./"`},
		{"IRI", "x://a@b@c", "userinfo at byte 5: '@' must be percent-encoded"},
		{"IRI", "x://a b", "host at byte 5: ' ' is not allowed"},
		{"IRI", "x://u@a%zz", `host at byte 7: "%" is not followed by two hex digits; write a percent sign as %25`},
		{"IRI", "x://[::1", `host at byte 8: expected the "]" that ends an IP literal`},
		{"IRI", "x://[::1]a", "host at byte 9: 'a' is not allowed"},
		{"IRI", "x://[::1]é", "host at byte 9: U+00E9 'é' is not allowed"},
		{"IRI", "x://[fe80::1%25eth0]", "host at byte 12: an IPv6 zone is not allowed in a URI"},
		{"IRI", "x://[1.2.3.4]", "host at byte 5: the text in brackets is not an IPv6 address"},
		{"IRI", "x://[v1]", `host at byte 7: an IPvFuture must consist of "v", hex digits, "." and at least one more character`},
		{"IRI", "x://u@h:8o/@", "port at byte 9: 'o' is not allowed"},
		{"IRI", "x://[v1.a%25]", `host at byte 9: expected the "]" that ends an IP literal`},
		{"IRI", "x://h:8o", "port at byte 7: 'o' is not allowed"},
		{"IRI", "x://u:p/w@h", `port at byte 6: not a number; if this is a password, percent-encode any "/", "?" or "#" in it`},
		{"IRI", "x:/\xff", "path at byte 3: invalid UTF-8"},
		{"IRI", "x:/\ufffd", "path at byte 3: U+FFFD '\ufffd' must be percent-encoded"},
		{"URI", "x:/\u202e", "path at byte 3: the bidi control U+202E must be percent-encoded"},
		{"IRI", "x://a[::1]", "host at byte 5: '[' is not allowed"},
		{"IRI", "x:/\u202e", "path at byte 3: the bidi control U+202E must be percent-encoded"},
		{"IRI", "x:?a\n", `query at byte 4: '\n' must be percent-encoded`},
		{"IRI", "x:#a#", "fragment at byte 4: '#' must be percent-encoded"},
		{"IRI", "ws://u@:1", "host at byte 7: empty host; schemes http, https, ws and wss require a non-empty host"},
		{"IRI", "urn:a:b", `path at byte 4: the NID of a URN must consist of 2 to 32 letters, digits or inner hyphens, followed by ":"`},
		{"IRI", "urn:ab:", `path at byte 7: the NSS of a URN cannot be empty or start with "/"`},
		{"IRI", "urn:ab:c?x", `query at byte 8: "?" in a URN must be followed by "+" or "="`},
		{"IRI", "urn:ab:c?+r?=", `query at byte 13: an r- or q-component of a URN cannot be empty or start with "/" or "?"`},
		{"IRI", "urn:ab:é?=é", "path at byte 7: a URN must be ASCII; percent-encode this character"},
		{"IRI", "urn:ab:c?=é#é", "query at byte 10: a URN must be ASCII; percent-encode this character"},
		{"IRI", "urn:ab:c#é", "fragment at byte 9: a URN must be ASCII; percent-encode this character"},
	} {
		_, err := parsers[c.rule].parse(c.in)
		if expected := "uriref: invalid " + c.expected; err == nil || err.Error() != expected {
			t.Errorf("Parse%s(%q):\n got %v\nexpected %s", c.rule, c.in, err, expected)
		}
	}
}

func TestParseErrorOmitsPassword(t *testing.T) {
	for _, s := range []string{
		"db://u:hunter2@h/a b", "db://u:hunter2 @h", "db://u:hunter2/@h", "db://u:hunter2@[hunter2]", "db://u:hunter2@h:x",
		"http://u:hunter2@", "urn://u:hunter2@h", "d b://u:hunter2@h", "db://u:hunter2%@h", "db://u:hunter2",
	} {
		_, err := Parse(s)
		e := asParseError(t, err)
		if dump := fmt.Sprintf("%v %#v %#v", e, e, e.Err); strings.Contains(dump, "hunt") {
			t.Errorf("Parse(%q) leaks: %s", s, dump)
		}
	}
}

func TestErrorMessageWithNilCause(t *testing.T) {
	for expected, err := range map[string]error{"uriref: invalid host name": &HostError{}, "uriref: invalid reference at byte 0": &ParseError{}} {
		if err.Error() != expected || errors.Unwrap(err) != nil {
			t.Errorf("got %q, expected %q", err, expected)
		}
	}
}

func TestArgumentErrorOmitsOffset(t *testing.T) {
	root, urn, hostless := MustParse("/"), MustParse("urn:ex:a"), MustParse("https:/a")
	for _, c := range []struct {
		err      error
		expected string
	}{
		{getError(root.JoinSegments("a", "")), "segments[1]: segment is empty"},
		{getError(root.JoinSegments("..")), `segments[0]: contains a dot segment`},
		{getError(urn.JoinSegments("a")), "reference: JoinSegments requires an authority"},
		{getError(root.WithUser("a", "b")), "reference: WithUser requires an authority"},
		{getError(MustParse("data:,").WithParam("a")), `reference: under this scheme, "?"`},
		{getError(urn.WithParam("a", "b")), `query of the result: "?" in a URN`},
		{getError(hostless.WithFragment("a")), "reference: missing authority"},
		{getError(hostless.Components().Reference()), "reference: missing authority"},
		{getError(root.Resolve(root)), "base: missing scheme"},
		{getError(hostless.Resolve(MustParse("///a"))), "host of the result: empty host"},
		{getError(root.ResolveLink("a")), "base: missing scheme, and href is relative"},
		{getError(urn.ResolveLink("a")), "base: path is opaque"},
		{getError(ParseAddress("h", "x")), "defaultScheme: expected"},
		{getError(unix.convertPathToURI("a")), "file path: path must be absolute"},
		{getError(windows.convertPathToURI("a")), "file path: on Windows"},
		{getError(windows.convertPathToURI(`\\?\C:\a`)), "server: expected the name"},
		{getError(urn.FilePath()), `file URI: scheme must be "file"`},
		{getRejectionError(MiddlewareOptions{}, "*", "h"), `request target: "*" requires`},
		{getRejectionError(MiddlewareOptions{}, "/", "a.."), "host: name ends"},
		{newTooLongError(), "input: length exceeds"},
	} {
		if e := asParseError(t, c.err); e.Offset != 0 || !strings.HasPrefix(e.Error(), "uriref: invalid "+c.expected) || strings.Contains(e.Error(), "byte") {
			t.Errorf("got %v at %d, expected %q", e, e.Offset, c.expected)
		}
	}
}
