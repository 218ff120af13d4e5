package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// How much of each list an overview shows.
const (
	overviewFolders = 60
	overviewNames   = 30
	overviewRecent  = 10
)

type vaultOverviewResult struct {
	Vault      string           `json:"vault"`
	Backend    string           `json:"backend"`
	Counts     vaultCounts      `json:"counts"`
	Folders    []folderSize     `json:"folders"`
	Tags       []index.TagCount `json:"tags"`
	Properties []index.Count    `json:"properties"`
	Recent     []listedFile     `json:"recent"`
	Templates  []string         `json:"templates"`
	Daily      *dailyOverview   `json:"daily,omitzero"`
	ActiveNote string           `json:"activeNote,omitzero"`
	Warnings   []string         `json:"warnings,omitzero"`
}

type vaultCounts struct {
	Notes       int `json:"notes"`
	Canvases    int `json:"canvases"`
	Bases       int `json:"bases"`
	Attachments int `json:"attachments"`
	Tags        int `json:"tags"`
	Properties  int `json:"properties"`
	Templates   int `json:"templates"`
	OpenTasks   int `json:"openTasks"`
}

type dailyOverview struct {
	Folder   string `json:"folder"`
	Format   string `json:"format"`
	Template string `json:"template,omitzero"`
	Today    string `json:"today"` // the note's path, whether or not it exists
}

var vaultOverview = Read[struct{}, vaultOverviewResult]{
	Name: "vault_overview",
	Doc:  "Start here in an unfamiliar vault: its folders, top tags and properties, recent notes, templates, daily settings and active note.",
	Run: func(ctx context.Context, c *Call, _ struct{}) (result vaultOverviewResult, err error) {
		result.Vault = c.VaultName()
		if result.Backend, err = c.Backend(ctx); err != nil {
			return result, err
		}
		folders, err := templateFolders(ctx, c.Settings)
		if err != nil {
			return result, err
		}
		if result.Daily, err = describeDaily(ctx, c); err != nil {
			return result, err
		}
		result.Warnings, err = c.Query(ctx, func(v *index.View) error {
			result.survey(v, folders, c.ResultBytes/10)
			return nil
		})
		result.Warnings = append(result.Warnings, c.SettingsWarnings()...)
		if len(result.Warnings) > 0 {
			result.Warnings = leading(result.Warnings, c.ResultBytes/10)
		}
		result.ActiveNote = c.ActiveFile(ctx)
		return result, err
	},
}

// describeDaily returns nil if the caller cannot see daily notes.
func describeDaily(ctx context.Context, c *Call) (*dailyOverview, error) {
	settings, err := c.Periodic(ctx, moment.Day)
	if err != nil {
		return nil, err
	}
	paths, err := c.AllPaths(ctx)
	if err != nil {
		return nil, err
	}
	today, err := naming.Clean(settings.Among(paths).Find(time.Now()).Path)
	if err != nil || !c.Visible(today) {
		return nil, nil //nolint:nilerr // a folder outside the vault should not hide the rest
	}
	daily := &dailyOverview{Folder: settings.Folder, Format: settings.Format, Today: today}
	if c.Visible(strings.TrimSuffix(settings.Template, ".md") + ".md") {
		daily.Template = settings.Template
	}
	return daily, nil
}

// survey fills in what the index knows, giving each list this many bytes.
func (r *vaultOverviewResult) survey(v *index.View, templateFolders []string, room int) {
	census, tags := v.Census(), v.Tags(index.Area{}, "")
	r.Counts = vaultCounts{
		Notes: census.Notes, Canvases: census.Canvases, Bases: census.Bases, Attachments: census.Attachments,
		Tags: len(tags), Properties: len(census.Properties), OpenTasks: census.OpenTasks,
	}
	r.Folders = topItems(mainFolders(census.Folders), overviewFolders, room)
	r.Tags, r.Properties = topItems(tags, overviewNames, room), topItems(census.Properties, overviewNames, room)

	var recent []listedFile
	files, _ := v.List(index.FileFilter{Extension: "md"}, index.ByModified, index.Page{Limit: overviewRecent})
	for _, f := range files {
		recent = append(recent, listedFileOf(f))
	}
	r.Recent = topItems(recent, overviewRecent, room)

	var templates []string
	for _, file := range v.Paths() {
		holds := func(folder string) bool { return text.InFolder(file, folder) }
		if format.Extension(file) == format.Note && slices.ContainsFunc(templateFolders, holds) {
			templates = append(templates, file)
		}
	}
	r.Counts.Templates = len(templates)
	r.Templates = topItems(templates, overviewFolders, room)
}

// mainFolders keeps top-level folders before deeper ones, and large before small, in order of path.
func mainFolders(folders []index.Count) []folderSize {
	slices.SortStableFunc(folders, func(a, b index.Count) int {
		return cmp.Or(strings.Count(a.Name, "/")-strings.Count(b.Name, "/"), b.Count-a.Count)
	})
	var kept []folderSize
	for _, folder := range folders[:min(len(folders), overviewFolders)] {
		kept = append(kept, folderSize{folder.Name, folder.Count})
	}
	slices.SortFunc(kept, func(a, b folderSize) int { return strings.Compare(a.Path, b.Path) })
	return kept
}

// topItems is the start of a list, never nil, within a count and a size.
func topItems[T any](items []T, most, room int) []T {
	return append([]T{}, leading(items[:min(len(items), most)], room)...)
}
