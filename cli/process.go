package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const maxOutputBytes = 256 << 20

// execute starts the CLI once, without a shell.
func (c *Client) execute(ctx context.Context, binary string, args []string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	stdout, stderr := &cappedOutput{limit: maxOutputBytes}, &cappedOutput{limit: 64 << 10}
	cmd := exec.CommandContext(limited, binary, args...)
	cmd.Env = environment()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	// From inside a vault's folder, the CLI would address that vault.
	cmd.Dir = filepath.VolumeName(binary) + string(filepath.Separator)
	// A wrapper script's children can hold the pipes open after it has ended.
	cmd.WaitDelay = time.Second
	// With a closed stdin the CLI may exit in silence, and it would swallow an
	// inherited one. Wait closes this pipe.
	_, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		c.forgetBinary()
		return "", fmt.Errorf("%w: cannot start the Obsidian CLI: %w", ErrNotRun, err)
	}
	err = cmd.Wait()
	switch {
	case stdout.cut:
		return "", fmt.Errorf("%w: it printed over %d MiB", ErrNoReply, maxOutputBytes>>20)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return interpret(stdout.text.String())
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fmt.Errorf("%w after %s; look for an open dialog in Obsidian, or restart it", ErrTimeout, c.options.Timeout)
	case strings.Contains(stderr.text.String(), "unable to find Obsidian"):
		return "", fmt.Errorf("%w: Obsidian is not running; start it", ErrNotRun)
	}
	complaint, _, _ := strings.Cut(stripNoise(stderr.text.String()), "\n")
	return "", fmt.Errorf("%w: %w %.200q", ErrNoReply, err, complaint)
}

// cappedOutput keeps reading past its limit, since closing stdout early hangs the CLI.
type cappedOutput struct {
	text  strings.Builder
	limit int
	cut   bool
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	keep := min(len(p), o.limit-o.text.Len())
	o.text.Write(p[:keep])
	o.cut = o.cut || keep < len(p)
	return len(p), nil
}

// environment is ours, less what breaks the CLI or is none of its business,
// plus what it finds the app by where an MCP host has stripped that.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "ELECTRON_RUN_AS_NODE" || name == "NODE_OPTIONS" || strings.HasPrefix(name, "OBSIDIAN_MCP_")
	})
	for name, value := range sessionDefaults() {
		if os.Getenv(name) == "" {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// getenv reads a variable as the CLI will see it.
func getenv(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return sessionDefaults()[name]
}

var sessionDefaults = sync.OnceValue(func() map[string]string {
	defaults := map[string]string{}
	if account, err := user.Current(); err == nil && runtime.GOOS != "windows" {
		defaults["HOME"], defaults["USER"] = account.HomeDir, account.Username
	}
	switch runtime.GOOS {
	case "linux":
		if dir := "/run/user/" + strconv.Itoa(os.Getuid()); exists(filepath.Join(dir, socketName)) || exists(filepath.Join(dir, "bus")) {
			defaults["XDG_RUNTIME_DIR"] = dir
		}
	case "darwin":
		if os.Getenv("TMPDIR") != "" {
			break
		}
		if dir, err := exec.Command("/usr/bin/getconf", "DARWIN_USER_TEMP_DIR").Output(); err == nil {
			defaults["TMPDIR"] = strings.TrimSpace(string(dir))
		}
	}
	return defaults
})
