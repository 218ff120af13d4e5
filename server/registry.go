package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
)

// registry holds every tool, and what each kind of caller is granted in one vault.
type registry struct {
	vault  string
	all    toolSet
	local  *grant
	remote map[string]*grant // by profile; "" is a caller with none
}

type toolSet = map[string]*tools.Tool

// grant is one kind of caller's tools, vaults, paths and rate.
type grant struct {
	tools.Grant
	guard  *policy.Guard
	rate   policy.Rate
	vaults vaultChoice
	review bool // its changes wait for the owner

	refusesScripts bool
}

// localRate only stops a runaway loop; no agent comes near it.
var localRate = policy.Rate{PerMinute: 1_200_000, Burst: 100_000}

func newRegistry(config Config, vault, ceiling string, private []string) (*registry, error) {
	r := &registry{vault: vault, all: setOf(tools.All()), remote: map[string]*grant{}}
	guard, err := policy.NewGuard(config.Paths)
	if err != nil {
		return nil, err
	}
	if guard, err = guard.Narrow(config.VaultPaths[vault]); err != nil {
		return nil, err
	}
	byDefault, err := config.defaultVault()
	if err != nil {
		return nil, err
	}
	allowed, err := r.preset("preset", config.Preset)
	if err != nil {
		return nil, err
	}
	if allowed, err = r.adjust("", allowed, config.Tools); err != nil {
		return nil, err
	}
	if ceiling != "" {
		below, err := r.preset("--preset", ceiling)
		if err != nil {
			return nil, err
		}
		allowed = intersect(allowed, below)
	}
	if !config.Eval.Enabled {
		delete(allowed, tools.EvalName)
	} else if guard.Restricted() {
		return nil, errors.New("eval.enabled: obsidian_eval would bypass the rules under paths and vaultPaths; turn it off, or remove those rules")
	}
	if err := tools.CommandRules(config.Commands.Allow).Check(); err != nil {
		return nil, fmt.Errorf("commands.allow: %w", err)
	} else if len(config.Commands.Allow) > 0 && guard.Restricted() {
		return nil, errors.New("commands.allow: a command would bypass the rules under paths and vaultPaths; empty the list, or remove those rules")
	}

	options := toolOptions(config, private)
	r.local = &grant{Grant: tools.Grant{Options: options, Tools: allowed, HostFiles: map[string]bool{}}, guard: guard, rate: localRate}
	for name := range allowed {
		r.local.HostFiles[name] = true
	}
	everyone := &grant{Grant: tools.Grant{Options: options, Tools: maps.Clone(allowed)}, guard: guard, rate: config.RateLimit}
	r.local.refusesScripts, everyone.refusesScripts = config.Scripts == "refuse", config.Scripts == "refuse"
	maps.DeleteFunc(everyone.Tools, func(_ string, tool *tools.Tool) bool { return tool.Local })
	r.local.review, everyone.review = config.Review, config.Review
	if r.local.vaults = chooseAmong(config.vaultNames(), byDefault); len(config.Vaults) == 0 {
		r.local.vaults = chooseAmong([]string{byDefault}, byDefault)
	}
	if r.local.vaults.hasUsual {
		everyone.vaults = chooseAmong([]string{byDefault}, byDefault)
	}
	for _, name := range slices.Sorted(maps.Keys(config.Profiles)) {
		if r.remote[name], err = r.narrow(everyone, "profiles."+name+".", config.Profiles[name]); err != nil {
			return nil, err
		}
	}
	everyone.keepNamed(nil)
	r.remote[""] = everyone
	return r, nil
}

