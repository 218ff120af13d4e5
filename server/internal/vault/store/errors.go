package store

import (
	"errors"
	"strings"
)

var (
	ErrExists    = errors.New("the path is taken")
	ErrChanged   = errors.New("the file has changed or is gone")
	ErrTooLarge  = errors.New("the file is too large")
	ErrNotFolder = errors.New("a file stands where a folder is needed")
	// ErrEvicted marks a file whose bytes are in the cloud and not on this machine.
	ErrEvicted = errors.New("the file is not downloaded from iCloud or OneDrive")
	// ErrInUse marks a file that another program keeps to itself, as only Windows allows.
	ErrInUse = errors.New("another program has the file open")
	// ErrUnavailable means that the app is known not to have run the command.
	ErrUnavailable = errors.New("the Obsidian app cannot be reached")
	// ErrNoAnswer means that the app did not answer in time and changed
	// nothing. It may be busy with the vault, so the disk is no substitute.
	ErrNoAnswer = errors.New("the Obsidian app did not answer")
	// ErrOutcomeUnknown means that a step may or may not have happened.
	ErrOutcomeUnknown = errors.New("the outcome of the write is unknown")
)

// AmbiguousError lists the paths that differ from the one asked for only in
// letter case or Unicode form, when there are several and none is exact.
type AmbiguousError struct{ Choices []string }

func (e *AmbiguousError) Error() string {
	return "several paths fit: " + strings.Join(e.Choices, ", ")
}

// A ScriptError is an exception thrown by the code given to App.Eval.
type ScriptError string

func (e ScriptError) Error() string { return "the code threw: " + string(e) }
