package uriref

// This file is the reference implementation: the ABNF of the RFCs as regular expressions,
// and their algorithms step by step. It shares no code with the library, and the property
// and fuzz tests compare the two.

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	abnfPct        = `%[0-9A-Fa-f]{2}`
	abnfUnreserved = `A-Za-z0-9\-._~`
	abnfSubDelims  = `!$&'()*+,;=`
	abnfDecOctet   = `(?:[0-9]|[1-9][0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])`
	abnfIPv4       = abnfDecOctet + `\.` + abnfDecOctet + `\.` + abnfDecOctet + `\.` + abnfDecOctet
	abnfH16        = `[0-9A-Fa-f]{1,4}`
	abnfH16Colon   = `(?:` + abnfH16 + `:)`
	abnfLS32       = `(?:` + abnfH16 + `:` + abnfH16 + `|` + abnfIPv4 + `)`
	abnfIPv6       = abnfH16Colon + `{6}` + abnfLS32 +
		`|::` + abnfH16Colon + `{5}` + abnfLS32 +
		`|(?:` + abnfH16 + `)?::` + abnfH16Colon + `{4}` + abnfLS32 +
		`|(?:` + abnfH16Colon + `{0,1}` + abnfH16 + `)?::` + abnfH16Colon + `{3}` + abnfLS32 +
		`|(?:` + abnfH16Colon + `{0,2}` + abnfH16 + `)?::` + abnfH16Colon + `{2}` + abnfLS32 +
		`|(?:` + abnfH16Colon + `{0,3}` + abnfH16 + `)?::` + abnfH16Colon + abnfLS32 +
		`|(?:` + abnfH16Colon + `{0,4}` + abnfH16 + `)?::` + abnfLS32 +
		`|(?:` + abnfH16Colon + `{0,5}` + abnfH16 + `)?::` + abnfH16 +
		`|(?:` + abnfH16Colon + `{0,6}` + abnfH16 + `)?::`
	abnfIPvFuture = `[vV][0-9A-Fa-f]+\.[` + abnfUnreserved + abnfSubDelims + `:]+`
	abnfUCSChar   = `\x{A0}-\x{D7FF}\x{F900}-\x{FDCF}\x{FDF0}-\x{FFEF}` +
		`\x{10000}-\x{1FFFD}\x{20000}-\x{2FFFD}\x{30000}-\x{3FFFD}\x{40000}-\x{4FFFD}\x{50000}-\x{5FFFD}` +
		`\x{60000}-\x{6FFFD}\x{70000}-\x{7FFFD}\x{80000}-\x{8FFFD}\x{90000}-\x{9FFFD}\x{A0000}-\x{AFFFD}` +
		`\x{B0000}-\x{BFFFD}\x{C0000}-\x{CFFFD}\x{D0000}-\x{DFFFD}\x{E1000}-\x{EFFFD}`
	abnfPrivate  = `\x{E000}-\x{F8FF}\x{F0000}-\x{FFFFD}\x{100000}-\x{10FFFD}`
	abnfURIPchar = `(?:[` + abnfUnreserved + abnfSubDelims + `:@]|` + abnfPct + `)`
)

func compileAnchored(expr string) *regexp.Regexp { return regexp.MustCompile(`^(?:` + expr + `)$`) }

// compileGrammar returns the three top-level rules of RFC 3986, or those of RFC 3987 if
// ucschar and private are not empty.
func compileGrammar(ucschar, private string) (full, absolute, reference *regexp.Regexp) {
	formatCharRule := func(extra string) string {
		return `(?:[` + abnfUnreserved + ucschar + abnfSubDelims + extra + `]|` + abnfPct + `)`
	}
	var (
		host         = `(?:\[(?:` + abnfIPv6 + `|` + abnfIPvFuture + `)\]|` + abnfIPv4 + `|` + formatCharRule(``) + `*)`
		authority    = `(?:` + formatCharRule(`:`) + `*@)?` + host + `(?::[0-9]*)?`
		pathAbempty  = `(?:/` + formatCharRule(`:@`) + `*)*`
		pathRootless = formatCharRule(`:@`) + `+` + pathAbempty
		pathAbsolute = `/(?:` + pathRootless + `)?`
		pathNoscheme = formatCharRule(`@`) + `+` + pathAbempty
		hierPart     = `(?://` + authority + pathAbempty + `|` + pathAbsolute + `|` + pathRootless + `|)`
		relativePart = `(?://` + authority + pathAbempty + `|` + pathAbsolute + `|` + pathNoscheme + `|)`
		query        = `(?:\?` + formatCharRule(`:@/?`+private) + `*)?`
		fragment     = `(?:#` + formatCharRule(`:@/?`) + `*)?`
		absoluteURI  = `[A-Za-z][A-Za-z0-9+\-.]*:` + hierPart + query
	)
	return compileAnchored(absoluteURI + fragment), compileAnchored(absoluteURI), compileAnchored(`(?:` + absoluteURI + `|` + relativePart + query + `)` + fragment)
}

