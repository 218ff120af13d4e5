package markdown

import "strings"

// TemplateValues fills a template's variables. The format "" asks for the default.
type TemplateValues struct {
	Title      string
	Date, Time func(format string) string
}

// ExpandTemplate replaces {{title}}, {{date}}, {{time}}, {{date:FORMAT}} and
// {{time:FORMAT}}. Any other syntax stays as it is.
func ExpandTemplate(template string, v TemplateValues) string {
	var out strings.Builder
	for {
		before, after, closed := strings.Cut(template, "}}")
		if !closed {
			return out.String() + template
		}
		if open := strings.LastIndex(before, "{{"); open < 0 {
			out.WriteString(before + "}}")
		} else {
			out.WriteString(before[:open] + v.expand(before[open+2:]))
		}
		template = after
	}
}

func (v TemplateValues) expand(variable string) string {
	name, format, hasFormat := strings.Cut(variable, ":")
	switch name, format = strings.ToLower(strings.Trim(name, " ")), strings.Trim(format, " "); {
	case strings.Contains(variable, "\n"):
	case name == "title" && !hasFormat:
		return v.Title
	case name == "date" && v.Date != nil:
		return v.Date(format)
	case name == "time" && v.Time != nil:
		return v.Time(format)
	}
	return "{{" + variable + "}}"
}
