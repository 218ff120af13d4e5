package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxPropertyEdits bounds the names and values of one edit.
const maxPropertyEdits = 1000

// PropertyEdit changes frontmatter, in the order of its fields. A name matches
// a key exactly, or else ignoring case.
type PropertyEdit struct {
	Set          Properties
	Remove       []string
	AddValues    []Property // list items; one already there is not added again
	RemoveValues []Property
}

// SetProperties sets properties, adding frontmatter if the note has none.
func SetProperties(text string, set Properties) (string, error) {
	return EditProperties(text, PropertyEdit{Set: set})
}

// EditProperties changes only the lines of the keys that edit names, and proves
// it by reading the result back. Invalid YAML is an error.
func EditProperties(text string, edit PropertyEdit) (string, error) {
	if n := len(edit.Set) + len(edit.Remove) + len(edit.AddValues) + len(edit.RemoveValues); n > maxPropertyEdits {
		return "", fmt.Errorf("%d property changes are more than the limit of %d; split the call", n, maxPropertyEdits)
	}
	span, body, found := findFrontmatter(text)
	root, err := parseYAML(text, span)
	if err != nil {
		return "", fmt.Errorf("the frontmatter is not valid YAML: %w; mend those lines first", err)
	}
	want, err := edit.apply(root.value.Fields)
	if err != nil || want.equal(root.value.Fields) {
		return text, err
	}
	if !found {
		eol := lineEnding(text)
		text = Apply(text, insertion(body, "---"+eol+"---"+eol))
		span, _, _ = findFrontmatter(text)
	}
	edited := Apply(text, spliceYAML(text, span, root, want)...)
	span, _, _ = findFrontmatter(edited)
	if after, err := parseYAML(edited, span); err != nil {
		return "", fmt.Errorf("the change would leave invalid YAML (%w); edit the frontmatter by line", err)
	} else if !after.value.Fields.equal(want) {
		return "", errors.New("the change would alter other properties, as happens with YAML anchors; edit the frontmatter by line")
	}
	return edited, nil
}

// apply returns the properties as they should be after the edit.
func (e PropertyEdit) apply(before Properties) (Properties, error) {
	p := slices.Clone(before)
	for _, property := range slices.Concat(e.Set, e.AddValues, e.RemoveValues) {
		if strings.TrimSpace(property.Name) == "" {
			return nil, errors.New("a property's name is empty")
		}
	}
	for _, property := range e.Set {
		p = p.with(property.Name, property.Value)
	}
	for _, name := range e.Remove {
		if e.Set.index(name) >= 0 || Properties(e.AddValues).index(name) >= 0 {
			return nil, fmt.Errorf("%q is both removed and given a value; choose one", name)
		}
		if i := p.index(name); i >= 0 {
			p = slices.Delete(p, i, i+1)
		}
	}
	for _, add := range e.AddValues {
		old, _ := p.Get(add.Name)
		if old.Kind == Map {
			return nil, fmt.Errorf("%q is a map, not a list; set it whole", add.Name)
		}
		if old.Kind == Text && old.Text == "" {
			old = Value{}
		}
		items := slices.Clone(old.asItems())
		for _, item := range add.Value.asItems() {
			if !slices.ContainsFunc(items, sameItem(add.Name, item)) {
				items = append(items, item)
			}
		}
		if len(items) > len(old.asItems()) {
			p = p.with(add.Name, Value{Kind: List, Items: items})
		}
	}
	for _, remove := range e.RemoveValues {
		old, _ := p.Get(remove.Name)
		items := slices.Clone(old.asItems())
		for _, item := range remove.Value.asItems() {
			items = slices.DeleteFunc(items, sameItem(remove.Name, item))
		}
		switch {
		case len(items) == len(old.asItems()):
		case old.Kind == List:
			p = p.with(remove.Name, Value{Kind: List, Items: items})
		default:
			p = p.with(remove.Name, Value{})
		}
	}
	return p, nil
}

func (p Properties) with(name string, value Value) Properties {
	if i := p.index(name); i >= 0 {
		p[i].Value = value
		return p
	}
	return append(p, Property{name, value})
}

// sameItem compares scalars by their text, so that "5" finds 5, and tags as Obsidian does.
func sameItem(name string, a Value) func(Value) bool {
	return func(b Value) bool {
		switch {
		case a.Text == "" || b.Text == "":
			return a.equal(b)
		case isTagsKey(name):
			return foldText(strings.TrimPrefix(a.Text, "#")) == foldText(strings.TrimPrefix(b.Text, "#"))
		}
		return a.Text == b.Text
	}
}
