package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// privateName is a file in git's own folder. It holds a line with its version,
// then the paths that are never committed while git does not track
// them, each ended by a NUL.
const (
	privateName   = "obsidian-cli-mcp-private"
	privateHeader = "version 1\n"
)

// privateList is that file's part for one vault.
type privateList struct {
	file, prefix string
	paths        map[string]bool // from the vault's root
	others       []string        // of other vaults in the repository
	changed      bool
}

// Protect notes, before a change is made, the files that it takes out of reach
// of the rule by which git ignores them.
func (r Repository) Protect(ctx context.Context, entry *journal.Entry) error {
	if len(entry.Folders.Carried)+len(entry.Folders.Respelt) == 0 &&
		!slices.ContainsFunc(entry.Files, func(file journal.File) bool { return file.From != file.To }) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	private, err := r.readPrivate(ctx)
	if err != nil {
		return err
	}
	ignored := maps.Clone(private.paths)
	if slices.ContainsFunc(entry.Files, moves) || len(entry.Folders.Carried)+len(entry.Folders.Respelt) > 0 {
		listed, err := r.list(ctx, "--others", "--ignored", "--exclude-standard")
		if err != nil {
			return err
		}
		for _, path := range listed {
			ignored[norm.NFC.String(path)] = true
		}
	}
	moved := map[string]string{}
	for _, file := range entry.Files {
		if moves(file) {
			moved[file.From] = file.To
		} else if file.From == "" && entry.Undoes == "" {
			private.set(file.To, false) // a new file owes nothing to an earlier one of that name
		}
	}
	for path := range ignored {
		if to := destination(entry, moved, path); to != "" {
			private.set(to, true)
		}
	}
	return private.save()
}

func moves(file journal.File) bool {
	return file.From != "" && file.To != "" && file.From != file.To && !journal.InTrash(file.To)
}

// destination returns where an ignored file will be, or "" if the change cannot expose it.
func destination(entry *journal.Entry, moved map[string]string, path string) string {
	if to, ok := moved[path]; ok {
		return to
	}
	for _, folder := range entry.Folders.Respelt {
		if inside, ok := strings.CutPrefix(path, folder.From+"/"); ok {
			return folder.To + "/" + inside
		}
	}
	for _, hidden := range entry.Folders.Carried {
		if folder, ok := strings.CutSuffix(hidden.From, "/.gitignore"); ok && strings.HasPrefix(path, folder+"/") {
			return path // it stays, and its rule leaves
		}
	}
	return ""
}

func (r Repository) readPrivate(ctx context.Context) (*privateList, error) {
	answer, err := r.revParse(ctx, "--absolute-git-dir", "--show-prefix")
	if err != nil {
		return nil, err
	}
	folder, prefix, _ := strings.Cut(answer, "\n")
	list := &privateList{file: filepath.Join(folder, privateName), prefix: prefix, paths: map[string]bool{}}
	data, err := os.ReadFile(list.file)
	if errors.Is(err, fs.ErrNotExist) {
		return list, nil
	}
	paths, known := strings.CutPrefix(string(data), privateHeader)
	if err == nil && !known {
		err = errors.New(list.file + " is damaged, or from a newer release")
	}
	for _, path := range splitNul(paths) {
		if inside, ours := strings.CutPrefix(path, prefix); ours {
			list.paths[inside] = true
		} else {
			list.others = append(list.others, path)
		}
	}
	return list, err
}

func (l *privateList) set(path string, private bool) {
	l.changed = l.changed || l.paths[path] != private
	if l.paths[path] = true; !private {
		delete(l.paths, path)
	}
}

func (l *privateList) save() error {
	if !l.changed {
		return nil
	}
	all := l.others
	for path := range l.paths {
		all = append(all, l.prefix+path)
	}
	slices.Sort(all)
	temporary, err := os.OpenFile(l.file+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = temporary.WriteString(privateHeader + strings.Join(append(all, ""), "\x00"))
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), l.file)
}
