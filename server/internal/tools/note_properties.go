package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
)

// UnmarshalJSON also takes a list that a client sent as JSON text.
func (p *propertySet) UnmarshalJSON(data []byte) error {
	err := p.Properties.UnmarshalJSON(data)
	for i, property := range p.Properties {
		p.Properties[i].Value = listFromText(property.Value)
	}
	return err
}

// listFromText reads `["a","b"]` as a list. The link [[2027]] and the citation [1] stay text.
func listFromText(value markdown.Value) markdown.Value {
	var list markdown.Value
	text := strings.TrimSpace(value.Text)
	if !strings.HasPrefix(text, "[") || strings.HasPrefix(text, "[[") || text == "[ ]" || !json.Valid([]byte(text)) ||
		list.UnmarshalJSON([]byte(text)) != nil || len(list.Items) == 1 && list.Items[0].Kind == markdown.Number {
		return value
	}
	return list
}

// itemValue is an item of a list property. The schema says text, but any type is taken.
type itemValue struct{ markdown.Value }

// Shape implements schema.Shaped.
func (itemValue) Shape() any { return "" }

type listItem struct {
	Name  string    `json:"name"`
	Value itemValue `json:"value"`
}

func listItems(items []listItem) []markdown.Property {
	properties := make([]markdown.Property, len(items))
	for i, item := range items {
		properties[i] = markdown.Property{Name: item.Name, Value: listFromText(item.Value.Value)}
	}
	return properties
}

type noteSetFrontmatterInput struct {
	Path         string      `json:"path"`
	Properties   propertySet `json:"properties,omitzero" doc:"Any names, typed values; null is empty"`
	Remove       []string    `json:"remove,omitzero" doc:"Names to delete"`
	AddValues    []listItem  `json:"addValues,omitzero" doc:"List items to add, such as one tag"`
	RemoveValues []listItem  `json:"removeValues,omitzero"`
	Guarded
}

var noteSetFrontmatter = Edit[noteSetFrontmatterInput]{
	Name:   "note_set_frontmatter",
	Doc:    "Set or remove a note's properties, or single items of list properties. Other lines stay as they are.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full | SafeLocal},
	Plan: func(ctx context.Context, d *Draft, in noteSetFrontmatterInput) error {
		edit := markdown.PropertyEdit{
			Set: in.Properties.Properties, Remove: in.Remove,
			AddValues: listItems(in.AddValues), RemoveValues: listItems(in.RemoveValues),
		}
		if len(edit.Set)+len(edit.Remove)+len(edit.AddValues)+len(edit.RemoveValues) == 0 {
			return fault.InvalidArgument.Errorf("nothing to change; give properties, remove, addValues or removeValues")
		}
		if slices.ContainsFunc(slices.Concat(edit.Set, edit.AddValues), holdsUnreadableTag) {
			d.Warn(`Obsidian reads no tags from one text with commas or spaces; set tags to a list, such as ["a","b"]`)
		}
		return editNote(ctx, d, in.Path, func(text string) (string, error) {
			edited, err := markdown.EditProperties(text, edit)
			if err == nil && edited == text {
				d.Warn("nothing changed: the properties are already as asked")
			}
			return edited, err
		})
	},
}

func holdsUnreadableTag(p markdown.Property) bool {
	unreadable := func(tag markdown.Value) bool { return strings.ContainsAny(strings.TrimSpace(tag.Text), ", ") }
	return strings.EqualFold(p.Name, "tags") && (unreadable(p.Value) || slices.ContainsFunc(p.Value.Items, unreadable))
}
