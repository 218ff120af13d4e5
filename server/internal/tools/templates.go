package tools

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/periodic"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/template"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// newNote is a note that a template is filled in for.
type newNote struct {
	path       string
	properties markdown.Properties // its own, beside the template's
	variables  template.Variables
}

// coreVariables are those of Obsidian's own Templates, for a note of a day.
func coreVariables(ctx context.Context, d *Draft, notePath string, day time.Time, locale *moment.Locale) (template.Variables, error) {
	settings, err := d.Templates(ctx)
	return template.Variables{
		Title: strings.TrimSuffix(path.Base(notePath), path.Ext(notePath)), Date: day, Locale: locale, Period: moment.Day,
		DateFormat: settings.DateFormat, TimeFormat: settings.TimeFormat, DayFormat: settings.DateFormat,
	}, err
}

// createPeriodic makes a period's note from its template.
func createPeriodic(ctx context.Context, d *Draft, series periodic.Series, notePath string, day time.Time) (_ *vault.File, err error) {
	note := newNote{path: notePath, variables: template.ForSeries(series, day)}
	if series.Maker == periodic.Core {
		if note.variables, err = coreVariables(ctx, d, notePath, day, series.Locale); err != nil {
			return nil, err
		}
		note.variables.DayFormat = series.Format
	}
	var content string
	if series.Template != "" {
		content, err = note.fromSetting(ctx, d, series.Template, "the "+series.Adjective()+" note's template")
	} else {
		content, err = note.fromFolderTemplate(ctx, d)
	}
	if err != nil {
		return nil, err
	}
	return d.Create(ctx, notePath, vault.Note, []byte(content), false)
}

// fromFolderTemplate returns what Templater would put in the note if it were made empty.
func (n newNote) fromFolderTemplate(ctx context.Context, d *Draft) (string, error) {
	templater, err := d.Templater(ctx)
	if name := templater.TemplateFor(n.path); err == nil && name != "" {
		return n.fromSetting(ctx, d, name, "the template that Templater has for its folder")
	}
	return "", err
}

// fromSetting is fromTemplate for one that a setting names. Like the plugins, it does without one that is missing.
func (n newNote) fromSetting(ctx context.Context, d *Draft, name, role string) (string, error) {
	if spelt, exists, _ := d.Exists(ctx, strings.TrimSuffix(name, vault.Note)+vault.Note); exists {
		name = "./" + spelt
	}
	content, err := n.fromTemplate(ctx, d, name)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Denied) {
		d.Warn("%s is missing or out of reach, so %q starts empty", role, n.path)
		return "", nil
	}
	return content, err
}

// fromTemplate returns a template's text as it should stand in the note.
func (n newNote) fromTemplate(ctx context.Context, d *Draft, name string) (string, error) {
	name, err := findTemplate(ctx, d, name)
	if err != nil {
		return "", err
	}
	source, err := d.Read(ctx, name, vault.Note)
	if err != nil {
		coded := fault.From(err)
		return "", coded.Code.Errorf("the template cannot be read: %w", coded.Cause)
	}
	templater, err := d.Templater(ctx)
	if err != nil {
		return "", err
	}
	most := d.NoteBytes()
	n.variables.MaxBytes = most
	content := n.variables.Expand(strings.TrimPrefix(source.Text, "\ufeff"))
	var skipped []template.Skipped
	if templater.Enabled && len(content) <= most {
		content, skipped = template.Templater{
			Path: n.path, Properties: n.properties, Now: d.Now(), Locale: n.variables.Locale, MaxBytes: most,
		}.Run(content)
	}
	if len(content) > most {
		return "", fault.TooLarge.Errorf("the template %q fills in to over %d bytes; shorten it, or raise limits.noteBytes", source.Path, most)
	}
	const mostNamed = 10
	for _, command := range skipped[:min(len(skipped), mostNamed)] {
		d.Warn("the Templater command %s was not run, and stays as text: %v", excerpt(command.Command), command.Reason)
	}
	if len(skipped) > mostNamed {
		d.Warn("%d more Templater commands were not run, and stay as text", len(skipped)-mostNamed)
	}
	return content, nil
}

// excerpt is the start of some code, on one line.
func excerpt(code string) string {
	code = strings.Join(strings.Fields(code), " ")
	if short := clip(code, 100); short != code {
		return short + "…"
	}
	return code
}

// findTemplate returns the path of the one template that name fits. It looks in
// the folders of templates before the rest of the vault, and at whole paths
// before the ends of paths. A name that fits none is returned for Read to explain.
func findTemplate(ctx context.Context, d *Draft, name string) (string, error) {
	target, _ := naming.SplitWikilink(name)
	cleaned, err := naming.Clean(target)
	if err == nil {
		cleaned, err = naming.WithExtension(cleaned, vault.Note)
	}
	if err != nil || strings.HasPrefix(name, "./") {
		return name, nil
	}
	folders, err := templateFolders(ctx, d.Settings)
	if err != nil {
		return "", err
	}
	var fits []string
	tryPath := func(candidate string) {
		if spelt, exists, _ := d.Exists(ctx, candidate); exists {
			fits = append(fits, spelt)
		}
	}
	for _, folder := range folders {
		tryPath(folder + "/" + cleaned)
	}
	if len(fits) == 0 && (strings.Contains(cleaned, "/") || len(folders) == 0) {
		tryPath(cleaned)
	}
	if len(fits) == 0 {
		paths, err := d.AllPaths(ctx)
		if err != nil {
			return "", err
		}
		fits = endingIn(paths, cleaned, folders)
	}
	switch len(fits) {
	case 0:
		return name, nil
	case 1:
		return fits[0], nil
	}
	return "", fault.Ambiguous.Errorf("the template %q could be %s; give the path of one", name, text.SomeQuoted(fits))
}

// endingIn returns the paths that end in name: those within folders if there are any, else name itself, else all.
func endingIn(paths []string, name string, folders []string) []string {
	var all, within []string
	for _, file := range paths {
		if folded := text.Fold(file); strings.HasSuffix("/"+folded, "/"+text.Fold(name)) {
			all = append(all, file)
			if slices.ContainsFunc(folders, func(folder string) bool { return text.InFolder(folded, text.Fold(folder)) }) {
				within = append(within, file)
			}
		}
	}
	if len(within) > 0 {
		return within
	}
	if exact := slices.IndexFunc(all, func(file string) bool { return text.Fold(file) == text.Fold(name) }); exact >= 0 {
		return all[exact : exact+1]
	}
	return all
}

// templateFolders returns Templater's folder and that of Obsidian's Templates, as far as they are set.
func templateFolders(ctx context.Context, vaultSettings *settings.Settings) ([]string, error) {
	templater, err := vaultSettings.Templater(ctx)
	if err != nil {
		return nil, err
	}
	core, err := vaultSettings.Templates(ctx)
	folders := slices.CompactFunc([]string{templater.Folder, core.Folder}, strings.EqualFold)
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }), err
}
