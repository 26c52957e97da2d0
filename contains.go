package uriref

import "strings"

// This file computes origins, and locates one reference below another.

// Origin returns the canonical scheme, host and port of r, such as
// "https://example.com:8443", to compare with ==. The port has no leading zeros, and is
// absent if it is the default.
//
// Under http, https, ws, wss and ftp, an internationalized host is converted to A-labels, as
// in a browser's Origin header. Origin returns false if that fails, or if r has no scheme, no
// host, or a port above 65535.
//
// An origin has no path, so it differs from its own normal form, which ends with "/".
func (r Reference) Origin() (Reference, bool) {
	host := r.getOriginHost()
	if _, ok := r.PortNumber(); !r.HasScheme() || host == "" || !ok && r.Port() != "" {
		return Reference{}, false
	}
	buf := appendLowerCase(newWorkBuffer(int(r.pathStart)), r.Scheme())
	buf = append(append(buf, "://"...), host...)
	if port := r.getNonDefaultPort(); port != "" {
		buf = append(append(buf, ':'), port...)
	}
	return parseTrusted(reuseOrCopyString(buf, r.text[:min(len(buf), len(r.text))])), true
}

// getOriginHost returns the host of the origin of r, or "" if there is none.
func (r Reference) getOriginHost() string {
	if !r.flags.hasAny(upperCaseHost | ipLiteral | hostFlagMask) { // fast path for a lower-case ASCII name
		return r.Host()
	}
	host := r.getCanonicalHost()
	if r.hasSchemeRule(isSpecial) && !isASCII(decodeEscapes(host)) {
		host, _ = whatwgProfile.mapRegName(host, aLabels)
	}
	return host
}

// getNonDefaultPort returns the port without leading zeros, or "" if it is empty or the default.
func (r Reference) getNonDefaultPort() string {
	port := r.Port()
	if r.getScheme().isDefaultOrEmptyPort(port) {
		return ""
	}
	return port[len(port)-max(len(strings.TrimLeft(port, "0")), 1):]
}

// Contains reports whether other is r or is below r. It is the check for allow-lists and
// redirects. When in doubt it is false, so it must never select what to deny: "/@internal" does
// not contain "/%40internal", nor the same path at another port. To deny a request, use the
// router or URL.Path behind [Middleware].
//
// Both must have the same scheme, host and port, and the canonical path of r must be a prefix
// of that of other, in whole segments. So "/pub" contains "/pub" and "/pub/a" but not
// "/public", and "/pub/" does not contain "/pub". The query and the fragment are ignored.
//
// The host of other may also be that of [Reference.Origin] of r, so an internationalized site
// contains its own resolved links. The host of other is never converted, since HTTP clients
// disagree on IDNA.
//
// Userinfo is ignored under http, https, ws, wss and ftp. Under another scheme it may select
// the resource, as in "wasbs://container@account": if r has a user name, other must have the
// same one.
//
// The result is false if the path of other, before normalization, has a ".." segment in any
// form, such as "..%2F" or "..;", since servers interpret those differently.
//
// Both must have a scheme, so resolve a relative link first. Both must also have an authority
// or an absolute path, as "com.example.app:/cb" does. Under http, https, ws, wss and ftp, an
// authority is required.
//
// Editors and runtimes encode file URIs differently. So under file, on every operating system,
// "localhost" equals the empty host, segments are compared decoded, and a drive letter is
// case-insensitive.
//
// It does not allocate if both are canonical, and the host and user name of r have no escape.
func (r Reference) Contains(other Reference) bool {
	_, ok := r.findPathBelow(other)
	return ok
}

// Rebase moves r from below from to below to, as a reverse proxy does with a Location header, or
// an editor with the file URIs of a container.
//
// The result has the scheme, authority and path of to as written, then the segments of the
// canonical path of r that follow those of from, then the query and fragment of r as written. One
// trailing slash of from or to makes no difference there. If no segment follows, the path is that
// of to. So to contains the result.
//
// It returns the zero Reference and false unless from contains r and to contains itself; see
// [Reference.Contains]. It also does so if the result would be longer than 256 MiB, or would have
// no authority and a path that starts with "//".
func (r Reference) Rebase(from, to Reference) (Reference, bool) {
	pathBelow, ok := from.findPathBelow(r)
	if !ok || !to.Contains(to) {
		return Reference{}, false
	}
	prefix := to.text[:to.pathEnd]
	if pathBelow != "" && to.Path() != "" {
		prefix = strings.TrimSuffix(prefix, "/")
	}
	text := prefix + pathBelow + r.getQueryAndFragment()
	if !to.HasAuthority() && getDisambiguationPrefix(text[to.pathStart:]) != "" {
		return Reference{}, false
	}
	result, err := to.parseEdited(text)
	return result, err == nil
}

