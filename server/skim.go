package server

import (
	"encoding/json"
	"slices"
	"strings"
)

// Elsewhere "to" is a tag, a state or a version, and "name" a heading: note text, which is never logged.
var (
	toIsPath   = []string{"file_move", "note_move", "graph_query"}
	nameIsPath = []string{"note_create", "file_rename", "note_rename", "attachment_import", "note_attach"}
)

// skim picks what the audit log needs out of arguments that may be invalid.
func skim(tool string, arguments json.RawMessage) (paths []string, dryRun bool) {
	var call struct {
		pathArguments
		DryRun     json.RawMessage
		Operations json.RawMessage
	}
	decodeLoosely(arguments, &call)
	decodeLoosely(call.DryRun, &dryRun)
	paths = call.of(tool)

	var operations []json.RawMessage
	decodeLoosely(call.Operations, &operations)
	for _, raw := range operations {
		var (
			operation struct {
				Tool      string
				Arguments json.RawMessage
			}
			named pathArguments
		)
		decodeLoosely(raw, &operation)
		decodeLoosely(operation.Arguments, &named)
		paths = append(paths, named.of(operation.Tool)...)
	}
	return distinct(paths), dryRun
}

// pathArguments are the arguments that can name a file or folder.
type pathArguments struct {
	Path, Folder, OtherPath, NotePath, AttachmentPath, SourcePath, Template, This, To, Name string
}

func (a pathArguments) of(tool string) []string {
	paths := []string{a.Path, a.Folder, a.OtherPath, a.NotePath, a.AttachmentPath, a.SourcePath, a.Template, a.This}
	if slices.Contains(toIsPath, tool) {
		paths = append(paths, a.To)
	}
	if slices.Contains(nameIsPath, tool) {
		paths = append(paths, a.Name)
	}
	// A URL may hold a token, and several lines are text sent in the wrong argument.
	return slices.DeleteFunc(paths, func(path string) bool {
		return path == "" || strings.Contains(path, "://") || strings.Contains(path, "\n")
	})
}

// decodeLoosely fills in what it can. Like the tools, it takes JSON wrapped in
// a string, so that no way of sending a call keeps its paths out of the log.
func decodeLoosely(raw json.RawMessage, into any) {
	var wrapped string
	if len(raw) > 0 && raw[0] != '{' && json.Unmarshal(raw, &wrapped) == nil {
		raw = json.RawMessage(wrapped)
	}
	_ = json.Unmarshal(raw, into)
}

// distinct drops repeats, and keeps the order.
func distinct(paths []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}
