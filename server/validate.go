package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/policy"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// leastResultBytes leaves room for a result's fixed fields and some content.
const leastResultBytes = 1000

// validate checks the values that the registry does not.
func (c Config) validate() error {
	errs := []error{
		oneOf("backend", c.Backend, "auto", vault.BackendCLI, vault.BackendFiles),
		oneOf("delete.mode", c.Delete.Mode, "trash", "hard"),
		oneOf("imports.collision", c.Imports.Collision, "increment", "error", "overwrite"),
		atLeast("obsidian.timeout", c.Obsidian.Timeout, 10*time.Millisecond),
		atLeast("journal.maxAge", c.Journal.MaxAge, time.Millisecond),
		atLeast("journal.maxBytes", c.Journal.MaxBytes, 1),
		atLeast("imports.maxBytes", c.Imports.MaxBytes, 1),
		atLeast("limits.resultBytes", c.Limits.ResultBytes, leastResultBytes),
		atLeast("limits.noteBytes", c.Limits.NoteBytes, 1),
		atLeast("limits.requestBytes", c.Limits.RequestBytes, 1),
		atLeast("rateLimit.perMinute", c.RateLimit.PerMinute, 1),
		atLeast("rateLimit.burst", c.RateLimit.Burst, 1),
		oneOf("scripts", cmp.Or(c.Scripts, "allow"), "allow", "refuse"),
		c.Locale.validate(),
		c.Workflow.validate(),
		c.validateVaults(),
		fromVaultRoot("paths", c.Paths),
	}
	profiles := slices.Sorted(maps.Keys(c.Profiles))
	for _, name := range profiles {
		if name == "" {
			errs = append(errs, errors.New("profiles: a profile has no name, so it would apply to nobody; name it"))
		}
		errs = append(errs, fromVaultRoot("profiles."+name+".paths", c.Profiles[name].Paths))
		errs = append(errs, oneOf("profiles."+name+".scripts", cmp.Or(c.Profiles[name].Scripts, "allow"), "allow", "refuse"))
	}
	for i, token := range c.HTTP.Tokens {
		errs = append(errs, knownProfile(fmt.Sprintf("http.tokens[%d].profile", i), token.Profile, profiles))
	}
	for i, identity := range c.HTTP.Access.Identities {
		errs = append(errs, knownProfile(fmt.Sprintf("http.access.identities[%d].profile", i), identity.Profile, profiles))
	}
	return errors.Join(errs...)
}

func (l LocaleConfig) validate() error {
	if _, known := moment.Lookup(l.Language); l.Language != "" && !known {
		var names []string
		for _, locale := range moment.Locales() {
			names = append(names, locale.Name)
		}
		return oneOf("locale.language", l.Language, names...)
	}
	if l.WeekStart == "" {
		return nil
	}
	return oneOf("locale.weekStart", strings.ToLower(l.WeekStart), "sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
}

func (w WorkflowConfig) validate() error {
	if strings.TrimSpace(w.Property) == "" {
		return errors.New("workflow.property is empty; name the property that holds a note's state, such as status")
	}
	names := slices.Sorted(maps.Keys(w.States))
	for _, name := range names {
		if _, err := naming.CleanFolder(w.States[name].Folder); err != nil {
			return fmt.Errorf("workflow.states.%s.folder: %w", name, fault.From(err).Cause)
		}
		for _, next := range w.States[name].Next {
			if err := oneOf("workflow.states."+name+".next", next, names...); err != nil {
				return err
			}
		}
	}
	return nil
}

// fromVaultRoot refuses a rule that was pasted as a path of this machine, such as
// /Users/me/Vault/Private. Read from the vault's root, it would protect nothing.
func fromVaultRoot(key string, rules policy.Paths) error {
	for _, rule := range slices.Concat(rules.Allow, rules.Deny, rules.ReadOnly) {
		segments := strings.Split(strings.TrimSpace(rule), "/")
		if len(segments) < 4 || segments[0] != "" {
			continue
		}
		if _, err := os.Stat(strings.Join(segments[:3], "/")); err == nil {
			return fmt.Errorf("%s: %q is a path of this machine; write it from the vault's root, such as Projects/Private", key, rule)
		}
	}
	return nil
}

func oneOf(key, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s: unknown value %q%s The choices are %s", key, value, fault.DidYouMean(value, choices, "."), strings.Join(choices, ", "))
}

func atLeast[N ~int | ~int64](key string, value, least N) error {
	if value < least {
		return fmt.Errorf("%s: %v is too small; use %v or more", key, value, least)
	}
	return nil
}

func knownProfile(key, name string, profiles []string) error {
	switch {
	case name == "":
		return nil
	case len(profiles) == 0:
		return fmt.Errorf("%s: there is no profile %q; define it under profiles", key, name)
	}
	return oneOf(key, name, profiles...)
}
