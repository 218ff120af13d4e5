package evaluate

import (
	"context"
	"path"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
)

func compileDataview(ctx context.Context, view *vault.View, q Query) (query.Program, error) {
	compile := dataview.Compile
	if q.Language == DataviewInline || dataview.IsInline(q.Source) {
		compile = dataview.CompileInline
	}
	program, err := compile(q.Source)
	if err != nil {
		return nil, err
	}
	settings, err := view.Dataview(ctx)
	if err != nil {
		return nil, err
	}
	program.Settings = settings.Settings
	if program.Bookmarked, err = view.BookmarkedFiles(ctx); err != nil {
		return nil, err
	}
	program.Tables, err = readTables(ctx, view, program.TableNames(), q.This)
	return program, err
}

// readTables reads CSV files, which the index does not hold. Each is looked for beside the
// note this, and then from the root. One that is missing is left out, and so is one that is hidden.
func readTables(ctx context.Context, view *vault.View, names []string, this string) (map[string]dataview.Table, error) {
	tables := map[string]dataview.Table{}
	for _, name := range names {
		for _, candidate := range [...]string{path.Join(text.FolderOf(this), name), strings.TrimPrefix(path.Clean(name), "/")} {
			if _, read := tables[name]; read || !strings.HasSuffix(candidate, ".csv") || !view.Visible(candidate) {
				continue
			}
			file, err := view.ReadPath(ctx, candidate, vault.AnyFile)
			switch {
			case err == nil:
				tables[name] = dataview.Table{Path: file.Path, Text: file.Text}
			case !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.Denied) && !fault.Is(err, fault.InvalidArgument):
				return nil, err
			}
		}
	}
	return tables, nil
}
