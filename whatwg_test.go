package uriref

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestResolveLinkErrorMessages(t *testing.T) {
	for href, expected := range map[string]string{
		" ht\ntp://a b/":      "host at byte 9: ' ' is not allowed",
		"http://u:secret@/":   "host at byte 16: the host is missing",
		"//\t\na b":           "host at byte 4: ' ' is not allowed",
		"https:":              "host at byte 6: the host is missing",
		"//h:65536":           "port at byte 4: not a number from 0 to 65535",
		"//u:secret/@h":       "port at byte 4: not a number from 0 to 65535",
		"//a.1":               "host at byte 2: a host that ends with a number must be an IPv4 address",
		"//a%zz":              `host at byte 2: "%" is not followed by two hex digits; write a percent sign as %25`,
		"//é..a":              "host at byte 2: label at index 1 is empty",
		"//[::1]x":            `host at byte 7: only ":" and a port may follow "]"`,
		"//[fe80::1%25eth0]/": "host at byte 10: an IPv6 zone is not allowed in a URI",

		" \tx:/\n/a b/":    "host at byte 8: ' ' is not allowed",
		" urn:ex:é %41%?q": `query at byte 15: "?" in a URN must be followed by "+" or "="`,
		"\nurn:ex:":        `path at byte 8: the NSS of a URN cannot be empty or start with "/"`,
	} {
		for _, err := range []error{getError(MustParse("http://h/").ResolveLink(href)), getError(LinkURL(mustParseURL(t, "http://h/"), href))} {
			if fmt.Sprint(err) != "uriref: invalid "+expected {
				t.Errorf("%q:\n got %v\nexpected %s", href, err, expected)
			}
		}
	}
	if _, err := MustParse("http://h:99999/").ResolveLink("y"); asParseError(t, err).Offset != 0 || !strings.Contains(err.Error(), "invalid port of the base: not a number") {
		t.Errorf("an invalid base gives %v", err)
	}
	if _, ok := errors.AsType[*HostError](getError(Reference{}.ResolveLink("http://aℵb"))); !ok {
		t.Error("the cause is not a HostError")
	}
}

func TestResolveLinkIPv4Numbers(t *testing.T) {
	for host, expected := range map[string]string{
		"0x7f.1": "127.0.0.1", "0300.0.0X2.01.": "192.0.2.1", "1.2.65535": "1.2.255.255", "4294967295": "255.255.255.255", "0x": "0.0.0.0",
		"１.２.３.４": "1.2.3.4", "%31": "0.0.0.1", "1.2.3.4..": "1.2.3.4..", "0xg": "0xg", "0xg1": "0xg1", "1.a": "1.a", "1_0": "1_0",
		"1.2.65536": "", "256.1": "", "4294967296": "", "1.2.3.4.5": "", "1..2": "", "08": "", "a.0x": "", "+1.1": "", "0_1.1": "",
	} {
		if actual, err := (Reference{}).ResolveLink("http://" + host + "/"); actual.Host() != expected || (err != nil) != (expected == "") {
			t.Errorf("%q gives %q, %v; expected %q", host, actual, err, expected)
		}
	}
}

// encodeForRFC3986 converts a WHATWG serialization to the result that ResolveLink must return.
func encodeForRFC3986(href string) string {
	p := slowSplit(href)
	disallowedPattern := regexp.MustCompile(abnfPct + `|[^` + abnfUnreserved + abnfSubDelims + `:@/?]`)
	encode := func(s string) string {
		return disallowedPattern.ReplaceAllStringFunc(s, func(m string) string {
			return includeIf(len(m) > 1, m) + includeIf(len(m) == 1, fmt.Sprintf("%%%02X", m[0]))
		})
	}
	p.userinfo, p.path, p.query = encode(p.userinfo), encode(p.path), encode(p.query)
	if p.fragment != "" {
		p.fragment = "#" + encode(p.fragment[1:])
	}
	if strings.HasPrefix(p.host, "[") { // RFC 5952 uses dotted decimal notation in some addresses
		p.host = "[" + slowFormatIPv6(strings.Trim(p.host, "[]")) + "]"
	}
	return p.String()
}

func TestResolveLinkWebPlatformTests(t *testing.T) {
	var rows []json.RawMessage
	if err := json.Unmarshal([]byte(readPublicData(t, "conformance/wpt/urltestdata.json")), &rows); err != nil {
		t.Fatal(err)
	}
	schemePattern := regexp.MustCompile(`^[\x00- ]*([A-Za-z][A-Za-z0-9+.-]*):`)
	var runCount, failureCount, disallowedHostCount, reencodedCount int
	for _, row := range rows {
		var c struct {
			Input, Base, Href, Hostname string
			Failure                     bool
		}
		if json.Unmarshal(row, &c) != nil {
			continue // a comment
		}
		// Skip only the rows whose scheme is not special.
		m := schemePattern.FindStringSubmatch(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(c.Input))
		if m == nil {
			m = schemePattern.FindStringSubmatch(c.Base)
		}
		if m == nil || !slices.Contains(specialSchemes, strings.ToLower(m[1])) {
			continue
		}
		base, err := Parse(Repair(c.Base)) // one base has a second "#"
		if err != nil {
			t.Fatalf("the base %q: %v", c.Base, err)
		}

		var expected *string
		switch runCount++; {
		case c.Failure:
			failureCount++
		case strings.ContainsAny(c.Hostname, "\"{}`"): // RFC 3986 disallows this host
			disallowedHostCount++
		default:
			expected = new(encodeForRFC3986(c.Href))
			if *expected != c.Href {
				reencodedCount++
			}
		}
		actual, err := base.ResolveLink(c.Input)
		assertResult(t, fmt.Sprintf("%q on %q", c.Input, c.Base), actual.String(), err, expected)
		checkLink(t, c.Base, c.Input)
	}
	if t.Logf("%d rows: %d failures, %d disallowed hosts, %d encoded differently", runCount, failureCount, disallowedHostCount, reencodedCount); runCount < 470 {
		t.Errorf("ran only %d rows", runCount)
	}
}
