package search

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// mode is what a bare word means where it stands.
type mode uint8

const (
	textMode mode = iota
	tagMode
	nameMode  // of a property
	valueMode // of a property
)

// setting is what a term inherits from those around it.
type setting struct {
	mode              mode
	keepCase          bool
	inGroup, inSquare bool
	depth             int
}

type parser struct {
	text  string
	at    int
	terms int
	plain bool // nothing but bare words so far
}

func (p *parser) done() bool   { return p.at == len(p.text) }
func (p *parser) rest() string { return p.text[p.at:] }

func (p *parser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), unicode.IsSpace))
}

func (p *parser) take(prefix string) bool {
	found := strings.HasPrefix(p.rest(), prefix)
	if found {
		p.at += len(prefix)
	}
	return found
}

func (p *parser) errorAt(at int, format string, args ...any) error {
	return fmt.Errorf("at character %d of the query, %w", utf8.RuneCountInString(p.text[:at])+1, fmt.Errorf(format, args...))
}

// closes reports whether the terms of a group end at an offset.
func (p *parser) closes(at int, s setting) bool {
	if at == len(p.text) {
		return true
	}
	c := p.text[at]
	return c == ')' && s.inGroup || c == ']' && s.inSquare || c == ':' && s.mode == nameMode
}

// breaks reports whether a term ends at an offset.
func (p *parser) breaks(at int, s setting) bool {
	r, _ := utf8.DecodeRuneInString(p.text[at:])
	return p.closes(at, s) || unicode.IsSpace(r)
}

func (p *parser) atOr(s setting) bool {
	after := p.at + len("OR")
	return strings.HasPrefix(p.rest(), "OR") && (p.breaks(after, s) || p.text[after] == '(' || p.text[after] == '"')
}

func (p *parser) alternatives(s setting) (*node, error) {
	var options []*node
	for {
		option, err := p.sequence(s)
		if err != nil {
			return nil, err
		}
		options = append(options, option)
		if !p.take("OR") {
			return combine(opAny, options), nil
		}
		p.plain = false
	}
}

func (p *parser) sequence(s setting) (*node, error) {
	var terms []*node
	for p.skipSpace(); !p.closes(p.at, s) && !p.atOr(s); p.skipSpace() {
		term, err := p.term(s)
		if err != nil {
			return nil, err
		}
		if last := len(terms) - 1; last >= 0 && term.op == opName && terms[last].op == opName {
			terms[last].text += " " + term.text // [due date] is one name
			continue
		}
		terms = append(terms, term)
	}
	if len(terms) == 0 {
		return nil, p.errorAt(p.at, "a term is missing; OR needs one on each side and brackets one inside, or put the text in double quotes")
	}
	return combine(opAll, terms), nil
}

func combine(op op, children []*node) *node {
	if len(children) == 1 {
		return children[0]
	}
	return &node{op: op, children: children}
}

func (p *parser) term(s setting) (*node, error) {
	if s.depth++; s.depth > maxQueryDepth {
		return nil, p.errorAt(p.at, "terms are nested more than %d deep; simplify it", maxQueryDepth)
	}
	switch rest := p.rest(); {
	case rest[0] == '(':
		return p.group(s)
	case rest[0] == '-' && !p.breaks(p.at+1, s) && (s.mode != valueMode || rest[1]-'0' > 9):
		p.at++
		p.plain = false
		child, err := p.term(s)
		return &node{op: opNot, children: []*node{child}}, err
	case rest[0] == '[' && s.mode == textMode && !strings.HasPrefix(rest, "[["):
		return p.property(s)
	}
	if name, _, found := strings.Cut(p.rest(), ":"); found && s.mode == textMode {
		if term, err := p.operator(name, s); term != nil || err != nil {
			return term, err
		}
	}
	return p.leaf(s)
}

func (p *parser) group(s setting) (*node, error) {
	open := p.at
	p.at++
	s.inGroup = true
	inner, err := p.alternatives(s)
	if err == nil && !p.take(")") {
		err = p.errorAt(open, "( is never closed; add ) or put the text in double quotes")
	}
	return inner, err
}

func (p *parser) property(s setting) (*node, error) {
	open := p.at
	p.at++
	p.plain = false
	s.mode, s.inSquare, s.inGroup = nameMode, true, false
	name, err := p.alternatives(s)
	if err != nil {
		return nil, err
	}
	property := &node{op: opProperty, children: []*node{name}}
	if p.take(":") {
		s.mode = valueMode
		if p.skipSpace(); !p.closes(p.at, s) {
			value, err := p.alternatives(s)
			if err != nil {
				return nil, err
			}
			property.children = append(property.children, value)
		}
	}
	if !p.take("]") {
		return nil, p.errorAt(open, "[ is never closed; write [name] or [name:value], or put the text in double quotes")
	}
	return property, nil
}

// operator returns nil for an unknown name, which is then text, as in https://example.org.
func (p *parser) operator(name string, s setting) (*node, error) {
	wrap := opAll
	switch strings.ToLower(name) {
	case "match-case":
		s.keepCase = true
	case "ignore-case":
		s.keepCase = false
	case "tag":
		s.mode = tagMode
	case "file":
		wrap = opFile
	case "path":
		wrap = opPath
	case "content":
		wrap = opContent
	case "line":
		wrap = opLine
	case "block":
		wrap = opBlock
	case "section":
		wrap = opSection
	case "task":
		wrap = opTask
	case "task-todo":
		wrap = opTaskTodo
	case "task-done":
		wrap = opTaskDone
	default:
		return nil, nil
	}
	start := p.at
	p.at += len(name) + len(":")
	p.plain = false
	if p.skipSpace(); p.closes(p.at, s) || p.atOr(s) {
		if wrap < opTask {
			return nil, p.errorAt(start, "%s: has nothing after it; add a word, a \"phrase\" or a (group)", name)
		}
		return &node{op: wrap, children: []*node{{op: opText, needle: &needle{}}}}, nil
	}
	child, err := p.term(s)
	return &node{op: wrap, children: []*node{child}}, err
}
