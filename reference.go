package uriref

import (
	"net/netip"
	"strings"
)

// A Reference is a valid URI, IRI or URN, or a relative reference to one.
//
// It is immutable, small and safe for concurrent use. It is also comparable: two
// references are == if their text is equal, so a Reference can be a map key. To compare
// normal forms, use [Reference.Equivalent] or [Reference.Canonical]. The zero value is
// the empty reference, "".
//
// The accessors return a component as it was written: not decoded, and without its
// delimiters. The Has methods distinguish an empty component from an absent one. For
// decoded values, use [Reference.Segments], [Reference.Params] and [Reference.User].
//
// A Reference, and any value derived from it, may share memory with the parsed text. To
// retain a link without retaining the document that contains it, parse a
// [strings.Clone] of the link.
type Reference struct {
	//	https://user@example.com:8080/a/b?q=1#top
	//	                             ^   ^   ^
	//	                     pathStart   |   queryEnd
	//	                                 pathEnd
	//
	// The components before the path are short, so their offsets are computed on demand.
	// That limits the value to four words, which the compiler keeps in registers.
	text string
	offsets
	flags parseFlags
}

// offsets contains the component boundaries of a Reference.
type offsets struct{ pathStart, pathEnd, queryEnd uint32 }

// String returns the parsed text, byte for byte. It includes any password; for logs, use
// [Reference.Redacted].
func (r Reference) String() string { return r.text }

// IsZero reports whether r is the zero value, the empty reference. Encoders call it to
// omit an empty field: encoding/json under "omitzero", and YAML under "omitempty".
func (r Reference) IsZero() bool { return r.text == "" }

// Equal reports whether r == other, that is, whether their text is equal. It exists for
// packages such as go-cmp. See also [Reference.Equivalent].
func (r Reference) Equal(other Reference) bool { return r.text == other.text }

// Compare orders references by their text, as [strings.Compare] does.
func (r Reference) Compare(other Reference) int { return strings.Compare(r.text, other.text) }

// HasScheme reports whether r has a scheme. If not, r is a relative reference.
func (r Reference) HasScheme() bool { return r.flags.hasAny(schemeIDMask) }

// HasAuthority reports whether r has an authority, even an empty one.
func (r Reference) HasAuthority() bool { return r.flags.hasAny(authorityPresent) }

// HasUserinfo reports whether an "@" precedes the host.
func (r Reference) HasUserinfo() bool { return r.flags.hasAny(userinfoPresent) }

// HasPort reports whether a ":" follows the host, even with no digits.
func (r Reference) HasPort() bool { return r.flags.hasAny(portPresent) }

// HasQuery reports whether r has a query, even an empty one.
func (r Reference) HasQuery() bool { return r.queryEnd > r.pathEnd }

// HasFragment reports whether r has a fragment, even an empty one.
func (r Reference) HasFragment() bool { return int(r.queryEnd) < len(r.text) }

// Scheme returns the scheme in its original letter case, without the ":".
func (r Reference) Scheme() string {
	if r.getScheme() == unlistedScheme {
		return cutBeforeByte(r.text, ':')
	}
	return r.text[:len(r.getScheme().getName())]
}

// Authority returns the userinfo, host and port, without the leading "//".
func (r Reference) Authority() string {
	if !r.HasAuthority() {
		return ""
	}
	return r.text[r.findAuthorityStart():r.pathStart]
}

// Userinfo returns the user name and password, without the "@".
func (r Reference) Userinfo() (userinfo string) {
	if r.HasUserinfo() {
		userinfo, _, _ = splitUserinfo(r.Authority())
	}
	return userinfo
}

// Host returns the host, without the port. An IP literal includes its brackets.
func (r Reference) Host() string {
	host := r.getHostPort()
	if r.HasPort() {
		return host[:len(host)-len(r.Port())-len(":")]
	}
	return host
}

// Port returns the digits of the port, without the ":". The grammar sets no upper bound,
// so the value may exceed 65535.
func (r Reference) Port() string {
	if !r.HasPort() {
		return ""
	}
	return r.text[strings.LastIndexByte(r.text[:r.pathStart], ':')+1 : r.pathStart]
}

