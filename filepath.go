package uriref

import (
	"runtime"
	"strings"
)

// This file converts between file paths and file URIs (RFC 8089).

// FromFilePath returns the file URI (RFC 8089) of an absolute path on the local operating
// system: "/srv/a#b" becomes "file:///srv/a%23b". path may contain any byte except NUL, and is
// not cleaned. [Reference.FilePath] is the inverse.
//
// On Windows, `C:\a b` becomes "file:///C:/a%20b", and `\\server\share\a` becomes
// "file://server/share/a".
//
// It returns a [*ParseError] for a relative path (see [path/filepath.Abs]), and for a Windows
// path under `\\?\`, `\\.\` or `\\localhost\`, which has no file URI.
func FromFilePath(path string) (Reference, error) { return localFileSystem.convertPathToURI(path) }

// FilePath returns the absolute path that a file URI (RFC 8089) identifies on the local
// operating system. It accepts "file:/a", "file:///a" and "file://localhost/a", and ignores a
// query and a fragment. On Windows, the path must start with a drive, as in "file:///C:/a" or
// "file:///c%3A/a", unless the URI has a host and a share.
//
// It returns a [*ParseError] for another scheme, a rootless path, NUL, an encoded separator,
// userinfo or a port, and for any other host except on Windows.
//
// It preserves dot segments. To confine a URI to a directory, check it with
// [Reference.Contains], and open it through an [os.Root].
func (r Reference) FilePath() (string, error) { return localFileSystem.convertURIToPath(r) }

// A fileSystem selects the file path syntax of an operating system.
type fileSystem struct{ isWindows bool }

var localFileSystem = fileSystem{isWindows: runtime.GOOS == "windows"}

const (
	errNotFileScheme    constantError = `scheme must be "file"`
	errRelativeFilePath constantError = "path must be absolute"
	errMissingDrive     constantError = "on Windows, an absolute path must start with a drive, or with a server and a share"
	errNULInFilePath    constantError = "a file path cannot contain NUL"
	errEncodedSeparator constantError = "a file name cannot contain a path separator"
	errRemoteHost       constantError = `host must be empty or "localhost"`
	errInvalidServer    constantError = `expected the name of a file server, which cannot be "?", "." or "localhost"`
	errFileAuthority    constantError = "a file path cannot have userinfo or a port"
)

// convertPathToURI implements FromFilePath.
func (system fileSystem) convertPathToURI(path string) (Reference, error) {
	switch nulOffset := strings.IndexByte(path, 0); {
	case len(path) > maxLength:
		return Reference{}, newTooLongError()
	case nulOffset >= 0:
		return Reference{}, &ParseError{nulOffset, ComponentPath, errNULInFilePath}
	case !system.isWindows && !isAbsolutePath(path):
		return Reference{}, newArgumentError("file path", ComponentPath, errRelativeFilePath)
	}

	var server string
	if system.isWindows {
		path = strings.ReplaceAll(path, `\`, "/")
		rest, isUNC := strings.CutPrefix(path, "//")
		if isUNC {
			server, path, _ = strings.Cut(rest, "/")
		}
		path = "/" + path
		if err := checkWindowsPath(isUNC, server, path); err != nil {
			return Reference{}, err
		}
	}
	buf := append(newWorkBuffer(len("file://")+len(server)+estimateEncodedLength(len(path))), "file://"...)
	buf = appendEscaped(appendEscaped(buf, server, &regNameBytes), path, &netURLUnescapedPathBytes)
	return Parse(string(buf))
}

// convertURIToPath implements FilePath.
func (system fileSystem) convertURIToPath(r Reference) (string, error) {
	encodedPath, server := r.Path(), decodeEscapes(r.Host())
	isUNC := !isLocalHost(server)
	switch {
	case !r.hasSchemeRule(isFileScheme):
		return "", newArgumentError("file URI", ComponentScheme, errNotFileScheme)
	case r.HasUserinfo() || r.HasPort():
		return "", newArgumentError("file URI", ComponentHost, errFileAuthority)
	case isUNC && (!system.isWindows || strings.HasPrefix(r.Host(), "[")):
		return "", newArgumentError("file URI", ComponentHost, errRemoteHost)
	case !isAbsolutePath(encodedPath):
		return "", newArgumentError("file URI", ComponentPath, errRelativeFilePath)
	case containsEscapedByte(encodedPath, 0):
		return "", newArgumentError("file URI", ComponentPath, errNULInFilePath)
	case containsEscapedByte(encodedPath, '/') || system.isWindows && containsEscapedByte(encodedPath, '\\'):
		return "", newArgumentError("file URI", ComponentPath, errEncodedSeparator)
	}

	path := decodeEscapes(encodedPath)
	if !system.isWindows {
		return path, nil
	}
	if err := checkWindowsPath(isUNC, server, path); err != nil {
		return "", err
	}
	if isUNC {
		path = "//" + server + path
	} else {
		path = path[len("/"):]
	}
	return strings.ReplaceAll(path, "/", `\`), nil
}

// isLocalHost reports whether host identifies the local machine in a file URI.
func isLocalHost(host string) bool { return host == "" || equalFoldASCII(host, "localhost") }

// checkWindowsPath validates the decoded host and absolute path of a file URI. A UNC path
// requires a server and a share, and any other path requires a drive.
func checkWindowsPath(isUNC bool, server, path string) error {
	firstSegment, _, hasSlash := strings.Cut(path[len("/"):], "/")
	isDrive := len(firstSegment) == len("C:") && letterBytes[firstSegment[0]] && firstSegment[1] == ':' && hasSlash
	switch {
	case isUNC && (strings.Trim(server, ".?") == "" || isLocalHost(server) || strings.ContainsAny(server, "/\\\x00")):
		return newArgumentError("server", ComponentHost, errInvalidServer)
	case firstSegment == "", !isUNC && !isDrive:
		return newArgumentError("file path", ComponentPath, errMissingDrive)
	}
	return nil
}
