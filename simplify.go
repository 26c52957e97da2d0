package uriref

import (
	"slices"
	"strings"
)

// SimplifyRules selects the rules of [Reference.Simplify]. Each rule can make a reference
// identify another resource, so each is disabled by default.
//
// The host rules apply only to registered names, and never convert one to an IP address. The
// path and query rules do not apply to an opaque path, such as that of a URN, or of a data or
// mailto URI.
type SimplifyRules struct {
	// DropUserinfo: http://ann:pw@h/ → http://h/
	DropUserinfo bool

	// DropFragment: http://h/a#top → http://h/a
	DropFragment bool

	// DropEmptyQuery: http://h/a? → http://h/a
	DropEmptyQuery bool

	// SortQuery: http://h/?b=1&a=2&a=1 → http://h/?a=2&a=1&b=1
	//
	// Parameters are split at "&" and sorted stably by name. They are never decoded or
	// re-encoded.
	SortQuery bool

	// TrimWWW: http://www.example.com/ → http://example.com/
	//
	// At least two labels remain, so "www.com" is unchanged.
	TrimWWW bool

	// TrimRootDot: http://example.com./ → http://example.com/
	TrimRootDot bool

	// MergeSlashes: http://h//a///b → http://h/a/b
	MergeSlashes bool

	// TrimTrailingSlash: http://h/a/ → http://h/a
	//
	// The path "/" is unchanged.
	TrimTrailingSlash bool

	// IndexFiles: http://h/a/index.html → http://h/a/
	//
	// It lists the last segments to remove, here "index.html". It is case-sensitive.
	IndexFiles []string

	// DropParam: http://h/?utm_source=x&id=1 → http://h/?id=1
	//
	// It reports whether to remove a parameter, here "utm_source". It receives the name as
	// it appears in the canonical form, percent-encoded. Removing the last parameter also
	// removes the "?".
	DropParam func(name string) bool

	// DropPathParam: http://h/cart;jsessionid=A1;v=2 → http://h/cart;v=2
	//
	// It is like DropParam, for the parameters after a ";" in any segment. A segment that
	// becomes "." or ".." is then treated as a dot segment.
	DropPathParam func(name string) bool

	// DropRepeatedParams: http://h/?a=1&&a=2&a=1 → http://h/?a=1&a=2
	//
	// It removes empty parameters, and exact duplicates of an earlier parameter.
	DropRepeatedParams bool

	// PlusAsSpace: http://h/?q=a+b → http://h/?q=a%20b
	//
	// It precedes the other query rules, so DropParam receives "%20".
	PlusAsSpace bool

	// PreferHTTPS: http://h/ → https://h/
	//
	// It also converts ws to wss. Port 443 is then the default, and is removed.
	PreferHTTPS bool

	// DecodeSubDelims: http://h/inn-%28north%29 → http://h/inn-(north)
	//
	// It decodes the escapes of "!$&'()*+,=:@" in the path, before the other path rules. It never
	// decodes %3B or %2F, or a %3A that would end a scheme.
	DecodeSubDelims bool
}

// Simplify returns a de-duplication key for r: its [Reference.Canonical] form with the selected
// rules applied. The result is canonical, and Simplify is idempotent. The key may identify
// another resource than r, so compare keys but fetch the original.
func (r Reference) Simplify(rules SimplifyRules) Reference {
	r = r.Canonical()
	original := r.Components()
	original.ForceAuthority = r.HasAuthority() // even if it consists only of userinfo
	c := original

	if rules.DropUserinfo {
		c.Userinfo, c.ForceUserinfo = "", false
	}
	if rules.DropFragment {
		c.Fragment, c.ForceFragment = "", false
	}
	if !strings.HasPrefix(c.Host, "[") {
		c.Host = rules.simplifyHost(c.Host)
	}
	if !r.hasOpaquePath() {
		c.Path = rules.simplifyPath(r)
		c.Query = rules.simplifyQuery(c.Query)
		c.ForceQuery = c.ForceQuery && !rules.DropEmptyQuery
	}
	if secureName := schemes[r.getScheme()].secureName; rules.PreferHTTPS && secureName != "" {
		c.Scheme = secureName
		if lookupScheme(secureName).isDefaultOrEmptyPort(c.Port) {
			c.Port = ""
		}
	}

	if c == original {
		return r
	}
	return parseTrusted(c.joinFields())
}

// simplifyHost applies TrimRootDot and TrimWWW to host, which must not be an IP literal.
func (rules *SimplifyRules) simplifyHost(host string) string {
	if rules.TrimRootDot {
		// A dot after an empty label is not a root dot.
		if name := strings.TrimSuffix(host, "."); name != "" && !strings.HasSuffix(name, ".") && !isIPv4(name) {
			host = name
		}
	}
	for rules.TrimWWW {
		name, found := strings.CutPrefix(host, "www.")
		firstLabel, rest, _ := strings.Cut(name, ".")
		if !found || firstLabel == "" || rest == "" || rest[0] == '.' || isIPv4(name) {
			break
		}
		host = name
	}
	return host
}

