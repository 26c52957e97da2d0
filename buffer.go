package uriref

import (
	"slices"
	"strings"
	"sync"
)

// This file provides the work buffers in which results are built.

// The smallest and largest capacities of a work buffer on the stack.
const minStackBufferSize, maxStackBufferSize = 256, 4096

// newWorkBuffer returns an empty buffer with a capacity of at least size bytes. It must
// be inlined, so that up to maxStackBufferSize the buffer is on the caller's stack.
// There are three size classes because the whole buffer is zeroed.
func newWorkBuffer(size int) []byte {
	switch {
	case size <= minStackBufferSize:
		return make([]byte, 0, minStackBufferSize)
	case size <= 1024:
		return make([]byte, 0, 1024)
	case size <= maxStackBufferSize:
		return make([]byte, 0, maxStackBufferSize)
	}
	return make([]byte, 0, size)
}

// estimateEncodedLength returns the capacity to reserve for percent-encoding length bytes of
// ordinary text. It is not an upper bound.
func estimateEncodedLength(length int) int { return length + length/4 }

// bufferPool contains idle work buffers that are too large for the stack.
var bufferPool = sync.Pool{New: func() any { return new([]byte) }}

// getPooledBuffer returns an empty buffer with a capacity of at least size bytes.
func getPooledBuffer(size int) *[]byte {
	buf := bufferPool.Get().(*[]byte)
	*buf = slices.Grow(*buf, size)
	return buf
}

// putPooledBuffer returns buf to the pool, unless its capacity is more than 16 times
// usedSize. That prevents one very large input from retaining its buffer.
func putPooledBuffer(buf *[]byte, usedSize int) {
	if cap(*buf)/16 <= usedSize {
		bufferPool.Put(buf)
	}
}

// concatToString returns string(prefix) + suffix with one allocation instead of two.
func concatToString(prefix []byte, suffix string) string {
	switch {
	case suffix == "":
		return string(prefix)
	case len(prefix) == 0:
		return suffix
	}
	var b strings.Builder
	b.Grow(len(prefix) + len(suffix))
	b.Write(prefix)
	b.WriteString(suffix)
	return b.String()
}

// includeIf returns s if condition is true, and otherwise "".
func includeIf(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// reuseOrCopyString returns string(buf). It does not allocate if buf equals original.
func reuseOrCopyString(buf []byte, original string) string {
	if string(buf) == original {
		return original
	}
	return string(buf)
}

// shiftBytesLeft copies buf[start:end] to buf[dstStart:], and returns the end of the
// copy. dstStart must not exceed start.
func shiftBytesLeft(buf []byte, dstStart, start, end int) int {
	if dstStart < start && start < end {
		copy(buf[dstStart:], buf[start:end])
	}
	return dstStart + end - start
}

// sumLengths returns the total length of parts, which may overflow a 32-bit int.
func sumLengths(parts ...string) (total int64) {
	for _, part := range parts {
		total += int64(len(part))
	}
	return total
}
