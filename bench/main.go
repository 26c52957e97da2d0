// Bench times uriref, beside its peers in one run, and prints Markdown tables.
//
//	go run . [-only regexp] [-time duration] [-cpuprofile file] [peers | calls | growth]
//
// "peers", the default, gives speed as a multiple of a baseline's. "calls" times
// every other public call. "growth" shows how cost grows on adversarial input.
//
// The corpora are read from the directory that URIREF_DATA names. Without it, the
// input is generated.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"
)

// A runner contains the configuration that every table uses.
type runner struct {
	out          io.Writer
	corpora      corpora
	rowPattern   *regexp.Regexp // selects the rows to time
	cellDuration time.Duration  // the time to spend on each cell
}

var tables = map[string]func(runner){"peers": runner.printPeerTable, "calls": runner.printCallTable, "growth": runner.printGrowthTable}

func main() {
	log.SetFlags(0)
	if err := runCommand(); err != nil {
		log.Fatal(err)
	}
}

func runCommand() (err error) {
	b := runner{out: os.Stdout}
	only := flag.String("only", "", "time only the rows that match this `regexp`")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.DurationVar(&b.cellDuration, "time", 300*time.Millisecond, "how long to spend on each cell")
	flag.Parse()

	table := tables[cmp.Or(flag.Arg(0), "peers")]
	if table == nil || flag.NArg() > 1 {
		return errors.New("expected one table name after the flags: peers, calls or growth")
	}
	if b.rowPattern, err = regexp.Compile(*only); err != nil {
		return err
	}
	dir := os.Getenv("URIREF_DATA")
	if b.corpora, err = loadCorpora(dir); err != nil {
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}

	fmt.Printf("%s, %s/%s, %d CPUs", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if dir == "" {
		fmt.Print(". URIREF_DATA is not set, so the input is generated")
	}
	fmt.Print(".\n\n")
	table(b)
	return nil
}

func (b runner) printHeader(cells ...string) {
	b.printRow(cells...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(cells))+"|")
}

func (b runner) printRow(cells ...string) { fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|") }
