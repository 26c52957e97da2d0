//go:build go1.28 && goexperiment.simdstable && amd64

package uriref

import (
	"math/bits"
	"simd/archsimd"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// This file is the fast path of the parser on processors with AVX2, and is about twice as fast on
// web URLs. It classifies 32 bytes at a time, in one pass over the whole text, and leaves
// every input that it declines to the scalar parser. It reports no errors.

type vector = archsimd.Uint8x32

const (
	blockSize = 32

	// An escape is checked at its last digit, so a block also reads the two bytes before it.
	lookbehind = escapeLength - 1
)

// A nibbleTable is a set of ASCII bytes for vector lookups. Bit h of entry l is set if the byte
// with the high nibble h and the low nibble l is a member. Each 16-byte half has a copy.
type nibbleTable [blockSize]byte

// newNibbleTable returns the set of the ASCII bytes in members.
func newNibbleTable(members string) (table nibbleTable) {
	for _, b := range []byte(members) {
		table[b%16] |= 1 << (b / 16)
		table[b%16+16] = table[b%16]
	}
	return table
}

// newEscapeTable returns the set of the ASCII bytes whose escape is canonical and ends with one of lastDigits.
func newEscapeTable(lastDigits string) nibbleTable {
	return newNibbleTable(strings.Map(func(r rune) rune {
		if unreservedBytes[r] || !strings.Contains(lastDigits, upperCaseHexDigits[r%16:][:1]) {
			return -1
		}
		return r
	}, makeByteRange(0, 0x7F)))
}

var (
	regNameNibbles       = newNibbleTable(toLowerASCII(unreserved) + subDelims)
	pathNibbles          = newNibbleTable(pchars + "/%")
	queryNibbles         = newNibbleTable(queryChars + "%")
	nonASCIIDigitNibbles = newNibbleTable(upperCaseHexDigits[utf8.RuneSelf/16:]) // as the first digit of an escape
	digitEscapeNibbles   = newEscapeTable(digits)
	letterEscapeNibbles  = newEscapeTable(upperCase)
	highNibbleBits       = newNibbleTable("\x00\x11\x22\x33\x44\x55\x66\x77") // entry h is 1 << h, or 0 above 7

	repeatedBytes = func() (blocks [utf8.RuneSelf][blockSize]byte) {
		for i := range len(blocks) * blockSize {
			blocks[i/blockSize][i%blockSize] = byte(i / blockSize)
		}
		return blocks
	}()
)

// repeatByte returns 32 copies of b. The compiler would repeat a broadcast in each iteration of a loop.
func repeatByte(b byte) vector { return archsimd.LoadUint8x32Array(&repeatedBytes[b]) }

// lookupNibbles returns the entries of t for the low nibbles of block, and 0 for a byte above 127.
func (t *nibbleTable) lookupNibbles(block vector) vector {
	return archsimd.LoadUint8x32(t[:]).LookupModOrZeroGrouped(block.BitsToInt8())
}

// lookupRange returns entry i of t for each byte of block that is first+i, and 0 for one outside that range.
func (t *nibbleTable) lookupRange(block vector, first byte) vector {
	return t.lookupNibbles(block.Sub(repeatByte(first)).AddSaturated(repeatByte(utf8.RuneSelf - 16)))
}

// findNonMembers returns the positions of the bytes of block that are not in t.
func (t *nibbleTable) findNonMembers(block vector) archsimd.Mask8x32 {
	highNibbles := block.ReshapeToUint16s().ShiftAllRight(4).ReshapeToUint8s().And(repeatByte(0xF))
	return t.lookupNibbles(block).And(highNibbleBits.lookupNibbles(highNibbles)).Equal(vector{})
}

// selectMinimum returns min(a, b) without a branch. The compiler emits a branch for min if a load
// depends on the result, and its mispredictions would make parseVector about a third slower.
func selectMinimum(a, b int) int { return b + (a-b)&((a-b)>>63) }

// parseVector parses s if it is a valid reference that starts with an absolute path, or with http or
// https, an ASCII host and such a path. It accepts no dot segment, and only canonical escapes before
// the fragment. False negatives are allowed.
func parseVector(s string, mode parseMode) (_ Reference, ok bool) {
	lastStart := len(s) - blockSize
	hostStart, flags := len("https://"), httpsScheme.toFlags()|authorityPresent
	switch {
	case lastStart < lookbehind || !archsimd.X86.AVX2():
		return Reference{}, false
	case strings.HasPrefix(s, "http://"):
		hostStart, flags = len("http://"), httpScheme.toFlags()|authorityPresent
	case s[0] == '/' && unreservedBytes[s[1]] && !mode.hasAny(requireScheme): // the pass starts after those bytes
		hostStart, flags = 0, 0
	case !strings.HasPrefix(s, "https://"):
		return Reference{}, false
	}
	text := unsafe.Slice(unsafe.StringData(s), len(s)) // read-only; a conversion would copy s

	// Every byte of such a scheme and authority is also valid in a path, so the pass includes them.
	pathEnd, queryEnd, validNibbles := len(s), len(s), &pathNibbles
	nonASCIIStart, nonASCIIEnd, nonASCIIFlags := len(s), 0, parseFlags(0)
	for start := lookbehind; ; start = selectMinimum(start+blockSize, lastStart) { // the last block overlaps
		window := text[start-lookbehind : start+blockSize : start+blockSize]
		block, previous := archsimd.LoadUint8x32(window[lookbehind:]), archsimd.LoadUint8x32(window[lookbehind-1:])
		escapeMask := archsimd.LoadUint8x32(window).Equal(repeatByte('%'))
		candidateStopMask := validNibbles.findNonMembers(block).Or(previous.Equal(repeatByte('.')).And(block.Equal(repeatByte('/'))))
		if candidateStopMask.Or(escapeMask).Any() {
			// For each last digit, the first digits with which it forms the canonical escape of an ASCII byte.
			firstDigits := digitEscapeNibbles.lookupRange(block, '0').Or(letterEscapeNibbles.lookupRange(block, 'A'-10))
			escapeMask = escapeMask.And(firstDigits.And(highNibbleBits.lookupRange(previous, '0')).Equal(vector{}))
			if candidateStopMask.Or(escapeMask).Any() {
				escapes, literals := escapeMask.ToBits(), archsimd.Int8x32{}.Greater(block.BitsToInt8()).ToBits()
				questionMarks := block.Equal(repeatByte('?')).ToBits()
				if questionMarks != 0 {
					pathEnd, validNibbles = selectMinimum(pathEnd, start+bits.TrailingZeros32(questionMarks)), &queryNibbles
				}
				if stops := candidateStopMask.ToBits() &^ literals &^ questionMarks; stops != 0 { // only "#" is accepted later
					queryEnd, lastStart = start+bits.TrailingZeros32(stops), start
					literals, escapes = literals&(stops^(stops-1)), escapes&(stops^(stops-1))
				}
				if escapes&nonASCIIDigitNibbles.findNonMembers(previous).Or(firstDigits.Equal(vector{})).ToBits() != 0 {
					return Reference{}, false
				}
				if escapes != 0 {
					nonASCIIFlags |= nonASCIIEscape
				}
				if literals != 0 {
					nonASCIIFlags |= nonASCIILiteral
				}
				if nonASCII := literals | escapes; nonASCII != 0 {
					nonASCIIStart, nonASCIIEnd = min(nonASCIIStart, start+bits.TrailingZeros32(nonASCII)), start+bits.Len32(nonASCII)
				}
			}
		}
		if start == lastStart {
			break
		}
	}

	// The host is last, so that the pass need not wait for it.
	pathStart := hostStart
	if hostStart > 0 {
		start := selectMinimum(hostStart, len(s)-blockSize)
		pathStart += bits.TrailingZeros32(regNameNibbles.findNonMembers(archsimd.LoadUint8x32(text[start:])).ToBits() >> (hostStart - start))
		if pathStart == hostStart || pathStart >= len(s) || s[pathStart] != '/' { // a port, or a long or upper-case name
			end, hostFlags := scanHostPort(s, hostStart, flags.getScheme(), mode)
			if pathStart, flags = end, flags|hostFlags; flags.hasAny(emptyHost|hostFlagMask) || !isAbsolutePath(s[end:]) {
				return Reference{}, false
			}
		}
	}

	// The pass finds no dot segment at the end of the path, and no escape that the end truncates.
	if pathEnd = selectMinimum(pathEnd, queryEnd); s[pathEnd-1] == '.' || s[queryEnd-1] == '%' || s[queryEnd-2] == '%' {
		return Reference{}, false
	}
	if nonASCIIFlags != 0 { // all of that text must be in one component
		component := ComponentPath
		if nonASCIIStart > pathEnd {
			component = ComponentQuery
		} else if nonASCIIEnd > pathEnd {
			return Reference{}, false
		}
		flags |= nonASCIIFlags & componentFlagMasks[component]
		if span := s[nonASCIIStart:nonASCIIEnd]; flags.hasAny(nonASCIILiteral) && findInvalidNonASCII(span, component, mode) < len(span) {
			return Reference{}, false
		}
	}
	if queryEnd < len(s) {
		end, fragmentFlags := fragmentScanTable.scanValidText(s, queryEnd+1, mode)
		if flags |= fragmentFlags; s[queryEnd] != '#' || end < len(s) || mode.hasAny(rejectFragment) {
			return Reference{}, false
		}
	}
	return Reference{s, offsets{uint32(pathStart), uint32(pathEnd), uint32(queryEnd)}, flags}, true
}
