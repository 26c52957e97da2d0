package integration

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	burntsushi "github.com/BurntSushi/toml"
	goccy "github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	pelletier "github.com/pelletier/go-toml/v2"
	"github.com/uriref/uriref"
	"go.yaml.in/yaml/v3"
)

type document struct {
	Required  uriref.Reference
	OmitEmpty uriref.Reference `json:",omitempty" yaml:",omitempty" toml:",omitempty" xml:",omitempty"`
	OmitZero  uriref.Reference `json:",omitzero" toml:",omitzero" xml:",attr"`
	List      []uriref.Reference
}

var codecs = map[string]struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}{
	"JSON":           {json.Marshal, json.Unmarshal},
	"XML":            {xml.Marshal, xml.Unmarshal},
	"yaml.v3":        {yaml.Marshal, yaml.Unmarshal},
	"goccy YAML":     {goccy.Marshal, goccy.Unmarshal},
	"BurntSushi":     {burntsushi.Marshal, burntsushi.Unmarshal},
	"pelletier TOML": {pelletier.Marshal, pelletier.Unmarshal},
	"gob": {
		func(v any) ([]byte, error) {
			var b bytes.Buffer
			err := gob.NewEncoder(&b).Encode(v)
			return b.Bytes(), err
		},
		func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) },
	},
}

func TestReferenceRoundTripsThroughEncoders(t *testing.T) {
	for name, codec := range codecs {
		for _, text := range []string{
			"HTTP://u:p@É.example:80/%7e/../資?a&b='c'#", "", "#top", "?a", "*", "&a", "007", "1e3", "true", "null", "~", "-", "a:", "2027-01-04",
		} {
			r := uriref.MustParse(text)
			sent, received := document{r, r, r, []uriref.Reference{r}}, document{}
			data, err := codec.marshal(sent)
			if err = errors.Join(err, codec.unmarshal(data, &received)); err != nil {
				t.Errorf("%s, %q: %v", name, text, err)
			} else if diff := cmp.Diff(sent, received); diff != "" {
				t.Errorf("%s wrote\n%s\nand read back\n%s", name, data, diff)
			}
		}
	}
}

func TestYAMLOmitsOnlyTheEmptyReference(t *testing.T) {
	if data, err := yaml.Marshal(document{}); err != nil || strings.Contains(string(data), "omitempty") {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestJSONAndXMLOmitEmptyReference(t *testing.T) {
	if data, err := json.Marshal(document{}); err != nil || string(data) != `{"Required":"","OmitEmpty":"","List":null}` {
		t.Errorf("got %s, %v", data, err)
	}
	type page struct {
		Value   uriref.Reference  `xml:",omitempty"`
		Pointer *uriref.Reference `xml:",omitempty"`
	}
	if data, err := xml.Marshal(page{}); err != nil || string(data) != "<page><Value></Value></page>" {
		t.Errorf("got %s, %v", data, err)
	}
}

func TestGoCmpComparesTheText(t *testing.T) {
	a, b := document{Required: uriref.MustParse("/a")}, document{Required: uriref.MustParse("/%61")}
	if diff := cmp.Diff(a, b); !cmp.Equal(a, a) || !strings.Contains(diff, "/%61") {
		t.Errorf("the difference is %s", diff)
	}
}
