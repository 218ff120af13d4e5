package main

import (
	"embed"
	"errors"
	"fmt"

	"github.com/dop251/goja"
)

//go:embed *.js
var scripts embed.FS

// A window is one open vault, with a JavaScript world of its own.
type window struct {
	js        *goja.Runtime
	diskFault string
	dead      bool // its renderer has died, so no call to it is ever answered
}

func newWindow(root string) (*window, error) {
	w := &window{js: goja.New()}
	if err := errors.Join(w.js.Set("window", w.js.GlobalObject()), w.js.Set("host", w.host(root))); err != nil {
		return nil, err
	}
	// A plain object, so that the scripts can hand each other values through it.
	if _, err := w.js.RunString("host = {...host}"); err != nil {
		return nil, err
	}
	for _, name := range []string{"node.js", "obsidian.js", "commands.js", "living.js"} {
		code, err := scripts.ReadFile(name)
		if err != nil {
			return nil, err
		}
		// Each keeps its names to itself, as eval code may want the same ones.
		if _, err := w.js.RunScript(name, "(host => {"+string(code)+"\n})(host)"); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// command runs one of the handlers in commands.js. Nothing here waits on real
// time, so a promise that has not settled by now never will.
func (w *window) command(name string, p params) (answer string, hang bool) {
	handle, _ := goja.AssertFunction(w.js.Get("handleCommand"))
	value, err := handle(nil, w.js.ToValue(name), w.js.ToValue(map[string]string(p)))
	if err != nil {
		return err.Error(), false
	}
	promise, ok := value.Export().(*goja.Promise)
	if !ok {
		return unknownCommand(name), false
	}
	if promise.State() == goja.PromiseStatePending {
		return "", true
	}
	return promise.Result().String(), false
}

// throw raises a JavaScript Error.
func (w *window) throw(format string, args ...any) {
	thrown, _ := w.js.New(w.js.Get("Error"), w.js.ToValue(fmt.Sprintf(format, args...)))
	panic(thrown)
}
