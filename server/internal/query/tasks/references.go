package tasks

import (
	"context"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

var (
	referenceKinds = map[string]query.RefKind{
		"path": query.RefPath, "folder": query.RefFolder, "root": query.RefRoot, "filename": query.RefName, "tags": query.RefTag,
	}
	propertyName = text.LazyRegexp(`\{\{\s*query\.file\.(?:property|hasProperty)\(\s*['"](.*?)['"]`)
	linkTarget   = text.LazyRegexp(`^\[\[([^\[\]|]+)(?:\]\]$|\|)`)
)

// References lists the folders, files, tags and properties that a query names.
func References(source string) []query.Reference {
	var f referenceFinder
	for _, s := range split(source) {
		f.statement = s
		for _, m := range propertyName().FindAllStringSubmatchIndex(s.text, -1) {
			f.add(query.RefProperty, query.MatchWhole, m[2], m[3], `'"\}`)
		}
		if !isBoolean(s.text) {
			f.readFilter(0, len(s.text), "")
			continue
		}
		closer := closers[strings.IndexByte(openers, s.text[len(booleanStart().FindString(s.text))-1])]
		found := len(f.found)
		if _, err := parseBoolean(s, func(start, end int) (filter, error) {
			f.readFilter(start, end, string(closer))
			return nil, nil
		}); err != nil {
			f.found = f.found[:found]
			f.add(query.RefUnparsed, query.MatchPart, 0, len(s.text), "")
		}
	}
	return f.found
}

type referenceFinder struct {
	statement statement
	found     []query.Reference
}

// readFilter looks at one instruction, or at one filter of a line whose filters end in closer.
func (f *referenceFinder) readFilter(start, end int, closer string) {
	text := f.statement.text[start:end]
	test, isText := textTestOf(text)
	at := end - len(test.value)
	kind, names := referenceKinds[test.field]
	isDescription := test.field == "description"
	switch link := linkTarget().FindStringSubmatchIndex(test.value); {
	case !isText:
		if functionLine().MatchString(text) || !strings.Contains(text, "{{") && !understood(text) {
			f.add(query.RefUnparsed, query.MatchPart, start, end, "")
		}
	case !names && !isDescription, placeholder().FindString(test.value) == test.value:
	case test.isRegexp(), strings.Contains(test.value, "{{"):
		f.add(query.RefUnparsed, query.MatchPart, at, end, "")
	case names:
		f.add(kind, query.MatchPart, at, end, closer)
	case link != nil: // a rename rewrites the link in the task too
		f.add(query.RefLink, query.MatchWhole, at+link[2], at+link[3], closer+"[]|")
	case strings.HasPrefix(test.value, "#") && markdown.ValidTag(test.value[1:]):
		f.add(query.RefTag, query.MatchPart, at, end, closer)
	case strings.Contains(test.value, "#") || strings.Contains(test.value, "[["):
		f.add(query.RefUnparsed, query.MatchPart, at, end, "")
	}
}

// add records a part of the statement. A new name cannot hold any of the bytes in unfit.
func (f *referenceFinder) add(kind query.RefKind, match query.RefMatch, start, end int, unfit string) {
	s := f.statement
	ref := query.Reference{Kind: kind, Match: match, Value: s.text[start:end], Start: s.offset(start), End: s.offset(end)}
	if kind != query.RefUnparsed && s.source[ref.Start:ref.End] == ref.Value { // not continued over two lines
		ref.Write = func(value string) (string, bool) {
			breaksLine := strings.Contains(value, "{{") || strings.HasSuffix(value, `\`) || value != strings.TrimSpace(value)
			return value, value != "" && !breaksLine && !strings.ContainsAny(value, unfit+"\r\n")
		}
	}
	f.found = append(f.found, ref)
}

// understood reports whether text is an instruction.
func understood(text string) bool {
	err := func() (err error) {
		defer query.Recover(&err)
		p := parser{run: &run{budget: query.NewBudget(context.Background(), subject)}}
		return p.add(statement{text: text, source: text, pieces: []piece{{}}})
	}()
	return err == nil || presetLine().MatchString(text)
}
