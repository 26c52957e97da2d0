package uriref

import "strings"

// Components contains the components of a reference, for editing or building one.
//
// The fields contain percent-encoded text without delimiters, as the accessors of
// [Reference] return it. An IPv6 Host includes its brackets. To insert decoded values, use
// [Reference.JoinSegments], [Reference.WithParam], [Reference.WithUser] and
// [Reference.WithFragment].
type Components struct {
	Scheme, Userinfo, Host, Port, Path, Query, Fragment string

	// An empty field means that the component is absent, unless its flag is set:
	// ForceQuery writes the "?" of "/a?", and ForceAuthority the "//" of "file:///a".
	// [Reference.Components] sets a flag only for a component that is present and empty,
	// so clearing a field removes the component.
	ForceAuthority, ForceUserinfo, ForcePort, ForceQuery, ForceFragment bool
}

// Components returns the components of r.
func (r Reference) Components() Components {
	c := Components{Scheme: r.Scheme(), Userinfo: r.Userinfo(), Host: r.Host(), Port: r.Port(), Path: r.Path(), Query: r.Query(), Fragment: r.Fragment()}
	c.ForceAuthority = c.Host == "" && r.HasAuthority() && r.Authority() == ""
	c.ForceUserinfo = r.HasUserinfo() && c.Userinfo == ""
	c.ForcePort = r.HasPort() && c.Port == ""
	c.ForceQuery = r.HasQuery() && c.Query == ""
	c.ForceFragment = r.HasFragment() && c.Fragment == ""
	return c
}

// Reference joins the fields into a reference.
//
// It returns a [*ParseError] for a field that would not parse back as the same field, such
// as a Path with "?" or a Host with "@". The error names the component, and its Offset is
// relative to the start of that field.
//
// It also rejects http, https, ws and wss with no host, with [ErrSchemeRule], because a
// browser parses "https:/other.example" as a link to that site.
func (c Components) Reference() (Reference, error) {
	r, err := c.buildReference()
	if err == nil {
		err = r.checkEditPreconditions(0)
	}
	if err != nil {
		return Reference{}, err
	}
	return r, nil
}

// Normalize returns the normal form of the current field values. Its errors are those of
// [Components.Reference] and [Reference.Normalize].
func (c Components) Normalize(opts NormalizeOptions) (string, error) {
	r, err := c.Reference()
	if err != nil {
		return "", err
	}
	return r.Normalize(opts)
}

const errMissingAuthority schemeRuleError = "missing authority; schemes http, https, ws and wss require a non-empty host"

// checkEditPreconditions returns an error if no reference may be built from r and
// addedLength more bytes.
func (r Reference) checkEditPreconditions(addedLength int64) error {
	switch {
	case r.hasSchemeRule(requiresHost) && !r.HasAuthority():
		return newArgumentError("reference", ComponentHost, errMissingAuthority)
	case addedLength > maxLength:
		return newTooLongError()
	}
	return nil
}

// buildReference returns the reference that has exactly the fields of c.
func (c *Components) buildReference() (Reference, error) {
	if c.sumFieldLengths() > maxLength {
		return Reference{}, newTooLongError()
	}
	text := c.joinFields()
	r, err := Parse(text)
	if err == nil && c.matchesReference(r) {
		return r, nil
	}
	if fieldErr := c.checkFields(); fieldErr != nil {
		return Reference{}, fieldErr
	}
	// Every field is valid, so err is about a scheme rule or the length limit.
	return Reference{}, remapErrorOffset(err, func(e ParseError) int {
		return max(e.Offset-c.findFieldStart(text, e.Component), 0)
	})
}

// matchesReference reports whether r, which is parsed from the joined fields of c, has the
// same field boundaries as c.
func (c *Components) matchesReference(r Reference) bool {
	return len(r.Scheme()) == len(c.Scheme) && len(r.Userinfo()) == len(c.Userinfo) && len(r.Host()) == len(c.Host) &&
		len(r.Port()) == len(c.Port) && len(r.Path()) == len(c.Path) && len(r.Query()) == len(c.Query)
}

