package uriref

import (
	"iter"
	"net/url"
	"strconv"
	"strings"
)

// This file reads decoded values from a reference, and writes them into one.

// Hostname returns the host in the form that [net.JoinHostPort] takes: an IPv6 address has
// no brackets. It is never decoded. It is "" for an IPvFuture, which cannot be dialed.
func (r Reference) Hostname() string {
	host := r.Host()
	if isIPvFuture(host) {
		return ""
	}
	return strings.Trim(host, "[]")
}

// PortNumber returns the port or, if that is absent or empty, the default port of http,
// https, ws, wss or ftp. It returns false if there is neither, or if the port exceeds 65535.
func (r Reference) PortNumber() (uint16, bool) {
	if port := r.Port(); port != "" {
		return parsePort(port)
	}
	defaultPort := schemes[r.getScheme()].defaultPort
	return defaultPort, defaultPort != 0
}

// User returns the decoded user name and password. They are separated by the first ":" of
// the userinfo, and hasPassword reports whether there is one.
func (r Reference) User() (name, password string, hasPassword bool) {
	return decodeUserinfo(r.Userinfo())
}

// decodeUserinfo implements User for the text of a userinfo.
func decodeUserinfo(userinfo string) (name, password string, hasPassword bool) {
	name, password, hasPassword = strings.Cut(userinfo, ":")
	return decodeEscapes(name), decodeEscapes(password), hasPassword
}

const errUserRequiresAuthority constantError = "WithUser requires an authority"

// WithUser returns r with the given user name and password, which are decoded values and may
// contain any bytes. An empty password writes no ":", and two empty arguments remove the
// userinfo. Every other byte of r is unchanged.
//
// It returns a [*ParseError] if r has no authority, or if the result would be longer than 256 MiB.
func (r Reference) WithUser(name, password string) (Reference, error) {
	if err := r.checkEditPreconditions(sumLengths(name, password)); err != nil {
		return Reference{}, err
	}
	if !r.HasAuthority() {
		return Reference{}, newArgumentError("reference", ComponentUserinfo, errUserRequiresAuthority)
	}
	var userinfo string
	if password != "" {
		userinfo = url.UserPassword(name, password).String() + "@"
	} else if name != "" {
		userinfo = url.User(name).String() + "@"
	}
	return Parse(r.text[:r.findAuthorityStart()] + userinfo + r.text[r.findHostStart():])
}

// Segments returns the decoded segments of the path. It removes one leading "/" and splits
// the rest at "/", so "" and "/" have no segments, and "/a/" has "a" and "".
//
// A decoded segment may be ".." or contain "/", so validate it before using it as a file
// name. Segments does not allocate for a segment that has no escape.
func (r Reference) Segments() iter.Seq[string] {
	return func(yield func(string) bool) {
		if path := strings.TrimPrefix(r.Path(), "/"); path != "" {
			for segment := range strings.SplitSeq(path, "/") {
				if !yield(decodeEscapes(segment)) {
					return
				}
			}
		}
	}
}

const (
	errJoinOpaquePath constantError = "JoinSegments requires an authority or an absolute path when a scheme is present"
	errEmptySegment   constantError = `segment is empty or contains only "/" and "\"`
	errDotSegment     constantError = `contains a dot segment ("." or "..") when split at "/" or "\" and truncated at ";"`
)

var (
	// unescapedSegmentBytes contains the bytes that url.PathEscape preserves, except for
	// "+", which S3 decodes as a space.
	unescapedSegmentBytes = newByteSet(unreserved + "$&=@:")

	// In the first segment of a relative path, ":" would parse as the end of a scheme.
	unescapedFirstSegmentBytes = newByteSet(unreserved + "$&=@")
)

