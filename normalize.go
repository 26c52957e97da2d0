package uriref

import "fmt"

// NormalizeOptions configures normalization. The zero value applies only the rules of
// [Reference.Normalize].
type NormalizeOptions struct {
	// A new option must also be checked in isKnownNormalized, and where prepareStages sets
	// rewriteEnd. Both skip text that the flags of a reference show to be normal.

	// Transform specifies how non-ASCII characters are represented.
	Transform Transform

	// MapRegName, if not nil, rewrites a registered name before the first stage.
	MapRegName RegNameMapper
}

// Normalize parses s with [Parse] and returns its normal form. See [Reference.Normalize].
func Normalize(s string, opts NormalizeOptions) (string, error) {
	r, err := Parse(s)
	if err != nil {
		return "", err
	}
	return r.Normalize(opts)
}

// Normalize returns the normal form of r. It applies five stages:
//
//  1. Case: the scheme and an ASCII host become lower case, and the hex digits of
//     escapes upper case. An IPv6 address is formatted as in RFC 5952.
//  2. Percent-encoding: escapes of letters, digits and "-._~" are decoded. No other
//     escape is, so %2F never becomes "/".
//  3. Dot segments: "." and ".." are removed.
//  4. Scheme: under http, https, ws and wss, a default or empty port is removed, and an
//     empty path becomes "/".
//  5. The [Transform] in opts.
//
// These are the rules of RFC 3986 §6.2.2 and §6.2.3, except where those would make r
// identify another resource:
//
//   - A host keeps its letter case if it contains %2F, as the path of a socket does, and
//     under ipfs, ipns and android-app.
//   - A path keeps its dot segments if it is relative ("../a"), or if it is rootless and
//     would lose its first segment ("file:../app.db"). It also keeps them under data,
//     javascript, mailto, blob, jar, view-source, filesystem, jdbc, doi, tag, cid, mid,
//     s3 and gs.
//   - In a URN, only the letter case of the scheme, the NID and hex digits changes.
//
// Without a mapper, the result is a valid reference and is its own normal form. The only
// errors are the mapper's, which are returned unwrapped, and an unknown Transform.
//
// For text of up to a few kilobytes, Normalize does not allocate if r is already normal, and
// otherwise allocates once. Longer text may also need a work buffer.
func (r Reference) Normalize(opts NormalizeOptions) (string, error) {
	if r.isKnownNormalized(opts) {
		return r.text, nil
	}
	var n normalizer
	if err := n.prepareStages(r, opts); err != nil {
		return "", err
	}
	if n.rewriteEnd == 0 {
		return r.text, nil
	}
	rewritten := n.appendReference(newWorkBuffer(n.computeBufferSize(r)), r)
	if string(rewritten) == r.text[:n.rewriteEnd] {
		return r.text, nil
	}
	return concatToString(rewritten, r.text[n.rewriteEnd:]), nil
}

// AppendNormalized appends the result of [Reference.Normalize] to dst. It does not allocate
// if dst has the capacity for the result. It may overwrite all the spare capacity of dst,
// and takes any further work buffer from a pool. On an error, it returns dst unchanged.
func (r Reference) AppendNormalized(dst []byte, opts NormalizeOptions) ([]byte, error) {
	if r.isKnownNormalized(opts) {
		return append(dst, r.text...), nil
	}
	var n normalizer
	if err := n.prepareStages(r, opts); err != nil {
		return dst, err
	}
	// The result may fit in dst although the intermediate text does not.
	switch size := n.computeBufferSize(r); {
	case n.rewriteEnd == 0:
	case size <= cap(dst)-len(dst):
		dst = n.appendReference(dst, r)
	case size <= maxStackBufferSize:
		dst = append(dst, n.appendReference(newWorkBuffer(size), r)...)
	default:
		buf := getPooledBuffer(size)
		dst = append(dst, n.appendReference(*buf, r)...)
		putPooledBuffer(buf, size)
	}
	return append(dst, r.text[n.rewriteEnd:]...), nil
}

var canonicalOptions = NormalizeOptions{Transform: TransformURI}

// Canonical returns the normal form of r under [TransformURI], which is the same for an
// IRI and its URI. Use it to compare with == and as a map key.
func (r Reference) Canonical() Reference {
	switch pendingFlags := r.flags & normalizationMasks[TransformURI]; {
	case pendingFlags == 0:
		return r
	case !pendingFlags.hasAny(^nonASCIILiteral | schemeAuthorityMask):
		return r.encodeNonASCII() // fast path: about 30% faster than parsing the result
	}
	if text, _ := r.Normalize(canonicalOptions); text != r.text { // every IP literal is pending, although most are normal
		return parseTrusted(text)
	}
	return r
}

