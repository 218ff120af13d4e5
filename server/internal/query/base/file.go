package base

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A file is a file of the vault, read when an expression first needs more than its path.
type file struct {
	path                           string
	data                           *File
	tags, links, embeds, backlinks []Value
}

type link struct {
	target, subpath, display string
	// destination is the path reached, or for an unresolved link "/" and its folded text.
	destination string
}

func (l link) String() string {
	if l.display != "" {
		return "[[" + l.target + l.subpath + "|" + l.display + "]]"
	}
	return "[[" + l.target + l.subpath + "]]"
}

// destination is equal for links and files that mean the same file, and "" for other values.
func destination(v Value) string {
	switch v := v.(type) {
	case link:
		return v.destination
	case *file:
		return v.path
	}
	return ""
}

func isWikilink(s string) bool {
	return len(s) > 4 && strings.HasPrefix(s, "[[") && strings.Index(s, "]]") == len(s)-2
}

func (e *evaluator) newLink(text, from string) link {
	parts := splitLink(text)
	return e.resolve(link{target: parts.Target, subpath: parts.Subpath, display: parts.Display}, from)
}

func (e *evaluator) resolve(l link, from string) link {
	e.Spend(10 + len(l.target)/query.WordBytes)
	if l.target == "" && l.subpath != "" {
		l.destination = from
	} else if reached, ok := e.Vault.Resolve(l.target, from); ok {
		l.destination = reached
	} else {
		l.destination = "/" + strings.TrimSuffix(text.Fold(l.target), ".md")
	}
	return l
}

// asLink reads a file, a link or a path as a link. A path is read from where the base is.
func (e *evaluator) asLink(v Value) link {
	switch v := v.(type) {
	case link:
		return v
	case *file:
		return link{target: strings.TrimSuffix(v.path, ".md"), destination: v.path}
	case []Value, Object:
		panic(mismatchf("%s is not a path", describe(v)))
	}
	return e.newLink(e.toString(v), e.Base)
}

// asFile gives the file that v reaches, or nil.
func (e *evaluator) asFile(v Value) Value {
	if reached := e.asLink(v).destination; !strings.HasPrefix(reached, "/") {
		return e.file(reached)
	}
	return nil
}

func (e *evaluator) file(path string) *file {
	if e.files[path] == nil {
		e.files[path] = &file{path: path}
	}
	return e.files[path]
}

func (e *evaluator) load(f *file) *File {
	if f.data == nil {
		f.data = new(e.Vault.File(f.path))
		properties := e.typed(f.data.Properties, f.path).(Object)
		for i, field := range f.data.Properties {
			if strings.EqualFold(field.Name, "tags") && !isEmpty(field.Value) {
				properties[i].Value = mapped(asList(field.Value), asTag)
			}
		}
		f.data.Properties = properties
	}
	return f.data
}

func asTag(v Value) Value {
	if s, ok := v.(string); ok {
		return tag(norm.NFC.String(s))
	}
	return v
}

// typed copies a property's value, reading wikilinks as links and ISO dates as dates.
func (e *evaluator) typed(v Value, from string) Value {
	switch v := v.(type) {
	case float64:
		return finite(v)
	case string:
		if v = norm.NFC.String(v); isWikilink(strings.TrimSpace(v)) {
			return e.newLink(v, from)
		}
		if d, ok := parseDate(v, e.Now.Location()); ok {
			return d
		}
		return v
	case []Value:
		return mapped(v, func(item Value) Value { return e.typed(item, from) })
	case Object:
		object := make(Object, len(v))
		for i, field := range v {
			object[i] = Field{Name: norm.NFC.String(field.Name), Value: e.typed(field.Value, from)}
		}
		return object
	}
	return v
}

// name leaves out a note's .md, as real bases assume when they match a daily note's name to a date.
func (f *file) name() string { return strings.TrimSuffix(path.Base(f.path), ".md") }

func (f *file) folder() string {
	if folder := path.Dir(f.path); folder != "." {
		return folder
	}
	return "/"
}

func (e *evaluator) tags(f *file) []Value {
	if f.tags == nil {
		f.tags = e.unique(mapped(e.load(f).Tags, func(name string) Value { return asTag("#" + name) }))
	}
	return f.tags
}