// findFieldStart returns the offset of component in text, the joined fields of c. For a
// component before the path, it returns the offset of the path.
func (c *Components) findFieldStart(text string, component Component) int {
	beforeQuery, query, _ := splitFromPath(text)
	switch component {
	case ComponentQuery:
		return len(beforeQuery) + len("?")
	case ComponentFragment:
		return len(beforeQuery) + len(query) + len("#")
	}
	return len(beforeQuery) - len(c.Path)
}

func (c *Components) hasUserinfo() bool { return c.Userinfo != "" || c.ForceUserinfo }
func (c *Components) hasPort() bool     { return c.Port != "" || c.ForcePort }

func (c *Components) hasAuthority() bool {
	return c.Host != "" || c.ForceAuthority || c.hasUserinfo() || c.hasPort()
}

// sumFieldLengths returns the total length of the fields, without delimiters.
func (c *Components) sumFieldLengths() int64 {
	return sumLengths(c.Scheme, c.Userinfo, c.Host, c.Port, c.Path, c.Query, c.Fragment)
}

// joinFields recomposes the fields (RFC 3986 §5.3) without validating them.
func (c *Components) joinFields() string {
	var b strings.Builder
	b.Grow(int(c.sumFieldLengths()) + len("://@:?#"))
	if c.Scheme != "" {
		b.WriteString(c.Scheme)
		b.WriteByte(':')
	}
	if c.hasAuthority() {
		b.WriteString("//")
	}
	if c.hasUserinfo() {
		b.WriteString(c.Userinfo)
		b.WriteByte('@')
	}
	b.WriteString(c.Host)
	if c.hasPort() {
		b.WriteByte(':')
		b.WriteString(c.Port)
	}
	b.WriteString(c.Path)
	if c.Query != "" || c.ForceQuery {
		b.WriteByte('?')
		b.WriteString(c.Query)
	}
	if c.Fragment != "" || c.ForceFragment {
		b.WriteByte('#')
		b.WriteString(c.Fragment)
	}
	return b.String()
}

const (
	errRootlessAfterHost constantError = `after an authority, the path must be empty or start with "/"`
	errPathParsesAsHost  constantError = `without an authority, the path cannot start with "//"; prefix it with "/."`
)

// checkFields returns an error for the first field that is invalid in its position.
func (c *Components) checkFields() error {
	if c.Scheme != "" && !letterBytes[c.Scheme[0]] {
		return &ParseError{0, ComponentScheme, errSchemeStart}
	}
	for _, field := range [...]struct {
		component   Component
		text        string
		validLength int
	}{
		{ComponentScheme, c.Scheme, schemeBytes.findSpanEnd(c.Scheme, 0)},
		{ComponentUserinfo, c.Userinfo, userinfoScanTable.getValidPrefixLength(c.Userinfo, iriReference)},
		{ComponentHost, c.Host, getValidHostLength(c.Host)},
		{ComponentPort, c.Port, digitBytes.findSpanEnd(c.Port, 0)},
		{ComponentPath, c.Path, pathScanTable.getValidPrefixLength(c.Path, iriReference)},
		{ComponentQuery, c.Query, queryScanTable.getValidPrefixLength(c.Query, iriReference)},
		{ComponentFragment, c.Fragment, fragmentScanTable.getValidPrefixLength(c.Fragment, iriReference)},
	} {
		switch {
		case field.validLength == len(field.text):
		case field.component == ComponentHost:
			return newHostPortError(field.text, 0, field.validLength, 0, iriReference)
		default:
			return newCharacterError(field.text, field.validLength, field.component, iriReference)
		}
	}

	switch colon := findFirstSegmentColon(c.Path); {
	case c.hasAuthority() && c.Path != "" && !isAbsolutePath(c.Path):
		return &ParseError{0, ComponentPath, errRootlessAfterHost}
	case !c.hasAuthority() && getDisambiguationPrefix(c.Path) != "":
		return &ParseError{0, ComponentPath, errPathParsesAsHost}
	case c.Scheme == "" && colon >= 0:
		return &ParseError{colon, ComponentPath, errColonInFirstSegment}
	}
	return nil
}
