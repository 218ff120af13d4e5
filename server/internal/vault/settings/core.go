package settings

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// App is app.json.
type App struct {
	AttachmentFolderPath string   `json:"attachmentFolderPath"`
	NewFileLocation      string   `json:"newFileLocation"`
	NewFileFolderPath    string   `json:"newFileFolderPath"`
	NewLinkFormat        string   `json:"newLinkFormat"`
	UseMarkdownLinks     bool     `json:"useMarkdownLinks"`
	UserIgnoreFilters    []string `json:"userIgnoreFilters"`
}

// Templates is templates.json, with its defaults filled in.
type Templates struct {
	Folder     string `json:"folder"`
	DateFormat string `json:"dateFormat"`
	TimeFormat string `json:"timeFormat"`
}

// Links is App for a call that only spells links, and so can do without a damaged file.
func (s *Settings) Links(ctx context.Context) (App, error) {
	var settings App
	err := s.consult(ctx, appFile, &settings)
	return settings, err
}

// App returns the settings of files and links.
func (s *Settings) App(ctx context.Context) (App, error) {
	var settings App
	err := s.decode(ctx, appFile, &settings)
	return settings, err
}

// Templates returns the settings of templates.
func (s *Settings) Templates(ctx context.Context) (Templates, error) {
	var settings Templates
	err := s.consult(ctx, templatesFile, &settings)
	settings.Folder = trimFolder(settings.Folder)
	settings.DateFormat, settings.TimeFormat = cmp.Or(settings.DateFormat, "YYYY-MM-DD"), cmp.Or(settings.TimeFormat, "HH:mm")
	return settings, err
}

// PropertyTypes returns the types that the vault gives to properties, by folded name.
func (s *Settings) PropertyTypes(ctx context.Context) (map[string]string, error) {
	var settings struct {
		Types map[string]string `json:"types"`
	}
	err := s.consult(ctx, typesFile, &settings)
	types := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(settings.Types)) {
		types[text.Fold(name)] = settings.Types[name]
	}
	return types, err
}

// IsListProperty reports whether the vault gives a property the type of a list.
func (s *Settings) IsListProperty(ctx context.Context, name string) (bool, error) {
	var settings struct {
		Types map[string]string `json:"types"`
	}
	err := s.decode(ctx, typesFile, &settings)
	return slices.Contains([]string{"multitext", "tags", "aliases"}, settings.Types[name]), err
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
