package uriref_test

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/uriref/uriref"
)

func Example() {
	r, err := uriref.Parse("HTTP://Example.COM:80/a/../%7euser/x%2fy")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Host())
	fmt.Println(r.Canonical())
	// Output:
	// Example.COM
	// http://example.com/~user/x%2Fy
}

func ExampleParse() {
	r, err := uriref.Parse("https://ann@[2001:db8::1]:8443/café?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Scheme(), r.Userinfo(), r.Host(), r.Port(), r.Path())
	fmt.Println(r.HasQuery(), r.HasFragment())
	if addr, ok := r.Addr(); ok {
		fmt.Println(r.HostKind(), addr)
	}
	// Output:
	// https ann [2001:db8::1] 8443 /café
	// true false
	// IPv6 2001:db8::1
}

func ExampleParseURI() {
	for _, s := range []string{"https://example.com/caf%C3%A9", "https://example.com/café", "/relative"} {
		_, err := uriref.ParseURI(s)
		fmt.Println(err)
	}
	// Output:
	// <nil>
	// uriref: invalid path at byte 23: U+00E9 'é' is not ASCII; percent-encode it, or parse the text as an IRI
	// uriref: invalid scheme at byte 0: missing scheme; the input must start with a scheme and ":"
}

func ExampleParseError() {
	_, err := uriref.Parse("https://ann:secret@example.com/a b")
	if e, ok := errors.AsType[*uriref.ParseError](err); ok {
		fmt.Println(e.Component, e.Offset, e.Err)
	}

	_, err = uriref.Parse("https:///path")
	fmt.Println(errors.Is(err, uriref.ErrSchemeRule))
	// Output:
	// path 32 ' ' must be percent-encoded
	// true
}

func ExampleNormalize() {
	normal, err := uriref.Normalize("HTTP://Example.COM:80/a/../%7euser/x%2fy", uriref.NormalizeOptions{})
	fmt.Println(normal, err)
	// Output: http://example.com/~user/x%2Fy <nil>
}

func ExampleTransform() {
	r := uriref.MustParse("/é/%c3%bc")
	for _, transform := range []uriref.Transform{uriref.TransformNone, uriref.TransformURI, uriref.TransformIRI} {
		normal, _ := r.Normalize(uriref.NormalizeOptions{Transform: transform})
		fmt.Println(transform, normal)
	}
	// Output:
	// none /é/%C3%BC
	// URI /%C3%A9/%C3%BC
	// IRI /é/ü
}

func ExampleReference_AppendNormalized() {
	key, err := uriref.MustParse("HTTPS://example.com:443").AppendNormalized([]byte("GET "), uriref.NormalizeOptions{})
	fmt.Println(string(key), err)
	// Output: GET https://example.com/ <nil>
}

// To normalize many lines of a []byte, convert it to a string once and reuse one buffer.
func ExampleReference_AppendNormalized_lines() {
	data := []byte("HTTP://Example.com/%7ea\r\nhttps://example.com:443\n")

	var key []byte
	for line := range strings.Lines(string(data)) {
		r, err := uriref.Parse(strings.TrimSpace(line))
		if err != nil {
			log.Fatal(err)
		}
		key, _ = r.AppendNormalized(key[:0], uriref.NormalizeOptions{})
		fmt.Printf("%s\n", key)
	}
	// Output:
	// http://example.com/~a
	// https://example.com/
}

func ExampleReference_Canonical() {
	visits := map[uriref.Reference]int{}
	for _, s := range []string{"http://example.com/é", "HTTP://EXAMPLE.com:80/./%c3%a9"} {
		visits[uriref.MustParse(s).Canonical()]++
	}
	fmt.Println(visits)
	// Output: map[http://example.com/%C3%A9:2]
}

func ExampleReference_Equivalent() {
	r := uriref.MustParse("http://example.com/a/b")
	fmt.Println(r.Equivalent(uriref.MustParse("http://example.com/%61/b")))
	fmt.Println(r.Equivalent(uriref.MustParse("http://example.com/a%2Fb")))
	// Output:
	// true
	// false
}

func ExampleReference_WithoutFragment() {
	fmt.Println(uriref.MustParse("https://example.com/a?b#c").WithoutFragment())
	// Output: https://example.com/a?b
}

func ExampleReference_URN() {
	a, _ := uriref.MustParse("URN:Example:a%2fb?=lang=en").URN()
	b, _ := uriref.MustParse("urn:example:a%2Fb").URN()
	fmt.Println(a.NID, a.NSS, a.QComponent, a.SameName(b))
	// Output: Example a%2fb lang=en true
}

func ExampleReference_Resolve() {
	base := uriref.MustParse("https://example.com/docs/guide/index.html")
	target, err := base.Resolve(uriref.MustParse("../img/a.svg"))
	fmt.Println(target, err)
	// Output: https://example.com/docs/img/a.svg <nil>
}

func ExampleReference_Relativize() {
	base := uriref.MustParse("https://example.com/docs/guide/index.html")
	fmt.Println(base.Relativize(uriref.MustParse("https://example.com/docs/img/a.svg")))
	// Output: ../img/a.svg
}

func ExampleComponents() {
	c := uriref.MustParse("https://example.com/files/?old#top").Components()
	c.Port, c.Query, c.Fragment = "8443", "", ""
	fmt.Println(c.Reference())

	c.Host = "example.com@other.example"
	_, err := c.Reference()
	fmt.Println(err)
	// Output:
	// https://example.com:8443/files/ <nil>
	// uriref: invalid host at byte 11: '@' is not allowed
}

func ExampleReference_URL() {
	u, err := uriref.MustParse("https://example.com/é%2Fb").URL()
	fmt.Println(u, err)
	// Output: https://example.com/%C3%A9%2Fb <nil>
}

func ExampleFromURL() {
	u, _ := url.Parse("https://example.com/a%2Fb|c")
	fmt.Println(u) // net/url loses the %2F
	fmt.Println(uriref.FromURL(u))
	// Output:
	// https://example.com/a/b%7Cc
	// https://example.com/a%2Fb%7Cc <nil>
}

func ExampleReference_UnmarshalText() {
	var config struct{ Home uriref.Reference }
	fmt.Println(json.Unmarshal([]byte(`{"Home": "https://example.com/"}`), &config), config.Home.Host())
	data, _ := json.Marshal(config)
	fmt.Println(string(data))
	// Output:
	// <nil> example.com
	// {"Home":"https://example.com/"}
}

func ExampleReference_Scan() {
	// Rows.Scan calls these methods. A column that may be NULL needs sql.Null.
	var home sql.Null[uriref.Reference]
	fmt.Println(home.Scan("https://example.com/"), home.Valid, home.V)
	fmt.Println(home.Scan(nil), home.Valid)
	// Output:
	// <nil> true https://example.com/
	// <nil> false
}

func ExampleReference_Compare() {
	links := []uriref.Reference{uriref.MustParse("/b"), {}, uriref.MustParse("/a"), uriref.MustParse("/b")}
	slices.SortFunc(links, uriref.Reference.Compare)
	links = slices.CompactFunc(links, uriref.Reference.Equal)
	fmt.Println(slices.DeleteFunc(links, uriref.Reference.IsZero))
	// Output: [/a /b]
}

func ExampleReference_MarshalBinary() {
	var wire bytes.Buffer
	var received uriref.Reference
	err := errors.Join(gob.NewEncoder(&wire).Encode(uriref.MustParse("https://example.com/")), gob.NewDecoder(&wire).Decode(&received))
	fmt.Println(received, err)
	// Output: https://example.com/ <nil>
}

func ExampleURN_String() {
	fmt.Println(uriref.URN{NID: "isbn", NSS: "0-486-27557-4", FComponent: "ch2"})
	// Output: urn:isbn:0-486-27557-4#ch2
}

func ExampleRepair() {
	r, err := uriref.Parse(uriref.Repair(" https://example.com/50% off|a%2Fb?f[]=1\r\n"))
	fmt.Println(r, err)
	// Output: https://example.com/50%25%20off%7Ca%2Fb?f%5B%5D=1 <nil>
}

func ExampleReference_Simplify() {
	rules := uriref.SimplifyRules{
		DropFragment: true,
		SortQuery:    true,
		TrimWWW:      true,
		IndexFiles:   []string{"index.html"},
		DropParam:    func(name string) bool { return strings.HasPrefix(name, "utm_") },
	}
	fmt.Println(uriref.MustParse("http://WWW.example.com/index.html?b=1&utm_id=7&a=2#top").Simplify(rules))
	// Output: http://example.com/?a=2&b=1
}

func ExampleNormalizeHost() {
	fmt.Println(uriref.NormalizeHost("Faß.DE", uriref.HostProfile{}))
	// Output: xn--fa-hia.de <nil>
}

func ExampleHostToUnicode() {
	fmt.Println(uriref.HostToUnicode("xn--fa-hia.DE", uriref.HostProfile{}))
	// Output: faß.de <nil>
}

// Real hosts contain "_" and hyphens in any position, so a crawler needs a relaxed profile.
func ExampleHostProfile_relaxed() {
	_, err := uriref.NormalizeHost("My_Site.example", uriref.HostProfile{})
	fmt.Println(err)

	relaxed := uriref.HostProfile{SkipSTD3Rules: true, SkipHyphenCheck: true}
	fmt.Println(uriref.NormalizeHost("My_Site.example", relaxed))
	// Output:
	// uriref: invalid host name: label at index 0 contains '_', which is not a letter, digit or hyphen; set HostProfile.SkipSTD3Rules to allow it
	// my_site.example <nil>
}

func ExampleHostProfile_ASCIIMapper() {
	opts := uriref.NormalizeOptions{MapRegName: uriref.HostProfile{}.ASCIIMapper()}
	fmt.Println(uriref.Normalize("https://Bücher.example/", opts))
	// Output: https://xn--bcher-kva.example/ <nil>
}

func ExampleHostProfile_UnicodeMapper() {
	forDisplay := uriref.NormalizeOptions{Transform: uriref.TransformIRI, MapRegName: uriref.HostProfile{}.UnicodeMapper()}
	fmt.Println(uriref.Normalize("https://xn--bcher-kva.example/caf%C3%A9", forDisplay))
	// Output: https://bücher.example/café <nil>
}

func ExampleHostProfile_Info() {
	fmt.Println(uriref.HostProfile{SkipSTD3Rules: true}.Info().ID)
	// Output: uts46-nontransitional-std3-v1+no-std3
}

// A mapper is not called for an IP address or an empty host, so an allow-list must also check
// the kind of host.
func ExampleRegNameMapper_allowList() {
	errUnknownHost := errors.New("unknown host")
	toASCII := uriref.HostProfile{}.ASCIIMapper()
	opts := uriref.NormalizeOptions{MapRegName: func(name string) (string, error) {
		name, err := toASCII(name)
		if err == nil && name != "example.com" {
			return "", errUnknownHost
		}
		return name, err
	}}
	normalizeAllowed := func(r uriref.Reference) (string, error) {
		if r.HostKind() != uriref.HostRegName || r.Host() == "" {
			return "", errUnknownHost
		}
		return r.Normalize(opts)
	}

	for _, s := range []string{"https://ＥＸＡＭＰＬＥ.com", "https://other.example", "https://192.0.2.1"} {
		normal, err := normalizeAllowed(uriref.MustParse(s))
		fmt.Printf("%q %v\n", normal, err)
	}
	// Output:
	// "https://example.com/" <nil>
	// "" unknown host
	// "" unknown host
}

// A custom mapper calls a built-in one first, so that every variant of a name
// matches its table.
func ExampleReference_MapHost() {
	aliases := map[string]string{"www.example.com": "example.com", "xn--bcher-kva.example": "books.example"}
	toASCII := uriref.HostProfile{}.ASCIIMapper()
	mapAlias := func(name string) (string, error) {
		name, err := toASCII(name)
		name = strings.TrimSuffix(name, ".")
		return cmp.Or(aliases[name], name), err
	}

	r, err := uriref.MustParse("https://Bücher.example.:443/a").MapHost(mapAlias)
	fmt.Println(r.Canonical(), err)
	// Output: https://books.example/a <nil>
}

func ExampleMiddleware() {
	mux := http.NewServeMux()
	mux.HandleFunc("/admin", func(w http.ResponseWriter, r *http.Request) { fmt.Println(r.RequestURI) })
	handler := uriref.Middleware(uriref.MiddlewareOptions{})(mux)

	handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/%61dmin?q=a|b", nil))

	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("GET", "/pub/%2e%2e/admin", nil))
	fmt.Println(w.Code, w.Header().Get("Location"))
	// Output:
	// /admin?q=a%7Cb
	// 307 /admin
}

