package server

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/tools"
)

// skim picks what the audit log needs out of arguments that may be invalid.
func (r *registry) skim(tool string, arguments json.RawMessage) (paths []string, dryRun bool) {
	var call struct{ DryRun, Operations json.RawMessage }
	decodeLoosely(arguments, &call)
	decodeLoosely(call.DryRun, &dryRun)
	paths = r.pathsIn(tool, arguments)

	var operations []json.RawMessage
	decodeLoosely(call.Operations, &operations)
	for _, raw := range operations {
		var operation struct {
			Tool      string
			Arguments json.RawMessage
		}
		decodeLoosely(raw, &operation)
		paths = append(paths, r.pathsIn(operation.Tool, operation.Arguments)...)
	}
	return distinct(paths), dryRun
}

// pathsIn returns the files and folders that one call's arguments name.
func (r *registry) pathsIn(tool string, arguments json.RawMessage) (paths []string) {
	names := tools.UsualPaths
	if known := r.all[tool]; known != nil {
		names = slices.Concat(names, known.Paths)
	}
	var given map[string]json.RawMessage
	decodeLoosely(arguments, &given)
	keys := slices.Sorted(maps.Keys(given))
	for _, name := range names {
		for _, key := range keys {
			if strings.EqualFold(key, name) {
				paths = append(paths, stringsIn(given[key])...)
			}
		}
	}
	// A URL may hold a token, and several lines are text sent in the wrong argument.
	return slices.DeleteFunc(paths, func(path string) bool {
		return path == "" || strings.Contains(path, "://") || strings.Contains(path, "\n")
	})
}

// stringsIn reads a list of strings, or else one string.
func stringsIn(raw json.RawMessage) (list []string) {
	if decodeLoosely(raw, &list); list == nil {
		list = make([]string, 1)
		_ = json.Unmarshal(raw, &list[0])
	}
	return list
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
