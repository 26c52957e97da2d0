package uriref

import (
	"cmp"
	"net/url"
	"strings"
)

// This file contains the fast paths of ResolveLink and LinkURL.

// A simpleLink is a link with a special scheme, its own or inherited, for which the WHATWG
// parser only inherits components, percent-encodes and removes dot segments. Most links in real
// documents are simple, and one scan recognizes them. This is the fast path of both
// ResolveLink and LinkURL, and is about three times as fast as resolveSpecialLink.
//
// A caller calls scanUpToPath, removes any leading dot segments from text, and calls
// scanFromPath. The offsets and flags then describe text.
type simpleLink struct {
	text string
	offsets
	flags       parseFlags
	scheme      schemeID
	hostPort    string // empty if the authority is inherited
	encodeStart int    // the offset of the first ASCII byte that must be percent-encoded, or len(text)
}

// scanUpToPath initializes link from href up to its path, and reports whether that part is simple.
func (link *simpleLink) scanUpToPath(href string, baseScheme schemeID) bool {
	schemeEnd, schemeFlags := scanScheme(href)
	link.text, link.scheme = href, cmp.Or(schemeFlags.getScheme(), baseScheme)
	if !strings.HasPrefix(href[schemeEnd:], "//") {
		return schemeEnd == 0
	}
	hostStart := schemeEnd + len("//")
	pathStart, hostFlags := scanHostPort(href, hostStart, link.scheme, asciiOnly)
	link.pathStart, link.hostPort = uint32(pathStart), href[hostStart:pathStart]
	link.flags = schemeFlags | link.scheme.toFlags() | authorityPresent | hostFlags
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
	return i == len(text) && !containsEscapedDot(text[link.pathStart:link.pathEnd], link.flags)
}

// scanComponent adds the flags of the component at start to link. It returns the offset of the first
// invalid byte for which percent-encoding is not sufficient, which is normally the next delimiter.
func (link *simpleLink) scanComponent(table *scanTable, start int) int {
	for text := link.text; ; {
		end, flags := table.scanBytes(text, start)
		link.flags |= flags
		if end == len(text) || !encodableBytes[text[end]] {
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

// containsEscapedDot reports whether path, which has flags, contains "%2E", which can form a dot segment.
func containsEscapedDot(path string, flags parseFlags) bool {
	return flags.hasAny(nonCanonicalEscape&pathFlagMask) && containsEscapedByte(path, '.')
}

// numberEndBytes contains the bytes that can end a host for which endsInNumber is true.
var numberEndBytes = newByteSet(hexDigits + "xX.")

// isSerializedAuthority reports whether authority is already as a browser writes it, such as
// "example.com:8080", under a special scheme in lower case. flags must contain the flags of the
// scheme and of authority. False negatives are allowed.
func isSerializedAuthority(authority string, flags parseFlags) bool {
	scheme := flags.getScheme()
	if !scheme.hasRule(isSpecial) || authority == "" || flags.hasAny(upperCaseScheme|userinfoPresent|emptyHost|upperCaseHost|ipLiteral|hostFlagMask) {
		return false
	}
	if !flags.hasAny(portPresent) && !numberEndBytes[authority[len(authority)-1]] {
		return true
	}
	host, port, hasPort := splitHostPort(authority)
	if _, ok := parsePort(port); hasPort && (!ok || port[0] == '0' || scheme.isDefaultOrEmptyPort(port)) {
		return false
	}
	return !endsInNumber(host) || isIPv4(host)
}

// resolveLinkFast implements ResolveLink for a simpleLink. href must be a result of
// trimC0ControlsAndSpaces. False negatives are allowed.
func (base *Reference) resolveLinkFast(href string) (target Reference, ok bool) {
	if strings.HasPrefix(href, "#") && base.isSerializedBase(true) { // about 25% faster than a simpleLink
		if end, flags := fragmentScanTable.scanBytes(href, len("#")); end == len(href) && !flags.hasAny(nonASCIILiteral) {
			target = base.WithoutFragment()
			return Reference{target.text + href, target.offsets, target.flags | flags}, len(target.text)+len(href) <= maxLength
		}
	} else if strings.HasPrefix(href, "//") && base.hasSchemeRule(isSpecial) {
		href = base.getScheme().getName() + ":" + href
	} else if target, ok := parseVector(href, asciiOnly|requireScheme); ok && target.isSerializedBase(true) {
		return target, true // about 40% faster for an absolute link that needs no change
	}
	var link simpleLink
	if !link.scanUpToPath(href, base.getScheme()) {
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
	if link.encodeStart < len(text) || link.flags.hasAny(nonASCIILiteral|dotSegment) || link.hostPort != "" && link.pathStart == link.pathEnd {
		text = link.encodeText(base.text[:prefixEnd], min(prefixEnd, int(base.pathStart)))
	} else if prefixEnd > 0 {
		text = base.text[:prefixEnd] + text
	}
	if link.flags.hasAny(dotSegment) { // the removed segments may have set other flags
		return parseTrusted(text), len(text) <= maxLength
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
	return isSerializedAuthority(base.Authority(), base.flags) && base.Path() != "" && !base.flags.hasAny(nonASCIILiteral|dotSegment) &&
		!containsEscapedDot(base.Path(), base.flags) && !(includesQuery && strings.Contains(base.Query(), "'"))
}

// encodeText returns prefix followed by the text of link, percent-encoded for RFC 3986. An empty path
// after an authority becomes "/". It removes any dot segments; otherwise it updates the offsets and
// flags of link to those of its encoding. prefix[:authorityEnd] is the inherited scheme and authority.
func (link *simpleLink) encodeText(prefix string, authorityEnd int) string {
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
	if link.flags.hasAny(dotSegment) {
		buf = removeDotSegments(buf, authorityEnd+int(link.pathStart))
	}
	link.pathEnd = uint32(len(buf) - len(prefix))
	buf = rfc3986EncodeSets.query.appendEncoded(buf, query, asciiOnly)
	link.queryEnd = uint32(len(buf) - len(prefix))
	return string(appendEncodedFragment(buf, fragment, asciiOnly))
}

// resolveLinkURLFast is resolveLinkFast for LinkURL. The fields of the result are
// substrings of href and fields of base wherever possible. False negatives are allowed.
func resolveLinkURLFast(base *url.URL, href string) (_ *url.URL, ok bool) {
	sets := requestTargetEncodeSets
	var link simpleLink
	if !link.scanUpToPath(href, lookupScheme(base.Scheme)) {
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
			inheritedPath, link.text = applyLeadingDotSegments(getInheritedPath(inheritedPath, href), href)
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
	u.Host = host
	if link.flags.hasAny(dotSegment) {
		u.Path = string(removeDotSegments(append(append(newWorkBuffer(len(inheritedPath)+len(path)), inheritedPath...), path...), 0))
	} else {
		u.Path = cmp.Or(inheritedPath+path, "/")
	}
	if !isLiteralPath || link.flags.hasAny(needsRawPath) {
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
