package uriref

import "strings"

// This file contains the table of schemes that have rules beyond the generic syntax.

// A schemeID is an index into schemes.
type schemeID uint8

// The entries of schemes that other code refers to directly.
const (
	noScheme       schemeID = iota
	unlistedScheme          // any scheme with no entry of its own
	httpScheme
	httpsScheme
)

// A schemeInfo describes one scheme.
type schemeInfo struct {
	name        string
	rules       schemeRules
	defaultPort uint16 // 0 if there is none
	secureName  string // the scheme of the same protocol over TLS
}

// schemeRules is a set of scheme-specific rules.
type schemeRules uint16

const (
	// Rules for the parser.
	requiresHost schemeRules = 1 << iota // an authority cannot have an empty host (RFC 9110 §4.2)
	isURN                                // RFC 8141 applies

	// Rules for Normalize, with the number of the stage.
	hasCaseSensitiveHost // 1: a registered name is not a DNS name
	preservesDotSegments // 3: the path is a payload, a name, an object key or another URI
	removesDefaultPort   // 4: a default or empty port is redundant (RFC 9110 §4.2.3, RFC 6455 §3)
	emptyPathIsSlash     // 4: after an authority, an empty path is equivalent to "/"

	// Rules for links and Contains.
	isSpecial    // a special scheme of the WHATWG URL Standard, other than file
	isFileScheme // RFC 8089 applies

	// Rules for Params and WithParam.
	queryIsPayload // "?" does not start parameters
	plusIsLiteral  // "+" in the query does not encode a space

	// Rules for Redact.
	atSignIsLiteral          // an "@" outside the authority never ends a password
	atSignAfterHostIsLiteral // the same, if the authority has a numeric port or none

	httpRules = requiresHost | removesDefaultPort | emptyPathIsSlash | isSpecial | atSignAfterHostIsLiteral
)

// schemes has one entry for each value that fits in schemeIDMask. A change to the rules
// for Normalize changes the keys that users have stored.
//
// Origin, Contains and ResolveLink omit every defaultPort, but Normalize and Canonical do so only
// under removesDefaultPort. That is intended for ftp: "ftp://h:21/" is its own normal form.
var schemes = [1 + schemeIDMask>>schemeIDShift]schemeInfo{
	httpScheme:  {name: "http", rules: httpRules, defaultPort: 80, secureName: "https"},
	httpsScheme: {name: "https", rules: httpRules, defaultPort: 443},
	{name: "ws", rules: httpRules, defaultPort: 80, secureName: "wss"},
	{name: "wss", rules: httpRules, defaultPort: 443},
	{name: "ftp", rules: isSpecial, defaultPort: 21},

	{name: "urn", rules: isURN | preservesDotSegments | atSignIsLiteral},
	{name: "data", rules: preservesDotSegments | queryIsPayload},
	{name: "javascript", rules: preservesDotSegments | queryIsPayload},
	{name: "mailto", rules: preservesDotSegments | plusIsLiteral | atSignIsLiteral},
	{name: "blob", rules: preservesDotSegments},
	{name: "jar", rules: preservesDotSegments},
	{name: "view-source", rules: preservesDotSegments},
	{name: "filesystem", rules: preservesDotSegments},
	{name: "jdbc", rules: preservesDotSegments},
	{name: "doi", rules: preservesDotSegments},
	{name: "tag", rules: preservesDotSegments},
	{name: "cid", rules: preservesDotSegments},
	{name: "mid", rules: preservesDotSegments},
	{name: "s3", rules: preservesDotSegments},
	{name: "gs", rules: preservesDotSegments},

	{name: "file", rules: isFileScheme | atSignIsLiteral},
	{name: "pkg", rules: atSignIsLiteral},
	{name: "ipfs", rules: hasCaseSensitiveHost},
	{name: "ipns", rules: hasCaseSensitiveHost},
	{name: "android-app", rules: hasCaseSensitiveHost},
}

