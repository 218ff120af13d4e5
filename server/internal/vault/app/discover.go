package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Target is a vault.
type Target struct {
	Name string
	ID   string // empty when Obsidian's registry does not know the vault
	Root string // absolute

	active int64 // when the app named it as the vault in front, in Unix nanoseconds
}

const howToName = "name the vault or its folder with --vault or OBSIDIAN_MCP_VAULT"

// Discover finds the vault with this name or folder path. With none named it
// is the one active in the app, else the one last open. With a nil client the
// CLI is never run. It opens no file of the vault.
func Discover(ctx context.Context, client *cli.Client, named string) (Target, error) {
	switch {
	case strings.TrimSpace(named) == "":
		return activeVault(ctx, client)
	case strings.ContainsAny(named, `/\`) || named == "~" || named == "." || named == "..":
		return folderVault(named)
	}
	return namedVault(ctx, client, strings.TrimSpace(named))
}

func targetAt(root string) Target {
	entry, _ := registryEntry(root)
	return Target{Name: norm.NFC.String(filepath.Base(root)), ID: entry.ID, Root: filepath.Clean(root)}
}

func activeVault(ctx context.Context, client *cli.Client) (Target, error) {
	vaults := cli.Vaults()
	open := openOnes(vaults)
	var silent error
	if client != nil {
		root, err := activeRoot(ctx, client)
		if err == nil {
			target := targetAt(root)
			target.active = time.Now().UnixNano()
			return target, nil
		}
		// A guess would hold for the life of the process.
		if !errors.Is(err, store.ErrUnavailable) && len(open) != 1 {
			return Target{}, fmt.Errorf("cannot tell which vault is active: %w; try again, or %s", err, howToName)
		}
		silent = client.Silence("").Err()
	}
	for _, vault := range append(open, vaults...) {
		if isGone(vault.Path) {
			continue
		}
		if silent != nil { // it is the vault in front, so nobody need wait for it again
			client.Silence(vault.Path).Set(silent)
		}
		return targetAt(vault.Path), nil
	}
	return Target{}, errors.New("no vault found; open one in Obsidian, or " + howToName)
}

func folderVault(path string) (Target, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		home, err := os.UserHomeDir()
		if err != nil {
			return Target{}, fmt.Errorf("cannot expand the vault's path %q: %w", path, err)
		}
		path = home + path[1:]
	}
	root, err := filepath.Abs(path)
	if err != nil {
		return Target{}, fmt.Errorf("cannot resolve the vault's path %q: %w", path, err)
	}
	if isGone(root) {
		return Target{}, fmt.Errorf("the vault %q does not exist or is not a folder; %s", root, howToName)
	}
	return targetAt(root), nil
}

// isGone lets a folder pass that we may not look at: the app still can.
func isGone(folder string) bool {
	info, err := os.Stat(folder)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir()
}

func namedVault(ctx context.Context, client *cli.Client, name string) (Target, error) {
	known := cli.Vaults()
	fits := vaultsNamed(known, name)
	if len(fits) == 0 && client != nil {
		known = append(known, vaultsInApp(ctx, client)...)
		fits = vaultsNamed(known, name)
	}
	switch {
	case len(fits) == 1:
		return folderVault(fits[0].Path)
	case len(fits) > 1:
		return Target{}, fmt.Errorf("several vaults are called %q (%s); give the path of the one you mean", name, describe(fits, filepath.Clean))
	case !isGone(name):
		return folderVault(name)
	case len(known) == 0:
		return Target{}, fmt.Errorf("no vault is called %q, and Obsidian lists none; give the path of its folder", name)
	}
	return Target{}, fmt.Errorf("no vault is called %q; Obsidian knows %s; give one of those, or the path of a folder", name, describe(known, filepath.Base))
}

// vaultsNamed matches as the CLI does, by id or by folder name in any case.
// The registry keeps folders that were moved or deleted, which do not count
// against one that is there.
func vaultsNamed(vaults []cli.Vault, name string) []cli.Vault {
	var fits []cli.Vault
	for _, vault := range vaults {
		seen := slices.ContainsFunc(fits, func(fit cli.Vault) bool { return fit.Path == vault.Path })
		if !seen && (vault.ID == name || text.Fold(filepath.Base(vault.Path)) == text.Fold(name)) {
			fits = append(fits, vault)
		}
	}
	if present := slices.DeleteFunc(slices.Clone(fits), func(v cli.Vault) bool { return isGone(v.Path) }); len(present) > 0 {
		return present
	}
	return fits
}

// vaultsInApp covers an app whose registry is not where we look for it.
func vaultsInApp(ctx context.Context, client *cli.Client) []cli.Vault {
	var output string
	_ = repeat(func() (err error) { // with no answer there are none to add
		output, err = client.Run(ctx, "vaults", "verbose")
		return err
	})
	var vaults []cli.Vault
	for line := range strings.Lines(output) {
		if _, path, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); isFolderPath(path) {
			vaults = append(vaults, cli.Vault{Path: filepath.Clean(path)})
		}
	}
	return vaults
}

func openOnes(vaults []cli.Vault) []cli.Vault {
	return slices.DeleteFunc(slices.Clone(vaults), func(vault cli.Vault) bool { return !vault.Open })
}

func describe(vaults []cli.Vault, label func(path string) string) string {
	var labels []string
	for _, vault := range vaults {
		labels = append(labels, fmt.Sprintf("%q", label(vault.Path)))
	}
	slices.Sort(labels)
	return strings.Join(slices.Compact(labels), ", ")
}

// registryEntry finds a folder in Obsidian's registry, preferring an open entry.
func registryEntry(root string) (cli.Vault, bool) {
	vaults := cli.Vaults()
	vaults = append(openOnes(vaults), vaults...)
	// Comparing names first spares a look at every other vault's folder.
	for _, same := range []func(a, b string) bool{sameSpelling, sameFolder} {
		if i := slices.IndexFunc(vaults, func(vault cli.Vault) bool { return same(vault.Path, root) }); i >= 0 {
			return vaults[i], true
		}
	}
	return cli.Vault{}, false
}

func isFolderPath(text string) bool { return filepath.IsAbs(text) && !strings.Contains(text, "\n") }

func sameSpelling(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) }

func sameFolder(a, b string) bool {
	if sameSpelling(a, b) {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
