package main

import (
	"runtime"
	"slices"
	"time"
)

// A call is one library's implementation of an operation on a line of input.
type call struct {
	name string

	// preparePass does the untimed setup, and returns one pass over lines. The pass reports
	// whether it accepted every line.
	preparePass func(lines []string) (pass func() bool)
}

// newCall returns a call that times operation, but not prepare.
func newCall[Input any](name string, prepare func(string) Input, operation func(Input) bool) call {
	return call{name, func(lines []string) func() bool {
		inputs := make([]Input, len(lines))
		for i, line := range lines {
			inputs[i] = prepare(line)
		}
		return func() bool {
			accepted := true
			for _, input := range inputs {
				accepted = operation(input) && accepted
			}
			return accepted
		}
	}}
}

func newTextCall(name string, operation func(string) bool) call {
	return newCall(name, func(line string) string { return line }, operation)
}

// consumeResult uses result, so that the compiler does not remove its computation.
func consumeResult[Text string | []byte](result Text, err error) bool {
	runtime.KeepAlive(len(result))
	return err == nil
}

func isSuccess[T any](_ T, err error) bool { return err == nil }

// filterAccepted returns the lines that every one of the calls accepts.
func filterAccepted(lines []string, calls ...call) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(calls, func(c call) bool { return !c.preparePass([]string{line})() })
	})
}

// A cost is the mean time and memory that a call uses for one line.
type cost struct{ nanoseconds, allocs, bytes float64 }

// measureCalls times the calls in interleaved rounds, so that noise affects them equally, and
// returns the median round of each.
func (b runner) measureCalls(lines []string, calls ...call) []cost {
	const roundCount = 9
	costs := make([]cost, len(calls))
	passes := make([]func() bool, len(calls))
	for i, c := range calls {
		passes[i] = c.preparePass(lines)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		passes[i]()
		runtime.ReadMemStats(&after)
		costs[i].allocs = float64(after.Mallocs-before.Mallocs) / float64(len(lines))
		costs[i].bytes = float64(after.TotalAlloc-before.TotalAlloc) / float64(len(lines))
	}

	times := make([][]float64, len(calls))
	for range roundCount {
		for i, pass := range passes {
			start, count := time.Now(), 0
			for ; count == 0 || time.Since(start) < b.cellDuration/roundCount; count += len(lines) {
				pass()
			}
			times[i] = append(times[i], float64(time.Since(start))/float64(count))
		}
	}
	for i := range costs {
		slices.Sort(times[i])
		costs[i].nanoseconds = times[i][roundCount/2]
	}
	return costs
}
