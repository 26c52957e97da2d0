package uriref

import "fmt"

// This file defines host mappers, and applies them to the host of a reference.

// A RegNameMapper rewrites a registered name during normalization, for example to apply
// IDNA, to replace an alias or to reject a host. [HostProfile.ASCIIMapper] and
// [HostProfile.UnicodeMapper] return the built-in mappers.
//
// [Reference.Normalize] and [Reference.MapHost] call it once, first, with the host as it
// was written: in its original letter case, and percent-encoded. It is not called for an
// IP address, an empty host or a URN. Its error is returned unwrapped.
//
// Normalize does not validate its result; MapHost and [Middleware] do.
type RegNameMapper func(regName string) (string, error)

// ASCIIMapper returns a mapper that percent-decodes a registered name and applies
// [NormalizeHost], so that "Faß.de" becomes "xn--fa-hia.de".
//
// The mapper cannot change the structure of a reference. It returns a [*HostError] for a
// result that contains "%" or a character that is invalid in a host, or that is an IPv4
// address.
func (p HostProfile) ASCIIMapper() RegNameMapper {
	return func(regName string) (string, error) { return p.mapRegName(regName, aLabels) }
}

// UnicodeMapper is like [HostProfile.ASCIIMapper], but applies [HostToUnicode].
func (p HostProfile) UnicodeMapper() RegNameMapper {
	return func(regName string) (string, error) { return p.mapRegName(regName, uLabels) }
}

const errMapsToIPv4 constantError = "name maps to an IPv4 address"

// mapRegName implements the built-in mappers.
func (p HostProfile) mapRegName(regName string, form labelForm) (string, error) {
	if name, ok := convertHostFast(regName); ok && !isIPv4(name) { // it needs no decoding or further check
		return name, nil
	}
	if len(regName) > escapeLength*maxHostLength {
		return "", &HostError{errHostTooLong}
	}
	decodedName, err := decodeValidEscapes(regName)
	if err != nil {
		return "", &HostError{err}
	}
	name, err := p.convertHost(decodedName, form)
	if err != nil {
		return "", err
	}
	if isIPv4(name) {
		return "", &HostError{errMapsToIPv4}
	}
	if p.SkipSTD3Rules { // otherwise its only ASCII characters are letters, digits, "-" and "."
		if end := regNameScanTable.getValidPrefixLength(cutBeforeByte(name, '%'), iriReference); end < len(name) {
			return "", &HostError{fmt.Errorf("mapped name contains %s, which is not allowed in the host of a URI", quoteRune(rune(name[end])))}
		}
	}
	return name, nil
}

// MapHost returns r with its host replaced by the result of mapper, and every other
// byte unchanged. Use it to combine a mapper with [Reference.Canonical],
// [Reference.Simplify], [Reference.Contains], [Reference.URL] or ==.
//
// It calls mapper as [Reference.Normalize] does, and returns mapper's error unwrapped. So
// mapper never receives an IP address or an empty host, and cannot replace or reject one.
// Unlike Normalize, it validates the result: anything but a non-empty registered name or
// IP address gives a [*ParseError].
//
// If mapper is nil, is not called or returns the same host, MapHost returns r without
// allocating.
func (r Reference) MapHost(mapper RegNameMapper) (Reference, error) {
	host := r.Host()
	if mapper == nil || !isMappableHost(host) {
		return r, nil
	}
	mappedHost, err := applyMapper(mapper, host, r.getScheme())
	if err != nil {
		return Reference{}, err
	}
	if mappedHost == host {
		return r, nil
	}
	if err := validateMappedHost(mappedHost); err != nil {
		return Reference{}, err
	}
	hostStart := r.findHostStart()
	return Parse(r.text[:hostStart] + mappedHost + r.text[hostStart+len(host):])
}

// isMappableHost reports whether host, which must be valid, is passed to a mapper: it
// is a non-empty registered name.
func isMappableHost(host string) bool { return host != "" && host[0] != '[' && !isIPv4(host) }

// applyMapper calls mapper with regName. A mapper does not know the scheme, so under a
// case-sensitive scheme, a change of ASCII letter case alone is reverted.
func applyMapper(mapper RegNameMapper, regName string, scheme schemeID) (string, error) {
	mappedHost, err := mapper(regName)
	if err != nil || !scheme.hasRule(hasCaseSensitiveHost) {
		return mappedHost, err
	}
	// A mapper may also have decoded letters, as the built-in ones do for "Qm%41b".
	for _, original := range [...]string{regName, normalizeEscapes(regName)} {
		if equalFoldASCII(mappedHost, original) {
			return original, nil
		}
	}
	return mappedHost, nil
}

const errMappedToNonHost constantError = "expected a non-empty registered name or IP address"

// validateMappedHost returns an error unless host is a non-empty host of any kind.
func validateMappedHost(host string) error {
	if host == "" || getValidHostLength(host) < len(host) {
		return newArgumentError("result of the host mapper", ComponentHost, errMappedToNonHost)
	}
	return nil
}
