package tools

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type noteListInput struct {
	Folder        string   `json:"folder,omitzero"`
	Recursive     *bool    `json:"recursive,omitzero" doc:"Default true"`
	Tag           string   `json:"tag,omitzero"`
	Extension     string   `json:"extension,omitzero" doc:"Default md; * for all files"`
	ModifiedAfter string   `json:"modifiedAfter,omitzero" doc:"RFC 3339 time, or a date"`
	Sort          string   `json:"sort,omitzero" enum:"path,modified"`
	Properties    []string `json:"properties,omitzero" doc:"Properties to include; * for all"`
	Folders       bool     `json:"folders,omitzero" doc:"List the folder tree instead"`
	Depth         int      `json:"depth,omitzero" min:"1" doc:"Of folders"`
	Paging
}

type noteListResult struct {
	Notes   []listedFile `json:"notes,omitzero"`
	Folders []folderSize `json:"folders,omitzero"`
	Page
}

type listedFile struct {
	Path       string              `json:"path"`
	Size       int64               `json:"size"`
	Modified   string              `json:"modified"`
	Properties markdown.Properties `json:"properties,omitzero"`
}

func listedFileOf(f index.File) listedFile {
	return listedFile{Path: f.Path, Size: f.Size, Modified: time.Unix(0, f.Modified).Format(time.RFC3339)}
}

var noteList = Read[noteListInput, noteListResult]{
	Name:   "note_list",
	Doc:    "List notes or other files by folder, tag or time of change.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in noteListInput) (result noteListResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		filter := index.FileFilter{
			Tag: in.Tag, Shallow: in.Recursive != nil && !*in.Recursive,
			Extension: strings.TrimLeft(cmp.Or(strings.TrimSpace(in.Extension), "md"), "*."),
		}
		if filter.ModifiedAfter, err = in.since(); err != nil {
			return result, err
		}
		if filter.Folder, err = c.Folder(ctx, in.Folder); err != nil {
			return result, err
		}
		if in.Folders {
			return in.listFolders(ctx, c, filter)
		}
		if in.Depth > 0 {
			return result, fault.InvalidArgument.Errorf("depth is for folders; for the files of one level, set recursive to false")
		}
		var (
			notes []listedFile
			total int
		)
		warnings, err := c.Query(ctx, func(v *index.View) error {
			var files []index.File
			files, total = v.List(filter, index.Order(in.Sort), window.of(c))
			notes = make([]listedFile, len(files))
			for i, f := range files {
				notes[i] = listedFileOf(f)
				notes[i].Properties = chosenProperties(v, f.Path, in.Properties)
			}
			return nil
		})
		result.Notes, result.Page = paginateFetched(c, window, notes, total, warnings)
		return result, err
	},
}

// since returns modifiedAfter in Unix nanoseconds, or 0. A date stands for its first moment.
func (in noteListInput) since() (int64, error) {
	text := strings.TrimSpace(in.ModifiedAfter)
	if text == "" {
		return 0, nil
	}
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		at, err = time.ParseInLocation("2006-01-02T15:04:05", text, time.Local)
	}
	if err != nil {
		if at, err = ParseDay(text); err != nil {
			return 0, fault.InvalidArgument.Errorf("modifiedAfter is %q; give a time such as 2027-01-03T14:05:00Z, or a date", clip(text, 100))
		}
		at = time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.Local)
	}
	// Sub saturates for the years that nanoseconds cannot count. One more keeps 1970 from meaning "none".
	return cmp.Or(int64(at.Sub(time.Unix(0, 0))), 1), nil
}

// areaOf resolves the path and folder arguments of a list.
func areaOf(ctx context.Context, c *Call, path, folder string) (area index.Area, err error) {
	if area.Folder, err = c.Folder(ctx, folder); err == nil && path != "" {
		area.Path, err = c.Resolve(ctx, path, vault.AnyFile)
	}
	return area, err
}

type vaultTagsInput struct {
	Path   string `json:"path,omitzero" doc:"Only this note"`
	Folder string `json:"folder,omitzero"`
	Prefix string `json:"prefix,omitzero"`
	Paging
}

type vaultTagsResult struct {
	Tags []index.TagCount `json:"tags"`
	Page
}

var vaultTags = Read[vaultTagsInput, vaultTagsResult]{
	Name:   "vault_tags",
	Doc:    "List tags, most used first, with the number of notes that have each.",
	Traits: Traits{Presets: Full | SafeLocal | ReadOnly},
	Run: func(ctx context.Context, c *Call, in vaultTagsInput) (result vaultTagsResult, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		area, err := areaOf(ctx, c, in.Path, in.Folder)
		if err != nil {
			return result, err
		}
		var tags []index.TagCount
		warnings, err := c.Query(ctx, func(v *index.View) error {
			tags = v.Tags(area, in.Prefix)
			return nil
		})
		result.Tags, result.Page = paginateAll(c, window, tags, warnings)
		return result, err
	},
}
