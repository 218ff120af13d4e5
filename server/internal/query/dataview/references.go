package dataview

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// References lists, in order, the folders, files, tags and properties that a query names.
func References(source string) []query.Reference { return references(source, Compile) }

// InlineReferences is References for an inline query.
func InlineReferences(source string) []query.Reference { return references(source, CompileInline) }

func references(source string, compile func(string) (*Query, error)) []query.Reference {
	q, err := compile(source)
	if err != nil {
		return []query.Reference{query.Unparsed(source, 0, len(source))}
	}
	f := finder{Query: q}
	f.sources(q.from)
	for _, command := range q.commands {
		f.command(command)
	}
	for _, column := range q.columns {
		f.walk(column.value)
	}
	slices.SortStableFunc(f.found, func(a, b query.Reference) int { return a.Start - b.Start })
	return f.found
}

// A finder walks a query in the order in which it runs.
type finder struct {
	*Query
	found []query.Reference
	bound []string // the names that commands and lambdas have given, which are no properties
	// namesItself is set in a FLATTEN or GROUP BY without AS, whose text is the name that later commands use.
	namesItself bool
}

func (f *finder) add(kind query.RefKind, match query.RefMatch, value string, at span, write func(string) (string, bool)) {
	f.found = append(f.found, query.Reference{Kind: kind, Match: match, Value: value, Start: at.start, End: at.end, Write: write})
}

func writeString(value string) (string, bool) {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`, true
}

func writeTag(value string) (string, bool) {
	name := strings.TrimPrefix(value, "#")
	return "#" + name, name != "" && strings.TrimLeftFunc(name, isTagRune) == ""
}

func (f *finder) sources(s source) {
	switch s := s.(type) {
	case joinedSource:
		f.sources(s.left)
		f.sources(s.right)
	case negatedSource:
		f.sources(s.source)
	case pathSource:
		f.add(query.RefSource, query.MatchWhole, s.name, s.span, writeString)
	case tableSource:
		f.add(query.RefPath, query.MatchWhole, s.name, s.span, writeString)
	case tagSource:
		f.add(query.RefTag, query.MatchWhole, s.name, s.span, writeTag)
	case linkSource:
		f.wikilink(s.span)
	}
}

func (f *finder) wikilink(at span) {
	parts, _ := text.ParseWikilink(f.source[at.start:at.end])
	if parts.Target == "" {
		return
	}
	inside := span{at.start + parts.TargetAt, at.start + parts.SubpathAt + len(parts.Subpath)}
	f.add(query.RefLink, query.MatchWhole, parts.Target+parts.Subpath, inside, func(value string) (string, bool) {
		return value, !strings.ContainsAny(value, "[]|")
	})
}

func (f *finder) command(c command) {
	switch c := c.(type) {
	case whereCommand:
		f.walk(c.condition)
	case limitCommand:
		f.walk(c.amount)
	case sortCommand:
		for _, key := range c {
			f.walk(key.value)
		}
	case flattenCommand:
		f.binding(named(c))
	case groupCommand:
		f.binding(named(c))
		f.bound = append(f.bound, "key", "rows")
	}
}

func (f *finder) binding(n named) {
	f.namesItself = !n.aliased
	f.walk(n.value)
	if f.namesItself = false; n.aliased {
		f.bound = append(f.bound, n.name)
	}
}

func (f *finder) walk(xs ...expr) {
	for _, x := range xs {
		switch x := x.(type) {
		case *literal:
			if typeOf(x.value) == "link" {
				f.wikilink(x.span)
			}
		case *variable:
			f.variable(x)
		case *member:
			f.field(x.owner, x.name, x.span, true)
		case *subscript:
			if name, at, isText := stringLiteral(x.key); isText {
				f.field(x.owner, name, at, false)
			} else {
				f.walk(x.owner, x.key)
			}
		case *binary:
			if x.operator == "=" || x.operator == "!=" {
				f.tested(x.left, x.right, query.MatchWhole)
				f.tested(x.right, x.left, query.MatchWhole)
			}
			f.walk(x.left, x.right)
		case *functionCall:
			f.call(x)
			f.walk(x.args...)
		case *lambdaLiteral:
			outer := f.bound
			f.bound = slices.Concat(outer, x.parameters)
			f.walk(x.body)
			f.bound = outer
		default:
			f.walk(operands(x)...)
		}
	}
}

// operands lists the expressions that x is made of.
func operands(x expr) []expr {
	switch x := x.(type) {
	case *member:
		return []expr{x.owner}
	case *subscript:
		return []expr{x.owner, x.key}
	case *binary:
		return []expr{x.left, x.right}
	case *negation:
		return []expr{x.operand}
	case *listLiteral:
		return x.items
	case *objectLiteral:
		return x.values
	case *functionCall:
		return x.args
	case *lambdaCall:
		return append([]expr{x.callee}, x.args...)
	case *lambdaLiteral:
		return []expr{x.body}
	}
	return nil
}

func stringLiteral(x expr) (value string, at span, ok bool) {
	if l, isLiteral := x.(*literal); isLiteral {
		value, ok = l.value.(string)
		at = l.span
	}
	return value, at, ok
}