func ExampleMiddleware_redirect() {
	handler := uriref.Middleware(uriref.MiddlewareOptions{Redirect: true, MergeSlashes: true})(http.NotFoundHandler())

	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("GET", "/a//%7eb", nil))
	fmt.Println(w.Code, w.Header().Get("Location"))
	// Output: 308 /a/~b
}

// A server with no check on the path in front of it can change segments in place.
func ExampleMiddleware_inPlace() {
	printTarget := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Println(r.RequestURI) })
	handler := uriref.Middleware(uriref.MiddlewareOptions{MergeSlashes: true, RemoveDotSegments: true})(printTarget)

	handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("POST", "//api/v1/../v2/items", nil))
	// Output: /api/v2/items
}

// A request logger goes outside the middleware, so that it also logs rejected requests.
func ExampleMiddleware_logging() {
	mux := http.NewServeMux()
	mux.HandleFunc("/users/{id}", func(http.ResponseWriter, *http.Request) {})
	normalized := uriref.Middleware(uriref.MiddlewareOptions{})(mux)
	logged := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		normalized.ServeHTTP(w, r)
		fmt.Printf("%s pattern=%q id=%q\n", uriref.Redact(r.RequestURI), r.Pattern, r.PathValue("id"))
	})

	for _, target := range []string{"/users/7", "/users/%37", "/users%2F7"} {
		logged.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", target, nil))
	}
	// Output:
	// /users/7 pattern="/users/{id}" id="7"
	// /users/%37 pattern="/users/{id}" id=""
	// /users%2F7 pattern="" id=""
}

