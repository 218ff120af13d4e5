package dataview

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"

// A use is what a run has learnt of one name in the query.
type use struct {
	found, missed bool // in some row
	grouped       bool // its rows were groups
}

// warnOfAbsentFields names each field that no row had. A misspelt name is null, and so gives a wrong list in silence.
func (e *evaluator) warnOfAbsentFields() {
	const most = 5
	warned := map[string]bool{}
	for _, x := range e.variables {
		use := e.uses[x.id]
		if use.found || !use.missed || warned[x.name] || len(warned) == most {
			continue
		}
		hint := "letter case counts, and text takes double quotes"
		switch {
		case dateWords[x.name] != nil:
			hint = "for the date, write date(" + x.name + ")"
		case e.shape == query.Inline:
			hint = "an inline query has only this and its fields"
		case use.grouped:
			hint = "after GROUP BY, the notes' fields are under rows, as in rows.file.link"
		}
		warned[x.name] = true
		e.warn("%v", query.ErrorAt(e.source, x.start, "no row has a field %s, so it is null; %s", query.Quote(x.name), hint))
	}
}
