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

const (
	maxOutputBytes = 256 << 20
	// exitGrace is how long a client that has answered may take to exit before we go on without it.
	exitGrace = 100 * time.Millisecond
)

var errNotRunning = fmt.Errorf("%w: Obsidian is not running; start it", ErrNotRun)

// process is one run of the CLI.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr cappedOutput
	exited         chan error
	// app is the Obsidian that a launcher was started beside; "" for the native client.
	app string
}

// execute starts the CLI once, without a shell, and waits for its answer.
func (c *Client) execute(ctx context.Context, binary string, args []string, isLast func(string) bool) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	p, err := start(binary, args, isLast)
	if err != nil {
		c.forgetBinary()
		return "", err
	}
	timeout := time.After(c.options.Timeout)
	select {
	case err := <-p.exited:
		if len(p.stdout.answered) > 0 {
			return interpret(<-p.stdout.answered)
		}
		return p.outcome(err)
	case answer := <-p.stdout.answered:
		select {
		case <-p.exited:
		case <-time.After(exitGrace):
			time.AfterFunc(c.options.Timeout, p.abandon)
		}
		return interpret(answer)
	case <-timeout:
		p.abandon()
		return "", fmt.Errorf("%w after %s; look for an open dialog in Obsidian, or restart it", ErrTimeout, c.options.Timeout)
	case <-ctx.Done():
		p.abandon()
		return "", ctx.Err()
	}
}

func start(binary string, args []string, isLast func(string) bool) (*process, error) {
	cmd := exec.Command(binary, args...) //nolint:noctx // abandon decides whether it may be killed
	p := &process{
		cmd:    cmd,
		stdout: cappedOutput{limit: maxOutputBytes, isLast: isLast, answered: make(chan string, 1)},
		stderr: cappedOutput{limit: 64 << 10},
		exited: make(chan error, 1),
	}
	if IsLauncher(binary) {
		if p.app = livingApp(); p.app == "" {
			return nil, errNotRunning
		}
		detach(cmd)
	}
	cmd.Env = environment()
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	// From inside a vault's folder, the CLI would address that vault.
	cmd.Dir = filepath.VolumeName(binary) + string(filepath.Separator)
	// A wrapper script's children can hold the pipes open after it has ended.
	cmd.WaitDelay = time.Second
	err := giveStdin(cmd)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: cannot start the Obsidian CLI: %w", ErrNotRun, err)
	}
	go func() { p.exited <- cmd.Wait() }()
	return p, nil
}

// abandon ends a client. A launcher is sure to be only a client while the app
// that it was started beside still runs; otherwise it may be the app by now.
func (p *process) abandon() {
	if p.app == "" || p.app == livingApp() {
		_ = p.cmd.Process.Kill() // it may have exited meanwhile
	}
}

// outcome reads what a process that has exited left.
func (p *process) outcome(exit error) (string, error) {
	switch {
	case p.stdout.cut:
		return "", fmt.Errorf("%w: it printed over %d MiB", ErrNoReply, maxOutputBytes>>20)
	case exit == nil || errors.Is(exit, exec.ErrWaitDelay):
		return interpret(p.stdout.text.String())
	case strings.Contains(p.stderr.text.String(), "unable to find Obsidian"):
		return "", errNotRunning
	}
	complaint, _, _ := strings.Cut(stripNoise(p.stderr.text.String()), "\n")
	return "", fmt.Errorf("%w: %w %.200q", ErrNoReply, exit, complaint)
}

// cappedOutput keeps reading past its limit, and past the answer, since closing stdout early hangs the CLI.
type cappedOutput struct {
	text  strings.Builder
	limit int
	cut   bool

	isLast    func(line string) bool // nil once it has recognised a line
	answered  chan string            // gets the text up to that line
	lineStart int
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	keep, scanned := min(len(p), o.limit-o.text.Len()), o.text.Len()
	o.text.Write(p[:keep])
	o.cut = o.cut || keep < len(p)
	for text := o.text.String(); o.isLast != nil; {
		length := strings.IndexByte(text[scanned:], '\n')
		if length < 0 {
			break
		}
		scanned += length + 1
		if o.isLast(strings.TrimRight(text[o.lineStart:scanned], "\r\n")) {
			o.answered <- text[:scanned]
			o.isLast = nil
		}
		o.lineStart = scanned
	}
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
