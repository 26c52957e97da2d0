package uriref

import "strings"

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
	if r, ok := parseVector(s, mode); ok && !mode.hasAny(ignoreVectorResult) {
		return r, nil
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

// parseFromPath parses the path, query and fragment of s. s[:pathStart] must be a valid
// scheme and authority, and flags must be their flags.
func parseFromPath(s string, pathStart int, flags parseFlags, mode parseMode) (Reference, error) {
	end, pathFlags := pathScanTable.scanValidText(s, pathStart, mode)
	if pathStart == 0 && !isAbsolutePath(s) {
		if colon := findFirstSegmentColon(s[:end]); colon >= 0 {
			return Reference{}, newColonError(s, colon)
		}
	}
	flags |= pathFlags
	pathEnd, lastComponent := end, ComponentPath

	if end < len(s) && s[end] == '?' {
		scanEnd, queryFlags := queryScanTable.scanValidText(s, end+1, mode)
		end, flags, lastComponent = scanEnd, flags|queryFlags, ComponentQuery
	}
	queryEnd := end

	if end < len(s) && s[end] == '#' {
		if mode.hasAny(rejectFragment) {
			return Reference{}, &ParseError{end, ComponentFragment, errFragmentNotAllowed}
		}
		scanEnd, fragmentFlags := fragmentScanTable.scanValidText(s, end+1, mode)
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
