package query

import "time"

// Vault is the files that a query can see. Paths are relative to the vault, in NFC.
type Vault interface {
	// Paths lists every file in order. The caller must not change the list.
	Paths() []string
	File(path string) File
	// Resolve finds the file that a link's path part reaches from the file from.
	Resolve(target, from string) (path string, ok bool)
	// Backlinks lists the files that link to path, each once.
	Backlinks(path string) []string
}

// Notes is a Vault whose text can be read, for the languages that parse notes in their own way.
type Notes interface {
	Vault
	// Text returns a note's text without its byte order mark.
	Text(path string) string
	// Derived is the untyped form of Derive.
	Derived(path string, key any, derive func() any) any
	// DerivedAt is Derived for a scan of many files, each named by its place in Paths.
	DerivedAt(key any, derive func(path string) any) func(place int) any
}

// Derive returns what derive makes of a note, calling it about once for each
// version of the note and not for each query. key is a comparable value of the
// caller's own type, and holds whatever else the result depends on.
//
// All callers share the result, so it must never change, and must not depend on
// which other files exist: links are resolved afterwards.
func Derive[T any](notes Notes, path string, key any, derive func() T) T {
	return notes.Derived(path, key, func() any { return derive() }).(T)
}

// File is what the index knows of one file. Attachments have only a size and times.
type File struct {
	Size              int64
	Created, Modified time.Time
	Properties        Object
	Tags              []string // without '#'
	Links             []Link   // in the body and in properties
}

// Link is an internal link of a file.
type Link struct {
	Target, Subpath string
	Embed           bool
}
