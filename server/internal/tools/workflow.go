package tools

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/fault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/markdown"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault"
	"github.com/obsidianclimcp/obsidian-cli-mcp/server/internal/vault/naming"
)

// WorkflowOptions are the states of note_transition.
type WorkflowOptions struct {
	Property string
	States   map[string]WorkflowState
}

// WorkflowState is one state. A nil Next allows any to follow.
type WorkflowState struct {
	Folder string
	Next   []string
}

type transitionInput struct {
	Path string `json:"path"`
	To   string `json:"to" doc:"The new state"`
	Guarded
}

var noteTransition = Edit[transitionInput]{
	Name:   "note_transition",
	Doc:    "Move a note to another workflow state: sets its status property and, if that state has a folder, moves it there, as one change.",
	Hints:  Hints{Destructive: true, Idempotent: true},
	Traits: Traits{Presets: Full},
	Plan: func(ctx context.Context, d *Draft, in transitionInput) error {
		note, err := d.Open(ctx, in.Path, vault.Note)
		if err != nil {
			return err
		}
		workflow := d.Workflow
		present, _ := markdown.Scan(note.Text()).Properties.Get(workflow.Property)
		name, err := workflow.step(scalars(present), in.To)
		if err != nil {
			return err
		}
		isList := present.Kind == markdown.List
		if present.Kind == markdown.Null {
			isList, _ = d.IsListProperty(ctx, workflow.Property) // only a hint, so a broken file is no obstacle
		}
		value := workflow.value(present, in.To, name, isList)
		text, err := markdown.SetProperties(note.Text(), markdown.Properties{{Name: workflow.Property, Value: value}})
		if err != nil {
			return noteFault(err)
		}
		if err := note.SetText(text); err != nil || workflow.States[name].Folder == "" {
			return err
		}
		return d.Move(ctx, note.Path(), vault.Note, strings.TrimRight(workflow.States[name].Folder, "/")+"/")
	},
}

// step checks that a note in the states from may go to the state to, and returns that state's name.
func (w WorkflowOptions) step(from []markdown.Value, to string) (string, error) {
	if bareState(to) == "" {
		return "", fault.InvalidArgument.Errorf(`"to" is empty; name the new state`)
	}
	if len(w.States) == 0 {
		return strings.TrimSpace(to), nil
	}
	name, known := w.named(to)
	if !known {
		return "", fault.InvalidArgument.Errorf("%q is not a state of the workflow; use one of %s", to, strings.Join(slices.Sorted(maps.Keys(w.States)), ", "))
	}
	for _, value := range from {
		current, known := w.named(value.Text)
		if next := w.States[current].Next; known && current != name && next != nil && !slices.Contains(next, name) {
			return "", fault.InvalidArgument.Errorf("the workflow has no step from %q to %q; from there a note can go to %q", current, name, next)
		}
	}
	return name, nil
}

func (w WorkflowOptions) named(state string) (name string, known bool) {
	for _, name := range slices.Sorted(maps.Keys(w.States)) {
		if strings.EqualFold(bareState(name), bareState(state)) {
			return name, true
		}
	}
	return "", false
}

// value writes a state the way the note did: as a link if it was one, and in a list
// if it was in one, beside the items that are no states.
func (w WorkflowOptions) value(present markdown.Value, asked, name string, isList bool) markdown.Value {
	isLink := func(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "[[") }
	state := markdown.Value{Kind: markdown.Text, Text: name}
	var others []markdown.Value
	linked, place := isLink(asked), 0
	for _, item := range scalars(present) {
		if _, known := w.named(item.Text); !known && len(w.States) > 0 && isList {
			others = append(others, item)
			continue
		}
		if place = len(others); strings.EqualFold(bareState(item.Text), bareState(name)) {
			state = item
		} else {
			linked = linked || isLink(item.Text)
		}
	}
	if linked && !isLink(state.Text) {
		state.Text = "[[" + state.Text + "]]"
	}
	if !isList {
		return state
	}
	return markdown.Value{Kind: markdown.List, Items: slices.Insert(others, place, state)}
}

func bareState(state string) string {
	target, _ := naming.SplitWikilink(state)
	return strings.TrimSpace(target)
}

// scalars returns a list's items, or any other value as the only one.
func scalars(value markdown.Value) []markdown.Value {
	if value.Kind == markdown.List || value.Kind == markdown.Null {
		return value.Items
	}
	return []markdown.Value{value}
}
