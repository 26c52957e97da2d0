package uriref

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/text/secure/bidirule"
	"golang.org/x/text/unicode/bidi"
)

// This file converts host names by UTS #46, under the options of a HostProfile.

// A HostProfile selects which of the optional rules of UTS #46 apply to a host name. The
// zero value applies all of them. The options are independent, and disabling a rule never
// changes the result for a host that was valid with it.
type HostProfile struct {
	// SkipHyphenCheck allows a hyphen at the start or end of a label, and as both its
	// third and fourth code points, as in "r3---sn.example".
	SkipHyphenCheck bool

	// SkipSTD3Rules allows every ASCII character, instead of only letters, digits and
	// "-". It is needed for hosts that contain "_".
	SkipSTD3Rules bool

	// SkipDNSLength allows A-labels of more than 63 bytes, and names of more than 253.
	SkipDNSLength bool
}

// HostProfileInfo identifies the rules that produced a host key. Store ID and
// UnicodeVersion with the keys, since they determine which hosts were accepted.
type HostProfileInfo struct {
	// ID is "uts46-nontransitional-std3-v1", followed by "+no-check-hyphens",
	// "+no-std3" and "+no-verify-dns-length" for the disabled rules.
	ID string

	// UnicodeVersion is fixed for a build: "15.0.0" under Go 1.26, and "17.0.0" under
	// Go 1.27. A host that two versions accept has the same key under both. A newer
	// version accepts more hosts, but may reject one that an older version accepted:
	// 17.0.0 rejects U+1171E after right-to-left text.
	UnicodeVersion string

	// The flags of UTS #46 §4.
	Transitional, CheckHyphens, UseSTD3ASCIIRules, VerifyDNSLength, CheckBidi, CheckJoiners bool
}

// Info describes p as this build applies it.
func (p HostProfile) Info() HostProfileInfo {
	id := "uts46-nontransitional-std3-v1" + includeIf(p.SkipHyphenCheck, "+no-check-hyphens") +
		includeIf(p.SkipSTD3Rules, "+no-std3") + includeIf(p.SkipDNSLength, "+no-verify-dns-length")
	return HostProfileInfo{
		ID:                id,
		UnicodeVersion:    idna.UnicodeVersion,
		CheckHyphens:      !p.SkipHyphenCheck,
		UseSTD3ASCIIRules: !p.SkipSTD3Rules,
		VerifyDNSLength:   !p.SkipDNSLength,
		CheckBidi:         true,
		CheckJoiners:      true,
	}
}

// A HostError reports an invalid host name. Its message names the violated rule, the index
// of the label if the rule applies to one label, and any [HostProfile] option that disables
// the rule. It names SkipSTD3Rules only for "_" and "*", which DNS names use.
type HostError struct {
	Err error // the cause
}

// Error returns the cause, which quotes at most one character of the name.
func (e *HostError) Error() string { return appendCauseMessage("uriref: invalid host name", e.Err) }

// Unwrap returns the cause.
func (e *HostError) Unwrap() error { return e.Err }

// A labelError adds the index of a label to an error from parseLabel.
type labelError struct {
	index int
	cause error
}

func (e labelError) Error() string { return fmt.Sprintf("label at index %d %v", e.index, e.cause) }

// NormalizeHost returns the comparison form of a host name, by non-transitional UTS #46. It
// maps host, normalizes it to NFC, validates it, and encodes it as lower-case A-labels:
// "Faß.DE" becomes "xn--fa-hia.de". It preserves one trailing root dot.
//
// It is neither IDNA2008, which disallows "☕.example", nor a browser's host parser, and
// it does not detect confusables. host must be a bare name, with no port or escapes. With
// SkipSTD3Rules the result may contain "/" or "@", so use [HostProfile.ASCIIMapper] for the
// host of a URI.
//
// It returns a [*HostError] for an invalid name. Under every profile, the input and both
// forms of the result are limited to 4,096 bytes, a non-ASCII label to 256 code points, and
// a run of combining marks to 30.
func NormalizeHost(host string, p HostProfile) (string, error) {
	return p.convertHost(host, aLabels)
}

// HostToUnicode is like [NormalizeHost], but returns U-labels, for display: "xn--fa-hia.DE"
// becomes "faß.de". It accepts exactly the same names.
func HostToUnicode(host string, p HostProfile) (string, error) {
	return p.convertHost(host, uLabels)
}

// A labelForm selects the representation of labels in a result.
type labelForm int

