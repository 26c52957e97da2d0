package uriref

import (
	"strings"
	"unicode/utf8"
)

// This file builds the errors of the parser.

const (
	errDetailOmitted       constantError = "invalid character"
	errMissingScheme       constantError = `missing scheme; the input must start with a scheme and ":"`
	errSchemeStart         constantError = "a scheme must start with a letter"
	errColonInFirstSegment constantError = `the text before ":" is not a valid scheme; if it is a path, prefix it with "./"`
	errSCPStyle            constantError = `the text before ":" is not a valid scheme; if this is an scp-style address, write ssh://user@host/path`
	errFragmentNotAllowed  constantError = "an absolute URI or IRI cannot have a fragment"
	errInvalidUTF8         constantError = "invalid UTF-8"
	errPortOrPassword      constantError = `not a number; if this is a password, percent-encode any "/", "?" or "#" in it`

	errEmptyHost schemeRuleError = "empty host; schemes http, https, ws and wss require a non-empty host"
)

// An unescapedRuneError reports a character that is valid only if percent-encoded.
type unescapedRuneError rune

func (e unescapedRuneError) Error() string {
	return includeIf(isBidiControl(rune(e)), "the bidi control ") + quoteRune(rune(e)) + " must be percent-encoded"
}

// A nonASCIIRuneError reports a character that is valid in an IRI, but not in a URI.
type nonASCIIRuneError rune

func (e nonASCIIRuneError) Error() string {
	return quoteRune(rune(e)) + " is not ASCII; percent-encode it, or parse the text as an IRI"
}

// newCharacterError returns the error for the character at s[offset], which is invalid in
// component.
func newCharacterError(s string, offset int, component Component, mode parseMode) error {
	if mode.hasAny(omitErrorDetail) {
		return errDetailOmitted
	}
	r, size := utf8.DecodeRuneInString(s[offset:])
	var cause error
	switch {
	case r == utf8.RuneError && size == 1:
		cause = errInvalidUTF8
	case component == ComponentScheme || component == ComponentPort:
		cause = disallowedRuneError(r)
	case r == '%':
		cause = errInvalidEscape
	case mode.hasAny(asciiOnly) && isIRIRune(r, component):
		cause = nonASCIIRuneError(r)
	case component == ComponentHost:
		cause = disallowedRuneError(r)
	default:
		cause = unescapedRuneError(r)
	}
	return &ParseError{offset, component, cause}
}

// newColonError returns the error for s[colon], a ":" in the first segment of a relative path.
func newColonError(s string, colon int) error {
	if strings.Contains(s[:colon], "@") { // as in git@example.com:a/b.git
		return &ParseError{colon, ComponentPath, errSCPStyle}
	}
	return &ParseError{colon, ComponentPath, errColonInFirstSegment}
}

// newSchemeError returns the error for s, which does not start with a valid scheme.
func newSchemeError(s string) error {
	switch colon := findFirstSegmentColon(s[:findAuthorityEnd(s, 0)]); {
	case colon < 0:
		return &ParseError{0, ComponentScheme, errMissingScheme}
	case strings.Contains(s[:colon], "@"):
		return &ParseError{strings.IndexByte(s, '@'), ComponentScheme, errSCPStyle}
	case !letterBytes[s[0]]:
		return &ParseError{0, ComponentScheme, errSchemeStart}
	}
	return newCharacterError(s, schemeBytes.findSpanEnd(s, 0), ComponentScheme, iriReference)
}

// newHostPortError returns the error for a host and port that start at s[start], and are
// valid only up to end. flags are those of the authority up to end.
func newHostPortError(s string, start, end int, flags parseFlags, mode parseMode) error {
	switch {
	case flags.hasAny(portPresent) && !flags.hasAny(userinfoPresent) && strings.Contains(s[end:], "@"):
		return &ParseError{end, ComponentPort, errPortOrPassword}
	case flags.hasAny(portPresent):
		return newCharacterError(s, end, ComponentPort, mode)
	case end == start && s[end] == '[':
		offset, cause := scanIPLiteral(s[start:])
		return &ParseError{start + offset, ComponentHost, cause}
	}
	return newCharacterError(s, end, ComponentHost, mode)
}
