package uriref

import (
	"testing"
)

func TestParseFlagsAreDisjoint(t *testing.T) {
	all := []parseFlags{
		authorityPresent, userinfoPresent, portPresent, emptyHost, upperCaseScheme, upperCaseHost, upperCaseNID, ipLiteral,
		redundantPort, emptyPathNeedsSlash, dotSegment, needsSlowPath, schemeIDMask,
	}
	for _, component := range []parseFlags{userinfoFlagMask, hostFlagMask, pathFlagMask, queryFlagMask, fragmentFlagMask} {
		all = append(all, nonCanonicalEscape&component, nonASCIIEscape&component, nonASCIILiteral&component)
	}
	var seenFlags parseFlags
	for i, flag := range all {
		if flag == 0 || seenFlags.hasAny(flag) {
			t.Errorf("flag %d is %#x, after %#x", i, flag, seenFlags)
		}
		seenFlags |= flag
	}
	if seenFlags != ^parseFlags(0) {
		t.Errorf("the bits %#x are not listed here; a new flag of the path, query or fragment must also be added to the mask of that part", ^seenFlags)
	}
}

func TestParseFlagsDependOnlyOnTheirComponent(t *testing.T) {
	g := newGenerator(5)
	for range getIterationCount(5000) {
		r := g.generateReference()
		if r.hasSchemeRule(isURN) {
			continue
		}
		prefix, suffix := MustParse(r.text[:r.pathStart]), MustParse(r.getQueryAndFragment())
		if prefix.flags&^emptyPathNeedsSlash != r.flags&schemeAuthorityMask || suffix.flags != r.flags&queryFragmentMask {
			t.Fatalf("%q has %#x, its scheme and authority %#x, and its query and fragment %#x", r, r.flags, prefix.flags, suffix.flags)
		}
	}
}
