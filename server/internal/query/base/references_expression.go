package base

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// What the strings given to a function name, and those compared with a field of a file.
var (
	argumentKinds = map[string]query.RefKind{
		"inFolder": query.RefFolder, "hasTag": query.RefTag, "hasProperty": query.RefProperty,
		"link": query.RefLink, "file": query.RefLink, "hasLink": query.RefLink, "linksTo": query.RefLink,
	}
	fieldKinds = map[string]query.RefKind{
		"path": query.RefPath, "folder": query.RefFolder, "name": query.RefName, "basename": query.RefName,
		"fullname": query.RefName, "tags": query.RefTag,
	}
	methodMatches = map[string]query.RefMatch{
		"contains": query.MatchPart, "containsAny": query.MatchPart, "containsAll": query.MatchPart,
		"endsWith": query.MatchPart, "startsWith": query.MatchPrefix,
	}
	// notProperties are the bare names that the language keeps for itself.
	notProperties = []string{"file", "note", "formula", "this", "true", "false", "null", "value", "values", "index", "acc"}
)

// tokenList gives an empty token beyond either end, so that patterns need no bounds.
type tokenList []token

func (t tokenList) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{}
	}
	return t[i]
}

func (t token) names(names ...string) bool {
	return t.kind == tokenName && slices.Contains(names, t.text)
}
func (t token) compares() bool { return t.is("==") || t.is("!=") }

func (f *referenceFinder) expression() {
	source := f.node.Value
	tokens, err := lex(source)
	if err != nil {
		f.add(query.Reference{Value: source}, len(source)-len(strings.TrimLeftFunc(source, isBlank)), len(strings.TrimRightFunc(source, isBlank)), nil)
		return
	}
	for i, t := range tokens {
		switch t.kind {
		case tokenRegex:
			f.add(query.Reference{Value: t.text}, t.start, t.end, nil)
		case tokenString:
			f.literal(tokens, i)
		case tokenName:
			f.property(tokens, i)
		}
	}
}

// literal records the string at i, if its use shows what it names.
func (f *referenceFinder) literal(tokens tokenList, i int) {
	t := tokens[i]
	ref, known := tokens.meaning(i)
	link, isWikilink := text.ParseWikilink(t.text)
	if !known && !isWikilink {
		return
	}
	from, to := 0, len(t.text)
	if isWikilink || ref.Kind == query.RefLink {
		if !isWikilink {
			link = text.SplitLink(t.text)
		}
		ref, from, to = query.Reference{Kind: query.RefLink}, link.TargetAt, link.SubpathAt+len(link.Subpath)
	}
	ref.Value = t.text[from:to]
	quote, inside := f.node.Value[t.start], f.node.Value[t.start+1:t.end-1]
	f.add(ref, t.start+1+writtenLength(inside, from), t.start+1+writtenLength(inside, to), func(value string) string {
		return escapeString(value, quote)
	})
}

// meaning looks at what stands around the string at i, which may be one of several arguments or items.
func (t tokenList) meaning(i int) (ref query.Reference, known bool) {
	first := i
	for t.at(first-1).is(",") && t.at(first-2).kind == tokenString {
		first -= 2
	}
	opener, name, next := t.at(first-1), t.at(first-2), t.at(i+1)
	whole := next.is(")") || next.is(",") || next.is("]")
	switch kind, isFunction := argumentKinds[name.text]; {
	case opener.is("[") && whole && t.holdsProperties(first-2):
		return query.Reference{Kind: query.RefProperty}, true
	case opener.is("(") && whole && isFunction:
		return query.Reference{Kind: kind}, first == i || kind == query.RefTag
	case opener.is("(") && whole && t.at(first-3).is("."):
		match, isTest := methodMatches[name.text]
		if ref.Kind, known = t.fieldEndingAt(first - 4); ref.Kind != query.RefTag { // tags are a list, which holds whole items
			ref.Match = match
		}
		return ref, known && isTest
	case opener.is("[") && whole && name.compares():
		ref.Kind, known = t.fieldEndingAt(first - 3)
	case opener.compares() && first == i && !next.is("+") && !next.is("."):
		ref.Kind, known = t.fieldEndingAt(i - 2)
	case next.compares() && !t.at(i-1).is("+"):
		end := i + 2
		for t.at(end + 1).is(".") {
			end += 2
		}
		ref.Kind, known = t.fieldEndingAt(end)
	}
	return ref, known
}

// fieldEndingAt reports what the likes of file.path, list(tags) and file.name.toString() hold.
func (t tokenList) fieldEndingAt(i int) (query.RefKind, bool) {
	for t.at(i).is(")") && t.at(i-1).is("(") && t.at(i-2).names("toString", "lower", "trim") {
		i -= len(".f()")
	}
	if t.at(i).is(")") {
		i--
	}
	if t.at(i).is("]") && t.at(i-1).text == "tags" && t.holdsProperties(i-3) || t.at(i).names("tags") {
		return query.RefTag, true
	}
	kind, known := fieldKinds[t.at(i).text]
	return kind, known && t.at(i).kind == tokenName && t.at(i-1).is(".") && t.at(i-2).names("file")
}

// holdsProperties reports whether the members of what ends at i are a note's properties.
func (t tokenList) holdsProperties(i int) bool {
	if t.at(i - 1).is(".") {
		return t.at(i).names("properties") || t.at(i).names("note") && t.at(i-2).names("this")
	}
	return t.at(i).names("note", "this")
}

// property records the name at i, if it is a property's.
func (f *referenceFinder) property(tokens tokenList, i int) {
	t, before, after := tokens[i], tokens.at(i-1), tokens.at(i+1)
	ref := query.Reference{Kind: query.RefProperty, Value: t.text}
	spell := func(bare, bracketed string) func(string) string {
		return func(name string) string {
			if lexed, _ := lex(name); len(lexed) == 1 && lexed[0].names(name) && !slices.Contains(notProperties, name) {
				return bare + name
			}
			return bracketed + `["` + escapeString(name, '"') + `"]`
		}
	}
	switch {
	case after.is("(") || after.is(":"):
	case !before.is(".") && !t.names(notProperties...):
		f.add(ref, t.start, t.end, spell("", "note"))
	case before.is(".") && tokens.holdsProperties(i-2) && (!tokens[i-2].names("this") || !t.names("file", "note", "formula")):
		f.add(ref, before.start, t.end, spell(".", ""))
	}
}
