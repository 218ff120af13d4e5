package dataview

import (
	"strconv"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview/luxon"
)

// An output turns the values of one page of rows into plain ones, and measures them.
type output struct {
	*evaluator
	size int
}

// wants reports whether a row is on the page. A page that has grown large ends early.
func (o *output) wants(index int) bool {
	return index >= o.Offset && index-o.Offset < o.Count && o.size < maxPageSize
}

func (o *output) add(size int) {
	o.size += query.WordBytes + size
	o.Spend(evalSteps + size/query.WordBytes)
	if o.size > 2*maxPageSize {
		o.Exceed("one row would show over %d MiB; ask for less, such as rows.file.link in place of rows", maxPageSize>>20)
	}
}

func (o *output) task(it *item) query.Row {
	o.add(len(it.text))
	shown := query.Row{Path: it.path, Line: it.line + 1, Status: it.status, Text: it.text}
	for i := 0; o.Markdown && i < len(it.children); i++ {
		shown.Children = append(shown.Children, o.task(it.children[i].(*item)))
	}
	return shown
}

func (o *output) cell(v Value) Value {
	o.StartRow()
	if o.Markdown {
		v = o.markdown(v)
	}
	return o.plain(v)
}

func (o *output) plain(v Value) Value {
	o.add(0)
	switch v := v.(type) {
	case nil, bool:
		return v
	case float64:
		if !isFinite(v) {
			return nil
		}
		return v + 0 // not -0
	case luxon.Duration:
		return o.plain(v.Millis())
	case time.Time:
		return query.DateText(v.In(o.zone()), !isMidnight(v.In(o.zone())))
	case *link:
		destination, _ := o.resolve(v)
		return o.plain("[[" + destination + v.subpath + "]]")
	case []Value:
		defer o.descend()()
		items := []Value{}
		for _, item := range v {
			items = append(items, o.plain(item))
		}
		return items
	case query.Object, record:
		defer o.descend()()
		object := query.Object{}
		for _, field := range o.fields(v) {
			o.add(len(field.Name))
			object = append(object, query.Field{Name: field.Name, Value: o.plain(field.Value)})
		}
		return object
	}
	s := o.toString(v)
	o.add(len(s))
	return s
}

func isMidnight(t time.Time) bool { return t.Hour() == 0 && t.Minute() == 0 && t.Second() == 0 }

// toString is what string() gives.
func (e *evaluator) toString(v Value) string {
	if s, isString := v.(string); isString {
		return s
	}
	w := textWriter{evaluator: e}
	w.value(v, false)
	return w.String()
}

// markdown is toString for a reader: dates are on the local clock, and links and list items are short.
func (e *evaluator) markdown(v Value) string {
	w := textWriter{evaluator: e, forReader: true}
	w.value(v, false)
	return w.String()
}

type textWriter struct {
	*evaluator
	strings.Builder
	forReader bool
}

func (w *textWriter) write(s string) {
	w.Spend(evalSteps + len(s)/query.WordBytes)
	w.Allow(float64(w.Len() + len(s)))
	w.WriteString(s)
}

func (w *textWriter) value(v Value, nested bool) {
	if it := itemOf(v); it != nil && w.forReader {
		v = it.text
	}
	switch v := v.(type) {
	case []Value:
		w.list(v, nested)
	case query.Object, record:
		defer w.descend()()
		w.write("{ ")
		for i, field := range w.fields(v) {
			if i > 0 {
				w.write(", ")
			}
			w.write(field.Name + ": ")
			w.value(field.Value, true)
		}
		w.write(" }")
	default:
		w.write(w.scalar(v))
	}
}

func (w *textWriter) list(items []Value, nested bool) {
	defer w.descend()()
	if nested {
		w.write("[")
	}
	for i, item := range items {
		if i > 0 {
			w.write(", ")
		}
		w.value(item, true)
	}
	if nested {
		w.write("]")
	}
}

func (w *textWriter) scalar(v Value) string {
	w.Spend(callSteps)
	switch v := v.(type) {
	case nil:
		return w.Settings.NullText
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return numberText(v)
	case string:
		return v
	case time.Time:
		if w.forReader {
			v = v.In(w.zone())
		}
		if isMidnight(v) {
			return w.formatDate(v, w.Settings.DateFormat)
		}
		return w.formatDate(v, w.Settings.DateTimeFormat)
	case luxon.Duration:
		w.Spend(10 * callSteps)
		return v.Human()
	case *link:
		return w.link(v)
	case externalLink:
		return v.String()
	}
	return "<function>"
}

func (w *textWriter) link(l *link) string {
	opener := "[["
	if l.embed {
		opener = "![["
	}
	if !w.forReader {
		path := w.linkPath(l)
		return opener + strings.ReplaceAll(path+l.subpath, "|", `\|`) + "|" + l.title(path) + "]]"
	}
	destination, _ := w.resolve(l)
	if l.display == "" {
		return opener + strings.TrimSuffix(destination, ".md") + l.subpath + "]]"
	}
	return opener + strings.TrimSuffix(destination, ".md") + l.subpath + "|" + l.display + "]]"
}
