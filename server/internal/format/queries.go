package format

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/base"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/dataview"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query/tasks"
)

// The languages that are not named by a fence.
const (
	inlineDataview = "inline Dataview"
	boardSettings  = "Kanban settings"
	brokenYAML     = "properties"
)

// inlineScript opens a code span that is Dataview's JavaScript.
const inlineScript = "$="

// languages finds the references of each query language, by the word after its
// fence. A new language is a line here, and renames follow into it.
var languages = map[string]func(source string) []query.Reference{
	"base":         base.References,
	"dataview":     dataview.References,
	inlineDataview: dataview.InlineReferences,
	"dataviewjs":   unparsed,
	"tasks":        tasks.References,
	"query":        searchReferences,
	boardSettings:  boardReferences,
	brokenYAML:     unparsed,
}

func unparsed(source string) []query.Reference {
	return []query.Reference{query.Unparsed(source, 0, len(source))}
}

// QueryReferences returns the references in a query that stands alone, as a saved search does.
func QueryReferences(language, source string) []query.Reference { return languages[language](source) }

// Follower says what a reference should become: its own value if the rename
// does not concern it. It reports false if no value finds what the old one did.
type Follower func(query.Reference) (value string, ok bool)

// Touches reports whether the rename concerns a reference.
func (f Follower) Touches(ref query.Reference) bool {
	value, ok := f(ref)
	return !ok || value != ref.Value
}

// Stale is a place that still has an old name.
type Stale struct {
	Line     int // 0 in a canvas
	Language string
	Value    string
	Unparsed bool // so it only may name the renamed thing
}

// Queries finds and edits the queries in files.
type Queries struct {
	// InlinePrefix opens a code span that is a Dataview query. With "" there are none.
	InlinePrefix string
}

// MayHold is a quick test of a note's text, or of a canvas's strings, that spares most of them a scan.
func (q Queries) MayHold(text string) bool {
	for _, fence := range []string{"`", "~~~"} {
		for _, rest, found := strings.Cut(text, fence); found; _, rest, found = strings.Cut(rest, fence) {
			rest = strings.TrimLeft(rest, "`~ \t")
			word := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"))]
			inline := q.InlinePrefix != "" && (strings.HasPrefix(rest, q.InlinePrefix) || strings.HasPrefix(rest, inlineScript))
			if languages[word] != nil || inline || strings.HasPrefix(strings.TrimLeft(rest, "\r\n"), `{"kanban-plugin"`) {
				return true
			}
		}
	}
	return false
}

// Follow passes every reference in a file's queries through follow. It returns
// the text with those rewritten that can be, and the places that could not.
func (q Queries) Follow(name, source string, follow Follower) (edited string, stale []Stale) {
	if Extension(name) == Base {
		links := sync.OnceValue(func() []base.LinkRef { return base.Links(source) }) // Retarget mends these
		splices, stale := followIn(source, place{"base", source, func(at int) int { return at }}, func(ref query.Reference) (string, bool) {
			if ref.Kind == query.RefLink && follow.Touches(ref) && slices.ContainsFunc(links(), func(link base.LinkRef) bool { return link.Start == ref.Start }) {
				return ref.Value, true
			}
			return follow(ref)
		})
		return markdown.Apply(source, splices...), stale
	}
	edited, _ = Of(name).Text.EditMarkdown(source, func(piece string) (string, error) {
		var splices []markdown.Splice
		for _, place := range q.places(piece) {
			edits, left := followIn(piece, place, follow)
			for _, one := range left {
				if Extension(name) != Note {
					one.Line = 0
				}
				stale = append(stale, one)
			}
			splices = append(splices, edits...)
		}
		slices.SortFunc(splices, func(a, b markdown.Splice) int { return a.Start - b.Start })
		return markdown.Apply(piece, splices...), nil
	})
	return edited, stale
}

// References returns those of all a note's queries, with no place and no hold on its text.
func (q Queries) References(note string) (refs []query.Reference) {
	for _, place := range q.places(note) {
		for _, ref := range languages[place.language](place.source) {
			refs = append(refs, query.Reference{Kind: ref.Kind, Match: ref.Match, Value: strings.Clone(ref.Value), Respell: ref.Respell})
		}
	}
	return refs
}

// place is a query, and where in its file each of its bytes is.
type place struct {
	language, source string
	offset           func(int) int
}

func (q Queries) places(note string) (places []place) {
	doc, code := markdown.FindCode(note)
	from := func(start int) func(int) int { return func(at int) int { return start + at } }
	if doc.FrontmatterError() != nil {
		places = append(places, place{brokenYAML, note[:doc.Body], from(0)})
	}
	for _, block := range code.Blocks {
		if languages[block.Language] != nil && block.Language != brokenYAML {
			places = append(places, place{block.Language, block.Source, block.Offset})
		}
	}
	for _, span := range code.Spans {
		if expression, isQuery := InlineQuery(span, q.InlinePrefix); isQuery {
			places = append(places, place{inlineDataview, expression, from(span.Offset(len(span.Source) - len(expression)))})
		} else if _, isScript := InlineQuery(span, inlineScript); isScript && q.InlinePrefix != "" {
			places = append(places, place{"dataviewjs", span.Source, span.Offset})
		}
	}
	if at := strings.LastIndex(note, "%% kanban:settings"); at >= 0 && doc.Kind == markdown.Board {
		places = append(places, place{boardSettings, note[at:], from(at)})
	}
	return places
}

