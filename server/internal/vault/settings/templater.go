package settings

import (
	"context"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/jsregexp"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Templater is that plugin's settings. All are empty unless it is enabled.
type Templater struct {
	Enabled bool   `json:"-"`
	Folder  string `json:"templates_folder"`

	FolderTemplates []struct{ Folder, Template string } `json:"folder_templates"`
	FileTemplates   []struct{ Regex, Template string }  `json:"file_templates"`
	IgnoredFolders  []struct{ Folder string }           `json:"ignore_folders_on_creation"`

	// Mode, from version 2.21, stands for the three switches.
	Mode     string `json:"trigger_on_file_creation_mode"`
	Trigger  bool   `json:"trigger_on_file_creation"`
	ByFolder bool   `json:"enable_folder_templates"`
	ByRegex  bool   `json:"enable_file_templates"`
}

// Templater returns that plugin's settings.
func (s *Settings) Templater(ctx context.Context) (settings Templater, err error) {
	settings.ByFolder = true
	settings.Enabled, err = s.plugin(ctx, TemplaterID, &settings)
	settings.Folder = trimFolder(settings.Folder)
	if settings.Mode != "" {
		settings.Trigger, settings.ByFolder, settings.ByRegex = true, settings.Mode == "folder", settings.Mode == "regex"
	}
	return settings, err
}

// TemplateFor returns the template that Templater gives an empty new note, or "".
func (t Templater) TemplateFor(note string) string {
	within := func(folder string) bool {
		return strings.TrimSpace(folder) != "" && text.InFolder(text.Fold(note), text.Fold(trimFolder(folder)))
	}
	ignored := slices.ContainsFunc(t.IgnoredFolders, func(entry struct{ Folder string }) bool { return within(entry.Folder) })
	if !t.Trigger || ignored || t.Folder != "" && strings.Contains(note, t.Folder) {
		return ""
	}
	if t.ByFolder {
		nearest, depth := "", -1
		for _, entry := range t.FolderTemplates {
			if length := len(trimFolder(entry.Folder)); entry.Template != "" && within(entry.Folder) && length > depth {
				nearest, depth = entry.Template, length
			}
		}
		return trimFolder(nearest)
	}
	for _, entry := range t.FileTemplates {
		pattern, err := jsregexp.Compile(entry.Regex, jsregexp.Flags{})
		if !t.ByRegex || entry.Regex == "" || entry.Template == "" || err != nil {
			continue
		}
		if matches, _ := pattern.Match(note); matches {
			return trimFolder(entry.Template)
		}
	}
	return ""
}
