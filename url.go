package uriref

import (
	"net/url"
	"strings"
)

// This file converts between Reference and url.URL.

const (
	errNilURL           constantError = "the *url.URL is nil"
	errURLAuthority     constantError = "authority does not round-trip through url.URL.String"
	errURLIPvFuture     constantError = "host is an IPvFuture, which net/http would dial as a DNS name"
	errURLCapitalSharpS constantError = "host contains U+1E9E, which net/http may map to another name; apply MapHost with ASCIIMapper first"
)

// URL converts r to a [url.URL] that serializes to an equivalent reference. Use it instead of
// [url.Parse], which converts "/é%2Fb" to "/%C3%A9/b".
//
// The serialization may differ in two ways. An empty fragment is lost, because url.URL cannot
// represent it. The userinfo may be encoded differently, with the same decoded user name and
// password.
//
// It returns a [*ParseError] if net/url would change the host ("a%21b") or omit an empty
// one. It also rejects a host that net/http would dial under another name: an IPvFuture,
// and a name that contains U+1E9E.
func (r Reference) URL() (*url.URL, error) {
	// RawQuery and Opaque hold encoded text, whereas Path and Fragment are decoded.
	if r.flags.hasAny(nonASCIILiteral&queryFlagMask) || r.flags.hasAny(nonASCIILiteral) && r.hasOpaquePath() {
		r = r.encodeNonASCII()
	}
	u := newURL(toLowerASCII(r.Scheme()), r.text[r.pathEnd:r.queryEnd], r.Fragment())
	if r.hasOpaquePath() {
		u.Opaque = r.Path()
		return u, nil
	}
	setEscapedPath(u, r.Path())
	if !r.HasAuthority() {
		u.OmitHost = r.HasScheme()
		return u, nil
	}
	setAuthority(u, r.Authority())
	if r.flags.hasAny(emptyHost | ipLiteral | hostFlagMask) {
		switch host := r.Host(); {
		case isIPvFuture(host):
			return nil, newArgumentError("reference", ComponentHost, errURLIPvFuture)
		case strings.Contains(u.Host, "ẞ"):
			return nil, newArgumentError("reference", ComponentHost, errURLCapitalSharpS)
		case (host == "" || strings.Contains(host, "%")) && !serializesSameHost(u, r):
			return nil, newArgumentError("reference", ComponentHost, errURLAuthority)
		}
	}
	return u, nil
}

// serializesSameHost reports whether u.String has the host of r. net/url may decode a host.
// It may also omit an empty authority, so that the start of the path parses as one.
func serializesSameHost(u *url.URL, r Reference) bool {
	serialized, _ := parseReference(u.String(), ignoreLengthLimit) // the zero Reference has no authority
	return serialized.HasAuthority() && serialized.Path() == u.EscapedPath() && serialized.getCanonicalHost() == r.getCanonicalHost()
}

// newURL returns the URL with the given scheme, query and fragment. query must be encoded, and
// include its "?". Any invalid bytes of fragment are percent-encoded.
func newURL(scheme, query, fragment string) *url.URL {
	u := &url.URL{Scheme: scheme, RawQuery: strings.TrimPrefix(query, "?"), ForceQuery: query == "?", Fragment: fragment}
	if !netURLUnescapedPathBytes.containsAll(fragment) { // those are unescaped in a fragment too
		fragment = fragmentScanTable.escapeInvalidBytes(fragment, asciiOnly)
		if u.Fragment = decodeEscapes(fragment); u.EscapedFragment() != fragment {
			u.RawFragment = fragment
		}
	}
	return u
}

// setAuthority sets the User and Host of u from the encoded authority.
func setAuthority(u *url.URL, authority string) {
	userinfo, hostPort, hasUserinfo := splitUserinfo(authority)
	u.Host = decodeEscapes(hostPort)
	if hasUserinfo {
		if name, password, hasPassword := decodeUserinfo(userinfo); hasPassword {
			u.User = url.UserPassword(name, password)
		} else {
			u.User = url.User(name)
		}
	}
}

// netURLPathDelimiters contains the reserved characters that the default encoding of
// url.URL.EscapedPath does not escape.
const netURLPathDelimiters = "$&+,/:;=@"

var (
	netURLUnescapedPathBytes = newByteSet(unreserved + netURLPathDelimiters)

	// netURLPathTable accepts a path that is in that default encoding, apart from non-ASCII
	// bytes, if it sets neither nonCanonicalEscape nor needsRawPath.
	netURLPathTable = newComponentScanTable(ComponentPath, unreserved+netURLPathDelimiters, listEscapePatterns(needsRawPath, netURLPathDelimiters)...)

	// literalPathTable is the table of hasLiteralPath.
	literalPathTable = newScanTable(ComponentPath, unreserved+strings.ReplaceAll(netURLPathDelimiters, ";", ""), emptyOrDotSegmentPattern)
)

// setEscapedPath sets the Path and RawPath of u as url.Parse does for path, after its
// non-ASCII bytes are percent-encoded. RawPath is set only if the default encoding differs.
func setEscapedPath(u *url.URL, path string) {
	u.Path, u.RawPath = decodeEscapes(path), ""
	isDefaultEncoding := netURLPathTable.acceptsAll(path, nonCanonicalEscape|needsRawPath)
	if u.Path == "*" { // net/url does not escape this path
		isDefaultEncoding = path == "*"
	}
	switch {
	case isDefaultEncoding:
	case isASCII(path):
		u.RawPath = path
	default:
		u.RawPath = string(appendEncodedNonASCII(newWorkBuffer(computeEncodedSize(path)), path))
	}
}

