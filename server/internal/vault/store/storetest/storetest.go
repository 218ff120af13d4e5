// Package storetest is the contract suite that every store.Store must pass.
package storetest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Run tests a store. Each test calls open with a new folder, which it then
// also reads and changes behind the store's back.
func Run(t *testing.T, open func(t *testing.T, dir string) store.Store) {
	for _, test := range append(readTests, writeTests...) {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			parent, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			v := &vault{T: t, dir: filepath.Join(parent, "Vault")}
			v.must(os.Mkdir(v.dir, 0o755))
			v.store = open(t, v.dir)
			test.run(v)
		})
	}
}

type test struct {
	name string
	run  func(*vault)
}

// vault is one test's folder and the store over it.
type vault struct {
	*testing.T
	dir   string
	store store.Store
}

// files maps paths to contents. A path that ends in a slash is a folder.
type files map[string]string

func (v *vault) must(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v *vault) put(tree files) {
	v.Helper()
	for path, text := range tree {
		place := filepath.Join(v.dir, path)
		if strings.HasSuffix(path, "/") {
			v.must(os.MkdirAll(place, 0o755))
			continue
		}
		v.must(os.MkdirAll(filepath.Dir(place), 0o755))
		v.must(os.WriteFile(place, []byte(text), 0o644))
	}
}

func (v *vault) link(path, target string) {
	v.Helper()
	Symlink(v.T, target, filepath.Join(v.dir, path))
}

// Symlink makes one, or skips the test. Windows may lack the right to, and Wine only says that it has.
func Symlink(t testing.TB, target, link string) {
	t.Helper()
	made := os.Symlink(filepath.FromSlash(target), link)
	if _, seen := os.Readlink(link); made != nil || seen != nil {
		t.Skip("cannot make symlinks here:", made, seen)
	}
}

// skipIfNamesFold skips a test that needs two names which differ only in case.
func (v *vault) skipIfNamesFold() {
	if _, err := os.Stat(filepath.Join(v.dir, "..", "VAULT")); err == nil {
		v.Skip("this file system ignores case")
	}
}

// tree returns the files and empty folders under the vault's parent, as paths from the vault.
func (v *vault) tree() files {
	v.Helper()
	tree := files{}
	v.must(filepath.WalkDir(filepath.Dir(v.dir), func(place string, entry fs.DirEntry, err error) error {
		if err != nil || place == v.dir {
			return err
		}
		path, _ := filepath.Rel(v.dir, place)
		if path = filepath.ToSlash(path); entry.Type().IsRegular() {
			data, err := os.ReadFile(place)
			tree[path] = string(data)
			return err
		}
		if children, _ := os.ReadDir(place); entry.IsDir() && len(children) == 0 {
			tree[path+"/"] = ""
		}
		return nil
	}))
	return tree
}

func (v *vault) holds(want files) {
	v.Helper()
	if got := v.tree(); !maps.Equal(got, want) {
		v.Fatalf("the vault holds\n%.200q\nwant\n%.200q", got, want)
	}
}

func (v *vault) find(path string, want store.Want) store.Found {
	v.Helper()
	found, err := v.store.Find(v.Context(), path, want)
	if err != nil {
		v.Fatalf("Find(%q): %v", path, err)
	}
	return found
}

func (v *vault) apply(steps ...store.Step) {
	v.Helper()
	for _, step := range steps {
		if _, err := v.store.Apply(v.Context(), step); err != nil {
			v.Fatalf("%s %q: %v", step.Op, step.Path, err)
		}
	}
	v.must(v.store.Flush(v.Context()))
}

// refuses checks that a step fails, with want unless that is nil, and changes nothing.
func (v *vault) refuses(step store.Step, want error) {
	v.Helper()
	before := v.tree()
	_, err := v.store.Apply(v.Context(), step)
	if err == nil || errors.Is(err, store.ErrOutcomeUnknown) || want != nil && !errors.Is(err, want) {
		v.Errorf("%s %q: got %v, want the refusal %v", step.Op, step.Path, err, want)
	}
	v.holds(before)
}

// Create returns the step that writes a new file.
func Create(path, text string) store.Step {
	return store.Step{Op: store.Create, Path: path, After: []byte(text)}
}

// Replace returns the step that turns one text into another.
func Replace(path, before, after string) store.Step {
	return store.Step{Op: store.Replace, Path: path, Hash: store.Hash([]byte(before)), Before: []byte(before), After: []byte(after)}
}

// Move returns the step that renames the file with this text.
func Move(path, to, text string) store.Step {
	return store.Step{Op: store.Move, Path: path, To: to, Hash: store.Hash([]byte(text))}
}

// Remove returns the step that erases the file with this text.
func Remove(path, text string) store.Step {
	return store.Step{Op: store.Remove, Path: path, Hash: store.Hash([]byte(text))}
}
