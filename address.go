package uriref

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file parses web addresses as people type or paste them.

const (
	errInvalidDefaultScheme constantError = `expected "http", "https", "ws", "wss" or "ftp"`
	errMistypedScheme       constantError = `the host has no "." and looks like a mistyped or repeated scheme; write one scheme, followed by "://"`
	errNonSpecialScheme     constantError = `the text before ":" is not http, https, ws, wss or ftp, nor a host with a port`
	errAddressHasUserinfo   constantError = `"@" before the path requires a scheme, since the text may be an email address`
	errAddressIsPath        constantError = "the host is missing, and the text starts with a path, a query or a fragment"
	errAddressHasSeparator  constantError = "tab or line break inside the text; expected exactly one address"
	errAddressHasSecondURL  constantError = `white space before a scheme and "://" starts another address; expected exactly one address`
	errHostPunctuation      constantError = " is punctuation, which is not part of a host name; expected only an address"
	errAddressHasComment    constantError = `white space before "#" starts a comment; expected exactly one address`
)

// ParseAddress parses one web address as people type or paste it, or as a seed list
// stores it: "example.com/news", "localhost:8080", "[::1]", "HTTP://example.com". It
// trims white space, control characters and invisible format characters such as U+200B
// from both ends, and then applies [Reference.ResolveLink]. The result is ASCII and has
// a host.
//
// Text that starts with http, https, ws, wss or ftp and a ":" keeps that scheme, unless
// a port follows, as in "ftp:2121". Other text gets defaultScheme, which must be one of
// those five.
//
// Ambiguous text gives a [*ParseError] whose Offset is in text:
//
//   - any other scheme, as in "file:/a", "htps:/h" or "<https://h>";
//   - a mistyped or repeated scheme, as in "htps//h" or "https://https://h";
//   - punctuation in the host, other than "-", "." and "_", as in "example.com,";
//   - with no scheme, an "@" before the path, as in "ann@example.com";
//   - a path with no host, as in "/a", "./a" or "?q";
//   - more than an address: a tab or line break inside the text, a comment, as in
//     "example.com # title", or a second URL after white space.
func ParseAddress(text, defaultScheme string) (Reference, error) {
	scheme := lookupScheme(defaultScheme)
	switch {
	case !scheme.hasRule(isSpecial):
		return Reference{}, newArgumentError("defaultScheme", ComponentScheme, errInvalidDefaultScheme)
	case len(text) > maxLength:
		return Reference{}, newTooLongError()
	}
	text = strings.TrimRightFunc(text, isAddressTrimRune)
	address := strings.TrimLeftFunc(text, isAddressTrimRune)
	href, err := completeAddress(address, scheme)
	if err != nil {
		return Reference{}, remapErrorOffset(err, func(e ParseError) int { return e.Offset + len(text) - len(address) })
	}
	r, err := Reference{}.ResolveLink(href)
	if err == nil {
		err = checkTypedAuthority(href)
	}
	if err != nil {
		return Reference{}, remapErrorOffset(err, func(e ParseError) int { return e.Offset + len(text) - len(href) })
	}
	return r, nil
}

// isAddressTrimRune reports whether ParseAddress trims r. The format characters above
// U+FFFF are excluded, since they end emoji sequences.
func isAddressTrimRune(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.MaxASCII < r && r <= 0xFFFF && unicode.Is(unicode.Cf, r)
}

