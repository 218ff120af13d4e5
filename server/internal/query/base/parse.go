package base

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// A parser builds an expression and checks every name in it. After its first error it sees
// only the end of the input, so that every loop stops.
type parser struct {
	tokens    []token
	formula   func(name string) (*formula, error)
	variables []string // those in scope
	depth     int
	err       error
}

func parse(source string, formula func(string) (*formula, error), variables []string) (expr, error) {
	tokens, err := lex(source)
	if err != nil {
		return nil, err
	}
	if len(tokens) > maxTokens {
		return nil, tooLarge("an expression has over %d parts", maxTokens)
	}
	p := parser{tokens: tokens, formula: formula, variables: variables}
	parsed := p.binary(1)
	if len(p.tokens) > 0 {
		p.unexpected(p.peek(), "an operator such as && or ||")
	}
	return parsed, p.err
}

func (p *parser) check(err error) {
	if err != nil && p.err == nil {
		p.err, p.tokens = err, nil
	}
}

func (p *parser) unexpected(found token, want string) {
	if found.kind == tokenEnd {
		p.check(fmt.Errorf("expected %s, found the end", want))
	}
	p.check(fmt.Errorf("expected %s, found %s", want, query.Quote(found.text)))
}

func (p *parser) peek() token {
	if len(p.tokens) == 0 {
		return token{}
	}
	return p.tokens[0]
}

func (p *parser) next() token {
	next := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return next
}

func (p *parser) accept(symbol string) bool { return p.peek().is(symbol) && p.next().is(symbol) }

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected(p.peek(), strconv.Quote(symbol))
	}
}

// commas reads items up to and including the closing symbol.
func (p *parser) commas(closing string, item func()) {
	for p.err == nil && !p.accept(closing) {
		if item(); !p.accept(",") {
			p.expect(closing)
			return
		}
	}
}

func precedence(t token) int {
	for level, symbols := range [...][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}} {
		if slices.ContainsFunc(symbols, t.is) {
			return level + 1
		}
	}
	return 0
}

func (p *parser) binary(least int) expr {
	left := p.unary()
	for precedence(p.peek()) >= least {
		operator := p.next()
		left = binary{operator.text, left, p.binary(precedence(operator) + 1)}
	}
	return left
}

func (p *parser) unary() expr {
	defer func() { p.depth-- }()
	if p.depth++; p.depth > query.MaxDepth {
		p.check(tooLarge("an expression is nested more than %d deep", query.MaxDepth))
	}
	switch {
	case p.accept("!"):
		return negation{p.unary()}
	case p.accept("-"):
		// A sign belongs to its number: -2.abs() is 2.
		if p.peek().kind == tokenNumber {
			return p.postfix(literal{-p.number(p.next())})
		}
		return binary{"*", p.unary(), literal{-1.0}}
	}
	return p.postfix(p.primary())
}

func (p *parser) number(t token) float64 {
	n, err := strconv.ParseFloat(t.text, 64)
	if err != nil {
		p.check(fmt.Errorf("the number %s is out of range", query.Quote(t.text)))
	}
	return n
}

func (p *parser) primary() expr {
	switch t := p.next(); {
	case t.kind == tokenNumber:
		return literal{p.number(t)}
	case t.kind == tokenString:
		return literal{t.text}
	case t.kind == tokenRegex:
		compiled, err := newRegex(t.text)
		p.check(err)
		return literal{compiled}
	case t.kind == tokenName && p.accept("("):
		return p.function(t.text)
	case t.kind == tokenName:
		return p.name(t.text)
	case t.is("("):
		defer p.expect(")")
		return p.binary(1)
	case t.is("["):
		var items listLiteral
		p.commas("]", func() { items = append(items, p.binary(1)) })
		return items
	case t.is("{"):
		var object objectLiteral
		p.commas("}", func() {
			key := p.next()
			if key.kind != tokenString && key.kind != tokenName {
				p.unexpected(key, "a key")
			}
			p.expect(":")
			object.names, object.values = append(object.names, key.text), append(object.values, p.binary(1))
		})
		return object
	default:
		p.unexpected(t, "a value")
		return literal{}
	}
}

func (p *parser) name(name string) expr {
	switch name {
	case "true", "false":
		return literal{name == "true"}
	case "null":
		return literal{}
	case "this":
		if field, ok := p.field(); ok {
			return p.part(thisFile{}, field)
		}
		return thisFile{}
	}
	if slices.Contains(p.variables, name) {
		return variable(name)
	}
	return p.part(rowFile{}, name)
}

// part reads what a name means for the row or for this.
func (p *parser) part(owner expr, name string) expr {
	switch name {
	case "file":
		return owner
	case "note":
		if field, ok := p.field(); ok {
			return property{owner, field}
		}
		return member{owner, "properties"}
	case "formula":
		field, ok := p.field()
		if !ok {
			p.check(errors.New(`formula needs a name, as in formula.total or formula["total"]`))
			return literal{}
		}
		f, err := p.formula(field)
		p.check(err)
		return formulaValue{owner, f}
	}
	return property{owner, name}
}

// field takes .name or ["name"], but not a method call.
func (p *parser) field() (string, bool) {
	var ahead [3]token
	copy(ahead[:], p.tokens)
	switch {
	case ahead[0].is(".") && ahead[1].kind == tokenName && !ahead[2].is("("):
		p.tokens = p.tokens[2:]
	case ahead[0].is("[") && ahead[1].kind == tokenString && ahead[2].is("]"):
		p.tokens = p.tokens[3:]
	default:
		return "", false
	}
	return ahead[1].text, true
}

func (p *parser) postfix(value expr) expr {
	for {
		if name, ok := p.field(); ok {
			var err error
			value, err = newMember(value, name)
			p.check(err)
			continue
		}
		switch {
		case p.accept("["):
			value = subscript{value, p.binary(1)}
			p.expect("]")
		case p.accept("."):
			name := p.next()
			if name.kind != tokenName {
				p.unexpected(name, "a name after the dot")
			}
			p.expect("(")
			value = p.method(value, name.text)
		default:
			return value
		}
	}
}

// arguments reads a call's arguments. The first of them also sees variables.
func (p *parser) arguments(variables ...string) []expr {
	var args []expr
	outer := p.variables
	p.variables = slices.Concat(outer, variables)
	p.commas(")", func() {
		args = append(args, p.binary(1))
		p.variables = outer
	})
	p.variables = outer
	return args
}

func (p *parser) function(name string) expr {
	if name == "if" {
		args := p.arguments()
		p.check(arity{2, 3}.check(name, len(args)))
		args = append(args, literal{}, literal{}, literal{})
		return conditional{args[0], args[1], args[2]}
	}
	f, known := library().functions[name]
	if !known {
		p.check(unknownFunction(name))
	}
	args := p.arguments()
	p.check(f.check(name, len(args)))
	p.check(checkLiteral(name, args))
	return functionCall{name, f, args}
}

func (p *parser) method(receiver expr, name string) expr {
	switch name {
	case "filter", "map":
		args := p.arguments("value", "index")
		p.check(arity{1, 1}.check(name, len(args)))
		return iteration{name, receiver, args}
	case "reduce":
		args := p.arguments("value", "index", "acc")
		p.check(arity{2, 2}.check(name, len(args)))
		return iteration{name, receiver, args}
	}
	byKind := library().methods[name]
	if byKind == nil {
		p.check(unknownMethod(name))
	}
	args := p.arguments()
	for _, f := range byKind {
		p.check(f.check(name, len(args)))
	}
	p.check(checkLiteral(name, args))
	return methodCall{name, byKind, receiver, args}
}
