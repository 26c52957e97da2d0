// Normalize prints the normal form of URIs, IRIs and URNs.
//
//	go run ./examples/normalize [flags] [reference | file | -]...
//
// An argument that names a file is read line by line, and so is standard input
// given "-". Any other argument must have a scheme or an authority, so that a
// mistyped file name is an error. With no arguments it prints samples. Each invalid
// reference is reported on standard error, and makes the exit status 1.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/uriref/uriref"
	"github.com/uriref/uriref/examples/internal/lines"
)

var samples = []string{
	"HTTP://Example.COM:80/a/./b/../%7euser/x%2fy",
	"https://münchen.example/caf%c3%a9?q=資料",
	"ws://[2001:0DB8:0:0:0:0:0:1]",
	"URN:ISBN:0-486-27557-4",
}

var transforms = map[string]uriref.Transform{
	"none": uriref.TransformNone,
	"uri":  uriref.TransformURI,
	"iri":  uriref.TransformIRI,
}

var mappers = map[string]func(uriref.HostProfile) uriref.RegNameMapper{
	"ascii":   uriref.HostProfile.ASCIIMapper,
	"unicode": uriref.HostProfile.UnicodeMapper,
}

func main() { os.Exit(runCommand(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func runCommand(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	opts, args, err := parseFlags(args, stderr)
	if err == flag.ErrHelp {
		return 0
	} else if err != nil {
		return 2
	}

	out := bufio.NewWriter(stdout)
	reportError := func(err error) {
		if err != nil {
			out.Flush() // keep the two streams in order
			fmt.Fprintln(stderr, err)
			status = 1
		}
	}
	printNormalized := func(source string, lineNumber int, text string) {
		if normal, err := uriref.Normalize(text, opts); err != nil {
			reportError(fmt.Errorf("%s %d: %w", source, lineNumber, err))
		} else {
			fmt.Fprintln(out, normal)
		}
	}

	if len(args) == 0 {
		for i, sample := range samples {
			fmt.Fprintf(out, "%s\n  => ", sample)
			printNormalized("sample", i+1, sample)
		}
	}
	for i, arg := range args {
		if arg == "-" {
			reportError(lines.VisitLines(stdin, func(n int, line string) { printNormalized("line", n, line) }))
		} else if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			reportError(lines.VisitFileLines(arg, func(n int, line string) { printNormalized(arg+", line", n, line) }))
		} else if isPossibleFileName(arg) {
			reportError(fmt.Errorf(`argument %d is not a file, and has neither a scheme nor an authority; pass relative references on standard input, with "-"`, i+1))
		} else {
			printNormalized("argument", i+1, arg)
		}
	}
	reportError(out.Flush())
	return status
}

// isPossibleFileName reports whether arg has neither a scheme nor an authority.
func isPossibleFileName(arg string) bool {
	r, err := uriref.Parse(uriref.Repair(arg))
	return err == nil && !r.HasScheme() && !r.HasAuthority()
}

func parseFlags(args []string, stderr io.Writer) (opts uriref.NormalizeOptions, rest []string, err error) {
	flags := flag.NewFlagSet("normalize [flags] [reference | file | -]...", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("transform", "how to write non-ASCII text: none (the default), uri or iri", func(name string) error {
		var ok bool
		if opts.Transform, ok = transforms[name]; !ok {
			return errors.New("expected none, uri or iri")
		}
		return nil
	})
	var mapper func(uriref.HostProfile) uriref.RegNameMapper
	flags.Func("host", "map host names by UTS #46 to: ascii or unicode", func(name string) error {
		if mapper = mappers[name]; mapper == nil {
			return errors.New("expected ascii or unicode")
		}
		return nil
	})
	relaxed := flags.Bool("relaxed", false, `with -host, allow "_" and any hyphens, which real hosts contain`)
	if err = flags.Parse(args); mapper != nil {
		opts.MapRegName = mapper(uriref.HostProfile{SkipSTD3Rules: *relaxed, SkipHyphenCheck: *relaxed})
	} else if err == nil && *relaxed {
		err = errors.New("-relaxed requires -host")
		fmt.Fprintln(stderr, err)
		flags.Usage()
	}
	return opts, flags.Args(), err
}