const (
	aLabels labelForm = iota
	uLabels
)

const (
	maxHostLength    = 4096
	maxDNSNameLength = 253

	errHostTooLong   constantError = "length exceeds the limit of 4096 bytes, before or after conversion"
	errDNSNameLength constantError = "length exceeds 253 bytes as A-labels; set HostProfile.SkipDNSLength to allow it"
	errBidi          constantError = "violates the bidi rule of RFC 5893, which applies because the name has right-to-left text"
)

// convertHost implements NormalizeHost and HostToUnicode.
func (p HostProfile) convertHost(host string, form labelForm) (string, error) {
	if name, ok := convertHostFast(host); ok {
		return name, nil
	}
	name, err := p.convertLabels(host, form)
	if err != nil {
		return "", &HostError{cmp.Or(p.checkBareName(host), err)}
	}
	return name, nil
}

// ldhFastPathTable accepts ASCII names that every profile allows, apart from their length.
var ldhFastPathTable = newScanTable(ComponentHost, letters+digits+"-.",
	upperCaseHostPattern,
	// A label is empty or starts with a hyphen.
	flagPattern{needsSlowPath, pattern{anyByte, newByteSet("/."), newByteSet("-.#")}},
	// A label has two consecutive hyphens or ends with a hyphen.
	flagPattern{needsSlowPath, pattern{anyByte, newByteSet("-"), newByteSet("-.#")}},
)

// convertHostFast is the fast path of convertLabels for a short name of letters, digits and
// hyphens, and is about six times as fast. False negatives are allowed.
func convertHostFast(host string) (name string, ok bool) {
	if len(host) > maxDNSLabelLength {
		return "", false
	}
	switch end, flags := ldhFastPathTable.scanBytes(host, 0); {
	case end < len(host) || flags.hasAny(^upperCaseHost):
		return "", false
	case flags.hasAny(upperCaseHost):
		return toLowerASCII(host), true
	}
	return host, true
}

// checkBareName returns an error if host violates the STD3 rules with a character that no DNS
// name has. That error takes precedence over any that names an option: SkipSTD3Rules would keep
// the comma of "example.com,", and Punycode-encode the port of "example.рф:8443".
func (p HostProfile) checkBareName(host string) error {
	if p.SkipSTD3Rules || len(host) > maxHostLength {
		return nil
	}
	offset, r := findMappedRune(host, func(r rune) bool {
		return r < utf8.RuneSelf && !isDNSSymbol(r) || unicode.IsControl(r)
	})
	if offset < 0 {
		return nil
	}
	return bareNameError(r)
}

// isDNSSymbol reports whether r is a character that DNS names use, although the STD3 rules disallow it.
func isDNSSymbol(r rune) bool { return r == '_' || r == '*' }

// A bareNameError reports a character that suggests that the input is more than a host name.
type bareNameError rune

func (e bareNameError) Error() string {
	return disallowedRuneError(e).Error() + "; host must be a bare name, without a scheme, userinfo, port, escapes or punctuation"
}

// An std3RuneError reports a character that the STD3 rules disallow. It follows "label at index N".
type std3RuneError rune

func (e std3RuneError) Error() string {
	return "contains " + quoteRune(rune(e)) + ", which is not a letter, digit or hyphen" +
		includeIf(isDNSSymbol(rune(e)), "; set HostProfile.SkipSTD3Rules to allow it")
}

// convertLabels applies UTS #46 §4 to one label at a time. That is equivalent to mapping
// the whole name, and lets ASCII labels bypass x/net/idna.
func (p HostProfile) convertLabels(host string, form labelForm) (string, error) {
	if len(host) > maxHostLength {
		return "", errHostTooLong
	}

	// Build both forms, with a dot after every label.
	asciiName, unicodeName := newWorkBuffer(len(host)+1), newWorkBuffer(len(host)+1)
	extraDotLength := len(".") // 0 if the last dot is the root dot of host
	isBidiName := false
	rest, isMapped := mapCodePointsFast(host)
	if !isMapped {
		rest = labelSeparatorReplacer.Replace(host)
	}
	for index, hasNext := 0, true; hasNext; index++ {
		var text string
		text, rest, hasNext = strings.Cut(rest, ".")
		label, hasRightToLeft, err := p.parseLabel(text, isMapped)
		if err == errEmptyLabel && !hasNext && index > 0 {
			extraDotLength = 0
			break
		}
		if err != nil {
			return "", labelError{index, err}
		}
		asciiName = append(append(asciiName, label.ascii...), '.')
		unicodeName = append(append(unicodeName, label.unicode...), '.')
		isBidiName = isBidiName || hasRightToLeft
	}

	if isBidiName {
		if err := checkBidiRule(unicodeName); err != nil {
			return "", err
		}
	}
	switch {
	case max(len(asciiName), len(unicodeName))-extraDotLength > maxHostLength:
		return "", errHostTooLong // every result must be valid as an input
	case len(asciiName)-len(".") > maxDNSNameLength && !p.SkipDNSLength:
		return "", errDNSNameLength
	}
	name := asciiName
	if form == uLabels {
		name = unicodeName
	}
	return reuseOrCopyString(name[:len(name)-extraDotLength], host), nil
}