func ExampleOriginalTarget() {
	verifySignature := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, requestURI := uriref.OriginalTarget(r) // verify the signature over these values
		fmt.Println(host, requestURI, "is served as", r.RequestURI)
	})
	handler := uriref.Middleware(uriref.MiddlewareOptions{})(verifySignature)

	handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/%7efile?sig=%2b", nil))
	// Output: example.com /%7efile?sig=%2b is served as /~file?sig=%2B
}

func ExampleMiddlewareOptions() {
	registry := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Println(r.RequestURI) })
	opts := uriref.MiddlewareOptions{OnError: func(w http.ResponseWriter, r *http.Request, err error) {
		fmt.Println(errors.Is(err, uriref.ErrAmbiguousPath), err)
		w.WriteHeader(http.StatusBadRequest)
	}}
	request := httptest.NewRequest("GET", "/@scope%2fname", nil)
	uriref.Middleware(opts)(registry).ServeHTTP(httptest.NewRecorder(), request)

	opts.AllowEncodedSlashes = true
	uriref.Middleware(opts)(registry).ServeHTTP(httptest.NewRecorder(), request)
	// Output:
	// true uriref: ambiguous request path: contains %2F, %5C or "\"; set MiddlewareOptions.AllowEncodedSlashes to allow it
	// /@scope%2Fname
}

