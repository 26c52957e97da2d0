package uriref

import (
	"strings"
	"unicode"
)

// Repair converts text of any scheme to a form that [Parse] accepts, where that is
// unambiguous. To parse a link as a browser does, use [Reference.ResolveLink].
//
//   - It removes tabs and line breaks.
//   - It trims spaces and control characters from both ends, and byte order marks from
//     the start.
//   - It percent-encodes each byte that is invalid in the path, query or fragment, such as
//     a space, "|", "[", "\", a second "#", a "%" that does not start an escape, and
//     invalid UTF-8.
//
// It does not add a scheme. It encodes nothing in the scheme or the authority, since that
// could change which host is contacted; Parse still rejects an error there.
//
// Repair is idempotent. It returns valid text unchanged and without allocating, unless the
// text starts with a byte order mark. It also returns text over the length limit unchanged.
func Repair(s string) string {
	if len(s) > maxLength {
		return s
	}
	s = strings.TrimLeftFunc(s, isLeadingTrimRune)
	if _, err := parseReference(s, omitErrorDetail); err == nil {
		return s
	}

	// Split by the delimiters alone, so that an invalid scheme is preserved too.
	s = trimLink(s)
	beforeQuery, query, fragment := splitFromPath(s)
	schemeAndAuthority, path := splitBeforePath(beforeQuery, findFirstSegmentColon(beforeQuery)+1)
	scheme, _ := cutScheme(schemeAndAuthority)
	mode := scheme.getParseMode()

	buf := append(newWorkBuffer(estimateEncodedLength(len(s))), schemeAndAuthority...)
	buf = pathScanTable.appendEncoded(buf, path, mode)
	buf = queryScanTable.appendEncoded(buf, query, mode)
	return string(appendEncodedFragment(buf, fragment, mode))
}

// trimLink returns s without the characters that Repair removes.
func trimLink(s string) string {
	// Trim last, since removing a tab can join the bytes of a character that is trimmed.
	return strings.TrimRightFunc(strings.TrimLeftFunc(removeTabsAndNewlines(s), isLeadingTrimRune), isTrailingTrimRune)
}

// removeTabsAndNewlines returns s without tabs, line feeds and carriage returns.
func removeTabsAndNewlines(s string) string {
	for _, b := range []byte("\t\n\r") {
		if strings.IndexByte(s, b) >= 0 {
			s = strings.ReplaceAll(s, string(b), "")
		}
	}
	return s
}

const byteOrderMark = '\ufeff'

func isTrailingTrimRune(r rune) bool { return r == ' ' || unicode.IsControl(r) }
func isLeadingTrimRune(r rune) bool  { return r == byteOrderMark || isTrailingTrimRune(r) }
