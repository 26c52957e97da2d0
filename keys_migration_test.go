package uriref_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/uriref/uriref"
)

// readStoredKeys decodes each line of the file at path.
func readStoredKeys[Keys any](t *testing.T, path string) (lines []Keys) {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var keys Keys
		if err := decoder.Decode(&keys); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, keys)
	}
	return lines
}

func TestMayBeStaleFindsChangedFormat1Keys(t *testing.T) {
	type format1Keys struct{ Reference, None, URI, IRI, Simplified uriref.Reference }
	staleCount := 0
	for _, stored := range readStoredKeys[format1Keys](t, "testdata/keys-format1.jsonl") {
		if stored.Reference.Canonical() == stored.URI {
			if key := stored.URI; key.Scheme() == "https" && mayBeStale(key) {
				t.Errorf("mayBeStale(%q) = true for an unchanged https key", key)
			}
			continue
		}
		staleCount++
		for _, key := range []uriref.Reference{stored.None, stored.URI, stored.IRI, stored.Simplified} {
			if !mayBeStale(key) {
				t.Errorf("mayBeStale(%q) = false for a changed key of %q", key, stored.Reference)
			}
		}
	}
	if staleCount == 0 {
		t.Error("the sample has no changed key")
	}
}

func TestMayBeStaleFindsChangedFormat2Keys(t *testing.T) {
	type mappedKeys struct{ Format2, Format3 uriref.Reference }
	staleCount := 0
	for _, stored := range readStoredKeys[mappedKeys](t, "testdata/keys-format3.jsonl") {
		if stored.Format2 != stored.Format3 {
			if staleCount++; !mayBeStale(stored.Format2) {
				t.Errorf("mayBeStale(%q) = false, but the key is now %q", stored.Format2, stored.Format3)
			}
		}
	}
	if staleCount == 0 {
		t.Error("the sample has no changed key")
	}
}
