package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

type vault struct {
	Path string `json:"path"`
	Time int64  `json:"ts"`
	Open bool   `json:"open,omitempty"`

	window *window
}

func (v *vault) id() string   { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(v.Path))) }
func (v *vault) name() string { return filepath.Base(v.Path) }

type registry struct {
	Vaults  map[string]*vault `json:"vaults"`
	CLI     bool              `json:"cli"`
	Standin bool              `json:"standin"`
}

func (o *obsidian) registryPath() string {
	folder := map[string]string{"darwin": "Library/Application Support", "windows": "AppData/Roaming"}[runtime.GOOS]
	return filepath.Join(o.home, cmp.Or(folder, ".config"), "obsidian", "obsidian.json")
}

// takeLock leaves Chromium's single-instance lock, which outlives the app as it would a killed one.
func (o *obsidian) takeLock() {
	host, _ := os.Hostname()
	lock := filepath.Join(filepath.Dir(o.registryPath()), "SingletonLock")
	_ = os.Remove(lock)
	_ = os.Symlink(fmt.Sprint(host, "-", os.Getpid()), lock) // Windows has no such lock
}

// loadRegistry opens the vaults that were open when the app last quit.
func (o *obsidian) loadRegistry() error {
	data, err := os.ReadFile(o.registryPath())
	if os.IsNotExist(err) {
		return nil
	}
	var saved registry
	if err != nil || json.Unmarshal(data, &saved) != nil || !saved.Standin {
		return fmt.Errorf("%s is not the stand-in's; set HOME to a scratch folder", o.registryPath())
	}
	for _, v := range saved.Vaults {
		o.vaults = append(o.vaults, v)
	}
	slices.SortFunc(o.vaults, func(a, b *vault) int { return cmp.Compare(a.Time, b.Time) })
	for _, v := range o.vaults {
		if v.Open {
			if err := o.open(v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *obsidian) saveRegistry() error {
	saved := registry{Vaults: map[string]*vault{}, CLI: true, Standin: true}
	for _, v := range o.vaults {
		saved.Vaults[v.id()] = v
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	path := o.registryPath()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func (o *obsidian) register(folder string) *vault {
	folder, _ = filepath.Abs(folder)
	for _, v := range o.vaults {
		if v.Path == folder {
			return v
		}
	}
	o.vaults = append(o.vaults, &vault{Path: folder})
	return o.vaults[len(o.vaults)-1]
}

func (o *obsidian) open(v *vault) (err error) {
	if v.window == nil {
		if v.window, err = newWindow(v.Path); err != nil {
			return err
		}
	}
	v.Open, v.Time = true, time.Now().UnixMilli()
	if len(o.focus) > 0 {
		v.Time = max(v.Time, o.focus[len(o.focus)-1].Time+1)
	}
	o.focus = append(slices.DeleteFunc(o.focus, func(other *vault) bool { return other == v }), v)
	return o.saveRegistry()
}

func (o *obsidian) close(v *vault) error {
	v.Open, v.window = false, nil
	o.focus = slices.DeleteFunc(o.focus, func(other *vault) bool { return other == v })
	return o.saveRegistry()
}

// pick takes the first vault with this id or name; with no name, the one that
// holds the working directory, else the one in front.
func (o *obsidian) pick(name, cwd string) *vault {
	const separator = string(filepath.Separator)
	for _, v := range o.vaults {
		if name == v.id() || strings.EqualFold(name, v.name()) || name == "" && strings.HasPrefix(cwd+separator, v.Path+separator) {
			return v
		}
	}
	if name != "" || len(o.focus) == 0 {
		return nil
	}
	return o.focus[len(o.focus)-1]
}

func (o *obsidian) listVaults(verbose bool) string {
	var lines []string
	for _, v := range o.vaults {
		if verbose {
			lines = append(lines, v.name()+"\t"+v.Path)
		} else {
			lines = append(lines, v.name())
		}
	}
	return strings.Join(lines, "\n")
}
