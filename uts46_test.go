package uriref

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
)

var (
	allProfiles = func() (profiles []HostProfile) {
		for bits := range 8 {
			profiles = append(profiles, HostProfile{bits&1 != 0, bits&2 != 0, bits&4 != 0})
		}
		return profiles
	}()
	relaxedProfile = HostProfile{true, true, true}
)

type hostCase struct {
	In, Why string
	Skip    []string
	Out     *string
}

func (c hostCase) getProfile() HostProfile {
	return HostProfile{slices.Contains(c.Skip, "hyphens"), slices.Contains(c.Skip, "std3"), slices.Contains(c.Skip, "length")}
}

func TestNormalizeHostCases(t *testing.T) {
	for _, c := range readCases[hostCase](t, "host.jsonl") {
		actual, err := NormalizeHost(c.In, c.getProfile())
		if c.Out == nil && err == nil || c.Out != nil && (actual != *c.Out || err != nil) {
			t.Errorf("%s: NormalizeHost(%+q, %v) = %q, %v", c.Why, c.In, c.Skip, actual, err)
		}
		checkHost(t, c.In)
	}
}

func TestNormalizeHostErrorMessages(t *testing.T) {
	marks := strings.Repeat("\u0301", 31)
	for _, c := range []struct {
		in       string
		profile  HostProfile
		expected string
	}{
		{"a-.com", HostProfile{}, `label at index 0 starts or ends with "-"; set HostProfile.SkipHyphenCheck`},
		{"a.b。üb--a", HostProfile{}, `label at index 2 has "-" at code points 3 and 4; set HostProfile.SkipHyphenCheck`},
		{"a＿b", HostProfile{}, "'_', which is not a letter, digit or hyphen; set HostProfile.SkipSTD3Rules"},
		{strings.Repeat("a", 64), HostProfile{}, "63 bytes as an A-label; set HostProfile.SkipDNSLength"},
		{strings.Repeat("a.", 127) + "a", HostProfile{}, "253 bytes as A-labels; set HostProfile.SkipDNSLength"},
		{"a..b", relaxedProfile, "label at index 1 is empty"},
		{"a\ufffd", relaxedProfile, "U+FFFD"},
		{"é\x80", relaxedProfile, "not valid UTF-8"},
		{"é\xe8\xb3", relaxedProfile, "not valid UTF-8"},
		{"\u0301a", relaxedProfile, "starts with a combining mark"},
		{"xn--a-wbb", relaxedProfile, "Punycode of a valid label"},
		{"aℵb", relaxedProfile, "label at index 0 violates the bidi rule"},
		{"ב.a.1", relaxedProfile, "label at index 2 violates the bidi rule"},
		{"a\u200db", relaxedProfile, "joiner"},
		{"xn--ü-", relaxedProfile, "canonical Punycode"},
		{"ｘｎ－－ü－", relaxedProfile, "canonical Punycode"},
		{"xn--xn---3ra", relaxedProfile, "canonical Punycode"},
		{"xn--abc-", relaxedProfile, "canonical Punycode"},
		{"xn---tda", relaxedProfile, "canonical Punycode"},
		{"xn--tda" + strings.Repeat("a", 256), relaxedProfile, "canonical Punycode"},
		{"ü\ue000a", relaxedProfile, "U+E000, which UTS #46 disallows"},
		{"a\U000e0080", relaxedProfile, "U+E0080, which UTS #46 disallows"},
		{"a\xffb.com", relaxedProfile, "not valid UTF-8"},
		{"ü\xc3", relaxedProfile, "not valid UTF-8"},
		{"x" + marks, relaxedProfile, "30 combining marks"},
		{"xn--x-xbb" + strings.Repeat("a", 30), relaxedProfile, "30 combining marks"},
		{strings.Repeat("ü", 257), relaxedProfile, "limit of 256 code points"},
		{strings.Repeat("a", 4097), relaxedProfile, "4096 bytes"},
		{strings.Repeat("\u00ad", 2048) + "a", relaxedProfile, "4096 bytes"},
		{strings.Repeat("ü.", 600), relaxedProfile, "4096 bytes"},
	} {
		actual, err := NormalizeHost(c.in, c.profile)
		if actual != "" || err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("NormalizeHost(%+.30q) = %.30q, %v; expected an error with %q", c.in, actual, err, c.expected)
		}
		checkHost(t, c.in)
	}
}