// JoinSegments returns r with each argument appended to its path as exactly one segment. The
// arguments are decoded values and may contain any bytes: "a/b" becomes "a%2Fb", and "C++"
// becomes "C%2B%2B". Every other byte of r is unchanged, including the query and fragment.
// To end the path with "/", call [Reference.WithTrailingSlash] on the result.
//
// It returns a [*ParseError] for:
//
//   - an argument that is empty or contains only slashes, so that a missing ID cannot
//     identify a collection;
//   - an argument in which a server may find a dot segment, such as ".." or "../a";
//   - a reference with an opaque path, such as a URN;
//   - http, https, ws or wss with no authority, as in "https:/a";
//   - a result that would be longer than 256 MiB.
func (r Reference) JoinSegments(segments ...string) (Reference, error) {
	if r.hasOpaquePath() {
		return Reference{}, newArgumentError("reference", ComponentPath, errJoinOpaquePath)
	}
	size := sumLengths(segments...) + int64(len(segments)) + int64(r.pathEnd)
	if err := r.checkEditPreconditions(size); err != nil {
		return Reference{}, err
	}

	buf := append(newWorkBuffer(estimateEncodedLength(int(size))), r.text[:r.pathEnd]...)
	for i, segment := range segments {
		if err := checkSegment(segment, i == len(segments)-1); err != nil {
			return Reference{}, newArgumentError("segments["+strconv.Itoa(i)+"]", ComponentPath, err)
		}
		unescapedBytes := &unescapedSegmentBytes
		if len(buf) == 0 {
			unescapedBytes = &unescapedFirstSegmentBytes
		} else if i > 0 || !strings.HasSuffix(r.Path(), "/") {
			buf = append(buf, '/')
		}
		buf = appendEscaped(buf, segment, unescapedBytes)
	}
	return r.parseEdited(concatToString(buf, r.getQueryAndFragment()))
}

// checkSegment returns an error if JoinSegments must reject the decoded value segment.
func checkSegment(segment string, isLast bool) error {
	if slashBytes.containsAll(segment) {
		return errEmptySegment + constantError(includeIf(isLast, "; for a trailing slash, call WithTrailingSlash"))
	}
	// findPathAmbiguities decodes its argument, so "%" is encoded first.
	if strings.Contains(segment, ".") && findPathAmbiguities(strings.ReplaceAll(segment, "%", "%25")).hasAny(anyDecodedDotSegment) {
		return errDotSegment
	}
	return nil
}

// WithTrailingSlash returns r with "/" appended to its path, for routes that require one, and
// for a base that is a directory. Every other byte of r is unchanged.
//
// It returns r if the path ends with "/", is opaque, as in a URN, or is empty in a reference with
// no authority.
func (r Reference) WithTrailingSlash() Reference {
	if strings.HasSuffix(r.Path(), "/") || r.hasOpaquePath() || r.pathEnd == 0 {
		return r
	}
	return parseTrusted(r.text[:r.pathEnd] + "/" + r.getQueryAndFragment())
}

// Params returns the decoded name and value of each query parameter, in order. "+" decodes
// to a space, except under mailto. A name with no "=" has the value "".
//
// It splits the query only at "&", and omits only empty parameters, whereas
// [net/url.ParseQuery] omits a pair that contains ";". Under data and javascript there are
// no parameters, since "?" is part of the payload. Params does not allocate for text that
// needs no decoding.
func (r Reference) Params() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		plusReplacement := r.getScheme().getPlusReplacement()
		for param := range strings.SplitSeq(r.getParamsText(), "&") {
			name, value, _ := strings.Cut(param, "=")
			if param != "" && !yield(decodeEscapesAndPlus(name, plusReplacement), decodeEscapesAndPlus(value, plusReplacement)) {
				return
			}
		}
	}
}

// Param returns the value of the first parameter with the given name, decoded as by
// [Reference.Params], and reports whether there is one.
func (r Reference) Param(name string) (value string, ok bool) {
	plusReplacement := r.getScheme().getPlusReplacement()
	for rest := r.getParamsText(); rest != ""; {
		param := cutBeforeByte(rest, '&')
		if value, ok := matchParam(param, name, plusReplacement); ok {
			return decodeEscapesAndPlus(value, plusReplacement), true
		}
		rest = strings.TrimPrefix(rest[len(param):], "&")
	}
	return "", false
}

// getParamsText returns the query of r, or "" if that is part of a payload.
func (r Reference) getParamsText() string {
	if r.hasSchemeRule(queryIsPayload) {
		return ""
	}
	return r.Query()
}

