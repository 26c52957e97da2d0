package uriref

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file defines byte sets, and the operations on ASCII text.

// The character classes of RFC 3986 §2 and §3.
const (
	digits     = "0123456789"
	upperCase  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lowerCase  = "abcdefghijklmnopqrstuvwxyz"
	letters    = upperCase + lowerCase
	hexDigits  = digits + "ABCDEFabcdef"
	unreserved = letters + digits + "-._~"
	subDelims  = "!$&'()*+,;="
	pchars     = unreserved + subDelims + ":@"
	queryChars = pchars + "/?" // also those of a fragment
)

var (
	anyByte         = newComplementByteSet("")
	digitBytes      = newByteSet(digits)
	hexDigitBytes   = newByteSet(hexDigits)
	letterBytes     = newByteSet(letters)
	unreservedBytes = newByteSet(unreserved)
	regNameBytes    = newByteSet(unreserved + subDelims)
	ldhBytes        = newByteSet(lowerCase + digits + "-") // RFC 5890 §2.3.1, in lower case
)

// A byteSet is a set of bytes.
type byteSet [256]bool

// newByteSet returns the set of the bytes in members.
func newByteSet(members string) (set byteSet) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

// newComplementByteSet returns the set of the bytes that are not in excluded.
func newComplementByteSet(excluded string) byteSet {
	set := newByteSet(excluded)
	for b := range set {
		set[b] = !set[b]
	}
	return set
}

// findSpanEnd returns the index of the first byte of s at or after start that is not
// in set, or len(s) if there is none.
func (set *byteSet) findSpanEnd(s string, start int) int {
	i := start
	for uint(i) < uint(len(s)) && set[s[i]] {
		i++
	}
	return i
}

// containsAll reports whether every byte of s is in set.
func (set *byteSet) containsAll(s string) bool { return set.findSpanEnd(s, 0) == len(s) }

// makeByteRange returns the bytes from first to last, inclusive.
func makeByteRange(first, last int) string {
	var members []byte
	for b := first; b <= last; b++ {
		members = append(members, byte(b))
	}
	return string(members)
}

// lowerCaseTable maps ASCII letters to lower case, and every other byte to itself.
var lowerCaseTable = [256]byte([]byte(makeByteRange(0, 'A'-1) + lowerCase + makeByteRange('Z'+1, 0xFF)))

// appendLowerCase appends s to dst with its ASCII letters in lower case.
func appendLowerCase(dst []byte, s string) []byte {
	dst = slices.Grow(dst, len(s))
	appended := dst[len(dst):][:len(s)]
	for i := range appended {
		appended[i] = lowerCaseTable[s[i]]
	}
	return dst[:len(dst)+len(s)]
}

// toLowerASCII returns s with its ASCII letters in lower case.
func toLowerASCII(s string) string {
	for i := range len(s) {
		if lowerCaseTable[s[i]] != s[i] {
			return string(appendLowerCase(newWorkBuffer(len(s)), s))
		}
	}
	return s
}

// equalFoldASCII reports whether a and b differ at most in the case of ASCII letters.
func equalFoldASCII(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if lowerCaseTable[a[i]] != lowerCaseTable[b[i]] {
			return false
		}
	}
	return true
}

// findNonASCII returns the index of the first non-ASCII byte of s, or len(s).
func findNonASCII(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		if highBits := loadHighBits(s[i:]); highBits != 0 {
			return i + bits.TrailingZeros64(highBits)/8
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// isASCII reports whether every byte of s is ASCII.
func isASCII(s string) bool { return findNonASCII(s) == len(s) }

// countNonASCII returns the number of non-ASCII bytes in s.
func countNonASCII(s string) (count int) {
	for ; len(s) >= 8; s = s[8:] {
		count += bits.OnesCount64(loadHighBits(s))
	}
	for i := range len(s) {
		count += int(s[i] / utf8.RuneSelf)
	}
	return count
}

// loadHighBits returns the most significant bit of each of the first eight bytes of s.
func loadHighBits(s string) uint64 {
	return binary.LittleEndian.Uint64([]byte(s[:8])) & 0x8080_8080_8080_8080
}

// isDecimalNumber reports whether s consists of one or more decimal digits.
func isDecimalNumber(s string) bool { return s != "" && digitBytes.containsAll(s) }

// cutBeforeByte returns the part of s before the first b, or s if it contains no b.
func cutBeforeByte(s string, b byte) string {
	return s[:min(uint(strings.IndexByte(s, b)), uint(len(s)))] // -1 converts to the largest uint
}
