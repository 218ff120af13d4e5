package base

import (
	"fmt"
	"math"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// An evaluator is the state of one query.
type evaluator struct {
	*query.Budget
	Query
	files     map[string]*file
	this, row *file
	formulas  map[formulaKey]Value // of the present row
	variables variables
	metEmpty  bool // the expression being tried read a missing or empty property
}

type variables struct{ value, index, acc, values Value }

// A mismatch is a value of the wrong type. It unwinds to try, and costs one test or one cell.
type mismatch string

func mismatchf(format string, args ...any) mismatch { return mismatch(fmt.Sprintf(format, args...)) }

func (e *evaluator) startRow(row *file) {
	e.row = row
	e.StartRow()
	clear(e.formulas)
}

func (e *evaluator) eval(x expr) Value {
	e.Spend(1)
	return x.eval(e)
}

func (e *evaluator) evalAll(xs []expr) []Value {
	values := make([]Value, len(xs))
	for i, x := range xs {
		values[i] = e.eval(x)
	}
	return values
}

func (e *evaluator) try(x expr) (value Value, problem mismatch) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case mismatch:
			value, problem = nil, r
		default:
			panic(r)
		}
	}()
	e.metEmpty = false
	return e.eval(x), ""
}

type expr interface{ eval(*evaluator) Value }

type literal struct{ value Value }

func (x literal) eval(*evaluator) Value { return x.value }

type listLiteral []expr

func (x listLiteral) eval(e *evaluator) Value { return e.made(e.evalAll(x)) }

type objectLiteral struct {
	names  []string
	values []expr
}

func (x objectLiteral) eval(e *evaluator) Value {
	object := make(Object, len(x.names))
	for i, value := range e.evalAll(x.values) {
		object[i] = Field{Name: x.names[i], Value: value}
	}
	return e.made(object)
}

type rowFile struct{}

func (rowFile) eval(e *evaluator) Value { return e.row }

type thisFile struct{}

func (thisFile) eval(e *evaluator) Value { return e.this }

type property struct {
	owner expr // rowFile or thisFile
	name  string
}

func (x property) eval(e *evaluator) Value {
	value, _ := e.lookup(e.load(x.owner.eval(e).(*file)).Properties, x.name)
	e.metEmpty = e.metEmpty || value == nil
	return value
}

type formula struct{ body expr }

type formulaKey struct {
	*file
	*formula
}

type formulaValue struct {
	owner   expr // rowFile or thisFile
	formula *formula
}

func (x formulaValue) eval(e *evaluator) Value {
	key := formulaKey{x.owner.eval(e).(*file), x.formula}
	value, known := e.formulas[key]
	if !known {
		defer func(row *file) { e.row = row }(e.row)
		e.row = key.file
		value = e.eval(x.formula.body)
		e.formulas[key] = value
	}
	return value
}

type variable string

func (x variable) eval(e *evaluator) Value {
	switch x {
	case "value":
		return e.variables.value
	case "index":
		return e.variables.index
	case "acc":
		return e.variables.acc
	}
	return e.variables.values
}

type negation struct{ operand expr }

func (x negation) eval(e *evaluator) Value { return !truthy(e.eval(x.operand)) }

type conditional struct{ condition, then, otherwise expr }

func (x conditional) eval(e *evaluator) Value {
	if truthy(e.eval(x.condition)) {
		return e.eval(x.then)
	}
	return e.eval(x.otherwise)
}

type member struct {
	owner expr
	name  string
}

// newMember checks the field's name if the owner is sure to be a file. Other owners may turn out
// to be objects, which can have any key.
func newMember(owner expr, name string) (expr, error) {
	isFile := false
	switch owner := owner.(type) {
	case rowFile, thisFile:
		isFile = true
	case functionCall:
		isFile = owner.name == "file"
	case methodCall:
		isFile = owner.name == "asFile"
	}
	if isFile && library().fileFields[name] == nil {
		return literal{}, unknownFileField(name)
	}
	return member{owner, name}, nil
}

func (x member) eval(e *evaluator) Value { return e.field(e.eval(x.owner), x.name) }

func (e *evaluator) field(owner Value, name string) Value {
	var value Value
	switch owner := owner.(type) {
	case nil:
		return nil
	case Object:
		value, _ = e.lookup(owner, name)
		return value
	case *file:
		if get := library().fileFields[name]; get != nil {
			return get(e, owner)
		}
	case date:
		value = owner.field(name)
	case duration:
		value = owner.field(name)
	case []Value:
		if name == "length" {
			return float64(len(owner))
		}
	case string, tag, link:
		if name == "length" {
			return float64(len([]rune(e.text(owner))))
		}
	}
	if value == nil {
		panic(mismatchf("%s has no field %s", describe(owner), query.Quote(name)))
	}
	return value
}

type subscript struct{ owner, key expr }

func (x subscript) eval(e *evaluator) Value {
	owner, key := e.eval(x.owner), e.eval(x.key)
	if name, ok := key.(string); ok {
		return e.field(owner, name)
	}
	if owner == nil || key == nil {
		return nil
	}
	items, ok := owner.([]Value)
	if text, isText := owner.(string); isText {
		items, ok = e.characters(text), true
	}
	if !ok {
		panic(mismatchf("%s has no numbered items; wrap it in list()", describe(owner)))
	}
	at := number(key)
	if at < 0 {
		at += float64(len(items))
	}
	if at < 0 || at >= float64(len(items)) || at != math.Trunc(at) {
		return nil
	}
	return items[int(at)]
}

// An iteration is a call of filter, map or reduce.
type iteration struct {
	name string
	list expr
	args []expr
}

func (x iteration) eval(e *evaluator) Value {
	items := asList(e.eval(x.list))
	var acc Value
	if x.name == "reduce" {
		acc = e.eval(x.args[1])
	}
	defer func(outer variables) { e.variables = outer }(e.variables)
	results := []Value{}
	for i, item := range items {
		e.variables.value, e.variables.index = item, float64(i)
		switch x.name {
		case "reduce":
			e.variables.acc = acc
			acc = e.eval(x.args[0])
		case "map":
			results = append(results, e.eval(x.args[0]))
		case "filter":
			if truthy(e.eval(x.args[0])) {
				results = append(results, item)
			}
		}
	}
	if x.name == "reduce" {
		return acc
	}
	return e.made(results)
}
