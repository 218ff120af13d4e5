package template

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/text"
)

var (
	errUnclosed = errors.New("it is not closed")
	errNeedsApp = errors.New("only Templater itself can run it")
)

// The bounds on one command. Joining and formatting are the only ways to make text.
const (
	maxCommandBytes = 2000
	maxValueBytes   = 64 << 10
)

// A value is nil (undefined), a string, a float64, a bool, an object or a function.
type (
	value    any
	object   func(member string) (value, error)
	function func(args arguments) (value, error)
)

// evaluator computes an expression while it reads it: literals, members, calls,
// + and -. The language has no loops and no variables, so one pass is all it takes.
type evaluator struct {
	rest    string
	globals object
}

func (t Templater) evaluate(code string) (string, error) {
	if len(code) > maxCommandBytes {
		return "", errNeedsApp
	}
	e := evaluator{rest: code, globals: t.globals}
	result, err := e.sum()
	if e.accept(";"); err == nil && strings.TrimSpace(e.rest) != "" {
		err = errNeedsApp
	}
	if err != nil {
		return "", err
	}
	return printed(result)
}

// printed is JavaScript's String, for the values that are worth printing.
func printed(v value) (string, error) {
	switch v := v.(type) {
	case nil:
		return "undefined", nil
	case string:
		if len(v) <= maxValueBytes {
			return v, nil
		}
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), nil
	case bool:
		return strconv.FormatBool(v), nil
	case object:
		if toString, err := v("toString"); err == nil {
			if call, ok := toString.(function); ok {
				text, err := call(nil)
				if err != nil {
					return "", err
				}
				return printed(text)
			}
		}
	}
	return "", errNeedsApp
}

func (e *evaluator) accept(symbol string) (found bool) {
	e.rest, found = strings.CutPrefix(strings.TrimSpace(e.rest), symbol)
	return found
}

func (e *evaluator) take(pattern *regexp.Regexp) string {
	e.rest = strings.TrimSpace(e.rest)
	taken := pattern.FindString(e.rest)
	e.rest = e.rest[len(taken):]
	return taken
}

func (e *evaluator) sum() (value, error) {
	left, err := e.chain()
	for err == nil {
		minus := e.accept("-")
		if !minus && !e.accept("+") {
			break
		}
		var right value
		if right, err = e.chain(); err == nil {
			left, err = add(left, right, minus)
		}
	}
	return left, err
}

func add(left, right value, minus bool) (value, error) {
	a, leftIsNumber := left.(float64)
	b, rightIsNumber := right.(float64)
	_, leftIsText := left.(string)
	_, rightIsText := right.(string)
	_, leftIsObject := left.(object)
	_, rightIsObject := right.(object)
	switch {
	case leftIsNumber && rightIsNumber && minus:
		return a - b, nil
	case leftIsNumber && rightIsNumber:
		return a + b, nil
	case minus || !leftIsText && !rightIsText || leftIsObject || rightIsObject:
		return nil, errNeedsApp
	}
	start, leftErr := printed(left)
	end, rightErr := printed(right)
	if leftErr != nil || rightErr != nil {
		return nil, errNeedsApp
	}
	return start + end, nil
}

var (
	identifier = text.LazyRegexp(`^[\pL_$][\pL\pN_$]*`)
	number     = text.LazyRegexp(`^[+-]?\d{1,6}(\.\d+)?`)
)

// chain reads an operand, and the members and calls that follow it.
func (e *evaluator) chain() (value, error) {
	result, err := e.operand()
	for err == nil {
		switch {
		case e.accept("."):
			result, err = member(result, e.take(identifier()))
		case e.accept("["):
			result, err = e.index(result)
		case e.accept("("):
			result, err = e.call(result)
		default:
			return result, nil
		}
	}
	return nil, err
}

func (e *evaluator) index(of value) (value, error) {
	key, err := e.closedBy("]")
	if err != nil {
		return nil, err
	}
	name, err := printed(key)
	if err != nil {
		return nil, err
	}
	return member(of, name)
}

func (e *evaluator) call(callee value) (value, error) {
	call, isFunction := callee.(function)
	if !isFunction {
		return nil, errNeedsApp
	}
	var args arguments
	for !e.accept(")") {
		if len(args) > 0 && !e.accept(",") {
			return nil, errNeedsApp
		}
		arg, err := e.sum()
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	result, err := call(args)
	if text, _ := result.(string); len(text) > maxValueBytes {
		return nil, errNeedsApp
	}
	return result, err
}

func (e *evaluator) closedBy(symbol string) (value, error) {
	inner, err := e.sum()
	if err == nil && !e.accept(symbol) {
		err = errNeedsApp
	}
	return inner, err
}

func (e *evaluator) operand() (value, error) {
	if strings.HasPrefix(e.rest, "+") { // <%+ marks a command for reading view
		return nil, errNeedsApp
	}
	if digits := e.take(number()); digits != "" {
		return strconv.ParseFloat(digits, 64)
	}
	if e.accept("(") {
		return e.closedBy(")")
	}
	for _, quote := range []string{`"`, "'", "`"} {
		if e.accept(quote) {
			return e.text(quote[0])
		}
	}
	switch name := e.take(identifier()); name {
	case "true", "false":
		return name == "true", nil
	case "undefined":
		return nil, nil
	case "await":
		return e.operand()
	default:
		return e.globals(name)
	}
}

// text reads a string from after its opening quote.
func (e *evaluator) text(quote byte) (value, error) {
	var out strings.Builder
	for e.rest != "" {
		char := e.rest[0]
		switch e.rest = e.rest[1:]; {
		case char == quote:
			return out.String(), nil
		case char == '\\' && e.rest != "":
			escape := strings.IndexByte("ntr\\'\"`$", e.rest[0])
			if escape < 0 {
				return nil, errNeedsApp
			}
			out.WriteByte("\n\t\r\\'\"`$"[escape])
			e.rest = e.rest[1:]
		case char == '$' && quote == '`' && strings.HasPrefix(e.rest, "{"):
			e.rest = e.rest[1:]
			inner, err := e.closedBy("}")
			if err != nil {
				return nil, err
			}
			text, err := printed(inner)
			if err != nil {
				return nil, err
			}
			out.WriteString(text)
		default:
			out.WriteByte(char)
		}
	}
	return nil, errNeedsApp
}
