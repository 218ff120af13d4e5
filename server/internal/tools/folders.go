package tools

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// folderLimit is higher than other lists' limit, since a folder takes few bytes and a tree is wanted whole.
const folderLimit = 500

type folderSize struct {
	Path  string `json:"path"`
	Files int    `json:"files"` // at any depth
}

// listFolders gives the tree beneath the filter's folder. Each folder counts the
// files that pass the filter, which unless asked otherwise are of any type.
func (in noteListInput) listFolders(ctx context.Context, c *Call, filter index.FileFilter) (result noteListResult, err error) {
	if len(in.Properties) > 0 || in.Sort == string(index.ByModified) {
		return result, fault.InvalidArgument.Errorf("folders have no properties and are listed by path; leave properties and sort out")
	}
	window, err := in.window(folderLimit)
	if err != nil {
		return result, err
	}
	depth := cmp.Or(in.Depth, math.MaxInt)
	if filter.Shallow {
		depth, filter.Shallow = 1, false
	}
	if strings.TrimSpace(in.Extension) == "" {
		filter.Extension = ""
	}
	visible, err := c.Folders(ctx)
	if err != nil {
		return result, err
	}
	direct := map[string]int{}
	warnings, err := c.Query(ctx, func(v *index.View) error {
		for file := range v.Filtered(filter) {
			direct[text.FolderOf(file.Path())]++
		}
		return nil
	})
	if err != nil {
		return result, err
	}
	// The visible folders take in the empty ones, and the files' folders those that only lead to visible files.
	beneath := map[string]int{}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(visible, maps.Keys(direct))))) {
		for above := folder; above != "" && text.InFolder(above, filter.Folder); above = text.FolderOf(above) {
			beneath[above] += direct[folder]
		}
	}
	var folders []folderSize
	for _, folder := range slices.Sorted(maps.Keys(beneath)) {
		if strings.Count(strings.TrimPrefix(folder, filter.Folder+"/"), "/") < depth {
			folders = append(folders, folderSize{folder, beneath[folder]})
		}
	}
	result.Folders, result.Page = paginateAll(c, window, folders, warnings)
	return result, nil
}