var (
	slowURI, slowAbsoluteURI, slowURIReference = compileGrammar(``, ``)
	slowIRI, slowAbsoluteIRI, slowIRIReference = compileGrammar(abnfUCSChar, abnfPrivate)

	slowSplitter   = regexp.MustCompile(`(?s)^([^:/?#]+:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?$`) // RFC 3986 appendix B
	slowAuthority  = regexp.MustCompile(`^//(.*@)?(\[.*\]|[^:]*)(:.*)?$`)
	slowEscape     = regexp.MustCompile(abnfPct)
	slowEscapeRun  = regexp.MustCompile(`(?:` + abnfPct + `)+`)
	slowIPv4       = compileAnchored(abnfIPv4)
	slowUCSChar    = compileAnchored(`[` + abnfUCSChar + `]`)
	slowPrivate    = compileAnchored(`[` + abnfPrivate + `]`)
	slowUnreserved = compileAnchored(`[` + abnfUnreserved + `]`)
	slowURNName    = compileAnchored(`[A-Za-z0-9][A-Za-z0-9-]{0,30}[A-Za-z0-9]:` + abnfURIPchar + `(?:` + abnfURIPchar + `|/)*`)
	slowURNParam   = compileAnchored(`\?[+=]` + abnfURIPchar + `(?:` + abnfURIPchar + `|[/?])*`)
)

// slowParts contains each component with its delimiter, so "" means absent.
type slowParts struct{ scheme, slashes, userinfo, host, port, path, query, fragment string }

func slowSplit(s string) slowParts {
	m := slowSplitter.FindStringSubmatch(s)
	p := slowParts{scheme: m[1], path: m[3], query: m[4], fragment: m[5]}
	if a := slowAuthority.FindStringSubmatch(m[2]); a != nil {
		p.slashes, p.userinfo, p.host, p.port = "//", a[1], a[2], a[3]
	}
	return p
}

func (p slowParts) String() string {
	return p.scheme + p.slashes + p.userinfo + p.host + p.port + p.path + p.query + p.fragment
}

func (p slowParts) hasScheme(schemes ...string) bool {
	return slices.Contains(schemes, strings.TrimSuffix(strings.ToLower(p.scheme), ":"))
}

// preservesDotSegments reports whether stage 3 does not apply to p.
func (p slowParts) preservesDotSegments() bool {
	if p.hasScheme("urn", "data", "javascript", "mailto", "blob", "jar", "view-source", "filesystem", "jdbc", "doi", "tag", "cid", "mid", "s3", "gs") {
		return true
	}
	if p.path == "" || p.path[0] == '/' {
		return false
	}
	// Replace the first segment with a placeholder, and test whether the algorithm removes it.
	first, rest, _ := strings.Cut(slowNormalizeEscapes(p.path, false), "/")
	return p.scheme == "" || isDotSegment(first) || !strings.HasPrefix(slowRemoveDots("\x00/"+rest), "\x00")
}

// slowClassify returns "" for valid text, else "syntax" or "scheme".
func slowClassify(rule *regexp.Regexp, s string) string {
	if !utf8.ValidString(s) || !rule.MatchString(s) || strings.ContainsFunc(s, slowIsBidiControl) {
		return "syntax"
	}
	p := slowSplit(s)
	if p.hasScheme("http", "https", "ws", "wss") && p.slashes != "" && p.host == "" {
		return "scheme"
	}
	if p.hasScheme("urn") {
		r, q := p.query, ""
		if i := strings.Index(r, "?="); i >= 0 {
			r, q = r[:i], r[i:]
		}
		if !slowIsASCII(s) || p.slashes != "" || !slowURNName.MatchString(p.path) ||
			r != "" && !slowURNParam.MatchString(r) || q != "" && !slowURNParam.MatchString(q) {
			return "scheme"
		}
	}
	return ""
}

func slowIsBidiControl(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }

func slowIsASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}

