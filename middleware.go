package uriref

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// MiddlewareOptions configures [Middleware]. The zero value is the safe configuration. Each
// Allow option accepts paths that some servers interpret as other paths, so set it only if no
// handler or backend behind the middleware does.
type MiddlewareOptions struct {
	// MapRegName, if not nil, rewrites the host name. It receives the name that the handler
	// would otherwise see: normalized, and without a root dot. The request is rejected if it
	// returns an error, or anything but a host. It never receives an IP address or an empty host,
	// so it is not an allow-list.
	MapRegName RegNameMapper

	// Scheme is the scheme that clients use, "http" or "https", which determines the default
	// port. Set it behind a proxy that terminates TLS. If it is empty, the scheme is that of the
	// request, as for [ParseRequest]. [Middleware] panics on any other value.
	Scheme string

	// Redirect replaces each 307 with a 308, and also responds with a 308 to the normal form
	// instead of rewriting a path or query. A request for which that redirect may fail is still
	// rewritten: one with a method other than GET or HEAD, one with an Origin or Upgrade header,
	// and one that an outer handler has changed. So is a request that differs only in its host.
	Redirect bool

	// MergeSlashes rewrites "/a//b" to "/a/b" in place, instead of responding with a 307. It
	// takes precedence over AllowEmptySegments. If it is set, a request for "//admin" bypasses a
	// check for "/admin" in a proxy in front.
	MergeSlashes bool

	// RemoveDotSegments rewrites "/a/../b" to "/b" in place, instead of responding with a 307. If
	// it is set, a request for "/x%2Fy/../admin" bypasses a check for "/admin" in a proxy in front.
	RemoveDotSegments bool

	// AllowEmptySegments passes "/a//b" unchanged, for object stores and for URLs inside paths.
	// If it is set, a request for "//admin" bypasses a prefix check for "/admin". A redirect to
	// "//a" has the Location "/.//a", which stays on the site, and that target is rewritten in place.
	AllowEmptySegments bool

	// AllowEncodedSlashes passes %2F and %5C as data, for npm scopes and GitLab-style IDs. If
	// it is set, a request for "/admin%2Fa" bypasses a route for "/admin/".
	AllowEncodedSlashes bool

	// AllowPathParams passes a ";" in the path, for ";jsessionid=1" and matrix parameters. If it
	// is set, a request for "/admin;x" bypasses a check for "/admin" in front of Tomcat or Jetty.
	AllowPathParams bool

	// Skip, if not nil, selects requests to pass unchanged. It receives each request as it was
	// sent, except for an h2c Upgrade header. Its result is ignored for the target "*", and for
	// a path with a ".." segment in any form, so that a test for "/raw/" does not select
	// "/raw/../admin".
	Skip func(*http.Request) bool

	// OnError, if not nil, responds to a rejected request. The error matches [ErrAmbiguousPath],
	// is that of MapRegName, or is a [*ParseError] for an invalid host or target. The default is
	// a plain-text 400 that states the cause of an ambiguous path and does not echo the request.
	OnError func(http.ResponseWriter, *http.Request, error)
}

