package uriref

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func newConstantMapper(name string) RegNameMapper {
	return func(string) (string, error) { return name, nil }
}

func TestMapperIsCalledOnceWithOriginalHost(t *testing.T) {
	for in, expected := range map[string][]string{
		"HTTP://u@Ex%41mple.É:80/": {"Ex%41mple.É"},
		"http://normal.example/":   {"normal.example"},
		"//01.2.3.4":               {"01.2.3.4"},
		"//%31.2.3.4":              {"%31.2.3.4"},
		"//1.2.3.4":                nil,
		"//[::1]":                  nil,
		"//[v1.a]":                 nil,
		"file:///a":                nil,
		"x://u@:1":                 nil,
		"mailto:a@example.com":     nil,
		"urn:ex:a":                 nil,
	} {
		var calls []string
		opts := NormalizeOptions{MapRegName: func(name string) (string, error) {
			calls = append(calls, name)
			return name, nil
		}}
		if _, err := Normalize(in, opts); err != nil || !slices.Equal(calls, expected) {
			t.Errorf("Normalize(%q): calls %q, error %v; expected %q", in, calls, err, expected)
		}
		calls = nil
		if _, err := MustParse(in).AppendNormalized(nil, opts); err != nil || !slices.Equal(calls, expected) {
			t.Errorf("AppendNormalized(%q): calls %q, error %v; expected %q", in, calls, err, expected)
		}
		calls = nil
		if _, err := MustParse(in).MapHost(opts.MapRegName); err != nil || !slices.Equal(calls, expected) {
			t.Errorf("MapHost(%q): calls %q, error %v; expected %q", in, calls, err, expected)
		}
	}
}

func TestMapperErrorIsNotWrapped(t *testing.T) {
	mapperErr := errors.New("rejected")
	opts := NormalizeOptions{MapRegName: func(string) (string, error) { return "ignored", mapperErr }}
	if actual, err := Normalize("HTTP://h", opts); actual != "" || err != mapperErr {
		t.Errorf("Normalize = %q, %v", actual, err)
	}
	if actual, err := MustParse("HTTP://h").AppendNormalized([]byte("prefix"), opts); string(actual) != "prefix" || err != mapperErr {
		t.Errorf("AppendNormalized = %q, %v", actual, err)
	}
}

func TestMapperOutputIsNormalizedButNotValidated(t *testing.T) {
	for _, c := range []struct {
		mapped    string
		transform Transform
		expected  string
	}{
		{"Application Defined", TransformNone, "application defined"},
		{"", TransformNone, ""},
		{"A/b?c#d@e:f", TransformNone, "a/b?c#d@e:f"},
		{"[0::A]", TransformNone, "[0::a]"},
		{"%41%2c%", TransformNone, "a%2C%"},
		{"%41%2fB", TransformNone, "A%2FB"},
		{"%Zz%4", TransformNone, "%zz%4"},
		{"%%41%42", TransformNone, "%ab"},
		{"%31.2.3.4", TransformNone, "1.2.3.4"},
		{"É%41", TransformNone, "ÉA"},
		{"É%41", TransformURI, "%C3%89a"},
		{"%c3%89A", TransformIRI, "Éa"},
		{"%EE%80%80", TransformIRI, "%EE%80%80"},
		{"%C3%Az", TransformIRI, "%C3%az"},
		{"A\xff", TransformNone, "A\xff"},
		{"A\xff", TransformURI, "a%FF"},
	} {
		actual, err := Normalize("x://u@example:1/p", NormalizeOptions{c.transform, newConstantMapper(c.mapped)})
		if expected := "x://u@" + c.expected + ":1/p"; actual != expected || err != nil {
			t.Errorf("mapped to %q under %v: got %q, %v; expected %q", c.mapped, c.transform, actual, err, expected)
		}
	}
}

func TestMapperEnablesDecodingToIPv4(t *testing.T) {
	identity := func(name string) (string, error) { return name, nil }
	if actual, _ := Normalize("//%31.2.3.4", NormalizeOptions{MapRegName: identity}); actual != "//1.2.3.4" {
		t.Errorf("got %q", actual)
	}
}

// checkMappedNormalize compares Normalize with the reference implementation, for a mapper that
// returns mapped.
func checkMappedNormalize(t testing.TB, s, mapped string) {
	r, err := Parse(s)
	if err != nil {
		return
	}
	for _, transform := range transforms {
		expected := slowNormalize(s, transform, func(string) string { return mapped })
		if actual, err := r.Normalize(NormalizeOptions{transform, newConstantMapper(mapped)}); actual != expected || err != nil {
			t.Fatalf("%q mapped to %q under %v: got %q, %v; expected %q", s, mapped, transform, actual, err, expected)
		}
	}
}

func TestNormalizeWithMapperMatchesSlow(t *testing.T) {
	g := newGenerator(3)
	for range getIterationCount(5000) {
		checkMappedNormalize(t, g.generateReferenceText(), g.generateHost()+g.joinRandom(2, invalidSamples...)+g.generateText(2))
	}
}