// slowNormalize normalizes valid text. mapper may be nil.
func slowNormalize(s string, transform Transform, mapper func(string) string) string {
	p := slowSplit(s)
	if p.hasScheme("urn") {
		nid, rest, _ := strings.Cut(s[len("urn:"):], ":")
		return "urn:" + strings.ToLower(nid) + ":" + slowEscape.ReplaceAllStringFunc(rest, strings.ToUpper)
	}
	p.scheme = strings.ToLower(p.scheme)
	p.host = slowNormalizeHost(p.host, p.hasScheme("ipfs", "ipns", "android-app"), transform, mapper)
	for _, part := range []*string{&p.userinfo, &p.path, &p.query, &p.fragment} {
		*part = slowTransform(slowNormalizeEscapes(*part, false), transform, part == &p.query)
	}
	if !p.preservesDotSegments() {
		p.path = slowRemoveDots(p.path)
		p.disambiguatePath()
	}
	if p.slashes != "" && p.hasScheme("http", "https", "ws", "wss") {
		port, err := strconv.Atoi(strings.TrimPrefix(p.port, ":"))
		if p.port == ":" || err == nil && (port == 80 && p.hasScheme("http", "ws") || port == 443 && p.hasScheme("https", "wss")) {
			p.port = ""
		}
		if p.path == "" {
			p.path = "/"
		}
	}
	return p.String()
}

func (p *slowParts) disambiguatePath() {
	if p.slashes == "" && strings.HasPrefix(p.path, "//") {
		p.path = "/." + p.path
	}
}

func slowNormalizeHost(host string, keepCase bool, transform Transform, mapper func(string) string) string {
	switch {
	case strings.HasPrefix(strings.ToLower(host), "[v"):
		return strings.ToLower(host)
	case strings.HasPrefix(host, "["):
		return "[" + slowFormatIPv6(strings.Trim(host, "[]")) + "]"
	case host == "" || slowIPv4.MatchString(host):
		return host
	case mapper != nil:
		mapped := mapper(host)
		if !keepCase || slowNormalizeEscapes(mapped, true) != slowNormalizeEscapes(host, true) || len(mapped) != len(host) && len(mapped) != len(slowNormalizeEscapes(host, false)) {
			host = mapped
		}
	case transform != TransformIRI && slowIPv4.MatchString(slowNormalizeEscapes(host, false)):
		return strings.ToUpper(host)
	}
	lower := (slowIsASCII(host) || transform == TransformURI) && !keepCase && !strings.Contains(strings.ToUpper(host), "%2F")
	return slowTransform(slowNormalizeEscapes(host, lower), transform, false)
}

func slowDecodeEscape(escape string) byte {
	b, _ := strconv.ParseUint(escape[1:3], 16, 8)
	return byte(b)
}

// slowNormalizeEscapes is stages 1 and 2.
func slowNormalizeEscapes(s string, lower bool) string {
	foldCase := func(text string) string {
		b := []byte(text)
		for i := range b {
			if lower && b[i] <= unicode.MaxASCII {
				b[i] = byte(unicode.ToLower(rune(b[i])))
			}
		}
		return string(b)
	}
	return slowEscape.ReplaceAllStringFunc(foldCase(s), func(escape string) string {
		if char := string([]byte{slowDecodeEscape(escape)}); slowUnreserved.MatchString(char) {
			return foldCase(char)
		}
		return strings.ToUpper(escape)
	})
}

// slowTransform is stage 5.
func slowTransform(s string, transform Transform, inQuery bool) string {
	switch transform {
	case TransformURI:
		var out []byte
		for _, b := range []byte(s) {
			if b > unicode.MaxASCII {
				out = fmt.Appendf(out, "%%%02X", b)
			} else {
				out = append(out, b)
			}
		}
		return string(out)
	case TransformIRI:
		return slowEscapeRun.ReplaceAllStringFunc(s, func(run string) (out string) {
			var raw []byte
			for i := 0; i < len(run); i += 3 {
				raw = append(raw, slowDecodeEscape(run[i:]))
			}
			for i := 0; i < len(raw); {
				r, size := utf8.DecodeRune(raw[i:])
				if slowUCSChar.MatchString(string(r)) && !slowIsBidiControl(r) || inQuery && slowPrivate.MatchString(string(r)) {
					out += string(r)
				} else {
					out += run[3*i : 3*(i+size)]
				}
				i += size
			}
			return out
		})
	}
	return s
}

