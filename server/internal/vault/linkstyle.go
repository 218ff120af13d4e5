package vault

import (
	"context"
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// linkStyle is how to write a link's path part.
type linkStyle struct {
	format    string // "relative", "absolute", "rooted" (with a leading slash), or else the shortest
	dotted    bool   // a relative path starts with "./"
	extension bool   // a note's ".md" is written
}

// target returns the path part, as near to this style as can be, by which a link in from reaches file.
func (s linkStyle) target(resolver *index.Resolver, file, from string) (string, bool) {
	var forms []string
	switch name := path.Base(file); {
	case s.format == "relative":
		relative := relativePath(folderOf(from), file)
		if forms = []string{relative, "./" + relative}; s.dotted && !strings.HasPrefix(relative, "../") {
			forms = forms[1:]
		}
	case s.format == "rooted":
		forms = []string{"/" + file}
	case s.format != "absolute" && len(resolver.Named(name)) == 1:
		forms = []string{name}
	}
	for _, form := range append(forms, file) {
		spellings := []string{form}
		if Extension(form) == Note && !s.extension {
			spellings = []string{form[:len(form)-len(Note)], form}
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
	for !inFolder(file, folder) {
		folder, up = folderOf(folder), up+"../"
	}
	return up + strings.TrimPrefix(file[len(folder):], "/")
}

// Embed returns an embed of file for the note at from, in the vault's link style.
func (d *Draft) Embed(ctx context.Context, file, from, display string) (string, error) {
	settings, err := d.App(ctx)
	if err != nil {
		return "", err
	}
	resolver, err := d.Resolver(ctx)
	if err != nil {
		return "", err
	}
	target, _ := linkStyle{format: settings.NewLinkFormat, extension: settings.UseMarkdownLinks}.target(resolver, file, from)
	embed := markdown.FormatLink(target, display, true, settings.UseMarkdownLinks)
	if links := markdown.Scan(embed).Links; target == "" || len(links) != 1 || links[0].Target != target {
		return "", fault.InvalidArgument.Errorf("no link can reach %q; give it a name without # ^ | [ ] or %%%%", file)
	}
	return embed, nil
}
