package uriref

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// This file reads the target of an HTTP request, in the same way whichever server built it.

// ErrAmbiguousPath matches, with [errors.Is], the error for a request that [Middleware] or
// [ParseRequest] rejects because servers interpret its path differently. That error names the
// cause and any option that would allow the path. It does not quote the request.
var ErrAmbiguousPath = errors.New("uriref: ambiguous request path")

// An ambiguousTargetError is a constant error that matches ErrAmbiguousPath.
type ambiguousTargetError string

func (e ambiguousTargetError) Error() string { return string(e) }
func (e ambiguousTargetError) Unwrap() error { return ErrAmbiguousPath }

const (
	errNilRequest           constantError = "the request or its URL is nil"
	errInvalidRequestScheme constantError = `expected "http" or "https"`
	errOutgoingRequest      constantError = "Host differs from URL.Host, to which an outgoing request is sent; use FromURL(r.URL)"
	errTargetHasNoPath      constantError = `"*" and the target of CONNECT do not identify a resource`
	errOpaqueTarget         constantError = "a target with a scheme requires a host"
	errTargetHasFragment    constantError = `"#" must be percent-encoded`

	errTargetHasDotSegment ambiguousTargetError = `the path has a "." or ".." segment`
	errTargetLosesSlash    ambiguousTargetError = `the path has %2F and an unescaped byte, so URL.EscapedPath decodes the %2F to "/"`
	errTargetPathEdited    ambiguousTargetError = "a handler has changed URL.Path, so that it is not a suffix of the path of RequestURI"
)

// ParseRequest returns the target URI (RFC 9112 §3.3) of a request that a handler receives, for
// cache keys and absolute links. For an outgoing request, call [FromURL] with r.URL instead.
//
// The result has the host, the whole path, including any prefix that [http.StripPrefix]
// removed, and the query. Invalid bytes are percent-encoded. It has no userinfo or fragment.
//
// The result is the cache key, with no further call. Behind [Middleware] it is canonical, so
// equivalent requests share it. Otherwise it is as sent, so requests with one key have the same
// [http.ServeMux] route, path values and URL.Query.
//
// scheme is "http" or "https", in any letter case; pass "https" behind a proxy that terminates
// TLS. If it is empty, the scheme is a URL.Scheme that an adapter or an outer handler has set,
// and otherwise follows from r.TLS. An absolute-form target never sets it.
//
// It returns a [*ParseError] if the result would not determine the response:
//
//   - for a dot segment, a %2F that [url.URL.EscapedPath] decodes ("/a%2Fb|c"), or a URL.Path
//     that a handler has changed other than by removing a prefix. These match [ErrAmbiguousPath];
//   - for an invalid escape or a "#";
//   - for a Host other than a URL.Host that a program has set, as in an outgoing request;
//   - for another scheme, a missing or invalid host, "*", CONNECT to a host and an opaque target.
//
// A valid target costs one allocation.
func ParseRequest(r *http.Request, scheme string) (Reference, error) {
	if r == nil || r.URL == nil {
		return Reference{}, newArgumentError("request", 0, errNilRequest)
	}
	var target requestTarget
	if err := target.readRequestURI(r); err != nil {
		return Reference{}, err
	}
	if scheme == "" && !equalFoldASCII(r.URL.Scheme, target.scheme) {
		scheme = r.URL.Scheme
	}
	targetScheme, host := selectRequestScheme(r, scheme), getRequestHost(r)
	switch end, flags := scanHostPort(host, 0, targetScheme, iriReference); {
	case targetScheme != httpScheme && targetScheme != httpsScheme:
		return Reference{}, newArgumentError("scheme", ComponentScheme, errInvalidRequestScheme)
	case target.hasOtherURLHost(r):
		return Reference{}, newArgumentError("request", ComponentHost, errOutgoingRequest)
	case end < len(host):
		return Reference{}, newHostPortError(host, 0, end, flags, iriReference)
	case flags.hasAny(emptyHost):
		return Reference{}, newArgumentError("request", ComponentHost, errMissingHost)
	}

	target.compareWithURL(r.URL)
	origin := newWorkBuffer(len("https://") + len(host) + min(escapeLength*len(r.URL.Path), maxStackBufferSize/2))
	origin = append(append(append(origin, targetScheme.getName()...), "://"...), host...)
	text := target.formatPathAndQuery(origin, r.URL)
	pathAndQuery := text[len(origin):]
	switch {
	case strings.HasPrefix(pathAndQuery, "*") || isTunnel(r):
		return Reference{}, newTargetError(ComponentPath, errTargetHasNoPath)
	case target.isPathEdited:
		return Reference{}, newTargetError(ComponentPath, errTargetPathEdited)
	}

	result, err := parseReference(text, rejectFragment|omitErrorDetail)
	if err != nil || result.flags.hasAny(nonASCIILiteral) {
		if err := checkUnescapedBytes(pathAndQuery); err != nil {
			return Reference{}, err
		}
	}
	if err != nil {
		result, err = Parse(string(appendEncodedTarget(origin, pathAndQuery, iriReference)))
	}
	if result.flags.hasAny(dotSegmentStageFlags) && containsDotSegment(result.Path()) {
		return Reference{}, newTargetError(ComponentPath, errTargetHasDotSegment)
	}
	return result, err
}

