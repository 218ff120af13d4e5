package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/deploy"
)

// serviceManager is launchd or systemd, for one service.
type serviceManager interface {
	file() string
	// log tells a person where the output is.
	log() string
	render(deploy.Service) (string, error)
	// start loads the file, in place of an earlier version that is running.
	start(context.Context) error
	// remove stops the service and deletes the file.
	remove(context.Context) error
	state(context.Context) (state string, running bool, err error)
}

func newServiceManager(kind, label string) (serviceManager, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	switch kind {
	case "launchd":
		return launchd{home: home, domain: "gui/" + strconv.Itoa(os.Getuid()), label: label}, nil
	case "systemd":
		config := os.Getenv("XDG_CONFIG_HOME")
		if !filepath.IsAbs(config) {
			config = filepath.Join(home, ".config")
		}
		return systemd{config: config, label: label}, nil
	case "":
		return nil, fmt.Errorf("service needs launchd or systemd; on this system have its own scheduler run `%s http` at login", programName)
	}
	return nil, fmt.Errorf("--manager %q is neither launchd nor systemd", kind)
}

// Exit statuses of launchctl.
const (
	launchctlNoProcess = 3
	launchctlBusy      = 5
	launchctlNoService = 113
)

const (
	// launchdStopWait is a little more than the 60 s that launchd gives a job to stop.
	launchdStopWait = 70 * time.Second
	// launchdReloadWait is how long bootstrap may keep failing after the old job has gone.
	launchdReloadWait = 15 * time.Second
	launchdPoll       = 250 * time.Millisecond
)

type launchd struct{ home, domain, label string }

func (m launchd) file() string {
	return filepath.Join(m.home, "Library", "LaunchAgents", m.label+".plist")
}
func (m launchd) log() string    { return filepath.Join(m.home, "Library", "Logs", m.label+".log") }
func (m launchd) target() string { return m.domain + "/" + m.label }

func (m launchd) render(s deploy.Service) (string, error) {
	s.Label, s.Log = m.label, m.log()
	return s.LaunchAgent()
}

func (m launchd) start(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(m.log()), 0o700); err != nil {
		return err
	}
	// If the old job is really in the way, bootstrap says so.
	if _, status, _ := control(ctx, "launchctl", "bootout", m.target()); status != launchctlNoProcess && status != launchctlNoService {
		m.awaitGone(ctx)
	}
	if _, _, err := control(ctx, "launchctl", "enable", m.target()); err != nil {
		return err
	}
	for began := time.Now(); ; time.Sleep(launchdPoll) {
		_, status, err := control(ctx, "launchctl", "bootstrap", m.domain, m.file())
		if status != launchctlBusy || time.Since(began) > launchdReloadWait {
			return err
		}
	}
}

// awaitGone waits for a job that was told to stop, and may still be finishing a write.
func (m launchd) awaitGone(ctx context.Context) {
	for began := time.Now(); time.Since(began) < launchdStopWait; time.Sleep(launchdPoll) {
		if _, _, err := control(ctx, "launchctl", "print", m.target()); err != nil {
			return
		}
	}
}

func (m launchd) stop(ctx context.Context) error {
	_, status, err := control(ctx, "launchctl", "bootout", m.target())
	if status == launchctlNoProcess || status == launchctlNoService {
		return nil
	}
	return err
}

func (m launchd) remove(ctx context.Context) error {
	if err := m.stop(ctx); err != nil {
		return err
	}
	return os.Remove(m.file())
}

func (m launchd) state(ctx context.Context) (state string, running bool, err error) {
	output, status, err := control(ctx, "launchctl", "print", m.target())
	if status == launchctlNoService {
		return "not loaded", false, nil
	}
	for line := range strings.Lines(output) {
		if state, found := strings.CutPrefix(strings.TrimSpace(line), "state = "); found {
			return state, state == "running", err
		}
	}
	return "unknown", false, err
}

type systemd struct{ config, label string }

func (m systemd) unit() string { return m.label + ".service" }
func (m systemd) file() string { return filepath.Join(m.config, "systemd", "user", m.unit()) }
func (m systemd) log() string  { return "journalctl --user -u " + m.unit() }

func (m systemd) render(s deploy.Service) (string, error) {
	s.Label = m.label
	return s.SystemdUnit()
}

func (m systemd) run(ctx context.Context, args ...string) error {
	_, _, err := control(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}

func (m systemd) start(ctx context.Context) error {
	if err := m.run(ctx, "daemon-reload"); err != nil {
		return err
	}
	if err := m.run(ctx, "enable", m.unit()); err != nil {
		return err
	}
	return m.run(ctx, "restart", m.unit())
}

func (m systemd) remove(ctx context.Context) error {
	if err := m.run(ctx, "disable", "--now", m.unit()); err != nil {
		return err
	}
	if err := os.Remove(m.file()); err != nil {
		return err
	}
	return m.run(ctx, "daemon-reload")
}

func (m systemd) state(ctx context.Context) (state string, running bool, err error) {
	state, _, err = control(ctx, "systemctl", "--user", "show", "--property=SubState", "--value", m.unit())
	return state, state == "running", err
}

// control runs a service manager's command. An error holds what it printed.
func control(ctx context.Context, program string, args ...string) (output string, status int, err error) {
	command := exec.CommandContext(ctx, program, args...)
	printed, err := command.Output()
	output = strings.TrimSpace(string(printed))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, strings.TrimSpace(output+"\n"+string(exit.Stderr)))
	}
	return output, command.ProcessState.ExitCode(), err
}