// The result is the cache key. It includes the host, so that two tenants do not share an entry.
func ExampleParseRequest() {
	cached := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, err := uriref.ParseRequest(r, "https")
		if err != nil {
			http.Error(w, "invalid request target", http.StatusBadRequest)
			return
		}
		fmt.Println(key) // look up and store the response under key
	})
	handler := uriref.Middleware(uriref.MiddlewareOptions{Scheme: "https"})(cached)

	r := httptest.NewRequest("GET", "/%7eann/report?ids[]=1", nil)
	r.Host = "Tenant.example:443"
	handler.ServeHTTP(httptest.NewRecorder(), r)
	// Output: https://tenant.example/~ann/report?ids%5B%5D=1
}

// A redirect check resolves the link as a browser does, checks the result, and writes
// that result to Location. It works for an internationalized site too.
func ExampleReference_Contains_redirect() {
	app := uriref.MustParse("https://bücher.example/app/")
	login := func(w http.ResponseWriter, r *http.Request) {
		target, err := app.ResolveLink(r.FormValue("next"))
		if err != nil || !app.Contains(target) {
			http.Error(w, "invalid redirect target", http.StatusBadRequest)
			return
		}
		w.Header().Set("Location", target.String())
		w.WriteHeader(http.StatusSeeOther)
	}

	for _, next := range []string{"cart", `/\other.example`} {
		w := httptest.NewRecorder()
		login(w, httptest.NewRequest("GET", "/login?next="+next, nil))
		fmt.Printf("%d %q\n", w.Code, w.Header().Get("Location"))
	}
	// Output:
	// 303 "https://xn--bcher-kva.example/app/cart"
	// 400 ""
}

