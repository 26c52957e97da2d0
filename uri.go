package uriref

import (
	"strings"
	"unicode/utf8"
)

// This file parses references by the grammars of RFC 3986 and RFC 3987.

// Parse parses s as a URI, IRI, URN or relative reference. It is [ParseIRIReference], the
// most general parser, and the default choice.
//
// The grammar is exactly that of RFC 3986 and RFC 3987, and s is neither trimmed nor
// repaired. For links in documents and typed addresses, use [Reference.ResolveLink],
// [ParseAddress] or [Repair].
//
// Two scheme rules also apply, and their errors match [ErrSchemeRule]: an authority cannot
// have an empty host under http, https, ws or wss, and a URN must match RFC 8141.
// "https:/a" has no authority and is valid, so Parse does not guarantee a host;
// [Reference.Origin] does.
//
// Every error is a [*ParseError]. Parse does not allocate for valid input, since the result
// shares memory with s. If s is a substring of a document, pass a [strings.Clone] of it.
func Parse(s string) (Reference, error) { return parseReference(s, iriReference) }

// MustParse is like [Parse], but panics on an error. It is intended for constants.
func MustParse(s string) Reference {
	r, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return r
}

// ParseURI parses s as a URI (RFC 3986 §3), which is ASCII, has a scheme, and may have a
// fragment. Its errors are those of [Parse].
func ParseURI(s string) (Reference, error) { return parseReference(s, asciiOnly|requireScheme) }

// ParseURIReference parses s as a URI or a relative reference (RFC 3986 §4.1). Its errors
// are those of [Parse].
func ParseURIReference(s string) (Reference, error) { return parseReference(s, asciiOnly) }

// ParseAbsoluteURI parses s as a URI with no fragment (RFC 3986 §4.3). Its errors are those
// of [Parse].
func ParseAbsoluteURI(s string) (Reference, error) {
	return parseReference(s, asciiOnly|requireScheme|rejectFragment)
}

// ParseIRI parses s as an IRI (RFC 3987 §2.2). It is like [ParseURI], but allows non-ASCII
// characters.
func ParseIRI(s string) (Reference, error) { return parseReference(s, requireScheme) }

// ParseIRIReference parses s as an IRI or a relative reference. See [Parse].
func ParseIRIReference(s string) (Reference, error) { return parseReference(s, iriReference) }

// ParseAbsoluteIRI parses s as an IRI with no fragment. Its errors are those of [Parse].
func ParseAbsoluteIRI(s string) (Reference, error) {
	return parseReference(s, requireScheme|rejectFragment)
}

// parseTrusted parses s, which this package has built and which must be valid. It panics otherwise,
// since returning the zero Reference would give different inputs the same key.
func parseTrusted(s string) Reference {
	r, err := parseReference(s, ignoreLengthLimit)
	if err != nil {
		panic("uriref: internal error: a computed reference is invalid")
	}
	return r
}

// parseReference parses s. It scans each component up to its first invalid byte, which
// must be the delimiter of a later component.
func parseReference(s string, mode parseMode) (Reference, error) {
	if len(s) > maxLength && !mode.hasAny(ignoreLengthLimit) {
		return Reference{}, newTooLongError()
	}

	schemeEnd, schemeFlags := scanScheme(s)
	if schemeEnd == 0 && mode.hasAny(requireScheme) {
		return Reference{}, newSchemeError(s)
	}
	if !strings.HasPrefix(s[schemeEnd:], "//") {
		return parseFromPath(s, schemeEnd, schemeFlags, mode)
	}

	// Userinfo is rare, so search for it only if the authority is not a host and port.
	authorityStart := schemeEnd + len("//")
	pathStart, flags := scanHostPort(s, authorityStart, schemeFlags.getScheme(), mode)
	if pathStart < len(s) && authorityBytes[s[pathStart]] {
		var err error
		if pathStart, flags, err = scanAuthority(s, authorityStart, schemeFlags.getScheme(), mode); err != nil {
			return Reference{}, err
		}
	}
	return parseFromPath(s, pathStart, schemeFlags|authorityPresent|flags, mode)
}

