// Package integration tests uriref with real routers, servers, encoders and
// other URL parsers. It is a module of its own, so that none of them is a
// dependency of the library.
package integration
