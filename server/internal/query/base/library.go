package base

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

const many = math.MaxInt

type arity struct{ least, most int }

func (a arity) check(name string, given int) error {
	switch {
	case given < a.least:
		return fmt.Errorf("%s() is given %d arguments, and needs %d", name, given, a.least)
	case given > a.most:
		return fmt.Errorf("%s() is given %d arguments, and takes at most %d", name, given, a.most)
	}
	return nil
}

type function struct {
	arity
	run func(call) Value
}

type call struct {
	*evaluator
	on   Value // a method's receiver
	args []Value
}

func (c call) arg(i int) Value {
	if i < len(c.args) {
		return c.args[i]
	}
	return nil
}

// spread gives the arguments with lists opened, so that containsAny(this.topics) works.
func (c call) spread() []Value { return c.flatten(nil, c.args) }

type tables struct {
	functions  map[string]function
	methods    map[string]map[kind]function
	fileFields map[string]func(*evaluator, *file) Value
}

var (
	builtLibrary tables
	libraryOnce  sync.Once
)

func library() *tables {
	libraryOnce.Do(func() {
		builtLibrary = tables{globalFunctions(), map[string]map[kind]function{}, fileFields()}
		files := fileMethods()
		for on, methods := range map[kind]map[string]function{
			kindAny: anyMethods(), kindString: stringMethods(), kindNumber: numberMethods(), kindDate: dateMethods(),
			kindList: listMethods(), kindObject: objectMethods(), kindRegex: regexMethods(), kindFile: files,
			kindLink: {"asFile": files["asFile"], "linksTo": files["linksTo"]},
		} {
			for name, method := range methods {
				if builtLibrary.methods[name] == nil {
					builtLibrary.methods[name] = map[kind]function{}
				}
				builtLibrary.methods[name][on] = method
			}
		}
	})
	return &builtLibrary
}

type functionCall struct {
	name string
	function
	args []expr
}

func (x functionCall) eval(e *evaluator) Value {
	return e.made(x.run(call{e, nil, e.evalAll(x.args)}))
}

type methodCall struct {
	name     string
	byKind   map[kind]function
	receiver expr
	args     []expr
}

func (x methodCall) eval(e *evaluator) Value {
	on := e.eval(x.receiver)
	for _, k := range [...]kind{kindOf(on), kindAny, fallback(on)} {
		if method, ok := x.byKind[k]; ok {
			return e.made(method.run(call{e, on, e.evalAll(x.args)}))
		}
	}
	if on != nil {
		panic(mismatchf("%s has no function %s()", describe(on), x.name))
	}
	// A missing property matches nothing, and gives nothing.
	switch x.name {
	case "contains", "containsAll", "containsAny", "startsWith", "endsWith", "hasLink", "hasProperty", "hasTag", "inFolder", "linksTo":
		return false
	}
	return nil
}

// fallback is the other type whose methods a value has.
func fallback(v Value) kind {
	switch v.(type) {
	case link, date: // both are written as text
		return kindString
	case duration:
		return kindNumber
	}
	return kindNull
}

// checkLiteral finds the bad arguments that can be known without a row.
func checkLiteral(name string, args []expr) error {
	if len(args) == 0 {
		return nil
	}
	first, _ := args[0].(literal)
	text, ok := first.value.(string)
	if !ok {
		return nil
	}
	switch name {
	case "date":
		if _, ok := parseDate(text, time.UTC); !ok {
			return notDate(text)
		}
	case "duration":
		if _, ok := parseDuration(text); !ok {
			return notDuration(text)
		}
	case "isType":
		kinds := []string{"any", "boolean", "date", "duration", "file", "link", "list", "null", "number", "object", "regex", "string"}
		if !slices.Contains(kinds, strings.ToLower(text)) {
			return fmt.Errorf("there is no type %s; the types are %s", query.Quote(text), strings.Join(kinds, ", "))
		}
	}
	return nil
}

func unknownFunction(name string) error {
	remedy := "its functions are " + sortedNames(library().functions, "if")
	switch {
	case name == "not":
		remedy = "early versions had it, so write !x"
	case name == "empty":
		remedy = "early versions had it, so write x.isEmpty()"
	case library().methods[name] != nil:
		remedy = fmt.Sprintf("write it after a value, as in x.%s(…)", name)
	}
	return fmt.Errorf("the Bases language has no function %s; %s", query.Quote(name), remedy)
}

func unknownMethod(name string) error {
	return fmt.Errorf("the Bases language has no function %s; values have %s", query.Quote(name), sortedNames(library().methods, "filter", "map", "reduce"))
}

func unknownFileField(name string) error {
	return fmt.Errorf("a file has no field %s; its fields are %s", query.Quote(name), sortedNames(library().fileFields))
}

func sortedNames[V any](table map[string]V, more ...string) string {
	names := slices.AppendSeq(more, maps.Keys(table))
	slices.Sort(names)
	return strings.Join(names, ", ")
}
