package integration

// This file tests the middleware behind real proxies that deny access to /admin/.

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/uriref/uriref"
)

// frontProxies start a proxy for the server at backendAddress, and return the proxy's address.
var frontProxies = map[string]func(t *testing.T, backendAddress string) string{
	"nginx": func(t *testing.T, backendAddress string) string {
		return startNginxServer(t, t.TempDir(), "location /admin/ { return 403; } location / { proxy_pass http://"+backendAddress+"; }")
	},
	"HAProxy": func(t *testing.T, backendAddress string) string {
		haproxy, port := findProgram(t, "haproxy", "haproxy", "/usr/sbin/haproxy"), findFreePort(t)
		configPath := filepath.Join(t.TempDir(), "haproxy.cfg")
		writeFile(t, configPath, fmt.Sprintf(`
			global
				maxconn 100
			listen front
				mode http
				timeout connect 1m
				timeout client 1m
				timeout server 1m
				bind 127.0.0.1:%d
				http-request deny if { path,url_dec -m beg /admin/ }
				server backend %s
`, port, backendAddress))
		return startProcess(t, port, haproxy, "-db", "-f", configPath)
	},
}

// sendRawRequest sends target and header byte for byte, and returns the response and its body.
func sendRawRequest(t *testing.T, address, method, target, header string) (*http.Response, string) {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	assertNoError(t, err)
	defer conn.Close()
	_, err = fmt.Fprintf(conn, "%s %s HTTP/1.1\r\n%s\r\nConnection: close\r\n\r\n", method, target, header)
	assertNoError(t, err, conn.SetDeadline(time.Now().Add(time.Minute)))
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	assertNoError(t, err)
	body, err := io.ReadAll(response.Body)
	assertNoError(t, err)
	return response, string(body)
}

func TestMiddlewarePreservesCheckOfFrontProxy(t *testing.T) {
	const dotSegmentBypass, emptySegmentBypass = "/x%2Fy/../admin/s.txt", "//admin/s.txt"
	g := generator{rand.New(rand.NewPCG(2, 9110))}
	targets := []string{dotSegmentBypass, emptySegmentBypass, "/x%2fy/%2e%2e/admin/s.txt", "/./admin/s.txt", "/admin/s.txt"}
	for range 500 {
		targets = append(targets, g.pickOne("", "/x%2Fy/..", "/x//../..")+g.generateBypassPath())
	}
	mux := http.NewServeMux()
	mux.Handle("/admin/", newRouteHandler(protectedText))
	mux.Handle("/pub/", newRouteHandler(publicText))

	for name, startProxy := range frontProxies {
		t.Run(name, func(t *testing.T) {
			// newFetcher returns a function that requests a target through a new proxy, and follows one redirect.
			newFetcher := func(opts uriref.MiddlewareOptions) func(method, target, header string) string {
				address := startProxy(t, startServer(t, uriref.Middleware(opts)(mux)).Listener.Addr().String())
				return func(method, target, header string) string {
					response, body := sendRawRequest(t, address, method, target, "Host: h\r\n"+header)
					if location := response.Header.Get("Location"); location != "" {
						_, body = sendRawRequest(t, address, method, location, "Host: h\r\n"+header)
					}
					return body
				}
			}

			fetch := newFetcher(uriref.MiddlewareOptions{})
			if actual := fetch("POST", "/x/..//%70ub/a", "Origin: null"); actual != publicText+" /pub/a" {
				t.Fatalf("the public route responds with %q", actual)
			}
			for _, target := range targets {
				for method, header := range map[string]string{"GET": "Accept: */*", "POST": "Origin: null", "PUT": "Upgrade: websocket"} {
					if strings.HasPrefix(fetch(method, target, header), protectedText) {
						t.Errorf("%s %q with %q bypasses the proxy's check", method, target, header)
					}
				}
			}

			// The controls show that this test can fail, and that the manual's bypasses are real.
			if actual := newFetcher(uriref.MiddlewareOptions{RemoveDotSegments: true})("GET", dotSegmentBypass, "Accept: */*"); !strings.HasPrefix(actual, protectedText) {
				t.Errorf("with RemoveDotSegments, %q gives %q; expected a bypass", dotSegmentBypass, actual)
			}
			if actual := newFetcher(uriref.MiddlewareOptions{MergeSlashes: true})("GET", emptySegmentBypass, "Accept: */*"); strings.HasPrefix(actual, protectedText) != (name == "HAProxy") {
				t.Errorf("with MergeSlashes, %q gives %q; expected a bypass of HAProxy only", emptySegmentBypass, actual)
			}
		})
	}
}
