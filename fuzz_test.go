package uriref

// Each fuzz target runs the same checks as the property test of its feature.

import "testing"

// addSeedInputs adds generated inputs to the corpus of f.
func addSeedInputs(f *testing.F, input func(generator) []any) {
	g := newGenerator(40)
	for range 100 {
		f.Add(input(g)...)
	}
}

func FuzzParse(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateReferenceText()} })
	f.Fuzz(func(t *testing.T, s string) { checkParsers(t, s) })
}

func FuzzNormalize(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateReferenceText(), g.generateHost()} })
	f.Fuzz(func(t *testing.T, s, mapped string) {
		checkNormalize(t, s)
		checkMappedNormalize(t, s, mapped)
	})
}

func FuzzHost(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateHostName()} })
	f.Fuzz(func(t *testing.T, host string) { checkHost(t, host) })
}

func FuzzResolve(f *testing.F) {
	addSeedInputs(f, func(g generator) []any {
		return []any{g.generateReferenceText(), g.pickOne(g.generateReferenceText(), g.generatePath())}
	})
	f.Fuzz(func(t *testing.T, base, ref string) { checkResolve(t, base, ref) })
}

func FuzzComponents(f *testing.F) {
	addSeedInputs(f, func(g generator) []any {
		c := g.generateReference().Components()
		return []any{c.Scheme, c.Userinfo, c.Host, c.Port, c.Path, c.Query, c.Fragment, uint8(g.IntN(32))}
	})
	f.Fuzz(func(t *testing.T, scheme, userinfo, host, port, path, query, fragment string, force uint8) {
		checkComponents(t, Components{
			scheme, userinfo, host, port, path, query, fragment,
			force&1 != 0, force&2 != 0, force&4 != 0, force&8 != 0, force&16 != 0,
		})
	})
}

func FuzzURL(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateReferenceText()} })
	f.Fuzz(func(t *testing.T, s string) { checkURL(t, s) })
}

func FuzzRepair(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateInvalidLink()} })
	f.Fuzz(func(t *testing.T, s string) { checkRepair(t, s) })
}

func FuzzSimplify(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateReferenceText(), uint16(g.IntN(ruleCombinationCount))} })
	f.Fuzz(func(t *testing.T, s string, rules uint16) {
		checkSimplify(t, s, rules)
		checkSimplify(t, s, ruleCombinationCount-1)
	})
}

func FuzzMiddleware(f *testing.F) {
	addSeedInputs(f, func(g generator) []any {
		target, host := g.generateRequest()
		return []any{target, host, uint8(g.IntN(256)), uint8(g.IntN(4))}
	})
	f.Fuzz(func(t *testing.T, target, host string, bits, prefixIndex uint8) {
		checkRequest(t, target, host, decodeOptionBits(bits), []string{"", "/", "/a", "/a/"}[prefixIndex%4])
	})
}

func FuzzRedact(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateInvalidLink(), g.generateText(3), uint8(g.IntN(256))} })
	f.Fuzz(func(t *testing.T, s, punctuation string, templateIndex uint8) {
		checkRedact(t, s)
		checkEmbeddedSecret(t, "https://h/?next=", punctuation, int(templateIndex))
	})
}

func FuzzLink(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateBase(), g.generateHref()} })
	f.Fuzz(func(t *testing.T, base, href string) {
		checkLink(t, base, href)
		checkAddress(t, href)
	})
}

func FuzzDecodedValues(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generateReferenceText(), g.generateValue(), g.generateValue()} })
	f.Fuzz(func(t *testing.T, s, a, b string) { checkDecodedValues(t, s, a, b) })
}

func FuzzContains(f *testing.F) {
	addSeedInputs(f, func(g generator) []any { return []any{g.generatePathNearPub()} })
	f.Fuzz(func(t *testing.T, path string) { checkContains(t, path) })
}

func FuzzRebase(f *testing.F) {
	addSeedInputs(f, func(g generator) []any {
		r, from, to := g.generateRebaseArguments()
		return []any{r, from, to}
	})
	f.Fuzz(func(t *testing.T, r, from, to string) { checkRebase(t, r, from, to) })
}
