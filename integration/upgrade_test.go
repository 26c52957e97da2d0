package integration

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"
	"time"

	"golang.org/x/net/http2"
	//lint:ignore SA1019 Servers still use it, so the middleware must prevent its bypass.
	"golang.org/x/net/http2/h2c"
	"golang.org/x/net/http2/hpack"
)

// fetchAfterUpgrade requests /pub with an h2c Upgrade header. If the server upgrades, it
// requests target on the same connection. It returns the last response body.
func fetchAfterUpgrade(t *testing.T, server *httptest.Server, target string) string {
	t.Helper()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	assertNoError(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "GET /pub HTTP/1.1\r\nHost: h\r\nConnection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n")
	assertNoError(t, err, conn.SetDeadline(time.Now().Add(time.Minute)))
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, nil)
	assertNoError(t, err)
	if response.StatusCode != http.StatusSwitchingProtocols {
		body, err := io.ReadAll(response.Body)
		assertNoError(t, err)
		return string(body)
	}

	var block bytes.Buffer
	encoder := hpack.NewEncoder(&block)
	for name, value := range map[string]string{":method": "GET", ":scheme": "http", ":authority": "h", ":path": target} {
		assertNoError(t, encoder.WriteField(hpack.HeaderField{Name: name, Value: value}))
	}
	const stream = 3 // stream 1 is the upgrade request
	framer := http2.NewFramer(conn, reader)
	_, err = io.WriteString(conn, http2.ClientPreface)
	assertNoError(t, err, framer.WriteSettings(), framer.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: block.Bytes(), EndStream: true, EndHeaders: true}))
	for {
		frame, err := framer.ReadFrame()
		assertNoError(t, err)
		if data, ok := frame.(*http2.DataFrame); ok && data.StreamID == stream {
			return string(data.Data())
		}
	}
}

func TestMiddlewarePreventsH2CUpgradeBypass(t *testing.T) {
	//lint:ignore SA1019 As above.
	backend := h2c.NewHandler(newRouteHandler("backend"), &http2.Server{})
	address := startServer(t, backend).Listener.Addr().String()
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(&url.URL{Scheme: "http", Host: address})
		// Forward all the upgrade headers, as some proxies do.
		r.Out.Header["Connection"], r.Out.Header["Http2-Settings"] = r.In.Header["Connection"], r.In.Header["Http2-Settings"]
	}}

	for name, next := range map[string]http.Handler{"h2c.NewHandler": backend, "a proxy": proxy} {
		protected := accessChecks["prefix"](next)
		if actual := fetchAfterUpgrade(t, startServer(t, protected), "/admin/s.txt"); actual != "backend /admin/s.txt" {
			t.Errorf("%s: nothing leaks without the middleware, so this test cannot fail: %q", name, actual)
		}
		if actual := fetchAfterUpgrade(t, startServer(t, normalizingMiddleware(protected)), "/admin/s.txt"); actual != "backend /pub" {
			t.Errorf("%s: got %q, expected an HTTP/1.1 response to the first request", name, actual)
		}
	}
}

// The manual documents this position for h2c.NewHandler.
func TestMiddlewareInsideH2CHandler(t *testing.T) {
	//lint:ignore SA1019 As above.
	server := startServer(t, h2c.NewHandler(normalizingMiddleware(newRouteHandler("inner")), &http2.Server{}))
	if actual := fetchAfterUpgrade(t, server, "/%62"); actual != "inner /b" {
		t.Errorf("got %q", actual)
	}
}