// Middleware returns HTTP middleware that passes each request to the next handler in normal
// form, so that "/%61dmin" becomes "/admin". Install it before any check on the path, any cache
// and the router. Only request logging belongs outside it.
//
// Host, URL.Path, URL.RawPath, URL.RawQuery, URL.ForceQuery and RequestURI are consistent, and
// are normal under [TransformURI]. Host has no root dot. Bytes that browsers send but RFC 3986
// disallows are encoded as by [Repair].
//
// With the zero options, it gives two guarantees, which do not cover letter case or paths in
// headers. For what is behind it, a request that reaches the handler identifies the same path for
// [http.ServeMux], [http.FileServer], [path.Clean], a test on URL.Path, nginx and Tomcat, except
// for a trailing slash. For what is in front of it, the handler's URL.Path is the one that was
// sent, except that an empty one becomes "/". To provide them, it does the following:
//
//   - It redirects a path that contains a dot segment or "//" to its normal form with a 307,
//     whatever the method and headers, so that every proxy in front checks the new path. If an
//     outer handler has changed that path, it rejects the request instead.
//   - It rejects a path that contains ";", %2F, a backslash or %00, or in which a server may
//     find another dot segment; see [ErrAmbiguousPath].
//   - It removes an Upgrade header that offers h2c, since later requests on that connection
//     would bypass the middleware.
//
// It also rejects an invalid host, an opaque target such as "x:admin", and "*" with any method
// but OPTIONS. It passes CONNECT to a host unchanged.
//
// It never modifies the host, URL or headers of the caller's request. It passes a request that
// is already normal without allocating, and copies any other. It also copies a request with no
// RequestURI, as under CGI, to set that. [OriginalTarget] returns the target as it was received.
func Middleware(opts MiddlewareOptions) func(http.Handler) http.Handler {
	if scheme := lookupScheme(opts.Scheme); opts.Scheme != "" && scheme != httpScheme && scheme != httpsScheme {
		panic(fmt.Sprintf(`uriref: MiddlewareOptions.Scheme is %q; expected "http", "https" or ""`, opts.Scheme))
	}
	if opts.OnError == nil {
		opts.OnError = writeBadRequest
	}
	return func(next http.Handler) http.Handler { return &middleware{opts, opts.getAllowedAmbiguities(), next} }
}

// getAllowedAmbiguities returns the ambiguities for which a path is not rejected.
func (opts *MiddlewareOptions) getAllowedAmbiguities() pathAmbiguities {
	allowed := emptySegment // merged, unless AllowEmptySegments is set
	if opts.AllowEmptySegments {
		allowed |= decodedEmptySegment
	}
	if opts.AllowEncodedSlashes {
		allowed |= encodedSeparator
	}
	if opts.AllowPathParams {
		allowed |= pathParams
	}
	return allowed
}

// shouldMergeSlashes reports whether "//" is merged, either in place or by a redirect.
func (opts *MiddlewareOptions) shouldMergeSlashes() bool {
	return opts.MergeSlashes || !opts.AllowEmptySegments
}

// A middleware is the handler that Middleware returns.
type middleware struct {
	MiddlewareOptions
	allowedAmbiguities pathAmbiguities
	next               http.Handler
}

func (m *middleware) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case slices.ContainsFunc(r.Header["Upgrade"], offersH2C):
		serveCopy(m, w, r, removeUpgradeHeader)
	case isTunnel(r) || m.Skip != nil && m.Skip(r) && isSkippablePath(getEscapedPath(r.URL)) && isSkippablePath(cutBeforeByte(r.RequestURI, '?')):
		m.next.ServeHTTP(w, r)
	default:
		if err := m.serveNormalized(w, r); err != nil {
			m.OnError(w, r, err)
		}
	}
}

// offersH2C reports whether the value of an Upgrade header contains "h2c". Servers tokenize the
// header differently, so any occurrence counts.
func offersH2C(upgrade string) bool {
	return bytes.Contains(appendLowerCase(newWorkBuffer(len(upgrade)), upgrade), []byte("h2c"))
}

// isSkippablePath reports whether Skip applies to path. A ".." segment could leave the directory
// that Skip tested, and "PRI *" starts HTTP/2, whose requests would bypass the middleware.
func isSkippablePath(path string) bool {
	return path != "*" && !findPathAmbiguities(path).hasAny(decodedDotDotSegment)
}