// labelSeparatorReplacer replaces the non-ASCII characters that UTS #46 maps to ".".
var labelSeparatorReplacer = strings.NewReplacer("。", ".", "．", ".", "｡", ".")

// checkBidiRule returns an error for the first label of name that violates RFC 5893 §2.
//
// Workaround: x/net/idna detects right-to-left text before mapping, and so misses U+2135.
func checkBidiRule(name []byte) error {
	for index := 0; len(name) > 0; index++ {
		var label []byte
		if label, name, _ = bytes.Cut(name, []byte(".")); !bidirule.Valid(label) {
			return labelError{index, errBidi}
		}
	}
	return nil
}

// parseLabel maps text unless isMapped is true, and validates it. text must contain no label
// separator. hasRightToLeft reports whether it makes its host a Bidi domain name (RFC 5893 §1.4).
func (p HostProfile) parseLabel(text string, isMapped bool) (label labelForms, hasRightToLeft bool, err error) {
	if !isMapped {
		if text, err = mapLabel(text); err != nil {
			return label, false, err
		}
	}
	label = labelForms{text, text}
	if text == "" { // Workaround: x/net/idna accepts some empty labels.
		return label, false, errEmptyLabel
	}
	if strings.HasPrefix(text, acePrefix) {
		if label.unicode, err = decodeLabel(text); err != nil {
			return label, false, err
		}
	}
	if !ldhBytes.containsAll(label.unicode) {
		if hasRightToLeft, err = p.checkCharacters(label.unicode); err == nil && !isASCII(label.ascii) {
			label.ascii, err = encodeLabel(text)
		}
		if err != nil {
			return label, false, err
		}
	}
	return label, hasRightToLeft, p.checkHyphensAndLength(label)
}

// checkCharacters rejects a leading combining mark in the U-label text, and applies CheckJoiners
// and UseSTD3ASCIIRules. It reports whether text has a right-to-left character or an Arabic digit.
func (p HostProfile) checkCharacters(text string) (hasRightToLeft bool, err error) {
	for i := ldhBytes.findSpanEnd(text, 0); i < len(text); i = ldhBytes.findSpanEnd(text, i) {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case i == 0 && unicode.IsMark(r):
			return false, errLeadingMark
		case r == zeroWidthJoiner || r == zeroWidthNonJoiner:
			if !isJoinerInContext(text[:i], r, text[i+size:]) {
				return false, errJoiner
			}
		case violatesSTD3Rules(r) && !p.SkipSTD3Rules:
			return false, std3RuneError(r)
		}
		properties, _ := bidi.LookupString(text[i:])
		class := properties.Class()
		hasRightToLeft = hasRightToLeft || class == bidi.R || class == bidi.AL || class == bidi.AN
		i += size
	}
	return hasRightToLeft, nil
}

// checkHyphensAndLength applies CheckHyphens and VerifyDnsLength to label.
func (p HostProfile) checkHyphensAndLength(label labelForms) error {
	switch text := label.unicode; {
	case !p.SkipHyphenCheck && (text[0] == '-' || text[len(text)-1] == '-'):
		return errOuterHyphen
	case !p.SkipHyphenCheck && hasReservedHyphens(text):
		return errReservedHyphens
	case !p.SkipDNSLength && len(label.ascii) > maxDNSLabelLength:
		// Workaround: under Go 1.27, the length check of x/net/idna rejects a root dot.
		return errDNSLabelLength
	}
	return nil
}

// labelForms contains a label as an A-label and as a U-label. They are equal for a label
// that needs no Punycode.
type labelForms struct{ ascii, unicode string }
