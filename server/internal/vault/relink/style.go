package relink

import (
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Style is how to write a link's path part.
type Style struct {
	Format    string // "relative", "absolute", "rooted" (with a leading slash), or else the shortest
	Dotted    bool   // a relative path starts with "./"
	Extension bool   // a note's ".md" is written
}

// Target returns the path part, as near to this style as can be, by which a link in from reaches file.
func (s Style) Target(resolver *index.Resolver, file, from string) (string, bool) {
	var forms []string
	switch name := path.Base(file); {
	case s.Format == "relative":
		relative := relativePath(text.FolderOf(from), file)
		if forms = []string{relative, "./" + relative}; s.Dotted && !strings.HasPrefix(relative, "../") {
			forms = forms[1:]
		}
	case s.Format == "rooted":
		forms = []string{"/" + file}
	case s.Format != "absolute" && len(resolver.Named(name)) == 1:
		forms = []string{name}
	}
	for _, form := range append(forms, file) {
		spellings := []string{form}
		if format.Extension(form) == format.Note && !s.Extension {
			spellings = []string{form[:len(form)-len(format.Note)], form}
		}
		for _, spelling := range spellings {
			if reached, _ := resolver.Resolve(spelling, from); reached == file {
				return spelling, true
			}
		}
	}
	return "", false
}

func relativePath(folder, file string) string {
	up := ""
	for !text.InFolder(file, folder) {
		folder, up = text.FolderOf(folder), up+"../"
	}
	return up + strings.TrimPrefix(file[len(folder):], "/")
}
