package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

var (
	screenSnippet       = snippet{function: "onScreen", files: []string{"save", "screen"}}
	showSnippet         = snippet{function: "show", files: []string{"show"}}
	commandNamesSnippet = snippet{function: "commandNames", files: []string{"command-names"}}
)

// Screen reports what the user is looking at.
func (s *Store) Screen(ctx context.Context) (screen store.Screen, err error) {
	err = s.query(ctx, screenSnippet, input{}, &screen)
	return screen, err
}

// The documented open takes no line, so one needs a script.
func showInput(at store.Place) input {
	return input{Path: at.Path, Offset: int64(at.Line - 1), NewTab: at.NewTab}
}

// ShowCommands returns the argv lists that Show issues.
func (s *Store) ShowCommands(at store.Place) [][]string {
	if at.Line > 0 {
		return s.request(showSnippet, showInput(at), nil).commands()
	}
	command := []string{s.address(), "open", "path=" + at.Path}
	if at.NewTab {
		command = append(command, "newtab")
	}
	return [][]string{command}
}

// Show brings a file up in the app. A missing one gives fs.ErrNotExist.
func (s *Store) Show(ctx context.Context, at store.Place) error {
	if at.Line == 0 {
		_, err := s.documented(ctx, at.Path, s.ShowCommands(at)[0], "Opened: ", startsWith("Opened: "))
		return err
	}
	return s.awaitIndex(ctx, func() error {
		var shown bool
		err := s.query(ctx, showSnippet, showInput(at), &shown)
		if err == nil && !shown {
			return notFound(fmt.Sprintf("File %q not found.", at.Path))
		}
		return err
	})
}

// Palette lists the app's commands: the ids by the documented command, and the names where the app tells them.
func (s *Store) Palette(ctx context.Context) ([]store.Command, error) {
	var named []store.Command
	if err := s.query(ctx, commandNamesSnippet, input{}, &named); err != nil && !threw(err) {
		return nil, err
	}
	names := map[string]string{}
	for _, command := range named {
		names[command.ID] = command.Name
	}
	var output string
	err := repeat(func() (err error) {
		if output, err = s.run(ctx, []string{s.address(), "commands"}, nil); strings.HasPrefix(output, "Error: ") {
			return garbled(output)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var commands []store.Command
	for line := range strings.Lines(output) {
		id := strings.TrimSpace(line)
		commands = append(commands, store.Command{ID: id, Name: names[id]})
	}
	return commands, nil
}

// RunCommandArgs returns the argv that RunCommand issues.
func (s *Store) RunCommandArgs(id string) []string {
	return []string{s.address(), "command", "id=" + id}
}

// RunCommand runs a command of the palette, once, whatever comes of it.
func (s *Store) RunCommand(ctx context.Context, id string) error {
	if cli.Room(s.RunCommandArgs(id)...) < 0 {
		return fmt.Errorf("%w: the id is too long for Obsidian's command line", store.ErrTooLarge)
	}
	if err := s.checkAddress(ctx); err != nil {
		return err
	}
	output, err := s.run(context.WithoutCancel(ctx), s.RunCommandArgs(id), startsWith("Executed"))
	switch {
	case unanswered(err):
		return unknown(err, nil)
	case err != nil:
		return translate(err)
	case strings.Contains("\n"+output, "\nExecuted"):
		return nil
	}
	if line, failed := errorLine(output); failed {
		return store.ScriptError(fmt.Sprintf("%.300s", line))
	}
	return unknown(garbled(output), nil)
}
