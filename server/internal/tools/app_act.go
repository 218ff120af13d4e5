package tools

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

type fileOpenInput struct {
	Path    string `json:"path"`
	Heading string `json:"heading,omitzero"`
	Line    int    `json:"line,omitzero" min:"1"`
	NewTab  bool   `json:"newTab,omitzero"`
	Preview
}

type fileOpened struct {
	Opened bool `json:"opened"`
	Line   int  `json:"line,omitzero"`
}

var fileOpen = Act[fileOpenInput, fileOpened]{
	Name:   "file_open",
	Doc:    "Show any file in the running Obsidian app; a note at a heading or line.",
	Traits: Traits{Named: true},
	Run: func(ctx context.Context, c *Call, in fileOpenInput, outcome *vault.Outcome) (_ fileOpened, err error) {
		if outcome.Path, err = c.Resolve(ctx, in.Path, vault.AnyFile); err != nil {
			return fileOpened{}, err
		}
		at := store.Place{Path: outcome.Path, NewTab: in.NewTab}
		if at.Line, err = in.lineIn(ctx, c, at.Path); err != nil {
			return fileOpened{}, err
		}
		outcome.Commands, err = c.Show(ctx, at, in.DryRun)
		return fileOpened{Opened: !in.DryRun, Line: at.Line}, err
	},
}

// lineIn returns the line of the file that the call means, or 0 for none.
func (in fileOpenInput) lineIn(ctx context.Context, c *Call, file string) (int, error) {
	_, subpath := naming.SplitWikilink(in.Path)
	switch places := count(in.Heading != "", in.Line > 0, subpath != ""); {
	case places == 0:
		return 0, nil
	case places > 1:
		return 0, fault.InvalidArgument.Errorf("give only one of heading, line and a link with #")
	case format.Extension(file) != format.Note:
		return 0, fault.InvalidArgument.Errorf("%q is not a note, so it has no headings or lines; give only its path", file)
	}
	note, err := c.ReadPath(ctx, file, vault.Note)
	if err != nil {
		return 0, err
	}
	if lines := markdown.LineCount(note.Text); in.Line > max(lines, 1) {
		return 0, fault.InvalidArgument.Errorf("line %d is not in the note; it has lines 1 to %d", in.Line, lines)
	} else if in.Line > 0 {
		return in.Line, nil
	}
	doc := markdown.Scan(note.Text)
	if id, isBlock := strings.CutPrefix(subpath, "^"); isBlock {
		block, err := doc.Block(id)
		return markdown.LineAt(note.Text, block.Start), noteFault(err)
	}
	section, err := doc.Section(in.Heading + subpath)
	return section.Heading.Line, noteFault(err)
}

// CommandRules are the globs of commands.allow.
type CommandRules []string

// Check returns an error if a glob is malformed.
func (rules CommandRules) Check() error {
	for _, glob := range rules {
		if _, err := path.Match(glob, ""); err != nil || strings.TrimSpace(glob) == "" {
			return fmt.Errorf("%q is not a command's id or a glob such as editor:fold-*", glob)
		}
	}
	return nil
}

// allow lets a * match a slash too, since some ids hold a template's path.
func (rules CommandRules) allow(id string) bool {
	flat := strings.NewReplacer("/", "\x00")
	return slices.ContainsFunc(rules, func(glob string) bool {
		matched, _ := path.Match(flat.Replace(glob), flat.Replace(id)) // Check has passed
		return matched || glob == id
	})
}

type appCommandInput struct {
	ID string `json:"id,omitzero"`
	Preview
}

type appCommandResult struct {
	Available []store.Command `json:"available,omitzero"`
}

var appCommand = Act[appCommandInput, appCommandResult]{
	Name:   "app_command",
	Doc:    "Run an Obsidian command that the owner allows; without id, list those. It cannot be undone.",
	Hints:  Hints{Destructive: true, OpenWorld: true},
	Traits: Traits{Local: true},
	Run: func(ctx context.Context, c *Call, in appCommandInput, outcome *vault.Outcome) (result appCommandResult, err error) {
		if in.ID != "" && !c.Commands.allow(in.ID) {
			return result, fault.Denied.Errorf("commands.allow does not name %.200q; call without id to list the commands that it does", in.ID)
		}
		palette, err := c.Palette(ctx)
		if err != nil {
			return result, err
		}
		allowed := slices.DeleteFunc(palette, func(command store.Command) bool { return !c.Commands.allow(command.ID) })
		if in.ID == "" {
			result.Available = leading(allowed, c.ResultBytes*3/4)
			if len(c.Commands) == 0 {
				outcome.Warnings = []string{"no command is allowed until the owner names it under commands.allow"}
			} else if len(result.Available) < len(allowed) {
				outcome.Warnings = []string{"the list is cut to fit the result; the owner can narrow commands.allow"}
			}
			return result, nil
		}
		// What the app says to an unknown id is not documented, so it is never sent one.
		var ids []string
		for _, command := range allowed {
			ids = append(ids, command.ID)
		}
		if !slices.Contains(ids, in.ID) {
			return result, fault.NotFound.Errorf("Obsidian has no command %.200q%s", in.ID, fault.DidYouMean(in.ID, ids, "; call without id to list them"))
		}
		command, err := c.RunCommand(ctx, in.ID, in.DryRun)
		outcome.Commands = [][]string{command}
		return result, err
	},
}