func TestNormalizeHostAcceptsInputAtLimits(t *testing.T) {
	for in, profile := range map[string]HostProfile{
		strings.Repeat("a.", 127):            {},
		"x" + strings.Repeat("\u0301", 30):   {},
		strings.Repeat("ü", 256):             {SkipDNSLength: true},
		strings.Repeat("a", 4096):            {SkipDNSLength: true},
		strings.Repeat("\u00ad", 2047) + "a": {},
	} {
		if _, err := NormalizeHost(in, profile); err != nil {
			t.Errorf("NormalizeHost(%+.30q): %v", in, err)
		}
		checkHost(t, in)
	}
}

func TestHostProfileInfo(t *testing.T) {
	const id = "uts46-nontransitional-std3-v1"
	v := unicode.Version
	for profile, expected := range map[HostProfile]HostProfileInfo{
		{}:                      {id, v, false, true, true, true, true, true},
		{SkipHyphenCheck: true}: {id + "+no-check-hyphens", v, false, false, true, true, true, true},
		{SkipSTD3Rules: true}:   {id + "+no-std3", v, false, true, false, true, true, true},
		relaxedProfile:          {id + "+no-check-hyphens+no-std3+no-verify-dns-length", v, false, false, false, false, true, true},
	} {
		if actual := profile.Info(); actual != expected {
			t.Errorf("%+v: got %+v, expected %+v", profile, actual, expected)
		}
	}
}

// checkHost checks the properties of the host functions and mappers on one input.
func checkHost(t testing.TB, host string) {
	lax, _ := NormalizeHost(host, relaxedProfile)
	for i, p := range allProfiles {
		ascii, err := NormalizeHost(host, p)
		display, displayErr := HostToUnicode(host, p)
		if slow, slowErr := p.convertLabels(host, aLabels); slow != ascii || (slowErr == nil) != (err == nil) {
			t.Fatalf("%+q, %+v: the fast path gives %q, %v, and the slow path %q, %v", host, p, ascii, err, slow, slowErr)
		}
		checkMappers(t, host, p)
		if err != nil {
			if e, ok := err.(*HostError); !ok || errors.Unwrap(e) == nil || ascii != "" || display != "" || displayErr == nil {
				t.Fatalf("%+q, %+v: got %q, %#v, and %q, %v", host, p, ascii, err, display, displayErr)
			}
			continue
		}
		if ascii != lax || !isASCII(ascii) || ascii != strings.ToLower(ascii) || !norm.NFC.IsNormalString(display) || strings.ContainsAny(display, "\u034f\ufffd") {
			t.Fatalf("%+q, %+v: got %q and %+q; with every rule disabled, %q", host, p, ascii, display, lax)
		}
		for _, result := range []string{ascii, display} {
			a, _ := NormalizeHost(result, p)
			u, _ := HostToUnicode(result, p)
			if a != ascii || u != display {
				t.Fatalf("%+q, %+v: got %q and %+q, but %+q gives %q and %+q", host, p, ascii, display, result, a, u)
			}
		}
		for _, optionBit := range []int{1, 2, 4} {
			if actual, err := NormalizeHost(host, allProfiles[i|optionBit]); actual != ascii {
				t.Fatalf("%+q: %+v gives %q, but %+v gives %q, %v", host, p, ascii, allProfiles[i|optionBit], actual, err)
			}
		}
	}
}

// checkMappers checks that no mapper result changes the structure of a URI.
func checkMappers(t testing.TB, host string, p HostProfile) {
	for _, mapper := range []RegNameMapper{p.ASCIIMapper(), p.UnicodeMapper()} {
		name, err := mapper(host)
		if err != nil {
			if _, ok := err.(*HostError); !ok || name != "" {
				t.Fatalf("mapping %+q, %+v: got %q, %#v", host, p, name, err)
			}
			continue
		}
		r, err := Parse("http://" + name + "/")
		if again, _ := mapper(name); err != nil || r.Host() != name || r.HostKind() != HostRegName || again != name {
			t.Fatalf("mapping %+q, %+v gives %+q (%v), and then %+q", host, p, name, err, again)
		}
	}
}

