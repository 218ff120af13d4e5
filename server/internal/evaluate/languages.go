package evaluate

import (
	"cmp"
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/moment"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/tasks"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

// Language names a query language.
type Language string

// The languages. DataviewInline is one expression, without the "=" that opens its code span.
const (
	Base           Language = "base"
	Dataview       Language = "dataview"
	DataviewInline Language = "dataview-inline"
	Tasks          Language = "tasks"
)

// languages holds, for each, how to compile a query with the vault's settings.
var languages = map[Language]func(context.Context, *vault.View, Query) (query.Program, error){
	Base:           compileBase,
	Dataview:       compileDataview,
	DataviewInline: compileDataview,
	Tasks:          compileTasks,
}

func compileTasks(ctx context.Context, view *vault.View, q Query) (query.Program, error) {
	settings, err := view.TaskQueries(ctx)
	if err != nil {
		return nil, err
	}
	return tasks.Compile(q.Source, settings)
}

func compileBase(ctx context.Context, v *vault.View, q Query) (query.Program, error) {
	view, err := base.Compile(q.Source, q.View)
	locale := moment.English
	// Only format needs the settings, and through the CLI they cost a call.
	if err == nil && strings.Contains(q.Source, "format") {
		locale, err = v.Locale(ctx)
	}
	return baseProgram{view, cmp.Or(q.Base, q.This), locale}, err
}

// baseProgram is a view, the file that its text stands in, and the locale of its dates.
type baseProgram struct {
	view   *base.View
	path   string
	locale *moment.Locale
}

func (p baseProgram) Run(ctx context.Context, r query.Request) (*query.Result, error) {
	return p.view.Run(ctx, base.Query{
		Vault: keptFiles{r.Vault}, Base: p.path, This: r.This, Now: r.Now, FormatDate: p.locale.Format,
		Offset: r.Offset, Count: r.Count, Markdown: r.Markdown,
	})
}

// keptFiles decodes a file's facts once for each version of it, since a base's filter reads those of every file.
type keptFiles struct{ query.Notes }

type fileKey struct{}

func (k keptFiles) File(path string) query.File {
	return query.Derive(k.Notes, path, fileKey{}, func() query.File { return k.Notes.File(path) })
}
