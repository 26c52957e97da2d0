package uriref

import (
	"database/sql/driver"
	"errors"
	"fmt"
)

// This file implements the text, binary and SQL encodings. Each stores the text unchanged.

// AppendText implements [encoding.TextAppender]. See [Reference.MarshalText].
func (r Reference) AppendText(b []byte) ([]byte, error) {
	if _, err := r.checkLength(); err != nil {
		return b, err
	}
	return append(b, r.text...), nil
}

// MarshalText implements [encoding.TextMarshaler], so a Reference is a string in JSON, as a
// value or as a map key. The result is the unchanged text, including any password.
func (r Reference) MarshalText() ([]byte, error) { return r.AppendText(make([]byte, 0, len(r.text))) }

// UnmarshalText implements [encoding.TextUnmarshaler] with [Parse]. It copies text. On an
// error, r is unchanged.
func (r *Reference) UnmarshalText(text []byte) error {
	if len(text) > maxLength {
		return newTooLongError()
	}
	return r.assignParsed(string(text))
}

// AppendBinary implements [encoding.BinaryAppender]. It is [Reference.AppendText].
func (r Reference) AppendBinary(b []byte) ([]byte, error) { return r.AppendText(b) }

// MarshalBinary implements [encoding.BinaryMarshaler], which gob requires. It is
// [Reference.MarshalText].
func (r Reference) MarshalBinary() ([]byte, error) { return r.MarshalText() }

// UnmarshalBinary implements [encoding.BinaryUnmarshaler]. It is [Reference.UnmarshalText].
func (r *Reference) UnmarshalBinary(data []byte) error { return r.UnmarshalText(data) }

// Value implements [driver.Valuer], and returns the unchanged text. The zero Reference is
// stored as "", not as NULL.
func (r Reference) Value() (driver.Value, error) {
	if _, err := r.checkLength(); err != nil {
		return nil, err
	}
	return r.text, nil
}

// Scan implements [database/sql.Scanner] for text and blob columns, with [Parse]. On an
// error, r is unchanged. NULL is an error; scan a nullable column into a
// [database/sql.Null] of Reference.
func (r *Reference) Scan(src any) error {
	switch src := src.(type) {
	case string:
		return r.assignParsed(src)
	case []byte:
		return r.UnmarshalText(src)
	case nil:
		return errors.New("uriref: cannot scan NULL into a Reference; use sql.Null[uriref.Reference]")
	}
	return fmt.Errorf("uriref: cannot scan %T into a Reference", src)
}

// assignParsed parses s, and assigns the result to r if there is no error.
func (r *Reference) assignParsed(s string) error {
	parsed, err := Parse(s)
	if err == nil {
		*r = parsed
	}
	return err
}