func ExampleReference_ResolveLink() {
	base := uriref.MustParse("https://example.com/docs/a/page.html")
	for _, href := range []string{`..\img\Fig 1.png`, "//Bücher.example:443", "javascript:void(0)"} {
		fmt.Println(base.ResolveLink(href))
	}
	// Output:
	// https://example.com/docs/img/Fig%201.png <nil>
	// https://xn--bcher-kva.example/ <nil>
	// javascript:void(0) <nil>
}

func ExampleParseAddress() {
	fmt.Println(uriref.ParseAddress(" Example.org/news\r\n", "https"))
	_, err := uriref.ParseAddress("htps:/example.org", "https")
	fmt.Println(err)
	// Output:
	// https://example.org/news <nil>
	// uriref: invalid scheme at byte 0: the text before ":" is not http, https, ws, wss or ftp, nor a host with a port
}

func ExampleSimplifyRules() {
	rules := uriref.SimplifyRules{
		DropPathParam:      func(name string) bool { return name == "jsessionid" },
		DropRepeatedParams: true,
		PlusAsSpace:        true,
		PreferHTTPS:        true,
	}
	fmt.Println(uriref.MustParse("http://example.com/cart;jsessionid=A1?q=a+b&&q=a%20b").Simplify(rules))
	// Output: https://example.com/cart?q=a%20b
}

func ExampleSimplifyRules_decodeSubDelims() {
	r := uriref.MustParse("https://example.com/inn-%28north%29/a%2Fb")
	fmt.Println(r.Simplify(uriref.SimplifyRules{DecodeSubDelims: true}))
	// Output: https://example.com/inn-(north)/a%2Fb
}

func ExampleLinkURL() {
	base, _ := url.Parse("https://example.com/shop/list")
	u, err := uriref.LinkURL(base, "?f[]=a|b c")
	fmt.Println(u.RequestURI(), err)
	// Output: /shop/list?f[]=a|b%20c <nil>
}

// fetchLinks simulates a crawler's HTTP client and HTML parser. It returns the href of the
// document's <base> element, if any, and that of each link.
func fetchLinks(u *url.URL) (baseHref string, hrefs []string) {
	fmt.Println("GET", u.RequestURI())
	if u.Path != "/" {
		return "", nil
	}
	return "/shop/", []string{"list?f[]=a|b", "./%6Cist?f%5B%5D=a%7Cb#top", "cart?add[]=1", "javascript:go()", "//other.example"}
}

// A crawler fetches the result of LinkURL, and computes its keys from ResolveLink.
func Example_crawler() {
	site := uriref.MustParse("https://example.com/")
	disallowed := "/shop/cart?add[" // a Disallow line of robots.txt
	start, _ := site.URL()
	seenKeys := map[uriref.Reference]bool{site: true}

	for queue := []*url.URL{start}; len(queue) > 0; queue = queue[1:] {
		base := queue[0]
		baseHref, hrefs := fetchLinks(base)
		if u, err := uriref.LinkURL(base, strings.Clone(baseHref)); err == nil {
			base = u // <base href> is a link too, and an empty one refers to the document
		}
		baseReference, _ := uriref.FromURL(base)

		for _, href := range hrefs {
			href = strings.Clone(href) // otherwise the key and the URL retain the whole page
			target, err := baseReference.ResolveLink(href)
			key := target.Canonical().WithoutFragment()
			if err != nil || !site.Contains(target) || seenKeys[key] {
				continue
			}
			seenKeys[key] = true
			if u, err := uriref.LinkURL(base, href); err == nil && !strings.HasPrefix(u.RequestURI(), disallowed) {
				queue = append(queue, u)
			}
		}
	}
	// Output:
	// GET /
	// GET /shop/list?f[]=a|b
}

func ExampleReference_Hostname() {
	r := uriref.MustParse("https://[2001:db8::1]/")
	port, _ := r.PortNumber()
	fmt.Println(net.JoinHostPort(r.Hostname(), strconv.Itoa(int(port))))
	// Output: [2001:db8::1]:443
}

