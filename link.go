package uriref

import (
	"net/url"
	"strings"
)

// This file resolves links as browsers do, to a Reference or to a url.URL.

// ResolveLink returns the target of a link in the document at base, as a browser computes it.
// href is the attribute value, with its HTML entities decoded. Use the result for keys and
// checks, and [LinkURL] to fetch the link.
//
// Under http, https, ws, wss and ftp, the result is that of the WHATWG URL Standard, with the
// bytes that RFC 3986 disallows percent-encoded. So it is valid and ASCII, and has a host: "\"
// becomes "/", "0x7f.1" becomes "127.0.0.1", a host name becomes lower-case A-labels, and a
// default port is removed. Escapes are preserved as written; use [Reference.Canonical] or
// [Reference.Simplify] for a key.
//
// Any other link is passed to [Repair], [Parse] and, if it has no scheme, [Reference.Resolve].
// So the result may be a "javascript:" or "file:" link, as in a browser: check its scheme,
// which is always in lower case, before using it.
//
// A base with no scheme, such as the zero Reference, accepts only absolute links. Unlike a
// browser, it then trims a leading U+007F or U+FEFF. A base with an opaque path, such as
// "about:blank", accepts only absolute links and fragments.
//
// It fails where a browser does, with a [*ParseError] whose Offset is in href. In addition, it
// rejects a host that contains a double quote, a brace or a backtick, and a non-ASCII host
// that [NormalizeHost] rejects with every Skip option set.
//
// It does not allocate for an absolute link that needs no change, and the result then shares
// memory with href. It allocates once for a relative link of ordinary length, if base needs no
// change, which is true of every result of ResolveLink.
func (base Reference) ResolveLink(href string) (Reference, error) {
	if len(href) > maxLength {
		return Reference{}, newTooLongError()
	}
	if target, ok := base.resolveLinkFast(trimC0ControlsAndSpaces(href)); ok {
		return target, nil
	}
	return base.resolveLinkSlow(href)
}

// resolveLinkSlow implements ResolveLink for every link.
func (base Reference) resolveLinkSlow(href string) (Reference, error) {
	formatBase := func() (string, error) { return base.text, nil }
	if target, err := resolveSpecialLink(href, base.getScheme(), formatBase, rfc3986EncodeSets); target != "" || err != nil {
		return parseTrusted(target), err
	}
	return base.resolveNonSpecialLink(href)
}

const (
	errRelativeHref   constantError = "missing scheme, and href is relative"
	errOpaqueBasePath constantError = `path is opaque; href must have a scheme or start with "#"`
)

// resolveNonSpecialLink implements ResolveLink for a link whose scheme is not special.
func (base Reference) resolveNonSpecialLink(href string) (Reference, error) {
	trimmed := trimLink(href)
	repaired := Repair(trimmed)
	target, err := Parse(repaired)
	switch {
	case err != nil:
		return Reference{}, remapErrorOffset(err, func(e ParseError) int {
			return findUntrimmedOffset(href, trimmed, findUnrepairedOffset(trimmed, repaired, e.Offset))
		})
	case target.HasScheme():
	case !base.HasScheme():
		return Reference{}, newArgumentError("base", ComponentScheme, errRelativeHref)
	case base.hasOpaquePath() && !strings.HasPrefix(trimmed, "#"):
		return Reference{}, newArgumentError("base", ComponentPath, errOpaqueBasePath)
	default:
		target, err = base.Resolve(target)
	}
	if target.flags.hasAny(upperCaseScheme) {
		target = parseTrusted(toLowerASCII(target.Scheme()) + target.text[len(target.Scheme()):])
	}
	return target, err
}

// findUnrepairedOffset returns the offset in original that corresponds to offset in repaired.
// The two texts must decode to the same bytes.
func findUnrepairedOffset(original, repaired string, offset int) int {
	originalOffset := 0
	for range len(decodeEscapes(repaired[:offset])) {
		_, size := decodeByte(original[originalOffset:])
		originalOffset += size
	}
	return originalOffset
}

// LinkURL returns the URL to fetch for a link in the document at base. It replaces
// base.Parse(href) of net/url, and parses the link as [Reference.ResolveLink] does. A nil base
// accepts only absolute links.
//
// Under http, https, ws, wss and ftp, the RequestURI of the result is byte for byte what a
// browser sends. So "?f[]=a|b" is unchanged, whereas ResolveLink encodes it; signatures and
// robots.txt rules depend on the difference. There are two exceptions. "|" and a "%" that starts
// no escape are encoded in the path, since a url.URL cannot represent them. And a browser encodes
// the query in the charset of the document, so if that is not UTF-8, convert the query of href
// first, as the charset example does.
//
// Otherwise it is equivalent to [FromURL], ResolveLink and [Reference.URL], except that a link
// that inherits nothing from base never fails because of base. Convert the result to a
// Reference with FromURL, since [Parse] rejects those unescaped bytes.
func LinkURL(base *url.URL, href string) (*url.URL, error) {
	if len(href) > maxLength {
		return nil, newTooLongError()
	}
	if base == nil {
		base = &url.URL{}
	}
	if u, ok := resolveLinkURLFast(base, trimC0ControlsAndSpaces(href)); ok {
		return u, nil
	}
	return resolveLinkURLSlow(base, href)
}

// resolveLinkURLSlow implements LinkURL for every link.
func resolveLinkURLSlow(base *url.URL, href string) (*url.URL, error) {
	formatBase := func() (string, error) { return formatBaseURL(base) }
	text, err := resolveSpecialLink(href, lookupScheme(base.Scheme), formatBase, requestTargetEncodeSets)
	if err != nil {
		return nil, err
	}
	if text != "" {
		var target whatwgURL
		target.splitText(text, noScheme)
		u := newURL(target.scheme.getName(), target.query, strings.TrimPrefix(target.fragment, "#"))
		setEscapedPath(u, target.path)
		setAuthority(u, text[target.authorityStart:target.pathStart])
		return u, nil
	}

	var baseReference Reference
	if scheme, _ := cutScheme(trimLink(href)); scheme == noScheme {
		if baseReference, err = FromURL(base); err != nil {
			return nil, wrapAsArgumentError("base", err)
		}
	}
	target, err := baseReference.resolveNonSpecialLink(href)
	if err != nil {
		return nil, err
	}
	return target.URL()
}

// formatBaseURL returns the text of base for the WHATWG parser, without its fragment.
func formatBaseURL(base *url.URL) (string, error) {
	var c Components
	if err := c.setFromURL(base); err != nil {
		return "", err
	}
	if c.Host == "" { // the parser would treat the start of the path as the host
		if _, err := FromURL(base); err != nil {
			return "", err
		}
	}
	// Encode each byte that would parse as the start of a later component.
	c.Path = requestTargetEncodeSets.path.escapeInvalidBytes(c.Path, asciiOnly)
	c.Query, c.Fragment = strings.ReplaceAll(c.Query, "#", "%23"), ""
	return c.joinFields(), nil
}
