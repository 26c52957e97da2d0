package uriref

import "unicode/utf8"

// This file defines the non-ASCII characters that RFC 3987 allows in an IRI.

// isIRIRune reports whether r is a non-ASCII character that is allowed in component.
func isIRIRune(r rune, component Component) bool {
	return isUCSChar(r) && !isBidiControl(r) || component == ComponentQuery && isPrivateUse(r)
}

// isUCSChar reports whether r matches the ucschar rule of RFC 3987 §2.2.
func isUCSChar(r rune) bool {
	if r <= 0xFFFF {
		return 0xA0 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFDCF || 0xFDF0 <= r && r <= 0xFFEF
	}
	return r&0xFFFF <= 0xFFFD && (r < 0xE0000 || 0xE1000 <= r && r < 0xF0000)
}

// isPrivateUse reports whether r matches the iprivate rule of RFC 3987 §2.2.
func isPrivateUse(r rune) bool {
	return 0xE000 <= r && r <= 0xF8FF || r >= 0xF0000 && r&0xFFFF <= 0xFFFD
}

// isBidiControl reports whether r has Unicode's Bidi_Control property (RFC 3987 §4.1).
// The list is fixed, so that a Go upgrade cannot make a stored reference invalid.
func isBidiControl(r rune) bool {
	return r == 0x061C || r == 0x200E || r == 0x200F || 0x202A <= r && r <= 0x202E || 0x2066 <= r && r <= 0x2069
}

// findInvalidNonASCII returns the offset of the first non-ASCII character of s that mode
// does not allow in component, or len(s). It does not check the ASCII bytes of s.
func findInvalidNonASCII(s string, component Component, mode parseMode) int {
	switch {
	case mode.hasAny(asciiOnly):
		return findNonASCII(s)
	case iriFastPathTable.acceptsAll(s, needsSlowPath):
		return len(s)
	}
	return findInvalidIRIRune(s, component)
}

// findInvalidIRIRune returns the offset of the first non-ASCII character of s that is not
// allowed in component, or len(s). Invalid UTF-8 decodes to U+FFFD, which is never allowed.
func findInvalidIRIRune(s string, component Component) int {
	for i, r := range s {
		if r >= utf8.RuneSelf && !isIRIRune(r, component) {
			return i
		}
	}
	return len(s)
}

// iriFastPathTable is the fast path of findInvalidIRIRune, and makes parsing an IRI 1.5 to 2.5
// times as fast. It accepts well-formed UTF-8 sequences of two and three bytes, except for
// ranges that contain a character that some component disallows.
var iriFastPathTable = func() scanTable {
	ascii, continuation, threeByteLead := makeByteRange(0, 0x7F), makeByteRange(0x80, 0xBF), makeByteRange(0xE0, 0xEF)
	slowPathPatterns := []pattern{
		// A sequence has too few or too many continuation bytes.
		{anyByte, newComplementByteSet(ascii + continuation), newComplementByteSet(continuation)},
		{newByteSet(threeByteLead), anyByte, newComplementByteSet(continuation)},
		{newComplementByteSet(threeByteLead), newByteSet(continuation), newByteSet(continuation)},
		{anyByte, newByteSet(ascii), newByteSet(continuation)},

		// Overlong two-byte sequences, private use, and all four-byte sequences.
		{anyByte, anyByte, newByteSet("\xC0\xC1\xEE" + makeByteRange(0xF0, 0xFF))},
		// U+0080 to U+009F, U+0600 to U+061F, and overlong three-byte sequences.
		{anyByte, newByteSet("\xC2\xD8\xE0"), newByteSet(makeByteRange(0x80, 0x9F))},
		// The bidi controls from U+2000 to U+207F.
		{newByteSet("\xE2"), newByteSet("\x80\x81"), newByteSet("\x8E\x8F" + makeByteRange(0xA6, 0xAE))},
		// Surrogates.
		{anyByte, newByteSet("\xED"), newByteSet(makeByteRange(0xA0, 0xBF))},
		// U+F000 to U+FFFF, except for the full-width and half-width forms.
		{anyByte, newByteSet("\xEF"), newComplementByteSet("\xBC\xBD\xBE")},
	}
	var flagPatterns []flagPattern
	for _, p := range slowPathPatterns {
		flagPatterns = append(flagPatterns, flagPattern{needsSlowPath, p})
	}
	return newScanTable(ComponentQuery, queryChars+"%", flagPatterns...)
}()
