package uriref

import (
	"strings"
	"unicode/utf8"
)

// This file implements the stages of normalization that operate on single characters:
// case (1), percent-encoding (2) and the transform (5).

// A Transform specifies how a normal form represents non-ASCII characters. No transform
// converts to or from Punycode; a [RegNameMapper] does that.
type Transform uint8

const (
	// TransformNone preserves each non-ASCII character as it was written, encoded or not.
	TransformNone Transform = iota

	// TransformURI percent-encodes every non-ASCII character as UTF-8 (RFC 3987 §3.1),
	// so that the result is ASCII: "/é" becomes "/%C3%A9".
	TransformURI

	// TransformIRI decodes the non-ASCII characters that an IRI allows in their component
	// (RFC 3987 §3.2): "/%C3%A9" becomes "/é". Reserved characters, bidi controls and
	// invalid UTF-8 stay encoded. It also decodes the registered name "%31.2.3.4" to an
	// IPv4 address, which is not [Reference.Equivalent] to that name.
	TransformIRI
)

// String returns "none", "URI" or "IRI".
func (t Transform) String() string { return formatEnum(t, "Transform", "none", "URI", "IRI") }

// An escapeNormalizer applies stages 1, 2 and 5 to the text of one component. The zero
// value converts "%2f%41" to "%2FA".
//
// It is limited to four fields, so that the compiler keeps it in registers.
type escapeNormalizer struct {
	component        Component
	transform        Transform
	foldsCase        bool // convert ASCII letters outside escapes to lower case
	preservesEscapes bool // omit stage 2
}

// appendNormalized appends the normal form of s to dst. s may contain any bytes, since it
// may be the result of a mapper. An invalid escape is copied.
func (n escapeNormalizer) appendNormalized(dst []byte, s string) []byte {
	for n.transform == TransformURI {
		asciiEnd := findNonASCII(s)
		if asciiEnd == len(s) {
			break
		}
		nonASCIIEnd := nonASCIIBytes.findSpanEnd(s, asciiEnd)
		dst = appendEncodedNonASCII(n.appendNormalizedEscapes(dst, s[:asciiEnd]), s[asciiEnd:nonASCIIEnd])
		s = s[nonASCIIEnd:]
	}
	return n.appendNormalizedEscapes(dst, s)
}

// appendNormalizedEscapes applies every rule except TransformURI. None of those makes the
// text longer, so it appends s and then edits the copy in place.
func (n escapeNormalizer) appendNormalizedEscapes(dst []byte, s string) []byte {
	if n.foldsCase {
		dst = appendLowerCase(dst, s)
	} else {
		dst = append(dst, s...)
	}

	// The result is buf[:outputEnd] followed by buf[inputStart:].
	buf, outputEnd, inputStart := dst[len(dst)-len(s):], 0, 0
	for i := 0; i < len(s); {
		if s[i] != '%' {
			distance := strings.IndexByte(s[i:], '%')
			if distance < 0 {
				break
			}
			i += distance
		}
		b, ok := decodeEscape(s[i:])
		if !ok {
			i++
			continue
		}

		decoded, encodedLength := rune(b), 0
		if unreservedBytes[b] && !n.preservesEscapes {
			encodedLength = escapeLength
			if n.foldsCase {
				decoded = rune(lowerCaseTable[b])
			}
		} else if n.transform == TransformIRI {
			decoded, encodedLength = decodeIRIRune(s[i:], n.component)
		}
		if encodedLength == 0 { // the escape stays encoded
			buf[i+1], buf[i+2] = upperCaseHexDigits[b>>4], upperCaseHexDigits[b&0xF]
			i += escapeLength
			continue
		}
		outputEnd = shiftBytesLeft(buf, outputEnd, inputStart, i)
		outputEnd += utf8.EncodeRune(buf[outputEnd:], decoded)
		i += encodedLength
		inputStart = i
	}
	return dst[:len(dst)-len(s)+shiftBytesLeft(buf, outputEnd, inputStart, len(s))]
}

// decodeIRIRune returns the non-ASCII character that the escapes at the start of s encode,
// and their length. The length is 0 unless component allows that character unescaped.
func decodeIRIRune(s string, component Component) (_ rune, encodedLength int) {
	var buf [utf8.UTFMax]byte
	byteCount := 0
	for ; byteCount < len(buf); byteCount++ {
		b, ok := decodeEscape(s[byteCount*escapeLength:])
		if !ok || byteCount > 0 && utf8.RuneStart(b) {
			break
		}
		buf[byteCount] = b
	}
	r, size := utf8.DecodeRune(buf[:byteCount])
	if !isIRIRune(r, component) {
		return 0, 0
	}
	return r, size * escapeLength
}

// normalizeEscapes returns s after stages 1 and 2, with the case of its letters preserved.
func normalizeEscapes(s string) string {
	return reuseOrCopyString(escapeNormalizer{}.appendNormalized(newWorkBuffer(len(s)), s), s)
}

// maxNormalizationGrowth is the number of bytes that normalization can add other than by
// percent-encoding: an embedded IPv4 address, and the "/" of an empty path.
const maxNormalizationGrowth = len("255.255.255.255/")

// computeEncodedSize returns an upper bound on the length of s under TransformURI.
func computeEncodedSize(s string) int {
	if len(s) <= (minStackBufferSize-maxNormalizationGrowth)/escapeLength { // no smaller buffer exists
		return minStackBufferSize
	}
	return maxNormalizationGrowth + len(s) + (escapeLength-1)*countNonASCII(s)
}

// encodeNonASCII returns r with the non-ASCII bytes of its path, query and fragment
// percent-encoded, and no other change.
func (r Reference) encodeNonASCII() Reference {
	buf := append(newWorkBuffer(computeEncodedSize(r.text)), r.text[:r.pathStart]...)
	buf = appendEncodedNonASCII(buf, r.Path())
	pathEnd := len(buf)
	buf = appendEncodedNonASCII(buf, r.text[r.pathEnd:r.queryEnd])
	queryEnd := len(buf)
	buf = appendEncodedNonASCII(buf, r.text[r.queryEnd:])
	return Reference{string(buf), offsets{r.pathStart, uint32(pathEnd), uint32(queryEnd)}, r.flags.convertLiteralsToEscapes()}
}