// Path returns the path, which may be empty. The path of a URN is "NID:NSS".
func (r Reference) Path() string { return r.text[r.pathStart:r.pathEnd] }

// Query returns the query, without the "?".
func (r Reference) Query() string {
	if !r.HasQuery() {
		return ""
	}
	return r.text[r.pathEnd+1 : r.queryEnd]
}

// Fragment returns the fragment, without the "#".
func (r Reference) Fragment() string {
	if !r.HasFragment() {
		return ""
	}
	return r.text[r.queryEnd+1:]
}

// WithoutFragment returns r without its fragment and the "#".
func (r Reference) WithoutFragment() Reference {
	r.text = r.text[:r.queryEnd]
	r.flags &^= fragmentFlagMask
	return r
}

// HostKind returns the kind of the host of r.
//
// Only four decimal numbers without leading zeros form an IPv4 address. Some resolvers
// also accept "127.1" and "0x7f.0.0.1", so [HostRegName] does not imply a remote host.
func (r Reference) HostKind() HostKind {
	switch host := r.Host(); {
	case !r.HasAuthority():
		return HostNone
	case isIPvFuture(host):
		return HostIPvFuture
	case r.flags.hasAny(ipLiteral):
		return HostIPv6
	case isIPv4(host):
		return HostIPv4
	}
	return HostRegName
}

// Addr returns the host as an IP address, and reports whether it is an IPv4 or IPv6 address.
func (r Reference) Addr() (netip.Addr, bool) {
	host := r.Host()
	if strings.HasPrefix(host, "[") {
		return parseIPv6(host)
	}
	return parseIPv4(host)
}

// getScheme returns the scheme of r.
func (r Reference) getScheme() schemeID { return r.flags.getScheme() }

// hasSchemeRule reports whether the scheme of r has any of the given rules.
func (r Reference) hasSchemeRule(rules schemeRules) bool { return r.getScheme().hasRule(rules) }

// findAuthorityStart returns the offset after the "//". r must have an authority.
func (r Reference) findAuthorityStart() int {
	if !r.HasScheme() {
		return len("//")
	}
	return len(r.Scheme()) + len("://")
}

// findHostStart returns the offset of the host. r must have an authority.
func (r Reference) findHostStart() int { return int(r.pathStart) - len(r.getHostPort()) }

// getHostPort returns the authority without the userinfo.
func (r Reference) getHostPort() string {
	hostPort := r.Authority()
	if r.HasUserinfo() {
		_, hostPort, _ = splitUserinfo(hostPort)
	}
	return hostPort
}

// getQueryAndFragment returns the text after the path, including the delimiters.
func (r Reference) getQueryAndFragment() string { return r.text[r.pathEnd:] }

// hasOpaquePath reports whether r has a scheme, but neither an authority nor an absolute
// path. Examples are URNs, "mailto:a@b" and "about:blank".
func (r Reference) hasOpaquePath() bool {
	return r.HasScheme() && !r.HasAuthority() && !isAbsolutePath(r.Path())
}

// mayHaveDotSegments reports whether the path of r may have an unescaped dot segment.
func (r Reference) mayHaveDotSegments() bool { return r.flags.hasAny(dotSegment) }

// shouldPreserveDotSegments reports whether removing the dot segments from r would make it
// identify another resource.
func (r Reference) shouldPreserveDotSegments() bool {
	return r.hasSchemeRule(preservesDotSegments) || !r.HasAuthority() && r.hasSignificantDotSegments()
}

// hasSignificantDotSegments reports whether the path of r is rootless, and either is
// relative or would lose its first segment to removeDotSegments.
func (r Reference) hasSignificantDotSegments() bool {
	firstSegment, rest, _ := strings.Cut(r.Path(), "/")
	return firstSegment != "" && (!r.HasScheme() || decodeDotSegment(firstSegment) != "" || traversesAboveRoot(rest))
}

// checkLength returns r, or an error if concatenation or percent-encoding has made r
// longer than maxLength. Such text must not be stored, since it cannot be parsed again.
func (r Reference) checkLength() (Reference, error) {
	if len(r.text) > maxLength {
		return Reference{}, newTooLongError()
	}
	return r, nil
}
