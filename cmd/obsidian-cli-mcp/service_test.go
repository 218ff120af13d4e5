//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"howett.net/plist"
)

// recorder notes each call. It prints the file VERB.out, and exits once with
// the status in VERB.status.
const recorder = `#!/bin/sh
cd "${0%/*}" && echo "${0##*/} $*" >>calls
[ "$1" = --user ] && shift
[ -f "$1.out" ] && /bin/cat "$1.out"
[ -f "$1.status" ] && read -r status <"$1.status" && /bin/rm "$1.status"
exit "${status:-0}"
`

// serviceSite has a launchctl and a systemctl that only record.
type serviceSite struct {
	*httpSite
	manager string
}

func newServiceSite(t *testing.T, manager, settings string) serviceSite {
	s := serviceSite{newHTTPSite(t, settings), manager}
	for _, name := range []string{"bin/launchctl", "bin/systemctl"} {
		s.write(name, recorder)
		if err := os.Chmod(s.path(name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

// expect runs a service command, and checks its success and what the manager was told.
func (s serviceSite) expect(args string, succeeds bool, calls ...string) (output string) {
	s.t.Helper()
	s.write("bin/calls", "")
	env := []string{"PATH=" + s.path("bin"), "HOME=" + s.path("home"), "XDG_CONFIG_HOME=", "OBSIDIAN_CLI_BINARY=" + s.path("no-obsidian"), "OBSIDIAN_MCP_TOKEN=" + s.bob}
	printed, err := s.command(env, append([]string{"service", "--manager", s.manager}, strings.Fields(args)...)...).CombinedOutput()
	got := strings.FieldsFunc(s.read("bin/calls"), func(r rune) bool { return r == '\n' })
	if (err == nil) != succeeds || !slices.Equal(got, calls) {
		s.t.Errorf("service %s: %v, calls %q\n%s", args, err, got, printed)
	}
	return string(printed)
}

const oneToken = "http: {tokens: [{name: ann, file: ann.token}]}"

func TestServiceUnderLaunchd(t *testing.T) {
	s := newServiceSite(t, "launchd", oneToken)
	const file = "home/Library/LaunchAgents/obsidian-cli-mcp-work.plist"
	domain := fmt.Sprint("gui/", os.Getuid())
	target := " " + domain + "/obsidian-cli-mcp-work"
	bootstrap := "launchctl bootstrap " + domain + " " + s.path(file)
	const install = "install --name work --listen 127.0.0.1:8788 --preset read-only"

	printed := s.expect(install+" --print", true)
	s.expect("status --name work", false)
	s.write("bin/bootout.status", "3\n")
	s.write("bin/bootstrap.status", "5\n")
	s.expect(install, true, "launchctl bootout"+target, "launchctl enable"+target, bootstrap, bootstrap)
	// A job that was running is waited for until launchd no longer knows it.
	s.write("bin/print.status", "113\n")
	s.expect(install, true, "launchctl bootout"+target, "launchctl print"+target, "launchctl enable"+target, bootstrap)

	text := s.read(file)
	var agent struct {
		Label, StandardErrorPath string
		ProgramArguments         []string
		EnvironmentVariables     map[string]string
	}
	if _, err := plist.Unmarshal([]byte(text), &agent); err != nil {
		t.Fatal(err)
	}
	vault, _ := filepath.EvalSymlinks(s.path("vault"))
	if agent.Label != "obsidian-cli-mcp-work" || !filepath.IsAbs(agent.ProgramArguments[0]) ||
		strings.Join(agent.ProgramArguments[1:], " ") != "http --listen 127.0.0.1:8788 --preset read-only" ||
		agent.EnvironmentVariables["OBSIDIAN_MCP_CONFIG"] != s.path("remote.yaml") || agent.EnvironmentVariables["OBSIDIAN_MCP_VAULT"] != vault {
		t.Errorf("got %+v", agent)
	}
	if _, err := os.Stat(filepath.Dir(agent.StandardErrorPath)); err != nil {
		t.Error(err)
	}
	if !strings.Contains(printed, text) || strings.Contains(text, s.ann) || strings.Contains(text, s.bob) {
		t.Errorf("it holds a token, or is not what --print showed:\n%s", text)
	}

	s.write("bin/print.out", "gui/501/x = {\n\tstate = running\n\tpid = 7\n\tendpoints = {\n\t\tstate = active\n\t}\n}\n")
	s.expect("status --name work", true, "launchctl print"+target)
	s.write("bin/print.status", "113\n")
	if got := s.expect("status --name work", false, "launchctl print"+target); !strings.Contains(got, "not loaded") {
		t.Error(got)
	}

	s.expect("uninstall", true)
	s.expect("uninstall --name work --print", true)
	s.write("bin/bootout.status", "1\n")
	s.expect("uninstall --name work", false, "launchctl bootout"+target)
	s.expect("uninstall --name work", true, "launchctl bootout"+target)
	if s.read(file) != "" {
		t.Error("the plist is still there")
	}
}

func TestServiceUnderSystemd(t *testing.T) {
	s := newServiceSite(t, "systemd", oneToken)
	const file, unit, systemctl = "home/.config/systemd/user/obsidian-cli-mcp.service", " obsidian-cli-mcp.service", "systemctl --user "
	s.write("bin/daemon-reload.status", "1\n")
	s.write("bin/daemon-reload.out", "Failed to connect to bus")
	if got := s.expect("install", false, systemctl+"daemon-reload"); !strings.Contains(got, "Failed to connect to bus") {
		t.Error(got)
	}
	s.expect("install", true, systemctl+"daemon-reload", systemctl+"enable"+unit, systemctl+"restart"+unit)
	if text := s.read(file); !strings.Contains(text, `" "http"`+"\n") || !strings.Contains(text, "OBSIDIAN_MCP_CONFIG="+s.path("remote.yaml")) || strings.Contains(text, s.bob) {
		t.Error(text)
	}
	for state, running := range map[string]bool{"running": true, "auto-restart": false} {
		s.write("bin/show.out", state+"\n")
		s.expect("status", running, systemctl+"show --property=SubState --value"+unit)
	}
	s.expect("uninstall", true, systemctl+"disable --now"+unit, systemctl+"daemon-reload")
	if s.read(file) != "" {
		t.Error("the unit is still there")
	}
}

func TestServiceThatCouldNotRunIsNotInstalled(t *testing.T) {
	s := newServiceSite(t, "launchd", "")
	for args, want := range map[string]string{
		"install":                       "OBSIDIAN_MCP_TOKEN is not passed to a service",
		"install --listen 0.0.0.0:8787": "not a loopback address",
		"install --name ../other":       "letters, digits",
		"install --manager upstart":     "neither launchd nor systemd",
		"":                              "say what to do",
	} {
		if got := s.expect(args, false); !strings.Contains(got, want) {
			t.Errorf("service %s: %s", args, got)
		}
	}
	if _, err := os.Stat(s.path("home/Library/LaunchAgents")); err == nil {
		t.Error("something was installed")
	}
}

func TestTheRemoteGuidesSettingsWouldStart(t *testing.T) {
	guide, err := os.ReadFile("../../docs/remote-cloudflare.md")
	examples := strings.Split(string(guide), "```yaml")[1:]
	if err != nil || len(examples) == 0 {
		t.Fatal("no examples", err)
	}
	for _, example := range examples {
		settings, _, _ := strings.Cut(example, "```")
		site := newHTTPSite(t, settings)
		site.write("phone.token", site.ann)
		// --print warns of whatever would stop the http command, and uses no network.
		output, err := site.command(nil, "service", "--print", "--manager", "systemd").CombinedOutput()
		if err != nil || strings.Contains(string(output), "would not start") {
			t.Errorf("%v: %s", err, output)
		}
	}
}