// matchParam returns the encoded value of param, and reports whether param is non-empty and
// its name decodes to name. It does not allocate.
func matchParam(param, name string, plusReplacement byte) (value string, ok bool) {
	rest := param
	for ; rest != "" && rest[0] != '='; name = name[1:] {
		b, size := decodeByte(rest)
		if rest[0] == '+' {
			b = plusReplacement
		}
		if name == "" || name[0] != b {
			return "", false
		}
		rest = rest[size:]
	}
	return rest[min(len("="), len(rest)):], param != "" && name == ""
}

const errQueryIsPayload constantError = `under this scheme, "?" is part of the payload and there are no parameters`

// WithParam returns r with the given values for the parameter name. It writes them at the
// position of the first parameter with that name, or else at the end, and removes the other
// parameters with that name. With no values it removes all of them, and the "?" if the query
// becomes empty. Every other byte of r is unchanged.
//
// name and values are decoded values and may contain any bytes. A space is encoded as %20.
//
// It returns a [*ParseError] for:
//
//   - data and javascript, where "?" is part of the payload;
//   - a URN whose new query would violate RFC 8141, which requires it to start with "+" or "=";
//   - http, https, ws or wss with no authority, as in "https:/a";
//   - a result that would be longer than 256 MiB.
func (r Reference) WithParam(name string, values ...string) (Reference, error) {
	addedLength := sumLengths(values...) + int64(len(values))*sumLengths("&", name, "=")
	if err := r.checkEditPreconditions(addedLength); err != nil {
		return Reference{}, err
	}
	if r.hasSchemeRule(queryIsPayload) {
		return Reference{}, newArgumentError("reference", ComponentQuery, errQueryIsPayload)
	}

	// Write "&" before every parameter, and then replace the first "&" with "?".
	buf := append(newWorkBuffer(int(r.queryEnd)+estimateEncodedLength(int(addedLength))), r.text[:r.pathEnd]...)
	plusReplacement := r.getScheme().getPlusReplacement()
	for rest, hasNext := r.Query(), r.Query() != ""; hasNext; {
		var param string
		param, rest, hasNext = strings.Cut(rest, "&")
		if _, isMatch := matchParam(param, name, plusReplacement); isMatch {
			buf, values = appendParams(buf, name, values), nil
		} else {
			buf = append(append(buf, '&'), param...)
		}
	}
	buf = appendParams(buf, name, values)
	if query := buf[r.pathEnd:]; len(query) > len("?") {
		query[0] = '?'
	} else {
		buf = buf[:r.pathEnd]
	}
	return r.parseEdited(concatToString(buf, r.text[r.queryEnd:]))
}

// appendParams appends "&name=value" to dst for each value, percent-encoded.
func appendParams(dst []byte, name string, values []string) []byte {
	for _, value := range values {
		dst = appendEscaped(append(dst, '&'), name, &unreservedBytes)
		dst = appendEscaped(append(dst, '='), value, &unreservedBytes)
	}
	return dst
}

// DecodedFragment returns the decoded fragment, without the "#". It does not decode "+" to a space.
func (r Reference) DecodedFragment() string { return decodeEscapes(r.Fragment()) }

var unescapedFragmentBytes = newByteSet(queryChars)

// WithFragment returns r with the fragment text, which is a decoded value and may contain any
// bytes. An empty text removes the fragment. Every other byte of r is unchanged.
// [Reference.DecodedFragment] is the inverse; [Reference.Fragment] returns the encoded text.
//
// It encodes only "%" and the bytes that RFC 3986 disallows in a fragment, so a JSON Pointer
// stays readable: "/$defs/a b" becomes "#/$defs/a%20b".
//
// It returns a [*ParseError] for http, https, ws or wss with no authority, as in "https:/a", or if
// the result would be longer than 256 MiB.
func (r Reference) WithFragment(text string) (Reference, error) {
	if err := r.checkEditPreconditions(sumLengths(text)); err != nil {
		return Reference{}, err
	}
	r = r.WithoutFragment()
	if text == "" {
		return r.checkLength()
	}
	buf := append(newWorkBuffer(len(r.text)+len("#")+estimateEncodedLength(len(text))), r.text...)
	return r.parseEdited(string(appendEscaped(append(buf, '#'), text, &unescapedFragmentBytes)))
}
