package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// corpora contains the lines of each corpus, by name.
type corpora map[string][]string

var (
	urlCorpora    = []string{"web", "queries", "iri", "percent"}
	queryCorpora  = []string{"web", "queries"}
	linkCorpora   = []string{"page-links"}
	scriptCorpora = []string{"Cyrillic", "Arabic", "Devanagari", "Han", "Hangul"}
)

// scriptLetters contains the first and last code point of a range of letters in each script.
var scriptLetters = map[string][2]rune{
	"Cyrillic": {'а', 'я'}, "Arabic": {'ا', 'غ'}, "Devanagari": {'क', 'ह'}, "Han": {'一', '龥'}, "Hangul": {'가', '힣'},
}

// addScripts adds a corpus for each script: that of IRIs, with each letter of the last
// segment replaced at random by one of the script.
func (all corpora) addScripts() corpora {
	for name, letters := range scriptLetters {
		random := rand.New(rand.NewPCG(5, 6))
		all[name] = editURLs(all["iri"], func(_ int, scheme, host, port, path, rest string) string {
			start := strings.LastIndexByte(path, '/') + 1
			return scheme + "://" + host + port + path[:start] + strings.Map(func(r rune) rune {
				if strings.Contains(path, "%") || !unicode.IsLetter(r) {
					return r
				}
				return letters[0] + random.Int32N(letters[1]-letters[0]+1)
			}, path[start:]) + rest
		})
	}
	return all
}

// addRareInputs adds seeded corpora of the kinds of input that the public ones lack.
func (all corpora) addRareInputs() corpora {
	random := rand.New(rand.NewPCG(7, 8))
	generateRunes := func(count int, first, last rune) (s string) {
		for range count {
			s += string(first + random.Int32N(last-first+1))
		}
		return s
	}
	for range 500 {
		word := generateRunes(3+random.IntN(8), 'a', 'z')
		for name, line := range map[string]string{
			"hosts-emoji":      "i" + generateRunes(2, '😀', '🙏') + ".example",
			"hosts-thai":       generateRunes(2, 'ก', 'ฮ') + generateRunes(1, '\u0e34', '\u0e39') + generateRunes(3, 'ก', 'ฮ') + "\u0e48.example",
			"hosts-decomposed": word + generateRunes(1, '\u0300', '\u0304') + "s.example",
			"hosts-port":       word + ".example:8080",
			"hosts-underscore": "_dmarc." + word + ".example",
			"emoji-queries":    "https://" + word + ".example/search?q=" + generateRunes(20, '😀', '🙏'),
			"ipv6":             fmt.Sprintf("https://[2001:db8:%x::%x]:8443/%s", 1+random.IntN(0xFFFF), 1+random.IntN(0xFFFF), word),
		} {
			all[name] = append(all[name], line)
		}
	}
	return all
}

// loadCorpora reads the corpora under dir, or generates some if dir is empty.
func loadCorpora(dir string) (corpora, error) {
	all := generateCorpora()
	if dir == "" {
		return all.addScripts().addRareInputs(), nil
	}
	for name := range all {
		data, err := os.ReadFile(filepath.Join(dir, "corpora", name+".txt"))
		if err != nil {
			return nil, err
		}
		all[name] = strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	}
	return all.addScripts().addRareInputs(), nil
}

