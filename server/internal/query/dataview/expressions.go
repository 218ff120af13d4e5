package dataview

import (
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

type literal struct {
	value Value
	span
}

func (x *literal) eval(*evaluator, Value) Value { return x.value }

// A dateLiteral is what stands in date(today) or date(2027-01-03). Its value depends on the clock and its zone.
type dateLiteral string

func (x dateLiteral) eval(e *evaluator, _ Value) Value { return e.dateFromText(string(x)) }

type listLiteral struct{ items []expr }

func (x *listLiteral) eval(e *evaluator, row Value) Value {
	return append(e.newList(len(x.items)), e.evalAll(x.items, row)...)
}

type objectLiteral struct {
	names  []string
	values []expr
}

func (x *objectLiteral) eval(e *evaluator, row Value) Value {
	object := query.Object{}
	for i, value := range e.evalAll(x.values, row) {
		object = e.set(object, x.names[i], value)
	}
	return object
}

type variable struct {
	name string
	span
	id int // its place in Query.variables
}

func (x *variable) eval(e *evaluator, row Value) Value {
	value, found := e.get(row, x.name)
	if !found && x.name == "this" {
		return e.thisPage()
	}
	use := &e.uses[x.id]
	use.found, use.missed, use.grouped = use.found || found, use.missed || !found, len(e.groups) > 0
	return value
}

func (e *evaluator) thisPage() Value {
	if isNote(e.This) {
		return e.page(e.This)
	}
	return query.Object{}
}

type negation struct{ operand expr }

func (x *negation) eval(e *evaluator, row Value) Value { return !truthy(e.eval(x.operand, row)) }

type member struct {
	owner expr
	name  string
	span  // from the dot
}

func (x *member) eval(e *evaluator, row Value) Value {
	owner := e.evalOwner(x.owner, row)
	e.at = x.start
	return e.mustField(owner, x.name)
}

func isVariable(x expr, name string) bool {
	v, ok := x.(*variable)
	return ok && v.name == name
}

// evalOwner reads "row" before a dot or a bracket as the row itself.
func (e *evaluator) evalOwner(x expr, row Value) Value {
	if isVariable(x, "row") {
		return row
	}
	return e.eval(x, row)
}

type subscript struct {
	owner, key expr
	at         int
}

func (x *subscript) eval(e *evaluator, row Value) Value {
	key := e.eval(x.key, row)
	if key == nil {
		return nil
	}
	owner := e.evalOwner(x.owner, row)
	e.at = x.at
	switch key := key.(type) {
	case string:
		return e.mustField(owner, key)
	case float64:
		return e.element(owner, key)
	}
	return e.fail("expected a string or a number in the brackets, but found %s", describe(key))
}

type lambdaLiteral struct {
	parameters []string
	body       expr
}

// A lambda is a function and the row in which it was written.
type lambda struct {
	*lambdaLiteral
	row Value
}

func (x *lambdaLiteral) eval(e *evaluator, row Value) Value {
	e.made(rowBytes)
	return &lambda{x, row}
}

func (e *evaluator) apply(f *lambda, args ...Value) Value {
	e.Spend(callSteps * (1 + len(args)))
	row := f.row
	for i, name := range f.parameters[:min(len(args), len(f.parameters))] {
		row = &binding{name, args[i], row}
	}
	at := e.at
	value := e.eval(f.body, row)
	e.at = at
	return value
}

type lambdaCall struct {
	callee expr
	args   []expr
	at     int
}

func (x *lambdaCall) eval(e *evaluator, row Value) Value {
	callee, args := e.eval(x.callee, row), e.evalAll(x.args, row)
	f, ok := callee.(*lambda)
	if e.at = x.at; !ok {
		e.fail("expected a function before the parenthesis, but found %s", describe(callee))
	}
	e.made(rowBytes * len(args))
	return e.apply(f, args...)
}
