package uriref

// This file defines the options that the parser takes and the flags that it computes.

// A parseMode is a set of parser options. The first three select a rule of RFC 3986 or
// RFC 3987.
type parseMode uint8

const (
	asciiOnly parseMode = 1 << iota
	requireScheme
	rejectFragment
	ignoreLengthLimit  // for text that this package has built
	omitErrorDetail    // do not allocate an error for an invalid character
	ignoreVectorResult // for tests that compare parseVector with the scalar parser

	iriReference parseMode = 0
)

// hasAny reports whether m has any of the given options.
func (m parseMode) hasAny(options parseMode) bool { return m&options != 0 }

// parseFlags records properties of a reference, such as "the host has an upper-case
// letter". Most references are already normal, and the flags let later code detect that
// without reading the text again. They are a function of the text alone, so that
// references with equal text are ==.
//
// From the least significant bit:
//
//	userinfo  host  path  query  fragment │ reference flags │ schemeID
//	└──── three component flags each ─────┘
//
// A flag that indicates a possible change is conservative: it may be set although
// normalization changes nothing, but it is never clear if normalization changes something.
type parseFlags uint32

// The component flags. Each constant contains the bits of all five components, so
// nonCanonicalEscape & pathFlagMask is the bit of the path.
const (
	// An escape has a lower-case digit (%2f) or encodes an unreserved character (%41).
	// In a host, every escape sets this flag.
	nonCanonicalEscape = firstComponentFlagMask << iota

	// An escape encodes a non-ASCII byte (%C3).
	nonASCIIEscape

	// A non-ASCII byte appears unescaped.
	nonASCIILiteral

	flagsPerComponent = iota
)

// The masks that select the component flags of one component.
const (
	userinfoFlagMask parseFlags = (1<<flagsPerComponent - 1) << (iota * flagsPerComponent)
	hostFlagMask
	pathFlagMask
	queryFlagMask
	fragmentFlagMask

	componentFlagBitCount = iota * flagsPerComponent

	// firstComponentFlagMask contains the lowest bit of each of those masks.
	firstComponentFlagMask parseFlags = (1<<componentFlagBitCount - 1) / (1<<flagsPerComponent - 1)
)

// componentFlagMasks maps a component to its mask. The scheme and the port have none.
var componentFlagMasks = [...]parseFlags{
	ComponentUserinfo: userinfoFlagMask,
	ComponentHost:     hostFlagMask,
	ComponentPath:     pathFlagMask,
	ComponentQuery:    queryFlagMask,
	ComponentFragment: fragmentFlagMask,
}

// The reference flags.
const (
	authorityPresent parseFlags = 1 << (componentFlagBitCount + iota)
	userinfoPresent
	portPresent
	emptyHost // there is an authority, and its host is empty

	upperCaseScheme     // the scheme has an upper-case letter
	upperCaseHost       // a registered name has an upper-case letter
	upperCaseNID        // the namespace identifier of a URN has an upper-case letter
	ipLiteral           // the host is enclosed in brackets
	redundantPort       // normalization removes the port
	emptyPathNeedsSlash // normalization replaces the empty path with "/"
	dotSegment          // a path segment is "." or ends with ".."

	// needsSlowPath is set by the scanTable of a fast path for text that the fast path
	// cannot handle. The parser never sets it.
	needsSlowPath

	// The remaining bits contain the schemeID, which is 0 if there is no scheme.
	schemeIDShift            = componentFlagBitCount + iota
	schemeIDMask  parseFlags = ^parseFlags(0) >> schemeIDShift << schemeIDShift
)

// needsRawPath is set by a scanTable for a path that may differ from the default encoding of
// net/url. It uses the bit of needsSlowPath, so no table can set both.
const needsRawPath = needsSlowPath

// The masks that select the flags by the part of the text that determines them. A
// reference that copies a part of another one can copy the flags of that part too.
const (
	queryFragmentMask     = queryFlagMask | fragmentFlagMask
	pathScanMask          = pathFlagMask | dotSegment
	pathAndSchemeRuleMask = pathScanMask | upperCaseNID | emptyPathNeedsSlash
	schemeAuthorityMask   = ^(pathAndSchemeRuleMask | queryFragmentMask)
)

// hasAny reports whether f has any of the flags in mask.
func (f parseFlags) hasAny(mask parseFlags) bool { return f&mask != 0 }

// convertLiteralsToEscapes returns the flags of the same reference after the non-ASCII bytes of
// its path, query and fragment are percent-encoded.
func (f parseFlags) convertLiteralsToEscapes() parseFlags {
	literalFlags := f & nonASCIILiteral &^ schemeAuthorityMask
	return f&^literalFlags | literalFlags/(nonASCIILiteral/nonASCIIEscape)
}
