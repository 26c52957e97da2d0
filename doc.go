// Package uriref parses URIs, IRIs and URNs strictly, and computes their normal form: one
// text for all references that the standards define as equivalent.
//
// It implements RFC 3986 (URIs), RFC 3987 (IRIs), RFC 8141 (URNs), RFC 5952 (IPv6 text) and
// UTS #46 (host names), and resolves links by the WHATWG URL Standard. Unlike net/url, it
// accepts exactly what the grammars allow, and preserves the text as written. Normalization
// never decodes a reserved character, because "%2F" and "/" identify different resources.
//
// # Parsing and normalizing
//
// [Parse] validates text and returns a [Reference], an immutable value. [Normalize] parses
// and normalizes in one call:
//
//	uriref.Normalize("HTTP://Example.COM:80/a/../%7euser/x%2fy", uriref.NormalizeOptions{})
//	// http://example.com/~user/x%2Fy
//
// # Host mappers
//
// A [RegNameMapper] rewrites host names, for IDNA or for aliases. Pass one to
// [Reference.MapHost], or set it in [NormalizeOptions] or [MiddlewareOptions].
// [HostProfile.ASCIIMapper] applies UTS #46, and [NormalizeHost] does so for a bare name.
//
// # HTTP servers
//
// [Middleware] normalizes each request before a handler receives it, and redirects or rejects
// paths that servers interpret differently. [ParseRequest] returns the cache key of a request,
// and [Reference.Rebase] moves a backend's Location below a public prefix.
//
// # Choosing a function
//
// There are three normal forms:
//
//   - [Reference.Normalize] returns a string, and takes options.
//   - [Reference.Canonical] returns an ASCII Reference, for == and map keys.
//   - [Reference.Simplify] also applies lossy rules, for de-duplication.
//
// There are three ways to parse text:
//
//   - [Parse] is strict. Call [Repair] first for text that contains spaces or "|".
//   - [Reference.ResolveLink] resolves a link in a document as a browser does. [LinkURL]
//     returns the same target as a URL to fetch.
//   - [ParseAddress] parses an address that a person typed or pasted.
//
// [Reference.JoinSegments], [Reference.WithParam] and [Components] build references.
// [Reference.Contains] checks a redirect target, [Redact] removes secrets for logging, and
// [Reference.URL] and [FromURL] convert to and from net/url.
//
// # Limits
//
// Input is limited to 256 MiB. Time and memory are linear in the input, except for sorting a
// query. All functions are safe for concurrent use, and do no I/O.
//
// A result may share memory with its input. To retain a link without retaining the document
// that contains it, call [strings.Clone] on the link before parsing it.
//
// # Terms
//
// A reference is a URI, an IRI (which may contain non-ASCII text) or a relative reference. An
// escape is a percent-encoded octet, such as %2F. A dot segment is a path segment that is "."
// or "..". A path is absolute if it starts with "/", and otherwise rootless.
package uriref
