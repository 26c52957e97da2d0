module github.com/uriref/uriref

go 1.26.0

require golang.org/x/text v0.45.0

require golang.org/x/net v0.65.0