// links gives all of a file's links, and those of them that are embeds.
func (e *evaluator) links(f *file) (links, embeds []Value) {
	if f.links == nil {
		f.links, f.embeds = []Value{}, []Value{}
		for _, l := range e.load(f).Links {
			resolved := e.resolve(link{target: l.Target, subpath: l.Subpath}, f.path)
			if f.links = append(f.links, resolved); l.Embed {
				f.embeds = append(f.embeds, resolved)
			}
		}
	}
	return f.links, f.embeds
}

func (e *evaluator) hasLink(from, to Value) bool {
	source, ok := e.asFile(from).(*file)
	if !ok || to == nil {
		return false
	}
	links, _ := e.links(source)
	return e.holds(links, e.asLink(to))
}

func fileFields() map[string]func(*evaluator, *file) Value {
	return map[string]func(*evaluator, *file) Value{
		"file":       func(_ *evaluator, f *file) Value { return f },
		"name":       func(_ *evaluator, f *file) Value { return f.name() },
		"basename":   func(_ *evaluator, f *file) Value { return strings.TrimSuffix(path.Base(f.path), path.Ext(f.path)) },
		"path":       func(_ *evaluator, f *file) Value { return f.path },
		"folder":     func(_ *evaluator, f *file) Value { return f.folder() },
		"ext":        func(_ *evaluator, f *file) Value { return strings.ToLower(strings.TrimPrefix(path.Ext(f.path), ".")) },
		"size":       func(e *evaluator, f *file) Value { return float64(e.load(f).Size) },
		"ctime":      func(e *evaluator, f *file) Value { return instant(e.load(f).Created.In(e.Now.Location())) },
		"mtime":      func(e *evaluator, f *file) Value { return instant(e.load(f).Modified.In(e.Now.Location())) },
		"properties": func(e *evaluator, f *file) Value { return e.load(f).Properties },
		"tags":       func(e *evaluator, f *file) Value { return e.tags(f) },
		"links":      func(e *evaluator, f *file) Value { links, _ := e.links(f); return links },
		"embeds":     func(e *evaluator, f *file) Value { _, embeds := e.links(f); return embeds },
		"backlinks": func(e *evaluator, f *file) Value {
			if f.backlinks == nil {
				f.backlinks = mapped(e.Vault.Backlinks(f.path), func(from string) Value { return e.asLink(e.file(from)) })
				e.Spend(len(f.backlinks))
			}
			return f.backlinks
		},
	}
}

func fileMethods() map[string]function {
	hasLink := function{arity{1, 1}, func(c call) Value { return c.hasLink(c.on, c.args[0]) }}
	return map[string]function{
		"asFile":  {arity{}, func(c call) Value { return c.asFile(c.on) }},
		"asLink":  {arity{0, 1}, func(c call) Value { return c.captioned(c.on, c.arg(0)) }},
		"hasLink": hasLink,
		"linksTo": hasLink,
		"hasProperty": {arity{1, 1}, func(c call) Value {
			_, found := c.lookup(c.load(c.on.(*file)).Properties, c.text(c.args[0]))
			return found
		}},
		"hasTag": {arity{1, many}, func(c call) Value {
			tags := c.tags(c.on.(*file))
			return slices.ContainsFunc(c.spread(), func(wanted Value) bool {
				parent := "#" + strings.TrimPrefix(c.text(wanted), "#")
				return slices.ContainsFunc(tags, func(has Value) bool { return c.within(c.text(has), parent) })
			})
		}},
		"inFolder": {arity{1, 1}, func(c call) Value {
			folder := strings.Trim(c.text(c.args[0]), "/")
			return c.args[0] != nil && (folder == "" || c.within(c.on.(*file).folder(), folder))
		}},
	}
}

// within reports whether a tag or folder is parent or lies under it, ignoring case.
func (e *evaluator) within(name, parent string) bool {
	e.Spend(len(parent) / query.WordBytes)
	return strings.HasPrefix(text.Fold(name)+"/", text.Fold(parent)+"/")
}

func (e *evaluator) captioned(target, display Value) link {
	l := e.asLink(target)
	if display != nil {
		l.display = e.text(display)
	}
	return l
}
