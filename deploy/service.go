// Package deploy holds the files that install the server, and fills in those
// that keep it running: a LaunchAgent and a systemd user unit.
package deploy

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	//go:embed launchagent.plist
	launchAgentTemplate string
	//go:embed systemd.service
	systemdTemplate string
)

// Service is a server to run in the background. Nothing in it may be secret:
// other programs can read these files and the command line.
type Service struct {
	// Label names the job.
	Label string
	// Command is the program's absolute path, then its arguments.
	Command     []string
	Environment map[string]string
	// Log is where launchd puts the output. systemd has its journal.
	Log string
}

// LaunchAgent returns the service as a launchd property list.
func (s Service) LaunchAgent() (string, error) {
	if err := s.check(); err != nil {
		return "", err
	}
	if !path.IsAbs(s.Log) {
		return "", fmt.Errorf("the log %q must be an absolute path: launchd expands nothing", s.Log)
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	var environment strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Environment)) {
		fmt.Fprintf(&environment, "\n\t\t<key>%s</key>\n\t\t<string>%s</string>", escape(name), escape(s.Environment[name]))
	}
	return strings.NewReplacer(
		"{{label}}", escape(s.Label),
		"{{command}}", joinEach(s.Command, escape, "</string>\n\t\t<string>"),
		"<!--{{environment}}-->", environment.String(),
		"{{log}}", escape(s.Log),
	).Replace(launchAgentTemplate), nil
}

// SystemdUnit returns the service as a systemd user unit.
func (s Service) SystemdUnit() (string, error) {
	if err := s.check(); err != nil {
		return "", err
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace
	quote := func(word string) string { return `"` + escape(word) + `"` }
	// systemd expands variables in arguments, and nowhere else.
	argument := func(word string) string { return " " + quote(strings.ReplaceAll(word, "$", "$$")) }
	var environment strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Environment)) {
		environment.WriteString("\nEnvironment=" + quote(name+"="+s.Environment[name]))
	}
	return strings.NewReplacer(
		"{{label}}", escape(s.Label),
		"{{command}}", quote(s.Command[0])+joinEach(s.Command[1:], argument, ""),
		"{{environment}}", environment.String(),
	).Replace(systemdTemplate), nil
}

func (s Service) check() error {
	if s.Label == "" || len(s.Command) == 0 || !path.IsAbs(s.Command[0]) {
		return errors.New("a service needs a label and the absolute path of its program")
	}
	words := append([]string{s.Label, s.Log}, s.Command...)
	for name, value := range s.Environment {
		words = append(words, name, value)
	}
	for _, word := range words {
		if !utf8.ValidString(word) || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("%q cannot go into a service file: it holds a control character or is not UTF-8; rename it", word)
		}
	}
	return nil
}

func joinEach(words []string, convert func(string) string, separator string) string {
	converted := make([]string, len(words))
	for i, word := range words {
		converted[i] = convert(word)
	}
	return strings.Join(converted, separator)
}