func (g generator) generateHostName() string {
	if g.isOneIn(3) {
		return g.joinRandom(7, "a", "b", "ab", "Z", "1", "-", "-", ".", ".", "_", "xn--", strings.Repeat("c", 30))
	}
	return g.joinRandom(5,
		"a", "ab", "Q", "1", "-", "--", ".", ".", "。", "．", "｡", "ü", "Ü", "ß", "ẞ", "ς", "中", "😀", "가", "\u1100", "\u1161", "\u0301", "\u0338",
		"\u00ad", "\u034f", "\u200c", "\u200d", "ب", "ا", "ء", "\u064e", "١", "א", "ℵ", "क", "\u094d", "xn--", "ｘｎ－－", "xn--tda", "xn--4db", "tda",
		"／", "＠", "％", "%41", "%2F", "%", "%C3%BC", "=", "≠", " ", "１.２.３.", "４", "\xff", "\ufffd", "\u2488",
	)
}

func TestNormalizeHostProperties(t *testing.T) {
	g := newGenerator(4)
	for range getIterationCount(10000) {
		checkHost(t, g.generateHostName())
	}
}

// An ASCII host bypasses x/net/idna. Its full-width equivalent does not, and must give the
// same result.
func TestNormalizeHostTreatsFullWidthAsASCII(t *testing.T) {
	g := newGenerator(5)
	for range getIterationCount(5000) {
		host := g.joinRandom(7, "a", "b", "Z", "1", "-", "-", ".", "_", "/", "xn--", "tda", strings.Repeat("c", 30))
		fullWidthHost := strings.Map(func(r rune) rune { return r - '!' + '！' }, host)
		for _, p := range allProfiles {
			actual, err := NormalizeHost(host, p)
			if expected, fullWidthErr := NormalizeHost(fullWidthHost, p); actual != expected || (err == nil) != (fullWidthErr == nil) {
				t.Fatalf("%q, %+v: got %q, %v, but the full-width host gives %q, %v", host, p, actual, err, expected, fullWidthErr)
			}
		}
	}
}

func TestNormalizeHostAllocations(t *testing.T) {
	opts := NormalizeOptions{MapRegName: relaxedProfile.ASCIIMapper()}
	for _, host := range []string{"www.example.com", "example.com.", "r3---a_b.example", strings.Repeat("a.", 100) + "com", strings.Repeat("a", 4000)} {
		assertAllocationCount(t, host, 0, func() { _, _ = NormalizeHost(host, relaxedProfile) })
		assertAllocationCount(t, host, 0, func() { _, _ = HostToUnicode(host, relaxedProfile) })
		s := "https://" + host + "/a"
		assertAllocationCount(t, s, 0, func() { _, _ = Normalize(s, opts) })
	}
	assertAllocationCount(t, "upper case", 1, func() { _, _ = NormalizeHost("WWW.Example.COM", HostProfile{}) })
}

func TestNormalizeHostDependsOnUnicodeVersion(t *testing.T) {
	if _, err := NormalizeHost("ب\U0001171E", relaxedProfile); (err == nil) != (idna.UnicodeVersion == "15.0.0") {
		t.Errorf("U+1171E under Unicode %s: got error %v", idna.UnicodeVersion, err)
	}
	if _, err := NormalizeHost("a\u04c0", relaxedProfile); (err == nil) == (idna.UnicodeVersion == "15.0.0") {
		t.Errorf("U+04C0 under Unicode %s: got error %v", idna.UnicodeVersion, err)
	}
}

// U+FB01 maps to two code points, so the name is mapped one label at a time.
func TestNormalizeHostSplitsAtIdeographicFullStopBeforeMapping(t *testing.T) {
	if actual, err := NormalizeHost("\ufb01。é", HostProfile{}); actual != "fi.xn--9ca" || err != nil {
		t.Errorf("got %q, %v", actual, err)
	}
}

