package search

import (
	"strings"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/index"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text/terms"
)

// leaf reads a word, a phrase, a regular expression or a comparison.
func (p *parser) leaf(s setting) (*node, error) {
	start := p.at
	if p.terms++; p.terms > maxQueryTerms {
		return nil, p.errorAt(start, "there are more than %d terms; keep the most telling ones", maxQueryTerms)
	}
	if source, ignoreCase, found := p.regex(s); found {
		p.plain = false
		pattern, err := compilePattern(source, s.keepCase && !ignoreCase && s.mode != tagMode)
		if err != nil {
			return nil, p.errorAt(start, "%w", err)
		}
		if s.mode == tagMode {
			return &node{op: opTag, pattern: pattern}, nil
		}
		return &node{op: opRegex, pattern: pattern}, nil
	}
	relation := p.relation(s)
	text, quoted, err := p.literal(s)
	switch {
	case err != nil:
		return nil, err
	case relation != "" && text == "":
		return nil, p.errorAt(start, "%s has nothing after it; write it as in [pages:%s10]", relation, relation)
	case relation != "":
		return &node{op: opCompare, relation: relation, text: text}, nil
	case s.mode == tagMode:
		return &node{op: opTag, text: index.FoldTag(text)}, nil
	case s.mode == nameMode:
		return &node{op: opName, text: terms.Fold(text, false)}, nil
	case s.mode == valueMode && !quoted && (text == "null" || text == "EMPTY" || text == "TRUE" || text == "FALSE"):
		return &node{op: opKeyword, text: text}, nil
	}
	word := &node{op: opText, needle: newNeedle(text, quoted, s.keepCase)}
	if s.mode == textMode && !quoted && format.Of(text).Searched {
		// Names are searched without their extension, yet Plan.md should find that file.
		return &node{op: opAny, children: []*node{word, {op: opNoteFile, children: []*node{word}}}}, nil
	}
	return word, nil
}

func (p *parser) relation(s setting) string {
	if s.mode == valueMode {
		for _, relation := range [...]string{">=", "<=", ">", "<"} {
			if p.take(relation) {
				p.skipSpace()
				return relation
			}
		}
	}
	return ""
}

func (p *parser) literal(s setting) (text string, quoted bool, err error) {
	open := p.at
	closer := `"`
	if p.take("“") { // as phones and word processors type it
		closer = "”"
	} else if !p.take(`"`) {
		return p.word(s), false, nil
	}
	p.plain = false
	var phrase strings.Builder
	for !p.take(closer) {
		if p.done() {
			return "", false, p.errorAt(open, `a quote is never closed; close it, or write \" inside quotes for the character itself`)
		}
		if strings.HasPrefix(p.rest(), `\"`) || strings.HasPrefix(p.rest(), `\\`) {
			p.at++
		}
		phrase.WriteByte(p.text[p.at])
		p.at++
	}
	return phrase.String(), true, nil
}

// word takes in brackets that it opens itself, as in print(x) and [[Plan]].
func (p *parser) word(s setting) string {
	start, open := p.at, 0
	if link, _, closed := strings.Cut(p.rest(), "]]"); closed && strings.HasPrefix(link, "[[") {
		p.at += len(link) + len("]]") // a link is one term, spaces and all
	}
	for !p.done() {
		c := p.text[p.at]
		if (c == ')' || c == ']') && open > 0 {
			open--
		} else if p.breaks(p.at, s) {
			break
		} else if c == '(' || c == '[' {
			open++
		}
		_, width := utf8.DecodeRuneInString(p.rest())
		p.at += width
	}
	return p.text[start:p.at]
}

// regex reads /source/ or /source/i. Anything else that begins with a slash,
// such as /usr/bin, is left to be a word.
func (p *parser) regex(s setting) (source string, ignoreCase, found bool) {
	rest := p.rest()
	if rest[0] != '/' {
		return "", false, false
	}
	inClass, end := false, -1
scan:
	for i := 1; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = rest[i] == '['
		case '/':
			// Within a class that is never closed, the last slash ends a faulty expression.
			if end = i; !inClass {
				break scan
			}
		}
	}
	if end <= 1 {
		return "", false, false
	}
	after := p.at + end + 1
	if ignoreCase = strings.HasPrefix(p.text[after:], "i"); ignoreCase {
		after++
	}
	if !p.breaks(after, s) {
		return "", false, false
	}
	p.at = after
	return rest[1:end], ignoreCase, true
}
