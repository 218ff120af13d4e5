package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cmd/obsidian-cli-mcp/internal/settings"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server"
)

// launch is how another program starts this one with the present settings.
// It will have a different working directory and little environment, so
// every path is absolute. It never holds a token.
type launch struct {
	Command  string
	Args     []string
	Env      map[string]string
	Warnings []string
}

func (g *globals) launch(ctx context.Context, l loaded) (launch, error) {
	command, err := executable()
	if err != nil {
		return launch{}, err
	}
	la := launch{Command: command, Args: []string{}, Env: map[string]string{}}
	if isGoRunBinary(command) {
		la.Warnings = append(la.Warnings, fmt.Sprintf("%s was made by go run and will be deleted; run go install ./cmd/%s, then repeat this with the installed program", command, programName))
	}
	if g.flags.Backend != "" {
		la.Args = append(la.Args, "--backend", g.flags.Backend)
	}
	if g.flags.Preset != "" {
		la.Args = append(la.Args, "--preset", g.flags.Preset)
	}
	if l.Path != "" {
		la.Env[settings.EnvConfig] = l.Path
	}
	if l.Untrusted {
		// Recording its path must not turn a file that was found into one that is trusted.
		la.Args = append(la.Args, "--untrusted-config")
	}
	if l.Options.StateDir != "" {
		la.Env[settings.EnvStateDir] = l.Options.StateDir
	} else if dir := os.Getenv("XDG_STATE_HOME"); dir != "" {
		// Without it the server would keep its journal where history and undo do not look.
		la.Env["XDG_STATE_HOME"] = dir
	}
	if dir := os.Getenv("XDG_CACHE_HOME"); dir != "" {
		// Without it the server would keep a second cache, which a command's hard delete would miss.
		la.Env["XDG_CACHE_HOME"] = dir
	}
	if os.Getenv(settings.EnvBinary) != "" {
		la.Env[settings.EnvBinary] = l.Config.Obsidian.Binary
		if path, err := exec.LookPath(l.Config.Obsidian.Binary); err == nil {
			la.Env[settings.EnvBinary] = path
		}
	}
	err = l.withServer(func(srv *server.Server) error {
		// A vault that the file names is left to the file, so that editing it still works.
		inFile := l.Config.Vault != "" && g.flags.Vault == "" && strings.TrimSpace(os.Getenv(settings.EnvVault)) == ""
		if len(l.Config.Vaults) > 0 && (inFile || l.Config.Vault == "") {
			return nil // and any of several may be away
		}
		_, root, err := srv.Vault(asCommand(ctx))
		if check, guarded := server.PrivacyCheck(root, command); guarded {
			la.Warnings = append(la.Warnings, check.Detail+"; "+check.Remedy)
		}
		switch {
		case err != nil && l.Config.Vault != "":
			return err
		case err != nil:
			la.Warnings = append(la.Warnings, "no vault was found, so the server will use whichever is active in Obsidian when it starts; choose one with --vault")
		case !inFile:
			la.Env[settings.EnvVault] = root
		}
		return nil
	})
	return la, err
}

// executable returns this program's path. It prefers the link that was run to
// the file behind it, which a package manager replaces at each upgrade.
func executable() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("cannot find this program's own path: %w", err)
	}
	invoked, err := exec.LookPath(os.Args[0])
	if err == nil {
		invoked, err = filepath.Abs(invoked)
	}
	if err == nil && sameFile(invoked, path) {
		return invoked, nil
	}
	return path, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// isGoRunBinary recognises the two places where go run puts a program: a
// temporary go-build folder, or the build cache under a SHA-256 and "-d".
func isGoRunBinary(path string) bool {
	hash, cached := strings.CutSuffix(filepath.Base(filepath.Dir(path)), "-d")
	return cached && len(hash) == 64 || strings.Contains(filepath.ToSlash(path), "/go-build")
}
