//go:build unix

package store

import "io/fs"

// IsFile reports whether info describes an ordinary file.
func IsFile(info fs.FileInfo) bool { return info.Mode().IsRegular() }