// DNS requires A-labels, so map an internationalized host before dialing it.
func ExampleReference_Hostname_internationalized() {
	r, err := uriref.MustParse("https://Bücher.example/").MapHost(uriref.HostProfile{}.ASCIIMapper())
	fmt.Println(r.Hostname(), err)
	// Output: xn--bcher-kva.example <nil>
}

// Decoding a whole path does not distinguish "%2F" from "/". Segments does.
func ExampleReference_Path_decoded() {
	fmt.Println(url.PathUnescape(uriref.MustParse("https://example.com/a%2Fb/c%20d").Path()))
	// Output: /a/b/c d <nil>
}

func ExampleReference_PortNumber() {
	for _, s := range []string{"https://example.com", "redis://cache:6379", "redis://cache", "http://h:70000"} {
		fmt.Println(uriref.MustParse(s).PortNumber())
	}
	// Output:
	// 443 true
	// 6379 true
	// 0 false
	// 0 false
}

func ExampleReference_User() {
	fmt.Println(uriref.MustParse("postgres://ann%40corp:p%2Fw@db/app").User())
	// Output: ann@corp p/w true
}

func ExampleReference_WithUser() {
	fmt.Println(uriref.MustParse("postgres://db/app").WithUser("ann@corp", "p/w"))
	// Output: postgres://ann%40corp:p%2Fw@db/app <nil>
}

func ExampleReference_Segments() {
	fmt.Printf("%q\n", slices.Collect(uriref.MustParse("https://example.com/a%2Fb/c%20d/").Segments()))
	// Output: ["a/b" "c d" ""]
}

func ExampleReference_JoinSegments() {
	api := uriref.MustParse("https://example.com/api?v=1")
	fmt.Println(api.JoinSegments("users", "a/b c"))
	_, err := api.JoinSegments("users", "..")
	fmt.Println(err != nil)
	// Output:
	// https://example.com/api/users/a%2Fb%20c?v=1 <nil>
	// true
}

func ExampleReference_WithTrailingSlash() {
	items, err := uriref.MustParse("https://example.com/api?v=1").JoinSegments("items")
	fmt.Println(items.WithTrailingSlash(), err)

	directory := uriref.MustParse("https://example.com/docs").WithTrailingSlash()
	fmt.Println(directory.Resolve(uriref.MustParse("a.html")))
	// Output:
	// https://example.com/api/items/?v=1 <nil>
	// https://example.com/docs/a.html <nil>
}

func ExampleReference_Params() {
	for name, value := range uriref.MustParse("/find?q=a+b%2B&tags=x;y&all").Params() {
		fmt.Printf("%s=%q\n", name, value)
	}
	// Output:
	// q="a b+"
	// tags="x;y"
	// all=""
}

func ExampleReference_Param() {
	fmt.Println(uriref.MustParse("/find?q=caf%C3%A9&q=tea").Param("q"))
	// Output: café true
}

// A paginated request changes one parameter, and preserves the others byte for byte.
func ExampleReference_WithParam() {
	list := uriref.MustParse("https://example.com/items?cursor=&fields=id,name")
	for _, cursor := range []string{"a+b/c=", "d e"} {
		page, err := list.WithParam("cursor", cursor)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(page)
	}
	// Output:
	// https://example.com/items?cursor=a%2Bb%2Fc%3D&fields=id,name
	// https://example.com/items?cursor=d%20e&fields=id,name
}

func ExampleReference_Origin() {
	a, _ := uriref.MustParse("HTTPS://ann@Example.com:443/a").Origin()
	b, ok := uriref.MustParse("https://example.com/b").Origin()
	fmt.Println(a, ok && a == b)
	// Output: https://example.com true
}

// A redirect allow-list resolves the link as a browser does, checks the result, and redirects
// to that result instead of the input.
func ExampleReference_Contains() {
	app := uriref.MustParse("https://example.com/app/")
	selectRedirect := func(next string) uriref.Reference {
		if target, err := app.ResolveLink(next); err == nil && app.Contains(target) {
			return target
		}
		return app
	}

	for _, next := range []string{"inbox?page=2", `/\other.example`, "/app/..%2Fadmin", "javascript:alert(1)"} {
		fmt.Println(selectRedirect(next))
	}
	// Output:
	// https://example.com/app/inbox?page=2
	// https://example.com/app/
	// https://example.com/app/
	// https://example.com/app/
}