// schemesByFirstLetter indexes schemes by the first letter of the name, from "a" to "z".
var schemesByFirstLetter = func() (index [len(lowerCase)][]schemeID) {
	for id, info := range schemes {
		if info.name != "" {
			index[info.name[0]-'a'] = append(index[info.name[0]-'a'], schemeID(id))
		}
	}
	return index
}()

// lookupScheme returns the scheme with the given name in any letter case, or unlistedScheme.
func lookupScheme(name string) schemeID {
	switch {
	case name == "https":
		return httpsScheme
	case name == "" || !letterBytes[name[0]]:
		return unlistedScheme
	}
	for _, id := range schemesByFirstLetter[lowerCaseTable[name[0]]-'a'] {
		if equalFoldASCII(name, id.getName()) {
			return id
		}
	}
	return unlistedScheme
}

var (
	schemeBytes          = newByteSet(letters + digits + "+-.")
	lowerCaseSchemeBytes = newByteSet(lowerCase + digits + "+-.")
)

// scanScheme returns the offset after the scheme and ":" at the start of s, and the flags
// of the scheme. Both are 0 if s does not start with a scheme.
func scanScheme(s string) (end int, flags parseFlags) {
	// Fast path for the two schemes that nearly every reference has.
	switch {
	case strings.HasPrefix(s, "https:"):
		return len("https:"), httpsScheme.toFlags()
	case strings.HasPrefix(s, "http:"):
		return len("http:"), httpScheme.toFlags()
	case strings.HasPrefix(s, "HTTPS:"):
		return len("HTTPS:"), httpsScheme.toFlags() | upperCaseScheme
	case strings.HasPrefix(s, "HTTP:"):
		return len("HTTP:"), httpScheme.toFlags() | upperCaseScheme
	case s == "" || !letterBytes[s[0]]:
		return 0, 0
	}

	lowerCaseEnd := lowerCaseSchemeBytes.findSpanEnd(s, 0)
	nameEnd := schemeBytes.findSpanEnd(s, lowerCaseEnd)
	if nameEnd == len(s) || s[nameEnd] != ':' {
		return 0, 0
	}
	flags = lookupScheme(s[:nameEnd]).toFlags()
	if nameEnd > lowerCaseEnd {
		flags |= upperCaseScheme
	}
	return nameEnd + len(":"), flags
}

// cutScheme returns the scheme at the start of s and the text after its ":", or else
// noScheme and s.
func cutScheme(s string) (_ schemeID, rest string) {
	end, flags := scanScheme(s)
	return flags.getScheme(), s[end:]
}

// getScheme returns the scheme that f records.
func (f parseFlags) getScheme() schemeID { return schemeID(f >> schemeIDShift) }

// toFlags returns the flags that record id.
func (id schemeID) toFlags() parseFlags { return parseFlags(id) << schemeIDShift }

// getName returns the name of a listed scheme, in lower case.
func (id schemeID) getName() string { return schemes[id].name }

// hasRule reports whether the scheme has any of the given rules.
func (id schemeID) hasRule(rules schemeRules) bool { return schemes[id].rules&rules != 0 }

// getParseMode returns the mode that selects the characters that the scheme allows.
func (id schemeID) getParseMode() parseMode {
	if id.hasRule(isURN) {
		return asciiOnly
	}
	return iriReference
}

// getPlusReplacement returns the byte that "+" encodes in a query under the scheme.
func (id schemeID) getPlusReplacement() byte {
	if id.hasRule(plusIsLiteral) {
		return '+'
	}
	return ' '
}

// isDefaultOrEmptyPort reports whether port, which must consist of digits, is empty or has
// the numeric value of the scheme's default port.
func (id schemeID) isDefaultOrEmptyPort(port string) bool {
	number, _ := parsePort(port)
	return port == "" || number == schemes[id].defaultPort && number != 0
}

// parsePort returns the value of port, which must consist of digits. ok is false if port
// is empty or exceeds 65535.
func parsePort(port string) (_ uint16, ok bool) {
	number := 0
	for i := range len(port) {
		if number = 10*number + int(port[i]-'0'); number > 0xFFFF {
			return 0, false
		}
	}
	return uint16(number), port != ""
}
