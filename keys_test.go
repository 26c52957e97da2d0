package uriref

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// storedKeys contains the values that users may have stored for one input. A change to any of
// them breaks stored data; see docs/stability.md.
type storedKeys struct {
	Reference                  *Reference `json:",omitempty"`
	None, URI, IRI, Simplified string     `json:",omitempty"`
	Host, ASCII, Unicode       string     `json:",omitempty"`
}

var storedRules = SimplifyRules{
	DropUserinfo: true, DropFragment: true, DropEmptyQuery: true, SortQuery: true,
	TrimWWW: true, TrimRootDot: true, MergeSlashes: true, TrimTrailingSlash: true,
	IndexFiles: []string{"index.html"}, DropParam: isTrackingParam,
}

// recomputeKeys returns the keys that the current code computes for the input in k.
func (k storedKeys) recomputeKeys() (now storedKeys) {
	if r := k.Reference; r != nil {
		now.Reference = r
		now.None, _ = r.Normalize(NormalizeOptions{})
		now.URI = r.Canonical().String()
		now.IRI, _ = r.Normalize(NormalizeOptions{Transform: TransformIRI})
		now.Simplified = r.Simplify(storedRules).String()
	} else {
		now.Host = k.Host
		now.ASCII, _ = NormalizeHost(k.Host, relaxedProfile)
		now.Unicode, _ = HostToUnicode(k.Host, relaxedProfile)
	}
	return now
}

func TestFormat2KeysAreUnchanged(t *testing.T) {
	for _, line := range readCases[json.RawMessage](t, "keys-format2.jsonl") {
		var stored storedKeys
		if err := json.Unmarshal(line, &stored); err != nil {
			t.Fatalf("%s can no longer be read: %v", line, err)
		}
		if now, err := json.Marshal(stored.recomputeKeys()); string(now) != string(line) || err != nil {
			t.Errorf("stored %s\nbut now %s, %v", line, now, err)
		}
	}
}

func TestFormat1KeysAreFixedPoints(t *testing.T) {
	for _, stored := range readCases[storedKeys](t, "keys-format1.jsonl") {
		if stored.Reference == nil {
			continue
		}
		for transform, key := range map[Transform]string{TransformNone: stored.None, TransformURI: stored.URI, TransformIRI: stored.IRI} {
			if actual, err := Normalize(key, NormalizeOptions{Transform: transform}); actual != key || err != nil {
				t.Errorf("%q under %v gives %q, %v", key, transform, actual, err)
			}
		}
		if key := MustParse(stored.Simplified); key.Simplify(storedRules) != key {
			t.Errorf("%q simplifies to %q", key, key.Simplify(storedRules))
		}
	}
}

func TestFormat1KeysChangeOnlyForDocumentedInputs(t *testing.T) {
	changedCount := 0
	for _, stored := range readCases[storedKeys](t, "keys-format1.jsonl") {
		if stored.recomputeKeys() == stored {
			continue
		}
		changedCount++
		if stored.Reference == nil {
			t.Fatalf("the key of the host %q has changed", stored.Host)
		}
		p := slowSplit(stored.Reference.String())
		keepsDots := p.scheme != "" && p.preservesDotSegments() && !p.hasScheme("urn", "data", "javascript", "mailto", "blob", "jar", "view-source")
		keepsCase := p.hasScheme("ipfs", "ipns", "android-app") || strings.Contains(strings.ToUpper(p.host), "%2F")
		if !keepsDots && !keepsCase {
			t.Errorf("stored %+v\nbut now %+v", stored, stored.recomputeKeys())
		}
	}
	if changedCount == 0 {
		t.Error("the sample has no input of those kinds")
	}
}

func TestFormat3MappedKeysAreUnchanged(t *testing.T) {
	type mappedKeys struct {
		Reference        Reference
		Format2, Format3 string
	}
	opts := NormalizeOptions{TransformURI, relaxedProfile.ASCIIMapper()}
	for _, stored := range readCases[mappedKeys](t, "keys-format3.jsonl") {
		if actual, err := stored.Reference.Normalize(opts); actual != stored.Format3 || err != nil {
			t.Errorf("%q: got %q, %v; expected %q", stored.Reference, actual, err, stored.Format3)
		}
		if actual, err := Normalize(stored.Format2, opts); actual != stored.Format2 || err != nil {
			t.Errorf("the format 2 key %q normalizes to %q, %v", stored.Format2, actual, err)
		}
		host := slowNormalizeEscapes(stored.Reference.Host(), false)
		isAffected := slowSplit(stored.Reference.String()).hasScheme("ipfs", "ipns", "android-app") && host != strings.ToLower(host)
		if stored.Format2 != stored.Format3 && !isAffected {
			t.Errorf("the key of %q changed, although its host is not case-sensitive with an upper-case letter", stored.Reference)
		}
	}
}

func TestKeysOfEverySimplifyRuleAreUnchanged(t *testing.T) {
	type simplifiedKey struct {
		Reference, Key Reference
		Rules          []string
	}
	allRules := storedRules
	allRules.DropPathParam = isSessionID
	allRules.DropRepeatedParams, allRules.PlusAsSpace, allRules.PreferHTTPS, allRules.DecodeSubDelims = true, true, true, true

	isPinned := map[string]bool{}
	for _, stored := range readCases[simplifiedKey](t, "keys-format3-simplify.jsonl") {
		var rules SimplifyRules
		for _, name := range stored.Rules {
			reflect.ValueOf(&rules).Elem().FieldByName(name).Set(reflect.ValueOf(allRules).FieldByName(name))
			isPinned[name] = isPinned[name] || len(stored.Rules) == 1 && stored.Key != stored.Reference.Canonical()
		}
		if actual := stored.Reference.Simplify(rules); actual != stored.Key {
			t.Errorf("%q under %q: stored %q, but now %q", stored.Reference, stored.Rules, stored.Key, actual)
		}
	}
	for field := range reflect.TypeFor[SimplifyRules]().Fields() {
		if !isPinned[field.Name] {
			t.Errorf("no stored key depends on %s alone", field.Name)
		}
	}
}