// A reverse proxy mounts a backend under a prefix, and moves the backend's redirects below it.
func ExampleReference_Rebase() {
	server := httptest.NewServer(http.RedirectHandler("/v1/login/?next=cart", http.StatusFound))
	defer server.Close()

	backend, public := uriref.MustParse(server.URL+"/v1/"), uriref.MustParse("https://example.com/shop/")
	backendURL, _ := backend.URL()
	backendOrigin, _ := backend.Origin()
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(backendURL) },
		ModifyResponse: func(response *http.Response) error {
			location := response.Header.Get("Location")
			if location == "" {
				return nil
			}
			base, _ := uriref.FromURL(response.Request.URL)
			target, err := base.ResolveLink(location)
			if rebased, ok := target.Rebase(backend, public); ok {
				response.Header.Set("Location", rebased.String())
			} else if origin, _ := target.Origin(); origin == backendOrigin {
				return errors.New("the backend redirects to a path that is not public")
			}
			return err
		},
	}
	mux := http.NewServeMux()
	mux.Handle("/shop/", http.StripPrefix("/shop", proxy))
	handler := uriref.Middleware(uriref.MiddlewareOptions{})(mux)

	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest("GET", "/shop/cart", nil))
	fmt.Println(w.Code, w.Header().Get("Location"))
	// Output: 302 https://example.com/shop/login/?next=cart
}

func ExampleFromFilePath() {
	path, err := filepath.Abs("100% #1.json")
	if err != nil {
		log.Fatal(err)
	}
	r, err := uriref.FromFilePath(path)
	fmt.Println(r.Scheme(), strings.HasSuffix(r.Path(), "/100%25%20%231.json"), err)
	// Output: file true <nil>
}

func ExampleReference_FilePath() {
	path, err := uriref.MustParse("file://localhost/C:/docs/a%20b.txt#top").FilePath()
	fmt.Println(filepath.Base(path), err)
	// Output: a b.txt <nil>
}

func ExampleReference_WithFragment() {
	ref, err := uriref.MustParse("https://example.com/schema.json").WithFragment("/$defs/100% a")
	fmt.Println(ref, err)
	fmt.Println(ref.DecodedFragment())
	// Output:
	// https://example.com/schema.json#/$defs/100%25%20a <nil>
	// /$defs/100% a
}

func ExampleReference_DecodedFragment() {
	fmt.Println(uriref.MustParse("#/$defs/List%3Ca+b%3E").DecodedFragment())
	// Output: /$defs/List<a+b>
}

func ExampleRedact() {
	fmt.Println(uriref.Redact("https://ann:pw@example.com/weather?q=Bonn&appid=s3cret", "q"))
	// Output: https://xxxxx@example.com/weather?q=Bonn&appid=xxxxx
}

// An address that failed to parse can be logged too.
func ExampleRedact_invalid() {
	address := "postgres://ann:s3c|ret@db/app"
	if _, err := uriref.Parse(address); err != nil {
		fmt.Printf("cannot use %q: %v\n", uriref.Redact(address), err)
	}
	// Output: cannot use "postgres://xxxxx@db/app": uriref: invalid userinfo at byte 18: '|' must be percent-encoded
}

func ExampleReference_Redacted() {
	fmt.Println(uriref.MustParse("https://ann:secret@example.com/?page=2#top").Redacted())
	fmt.Println(uriref.MustParse("jdbc:postgresql://ann:secret@db/app").Redacted())
	// Output:
	// https://xxxxx@example.com/?page=xxxxx#xxxxx
	// jdbc:postgresql://xxxxx@db/app
}

// newLogger returns a logger that prints the attribute "url" alone.
func newLogger() *slog.Logger {
	onlyURL := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key != "url" {
			return slog.Attr{}
		}
		return a
	}
	return slog.New(slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: onlyURL}))
}

func ExampleReference_LogValue() {
	newLogger().Info("fetching", "url", uriref.MustParse("https://token@example.com/"))
	// Output: url=https://xxxxx@example.com/
}

// A loggedURL preserves the values of the parameters that are known to contain no secret.
type loggedURL string

func (s loggedURL) LogValue() slog.Value {
	return slog.StringValue(uriref.Redact(string(s), "page", "lang"))
}

func ExampleRedact_slog() {
	logger, r := newLogger(), uriref.MustParse("https://example.com/?page=2&key=s3cret")
	logger.Info("fetching", "url", loggedURL(r.String()))
	// Output: url="https://example.com/?page=2&key=xxxxx"
}

