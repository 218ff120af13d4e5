package settings

import (
	"context"
	"slices"
)

// The ids of the community plugins that we understand.
const (
	CalendarID      = "calendar"
	DataviewID      = "dataview"
	ExcalidrawID    = "obsidian-excalidraw-plugin"
	KanbanID        = "obsidian-kanban"
	PeriodicNotesID = "periodic-notes"
	TasksID         = "obsidian-tasks-plugin"
	TemplaterID     = "templater-obsidian"
)

func dataFile(id string) string { return "plugins/" + id + "/data.json" }

// Enabled reports whether the vault has a community plugin switched on. Its
// folder shows only that it is installed. If the list is damaged, none is on.
func (s *Settings) Enabled(ctx context.Context, id string) (bool, error) {
	var ids []string
	err := s.consult(ctx, pluginsFile, &ids)
	return slices.Contains(ids, id), err
}

// MayBeEnabled is Enabled, but true as well for a vault that has no list of
// plugins at all, as a copy that was made without its settings has none.
func (s *Settings) MayBeEnabled(ctx context.Context, id string) (bool, error) {
	enabled, err := s.Enabled(ctx, id)
	_, listed := s.raw[pluginsFile]
	return enabled || err == nil && !listed, err
}

// plugin reads an enabled plugin's settings over the defaults in into.
func (s *Settings) plugin(ctx context.Context, id string, into any) (enabled bool, err error) {
	if enabled, err = s.Enabled(ctx, id); !enabled {
		return false, err
	}
	return true, s.consult(ctx, dataFile(id), into)
}

// placingPlugin is plugin for settings that decide where a write goes, so damage
// refuses. A damaged list of plugins does too, if this one has settings to miss.
func (s *Settings) placingPlugin(ctx context.Context, id string, into any) (enabled bool, err error) {
	if err := s.fetch(ctx, dataFile(id)); err != nil {
		return false, err
	}
	if _, exists := s.raw[dataFile(id)]; exists {
		if err := s.decode(ctx, pluginsFile, new([]string)); err != nil {
			return false, err
		}
	}
	if enabled, err = s.Enabled(ctx, id); !enabled {
		return false, err
	}
	return true, s.decode(ctx, dataFile(id), into)
}
