package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uriref/uriref"
)

var allRules = uriref.SimplifyRules{
	DropUserinfo: true, DropFragment: true, DropEmptyQuery: true, SortQuery: true,
	TrimWWW: true, TrimRootDot: true, MergeSlashes: true, TrimTrailingSlash: true,
	IndexFiles:         []string{"index.html"},
	DropParam:          func(name string) bool { return strings.HasPrefix(name, "utm_") },
	DropPathParam:      func(name string) bool { return name == "jsessionid" || name == "a" },
	DropRepeatedParams: true, PlusAsSpace: true, PreferHTTPS: true, DecodeSubDelims: true,
}

// newReferenceCall returns a call whose input is parsed beforehand. Invalid lines
// are not accepted.
func newReferenceCall(name string, operation func(uriref.Reference) bool) call {
	return newCall(name, func(s string) uriref.Reference {
		r, _ := uriref.Parse(s)
		return r
	}, func(r uriref.Reference) bool { return r != uriref.Reference{} && operation(r) })
}

func readParams(r uriref.Reference) bool {
	for name, value := range r.Params() {
		consumeResult(name, nil)
		consumeResult(value, nil)
	}
	return true
}

func readParam(r uriref.Reference) bool {
	value, _ := r.Param("page")
	return consumeResult(value, nil)
}

func joinSegments(r uriref.Reference) bool { return isSuccess(r.JoinSegments("users", "ann b")) }
func setParam(r uriref.Reference) bool     { return isSuccess(r.WithParam("page", "2")) }

// toggleFirstLetterCase returns s with the other case of its first letter.
func toggleFirstLetterCase(s string) string {
	if s == "" {
		return s
	}
	return string(s[0]^('a'-'A')) + s[1:]
}

