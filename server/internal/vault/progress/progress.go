// Package progress carries word of long work, through a context, to the caller that waits for it.
package progress

import "context"

// Func is told how far a long piece of work has come.
type Func func(message string, done, total int)

type key struct{}

// With has long work under ctx report to listener.
func With(ctx context.Context, listener Func) context.Context {
	return context.WithValue(ctx, key{}, listener)
}

// Report tells the listener of ctx, if it has one.
func Report(ctx context.Context, message string, done, total int) {
	if listener, _ := ctx.Value(key{}).(Func); listener != nil {
		listener(message, done, total)
	}
}
