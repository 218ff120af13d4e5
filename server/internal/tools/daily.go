package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type dailyOpenInput struct {
	Date string `json:"date,omitzero" doc:"ISO date, today (default), yesterday or tomorrow"`
	Open *bool  `json:"open,omitzero" doc:"Show it in Obsidian; default true"`
	Preview
}

type dailyOpenResult struct {
	Content string `json:"content"`
	Opened  *bool  `json:"opened"`
}

var dailyOpen = EditWith[dailyOpenInput, dailyOpenResult]{
	Name:   "daily_open",
	Doc:    "Return a daily note, creating it from its template if missing, and show it if Obsidian is running.",
	Hints:  Hints{Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in dailyOpenInput) (result dailyOpenResult, err error) {
		note, err := dailyNote(ctx, d, in.Date, d.Inspect)
		if err != nil {
			return result, err
		}
		text := note.Text()
		result = dailyOpenResult{Content: clip(text, d.ResultBytes/2-64), Opened: new(false)}
		if len(result.Content) < len(text) {
			d.Warn("content is cut to fit the result; note_read gives all of it")
		}
		if in.Open == nil || *in.Open {
			result.Opened, err = d.Show(note, false)
		}
		return result, err
	},
}

type dailyAppendInput struct {
	Content string `json:"content"`
	Date    string `json:"date,omitzero" doc:"ISO date, today (default), yesterday or tomorrow"`
	Heading string `json:"heading,omitzero" doc:"Add at the end of this section"`
	Guarded
}

var dailyAppend = Edit[dailyAppendInput]{
	Name:   "daily_append",
	Doc:    "Add Markdown to a daily note, creating it from its template if missing.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in dailyAppendInput) error {
		note, err := dailyNote(ctx, d, in.Date, d.Open)
		if err != nil {
			return err
		}
		edited, err := markdown.Append(note.Text(), in.Content, in.Heading, false)
		if err != nil {
			return noteFault(err)
		}
		return note.SetText(edited)
	},
}

// dailyNote returns a day's note by way of open, or creates it.
func dailyNote(ctx context.Context, d *Draft, date string, open func(ctx context.Context, name, extension string) (*vault.File, error)) (*vault.File, error) {
	day, err := ParseDay(date)
	if err != nil {
		return nil, err
	}
	name, err := dailyPath(ctx, d.Settings, day)
	if err != nil {
		return nil, err
	}
	_, exists, err := d.Exists(ctx, name)
	if err != nil {
		return nil, err
	}
	if exists {
		return open(ctx, name, vault.Note)
	}
	return createDaily(ctx, d, name, day)
}
