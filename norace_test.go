//go:build !race

package uriref

const raceEnabled = false
