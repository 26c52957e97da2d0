package uriref_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"

	"github.com/uriref/uriref"
	"golang.org/x/text/encoding/htmlindex"
)

// A cache that simplifies its keys forwards exactly what was keyed, since a response such as a
// redirect can contain a dropped parameter.
func ExampleParseRequest_simplified() {
	next := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Println(r.Host, r.RequestURI, r.URL.Query()) })
	rules := uriref.SimplifyRules{SortQuery: true, DropParam: func(name string) bool { return strings.HasPrefix(name, "utm_") }}
	cached := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, err := uriref.ParseRequest(r, "https")
		key = key.Simplify(rules)
		u, urlErr := key.URL()
		if err != nil || urlErr != nil {
			http.Error(w, "invalid request target", http.StatusBadRequest)
			return
		}
		r = r.Clone(r.Context())
		r.Host, r.URL, r.RequestURI = u.Host, u, u.RequestURI()
		next.ServeHTTP(w, r) // on a miss; store the response under key
	})
	handler := uriref.Middleware(uriref.MiddlewareOptions{Scheme: "https"})(cached)

	handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest("GET", "/docs?utm_id=7&b=1&a=2", nil))
	// Output: example.com /docs?a=2&b=1 map[a:[2] b:[1]]
}

// An allowListTransport sends only the requests below allowed.
type allowListTransport struct{ allowed uriref.Reference }

func (t allowListTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if target, err := uriref.FromURL(r.URL); err == nil && t.allowed.Contains(target) {
		return http.DefaultTransport.RoundTrip(r)
	}
	if r.Body != nil {
		r.Body.Close()
	}
	return nil, errors.New("the URL is not allowed")
}

// A check in the transport also applies to each redirect.
func ExampleReference_Contains_outgoing() {
	server := httptest.NewServer(http.RedirectHandler("/admin", http.StatusFound))
	defer server.Close()

	client := http.Client{Transport: allowListTransport{uriref.MustParse(server.URL + "/pub/")}}
	_, err := client.Get(server.URL + "/pub/a")
	fmt.Println(strings.ReplaceAll(err.Error(), server.URL, ""))
	// Output: Get "/admin": the URL is not allowed
}

// A link can pass the check although its text is not safe as a Location.
func ExampleReference_Contains_originalText() {
	site, next := uriref.MustParse("https://example.com/"), `/./\other.example`
	target, _ := site.ResolveLink(next)
	fmt.Println(site.Contains(target), target)
	fmt.Println(site.ResolveLink(path.Clean(next))) // as after code that cleans the text
	// Output:
	// true https://example.com//other.example
	// https://other.example/ <nil>
}

// encodeLinkQuery converts the query of an http or https link to the charset of its document.
func encodeLinkQuery(href, charsetName string) string {
	charset, err := htmlindex.Get(charsetName)
	if name, _ := htmlindex.Name(charset); err != nil || strings.HasPrefix(name, "utf-") {
		return href // a UTF-16 document uses UTF-8 too
	}
	beforeFragment, _, _ := strings.Cut(href, "#")
	_, query, _ := strings.Cut(beforeFragment, "?")
	result := []byte(strings.TrimSuffix(beforeFragment, query))
	for _, r := range query {
		encoded, err := charset.NewEncoder().String(string(r))
		if err != nil { // the charset lacks r
			encoded = fmt.Sprintf("%%26%%23%d%%3B", r)
		}
		result = append(result, strings.ReplaceAll(encoded, "#", "%23")...)
	}
	return string(result) + href[len(beforeFragment):]
}

// A browser encodes the query of a link in the charset of the document, and the rest in UTF-8.
func ExampleLinkURL_charset() {
	base, _ := url.Parse("https://example.com/")
	for _, charsetName := range []string{"windows-1251", "latin1", "UTF-16"} {
		fmt.Println(uriref.LinkURL(base, encodeLinkQuery("/мир?q=мир&é#я", charsetName)))
	}
	// Output:
	// https://example.com/%D0%BC%D0%B8%D1%80?q=%EC%E8%F0&%26%23233%3B#%D1%8F <nil>
	// https://example.com/%D0%BC%D0%B8%D1%80?q=%26%231084%3B%26%231080%3B%26%231088%3B&%E9#%D1%8F <nil>
	// https://example.com/%D0%BC%D0%B8%D1%80?q=%D0%BC%D0%B8%D1%80&%C3%A9#%D1%8F <nil>
}

// redactClientError returns the message of an error from http.Client, without the secrets of its URL.
func redactClientError(err error) string {
	urlErr, ok := errors.AsType[*url.Error](err)
	if !ok {
		return err.Error()
	}
	cause, _, _ := strings.Cut(urlErr.Err.Error(), `"`) // it may quote a password or a Location header
	return urlErr.Op + " " + uriref.Redact(urlErr.URL) + ": " + cause
}

func ExampleRedact_clientError() {
	server := httptest.NewServer(http.RedirectHandler("//%zz/?token=s3cret", http.StatusFound))
	defer server.Close()

	for _, address := range []string{server.URL + "/a?key=s3cret", "https://ann:s3/cret@example.com/"} {
		_, err := server.Client().Get(address)
		fmt.Printf("%q\n", strings.TrimPrefix(redactClientError(err), "Get "+server.URL))
	}
	// Output:
	// "/a?key=xxxxx: failed to parse Location header "
	// "parse https://xxxxx: invalid port "
}

// WithParam replaces the values of a name, and always writes "=". To append to the query, edit its
// encoded text.
func ExampleComponents_appendParam() {
	c := uriref.MustParse("https://example.com/find?tag=a").Components()
	c.Query = strings.TrimPrefix(c.Query+"&tag="+url.QueryEscape("b&c"), "&") // another value
	c.Query = strings.TrimPrefix(c.Query+"&"+url.QueryEscape("pretty"), "&")  // a name with no "="
	fmt.Println(c.Reference())
	// Output: https://example.com/find?tag=a&tag=b%26c&pretty <nil>
}
