// Package base evaluates Obsidian's Bases language, and finds the links in a .base file.
//
// A view is compiled before any file is looked at, so a name the language does not have is an
// error even if no row would reach it. A value of the wrong type in one file costs only that
// row or cell, with a warning.
package base

import "github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"

// The shared types, under short names.
type (
	Value  = query.Value
	Object = query.Object
	Field  = query.Field
	Vault  = query.Vault
	File   = query.File
	Link   = query.Link
)
