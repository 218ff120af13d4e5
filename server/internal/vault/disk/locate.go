package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// location is where a vault path lies on disk.
type location struct {
	store.Found
	// real is the path from the root as the disk spells it, with no symlink in it.
	real string
}

// locate follows a vault path segment by segment.
func (s *Store) locate(wanted string) (location, error) {
	at := location{real: "."}
	at.Kind = store.Folder
	linked := false
	for segment := range strings.SplitSeq(wanted, "/") {
		next := child{name: segment}
		switch at.Kind {
		case store.File, store.Evicted:
			return location{}, store.ErrNotFolder
		case store.Missing:
			at.NewFolders = append(at.NewFolders, at.Path)
		case store.Folder:
			var (
				info fs.FileInfo
				err  error
			)
			if next, info, err = s.match(at.real, segment); err != nil {
				return location{}, err
			}
			shown := at.Path
			if at.Entry = (store.Entry{}); info != nil {
				at.Entry = describe(info)
			}
			if next.path != "" {
				segment = path.Base(next.path)
			}
			if next.stub() && segment != next.name {
				at.Entry = store.Entry{Kind: store.Evicted}
			}
			at.Path = shown
			next.mode = modeOf(info)
		}
		at.Path, at.real = path.Join(at.Path, segment), path.Join(at.real, next.name)
		if next.mode&fs.ModeSymlink != 0 {
			linked = true
			s.follow(&at)
		}
	}
	if linked && at.Kind != store.Foreign {
		at.Target = norm.NFC.String(at.real)
	}
	return at, nil
}

func modeOf(info fs.FileInfo) fs.FileMode {
	if info == nil {
		return 0
	}
	return info.Mode()
}

// follow moves at to where its symlink leads, if that is inside the vault.
func (s *Store) follow(at *location) {
	at.Entry = store.Entry{Path: at.Path, Kind: store.Foreign}
	resolved, err := filepath.EvalSymlinks(filepath.Join(s.root, at.real))
	if err != nil {
		return
	}
	inside, err := filepath.Rel(s.root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return
	}
	if info, err := os.Lstat(resolved); err == nil {
		shown := at.Path
		at.Entry, at.real = describe(info), filepath.ToSlash(inside)
		at.Path = shown
	}
}

// match finds the child of folder that segment names. With none, it returns
// segment as the name and no info.
//
// That Lstat succeeds does not show how a name is spelt: most Macs ignore
// case, and Windows has short names. So the name must be in a listing too, and
// an old listing will do only where case is seen to matter.
func (s *Store) match(folder, segment string) (child, fs.FileInfo, error) {
	lstat := func(name string) (fs.FileInfo, error) { return os.Lstat(filepath.Join(s.root, folder, name)) }
	direct, directErr := lstat(segment)
	if known := s.folders.last(folder); directErr == nil && known != nil && known.has(segment) {
		if other := otherCase(segment); other == segment {
			return child{name: segment}, direct, nil
		} else if _, err := lstat(other); errors.Is(err, fs.ErrNotExist) {
			return child{name: segment}, direct, nil
		}
	}
	if spelt, free := s.recall(folder, segment); spelt && directErr == nil || free && errors.Is(directErr, fs.ErrNotExist) {
		return child{name: segment}, direct, nil
	}
	listed, err := s.folders.read(s.root, folder)
	if err != nil {
		return child{}, nil, err
	}
	s.track(folder, listed)
	if directErr == nil && listed.has(segment) {
		return child{name: segment}, direct, nil
	}
	var (
		fits    []child
		choices []string
		folded  = text.Fold(segment)
	)
	for _, c := range listed.children {
		name := path.Base(c.path)
		if name == segment {
			fits = []child{c}
			break
		}
		if text.Fold(name) == folded && (name == c.name || !listed.has(name)) {
			fits, choices = append(fits, c), append(choices, c.path)
		}
	}
	if len(fits) > 1 {
		return child{}, nil, &store.AmbiguousError{Choices: choices}
	}
	if len(fits) == 1 {
		info, err := lstat(fits[0].name)
		if errors.Is(err, fs.ErrNotExist) {
			return child{name: segment}, nil, nil
		}
		return fits[0], info, err
	}
	if directErr != nil {
		return child{name: segment}, nil, nil
	}
	for _, c := range listed.children {
		if info, err := lstat(c.name); err == nil && os.SameFile(info, direct) {
			return c, info, nil
		}
	}
	return child{name: segment}, nil, nil // removed a moment ago
}

// otherCase returns name with one letter's case changed, if it has any. ASCII
// goes first, since file systems differ over other letters.
func otherCase(name string) string {
	if i := strings.IndexFunc(name, func(r rune) bool { return 'a' <= r|' ' && r|' ' <= 'z' }); i >= 0 {
		return name[:i] + string(name[i]^' ') + name[i+1:]
	}
	if lower := strings.ToLower(name); lower != name {
		return lower
	}
	return strings.ToUpper(name)
}
