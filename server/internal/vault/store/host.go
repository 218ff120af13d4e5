package store

import (
	"os"
	"path/filepath"
)

// RealPath resolves the symlinks in as much of path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// Below returns the way from root to path, both absolute, if path is root or
// lies in it. Folders are compared by identity as well as by name: on a Mac one
// folder answers to several letter cases, Unicode forms and mount points.
func Below(root, path string) (inside string, ok bool) {
	if inside, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(inside) {
		return inside, true
	}
	rootInfo, err := os.Stat(root)
	if err != nil {
		return "", false
	}
	for above := path; ; above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(info, rootInfo) {
			inside, err := filepath.Rel(above, path)
			return inside, err == nil
		}
		if above == filepath.Dir(above) {
			return "", false
		}
	}
}
