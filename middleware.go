package uriref

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// MiddlewareOptions configures [Middleware]. The zero value is the safe configuration. Each
// Allow option accepts paths that some servers interpret as other paths, so set it only if no
// handler or backend behind the middleware does.
type MiddlewareOptions struct {
	// MapRegName, if not nil, rewrites the host name. It receives the name that the handler
	// would otherwise see: normalized, and without a root dot. The request is rejected if it
	// returns an error, or anything but a host.
	MapRegName RegNameMapper

	// Scheme is the scheme that clients use, "http" or "https", which determines the default
	// port. Set it behind a proxy that terminates TLS. If it is empty, it follows from
	// [http.Request.TLS]. [Middleware] panics on any other value.
	Scheme string

	// Redirect responds to a GET or HEAD request whose path or query is not normal with a 308
	// to the normal form, and replaces each 307 with a 308. A request for which a redirect may
	// fail is still rewritten: one with another method, or with an Origin or Upgrade header. So
	// is a request that differs only in its host.
	Redirect bool

	// MergeSlashes rewrites "/a//b" to "/a/b" in place, instead of responding with a 307. It
	// takes precedence over AllowEmptySegments.
	MergeSlashes bool

	// AllowEmptySegments passes "/a//b" unchanged, for object stores and for URLs inside paths.
	// If it is set, a request for "//admin" bypasses a prefix check for "/admin".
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
// form, so that "/pub/%2e%2e/%61dmin" becomes "/admin". Install it before any check on the path,
// any cache and the router. Only request logging belongs outside it.
//
// Host, URL.Path, URL.RawPath, URL.RawQuery, URL.ForceQuery and RequestURI are consistent, and
// are normal under [TransformURI]. Host has no root dot. Bytes that browsers send but RFC 3986
// disallows are encoded as by [Repair].
//
// With the zero options, a request that reaches the handler identifies the same path for
// [http.ServeMux], [http.FileServer], [path.Clean], a test on URL.Path, nginx and Tomcat, except
// for a trailing slash. That guarantee does not cover letter case, or paths in headers. To
// provide it, the middleware does the following:
//
//   - It redirects a path that contains "//" to the merged path, with a 307. If the request has
//     an Origin or Upgrade header, a browser would not follow that, so it merges in place.
//   - It rejects a path that contains ";", %2F, a backslash or %00, or in which a server may
//     find another dot segment; see [ErrAmbiguousPath].
//   - It removes an Upgrade header that offers h2c, since later requests on that connection
//     would bypass the middleware.
//
// It also rejects an invalid host, an opaque target such as "x:admin", and "*" with any method
// but OPTIONS. It passes CONNECT to a host unchanged.
//
// It never modifies the host, URL or headers of the caller's request. It passes a request that
// is already normal without allocating, and copies any other. [OriginalTarget] returns the
// target as it was received.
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
	if err := checkRequestTarget(r); err != nil {
		return err
	}
	host, err := m.normalizeAndMapHost(getRequestHost(r), selectRequestScheme(r, cmp.Or(r.URL.Scheme, m.Scheme)))
	if err != nil {
		return err
	}
	if host == r.Host && hasNormalizedOriginForm(r) {
		m.next.ServeHTTP(w, r)
		return nil
	}

	original := readRequestTarget(r)
	normalized, hasMergedSlashes, err := m.normalizeTarget(r, original, host)
	if err != nil {
		return err
	}
	// If a router has matched r, it selected the route and the path values from the original
	// segments. A request with other segments must be routed again.
	needsRerouting := r.Pattern != "" &&
		(hasMergedSlashes || findPathAmbiguities(cutBeforeByte(original.pathAndQuery, '?')).hasAny(anyDecodedDotSegment))
	switch {
	case normalized == original && normalized.matchesRequest(r):
		m.next.ServeHTTP(w, r)
	case needsRerouting && original.source == editedByHandler:
		return errEditedAfterRouting
	case needsRerouting || m.shouldRedirect(r, &original, &normalized, hasMergedSlashes):
		m.writeRedirect(w, &normalized)
	default:
		serveCopy(m.next, w, r, normalized.applyToRequest)
	}
	return nil
}

