package dataview

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// An item is a list item, which is a task if it has a checkbox.
type item struct {
	path, symbol, text, status string
	line, lineCount, listLine  int // Dataview counts lines from 0
	section                    *link
	fields                     query.Object
	outlinks, children         []Value
	parent                     *item
	fullyCompleted             bool
}

func (it *item) isTask() bool    { return it.status != "" }
func (it *item) completed() bool { return it.status == "x" || it.status == "X" }

func readItems(doc *markdown.Doc, found []markdown.Item, links []placedLink, values valueReader) []*item {
	items := make([]*item, len(found))
	headings, section := doc.Headings, linkTo(values.path, "")
	for i, source := range found {
		for ; len(headings) > 0 && headings[0].Line < source.Line; headings = headings[1:] {
			section = linkTo(values.path, headingSubpath(norm.NFC.String(headings[0].Text)))
		}
		it := newItem(doc, source, values)
		items[i], it.section = it, section
		for len(links) > 0 && links[0].line < source.Line {
			links = links[1:]
		}
		after := slices.IndexFunc(links, func(l placedLink) bool { return l.line > source.LastLine })
		if after < 0 {
			after = len(links)
		}
		it.outlinks = inDataviewOrder(links[:after])
		if source.Parent >= 0 {
			it.parent = items[source.Parent]
			it.parent.children = append(it.parent.children, it)
		}
		for above := it; above != nil && it.isTask() && !it.completed(); above = above.parent {
			above.fullyCompleted = false
		}
	}
	return items
}

func newItem(doc *markdown.Doc, source markdown.Item, values valueReader) *item {
	lines := strings.Split(source.Text.In(doc.Text), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	it := &item{
		path: values.path, symbol: strings.Clone(source.Marker.In(doc.Text)),
		text: strings.Clone(norm.NFC.String(strings.Join(lines, "\n"))),
		line: source.Line - 1, lineCount: source.LastLine - source.Line + 1, listLine: source.ListLine - 1,
	}
	if source.Status != 0 {
		it.status = string(source.Status)
		it.fullyCompleted = it.completed()
	}
	oneLine := strings.ReplaceAll(it.text, "\n", " ")
	fields := apart(append(bracketedFields(oneLine), markedDates(oneLine)...))
	if len(fields) == 0 && !it.isTask() {
		fields = wholeLineField(oneLine)
	}
	it.fields = values.typed(fields)
	return it
}

// tags reads an item's text by Dataview's own rule, for which [[Note#Heading]] holds a tag too.
func (it *item) tags() (tags []string) {
	for rest := it.text; strings.Contains(rest, "#"); {
		c := cursor{text: rest, at: strings.IndexByte(rest, '#') + 1}
		name := c.takeWhile(func(r rune) bool { return !unicode.IsSpace(r) && !strings.ContainsRune(",;.:!?'\"`()[]{}", r) })
		if name != "" && strings.TrimLeftFunc(name, isTagRune) == "" {
			tags = append(tags, "#"+name)
		}
		rest = c.rest()
	}
	return distinct(tags)
}

var (
	itemNames = strings.Fields("symbol link section text tags line lineCount list outlinks path children task annotated position")
	taskNames = strings.Fields("status checked completed fullyCompleted")
	// taskDates holds the fields that each date of a task may be written as, the first winning.
	taskDates = map[string][]string{
		"created": {"created", "ctime", "cday"}, "due": {"due", "duetime", "dueday"}, "start": {"start"},
		"scheduled": {"scheduled"}, "completion": {"completed", "completion", "comptime", "compday"},
	}
)

// names leaves out subtasks, real and header, which are older names of other fields.
func (it *item) names(e *evaluator) []string {
	names := e.addNames(itemNames, distinct(e.names(it.fields))...)
	for _, name := range slices.Concat(taskNames, []string{"parent", "blockId", "created", "due", "completion"}) {
		if _, has := it.get(e, name); has {
			names = e.addNames(names, name)
		}
	}
	return names
}

func (it *item) get(e *evaluator, name string) (Value, bool) {
	e.Spend(evalSteps + len(it.fields)*(1+len(name)/query.WordBytes))
	if value, found := it.implicit(e, name); found {
		return value, true
	}
	if it.isTask() {
		if value, found := it.taskField(name); found {
			return value, true
		}
	}
	var values []Value
	for _, field := range it.fields {
		if field.Name == name {
			values = append(values, field.Value)
		}
	}
	if values == nil {
		return nil, false
	}
	e.made(len(values) * query.WordBytes)
	return oneOrList(values), true
}

func (it *item) implicit(e *evaluator, name string) (Value, bool) {
	switch name {
	case "symbol":
		return it.symbol, true
	case "text":
		return it.text, true
	case "path":
		return it.path, true
	case "line":
		return float64(it.line), true
	case "lineCount":
		return float64(it.lineCount), true
	case "list":
		return float64(it.listLine), true
	case "position":
		e.made(rowBytes)
		at := func(line int) Value { return query.Object{{Name: "line", Value: float64(line)}} }
		return query.Object{{Name: "start", Value: at(it.line)}, {Name: "end", Value: at(it.line + it.lineCount - 1)}}, true
	case "section", "header":
		return it.section, true
	case "link":
		if id := markdown.BlockID(it.text); id != "" {
			e.made(rowBytes)
			return linkTo(it.path, "#^"+id), true
		}
		return it.section, true
	case "blockId":
		id := markdown.BlockID(it.text)
		return id, id != ""
	case "tags":
		tags := it.tags()
		e.Spend(len(it.text) / 4)
		e.made(rowBytes * len(tags))
		return listOf(tags), true
	case "outlinks":
		return it.outlinks, true
	case "children", "subtasks":
		return it.children, true
	case "parent":
		if it.parent != nil {
			return float64(it.parent.line), true
		}
	case "task", "real":
		return it.isTask(), true
	case "annotated":
		return len(it.fields) > 0, true
	}
	return nil, false
}

func (it *item) taskField(name string) (Value, bool) {
	switch name {
	case "status":
		return it.status, true
	case "checked":
		return it.status != " ", true
	case "completed":
		return it.completed(), true
	case "fullyCompleted":
		return it.fullyCompleted, true
	}
	for _, written := range taskDates[name] {
		if value, found := it.fields.Get(written); found {
			return value, value != nil
		}
	}
	return nil, false
}

// A taskRow is a task in a TASK query, where it inherits each field of its page that it lacks.
type taskRow struct {
	*item
	page *page
}

func (t *taskRow) get(e *evaluator, name string) (Value, bool) {
	if value, found := t.item.get(e, name); found {
		return value, true
	}
	return t.page.get(e, name)
}

func (t *taskRow) names(e *evaluator) []string {
	return e.addNames(t.item.names(e), t.page.names(e)...)
}
