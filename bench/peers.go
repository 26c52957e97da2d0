package main

import (
	"bufio"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"github.com/PuerkitoBio/purell"
	"github.com/leodido/go-urn"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"github.com/uriref/uriref"
	"github.com/valyala/fasthttp"
	"golang.org/x/net/idna"
)

// A comparison times calls against a baseline that does the same work.
type comparison struct {
	workload string
	corpora  []string
	edit     func([]string) []string // of each corpus, if not nil
	baseline call
	calls    []call
}

const baseURL = "https://www.example.com/docs/guide/page.html?lang=en"

func listComparisons() []comparison {
	var reused fasthttp.URI
	netURL := newTextCall("`url.Parse` + `String`", func(s string) bool {
		u, err := url.Parse(s)
		return err == nil && consumeResult(u.String(), nil)
	})
	normalizers := []call{
		newNormalizeCall("**uriref**", uriref.NormalizeOptions{}),
		newNormalizeCall("**uriref**, `TransformURI`", uriref.NormalizeOptions{Transform: uriref.TransformURI}),
		newCall("fasthttp", convertToBytes, func(b []byte) bool { return reused.Parse(nil, b) == nil && consumeResult(reused.FullURI(), nil) }),
		newTextCall("purell", func(s string) bool {
			return consumeResult(purell.NormalizeURLString(s, purell.FlagsSafe|purell.FlagRemoveDotSegments))
		}),
	}

	base := uriref.MustParse(baseURL)
	netBase, _ := base.URL()
	whatwgBase, _ := whatwg.Parse(baseURL)
	parseQuery := newURLCall("`url.ParseQuery`", func(u *url.URL) bool { return isSuccess(url.ParseQuery(u.RawQuery)) })
	toASCII := newTextCall("`idna.Lookup.ToASCII`", func(s string) bool { return consumeResult(idna.Lookup.ToASCII(s)) })
	normalizeHost := []call{newTextCall("**uriref**", func(s string) bool { return consumeResult(uriref.NormalizeHost(s, uriref.HostProfile{})) })}

	netParse, parse := newTextCall("`url.Parse`", func(s string) bool { return isSuccess(url.Parse(s)) }), newTextCall("**uriref**", func(s string) bool { return isSuccess(uriref.Parse(s)) })
	netResolve := newTextCall("`base.Parse`", func(s string) bool { return isSuccess(netBase.Parse(s)) })
	linkResolvers := []call{
		newTextCall("**uriref**, `ResolveLink`", func(s string) bool { return isSuccess(base.ResolveLink(s)) }),
		newTextCall("**uriref**, `LinkURL`", func(s string) bool { return isSuccess(uriref.LinkURL(netBase, s)) }),
		newTextCall("whatwg-url", func(s string) bool { return isSuccess(whatwgBase.Parse(s)) }),
	}

	return []comparison{
		{"Parse and normalize", urlCorpora, nil, netURL, normalizers},
		{"Parse", urlCorpora, nil, netParse, []call{
			parse,
			newCall("fasthttp", convertToBytes, func(b []byte) bool { return reused.Parse(nil, b) == nil }),
		}},
		{"Parse, other scripts", scriptCorpora, nil, netParse, []call{parse}},
		{"Parse and normalize, other scripts", scriptCorpora, nil, netURL, normalizers[1:3]},
		{"Parse and normalize, denormalized", urlCorpora, denormalizeURLs, netURL, normalizers},
		{"Parse, resolve and print", urlCorpora, convertToRelativeLinks, newTextCall("`base.Parse` + `String`", func(s string) bool {
			u, err := netBase.Parse(s)
			return err == nil && consumeResult(u.String(), nil)
		}), []call{newTextCall("**uriref**", func(s string) bool {
			r, err := uriref.Parse(s)
			if err == nil {
				r, err = base.Resolve(r)
			}
			return consumeResult(r.String(), err)
		})}},
		{"Resolve a link", urlCorpora, appendRelativeLinks, netResolve, linkResolvers},
		{"Resolve a link, real documents", linkCorpora, nil, netResolve, linkResolvers},
		{"Resolve a link, other scripts", scriptCorpora, appendRelativeLinks, netResolve, linkResolvers},
		{"Read every parameter", queryCorpora, filterWithQuery, parseQuery, []call{newReferenceCall("**uriref**", readParams)}},
		{"Read one parameter", queryCorpora, filterWithQuery, parseQuery, []call{newReferenceCall("**uriref**", readParam)}},
		{"Add two segments", urlCorpora, nil, newURLCall("`JoinPath`", func(u *url.URL) bool {
			return u.JoinPath("users", "ann%20b") != nil
		}), []call{newReferenceCall("**uriref**", joinSegments)}},
		{"Set a parameter", urlCorpora, nil, newURLCall("`Query` + `Set` + `Encode`", func(u *url.URL) bool {
			query := u.Query()
			query.Set("page", "2")
			return consumeResult(query.Encode(), nil)
		}), []call{newReferenceCall("**uriref**", setParam)}},
		{"Parse and redact", urlCorpora, nil, newTextCall("`url.Parse` + `Redacted`", func(s string) bool {
			u, err := url.Parse(s)
			return err == nil && consumeResult(u.Redacted(), nil)
		}), []call{newTextCall("**uriref**", func(s string) bool {
			r, err := uriref.Parse(s)
			return consumeResult(r.Redacted(), err)
		})}},
		{"ASCII host", []string{"hosts-ascii"}, nil, toASCII, normalizeHost},
		{"Non-ASCII host", []string{"hosts-idn"}, nil, toASCII, normalizeHost},
		{"Other hosts: emoji, Thai, decomposed", []string{"hosts-emoji", "hosts-thai", "hosts-decomposed"}, nil, toASCII, normalizeHost},
		{"Invalid hosts: a port, an underscore", []string{"hosts-port", "hosts-underscore"}, nil, newTextCall(toASCII.name, func(s string) bool {
			return !isSuccess(idna.Lookup.ToASCII(s))
		}), []call{newTextCall("**uriref**", func(s string) bool { return !isSuccess(uriref.NormalizeHost(s, uriref.HostProfile{})) })}},
		{"Parse a query of emoji", []string{"emoji-queries"}, nil, netParse, []call{parse}},
		{"Canonical form with an IPv6 host", []string{"ipv6"}, nil, netURL, []call{
			newReferenceCall("**uriref**, `Canonical`", func(r uriref.Reference) bool { return consumeResult(r.Canonical().String(), nil) }),
			newReferenceCall("**uriref**, `Contains`", func(r uriref.Reference) bool { return r.Contains(r) }),
		}},
		{"Parse and normalize a URN", []string{"urn"}, nil, newTextCall("go-urn", func(s string) bool {
			u, ok := urn.Parse([]byte(s), urn.WithParsingMode(urn.RFC8141Only))
			return ok && consumeResult(u.Normalize().String(), nil)
		}), normalizers[:1]},
		{"Middleware, a normal request", urlCorpora, canonicalizeURLs, newHandlerCall("`ServeMux` dispatch", wrapInServeMux), []call{
			newHandlerCall("**uriref**", uriref.Middleware(uriref.MiddlewareOptions{})),
			newHandlerCall("**uriref**, `ASCIIMapper`", uriref.Middleware(uriref.MiddlewareOptions{MapRegName: uriref.HostProfile{}.ASCIIMapper()})),
			newHandlerCall("**uriref**, with a forwarded scheme", func(next http.Handler) http.Handler {
				handler := uriref.Middleware(uriref.MiddlewareOptions{})(next)
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					r.URL.Scheme = "https"
					handler.ServeHTTP(w, r)
				})
			}),
		}},
	}
}

