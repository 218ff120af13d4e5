package settings

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
)

// Dataview is the Dataview plugin's settings, with their defaults filled in.
type Dataview struct {
	dataview.Settings
	EnableInlineDataview bool   `json:"enableInlineDataview"`
	InlineQueryPrefix    string `json:"inlineQueryPrefix"`
	InlineJsQueryPrefix  string `json:"inlineJsQueryPrefix"`
	DataviewJsKeyword    string `json:"dataviewJsKeyword"`
}

// Dataview returns that plugin's settings, whether or not it is enabled.
func (s *Settings) Dataview(ctx context.Context) (Dataview, error) {
	settings := Dataview{
		Settings:             dataview.DefaultSettings(),
		EnableInlineDataview: true, InlineQueryPrefix: "=", InlineJsQueryPrefix: "$=", DataviewJsKeyword: "dataviewjs",
	}
	err := s.consult(ctx, dataFile(DataviewID), &settings)
	return settings, err
}

// SureInlinePrefix opens an inline query even where Dataview may be absent: "=SUM(A1)" is none.
const SureInlinePrefix = "= "

// InlineQueryPrefix returns what opens a code span that Dataview evaluates, or "" if it evaluates none.
func (s *Settings) InlineQueryPrefix(ctx context.Context) (string, error) {
	if possible, err := s.MayBeEnabled(ctx, DataviewID); !possible {
		return "", err
	}
	if enabled, err := s.Enabled(ctx, DataviewID); !enabled {
		return SureInlinePrefix, err
	}
	settings, err := s.Dataview(ctx)
	if !settings.EnableInlineDataview {
		return "", err
	}
	return settings.InlineQueryPrefix, err
}

// bookmark is an entry of bookmarks.json, or the whole file.
type bookmark struct {
	Type  string     `json:"type"`
	Path  string     `json:"path"`
	Items []bookmark `json:"items"`
}

// BookmarkedFiles returns the paths of the files that are bookmarked, in any group.
func (s *Settings) BookmarkedFiles(ctx context.Context) ([]string, error) {
	var root bookmark
	err := s.consult(ctx, bookmarksFile, &root)
	return root.files(nil), err
}

func (b bookmark) files(paths []string) []string {
	if b.Type == "file" {
		paths = append(paths, b.Path)
	}
	for _, item := range b.Items {
		paths = item.files(paths)
	}
	return paths
}
