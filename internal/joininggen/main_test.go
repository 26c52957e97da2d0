package main

import (
	"strings"
	"testing"
)

func TestGenerateTable(t *testing.T) {
	actual, err := generateTable([]byte("# DerivedJoiningType-1.0.txt\n0100..0102 ; D # x\n0050 ; T # y\n0060 ; C # z\n# 0070 ; R\n"))
	if expected := "{\n\t{0x0050, 0x0050, 'T'}, {0x0100, 0x0102, 'D'},\n}\n"; err != nil || !strings.HasSuffix(string(actual), expected) {
		t.Errorf("got %s, %v", actual, err)
	}
	if _, err := generateTable([]byte("# Scripts.txt\n")); err == nil {
		t.Error("a file with another header was accepted")
	}
}