// scanAuthority returns the end and the flags of the authority that starts at s[start].
func scanAuthority(s string, start int, scheme schemeID, mode parseMode) (end int, flags parseFlags, err error) {
	end = findAuthorityEnd(s, start)
	userinfo, hostPort, found := splitUserinfo(s[start:end])
	if found {
		userinfoEnd, userinfoFlags := userinfoScanTable.scanValid(s, start, mode)
		if userinfoEnd < start+len(userinfo) {
			return 0, 0, newCharacterError(s, userinfoEnd, ComponentUserinfo, mode)
		}
		flags = userinfoPresent | userinfoFlags
	}
	hostStart := end - len(hostPort)
	portEnd, hostFlags := scanHostPort(s, hostStart, scheme, mode)
	if portEnd < end {
		return 0, 0, newHostPortError(s, hostStart, portEnd, flags|hostFlags, mode)
	}
	return end, flags | hostFlags, nil
}

// scanHostPort returns the end and the flags of the longest host and port that start at
// s[start]. scheme determines whether the port is redundant.
func scanHostPort(s string, start int, scheme schemeID, mode parseMode) (end int, flags parseFlags) {
	// An IPv4 address also matches the grammar of a registered name.
	end, flags = regNameScanTable.scanValid(s, start, mode)
	if end == start {
		end, flags = start+getIPLiteralLength(s[start:]), ipLiteral
	}
	if end == start {
		flags = emptyHost
	}
	if end < len(s) && s[end] == ':' {
		portStart := end + 1
		end = digitBytes.findSpanEnd(s, portStart)
		flags |= portPresent
		if scheme.hasRule(removesDefaultPort) && scheme.isDefaultOrEmptyPort(s[portStart:end]) {
			flags |= redundantPort
		}
	}
	return end, flags
}

// parseFromPath parses the path, query and fragment of s. s[:pathStart] must be a valid
// scheme and authority, and flags must be their flags.
func parseFromPath(s string, pathStart int, flags parseFlags, mode parseMode) (Reference, error) {
	end, pathFlags := pathScanTable.scanValid(s, pathStart, mode)
	if pathStart == 0 && !isAbsolutePath(s) {
		if colon := findFirstSegmentColon(s[:end]); colon >= 0 {
			return Reference{}, newColonError(s, colon)
		}
	}
	flags |= pathFlags
	pathEnd, lastComponent := end, ComponentPath

	if end < len(s) && s[end] == '?' {
		scanEnd, queryFlags := queryScanTable.scanValid(s, end+1, mode)
		end, flags, lastComponent = scanEnd, flags|queryFlags, ComponentQuery
	}
	queryEnd := end

	if end < len(s) && s[end] == '#' {
		if mode.hasAny(rejectFragment) {
			return Reference{}, &ParseError{end, ComponentFragment, errFragmentNotAllowed}
		}
		scanEnd, fragmentFlags := fragmentScanTable.scanValid(s, end+1, mode)
		end, flags, lastComponent = scanEnd, flags|fragmentFlags, ComponentFragment
	}
	if end < len(s) {
		return Reference{}, newCharacterError(s, end, lastComponent, mode)
	}

	// Apply the scheme rules.
	r := Reference{s, offsets{uint32(pathStart), uint32(pathEnd), uint32(queryEnd)}, flags}
	switch {
	case r.hasSchemeRule(isURN):
		return r.applyURNRules()
	case flags.hasAny(emptyHost) && r.hasSchemeRule(requiresHost):
		return Reference{}, &ParseError{r.findHostStart(), ComponentHost, errEmptyHost}
	case pathStart == pathEnd && r.HasAuthority() && r.hasSchemeRule(emptyPathIsSlash):
		r.flags |= emptyPathNeedsSlash
	}
	return r, nil
}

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
	subject := quoteRune(rune(e))
	if isBidiControl(rune(e)) {
		subject = "the bidi control " + subject
	}
	return subject + " must be percent-encoded"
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