func TestNormalizeHostJoinerAndBidiRules(t *testing.T) {
	for host, valid := range map[string]bool{
		"ب\u200cب":               true,
		"ب\u200dب":               false, // U+200D requires a preceding virama
		"\ua872\u200c\ua840":     true,  // after a letter that joins on one side only
		"1.ب":                    false, // an Arabic letter makes it a bidi name
		"1.ب\u064e":              false, // even if a combining mark ends its label
		"ب.1":                    false,
		"\u0661":                 false, // an Arabic digit does too
		strings.Repeat("A", 300): true,  // the limit on code points is for non-ASCII labels
	} {
		if _, err := NormalizeHost(host, relaxedProfile); (err == nil) != valid {
			t.Errorf("%+.40q: %v", host, err)
		}
	}
}

func TestNormalizeHostRecommendsNoOptionForPunctuation(t *testing.T) {
	hosts := []string{"example.рф:8443", "my_site.рф:8443", "a-.рф：8443", "https://r3---sn.example/", "a\u00a0b", "a\u0085b", "*.example.com，", "℀.example"}
	for _, delimiter := range " \t\x00\x7f:/?#[]@\\%!\"$&'()+,;<=>^`{|}~" {
		hosts = append(hosts, "a"+string(delimiter)+"b.example")
	}
	for _, host := range hosts {
		if _, err := NormalizeHost(host, HostProfile{}); err == nil || !strings.Contains(err.Error(), "bare name") || strings.Contains(err.Error(), "Skip") {
			t.Errorf("NormalizeHost(%+q): got error %v, expected one that requires a bare name", host, err)
		}
	}
	if _, err := NormalizeHost("a:b..c", relaxedProfile); err == nil || !strings.Contains(err.Error(), "empty") {
		t.Errorf("with SkipSTD3Rules: got error %v, expected one about the empty label", err)
	}
}

func TestNormalizeHostErrorNamesLabel(t *testing.T) {
	for host, expected := range map[string]string{
		"xn--a.com":     "label at index 0 contains U+0080, which UTS #46 disallows",
		"example.xn--a": "label at index 1 contains U+0080, which UTS #46 disallows",
		"*.Example.com": "label at index 0 contains '*', which is not a letter, digit or hyphen; set HostProfile.SkipSTD3Rules to allow it",
		"é.＿dmarc":      "label at index 1 contains '_', which is not a letter, digit or hyphen; set HostProfile.SkipSTD3Rules to allow it",
	} {
		if _, err := NormalizeHost(host, HostProfile{}); fmt.Sprint(err) != "uriref: invalid host name: "+expected {
			t.Errorf("NormalizeHost(%+q): got error %v, expected %s", host, err, expected)
		}
	}
	if _, err := NormalizeHost("a≠b", HostProfile{}); strings.Contains(fmt.Sprint(err), "Skip") {
		t.Errorf("got error %v, expected none that names an option", err)
	}
}

// An idnaRow is a line of Unicode's IdnaTestV2.txt, without its transitional columns.
type idnaRow struct {
	source, unicode, ascii string
	codes                  []string // the rules that ToUnicode or ToASCII reports as violated
}

var (
	idnaEscape  = regexp.MustCompile(`\\u[0-9A-F]{4}|\\x\{[0-9A-F]+\}`)
	nonLDHASCII = regexp.MustCompile(`[^-.0-9A-Za-z[:^ascii:]]`)
	idnaCode    = regexp.MustCompile(`\w+`)
)

func readIDNARows(t *testing.T, version string) (rows []idnaRow) {
	for line := range strings.Lines(readPublicData(t, "conformance/unicode/IdnaTestV2-"+version+".txt")) {
		line, _, _ = strings.Cut(line, "#")
		columns := strings.Split(line, ";")
		if len(columns) < 5 {
			continue
		}
		text := func(column int, ifBlank string) string {
			s := strings.Trim(columns[column], " \t")
			if s == "" {
				return ifBlank
			}
			// UTF-8 cannot encode an unpaired surrogate. It becomes U+FFFD, which is also
			// rejected.
			return idnaEscape.ReplaceAllStringFunc(strings.TrimPrefix(s, `""`), func(escape string) string {
				r, _ := strconv.ParseInt(strings.Trim(escape[2:], "{}"), 16, 32)
				return string(rune(r))
			})
		}
		row := idnaRow{source: text(0, ""), codes: idnaCode.FindAllString(columns[2]+columns[4], -1)}
		row.unicode = text(1, row.source)
		row.ascii = text(3, row.unicode)
		rows = append(rows, row)
	}
	return rows
}

