// Package naming gives what a caller typed its one form as a path, and says
// why a path or a name is refused. It is pure.
package naming

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// AnyFile stands for the extension where a file of any kind will do.
const AnyFile = ""

const (
	maxPathBytes = 1024
	maxNameBytes = 255
)

// WithExtension adds extension to name unless it is there, and refuses a name
// that is plainly of another type.
func WithExtension(name, extension string) (string, error) {
	switch {
	case extension == AnyFile || format.Extension(name) == strings.ToLower(extension):
		return name, nil
	case format.Known(name):
		return "", fault.InvalidArgument.Errorf("%q is not a %s file, and this call cannot work on or change to another type; use the tool for that type, or file_move", name, extension)
	}
	return name + extension, nil
}

// Clean gives a caller's path its one form, and refuses any that could leave the vault.
func Clean(given string) (string, error) {
	cleaned, err := CleanFolder(given)
	if err == nil && cleaned == "" {
		err = fault.InvalidArgument.Errorf("the path is empty; give one from the vault's root, such as Projects/Plan.md")
	}
	return cleaned, err
}

// CleanFolder is Clean for a folder: "", "." and "/" are the root, which is "".
func CleanFolder(given string) (string, error) {
	slashed := strings.ReplaceAll(given, `\`, "/")
	switch {
	case slashed == "/" || strings.TrimSpace(slashed) == "":
		return "", nil
	case len(given) > maxPathBytes:
		return "", fault.InvalidArgument.Errorf("the path is longer than %d bytes; use a shorter one", maxPathBytes)
	case strings.ContainsFunc(given, unicode.IsControl):
		return "", fault.InvalidArgument.Errorf("the path %q holds a control character; remove it", given)
	case slashed[0] == '/' || strings.HasPrefix(slashed, "~/") || len(slashed) > 2 && slashed[1:3] == ":/":
		return "", fault.InvalidArgument.Errorf("%q is an absolute path; give it from the vault's root, such as Projects/Plan.md", given)
	}
	for segment := range strings.SplitSeq(slashed, "/") {
		if segment == ".." {
			return "", fault.InvalidArgument.Errorf(`%q holds "..", which could leave the vault; give the path from the vault's root`, given)
		}
	}
	return strings.TrimPrefix(path.Clean("/"+norm.NFC.String(slashed)), "/"), nil
}

// devicePattern matches the names that Windows reserves, with any extension.
var devicePattern = regexp.MustCompile(`^(?i:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(\.|$)`)

// CheckNew refuses a file or folder name that Obsidian would on this system.
func CheckNew(name, system string) error {
	refused := ":"
	if system == "windows" {
		if devicePattern.MatchString(name) {
			return fault.InvalidArgument.Errorf("Windows reserves the name %q for a device; add a word to it", name)
		}
		refused = `:*"<>?|`
		if strings.TrimRight(name, ". ") != name {
			return fault.InvalidArgument.Errorf("Windows drops the dot or space that ends %q; leave it out", name)
		}
	}
	if i := strings.IndexAny(name, refused); i >= 0 {
		return fault.InvalidArgument.Errorf("Obsidian does not allow %q in a name such as %q; leave it out or use a dash", name[i:i+1], name)
	}
	if len(name) > maxNameBytes {
		return fault.InvalidArgument.Errorf("the name %q is longer than %d bytes; use a shorter one", name, maxNameBytes)
	}
	return nil
}

// SplitWikilink takes the brackets, subpath and display text from "[[Plan#Goals|x]]".
// Any other name is returned as it is.
func SplitWikilink(name string) (target, subpath string) {
	link, ok := text.ParseWikilink(name)
	if !ok {
		return name, ""
	}
	return strings.TrimPrefix(strings.TrimSpace(link.Target), "/"), strings.TrimSpace(strings.TrimPrefix(link.Subpath, "#"))
}

// Numbered returns the first of name, "name 1", "name 2"… that is free.
func Numbered(name string, free func(string) (bool, error)) (string, error) {
	extension := path.Ext(name)
	for n, candidate := 1, name; ; n++ {
		if ok, err := free(candidate); ok || err != nil {
			return candidate, err
		}
		candidate = fmt.Sprintf("%s %d%s", strings.TrimSuffix(name, extension), n, extension)
	}
}

// Shorten leaves room in a long name for a number.
func Shorten(name string) string {
	const room = maxNameBytes - 8
	if extension := path.Ext(name); len(name) > room && len(extension) < room {
		return strings.ToValidUTF8(name[:room-len(extension)], "") + extension
	}
	return name
}

// Hidden refuses a path that the caller's rules hide.
func Hidden(path string) error {
	return fault.Denied.Errorf("%q is outside what this server may reach; call note_list to see the files that it can", path)
}

// ReadOnly refuses a write to a path that the caller may only read.
func ReadOnly(path string) error {
	return fault.Denied.Errorf("%q is read-only for this caller (paths.readOnly); work on a copy elsewhere, or change that setting", path)
}