// Equivalent reports whether r and other have the same [Reference.Canonical] form. It does
// not resolve references or apply IDNA. It may be false for references that a server treats
// as equal, such as "/a:b" and "/a%3Ab", so it is not suitable for a deny-list. It does not
// allocate for text of up to a few kilobytes.
func (r Reference) Equivalent(other Reference) bool {
	if r.isKnownNormalized(canonicalOptions) {
		r, other = other, r
	}
	if r.isKnownNormalized(canonicalOptions) {
		return r.text == other.text
	}
	canonical, _ := r.AppendNormalized(newWorkBuffer(computeEncodedSize(r.text)), canonicalOptions)
	if other.isKnownNormalized(canonicalOptions) {
		return string(canonical) == other.text
	}
	otherCanonical, _ := other.AppendNormalized(newWorkBuffer(computeEncodedSize(other.text)), canonicalOptions)
	return string(canonical) == string(otherCanonical)
}

// A stage can change a reference only if the reference has one of the stage's flags.
const (
	caseStageFlags       = upperCaseScheme | upperCaseHost | upperCaseNID | ipLiteral | nonCanonicalEscape
	percentStageFlags    = nonCanonicalEscape
	dotSegmentStageFlags = dotSegment | nonCanonicalEscape&pathFlagMask // %2E decodes to "."
	schemeStageFlags     = redundantPort | emptyPathNeedsSlash

	commonStageFlags = caseStageFlags | percentStageFlags | dotSegmentStageFlags | schemeStageFlags
)

// normalizationMasks maps a transform to the flags of all five stages.
var normalizationMasks = [...]parseFlags{
	TransformNone: commonStageFlags,
	TransformURI:  commonStageFlags | nonASCIILiteral,
	TransformIRI:  commonStageFlags | nonASCIIEscape,
}

// isKnownNormalized reports whether the flags of r show that it is normal under opts. False
// negatives are possible.
func (r Reference) isKnownNormalized(opts NormalizeOptions) bool {
	return opts.MapRegName == nil && opts.Transform <= TransformIRI && !r.flags.hasAny(normalizationMasks[opts.Transform])
}

// A normalizer applies the stages to one reference, or to a part of one.
type normalizer struct {
	pendingFlags       parseFlags // the flags for which a stage must run
	scheme             schemeID
	transform          Transform
	removesDotSegments bool
	isHostMapped       bool   // mappedHost replaces the host
	mappedHost         string // the result of the mapper
	rewriteEnd         int    // the text from this offset on is already normal
}

// newCanonicalNormalizer returns the TransformURI normalizer for text that has flags.
func newCanonicalNormalizer(flags parseFlags) normalizer {
	return normalizer{
		pendingFlags:       flags & normalizationMasks[TransformURI],
		scheme:             flags.getScheme(),
		transform:          TransformURI,
		removesDotSegments: flags.hasAny(dotSegmentStageFlags),
	}
}

// prepareStages validates opts, calls the mapper, and initializes n for r.
func (n *normalizer) prepareStages(r Reference, opts NormalizeOptions) (err error) {
	if opts.Transform > TransformIRI {
		return fmt.Errorf("uriref: unknown %v", opts.Transform)
	}
	n.pendingFlags, n.scheme, n.transform = r.flags&normalizationMasks[opts.Transform], r.getScheme(), opts.Transform
	n.removesDotSegments = n.pendingFlags.hasAny(dotSegmentStageFlags) && !r.shouldPreserveDotSegments()
	if !n.removesDotSegments {
		n.pendingFlags &^= dotSegment
	}

	if opts.MapRegName != nil {
		if host := r.Host(); isMappableHost(host) {
			if n.mappedHost, err = applyMapper(opts.MapRegName, host, n.scheme); err != nil {
				return err
			}
			// For an ASCII host with no escape, stage 1 makes a change of case irrelevant.
			n.isHostMapped = r.flags.hasAny(hostFlagMask) || n.mappedHost != host && !equalFoldASCII(n.mappedHost, host)
		}
	}

	switch {
	case n.pendingFlags.hasAny(fragmentFlagMask):
		n.rewriteEnd = len(r.text)
	case n.pendingFlags.hasAny(queryFlagMask):
		n.rewriteEnd = int(r.queryEnd)
	case n.pendingFlags.hasAny(pathAndSchemeRuleMask):
		n.rewriteEnd = int(r.pathEnd)
	case n.pendingFlags != 0 || n.isHostMapped:
		n.rewriteEnd = int(r.pathStart)
	}
	return nil
}

// computeBufferSize returns an upper bound on the capacity that appendReference uses.
func (n *normalizer) computeBufferSize(r Reference) int {
	size := maxNormalizationGrowth + n.rewriteEnd
	if n.pendingFlags.hasAny(nonASCIILiteral) {
		size = computeEncodedSize(r.text[:n.rewriteEnd])
	}
	return size + escapeLength*len(n.mappedHost)
}

