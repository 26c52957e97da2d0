package uriref

import (
	"net/netip"
	"strings"
)

// This file parses and normalizes IP addresses, and defines the kinds of host.

// A HostKind identifies the rule of RFC 3986 §3.2.2 that a host matches.
type HostKind uint8

// The kinds of host.
const (
	HostNone      HostKind = iota // there is no authority
	HostRegName                   // example.com, 01.2.3.4, or an empty host
	HostIPv4                      // 192.0.2.1
	HostIPv6                      // [2001:db8::1]
	HostIPvFuture                 // [v7.a]
)

// String returns the name of the kind, such as "IPv6".
func (k HostKind) String() string {
	return formatEnum(k, "HostKind", "none", "registered name", "IPv4", "IPv6", "IPvFuture")
}

const (
	errUnclosedIPLiteral constantError = `expected the "]" that ends an IP literal`
	errIPv6Zone          constantError = "an IPv6 zone is not allowed in a URI"
	errInvalidIPv6       constantError = "the text in brackets is not an IPv6 address"
	errInvalidIPvFuture  constantError = `an IPvFuture must consist of "v", hex digits, "." and at least one more character`
)

var ipLiteralBytes = newByteSet(unreserved + subDelims + ":")

// scanIPLiteral returns the length of the IP literal at the start of s, or else the
// offset and cause of the error. s must start with "[".
func scanIPLiteral(s string) (int, error) {
	end := ipLiteralBytes.findSpanEnd(s, len("["))
	switch {
	case end < len(s) && s[end] == '%' && !isIPvFuture(s):
		return end, errIPv6Zone
	case end == len(s) || s[end] != ']':
		return end, errUnclosedIPLiteral
	case isIPvFuture(s):
		const versionStart = len("[v")
		versionEnd := hexDigitBytes.findSpanEnd(s, versionStart)
		if versionEnd == versionStart || s[versionEnd] != '.' || versionEnd+1 == end {
			return versionEnd, errInvalidIPvFuture
		}
	default:
		if _, ok := parseIPv6(s[:end+1]); !ok {
			return len("["), errInvalidIPv6
		}
	}
	return end + 1, nil
}

// getIPLiteralLength returns the length of the valid IP literal at the start of s, or 0.
func getIPLiteralLength(s string) int {
	if strings.HasPrefix(s, "[") {
		if length, err := scanIPLiteral(s); err == nil {
			return length
		}
	}
	return 0
}

// isIPvFuture reports whether host starts with the prefix of an IPvFuture.
func isIPvFuture(host string) bool {
	return strings.HasPrefix(host, "[v") || strings.HasPrefix(host, "[V")
}

// parseIPv6 parses literal, which must be enclosed in brackets.
func parseIPv6(literal string) (netip.Addr, bool) {
	addr, _ := netip.ParseAddr(literal[1 : len(literal)-1])
	return addr, addr.Is6()
}

// parseIPv4 parses host as an address in dotted decimal notation.
func parseIPv4[Text string | []byte](host Text) (netip.Addr, bool) {
	// Reject ordinary names first, since netip would allocate an error for them.
	if len(host) == 0 || len(host) > len("255.255.255.255") || !digitBytes[host[len(host)-1]] {
		return netip.Addr{}, false
	}
	addr, _ := netip.ParseAddr(string(host))
	return addr, addr.Is4()
}

// isIPv4 reports whether host is an address in dotted decimal notation.
func isIPv4[Text string | []byte](host Text) bool {
	_, ok := parseIPv4(host)
	return ok
}

// embeddedIPv4Prefixes lists the well-known prefixes whose last 32 bits are written in
// dotted decimal notation (RFC 5952 §5). netip itself handles only ::ffff:0:0/96.
var embeddedIPv4Prefixes = []struct {
	prefix netip.Prefix
	text   string
}{
	{netip.MustParsePrefix("::ffff:0:0:0/96"), "::ffff:0:"},
	{netip.MustParsePrefix("64:ff9b::/96"), "64:ff9b::"},
	{netip.MustParsePrefix("::/96"), "::"},
}

// lowAddressPrefix contains ::1 and the adjacent addresses, which embed no IPv4 address.
var lowAddressPrefix = netip.MustParsePrefix("::/112")

// appendIPLiteral appends the normal form of literal, which must be valid, to dst.
func appendIPLiteral(dst []byte, literal string) []byte {
	if isIPvFuture(literal) {
		return appendLowerCase(dst, literal)
	}
	addr, _ := parseIPv6(literal)
	dst = append(dst, '[')
	for _, embedding := range embeddedIPv4Prefixes {
		if embedding.prefix.Contains(addr) && !lowAddressPrefix.Contains(addr) {
			bytes := addr.As16()
			dst, addr = append(dst, embedding.text...), netip.AddrFrom4([4]byte(bytes[12:]))
			break
		}
	}
	return append(addr.AppendTo(dst), ']')
}
