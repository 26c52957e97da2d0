package uriref

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file encodes and decodes escapes. An escape is a percent-encoded octet, such as
// "%2F" (RFC 3986 §2.1). A "%" that does not start one is an invalid escape.

const (
	escapeLength       = len("%00")
	upperCaseHexDigits = "0123456789ABCDEF"
	invalidHexDigit    = 0x100

	errInvalidEscape constantError = `"%" is not followed by two hex digits; write a percent sign as %25`
)

// hexDigitValues maps each hex digit to its value, and other bytes to invalidHexDigit.
var hexDigitValues = func() (values [256]uint16) {
	for b := range values {
		values[b] = invalidHexDigit
	}
	for value := range uint16(16) {
		digit := upperCaseHexDigits[value]
		values[digit], values[lowerCaseTable[digit]] = value, value
	}
	return values
}()

// decodeEscape returns the byte that the escape at the start of s encodes. ok is false
// if s does not start with an escape.
func decodeEscape(s string) (b byte, ok bool) {
	if len(s) < escapeLength || s[0] != '%' {
		return 0, false
	}
	value := hexDigitValues[s[1]]<<4 | hexDigitValues[s[2]]
	return byte(value), value < invalidHexDigit
}

// decodeByte returns the first decoded byte of s, and the length of its encoding. s must
// not be empty.
func decodeByte(s string) (b byte, size int) {
	if b, ok := decodeEscape(s); ok {
		return b, escapeLength
	}
	return s[0], 1
}

// decodeEscapes returns s with its escapes decoded. It preserves an invalid escape.
func decodeEscapes(s string) string { return decodeEscapesAndPlus(s, '+') }

// decodeEscapesAndPlus is decodeEscapes, but also replaces each "+" with plusReplacement.
func decodeEscapesAndPlus(s string, plusReplacement byte) string {
	unchanged := cutBeforeByte(s, '%')
	if plusReplacement != '+' {
		unchanged = cutBeforeByte(unchanged, '+')
	}
	if len(unchanged) == len(s) {
		return s
	}
	buf := newWorkBuffer(len(s))[:len(s)]
	length := copy(buf, unchanged)
	for i := length; i < len(s); length++ {
		b, size := s[i], 1
		if b == '%' {
			b, size = decodeByte(s[i:])
		} else if b == '+' {
			b = plusReplacement
		}
		buf[length], i = b, i+size
	}
	return string(buf[:length])
}

// decodeValidEscapes is decodeEscapes, but returns an error for an invalid escape.
func decodeValidEscapes(s string) (string, error) {
	decoded := decodeEscapes(s)
	if !decodesTo(s, decoded) {
		return "", errInvalidEscape
	}
	return decoded, nil
}

// decodesTo reports whether encoded has no invalid escape, and decodes to decoded.
func decodesTo(encoded, decoded string) bool {
	for {
		i := strings.IndexByte(encoded, '%')
		if i < 0 {
			return encoded == decoded
		}
		b, ok := decodeEscape(encoded[i:])
		if !ok || i >= len(decoded) || decoded[i] != b || decoded[:i] != encoded[:i] {
			return false
		}
		encoded, decoded = encoded[i+escapeLength:], decoded[i+1:]
	}
}

// containsEscapedByte reports whether s contains an escape of b, in either letter case.
func containsEscapedByte(s string, b byte) bool {
	for i := len(cutBeforeByte(s, '%')); i < len(s); i++ {
		if decoded, ok := decodeEscape(s[i:]); ok && decoded == b {
			return true
		}
	}
	return false
}

// appendEscape appends the escape of b to dst.
func appendEscape(dst []byte, b byte) []byte {
	return append(dst, '%', upperCaseHexDigits[b>>4], upperCaseHexDigits[b&0xF])
}

// appendPrefixAndEscape appends s[:i] to dst and, if i < len(s), the escape of s[i]. rest
// is the remainder of s. If dst must grow for the escape, it grows once for all of s.
func appendPrefixAndEscape(dst []byte, s string, i int) (_ []byte, rest string) {
	if dst = append(dst, s[:i]...); i == len(s) {
		return dst, ""
	}
	if cap(dst)-len(dst) < escapeLength {
		dst = slices.Grow(dst, escapeLength*len(s))
	}
	return appendEscape(dst, s[i]), s[i+1:]
}

// appendEscaped appends the decoded value to dst, and percent-encodes each byte that is
// not in unescapedBytes.
func appendEscaped(dst []byte, value string, unescapedBytes *byteSet) []byte {
	for value != "" {
		dst, value = appendPrefixAndEscape(dst, value, unescapedBytes.findSpanEnd(value, 0))
	}
	return dst
}

// nonASCIIEncodings maps a byte to its encoding in the low three bytes, which is the byte itself
// if it is ASCII and otherwise its escape, and the length of that in the high byte.
var nonASCIIEncodings = func() (encodings [256]uint32) {
	for b := range uint32(len(encodings)) {
		if encodings[b] = b | 1<<24; b >= utf8.RuneSelf {
			encodings[b] = binary.LittleEndian.Uint32(append(appendEscape(nil, byte(b)), byte(escapeLength)))
		}
	}
	return encodings
}()

// appendEncodedNonASCII appends s to dst with its non-ASCII bytes percent-encoded. It may
// overwrite the spare capacity of dst.
func appendEncodedNonASCII(dst []byte, s string) []byte {
	const maxChunkLength = 128 // so that a long ASCII run is copied instead
	for {
		asciiEnd := findNonASCII(s)
		if dst = append(dst, s[:asciiEnd]...); asciiEnd == len(s) {
			return dst
		}
		// Encode a chunk that is certain to fit, with no branch on the value of a byte.
		dst = slices.Grow(dst, 4)
		buf, length := dst[:cap(dst)], len(dst)
		chunk := s[asciiEnd:][:min(len(s)-asciiEnd, maxChunkLength, (len(buf)-length-1)/escapeLength)]
		for _, b := range []byte(chunk) {
			encoding := nonASCIIEncodings[b]
			binary.LittleEndian.PutUint32(buf[length:length+4], encoding)
			length += int(encoding >> 24)
		}
		dst, s = buf[:length], s[asciiEnd+len(chunk):]
	}
}
