package vault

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

const gitTimeout = 30 * time.Second

// autocommit commits a change's files and no others. Git's own words go only
// to the log, since they can name hidden files.
func (v *Vault) autocommit(ctx context.Context, entry *journal.Entry) error {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	err := v.gitCommit(ctx, entry)
	if err != nil {
		v.options.Logger.Warn("git.autocommit failed", "change", entry.ID, "error", err)
	}
	return err
}

func (v *Vault) gitCommit(ctx context.Context, entry *journal.Entry) error {
	// Git fails on a path that it ignores or has never seen, so ask what it knows to differ.
	differing, err := v.git(ctx, nil, "ls-files", "-z", "--modified", "--deleted", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	touched := entry.Paths()
	var paths []string
	for path := range strings.SplitSeq(string(differing), "\x00") {
		composed := norm.NFC.String(path)
		respelt := func(folder journal.Rename) bool {
			return text.InFolder(composed, folder.From) || text.InFolder(composed, folder.To)
		}
		if _, found := slices.BinarySearch(touched, composed); found || slices.ContainsFunc(entry.Folders.Respelt, respelt) && v.options.Guard.Visible(composed) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) == 0 {
		return nil
	}
	// Paths travel on standard input, where none can be taken for an option.
	list := []byte(strings.Join(paths, "\x00"))
	if _, err := v.git(ctx, list, "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return err
	}
	subject := fmt.Sprintf("%s: %q", entry.Tool, paths[0]) // never the name of an ignored file
	if len(paths) > 1 {
		subject += fmt.Sprintf(" and %d more", len(paths)-1)
	}
	_, err = v.git(ctx, list, "commit", "--quiet", "--only", "--message="+subject+"\n\nChange-Id: "+entry.ID, "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}

func (v *Vault) git(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", v.Root}, args...)...)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "OBSIDIAN_MCP_TOKEN"}, name)
	})
	// A git that is killed outright leaves index.lock behind, which blocks every later commit.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	var complaint bytes.Buffer
	command.Stdin, command.Stderr, command.WaitDelay = bytes.NewReader(input), &complaint, time.Second
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return output, nil
}
