package uriref

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestReferenceZeroValue(t *testing.T) {
	var zero Reference
	if zero != MustParse("") || zero.Canonical() != zero || zero.HostKind() != HostNone {
		t.Error("the zero value is not the empty reference")
	}
}

func TestReferenceSize(t *testing.T) {
	if size := reflect.TypeFor[Reference]().Size(); size > 32 {
		t.Errorf("a Reference takes %d bytes; above 32 it is not passed in registers", size)
	}
}

func TestHostKindAndAddr(t *testing.T) {
	for _, c := range []struct {
		in   string
		kind HostKind
		addr string
	}{
		{"x:1.2.3.4", HostNone, ""},
		{"file:///a", HostRegName, ""},
		{"//01.2.3.4", HostRegName, ""},
		{"//1.2.3.4.", HostRegName, ""},
		{"//%31.2.3.4", HostRegName, ""},
		{"//u@1.2.3.4:5", HostIPv4, "1.2.3.4"},
		{"//[::FFFF:1.2.3.4]:5", HostIPv6, "::ffff:1.2.3.4"},
		{"//[V1.x]", HostIPvFuture, ""},
	} {
		r := MustParse(c.in)
		addr, ok := r.Addr()
		if r.HostKind() != c.kind || ok != (c.addr != "") || ok != addr.IsValid() || ok && addr.String() != c.addr {
			t.Errorf("%q: kind %v, address %v, %v", c.in, r.HostKind(), addr, ok)
		}
	}
}

func TestEnumNames(t *testing.T) {
	actual := fmt.Sprint(HostRegName, HostKind(9), Component(0), ComponentFragment, TransformIRI)
	if expected := "registered name HostKind(9) reference fragment IRI"; actual != expected {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestIsZeroEqualAndCompareUseText(t *testing.T) {
	g := newGenerator(6)
	for range getIterationCount(2000) {
		a := g.generateReference()
		for _, b := range []Reference{g.generateReference(), MustParse(strings.Clone(a.String())), a.Canonical(), {}} {
			if a.Equal(b) != (a == b) || a.Compare(b) != cmp.Compare(a.String(), b.String()) || b.IsZero() != (b == Reference{}) {
				t.Fatalf("%q and %q: Equal %v, Compare %d, IsZero %v", a, b, a.Equal(b), a.Compare(b), b.IsZero())
			}
		}
	}
}