// serveNormalized passes r to the next handler in normal form, or redirects the client to that
// form. If it returns an error, it has done neither.
func (m *middleware) serveNormalized(w http.ResponseWriter, r *http.Request) error {
	var original requestTarget
	if err := original.readRequestURI(r); err != nil {
		return err
	}
	host, err := m.normalizeAndMapHost(getRequestHost(r), selectRequestScheme(r, cmp.Or(original.scheme, m.Scheme, r.URL.Scheme)))
	if err != nil {
		return err
	}
	if host == r.Host && hasNormalizedOriginForm(r) {
		m.next.ServeHTTP(w, r)
		return nil
	}

	original.compareWithURL(r.URL)
	target := normalizedTarget{host, addRootSlash(original.formatPathAndQuery(nil, r.URL)), len(original.strippedPrefix)}
	if !original.hasRequestURI {
		original.sentPathAndQuery = target.pathAndQuery
	}
	needsRedirect, err := m.normalizeTarget(r, &target)
	switch {
	case err != nil:
		return err
	case target.matchesRequest(r, &original):
		m.next.ServeHTTP(w, r)
		return nil
	case needsRedirect && original.isPathEdited: // the outer handler would change the new path again
		return errEditedPathNeedsRedirect
	case needsRedirect || m.Redirect && target.pathAndQuery != original.sentPathAndQuery && canRedirectSafely(r, &original):
		// The Location "/.//a" has a dot segment itself, and must not be redirected again.
		if location := formatLocation(target.pathAndQuery, original.sentPathAndQuery); location != original.sentPathAndQuery {
			m.writeRedirect(w, location)
			return nil
		}
	}
	serveCopy(m.next, w, r, func(copied *http.Request) { target.applyToRequest(copied, &original) })
	return nil
}

// hasNormalizedOriginForm is the fast path of normalizeTarget, and makes the middleware about
// 1.7 times as fast. It reports whether the RequestURI of r is a normal path and query that
// URL matches. False negatives are allowed.
func hasNormalizedOriginForm(r *http.Request) bool {
	u := r.URL
	path, query, hasQuery := strings.Cut(r.RequestURI, "?")
	return u.User == nil && path == u.Path && query == u.RawQuery && hasQuery == hasURLQuery(u) && hasLiteralPath(u) &&
		(query == "" || isCanonicalQuery(query, r.RequestURI))
}

// isCanonicalQuery reports whether query, which is that of requestURI, is valid and normal.
func isCanonicalQuery(query, requestURI string) bool {
	_, ok := parseVector(requestURI, asciiOnly|rejectFragment) // about 25% faster for long queries
	return ok || queryScanTable.acceptsAll(query, normalizationMasks[TransformURI])
}

// canRedirectSafely reports whether a redirect can replace a rewrite of r, from which original was
// read. A browser follows no redirect for a WebSocket, nor for some cross-origin requests.
func canRedirectSafely(r *http.Request, original *requestTarget) bool {
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) && r.Header["Origin"] == nil && r.Header["Upgrade"] == nil &&
		!original.isPathEdited && !original.isQueryEdited
}

// formatLocation returns the path of normalized and the normalized query of sent, as a relative
// reference that cannot parse as another host. An outer handler may have added a secret to the
// query of normalized.
func formatLocation(normalized, sent string) string {
	return getDisambiguationPrefix(normalized) + cutBeforeByte(normalized, '?') + normalizePathAndQuery(sent[len(cutBeforeByte(sent, '?')):])
}