// listPublicCalls returns a call for each operation of the public API.
func listPublicCalls() []call {
	var buf []byte
	base := uriref.MustParse(baseURL)
	netBase, _ := base.URL()
	root, _ := filepath.Abs("/")
	relaxed := uriref.HostProfile{SkipSTD3Rules: true, SkipHyphenCheck: true}
	toASCII := relaxed.ASCIIMapper()
	newSuffixAppender := func(suffix string) func(string) string { return func(s string) string { return s + suffix } }
	type pair struct{ a, b uriref.Reference }
	newPairParser := func(other func(string) string) func(string) pair {
		return func(s string) (p pair) {
			p.a, _ = uriref.Parse(s)
			p.b, _ = uriref.Parse(other(s))
			return p
		}
	}
	parseWithOrigin := func(s string) (p pair) {
		p.b, _ = uriref.Parse(s)
		p.a, _ = p.b.Origin()
		p.a = p.a.Canonical()
		return p
	}
	return []call{
		newTextCall("`Parse`", func(s string) bool { return isSuccess(uriref.Parse(s)) }),
		newCall("`Parse`, failing at the end", newSuffixAppender("|"), func(s string) bool { return !isSuccess(uriref.Parse(s)) }),
		newNormalizeCall("`Normalize`", uriref.NormalizeOptions{}),
		newNormalizeCall("`Normalize`, `TransformURI`", uriref.NormalizeOptions{Transform: uriref.TransformURI}),
		newNormalizeCall("`Normalize`, `TransformIRI`", uriref.NormalizeOptions{Transform: uriref.TransformIRI}),
		newNormalizeCall("`Normalize`, `ASCIIMapper`", uriref.NormalizeOptions{MapRegName: relaxed.ASCIIMapper()}),
		newNormalizeCall("`Normalize`, `UnicodeMapper`", uriref.NormalizeOptions{MapRegName: relaxed.UnicodeMapper()}),
		newReferenceCall("`AppendNormalized`", func(r uriref.Reference) bool {
			buf, _ = r.AppendNormalized(buf[:0], uriref.NormalizeOptions{})
			return true
		}),
		newReferenceCall("`Canonical`", func(r uriref.Reference) bool { return consumeResult(r.Canonical().String(), nil) }),
		newCall("`Equivalent`", newPairParser(toggleFirstLetterCase), func(p pair) bool { return p.a.HasScheme() && p.a.Equivalent(p.b) }),
		newCall("`Resolve`, of `../` and the path", func(s string) uriref.Reference {
			r, _ := uriref.Parse(s)
			return uriref.MustParse("../" + strings.TrimPrefix(r.Path(), "/"))
		}, func(r uriref.Reference) bool { return isSuccess(base.Resolve(r)) }),
		newCall("`Relativize`", newPairParser(func(s string) string { return s[:strings.LastIndexByte(s, '/')+1] + "a/b" }), func(p pair) bool {
			return consumeResult(p.b.Relativize(p.a).String(), nil)
		}),
		newReferenceCall("`Components` round trip", func(r uriref.Reference) bool { return isSuccess(r.Components().Reference()) }),
		newReferenceCall("`URL` and `FromURL`", func(r uriref.Reference) bool {
			u, err := r.URL()
			return err == nil && isSuccess(uriref.FromURL(u))
		}),
		newReferenceCall("JSON round trip", func(r uriref.Reference) bool {
			data, err := json.Marshal(r)
			return err == nil && json.Unmarshal(data, &r) == nil
		}),
		newTextCall("`Repair`", func(s string) bool { return consumeResult(uriref.Repair(s), nil) }),
		newCall("`Repair`, with an invalid byte", newSuffixAppender("|x"), func(s string) bool { return consumeResult(uriref.Repair(s), nil) }),
		newReferenceCall("`Simplify`, every rule", func(r uriref.Reference) bool { return consumeResult(r.Simplify(allRules).String(), nil) }),
		newReferenceCall("`Simplify`, `DecodeSubDelims`", func(r uriref.Reference) bool {
			return consumeResult(r.Simplify(uriref.SimplifyRules{DecodeSubDelims: true}).String(), nil)
		}),
		newTextCall("`ResolveLink`", func(s string) bool { return isSuccess(base.ResolveLink(s)) }),
		newCall("`ResolveLink`, with an invalid byte", newSuffixAppender("|x"), func(s string) bool { return isSuccess(base.ResolveLink(s)) }),
		newCall("`ParseAddress`, with no scheme", func(s string) string { return s[strings.Index(s, ":")+1:] }, func(s string) bool {
			return isSuccess(uriref.ParseAddress(s, "https"))
		}),
		newTextCall("`LinkURL`", func(s string) bool { return isSuccess(uriref.LinkURL(netBase, s)) }),
		newCall("`LinkURL`, with an invalid byte", newSuffixAppender("|x"), func(s string) bool { return isSuccess(uriref.LinkURL(netBase, s)) }),
		newReferenceCall("`Redacted`", func(r uriref.Reference) bool { return consumeResult(r.Redacted(), nil) }),
		newTextCall("`Redact`, with one value preserved", func(s string) bool { return consumeResult(uriref.Redact(s, "page"), nil) }),
		newReferenceCall("Binary round trip", func(r uriref.Reference) bool {
			buf, _ = r.AppendBinary(buf[:0])
			return r.UnmarshalBinary(buf) == nil
		}),
		newCall("`Equal` and `Compare`", newPairParser(strings.Clone), func(p pair) bool { return p.a.Equal(p.b) && p.a.Compare(p.b) == 0 }),
		newReferenceCall("`Hostname`, `PortNumber` and `User`", func(r uriref.Reference) bool {
			name, _, _ := r.User()
			_, ok := r.PortNumber()
			return consumeResult(name, nil) && consumeResult(r.Hostname(), nil) && ok
		}),
		newReferenceCall("`Segments`", func(r uriref.Reference) bool {
			for segment := range r.Segments() {
				consumeResult(segment, nil)
			}
			return true
		}),
		newReferenceCall("`Params`", readParams),
		newReferenceCall("`Param`", readParam),
		newReferenceCall("`JoinSegments`", joinSegments),
		newReferenceCall("`WithParam`", setParam),
		newReferenceCall("`WithTrailingSlash`", func(r uriref.Reference) bool { return consumeResult(r.WithTrailingSlash().String(), nil) }),
		newReferenceCall("`WithUser`", func(r uriref.Reference) bool { return isSuccess(r.WithUser("ann", "p/w")) }),
		newReferenceCall("`WithFragment`", func(r uriref.Reference) bool { return isSuccess(r.WithFragment("/$defs/a b")) }),
		newCall("`DecodedFragment`, of the line", func(s string) uriref.Reference {
			r, _ := base.WithFragment(s)
			return r
		}, func(r uriref.Reference) bool { return consumeResult(r.DecodedFragment(), nil) }),
		newReferenceCall("`Origin`", func(r uriref.Reference) bool {
			_, ok := r.Origin()
			return ok
		}),
		newCall("`Contains`", parseWithOrigin, func(p pair) bool { return p.a.Contains(p.b) || p.a.HasScheme() }),
		newCall("`Rebase`", parseWithOrigin, func(p pair) bool {
			_, ok := p.b.Rebase(p.a, base)
			return ok
		}),
		newCall("`FromFilePath` and `FilePath`", func(s string) string { return root + s }, func(path string) bool {
			r, err := uriref.FromFilePath(path)
			return err == nil && consumeResult(r.FilePath())
		}),
		newReferenceCall("`MapHost`, `ASCIIMapper`", func(r uriref.Reference) bool { return isSuccess(r.MapHost(toASCII)) }),
		newCall("`ParseRequest`", newServerRequest, func(r *http.Request) bool { return isSuccess(uriref.ParseRequest(r, "https")) }),
		newHandlerCall("`Middleware`", uriref.Middleware(uriref.MiddlewareOptions{})),
	}
}

// printCallTable prints the time and allocations of each call, on several kinds of input.
func (b runner) printCallTable() {
	inputs := [][]string{
		b.corpora["web"], b.corpora["queries"], b.corpora["iri"], b.corpora["percent"], b.corpora["Cyrillic"], b.corpora["Han"],
		b.corpora["page-links"], denormalizeURLs(b.corpora["web"]), generateMixedURLs(),
		{"https://example.com" + strings.Repeat("/maps/tiles-2/z%2B.png", 23_000) + "?" + generateNumberedParams(500_000)},
		{"https://example.com" + strings.Repeat("/資料検索/карта_2", 38_000)},
		{"data:image/png;base64," + strings.Repeat("iVBORw0KGgoAAAANSU+EUgAAA/8AAAD9CAYAAAC1", 25_000)},
	}
	b.printHeader("ns (allocations)", "web", "queries", "iri", "percent", "Cyrillic", "Han", "page-links", "denormalized web", "mixed", "1 MB `https:`", "1 MB IRI", "1 MB `data:`")
	for _, c := range listPublicCalls() {
		if !b.rowPattern.MatchString(c.name) {
			continue
		}
		cells := slices.Repeat([]string{"–"}, len(inputs))
		for i, lines := range inputs {
			if lines = filterAccepted(lines, c); len(lines) > 0 {
				cost := b.measureCalls(lines, c)[0]
				cells[i] = fmt.Sprintf("%.0f (%.1f)", cost.nanoseconds, cost.allocs)
			}
		}
		b.printRow(append([]string{c.name}, cells...)...)
	}
}
