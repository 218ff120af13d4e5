package dataview

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// levels are the binary operators, loosest first. AND and OR bind alike.
var levels = [][]string{{"&", "|"}, {"<=", ">=", "!=", "<", ">", "="}, {"+", "-"}, {"*", "/", "%"}}

const comparisons = 1 // their level

func (p *parser) operator(level int) (operator string, at int) {
	next := p.ahead()
	switch {
	case slices.Contains([]string{"==", "&&", "||", "<>"}, next.rest()[:min(2, len(next.rest()))]):
		p.expected("an operator")
	case level == 0 && p.keyword("AND"):
		return "&", next.at
	case level == 0 && p.keyword("OR"):
		return "|", next.at
	}
	for _, operator := range levels[level] {
		if strings.HasPrefix(next.rest(), operator) {
			p.at = next.at + len(operator)
			return operator, next.at
		}
	}
	return "", 0
}

func (p *parser) expression() expr { return p.binary(0) }

func (p *parser) binary(level int) expr {
	if level == len(levels) {
		return p.postfixed()
	}
	left := p.binary(level + 1)
	for operator, at := p.operator(level); operator != ""; operator, at = p.operator(level) {
		joined := &binary{operator: operator, left: left, right: p.binary(level + 1), at: at}
		if left = joined; level == comparisons {
			joined.quoted = cmp.Or(quotedType(joined.left), quotedType(joined.right))
		}
	}
	return left
}

// postfixed reads an operand. No space may stand before its ".", "[" or "(".
func (p *parser) postfixed() expr {
	defer p.nested()()
	for x := p.atom(); ; p.nested()() {
		switch at := p.at; {
		case p.take("."):
			name := p.name()
			if name == "" {
				p.expected("a field's name after the dot")
			}
			if isVariable(x, "file") && name != "day" && !slices.Contains(fileNames, name) {
				p.doubt(at, "file has no field %s, so this is null; it has %s, day", query.Quote(name), strings.Join(fileNames, ", "))
			}
			x = &member{x, name, span{at, p.at}}
		case p.take("["):
			x = &subscript{x, p.expression(), at}
			p.require("]", "]")
		case p.take("("):
			x = p.call(x, at)
		default:
			return x
		}
	}
}

func (p *parser) call(callee expr, at int) expr {
	args := p.expressions(")")
	name, isName := callee.(*variable)
	if !isName {
		if method, isMethod := callee.(*member); isMethod && library()[method.name] != nil {
			p.failAt(method.start, "expected a function's value as its first argument, as in %s",
				library()[method.name].signature)
		}
		return &lambdaCall{callee, args, at}
	}
	fn := library()[name.name]
	if fn == nil {
		p.failAt(name.start, "expected a function, but there is none called %s; the functions are %s",
			query.Quote(name.name), functionNames())
	}
	if len(args) < fn.least || len(args) > fn.most {
		p.failAt(name.start, "expected the arguments of %s, but found %d", fn.signature, len(args))
	}
	return &functionCall{fn, args, name.start}
}

// each reads items with commas between them, up to a closing symbol.
func (p *parser) each(closer string, item func()) {
	if p.symbol(closer) {
		return
	}
	for item(); p.symbol(","); {
		item()
	}
	p.require(closer, "a comma or "+closer)
}

func (p *parser) expressions(closer string) (xs []expr) {
	p.each(closer, func() { xs = append(xs, p.expression()) })
	return xs
}

func (p *parser) atom() expr {
	before := p.at
	p.skipGap()
	start := p.at
	if l, ok := p.link(""); ok {
		p.needsThis = p.needsThis || l.target == ""
		l.literal = true
		return &literal{l, span{start, p.at}}
	}
	if hasShape(p.rest(), "0000-00-00") {
		p.doubt(start, "this is a subtraction; for a date, write date(2027-01-03)")
	}
	if n, ok := p.number(); ok {
		return &literal{n, span{start, p.at}}
	}
	if strings.HasPrefix(p.rest(), `"`) {
		return &literal{p.string(), span{start, p.at}}
	}
	switch {
	case p.take("!"):
		return &negation{p.postfixed()}
	case p.take("["):
		return &listLiteral{p.expressions("]")}
	case p.take("{"):
		return p.object()
	case p.take("("):
		return p.lambdaOrGroup()
	}
	name := p.name()
	if name == "" || isReserved(name) {
		p.at = before
		p.expected("a value, a field or a function")
	}
	return p.word(name, span{start, p.at})
}

func (p *parser) string() string {
	s, closed := p.quoted()
	if !closed {
		p.failAt(p.at, `expected a " to close the string that starts here`)
	}
	return s
}

var constants = map[string]Value{"true": true, "True": true, "false": false, "False": false, "null": nil}

func (p *parser) word(name string, place span) expr {
	if value, isConstant := constants[name]; isConstant {
		return &literal{value, place}
	}
	if x := p.unquoted(name); x != nil {
		return x
	}
	p.needsThis = p.needsThis || name == "this"
	x := &variable{name, place, len(p.variables)}
	p.variables = append(p.variables, x)
	return x
}

// unquoted reads the rest of date(today), date(2027-01-03) or dur(1 day), whose insides are no expressions.
func (p *parser) unquoted(function string) (x expr) {
	inside := p.cursor
	if function != "date" && function != "dur" || !inside.take("(") {
		return nil
	}
	inside.skipSpace()
	start := inside.at
	if function == "dur" {
		if d, ok := inside.duration(); ok {
			x = &literal{d, span{start, inside.at}}
		}
	} else if _, ok := inside.date(time.UTC); ok || dateWords[inside.name()] != nil {
		x = dateLiteral(inside.text[start:inside.at])
	}
	if inside.skipSpace(); x != nil && inside.take(")") {
		p.cursor = inside
		return x
	}
	if inside.at = start; inside.takeWhile(isDigit) != "" {
		p.at = start
		p.expected(map[string]string{
			"date": "a date such as 2027-01-03 or 2027-01-03T14:05",
			"dur":  "a duration such as 2 days, in s, m, h, d, w, mo or yr",
		}[function])
	}
	return nil
}

// label reads a name or a string.
func (p *parser) label(what string) string {
	if strings.HasPrefix(p.ahead().rest(), `"`) {
		p.skipGap()
		return p.string()
	}
	if p.ahead().name() == "" {
		p.expected(what)
	}
	p.skipGap()
	return p.name()
}

func (p *parser) object() expr {
	var object objectLiteral
	p.each("}", func() {
		object.names = append(object.names, p.label("a key"))
		p.require(":", "a colon")
		object.values = append(object.values, p.expression())
	})
	return &object
}

func (p *parser) lambdaOrGroup() expr {
	start := p.at
	var parameters []string
	for more := true; more && p.ahead().name() != ""; more = p.symbol(",") {
		parameters = append(parameters, p.label("a name"))
	}
	if p.symbol(")") && p.symbol("=>") {
		return &lambdaLiteral{parameters, p.expression()}
	}
	p.at = start
	x := p.expression()
	p.require(")", "an operator or )")
	return x
}
