package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// mutation is the part of a changing tool's result that commands show.
type mutation struct {
	ChangeID string `json:"changeId"`
	DryRun   bool   `json:"dryRun"`
	Path     string `json:"path"`
	Changes  []struct {
		Op   string `json:"op"`
		Path string `json:"path"`
		From string `json:"from"`
		Diff string `json:"diff"`
	} `json:"changes"`
	TotalChanges int      `json:"totalChanges"`
	Warnings     []string `json:"warnings"`
}

func newUndoCommand(g *globals) *cobra.Command {
	var dryRun, merge, asJSON bool
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Undo a change, by default the last",
		Long: `Restore the exact bytes that a change replaced. It is refused, and nothing is
touched, if one of the files has changed since. With --merge it takes back the
change's own lines and keeps later edits to others. An undo is itself a change,
and can be undone by its id.`,
		Example: `  obsidian-cli-mcp undo --dry-run    show what undoing the last change would do
  obsidian-cli-mcp undo
  obsidian-cli-mcp undo --merge      even though a plugin has stamped the note since
  obsidian-cli-mcp undo ID           with an id from obsidian-cli-mcp history`,
		Args:              withUsage(cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			// A script's unset variable must not undo some other change.
			if len(args) == 1 && args[0] == "" {
				return errors.New("the id is empty; leave it out to undo the last change")
			}
			var result json.RawMessage
			if err := g.withServer(func(srv *server.Server) (err error) {
				undo := srv.Undo
				if merge {
					undo = srv.UndoMerging
				}
				result, err = undo(asCommand(cmd.Context()), optionalArg(args), dryRun)
				return err
			}); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), result)
			}
			var undone mutation
			if err := json.Unmarshal(result, &undone); err != nil {
				return err
			}
			printUndo(cmd.OutOrStdout(), undone)
			return nil
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show the differences and change nothing")
	cmd.Flags().BoolVar(&merge, "merge", false, "keep later edits that do not touch the change")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func printUndo(out io.Writer, m mutation) {
	for _, change := range m.Changes {
		path := change.Path
		if change.From != "" {
			path = change.From + " -> " + path
		}
		fmt.Fprintf(out, "%s %s\n", change.Op, printable(path))
		if m.DryRun {
			for line := range strings.Lines(change.Diff) {
				fmt.Fprintln(out, "  "+printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
			}
		}
	}
	if m.TotalChanges > len(m.Changes) {
		fmt.Fprintf(out, "and %d more\n", m.TotalChanges-len(m.Changes))
	}
	printWarnings(m.Warnings)
	switch {
	case m.DryRun:
		fmt.Fprintln(out, "Dry run: nothing was changed.")
	case m.ChangeID == "":
		fmt.Fprintln(out, "There was nothing left to restore.")
	default:
		fmt.Fprintf(out, "Undone. To take that back: %s undo %s\n", programName, m.ChangeID)
	}
}
