package dataview

import (
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// named is an expression and the name of its column, or of the field that it fills.
type named struct {
	name    string
	value   expr
	aliased bool // the name was given with AS, and is not the expression's text
}

// valueColumn names the only cell of a LIST, a CALENDAR or an inline query.
const valueColumn = "value"

func (p *parser) inline() {
	p.symbol("=")
	p.shape, p.withoutID = query.Inline, true
	p.columns = []named{{name: valueColumn, value: p.expression()}}
	if !p.ahead().done() {
		p.expected("an operator or the end of the expression")
	}
}

func (p *parser) query() {
	p.head()
	if p.keyword("FROM") {
		p.from = p.sources()
	}
	for !p.ahead().done() {
		p.nested()()
		p.commands = append(p.commands, p.command())
	}
}

func (p *parser) head() {
	switch {
	case p.keyword("TABLE"):
		p.shape = query.Table
		for more := p.hasColumns(); more; more = p.symbol(",") {
			p.addColumn(p.named())
		}
	case p.keyword("LIST"):
		if p.shape = query.List; p.hasColumns() {
			p.addColumn(named{name: valueColumn, value: p.expression()})
		}
	case p.keyword("TASK"):
		p.shape = query.TaskList
	case p.keyword("CALENDAR"):
		p.shape = query.Calendar
		p.addColumn(named{name: valueColumn, value: p.named().value})
	default:
		p.expected("TABLE, LIST, TASK or CALENDAR")
	}
}

// hasColumns reads WITHOUT ID, and reports whether an expression follows.
func (p *parser) hasColumns() bool {
	start := p.at
	if p.withoutID = p.keyword("WITHOUT") && p.keyword("ID"); !p.withoutID {
		p.at = start
	}
	defer func(at int) { p.at = at }(p.at)
	if p.keyword("SORT") { // which is also a function, and a common property
		next := p.ahead().name()
		return next == "" || isReserved(next) || strings.EqualFold(next, "AS")
	}
	return !p.ahead().done() && !isReserved(p.ahead().name())
}

// addColumn lets the later of two columns with one name win, as the plugin does.
func (p *parser) addColumn(column named) {
	if i := slices.IndexFunc(p.columns, func(other named) bool { return other.name == column.name }); i >= 0 {
		p.columns[i] = column
	} else if p.columns = append(p.columns, column); len(p.columns) > query.MaxColumns {
		query.Abort(query.TooLarge(theQuery, "it has over %d columns", query.MaxColumns))
	}
}

func (p *parser) named() named {
	start := p.ahead().at
	n := named{value: p.expression()}
	for line := range strings.Lines(p.text[start:p.at]) {
		n.name += strings.TrimSpace(line)
	}
	if n.aliased = p.keyword("AS"); n.aliased {
		n.name = p.label("a name or a string after AS")
	}
	return n
}

func (p *parser) command() command {
	switch at := p.ahead().at; {
	case p.keyword("WHERE"):
		return whereCommand{p.expression()}
	case p.keyword("SORT"):
		return p.sort()
	case p.keyword("LIMIT"):
		return limitCommand{p.expression(), at}
	case p.keyword("FLATTEN"):
		return flattenCommand(p.named())
	case p.keyword("GROUP"):
		if !p.keyword("BY") {
			p.expected("BY")
		}
		return groupCommand(p.named())
	case p.keyword("FROM"):
		p.failAt(at, "expected FROM only once, straight after the columns; join sources with AND or OR")
	}
	p.expected("WHERE, SORT, GROUP BY, FLATTEN, LIMIT or the end of the query")
	return nil
}

func (p *parser) sort() (keys sortCommand) {
	if at := p.ahead().at; p.keyword("BY") {
		p.failAt(at, "expected what to sort by; SORT takes no BY")
	}
	for more := true; more; more = p.symbol(",") {
		key := sortKey{value: p.expression()}
		if key.descending = p.keyword("DESC", "DESCENDING"); !key.descending {
			p.keyword("ASC", "ASCENDING")
		}
		keys = append(keys, key)
	}
	return keys
}

func (p *parser) sources() source {
	left := p.simpleSource()
	for operator, _ := p.operator(0); operator != ""; operator, _ = p.operator(0) {
		left = joinedSource{both: operator == "&", left: left, right: p.simpleSource()}
	}
	return left
}

func (p *parser) simpleSource() (s source) {
	defer p.nested()()
	switch {
	case p.symbol("-"), p.symbol("!"):
		return negatedSource{p.simpleSource()}
	case p.symbol("("):
		s = p.sources()
	case p.symbol("outgoing("):
		s = p.linkSource(true)
	case p.symbol("csv("):
		table := p.pathSource()
		s, p.tableNames = tableSource(table), append(p.tableNames, table.name)
		if len(p.tableNames) > maxTables {
			query.Abort(query.TooLarge(theQuery, "it names over %d CSV files", maxTables))
		}
	default:
		return p.literalSource()
	}
	p.require(")", ")")
	return s
}

func (p *parser) literalSource() source {
	next := p.ahead()
	start := next.at
	if tag, ok := next.tag(); ok && tag != "#" {
		p.cursor = *next
		return tagSource{tag, span{start, p.at}}
	}
	if strings.HasPrefix(p.text[start:], `"`) {
		return p.pathSource()
	}
	if !strings.HasPrefix(p.text[start:], "[[") {
		p.expected(`a source: "folder", #tag, [[link]] or outgoing([[link]])`)
	}
	return p.linkSource(false)
}

func (p *parser) pathSource() pathSource {
	if !strings.HasPrefix(p.ahead().rest(), `"`) {
		p.expected("a path in double quotes")
	}
	p.skipGap()
	start := p.at
	return pathSource{p.string(), span{start, p.at}}
}

func (p *parser) linkSource(outgoing bool) source {
	next := p.ahead()
	start := next.at
	l, ok := next.link("")
	if !ok {
		p.expected("a link such as [[Note]]")
	}
	p.cursor, p.needsThis = *next, p.needsThis || l.target == ""
	return linkSource{l.target, outgoing, span{start, p.at}}
}
