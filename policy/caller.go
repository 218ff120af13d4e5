package policy

import "context"

// The ways in which a call can arrive.
const (
	TransportStdio   = "stdio"
	TransportHTTP    = "http"
	TransportCommand = "command"
)

// Caller is who is calling, and how.
type Caller struct {
	Name      string
	Transport string
	// Profile names the settings profile that narrows this caller, if any.
	Profile string
}

// Remote reports whether the caller may be someone other than the user at this
// machine. An unknown transport counts as remote.
func (c Caller) Remote() bool {
	return c.Transport != TransportStdio && c.Transport != TransportCommand
}

type callerKey struct{}

// WithCaller marks ctx as belonging to a caller. Every transport must do so.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerFrom returns the caller that WithCaller recorded.
func CallerFrom(ctx context.Context) (Caller, bool) {
	caller, ok := ctx.Value(callerKey{}).(Caller)
	return caller, ok
}
