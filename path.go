package uriref

import (
	"bytes"
	"slices"
	"strings"
)

// This file removes dot segments from paths, and finds the paths that servers interpret
// differently.

// isAbsolutePath reports whether path starts with "/" (RFC 3986 §3.3).
func isAbsolutePath(path string) bool { return strings.HasPrefix(path, "/") }

// getDirectory returns path up to and including its last "/".
func getDirectory[Text string | []byte](path Text) Text {
	end := len(path)
	for end > 0 && path[end-1] != '/' {
		end--
	}
	return path[:end]
}

// getInheritedPath returns the part of basePath that precedes the path of relative in its target
// (RFC 3986 §5.2.2). relative must have neither a scheme nor an authority.
func getInheritedPath[Text string | []byte](basePath Text, relative string) Text {
	switch {
	case inheritsQuery(relative) || relative[0] == '?':
		return basePath
	case slashBytes[relative[0]]:
		return basePath[:0]
	}
	return getDirectory(basePath)
}

// inheritsQuery reports whether the target of relative, which has neither a scheme nor an
// authority, has the query of the base.
func inheritsQuery(relative string) bool { return relative == "" || relative[0] == '#' }

// mergeSlashes replaces each run of slashes in path with one slash.
func mergeSlashes(path string) string {
	if !strings.Contains(path, "//") {
		return path
	}
	return string(slices.CompactFunc([]byte(path), func(a, b byte) bool { return a == '/' && b == '/' }))
}

// disambiguationPrefix precedes a path that starts with "//" in a reference that has no
// authority. Without it, the path of "x:/.//a" would parse as the host of "x://a".
const disambiguationPrefix = "/."

// getDisambiguationPrefix returns disambiguationPrefix if path starts with "//", or else "".
func getDisambiguationPrefix[Text string | []byte](path Text) string {
	return includeIf(len(path) >= len("//") && path[0] == '/' && path[1] == '/', disambiguationPrefix)
}

// insertDisambiguationPrefix inserts any disambiguation prefix before the path at buf[pathStart:].
func insertDisambiguationPrefix(buf []byte, pathStart int) []byte {
	return slices.Insert(buf, pathStart, []byte(getDisambiguationPrefix(buf[pathStart:]))...)
}

// removeDotSegments applies RFC 3986 §5.2.4 in place to the path at buf[pathStart:], and
// returns the resized buf. The new path may start with "//".
func removeDotSegments(buf []byte, pathStart int) []byte {
	// The output is buf[pathStart:outputEnd], and the input is buf[inputStart:]. No dot
	// segment starts in buf[inputStart:i].
	outputEnd, inputStart := pathStart, pathStart
	for i := pathStart; ; {
		distance := bytes.IndexByte(buf[i:], '.')
		if distance < 0 {
			break
		}
		dot := i + distance
		i = dot + 1
		if i < len(buf) && buf[i] == '.' {
			i++
		}
		if i < len(buf) && buf[i] != '/' || dot > pathStart && buf[dot-1] != '/' {
			continue // buf[dot:i] is not a whole segment
		}

		if dot == inputStart { // steps 2A and 2D: remove it from the start of a rootless path
			i = min(i+1, len(buf))
			inputStart = i
			continue
		}
		outputEnd = shiftBytesLeft(buf, outputEnd, inputStart, dot-1)
		inputStart = i
		if i-dot == len("..") { // step 2C: remove the last output segment
			outputEnd = pathStart + max(bytes.LastIndexByte(buf[pathStart:outputEnd], '/'), 0)
		}
		if inputStart == len(buf) { // a final dot segment identifies a directory
			buf[outputEnd] = '/'
			outputEnd++
		}
	}
	return buf[:shiftBytesLeft(buf, outputEnd, inputStart, len(buf))]
}

// applyLeadingDotSegments is the fast path of removeDotSegments for directory + path. It
// copies nothing, which makes resolving relative paths about 20% faster. It removes each
// leading "./" and "../" from path, and for each "../" the last segment from directory, which
// must then start and end with "/".
func applyLeadingDotSegments(directory, path string) (newDirectory, rest string) {
	for {
		switch {
		case strings.HasPrefix(path, "./"):
			path = path[len("./"):]
		case strings.HasPrefix(path, "../"):
			directory, path = getDirectory(directory[:max(len(directory)-1, 1)]), path[len("../"):]
		default:
			return directory, path
		}
	}
}