// hasNormalizedOriginForm is the fast path of normalizeTarget, and makes the middleware about
// 1.7 times as fast. It reports whether the RequestURI of r is a normal path and query that
// URL matches. False negatives are allowed.
func hasNormalizedOriginForm(r *http.Request) bool {
	u := r.URL
	path, query, hasQuery := strings.Cut(r.RequestURI, "?")
	return u.Scheme == "" && u.User == nil && path == u.Path && query == u.RawQuery && hasQuery == hasURLQuery(u) &&
		hasLiteralPath(u) && (query == "" || queryScanTable.acceptsAll(query, normalizationMasks[TransformURI]))
}

// shouldRedirect reports whether the options require a redirect from original to normalized.
func (m *middleware) shouldRedirect(r *http.Request, original, normalized *requestTarget, hasMergedSlashes bool) bool {
	switch {
	case original.source == editedByHandler:
		return false
	case r.Header["Origin"] != nil || r.Header["Upgrade"] != nil:
		return false // a browser follows no redirect for a WebSocket, nor for some cross-origin requests
	case hasMergedSlashes && !m.MergeSlashes:
		return true
	}
	return m.Redirect && original.source == sentByClient && (r.Method == http.MethodGet || r.Method == http.MethodHead) &&
		normalized.pathAndQuery != original.pathAndQuery && normalized.formatLocation() != original.pathAndQuery
}

