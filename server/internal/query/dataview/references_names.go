package dataview

import (
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// property records a property's name. Without write it is only warned of.
func (f *finder) property(name string, at span, write func(string) (string, bool)) {
	f.add(query.RefProperty, query.MatchWhole, name, at, write)
	f.found[len(f.found)-1].Respell = cleanName
}

func (f *finder) variable(x *variable) {
	switch {
	case f.shape == query.Inline, slices.Contains([]string{"file", "this", "row"}, x.name), slices.Contains(f.bound, x.name):
	case f.shape == query.TaskList:
		// Any other name may be the task's own field, or one that it inherits.
		if !slices.Contains(itemNames, x.name) && !slices.Contains(taskNames, x.name) {
			f.property(x.name, x.span, nil)
		}
	default:
		namesItself := f.namesItself
		f.property(x.name, x.span, func(name string) (string, bool) {
			if _, isConstant := constants[name]; isName(name) && !isReserved(name) && !isConstant {
				return name, name != "file" && name != "this" && name != "row"
			}
			quoted, _ := writeString(name)
			return "row[" + quoted + "]", !namesItself
		})
	}
}

// field records owner.name or owner["name"], which is a property for sure only if the owner is a page.
func (f *finder) field(owner expr, name string, at span, dotted bool) {
	f.walk(owner)
	write := writeString
	if dotted {
		write = func(name string) (string, bool) {
			if isName(name) {
				return "." + name, true
			}
			quoted, _ := writeString(name)
			return "[" + quoted + "]", true
		}
	}
	switch ofRow := isVariable(owner, "row") || isVariable(owner, "rows"); {
	case name == "file", isFile(owner), ofRow && slices.Contains(f.bound, name):
	case isPage(owner), fileField(owner) == "frontmatter", ofRow && f.shape != query.TaskList:
		f.property(name, at, write)
	default:
		f.property(name, at, nil)
	}
}

func isPage(x expr) bool {
	if l, isLiteral := x.(*literal); isLiteral {
		return typeOf(l.value) == "link"
	}
	call, isCall := x.(*functionCall)
	return isVariable(x, "this") || isCall && call.name == "link"
}

func isFile(x expr) bool {
	m, isMember := x.(*member)
	return isVariable(x, "file") || isMember && m.name == "file"
}

// fileField gives the name in file.name, this.file.name and the like, or "".
func fileField(x expr) string {
	if m, isMember := x.(*member); isMember && isFile(m.owner) {
		return m.name
	}
	return ""
}

var fileFieldKinds = map[string]query.RefKind{
	"path": query.RefPath, "folder": query.RefFolder, "name": query.RefName, "tags": query.RefTag, "etags": query.RefTag,
}

// kindOf says what a string names when it is compared with x. It is RefUnparsed if x shows nothing.
func (f *finder) kindOf(x expr) query.RefKind {
	m, isMember := x.(*member)
	switch {
	case fileField(x) != "":
		return fileFieldKinds[fileField(x)]
	case isVariable(x, "tags"), isMember && m.name == "tags":
		return query.RefTag
	case isVariable(x, "path") && f.shape == query.TaskList:
		return query.RefPath
	}
	return query.RefUnparsed
}

// mentions reports whether a path, a name or a tag goes into x, as in lower(file.folder).
func (f *finder) mentions(x expr, depth int) bool {
	within := func(operand expr) bool { return f.mentions(operand, depth-1) }
	return f.kindOf(x) != query.RefUnparsed || depth > 0 && slices.ContainsFunc(operands(x), within)
}

// tested records a string that is compared with subject.
func (f *finder) tested(subject, with expr, match query.RefMatch) {
	if value, at, isText := stringLiteral(with); isText && f.kindOf(subject) != query.RefUnparsed {
		f.add(f.kindOf(subject), match, value, at, writeString)
	} else {
		f.doubted(subject, with)
	}
}

// doubted records a string whose bearing on subject the parser cannot tell.
func (f *finder) doubted(subject, with expr) {
	const depth = 6
	if _, at, isText := stringLiteral(with); isText && f.mentions(subject, depth) {
		f.found = append(f.found, query.Unparsed(f.source, at.start, at.end))
	}
}

// listed gives the items of [a, b] or list(a, b), and otherwise x alone.
func listed(x expr) (items []expr, isList bool) {
	call, isCall := x.(*functionCall)
	if _, isLiteral := x.(*listLiteral); isLiteral || isCall && (call.name == "list" || call.name == "array") {
		return operands(x), true
	}
	return []expr{x}, false
}

func (f *finder) call(x *functionCall) {
	switch x.name {
	case "link":
		if target, at, isText := stringLiteral(x.args[0]); isText && target != "" {
			f.add(query.RefLink, query.MatchWhole, target, at, writeString)
		}
	case "contains", "icontains", "econtains", "startswith":
		f.search(x.name, x.args[0], x.args[1])
	case "regextest", "regexmatch":
		f.doubted(x.args[1], x.args[0])
	case "endswith", "containsword", "replace", "regexreplace", "split":
		f.doubted(x.args[0], x.args[1])
	}
}

func (f *finder) search(function string, whole, part expr) {
	if choices, isList := listed(whole); isList {
		for _, choice := range choices {
			f.tested(part, choice, query.MatchWhole)
		}
		return
	}
	match := query.MatchPart
	if function == "startswith" {
		match = query.MatchPrefix
	} else if function == "econtains" && f.kindOf(whole) == query.RefTag {
		match = query.MatchWhole
	}
	parts, _ := listed(part)
	for _, part := range parts {
		f.tested(whole, part, match)
	}
}
