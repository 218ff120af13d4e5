package server

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

func (c Config) vaultNames() []string { return slices.Sorted(maps.Keys(c.Vaults)) }

// defaultVault returns the name under Vaults that Vault stands for. It is ""
// if there is no such list, or if Vault is empty and there are several.
func (c Config) defaultVault() (string, error) {
	names := c.vaultNames()
	switch {
	case slices.Contains(names, c.Vault):
		return c.Vault, nil
	case len(names) == 1 && c.Vault == "":
		return names[0], nil
	case len(names) == 0 || c.Vault == "":
		return "", nil
	}
	for _, name := range names {
		if sameFolder(c.Vaults[name], c.Vault) {
			return name, nil
		}
	}
	return "", fmt.Errorf("vault: %q is neither a name under vaults nor the folder of one; the choices are %s",
		c.Vault, strings.Join(names, ", "))
}

func below(folder, path string) (inside string, under bool) {
	return store.Below(store.RealPath(folder), store.RealPath(path))
}

func sameFolder(folder, other string) bool {
	inside, under := below(folder, other)
	return under && inside == "."
}

func (c Config) validateVaults() error {
	names := c.vaultNames()
	for _, name := range names {
		if name == "" || strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, unicode.IsControl) {
			return fmt.Errorf("vaults: %q cannot be a vault's name; use a word such as home, followed by its folder", name)
		}
		if !filepath.IsAbs(c.Vaults[name]) {
			return fmt.Errorf("vaults.%s: %q is not the path of a folder; give one such as ~/Notes", name, c.Vaults[name])
		}
	}
	for _, outer := range names {
		for _, inner := range names {
			if outer == inner {
				continue
			}
			if _, under := below(c.Vaults[outer], c.Vaults[inner]); under {
				return fmt.Errorf("vaults: %s lies in the folder of %s, whose callers would see its files; "+
					"keep one of them, and divide it with paths", inner, outer)
			}
		}
	}
	_, err := c.defaultVault()
	errs := []error{err, validateVaultPaths("vaultPaths", c.VaultPaths, names)}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		profile, key := c.Profiles[name], "profiles."+name
		errs = append(errs, validateVaultPaths(key+".vaultPaths", profile.VaultPaths, names))
		for _, listed := range profile.Vaults {
			errs = append(errs, knownVault(key+".vaults", listed, names))
		}
	}
	return errors.Join(errs...)
}

func validateVaultPaths(key string, rules map[string]policy.Paths, names []string) error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		errs = append(errs, knownVault(key, name, names), fromVaultRoot(key+"."+name, rules[name]))
		if _, err := policy.NewGuard(rules[name]); err != nil {
			errs = append(errs, fmt.Errorf("%s.%s%s", key, name, strings.TrimPrefix(err.Error(), "paths")))
		}
	}
	return errors.Join(errs...)
}

func knownVault(key, name string, names []string) error {
	if len(names) == 0 {
		return fmt.Errorf("%s: there is no vault %q; give it a folder under vaults", key, name)
	}
	return oneOf(key, name, names...)
}
