package dataview

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A page is one version of a note, as a row: its fields, and "file".
type page struct {
	path               string
	name, folder, size Value // boxed once, and not for each query
	fields             query.Object
	created, modified  time.Time
	frontmatter        query.Object // as written
	day                Value        // a date, or nil
	tagKeys            []string     // folded, without '#'
	linkTargets        []string     // as written
}

// A file is a page, seen as the implicit fields under "file".
type file page

type pageKey struct{ zone *time.Location }

// page costs the same whether or not the note must be parsed, so that a cache changes no answer.
func (e *evaluator) page(path string) *page {
	e.Spend(2 * callSteps)
	if e.scan.pageAt != nil && path == e.scan.path {
		return e.scan.pageAt(e.scan.place).(*page)
	}
	return query.Derive(e.Vault, path, pageKey{e.zone()}, func() *page { return e.readPage(path) })
}

// A scan is where a source has come to in the vault's paths. That page need not be looked up.
type scan struct {
	path   string
	place  int
	pageAt func(place int) any
}

func (e *evaluator) readPage(path string) *page {
	known := e.Vault.File(path)
	p := &e.pages.Keep(page{
		path: path, name: noteName(path), folder: text.FolderOf(path), size: float64(known.Size), frontmatter: known.Properties,
		created:  known.Created.Truncate(time.Millisecond).In(e.zone()),
		modified: known.Modified.Truncate(time.Millisecond).In(e.zone()),
	})[0]
	fields := valueReader{path, e.zone()}.property(known.Properties).(query.Object)
	if mayHaveFields(e.Vault.Text(path)) {
		fields = append(fields, e.cachedBody(p).fields...)
	}
	p.day = findDay(fields, path, e.zone())
	fields = slices.DeleteFunc(merged(fields, true), func(field query.Field) bool { return field.Name == "file" })
	p.fields = e.pageFields.Keep(fields...)
	for _, tag := range append(known.Tags, p.frontmatterTags()...) {
		p.tagKeys = append(p.tagKeys, text.Fold(strings.TrimPrefix(tag, "#")))
	}
	for _, l := range known.Links {
		p.linkTargets = append(p.linkTargets, l.Target)
	}
	return p
}

// mayHaveFields spares most notes a scan. A task's dates are its own, and not the page's.
func mayHaveFields(note string) bool {
	if strings.Contains(note, "::") {
		return true
	}
	for mark := range dateMarks {
		for before, rest, found := strings.Cut(note, mark); found; before, rest, found = strings.Cut(rest, mark) {
			if !taskStart.MatchString(before[strings.LastIndexByte(before, '\n')+1:]) {
				return true
			}
			_, rest, _ = strings.Cut(rest, "\n")
		}
	}
	return false
}

var taskStart = regexp.MustCompile(`^[ \t]*[-*+] \[.\] `)

// findDay looks in a field called date or day, and then in the note's name.
func findDay(fields query.Object, path string, zone *time.Location) Value {
	for _, field := range fields {
		if !strings.EqualFold(field.Name, "date") && !strings.EqualFold(field.Name, "day") {
			continue
		}
		for _, value := range asList(field.Value) {
			if l, isLink := value.(*link); isLink {
				value = dateWithin(l.target+" "+l.subpath+" "+l.display, zone)
			}
			if typeOf(value) == "date" {
				return value
			}
		}
	}
	return dateWithin(noteName(path), zone)
}

func dateWithin(s string, zone *time.Location) Value {
	for _, shape := range [...]string{"0000-00-00", "00000000"} {
		for at := range len(s) {
			if !hasShape(s[at:], shape) {
				continue
			}
			digits := strings.ReplaceAll(s[at:at+len(shape)], "-", "")
			if t, ok := parseDate(digits[:4]+"-"+digits[4:6]+"-"+digits[6:], zone); ok {
				return t
			}
			return nil
		}
	}
	return nil
}

// listed gives the items of the properties with one of two names. Text is split where separator says.
func (p *page) listed(singular, plural string, separator func(r rune, inList bool) bool) (items []string) {
	for _, field := range p.frontmatter {
		if !strings.EqualFold(field.Name, singular) && !strings.EqualFold(field.Name, plural) {
			continue
		}
		_, inList := field.Value.([]Value)
		for _, value := range asList(field.Value) {
			written, _ := value.(string)
			if n, isNumber := value.(float64); isNumber {
				written = numberText(n)
			}
			for item := range strings.FieldsFuncSeq(written, func(r rune) bool { return separator(r, inList) }) {
				if item = norm.NFC.String(strings.TrimSpace(item)); item != "" {
					items = append(items, item)
				}
			}
		}
	}
	return items
}

func (p *page) frontmatterTags() []string {
	return p.listed("tag", "tags", func(r rune, _ bool) bool { return r == ',' || unicode.IsSpace(r) })
}

func (p *page) aliases() []string {
	return distinct(p.listed("alias", "aliases", func(r rune, inList bool) bool { return r == ',' && !inList }))
}

func distinct(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		again := seen[item]
		seen[item] = true
		return again
	})
}

func (p *page) get(e *evaluator, name string) (Value, bool) {
	if name == "file" {
		return (*file)(p), true
	}
	e.Spend(len(p.fields) / 4 * (1 + len(name)/query.WordBytes))
	return p.fields.Get(name)
}

func (p *page) names(e *evaluator) []string { return append([]string{"file"}, e.names(p.fields)...) }

var fileNames = strings.Fields(`path folder name link outlinks inlinks etags tags aliases lists tasks
	ctime cday mtime mday size starred frontmatter ext`)

func (f *file) names(*evaluator) []string {
	if f.day != nil {
		return slices.Concat(fileNames, []string{"day"})
	}
	return fileNames
}

func (f *file) get(e *evaluator, name string) (Value, bool) {
	e.Spend(evalSteps)
	switch name {
	case "path":
		return f.path, true
	case "folder":
		return f.folder, true
	case "name":
		return f.name, true
	case "ext":
		return strings.TrimPrefix(path.Ext(f.path), "."), true
	case "link":
		e.made(6 * query.WordBytes)
		return linkTo(f.path, ""), true
	case "size":
		return f.size, true
	case "ctime":
		return f.created, true
	case "cday":
		return query.Midnight(f.created, e.zone()), true
	case "mtime":
		return f.modified, true
	case "mday":
		return query.Midnight(f.modified, e.zone()), true
	case "day":
		return f.day, f.day != nil
	case "frontmatter":
		return f.frontmatter, true
	case "starred":
		e.Spend(len(e.Bookmarked) / 4)
		return slices.Contains(e.Bookmarked, f.path), true
	case "inlinks":
		return e.inlinks(f.path), true
	case "aliases", "etags", "tags", "outlinks", "lists", "tasks":
		return e.body((*page)(f)).lists.Get(name)
	}
	return nil, false
}

// inlinks is worked out once for a run, since a query may ask for those of "this" in every row.
func (e *evaluator) inlinks(path string) []Value {
	links, known := e.linksTo[path]
	if known {
		return links
	}
	for _, from := range e.Vault.Backlinks(path) {
		if e.Spend(callSteps); isNote(from) {
			links = append(links, linkTo(from, ""))
		}
	}
	e.linksTo[path] = links
	return links
}