// appendReference appends the normal form of r.text[:n.rewriteEnd] to dst.
func (n *normalizer) appendReference(dst []byte, r Reference) []byte {
	if r.hasSchemeRule(isURN) {
		return appendNormalizedURN(dst, r.text[:n.rewriteEnd])
	}
	dst = n.appendSchemeAndAuthority(dst, r)
	if n.pendingFlags.hasAny(emptyPathNeedsSlash) { // stage 4
		dst = append(dst, '/')
	}
	if pathStart := len(dst); n.rewriteEnd > int(r.pathStart) {
		if dst = n.appendPath(dst, r.Path()); !r.HasAuthority() {
			dst = insertDisambiguationPrefix(dst, pathStart)
		}
	}
	if n.rewriteEnd > int(r.pathEnd) {
		dst = n.appendComponent(dst, r.text[r.pathEnd:r.queryEnd], ComponentQuery)
	}
	if n.rewriteEnd > int(r.queryEnd) {
		dst = n.appendComponent(dst, r.text[r.queryEnd:], ComponentFragment)
	}
	return dst
}

// appendSchemeAndAuthority appends the normal form of r up to its path to dst.
func (n *normalizer) appendSchemeAndAuthority(dst []byte, r Reference) []byte {
	text := r.text[:r.pathStart]
	if !n.pendingFlags.hasAny(schemeAuthorityMask) && !n.isHostMapped {
		return append(dst, text...)
	}
	if !r.HasAuthority() {
		return appendLowerCase(dst, text)
	}
	// Fast path, about 30% faster, for an ASCII DNS name as in "HTTP://Example.com:80".
	if !n.isHostMapped && !r.flags.hasAny(userinfoPresent|hostFlagMask|ipLiteral) && !n.scheme.hasRule(hasCaseSensitiveHost) {
		if n.pendingFlags.hasAny(redundantPort) {
			text = text[:len(text)-len(r.Port())-len(":")]
		}
		return appendLowerCase(dst, text)
	}
	dst = appendLowerCase(dst, text[:r.findAuthorityStart()])
	if r.HasUserinfo() {
		dst = append(n.appendComponent(dst, r.Userinfo(), ComponentUserinfo), '@')
	}
	return n.appendHostPort(dst, r.getHostPort())
}

// appendHostPort appends the normal form of the valid hostPort to dst.
func (n *normalizer) appendHostPort(dst []byte, hostPort string) []byte {
	host, _, _ := splitHostPort(hostPort)
	dst = n.appendHost(dst, host)
	if n.pendingFlags.hasAny(redundantPort) { // stage 4
		return dst
	}
	return append(dst, hostPort[len(host):]...)
}

// appendHost appends the normal form of the valid host, or of the mapped host, to dst.
func (n *normalizer) appendHost(dst []byte, host string) []byte {
	switch {
	case n.isHostMapped:
		return n.newRegNameNormalizer(n.mappedHost).appendNormalized(dst, n.mappedHost)
	case n.pendingFlags.hasAny(ipLiteral):
		return appendIPLiteral(dst, host)
	case !n.pendingFlags.hasAny(upperCaseHost | hostFlagMask):
		return append(dst, host...)
	}
	regNameNormalizer := n.newRegNameNormalizer(host)
	result := regNameNormalizer.appendNormalized(dst, host)
	if n.pendingFlags.hasAny(hostFlagMask) && n.transform != TransformIRI && isIPv4(result[len(dst):]) {
		// Decoding must not convert a name such as "%31.2.3.4" to an address.
		regNameNormalizer.preservesEscapes = true
		return regNameNormalizer.appendNormalized(dst, host)
	}
	return result
}

// newRegNameNormalizer returns the normalizer for stages 1, 2 and 5 of regName.
func (n *normalizer) newRegNameNormalizer(regName string) escapeNormalizer {
	// Case folding applies only to a name that is ASCII before or after the transform
	// (RFC 3987 §5.3.2.1). A name that contains %2F is the path of a socket.
	isFoldable := n.transform == TransformURI || isASCII(regName)
	isDNSName := !n.scheme.hasRule(hasCaseSensitiveHost) && !containsEscapedByte(regName, '/')
	return escapeNormalizer{component: ComponentHost, transform: n.transform, foldsCase: isFoldable && isDNSName}
}

// appendPath appends the normal form of path to dst. Stage 3 must follow decoding.
func (n *normalizer) appendPath(dst []byte, path string) []byte {
	pathStart := len(dst)
	dst = n.appendComponent(dst, path, ComponentPath)
	if n.removesDotSegments {
		dst = removeDotSegments(dst, pathStart)
	}
	return dst
}

// appendComponent appends s, the text of component, to dst after stages 1, 2 and 5.
func (n *normalizer) appendComponent(dst []byte, s string, component Component) []byte {
	switch pendingFlags := n.pendingFlags & componentFlagMasks[component]; {
	case pendingFlags == 0:
		return append(dst, s...)
	case !pendingFlags.hasAny(nonCanonicalEscape | nonASCIIEscape): // fast path, up to twice as fast: only stage 5 applies
		return appendEncodedNonASCII(dst, s)
	}
	return escapeNormalizer{component: component, transform: n.transform}.appendNormalized(dst, s)
}

// getCanonicalHost returns the host of r.Canonical().
func (r Reference) getCanonicalHost() string {
	host, n := r.Host(), newCanonicalNormalizer(r.flags)
	return reuseOrCopyString(n.appendHost(newWorkBuffer(len(host)), host), host)
}
