package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/obsidianclimcp/obsidian-cli-mcp/auth"
)

func newTokenCommand() *cobra.Command {
	var (
		out   string
		force bool
	)
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Make a capability token for remote access",
		Long: `Makes a token of 256 random bits. Whoever holds it can use the vault, so give
each client its own. A running server notices when a token's file is replaced
or removed.`,
		Example: `  obsidian-cli-mcp token --out ~/.config/obsidian-cli-mcp/phone.token
  obsidian-cli-mcp token --out ~/.config/obsidian-cli-mcp/phone.token --force    revoke and replace`,
		Args: withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			token := auth.NewToken() + "\n"
			if !cmd.Flags().Changed("out") {
				_, err := fmt.Fprint(cmd.OutOrStdout(), token)
				return err
			}
			if out == "" {
				return usageError(cmd, errors.New("--out needs a file's path"))
			}
			path, err := filepath.Abs(out)
			if err != nil {
				return err
			}
			if err := writeToken(path, token, force); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote a new token to %s. List that file in http.tokens.\n", path)
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write it to this `file`, with mode 0600, instead of printing it")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}

func writeToken(path, token string, replace bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; give --out a file's path", path)
	case !replace:
		return fmt.Errorf("%s exists; pass --force to replace it, which revokes the token in it", path)
	}
	return writePrivate(path, token)
}

// writePrivate replaces a file in one step with one that only its owner can read.
func writePrivate(path, text string) error {
	// Replacing a link would leave the old contents in force behind it.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