// getExpectedValidity reports whether the row is valid under p, and whether the file
// determines that.
func (row idnaRow) getExpectedValidity(p HostProfile, version string) (valid, isKnown bool) {
	labels := strings.Split(strings.TrimSuffix(row.ascii, "."), ".")
	// No empty label is allowed under any profile. The file counts that under
	// its length codes.
	if slices.Contains(labels, "") {
		return false, true
	}
	// One root dot is preserved. The file for 17.0 counts it as an empty label, so the length
	// codes are recomputed from the A-labels of the row.
	tooLong := len(strings.Join(labels, ".")) > 253 || slices.ContainsFunc(labels, func(l string) bool { return len(l) > 63 })
	if tooLong && !p.SkipDNSLength {
		return false, true
	}
	// A U-label cannot start with "xn--", since conversion would not be idempotent. That is
	// rule V4 since 15.1; the file for 15.0 reports only V2.
	if strings.Contains("."+row.unicode, ".xn--") {
		return false, true
	}

	isKnown = true
	for _, code := range row.codes {
		switch {
		case code == "A4_1", code == "A4_2", code == "X4_2": // handled above
		case (code == "V2" || code == "V3") && p.SkipHyphenCheck:
		case code == "U1" && p.SkipSTD3Rules:
		case (code == "P1" || code == "V6") && p.SkipSTD3Rules && version == "15.0.0" && nonLDHASCII.MatchString(norm.NFKD.String(row.unicode)):
			// The file for 15.0 has no separate code for STD3. So a row with a character that
			// STD3 disallows is skipped, unless it has another error.
			isKnown = false
		default:
			return false, true
		}
	}
	return true, isKnown
}

func TestNormalizeHostIdnaTestV2(t *testing.T) {
	version := HostProfile{}.Info().UnicodeVersion
	rows := readIDNARows(t, version)
	if len(rows) < 6000 {
		t.Fatalf("read only %d rows", len(rows))
	}
	for _, p := range allProfiles {
		accepted, skipped := 0, 0
		for _, row := range rows {
			valid, isKnown := row.getExpectedValidity(p, version)
			if !isKnown {
				skipped++
				continue
			}
			ascii, err := NormalizeHost(row.source, p)
			display, displayErr := HostToUnicode(row.source, p)
			if valid != (err == nil) || valid != (displayErr == nil) || valid && (ascii != row.ascii || display != row.unicode) {
				t.Errorf("%+v, %+q: got %q, %+q, %v; expected %q, %+q, %v", p, row.source, ascii, display, err, row.ascii, row.unicode, row.codes)
			}
			if valid {
				accepted++
			}
		}
		t.Logf("Unicode %s, %s: %d rows, %d valid, %d skipped", version, p.Info().ID, len(rows), accepted, skipped)
	}
}

// A host that both Unicode versions accept must have one key.
func TestNormalizeHostIsStableAcrossUnicodeVersions(t *testing.T) {
	for _, version := range []string{"15.0.0", "17.0.0"} {
		for _, row := range readIDNARows(t, version) {
			// The file for 15.0 maps U+1E9E to "ss", and this package never does.
			if valid, _ := row.getExpectedValidity(HostProfile{}, version); valid && !(version == "15.0.0" && strings.Contains(row.source, "ẞ")) {
				if actual, err := NormalizeHost(row.source, HostProfile{}); err == nil && actual != row.ascii {
					t.Errorf("%+q: got %q, but Unicode %s gives %q", row.source, actual, version, row.ascii)
				}
			}
		}
	}
}

func TestNormalizeHostWithWildcardAndServiceLabels(t *testing.T) {
	for host, isValid := range map[string]bool{"*.example.com": true, "_sip._tcp.example.com": true, "*.مصر": false, "_sip.مصر": false} {
		if _, err := NormalizeHost(host, HostProfile{SkipSTD3Rules: true}); (err == nil) != isValid {
			t.Errorf("%q: got error %v", host, err)
		}
	}
}
