package uriref

import (
	"sort"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

// This file contains the operations on one label that no HostProfile option affects.
// x/net/idna provides the tables, the mapping and Punycode. A comment that starts with
// "Workaround" marks code that exists only because of a defect in x/net/idna v0.65.0.

//go:generate go run ./internal/joininggen -data=$URIREF_DATA conformance/unicode/DerivedJoiningType-17.0.0.txt

const (
	acePrefix         = "xn--"
	maxDNSLabelLength = 63

	// maxLabelRuneCount limits a non-ASCII label, since Punycode takes quadratic time.
	maxLabelRuneCount = 256

	graphemeJoiner     = '\u034f'
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// The errors for one label. Each message follows "label at index N".
const (
	errOuterHyphen     constantError = `starts or ends with "-"; set HostProfile.SkipHyphenCheck to allow it`
	errReservedHyphens constantError = `has "-" at code points 3 and 4; set HostProfile.SkipHyphenCheck to allow it`
	errDNSLabelLength  constantError = "exceeds 63 bytes as an A-label; set HostProfile.SkipDNSLength to allow it"

	errEmptyLabel       constantError = "is empty"
	errLabelInvalidUTF8 constantError = "is not valid UTF-8"
	errLeadingMark      constantError = "starts with a combining mark"
	errJoiner           constantError = "has a zero-width joiner or non-joiner in a context that RFC 5892 does not allow"
	errInvalidALabel    constantError = `starts with "xn--", but is not the canonical Punycode of a valid label of at most 256 code points`
	errPunycodeEncoding constantError = "cannot be encoded as Punycode"
	errLabelRuneCount   constantError = "is not ASCII, and exceeds the limit of 256 code points"
	errTooManyMarks     constantError = "exceeds the limit of 30 combining marks in a row"
)

// mapLabel applies steps 1 and 2 of UTS #46 §4, and rejects disallowed code points. It does not
// decode an A-label.
func mapLabel(text string) (string, error) {
	if mapped, ok := mapCodePointsFast(text); ok {
		return mapped, nil
	}
	mapped, ok := mapCodePoints(text)
	switch {
	case !utf8.ValidString(text): // Workaround: x/net/idna substitutes U+FFFD.
		return "", errLabelInvalidUTF8
	case strings.ContainsRune(mapped, graphemeJoiner):
		// Mapping removes U+034F, so NFC has inserted it after 30 non-starters.
		// Workaround: under Unicode 15.0, x/net/idna accepts that different name.
		return "", errTooManyMarks
	case !ok:
		return "", newDisallowedRuneError(text)
	}
	return mapped, nil
}

// idnaMapper maps text and rejects disallowed code points. Its other checks are disabled.
var idnaMapper = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.CheckJoiners(false))

// mapCodePoints returns text mapped and in NFC, and reports whether every code point is allowed.
func mapCodePoints(text string) (mapped string, ok bool) {
	// Workaround: U+1E9E maps to "ss" under Unicode 15.0, and to "ß" since 15.1. A key
	// must not depend on the Go version.
	text = strings.ReplaceAll(text, "ẞ", "ß")

	// Workaround: x/net/idna silently decodes any text that maps to "xn--…", even
	// "xn--ü-". A leading digit prevents that, and composes with no character.
	mapped, err := idnaMapper.ToUnicode("0" + text)
	return strings.TrimPrefix(mapped, "0"), err == nil
}

// runeMappingCache caches computeRuneMapping for the first two planes, which include the emoji. An
// entry is 0 until it is first used.
var runeMappingCache [0x20000]atomic.Int32

// The mapping of a code point is another code point, with any of these flags.
const (
	needsNFC      rune = 1 << (iota + 24) // NFC may combine it with its predecessor, or reorder it
	isIgnored                             // the mapping is empty
	noRuneMapping                         // it is disallowed, or maps to several code points
)

// computeRuneMapping returns the mapping of r.
func computeRuneMapping(r rune) rune {
	mapped, ok := mapCodePoints(string(r))
	switch mappedRune, size := utf8.DecodeRuneInString(mapped); {
	case !ok || size < len(mapped):
		return noRuneMapping
	case size == 0:
		return isIgnored
	case !norm.NFC.PropertiesString(mapped).BoundaryBefore():
		return mappedRune | needsNFC
	default:
		return mappedRune
	}
}

// lookupRuneMapping returns computeRuneMapping(r) from runeMappingCache, or noRuneMapping if r is
// outside the range of that.
func lookupRuneMapping(r rune) rune {
	if int(r) >= len(runeMappingCache) {
		return noRuneMapping
	}
	mapped := runeMappingCache[r].Load()
	if mapped == 0 {
		mapped = computeRuneMapping(r)
		runeMappingCache[r].Store(mapped)
	}
	return mapped
}

// mapCodePointsFast is the fast path of mapCodePoints for text whose code points each map to at
// most one, and halves the time of NormalizeHost. If ok is false, it returns text. False negatives
// are allowed.
func mapCodePointsFast(text string) (mapped string, ok bool) {
	unchangedEnd := ldhOrDotBytes.findSpanEnd(text, 0)
	for unchangedEnd < len(text) {
		r, size := utf8.DecodeRuneInString(text[unchangedEnd:])
		if lookupRuneMapping(r) != r {
			break
		}
		unchangedEnd = ldhOrDotBytes.findSpanEnd(text, unchangedEnd+size)
	}
	if unchangedEnd == len(text) {
		return text, true
	}

	buf, flags := append(newWorkBuffer(len(text)), text[:unchangedEnd]...), rune(0)
	for _, r := range text[unchangedEnd:] {
		if r < utf8.RuneSelf {
			buf = append(buf, lowerCaseTable[r])
		} else if r = lookupRuneMapping(r); r == noRuneMapping {
			return text, false
		} else if r != isIgnored {
			buf, flags = utf8.AppendRune(buf, r&^needsNFC), flags|r
		}
	}
	if mapped = reuseOrCopyString(buf, text); flags&needsNFC != 0 {
		if mapped = norm.NFC.String(mapped); strings.ContainsRune(mapped, graphemeJoiner) { // see mapLabel
			return text, false
		}
	}
	return mapped, true
}

var ldhOrDotBytes = newByteSet(lowerCase + digits + "-.")

// findMappedRune returns the first code point of the mapping of host that is not in ldhOrDotBytes
// and satisfies isMatch, and the offset in host of the code point that maps to it. The offset is
// -1 if there is none. It maps one code point at a time, so that it decodes no A-label.
func findMappedRune(host string, isMatch func(rune) bool) (offset int, match rune) {
	for offset, r := range host {
		if ldhOrDotBytes[host[offset]] {
			continue
		}
		var mapped string
		if mapping := lookupRuneMapping(r); mapping == noRuneMapping {
			mapped, _ = mapCodePoints(string(r))
		} else if mapping != isIgnored {
			mapped = string(mapping &^ needsNFC)
		}
		for _, r := range mapped {
			if !ldhOrDotBytes[min(r, utf8.RuneSelf)] && isMatch(r) {
				return offset, r
			}
		}
	}
	return -1, 0
}

// newDisallowedRuneError returns the error for the first disallowed code point of text.
func newDisallowedRuneError(text string) error {
	var disallowedRune rune
	for _, disallowedRune = range text {
		if _, ok := mapCodePoints(string(disallowedRune)); !ok {
			break
		}
	}
	return constantError("contains " + quoteRune(disallowedRune) + ", which UTS #46 disallows")
}

// encodeLabel returns the A-label for text, which must be mapped, valid and not ASCII.
func encodeLabel(text string) (string, error) {
	if exceedsRuneLimit(text) {
		return "", errLabelRuneCount
	}
	encoded, err := idna.Punycode.ToASCII(text)
	if err != nil { // its message would quote text
		return "", errPunycodeEncoding
	}
	return encoded, nil
}

// decodeLabel returns the U-label for text, which is mapped and starts with acePrefix. It
// accepts only the A-label that encodeLabel would produce. Punycode has one encoding for
// each string (RFC 3492 §1.1), so that check does not need to encode.
func decodeLabel(text string) (string, error) {
	decoded, err := idna.Punycode.ToUnicode(text) // fails if that is ASCII or starts with acePrefix
	if err != nil {
		return "", errInvalidALabel
	}
	mapped, err := mapLabel(decoded)
	if err != nil {
		return "", err
	}
	if mapped != decoded || !isASCII(text) || exceedsRuneLimit(decoded) {
		return "", errInvalidALabel
	}
	return decoded, nil
}

// exceedsRuneLimit reports whether text has more than maxLabelRuneCount code points.
func exceedsRuneLimit(text string) bool {
	return len(text) > maxLabelRuneCount && utf8.RuneCountInString(text) > maxLabelRuneCount
}

// violatesSTD3Rules reports whether the STD3 rules disallow r, which must not be in
// ldhBytes. Unicode 15.0 also disallows three signs whose decomposition contains ASCII.
func violatesSTD3Rules(r rune) bool {
	return r < utf8.RuneSelf || idna.UnicodeVersion == "15.0.0" && (r == '≠' || r == '≮' || r == '≯')
}

// hasReservedHyphens reports whether the third and fourth code points of text are hyphens.
//
// Workaround: x/net/idna counts bytes.
func hasReservedHyphens(text string) bool {
	runeIndex := 0
	for i := range text {
		if runeIndex == 2 {
			return strings.HasPrefix(text[i:], "--")
		}
		runeIndex++
	}
	return false
}

// isJoinerInContext reports whether RFC 5892 appendix A.1 or A.2 allows joiner between the
// texts before and after.
//
// Workaround: x/net/idna allows a non-joining character after U+200C.
func isJoinerInContext(before string, joiner rune, after string) bool {
	const viramaCombiningClass = 9
	_, size := utf8.DecodeLastRuneInString(before)
	if size > 0 && norm.NFC.PropertiesString(before[len(before)-size:]).CCC() == viramaCombiningClass {
		return true
	}
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRightFunc(before, isTransparent))
	next, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(after, isTransparent))
	previousType, nextType := lookupJoiningType(previous), lookupJoiningType(next)
	return joiner == zeroWidthNonJoiner &&
		(previousType == leftJoining || previousType == dualJoining) && (nextType == rightJoining || nextType == dualJoining)
}

// The values of Unicode's Joining_Type property that RFC 5892 distinguishes.
const (
	dualJoining        joiningType = 'D'
	leftJoining        joiningType = 'L'
	rightJoining       joiningType = 'R'
	transparentJoining joiningType = 'T'
	nonJoining         joiningType = 'U'
)

// lookupJoiningType returns the Joining_Type of r.
func lookupJoiningType(r rune) joiningType {
	i := sort.Search(len(joiningRanges), func(i int) bool { return joiningRanges[i].last >= r })
	if i < len(joiningRanges) && joiningRanges[i].first <= r {
		return joiningRanges[i].joiningType
	}
	return nonJoining
}

func isTransparent(r rune) bool { return lookupJoiningType(r) == transparentJoining }
