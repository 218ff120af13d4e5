package route

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// askEvery is how long the app's word on its config folder is taken to hold.
	askEvery = time.Minute
	// askTimeout keeps a silent app from holding up a read of the disk.
	askTimeout = 3 * time.Second
)

// configFolder is what we know of which dot folder holds the vault's settings.
// The app keeps that choice outside the vault, so only the app can tell.
type configFolder struct {
	memo    string // a file with the app's last answer, for when it is closed; a cache
	askedAt atomic.Int64
}

// Settings reads files of the settings folder that Obsidian uses.
func (r *Routes) Settings(ctx context.Context, names []string) (map[string][]byte, error) {
	if r.files == nil {
		return r.Reader.Settings(ctx, names)
	}
	folder, _, err := r.ConfigFolder(ctx)
	if err != nil {
		return nil, err
	}
	return r.files.SettingsIn(folder, names), nil
}

// ConfigFolder returns the name of the settings folder on disk, or "" if there is
// none. It is a guess if several fit and the app has never named one.
func (r *Routes) ConfigFolder(ctx context.Context) (name string, guessed bool, err error) {
	if r.files == nil {
		return "", false, nil
	}
	folders, err := r.files.ConfigFolders()
	if err != nil || len(folders) == 0 {
		return "", false, err
	}
	if len(folders) == 1 {
		return folders[0], false, nil
	}
	if r.app != nil && time.Since(time.Unix(0, r.config.askedAt.Load())) > askEvery {
		limited, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		_ = r.probe(limited) // without an answer, the last one holds
	}
	named := r.config.remembered()
	if r.app != nil && r.app.ConfigFolder() != "" {
		named = r.app.ConfigFolder()
	}
	if slices.Contains(folders, named) {
		return named, false, nil
	}
	return folders[0], true, nil
}

// probe probes the app, and remembers its config folder if there is a choice of them.
func (r *Routes) probe(ctx context.Context) error {
	r.config.askedAt.Store(time.Now().UnixNano())
	if err := r.app.Probe(ctx); err != nil {
		return err
	}
	if folders, _ := r.files.ConfigFolders(); len(folders) > 1 {
		r.config.remember(r.app.ConfigFolder())
	}
	return nil
}

func (c *configFolder) remembered() string {
	name, _ := os.ReadFile(c.memo)
	return string(name)
}

func (c *configFolder) remember(name string) {
	if name != "" && name != c.remembered() && os.MkdirAll(filepath.Dir(c.memo), 0o700) == nil {
		_ = os.WriteFile(c.memo, []byte(name), 0o600) // a failure costs only a guess
	}
}
