package uriref

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// assertRejectedWithLittleMemory returns the error of f. It fails unless f allocates little,
// and the error has a short message that names a limit.
func assertRejectedWithLittleMemory(t *testing.T, description string, f func() error) error {
	t.Helper()
	const memoryCap = 128 << 10
	var err error
	if allocatedBytes := measureAllocatedBytes(func() { err = f() }); err == nil || len(err.Error()) > 120 || !strings.Contains(err.Error(), "limit") || allocatedBytes > memoryCap {
		t.Errorf("%s: allocated %d bytes, and gave %.200v", description, allocatedBytes, err)
	}
	return err
}

func TestLengthLimitRejectsInput(t *testing.T) {
	veryLongLength := maxLength + 1
	if math.MaxInt == math.MaxInt32 {
		veryLongLength = math.MaxInt32/5 + 1 // so that the sum of five lengths overflows
	}
	veryLong := strings.Repeat("|", veryLongLength)
	s := veryLong[:maxLength+1]
	half, blob := s[:len(s)/2+1], make([]byte, len(s))
	calls := map[string]func() error{
		"Normalize":  func() error { return getError(Normalize(s, NormalizeOptions{})) },
		"Repair":     func() error { return getError(Parse(Repair(s))) },
		"Components": func() error { return getError(Components{Path: half, Query: half}.Reference()) },
		"FromURL":    func() error { return getError(FromURL(&url.URL{Path: half, RawQuery: half})) },
		"Components, all long": func() error {
			return getError(Components{Scheme: veryLong, Userinfo: veryLong, Host: veryLong, Port: veryLong, Path: veryLong, Query: veryLong, Fragment: veryLong}.Reference())
		},
		"FromURL, all long": func() error {
			return getError(FromURL(&url.URL{Opaque: veryLong, Host: veryLong, Path: veryLong, RawQuery: veryLong, Fragment: veryLong}))
		},
		"FromURL, user": func() error { return getError(FromURL(&url.URL{User: url.UserPassword(half, half)})) },
		"ResolveLink":   func() error { return getError(MustParse("http://h/").ResolveLink(s)) },
		"LinkURL":       func() error { return getError(LinkURL(&url.URL{Scheme: "http", Host: "h"}, s)) },
		"LinkURL, base": func() error { return getError(LinkURL(&url.URL{Scheme: "http", Host: "h", Path: s}, "a")) },
		"ParseAddress":  func() error { return getError(ParseAddress(s, "https")) },
		"JoinSegments": func() error {
			return getError(Reference{}.JoinSegments(veryLong, veryLong, veryLong, veryLong, veryLong))
		},
		"WithParam":     func() error { return getError(Reference{}.WithParam(half, "", "")) },
		"WithUser":      func() error { return getError(MustParse("//h").WithUser(half, half)) },
		"WithFragment":  func() error { return getError(Reference{}.WithFragment(s)) },
		"FromFilePath":  func() error { return getError(FromFilePath(s)) },
		"UnmarshalText": func() error { return new(Reference).UnmarshalText(blob) },
		"Scan":          func() error { return new(Reference).Scan(s) },
	}
	for field, r := range map[string]*http.Request{
		"Host":        {Host: s, URL: &url.URL{Path: "/"}},
		"RequestURI":  {Host: "h", RequestURI: s, URL: &url.URL{Path: "/"}},
		"URL.Path":    {Host: "h", URL: &url.URL{Path: half, RawQuery: half}},
		"URL.RawPath": {Host: "h", URL: &url.URL{RawPath: half, RawQuery: half}},
	} {
		calls["Middleware, "+field] = func() (err error) {
			onError := func(_ http.ResponseWriter, _ *http.Request, cause error) { err = cause }
			Middleware(MiddlewareOptions{OnError: onError})(nil).ServeHTTP(nil, r)
			return err
		}
		calls["ParseRequest, "+field] = func() error { return getError(ParseRequest(r, "")) }
	}
	for rule, p := range parsers {
		calls["Parse"+rule] = func() error { return getError(p.parse(s)) }
	}
	for description, f := range calls {
		if err := assertRejectedWithLittleMemory(t, description, f); !errors.Is(err, ErrTooLong) || asParseError(t, err).Component != 0 {
			t.Errorf("%s: got %v, expected ErrTooLong", description, err)
		}
	}
}

// skipUnlessLargeTests skips a test that builds text of about the length limit.
func skipUnlessLargeTests(t *testing.T) {
	if os.Getenv("URIREF_LARGE_TESTS") == "" {
		t.Skip("needs about 2 GiB; set URIREF_LARGE_TESTS=1 to run it")
	}
}

