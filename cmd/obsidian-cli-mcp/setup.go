package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/clients"
	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
)

func newSetupCommand(g *globals) *cobra.Command {
	var name, file string
	var write bool
	cmd := &cobra.Command{
		Use:   "setup CLIENT",
		Short: "Connect a client: " + strings.Join(clients.Names(), ", "),
		Long: `Print the entry that makes a client start this server, or add it with --write.

CLIENT is one of ` + strings.Join(clients.Names(), ", ") + `.
The entry records the vault, the settings file and the flags given here.
--write keeps the rest of the client's file as it is, and makes a backup first.`,
		Example: `  obsidian-cli-mcp setup claude-desktop --write
  obsidian-cli-mcp setup cursor --preset safe-local --write
  obsidian-cli-mcp setup codex --vault ~/Work --name obsidian-work
  obsidian-cli-mcp setup claude-code --file .mcp.json --write`,
		Args:      withUsage(cobra.ExactArgs(1)),
		ValidArgs: clients.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := clients.Named(args[0])
			if err != nil {
				return err
			}
			if !isPlainName(name) {
				return errors.New("--name can hold only letters, digits, - and _, as clients build tool names from it")
			}
			if file == "" {
				if file, err = client.File(); err != nil {
					return fmt.Errorf("%w; name the client's file with --file", err)
				}
			}
			l, err := g.load()
			if err != nil {
				return err
			}
			la, err := g.launch(cmd.Context(), l)
			if err != nil {
				return err
			}
			printWarnings(la.Warnings)
			entry := clients.Entry{Name: name, Command: la.Command, Args: la.Args, Env: la.Env}
			if write {
				return writeEntry(cmd, client, file, entry)
			}
			text, err := client.Merge(nil, entry)
			if err != nil {
				return err
			}
			cmd.PrintErrf("Add this to %s, or run this again with --write:\n\n", file)
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "obsidian", "the server's `name` in the client; use one for each vault")
	cmd.Flags().StringVar(&file, "file", "", "the client's settings `file` (default the one for all projects)")
	cmd.Flags().BoolVar(&write, "write", false, "add the entry to the client's settings")
	return cmd
}

func isPlainName(name string) bool {
	return name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_") == ""
}

func writeEntry(cmd *cobra.Command, client clients.Client, file string, entry clients.Entry) error {
	outcome, err := client.Write(file, entry)
	if err != nil {
		return fmt.Errorf("%s was left as it is: %w", file, err)
	}
	out := cmd.OutOrStdout()
	if !outcome.Changed {
		fmt.Fprintf(out, "%s already has this entry for %q.\n", file, entry.Name)
		return nil
	}
	fmt.Fprintf(out, "Wrote %q to %s.\n", entry.Name, file)
	fmt.Fprintf(out, "  Runs:  %s\n", strings.Join(append([]string{entry.Command}, entry.Args...), " "))
	if vault := entry.Env[settings.EnvVault]; vault != "" {
		fmt.Fprintf(out, "  Vault: %s\n", vault)
	}
	if outcome.Backup != "" {
		fmt.Fprintf(out, "The file as it was is in %s.\n", outcome.Backup)
	}
	if outcome.Displaced != "" {
		printWarnings([]string{fmt.Sprintf("this replaced the entry %q, which served %s; to keep both, run setup for that one again "+
			"with a --name of its own", entry.Name, outcome.Displaced)})
	}
	fmt.Fprintf(out, "Restart %s to connect.\n", client.Title)
	return nil
}
