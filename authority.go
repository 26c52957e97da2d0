package uriref

// This file parses the authority of a reference (RFC 3986 §3.2).

// scanAuthority returns the end and the flags of the authority that starts at s[start].
func scanAuthority(s string, start int, scheme schemeID, mode parseMode) (end int, flags parseFlags, err error) {
	end = findAuthorityEnd(s, start)
	userinfo, hostPort, found := splitUserinfo(s[start:end])
	if found {
		userinfoEnd, userinfoFlags := userinfoScanTable.scanValidText(s, start, mode)
		if userinfoEnd < start+len(userinfo) {
			return 0, 0, newCharacterError(s, userinfoEnd, ComponentUserinfo, mode)
		}
		flags = userinfoPresent | userinfoFlags
	}
	hostStart := end - len(hostPort)
	portEnd, hostFlags := scanHostPort(s, hostStart, scheme, mode)
	if portEnd < end {
		return 0, 0, newHostPortError(s, hostStart, portEnd, flags|hostFlags, mode)
	}
	return end, flags | hostFlags, nil
}

// scanHostPort returns the end and the flags of the longest host and port that start at
// s[start]. scheme determines whether the port is redundant.
func scanHostPort(s string, start int, scheme schemeID, mode parseMode) (end int, flags parseFlags) {
	// An IPv4 address also matches the grammar of a registered name.
	end, flags = regNameScanTable.scanValidText(s, start, mode)
	if end == start {
		end, flags = start+getIPLiteralLength(s[start:]), ipLiteral
	}
	if end == start {
		flags = emptyHost
	}
	if end < len(s) && s[end] == ':' {
		portStart := end + 1
		end = digitBytes.findSpanEnd(s, portStart)
		flags |= portPresent
		if scheme.hasRule(removesDefaultPort) && scheme.isDefaultOrEmptyPort(s[portStart:end]) {
			flags |= redundantPort
		}
	}
	return end, flags
}
