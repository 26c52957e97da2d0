package uriref

import (
	"cmp"
	"encoding/binary"
	"net/netip"
	"strconv"
	"strings"
)

// This file implements the URL parser and serializer of the WHATWG URL Standard, for the
// special schemes other than file. It converts text to text, and accepts input that
// RFC 3986 rejects: for example, it treats "\" as "/", and percent-encodes a space.

// percentEncodeSets specifies which bytes of a path and of a query are not encoded.
type percentEncodeSets struct{ path, query scanTable }

// specialQueryChars excludes "'", which browsers encode although RFC 3986 allows it.
var specialQueryChars = strings.ReplaceAll(queryChars, "'", "")

// rawPathPattern matches "%", and the bytes that browsers send unescaped in a path but net/url
// escapes by default. A path with none of them is the Path of a url.URL, and needs no RawPath.
var rawPathPattern = flagPattern{needsRawPath, pattern{anyByte, anyByte, newByteSet("%!'()*[]")}}

var (
	// rfc3986EncodeSets encodes what browsers encode, and what RFC 3986 disallows.
	rfc3986EncodeSets = &percentEncodeSets{pathScanTable, newComponentScanTable(ComponentQuery, specialQueryChars)}

	// requestTargetEncodeSets encodes what browsers encode. In a path, it also encodes "|"
	// and an invalid escape, which a url.URL cannot represent.
	requestTargetEncodeSets = &percentEncodeSets{
		newComponentScanTable(ComponentPath, pchars+"/[]", dotSegmentPattern, rawPathPattern),
		newComponentScanTable(ComponentQuery, specialQueryChars+"[]{}|^`\\").allowInvalidEscapes(),
	}
)

// resolveSpecialLink returns the serialized target of href. It returns "" and no error if
// the scheme of href, or else baseScheme, is not special. It calls formatBase for the text
// of the base URL only if the target inherits more than the scheme.
func resolveSpecialLink(href string, baseScheme schemeID, formatBase func() (string, error), sets *percentEncodeSets) (string, error) {
	var link, base whatwgURL // base stays empty if link has an authority
	link.trimAndSplit(href, baseScheme)
	if !link.scheme.hasRule(isSpecial) {
		return "", nil
	}
	authoritySource := &link
	if !link.hasAuthority() {
		baseText, err := formatBase()
		if err != nil {
			return "", wrapAsArgumentError("base", err)
		}
		base.splitText(baseText, noScheme)
		authoritySource = &base
	}

	buf := newWorkBuffer(estimateEncodedLength(len(base.text)+len(link.text)) + len("://") + maxNormalizationGrowth)
	buf, err := authoritySource.appendSchemeAndAuthority(buf)
	switch {
	case err != nil && base.hasAuthority():
		return "", wrapAsArgumentError("base", err)
	case err != nil:
		return "", remapErrorOffset(err, func(e ParseError) int { return findUntrimmedOffset(href, link.text, e.Offset) })
	}

	pathStart := len(buf)
	buf = removeDotSegments(appendSpecialPath(buf, cmp.Or(base.path, "/"), &sets.path), pathStart)
	buf = buf[:pathStart+len(getInheritedPath(buf[pathStart:], link.path))]
	buf = removeDotSegments(appendSpecialPath(buf, link.path, &sets.path), pathStart)
	if link.path == "" {
		link.query = cmp.Or(link.query, base.query)
	}
	buf = appendEncodedFragment(sets.query.appendEncoded(buf, link.query, asciiOnly), link.fragment, asciiOnly)
	if len(buf) > maxLength {
		return "", newTooLongError()
	}
	return reuseOrCopyString(buf, link.text), nil
}

// findUntrimmedOffset returns the offset in original that corresponds to offset in trimmed.
// trimmed must be original with some bytes removed.
func findUntrimmedOffset(original, trimmed string, offset int) int {
	originalOffset := 0
	for _, b := range []byte(trimmed[:offset]) {
		originalOffset += strings.IndexByte(original[originalOffset:], b) + 1
	}
	if offset < len(trimmed) {
		originalOffset += strings.IndexByte(original[originalOffset:], trimmed[offset])
	}
	return originalOffset
}

