package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// findReply says how far the find snippet got along a path.
type findReply struct {
	Spelt  []string // the segments that exist, as the disk spells them
	Place  string   // where they really lead; empty if out of the vault
	Base   string   // where the vault really is
	Fits   []string // the names that fit the next segment: none, or several
	Stub   string   // iCloud's stand-in for the next segment
	Stat   string
	Size   *int64
	Data   []byte
	Hash   string
	Large  bool // its bytes are wanted, but too many for one answer
	Listed bool // it is missing, but the app has yet to notice
}

// Find looks up one path, in one call unless the file is large.
func (s *Store) Find(ctx context.Context, name string, want store.Want) (found store.Found, err error) {
	for range 3 {
		if found, err = s.find(ctx, name, want); !errors.Is(err, store.ErrChanged) {
			break
		}
	}
	return found, err
}

func (s *Store) find(ctx context.Context, name string, want store.Want) (store.Found, error) {
	if err := checkShape(name); err != nil {
		return store.Found{}, err
	}
	in := input{Path: name, Bytes: min(want.Bytes, maxFileBytes), Whole: want.Whole}
	if want.Hash {
		in.Hash = "sha256"
	}
	var reply findReply
	if err := s.query(ctx, findSnippet, in, &reply); err != nil {
		return store.Found{}, err
	}
	if reply.Large {
		if err := s.readRanges(ctx, path.Join(reply.Spelt...), want, &reply); err != nil {
			return store.Found{}, err
		}
	}
	found, err := reply.found(strings.Split(name, "/"))
	if err == nil && found.Kind == store.Missing && found.Path == name && !reply.Listed {
		s.noteVacant(name)
	}
	return found, err
}

// maxFileBytes is more than Node reads into one buffer.
const maxFileBytes = 1 << 32

func (r findReply) found(asked []string) (store.Found, error) {
	if len(r.Spelt) > len(asked) {
		return store.Found{}, errGarbled
	}
	known, rest := norm.NFC.String(path.Join(r.Spelt...)), asked[len(r.Spelt):]
	if len(r.Fits) > 1 {
		choices := make([]string, len(r.Fits))
		for i, fit := range r.Fits {
			choices[i] = path.Join(known, norm.NFC.String(fit))
		}
		slices.Sort(choices)
		return store.Found{}, &store.AmbiguousError{Choices: choices}
	}

	found := store.Found{Data: r.Data, Hash: r.Hash}
	evicted, isStub := stubFor(r.Stub)
	switch {
	case r.Place == "":
		found.Kind = store.Foreign
	case len(rest) == 0:
		found.Entry = parseStat(r.Stat)
		if r.Size != nil {
			found.Size = *r.Size // the file may have changed between stat and read
		}
	case len(rest) == 1 && isStub:
		found.Kind, rest = store.Evicted, []string{norm.NFC.String(evicted)}
	default:
		for i := 1; i < len(rest); i++ {
			found.NewFolders = append(found.NewFolders, path.Join(known, path.Join(rest[:i]...)))
		}
	}
	found.Path = path.Join(known, path.Join(rest...))
	leads := norm.NFC.String(strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(r.Place, r.Base)), "/"))
	if r.Place != "" && leads != known {
		found.Target = path.Clean(path.Join(leads, path.Join(rest...)))
	}
	return found, nil
}

// stubFor returns the name of the file that an iCloud stub stands for.
func stubFor(stub string) (name string, ok bool) {
	name, dotted := strings.CutPrefix(stub, ".")
	name, suffixed := strings.CutSuffix(name, ".icloud")
	return name, dotted && suffixed && name != ""
}

// parseStat reads what the brief snippet wrote: mode, size, and the times of
// modification, birth and change in milliseconds.
func parseStat(text string) store.Entry {
	var numbers [5]float64
	for i := range numbers {
		var field string
		field, text, _ = strings.Cut(text, ",")
		numbers[i], _ = strconv.ParseFloat(field, 64) // what is missing counts as zero
	}
	nanoseconds := func(ms float64) int64 { return int64(ms*1e3+0.5) * 1e3 }
	entry := store.Entry{Kind: store.Foreign, Modified: nanoseconds(numbers[2]), Created: nanoseconds(numbers[3]), Stamp: nanoseconds(numbers[4])}
	if entry.Created <= 0 {
		entry.Created = entry.Modified
	}
	switch int(numbers[0]) & 0o170000 {
	case 0o100000:
		entry.Kind, entry.Size = store.File, int64(numbers[1])
	case 0o040000:
		entry.Kind = store.Folder
	}
	return entry
}

// checkPath is the last guard before the app, which takes an empty path for
// the note on screen and lets ".." out of the vault.
func checkPath(name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a path inside the vault", name)
	}
	return checkShape(name)
}

// checkShape is checkPath that lets pass what only Windows refuses, such as a:b or NUL.
// It will do for a look-up, which goes by listings and so finds that there is no such file.
func checkShape(name string) error {
	first, _, _ := strings.Cut(name, "/")
	if first == "" || first == "." || first == ".." || path.Clean(name) != name || filepath.ToSlash(name) != name || strings.ContainsRune(name, 0) {
		return fmt.Errorf("%q is not a path inside the vault", name)
	}
	return nil
}

// Settings reads the vault's settings files, in one call.
func (s *Store) Settings(ctx context.Context, names []string) (map[string][]byte, error) {
	var files map[string][]byte
	err := s.query(ctx, settingsSnippet, input{Paths: names}, &files)
	return files, err
}
