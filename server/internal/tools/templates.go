package tools

import (
	"cmp"
	"context"
	"path"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/settings"
)

// ParseDay returns the present time of day on the day that date names; "" is today.
func ParseDay(date string) (time.Time, error) {
	now := time.Now()
	switch strings.ToLower(strings.TrimSpace(date)) {
	case "", "today":
		return now, nil
	case "yesterday":
		return now.AddDate(0, 0, -1), nil
	case "tomorrow":
		return now.AddDate(0, 0, 1), nil
	}
	day, err := time.Parse(time.DateOnly, strings.TrimSpace(date))
	if err != nil {
		return time.Time{}, fault.InvalidArgument.Errorf("%.40q is not a date; use one such as 2027-01-31, or today, yesterday or tomorrow", date)
	}
	return time.Date(day.Year(), day.Month(), day.Day(), now.Hour(), now.Minute(), now.Second(), 0, time.Local), nil
}

// dailyPath returns where the vault's settings put a day's note.
func dailyPath(ctx context.Context, vaultSettings *settings.Settings, day time.Time) (string, error) {
	daily, err := vaultSettings.Daily(ctx)
	if err != nil {
		return "", err
	}
	return vault.Clean(strings.TrimLeft(daily.Folder+"/"+moment.Format(day, daily.Format)+vault.Note, "/"))
}

// fromTemplate returns a template's text as it should stand in the note at notePath.
func fromTemplate(ctx context.Context, d *Draft, name, notePath string, day time.Time) (string, error) {
	settings, err := d.Templates(ctx)
	if err != nil {
		return "", err
	}
	if cleaned, err := vault.Clean(name); err == nil && settings.Folder != "" {
		inFolder, _ := vault.WithExtension(settings.Folder+"/"+cleaned, vault.Note)
		if spelt, exists, _ := d.Exists(ctx, inFolder); exists { // otherwise Read explains
			name = spelt
		}
	}
	template, err := d.Read(ctx, name, vault.Note)
	if err != nil {
		coded := fault.From(err)
		return "", coded.Code.Errorf("the template cannot be read: %w", coded.Cause)
	}
	return markdown.ExpandTemplate(strings.TrimPrefix(template.Text, "\ufeff"), markdown.TemplateValues{
		Title: strings.TrimSuffix(path.Base(notePath), path.Ext(notePath)),
		Date:  func(format string) string { return moment.Format(day, cmp.Or(format, settings.DateFormat)) },
		Time:  func(format string) string { return moment.Format(day, cmp.Or(format, settings.TimeFormat)) },
	}), nil
}

// openNote opens a note to be edited. Today's, or another day's, daily note is
// created from its template if it is missing.
func openNote(ctx context.Context, d *Draft, name string) (*vault.File, error) {
	note, err := d.Open(ctx, name, vault.Note)
	if !fault.Is(err, fault.NotFound) {
		return note, err
	}
	daily, settingsErr := d.Daily(ctx)
	cleaned, _ := vault.Clean(name)
	dated, inFolder := strings.CutPrefix(strings.TrimSuffix(cleaned, vault.Note), strings.TrimLeft(daily.Folder+"/", "/"))
	if settingsErr != nil || !inFolder {
		return nil, err
	}
	day, isDaily := moment.FindDay(dated, strings.TrimLeft(daily.Format, "/"), time.Now())
	if !isDaily {
		return nil, err
	}
	if name, err = dailyPath(ctx, d.Settings, day); err != nil {
		return nil, err
	}
	return createDaily(ctx, d, name, day)
}

// createDaily makes a day's note from the vault's daily template.
func createDaily(ctx context.Context, d *Draft, notePath string, day time.Time) (*vault.File, error) {
	daily, err := d.Daily(ctx)
	if err != nil {
		return nil, err
	}
	var text string
	if daily.Template != "" {
		text, err = fromTemplate(ctx, d, daily.Template, notePath, day)
		if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Denied) {
			d.Warn("the daily note's template is missing or out of reach, so %q starts empty", notePath)
		} else if err != nil {
			return nil, err
		}
	}
	return d.Create(ctx, notePath, vault.Note, []byte(text), false)
}
