// Package casefold holds only a test. On Linux it runs the store contract and the
// move, undo and git tests again on a FUSE disk that ignores letter case, as those
// of macOS and Windows do. There the tests meet such a disk by themselves.
package casefold
