// Package store is the contract between the vault and the two places that can
// hold its files: the disk, and the running Obsidian app.
//
// Paths are relative to the vault, clean, slash-separated and in NFC. A store
// maps them to whatever spelling the disk uses. It knows nothing of policy.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
)

// Store lists, reads and changes one vault. It is safe for concurrent use.
type Store interface {
	// List returns every file and folder, in any order. It leaves out dot
	// names, symlinks and whatever lies behind one. The caller must not change
	// the result.
	List(ctx context.Context) ([]Entry, error)

	// Find looks up one path, dot folders included. Each segment matches
	// exactly if it can, and otherwise by Fold. A missing path is no error.
	Find(ctx context.Context, path string, want Want) (Found, error)

	// ReadAll reads many files, spelt as List spells them. It calls each once
	// per path, possibly from several goroutines, and each owns data. A file
	// over maxBytes gives ErrTooLarge. One file's failure does not stop the rest.
	ReadAll(ctx context.Context, paths []string, maxBytes int64, each func(i int, data []byte, err error)) error

	// Settings returns those of the named files that the vault's settings folder
	// holds. One that cannot be read is given as UnreadableSetting.
	Settings(ctx context.Context, names []string) (map[string][]byte, error)

	// Trash is List for the trash folder, with paths relative to that.
	Trash(ctx context.Context) ([]Entry, error)

	// Children returns the paths of all that these folders hold, even what List
	// leaves out, with each name as the disk spells it. A missing folder holds nothing.
	Children(ctx context.Context, folders []string) ([]string, error)

	// Commands returns the argv lists that Apply would give the Obsidian CLI,
	// with placeholders for ids and deadlines. It has no effect.
	Commands(step Step) [][]string

	// Apply makes one step, whole or not at all, and returns the argv lists it
	// used. After any error but ErrOutcomeUnknown the step has not happened.
	Apply(ctx context.Context, step Step) ([][]string, error)

	// Flush makes the steps applied so far durable.
	Flush(ctx context.Context) error

	// Settle returns once no step that an earlier, interrupted process began
	// on these paths can still take effect, and clears what it left behind.
	Settle(ctx context.Context, paths []string) error
}

// UnreadableSetting stands for a settings file that is there but cannot be read. It is not valid JSON.
const UnreadableSetting = "\x00"

// TrashFolder is where Obsidian keeps deleted files, when it is set to keep them in the vault.
const TrashFolder = ".trash"

// Kind says what stands at a path.
type Kind uint8

const (
	Missing Kind = iota
	File
	Folder
	// Evicted is a file that iCloud has replaced with a ".NAME.icloud" stub.
	// Its name is taken, but it cannot be read.
	Evicted
	// Foreign is a device, a pipe, or a path through a symlink that dangles
	// or leaves the vault. It is never read.
	Foreign
	// Shadowed is listed beside a file or folder whose name another has too, in
	// another Unicode form. Only one of them can be reached.
	Shadowed
)

// Entry describes a file or folder.
type Entry struct {
	Path     string
	Kind     Kind
	Size     int64
	Modified int64 // Unix nanoseconds
	Created  int64 // Unix nanoseconds; Modified where the system does not say
	// Stamp, where a store has one, also changes when an editor keeps both the
	// size and the modification time.
	Stamp int64
}

// Want says how much of a file Find should read. The zero value reads nothing.
type Want struct {
	Bytes int64 // read at most this much, from the start
	Hash  bool  // hash the whole file, however large
	// Whole reads and hashes nothing of a file that is larger than Bytes.
	Whole bool
}

// Found is the answer to Find. Path is spelt as the store spells it, as far
// as it exists, and as it was asked for from there on.
type Found struct {
	Entry
	// Target is where Path really leads when it passes through a symlink that
	// stays inside the vault, and otherwise empty.
	Target string
	Data   []byte
	Hash   string
	// NewFolders are the folders above a Missing path that do not exist
	// either, outermost first.
	NewFolders []string
}

// Op is a kind of step.
type Op string

const (
	// Create writes After to Path, making folders. ErrExists if Path is taken.
	Create Op = "create"
	// Replace turns Before into After at Path. ErrChanged unless the file
	// still has Hash. The file's mode is kept.
	Replace Op = "replace"
	// Move renames the file Path to To, making folders and leaving links
	// alone. Either may lie in ".trash". ErrExists if To is taken by another
	// file (a change of case works); ErrChanged unless the file still has Hash.
	Move Op = "move"
	// Remove erases the file Path. ErrChanged unless it still has Hash.
	Remove Op = "remove"
	// Carry renames whatever is at Path to To, unread, and never follows it if
	// it is a symlink. Its name is spelt as Names gave it, and To's folder must
	// exist. ErrExists if To is taken; ErrChanged if Path is gone.
	Carry Op = "carry"
	// MakeFolder makes Path and its parents, if they are missing. A new Path gets
	// the mode of the folder Like and, as far as the store can, its other attributes.
	MakeFolder Op = "mkdir"
	// RemoveFolder removes Path if it holds nothing at all, and otherwise does nothing.
	RemoveFolder Op = "rmdir"
	// RespellFolder renames the folder Path to To, which differs from it only in
	// the letter case of its last segment. ErrExists if To is another folder.
	RespellFolder Op = "respell"
)

// Step is one change to one file or folder.
type Step struct {
	Op     Op
	Path   string
	To     string
	Like   string
	Hash   string
	Before []byte
	After  []byte
}

// Hash identifies a file's bytes.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Stager is a Store that can do the slow part of many steps at once.
type Stager interface {
	// Stage readies steps that are about to be applied, and changes nothing that
	// Find or List can see. discard drops what Apply has not used.
	Stage(steps []Step) (discard func())
}

// Revision is the form of a file's hash that callers see.
func Revision(hash string) string { return hash[:min(len(hash), 16)] }

// Lender is a store that is quick enough to be read twice.
type Lender interface {
	// LendAll is ReadAll, but data is valid only until each returns. It makes no garbage.
	LendAll(ctx context.Context, paths []string, maxBytes int64, each func(i int, data []byte, err error)) error
}
