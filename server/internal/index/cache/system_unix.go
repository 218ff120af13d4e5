//go:build unix

package cache

import "golang.org/x/sys/unix"

// Shed takes the file's pages out of the process's resident memory, until they are next read.
func (f *File) Shed() { _ = unix.Madvise(f.mapped, unix.MADV_DONTNEED) }

// versionOf changes when a file does, even if its modification time is then put back.
func versionOf(path string) (version, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return version{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}, err
}