// newURLCall returns a call whose input net/url has parsed beforehand.
func newURLCall(name string, operation func(*url.URL) bool) call {
	return newCall(name, func(s string) *url.URL {
		u, _ := url.Parse(s)
		return u
	}, func(u *url.URL) bool { return u != nil && operation(u) })
}

func filterWithQuery(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(s string) bool { return !strings.Contains(s, "?") })
}

func convertToBytes(s string) []byte { return []byte(s) }

func newNormalizeCall(name string, opts uriref.NormalizeOptions) call {
	return newTextCall(name, func(s string) bool { return consumeResult(uriref.Normalize(s, opts)) })
}

func canonicalizeURLs(lines []string) (result []string) {
	for _, line := range lines {
		if r, err := uriref.Parse(line); err == nil {
			result = append(result, r.Canonical().WithoutFragment().String())
		}
	}
	return result
}

// wrapInServeMux returns a ServeMux with one route, to next.
func wrapInServeMux(next http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", next)
	return mux
}

// newServerRequest returns the request that a server receives for address, or nil if
// net/http rejects it.
func newServerRequest(address string) *http.Request {
	_, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		rest = "h/" + address
	}
	host, target, _ := strings.Cut(rest, "/")
	r, _ := http.ReadRequest(bufio.NewReader(strings.NewReader("GET /" + target + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n")))
	return r
}

// newHandlerCall returns a call that passes a request for a URL through the handler that
// wrapHandler returns.
func newHandlerCall(name string, wrapHandler func(http.Handler) http.Handler) call {
	var reached bool
	handler := wrapHandler(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached = true }))
	w := httptest.NewRecorder()
	return newCall(name, newServerRequest, func(r *http.Request) bool {
		if reached = false; r != nil {
			handler.ServeHTTP(w, r)
		}
		return reached
	})
}

// compareWithBaseline returns the speed of c as a multiple of the baseline's, and the costs of
// the two, on the lines that both accept.
func (b runner) compareWithBaseline(comparison comparison, c call, lines []string) (speed float64, costs []cost) {
	if comparison.edit != nil {
		lines = comparison.edit(lines)
	}
	costs = b.measureCalls(filterAccepted(lines, comparison.baseline, c), comparison.baseline, c)
	return costs[0].nanoseconds / costs[1].nanoseconds, costs
}

// printPeerTable prints, for each call, the geometric mean of its speed over the corpora, and
// separately its speed on the mixed URLs.
func (b runner) printPeerTable() {
	b.printHeader("Workload", "Baseline", "Library", "Speed", "By corpus", "Mixed", "Allocations (baseline's)")
	for _, comparison := range listComparisons() {
		for _, c := range comparison.calls {
			if !b.rowPattern.MatchString(comparison.workload + ": " + c.name) {
				continue
			}
			var speeds []string
			var logSum, allocs, baselineAllocs float64
			for _, name := range comparison.corpora {
				speed, costs := b.compareWithBaseline(comparison, c, b.corpora[name])
				speeds = append(speeds, fmt.Sprintf("%.1f", speed))
				logSum, allocs, baselineAllocs = logSum+math.Log(speed), allocs+costs[1].allocs, baselineAllocs+costs[0].allocs
			}
			mixed := "–"
			if slices.Contains(urlCorpora, comparison.corpora[0]) {
				speed, _ := b.compareWithBaseline(comparison, c, generateMixedURLs())
				mixed = fmt.Sprintf("%.1f", speed)
			}
			n := float64(len(comparison.corpora))
			b.printRow(comparison.workload, comparison.baseline.name, c.name, fmt.Sprintf("%.2f×", math.Exp(logSum/n)),
				strings.Join(speeds, ", "), mixed, fmt.Sprintf("%.1f (%.1f)", allocs/n, baselineAllocs/n))
		}
	}
}
