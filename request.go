package uriref

import (
	"context"
	"net/http"
	"net/url"
	"strings"
)

// This file reads the target of an HTTP request.

const (
	errNilRequest           constantError = "the request or its URL is nil"
	errInvalidRequestScheme constantError = `expected "http" or "https"`
	errTargetHasNoPath      constantError = `"*" and the target of CONNECT do not identify a resource`
	errOpaqueTarget         constantError = "a target with a scheme requires a host"
)

// ParseRequest returns the target URI of r (RFC 9112 §3.3), for cache keys,
// [Reference.Contains] and absolute links. It works on server and client requests, with
// or without [Middleware].
//
// The result has the host, the whole path, including any prefix that [http.StripPrefix]
// removed, and the query. Invalid bytes are percent-encoded as by [Repair]. It has no
// userinfo or fragment, and is not normalized; call [Reference.Canonical] for a key.
//
// scheme is "http" or "https", in any letter case; pass "https" behind a proxy that
// terminates TLS. If scheme is empty, it follows from r.TLS for a server request, and
// from r.URL for a client request, which is one with no RequestURI.
//
// Another scheme, a missing or invalid host, the target "*", CONNECT to a host and an
// opaque target give a [*ParseError]. A valid target costs one allocation.
func ParseRequest(r *http.Request, scheme string) (Reference, error) {
	if r == nil || r.URL == nil {
		return Reference{}, newArgumentError("request", 0, errNilRequest)
	}
	if err := checkRequestTarget(r); err != nil {
		return Reference{}, err
	}
	if scheme == "" && r.RequestURI == "" {
		scheme = r.URL.Scheme
	}
	targetScheme, host := selectRequestScheme(r, scheme), getRequestHost(r)
	switch end, flags := scanHostPort(host, 0, targetScheme, iriReference); {
	case targetScheme != httpScheme && targetScheme != httpsScheme:
		return Reference{}, newArgumentError("scheme", ComponentScheme, errInvalidRequestScheme)
	case end < len(host):
		return Reference{}, newHostPortError(host, 0, end, flags, iriReference)
	case flags.hasAny(emptyHost):
		return Reference{}, newArgumentError("request", ComponentHost, errMissingHost)
	}

	origin := newWorkBuffer(len("https://") + len(host) + min(escapeLength*len(r.URL.Path), maxStackBufferSize/2))
	origin = append(append(append(origin, targetScheme.getName()...), "://"...), host...)
	var text string
	if target, isConsistent := parseRequestURI(r.RequestURI, r.URL); isConsistent {
		text = concatToString(origin, target.pathAndQuery)
	} else {
		text = formatURLTarget(origin, r.URL)
	}
	pathAndQuery := text[len(origin):]
	if strings.HasPrefix(pathAndQuery, "*") || isTunnel(r) {
		return Reference{}, newArgumentError("request target", ComponentPath, errTargetHasNoPath)
	}
	if target, err := parseReference(text, rejectFragment|omitErrorDetail); err == nil {
		return target, nil
	}
	return Parse(string(appendEncodedTarget(origin, pathAndQuery, iriReference)))
}

// checkRequestTarget returns an error if the target of r is too long or is opaque.
func checkRequestTarget(r *http.Request) error {
	switch u := r.URL; {
	case max(len(r.Host), len(r.RequestURI)) > maxLength,
		sumLengths(u.Host, u.Path, u.RawQuery) > maxLength, sumLengths(u.RawPath, u.RawQuery) > maxLength:
		return newTooLongError()
	case u.Opaque != "" || u.Scheme != "" && (u.Host == "" || u.Host[0] == ':'):
		return newArgumentError("request target", ComponentHost, errOpaqueTarget)
	}
	return nil
}

// isTunnel reports whether r is a CONNECT to a host. A CONNECT with a path is routed by that
// path, like any other request.
func isTunnel(r *http.Request) bool {
	return r.Method == http.MethodConnect && r.URL.Scheme == "" && r.URL.Host != "" && r.URL.Path == ""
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
	// net/http takes Host from an absolute-form target, after net/url has decoded it.
	if r.URL.Scheme != "" && (r.Host == "" || r.Host == r.URL.Host) {
		return escapeHost(r.URL.Host)
	}
	return r.Host
}

// A requestTarget is the target of an HTTP request, as encoded text (RFC 9112 §3.2).
type requestTarget struct {
	origin               string // "scheme://host" in the absolute form, and otherwise empty
	host                 string // with any port
	pathAndQuery         string // the whole path and any query, or "*"
	strippedPrefixLength int    // the number of bytes of pathAndQuery that are not in the URL
	source               targetSource
}

// A targetSource identifies the code that set the URL of a request.
type targetSource uint8

const (
	// A client sent the URL, and RequestURI is consistent with it.
	sentByClient targetSource = iota

	// A program built the request, as http.NewRequest does, so it has no RequestURI.
	builtByProgram

	// An outer handler changed the URL. The client cannot be redirected to that URL, since
	// the handler would change it again.
	editedByHandler
)

