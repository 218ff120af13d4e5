package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/demo"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a client search, read and write a sample vault",
		Long: `Copy a sample vault to a temporary folder, start the real server on it, and
drive it as an MCP client would. It needs no Obsidian, ignores your settings
and your vaults, and removes what it made.`,
		Example: "  obsidian-cli-mcp demo",
		Args:    withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			self, err := executable()
			if err != nil {
				return err
			}
			// Piped into head, it would otherwise die before it has cleaned up.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			err = demo.Run(cmd.Context(), self, cmd.OutOrStdout(), os.Stderr)
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("the demo was interrupted")
			}
			return err
		},
	}
}