// completeAddress returns address as an absolute link, or an error if it is ambiguous.
func completeAddress(address string, defaultScheme schemeID) (href string, err error) {
	if err := checkSingleAddress(address); err != nil {
		return "", err
	}
	schemeName, _, hasSchemeDelimiter := strings.Cut(address, "://")
	scheme, afterScheme := cutScheme(address)
	hasScheme := scheme != noScheme && !isDecimalNumber(afterScheme[:specialAuthorityBytes.findSpanEnd(afterScheme, 0)])
	switch {
	case hasScheme && !scheme.hasRule(isSpecial),
		hasSchemeDelimiter && !strings.Contains(schemeName, "/") && !lookupScheme(schemeName).hasRule(isSpecial):
		return "", &ParseError{0, ComponentScheme, errNonSpecialScheme}
	case hasScheme:
		return address, nil
	}

	rest := strings.TrimPrefix(address, "//")
	switch authority := rest[:specialAuthorityBytes.findSpanEnd(rest, 0)]; {
	case strings.Contains(authority, "@"):
		return "", &ParseError{strings.IndexByte(address, '@'), ComponentUserinfo, errAddressHasUserinfo}
	case authority == "" && rest != "", decodeDotSegment(authority) != "", authority == "~":
		return "", &ParseError{len(address) - len(rest), ComponentHost, errAddressIsPath}
	}
	return defaultScheme.getName() + "://" + rest, nil
}

// nonSpaceStartBytes contains the bytes that cannot start a white space character in UTF-8.
var nonSpaceStartBytes = newComplementByteSet(" \t\n\v\f\r\xC2\xE1\xE2\xE3")

// checkSingleAddress returns an error if address continues with another field, another line,
// another URL or a comment.
func checkSingleAddress(address string) error {
	for i := nonSpaceStartBytes.findSpanEnd(address, 0); i < len(address); i = nonSpaceStartBytes.findSpanEnd(address, i+1) {
		r, size := utf8.DecodeRuneInString(address[i:])
		if !unicode.IsSpace(r) {
			continue
		}
		if !unicode.Is(unicode.Zs, r) {
			return &ParseError{Offset: i, Err: errAddressHasSeparator}
		}
		if scheme, rest := cutScheme(address[i+size:]); scheme != noScheme && strings.HasPrefix(rest, "//") {
			return &ParseError{Offset: len(strings.TrimRightFunc(address[:i], unicode.IsSpace)), Err: errAddressHasSecondURL}
		}
	}
	if beforeFragment, _, hasFragment := strings.Cut(address, "#"); hasFragment {
		if end := len(strings.TrimRightFunc(beforeFragment, unicode.IsSpace)); end < len(beforeFragment) {
			return &ParseError{end, ComponentFragment, errAddressHasComment}
		}
	}
	return nil
}

// checkTypedAuthority returns an error if the host of href, an absolute link that browsers accept,
// is probably not the one that was intended.
func checkTypedAuthority(href string) error {
	var link whatwgURL
	link.splitText(href, noScheme)
	authority := href[link.authorityStart:link.pathStart]
	_, hostPort, _ := splitUserinfo(authority)
	host, port, hasPort := splitHostPort(hostPort)
	hostStart, slashCount := link.pathStart-len(hostPort), slashBytes.findSpanEnd(link.path, 0)
	switch {
	case strings.HasPrefix(host, "["):
		return nil
	case !strings.Contains(authority, ".") && port == "" && (slashCount >= len("//") || hasPort && slashCount > 0):
		return &ParseError{hostStart + len(host), ComponentScheme, errMistypedScheme}
	}
	decodedHost := decodeEscapes(host)
	if offset, r := findMappedRune(decodedHost, isHostPunctuation); offset >= 0 {
		return &ParseError{hostStart + findUnrepairedOffset(host, decodedHost, offset), ComponentHost, constantError(quoteRune(r)) + errHostPunctuation}
	}
	return nil
}

// isHostPunctuation reports whether r, which must not be an ASCII letter or digit, "-" or ".", is
// punctuation that no host name has. IDNA2008 allows five such characters (RFC 5892 §2.6).
func isHostPunctuation(r rune) bool {
	return r != '_' && (r < utf8.RuneSelf || unicode.IsPunct(r) && !strings.ContainsRune("\u00B7\u05F3\u05F4\u0F0B\u30FB", r))
}