// writeRedirect redirects the client to location. http.Redirect is unsuitable, since it cleans the path.
func (m *middleware) writeRedirect(w http.ResponseWriter, location string) {
	w.Header().Set("Location", location)
	if m.Redirect {
		w.WriteHeader(http.StatusPermanentRedirect)
	} else {
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

const (
	errEmptyLastLabel  constantError = "name ends with an empty label"
	errEscapedHostName constantError = `name contains an escape of a letter, a digit or one of "-._~"`
	errAsteriskRequest constantError = `"*" requires the method OPTIONS`
)

// normalizeAndMapHost returns the Host that the handler receives. The mapper receives the
// normalized name, so that no variant of a name bypasses a lookup table.
func (m *middleware) normalizeAndMapHost(hostPort string, scheme schemeID) (string, error) {
	hostPort, host, err := normalizeHostHeader(hostPort, scheme)
	if err != nil || m.MapRegName == nil || !isMappableHost(host) {
		return hostPort, err
	}
	mappedHost, err := m.MapRegName(host)
	if err != nil || mappedHost == host {
		return hostPort, err
	}
	if err := validateMappedHost(mappedHost); err != nil {
		return "", err
	}
	hostPort, _, err = normalizeHostHeader(mappedHost+hostPort[len(host):], scheme)
	return hostPort, err
}

// normalizeHostHeader returns the normal form of a Host header without its root dot, and the host
// in that. scheme determines only the default port. The host may be empty: HTTP/1.0 requires none,
// and Go's client sends ":8080" for "http://:8080/".
func normalizeHostHeader(header string, scheme schemeID) (hostPort, host string, err error) {
	end, flags := scanHostPort(header, 0, scheme, iriReference)
	if end < len(header) {
		return "", "", newHostPortError(header, 0, end, flags, iriReference)
	}
	hostPort = header
	if n := newCanonicalNormalizer(flags); n.pendingFlags != 0 {
		if flags.hasAny(hostFlagMask) && len(normalizeEscapes(header)) < len(header) { // it would bypass a proxy's check on the host
			return "", "", newArgumentError("host", ComponentHost, errEscapedHostName)
		}
		hostPort = reuseOrCopyString(n.appendHostPort(newWorkBuffer(len(header)), header), header)
	}

	if host = hostPort; flags.hasAny(portPresent) {
		host, _, _ = splitHostPort(hostPort)
	}
	name, hasRootDot := strings.CutSuffix(host, ".")
	switch {
	case !hasRootDot:
		return hostPort, host, nil
	case name == "" || strings.HasSuffix(name, "."):
		return "", "", newArgumentError("host", ComponentHost, errEmptyLastLabel)
	}
	return name + hostPort[len(host):], name, nil
}

// normalizeTarget normalizes the path and query of target, which is that of r. It reports whether
// that changes the segments in a way that requires a redirect, and returns an error for a target
// that the options do not allow.
func (m *middleware) normalizeTarget(r *http.Request, target *normalizedTarget) (needsRedirect bool, err error) {
	original := target.pathAndQuery
	if !isAbsolutePath(original) {
		if r.Method != http.MethodOptions {
			err = newTargetError(ComponentPath, errAsteriskRequest)
		}
		return false, err
	}

	target.pathAndQuery = normalizePathAndQuery(original)
	path := cutBeforeByte(target.pathAndQuery, '?')
	ambiguities := findPathAmbiguities(path)
	if rejected := ambiguities &^ m.allowedAmbiguities; rejected != 0 {
		return false, ambiguousPathError(rejected)
	}

	// If a router has matched r, it selected the route and the path values from the original
	// segments. A request with other segments must be routed again.
	isRouted := r.Pattern != ""
	needsRedirect = (isRouted || !m.RemoveDotSegments) && target.pathAndQuery != original && containsDotSegment(cutBeforeByte(original, '?'))
	if ambiguities.hasAny(emptySegment) && m.shouldMergeSlashes() {
		target.pathAndQuery = mergeSlashes(path) + target.pathAndQuery[len(path):]
		needsRedirect = needsRedirect || isRouted || !m.MergeSlashes
	}
	if target.strippedPrefixLength > 0 {
		target.strippedPrefixLength, err = m.findStrippedPrefix(original, target.pathAndQuery, target.strippedPrefixLength)
	}
	return needsRedirect, err
}

// normalizePathAndQuery returns the TransformURI form of an absolute path and optional query that
// follow an authority. It percent-encodes each invalid byte, including "#".
func normalizePathAndQuery(s string) string {
	pathEnd, flags := pathScanTable.scanBytes(s, 0)
	end, queryFlags := pathEnd, parseFlags(0)
	if strings.HasPrefix(s[pathEnd:], "?") {
		end, queryFlags = queryScanTable.scanBytes(s, pathEnd)
	}
	if end < len(s) {
		return normalizePathAndQuery(string(appendEncodedTarget(newWorkBuffer(estimateEncodedLength(len(s))), s, asciiOnly)))
	}
	n := newCanonicalNormalizer(flags | queryFlags)
	if n.pendingFlags == 0 {
		return s
	}
	buf := n.appendPath(newWorkBuffer(computeEncodedSize(s)), s[:pathEnd])
	return reuseOrCopyString(n.appendComponent(buf, s[pathEnd:], ComponentQuery), s)
}

// findStrippedPrefix returns the length in normalized of the prefix that was stripped from original,
// where it has prefixLength bytes. The handler receives only the path after the prefix, so it is an
// error if that path leaves the prefix.
func (m *middleware) findStrippedPrefix(original, normalized string, prefixLength int) (int, error) {
	if normalized != original {
		_, pathBelowPrefix, _ := strings.Cut(cutBeforeByte(original, '?')[prefixLength-1:], "/")
		prefix := normalizePathAndQuery(original[:prefixLength])
		if m.shouldMergeSlashes() {
			prefix = mergeSlashes(prefix)
		}
		if traversesAboveRoot(pathBelowPrefix) || !strings.HasPrefix(normalized, prefix) {
			return 0, errTraversesAbovePrefix
		}
		prefixLength = len(prefix)
	}
	// Stripping "/api" from "/api../x" creates a dot segment.
	if findPathAmbiguities(cutBeforeByte(normalized[prefixLength:], '?')).hasAny(anyDecodedDotSegment) {
		return 0, errTraversesAbovePrefix
	}
	return prefixLength, nil
}

var (
	errTraversesAbovePrefix    = fmt.Errorf("%w: traverses above the stripped prefix", ErrAmbiguousPath)
	errEditedPathNeedsRedirect = fmt.Errorf("%w: contains a dot segment or an empty segment, and cannot be redirected because an outer handler has changed it", ErrAmbiguousPath)
)

// An ambiguousPathError contains the ambiguities for which a path is rejected.
type ambiguousPathError pathAmbiguities

func (e ambiguousPathError) Unwrap() error { return ErrAmbiguousPath }

// Error names options only if setting them would allow the path.
func (e ambiguousPathError) Error() string {
	ambiguities, prefix := pathAmbiguities(e), ErrAmbiguousPath.Error()+": contains "
	switch {
	case ambiguities.hasAny(anyDecodedDotSegment):
		return prefix + `a segment that some servers interpret as "." or ".."`
	case ambiguities.hasAny(encodedNUL):
		return prefix + "%00"
	}
	var causes, options []string
	for _, rule := range []struct {
		ambiguity     pathAmbiguities
		cause, option string
	}{
		{encodedSeparator, `%2F, %5C or "\"`, "AllowEncodedSlashes"},
		{pathParams, `a ";" that some servers interpret as the start of a parameter`, "AllowPathParams"},
		{decodedEmptySegment, "a segment that some servers interpret as empty", "AllowEmptySegments"},
	} {
		if ambiguities.hasAny(rule.ambiguity) {
			causes, options = append(causes, rule.cause), append(options, "MiddlewareOptions."+rule.option)
		}
	}
	return prefix + strings.Join(causes, ", and ") + "; set " + strings.Join(options, " and ") + " to allow it"
}

// writeBadRequest is the default OnError. It writes the message of err only if that contains no
// text from the request.
func writeBadRequest(w http.ResponseWriter, _ *http.Request, err error) {
	cause := "invalid host or request target"
	if errors.Is(err, ErrAmbiguousPath) {
		cause = strings.TrimPrefix(err.Error(), "uriref: ")
	}
	http.Error(w, "400 Bad Request: "+cause, http.StatusBadRequest)
}
