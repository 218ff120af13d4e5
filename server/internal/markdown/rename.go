package markdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// RenameTag renames a tag and the tags nested under it, in any letter case, in
// the body and in the tags property. It returns how many it changed.
func RenameTag(text, from, to string) (edited string, count int, err error) {
	depth, from := strings.Count(from, "/")+1, foldText(from)
	rename := func(name string) (string, bool) {
		parts := strings.SplitN(name, "/", depth+1)
		head := strings.Join(parts[:min(depth, len(parts))], "/")
		return to + name[len(head):], foldText(head) == from
	}
	doc := Scan(text)
	var body, properties []Splice
	inProperty := map[string]string{}
	for _, tag := range doc.Tags {
		name, ok := rename(tag.Name)
		if !ok || name == tag.Name {
			continue
		}
		if count++; tag.InProperty {
			properties, inProperty[tag.Name] = append(properties, Splice{tag.Span, name}), name
		} else {
			body = append(body, Splice{tag.Span, name})
		}
	}
	var want Properties
	for _, property := range doc.Properties {
		if isTagsKey(property.Name) && len(inProperty) > 0 {
			want = append(want, Property{property.Name, renamedTags(property.Value, inProperty)})
		}
	}
	// Changing names in place keeps the most. It is not enough if the new name
	// needs quotes or is in the list already.
	edited = Apply(text, slices.Concat(body, properties)...)
	got := slices.DeleteFunc(Scan(edited).Properties, func(p Property) bool { return !isTagsKey(p.Name) })
	if want != nil && !got.equal(want) {
		edited, err = SetProperties(Apply(text, body...), want)
	}
	return edited, count, err
}

// renamedTags renames the items of a tags property, dropping any that then repeat another.
func renamedTags(tags Value, names map[string]string) Value {
	nameOf := func(item Value) string { return strings.TrimPrefix(strings.TrimSpace(item.Text), "#") }
	present := map[string]bool{}
	for _, item := range tags.asItems() {
		if _, renamed := names[nameOf(item)]; !renamed {
			present[foldText(nameOf(item))] = true
		}
	}
	var items []Value
	for _, item := range tags.asItems() {
		if name, renamed := names[nameOf(item)]; renamed && item.Kind == Text {
			if present[foldText(name)] {
				continue
			}
			present[foldText(name)] = true
			item.Text = strings.Replace(item.Text, nameOf(item), name, 1)
		}
		items = append(items, item)
	}
	if tags.Kind != List && len(items) == 1 {
		return items[0]
	}
	return Value{Kind: List, Items: items}
}

// HeadingRename is a note with one heading renamed, and what that means for links to it.
type HeadingRename struct {
	Text          string // the edited note, its own links not yet followed
	before, after outline
	renamed       int
}

// RenameHeading gives a heading other text and keeps its level.
func RenameHeading(text, heading, name string) (*HeadingRename, error) {
	doc := Scan(text)
	section, err := doc.Section(heading)
	if err != nil {
		return nil, err
	}
	old := section.Heading
	name = strings.TrimSpace(name)
	if name == "" || strings.ContainsAny(name, "\r\n") {
		return nil, errors.New("a heading's name must be one line, and not empty")
	}
	if level, inner := atxHeading(name); level == old.Level {
		name = inner.In(name)
	} else if level > 0 {
		return nil, fmt.Errorf("the heading has level %d, which a rename keeps; give the name without #s", old.Level)
	}
	if doc.hasLanes() && !cardLimit.MatchString(name) && !cardLimit.MatchString(heading) { // the limit is no part of a lane's name
		name += cardLimit.FindString(old.Text)
	}
	// A block id at the end of the heading stays.
	if caret := blockIDStart(old.Text); caret > 0 && blockIDStart(name) < 0 {
		name += " " + old.Text[caret:]
	}
	r := &HeadingRename{Text: Apply(text, Splice{old.TextSpan, name}), before: newOutline(doc), renamed: slices.Index(doc.Headings, old)}
	r.after = newOutline(Scan(r.Text))
	if len(r.after.headings) != len(doc.Headings) || r.after.headings[r.renamed].Text != name {
		return nil, fmt.Errorf("%.*q would not be read as that heading's text; choose another name", maxChoiceLength, name)
	}
	return r, nil
}

// Follow returns the subpath that reaches, after the rename, the heading that
// subpath reached before. It is an error if none does.
func (r *HeadingRename) Follow(subpath string) (string, error) {
	names := headingNames(subpath)
	steps := r.before.walk(names)
	if len(steps) == 0 || strings.HasPrefix(subpath, "#^") {
		return subpath, nil
	}
	target := steps[len(steps)-1]
	if i := slices.Index(steps, r.renamed); i >= 0 {
		names[i] = linkName(r.after.headings[r.renamed].Text)
		subpath = "#" + strings.Join(names, "#")
	}
	// If an earlier heading now answers to the name, add ancestors until it is clear.
	ancestors := []string{linkName(r.after.headings[target].Text)}
	for parent := r.after.parents[target]; ; parent = r.after.parents[parent] {
		if steps := r.after.walk(names); len(steps) > 0 && steps[len(steps)-1] == target {
			return subpath, nil
		}
		if parent < 0 {
			return "", fmt.Errorf("links to the heading on line %d could not reach it afterwards; choose a name with a word in it that no other heading has", r.before.headings[target].Line)
		}
		ancestors = slices.Insert(ancestors, 0, linkName(r.after.headings[parent].Text))
		names, subpath = ancestors, "#"+strings.Join(ancestors, "#")
	}
}

// linkName is a heading's text as a link spells it.
func linkName(heading string) string {
	spaces := strings.NewReplacer(":", " ", "#", " ", "^", " ", `\`, " ", "|", " ", "%%", " ", "[[", " ", "]]", " ")
	return strings.TrimRight(strings.Join(strings.Fields(spaces.Replace(heading)), " "), "] ")
}

// outline resolves subpaths as Obsidian does.
type outline struct {
	headings []Heading
	parents  []int
	byKey    map[string][]int
}

func newOutline(doc *Doc) outline {
	o := outline{headings: doc.Headings, parents: doc.headingParents(), byKey: map[string][]int{}}
	for i, h := range doc.Headings {
		if key := headingKey(h.Text); key != "" {
			o.byKey[key] = append(o.byKey[key], i)
		}
	}
	return o
}

// walk finds each name in turn, later and deeper than the one before. It is nil if one is missing.
func (o outline) walk(names []string) []int {
	var steps []int
	from, level := 0, 0
	for _, name := range names {
		candidates := o.byKey[headingKey(name)]
		later, _ := slices.BinarySearch(candidates, from)
		i := slices.IndexFunc(candidates[later:], func(i int) bool { return o.headings[i].Level > level })
		if i < 0 {
			return nil
		}
		step := candidates[later+i]
		steps, from, level = append(steps, step), step+1, o.headings[step].Level
	}
	return steps
}
