package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/evaluate"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

type vaultQueryInput struct {
	Query    string `json:"query" doc:"The text of the code block"`
	Language string `json:"language,omitzero" enum:"dataview,tasks,base"`
	View     string `json:"view,omitzero" doc:"A base's view; default the first"`
	This     string `json:"this,omitzero" doc:"The note that holds the block"`
	Today    string `json:"today,omitzero" doc:"YYYY-MM-DD, in place of the clock's day"`
	Paging
}

var vaultQuery = Read[vaultQueryInput, queryRows]{
	Name: "vault_query",
	Doc: "Run a Dataview (default), Tasks or Bases query; no plugin is needed. " +
		`Dataview: TABLE rating, file.mtime AS edited FROM "Books" AND #read WHERE rating > 7 SORT rating DESC LIMIT 9; ` +
		"also LIST, TASK, FROM [[link]], GROUP BY x (then rows.y), FLATTEN, contains(), date(today) - dur(1 week), " +
		"or one expression: = this.file.name. A missing field is less than any value. " +
		"Tasks, one per line: not done, due before tomorrow, tag includes #x, (a) OR (b), sort by due, group by filename. " +
		`Base, YAML: {filters: 'file.hasTag("x") && rating > 7', views: [{order: [file.name, rating]}]}.`,
	Run: func(ctx context.Context, c *Call, in vaultQueryInput) (result queryRows, err error) {
		window, err := in.window(defaultLimit)
		if err != nil {
			return result, err
		}
		now, err := onDay(c.Now(), in.Today)
		if err != nil {
			return result, err
		}
		q := evaluate.Query{
			Language: cmp.Or(evaluate.Language(in.Language), evaluate.Dataview), Source: in.Query, View: in.View,
			Offset: window.Offset, Count: window.rowsWanted(c),
		}
		if in.View != "" && q.Language != evaluate.Base {
			return result, fault.InvalidArgument.Errorf(`view is only for a base; add language: "base", or leave it out`)
		}
		if in.This != "" {
			if q.This, err = c.Resolve(ctx, in.This, vault.AnyFile); err != nil {
				return result, err
			}
		}
		found, err := evaluate.New(c.View, now).Run(ctx, q)
		if mistake, placed := errors.AsType[*query.Error](err); placed && in.Language == "" && mistake.Line == 1 && mistake.Column == 1 {
			return result, fault.InvalidArgument.Errorf("%w; for a Tasks query or a base, give language", mistake)
		}
		if err != nil {
			return result, err
		}
		for _, row := range found.Rows {
			if row.Group != nil && row.Group.Value == nil { // which would be left out, as for no group
				row.Group.Value = json.RawMessage("null")
			}
		}
		err = result.fill(c, &result, found, window, c.SettingsWarnings())
		return result, err
	},
}

// onDay is now's time of day on another day, or now itself for "".
func onDay(now time.Time, day string) (time.Time, error) {
	if day == "" {
		return now, nil
	}
	on, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return now, fault.InvalidArgument.Errorf("today is %s, which is no date; write YYYY-MM-DD", query.Quote(day))
	}
	return time.Date(on.Year(), on.Month(), on.Day(), now.Hour(), now.Minute(), now.Second(), 0, now.Location()), nil
}
