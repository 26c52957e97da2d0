package uriref

import (
	"slices"
	"strings"
	"testing"
)

// Each group is either zero or non-zero, so this covers every run of zeros that RFC 5952
// compares.
func TestNormalizeIPv6WithEveryZeroGroupPattern(t *testing.T) {
	for _, value := range []string{"FFFF", "01"} {
		for zeros := range 256 {
			groups := slices.Repeat([]string{value}, 8)
			for i := range groups {
				if zeros>>i&1 != 0 {
					groups[i] = "0"
				}
			}
			checkNormalize(t, "//["+strings.Join(groups, ":")+"]")
		}
	}
}

func TestScanIPLiteralErrors(t *testing.T) {
	for literal, expected := range map[string]error{
		"[::1]": nil, "[v1.a]": nil, "[::1": errUnclosedIPLiteral, "[::1/]": errUnclosedIPLiteral, "[::1%25a]": errIPv6Zone,
		"[]": errInvalidIPv6, "[1.2.3.4]": errInvalidIPv6, "[::1.2.3.04]": errInvalidIPv6, "[v.a]": errInvalidIPvFuture, "[v1.]": errInvalidIPvFuture,
	} {
		if _, err := scanIPLiteral(literal); err != expected {
			t.Errorf("%s: %v, expected %v", literal, err, expected)
		}
	}
}
