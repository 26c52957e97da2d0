// Package lines reads the input of the example programs.
package lines

import (
	"bufio"
	"io"
	"math"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// commentStart matches a "#" that has white space or an end of the line on both sides.
// "#top" is a reference, not a comment.
var commentStart = regexp.MustCompile(`(?:^|[\s\pZ])#(?:[\s\pZ]|$)`)

// VisitLines calls visit with each line of r and its line number. It removes comments
// and surrounding white space, and skips a line that is then empty. Lines may have any
// length and end in LF, CRLF or CR. A byte-order mark selects UTF-8 or UTF-16.
func VisitLines(r io.Reader, visit func(lineNumber int, line string)) error {
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, math.MaxInt)
	lineNumber := 0
	for scanner.Scan() {
		for line := range strings.SplitSeq(scanner.Text(), "\r") {
			lineNumber++
			if line = strings.TrimSpace(removeComment(line)); line != "" {
				visit(lineNumber, line)
			}
		}
	}
	return scanner.Err()
}

// VisitFileLines is VisitLines for the file at path.
func VisitFileLines(path string, visit func(lineNumber int, line string)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return VisitLines(file, visit)
}

func removeComment(line string) string {
	if match := commentStart.FindStringIndex(line); match != nil {
		return line[:match[0]]
	}
	return line
}
