package main

import (
	"strings"
	"testing"
)

func TestGenerateTable(t *testing.T) {
	actual, err := generateTable([]byte("# DerivedJoiningType-1.0.txt\n0100..0102 ; D # x\n0103 ; D\n0104 ; R\n0106 ; R\n0050 ; T # y\n0060 ; C # z\n# 0070 ; R\n"))
	if expected := "{\n\t{0x0050, 0x0050, 'T'}, {0x0100, 0x0103, 'D'}, {0x0104, 0x0104, 'R'}, {0x0106, 0x0106, 'R'},\n}\n"; err != nil || !strings.HasSuffix(string(actual), expected) {
		t.Errorf("got %s, %v", actual, err)
	}
	if _, err := generateTable([]byte("# Scripts.txt\n")); err == nil {
		t.Error("a file with another header was accepted")
	}
}
