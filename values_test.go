package uriref

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type callCase struct {
	Call, On string
	Args     []string
	Out      *string
}

func (c callCase) runCall() (string, error) {
	r := MustParse(c.On)
	switch c.Call {
	case "JoinSegments":
		return getText(r.JoinSegments(c.Args...))
	case "WithParam":
		return getText(r.WithParam(c.Args[0], c.Args[1:]...))
	case "WithUser":
		return getText(r.WithUser(c.Args[0], c.Args[1]))
	case "WithFragment":
		return getText(r.WithFragment(c.Args[0]))
	case "DecodedFragment":
		return r.DecodedFragment(), nil
	case "Segments":
		return strings.Join(slices.Collect(r.Segments()), "|"), nil
	case "Params":
		return strings.Join(listParams(r), "|"), nil
	case "Origin":
		if origin, ok := r.Origin(); ok {
			return origin.String(), nil
		}
		return "", errors.New("no origin")
	case "Contains":
		return fmt.Sprint(r.Contains(MustParse(c.Args[0]))), nil
	case "Rebase":
		if result, ok := r.Rebase(MustParse(c.Args[0]), MustParse(c.Args[1])); ok {
			return result.String(), nil
		}
		return "", errors.New("not rebased")
	case "WithTrailingSlash":
		return r.WithTrailingSlash().String(), nil
	case "URL password":
		u, err := r.URL()
		if err != nil {
			return "", err
		}
		password, _ := u.User.Password()
		return password, nil
	case "Simplify":
		isSet := func(rule string) bool { return slices.Contains(c.Args, rule) }
		return r.Simplify(SimplifyRules{
			DropPathParam:      func(name string) bool { return isSet("DropPathParam") && isSessionID(name) },
			DropRepeatedParams: isSet("DropRepeatedParams"), PlusAsSpace: isSet("PlusAsSpace"), PreferHTTPS: isSet("PreferHTTPS"),
			DecodeSubDelims: isSet("DecodeSubDelims"),
		}).String(), nil
	case "FromFilePath":
		return getText(unix.convertPathToURI(c.Args[0]))
	case "FilePath":
		return unix.convertURIToPath(r)
	}
	panic("unknown call " + c.Call)
}

func checkCalls(t *testing.T, cases ...callCase) {
	t.Helper()
	for _, c := range cases {
		actual, err := c.runCall()
		assertResult(t, fmt.Sprintf("%s(%q) on %q", c.Call, c.Args, c.On), actual, err, c.Out)
	}
}

func TestCallCases(t *testing.T) { checkCalls(t, readCases[callCase](t, "calls.jsonl")...) }

