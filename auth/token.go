package auth

import (
	"bytes"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxTokenFileBytes = 4096
	// timeGranularity is that of the coarsest file system.
	timeGranularity = 2 * time.Second
)

// Token is one capability token, given as a Value or in a File.
type Token struct {
	Name    string
	Profile string
	Value   string
	// File is checked for every request, so replacing or removing it takes
	// effect at once. Only its owner may have access to it.
	File string
}

type digest = [sha256.Size]byte

type tokenSet struct {
	entries []*tokenEntry
	logger  *slog.Logger
}

type tokenEntry struct {
	Identity
	file   string
	fixed  digest
	known  atomic.Pointer[knownFile]
	broken atomic.Bool // keeps one fault from filling the log
}

// knownFile is a token file as it was last read.
type knownFile struct {
	info fs.FileInfo
	sum  digest
}

func newTokenSet(tokens []Token, logger *slog.Logger) (*tokenSet, error) {
	set := &tokenSet{logger: logger}
	names, owners := map[string]bool{}, map[digest]string{}
	var missing error
	for _, token := range tokens {
		entry, err := newTokenEntry(token)
		if err != nil {
			return nil, err
		}
		if names[token.Name] {
			return nil, fmt.Errorf("two tokens are named %q: give each its own name in http.tokens", token.Name)
		}
		names[token.Name] = true
		set.entries = append(set.entries, entry)

		sum, err := entry.digest()
		if errors.Is(err, fs.ErrNotExist) {
			// Removing a file revokes its token. That must not stop the
			// others from working after the next restart.
			missing = fmt.Errorf("token %q: %w; make it with `obsidian-cli-mcp token --out FILE`", token.Name, err)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("token %q: %w", token.Name, err)
		}
		if owner, taken := owners[sum]; taken {
			return nil, fmt.Errorf("tokens %q and %q are the same, so their callers cannot be told apart: make a new one with `obsidian-cli-mcp token`", owner, token.Name)
		}
		owners[sum] = token.Name
	}
	if len(owners) == 0 {
		return nil, missing
	}
	if missing != nil {
		for _, entry := range set.entries {
			set.current(entry)
		}
	}
	return set, nil
}

func newTokenEntry(token Token) (*tokenEntry, error) {
	entry := &tokenEntry{Identity: Identity{Name: token.Name, Profile: token.Profile}, file: token.File}
	switch {
	case strings.TrimSpace(token.Name) == "":
		return nil, errors.New("a token has no name: each entry of http.tokens needs one, for the audit log")
	case token.Name == "local":
		return nil, errors.New(`a token cannot be named "local", which is the user at this machine: choose another name in http.tokens`)
	case (token.File == "") == (token.Value == ""):
		return nil, fmt.Errorf("token %q needs a file that holds it: set file in http.tokens", token.Name)
	case token.File == "":
		var err error
		if entry.fixed, err = strongDigest(token.Value); err != nil {
			return nil, fmt.Errorf("token %q: %w", token.Name, err)
		}
	}
	return entry, nil
}

// identify compares against every token, so that the time taken does not
// depend on which one matched, or on how nearly.
func (s *tokenSet) identify(token string) (Identity, error) {
	offered := sha256.Sum256([]byte(token))
	matches, index := 0, 0
	for i, entry := range s.entries {
		if sum, usable := s.current(entry); usable {
			equal := subtle.ConstantTimeCompare(sum[:], offered[:])
			matches += equal
			index = subtle.ConstantTimeSelect(equal, i, index)
		}
	}
	// A token copied into a second file must not gain that file's profile.
	if matches != 1 {
		return Identity{}, errUnknownToken
	}
	return s.entries[index].Identity, nil
}

func (s *tokenSet) current(entry *tokenEntry) (sum digest, usable bool) {
	sum, err := entry.recentDigest()
	if wasBroken := entry.broken.Swap(err != nil); err != nil && !wasBroken {
		s.logger.Warn("a token is refused until its file is mended", "name", entry.Name, "error", err)
	}
	return sum, err == nil
}

// recentDigest is digest, but reads the file only if it looks changed. Each request
// asks this of every token, and then has Confirm read the one that it offered.
func (e *tokenEntry) recentDigest() (digest, error) {
	if e.file == "" {
		return e.fixed, nil
	}
	info, err := os.Stat(e.file)
	if err != nil {
		return e.digest()
	}
	if known := e.known.Load(); known != nil && os.SameFile(info, known.info) && info.Mode() == known.info.Mode() &&
		info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known.sum, nil
	}
	settled := time.Since(info.ModTime()) > timeGranularity // or a second write could leave no sign
	sum, err := e.digest()
	if err == nil && settled {
		e.known.Store(&knownFile{info, sum})
	}
	return sum, err
}

func (e *tokenEntry) digest() (digest, error) {
	if e.file == "" {
		return e.fixed, nil
	}
	text, err := readTokenFile(e.file)
	if err != nil {
		return digest{}, err
	}
	return strongDigest(text)
}

func strongDigest(text string) (digest, error) {
	token := strings.TrimSpace(text)
	if err := checkStrength(token); err != nil {
		return digest{}, fmt.Errorf("%w; make one with `obsidian-cli-mcp token`", err)
	}
	return sha256.Sum256([]byte(token)), nil
}

func readTokenFile(path string) (string, error) {
	// Stat comes first because opening a named pipe would block.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || info.Size() > maxTokenFileBytes:
		return "", fmt.Errorf("%s is not a token file: it must be a regular file that holds only the token", path)
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return "", fmt.Errorf("others can read or change %s (mode %04o): run chmod 600 on it", path, info.Mode().Perm())
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxTokenFileBytes))
	if err != nil {
		return "", err
	}
	// PowerShell's > writes UTF-16, and some editors add a byte order mark.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", path)
	}
	return string(data), err
}
