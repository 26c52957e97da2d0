// Dedupe prints one de-duplication key for each distinct link in a list.
//
//	go run ./examples/dedupe [-base URL] [file | -]
//
// It reads one link per line, from standard input if no file is given. Each link is parsed
// as a typed address, such as "example.org/news", with https as the default scheme. With
// -base, each is resolved against that URL. Errors and the final counts are written to
// standard error. The exit status is 1 if any line is invalid.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/uriref/uriref"
	"github.com/uriref/uriref/examples/internal/lines"
)

var rules = uriref.SimplifyRules{
	DropUserinfo: true, DropFragment: true, DropEmptyQuery: true,
	SortQuery: true, DropRepeatedParams: true, PlusAsSpace: true,
	DropParam: func(name string) bool {
		return strings.HasPrefix(name, "utm_") || slices.Contains([]string{"fbclid", "gclid", "msclkid"}, name)
	},
	DropPathParam: func(name string) bool { return strings.EqualFold(name, "jsessionid") },
}

func parseSeed(address string) (uriref.Reference, error) {
	return uriref.ParseAddress(address, "https")
}

func main() { os.Exit(runCommand(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func runCommand(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	parseLink := parseSeed
	flags := flag.NewFlagSet("dedupe [-base URL] [file | -]", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Func("base", "the `URL` of the document that contains the links", func(s string) error {
		base, err := parseSeed(s)
		parseLink = base.ResolveLink
		return err
	})
	if err := flags.Parse(args); err == flag.ErrHelp {
		return 0
	} else if err != nil {
		return 2
	} else if flags.NArg() > 1 {
		fmt.Fprintln(stderr, "expected at most one file, after the flags")
		return 2
	}

	out := bufio.NewWriter(stdout)
	seenKeys := map[uriref.Reference]bool{}
	var duplicateCount, invalidCount int
	addLink := func(lineNumber int, link string) {
		target, err := parseLink(link)
		switch key := target.Simplify(rules); {
		case err != nil:
			invalidCount++
			fmt.Fprintf(stderr, "line %d: %v\n", lineNumber, err)
		case seenKeys[key]:
			duplicateCount++
		default:
			seenKeys[key] = true
			fmt.Fprintln(out, key)
		}
	}

	var err error
	if file := cmp.Or(flags.Arg(0), "-"); file == "-" {
		err = lines.VisitLines(stdin, addLink)
	} else {
		err = lines.VisitFileLines(file, addLink)
	}
	if err = errors.Join(err, out.Flush()); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	fmt.Fprintf(stderr, "links: %d, distinct: %d, duplicate: %d, invalid: %d\n", len(seenKeys)+duplicateCount+invalidCount, len(seenKeys), duplicateCount, invalidCount)
	return min(invalidCount, 1)
}