// generateValue returns arbitrary bytes, with many delimiters and escapes.
func (g generator) generateValue() string {
	if g.isOneIn(10) {
		return g.joinRandom(4, ".", "..", "/", `\`, ";", "%2e", "a")
	}
	return g.generateText(2) + g.joinRandom(3, invalidSamples...) + g.generateText(1)
}

// checkDecodedValues writes a and b into s with each editing function, and reads them back.
func checkDecodedValues(t testing.TB, s, a, b string) {
	checkFilePath(t, a+b)
	if r, err := Parse(s); err == nil {
		checkJoinSegments(t, r, a, b)
		checkWithParam(t, r, a, b)
		checkWithUser(t, r, a, b)
		checkWithFragment(t, r, a)
		checkWithTrailingSlash(t, r)
	}
}

func TestDecodedValuesRoundTrip(t *testing.T) {
	g := newGenerator(24)
	for range getIterationCount(20000) {
		checkDecodedValues(t, g.generateReference().String(), g.pickOne(g.generateValue(), g.generateValue(), "a", "b", ""), g.generateValue())
	}
}

func TestEditErrorsOmitValues(t *testing.T) {
	const secret = "hunter2"
	for _, err := range []error{
		getError(MustParse("/").JoinSegments(secret + "/..")), getError(MustParse("urn:ex:a").JoinSegments(secret)),
		getError(MustParse("urn:ex:a").WithParam(secret, secret)), getError(MustParse("data:,").WithParam(secret, secret)),
		getError(MustParse("/").WithUser(secret, secret)), getError(FromFilePath(secret)), getError(MustParse("file:" + secret).FilePath()),
	} {
		if e := asParseError(t, err); e.Component == 0 || strings.Contains(fmt.Sprintf("%v %#v", e, e.Err), "hunt") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDecodedValueAllocations(t *testing.T) {
	r, directory := MustParse("https://ann:pw@example.com:8443/a/b+c/?d=e&&f#g"), MustParse("https://example.com:8443/a")
	assertAllocationCount(t, r.String(), 0, func() {
		for range r.Segments() {
		}
		for range r.Params() {
		}
		r.Param("f")
		r.User()
		r.DecodedFragment()
		r.Hostname()
		r.PortNumber()
		directory.Origin()
		directory.Contains(r)
	})
	assertAllocationCount(t, "JoinSegments", 1, func() { _, _ = r.JoinSegments("a b", "c.d") })
	assertAllocationCount(t, "WithTrailingSlash", 1, func() { directory.WithTrailingSlash() })
	assertAllocationCount(t, "Rebase", 1, func() { r.Rebase(directory, directory) })
	assertAllocationCount(t, "WithFragment", 1, func() { _, _ = r.WithFragment("/a b") })
	assertAllocationCount(t, "WithParam", 1, func() { _, _ = r.WithParam("d", "a b") })
}

func TestHostnameAndPortNumber(t *testing.T) {
	for in, expected := range map[string]string{
		"HTTPS://u@Ex%41mple": "Ex%41mple 443 true", "ws://[::1]:": "::1 80 true", "ftp://h": "h 21 true", "x://[v1.a]:00": " 0 true",
		"//h:065535": "h 65535 true", "http://h:65616": "h 0 false", "x://h": "h 0 false", "/a": " 0 false",
	} {
		r := MustParse(in)
		if port, ok := r.PortNumber(); fmt.Sprintf("%s %d %v", r.Hostname(), port, ok) != expected {
			t.Errorf("%q has %q, %d, %v; expected %s", in, r.Hostname(), port, ok, expected)
		}
	}
}

func TestWithUserAndOrigin(t *testing.T) {
	checkCalls(t,
		callCase{"WithUser", "x://u:p@", []string{"", ""}, new("x://")},
		callCase{"WithUser", "//u:p@h", []string{"a:b", ""}, new("//a%3Ab@h")},
		callCase{"WithUser", "//h", []string{"", "p"}, new("//:p@h")},
		callCase{"Origin", "X://É%41:00/", nil, new("x://%C3%89a:0")},
		callCase{"Origin", "ipfs://QmAb:", nil, new("ipfs://QmAb")},
		callCase{"Origin", "ws://[0::1]:080", nil, new("ws://[::1]")},
		callCase{"Origin", "FTP://B%c3%9c_x.:21", nil, new("ftp://xn--b_x-hoa.")},
		callCase{"Origin", "http://a%21XN--b", nil, new("http://a%21xn--b")},
		callCase{"Origin", "http://%FF", nil, nil},
		callCase{"Origin", "http://１.2.3.4", nil, nil},
		callCase{"Origin", "//h", nil, nil},
		callCase{"Origin", "file:///a", nil, nil},
	)
}

func checkWithUser(t testing.TB, r Reference, name, password string) {
	actual, err := r.WithUser(name, password)
	if (err == nil) != r.HasAuthority() {
		t.Fatalf("%q with %q and %q gives %q, %v", r, name, password, actual, err)
	}
	if err != nil {
		return
	}
	before, after := slowSplit(r.String()), slowSplit(actual.String())
	after.userinfo = before.userinfo
	actualName, actualPassword, hasPassword := actual.User()
	if actualName != name || actualPassword != password || hasPassword != (password != "") || actual.HasUserinfo() != (name+password != "") || after != before {
		t.Fatalf("%q with %q and %q gives %q", r, name, password, actual)
	}

	origin, ok := r.Origin()
	assertEqualsParsed(t, origin)
	if again, _ := actual.Canonical().Origin(); again != origin || ok && (origin.Host() != r.Canonical().Host() && slowIsASCII(slowDecode(r.Host())) || origin.HasUserinfo() || origin.Path() != "") {
		t.Fatalf("%q has the origin %q, and %q has %q", r, origin, actual.Canonical(), again)
	}
}

func TestSegmentsAndJoinSegments(t *testing.T) {
	checkCalls(t,
		callCase{"Segments", "/", nil, new("")},
		callCase{"Segments", "//h//a//", nil, new("|a||")},
		callCase{"JoinSegments", "", []string{"a:b", "c:d"}, new("a%3Ab/c:d")},
		callCase{"JoinSegments", "?q", []string{"/h"}, new("%2Fh?q")},
		callCase{"JoinSegments", "HTTP://H/%7e/../", []string{"é"}, new("HTTP://H/%7e/../%C3%A9")},
		callCase{"JoinSegments", "file://", []string{"...", "a..", "a;.."}, new("file:///.../a../a%3B..")},
		callCase{"JoinSegments", "/a", nil, new("/a")},
		callCase{"JoinSegments", "/", []string{`a\..`}, nil},
		callCase{"JoinSegments", "/", []string{"..;a"}, nil},
		callCase{"JoinSegments", "/", []string{`\/`}, nil},
		callCase{"JoinSegments", "", []string{"a+b"}, new("a%2Bb")},
		callCase{"JoinSegments", "mailto:a@b", []string{"c"}, nil},
		callCase{"JoinSegments", "https:/", []string{"other.example"}, nil},
	)
	for range MustParse("/a/b").Segments() {
		break // the iterator must not call yield again
	}
}

func checkJoinSegments(t testing.TB, r Reference, segments ...string) {
	before := slowSplit(r.String())
	isRejected := before.slashes == "" && (before.scheme != "" && !isAbsolutePath(before.path) || before.hasScheme("http", "https", "ws", "wss")) ||
		slices.ContainsFunc(segments, func(s string) bool {
			return strings.Trim(s, `/\`) == "" || slices.ContainsFunc(slowSplitDecodedPath(s), isDotSegment)
		})
	actual, err := r.JoinSegments(segments...)
	if isRejected != (err != nil) {
		t.Fatalf("%q joined with %q gives %q, %v", r, segments, actual, err)
	}
	if isRejected {
		return
	}
	assertEqualsParsed(t, actual)

	expected := slices.Collect(r.Segments())
	if len(expected) > 0 && expected[len(expected)-1] == "" {
		expected = expected[:len(expected)-1]
	}
	after := slowSplit(actual.String())
	isPathPreserved, last := strings.HasPrefix(after.path, before.path), strings.ReplaceAll(url.PathEscape(segments[len(segments)-1]), "+", "%2B")
	after.path = before.path
	if !slices.Equal(slices.Collect(actual.Segments()), append(expected, segments...)) || !isPathPreserved || after != before ||
		!strings.HasSuffix(actual.Path(), last) || r.Contains(r) && !r.Contains(actual) {
		t.Fatalf("%q joined with %q gives %q", r, segments, actual)
	}
}

func TestJoinSegmentsRecommendsWithTrailingSlash(t *testing.T) {
	for emptyIndex, segments := range [][]string{{"", "a"}, {"a", ""}} {
		if _, err := MustParse("/").JoinSegments(segments...); strings.Contains(err.Error(), "WithTrailingSlash") != (emptyIndex == 1) {
			t.Errorf("%q: got %v", segments, err)
		}
	}
}

func checkWithTrailingSlash(t testing.TB, r Reference) {
	expected := slowSplit(r.String())
	if !strings.HasSuffix(expected.path, "/") && (expected.slashes != "" || isAbsolutePath(expected.path) || expected.scheme == "" && expected.path != "") {
		expected.path += "/"
	}
	actual := r.WithTrailingSlash()
	if assertEqualsParsed(t, actual); slowSplit(actual.String()) != expected {
		t.Fatalf("%q with a trailing slash is %q", r, actual)
	}
}

func TestParamsAndWithParam(t *testing.T) {
	checkCalls(t,
		callCase{"Params", "?=&=a&b==%FF%26", nil, new("|||a|b|=\xff&")},
		callCase{"WithParam", "?", []string{"a", ""}, new("?a=")},
		callCase{"WithParam", "?a+b=1&&c", []string{"a b", "2", "3"}, new("?a%20b=2&a%20b=3&&c")},
		callCase{"WithParam", "mailto:?a+b=1", []string{"a b", "+"}, new("mailto:?a+b=1&a%20b=%2B")},
		callCase{"WithParam", "http://h?a&a=1&#", []string{"a"}, new("http://h#")},
		callCase{"WithParam", "?ab=1&a%3Db", []string{"a"}, new("?ab=1&a%3Db")},
		callCase{"WithParam", "JavaScript:a?b:c", []string{"a"}, nil},
		callCase{"WithParam", "https:/other.example", []string{"a", "b"}, nil},
		callCase{"WithParam", "urn:ex:a", []string{"a", "b"}, nil},
	)
	for range MustParse("?a&b").Params() {
		break // the iterator must not call yield again
	}
}

// listParams returns the names and values of the parameters, alternating.
func listParams(r Reference) (all []string) {
	for name, value := range r.Params() {
		all = append(all, name, value)
	}
	return all
}

// slowParseParams returns all names and values of r, the values for name, and the encoded text
// of the other parameters.
func slowParseParams(r Reference, name string) (all, named, others []string) {
	isPayload := slowSplit(r.String()).hasScheme("data", "javascript")
	for param := range strings.SplitSeq(r.Query(), "&") {
		text := param
		if !strings.EqualFold(r.Scheme(), "mailto") {
			text = strings.ReplaceAll(param, "+", " ")
		}
		key, value, _ := strings.Cut(text, "=")
		isParam := param != "" && !isPayload
		if isParam {
			all = append(all, slowDecode(key), slowDecode(value))
		}
		if isParam && slowDecode(key) == name {
			named = append(named, slowDecode(value))
		} else {
			others = append(others, param)
		}
	}
	return all, named, others
}

func checkWithParam(t testing.TB, r Reference, name, value string) {
	all, named, others := slowParseParams(r, name)
	if first, ok := r.Param(name); !slices.Equal(listParams(r), all) || ok != (named != nil) || ok && first != named[0] {
		t.Fatalf("%q has the parameters %q, and %q is %q, %v", r, listParams(r), name, first, ok)
	}

	before := slowSplit(r.String())
	for _, values := range [][]string{nil, {value}, {value, name}} {
		actual, err := r.WithParam(name, values...)
		if isRejected := before.hasScheme("data", "javascript") || before.hasScheme("http", "https", "ws", "wss") && before.slashes == ""; isRejected != (err != nil) && !before.hasScheme("urn") {
			t.Fatalf("%q with %q = %q gives %q, %v", r, name, values, actual, err)
		}
		if err != nil {
			continue
		}
		assertEqualsParsed(t, actual)
		after := slowSplit(actual.String())
		after.query = before.query
		_, actualValues, actualOthers := slowParseParams(actual, name)
		if !slices.Equal(actualValues, values) || strings.Join(actualOthers, "&") != strings.Join(others, "&") || after != before || actual.HasQuery() != (actual.Query() != "") {
			t.Fatalf("%q with %q = %q gives %q", r, name, values, actual)
		}
	}
}

func TestWithFragmentEncodesOnlyInvalidBytes(t *testing.T) {
	normalizeAllowed := regexp.MustCompile(`^[` + abnfUnreserved + abnfSubDelims + `:@/?]$`)
	for b := range 256 {
		text := string([]byte{byte(b)})
		if actual, err := (Reference{}).WithFragment(text); (actual.Fragment() == text) != normalizeAllowed.MatchString(text) || actual.DecodedFragment() != text || err != nil {
			t.Errorf("%q gives %q, %v", text, actual, err)
		}
	}
}

func checkWithFragment(t testing.TB, r Reference, text string) {
	before := slowSplit(r.String())
	if expected := slowDecode(strings.TrimPrefix(before.fragment, "#")); r.DecodedFragment() != expected {
		t.Fatalf("%q has the fragment %q, expected %q", r, r.DecodedFragment(), expected)
	}
	actual, err := r.WithFragment(text)
	if isRejected := before.slashes == "" && before.hasScheme("http", "https", "ws", "wss"); isRejected != (err != nil) {
		t.Fatalf("%q with the fragment %q gives %q, %v", r, text, actual, err)
	}
	if err != nil {
		return
	}
	assertEqualsParsed(t, actual)
	if actual.DecodedFragment() != text || actual.HasFragment() != (text != "") || actual.WithoutFragment() != r.WithoutFragment() || !slowIsASCII(actual.Fragment()) {
		t.Fatalf("%q with the fragment %q gives %q", r, text, actual)
	}
}
