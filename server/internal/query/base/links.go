package base

import (
	"fmt"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

// LinkRef is a link("…") call whose first argument is a literal.
type LinkRef struct {
	Target     string // decoded path part
	Subpath    string // with its '#', or ""
	Line       int
	Start, End int // bytes of the path part in the file

	subpath span
	quote   byte // of the expression's string
	style   yaml.Style
	inFlow  bool
}

// Links lists the links of a .base file in file order. Text that is not YAML has none.
func Links(text string) []LinkRef {
	if !strings.Contains(text, "link") {
		return nil
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(text), &root) != nil {
		return nil
	}
	finder := linkFinder{source: newCursor(text), line: 1}
	finder.walk(&root, false)
	return finder.refs
}

type linkFinder struct {
	source        *cursor
	refs          []LinkRef
	line, counted int // the line on which byte counted lies
}

func (f *linkFinder) walk(node *yaml.Node, inFlow bool) {
	if node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "link") {
		f.scalar(node, inFlow)
	}
	for i, child := range node.Content {
		// Keys and captions are not expressions.
		if node.Kind == yaml.MappingNode && (i%2 == 0 || isCaption(node, i)) {
			continue
		}
		f.walk(child, inFlow || node.Style&yaml.FlowStyle != 0)
	}
}

func isCaption(mapping *yaml.Node, value int) bool {
	key := mapping.Content[value-1].Value
	if key != "name" {
		return key == "displayName"
	}
	// A view's name, as opposed to a formula called "name".
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == "type" {
			return true
		}
	}
	return false
}

func (f *linkFinder) scalar(node *yaml.Node, inFlow bool) {
	tokens, _ := lex(node.Value) // links ahead of a syntax error are still links
	var places []span
	for i := 0; i+3 < len(tokens); i++ {
		name, literal, after := tokens[i], tokens[i+2], tokens[i+3]
		if name.kind != tokenName || name.text != "link" || i > 0 && tokens[i-1].is(".") ||
			!tokens[i+1].is("(") || literal.kind != tokenString || !after.is(")") && !after.is(",") {
			continue
		}
		parts := splitLink(literal.text)
		if parts.Target == "" {
			continue
		}
		if places == nil {
			if places = f.source.locate(node); places == nil {
				return
			}
		}
		inside := node.Value[literal.start+1 : literal.end-1]
		place := func(offset int, part string) span {
			if part == "" {
				return span{}
			}
			first := literal.start + 1 + writtenLength(inside, offset)
			last := literal.start + writtenLength(inside, offset+len(part))
			return span{places[first].start, places[last].end}
		}
		target := place(parts.TargetAt, parts.Target)
		start, end := target.start, target.end
		if start < f.counted || end <= start {
			continue
		}
		f.line += strings.Count(f.source.text[f.counted:start], "\n")
		f.counted = start
		f.refs = append(f.refs, LinkRef{
			Target: parts.Target, Subpath: parts.Subpath, Line: f.line, Start: start, End: end,
			subpath: place(parts.SubpathAt, parts.Subpath),
			quote:   node.Value[literal.start], style: node.Style, inFlow: inFlow,
		})
	}
}

// writtenLength is how many bytes of a string literal's inside decode to its first n.
func writtenLength(inside string, n int) int {
	at := 0
	for n > 0 {
		char, size := stringChar(inside[at:])
		at, n = at+size, n-len(char)
	}
	return at
}

// splitLink reads "Note#Heading" or "[[Note#Heading|shown]]". To Bases an embed is only text.
func splitLink(s string) text.Wikilink {
	if link, ok := text.ParseWikilink(s); ok && !strings.HasPrefix(strings.TrimSpace(s), "!") {
		return link
	}
	return text.SplitLink(s)
}

// Retarget gives the replacement for text[ref.Start:ref.End] that makes the link name target,
// escaped for both the expression and its YAML scalar. ref must come from Links(text).
func Retarget(text string, ref LinkRef, target string) (string, error) {
	if ref.quote == 0 || ref.End > len(text) {
		return "", fmt.Errorf("line %d holds no link to %s", ref.Line, query.Quote(ref.Target))
	}
	unwritable := func(r rune) bool { return r == '#' || r == '|' || unicode.IsControl(r) || isBreak(r) }
	if target == "" || target != strings.TrimSpace(target) || strings.ContainsFunc(target, unwritable) {
		return "", fmt.Errorf("a link in a base cannot name %s; choose a name without #, | or outer spaces", query.Quote(target))
	}
	return ref.escape(target, text[ref.End:])
}

// ReplaceSubpaths passes the subpath of each link whose path part matches
// through replace. Every other byte stays.
func ReplaceSubpaths(text string, matches func(target string) bool, replace func(subpath string) (string, error)) (string, error) {
	var out strings.Builder
	done := 0
	for _, ref := range Links(text) {
		if ref.subpath.end <= ref.subpath.start || ref.subpath.start < done || !matches(ref.Target) {
			continue
		}
		subpath, err := replace(ref.Subpath)
		if err != nil {
			return "", err
		}
		if subpath == ref.Subpath {
			continue
		}
		written, err := ref.escape(subpath, text[ref.subpath.end:])
		if err != nil {
			return "", err
		}
		out.WriteString(text[done:ref.subpath.start] + written)
		done = ref.subpath.end
	}
	return out.String() + text[done:], nil
}

// escape writes a part of the link, ahead of the text after, for both the expression and its YAML scalar.
func (ref LinkRef) escape(part, after string) (string, error) {
	return ref.escapeYAML(escapeString(part, ref.quote), after)
}

func escapeString(part string, quote byte) string {
	mark := string(rune(quote))
	return strings.NewReplacer(`\`, `\\`, mark, `\`+mark).Replace(part)
}

func (ref LinkRef) escapeYAML(written, after string) (string, error) {
	switch {
	case ref.style&yaml.DoubleQuotedStyle != 0:
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(written), nil
	case ref.style&yaml.SingleQuotedStyle != 0:
		return strings.ReplaceAll(written, "'", "''"), nil
	case ref.style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return written, nil
	case strings.Contains(written+after[:min(1, len(after))], ": "), strings.Contains(written, " #"),
		ref.inFlow && strings.ContainsAny(written, ",[]{}?"):
		return "", fmt.Errorf("%s cannot be written in the unquoted YAML on line %d; quote that expression first", query.Quote(written), ref.Line)
	}
	return written, nil
}
