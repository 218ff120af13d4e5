package store

import "context"

// App is a store that is the running Obsidian app, with what only that can do.
type App interface {
	Store

	// Probe returns nil if the app has this vault open, ErrUnavailable if it is
	// known not to, and ErrNoAnswer if it hangs or runs no scripts. It has the
	// editors save what the user has typed.
	Probe(ctx context.Context) error
	// ConfigFolder returns the name of the settings folder at the last Probe, or "".
	ConfigFolder() string
	// Write is Apply that also says what a plugin has made of the bytes.
	Write(ctx context.Context, step Step) (Written, error)
	// Cost is how many of a file's bytes Apply would have to send in pieces.
	Cost(step Step) int

	// ActiveFile returns the path of the file on screen, or "".
	ActiveFile(ctx context.Context) (string, error)
	// Show brings a file up, by the argv lists that ShowCommands returns.
	Show(ctx context.Context, at Place) error
	ShowCommands(at Place) [][]string
	// Screen reports what the user is looking at.
	Screen(ctx context.Context) (Screen, error)
	// Palette lists the app's commands. RunCommand runs one, once, by the argv that RunCommandArgs returns.
	Palette(ctx context.Context) ([]Command, error)
	RunCommand(ctx context.Context, id string) error
	RunCommandArgs(id string) []string
	// VersionDiff compares two of File Recovery's versions of a file.
	VersionDiff(ctx context.Context, path string, from, to int) (string, error)
	// Eval runs JavaScript, by the argv that EvalCommand returns.
	Eval(ctx context.Context, code string) (string, error)
	EvalCommand(code string) []string
}

// Written is what came of a step in the app.
type Written struct {
	Commands [][]string
	// Touched is set if the file holds Data, and not the bytes that were sent.
	Touched bool
	Data    []byte
}

// Place is where to show a file.
type Place struct {
	Path   string
	Line   int // from 1; 0 leaves that to the app
	NewTab bool
}

// Screen is what the app shows, by path.
type Screen struct {
	Active       string
	Open, Recent []string
	Selection    *Selection
}

// Selection is the selected text of the editor in use; empty for a bare cursor.
type Selection struct {
	Path, Text string
	From, To   Position
	Cut        bool // Text is only the start of it
}

// Position counts lines, and UTF-16 units within one, from 0.
type Position struct{ Line, Ch int }

// Command is an entry of the app's command palette. Its name may be unknown.
type Command struct {
	ID   string `json:"id"`
	Name string `json:"name,omitzero"`
}

// Remote is a store that is reached by calls to another process. Each is slow
// beside a tick of the file system's clock, and worth saving.
type Remote interface {
	// AppSettingsTime returns when app.json had last changed at the latest List, or 0 if there was none.
	AppSettingsTime() int64
}