// newTargetError returns the *ParseError for a request target that is invalid as a whole.
func newTargetError(component Component, cause error) error {
	return newArgumentError("request target", component, cause)
}

// checkUnescapedBytes returns an error if net/http interprets pathAndQuery differently from
// its percent-encoded form.
func checkUnescapedBytes(pathAndQuery string) error {
	path := cutBeforeByte(pathAndQuery, '?')
	switch {
	case containsEscapedByte(path, '/') && !requestTargetEncodeSets.path.acceptsAll(path, nonASCIILiteral):
		return newTargetError(ComponentPath, errTargetLosesSlash)
	case strings.Contains(pathAndQuery, "#"):
		return newTargetError(ComponentFragment, errTargetHasFragment)
	}
	if _, err := decodeValidEscapes(pathAndQuery); err != nil {
		return newTargetError(ComponentQuery, err) // net/url rejects an invalid escape in the path
	}
	return nil
}

// appendEncodedTarget appends pathAndQuery to dst with each invalid byte percent-encoded. "#"
// is data, since a request target has no fragment.
func appendEncodedTarget(dst []byte, pathAndQuery string, mode parseMode) []byte {
	path := cutBeforeByte(pathAndQuery, '?')
	return queryScanTable.appendEncoded(pathScanTable.appendEncoded(dst, path, mode), pathAndQuery[len(path):], mode)
}

// isTunnel reports whether r is a CONNECT to a host. A CONNECT with a path is routed by that
// path, like any other request.
func isTunnel(r *http.Request) bool {
	return r.Method == http.MethodConnect && r.URL.Host != "" && r.URL.Path == "" && !strings.Contains(r.RequestURI, "/")
}

// selectRequestScheme returns the scheme with the given name or, if name is empty, the
// scheme of the connection of r.
func selectRequestScheme(r *http.Request, name string) schemeID {
	switch {
	case name != "":
		return lookupScheme(name)
	case r.TLS != nil:
		return httpsScheme
	}
	return httpScheme
}

// getRequestHost returns the percent-encoded host and port of r.
func getRequestHost(r *http.Request) string {
	// net/http copies Host from the URL, after net/url has decoded it. An escape shows that the URL
	// has a copy of the header instead, as under net/http/cgi since Go 1.28.
	if r.Host == "" || r.Host == r.URL.Host && !strings.Contains(r.Host, "%") {
		return escapeHost(r.URL.Host)
	}
	return r.Host
}

// A requestTarget relates the URL of a request to what the client sent (RFC 9112 §3.2). Handlers
// use the URL, so the target is its path and query, after any stripped prefix.
//
// A caller calls readRequestURI, and then compareWithURL.
type requestTarget struct {
	// The parts of RequestURI. scheme and hostPort are empty except in the absolute form.
	scheme, hostPort, sentPathAndQuery string
	hasRequestURI                      bool // if false, the URL is what the client sent

	strippedPrefix              string // the part of the path that precedes that of the URL
	isPathEdited, isQueryEdited bool   // by an outer handler
	isVerbatim                  bool   // the target is sentPathAndQuery, byte for byte
}

// readRequestURI initializes t from r. It returns an error if the target is too long or is opaque.
func (t *requestTarget) readRequestURI(r *http.Request) error {
	u, requestURI := r.URL, r.RequestURI
	if max(len(r.Host), len(requestURI)) > maxLength || sumLengths(u.Host, u.Path, u.RawQuery) > maxLength || sumLengths(u.RawPath, u.RawQuery) > maxLength {
		return newTooLongError()
	}
	// httputil.ProxyRequest.SetURL clears Host, and leaves the RequestURI of another request.
	t.hasRequestURI = requestURI != "" && (r.Host != "" || u.Host == "")
	switch {
	case !t.hasRequestURI:
	case isAbsolutePath(requestURI) || requestURI == "*":
		t.sentPathAndQuery = requestURI
	case r.Method == http.MethodConnect: // it starts with an authority
		t.sentPathAndQuery = requestURI[findAuthorityEnd(requestURI, 0):]
	default: // anything but the absolute form was written by a handler, and has lost its path
		if scheme, authority, rest := splitAbsoluteForm(requestURI); scheme != "" {
			_, t.hostPort, _ = splitUserinfo(authority)
			t.scheme, t.sentPathAndQuery = scheme, rest
		}
	}
	if u.Opaque != "" || t.scheme != "" && cutBeforeByte(t.hostPort, ':') == "" {
		return newTargetError(ComponentHost, errOpaqueTarget)
	}
	return nil
}

