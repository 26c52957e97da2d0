package uriref

import (
	"database/sql"
	"database/sql/driver"
	"encoding"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"strings"
	"testing"
)

var (
	_ encoding.TextMarshaler     = Reference{}
	_ encoding.TextAppender      = Reference{}
	_ encoding.TextUnmarshaler   = (*Reference)(nil)
	_ encoding.BinaryMarshaler   = Reference{}
	_ encoding.BinaryAppender    = Reference{}
	_ encoding.BinaryUnmarshaler = (*Reference)(nil)
	_ driver.Valuer              = Reference{}
	_ sql.Scanner                = (*Reference)(nil)
	_ slog.LogValuer             = Reference{}
)

func TestEncodingsRoundTrip(t *testing.T) {
	g := newGenerator(12)
	for range getIterationCount(5000) {
		r := g.generateReference()
		if text, err := r.AppendText([]byte("prefix")); string(text) != "prefix"+r.String() || err != nil {
			t.Fatalf("AppendText(%q) = %q, %v", r, text, err)
		}

		binary, err := r.AppendBinary([]byte("prefix"))
		var fromBinary Reference
		if err = errors.Join(err, fromBinary.UnmarshalBinary(binary[len("prefix"):])); string(binary) != "prefix"+r.String() || fromBinary != r || err != nil {
			t.Fatalf("the binary form of %q is %q, and reads as %q, %v", r, binary, fromBinary, err)
		}

		original := map[Reference]Reference{r: g.generateReference()}
		var received map[Reference]Reference
		data, err := json.Marshal(original)
		if err = errors.Join(err, json.Unmarshal(data, &received)); err != nil || !maps.Equal(original, received) {
			t.Fatalf("JSON converts %q to %q, %v", original, received, err)
		}

		value, err := r.Value()
		var fromText, fromBlob Reference
		err = errors.Join(err, fromText.Scan(value), fromBlob.Scan([]byte(r.String())))
		if value != r.String() || fromText != r || fromBlob != r || err != nil {
			t.Fatalf("SQL converts %q to %q and %q, %v", r, fromText, fromBlob, err)
		}
	}
}

func TestScanAndUnmarshalPreserveReceiverOnError(t *testing.T) {
	original := MustParse("x:original")
	for expected, src := range map[string]any{"' ' must be": "a b", "'|' must be": []byte("a|b"), "sql.Null": nil, "int64": int64(1)} {
		r := original
		if err := r.Scan(src); err == nil || !strings.Contains(err.Error(), expected) || r != original {
			t.Errorf("Scan(%#v) leaves %q, %v", src, r, err)
		}
	}
	r := original
	if err := r.UnmarshalText([]byte("%")); asParseError(t, err).Component != ComponentPath || r != original {
		t.Errorf("UnmarshalText leaves %q, %v", r, err)
	}
}

func TestScanAndUnmarshalCopyInput(t *testing.T) {
	buf := []byte("x:text")
	var unmarshalled, scanned Reference
	err := errors.Join(unmarshalled.UnmarshalText(buf), scanned.Scan(buf))
	clear(buf)
	if unmarshalled.String() != "x:text" || scanned.String() != "x:text" || err != nil {
		t.Errorf("got %q and %q, %v", unmarshalled, scanned, err)
	}
}