// slowFormatIPv6 is RFC 5952 §4 and §5.
func slowFormatIPv6(text string) string {
	parseGroups := func(part string) (groups []uint64) {
		for _, field := range strings.FieldsFunc(part, func(r rune) bool { return r == ':' }) {
			var a, b, c, d uint64
			if n, _ := fmt.Sscanf(field, "%d.%d.%d.%d", &a, &b, &c, &d); n == 4 {
				return append(groups, a<<8|b, c<<8|d)
			}
			group, _ := strconv.ParseUint(field, 16, 16)
			groups = append(groups, group)
		}
		return groups
	}
	before, after, _ := strings.Cut(text, "::")
	leadingGroups, trailingGroups := parseGroups(before), parseGroups(after)
	g := slices.Concat(leadingGroups, make([]uint64, 8-len(leadingGroups)-len(trailingGroups)), trailingGroups)

	var fields []string
	for _, group := range g {
		fields = append(fields, strconv.FormatUint(group, 16))
	}
	prefix := strings.Join(fields[:6], ":")
	if prefix == "0:0:0:0:0:ffff" || prefix == "0:0:0:0:ffff:0" || prefix == "64:ff9b:0:0:0:0" || prefix == "0:0:0:0:0:0" && g[6] != 0 {
		fields = append(fields[:6], fmt.Sprintf("%d.%d.%d.%d", g[6]>>8, g[6]&0xFF, g[7]>>8, g[7]&0xFF))
	}
	for zeros := 8; zeros >= 2; zeros-- {
		for i := 0; i+zeros <= len(fields); i++ {
			if strings.Join(fields[i:i+zeros], "") == strings.Repeat("0", zeros) {
				return strings.Join(fields[:i], ":") + "::" + strings.Join(fields[i+zeros:], ":")
			}
		}
	}
	return strings.Join(fields, ":")
}

// slowRemoveDots is RFC 3986 §5.2.4.
func slowRemoveDots(in string) (out string) {
	removeLastSegment := func() { out = out[:max(strings.LastIndex(out, "/"), 0)] }
	for in != "" {
		switch {
		case strings.HasPrefix(in, "../"):
			in = in[3:]
		case strings.HasPrefix(in, "./"), strings.HasPrefix(in, "/./"):
			in = in[2:]
		case in == "/.":
			in = "/"
		case strings.HasPrefix(in, "/../"):
			in = in[3:]
			removeLastSegment()
		case in == "/..":
			in = "/"
			removeLastSegment()
		case in == "." || in == "..":
			in = ""
		default:
			end := 1 + strings.Index(in[1:]+"/", "/")
			out, in = out+in[:end], in[end:]
		}
	}
	return out
}

// slowResolve is RFC 3986 §5.2.2 and §5.2.3, for valid text.
func slowResolve(base, ref string) string {
	b, t := slowSplit(base), slowSplit(ref)
	if t.scheme != "" && t.preservesDotSegments() {
		return ref
	}
	switch {
	case t.scheme != "" || t.slashes != "" || strings.HasPrefix(t.path, "/"):
		t.path = slowRemoveDots(t.path)
	case t.path == "":
		t.path = b.path
		if t.query == "" {
			t.query = b.query
		}
	case b.slashes != "" && b.path == "":
		t.path = slowRemoveDots("/" + t.path)
	default:
		t.path = slowRemoveDots(b.path[:strings.LastIndex(b.path, "/")+1] + t.path)
	}
	if t.scheme == "" {
		t.scheme = b.scheme
		if t.slashes == "" {
			t.slashes, t.userinfo, t.host, t.port = b.slashes, b.userinfo, b.host, b.port
		}
	}
	t.disambiguatePath()
	return t.String()
}

var slowSeparator = regexp.MustCompile(`[/\\]`)

// slowSplitDecodedPath splits decoded at "/" and "\", and truncates each segment at ";".
func slowSplitDecodedPath(decoded string) []string {
	segments := slowSeparator.Split(decoded, -1)
	for i := range segments {
		segments[i], _, _ = strings.Cut(segments[i], ";")
	}
	return segments
}

func isDotSegment(segment string) bool { return segment == "." || segment == ".." }

// slowDecode decodes every escape, and preserves an invalid one.
func slowDecode(s string) string {
	return slowEscape.ReplaceAllStringFunc(s, func(escape string) string {
		b, _ := url.PathUnescape(escape)
		return b
	})
}

// slowTrim removes from a link what Repair removes.
func slowTrim(s string) string {
	s = strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(s)
	s = strings.TrimLeftFunc(s, func(r rune) bool { return r == ' ' || r == '\ufeff' || unicode.IsControl(r) })
	return strings.TrimRightFunc(s, func(r rune) bool { return r == ' ' || unicode.IsControl(r) })
}