// decodeDotSegment returns "." or ".." if segment decodes to that, or else "".
func decodeDotSegment(segment string) string {
	dotCount := 0
	for ; segment != ""; dotCount++ {
		b, size := decodeByte(segment)
		if b != '.' || dotCount == len("..") {
			return ""
		}
		segment = segment[size:]
	}
	return ".."[:dotCount]
}

// containsDotSegment reports whether a segment of path decodes to "." or "..".
func containsDotSegment(path string) bool {
	for segment := range strings.SplitSeq(path, "/") {
		if decodeDotSegment(segment) != "" {
			return true
		}
	}
	return false
}

// traversesAboveRoot reports whether a ".." segment of the rootless path leaves the
// directory in which path starts. removeDotSegments would silently ignore that segment.
func traversesAboveRoot(path string) bool {
	depth := 0
	for segment := range strings.SplitSeq(path, "/") {
		switch decodeDotSegment(segment) {
		case "":
			depth++
		case "..":
			depth--
		}
		if depth < 0 {
			return true
		}
	}
	return false
}

// pathAmbiguities is a set of properties of a path that servers interpret differently.
// For example, some servers resolve "/a/..%2Fb" and "/a/..;/b" to "/b".
//
// The decoded path is the interpretation of the most lenient server: the path is
// percent-decoded once and split at "/" and "\", and each segment is truncated at ";".
type pathAmbiguities uint8

const (
	decodedDotSegment    pathAmbiguities = 1 << iota // "." in the decoded path
	decodedDotDotSegment                             // ".." in the decoded path
	encodedNUL                                       // %00, which terminates a string in C
	encodedSeparator                                 // %2F, %5C or "\"
	pathParams                                       // ";", or %3B before the last segment
	decodedEmptySegment                              // an empty segment in the decoded path only
	emptySegment                                     // "//"

	anyDecodedDotSegment = decodedDotSegment | decodedDotDotSegment
)

// hasAny reports whether a has any of the ambiguities in mask.
func (a pathAmbiguities) hasAny(mask pathAmbiguities) bool { return a&mask != 0 }

// dotSegmentAmbiguities maps the length of a decoded dot segment to its ambiguity.
var dotSegmentAmbiguities = [...]pathAmbiguities{0, decodedDotSegment, decodedDotDotSegment}

// emptyOrDotSegmentPattern matches each segment that is empty or starts with ".".
var emptyOrDotSegmentPattern = flagPattern{needsSlowPath, pattern{anyByte, newByteSet("/"), newByteSet("/.")}}

// ambiguityFastPathTable is the fast path of findPathAmbiguities, and nearly halves the time
// of Contains. It accepts only paths with no ambiguity.
var ambiguityFastPathTable = newScanTable(ComponentPath, strings.ReplaceAll(pchars, ";", "")+"/%",
	append(listEscapePatterns(needsSlowPath, "\x00./;\\"), emptyOrDotSegmentPattern)...)

// findPathAmbiguities returns the ambiguities of the encoded path. An empty last segment
// is not an ambiguity.
func findPathAmbiguities(path string) (found pathAmbiguities) {
	path = strings.TrimPrefix(path, "/")
	if ambiguityFastPathTable.acceptsAll(path, needsSlowPath) {
		return 0
	}

	// The name of the current segment starts at nameStart, and ends at its first ";".
	nameStart, nameEnd := 0, len(path)
	for i, size := 0, 0; i < len(path); i += size {
		var b byte
		switch b, size = decodeByte(path[i:]); b {
		case 0:
			found |= encodedNUL
		case ';':
			if nameEnd = min(nameEnd, i); path[i] == ';' {
				found |= pathParams
			}
		case '/', '\\':
			name := path[nameStart:min(nameEnd, i)]
			if path[i] != '/' {
				found |= encodedSeparator
			}
			if nameEnd < i {
				found |= pathParams
			}
			if path[i] == '/' && (i == 0 || path[i-1] == '/') {
				found |= emptySegment
			} else if name == "" {
				found |= decodedEmptySegment
			}
			found |= dotSegmentAmbiguities[len(decodeDotSegment(name))]
			nameStart, nameEnd = i+size, len(path)
		}
	}
	return found | dotSegmentAmbiguities[len(decodeDotSegment(path[nameStart:nameEnd]))]
}
