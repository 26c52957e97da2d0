package uriref

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// This file is the parser's inner loop. In one pass, it finds the end of a component and
// every byte sequence that makes the component invalid or not normal.
//
// Each such sequence is a pattern of three bytes, such as any byte, "%", and a byte that
// is not a hex digit. The Shift-Or algorithm matches 16 patterns in parallel, with one
// table lookup per byte and no branch on the result.
//
// A 64-bit word is divided into four lanes of 16 bits, with one bit per pattern. A lane
// is the match state of one position in the text: a bit is 0 if its pattern ends at that
// position, and 1 on a mismatch.
//
// Lanes 0, 1 and 2 of a byte's table entry contain the patterns that cannot have it as
// their third, second and first byte. So the entry contributes to the state of the
// byte's own position and of the next two. After
//
//	state |= table[b]
//
// lane 0 is complete, and state>>laneBitCount carries over to the next byte.

// laneBitCount is the width of a lane, and so the maximum number of patterns in a table.
const laneBitCount = 16

// A patternSet has one bit for each pattern of a scanTable.
type patternSet uint16

// The last three patterns of every table stop the scan. The others set flags.
const (
	maxFlagPatternCount = laneBitCount - 3

	matchInvalidSecondDigit patternSet = 1 << maxFlagPatternCount
	matchInvalidFirstDigit             = matchInvalidSecondDigit << 1
	matchInvalidByte                   = matchInvalidSecondDigit << 2
	stopPatternMask                    = matchInvalidSecondDigit | matchInvalidFirstDigit | matchInvalidByte
)

// A pattern matches three consecutive bytes, one from each set. So that it can match at
// the boundaries, the scanner acts as if "//" preceded the start offset and "#" followed
// the text.
type pattern [3]byteSet

// A flagPattern specifies the flags that scanBytes sets when the input matches pattern.
type flagPattern struct {
	flags   parseFlags
	pattern pattern
}

// A scanTable describes one kind of text: its valid ASCII bytes, and its flag patterns.
type scanTable struct {
	mismatchMasks        [256]uint64
	shiftedMismatchMasks [256]uint64 // mismatchMasks shifted left by one lane
	initialCarry         uint64      // the contribution of the implicit "//"
	patternFlags         [laneBitCount]parseFlags
	component            Component
}

var (
	nonASCIIChars = makeByteRange(0x80, 0xFF)
	nonASCIIBytes = newByteSet(nonASCIIChars)
	percentSign   = newByteSet("%")
)

// newScanTable returns the table for text of the given component that consists of
// validChars and non-ASCII bytes. If validChars contains "%", that must start an escape.
// The table sets the component's nonASCIILiteral flag, and those of flagPatterns.
func newScanTable(component Component, validChars string, flagPatterns ...flagPattern) scanTable {
	if len(flagPatterns) >= maxFlagPatternCount || strings.Contains(validChars, "#") {
		panic(`uriref: a scanTable is limited to 16 patterns, and "#" cannot be valid`)
	}
	patterns := [laneBitCount]flagPattern{
		maxFlagPatternCount - 1: {nonASCIILiteral & componentFlagMasks[component], pattern{anyByte, anyByte, nonASCIIBytes}},
		// The stop patterns, in the order of their bits.
		{0, pattern{percentSign, anyByte, newComplementByteSet(hexDigits)}},
		{0, pattern{anyByte, percentSign, newComplementByteSet(hexDigits)}},
		{0, pattern{anyByte, anyByte, newComplementByteSet(validChars + nonASCIIChars)}},
	}
	copy(patterns[:], flagPatterns)

	table := scanTable{component: component}
	for b := range table.mismatchMasks {
		mask := uint64(1<<(3*laneBitCount) - 1)
		for i := range patterns {
			table.patternFlags[i] = patterns[i].flags
			for position := range 3 {
				if patterns[i].pattern[position][b] {
					mask &^= 1 << ((2-position)*laneBitCount + i)
				}
			}
		}
		table.mismatchMasks[b], table.shiftedMismatchMasks[b] = mask, mask<<laneBitCount
	}
	_, table.initialCarry = table.matchBytes(0, '/', '/', '/', '/')
	return table
}

// allowInvalidEscapes returns a copy of t in which "%" need not start an escape.
func (t scanTable) allowInvalidEscapes() scanTable {
	for b := range t.mismatchMasks {
		t.mismatchMasks[b] |= uint64(matchInvalidFirstDigit | matchInvalidSecondDigit)
		t.shiftedMismatchMasks[b] = t.mismatchMasks[b] << laneBitCount
	}
	return t
}

