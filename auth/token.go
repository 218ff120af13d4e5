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
	// A request reads the file of the token that it offers. The other files only tell
	// whether that token has been copied, and for that a reading this old will do.
	knownFor = 250 * time.Millisecond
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

// knownFile is what a token file held, and when.
type knownFile struct {
	sum digest
	at  time.Time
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

// identify finds whose token this is. It reads every file only if it must.
func (s *tokenSet) identify(token string) (Identity, error) {
	if identity, err := s.match(token, knownFor); err == nil && s.holds(identity.Name, token) {
		return identity, nil
	}
	return s.match(token, 0)
}

// match compares against every token, so that the time taken does not
// depend on which one matched, or on how nearly.
func (s *tokenSet) match(token string, maxAge time.Duration) (Identity, error) {
	offered := sha256.Sum256([]byte(token))
	matches, index := 0, 0
	for i, entry := range s.entries {
		if sum, usable := s.recent(entry, maxAge); usable {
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
	sum, err := entry.digest()
	if wasBroken := entry.broken.Swap(err != nil); err != nil && !wasBroken {
		s.logger.Warn("a token is refused until its file is mended", "name", entry.Name, "error", err)
	}
	return sum, err == nil
}

// recent is current, unless the file was read within maxAge.
func (s *tokenSet) recent(entry *tokenEntry, maxAge time.Duration) (sum digest, usable bool) {
	if known := entry.known.Load(); known != nil && time.Since(known.at) < maxAge {
		return known.sum, true
	}
	var known *knownFile
	if sum, usable = s.current(entry); usable && maxAge > 0 && isSettled(entry.file) {
		known = &knownFile{sum, time.Now()}
	}
	entry.known.Store(known)
	return sum, usable
}

// isSettled leaves out a file that its owner may still be at work on.
func isSettled(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) > 2*time.Second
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
