package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// RenameProperty gives a key of the frontmatter another name, in any letter
// case, and changes no other byte. A note that has both names is an error.
func RenameProperty(text, from, to string) (string, error) {
	span, _, _ := findFrontmatter(text)
	root, err := parseYAML(text, span)
	if err != nil {
		return "", fmt.Errorf("the frontmatter is not valid YAML: %w; mend those lines first", err)
	}
	want := slices.Clone(root.value.Fields)
	i := want.index(from)
	if i < 0 || want[i].Name == to {
		return text, nil
	}
	for j, other := range want {
		if j != i && (sameKey(other.Name, to) || sameKey(other.Name, from)) {
			return "", fmt.Errorf("the note has both %q and %q; remove one of them first", want[i].Name, other.Name)
		}
	}
	want[i].Name = to
	key := root.keys[i].source
	written := strings.TrimSuffix(yamlStyle{inFlow: !root.block}.key(to), ":")
	if mark := text[key.Start]; mark == '"' || mark == '\'' {
		written = quoted(to, mark)
	}
	edited := Apply(text, Splice{key, written})
	if !Scan(edited).Properties.equal(want) {
		return "", errors.New("the change would alter other properties, as happens with YAML anchors; edit the frontmatter by line")
	}
	return edited, nil
}

// MergeProperties adds another note's properties to a note. Lists are united.
// Two other values that differ become a list of both, and clashes names those.
func MergeProperties(text string, added Properties) (edited string, clashes []string, err error) {
	own := Scan(text).Properties
	var edit PropertyEdit
	for i, p := range added {
		if added[:i].index(p.Name) >= 0 {
			return "", nil, fmt.Errorf("the added note has %q twice, in two spellings; remove one of them first", p.Name)
		}
		old, had := own.Get(p.Name)
		isEmpty := func(v Value) bool { return v.Text == "" && len(v.Items)+len(v.Fields) == 0 }
		alwaysList := isTagsKey(p.Name) || strings.EqualFold(p.Name, "aliases") || strings.EqualFold(p.Name, "cssclasses")
		switch {
		case !had || isEmpty(old) && !isEmpty(p.Value):
			edit.Set = append(edit.Set, p)
		case isEmpty(p.Value) || old.equal(p.Value) || slices.ContainsFunc(old.Items, p.Value.equal):
		case old.Kind == Map:
			edit.Set = append(edit.Set, Property{p.Name, Value{Kind: List, Items: append(old.asItems(), p.Value.asItems()...)}})
			clashes = append(clashes, p.Name)
		default:
			edit.AddValues = append(edit.AddValues, p)
			if bothLists := old.Kind == List && p.Value.Kind == List; !bothLists && !alwaysList && old.Text != p.Value.Text {
				clashes = append(clashes, p.Name)
			}
		}
	}
	if len(edit.Set)+len(edit.AddValues) == 0 {
		return text, nil, nil
	}
	edited, err = EditProperties(text, edit)
	return edited, clashes, err
}

// HasYAMLComment reports whether a note's frontmatter holds a comment.
func HasYAMLComment(text string) bool {
	var commented func(*yaml.Node) bool
	commented = func(n *yaml.Node) bool {
		return n.HeadComment+n.LineComment+n.FootComment != "" || slices.ContainsFunc(n.Content, commented)
	}
	span, _, _ := findFrontmatter(text)
	var document yaml.Node
	if yaml.Unmarshal([]byte(span.In(text)), &document) != nil {
		return false
	}
	return commented(&document) || document.IsZero() && strings.Contains(span.In(text), "#")
}
