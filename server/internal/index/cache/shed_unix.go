//go:build unix

package cache

import "golang.org/x/sys/unix"

// Shed takes the file's pages out of the process's resident memory, until they are next read.
func (f *File) Shed() { _ = unix.Madvise(f.mapped, unix.MADV_DONTNEED) }
