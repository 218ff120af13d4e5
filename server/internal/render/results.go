package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const noResults = "*No results.*"

// writeResult gives a query's rows as a table or a list for each group.
func writeResult(result *query.Result) string {
	if len(result.Rows) == 0 {
		return noResults
	}
	if result.Shape == query.Inline {
		return strings.Join(cells(result.Rows[0]), ", ")
	}
	var blocks []string
	for rows := result.Rows; len(rows) > 0; {
		group := groupOver(rows[0])
		size := slices.IndexFunc(rows, func(row query.Row) bool { return groupOver(row) != group })
		if size < 0 {
			size = len(rows)
		}
		if group != nil {
			blocks = append(blocks, fmt.Sprintf("**%s** (%d)", cmp.Or(oneLine(textOf(group.Value, " > "), " "), "None"), group.Count))
		}
		if result.Shape == query.Table {
			blocks = append(blocks, table(result, rows[:size]))
		} else {
			blocks = append(blocks, strings.TrimSuffix(list(rows[:size], ""), "\n"))
		}
		if rows = rows[size:]; group != nil {
			blocks = append(blocks, summary("Summary", group.Summaries, result.Columns)...)
		}
	}
	return strings.Join(append(blocks, summary("Summary of all", result.Summaries, result.Columns)...), "\n\n")
}

// groupOver gives the group that a row stands under. A row that is itself a whole group has none.
func groupOver(row query.Row) *query.Group {
	if row.Group == nil || row.Group.Count == 0 {
		return nil
	}
	return row.Group
}

func table(result *query.Result, rows []query.Row) string {
	var heads []string
	if result.LabelColumn != "" {
		heads = append(heads, result.LabelColumn)
	}
	for _, column := range result.Columns {
		heads = append(heads, cmp.Or(column.DisplayName, column.Name))
	}
	lines := []string{tableRow(heads), tableRow(slices.Repeat([]string{"---"}, len(heads)))}
	for _, row := range rows {
		if result.LabelColumn != "" {
			lines = append(lines, tableRow(append([]string{row.Label}, cells(row)...)))
		} else {
			lines = append(lines, tableRow(cells(row)))
		}
	}
	return strings.Join(lines, "\n")
}

func tableRow(cells []string) string {
	for i, cell := range cells {
		cells[i] = inCell(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

var pipes = strings.NewReplacer(`\|`, `\|`, "|", `\|`)

func inCell(text string) string { return pipes.Replace(oneLine(text, "<br>")) }

// list writes items, and tasks with the path and line that task_update takes.
func list(rows []query.Row, indent string) string {
	var out strings.Builder
	for _, row := range rows {
		item := strings.Join(slices.DeleteFunc(append([]string{row.Label}, cells(row)...), func(cell string) bool { return cell == "" }), ": ")
		switch {
		case row.Status != "":
			item = fmt.Sprintf("[%s] %s (%s:%d)", row.Status, uncommented(row.Text), row.Path, row.Line)
		case row.Line > 0:
			item = uncommented(row.Text)
		}
		out.WriteString(indent + "- " + oneLine(item, " ") + "\n" + list(row.Children, indent+"  "))
	}
	return out.String()
}

func cells(row query.Row) []string {
	texts := make([]string, len(row.Values))
	for i, field := range row.Values {
		texts[i] = uncommented(textOf(field.Value, ", "))
	}
	return texts
}

// uncommented leaves out the comments in a task or a cell. A lone %% there may be a value's own text, and stays.
func uncommented(text string) string {
	if strings.Count(text, "%%") < 2 && !strings.Contains(text, "-->") {
		return text
	}
	_, code := markdown.FindCode(text)
	cuts := make([]markdown.Splice, len(code.Comments))
	for i, comment := range code.Comments {
		cuts[i].Span = comment
	}
	return strings.TrimSpace(markdown.Apply(text, cuts...))
}

// summary gives one block, or none if nothing is summed up.
func summary(title string, summaries query.Object, columns []query.Column) []string {
	var parts []string
	for _, field := range summaries {
		head := field.Name
		if i := slices.IndexFunc(columns, func(column query.Column) bool { return column.Name == head }); i >= 0 {
			head = cmp.Or(columns[i].DisplayName, head)
		}
		parts = append(parts, head+": "+oneLine(textOf(field.Value, ", "), " "))
	}
	if parts == nil {
		return nil
	}
	return []string{"*" + title + ":* " + strings.Join(parts, "; ")}
}

func textOf(value query.Value, separator string) string {
	switch value := value.(type) {
	case nil:
		return ""
	case []query.Value:
		texts := make([]string, len(value))
		for i, item := range value {
			texts[i] = textOf(item, separator)
		}
		return strings.Join(texts, separator)
	}
	return fmt.Sprint(value)
}

func oneLine(text, lineBreak string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, lineBreak)
}
