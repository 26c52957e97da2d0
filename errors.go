package uriref

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// A ParseError reports the position and cause of an error in a reference.
//
// For an error about an argument as a whole, such as a base with no scheme, Offset is 0
// and the message names the parameter.
//
// A ParseError does not retain the input, and its message quotes at most one character
// of it, because references contain passwords and errors are logged.
type ParseError struct {
	Offset    int       // the offset of the error in the input, in bytes
	Component Component // the component that is invalid
	Err       error     // the cause
}

// Error returns the component, the offset and the cause.
func (e *ParseError) Error() string {
	if _, ok := asPositionalError(e); !ok {
		return "uriref: invalid " + e.Err.Error()
	}
	return appendCauseMessage(fmt.Sprintf("uriref: invalid %v at byte %d", e.Component, e.Offset), e.Err)
}

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }

// appendCauseMessage returns message followed by the message of cause, which is nil in
// the zero value of an exported error type.
func appendCauseMessage(message string, cause error) string {
	if cause == nil {
		return message
	}
	return message + ": " + cause.Error()
}

// A Component identifies a part of a reference. The zero value means the whole input.
type Component uint8

// The components, in the order in which they appear in a reference.
const (
	ComponentScheme Component = iota + 1
	ComponentUserinfo
	ComponentHost
	ComponentPort
	ComponentPath
	ComponentQuery
	ComponentFragment
)

// String returns the name of the component, such as "path".
func (c Component) String() string {
	return formatEnum(c, "Component", "reference", "scheme", "userinfo", "host", "port", "path", "query", "fragment")
}

// formatEnum returns names[value], or "typeName(value)" if value is out of range.
func formatEnum[T ~uint8](value T, typeName string, names ...string) string {
	if int(value) < len(names) {
		return names[value]
	}
	return typeName + "(" + strconv.Itoa(int(value)) + ")"
}

// maxLength is the length limit of an input, in bytes. Percent-encoding can triple the
// length, and the result must still fit the 32-bit offsets of a Reference.
const maxLength = 256 << 20

// Causes of a [*ParseError], for use with [errors.Is].
var (
	// ErrSchemeRule means that the input matches the generic grammar, but violates a
	// rule of its scheme: it has an authority with an empty host under http, https, ws
	// or wss, or it is a URN that does not match RFC 8141. Functions that build a
	// reference also return it for one of those four schemes with no authority.
	ErrSchemeRule = errors.New("uriref: scheme-specific syntax violation")

	// ErrTooLong means that the input or the result is longer than 256 MiB.
	ErrTooLong = error(argumentError{"input", constantError("length exceeds the limit of 256 MiB")})
)

// newTooLongError returns the error for text that is longer than maxLength.
func newTooLongError() error { return &ParseError{Err: ErrTooLong} }

// A constantError is an error with a fixed message that can be declared as a constant.
type constantError string

func (e constantError) Error() string { return string(e) }

// A schemeRuleError is a constant error that matches ErrSchemeRule.
type schemeRuleError string

func (e schemeRuleError) Error() string { return string(e) }
func (e schemeRuleError) Unwrap() error { return ErrSchemeRule }

// An argumentError is the cause of a ParseError that has no position.
type argumentError struct {
	argument string
	cause    error
}

func (e argumentError) Error() string { return e.argument + ": " + e.cause.Error() }
func (e argumentError) Unwrap() error { return e.cause }

// newArgumentError returns the *ParseError for an argument that is invalid as a whole.
func newArgumentError(argument string, component Component, cause error) error {
	return &ParseError{0, component, argumentError{argument, cause}}
}

// asPositionalError returns err as a *ParseError if its Offset is a position in a text.
func asPositionalError(err error) (*ParseError, bool) {
	parseErr, ok := err.(*ParseError)
	if !ok {
		return nil, false
	}
	_, isArgumentError := parseErr.Err.(argumentError)
	return parseErr, !isArgumentError
}

// wrapAsArgumentError converts a positional *ParseError into one with Offset 0 whose
// message names argument. It returns other errors, and nil, unchanged.
func wrapAsArgumentError(argument string, err error) error {
	if e, ok := asPositionalError(err); ok {
		return newArgumentError(e.Component.String()+" of the "+argument, e.Component, e.Err)
	}
	return err
}

// remapErrorOffset returns a copy of a positional *ParseError whose Offset is the result of
// computeOffset. It returns other errors, and nil, unchanged.
func remapErrorOffset(err error, computeOffset func(ParseError) int) error {
	if e, ok := asPositionalError(err); ok {
		return &ParseError{computeOffset(*e), e.Component, e.Err}
	}
	return err
}

// A disallowedRuneError reports a character that is invalid even if percent-encoded.
// Like the other rune errors, it is formatted on demand, so that rejection builds no message.
type disallowedRuneError rune

func (e disallowedRuneError) Error() string { return quoteRune(rune(e)) + " is not allowed" }

// quoteRune returns a printable representation of r, even if r is invisible.
func quoteRune(r rune) string {
	if r < utf8.RuneSelf {
		return strconv.QuoteRune(r)
	}
	return fmt.Sprintf("%#U", r)
}
