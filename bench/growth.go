package main

import (
	"fmt"
	"slices"
	"strings"
)

// A repeatedInput is adversarial input: one repeated substring, with a prefix and a suffix.
type repeatedInput struct{ before, repeated, after string }

var repeatedInputs = []repeatedInput{
	{"http://h", "/..", ""},
	{"http://h", "/a", "/.."},
	{"http://h", "/a/..", ""},
	{"http://h", "/", ""},
	{"http://h", "/index.html", ""},
	{"http://h/", "%", ""},
	{"http://h/", "%c3", ""},
	{"http://h/", "%2F.a", ""},
	{"http://h/", "%28", ""},
	{"http://h/", " a", "://"},
	{"http://h/", "é", ""},
	{"http://", "a:", "@h/"},
	{"http://", "a:", "/"},
	{"http://", "www.", "h/"},
	{"http://h:", "0", "80/"},
	{"http://x", "\u0301", "/"},
	{"urn:ex:a?+r", "?", ""},
	{"http://h/?", "&", ""},
	{"http://h/?", "b&a&", ""},
	{"http://h/?", "a=1&", ""},
	{"http://h/?", "+", ""},
	{"http://h", `\`, ""},
	{"http://h/", "%2e/", ""},
	{"http://h/", "\t", "a"},
	{"http://h/", ";a", ""},
	{"http://", "1.", "1/"},
	{"http://h/", "é\u200e", ""},
	{"http://h/", "😀", ""},
	{"http://h/", ":", "@"},
	{"x://", "@", "/"},
	{"http://h/%", "25", "3D"},
	{"http://h/?", "%25", "=1"},
}

func (s repeatedInput) generateLines(size int) []string {
	return []string{s.before + strings.Repeat(s.repeated, size/len(s.repeated)) + s.after}
}

// printGrowthTable runs every call on each input at two sizes. It prints the call that is
// slowest on the larger size, and the one that allocates most, both per byte. If the cost is
// linear, the two sizes have similar values.
func (b runner) printGrowthTable() {
	const small, large = 100_000, 10_000_000
	b.printHeader("Input", "Slowest call", "ns per byte, 100 kB → 10 MB", "Call that allocates most", "Bytes allocated per byte")
	for _, input := range repeatedInputs {
		name := fmt.Sprintf("`%s` + `%s`… `%s`", input.before, escapeInvisible(input.repeated), input.after)
		if !b.rowPattern.MatchString(name) {
			continue
		}
		// The cost of encoding/json would exceed that of the library.
		calls := slices.DeleteFunc(listPublicCalls(), func(c call) bool { return strings.HasPrefix(c.name, "JSON") })
		before, after := b.measureCalls(input.generateLines(small), calls...), make([]cost, len(calls))
		var slowest, mostAllocating int
		for i, c := range calls {
			if after[i] = b.measureCalls(input.generateLines(large), c)[0]; after[i].nanoseconds > after[slowest].nanoseconds {
				slowest = i
			}
			if after[i].bytes > after[mostAllocating].bytes {
				mostAllocating = i
			}
		}
		b.printRow(strings.TrimSuffix(name, " ``"),
			calls[slowest].name, fmt.Sprintf("%.1f → %.1f", before[slowest].nanoseconds/small, after[slowest].nanoseconds/large),
			calls[mostAllocating].name, fmt.Sprintf("%.1f → %.1f", before[mostAllocating].bytes/small, after[mostAllocating].bytes/large))
	}
}

// escapeInvisible escapes the invisible characters of s.
func escapeInvisible(s string) string {
	return strings.NewReplacer("\t", `\t`, "\u0301", `\u0301`, "\u200e", `\u200e`).Replace(s)
}
