package uriref

import "strings"

// This file implements reference resolution (RFC 3986 §5.2), and its inverse.

const errBaseMissingScheme constantError = "missing scheme"

// Resolve returns the target of ref, with base as the base URI (RFC 3986 §5.2). It is the
// strict algorithm, in which "http:g" is not relative.
//
// It removes dot segments, and applies no other normalization. If ref has a scheme and
// [Reference.Normalize] preserves its dot segments, Resolve returns ref unchanged; examples
// are URNs, data and s3 URIs, and "file:../app.db". A path that would parse as a host gets
// the prefix "/.".
//
// It returns a [*ParseError] if base has no scheme, or if the result violates a scheme
// rule, as "///a" does with an http base.
//
// It allocates at most once, or twice for a path of more than 4 kB.
func (base Reference) Resolve(ref Reference) (Reference, error) {
	if prefixEnd, suffix, ok := base.mergePathsFast(&ref); ok {
		return base.extendPrefix(base.text[:prefixEnd]+suffix, prefixEnd, &ref).checkLength()
	}

	// RFC 3986 §5.2.2.
	switch {
	case !base.HasScheme():
		return Reference{}, newArgumentError("base", ComponentScheme, errBaseMissingScheme)
	case ref.HasScheme() && (!ref.mayHaveDotSegments() || ref.shouldPreserveDotSegments()):
		return ref, nil
	case ref.HasScheme():
		return ref.parseEdited(recomposeTarget(ref.text[:ref.pathStart], "", ref))
	case ref.HasAuthority():
		target, err := Parse(recomposeTarget(base.Scheme()+":"+ref.text[:ref.pathStart], "", ref))
		return target, wrapAsArgumentError("result", err)
	case ref.Path() == "":
		prefixEnd, _ := base.findInheritedPrefix(ref.text)
		return base.parseEdited(base.text[:prefixEnd] + ref.text)
	}
	return base.parseEdited(recomposeTarget(base.text[:base.pathStart], getInheritedPath(base.getMergePath(), ref.text), ref))
}

// getMergePath returns the path with which a relative path is merged (RFC 3986 §5.2.3).
func (base Reference) getMergePath() string {
	if base.Path() == "" && base.HasAuthority() {
		return "/"
	}
	return base.Path()
}

// recomposeTarget returns schemeAndAuthority, then directory and the path of ref without
// their dot segments, and then the query and fragment of ref (RFC 3986 §5.3).
func recomposeTarget(schemeAndAuthority, directory string, ref Reference) string {
	buf := newWorkBuffer(len(schemeAndAuthority) + len(directory) + len(ref.Path()))
	buf = append(append(append(buf, schemeAndAuthority...), directory...), ref.Path()...)
	if buf = removeDotSegments(buf, len(schemeAndAuthority)); !strings.Contains(schemeAndAuthority, "/") {
		buf = insertDisambiguationPrefix(buf, len(schemeAndAuthority))
	}
	return concatToString(buf, ref.getQueryAndFragment())
}

// parseEdited parses text, which must start with the scheme and authority of r, followed by
// a valid path, query and fragment. It can fail on the length limit or a scheme rule.
func (r Reference) parseEdited(text string) (Reference, error) {
	if len(text) > maxLength {
		return Reference{}, newTooLongError()
	}
	result, err := parseFromPath(text, int(r.pathStart), r.flags&schemeAuthorityMask, iriReference)
	return result, wrapAsArgumentError("result", err)
}

// mergePathsFast is the fast path of Resolve for a relative ref whose dot segments are all at
// its start, and is about 1.5 times as fast. If ok is true, the target is
// base.text[:prefixEnd] + suffix, and suffix is a suffix of ref.text. False negatives are
// allowed.
func (base *Reference) mergePathsFast(ref *Reference) (prefixEnd int, suffix string, ok bool) {
	if ref.pathStart > 0 || !base.HasScheme() || !base.HasAuthority() || base.Path() == "" || base.mayHaveDotSegments() {
		return 0, "", false
	}
	prefixEnd, suffix = base.findInheritedPrefix(ref.text)
	if ref.mayHaveDotSegments() { // then no remaining segment may end with "."
		path := suffix[:len(suffix)-len(ref.getQueryAndFragment())]
		return prefixEnd, suffix, !strings.Contains(path, "./") && !strings.HasSuffix(path, ".")
	}
	return prefixEnd, suffix, true
}

