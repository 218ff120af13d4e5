package cli

import (
	"fmt"
	"strings"
)

// interpret separates the app's answer from the refusals that come before any
// command is run.
func interpret(stdout string) (string, error) {
	answer := strings.TrimSuffix(stripNoise(stdout), "\n")
	switch trimmed := strings.TrimSpace(answer); {
	case trimmed == "":
		return "", ErrNoReply
	case trimmed == "Vault not found.":
		return "", fmt.Errorf("%w: Obsidian does not have the vault open; open it", ErrNotRun)
	case strings.HasPrefix(trimmed, "Command line interface is not enabled."):
		return "", fmt.Errorf("%w: Obsidian's command line interface is off; turn it on in Settings > General > Advanced", ErrNotRun)
	}
	return answer, nil
}

// stripNoise drops the lines that can come before an answer. Further down, the
// same words may be a note's own.
func stripNoise(output string) string {
	for output != "" {
		line, rest, _ := strings.Cut(output, "\n")
		if !isNoise(strings.TrimSpace(line)) {
			break
		}
		output = rest
	}
	return output
}

func isNoise(line string) bool {
	const stamp = len("2006-01-02 15:04:05 ")
	if len(line) > stamp && line[4] == '-' && line[13] == ':' {
		line = line[stamp:]
	}
	for _, prefix := range []string{"Loading updated app package ", "Your Obsidian installer is out of date", "Ignored: ", "Received CLI command"} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return line == ""
}
