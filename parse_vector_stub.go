//go:build !(go1.28 && goexperiment.simdstable && amd64)

package uriref

// parseVector declines every input in a build without vector instructions. See parse_vector.go.
func parseVector(string, parseMode) (_ Reference, ok bool) { return Reference{}, false }
