// Package fault holds the errors that a tool's caller sees: a stable code, then
// what went wrong and what to do about it.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
)

// Code is the part of an error that programs may rely on.
type Code string

const (
	InvalidArgument Code = "invalid_argument"
	NotFound        Code = "not_found"
	Ambiguous       Code = "ambiguous"
	Exists          Code = "exists"
	Conflict        Code = "conflict"
	Denied          Code = "denied"
	TooLarge        Code = "too_large"
	RateLimited     Code = "rate_limited"
	AppUnavailable  Code = "app_unavailable"
	OutcomeUnknown  Code = "outcome_unknown"
	Internal        Code = "internal"
)

// Error is a failure with a code.
type Error struct {
	Code  Code
	Cause error
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf makes an error with this code, as in fault.Exists.Errorf("…").
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Cause: fmt.Errorf(format, args...)}
}

// From returns err's coded form. An error with no code is internal.
func From(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return &Error{Code: Internal, Cause: err}
}

// Is reports whether err carries this code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }

// Bare drops the path from a system error, since it may tell a remote caller where the vault lies.
func Bare(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if missing, ok := errors.AsType[*exec.Error](err); ok {
		return missing.Err
	}
	return err
}
