package uriref

import (
	"bytes"
	"strings"
)

// A URN contains the parts of a Uniform Resource Name (RFC 8141), as they were written:
//
//	urn:NID:NSS?+RComponent?=QComponent#FComponent
type URN struct {
	NID        string // the namespace identifier, such as "isbn"
	NSS        string // the namespace-specific string
	RComponent string // parameters for a resolver
	QComponent string // parameters for the resource
	FComponent string // the fragment
}

// URN returns the parts of r, and reports whether its scheme is "urn".
func (r Reference) URN() (URN, bool) {
	if !r.hasSchemeRule(isURN) {
		return URN{}, false
	}
	nid, nss, _ := strings.Cut(r.Path(), ":")
	rComponent, qComponent, _ := strings.Cut(r.text[r.pathEnd:r.queryEnd], "?=")
	return URN{nid, nss, strings.TrimPrefix(rComponent, "?+"), qComponent, r.Fragment()}, true
}

// String joins the parts without validating them. It writes "urn" in lower case, and
// omits an empty r-, q- or f-component. It returns "" for the zero URN.
func (u URN) String() string {
	if u == (URN{}) {
		return ""
	}
	return "urn:" + u.NID + ":" + u.NSS + includeIf(u.RComponent != "", "?+") + u.RComponent +
		includeIf(u.QComponent != "", "?=") + u.QComponent + includeIf(u.FComponent != "", "#") + u.FComponent
}

// SameName reports whether u and other are URN-equivalent (RFC 8141 §3.1). It ignores the
// ASCII letter case of the NID and of hex digits, and the r-, q- and f-components. It does
// not apply the additional rules of a namespace, such as ignoring hyphens in an ISBN.
func (u URN) SameName(other URN) bool {
	return equalFoldASCII(u.NID, other.NID) && bytes.Equal(
		urnEscapeNormalizer.appendNormalized(newWorkBuffer(len(u.NSS)), u.NSS),
		urnEscapeNormalizer.appendNormalized(newWorkBuffer(len(other.NSS)), other.NSS))
}

// urnEscapeNormalizer converts hex digits to upper case, and decodes nothing.
var urnEscapeNormalizer = escapeNormalizer{preservesEscapes: true}

const (
	errURNNotASCII           schemeRuleError = "a URN must be ASCII; percent-encode this character"
	errURNInvalidNID         schemeRuleError = `the NID of a URN must consist of 2 to 32 letters, digits or inner hyphens, followed by ":"`
	errURNInvalidNSS         schemeRuleError = `the NSS of a URN cannot be empty or start with "/"`
	errURNInvalidQuery       schemeRuleError = `"?" in a URN must be followed by "+" or "="`
	errURNInvalidRQComponent schemeRuleError = `an r- or q-component of a URN cannot be empty or start with "/" or "?"`
)

const nidStart = len("urn:")

var nidBytes = newByteSet(letters + digits + "-")

// applyURNRules validates r, whose scheme is "urn", against RFC 8141 §2. It returns r with
// upperCaseNID set if that applies.
func (r Reference) applyURNRules() (Reference, error) {
	s := r.text
	lowerCaseEnd := ldhBytes.findSpanEnd(s, nidStart)
	nidEnd := nidBytes.findSpanEnd(s, lowerCaseEnd)
	if nidEnd > lowerCaseEnd {
		r.flags |= upperCaseNID
	}
	rComponent, qComponent, hasQComponent := strings.Cut(s[r.pathEnd:r.queryEnd], "?=")

	var err error
	switch nid := s[nidStart:nidEnd]; {
	case !strings.HasPrefix(s[nidEnd:], ":"):
		err = &ParseError{nidEnd, ComponentPath, errURNInvalidNID}
	case len(nid) < 2 || len(nid) > 32 || nid[0] == '-' || nid[len(nid)-1] == '-':
		err = &ParseError{nidStart, ComponentPath, errURNInvalidNID}
	case !startsWithPchar(s[nidEnd+1 : r.pathEnd]):
		err = &ParseError{nidEnd + 1, ComponentPath, errURNInvalidNSS}
	case rComponent != "" && !strings.HasPrefix(rComponent, "?+"):
		err = &ParseError{int(r.pathEnd), ComponentQuery, errURNInvalidQuery}
	case rComponent != "" && !startsWithPchar(rComponent[len("?+"):]):
		err = &ParseError{int(r.pathEnd) + len("?+"), ComponentQuery, errURNInvalidRQComponent}
	case hasQComponent && !startsWithPchar(qComponent):
		err = &ParseError{int(r.queryEnd) - len(qComponent), ComponentQuery, errURNInvalidRQComponent}
	case r.flags.hasAny(nonASCIILiteral):
		component := ComponentPath
		for !r.flags.hasAny(nonASCIILiteral & componentFlagMasks[component]) {
			component++
		}
		err = &ParseError{findNonASCII(s), component, errURNNotASCII}
	default:
		return r, nil
	}
	return Reference{}, err
}

// startsWithPchar reports whether s, which is part of a valid path or query, starts with a
// pchar (RFC 3986 §3.3).
func startsWithPchar(s string) bool { return s != "" && s[0] != '/' && s[0] != '?' }

// appendNormalizedURN appends the normal form of urn to dst (RFC 8141 §3.1). urn may be
// truncated after its path or its query.
func appendNormalizedURN(dst []byte, urn string) []byte {
	nidEnd := nidBytes.findSpanEnd(urn, nidStart)
	return urnEscapeNormalizer.appendNormalized(appendLowerCase(dst, urn[:nidEnd]), urn[nidEnd:])
}
