package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const maxFileBytes = 64 << 20

// Outcome says what Write did.
type Outcome struct {
	Changed bool
	// Backup is a copy of the file as it was, or "" if there was no file.
	Backup string
	// Displaced is what the entry served before, if that was another vault.
	Displaced string
}

// Write merges the entry into the client's settings file, whole or not at all.
func (c Client) Write(path string, entry Entry) (Outcome, error) {
	// Settings are often a link into a repository of dotfiles; the link must stay.
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return Outcome{}, fmt.Errorf("it is a link that leads nowhere: %w", err)
		}
	}
	before, info, err := read(path)
	if err != nil {
		return Outcome{}, err
	}
	after, err := c.Merge(before, entry)
	if err != nil || bytes.Equal(before, after) {
		return Outcome{}, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return Outcome{}, err
	}
	outcome, mode := Outcome{Changed: true, Displaced: c.displaced(before, entry)}, fs.FileMode(0o600)
	if info != nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return Outcome{}, errors.New("it is read-only; make it writable, or run this without --write and add the entry by hand")
		}
		// Private whatever the original is: other servers' entries hold keys.
		if outcome.Backup, err = writeBeside(path, time.Now().Format(".20060102")+"-*.bak", before, 0o600); err != nil {
			return Outcome{}, fmt.Errorf("making a backup: %w", err)
		}
	}
	temporary, err := writeBeside(path, ".*.tmp", after, mode)
	if err != nil {
		return Outcome{}, err
	}
	defer os.Remove(temporary)
	if now, _, err := read(path); err != nil || !bytes.Equal(now, before) {
		return Outcome{}, fmt.Errorf("it changed meanwhile; quit %s and try again", c.Title)
	}
	return outcome, os.Rename(temporary, path)
}

// read returns nothing, and no error, for a file that does not exist.
func read(path string) ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, nil, fmt.Errorf("it is over %d MiB; run this without --write and add the entry by hand", maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	return data, info, err
}

// writeBeside durably writes a new file, named path plus a pattern of os.CreateTemp.
func writeBeside(path, pattern string, data []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
