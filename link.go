package uriref

import (
	"cmp"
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
// A base with no scheme, such as the zero Reference, accepts only absolute links. A base with
// an opaque path, such as "about:blank", accepts only those and fragments.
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
	if target, ok := base.resolveLinkFast(href); ok {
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
// robots.txt rules depend on the difference. The exception is that "|" and a "%" that starts
// no escape are encoded in the path, since a url.URL cannot represent them.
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
	if u, ok := resolveLinkURLFast(base, href); ok {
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

// A simpleLink is a link with a special scheme, its own or inherited, for which the WHATWG
// parser only inherits components from the base URL and percent-encodes. Most links in real
// documents are simple, and one scan recognizes them. This is the fast path of both
// ResolveLink and LinkURL, and is about three times as fast as resolveSpecialLink.
//
// A caller calls scanAuthority, removes any leading dot segments from text, and calls
// scanFromPath. The offsets and flags then describe text.
type simpleLink struct {
	text string
	offsets
	flags       parseFlags
	scheme      schemeID
	hostPort    string // empty if the authority is inherited
	encodeStart int    // the offset of the first ASCII byte that must be percent-encoded, or len(text)
}

// scanAuthority initializes link from href up to its path, and reports whether that part is simple.
func (link *simpleLink) scanAuthority(href string, baseScheme schemeID) bool {
	schemeEnd, schemeFlags := scanScheme(href)
	link.text, link.scheme = href, cmp.Or(schemeFlags.getScheme(), baseScheme)
	if !strings.HasPrefix(href[schemeEnd:], "//") {
		return schemeEnd == 0
	}
	hostStart := schemeEnd + len("//")
	pathStart, hostFlags := scanHostPort(href, hostStart, link.scheme, asciiOnly)
	link.pathStart, link.hostPort = uint32(pathStart), href[hostStart:pathStart]
	link.flags = schemeFlags | link.scheme.toFlags() | hasAuthority | hostFlags
	return (pathStart == len(href) || !authorityBytes[href[pathStart]]) && isSerializedAuthority(link.hostPort, link.flags)
}

// parseNonSpecial returns the target of link if link is a valid reference whose own scheme is in lower
// case and is not special, such as "javascript:void(0)". Such a link is its own target.
func (link *simpleLink) parseNonSpecial() (target Reference, ok bool) {
	if !link.scheme.hasRule(isSpecial) {
		target, _ = parseReference(link.text, omitErrorDetail)
	}
	return target, target.HasScheme() && !target.flags.hasAny(upperCaseScheme)
}

// scanFromPath scans the path, query and fragment of link, and reports whether they are simple.
func (link *simpleLink) scanFromPath(sets *percentEncodeSets) bool {
	text, i := link.text, int(link.pathStart)
	link.encodeStart = len(text)
	if i < len(text) && text[i] != '#' {
		i = link.scanComponent(&sets.path, i)
	}
	link.pathEnd = uint32(i)
	if i < len(text) && text[i] == '?' {
		i = link.scanComponent(&sets.query, i+1)
	}
	link.queryEnd = uint32(i)
	if i < len(text) && text[i] == '#' {
		i = link.scanComponent(&fragmentScanTable, i+1)
	}
	return i == len(text) && !mayHaveDecodedDotSegments(text[link.pathStart:link.pathEnd], link.flags)
}

// scanComponent adds the flags of the component at start to link. It returns the offset of the first
// invalid byte for which percent-encoding is not sufficient, which is normally the next delimiter.
func (link *simpleLink) scanComponent(table *scanTable, start int) int {
	for text := link.text; ; {
		end, flags := table.scanBytes(text, start)
		link.flags |= flags
		if end == len(text) || !encodableBytes[text[end]] || text[end] == ' ' && (end == 0 || end == len(text)-1) {
			return end
		}
		link.encodeStart, start = min(link.encodeStart, end), end+1
	}
}

// encodableBytes excludes the delimiters, the bytes that the WHATWG parser removes or replaces, and
// "%", since an invalid escape can set flags that its encoding does not have.
var encodableBytes = newComplementByteSet(`?#\%` + makeByteRange(0, 0x1F))

// getComponents returns the path, query and fragment of link, with their delimiters.
func (link *simpleLink) getComponents() (path, query, fragment string) {
	return link.text[link.pathStart:link.pathEnd], link.text[link.pathEnd:link.queryEnd], link.text[link.queryEnd:]
}

// mayHaveDecodedDotSegments reports whether path, which has flags, may have a dot segment in
// which "%2E" counts as a dot.
func mayHaveDecodedDotSegments(path string, flags parseFlags) bool {
	return flags.hasAny(dotSegment) || flags.hasAny(nonCanonicalEscape&pathFlagMask) && containsEscapedByte(path, '.')
}

// numberEndBytes contains the bytes that can end a host for which endsInNumber is true.
var numberEndBytes = newByteSet(hexDigits + "xX.")

// isSerializedAuthority reports whether flags has a special scheme, and the WHATWG parser would
// change neither that nor authority. flags must include those of authority. False negatives
// are allowed.
func isSerializedAuthority(authority string, flags parseFlags) bool {
	scheme := flags.getScheme()
	if !scheme.hasRule(isSpecial) || authority == "" || flags.hasAny(upperCaseScheme|hasUserinfo|emptyHost|upperCaseHost|ipLiteral|hostFlagMask) {
		return false
	}
	if !flags.hasAny(hasPort) && !numberEndBytes[authority[len(authority)-1]] {
		return true
	}
	host, port, hasPort := splitHostPort(authority)
	if _, ok := parsePort(port); hasPort && (!ok || port[0] == '0' || scheme.isDefaultOrEmptyPort(port)) {
		return false
	}
	return !endsInNumber(host) || isIPv4(host)
}

// resolveLinkFast implements ResolveLink for a simpleLink. False negatives are allowed.
func (base *Reference) resolveLinkFast(href string) (target Reference, ok bool) {
	if strings.HasPrefix(href, "//") && base.hasSchemeRule(isSpecial) {
		href = base.getScheme().getName() + ":" + href
	}
	var link simpleLink
	if !link.scanAuthority(href, base.getScheme()) {
		return link.parseNonSpecial()
	}
	prefixEnd := 0 // the target inherits base.text[:prefixEnd]
	if link.hostPort == "" {
		if !base.isSerializedBase(inheritsQuery(href)) {
			return Reference{}, false
		}
		prefixEnd, link.text = base.findInheritedPrefix(href)
	}
	if !link.scanFromPath(rfc3986EncodeSets) {
		return Reference{}, false
	}

	text := link.text
	if link.encodeStart < len(text) || link.flags.hasAny(nonASCIILiteral) || link.hostPort != "" && link.pathStart == link.pathEnd {
		text = link.encodeText(base.text[:prefixEnd])
	} else if prefixEnd > 0 {
		text = base.text[:prefixEnd] + text
	}
	target = Reference{text[prefixEnd:], link.offsets, link.flags}
	if prefixEnd > 0 {
		target = base.extendPrefix(text, prefixEnd, &target)
	}
	return target, len(text) <= maxLength
}

// isSerializedBase reports whether the WHATWG parser would not change base up to the end of its
// path or, if includesQuery is true, of its query. False negatives are allowed.
func (base *Reference) isSerializedBase(includesQuery bool) bool {
	return isSerializedAuthority(base.Authority(), base.flags) && base.Path() != "" && !base.flags.hasAny(nonASCIILiteral) &&
		!mayHaveDecodedDotSegments(base.Path(), base.flags) && !(includesQuery && strings.Contains(base.Query(), "'"))
}

// encodeText returns prefix followed by the text of link, percent-encoded for RFC 3986. An empty path
// after an authority becomes "/". It updates the offsets and flags of link to those of its encoding.
func (link *simpleLink) encodeText(prefix string) string {
	path, query, fragment := link.getComponents()
	if link.flags.hasAny(nonASCIILiteral) {
		link.encodeStart, link.flags = int(link.pathStart), link.flags.convertLiteralsToEscapes()
	}
	validPathLength := min(link.encodeStart-int(link.pathStart), len(path))

	buf := append(newWorkBuffer(len(prefix)+len(link.text)+(escapeLength-1)*countNonASCII(link.text)+maxNormalizationGrowth), prefix...)
	buf = append(buf, link.text[:int(link.pathStart)+validPathLength]...)
	if link.hostPort != "" && path == "" {
		buf = append(buf, '/')
	}
	buf = rfc3986EncodeSets.path.appendEncoded(buf, path[validPathLength:], asciiOnly)
	link.pathEnd = uint32(len(buf) - len(prefix))
	buf = rfc3986EncodeSets.query.appendEncoded(buf, query, asciiOnly)
	link.queryEnd = uint32(len(buf) - len(prefix))
	return string(appendEncodedFragment(buf, fragment, asciiOnly))
}

// resolveLinkURLFast implements LinkURL for a simpleLink. The fields of the result are
// substrings of href and fields of base wherever possible. False negatives are allowed.
func resolveLinkURLFast(base *url.URL, href string) (_ *url.URL, ok bool) {
	sets := requestTargetEncodeSets
	var link simpleLink
	if !link.scanAuthority(href, lookupScheme(base.Scheme)) {
		if target, ok := link.parseNonSpecial(); ok {
			u, err := target.URL()
			return u, err == nil
		}
		return nil, false
	}
	if max(len(href), len(base.Host), len(base.Path), len(base.RawQuery)) > maxLength/16 {
		return nil, false // the slow path checks the length of the result
	}
	host, inheritedPath, isLiteralPath := link.hostPort, "", true
	if host == "" {
		if host = base.Host; !hasSerializedAuthority(base, link.scheme) {
			return nil, false
		}
		if !isAbsolutePath(href) {
			if inheritedPath, isLiteralPath = getSerializedPath(base); inheritedPath == "" {
				return nil, false
			}
			if !inheritsQuery(href) && href[0] != '?' {
				inheritedPath, link.text = applyLeadingDotSegments(getDirectory(inheritedPath), href)
			}
		}
	}
	if !link.scanFromPath(sets) || inheritsQuery(href) && !sets.query.acceptsAll(base.RawQuery, nonASCIILiteral) {
		return nil, false
	}

	path, query, fragment := link.getComponents()
	if link.encodeStart < int(link.pathEnd) {
		path, isLiteralPath = sets.path.escapeInvalidBytes(path, asciiOnly), false
	}
	if link.encodeStart < int(link.queryEnd) || link.flags.hasAny(nonASCIILiteral&queryFlagMask) {
		query = sets.query.escapeInvalidBytes(query, asciiOnly)
	}
	u := newURL(link.scheme.getName(), query, strings.TrimPrefix(fragment, "#"))
	u.Host, u.Path = host, cmp.Or(inheritedPath+path, "/")
	if !isLiteralPath || link.flags.hasAny(needsSlowPath) { // see nonLiteralPathPattern
		setEscapedPath(u, u.Path)
	}
	if inheritsQuery(href) {
		u.RawQuery, u.ForceQuery = base.RawQuery, base.ForceQuery && base.RawQuery == ""
	}
	return u, true
}

// hasSerializedAuthority is isSerializedAuthority for u, which has the given scheme.
func hasSerializedAuthority(u *url.URL, scheme schemeID) bool {
	end, flags := scanHostPort(u.Host, 0, scheme, asciiOnly)
	return u.User == nil && u.Opaque == "" && end == len(u.Host) && isSerializedAuthority(u.Host, flags|scheme.toFlags())
}

// getSerializedPath returns the encoded path of u, or "" if the WHATWG parser may change more than
// its non-ASCII bytes. isLiteral is the result of hasLiteralPath.
func getSerializedPath(u *url.URL) (path string, isLiteral bool) {
	if hasLiteralPath(u) {
		return u.Path, true
	}
	if path = getEscapedPath(u); !isAbsolutePath(path) || !requestTargetEncodeSets.path.acceptsAll(path, dotSegmentStageFlags) {
		return "", false
	}
	return path, false
}