// simplifyPath returns the path of r with the path rules applied.
func (rules *SimplifyRules) simplifyPath(r Reference) string {
	path := r.Path()
	if path == "" {
		return path
	}
	path = rules.decodeSubDelims(path)
	if rules.DropPathParam != nil && strings.Contains(path, ";") {
		path = rules.removePathParams(r, path)
	}
	if !r.HasAuthority() && strings.HasPrefix(path, disambiguationPrefix+"//") {
		path = path[len(disambiguationPrefix):]
	}
	if rules.MergeSlashes {
		path = mergeSlashes(path)
	}
	// Each of these two rules can make the other apply again.
	for previousLength := -1; len(path) != previousLength; {
		previousLength = len(path)
		if rules.TrimTrailingSlash && len(path) > len("/") {
			path = strings.TrimSuffix(path, "/")
		}
		if directory := getDirectory(path); rules.isIndexFile(path[len(directory):]) {
			path = directory
		}
	}

	// An empty relative path would identify the current document, not its directory.
	switch {
	case path == "" && rules.TrimTrailingSlash:
		return "."
	case path == "":
		return "./"
	case !r.HasAuthority():
		return getDisambiguationPrefix(path) + path
	}
	return path
}

// decodableDelimiterBytes excludes ";", which starts a path parameter.
var decodableDelimiterBytes = newByteSet(strings.ReplaceAll(subDelims, ";", "") + ":@")

// decodeSubDelims applies DecodeSubDelims to path, which must be absolute or that of a relative reference.
func (rules *SimplifyRules) decodeSubDelims(path string) string {
	if !rules.DecodeSubDelims || !strings.Contains(path, "%") {
		return path
	}
	buf, firstSegmentEnd := newWorkBuffer(len(path)), len(cutBeforeByte(path, '/'))
	for i := 0; i < len(path); i++ {
		if b, ok := decodeEscape(path[i:]); ok && decodableDelimiterBytes[b] && (b != ':' || i > firstSegmentEnd) {
			buf, i = append(buf, b), i+escapeLength-1
		} else {
			buf = append(buf, path[i])
		}
	}
	return reuseOrCopyString(buf, path)
}

var pathParamBytes = newComplementByteSet("/;")

// removePathParams returns path, which has the segments of r, without the parameters that
// DropPathParam selects, and without any dot segments that their removal creates.
func (rules *SimplifyRules) removePathParams(r Reference, path string) string {
	buf := newWorkBuffer(len(path))
	for rest := path; rest != ""; {
		// rest[:end] is a segment name or a parameter, with the "/" or ";" before it.
		end := pathParamBytes.findSpanEnd(rest, 1)
		if rest[0] != ';' || !rules.DropPathParam(cutBeforeByte(rest[1:end], '=')) {
			buf = append(buf, rest[:end]...)
		}
		rest = rest[end:]
	}
	switch {
	case len(buf) == len(path):
		return path
	case !isAbsolutePath(path) && len(buf) > 0 && buf[0] == '/': // the first segment became empty
		return "./" + string(buf)
	case !r.shouldPreserveDotSegments():
		buf = removeDotSegments(buf, 0)
	}
	return string(buf)
}

// isIndexFile reports whether the canonical segment equals an element of IndexFiles, which may
// be decoded or encoded. A dot segment is never an index file.
func (rules *SimplifyRules) isIndexFile(segment string) bool {
	return decodeDotSegment(segment) == "" && slices.ContainsFunc(rules.IndexFiles, func(name string) bool {
		return decodesTo(segment, name) ||
			strings.Contains(name, "%") && "/"+segment == rules.decodeSubDelims("/"+normalizeEscapes(pathScanTable.escapeInvalidBytes(name, asciiOnly)))
	})
}

// A queryParam is the encoded text of a parameter, and the name at its start.
type queryParam struct{ name, text string }

// maxLinearSearchCount is the parameter count up to which a linear search for duplicates is
// faster than a map.
const maxLinearSearchCount = 32

// simplifyQuery returns query with the query rules other than DropEmptyQuery applied.
func (rules *SimplifyRules) simplifyQuery(query string) string {
	if rules.PlusAsSpace {
		query = strings.ReplaceAll(query, "+", "%20")
	}
	if query == "" || rules.DropParam == nil && !rules.DropRepeatedParams && !rules.SortQuery {
		return query
	}

	// Drop each duplicate before it is stored, so that params does not grow with their count.
	params := make([]queryParam, 0, maxLinearSearchCount)
	overflowParams := map[string]bool{} // the text of params[maxLinearSearchCount:]
	for text := range strings.SplitSeq(query, "&") {
		param := queryParam{cutBeforeByte(text, '='), text}
		if rules.DropRepeatedParams {
			searchCount := min(len(params), maxLinearSearchCount)
			if text == "" || overflowParams[text] || slices.Contains(params[:searchCount], param) {
				continue
			}
		}
		if rules.DropParam != nil && rules.DropParam(param.name) {
			continue
		}
		params = append(params, param)
		if rules.DropRepeatedParams && len(params) > maxLinearSearchCount {
			overflowParams[text] = true
		}
	}
	if rules.SortQuery {
		slices.SortStableFunc(params, func(a, b queryParam) int { return strings.Compare(a.name, b.name) })
	}

	buf := newWorkBuffer(len(query))
	for i, param := range params {
		if i > 0 {
			buf = append(buf, '&')
		}
		buf = append(buf, param.text...)
	}
	return reuseOrCopyString(buf, query)
}