// A whatwgURL is the text of a URL, split as the WHATWG parser splits it but not yet encoded.
type whatwgURL struct {
	text   string
	scheme schemeID // its own, or else that of the base URL

	// The authority, if there is one, is text[authorityStart:pathStart].
	authorityStart, pathStart int
	path, query, fragment     string // query and fragment include their delimiters
}

var (
	nonSlashBytes         = newComplementByteSet(`/\`)
	specialAuthorityBytes = newComplementByteSet(`/\?#`)
)

// trimAndSplit initializes u from href, without its leading and trailing C0 controls and
// spaces, and without its tabs and line breaks.
func (u *whatwgURL) trimAndSplit(href string, baseScheme schemeID) {
	u.splitText(removeTabsAndNewlines(trimC0ControlsAndSpaces(href)), baseScheme)
	if u.scheme == baseScheme && !baseScheme.hasRule(isSpecial) {
		u.splitText(trimLink(href), baseScheme) // Repair trims more, which may expose a scheme
	}
}

// trimC0ControlsAndSpaces returns s without its leading and trailing bytes up to U+0020.
func trimC0ControlsAndSpaces(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// splitText initializes u from text. An authority follows two or more slashes. It also
// follows any scheme other than baseScheme, with or without slashes.
func (u *whatwgURL) splitText(text string, baseScheme schemeID) {
	scheme, rest := cutScheme(text)
	*u = whatwgURL{text: text, scheme: cmp.Or(scheme, baseScheme)}
	if slashCount := slashBytes.findSpanEnd(rest, 0); slashCount >= len("//") || u.scheme != baseScheme {
		u.authorityStart = len(text) - len(rest) + slashCount
		u.pathStart = specialAuthorityBytes.findSpanEnd(text, u.authorityStart)
		rest = text[u.pathStart:]
	}
	u.path, u.query, u.fragment = splitFromPath(rest)
}

func (u *whatwgURL) hasAuthority() bool { return u.pathStart > 0 }

// appendSpecialPath appends path to dst, encoded by table. It writes each separator as "/",
// and decodes each dot segment.
func appendSpecialPath(dst []byte, path string, table *scanTable) []byte {
	if !strings.Contains(path, `\`) && !containsEscapedByte(path, '.') {
		return table.appendEncoded(dst, path, asciiOnly)
	}
	for {
		segment := path[:nonSlashBytes.findSpanEnd(path, 0)]
		dst = table.appendEncoded(dst, cmp.Or(decodeDotSegment(segment), segment), asciiOnly)
		if len(segment) == len(path) {
			return dst
		}
		dst, path = append(dst, '/'), path[len(segment)+1:]
	}
}

const (
	errMissingHost          constantError = "the host is missing"
	errInvalidPortNumber    constantError = "not a number from 0 to 65535"
	errInvalidIPv4Number    constantError = "a host that ends with a number must be an IPv4 address"
	errTextFollowsIPLiteral constantError = `only ":" and a port may follow "]"`
)

var (
	// credentialScanTable excludes ";" and "=", which browsers encode in a user name or a
	// password although RFC 3986 allows them.
	credentialScanTable = newScanTable(ComponentUserinfo, unreserved+"!$&'()*+,%")

	// whatwgProfile is UTS #46 with the flags that the WHATWG host parser passes.
	whatwgProfile = HostProfile{SkipHyphenCheck: true, SkipSTD3Rules: true, SkipDNSLength: true}
)

// appendSchemeAndAuthority appends the serialization of u up to its path to dst. The Offset of an
// error is in u.text.
func (u *whatwgURL) appendSchemeAndAuthority(dst []byte) (_ []byte, err error) {
	dst = append(append(dst, u.scheme.getName()...), "://"...)
	userinfo, hostPort, _ := splitUserinfo(u.text[u.authorityStart:u.pathStart])
	if userinfo != "" && userinfo != ":" {
		name, password, _ := strings.Cut(userinfo, ":")
		dst = credentialScanTable.appendEncoded(dst, name, asciiOnly)
		if password != "" {
			dst = credentialScanTable.appendEncoded(append(dst, ':'), password, asciiOnly)
		}
		dst = append(dst, '@')
	}

	hostStart := u.pathStart - len(hostPort)
	host, port, _ := splitHostPort(hostPort)
	if strings.HasPrefix(host, "[") {
		switch end, err := scanIPLiteral(hostPort); {
		case err != nil:
			return nil, &ParseError{hostStart + end, ComponentHost, err}
		case isIPvFuture(host):
			return nil, &ParseError{hostStart + len("["), ComponentHost, errInvalidIPv6}
		case end < len(host):
			return nil, &ParseError{hostStart + end, ComponentHost, errTextFollowsIPLiteral}
		}
		dst = appendIPLiteral(dst, host)
	} else if dst, err = appendSpecialHost(dst, host); err != nil {
		return nil, &ParseError{hostStart, ComponentHost, err}
	}

	switch number, ok := parsePort(port); {
	case port != "" && !(ok && isDecimalNumber(port)):
		return nil, &ParseError{u.pathStart - len(port), ComponentPort, errInvalidPortNumber}
	case !u.scheme.isDefaultOrEmptyPort(port):
		dst = strconv.AppendUint(append(dst, ':'), uint64(number), 10)
	}
	return dst, nil
}

// appendSpecialHost appends host, which is not an IP literal, to dst as a lower-case ASCII
// name or an IPv4 address in dotted decimal notation.
func appendSpecialHost(dst []byte, host string) (_ []byte, err error) {
	if !regNameBytes.containsAll(host) {
		if host, err = convertDomainToASCII(host); err != nil {
			return nil, err
		}
	}
	switch {
	case host == "":
		return nil, errMissingHost
	case endsInNumber(host):
		return appendIPv4Numbers(dst, host)
	}
	return appendLowerCase(dst, host), nil
}

// convertDomainToASCII percent-decodes host, and converts it to A-labels.
func convertDomainToASCII(host string) (_ string, err error) {
	if host, err = decodeValidEscapes(host); err != nil {
		return "", err
	}
	// Browsers apply no rule of UTS #46 to an ASCII name, even if it contains "xn--".
	if !isASCII(host) {
		if host, err = NormalizeHost(host, whatwgProfile); err != nil {
			return "", nestedHostError{err.(*HostError)}
		}
	}
	if end := regNameBytes.findSpanEnd(host, 0); end < len(host) {
		return "", disallowedRuneError(host[end])
	}
	return host, nil
}

// A nestedHostError wraps a HostError as the cause of a ParseError. It omits the prefix of
// the message, which the ParseError would duplicate.
type nestedHostError struct{ cause *HostError }

func (e nestedHostError) Error() string { return e.cause.Err.Error() }
func (e nestedHostError) Unwrap() error { return e.cause }

// endsInNumber reports whether the WHATWG parser treats host as an IPv4 address: its last
// label, before any root dot, is decimal digits, or "0x" and hex digits.
func endsInNumber(host string) bool {
	host = strings.TrimSuffix(host, ".")
	label := host[strings.LastIndexByte(host, '.')+1:]
	return isDecimalNumber(label) || hasHexPrefix(label) && hexDigitBytes.containsAll(label[len("0x"):])
}

func hasHexPrefix(s string) bool { return strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0X") }

// appendIPv4Numbers parses host as one to four numbers separated by dots, and appends the
// IPv4 address to dst. The last number fills the remaining bytes, and each other is one
// byte. A number is hexadecimal after "0x", octal after "0", and otherwise decimal.
func appendIPv4Numbers(dst []byte, host string) ([]byte, error) {
	var address uint32
	numbers := strings.SplitN(strings.TrimSuffix(host, "."), ".", 4)
	for i, number := range numbers {
		base, bitCount := 10, 8
		if hasHexPrefix(number) {
			base, number = 16, cmp.Or(number[len("0x"):], "0")
		} else if strings.HasPrefix(number, "0") {
			base = 8
		}
		if i == len(numbers)-1 {
			bitCount = 32 - 8*i
		}
		value, err := strconv.ParseUint(number, base, bitCount)
		if err != nil {
			return nil, errInvalidIPv4Number
		}
		address = address<<bitCount | uint32(value)
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, address))).AppendTo(dst), nil
}
