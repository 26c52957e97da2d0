package uriref

import (
	"strings"
	"unicode"
)

// This file parses web addresses as people type or paste them.

const (
	errInvalidDefaultScheme constantError = `expected "http", "https", "ws", "wss" or "ftp"`
	errMissingColon         constantError = `missing colon; write "://" after the scheme`
	errNonSpecialScheme     constantError = `the text before ":" is not http, https, ws, wss or ftp, nor a host with a port`
	errAddressHasUserinfo   constantError = `"@" before the path requires a scheme, since the text may be an email address`
	errAddressIsPath        constantError = "the host is missing, and the text starts with a path, a query or a fragment"
	errAddressHasSeparator  constantError = "tab or line break inside the text; expected exactly one address"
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
//   - a scheme without its colon, as in "https//h";
//   - with no scheme, an "@" before the path, as in "ann@example.com";
//   - a path with no host, as in "/a", "./a" or "?q";
//   - a tab or line break inside the text, or a comment, as in "example.com # title".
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
	return r, remapErrorOffset(err, func(e ParseError) int { return e.Offset + len(text) - len(href) })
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
	beforeSlash := cutBeforeByte(address, '/')
	hasDoubleSlash := strings.HasPrefix(address[len(beforeSlash):], "//")
	schemeName, endsWithColon := strings.CutSuffix(beforeSlash, ":")
	scheme, afterScheme := cutScheme(address)
	hasScheme := scheme != noScheme && !isDecimalNumber(afterScheme[:specialAuthorityBytes.findSpanEnd(afterScheme, 0)])
	switch {
	case hasScheme && !scheme.hasRule(isSpecial),
		hasDoubleSlash && endsWithColon && !lookupScheme(schemeName).hasRule(isSpecial):
		return "", &ParseError{0, ComponentScheme, errNonSpecialScheme}
	case hasScheme:
		return address, nil
	case hasDoubleSlash && lookupScheme(schemeName).hasRule(isSpecial):
		return "", &ParseError{len(schemeName), ComponentScheme, errMissingColon}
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

// nonSeparatorStartBytes contains the bytes that cannot start a tab or a line break.
var nonSeparatorStartBytes = newComplementByteSet("\t\n\v\f\r\xC2\xE2")

// checkSingleAddress returns an error if address continues with another field, another
// line or a comment.
func checkSingleAddress(address string) error {
	start := nonSeparatorStartBytes.findSpanEnd(address, 0)
	if i := strings.IndexAny(address[start:], "\t\n\v\f\r\u0085\u2028\u2029"); i >= 0 {
		return &ParseError{Offset: start + i, Err: errAddressHasSeparator}
	}
	if beforeFragment, _, hasFragment := strings.Cut(address, "#"); hasFragment {
		if end := len(strings.TrimRightFunc(beforeFragment, unicode.IsSpace)); end < len(beforeFragment) {
			return &ParseError{end, ComponentFragment, errAddressHasComment}
		}
	}
	return nil
}