func generateCorpora() corpora {
	random := rand.New(rand.NewPCG(1, 2))
	generateWord := func(letters string) string {
		alphabet, generateWord := []rune(letters), make([]rune, 2+random.IntN(9))
		for i := range generateWord {
			generateWord[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(generateWord)
	}
	all := corpora{}
	for range 500 {
		const ascii = "abcdefghijklmnopqrstuvwxyz"
		nonASCIIWord := generateWord([]string{"aeinrstéüß", "абвгдеиклмно", "資料検索地図"}[random.IntN(3)])
		host := generateWord(ascii) + ".example"
		site := "https://www." + host + "/" + generateWord(ascii) + "/"
		query := url.Values{}
		for range 1 + random.IntN(12) {
			query.Add(generateWord(ascii), generateWord(ascii+"0123456789/:"))
		}
		for name, line := range map[string]string{
			"web":         site + generateWord(ascii) + "/" + generateWord(ascii) + []string{".html", "?id=7"}[random.IntN(2)],
			"queries":     site + "?" + query.Encode(),
			"iri":         site + nonASCIIWord,
			"percent":     site + url.PathEscape(nonASCIIWord),
			"urn":         fmt.Sprintf("urn:example:%s:%016x", generateWord(ascii), random.Uint64()),
			"page-links":  []string{site + generateWord(ascii), "/" + generateWord(ascii) + "/", "https://" + host, "//" + host + "/a.js", "#" + generateWord(ascii), generateWord(ascii) + ".html"}[random.IntN(6)],
			"hosts-ascii": host,
			"hosts-idn":   nonASCIIWord + ".example",
		} {
			all[name] = append(all[name], line)
		}
	}
	return all
}

var (
	webURLPattern = regexp.MustCompile(`^(https?)://([^/?#:@]*)(:\d*)?(/[^?#]*)?([?#].*)?$`)
	escapePattern = regexp.MustCompile(`%[0-9A-F]{2}`)
)

// editURLs returns the result of edit for each line that is an http or https URL with no
// userinfo.
func editURLs(lines []string, edit func(i int, scheme, host, port, path, rest string) string) (result []string) {
	for i, line := range lines {
		if m := webURLPattern.FindStringSubmatch(line); m != nil {
			result = append(result, edit(i, m[1], m[2], m[3], m[4], m[5]))
		}
	}
	return strings.Split(strings.Join(result, "\n"), "\n") // contiguous in memory, like the lines of a file
}

// denormalizeURLs gives each URL an upper-case scheme and host, a default port, a dot segment,
// an escaped unreserved character and lower-case hex digits.
func denormalizeURLs(lines []string) []string {
	return editURLs(lines, func(i int, scheme, host, port, path, rest string) string {
		if port == "" {
			port = map[string]string{"http": ":80", "https": ":443"}[scheme]
		}
		if path == "" {
			path = "/"
		}
		suffix := escapePattern.ReplaceAllStringFunc(path+"%7e"+rest, strings.ToLower)
		return strings.ToUpper(scheme+"://"+host) + port + []string{"/x/..", "/."}[i%2] + suffix
	})
}

// convertToRelativeLinks converts URLs to the forms "/a/b", "b" and "../a/b" in rotation, with
// their queries.
func convertToRelativeLinks(lines []string) []string {
	return editURLs(lines, func(i int, _, _, _, path, rest string) string {
		return []string{path, path[strings.LastIndexByte(path, '/')+1:], ".." + path}[i%3] + rest
	})
}

// generateMixedURLs returns seeded URLs with features that are rare in the corpora: other
// schemes, userinfo, ports, IP addresses, internationalized hosts, path parameters and
// fragments.
func generateMixedURLs() []string {
	random := rand.New(rand.NewPCG(3, 4))
	pickOne := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	lines := make([]string, 2000)
	for i := range lines {
		lines[i] = pickOne("https://", "https://", "http://", "wss://", "ftp://", "postgres://") + pickOne("", "", "", "", "ann:pw@") +
			pickOne("example.com", "api.eu-west.example.net", "my_site.example", "bücher.example", "192.0.2.7", "[2001:db8::7]") + pickOne("", "", ":8080")
		for range 1 + random.IntN(5) {
			lines[i] += "/" + pickOne("v2", "users", "a.tar.gz", "Annual%20Report", "café", "資料", "cart;v=2", "@ann", strconv.Itoa(random.IntN(1e6)))
		}
		lines[i] += pickOne("", "?page=2", "?q=a+b&lang=en&utm_source=x", "?next=https%3A%2F%2Fexample.org%2F%3Fa%3D1") + pickOne("", "", "#top")
	}
	return lines
}

// generateNumberedParams returns a query of about size bytes, with distinct names.
func generateNumberedParams(size int) string {
	var query []byte
	for i := 0; len(query) < size; i++ {
		query = fmt.Appendf(query, "item%d=a+b%%2C%d&", i, i%97)
	}
	return string(query[:len(query)-1])
}

// appendRelativeLinks returns the URLs, and then the same ones as relative links.
func appendRelativeLinks(lines []string) []string {
	return slices.Concat(lines, convertToRelativeLinks(lines))
}