// writeRedirect redirects the client to target. http.Redirect is unsuitable, since it cleans the path.
func (m *middleware) writeRedirect(w http.ResponseWriter, target *requestTarget) {
	w.Header().Set("Location", target.formatLocation())
	if m.Redirect {
		w.WriteHeader(http.StatusPermanentRedirect)
	} else {
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

// formatLocation returns a relative reference to t that cannot parse as another host.
func (t *requestTarget) formatLocation() string {
	return getDisambiguationPrefix(t.pathAndQuery) + t.pathAndQuery
}

const (
	errEmptyLastLabel  constantError = "name ends with an empty label"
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
		hostPort = reuseOrCopyString(n.appendHostPort(newWorkBuffer(len(header)), header), header)
	}

	host, _, _ = splitHostPort(hostPort)
	name, hasRootDot := strings.CutSuffix(host, ".")
	switch {
	case !hasRootDot:
		return hostPort, host, nil
	case name == "" || strings.HasSuffix(name, "."):
		return "", "", newArgumentError("host", ComponentHost, errEmptyLastLabel)
	}
	return name + hostPort[len(host):], name, nil
}

// normalizeTarget returns the normal form of target, which is that of r, with the given normalized
// host. It returns an error for a target that the options do not allow.
func (m *middleware) normalizeTarget(r *http.Request, target requestTarget, host string) (_ requestTarget, hasMergedSlashes bool, err error) {
	target.host = host
	if r.URL.Scheme != "" {
		if scheme, authority, _ := strings.Cut(target.origin, "://"); scheme != r.URL.Scheme || authority != host {
			target.origin = toLowerASCII(r.URL.Scheme) + "://" + host
		}
	}
	if strings.HasPrefix(target.pathAndQuery, "*") {
		if r.Method != http.MethodOptions {
			err = newArgumentError("request target", ComponentPath, errAsteriskRequest)
		}
		return target, false, err
	}

	original := target.pathAndQuery
	if !isAbsolutePath(original) {
		original = "/" + original
	}
	target.pathAndQuery = normalizePathAndQuery(original)
	path := cutBeforeByte(target.pathAndQuery, '?')
	ambiguities := findPathAmbiguities(path)
	if rejected := ambiguities &^ m.allowedAmbiguities; rejected != 0 {
		return target, false, ambiguousPathError(rejected)
	}
	if hasMergedSlashes = ambiguities.hasAny(emptySegment) && m.shouldMergeSlashes(); hasMergedSlashes {
		target.pathAndQuery = mergeSlashes(path) + target.pathAndQuery[len(path):]
	}
	if target.strippedPrefixLength > 0 {
		target.strippedPrefixLength, err = m.findStrippedPrefix(original, target.pathAndQuery, target.strippedPrefixLength)
	}
	return target, hasMergedSlashes, err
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
		return normalizePathAndQuery(string(appendEncodedTarget(newWorkBuffer(len(s)+len(s)/4), s, asciiOnly)))
	}
	n := newCanonicalNormalizer(flags | queryFlags)
	if n.pendingFlags == 0 {
		return s
	}
	buf := n.appendPath(newWorkBuffer(computeEncodedSize(s)), s[:pathEnd], true)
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

// matchesRequest reports whether every field of r, from which t was read, is consistent with t, so
// that r needs no copy.
func (t *requestTarget) matchesRequest(r *http.Request) bool {
	// If http.StripPrefix has left the path "%2A", net/url would serialize it as "*".
	return t.source == sentByClient && t.host == r.Host && r.URL.User == nil && (r.URL.Path != "*" || t.strippedPrefixLength == 0)
}

// serveCopy copies r and its URL, applies editRequest to the copy, and passes that to next.
//
// The copy shares the map of declared trailers, which net/http populates later. If no trailer was
// declared, the map is nil and must stay nil in r: net/http would write to a new map while other
// goroutines read r.
func serveCopy(next http.Handler, w http.ResponseWriter, r *http.Request, editRequest func(*http.Request)) {
	ctx := &originalTargetContext{Context: r.Context()}
	ctx.originalHost, ctx.originalRequestURI = OriginalTarget(r)
	storage := &struct { // one allocation for both
		request http.Request
		url     url.URL
	}{*r.WithContext(ctx), *r.URL}
	copied := &storage.request
	copied.URL = &storage.url
	editRequest(copied)
	ctx.copyHost, ctx.copyRequestURI = copied.Host, copied.RequestURI

	defer func() {
		// The server has no reference to the copy, so it cannot remove the copy's temporary files.
		if form := copied.MultipartForm; form != nil && form != r.MultipartForm {
			_ = form.RemoveAll()
		}
		if copied.Pattern != r.Pattern { // outer handlers read it for logs and metrics
			r.Pattern = copied.Pattern
		}
	}()
	next.ServeHTTP(w, copied)
}

// removeUpgradeHeader removes the Upgrade header from r, which must be a copy.
func removeUpgradeHeader(r *http.Request) {
	r.Header = maps.Clone(r.Header)
	delete(r.Header, "Upgrade")
}

// applyToRequest sets the target of r, which must be a copy, to t.
func (t *requestTarget) applyToRequest(r *http.Request) {
	u := r.URL
	path, query, hasQuery := strings.Cut(t.pathAndQuery[t.strippedPrefixLength:], "?")
	setEscapedPath(u, path)
	u.User, u.RawQuery, u.ForceQuery = nil, query, hasQuery && query == ""
	if u.Host != "" {
		u.Scheme, u.Host = toLowerASCII(u.Scheme), decodeEscapes(t.host)
	}
	r.RequestURI = t.origin + t.pathAndQuery
	if t.source != sentByClient && t.origin == "" { // the stripped prefix is unknown
		r.RequestURI = t.pathAndQuery[t.strippedPrefixLength:]
	}
	if t.host != r.Host {
		setHost(r, t.host)
	}
}

// setHost sets the Host of r, which must be a copy. It also updates each header whose
// authority is the old Host, since WebDAV and cross-origin checks compare them.
func setHost(r *http.Request, host string) {
	isHeaderCloned := false
	for _, name := range [...]string{"Origin", "Referer", "Destination"} {
		for i, value := range r.Header[name] {
			origin, rest := cutOrigin(value)
			schemeName, authority, _ := strings.Cut(origin, "://")
			if authority != r.Host || authority == "" {
				continue
			}
			if !isHeaderCloned {
				r.Header, isHeaderCloned = r.Header.Clone(), true
			}
			// The request's default port need not be the default of the header's scheme.
			newAuthority := host
			if _, port, _ := splitHostPort(authority); !lookupScheme(schemeName).isDefaultOrEmptyPort(port) {
				hostname, _, _ := splitHostPort(host)
				newAuthority = hostname + ":" + port
			}
			r.Header[name][i] = schemeName + "://" + newAuthority + rest
		}
	}
	r.Host = host
}

// ErrAmbiguousPath matches, with [errors.Is], the error for a request that [Middleware] rejects
// because servers interpret its path differently. That error names the cause and any option that
// would allow the path. It does not quote the request.
var ErrAmbiguousPath = errors.New("uriref: ambiguous request path")

var (
	errTraversesAbovePrefix = fmt.Errorf("%w: traverses above the stripped prefix", ErrAmbiguousPath)
	errEditedAfterRouting   = fmt.Errorf("%w: contains a dot segment or an empty segment, and was both routed and modified by an outer handler", ErrAmbiguousPath)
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