// matchesRedirectURI reports whether a redirect_uri is the one that a client registered.
func matchesRedirectURI(registered, received uriref.Reference) bool {
	a, b := registered.Components(), received.Components()
	if addr, ok := registered.Addr(); ok && addr.IsLoopback() {
		b.Port = a.Port // a native app listens on any unused port
	}
	return a == b
}

func Example_oauthRedirect() {
	web, native := uriref.MustParse("https://example.com/cb"), uriref.MustParse("http://127.0.0.1/cb")
	for _, s := range []string{"https://example.com/cb", "https://example.com/cb/a", "https://example.com:8443/cb", "http://127.0.0.1:51004/cb", "http://127.0.0.1:51004/%63b"} {
		fmt.Println(matchesRedirectURI(web, uriref.MustParse(s)), matchesRedirectURI(native, uriref.MustParse(s)))
	}
	// Output:
	// true false
	// false false
	// false false
	// false true
	// false false
}

func Example_parentPath() {
	r := uriref.MustParse("https://example.com/a/b/c?q")
	fmt.Println(r.Resolve(uriref.MustParse("./")))  // the directory that contains r
	fmt.Println(r.Resolve(uriref.MustParse("../"))) // its parent directory
	// Output:
	// https://example.com/a/b/ <nil>
	// https://example.com/a/ <nil>
}

func Example_changeHost() {
	c := uriref.MustParse("https://example.com:8443/a%2Fb?q").Components()
	c.Host, c.Port = "[2001:db8::1]", ""
	fmt.Println(c.Reference())
	// Output: https://[2001:db8::1]/a%2Fb?q <nil>
}

func Example_display() {
	r := uriref.MustParse("https://bank.example@xn--bcher-kva.example/caf%C3%A9%2Fa")
	r = r.Simplify(uriref.SimplifyRules{DropUserinfo: true})
	fmt.Println(r.Normalize(uriref.NormalizeOptions{Transform: uriref.TransformIRI, MapRegName: uriref.HostProfile{}.UnicodeMapper()}))
	// Output: https://bücher.example/café%2Fa <nil>
}

// openInDirectory opens the file that uri identifies, if that is inside dir.
func openInDirectory(dir string, uri uriref.Reference) (*os.File, error) {
	path, err := uri.FilePath()
	if err == nil {
		path, err = filepath.Rel(dir, path)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(dir, path)
}

func Example_openInDirectory() {
	temp, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(temp)
	dir, secret := filepath.Join(temp, "pub"), filepath.Join(temp, "secret")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "a b"), nil, 0o600), os.WriteFile(secret, nil, 0o600)); err != nil {
		log.Fatal(err)
	}
	_ = os.Symlink(secret, filepath.Join(dir, "link")) // where the system allows it

	directory, _ := uriref.FromFilePath(dir)
	for _, rest := range []string{"/a%20b", "/%2e%2e/secret", "/link"} {
		file, err := openInDirectory(dir, uriref.MustParse(directory.String()+rest))
		if fmt.Println(rest, err == nil); err == nil {
			file.Close()
		}
	}
	// Output:
	// /a%20b true
	// /%2e%2e/secret false
	// /link false
}

// mayBeStale reports whether a key of format 1 or 2 must be recomputed.
func mayBeStale(key uriref.Reference) bool {
	switch key.Scheme() {
	case "urn", "data", "javascript", "mailto", "blob", "jar", "view-source":
	case "filesystem", "jdbc", "doi", "tag", "cid", "mid", "s3", "gs", "ipfs", "ipns", "android-app":
		return true
	default:
		if key.HasScheme() && !key.HasAuthority() {
			return true
		}
	}
	return strings.Contains(key.Host(), "%2F")
}

// Some kinds of reference have another key than in earlier releases. This example finds them
// in a store, and recomputes their keys from the original text.
func Example_storedKeys() {
	for _, row := range []struct{ original, key string }{
		{"HTTP://example.com/a/../b", "http://example.com/b"},
		{"s3://bucket/a/../b", "s3://bucket/b"},
	} {
		if mayBeStale(uriref.MustParse(row.key)) {
			fmt.Println(row.key, "becomes", uriref.MustParse(row.original).Canonical())
		}
	}
	// Output: s3://bucket/b becomes s3://bucket/a/../b
}
