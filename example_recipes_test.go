package uriref_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/uriref/uriref"
)

// redirectMatches reports whether a redirect_uri is the one that a client registered.
func redirectMatches(registered, sent uriref.Reference) bool {
	a, b := registered.Components(), sent.Components()
	if addr, ok := registered.Addr(); ok && addr.IsLoopback() {
		b.Port = a.Port // a native app listens on any free port
	}
	return a == b
}

func Example_oauthRedirect() {
	web, native := uriref.MustParse("https://example.com/cb"), uriref.MustParse("http://127.0.0.1/cb")
	for _, s := range []string{"https://example.com/cb", "https://example.com/cb/a", "https://example.com:8443/cb", "http://127.0.0.1:51004/cb", "http://127.0.0.1:51004/%63b"} {
		fmt.Println(redirectMatches(web, uriref.MustParse(s)), redirectMatches(native, uriref.MustParse(s)))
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
	fmt.Println(r.Resolve(uriref.MustParse("./")))  // the directory that r is in
	fmt.Println(r.Resolve(uriref.MustParse("../"))) // the one above that
	// Output:
	// https://example.com/a/b/ <nil>
	// https://example.com/a/ <nil>
}

func Example_finalSlash() {
	c := uriref.MustParse("https://example.com/a/b/?q").Components()
	c.Path = strings.TrimSuffix(c.Path, "/")
	fmt.Println(c.Reference())
	c.Path += "/"
	fmt.Println(c.Reference())
	// Output:
	// https://example.com/a/b?q <nil>
	// https://example.com/a/b/?q <nil>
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

// openBelow opens the file that a URI names, if it lies below dir.
func openBelow(dir string, uri uriref.Reference) (*os.File, error) {
	path, err := uri.FilePath()
	if err == nil {
		path, err = filepath.Rel(dir, path)
	}
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(dir, path)
}

func Example_openBelow() {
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

	folder, _ := uriref.FromFilePath(dir)
	for _, rest := range []string{"/a%20b", "/%2e%2e/secret", "/link"} {
		file, err := openBelow(dir, uriref.MustParse(folder.String()+rest))
		if fmt.Println(rest, err == nil); err == nil {
			file.Close()
		}
	}
	// Output:
	// /a%20b true
	// /%2e%2e/secret false
	// /link false
}