// InlineQuery returns the expression in a code span that opens with Dataview's prefix.
func InlineQuery(span markdown.Snippet, prefix string) (expression string, isQuery bool) {
	expression, isQuery = strings.CutPrefix(strings.TrimLeft(span.Source, " "), prefix)
	return expression, isQuery && prefix != "" && strings.TrimSpace(expression) != "" && !strings.HasPrefix(expression, "=")
}

// followIn edits one query. It reads the result back, and if that is not what
// was meant it leaves the whole query as it was.
func followIn(file string, in place, follow Follower) (splices []markdown.Splice, stale []Stale) {
	staleAt := func(ref query.Reference) Stale {
		return Stale{markdown.LineAt(file, in.offset(ref.Start)), in.language, ref.Value, ref.Kind == query.RefUnparsed}
	}
	var (
		refs    = languages[in.language](in.source)
		wanted  = make([]string, len(refs))
		edits   []markdown.Splice
		changed []query.Reference
	)
	for i, ref := range refs {
		wanted[i] = ref.Value
		if ref.Kind == query.RefUnparsed {
			if line, names := lineThatNames(ref, follow); names {
				stale = append(stale, staleAt(line))
			}
			continue
		}
		value, ok := follow(ref)
		if ok && value == ref.Value {
			continue
		}
		var written string
		if ok = ok && ref.Write != nil; ok {
			written, ok = ref.Write(value)
		}
		if !ok || strings.ContainsAny(written, "`\n") {
			stale = append(stale, staleAt(ref))
			continue
		}
		wanted[i], edits, changed = value, append(edits, splice(ref.Start, ref.End, written)), append(changed, ref)
	}
	if len(edits) == 0 {
		return nil, stale
	}
	slices.SortFunc(edits, func(a, b markdown.Splice) int { return a.Start - b.Start })
	reads := func(ref query.Reference, value string) bool { return ref.Value == value }
	if !slices.EqualFunc(languages[in.language](markdown.Apply(in.source, edits...)), wanted, reads) {
		for _, ref := range changed {
			stale = append(stale, staleAt(ref))
		}
		return nil, stale
	}
	for _, edit := range edits {
		splices = append(splices, splice(in.offset(edit.Start), in.offset(edit.End-1)+1, edit.Text))
	}
	return splices, stale
}

// lineThatNames returns the first line of text that was not understood in which the old name stands.
func lineThatNames(ref query.Reference, follow Follower) (query.Reference, bool) {
	if _, ok := follow(ref); ok {
		return ref, false
	}
	at := ref.Start
	for line := range strings.Lines(ref.Value) {
		one := query.Reference{Value: strings.TrimSpace(line), Start: min(at, ref.End)}
		if _, ok := follow(one); !ok {
			return one, true
		}
		at += len(line)
	}
	return ref, true
}

var (
	searchOperator = regexp.MustCompile(`(?i)\b(path|file|tag): ?("[^"]*"|\([^)]*\)|/[^/]*/|[^\s()]+)|(#)([^\s"()]+)|(\[)"?([^\]:"]+)`)
	boardSetting   = regexp.MustCompile(`"(new-note-folder|new-note-template|tagKey|tag|metadataKey)": ?"([^"]+)"`)
	namedKinds     = map[string]query.Reference{
		"path": {Kind: query.RefPath, Match: query.MatchPart}, "file": {Kind: query.RefName, Match: query.MatchPart},
		"tag": {Kind: query.RefTag}, "#": {Kind: query.RefTag}, "[": {Kind: query.RefProperty},
		"new-note-folder": {Kind: query.RefFolder}, "new-note-template": {Kind: query.RefSource},
		"tagkey": {Kind: query.RefTag}, "metadatakey": {Kind: query.RefProperty},
	}
)

// searchReferences reads Obsidian's own search. Like those of a board's settings, its references are only warned of.
func searchReferences(source string) []query.Reference { return keyed(searchOperator, source) }
func boardReferences(source string) []query.Reference  { return keyed(boardSetting, source) }

// keyed finds the matches of a pattern whose groups are pairs of a key in namedKinds and a value.
func keyed(pattern *regexp.Regexp, source string) (refs []query.Reference) {
	for _, match := range pattern.FindAllStringSubmatchIndex(source, -1) {
		for pair := range slices.Chunk(match[2:], 4) {
			if pair[0] < 0 {
				continue
			}
			ref := namedKinds[strings.ToLower(source[pair[0]:pair[1]])]
			ref.Value, ref.Start, ref.End = strings.Trim(source[pair[2]:pair[3]], `"`), pair[2], pair[3]
			if written := source[pair[2]]; written == '(' || written == '/' {
				ref = query.Unparsed(source, pair[2], pair[3])
			}
			refs = append(refs, ref)
		}
	}
	return refs
}
