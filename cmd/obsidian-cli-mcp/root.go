package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func newRootCommand() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:   programName,
		Short: "An MCP server for Obsidian vaults",
		Long: `An MCP server that lets an agent search, read and edit an Obsidian vault,
with the app open or closed.

With no command it serves MCP on standard input and output, which is how a
desktop client starts it. No settings are needed: it uses the vault that is
active in Obsidian, or the one that was last open.`,
		Example: `  obsidian-cli-mcp demo                            try it on a sample vault
  obsidian-cli-mcp setup claude-desktop --write    connect a client
  obsidian-cli-mcp doctor                          check this machine
  obsidian-cli-mcp --vault ~/Notes --preset read-only`,
		Version:       programVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return serveStdio(cmd.Context(), g) },
	}
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	g.register(root)
	root.AddCommand(
		newCallCommand(g),
		newConfigCommand(g),
		newDemoCommand(),
		newDoctorCommand(g),
		newHistoryCommand(g),
		newHTTPCommand(g),
		newPDFWorkerCommand(),
		newReviewCommand(g),
		newServiceCommand(g),
		newSetupCommand(g),
		newTokenCommand(),
		newUndoCommand(g),
	)
	return root
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// withUsage adds the command's synopsis to a complaint about its arguments.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
		}
		return nil
	}
}