// listEscapePatterns returns patterns that set flags for each escape of a byte in
// decodedChars, which must be ASCII. There is one pattern for each first hex digit.
func listEscapePatterns(flags parseFlags, decodedChars string) (patterns []flagPattern) {
	var secondDigits [8]string
	for _, b := range []byte(decodedChars) {
		digit := upperCaseHexDigits[b&0xF]
		secondDigits[b>>4] += string([]byte{digit, lowerCaseTable[digit]})
	}
	for first, seconds := range secondDigits {
		if seconds != "" {
			patterns = append(patterns, flagPattern{flags, pattern{percentSign, newByteSet(digits[first : first+1]), newByteSet(seconds)}})
		}
	}
	return patterns
}

// scanBytes returns the offset of the first invalid ASCII byte or invalid escape in s at
// or after start, or len(s), and the flags of s[start:end].
//
// It does not validate non-ASCII bytes, and only reports them as nonASCIILiteral.
func (t *scanTable) scanBytes(s string, start int) (end int, flags parseFlags) {
	const lane = laneBitCount
	const stopInAnyLane = uint64(stopPatternMask) * (1 | 1<<lane | 1<<(2*lane) | 1<<(3*lane))

	// Read blocks of eight bytes until one contains a stop. low and high are the states of
	// its first and last four positions, and mismatches is the AND of all earlier states.
	var low, high uint64
	carry, mismatches := t.initialCarry, ^uint64(0)
	for end = max(start, 0); ; end += 8 { // max lets the compiler omit bounds checks
		if end > len(s)-8 {
			block := loadLastBlock(s, len(s)-end)
			low, carry = t.matchBytes(carry, byte(block), byte(block>>8), byte(block>>16), byte(block>>24))
			high, _ = t.matchBytes(carry, byte(block>>32), byte(block>>40), byte(block>>48), byte(block>>56))
			break
		}
		block := s[end : end+8]
		low, carry = t.matchBytes(carry, block[0], block[1], block[2], block[3])
		high, carry = t.matchBytes(carry, block[4], block[5], block[6], block[7])
		if ^(low&high)&stopInAnyLane != 0 {
			break
		}
		mismatches &= low & high
	}

	// Select the half of the block that has the first stop, without a branch. The stop patterns
	// have the highest bits of a lane, so -stops masks the positions after the first stop.
	lowStops, highStops := ^low&stopInAnyLane, ^high&stopInAnyLane
	highMask := uint64(int64((lowStops-1)&^lowStops) >> 63) // all ones if lowStops is 0
	mismatches &= (low | -lowStops) & (high | -highStops | ^highMask)
	stopBit := uint(bits.TrailingZeros64(lowStops | highStops&highMask))
	end += int(highMask&4) + int(stopBit/lane)
	end -= int(^stopBit % lane) // back to the "%" of an invalid escape: 2, 1 or 0 bytes

	mismatches &= mismatches >> (2 * lane) // combine the four lanes
	for matches := ^patternSet(mismatches&(mismatches>>lane)) &^ stopPatternMask; matches != 0; matches &= matches - 1 {
		flags |= t.patternFlags[bits.TrailingZeros16(uint16(matches))%lane]
	}
	return end, flags
}

// matchBytes returns the states of four consecutive positions, one per lane, and the
// contribution of their bytes to the next two positions.
func (t *scanTable) matchBytes(carry uint64, b0, b1, b2, b3 byte) (states, nextCarry uint64) {
	secondPair := t.mismatchMasks[b2] | t.shiftedMismatchMasks[b3]
	return carry | t.mismatchMasks[b0] | t.shiftedMismatchMasks[b1] | secondPair<<(2*laneBitCount), secondPair >> (2 * laneBitCount)
}

// loadLastBlock returns the last count bytes of s followed by "#", as a little-endian word. count
// must be less than 8.
func loadLastBlock(s string, count int) uint64 {
	if len(s) < 8 {
		block := uint64('#')
		for i := range count {
			block = block<<8 | uint64(s[len(s)-1-i])
		}
		return block
	}
	return (binary.LittleEndian.Uint64([]byte(s[len(s)-8:]))>>8 | '#'<<56) >> (uint(7-count) * 8 % 64)
}

// acceptsAll reports whether scanBytes reaches the end of s without setting a flag in mask.
func (t *scanTable) acceptsAll(s string, mask parseFlags) bool {
	end, flags := t.scanBytes(s, 0)
	return end == len(s) && !flags.hasAny(mask)
}
