package server

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/obsidianclimcp/obsidian-cli-mcp/cli"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/catalog"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/derived"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/journal"
)

// servedVault is one of the server's vaults, opened at first use. Each has a
// registry of its own, since path rules and imports differ from vault to vault.
type servedVault struct {
	name     string // its key under vaults; "" if the settings have no such list
	registry *registry
	options  vault.Options
	cache    catalog.Cache
	engines  derived.Engines

	opening chan struct{} // held while looking for the vault
	opened  atomic.Pointer[vault.Vault]
	// heirs counts the other servers that hold the same open vault, after reloads.
	heirs *atomic.Int32
}

// addVaults sets up every vault of the settings, and touches none.
func (s *Server) addVaults() error {
	config := s.config
	folders := config.Vaults
	if len(folders) == 0 {
		folders = map[string]string{"": config.Vault}
	}
	engines, err := s.newEngines()
	if err != nil {
		return err
	}
	client := cli.New(cli.Options{Binary: config.Obsidian.Binary, Timeout: config.Obsidian.Timeout, LockDir: s.folders.locks})
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		// An import must not carry a file out of another vault, whose rules it would not know.
		notImported := slices.Clone(s.private)
		for other, folder := range folders {
			if other != name {
				notImported = append(notImported, folder)
			}
		}
		registry, err := newRegistry(config, name, s.options.Ceiling, notImported)
		if err != nil {
			return err
		}
		s.vaults[name] = &servedVault{
			name: name, registry: registry, opening: make(chan struct{}, 1), heirs: new(atomic.Int32),
			cache: s.indexCache(), engines: engines,
			options: vault.Options{
				Named: folders[name], Backend: config.Backend, CLI: client,
				Guard: registry.local.guard, Private: s.private,
				StateDir: s.folders.state, LockDir: s.folders.locks,
				Journal:   journal.Limits{MaxAge: config.Journal.MaxAge, MaxBytes: config.Journal.MaxBytes},
				NoteBytes: config.Limits.NoteBytes, ImportBytes: config.Imports.MaxBytes,
				HardDelete: config.Delete.Mode == "hard", Autocommit: config.Git.Autocommit,
				ReadOnly: !registry.local.writes(), Logger: s.options.Logger,
			},
		}
		s.registry = registry
	}
	return nil
}

// open looks for the vault until it has been found once.
func (v *servedVault) open(ctx context.Context) (*vault.Vault, error) {
	if opened := v.opened.Load(); opened != nil {
		return opened, nil
	}
	select {
	case v.opening <- struct{}{}:
		defer func() { <-v.opening }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if opened := v.opened.Load(); opened != nil {
		return opened, nil
	}
	opened, err := vault.Open(ctx, v.options)
	if v.name != "" && fault.Is(err, fault.AppUnavailable) { // whose advice, to name a vault, does not fit
		return nil, fault.AppUnavailable.Errorf("the folder of the vault %q is not there; "+
			"try again once it is back, or have its owner run `obsidian-cli-mcp doctor`", v.name)
	} else if err != nil {
		return nil, err
	}
	opened.UseCache(v.cache)
	opened.UseEngines(v.engines)
	if v.name != "" {
		opened.Name = v.name
	}
	v.opened.Store(opened)
	return opened, nil
}

// release closes the vault, unless another server holds it too.
func (v *servedVault) release() {
	if opened := v.opened.Swap(nil); opened != nil && v.heirs.Add(-1) < 0 {
		opened.Close()
	}
}

// vaultChoice is the vaults that one kind of caller may use.
type vaultChoice struct {
	names []string
	// usual is the vault of a call that names none, if hasUsual.
	usual    string
	hasUsual bool
}

// chooseAmong makes the settings' default the usual one of names, or else the only one.
func chooseAmong(names []string, byDefault string) vaultChoice {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) == 1 {
		byDefault = names[0]
	}
	return vaultChoice{names: names, usual: byDefault, hasUsual: slices.Contains(names, byDefault)}
}

// pick returns the vault that a call means. A vault of other callers gets the
// same answer as one that does not exist.
func (c vaultChoice) pick(named string) (string, error) {
	switch {
	case len(c.names) == 0:
		return "", fault.Denied.Errorf("this caller has no vault; list one under vaults in its profile")
	case named == "" && c.hasUsual:
		return c.usual, nil
	case named == "":
		return "", fault.InvalidArgument.Errorf("there is no default vault; give vault (to a command, --vault) as one of %q", c.names)
	case !slices.Contains(c.names, named):
		return "", fault.NotFound.Errorf("there is no such vault; give vault as one of %q", c.names)
	}
	return named, nil
}
