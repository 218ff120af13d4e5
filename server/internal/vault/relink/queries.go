package relink

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// Rename is a change of names that queries and settings should follow: a Move, a Tag or a Property.
type Rename interface {
	// In returns what becomes of the references held by the file that is now at path; "" is a setting.
	In(path string) format.Follower
}

// Tag renames a tag and those nested under it. No name has its '#'.
type Tag struct {
	From, To string
	All      []string // the vault's tags before
}

// In implements Rename.
func (t Tag) In(string) format.Follower {
	return func(ref query.Reference) (string, bool) {
		name := strings.TrimPrefix(ref.Value, "#")
		switch {
		case ref.Kind == query.RefUnparsed:
			return ref.Value, !holdsWord(ref.Value, t.From)
		case ref.Kind != query.RefTag:
			return ref.Value, true
		case ref.Match != query.MatchWhole:
			names := make([]renamed, len(t.All))
			for i, tag := range t.All {
				after, _ := rebase(tag, t.From, t.To)
				names[i] = renamed{text.Fold("#" + tag), text.Fold("#" + after)}
			}
			return followPart(ref, names, renamed{t.From, t.To})
		}
		if after, moved := rebase(name, t.From, t.To); moved {
			return ref.Value[:len(ref.Value)-len(name)] + after, true
		}
		// A parent finds its children, so it misses one that leaves it.
		parent := text.Fold(name)
		return ref.Value, parent == "" || !text.InFolder(text.Fold(t.From), parent) || text.InFolder(text.Fold(t.To)+"/", parent)
	}
}

// Property renames a property.
type Property struct {
	From, To string
	// Partial is set if some notes keep the old name, so that no query can simply follow.
	Partial bool
}

// In implements Rename.
func (p Property) In(string) format.Follower {
	return func(ref query.Reference) (string, bool) {
		switch {
		case ref.Kind == query.RefUnparsed:
			return ref.Value, !holdsWord(ref.Value, p.From)
		case ref.Kind != query.RefProperty:
		case ref.Value != p.From && ref.Respell != nil && ref.Respell(p.From) == ref.Value:
			return ref.Respell(p.To), !p.Partial
		case text.Fold(ref.Value) == text.Fold(p.From):
			return p.To, !p.Partial
		}
		return ref.Value, true
	}
}

// renamed is one name before and after.
type renamed struct{ before, after string }

// rebase gives a folder or a tag that is from, or lies under it, its name under to.
func rebase(name, from, to string) (string, bool) {
	depth := strings.Count(from, "/") + 1
	parts := strings.SplitN(name, "/", depth+1)
	if from == "" || len(parts) < depth || text.Fold(strings.Join(parts[:depth], "/")) != text.Fold(from) {
		return name, false
	}
	return strings.Join(append([]string{to}, parts[depth:]...), "/"), true
}

// followPart is for a value that a query looks for within names, which are
// folded. If it would miss one of them now, each swap is tried on it, and the
// first result is taken that finds exactly the names that the value found.
func followPart(ref query.Reference, names []renamed, swaps ...renamed) (string, bool) {
	finds, old := strings.Contains, text.Fold(ref.Value)
	if ref.Match == query.MatchPrefix {
		finds = strings.HasPrefix
	}
	if !slices.ContainsFunc(names, func(name renamed) bool { return finds(name.before, old) && !finds(name.after, old) }) {
		return ref.Value, true
	}
	for _, swap := range swaps {
		at := strings.LastIndex(old, text.Fold(swap.before))
		if at < 0 || len(old) != len(ref.Value) { // folding has moved the offsets
			continue
		}
		value := ref.Value[:at] + swap.after + ref.Value[at+len(text.Fold(swap.before)):]
		folded := text.Fold(value)
		if !slices.ContainsFunc(names, func(name renamed) bool { return finds(name.before, old) != finds(name.after, folded) }) {
			return value, true
		}
	}
	return ref.Value, false
}

// holdsWord reports whether word stands in source with no letter or digit touching it.
func holdsWord(source, word string) bool {
	source, word = text.Fold(source), text.Fold(word)
	joins := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for at := 0; word != ""; at++ {
		next := strings.Index(source[at:], word)
		if next < 0 {
			break
		}
		if at += next; !joins(utf8.DecodeLastRuneInString(source[:at])) && !joins(utf8.DecodeRuneInString(source[at+len(word):])) {
			return true
		}
	}
	return false
}
