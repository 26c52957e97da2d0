module github.com/uriref/uriref/bench

go 1.26.0

replace github.com/uriref/uriref => ../

require (
	github.com/PuerkitoBio/purell v1.2.1
	github.com/leodido/go-urn v1.5.0
	github.com/nlnwa/whatwg-url v0.6.2
	github.com/uriref/uriref v0.0.0-00010101000000-000000000000
	github.com/valyala/fasthttp v1.70.0
	golang.org/x/net v0.65.0
)

require (
	github.com/andybalholm/brotli v1.2.1 // indirect
	github.com/bits-and-blooms/bitset v1.20.0 // indirect
	github.com/klauspost/compress v1.18.5 // indirect
	github.com/valyala/bytebufferpool v1.0.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)