// findInheritedPrefix returns the length of the prefix of base that the target of relative
// inherits, and relative without its leading dot segments. relative must have neither a scheme
// nor an authority. If it has a path, that of base must be absolute.
func (base *Reference) findInheritedPrefix(relative string) (prefixEnd int, suffix string) {
	if inheritsQuery(relative) {
		return int(base.queryEnd), relative
	}
	inheritedPath, suffix := applyLeadingDotSegments(getInheritedPath(base.Path(), relative), relative)
	return int(base.pathStart) + len(inheritedPath), suffix
}

// extendPrefix returns the Reference for text without parsing it. text must be
// base.text[:prefixEnd] followed by a suffix of ref.text, as findInheritedPrefix returns
// them, and its path must have no dot segment.
func (base *Reference) extendPrefix(text string, prefixEnd int, ref *Reference) Reference {
	flags := base.flags&schemeAuthorityMask | ref.flags&^dotSegment
	shift := uint32(len(text) - len(ref.text))
	pathEnd := ref.pathEnd + shift
	switch {
	case prefixEnd > int(base.pathEnd):
		flags, pathEnd = flags|base.flags&(pathScanMask|queryFlagMask), base.pathEnd
	case base.flags.hasAny(pathScanMask): // they may belong to the part that is not inherited
		_, inheritedFlags := pathScanTable.scanBytes(base.text[:prefixEnd], int(base.pathStart))
		flags |= inheritedFlags
	}
	return Reference{text, offsets{base.pathStart, pathEnd, ref.queryEnd + shift}, flags}
}

// Relativize is the inverse of [Reference.Resolve]. It returns a reference that resolves
// against base to the same result as target does, and that is not longer than target.
//
// It prefers a reference that remains correct if both documents move, such as
// "../img/a.svg" or "#top". It returns target if the scheme or the authority differs, or
// if no shorter reference is correct. It compares text as it was written, so normalize
// base and target first for the shortest result.
func (base Reference) Relativize(target Reference) Reference {
	resolvedTarget, err := base.Resolve(target)
	if err != nil || resolvedTarget.text[:resolvedTarget.pathStart] != base.text[:base.pathStart] {
		return target
	}
	// parseCandidate verifies each candidate with Resolve, so unusual paths need no rules here.
	parseCandidate := func(text string) (ref Reference, ok bool) {
		if len(text) >= len(target.text) {
			return Reference{}, false
		}
		ref, err := Parse(text) // a path such as "//a:b/c" is not a valid reference
		result, _ := base.Resolve(ref)
		return ref, err == nil && result == resolvedTarget
	}

	if resolvedTarget.Path() == base.Path() {
		suffixStart := resolvedTarget.pathEnd
		if resolvedTarget.WithoutFragment() == base.WithoutFragment() {
			suffixStart = resolvedTarget.queryEnd
		}
		if ref, ok := parseCandidate(resolvedTarget.text[suffixStart:]); ok {
			return ref
		}
	}
	if !base.HasAuthority() && base.hasSchemeRule(preservesDotSegments) {
		return target // a payload or a name has no directories
	}
	if ref, ok := parseCandidate(base.computeRelativePath(resolvedTarget)); ok {
		return ref
	}
	if ref, ok := parseCandidate(resolvedTarget.text[resolvedTarget.pathStart:]); ok {
		return ref
	}
	return target
}

// computeRelativePath returns the relative path from the directory of base to the path of
// target, followed by the query and fragment of target.
func (base Reference) computeRelativePath(target Reference) string {
	directory, path := getDirectory(base.getMergePath()), target.Path()
	if base.mayHaveDotSegments() {
		directory = string(removeDotSegments([]byte(directory), 0))
	}

	commonLength := 0
	for commonLength < len(directory) && commonLength < len(path) && directory[commonLength] == path[commonLength] {
		commonLength++
	}
	commonLength = len(getDirectory(directory[:commonLength]))

	dotSegments, rest := strings.Repeat("../", strings.Count(directory[commonLength:], "/")), path[commonLength:]
	if dotSegments == "" && (rest == "" || isAbsolutePath(rest) || findFirstSegmentColon(rest) >= 0) {
		dotSegments = "./"
	}
	return dotSegments + target.text[int(target.pathStart)+commonLength:]
}
