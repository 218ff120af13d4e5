// Package git commits a change's files, and no others, to the repository that
// holds the vault. What the user has staged stays staged, and a file that git
// ignored stays out of it wherever it is moved. Paths travel on standard input,
// where none can be taken for an option. Errors can name hidden files.
package git

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

const timeout = 30 * time.Second

// Repository is git as seen from a vault's folder.
type Repository struct {
	Root string
	// Visible reports whether the server's rules show a path.
	Visible func(path string) bool

	index string // a file in place of the repository's own index
}

// Commit commits a finished change. It returns the files that it left out
// because git ignored them before they moved.
func (r Repository) Commit(ctx context.Context, entry *journal.Entry) (withheld []string, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spelling, err := r.spellingOf(ctx, entry)
	if err != nil {
		return nil, err
	}
	respelt, err := r.respell(ctx, spelling)
	if err != nil {
		return nil, err
	}
	paths, withheld, err := r.differing(ctx, entry)
	if err != nil || len(paths)+len(respelt) == 0 {
		return withheld, err
	}
	if err := r.add(ctx, paths); err != nil {
		return nil, err
	}
	named := slices.Compact(slices.Sorted(slices.Values(slices.Concat(paths, respelt)))) // never an ignored file
	message := fmt.Sprintf("--message=%s: %q", entry.Tool, named[0])
	if len(named) > 1 {
		message += fmt.Sprintf(" and %d more", len(named)-1)
	}
	message += "\n\nChange-Id: " + entry.ID
	if len(respelt) > 0 {
		return withheld, r.commitRespelt(ctx, spelling, paths, message)
	}
	_, err = r.run(ctx, paths, "commit", "--quiet", "--only", message, "--pathspec-from-file=-", "--pathspec-file-nul")
	return withheld, err
}

// differing returns the change's files that git knows to differ, since it fails on one that it ignores or has never seen.
func (r Repository) differing(ctx context.Context, entry *journal.Entry) (paths, withheld []string, err error) {
	listed, err := r.list(ctx, "-t", "--modified", "--deleted", "--others", "--exclude-standard")
	if err != nil {
		return nil, nil, err
	}
	private, err := r.readPrivate(ctx)
	if err != nil {
		return nil, nil, err
	}
	touched, untracked := entry.Paths(), map[string]bool{}
	for _, line := range listed {
		tag, path, _ := strings.Cut(line, " ")
		composed := norm.NFC.String(path)
		respelt := func(folder journal.Rename) bool {
			return text.InFolder(composed, folder.From) || text.InFolder(composed, folder.To)
		}
		_, found := slices.BinarySearch(touched, composed)
		untracked[composed] = tag == "?"
		switch {
		case untracked[composed] && private.paths[composed]:
		case found, slices.ContainsFunc(entry.Folders.Respelt, respelt) && r.Visible(composed):
			paths = append(paths, path)
		case !untracked[composed]: // a dot file that git tracks follows its folder
			if to, ok := carriedTo(entry, composed); ok {
				paths = append(paths, path)
				if slices.Contains(listed, "? "+to) {
					paths = append(paths, to)
				}
			}
		}
	}
	for _, file := range entry.Files {
		if private.paths[file.To] && !untracked[file.To] { // git ignores it here too, or the user has added it
			private.set(file.To, false)
		} else if private.paths[file.To] && file.From != file.To {
			withheld = append(withheld, file.To)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), withheld, private.save()
}

// carriedTo returns where a hidden file went with its folder, if it did.
func carriedTo(entry *journal.Entry, path string) (to string, carried bool) {
	for _, hidden := range entry.Folders.Carried {
		if from := norm.NFC.String(hidden.From); path == from || text.InFolder(path, from) {
			return hidden.To + path[len(from):], true
		}
	}
	return path, false
}

func (r Repository) add(ctx context.Context, paths []string) (err error) {
	if len(paths) > 0 {
		_, err = r.run(ctx, paths, "update-index", "--add", "--remove", "-z", "--stdin")
	}
	return err
}

func (r Repository) list(ctx context.Context, options ...string) ([]string, error) {
	output, err := r.run(ctx, nil, append([]string{"ls-files", "-z"}, options...)...)
	return splitNul(output), err
}

func splitNul(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == 0 })
}

// run gives git each of input, ended by a NUL.
func (r Repository) run(ctx context.Context, input []string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", r.Root}, args...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "OBSIDIAN_MCP_TOKEN"}, name)
	})
	if r.index != "" {
		command.Env = append(command.Env, "GIT_INDEX_FILE="+r.index)
	}
	if len(input) > 0 {
		command.Stdin = strings.NewReader(strings.Join(input, "\x00") + "\x00")
	}
	// A git that is killed outright leaves index.lock behind, which blocks every later commit.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	var complaint bytes.Buffer
	command.Stderr, command.WaitDelay = &complaint, time.Second
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(output), nil
}

// revParse returns what git says to one question about the repository.
func (r Repository) revParse(ctx context.Context, question ...string) (string, error) {
	output, err := r.run(ctx, nil, append([]string{"rev-parse"}, question...)...)
	return strings.TrimSuffix(output, "\n"), err
}
