package uriref

import (
	"log/slog"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file removes secrets from addresses, for logging.

// redactionMarker replaces each contiguous range that Redact removes.
const redactionMarker = "xxxxx"

// Redacted returns [Redact] of the text of r, with no parameter value preserved.
func (r Reference) Redacted() string { return Redact(r.text) }

// LogValue implements [slog.LogValuer] with [Reference.Redacted]. slog does not
// call it for a Reference inside a struct, slice or map, which is logged unredacted.
func (r Reference) LogValue() slog.Value { return slog.StringValue(r.Redacted()) }

// Redact makes one address safe to log. text need not be a valid reference.
//
//	Redact("https://ann:pw@example.com/a?page=2&key=k#top", "page")
//	// https://xxxxx@example.com/a?page=2&key=xxxxx#xxxxx
//
// It preserves the scheme, host, port, path and parameter names, and writes "xxxxx" for:
//
//   - the user name and password;
//   - a path segment that may be a token, because it has 16 consecutive letters and
//     digits, or has at least 12 bytes and alternates between letters, digits and case;
//   - the value of each parameter whose decoded name is not in show;
//   - the fragment;
//   - all remaining text, if the end of a secret is ambiguous, as in "db;password=a;b"
//     or "postgres://ann:p/w@db", or base64 with a "/" before an "@".
//
// Control characters are percent-encoded, so text cannot add a line to a log.
//
// Redact cannot detect a short or regular token, a token in the position of a host, a
// password that parses as a port and a path ("http://ann:42/pw@h"), or a password that
// no "@" follows.
//
// The result may not parse. If text needs no change, Redact returns it, and does not
// allocate unless it is longer than a few kilobytes.
func Redact(text string, show ...string) string {
	return escapeControlCharacters(reuseOrCopyString(appendRedacted(newWorkBuffer(len(text)), text, show), text))
}

// appendRedacted appends text to dst with its secrets replaced by redactionMarker.
func appendRedacted(dst []byte, text string, show []string) []byte {
	scheme, rest, hasAuthority := cutSchemePrefix(text)

	// Without an authority, any "@" may end a password, as in "ann:p/w@tcp(db)/app".
	var authority, credentials string
	if hasAuthority {
		authority = rest[:findAuthorityEnd(rest, 0)]
		credentials = getCredentials(authority)
	} else if findAuthorityEnd(text, 0) > 0 && !scheme.hasRule(atSignIsLiteral) {
		if isPossibleToken(cutBeforeByte(text, ':')) && strings.Contains(rest, "@") {
			rest = text // the scheme may be a token that is used as a user name
		}
		credentials = getCredentials(rest)
	}
	dst = append(dst, text[:len(text)-len(rest)]...)
	if hasAmbiguousCredentials(scheme, credentials, authority, rest[len(authority):]) || hasAuthority && startsWithBase64Credentials(scheme, rest) {
		return append(dst, redactionMarker...)
	}
	if credentials != "" {
		dst, rest = append(dst, redactionMarker+"@"...), rest[len(credentials):]
	}

	pathStart := max(len(authority)-len(credentials), 0)
	hostAndPath, query, fragment := splitFromPath(rest)
	if secretStart, found := findUnterminatedSecret(rest, pathStart, len(hostAndPath)); found {
		dst, endsWithMarker := appendRedactedPath(dst, rest[:secretStart], min(pathStart, secretStart))
		if endsWithMarker {
			return dst
		}
		return append(dst, redactionMarker...)
	}
	dst, _ = appendRedactedPath(dst, hostAndPath, pathStart)
	dst = appendRedactedQuery(dst, query, scheme, show)
	if len(fragment) > len("#") {
		fragment = "#" + redactionMarker
	}
	return append(dst, fragment...)
}

// cutSchemePrefix removes the prefix of text that is never redacted: any schemes and a
// "//", as in "jdbc:mysql://", or else one scheme, or nothing. It returns the last
// scheme of the prefix.
func cutSchemePrefix(text string) (_ schemeID, rest string, hasAuthority bool) {
	firstScheme, afterFirstScheme := cutScheme(text)
	lastScheme, rest := firstScheme, afterFirstScheme
	for !strings.HasPrefix(rest, "//") {
		if lastScheme, rest = cutScheme(rest); lastScheme == noScheme {
			return firstScheme, afterFirstScheme, false
		}
	}
	if lastScheme.hasRule(isSpecial) { // browsers ignore further slashes before the authority
		return lastScheme, rest[slashBytes.findSpanEnd(rest, 0):], true
	}
	return lastScheme, rest[len("//"):], true
}

// getCredentials returns the userinfo at the start of s, including its "@", or "".
func getCredentials(s string) string {
	_, afterUserinfo, _ := splitUserinfo(s)
	return s[:len(s)-len(afterUserinfo)]
}

// hasAmbiguousCredentials reports whether a secret may continue after credentials.
func hasAmbiguousCredentials(scheme schemeID, credentials, authority, afterAuthority string) bool {
	// The "@" may be inside a value or a fragment, as in ";password=a@b".
	if strings.ContainsAny(credentials, "=?#") {
		return true
	}
	// A "/", "?" or "#" in a password ends the authority before the password's own "@".
	if !strings.Contains(authority, ":") || !strings.Contains(afterAuthority, "@") {
		return false
	}
	_, hasInvalidPort := findInvalidPort(authority)
	return !scheme.hasRule(atSignAfterHostIsLiteral) || credentials != "" || hasInvalidPort
}

var base64Bytes = newByteSet(letters + digits + "+/=")

// startsWithBase64Credentials reports whether s, which follows a "//", may start with a token and an
// "@", in which a "/" of the token ends the authority.
func startsWithBase64Credentials(scheme schemeID, s string) bool {
	end := base64Bytes.findSpanEnd(s, 0)
	return strings.HasPrefix(s[end:], "@") && !scheme.hasRule(atSignIsLiteral) && strings.Contains(s[:end], "/") && isPossibleToken(s[:end])
}

// findInvalidPort returns the offset of the port in hostPort, if the port is empty or
// not a number. Such a port may be a truncated password.
func findInvalidPort(hostPort string) (offset int, found bool) {
	_, port, hasPort := splitHostPort(hostPort)
	return len(hostPort) - len(port), hasPort && !isDecimalNumber(port)
}

// findUnterminatedSecret returns the first offset before the query at which a secret
// with no known end may start: after an "=", at an invalid port, or after a ":" in the
// path that an "@" follows, as in a URL inside a path.
//
// s[:pathStart] is the host and port, and s[pathStart:pathEnd] is the path.
func findUnterminatedSecret(s string, pathStart, pathEnd int) (offset int, found bool) {
	offset = pathEnd
	if portStart, isInvalid := findInvalidPort(s[:pathStart]); isInvalid {
		offset, found = portStart, true
	} else if colonEnd := findDecodedByteEnd(s[:pathEnd], pathStart, ':'); colonEnd >= 0 && findDecodedByteEnd(s, colonEnd, '@') >= 0 {
		offset, found = colonEnd, true
	}
	if equalsEnd := findDecodedByteEnd(s[:offset], 0, '='); equalsEnd >= 0 {
		return equalsEnd, true
	}
	return offset, found
}

// findDecodedByteEnd returns the offset after the first b in s[start:], or -1. It finds
// b at any depth of percent-encoding: "=", "%3D" and "%253D" all match '='.
func findDecodedByteEnd(s string, start int, b byte) int {
	for i := start + len(cutBeforeByte(cutBeforeByte(s[start:], b), '%')); i < len(s); i++ {
		decoded := uint16(s[i])
		for ; decoded == '%' && i+2 < len(s) && hexDigitValues[s[i+1]]|hexDigitValues[s[i+2]] < invalidHexDigit; i += 2 {
			decoded = hexDigitValues[s[i+1]]<<4 | hexDigitValues[s[i+2]]
		}
		if decoded == uint16(b) {
			return i + 1
		}
	}
	return -1
}

// appendRedactedPath appends s to dst, with each segment of s[pathStart:] that may be a
// token replaced. endsWithMarker reports whether the last segment was replaced.
func appendRedactedPath(dst []byte, s string, pathStart int) (_ []byte, endsWithMarker bool) {
	copiedEnd := 0
	for start := pathStart; len(s)-start >= minTokenLength; {
		segment := cutBeforeByte(s[start:], '/')
		if isPossibleToken(segment) {
			dst = append(append(dst, s[copiedEnd:start]...), redactionMarker...)
			copiedEnd = start + len(segment)
			endsWithMarker = copiedEnd == len(s)
		}
		start += len(segment) + len("/")
	}
	return append(dst, s[copiedEnd:]...), endsWithMarker
}

// The thresholds above which a path segment may be a token.
const (
	minTokenLength          = 12
	minTokenTransitionCount = 3
	minTokenRunLength       = 16
)

// A characterClass classifies a byte for isPossibleToken.
type characterClass uint8

const (
	classOther characterClass = iota
	classDigit
	classLowerCase
	classUpperCase
	classCount
)

var characterClasses = func() (classes [256]characterClass) {
	for class, members := range [...]string{classDigit: digits, classLowerCase: lowerCase, classUpperCase: upperCase} {
		for _, b := range []byte(members) {
			classes[b] = characterClass(class)
		}
	}
	return classes
}()

// transitionCounts is 1 for each pair of adjacent classes that is a transition: a letter
// and a digit in either order, or a lower-case letter and then an upper-case one.
var transitionCounts = [classCount][classCount]int{
	classDigit:     {classLowerCase: 1, classUpperCase: 1},
	classLowerCase: {classDigit: 1, classUpperCase: 1},
	classUpperCase: {classDigit: 1},
}

// isPossibleToken reports whether segment has minTokenRunLength consecutive ASCII letters
// and digits, or has minTokenLength bytes and minTokenTransitionCount transitions. An escape
// is neither a letter nor a digit.
func isPossibleToken(segment string) bool {
	if len(segment) < minTokenLength {
		return false
	}
	previousClass, runLength, transitionCount := classOther, 0, 0
	for i := 0; i < len(segment); i++ {
		class := characterClasses[segment[i]]
		transitionCount += transitionCounts[previousClass][class]
		previousClass = class
		runLength++
		if class == classOther {
			runLength = 0
			if _, isEscape := decodeEscape(segment[i:]); isEscape {
				i += escapeLength - 1
			}
		}
		if runLength == minTokenRunLength || transitionCount == minTokenTransitionCount {
			return true
		}
	}
	return false
}

// safeParamNameBytes contains the bytes of a decoded parameter name that is preserved.
var safeParamNameBytes = newByteSet(unreserved + "$[]")

// appendRedactedQuery appends query, which includes its "?", with each value replaced.
// It replaces a whole parameter if that may itself be a secret: a bare token, base64
// that ends with "=", or another URL.
func appendRedactedQuery(dst []byte, query string, scheme schemeID, show []string) []byte {
	for query != "" {
		param := cutBeforeByte(query[1:], '&')
		dst, query = append(dst, query[0]), query[1+len(param):]
		encodedName, value, _ := strings.Cut(param, "=")
		switch name := decodeEscapesAndPlus(encodedName, scheme.getPlusReplacement()); {
		case param == "" || slices.Contains(show, name):
			dst = append(dst, param...)
		case strings.TrimLeft(value, "=") != "" && safeParamNameBytes.containsAll(name):
			dst = append(append(dst, encodedName...), "="+redactionMarker...)
		default:
			dst = append(dst, redactionMarker...)
		}
	}
	return dst
}

// nonControlBytes contains the bytes that cannot start a control character in UTF-8.
var nonControlBytes = newComplementByteSet(makeByteRange(0, 0x1F) + "\x7F\xC2")

// escapeControlCharacters percent-encodes each character of s in Unicode category Cc.
func escapeControlCharacters(s string) string {
	var buf []byte
	copiedEnd := 0
	for i := nonControlBytes.findSpanEnd(s, 0); i < len(s); i = nonControlBytes.findSpanEnd(s, i+1) {
		if r, size := utf8.DecodeRuneInString(s[i:]); unicode.IsControl(r) {
			buf = appendEscaped(append(buf, s[copiedEnd:i]...), s[i:i+size], &unreservedBytes)
			copiedEnd = i + size
		}
	}
	if copiedEnd == 0 {
		return s
	}
	return concatToString(buf, s[copiedEnd:])
}
