// Package settings says what a vault's own settings folder, usually .obsidian,
// holds: the settings of Obsidian and its plugins, typed and with their defaults
// filled in. That folder is read and never written.
package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/store"
)

// Settings reads the vault's own Obsidian settings, once per call.
type Settings struct {
	load func(context.Context) (map[string][]byte, error)
	raw  map[string][]byte
}

// New returns settings that call load, for the files by name, when they are first needed.
func New(load func(context.Context) (map[string][]byte, error)) *Settings {
	return &Settings{load: load}
}

// App is app.json.
type App struct {
	AttachmentFolderPath string   `json:"attachmentFolderPath"`
	NewFileLocation      string   `json:"newFileLocation"`
	NewFileFolderPath    string   `json:"newFileFolderPath"`
	NewLinkFormat        string   `json:"newLinkFormat"`
	UseMarkdownLinks     bool     `json:"useMarkdownLinks"`
	UserIgnoreFilters    []string `json:"userIgnoreFilters"`
}

// Daily is daily-notes.json, with its defaults filled in.
type Daily struct {
	Folder   string `json:"folder"`
	Format   string `json:"format"`
	Template string `json:"template"`
}

// Templates is templates.json, with its defaults filled in.
type Templates struct {
	Folder     string `json:"folder"`
	DateFormat string `json:"dateFormat"`
	TimeFormat string `json:"timeFormat"`
}

// App returns the settings of files and links.
func (s *Settings) App(ctx context.Context) (App, error) {
	var settings App
	err := s.decode(ctx, "app.json", &settings)
	return settings, err
}

// Daily returns the settings of daily notes.
func (s *Settings) Daily(ctx context.Context) (Daily, error) {
	var settings Daily
	err := s.decode(ctx, "daily-notes.json", &settings)
	settings.Folder, settings.Template = trimFolder(settings.Folder), trimFolder(settings.Template)
	settings.Format = cmp.Or(strings.TrimSpace(settings.Format), "YYYY-MM-DD")
	return settings, err
}

// Templates returns the settings of templates.
func (s *Settings) Templates(ctx context.Context) (Templates, error) {
	var settings Templates
	err := s.decode(ctx, "templates.json", &settings)
	settings.Folder = trimFolder(settings.Folder)
	settings.DateFormat, settings.TimeFormat = cmp.Or(settings.DateFormat, "YYYY-MM-DD"), cmp.Or(settings.TimeFormat, "HH:mm")
	return settings, err
}

// IsListProperty reports whether the vault gives a property the type of a list.
func (s *Settings) IsListProperty(ctx context.Context, name string) (bool, error) {
	var settings struct {
		Types map[string]string `json:"types"`
	}
	err := s.decode(ctx, "types.json", &settings)
	return slices.Contains([]string{"multitext", "tags", "aliases"}, settings.Types[name]), err
}

// TasksUseDataview reports whether the Tasks plugin is set to Dataview's
// notation, in which it does not read emoji.
func (s *Settings) TasksUseDataview(ctx context.Context) (bool, error) {
	var settings struct {
		TaskFormat string `json:"taskFormat"`
	}
	err := s.decode(ctx, store.TasksSettings, &settings)
	return settings.TaskFormat == "dataview", err
}

// decode refuses a broken file, since its defaults would put notes in the wrong place.
func (s *Settings) decode(ctx context.Context, name string, into any) error {
	if s.raw == nil {
		files, err := s.load(ctx)
		if err != nil {
			return err
		}
		s.raw = files
	}
	text, _ := markdown.Decode(s.raw[name])
	if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), into); err != nil {
		return fault.Conflict.Errorf("the vault's settings file %s is not valid (%w); repair it, or change that setting in Obsidian to have it written again", name, err)
	}
	return nil
}

// NewNoteFolder returns where the vault puts new notes. With no note on screen
// to go by, "the current folder" is the root.
func (a App) NewNoteFolder() string {
	if a.NewFileLocation == "folder" {
		return trimFolder(a.NewFileFolderPath)
	}
	return ""
}

// AttachmentFolder returns where the vault puts the attachments of a note.
func (a App) AttachmentFolder(note string) string {
	if setting := strings.TrimSpace(a.AttachmentFolderPath); setting == "." || strings.HasPrefix(setting, "./") {
		return trimFolder(path.Join("/", text.FolderOf(note), setting))
	}
	return trimFolder(a.AttachmentFolderPath)
}

func trimFolder(setting string) string { return strings.Trim(strings.TrimSpace(setting), `/\`) }
