package settings

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/format"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// Name is a file, folder, tag or property that a setting names.
type Name struct {
	File    string
	Setting string // its keys, or "bookmark"
	query.Reference
}

// reader finds the references in a setting's value.
type reader func(value string) []query.Reference

func whole(kind query.RefKind) reader {
	return func(value string) []query.Reference { return []query.Reference{{Kind: kind, Value: value}} }
}

func inLanguage(language string) reader {
	return func(value string) []query.Reference { return format.QueryReferences(language, value) }
}

// aTemplate is a path, often without ".md", or a bare name that is resolved like a link.
func aTemplate(value string) []query.Reference {
	return slices.Concat(whole(query.RefSource)(value), whole(query.RefLink)(value))
}

// anExclusion is the start of a path, or a /regular expression/.
func anExclusion(value string) []query.Reference {
	if len(value) > 2 && strings.HasPrefix(value, "/") && strings.HasSuffix(value, "/") {
		return []query.Reference{query.Unparsed(value, 0, len(value))}
	}
	return []query.Reference{{Kind: query.RefPath, Match: query.MatchPrefix, Value: value}, {Kind: query.RefFolder, Value: value}}
}

// naming lists the settings that hold names, by a plugin's id or a core file.
// A pattern is a setting's keys with lists left out.
func naming() map[string]map[string]reader {
	folder, tag, search := whole(query.RefFolder), whole(query.RefTag), inLanguage("query")
	return map[string]map[string]reader{
		appFile:         {"attachmentFolderPath": folder, "newFileFolderPath": folder, "userIgnoreFilters": anExclusion},
		dailyFile:       {"folder": folder, "template": aTemplate},
		templatesFile:   {"folder": folder},
		graphFile:       {"search": search, "colorGroups/query": search},
		CalendarID:      {"weeklyNoteFolder": folder, "weeklyNoteTemplate": aTemplate},
		PeriodicNotesID: {"*ly/folder": folder, "*ly/template": aTemplate, "calendarSets/*/folder": folder, "calendarSets/*/templatePath": aTemplate},
		TemplaterID: {
			"templates_folder": folder, "user_scripts_folder": folder, "*/folder": folder, "*/template": aTemplate,
			"startup_templates": aTemplate, "enabled_templates_hotkeys": aTemplate, "file_templates/regex": whole(query.RefUnparsed),
		},
		TasksID: {
			"filenameAsDateFolders": folder, "globalFilter": func(value string) []query.Reference {
				return slices.DeleteFunc(tag(value), func(query.Reference) bool { return !strings.HasPrefix(value, "#") })
			},
			"globalQuery": inLanguage("tasks"), "presets/*": inLanguage("tasks"), "includes/*": inLanguage("tasks"),
		},
		KanbanID: {
			"new-note-folder": folder, "new-note-template": aTemplate, "tag-colors/tagKey": tag, "tag-sort/tag": tag,
			"metadata-keys/metadataKey": whole(query.RefProperty),
		},
		ExcalidrawID: {"folder": folder, "scriptFolderPath": folder, "templateFilePath": aTemplate},
	}
}

// FetchNames is for a call that will ask for Names after other settings, to keep it to one fetch.
func (s *Settings) FetchNames(ctx context.Context) error { return s.fetch(ctx, dataFile(ExcalidrawID)) }

// Names returns all that the settings of Obsidian and its enabled plugins, and the bookmarks, name.
func (s *Settings) Names(ctx context.Context) (_ []Name, err error) {
	if s.names == nil { // a batch asks for each of its moves
		s.names, err = s.readNames(ctx)
	}
	return s.names, err
}

func (s *Settings) readNames(ctx context.Context) (names []Name, err error) {
	if err := s.FetchNames(ctx); err != nil {
		return nil, err
	}
	owners := naming()
	for _, owner := range slices.Sorted(maps.Keys(owners)) {
		var content any
		file := owner
		if path.Ext(owner) == ".json" {
			err = s.consult(ctx, file, &content)
		} else {
			file = dataFile(owner)
			_, err = s.plugin(ctx, owner, &content)
		}
		if err != nil {
			return nil, err
		}
		eachString(content, "", func(keys, value string) {
			for pattern, read := range owners[owner] {
				if fits, _ := path.Match(pattern, keys); fits {
					names = appendNames(names, file, strings.ReplaceAll(keys, "/", "."), read(value))
				}
			}
		})
	}
	var (
		types     struct{ Types map[string]any }
		bookmarks savedItem
	)
	if err := cmp.Or(s.consult(ctx, typesFile, &types), s.consult(ctx, bookmarksFile, &bookmarks)); err != nil {
		return nil, err
	}
	for _, property := range slices.Sorted(maps.Keys(types.Types)) {
		names = appendNames(names, typesFile, "types", whole(query.RefProperty)(property))
	}
	return appendNames(names, bookmarksFile, "bookmark", bookmarks.references()), nil
}

func appendNames(names []Name, file, setting string, refs []query.Reference) []Name {
	for _, ref := range refs {
		names = append(names, Name{file, setting, ref})
	}
	return names
}

// eachString visits the strings in decoded JSON that are not empty, down to the depth at which settings lie.
func eachString(content any, keys string, visit func(keys, value string)) {
	const deepest = 2
	switch content := content.(type) {
	case string:
		if strings.TrimSpace(content) != "" {
			visit(keys, strings.TrimSpace(content))
		}
	case []any:
		for _, item := range content {
			eachString(item, keys, visit)
		}
	case map[string]any:
		if strings.Count(keys, "/") >= deepest {
			return
		}
		for _, key := range slices.Sorted(maps.Keys(content)) {
			eachString(content[key], path.Join(keys, key), visit)
		}
	}
}

// savedItem is a bookmark of any type, or the whole file.
type savedItem struct {
	Type, Path, Subpath, Query string
	Options                    struct{ Search string }
	Items                      []savedItem
}

func (b savedItem) references() []query.Reference {
	refs := format.QueryReferences("query", b.Query+" "+b.Options.Search)
	switch {
	case b.Type == "folder":
		refs = append(refs, query.Reference{Kind: query.RefFolder, Value: b.Path})
	case b.Type == "file" && b.Subpath != "":
		refs = append(refs, query.Reference{Kind: query.RefLink, Value: "/" + b.Path + b.Subpath})
	case b.Type == "file":
		refs = append(refs, query.Reference{Kind: query.RefPath, Value: b.Path})
	}
	for _, item := range b.Items {
		refs = append(refs, item.references()...)
	}
	return refs
}