// findPathBelow reports whether r contains other. If so, it returns the segments of the canonical
// path of other that follow those of r, each with its "/". A trailing slash of r is not a segment.
func (r Reference) findPathBelow(other Reference) (pathBelow string, ok bool) {
	if !r.isHierarchicalURI() || !other.isHierarchicalURI() || findPathAmbiguities(other.Path()).hasAny(decodedDotDotSegment) {
		return "", false
	}
	r, other = r.Canonical(), other.Canonical()
	pathBelow, ok = r.cutPathPrefix(other.Path())
	return pathBelow, ok && r.Scheme() == other.Scheme() && r.getNonDefaultPort() == other.getNonDefaultPort() &&
		r.matchesHost(other.Host()) && r.matchesUserName(other)
}

// isHierarchicalURI reports whether r has a scheme and either an authority or an absolute path.
// A special scheme requires an authority, because browsers parse "https:/a" with the host "a".
func (r Reference) isHierarchicalURI() bool {
	return r.HasScheme() && (r.HasAuthority() || isAbsolutePath(r.Path()) && !r.hasSchemeRule(isSpecial))
}

// cutPathPrefix implements findPathBelow for the paths alone. r and path must be canonical.
func (r Reference) cutPathPrefix(path string) (pathBelow string, found bool) {
	pathBelow, found = strings.CutPrefix(path, r.Path())
	if r.hasSchemeRule(isFileScheme) {
		pathBelow, found = cutFilePathPrefix(path, r.Path())
	}
	switch {
	case !found || path == "/": // that path has no segments
		return "", found
	case strings.HasSuffix(r.Path(), "/"):
		return path[len(path)-len(pathBelow)-len("/"):], true
	}
	return pathBelow, pathBelow == "" || isAbsolutePath(pathBelow)
}

// matchesHost reports whether host, which must be canonical, identifies the host of r.
func (r Reference) matchesHost(host string) bool {
	switch {
	case host == r.Host():
		return true
	case r.hasSchemeRule(isFileScheme):
		return isLocalHost(r.Host()) && isLocalHost(host)
	}
	return host != "" && host == r.getOriginHost()
}

// matchesUserName reports whether other has the user name that r requires, if any.
func (r Reference) matchesUserName(other Reference) bool {
	name := cutBeforeByte(r.Userinfo(), ':')
	return name == "" || r.hasSchemeRule(isSpecial) || decodeEscapes(name) == decodeEscapes(cutBeforeByte(other.Userinfo(), ':'))
}

// cutFilePathPrefix is strings.CutPrefix for the paths of file URIs. An escape matches the byte
// that it encodes, except that %2F does not match "/".
func cutFilePathPrefix(path, prefix string) (rest string, found bool) {
	const driveLetterEnd = len("/C")
	if startsWithDrive(prefix) && startsWithDrive(path) && lowerCaseTable[prefix[1]] == lowerCaseTable[path[1]] {
		path, prefix = path[driveLetterEnd:], prefix[driveLetterEnd:]
	}
	for prefix != "" && path != "" {
		prefixByte, prefixSize := decodeByte(prefix)
		pathByte, pathSize := decodeByte(path)
		if prefixByte != pathByte || pathByte == '/' && prefixSize != pathSize {
			break
		}
		prefix, path = prefix[prefixSize:], path[pathSize:]
	}
	return path, prefix == ""
}

// startsWithDrive reports whether the first segment of path is a letter and a colon. path must
// be canonical, and absolute or empty.
func startsWithDrive(path string) bool {
	firstSegment := cutBeforeByte(strings.TrimPrefix(path, "/"), '/')
	return firstSegment != "" && letterBytes[firstSegment[0]] && decodesTo(firstSegment[1:], ":")
}