// narrow applies a profile, which can take away but never add, vaults aside.
func (r *registry) narrow(top *grant, key string, profile Profile) (*grant, error) {
	narrowed := *top
	var err error
	if profile.Preset != "" {
		if narrowed.Tools, err = r.preset(key+"preset", profile.Preset); err != nil {
			return nil, err
		}
	}
	if narrowed.Tools, err = r.adjust(key, narrowed.Tools, profile.Tools); err != nil {
		return nil, err
	}
	narrowed.Tools = intersect(narrowed.Tools, top.Tools)
	narrowed.HostFiles = map[string]bool{}
	named := slices.Concat(profile.Tools.Allow, profile.Tools.Enable)
	for _, name := range named {
		narrowed.HostFiles[name] = true
	}
	narrowed.keepNamed(named)
	if narrowed.guard, err = top.guard.Narrow(profile.Paths); err != nil {
		return nil, fmt.Errorf("%s%w", key, err)
	}
	if narrowed.guard, err = narrowed.guard.Narrow(profile.VaultPaths[r.vault]); err != nil {
		return nil, err
	}
	if profile.Vaults != nil {
		narrowed.vaults = chooseAmong(profile.Vaults, top.vaults.usual)
	}
	narrowed.refusesScripts = top.refusesScripts || profile.Scripts == "refuse"
	narrowed.review = top.review || profile.Review
	narrowed.rate = policy.Rate{
		PerMinute: min(top.rate.PerMinute, cmp.Or(profile.RateLimit.PerMinute, top.rate.PerMinute)),
		Burst:     min(top.rate.Burst, cmp.Or(profile.RateLimit.Burst, top.rate.Burst)),
	}
	return &narrowed, errors.Join(atLeast(key+"rateLimit.perMinute", narrowed.rate.PerMinute, 1), atLeast(key+"rateLimit.burst", narrowed.rate.Burst, 1))
}

// keepNamed takes from a remote caller the tools that its profile has to name, and does not.
func (g *grant) keepNamed(named []string) {
	maps.DeleteFunc(g.Tools, func(name string, tool *tools.Tool) bool { return tool.Named && !slices.Contains(named, name) })
}

var presets = map[string]tools.Presets{"read-only": tools.ReadOnly, "safe-local": tools.SafeLocal, "full": tools.Full}

func (r *registry) preset(key, name string) (toolSet, error) {
	set := maps.Clone(r.all)
	if preset, some := presets[name]; some {
		maps.DeleteFunc(set, func(_ string, tool *tools.Tool) bool { return tool.Presets&preset == 0 })
	}
	return set, oneOf(key, name, "read-only", "safe-local", "full", "extended")
}

func (r *registry) adjust(key string, set toolSet, rules policy.Tools) (toolSet, error) {
	for list, names := range map[string][]string{"allow": rules.Allow, "enable": rules.Enable, "deny": rules.Deny} {
		for _, name := range names {
			if r.all[name] == nil {
				return nil, fmt.Errorf("%stools.%s: there is no tool %q%s", key, list, name,
					fault.DidYouMean(name, slices.Sorted(maps.Keys(r.all)), "; docs/tools.md lists them"))
			}
		}
	}
	// Under a narrow preset, only tools.allow is deliberate enough to add obsidian_eval.
	adjusted, added := maps.Clone(set), slices.DeleteFunc(slices.Clone(rules.Enable), func(name string) bool { return name == tools.EvalName })
	if rules.Allow != nil {
		adjusted, added = toolSet{}, rules.Allow
	}
	for _, name := range added {
		adjusted[name] = r.all[name]
	}
	for _, name := range rules.Deny {
		delete(adjusted, name)
	}
	return adjusted, nil
}

// grantOf returns what a caller may do. An unknown profile gets nothing.
func (r *registry) grantOf(caller policy.Caller) *grant {
	switch {
	case !caller.Remote():
		return r.local
	case caller.Transport != "" && r.remote[caller.Profile] != nil:
		return r.remote[caller.Profile]
	}
	return &grant{guard: r.local.guard}
}

// writes reports whether any granted tool changes the vault.
func (g *grant) writes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(g.Tools)), func(tool *tools.Tool) bool { return !tool.Hints.ReadOnly })
}

func toolOptions(config Config, private []string) tools.Options {
	states := map[string]tools.WorkflowState{}
	for name, state := range config.Workflow.States {
		states[name] = tools.WorkflowState(state)
	}
	return tools.Options{
		ResultBytes: config.Limits.ResultBytes,
		Imports:     tools.ImportOptions{Roots: config.Imports.AllowedRoots, Private: private, MaxBytes: config.Imports.MaxBytes, Collision: config.Imports.Collision},
		Workflow:    tools.WorkflowOptions{Property: config.Workflow.Property, States: states},
		Commands:    config.Commands.Allow,
	}
}

func setOf(list []*tools.Tool) toolSet {
	set := toolSet{}
	for _, tool := range list {
		set[tool.Name] = tool
	}
	return set
}

func intersect(set, other toolSet) toolSet {
	both := maps.Clone(set)
	maps.DeleteFunc(both, func(name string, _ *tools.Tool) bool { return other[name] == nil })
	return both
}
