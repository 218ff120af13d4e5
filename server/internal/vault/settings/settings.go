// Package settings says what a vault's own settings folder, usually .obsidian,
// holds: the settings of Obsidian and its plugins, typed and with their defaults
// filled in. That folder is read and never written.
//
// All the files are fetched together when the first is needed, since through
// the CLI each fetch is a call, and each is decoded only when it is asked for.
//
// A missing file, or key, means the default. A damaged file is read in one of
// two ways. Where it decides the place of a write, decode refuses, since the
// default would put the note where its owner never looks. Anywhere else consult
// goes on with the defaults, and leaves a warning for the call's result.
package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

const (
	appFile       = "app.json"
	dailyFile     = "daily-notes.json"
	templatesFile = "templates.json"
	typesFile     = "types.json"
	bookmarksFile = "bookmarks.json"
	graphFile     = "graph.json"
	pluginsFile   = "community-plugins.json"
)

// Files returns the files that any question about settings fetches.
// Excalidraw's is not among them: it holds a shape library of many megabytes.
func Files() []string {
	return []string{
		appFile, dailyFile, templatesFile, typesFile, bookmarksFile, graphFile, pluginsFile,
		dataFile(TasksID), dataFile(KanbanID), dataFile(DataviewID),
		dataFile(PeriodicNotesID), dataFile(CalendarID), dataFile(TemplaterID),
	}
}

// Loader returns those of the named files that the settings folder holds.
type Loader func(ctx context.Context, names []string) (map[string][]byte, error)

// Settings reads the vault's own Obsidian settings, for one call.
type Settings struct {
	// OutsideLocale is what the app keeps outside the vault, as the server's own settings give it.
	OutsideLocale Locale

	load     Loader
	fetched  []string
	raw      map[string][]byte
	warnings []string
	names    []Name
}

// New returns settings that call load when they are first needed.
func New(load Loader) *Settings { return &Settings{load: load} }

// SettingsWarnings names the damaged files that this call has gone on without.
// A change adds them to its result by itself; a read tool must ask.
func (s *Settings) SettingsWarnings() []string { return s.warnings }

// fetch makes sure that the named files have been looked for.
func (s *Settings) fetch(ctx context.Context, names ...string) error {
	known := func(name string) bool { return slices.Contains(s.fetched, name) }
	if !slices.ContainsFunc(names, func(name string) bool { return !known(name) }) {
		return nil
	}
	wanted := slices.DeleteFunc(append(Files(), names...), known)
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	files, err := s.load(ctx, wanted)
	if err != nil {
		return err
	}
	if s.raw == nil {
		s.raw = map[string][]byte{}
	}
	maps.Copy(s.raw, files)
	s.fetched = append(s.fetched, wanted...)
	return nil
}

// decode reads a file over the defaults in into, and refuses a damaged one.
func (s *Settings) decode(ctx context.Context, name string, into any) error {
	if err := s.fetch(ctx, name); err != nil {
		return err
	}
	if err := s.unmarshal(name, into); err != nil {
		return fault.Conflict.Errorf("%s; %s", damaged(name, err), remedy)
	}
	return nil
}

// consult is decode for a file that the call can do without. Its error is only ever the store's.
func (s *Settings) consult(ctx context.Context, name string, into any) error {
	if err := s.fetch(ctx, name); err != nil {
		return err
	}
	if err := s.unmarshal(name, into); err != nil {
		s.warn("%s, so defaults were used; %s", damaged(name, err), remedy)
	}
	return nil
}

func (s *Settings) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

// unmarshal leaves into as it is for text that is no JSON. After a value of
// the wrong type, the other keys have still been read.
func (s *Settings) unmarshal(name string, into any) error {
	if string(s.raw[name]) == store.UnreadableSetting {
		return errors.New("it cannot be read")
	}
	text, _ := markdown.Decode(s.raw[name])
	if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text == "" {
		// A plugin never saves nothing, so that is a write or a sync that was cut short.
		if _, exists := s.raw[name]; exists && strings.Contains(name, "plugins") {
			return errors.New("it is empty")
		}
		return nil
	}
	err := json.Unmarshal([]byte(text), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok { // its own text speaks of Go's types
		kind, _, _ := strings.Cut(wrong.Value, " ")
		return fmt.Errorf("%s has the wrong type, %s", cmp.Or(wrong.Field, "its content"), kind)
	}
	return err
}

const remedy = "repair it, or change that setting in Obsidian to have it written again"

func damaged(name string, err error) string {
	return fmt.Sprintf("the vault's settings file %s is not valid (%v)", name, err)
}
