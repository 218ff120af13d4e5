package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli/internal/standin/client"
)

// A fault spoils some of the calls whose arguments, joined by spaces, match.
type fault struct {
	kind  string
	match *regexp.Regexp
	skip  int // matching calls to let through first
	times int // calls to spoil; negative for all
}

var faultKinds = []string{
	"lost", "empty", "dropped", "hang", "late", "cold", "disabled", "banner",
	"quit-before", "quit-after", "reload", "read-only", "disk-full", "race",
	"throws", "linger", "typing",
}

func (o *obsidian) addFault(p params) error {
	if !slices.Contains(faultKinds, p["kind"]) {
		return fmt.Errorf("kind must be one of %s", strings.Join(faultKinds, ", "))
	}
	match, err := regexp.Compile(p["match"])
	if err != nil {
		return err
	}
	skip, _ := strconv.Atoi(p["skip"])
	times, _ := strconv.Atoi(p["times"])
	o.faults = append(o.faults, &fault{p["kind"], match, skip, cmp.Or(times, 1)})
	return nil
}

func (o *obsidian) nextFault(argv []string) string {
	for _, f := range o.faults {
		switch {
		case f.times == 0 || !f.match.MatchString(strings.Join(argv, " ")):
		case f.skip > 0:
			f.skip--
		default:
			f.times--
			return f.kind
		}
	}
	return ""
}

const banner = `2026-09-13 22:33:24 Loading updated app package /apps/obsidian-1.13.7.asar
Your Obsidian installer is out of date. Please download the latest installer which includes better CLI support: https://obsidian.md/download
Ignored: Error: ENOENT: no such file or directory
Received CLI command ["append","content=another caller's secret"]

`

// spoil answers a call with this kind of fault, or with none.
func (o *obsidian) spoil(call client.Message, kind string) (answer string, hang bool) {
	name, command, p := split(call.Argv)
	switch kind {
	case "lost": // runs, and is never answered
		o.run(call, "")
		return "", true
	case "empty": // runs, and prints nothing
		o.run(call, "")
		return "", false
	case "dropped": // does not run, and prints nothing
		return "", false
	case "hang": // does not run, and is never answered
		return "", true
	case "late": // is never answered, and runs at standin:heal
		o.held = append(o.held, call)
		return "", true
	case "throws": // does not run, and prints an exception
		return "Error: Code generation from strings disallowed for this context", false
	case "linger": // is answered, but the client stays
		answer, _ = o.run(call, "")
		return answer, true
	case "typing": // the user types into the note in front just before the command
		o.run(client.Message{Argv: []string{"standin:type", "text=typed"}}, "")
	case "cold":
		return unknownCommand(command), false
	case "disabled":
		return "Command line interface is not enabled. Please turn it on in Settings > General > Advanced.", false
	case "banner":
		answer, hang = o.run(call, "")
		return banner + answer, hang
	case "quit-before":
		o.quit()
	case "quit-after":
		o.run(call, "")
		o.quit()
	case "reload": // the window loses its state just before the command
		if v := o.pick(name, call.Cwd); v != nil {
			v.window = nil
			_ = o.open(v) // if it fails, so does the command
		}
	case "race": // someone else takes the command's path= first
		if v := o.pick(name, call.Cwd); v != nil && p["path"] != "" {
			path := filepath.Join(v.Path, p["path"])
			if err := os.WriteFile(path, []byte("the rival's text"), 0o644); err != nil {
				return "Error: " + err.Error(), false
			}
			v.window.command("standin:notice", p)
		}
	case "read-only", "disk-full": // its write fails at once, or half way
		return o.run(call, kind)
	}
	return o.run(call, "")
}
