package dataview

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A parser reads a query by recursive descent. A mistake unwinds it, by query.Abort.
// Between tokens the cursor stands just after the last one, so that an expression's span is exact.
type parser struct {
	cursor
	*Query
	nodes, depth int
}

// reserved are the words that cannot name a field. Such a field is row["from"].
var reserved = []string{"FROM", "WHERE", "LIMIT", "GROUP", "FLATTEN"}

func isReserved(name string) bool { return slices.Contains(reserved, strings.ToUpper(name)) }

// skipGap passes white space and comments.
func (c *cursor) skipGap() {
	for c.skipSpace(); c.take("//"); c.skipSpace() {
		c.takeWhile(func(r rune) bool { return r != '\n' })
	}
}

// ahead is a cursor at the next token.
func (p *parser) ahead() *cursor {
	next := p.cursor
	next.skipGap()
	return &next
}

// symbol takes the next token if it is s.
func (p *parser) symbol(s string) bool {
	next := p.ahead()
	if !next.take(s) {
		return false
	}
	p.cursor = *next
	return true
}

// keyword takes the next token if it is one of the words, in any case.
func (p *parser) keyword(words ...string) bool {
	next := p.ahead()
	word := next.takeWhile(func(r rune) bool { return isNameRune(r) && r != '-' })
	after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(next.rest(), "-"))
	hyphenated := strings.HasPrefix(next.rest(), "-") && unicode.IsLetter(after)
	if hyphenated || !slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(w, word) }) {
		return false
	}
	p.cursor = *next
	return true
}

func (p *parser) failAt(at int, format string, args ...any) {
	query.Abort(query.ErrorAt(p.source, at, format, args...))
}

// doubt notes what compiles, but is unlikely to be meant.
func (p *parser) doubt(at int, format string, args ...any) {
	const most = 3
	if len(p.doubts) < most {
		p.doubts = append(p.doubts, query.ErrorAt(p.source, at, format, args...).Error())
	}
}

// slips are what people write from habit of other languages, by how the text starts.
var slips = [][2]string{
	{"==", "to compare, write ="}, {"&&", "write AND"}, {"||", "write OR"}, {"<>", "write !="},
	{"'", "strings take double quotes"}, {"“", "strings take straight double quotes"},
	{"```", "give the query without its fence"}, {"ORDER BY", "write SORT"}, {"SELECT", "write TABLE"},
	{"NOT ", "to negate, write !"}, {"NOT DONE", "Dataview has TASK WHERE !completed"}, {"LIKE ", "use contains()"}, {"IN ", "use contains()"},
	{"GROUP,", `for a field of that name, write row["group"]`}, {"-", "a minus sign goes only before digits; write 0 - x"},
	{`-"`, "to leave a source out, write AND before it"}, {"-#", "to leave a source out, write AND before it"},
	{"#", `outside FROM a tag is a string, as in contains(file.tags, "#a")`},
	{"CONTAINS ", "write contains(a, b)"}, {"DV.", "JavaScript is not run"}, {"$=", "JavaScript is not run"},
}

// expected fails at the next token.
func (p *parser) expected(what string) {
	next := p.ahead()
	if next.done() {
		p.failAt(p.at, "expected %s, but the query ends", what)
	}
	hint := ""
	for _, slip := range slips {
		if len(next.rest()) >= len(slip[0]) && strings.EqualFold(next.rest()[:len(slip[0])], slip[0]) {
			hint = "; " + slip[1]
		}
	}
	at := next.at
	found := next.takeWhile(func(r rune) bool { return !unicode.IsSpace(r) })
	p.failAt(at, "expected %s, but found %s%s", what, query.Quote(found), hint)
}

func (p *parser) require(symbol, what string) {
	if !p.symbol(symbol) {
		p.expected(what)
	}
}

// nested counts one node, and returns the function that ends its level of nesting.
func (p *parser) nested() (leave func()) {
	if p.nodes++; p.nodes > maxNodes {
		query.Abort(query.TooLarge(theQuery, "it has over %d parts", maxNodes))
	}
	if p.depth++; p.depth > query.MaxDepth {
		query.Abort(query.TooLarge(theQuery, "it is nested more than %d deep", query.MaxDepth))
	}
	return func() { p.depth-- }
}
