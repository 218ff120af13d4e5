// Package base evaluates Obsidian's Bases language, and finds the links in a .base file.
//
// A view is compiled before any file is looked at, so a name the language does not have is an
// error even if no row would reach it. A value of the wrong type in one file costs only that
// row or cell, with a warning.
package base

import (
	"bytes"
	"encoding/json"
	"time"
)

// Vault is what a base can see. Paths are relative to the vault, in NFC.
type Vault interface {
	Paths() []string
	File(path string) File
	// Resolve finds the file that a link's path part reaches from the file from.
	Resolve(target, from string) (path string, ok bool)
	// Backlinks lists the files that link to path, each once.
	Backlinks(path string) []string
}

// File is what a base knows of one file. Attachments have only a size and times.
type File struct {
	Size              int64
	Created, Modified time.Time
	Properties        Object
	Tags              []string // without '#'
	Links             []Link   // in the body and in properties
}

// Link is an internal link of a file.
type Link struct {
	Target, Subpath string
	Embed           bool
}

// Object is a mapping that keeps its order.
type Object []Field

// Field is an entry of an Object.
type Field struct {
	Name  string
	Value Value
}

// Value is nil, a bool, a float64, a string, a []Value or an Object. Inside the evaluator it
// may also be one of the language's own types.
type Value = any

// MarshalJSON writes the fields in order.
func (o Object) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, field := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(field.Name); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(field.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}
