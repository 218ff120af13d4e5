package server

import (
	"maps"
	"reflect"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
)

// Reload returns a server for new settings, and leaves s as it is: calls that
// have begun on s end under its settings. Close s once no more can begin.
//
// The two share the audit log, whatever config.Audit says, and each open vault
// that the new settings treat as the old did, with its index.
func (s *Server) Reload(config Config) (*Server, error) {
	config.Audit = s.config.Audit
	next, err := newServer(config, s.options, s.folders)
	if err != nil {
		return nil, err
	}
	next.audit, next.limiter = s.audit, s.limiter
	if !reflect.DeepEqual(s.config.withoutCallers(), config.withoutCallers()) {
		return next, nil
	}
	for name, served := range next.vaults {
		if old := s.vaults[name]; old != nil {
			served.takeOver(old)
		}
	}
	return next, nil
}

// withoutCallers leaves out the settings that an open vault does not depend on,
// and those that takeOver compares itself. So any other, a new one too, has
// the vaults opened again when it changes.
func (c Config) withoutCallers() Config {
	c.Preset, c.Tools, c.Profiles, c.RateLimit, c.HTTP = "", policy.Tools{}, nil, policy.Rate{}, HTTPConfig{}
	c.Vault, c.Vaults, c.Paths, c.VaultPaths, c.Review = "", nil, policy.Paths{}, nil, false
	return c
}

// takeOver keeps old's open vault, if opening it again would give the same.
func (v *servedVault) takeOver(old *servedVault) {
	opened := old.opened.Load()
	same := v.options.Named == old.options.Named && v.options.ReadOnly == old.options.ReadOnly &&
		reflect.DeepEqual(v.options.Guard, old.options.Guard)
	if opened == nil || !same || !opened.HidesOwn(v.options.Private) {
		return
	}
	// The vault knows the top-level rules by their guard's address.
	for _, granted := range v.registry.grants() {
		if granted.guard == v.options.Guard {
			granted.guard = old.options.Guard
		}
	}
	v.options.Guard = old.options.Guard
	v.heirs = old.heirs
	v.heirs.Add(1)
	v.opened.Store(opened)
	opened.ForgetViews()
}

// grants lists what every kind of caller is granted.
func (r *registry) grants() []*grant {
	return slices.AppendSeq([]*grant{r.local}, maps.Values(r.remote))
}
