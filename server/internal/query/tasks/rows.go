package tasks

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// row is a task in one of its groups.
type row struct {
	*item
	group *query.Group
}

// describe makes the rows of a page. In a tree each has all that is nested in
// it, and one that is thereby shown under another of its group is not repeated.
func (r *run) describe(rows []row, tree bool) []query.Row {
	out := make([]query.Row, len(rows))
	for i, t := range rows {
		out[i] = query.Row{Path: t.note.path, Line: t.line, Status: string(t.status.Symbol), Text: t.text, Group: t.group}
	}
	if !tree {
		return out
	}
	type place struct {
		path  string
		line  int
		group *query.Group
	}
	lists, nested := map[string]*list{}, map[place]bool{}
	var children func(l *list, parent query.Row) []query.Row
	children = func(l *list, parent query.Row) (rows []query.Row) {
		for _, item := range l.under[parent.Line] {
			r.budget.Spend(1)
			r.budget.Keep(rowBytes)
			child := query.Row{Path: parent.Path, Line: item.Line, Text: item.Text.In(l.text), Group: parent.Group}
			if item.Status != 0 {
				child.Status = string(item.Status)
			}
			child.Children, nested[place{child.Path, child.Line, child.Group}] = children(l, child), true
			rows = append(rows, child)
		}
		return rows
	}
	for i, top := range out {
		if lists[top.Path] == nil {
			lists[top.Path] = readList(r.Vault.Text(top.Path))
		}
		out[i].Children = children(lists[top.Path], top)
	}
	return slices.DeleteFunc(out, func(t query.Row) bool { return nested[place{t.Path, t.Line, t.Group}] })
}

// rowBytes is about what a row weighs.
const rowBytes = 160

// list is a note's list items by the line of their parent.
type list struct {
	text  string
	under map[int][]markdown.Item
}

func readList(text string) *list {
	l := &list{text, map[int][]markdown.Item{}}
	_, items := markdown.ScanItems(text)
	for _, item := range items {
		if item.Parent >= 0 && items[item.Parent].Line < item.Line {
			l.under[items[item.Parent].Line] = append(l.under[items[item.Parent].Line], item)
		}
	}
	return l
}
