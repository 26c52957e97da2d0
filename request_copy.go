package uriref

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"strings"
)

// This file copies an HTTP request, edits the copy, and records the original target.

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

// A normalizedTarget contains the values that Middleware writes to a request.
type normalizedTarget struct {
	host                 string // with any port
	pathAndQuery         string // the whole path and any query, or "*"
	strippedPrefixLength int    // the number of bytes of pathAndQuery that are not in the URL
}

// matchesRequest reports whether applyToRequest would not change r, from which original was read.
func (t *normalizedTarget) matchesRequest(r *http.Request, original *requestTarget) bool {
	return original.isVerbatim && t.pathAndQuery == original.sentPathAndQuery && t.host == r.Host && r.URL.User == nil &&
		(original.scheme == "" || original.hostPort == t.host && lowerCaseSchemeBytes.containsAll(original.scheme)) &&
		(r.URL.Path != "*" || t.strippedPrefixLength == 0) // net/url would serialize a stripped "%2A" as "*"
}

// applyToRequest sets the target of r to t. r must be a copy of the request from which original
// was read. It preserves URL.Scheme, and a URL.Host that identifies another host.
func (t *normalizedTarget) applyToRequest(r *http.Request, original *requestTarget) {
	u := r.URL
	path, query, hasQuery := strings.Cut(t.pathAndQuery[t.strippedPrefixLength:], "?")
	setEscapedPath(u, path)
	u.User, u.RawQuery, u.ForceQuery = nil, query, hasQuery && query == ""
	if u.Host != "" && !original.hasOtherURLHost(r) {
		u.Host = decodeEscapes(t.host)
	}
	r.RequestURI = t.pathAndQuery
	if original.scheme != "" {
		r.RequestURI = toLowerASCII(original.scheme) + "://" + t.host + t.pathAndQuery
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
			scheme, authority, rest := splitAbsoluteForm(value)
			if authority != r.Host || authority == "" {
				continue
			}
			if !isHeaderCloned {
				r.Header, isHeaderCloned = r.Header.Clone(), true
			}
			// The request's default port need not be the default of the header's scheme.
			newAuthority := host
			if _, port, _ := splitHostPort(authority); !lookupScheme(scheme).isDefaultOrEmptyPort(port) {
				hostname, _, _ := splitHostPort(host)
				newAuthority = hostname + ":" + port
			}
			r.Header[name][i] = scheme + "://" + newAuthority + rest
		}
	}
	r.Host = host
}

// OriginalTarget returns the Host and RequestURI of r as they were before [Middleware]
// rewrote them, without any userinfo. Use it to verify a signed URL, and never to route
// or to authorize by path.
//
// It also works on a clone of that request. A subrequest that only inherits the context
// gets its own target. If a request has no RequestURI, as under CGI, requestURI is the path
// and query of its URL.
func OriginalTarget(r *http.Request) (host, requestURI string) {
	if r.RequestURI == "" && r.URL != nil {
		var target requestTarget
		target.compareWithURL(r.URL)
		return cmp.Or(r.Host, r.URL.Host), addRootSlash(target.formatPathAndQuery(nil, r.URL))
	}
	if c, ok := r.Context().Value(originalTargetKey{}).(*originalTargetContext); ok && r.RequestURI == c.copyRequestURI {
		if r.Host != c.copyHost { // later code replaced it, as from X-Forwarded-Host
			return r.Host, c.originalRequestURI
		}
		return c.originalHost, c.originalRequestURI
	}
	scheme, authority, rest := splitAbsoluteForm(r.RequestURI)
	if _, hostPort, found := splitUserinfo(authority); found {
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
