package integration

// This file tests that a request has one target, whichever server or adapter built it.

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/fcgi"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambdaurl"
	"github.com/awslabs/aws-lambda-go-api-proxy/httpadapter"
	"github.com/gorilla/handlers"
	"github.com/uriref/uriref"
)

const publicHost = "Shop.example:443"

// A responseSummary contains the parts of a response that must not depend on the server.
type responseSummary struct {
	status         int
	location, body string
}

// A client requests target from publicHost, over what the server must treat as TLS.
type client func(target string) responseSummary

func newRawClient(t *testing.T, address, header string) client {
	return func(target string) responseSummary {
		response, body := sendRawRequest(t, address, "GET", target, header)
		return responseSummary{response.StatusCode, response.Header.Get("Location"), body}
	}
}

// adapters serve a handler, and return a client for it.
var adapters = map[string]func(*testing.T, http.Handler) client{
	"net/http": func(t *testing.T, handler http.Handler) client {
		server := httptest.NewTLSServer(handler)
		t.Cleanup(server.Close)
		return func(target string) responseSummary {
			u := &url.URL{Scheme: "https", Host: server.Listener.Addr().String(), Opaque: target}
			response, err := server.Client().Transport.RoundTrip(&http.Request{URL: u, Host: publicHost, Header: http.Header{}})
			assertNoError(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			assertNoError(t, err)
			return responseSummary{response.StatusCode, response.Header.Get("Location"), string(body)}
		}
	},
	"ProxyHeaders": func(t *testing.T, handler http.Handler) client {
		address := startServer(t, handlers.ProxyHeaders(handler)).Listener.Addr().String()
		return newRawClient(t, address, "Host: backend\r\nX-Forwarded-Proto: https\r\nX-Forwarded-Host: "+publicHost)
	},
	"fcgi": func(t *testing.T, handler http.Handler) client {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		assertNoError(t, err)
		t.Cleanup(func() { listener.Close() })
		go func() { _ = fcgi.Serve(listener, handler) }()
		address := startNginxServer(t, t.TempDir(), `location / {
			fastcgi_pass `+listener.Addr().String()+`; fastcgi_param HTTPS on; fastcgi_param HTTP_HOST $http_host;
			fastcgi_param REQUEST_METHOD $request_method; fastcgi_param REQUEST_URI $request_uri; fastcgi_param SERVER_PROTOCOL $server_protocol;
		}`)
		return newRawClient(t, address, "Host: "+publicHost)
	},
	"aws-lambda-go-api-proxy": func(t *testing.T, handler http.Handler) client {
		return func(target string) responseSummary {
			var event events.APIGatewayV2HTTPRequest
			event.RequestContext.DomainName, event.RequestContext.HTTP.Method = publicHost, "GET"
			event.RawPath, event.RawQueryString, _ = strings.Cut(target, "?")
			response, err := httpadapter.NewV2(handler).ProxyWithContext(t.Context(), event)
			assertNoError(t, err)
			return responseSummary{response.StatusCode, response.Headers["Location"], response.Body}
		}
	},
	"lambdaurl": func(t *testing.T, handler http.Handler) client {
		return func(target string) responseSummary {
			var event events.LambdaFunctionURLRequest
			event.RequestContext.DomainName, event.RequestContext.HTTP.Method = publicHost, "GET"
			event.RawPath, event.RawQueryString, _ = strings.Cut(target, "?")
			response, err := lambdaurl.Wrap(handler)(t.Context(), &event)
			assertNoError(t, err)
			body, err := io.ReadAll(response.Body)
			assertNoError(t, err)
			return responseSummary{response.StatusCode, response.Headers["Location"], string(body)}
		}
	},
}

func TestRequestHasOneTargetUnderEveryAdapter(t *testing.T) {
	writeTarget := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key, err := uriref.ParseRequest(r, "")
		if err != nil {
			w.WriteHeader(http.StatusTeapot)
			return
		}
		_, original := uriref.OriginalTarget(r)
		fmt.Fprint(w, key, " ", original)
	})
	for _, c := range []struct {
		name     string
		handler  http.Handler
		expected map[string]responseSummary
	}{
		{"ParseRequest", writeTarget, map[string]responseSummary{
			"/%61/b%2fc?x[]=1": {200, "", "https://Shop.example:443/%61/b%2fc?x%5B%5D=1 /%61/b%2fc?x[]=1"},
			"/a/%2e%2e/b":      {418, "", ""},
			"/a%2Fb|c":         {418, "", ""},
			"/?q=100%":         {418, "", ""},
		}},
		{"Middleware", normalizingMiddleware(http.StripPrefix("/a", http.AllowQuerySemicolons(writeTarget))), map[string]responseSummary{
			"/a/b?c;d":       {200, "", "https://shop.example/a/b?c&d /a/b?c;d"},
			"/%61/b?q=100%":  {200, "", "https://shop.example/a/b?q=100%25 /%61/b?q=100%"},
			"/a/./b//é|?%7e": {307, "/a/b/%C3%A9%7C?~", ""},
			"/a%2Fb|c":       {400, "", "400 Bad Request: ambiguous request path: contains %2F, %5C or \"\\\"; set MiddlewareOptions.AllowEncodedSlashes to allow it\n"},
		}},
		{"Redirect", uriref.Middleware(uriref.MiddlewareOptions{Redirect: true})(writeTarget), map[string]responseSummary{
			"/a%20b?c": {200, "", "https://shop.example/a%20b?c /a%20b?c"},
			"/%61?%62": {308, "/a?b", ""},
		}},
	} {
		for adapterName, newClient := range adapters {
			t.Run(c.name+"/"+adapterName, func(t *testing.T) {
				fetch := newClient(t, c.handler)
				for target, expected := range c.expected {
					if actual := fetch(target); actual != expected {
						t.Errorf("%q: got %+v, expected %+v", target, actual, expected)
					}
				}
			})
		}
	}
}

// A roundTripperFunc adapts a function to http.RoundTripper.
type roundTripperFunc func(*http.Request) (*http.Response, error)

func (f roundTripperFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestParseRequestInReverseProxyTransport(t *testing.T) {
	backend := httptest.NewTLSServer(newRouteHandler("backend"))
	defer backend.Close()
	backendURL, err := url.Parse(backend.URL + "/v1")
	assertNoError(t, err)

	for name, c := range map[string]struct {
		proxy    *httputil.ReverseProxy
		expected string // the result of ParseRequest, or a part of its error
	}{
		"SetURL": {&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(backendURL) }}, backend.URL + "/v1/a?q"},
		"SetURL with the client's Host": {&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(backendURL)
			r.Out.Host = r.In.Host
		}}, "use FromURL(r.URL)"},
		"NewSingleHostReverseProxy": {httputil.NewSingleHostReverseProxy(backendURL), "use FromURL(r.URL)"},
	} {
		c.proxy.Transport = roundTripperFunc(func(r *http.Request) (*http.Response, error) {
			if key, err := uriref.ParseRequest(r, ""); key.String() != c.expected && (err == nil || !strings.Contains(err.Error(), c.expected)) {
				t.Errorf("%s: got %q, %v; expected %q", name, key, err, c.expected)
			}
			return backend.Client().Transport.RoundTrip(r)
		})
		address := startServer(t, http.StripPrefix("/shop", c.proxy)).Listener.Addr().String()
		for _, target := range []string{"/shop/a?q", "http://front.example/shop/a?q"} {
			if _, body := sendRawRequest(t, address, "GET", target, "Host: front.example"); body != "backend /v1/a" {
				t.Errorf("%s: %q gives %q", name, target, body)
			}
		}
	}
}
