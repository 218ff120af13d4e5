package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

func newHistoryCommand(g *globals) *cobra.Command {
	var limit int
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "history [PATH]",
		Short: "List the changes made to the vault, newest first",
		Example: `  obsidian-cli-mcp history
  obsidian-cli-mcp history Projects/Plan.md --limit 5 --json`,
		Args: withUsage(cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			var changes []server.Change
			if err := g.withServer(func(srv *server.Server) (err error) {
				changes, err = srv.History(asCommand(cmd.Context()), optionalArg(args), limit)
				return err
			}); err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), append([]server.Change{}, changes...))
			}
			return printHistory(cmd.OutOrStdout(), changes)
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "the most changes to list")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with every file of each change")
	return cmd
}

func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func printHistory(out io.Writer, changes []server.Change) error {
	if len(changes) == 0 {
		_, err := fmt.Fprintln(out, "No changes in the journal.")
		return err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tTIME\tCALLER\tTOOL\tSTATE\tFILES")
	for _, c := range changes {
		files := strings.Join(c.Files, ", ")
		if shown := 2; len(c.Files) > shown+1 {
			files = fmt.Sprintf("%s and %d more", strings.Join(c.Files[:shown], ", "), len(c.Files)-shown)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n",
			printable(c.ID), c.Time.Local().Format(time.DateTime), printable(c.Caller), printable(c.Tool), c.State, printable(files))
	}
	for _, c := range changes {
		if c.Problem != "" {
			fmt.Fprintf(table, "%s cannot be read: %s. Run %s doctor.\n", printable(c.ID), printable(c.Problem), programName)
		}
		for _, path := range c.Kept {
			fmt.Fprintf(table, "%s was interrupted; %s had been edited since, and was kept as it is.\n", c.ID, printable(path))
		}
	}
	return table.Flush()
}
