package dataview

import (
	"fmt"
	"slices"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// A source is what follows FROM.
type source interface {
	// test returns the function that says whether a note or a table belongs to the source.
	test(e *evaluator) func(path string) bool
}

func (e *evaluator) warn(format string, args ...any) {
	const most = 10
	if warning := fmt.Sprintf(format, args...); len(e.warnings) < most && !slices.Contains(e.warnings, warning) {
		e.warnings = append(e.warnings, warning)
	}
}

// sourceRows gives a row for each note of the source, or each task, in order of path.
func (e *evaluator) sourceRows() (rows []row) {
	if e.shape == query.Inline {
		return []row{{path: e.This}}
	}
	belongs := isNote
	if e.from != nil {
		belongs = e.from.test(e)
	}
	paths := e.Vault.Paths()
	rows = make([]row, 0, len(paths))
	e.scan.pageAt = e.Vault.DerivedAt(pageKey{e.zone()}, func(path string) any { return e.readPage(path) })
	for place, path := range paths {
		e.scan.path, e.scan.place = path, place
		if e.Spend(1); !isNote(path) || !belongs(path) {
			continue
		}
		p := e.page(path)
		if e.shape != query.TaskList {
			rows = append(rows, row{path: path, data: p})
			continue
		}
		for _, task := range e.body(p).tasks {
			e.Spend(evalSteps)
			rows = append(rows, row{path: path, data: &taskRow{task, p}})
		}
	}
	e.scan = scan{}
	read := map[string]bool{}
	for _, name := range e.tableNames {
		if table := e.Tables[name]; !read[table.Path] && belongs(table.Path) && e.shape != query.TaskList {
			rows, read[table.Path] = append(rows, e.tableRows(table)...), true
		}
	}
	return rows
}

type joinedSource struct {
	both        bool
	left, right source
}

func (s joinedSource) test(e *evaluator) func(string) bool {
	left, right := s.left.test(e), s.right.test(e)
	return func(path string) bool {
		if e.Spend(evalSteps); s.both {
			return left(path) && right(path)
		}
		return left(path) || right(path)
	}
}

type negatedSource struct{ source }

func (s negatedSource) test(e *evaluator) func(string) bool {
	belongs := s.source.test(e)
	return func(path string) bool { return isNote(path) && !belongs(path) }
}

// A pathSource is a folder, or else one note.
type pathSource struct {
	name string
	span
}

func (s pathSource) test(e *evaluator) func(string) bool {
	paths := e.Vault.Paths()
	first, _ := slices.BinarySearch(paths, s.name+"/")
	if s.name == "" || s.name == "/" {
		return isNote
	}
	if first < len(paths) && text.InFolder(paths[first], s.name) {
		return func(path string) bool { return isNote(path) && text.InFolder(path, s.name) }
	}
	for _, note := range [...]string{s.name, s.name + ".md"} {
		if _, found := slices.BinarySearch(paths, note); found {
			return func(path string) bool { return isNote(path) && path == note }
		}
	}
	e.warn("the source %s holds no notes; it is a path from the vault's root, in exact case, with no / at either end",
		query.Quote(s.name))
	return func(string) bool { return false }
}

type tagSource struct {
	name string // with its '#'
	span
}

func (s tagSource) test(e *evaluator) func(string) bool {
	wanted := text.Fold(s.name[1:])
	return func(path string) bool {
		if !isNote(path) {
			return false
		}
		tags := e.page(path).tagKeys
		e.Spend(len(tags))
		return slices.ContainsFunc(tags, func(tag string) bool { return tag == wanted || text.InFolder(tag, wanted) })
	}
}

// A linkSource is the notes that link to a target, or those that it links to.
type linkSource struct {
	target   string
	outgoing bool
	span
}

func (s linkSource) test(e *evaluator) func(string) bool {
	var members []string
	switch destination, found := e.resolve(&link{target: s.target}); {
	case !found && s.outgoing:
		e.warn("there is no note %s, so it has no outgoing links", query.Quote(s.target))
	case !found:
		return func(path string) bool { return isNote(path) && e.linksToMissing(e.page(path), s.target) }
	case s.outgoing:
		for _, l := range e.Vault.File(destination).Links {
			if reached, found := e.resolve(&link{target: l.Target, from: destination}); found {
				members = append(members, reached)
			}
		}
	default:
		members = e.Vault.Backlinks(destination)
	}
	e.Spend(callSteps * len(members))
	e.Keep(query.WordBytes * len(members))
	members = slices.Sorted(slices.Values(members))
	return func(path string) bool {
		e.Spend(callSteps)
		_, found := slices.BinarySearch(members, path)
		return found && isNote(path)
	}
}

func (e *evaluator) linksToMissing(p *page, target string) bool {
	if e.Spend(len(p.linkTargets)); !slices.Contains(p.linkTargets, target) {
		return false
	}
	_, found := e.resolve(&link{target: target, from: p.path})
	return !found
}
