package tools

import (
	"context"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

type dailyOpenInput struct {
	Date string `json:"date,omitzero" doc:"ISO date, today (default), yesterday or tomorrow"`
	Periodic
	Open *bool `json:"open,omitzero" doc:"Show it in Obsidian; default true"`
	Preview
}
type dailyOpenResult struct {
	Content string `json:"content"`
	Opened  *bool  `json:"opened"`
}

var dailyOpen = EditWith[dailyOpenInput, dailyOpenResult]{
	Name:   "daily_open",
	Doc:    "Return a daily or other periodic note, creating it from its template if missing, and show it if Obsidian is running.",
	Hints:  Hints{Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in dailyOpenInput) (result dailyOpenResult, err error) {
		note, err := in.note(ctx, d, in.Date, d.Inspect)
		if err != nil {
			return result, err
		}
		text := markdown.BlankPayload(note.Text())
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
	Periodic
	Heading string `json:"heading,omitzero" doc:"Add at the end of this section"`
	Guarded
}

var dailyAppend = Edit[dailyAppendInput]{
	Name:   "daily_append",
	Doc:    "Add Markdown to a daily or other periodic note, creating it from its template if missing.",
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in dailyAppendInput) error {
		note, err := in.note(ctx, d, in.Date, d.Open)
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