func TestLengthLimitBoundary(t *testing.T) {
	skipUnlessLargeTests(t)
	r, err := Parse("é" + strings.Repeat("a", maxLength-len("é")))
	if err != nil || len(r.Path()) != maxLength {
		t.Fatalf("text of exactly the limit: %v", err)
	}

	// Encoding exceeds the limit, and text that cannot be parsed must not be stored.
	longText := r.Canonical()
	for _, err := range []error{getError(longText.MarshalText()), getError(longText.Value())} {
		if !errors.Is(err, ErrTooLong) {
			t.Errorf("storing %d bytes: got %v, expected ErrTooLong", len(longText.String()), err)
		}
	}
}

func TestLengthLimitRejectsResult(t *testing.T) {
	skipUnlessLargeTests(t)
	full := MustParse("http://h/" + strings.Repeat("a", maxLength-len("http://h//")) + "/")
	for call, err := range map[string]error{
		"Resolve, a path":      getError(full.Resolve(MustParse("b"))),
		"ResolveLink":          getError(full.ResolveLink("#")),
		"ResolveLink, encoded": getError(Reference{}.ResolveLink(full.String()[:maxLength-len("é")] + "é")),
		"Resolve, a query":     getError(full.Resolve(MustParse("?b"))),
		"WithParam":            getError(full.WithParam("a", "")),
		"Components":           getError(Components{Path: full.Path(), Query: "12345678"}.Reference()), // the "?" exceeds the limit
	} {
		if !errors.Is(err, ErrTooLong) {
			t.Errorf("%s: got %v, expected ErrTooLong", call, err)
		}
	}
}

func TestURLAcceptsEncodingOverLengthLimit(t *testing.T) {
	skipUnlessLargeTests(t)
	u, err := MustParse("file:///?é" + strings.Repeat("a", maxLength-len("file:///?é"))).URL()
	if err != nil || !strings.HasPrefix(u.RawQuery, "%C3%A9a") {
		t.Errorf("got the error %v", err)
	}
}

func TestNormalizeHostRejectsInputOverLimits(t *testing.T) {
	for limit, host := range map[string]string{
		"4096 bytes":      strings.Repeat("é.", 4<<20),
		"256 code points": strings.Repeat("資", 1300),
		"30 combining":    "x" + strings.Repeat("\u0301", 2000),
	} {
		for name, f := range map[string]func() error{
			"NormalizeHost": func() error { return getError(NormalizeHost(host, relaxedProfile)) },
			"HostToUnicode": func() error { return getError(HostToUnicode(host, HostProfile{})) },
			"ASCIIMapper":   func() error { return getError(relaxedProfile.ASCIIMapper()(host)) },
		} {
			if err := assertRejectedWithLittleMemory(t, name, f); !strings.Contains(fmt.Sprint(err), limit) {
				t.Errorf("%s: got %v, expected the limit of %s", name, err, limit)
			}
		}
	}
}

func TestASCIIMapperChecksLengthBeforeDecoding(t *testing.T) {
	host := strings.Repeat("%41", 1<<20)
	_ = assertRejectedWithLittleMemory(t, "ASCIIMapper", func() error { return getError(relaxedProfile.ASCIIMapper()(host)) })
}

func TestNormalizeRetainsNoMemory(t *testing.T) {
	measureLiveHeap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	opts := NormalizeOptions{Transform: TransformURI, MapRegName: HostProfile{}.ASCIIMapper()}
	before := measureLiveHeap()
	for i := range 20000 {
		if _, err := Normalize(fmt.Sprintf("HTTP://É%d.example/é/%d/..", i, i), opts); err != nil {
			t.Fatal(err)
		}
	}
	if grown := measureLiveHeap() - before; grown > 128<<10 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	runtime.KeepAlive(opts)
}

// The hot paths require these functions to be inlined. For newWorkBuffer, inlining also keeps
// the buffer on the stack.
func TestInlining(t *testing.T) {
	goTool, err := exec.LookPath("go")
	if err != nil || testing.Short() || raceEnabled || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("needs the go command, and a non-race build for a 64-bit processor")
	}
	out, err := exec.Command(goTool, "build", "-gcflags=-m", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, name := range []string{
		"Parse", "Reference.Path", "Reference.HasScheme", "Reference.HasQuery", "Reference.WithoutFragment",
		"Reference.hasSchemeRule", "Reference.isKnownNormalized", "Reference.mayHaveDotSegments",
		"parseFlags.hasAny", "parseFlags.getScheme", "(*byteSet).findSpanEnd",
		"newWorkBuffer", "decodeEscape", "loadHighBits", "shiftBytesLeft", "parsePort",
	} {
		if !strings.Contains(string(out), ": can inline "+name+"\n") {
			t.Errorf("%s is no longer inlined", name)
		}
	}
}