func TestMapHostCases(t *testing.T) {
	type mapHostCase struct {
		In, Mapper string
		Out        *string
	}
	builtInMappers := map[string]RegNameMapper{"ASCIIMapper": HostProfile{}.ASCIIMapper(), "UnicodeMapper": HostProfile{}.UnicodeMapper()}
	for _, c := range append(readCases[mapHostCase](t, "maphost.jsonl"), []mapHostCase{
		{"x://h@h:1/h", "192.0.2.1", new("x://h@192.0.2.1:1/h")},
		{"x://h", "[V1.a]", new("x://[V1.a]")},
		{"x://h", "É%2f", new("x://É%2f")},
		{"file:///a", "h", new("file:///a")},
		{"IPNS://Qm%41b", "ASCIIMapper", new("IPNS://QmAb")},
		{"ipns://Qm%41b", "qm%41B", new("ipns://Qm%41b")},
		{"android-app://com.Example", "org.Example", new("android-app://org.Example")},
		{"ipfs://É", "é", new("ipfs://é")},
	}...) {
		mapper := builtInMappers[c.Mapper]
		if mapper == nil {
			mapper = newConstantMapper(c.Mapper)
		}
		actual, err := MustParse(c.In).MapHost(mapper)
		assertResult(t, "MapHost of "+c.In+" with "+c.Mapper, actual.String(), err, c.Out)
		assertEqualsParsed(t, actual)
	}
}

func TestMapHostErrors(t *testing.T) {
	r := MustParse("x://h/a")
	for _, mappedHost := range []string{"", "a b", "a/b", "a?b", "a#b", "u@h", "h:1", "%", "[::1", "[::1]:1", "\xff"} {
		if actual, err := r.MapHost(newConstantMapper(mappedHost)); asParseError(t, err).Component != ComponentHost || !actual.IsZero() {
			t.Errorf("mapped to %q: got %q, %v", mappedHost, actual, err)
		}
	}
	mapperErr := errors.New("unknown host")
	for _, r := range []Reference{r, MustParse("ipfs://H")} {
		if actual, err := r.MapHost(func(string) (string, error) { return "h", mapperErr }); err != mapperErr || !actual.IsZero() {
			t.Errorf("%q: got %q, %v; expected the mapper's error", r, actual, err)
		}
	}
}

func TestMapHostDoesNotAllocateForUnchangedHost(t *testing.T) {
	for _, mapper := range []RegNameMapper{nil, HostProfile{}.ASCIIMapper()} {
		for _, text := range []string{"HTTP://u@example.com:80/%7e", "//[::1]", "ipfs://qmab", "/a"} {
			r := MustParse(text)
			assertAllocationCount(t, text, 0, func() {
				if actual, err := r.MapHost(mapper); actual != r || err != nil {
					t.Fatalf("%q: got %q, %v", r, actual, err)
				}
			})
		}
	}
}

func TestMapHostThenCanonicalMatchesNormalize(t *testing.T) {
	g := newGenerator(9)
	mappers := []RegNameMapper{HostProfile{}.ASCIIMapper(), relaxedProfile.ASCIIMapper(), relaxedProfile.UnicodeMapper()}
	for i := range getIterationCount(15000) {
		r, mapper := g.generateReference(), mappers[i%len(mappers)]
		mapped, err := r.MapHost(mapper)
		expected, expectedErr := r.Normalize(NormalizeOptions{TransformURI, mapper})
		if mapped.Canonical().String() != expected || fmt.Sprint(err) != fmt.Sprint(expectedErr) {
			t.Fatalf("%q: got %q, %v; expected the canonical form %q, %v", r, mapped, err, expected, expectedErr)
		}
		before, after := slowSplit(r.String()), slowSplit(mapped.String())
		if after.host = before.host; err == nil && after != before {
			t.Fatalf("%q: got %q, which differs outside the host", r, mapped)
		}
	}
}

func TestBuiltInMappers(t *testing.T) {
	for _, c := range []struct {
		in             string
		profile        HostProfile
		ascii, unicode string // or the error message
	}{
		{"M%C3%9Cnchen.DE.", HostProfile{}, "xn--mnchen-3ya.de.", "münchen.de."},
		{"xn--mnchen-3ya.de", HostProfile{}, "xn--mnchen-3ya.de", "münchen.de"},
		{"a_b+c", relaxedProfile, "a_b+c", "a_b+c"},
		{"a／b", relaxedProfile, "mapped name contains '/', which is not allowed in the host of a URI", ""},
		{"a%2541", relaxedProfile, "mapped name contains '%', which is not allowed in the host of a URI", ""},
		{"１２７.０.０.１", HostProfile{}, "name maps to an IPv4 address", ""},
		{"1.2.3.4", HostProfile{}, "name maps to an IPv4 address", ""},
		{"%31.2.3.4", HostProfile{}, "name maps to an IPv4 address", ""},
		{"a%ff", relaxedProfile, "label at index 0 is not valid UTF-8", ""},
		{"a%", relaxedProfile, errInvalidEscape.Error(), ""},
		{strings.Repeat("%41", 4097), relaxedProfile, errHostTooLong.Error(), ""},
	} {
		ascii, err := c.profile.ASCIIMapper()(c.in)
		if err != nil {
			ascii = errors.Unwrap(err).Error()
		}
		if display, _ := c.profile.UnicodeMapper()(c.in); ascii != c.ascii || display != c.unicode {
			t.Errorf("%.30q: got %q and %q; expected %q and %q", c.in, ascii, display, c.ascii, c.unicode)
		}
		if err != nil && !strings.Contains(err.Error(), c.ascii) {
			t.Errorf("%.30q: error %q omits its cause", c.in, err)
		}
	}
}

func TestMapHostAppliesChangeOfCaseToDNSName(t *testing.T) {
	if actual, err := MustParse("HTTP://Example.COM/A").MapHost(HostProfile{}.ASCIIMapper()); actual != MustParse("HTTP://example.com/A") || err != nil {
		t.Errorf("got %q, %v", actual, err)
	}
}
