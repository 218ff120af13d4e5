package git

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// spelling gives the last name of each of a change's paths and folders, by the path in lower case.
// On a disk that ignores case git keeps the first spelling that it saw, and sees no change in a new one.
type spelling map[string]string

// spellingOf returns nil where git minds case.
func (r Repository) spellingOf(ctx context.Context, entry *journal.Entry) (spelling, error) {
	ignoresCase, err := r.run(ctx, nil, "config", "--type=bool", "--default=false", "core.ignoreCase")
	if err != nil || strings.TrimSpace(ignoresCase) != "true" {
		return nil, err
	}
	s := spelling{}
	for _, file := range entry.Files {
		s.note(file.From)
	}
	for _, file := range entry.Files {
		s.note(file.To)
	}
	for _, folder := range entry.Folders.Respelt {
		s.note(folder.To)
	}
	return s, nil
}

func (s spelling) note(name string) {
	for ; name != "" && name != "."; name = path.Dir(name) {
		s[strings.ToLower(name)] = path.Base(name)
	}
}

func (s spelling) apply(name string) string {
	segments, above := strings.Split(name, "/"), ""
	for i, segment := range segments {
		composed := norm.NFC.String(segment)
		above = path.Join(above, strings.ToLower(composed))
		if right, known := s[above]; known && right != composed {
			segments[i] = right
		}
	}
	return strings.Join(segments, "/")
}

// respell renames the index's entries, with the content that they have there, and returns the new names.
func (r Repository) respell(ctx context.Context, s spelling) (respelt []string, err error) {
	if s == nil {
		return nil, nil
	}
	entries, listErr := r.list(ctx, "--stage")
	prefix, err := r.revParse(ctx, "--show-prefix")
	if err := errors.Join(listErr, err); err != nil {
		return nil, err
	}
	tracked := map[string]bool{}
	for _, entry := range entries {
		_, name, _ := strings.Cut(entry, "\t")
		tracked[name] = true
	}
	var removals, additions []string
	for _, entry := range entries {
		facts, name, _ := strings.Cut(entry, "\t")
		if right := s.apply(name); !tracked[right] {
			_, object, _ := strings.Cut(facts, " ")
			removals = append(removals, "0 "+object+"\t"+prefix+name) // mode 0 removes
			additions, respelt = append(additions, facts+"\t"+prefix+right), append(respelt, right)
		}
	}
	if len(respelt) > 0 {
		_, err = r.run(ctx, append(removals, additions...), "update-index", "-z", "--index-info")
	}
	return respelt, err
}

// commitRespelt commits by way of an index of its own, since commit --only refuses a change of spelling.
func (r Repository) commitRespelt(ctx context.Context, s spelling, paths []string, message string) error {
	for _, underWay := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		if _, err := r.revParse(ctx, "--quiet", "--verify", underWay); err == nil {
			return errors.New("a commit now would conclude the merge that is under way")
		}
	}
	folder, err := os.MkdirTemp("", "obsidian-cli-mcp-git")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	r.index = filepath.Join(folder, "index")
	if _, err := r.run(ctx, nil, "read-tree", "HEAD"); err != nil {
		return err
	}
	if _, err := r.respell(ctx, s); err != nil {
		return err
	}
	if err := r.add(ctx, paths); err != nil {
		return err
	}
	_, err = r.run(ctx, nil, "commit", "--quiet", message)
	return err
}
