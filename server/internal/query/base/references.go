package base

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/query"
)

// References lists the files, folders, tags and properties that a base names, in
// file order. A string counts only where its use shows what it is: in
// team.contains("Projects") it is no folder.
func References(source string) []query.Reference {
	var root yaml.Node
	valid := len(source) <= query.MaxSourceBytes && yaml.Unmarshal([]byte(source), &root) == nil && mistyped(source, true) == nil
	if !valid || len(root.Content) > 0 && root.Content[0].Kind != yaml.MappingNode {
		return []query.Reference{query.Unparsed(source, 0, len(source))}
	}
	finder := referenceFinder{source: newCursor(source)}
	for _, document := range root.Content {
		finder.walk(document, roleRoot, false)
	}
	return finder.refs
}

// role is what the scalars in a part of a base are.
type role uint8

const (
	roleOther role = iota // a view's own setting, which may be a column such as note.cover
	roleRoot
	roleView
	roleExpression
	roleColumn
	roleSortKey
	roleByColumn // a mapping whose keys are columns
	roleCaption
)

// of returns the role of the value at a key.
func (r role) of(key string) role {
	roles := map[role]map[string]role{
		roleRoot: {
			"filters": roleExpression, "formulas": roleExpression, "summaries": roleExpression,
			"properties": roleByColumn, "views": roleView,
		},
		roleView: {
			"filters": roleExpression, "order": roleColumn, "sort": roleSortKey, "groupBy": roleSortKey,
			"summaries": roleByColumn, "columnSize": roleByColumn, "name": roleCaption,
		},
		roleSortKey: {"property": roleColumn, "column": roleColumn},
	}
	switch r {
	case roleExpression:
		return r
	case roleByColumn, roleCaption:
		return roleCaption
	}
	return roles[r][key]
}

type referenceFinder struct {
	source *cursor
	refs   []query.Reference

	// The present scalar.
	node   *yaml.Node
	inFlow bool
	places []span
}

func (f *referenceFinder) walk(node *yaml.Node, is role, inFlow bool) {
	inFlow = inFlow || node.Style&yaml.FlowStyle != 0
	switch node.Kind {
	case yaml.SequenceNode:
		for _, item := range node.Content {
			f.walk(item, is, inFlow)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			if is == roleByColumn {
				f.walk(pair[0], roleColumn, inFlow)
			}
			f.walk(pair[1], is.of(pair[0].Value), inFlow)
		}
	case yaml.ScalarNode:
		f.node, f.inFlow, f.places = node, inFlow, nil
		if is == roleExpression {
			f.expression()
		} else if is == roleColumn || is == roleSortKey || is == roleOther && strings.HasPrefix(node.Value, "note.") {
			f.column()
		}
	}
}

func (f *referenceFinder) column() {
	if name, isProperty := strings.CutPrefix(qualified(f.node.Value), "note."); isProperty {
		end := len(f.node.Value)
		f.add(query.Reference{Kind: query.RefProperty, Value: name}, end-len(name), end, func(name string) string { return name })
	}
}

// add records a reference to bytes of the present scalar's value. spell writes another name there, before YAML's escapes.
func (f *referenceFinder) add(ref query.Reference, start, end int, spell func(string) string) {
	written := f.node.Value[start:end]
	if written == "" {
		return
	}
	if f.places == nil {
		f.places = f.source.locate(f.node)
	}
	if f.places == nil || written != strings.TrimFunc(written, isBlank) { // it has no exact place
		at := f.source.Seek(f.node.Line, f.node.Column)
		ref.Start, ref.End = at, at
		f.refs = append(f.refs, ref)
		return
	}
	ref.Start, ref.End = f.places[start].start, f.places[end-1].end
	if scalar, after := (LinkRef{style: f.node.Style, inFlow: f.inFlow}), f.source.text[ref.End:]; spell != nil {
		ref.Write = func(value string) (string, bool) {
			written, err := scalar.escapeYAML(spell(value), after)
			return written, err == nil
		}
	}
	f.refs = append(f.refs, ref)
}
