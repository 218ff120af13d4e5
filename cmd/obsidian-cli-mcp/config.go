package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

func newConfigCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show the settings in force, or their JSON Schema",
		Example: `  obsidian-cli-mcp config show --config ~/notes.yaml
  obsidian-cli-mcp config schema > settings.schema.json`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "show",
		Short:   "Check the settings and print them, with secrets masked",
		Example: "  obsidian-cli-mcp config show --config ~/notes.yaml",
		Args:    withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			l, err := g.load()
			if err != nil {
				return err
			}
			return l.withServer(func(*server.Server) error { return printSettings(cmd.OutOrStdout(), l) })
		},
	}, &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of the settings file, for editors",
		Example: "  obsidian-cli-mcp config schema > settings.schema.json",
		Args:    withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema, err := settings.Schema()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	})
	return cmd
}

// printSettings prints a valid settings file. What a file cannot hold is in comments.
func printSettings(out io.Writer, l loaded) error {
	text, err := settings.Format(l.Config)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "# Settings file: %s\n", printable(l.origin()))
	if l.Options.Ceiling != "" {
		fmt.Fprintf(out, "# --preset: no tool outside %s is offered\n", l.Options.Ceiling)
	}
	if l.Options.StateDir != "" {
		fmt.Fprintf(out, "# %s: %s\n", settings.EnvStateDir, printable(l.Options.StateDir))
	}
	if l.Token != "" {
		fmt.Fprintf(out, "# %s: ********\n", settings.EnvToken)
	}
	_, err = out.Write(text)
	return err
}

// origin says where the settings came from.
func (l loaded) origin() string {
	switch {
	case l.Path == "":
		return "none, so the defaults apply"
	case l.Untrusted:
		return l.Path + " (not trusted, so some keys are off limits)"
	}
	return l.Path
}
