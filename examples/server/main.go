// Server shows what a handler sees behind uriref.Middleware.
//
//	go run ./examples/server [flags]
//	curl --location --path-as-is 'http://127.0.0.1:8080/pub/%2e%2e/%61dmin?q=a|b'
//
// Each option of the middleware has a flag; -help lists them. It listens on
// loopback only.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/uriref/uriref"
)

func main() {
	port := flag.String("port", "8080", "the port to listen on; 0 selects an unused port")
	opts := registerOptionFlags(flag.CommandLine)
	flag.Parse()

	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Try: curl --location --path-as-is 'http://%s/pub/%%2e%%2e/%%61dmin?q=a|b'\n", listener.Addr())
	server := http.Server{Handler: uriref.Middleware(*opts)(http.HandlerFunc(writeRequestFields)), ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.Serve(listener))
}

// registerOptionFlags returns options that are set when flags is parsed.
func registerOptionFlags(flags *flag.FlagSet) *uriref.MiddlewareOptions {
	// Real hosts contain "_", and hyphens in any position.
	relaxed := uriref.HostProfile{SkipSTD3Rules: true, SkipHyphenCheck: true}
	opts := &uriref.MiddlewareOptions{MapRegName: relaxed.ASCIIMapper()}
	flags.BoolVar(&opts.Redirect, "redirect", false, "respond with 308 instead of rewriting")
	flags.BoolVar(&opts.MergeSlashes, "merge-slashes", false, `rewrite "//" in a path to "/", with no redirect`)
	flags.BoolVar(&opts.RemoveDotSegments, "remove-dot-segments", false, `remove "." and ".." from a path, with no redirect`)
	flags.BoolVar(&opts.AllowEmptySegments, "allow-empty-segments", false, `allow "//" in a path`)
	flags.BoolVar(&opts.AllowEncodedSlashes, "allow-encoded-slashes", false, "allow %2F and %5C in a path")
	flags.BoolVar(&opts.AllowPathParams, "allow-path-params", false, `allow ";" in a path`)
	flags.Func("scheme", "the `scheme` that clients use: http (the default) or https", func(scheme string) error {
		if opts.Scheme = scheme; scheme != "http" && scheme != "https" {
			return errors.New("expected http or https")
		}
		return nil
	})
	return opts
}

// writeRequestFields writes the fields of the request as plain text, which a browser must not
// render as HTML.
func writeRequestFields(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	originalHost, originalURI := uriref.OriginalTarget(r)
	fmt.Fprintf(w, "original      %q at %q\n", originalURI, originalHost)
	fmt.Fprintf(w, "Host          %q\n", r.Host)
	fmt.Fprintf(w, "RequestURI    %q\n", r.RequestURI)
	fmt.Fprintf(w, "URL.Path      %q\n", r.URL.Path)
	fmt.Fprintf(w, "URL.RawPath   %q\n", r.URL.RawPath)
	fmt.Fprintf(w, "URL.RawQuery  %q\n", r.URL.RawQuery)
}
