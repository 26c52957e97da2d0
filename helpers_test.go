package uriref

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode"
)

var transforms = []Transform{TransformNone, TransformURI, TransformIRI}

// readCases reads a file of JSON objects from testdata.
func readCases[Case any](t testing.TB, name string) []Case {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var c Case
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatalf("%s contains no cases", name)
	}
	return cases
}

// readPublicData reads a public suite or corpus, or skips the test.
func readPublicData(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("URIREF_DATA")
	if dir == "" {
		t.Skipf("URIREF_DATA is not set, and %s is not part of this repository; see docs/developing.md", name)
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// assertAllocationCount fails unless f allocates exactly expected times.
func assertAllocationCount(t *testing.T, description string, expected int, f func()) {
	t.Helper()
	if raceEnabled {
		t.Skip("the race detector changes allocation counts")
	}
	if actual := int(testing.AllocsPerRun(20, f)); actual != expected {
		t.Errorf("%.100s: %d allocations, expected %d", description, actual, expected)
	}
}

// asParseError fails unless err is itself a *ParseError.
func asParseError(t testing.TB, err error) *ParseError {
	t.Helper()
	parseErr, ok := errors.AsType[*ParseError](err)
	if !ok || parseErr != err {
		t.Fatalf("got error %#v, expected a *ParseError", err)
	}
	return parseErr
}

// assertEqualsParsed fails unless r equals the result of Parse for its text.
func assertEqualsParsed(t testing.TB, r Reference) {
	t.Helper()
	if parsed, err := Parse(r.String()); err != nil || parsed != r {
		t.Fatalf("%#v is not what Parse gives: %#v, %v", r, parsed, err)
	}
}

// A generator produces seeded random text with many edge cases.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 3986))} }

// getIterationCount returns n, or a tenth of n under -race or -short.
func getIterationCount(n int) int {
	if raceEnabled || testing.Short() {
		return n / 10
	}
	return n
}

func (g generator) pickOne(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) isOneIn(n int) bool { return g.IntN(n) == 0 }

// joinRandom concatenates up to maxCount random elements of choices.
func (g generator) joinRandom(maxCount int, choices ...string) string {
	var b strings.Builder
	for range g.IntN(maxCount + 1) {
		b.WriteString(g.pickOne(choices...))
	}
	return b.String()
}

var (
	literalSamples = []string{"a", "b", "Z", "0", "9", "-", "_", "~", ".", "!", "'", "*", "+", "=", "&", ";", "abcdefgh", "Quite-Long.text"}
	encodedSamples = []string{
		"%41", "%7e", "%7E", "%2e", "%2E", "%2f", "%2F", "%25", "%3A", "%20", "%00", "%31", "%5F", "%40", "%5b", "%60",
		"%C3%A9", "%c3%89", "%C3", "%A9", "%E9", "%E2%82", "%E2%82%AC", "%F0%9F%98%80", "%EE%80%80", "%E2%80%8E",
		"%C2%85", "%C0%AF", "%ED%A0%80", "%EF%BF%BD", "%F4%8F%BF%BD", "é", "É", "資", "😀", "\u00a0", "\ufeff",
	}
	validSamples   = append(append([]string{}, literalSamples...), encodedSamples...)
	invalidSamples = []string{
		" ", "\t", "\n", "\r", "\x00", "\x7f", "%", "%4", "%g1", "%1g", "[", "]", "|", "\\", "{", "^", `"`, "<", "#", "?", "@", ":", "/", "//",
		"\xff", "\xc3", "\xed\xa0\x80", "\u0085", "\u200e", "\u061c", "\u2066", "\ue000", "\ufdd0", "\ufffd", "\U000e0001", "\U0010fffd",
	}
)

func (g generator) generateText(maxCount int) string {
	if g.isOneIn(2) {
		return g.joinRandom(maxCount, literalSamples...)
	}
	return g.joinRandom(maxCount, validSamples...)
}

func (g generator) generateHost() string {
	switch g.IntN(10) {
	case 0:
		return g.pickOne("1.2.3.4", "01.2.3.4", "256.1.1.1", "%31.2.3.4", "1%2e2.3.4", "1.2.3.4.", "www.1.2.3.4", "", "[v1.a]", "[VF.A:b]", "[v.a]", "[v1.]", "[::1%25e]")
	case 1:
		groups := make([]string, 8)
		for i := range groups {
			groups[i] = g.pickOne("0", "0", "0", "0", "0000", "1", "FFFF", "0db8", "a")
		}
		if g.isOneIn(4) {
			groups = append(groups[:6], "192.0.2.1")
		}
		if g.isOneIn(2) {
			from := g.IntN(len(groups))
			to := from + g.IntN(len(groups)-from+1)
			return "[" + strings.Join(groups[:from], ":") + "::" + strings.Join(groups[to:], ":") + "]"
		}
		return "[" + strings.Join(groups, ":") + "]"
	case 2:
		return "[" + g.pickOne("::", "::ffff:", "::FFFF:0:", "64:ff9b::", "64:ff9b:1::", "1::") + g.pickOne("1", "0:1", "1:0", "0:0", "0.0.0.2", "1.2.3.4", "1.2.3.04") + "]"
	case 3, 4, 5:
		return g.generateText(3)
	}
	return g.joinRandom(2, "www.", "WWW.") + g.pickOne("h", "example.com", "Example.COM") + g.joinRandom(1, ".", "..")
}

func (g generator) generatePath() string {
	var b strings.Builder
	for i := range g.IntN(6) {
		if i > 0 || !g.isOneIn(3) {
			b.WriteByte('/')
		}
		if g.isOneIn(3) {
			b.WriteString(g.generateText(3))
		} else {
			b.WriteString(g.pickOne("", ".", "..", "..", "...", "%2e", ".%2E", "a", "a", "b", "a:b", "a.", "..a", "a..", "index.html"))
		}
	}
	return b.String()
}

// generateReferenceText returns text that is usually, but not always, a valid reference.
func (g generator) generateReferenceText() string {
	var s string
	if g.isOneIn(10) {
		s = g.pickOne("urn:", "URN:") + g.pickOne("ex", "EX", "a-1", "a", "-a", "a-", "a.b", strings.Repeat("n", 32), strings.Repeat("n", 33)) +
			":" + g.generateText(2) + g.joinRandom(1, g.generatePath()) + g.joinRandom(3, "?+r", "?=q", "?+", "?=", "?", "/", "%2f")
	} else {
		s = g.pickOne("", "", "", "http:", "http:", "HTTP:", "https:", "ws:", "wsS:", "x:", "A+b.1-:", "data:", "View-Source:", "file:", "S3:", "ipfs:", "ftp:")
		path := g.generatePath()
		if !g.isOneIn(3) {
			s += "//" + g.joinRandom(1, "", "", "@", "u@", "u:p@", g.generateText(2)+":"+g.generateText(2)+"@") + g.generateHost() + g.joinRandom(1, ":", ":80", ":443", ":0080", ":0", ":8080", ":99999999999999999999")
			if path != "" && path[0] != '/' {
				s += "/"
			}
		}
		s += path + g.joinRandom(1, "?", "?"+g.generateText(6), "?b=1&a=2&utm=3&&a=1", "?/../?\ue000")
	}
	s += g.joinRandom(1, "", "#", "#"+g.generateText(3), "#/./?")
	if g.isOneIn(5) {
		at := g.IntN(len(s) + 1)
		s = s[:at] + g.pickOne(invalidSamples...) + s[at:]
	}
	return s
}

// generateReference returns a valid reference.
func (g generator) generateReference() Reference {
	for {
		if r, err := Parse(g.generateReferenceText()); err == nil {
			return r
		}
	}
}

func measureAllocatedBytes(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// assertResult fails unless actual equals *expected and err is nil, or expected is nil and err
// is not.
func assertResult(t testing.TB, call string, actual string, err error, expected *string) {
	t.Helper()
	if expected == nil && err == nil {
		t.Errorf("%s = %q, expected an error", call, actual)
	} else if expected != nil && (actual != *expected || err != nil) {
		t.Errorf("%s = %q, %v; expected %q", call, actual, err, *expected)
	}
}

func getError[T any](_ T, err error) error { return err }

func getText(r Reference, err error) (string, error) { return r.String(), err }

func classifyError(err error) string {
	switch {
	case err == nil:
		return ""
	case errors.Is(err, ErrSchemeRule):
		return "scheme"
	}
	return "syntax"
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

func mustParseURL(t testing.TB, s string) *url.URL {
	t.Helper()
	u, err := url.Parse(s)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// A requestSnapshot contains the fields of a request as a handler receives them. They are
// encoded as bytes, so that JSON preserves invalid UTF-8.
type requestSnapshot struct {
	Host, RequestURI, URL, Path, RawPath, RawQuery, Body, OriginalHost, OriginalURI rawText
	ForceQuery, HasUser                                                             bool
}

type rawText string

func (s rawText) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(s)) }

func (s *rawText) UnmarshalJSON(data []byte) error {
	var b []byte
	err := json.Unmarshal(data, &b)
	*s = rawText(b)
	return err
}

func takeSnapshot(r *http.Request) requestSnapshot {
	body, _ := io.ReadAll(r.Body)
	sentHost, sentTarget := OriginalTarget(r)
	return requestSnapshot{
		rawText(r.Host), rawText(r.RequestURI), rawText(r.URL.String()), rawText(r.URL.Path), rawText(r.URL.RawPath), rawText(r.URL.RawQuery),
		rawText(body), rawText(sentHost), rawText(sentTarget), r.URL.ForceQuery, r.URL.User != nil,
	}
}

// echoHandler responds with the requestSnapshot of the request.
var echoHandler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _ = json.NewEncoder(w).Encode(takeSnapshot(r)) })

// A testResponse is an HTTP response, with the decoded requestSnapshot if echoHandler wrote
// it.
type testResponse struct {
	status int
	header http.Header
	body   string
	requestSnapshot
}

func readResponse(t testing.TB, response *http.Response, err error) testResponse {
	t.Helper()
	if err != nil {
		t.Error(err)
		return testResponse{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	r := testResponse{status: response.StatusCode, header: response.Header, body: string(body)}
	if err == nil && strings.HasPrefix(r.body, "{") {
		err = json.Unmarshal(body, &r.requestSnapshot)
	}
	if err != nil {
		t.Error(err)
	}
	return r
}

type testServer struct {
	*httptest.Server
	t testing.TB
}

func startServer(t testing.TB, handler http.Handler) testServer {
	server := httptest.NewUnstartedServer(handler)
	server.Config.DisableGeneralOptionsHandler = true
	server.Start()
	t.Cleanup(server.Close)
	return testServer{server, t}
}

// sendRequest writes request to a new connection, byte for byte.
func (s testServer) sendRequest(request string) testResponse {
	s.t.Helper()
	conn, err := net.Dial("tcp", s.Listener.Addr().String())
	if err != nil {
		return readResponse(s.t, nil, err)
	}
	defer conn.Close()
	if _, err := io.WriteString(conn, request); err != nil {
		return readResponse(s.t, nil, err)
	}
	method, _, _ := strings.Cut(request, " ")
	response, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: includeIf(method == "HEAD", method)})
	return readResponse(s.t, response, err)
}

func (s testServer) sendGet(target, host string) testResponse {
	s.t.Helper()
	return s.sendRequest(formatRequest("GET", target, host))
}

func formatRequest(method, target, host string) string {
	return method + " " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n"
}