// readRequestTarget returns the target of r. Handlers use r.URL, so that takes precedence.
// r.RequestURI is used only if it is consistent, since it also has any stripped prefix.
func readRequestTarget(r *http.Request) requestTarget {
	target, isConsistent := parseRequestURI(r.RequestURI, r.URL)
	if !isConsistent {
		target = requestTarget{pathAndQuery: formatURLTarget(nil, r.URL), source: editedByHandler}
		if hasStrippedSlash(r.URL) {
			target.strippedPrefixLength = len("/")
		}
		if r.RequestURI == "" {
			target.source = builtByProgram
		}
	}
	target.host = getRequestHost(r)
	return target
}

// parseRequestURI returns the target in requestURI, without its host. isConsistent reports
// whether u has the same target, apart from a prefix that http.StripPrefix removed.
func parseRequestURI(requestURI string, u *url.URL) (target requestTarget, isConsistent bool) {
	target.origin, target.pathAndQuery = cutOrigin(requestURI)
	path, query, hasQuery := strings.Cut(target.pathAndQuery, "?")
	isAbsoluteForm := target.origin != ""
	switch {
	case query != u.RawQuery || hasQuery != hasURLQuery(u) || isAbsoluteForm != (u.Scheme != ""):
		return target, false
	case !isAbsoluteForm && !isAbsolutePath(path):
		return target, path == "*" && u.Path == "*"
	}
	target.strippedPrefixLength = findEscapedPathSuffix(path, u)
	return target, target.strippedPrefixLength >= 0
}

// cutOrigin splits requestURI after the "scheme://authority" of the absolute form, if it has one.
func cutOrigin(requestURI string) (origin, rest string) {
	schemeEnd, _ := scanScheme(requestURI)
	if schemeEnd == 0 { // in a request target, "//a" is a path
		return "", requestURI
	}
	return splitBeforePath(requestURI, schemeEnd)
}

// findEscapedPathSuffix returns the offset at which the suffix getEscapedPath(u) starts in path,
// or -1 if path does not have that suffix. It does not allocate.
func findEscapedPathSuffix(path string, u *url.URL) int {
	if decodesTo(u.RawPath, u.Path) {
		if !strings.HasSuffix(path, u.RawPath) {
			return -1
		}
		return len(path) - len(u.RawPath)
	}
	var escape [escapeLength]byte
	for i := len(u.Path) - 1; i >= 0; i-- {
		switch b := u.Path[i]; {
		case netURLUnescapedPathBytes[b] && path != "" && path[len(path)-1] == b:
			path = path[:len(path)-1]
		case !netURLUnescapedPathBytes[b] && strings.HasSuffix(path, string(appendEscape(escape[:0], b))):
			path = path[:len(path)-escapeLength]
		default:
			return -1
		}
	}
	return len(path)
}

// formatURLTarget returns prefix, followed by the encoded path and the query of u. It
// uses the spare capacity of prefix as a work buffer.
func formatURLTarget(prefix []byte, u *url.URL) string {
	buf := prefix
	if hasStrippedSlash(u) {
		buf = append(buf, '/')
	}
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

// hasStrippedSlash reports whether the path of u is rootless, which means that it lost
// its first "/" together with an unknown prefix.
func hasStrippedSlash(u *url.URL) bool {
	path := u.Path
	if decodesTo(u.RawPath, u.Path) {
		path = u.RawPath
	}
	return path != "" && path != "*" && !isAbsolutePath(path)
}

// appendEncodedTarget appends pathAndQuery to dst with each invalid byte percent-encoded. "#"
// is data, since a request target has no fragment.
func appendEncodedTarget(dst []byte, pathAndQuery string, mode parseMode) []byte {
	path := cutBeforeByte(pathAndQuery, '?')
	return queryScanTable.appendEncoded(pathScanTable.appendEncoded(dst, path, mode), pathAndQuery[len(path):], mode)
}

// OriginalTarget returns the Host and RequestURI of r as they were before [Middleware]
// rewrote them, without any userinfo. Use it to verify a signed URL, and never to route
// or to authorize by path.
//
// It also works on a clone of that request. A subrequest that only inherits the context
// gets its own Host and RequestURI.
func OriginalTarget(r *http.Request) (host, requestURI string) {
	if c, ok := r.Context().Value(originalTargetKey{}).(*originalTargetContext); ok && r.RequestURI == c.copyRequestURI {
		if r.Host != c.copyHost { // later code replaced it, as from X-Forwarded-Host
			return r.Host, c.originalRequestURI
		}
		return c.originalHost, c.originalRequestURI
	}
	origin, rest := cutOrigin(r.RequestURI)
	scheme, authority, _ := strings.Cut(origin, "://")
	if _, hostPort, hasUserinfo := splitUserinfo(authority); hasUserinfo {
		return r.Host, scheme + "://" + hostPort + rest
	}
	return r.Host, r.RequestURI
}

// An originalTargetContext is the context of a copied request. It records the target
// before and after the copy was edited. It must not refer to the request, since a
// handler may retain the context after the request has ended.
type originalTargetContext struct {
	context.Context
	originalHost, originalRequestURI string
	copyHost, copyRequestURI         string
}

type originalTargetKey struct{}

func (c *originalTargetContext) Value(key any) any {
	if key == (originalTargetKey{}) {
		return c
	}
	return c.Context.Value(key)
}

// String prevents fmt from printing the targets, which may contain secrets.
func (c *originalTargetContext) String() string { return "uriref.Middleware" }
