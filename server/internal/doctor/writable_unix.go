//go:build unix

package doctor

import "golang.org/x/sys/unix"

// writable asks without writing, so that a sync service sees nothing.
func writable(folder string) error { return unix.Access(folder, unix.W_OK) }