// splitAbsoluteForm splits s into its scheme, its authority and the rest. If s has no scheme, rest
// is s, since "//a" is a path in a request target.
func splitAbsoluteForm(s string) (scheme, authority, rest string) {
	schemeEnd, _ := scanScheme(s)
	if schemeEnd == 0 {
		return "", "", s
	}
	origin, rest := splitBeforePath(s, schemeEnd)
	return s[:schemeEnd-len(":")], strings.TrimPrefix(origin[schemeEnd:], "//"), rest
}

// compareWithURL sets the fields of t that depend on u, the URL of the request.
func (t *requestTarget) compareWithURL(u *url.URL) {
	if t.hasRequestURI {
		path, query, hasQuery := strings.Cut(t.sentPathAndQuery, "?")
		prefix, isSuffix := cutEscapedPathSuffix(path, u)
		t.isQueryEdited = query != u.RawQuery || hasQuery != hasURLQuery(u)
		t.isVerbatim = isSuffix && !t.isQueryEdited
		if !isSuffix {
			// An adapter may have set RequestURI from URL.RequestURI, which encodes the path again.
			prefix, isSuffix = strings.CutSuffix(path, u.EscapedPath())
		}
		t.isPathEdited = !isSuffix
		if isSuffix {
			t.strippedPrefix = prefix
			return
		}
	}
	// A rootless path has lost its first "/" together with an unknown prefix.
	path := u.Path
	if decodesTo(u.RawPath, u.Path) {
		path = u.RawPath
	}
	t.strippedPrefix = includeIf(path != "" && path != "*" && !isAbsolutePath(path), "/")
}

// cutEscapedPathSuffix is strings.CutSuffix(path, getEscapedPath(u)), but does not allocate.
func cutEscapedPathSuffix(path string, u *url.URL) (prefix string, found bool) {
	switch {
	case path == "*":
		return "", u.Path == "*"
	case decodesTo(u.RawPath, u.Path):
		return strings.CutSuffix(path, u.RawPath)
	}
	var escape [escapeLength]byte
	for i := len(u.Path) - 1; i >= 0; i-- {
		switch b := u.Path[i]; {
		case netURLUnescapedPathBytes[b] && path != "" && path[len(path)-1] == b:
			path = path[:len(path)-1]
		case !netURLUnescapedPathBytes[b] && strings.HasSuffix(path, string(appendEscape(escape[:0], b))):
			path = path[:len(path)-escapeLength]
		default:
			return "", false
		}
	}
	return path, true
}

// formatPathAndQuery returns prefix, followed by the whole encoded path and the query of t, or by
// "*". u is the URL of the request. It uses the spare capacity of prefix as a work buffer.
func (t *requestTarget) formatPathAndQuery(prefix []byte, u *url.URL) string {
	if t.isVerbatim {
		return concatToString(prefix, t.sentPathAndQuery)
	}
	buf := append(prefix, t.strippedPrefix...)
	if u.Path == "*" || decodesTo(u.RawPath, u.Path) {
		buf = append(buf, getEscapedPath(u)...)
	} else {
		buf = appendEscaped(buf, u.Path, &netURLUnescapedPathBytes) // EscapedPath would allocate
	}
	if hasURLQuery(u) {
		buf = append(buf, '?')
	}
	return concatToString(buf, u.RawQuery)
}

// hasOtherURLHost reports whether a program has set the URL.Host of r, which t was read from, to
// another host than its Host.
func (t *requestTarget) hasOtherURLHost(r *http.Request) bool {
	return r.URL.Host != "" && r.Host != "" && r.Host != r.URL.Host && !decodesTo(r.Host, r.URL.Host) && !decodesTo(t.hostPort, r.URL.Host)
}

// addRootSlash returns pathAndQuery with "/" in place of an empty path (RFC 9112 §3.2.1).
func addRootSlash(pathAndQuery string) string {
	return includeIf(cutBeforeByte(pathAndQuery, '?') == "", "/") + pathAndQuery
}
