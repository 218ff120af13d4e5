package tools

import (
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// ImportOptions confine the import tools.
type ImportOptions struct {
	Roots     []string
	Private   []string // the server's own files, by absolute path
	MaxBytes  int64
	Collision string
}

// readSource reads a file of this machine for a tool, if the settings allow it.
// Whether a path is refused never depends on what is there.
func readSource(d *Draft, tool, sourcePath string) ([]byte, error) {
	source, err := absoluteSource(d, tool, sourcePath)
	if err != nil {
		return nil, err
	}
	outside := fault.Denied.Errorf("%q is not an ordinary file under imports.allowedRoots; move it there, or add its folder to that setting", sourcePath)
	real := store.RealPath(source)
	if d.HidesHostFile(source) || d.HidesHostFile(real) || slices.ContainsFunc(d.Imports.Private, func(private string) bool { return isPrivate(real, private) }) {
		return nil, outside
	}
	for _, root := range d.Imports.Roots {
		realRoot := store.RealPath(root)
		inside, under := visibleBelow(realRoot, real)
		if named, err := filepath.Rel(root, source); !under || err == nil && filepath.IsLocal(named) && hasDotName(named) {
			continue
		}
		data, err := readBelow(realRoot, inside, d.Imports.MaxBytes)
		switch _, coded := errors.AsType[*fault.Error](err); {
		case err == nil || coded:
			return data, err
		case errors.Is(err, fs.ErrNotExist) && !dangles(real):
			return nil, fault.NotFound.Errorf("there is no file %q; check the path", sourcePath)
		case errors.Is(err, fs.ErrPermission):
			return nil, fault.Denied.Errorf("the system denies access to %q; check its permissions", sourcePath)
		}
	}
	return nil, outside
}

func absoluteSource(d *Draft, tool, sourcePath string) (string, error) {
	if rest, fromHome := strings.CutPrefix(sourcePath, "~/"); fromHome {
		if home, err := os.UserHomeDir(); err == nil {
			sourcePath = filepath.Join(home, rest)
		}
	}
	switch {
	case !d.HostFiles[tool]:
		return "", fault.Denied.Errorf("a remote caller cannot import by sourcePath unless its profile names %s; send the file as data and name to attachment_import or note_attach", tool)
	case strings.Contains(sourcePath, "://"):
		return "", fault.InvalidArgument.Errorf("sourcePath cannot be a URL; download the file into a folder of imports.allowedRoots first")
	case len(d.Imports.Roots) == 0:
		return "", fault.Denied.Errorf("importing by sourcePath is off; add the file's folder to imports.allowedRoots in the settings")
	case !filepath.IsAbs(sourcePath) || strings.ContainsRune(sourcePath, 0):
		return "", fault.InvalidArgument.Errorf("sourcePath %q is not an absolute path; give the file's whole path on the server's machine", sourcePath)
	}
	return filepath.Clean(sourcePath), nil
}

// visibleBelow returns path from root, if it lies there and passes no dot name on the way.
func visibleBelow(root, path string) (inside string, under bool) {
	inside, under = store.Below(root, path)
	return inside, under && !hasDotName(inside)
}

func hasDotName(path string) bool { return strings.Contains("/"+filepath.ToSlash(path), "/.") }

// dangles reports whether a missing path ends in, or passes through, a symlink to nowhere.
func dangles(path string) bool {
	info, err := os.Lstat(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return dangles(parent)
	}
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// isPrivate reports whether path is private itself (by any name), lies below it, or is a rotated copy.
func isPrivate(path, private string) bool {
	private = store.RealPath(private)
	if _, below := store.Below(private, path); below {
		return true
	}
	beside, _ := store.Below(filepath.Dir(private), path)
	rest, starts := strings.CutPrefix(strings.ToLower(beside), strings.ToLower(filepath.Base(private)))
	return starts && (rest == "" || rest[0] == '.' || rest[0] == filepath.Separator)
}

// readBelow opens through an os.Root, so that a symlink swapped in since the check cannot lead outside.
func readBelow(root, inside string, maxBytes int64) ([]byte, error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	file, err := folder.OpenFile(inside, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a pipe would block
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !store.IsFile(info):
		return nil, fault.InvalidArgument.Errorf("%q is not a regular file; import files one at a time", inside)
	case info.Size() > maxBytes:
		return nil, importTooLarge(maxBytes)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if int64(len(data)) > maxBytes {
		return nil, importTooLarge(maxBytes)
	}
	return data, err
}

// decodeAttachment returns the bytes of an attachment sent as base64.
func decodeAttachment(encoded, name string, maxBytes int64) ([]byte, error) {
	if !format.Of(name).Attachment {
		return nil, fault.InvalidArgument.Errorf("with data, name must end in one of Obsidian's attachment types (an image, audio, video or .pdf), and %q does not", name)
	}
	if _, payload, isURL := strings.Cut(encoded, ";base64,"); isURL && strings.HasPrefix(encoded, "data:") {
		encoded = payload
	}
	plain := strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "", "\r", "", "\n", "").Replace(encoded)
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(plain, "="))
	if err != nil {
		return nil, fault.InvalidArgument.Errorf("data is not valid base64 (%w); encode the file's bytes and send them again", err)
	}
	if len(data) == 0 {
		return nil, fault.InvalidArgument.Errorf("data holds no bytes; send the file's bytes as base64")
	}
	if int64(len(data)) > maxBytes {
		return nil, importTooLarge(maxBytes)
	}
	return data, nil
}

func importTooLarge(maxBytes int64) error {
	return fault.TooLarge.Errorf("the file is over imports.maxBytes (%d); use a smaller one, or raise that setting", maxBytes)
}
