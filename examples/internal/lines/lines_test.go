package lines

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
)

func TestVisitLines(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	for in, expected := range map[string]string{
		"a\nb":                                "1:a 2:b ",
		"a\r\nb\r\n":                          "1:a 2:b ",
		"a\rb\r":                              "1:a 2:b ",
		"\ufeff a\t\n\n \nb \n":               "1:a 4:b ",
		"\xff\xfea\x00\n\x00b\x00":            "1:a 2:b ",
		"# a\n#\nb # c # d\n\t#\te\nf\u00a0#": "3:b 5:f ",
		"#top\na#\nb #c\nd# e":                "1:#top 2:a# 3:b #c 4:d# e ",
		"caf\xe9\n":                           "1:caf\xe9 ",
		"\ufeffcaf\xe9\n":                     "1:caf\xe9 ",
		long + "\nb":                          "1:" + long + " 2:b ",
	} {
		actual := ""
		err := VisitLines(strings.NewReader(in), func(lineNumber int, line string) { actual += fmt.Sprintf("%d:%s ", lineNumber, line) })
		if actual != expected || err != nil {
			t.Errorf("%.20q: got %.20q, %v; expected %.20q", in, actual, err, expected)
		}
	}
}

func TestVisitLinesReturnsReadErrors(t *testing.T) {
	readErr := errors.New("read failed")
	if err := VisitLines(iotest.ErrReader(readErr), nil); err != readErr {
		t.Errorf("got %v", err)
	}
}