// hasLiteralPath reports whether u has an absolute path that needs no encoding, is normal, and
// has no ambiguity. It is the precondition of several fast paths, and false negatives are
// allowed.
func hasLiteralPath(u *url.URL) bool {
	return u.RawPath == "" && isAbsolutePath(u.Path) && literalPathTable.acceptsAll(u.Path[len("/"):], needsSlowPath|nonASCIILiteral)
}

// getEscapedPath returns the path of u as it was written. EscapedPath is not sufficient, since
// one invalid byte makes it discard RawPath, and so decode "%2F".
func getEscapedPath(u *url.URL) string {
	if decodesTo(u.RawPath, u.Path) {
		return u.RawPath
	}
	return u.EscapedPath()
}

// hasURLQuery reports whether u has a query, even an empty one.
func hasURLQuery(u *url.URL) bool { return u.ForceQuery || u.RawQuery != "" }

// FromURL converts u to a Reference.
//
// It keeps "%2F" encoded even where [url.URL.EscapedPath] decodes it, as in "/a%2Fb|c". It
// percent-encodes the invalid bytes of the path, query and fragment as [Repair] does, and
// removes none. It returns a [*ParseError] if u is nil or has an invalid scheme or
// authority, such as a host with an IPv6 zone.
//
// An Opaque that starts with one "/" is the path at Host, as net/http sends it. The URL of a
// server request has no host; use [ParseRequest] for that.
func FromURL(u *url.URL) (Reference, error) {
	if u == nil {
		return Reference{}, newArgumentError("u", 0, errNilURL)
	}
	var c Components
	if err := c.setFromURL(u); err != nil {
		return Reference{}, err
	}

	r, err := c.buildReference()
	if err != nil { // few URLs need encoding, so that is the second attempt
		mode := lookupScheme(c.Scheme).getParseMode()
		c.Path = pathScanTable.escapeInvalidBytes(c.Path, mode)
		c.Query = queryScanTable.escapeInvalidBytes(c.Query, mode)
		c.Fragment = fragmentScanTable.escapeInvalidBytes(c.Fragment, mode)
		r, err = c.buildReference()
	}
	if err == nil && isAbsolutePath(u.Opaque) { // a program has built u, and may have omitted Host
		return c.Reference()
	}
	return r, err
}

// setFromURL sets the fields of c, which must be zero, from u. It does not validate them.
func (c *Components) setFromURL(u *url.URL) error {
	password, _ := u.User.Password()
	if sumLengths(u.Scheme, u.Opaque, u.User.Username(), password, u.Host, u.Path, u.RawQuery, u.Fragment) > maxLength {
		return newTooLongError()
	}

	// An Opaque that starts with "/" makes net/http send a path unchanged.
	switch opaqueAuthority, opaquePath := splitBeforePath(u.Opaque, 0); {
	case opaqueAuthority != "":
		authority, err := Parse(opaqueAuthority)
		if err != nil {
			return err
		}
		*c = authority.Components()
		c.Path = opaquePath
	case opaquePath == "":
		c.setAuthorityAndPath(u, getEscapedPath(u))
	case isAbsolutePath(opaquePath) && u.Host != "":
		c.setAuthorityAndPath(u, opaquePath)
	default:
		c.Path = opaquePath
	}

	c.Scheme, c.Query, c.ForceQuery, c.Fragment = u.Scheme, u.RawQuery, u.ForceQuery, u.RawFragment
	if !decodesTo(u.RawFragment, u.Fragment) {
		c.Fragment = u.EscapedFragment()
	}
	return nil
}

// setAuthorityAndPath sets the authority of c from u. It sets the path of c to path, with any
// prefix that is needed for it to parse as a path.
func (c *Components) setAuthorityAndPath(u *url.URL, path string) {
	if c.Host = escapeHost(u.Host); strings.IndexByte(c.Host, ':') >= 0 {
		c.Port = u.Port()
		c.Host, c.ForcePort = strings.CutSuffix(c.Host, ":"+c.Port)
	}
	if u.User != nil {
		c.Userinfo, c.ForceUserinfo = u.User.String(), true
	}
	c.ForceAuthority = u.Scheme != "" && !u.OmitHost && isAbsolutePath(path)

	switch {
	case c.hasAuthority() && path != "" && !isAbsolutePath(path):
		c.Path = "/" + path
	case u.Scheme == "" && findFirstSegmentColon(path) >= 0:
		c.Path = "./" + path
	case !c.hasAuthority():
		c.Path = getDisambiguationPrefix(path) + path
	default:
		c.Path = path
	}
}

var netURLUnescapedHostBytes = newByteSet(unreserved + subDelims + ":[]")

// escapeHost returns the Host field of a url.URL as net/url serializes it.
func escapeHost(host string) string {
	if netURLUnescapedHostBytes.containsAll(host) {
		return host
	}
	return strings.TrimPrefix((&url.URL{Host: host}).String(), "//")
}
