package uriref

import (
	"slices"
	"strings"
)

// This file defines the syntax of the components: the delimiters between them, and the
// bytes that are valid in each. It operates on text that need not be a valid reference.

var (
	authorityBytes = newComplementByteSet("/?#") // the bytes that do not end an authority
	slashBytes     = newByteSet(`/\`)            // the bytes that browsers treat as "/"
)

// findAuthorityEnd returns the end of the authority that starts at s[start].
func findAuthorityEnd(s string, start int) int { return authorityBytes.findSpanEnd(s, start) }

// splitBeforePath splits s at the start of its path, as RFC 3986 appendix B does:
// "x://h/a?b" gives "x://h" and "/a?b". schemeEnd is the offset after the scheme's ":", or 0.
func splitBeforePath(s string, schemeEnd int) (schemeAndAuthority, rest string) {
	end := schemeEnd
	if strings.HasPrefix(s[end:], "//") {
		end = findAuthorityEnd(s, end+len("//"))
	}
	return s[:end], s[end:]
}

// splitFromPath splits s, which starts with a path. query includes its "?" and fragment
// its "#", so each is empty only if it is absent.
func splitFromPath(s string) (path, query, fragment string) {
	beforeFragment := cutBeforeByte(s, '#')
	path = cutBeforeByte(beforeFragment, '?')
	return path, beforeFragment[len(path):], s[len(beforeFragment):]
}

// splitUserinfo splits authority at its last "@".
func splitUserinfo(authority string) (userinfo, hostPort string, hasUserinfo bool) {
	if strings.IndexByte(authority, '@') < 0 { // faster than LastIndexByte
		return "", authority, false
	}
	atSign := strings.LastIndexByte(authority, '@')
	return authority[:atSign], authority[atSign+1:], true
}

// splitHostPort splits hostPort at the first ":" that follows the host. Brackets are
// significant only if hostPort starts with "[".
func splitHostPort(hostPort string) (host, port string, hasPort bool) {
	literalEnd := 0
	if strings.HasPrefix(hostPort, "[") {
		literalEnd = strings.IndexByte(hostPort, ']') + 1
	}
	rest, port, hasPort := strings.Cut(hostPort[literalEnd:], ":")
	return hostPort[:literalEnd+len(rest)], port, hasPort
}

// findFirstSegmentColon returns the offset of the first ":" in the first segment of path,
// or -1. In a relative reference, that would parse as the end of a scheme (RFC 3986 §4.2).
func findFirstSegmentColon(path string) int {
	colon := strings.IndexByte(path, ':')
	if colon > 0 && strings.Contains(path[:colon], "/") {
		return -1
	}
	return colon
}

var (
	upperCaseHostPattern = flagPattern{upperCaseHost, pattern{anyByte, anyByte, newByteSet(upperCase)}}
	hostEscapePattern    = flagPattern{nonCanonicalEscape & hostFlagMask, pattern{anyByte, anyByte, percentSign}}
	dotSegmentPattern    = flagPattern{dotSegment, pattern{newByteSet("/."), newByteSet("."), newByteSet("/?#")}}

	// The components of RFC 3986 §3.
	userinfoScanTable = newComponentScanTable(ComponentUserinfo, unreserved+subDelims+":")
	regNameScanTable  = newComponentScanTable(ComponentHost, unreserved+subDelims, upperCaseHostPattern, hostEscapePattern)
	pathScanTable     = newComponentScanTable(ComponentPath, pchars+"/", dotSegmentPattern)
	queryScanTable    = newComponentScanTable(ComponentQuery, queryChars)
	fragmentScanTable = newComponentScanTable(ComponentFragment, queryChars)
)

// newComponentScanTable returns the table for a component that consists of escapes and
// validChars. The table sets the component flags, and those of extraPatterns.
func newComponentScanTable(component Component, validChars string, extraPatterns ...flagPattern) scanTable {
	mask, lowerCaseHexDigits := componentFlagMasks[component], newByteSet("abcdef")
	return newScanTable(component, validChars+"%", slices.Concat(
		[]flagPattern{
			{nonASCIIEscape & mask, pattern{anyByte, percentSign, newByteSet("89ABCDEFabcdef")}},
			{nonCanonicalEscape & mask, pattern{anyByte, percentSign, lowerCaseHexDigits}},
			{nonCanonicalEscape & mask, pattern{percentSign, anyByte, lowerCaseHexDigits}},
		},
		listEscapePatterns(nonCanonicalEscape&mask, unreserved),
		extraPatterns,
	)...)
}

// scanValidText returns the end and the flags of the longest text at s[start:] that is valid under
// mode. If it stops at a non-ASCII character, the flags may include those of later text.
func (t *scanTable) scanValidText(s string, start int, mode parseMode) (end int, flags parseFlags) {
	if end, flags = t.scanBytes(s, start); flags.hasAny(nonASCIILiteral) {
		end = start + findInvalidNonASCII(s[start:end], t.component, mode)
	}
	return end, flags
}

// getValidPrefixLength returns the length of the longest prefix of s that is valid under mode.
func (t *scanTable) getValidPrefixLength(s string, mode parseMode) int {
	end, _ := t.scanValidText(s, 0, mode)
	return end
}

// getValidHostLength returns the length of the longest prefix of s that is a valid host.
func getValidHostLength(s string) int {
	return max(regNameScanTable.getValidPrefixLength(s, iriReference), getIPLiteralLength(s))
}

// appendEncoded appends s to dst, and percent-encodes each byte that is invalid under mode.
func (t *scanTable) appendEncoded(dst []byte, s string, mode parseMode) []byte {
	for s != "" {
		end, flags := t.scanBytes(s, 0)
		if flags.hasAny(nonASCIILiteral) {
			dst, s, end = appendEncodedRunes(dst, s[:end], t.component, mode), s[end:], 0
		}
		dst, s = appendPrefixAndEscape(dst, s, end)
	}
	return dst
}

// appendEncodedRunes appends s to dst, and percent-encodes each non-ASCII character that
// mode does not allow in component. The ASCII bytes of s must be valid.
func appendEncodedRunes(dst []byte, s string, component Component, mode parseMode) []byte {
	if mode.hasAny(asciiOnly) {
		return appendEncodedNonASCII(dst, s)
	}
	// The fast path scans all of s, so repeating it would take quadratic time.
	for end := findInvalidNonASCII(s, component, mode); s != ""; end = findInvalidIRIRune(s, component) {
		dst, s = appendPrefixAndEscape(dst, s, end)
	}
	return dst
}

// escapeInvalidBytes is appendEncoded for a string. It returns s if s is valid.
func (t *scanTable) escapeInvalidBytes(s string, mode parseMode) string {
	if t.getValidPrefixLength(s, mode) == len(s) {
		return s
	}
	return string(t.appendEncoded(newWorkBuffer(estimateEncodedLength(len(s))), s, mode))
}

// appendEncodedFragment is appendEncoded for a fragment that includes its "#", or is empty.
func appendEncodedFragment(dst []byte, fragment string, mode parseMode) []byte {
	if fragment == "" {
		return dst
	}
	return fragmentScanTable.appendEncoded(append(dst, '#'), fragment[len("#"):], mode)
}
