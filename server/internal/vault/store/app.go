package store

import "context"

// App is a store that is the running Obsidian app, with what only that can do.
type App interface {
	Store

	// Probe returns nil if the app has this vault open, ErrUnavailable if it is
	// known not to, and ErrNoAnswer if it hangs.
	Probe(ctx context.Context) error
	// Cost is how many of a file's bytes Apply would have to send in pieces.
	Cost(step Step) int

	// ActiveFile returns the path of the file on screen, or "".
	ActiveFile(ctx context.Context) (string, error)
	// Show brings a file up, by the argv that ShowCommand returns.
	Show(ctx context.Context, path string) error
	ShowCommand(path string) []string
	// VersionDiff compares two of File Recovery's versions of a file.
	VersionDiff(ctx context.Context, path string, from, to int) (string, error)
	// Eval runs JavaScript, by the argv that EvalCommand returns.
	Eval(ctx context.Context, code string) (string, error)
	EvalCommand(code string) []string
}

// Remote is a store that is reached by calls to another process. Each is slow
// beside a tick of the file system's clock, and worth saving.
type Remote interface {
	// AppSettingsTime returns when app.json had last changed at the latest List, or 0 if there was none.
	AppSettingsTime() int64
}
